import pytest

from descant.score.options import NoteOptions
from support.songs import check_mended, check_notes, check_problem, score_of, voice_of


@pytest.mark.parametrize(
    ("key", "notes", "pitches"),
    [
        ("C", "C4 F#4 Bb3 B#3 Cb4 F##4 Ebb4 C-1 G9", [60, 66, 58, 60, 59, 67, 62, 0, 127]),
        ("C", "c4 f#4 bb3 BB3", [60, 66, 58, 58]),
        ("G", "F4 F#4", [65, 66]),
        ("C", "1 2 3 4 5 6 7", [60, 62, 64, 65, 67, 69, 71]),
        ("C", "#4 b7 b3 5, 1' 1'' b7,", [66, 70, 63, 55, 72, 84, 58]),
        ("G", "1 7 1'", [55, 66, 67]),
        ("F#", "1", [66]),
        ("Gb major", "1", [66]),
        ("Am", "1 3 6 7 #7", [57, 60, 65, 67, 68]),
        ("F# minor", "1 3", [66, 69]),
        ("bm", "1 3", [59, 62]),
        ("D dorian", "3 6", [65, 71]),
        ("1=Eb", "1 6,", [63, 60]),
        ("E", "x", [64]),
    ],
)
def test_pitches(key, notes, pitches):
    assert [note.pitch for note in voice_of(f"key: {key}\nlead: {notes}").notes] == pitches


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("C4:2 D4 E4:1.5 F4:.5 G4:0.25 A4:1/3", "C4:2 D4 E4:1.5 F4:.5 G4:.25 A4:1/3"),
        ("r C4 0:2 D4 R E4", "r C4 r:2 D4 r E4"),
        ("G4 - - -", "G4:4"),
        ("r - G4 -:.5", "r:2 G4:1.5"),
        ("r:3 G4 | - A4", "r:3 G4:2 A4"),
        ("G4:3\nlead: - | - A4", "G4:5 A4"),
        ("(G4 A4)", "G4:.5 A4:.5"),
        ("(C4 D4 E4)", "C4:1/3 D4:1/3 E4:1/3"),
        ("(C4 D4 E4):2", "C4:2/3 D4:2/3 E4:2/3"),
        ("(G4:3 A4)", "G4:.75 A4:.25"),
        ("(C4 (D4 E4))", "C4:.5 D4:.25 E4:.25"),
        ("(C4 (D4 E4):3)", "C4:.25 D4:.375 E4:.375"),
        ("C4 (- D4) (r E4)", "C4:1.5 D4:.5 r:.5 E4:.5"),
        ("C4:3(D4 E4)|", "C4:3 D4:.5 E4:.5"),
        ("| C4:8 | D4:4 ||", "C4:8 D4:4"),
        ("C4 D4 E4\nlead: F4 | G4", "C4 D4 E4 F4 G4"),
        ("... D4 | G4", "r:3 D4 G4"),
        ("... (D4 E4) F4 | - G4", "r:2 D4:.5 E4:.5 F4:2 G4"),
        ("C4\nlead@3: D4\nlead: E4", "C4 r:7 D4 E4"),
        ("C4 (D4 E4) F4:1\nunit: .5", "C4:.5 D4:.25 E4:.25 F4"),
    ],
)
def test_rhythm(notes, expected):
    check_notes(f"lead: {notes}", expected)


@pytest.mark.parametrize(
    ("song", "expected"),
    [
        ("phrase hook: G4 A4 B4 -\nlead: $hook | $HOOK |", "G4 A4 B4:2 G4 A4 B4:2"),
        ("phrase a: C4 D4\nphrase b: $a E4\nlead: $b -", "C4 D4 E4:2"),
        ("phrase a: C4 D4\nlead: ($a $a)", "C4:.25 D4:.25 C4:.25 D4:.25"),
        ("phrase a: 1\n[A]\nlead: $a\n[B]\nkey: D\nlead: $a", "C4 r:3 D4"),
        ("phrase a: C4 D4\nlead: $a $a\nlyrics: a b c d", "C4=a D4=b C4=c D4=d"),
    ],
)
def test_phrases(song, expected):
    check_notes(song, expected)


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ("(C4 D4) E4", "C4:.6 D4:.4 E4"),
        ("(C4 D4 E4 F4)", "C4:.3 D4:.3 E4:.2 F4:.2"),
        ("(C4 D4 E4) (F4 G4)", "C4:1/3 D4:1/3 E4:1/3 F4:.6 G4:.4"),
        ("C4:1.5 D4:1 E4:.5", "C4:1.6 D4 E4:.4"),
        ("... C4:.5 | D4", "r:3.6 C4:.4 D4"),
    ],
)
def test_swing(notes, expected):
    check_notes(f"swing: 60%\nlead: {notes}", expected)


def test_a_triplet_straightens_only_its_own_voice():
    check_notes("swing: 60%\nlead: (C4 D4 E4)\nalto: (C4 D4)", "C4:.6 D4:.4", "alto")


@pytest.mark.parametrize(
    ("notes", "options"),
    [
        ("G4:2{vibrato=1.2 detune=-10}", [NoteOptions(vibrato=1.2, detune=-10)]),
        ('G4{phonemes="hh ax", language=japanese}', [NoteOptions(None, None, "hh ax", "japanese")]),
        ("x G4{rap} A4", [NoteOptions(rap=True), NoteOptions(rap=True), NoteOptions()]),
        ("(G4 A4{vibrato=2}){vibrato=0}", [NoteOptions(vibrato=0), NoteOptions(vibrato=2)]),
        ("G4=a{rap} G4{rap}=b", [NoteOptions(rap=True)] * 2),
        ("G4{rap} r x{detune=1} R", [NoteOptions(rap=True), NoteOptions(detune=1, rap=True)]),
    ],
)
def test_options(notes, options):
    assert [note.options for note in voice_of(f"lead: {notes}").notes] == options


def test_a_note_knows_where_it_and_its_syllable_are_written():
    text = "lead： … Ｃ４ | D4:2=you\nlyrics: “oh”"
    places = [
        (text[slice(*note.span)], text[slice(*note.lyric_span)]) for note in voice_of(text).notes
    ]
    assert places == [("Ｃ４", "“oh”"), ("D4:2", "you")]


@pytest.mark.parametrize(
    ("marked", "code", "says"),
    [
        ("lead: C4:4 | «D4:5 |» E4:4 |", "long-bar", "Bar 2 is 1 beat too long."),
        ("[A]\nmeter: 6/8\nlead: «C4:3.5 |»", "long-bar", "Bar 1 of [A] is 0.5 of a beat too"),
        ("lead: C4:4 D4:4 «E4:0»", "bad-length", "more than zero"),
        ("lead: «C4:1/0»", "bad-length", "more than zero"),
        ("lead: «C4:1/9999999»", "bad-length", "too fine"),
        ("lead: «A9»", "bad-pitch", "outside MIDI"),
        ("lead: «-» C4", "nothing-to-hold", "there is none"),
        ("[A]\nlead: C4\n[B]\nlead: «-» D4", "lost-tie", "is a rest"),
        ("lead: «(»C4 D4 | E4:4 |", "bad-group", "no `)`"),
        ("lead: C4«)» D4", "bad-group", "closes no group"),
        ("lead: «()» C4", "bad-group", "empty"),
        ("lead: C4:4 | «...» D4 |", "bad-pickup", "only at the start"),
        ("lead: «...» D4 E4", "bad-pickup", "ends at a bar line"),
        ("lead: «... C4 D4:4 |» E4", "long-pickup", "5 beats"),
        ("lead: C4:5\nlead@2: «D4»", "overlap", "bar 2"),
        ("lead«@0»: C4", "bad-value", "bar 1"),
        ("lead: C4{vibrato=«3»} D4", "bad-option", "0 to 2"),
        ("lead: C4{detune=«.5»}", "bad-option", "whole number"),
        ("lead: C4{«gain»=1}", "bad-option", "not an option here"),
        ("lead: C4{«detune3»}", "bad-option", "Did you mean `detune`?"),
        ("lead: C4{rap «rap»}", "duplicate", "twice"),
        ("lead: C4 r«{rap}»", "bad-option", "A rest takes no options."),
        ("lead: C4«{rap» D4", "bad-option", "end with `}`"),
        ("lead: «$a»\nphrase a: C4", "unknown-phrase", "above its definition"),
        ("phrase a: C4\nphrase «a»: D4\nlead: $a", "duplicate", "defined twice"),
        ("phrase a: C4 «$a»\nlead: $a", "limit", "uses itself"),
        ("phrase a: C4:3 |\nlead: «$a»", "short-bar", "1 beat short"),
        ("lead: 1 «b7» C4", "flat-or-b", "Did you mean `B7`?"),
    ],
)
def test_problems(marked, code, says):
    check_problem(marked, code, says)


@pytest.mark.parametrize(
    ("marked", "code", "instead"),
    [
        ("lead: C4 «b3» D4", "flat-or-b", "B3"),
        ("lead: C4:4 |\nlead: «b4»:4 |", "flat-or-b", "B4"),
        ("lead: C4{«vibrto»=1} D4", "bad-option", "vibrato"),
        ("lead: C4{language=«jp»}", "bad-option", "japanese"),
        ("lead: C4«{vibrato: 1,5}» D4", "bad-option", "{vibrato=1.5}"),
        ("phrase hook: C4\nlead: «$hok»", "unknown-phrase", "$hook"),
        ("lead: C4:4 | «D4:2.5 |» E4:4 |", "short-bar", "D4:2.5 r:1.5 |"),
        ("unit: .5\nlead: C4:4 | «D4:3|»", "short-bar", "D4:3 r:1 |"),
    ],
)
def test_fixes(marked, code, instead):
    check_mended(marked, code, instead)


def test_a_short_first_bar_may_be_a_pickup():
    check_problem("lead: «D4 |» G4:4 |", "short-bar", "3 beats", offered="lead: ... D4 | G4:4 |")


def test_thirds_written_as_decimals_are_explained():
    found = check_problem("lead: «C4:.33 D4:.33 E4:.33 F4:3 |»", "short-bar", "0.01 of a beat")
    assert "`:1/3`" in found.help[-1]


def test_chords_alone_make_a_song_with_an_empty_voice():
    score = score_of("chords: C | G |")
    assert [(voice.name, list(voice.notes)) for voice in score.voices] == [("lead", [])]
    assert score.sections[0].bars == 2
