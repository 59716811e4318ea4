import json

import pytest

import descant
from descant.language.analysis import analyse
from descant.notate import song
from descant.notate.song import notate
from descant.score.chords import Chord
from descant.score.imported import (
    AudioTrack,
    ChordMark,
    ImportedMusic,
    ImportedTrack,
    PlayedNote,
    SectionMark,
)
from descant.score.options import NoteOptions
from descant.score.pitch import Key, Pitch
from descant.score.time import Fraction, Meter, Tempo
from descant.svp.importing import music_in

VERSE = "C4 D4 E4 F4 | G4:2 E4:2 | F4 E4 D4 D4 | C4:2 r:2 |"


def imported(text, **options):
    return notate(music_in(json.loads(descant.compile_text(text)), ""), **options).text


def body(text):
    return text.partition("\n\n")[2]


def notes_from(*rows):
    return [PlayedNote(Fraction(a), Fraction(b), *rest) for a, b, *rest in rows]


def written(notes, exact=False, language="english", **rest):
    return notate(
        ImportedMusic("", [ImportedTrack("lead", notes, language=language)], **rest), exact=exact
    )


def lyrics_line(lyrics, language):
    notes = notes_from(*((n, n + 1, 60, lyric) for n, lyric in enumerate(lyrics)))
    lines = written(notes, language=language).text.splitlines()
    return " ".join(line[8:] for line in lines if line.startswith("lyrics:"))


def test_a_song_comes_back_as_a_person_wrote_it():
    text = f"""\
key: C
tempo: 96
voice lead: "Kasane Teto" english
voice alto: "Kasane Teto" english {{gain=-6 pan=0.3}}

[Intro]
bars: 2

[Verse 1]
lead:   ... G3 | {VERSE}
lyrics: The riv-er runs to meet _ the o-pen sea _
alto:   follow lead 3rd above

[Interlude]
bars: 4

[Verse 2] like Verse 1
lyrics: And all the boats are sail-ing home to you and me

[Verse 1] x2

[Interlude 2]
bars: 4

[Verse 5] like Verse 1
transpose: 2
"""
    assert imported(text) == text


@pytest.mark.parametrize(
    ("lyrics", "language", "line"),
    [
        (["river", "+", "glory", "-", "+"], "english", "riv-er glo- _ ry"),
        (["hmm", "+", "br", "he'll"], "english", "hmm + br he'll"),
        (["-", "", " la", ".r a", "do!", "a-"], "english", '"-" "" " la" ".r a" "do!" "a-"'),
        (["que el", "tarde", "+"], "spanish", "que~el tar-de"),
        (
            ["きょ", "う", "-", "ー", "ぁ", "空", "かっ"],
            "japanese",
            'きょうー "ー" "ぁ" "空" か~っ',
        ),
        (["ka", "+", "love"], "japanese", "ka + love{language=japanese}"),
        (["か\u3099", "Ａ", "a\nb"], "japanese", '"か\\u3099" "Ａ" "a\\nb"'),
        (["\uf998"], "mandarin", '"\\uf998"'),
        (["月", "亮", "-"], "mandarin", "月亮 _"),
    ],
)
def test_lyrics(lyrics, language, line):
    assert lyrics_line(lyrics, language) == line


def test_a_language_is_stated_only_where_the_word_does_not_show_it():
    english = NoteOptions(language="english")
    notes = notes_from((0, 1, 60, "love", english), (1, 2, 60, "me", english))
    notes += notes_from((2, 3, 60, "あ"), (3, 4, 60, "い"))
    assert "lyrics: love me{language=english} あい" in written(notes, language="japanese").text


def test_played_timing_is_readable_or_exact():
    tuned = NoteOptions(detune=-10, vibrato=0.699999988079071, phonemes="l aa")
    notes = notes_from(("0.03", "0.98", 60, "la", tuned), ("1.02", "1.47", 62), ("1.47", "3.9", 64))
    assert body(written(notes).text) == "[Song]\nlead: C4 D4:.5 E4:2.5 |\n"
    assert "rhythm for 3 notes" in written(notes).remarks[0]
    exact = written(notes, exact=True).text
    assert 'r:.03 C4:.95{vibrato=0.7 detune=-10 phonemes="l aa"}' in exact
    assert "D4:.45 E4:2.43 r:.1 |" in exact


def test_pitches_are_spelled_in_the_key_found_or_as_given():
    assert "key: F#m\n" in imported("lead: F#4 G#4 A4 C#5 | B4 A4 G#4 F4 | F#4:4 |")
    assert "Db4 Gb4" in imported("lead: C#4 F#4 F4 D#4 | G#4 A#4 C5 G#4 | C#5:4 |")
    notes = notes_from((0, 2, 63), (2, 4, 63, "la", NoteOptions(), Pitch.spelled("Eb", 4)))
    assert "D#4:2 Eb4:2" in written(notes, key=Key.of("E")).text


def test_tempos_and_meters():
    text = imported(f"meter: 1/4 | 4/4\ntempo: 130.5:5 99.9:4 100>60:4\nlead: G3 | {VERSE}")
    assert "tempo: 130.5\nmeter: 1/4\n" in text
    assert "meter: 4/4\ntempo: 130.5:4 99.9:4 100>60:4\nlead: ... G3 |" in text
    assert "tempo: 130.1\n" in written([], tempos=[Tempo(Fraction(0), 130.10000610351562)]).text


def test_marks_name_the_sections_and_chords_are_written():
    notes = notes_from(*((n, n + 1, 60 + n % 4, "do" if n < 8 else "re") for n in range(4, 12)))
    marks = [SectionMark("Verse [1] x2", 1), SectionMark("Again", 2, "Verse [1] x2")]
    chords = [ChordMark(Fraction(4), Chord(10, "m", (0, 3, 7), 1))]
    assert body(written(notes, sections=marks, chords=chords, key=Key.of("Db")).text) == (
        "[Intro]\nbars: 1\n\n[Verse 1]\nchords: Bbm/Db |\nlead:   C4 Db4 D4 Eb4 |\n"
        "lyrics: do do do do\n\n[Again] like Verse 1\nlyrics: re re re re\n"
    )


def test_every_part_of_a_long_song_can_be_copied():
    notes = [
        PlayedNote(Fraction(onset), Fraction(onset + 1), 40 + part % 27 * beat, f"w{part}")
        for part in range(54)
        for beat, onset in enumerate(range(20 * part, 20 * part + 4))
    ]
    assert written(notes).text.count("] like ") == 27


def test_voices_are_named_after_their_tracks():
    tracks = ["Unnamed Track", "Alto", "alto", "tempo", "2", "ハモリ 上", ""]
    notated = notate(ImportedMusic("", [ImportedTrack(track) for track in tracks]))
    names = ["lead", "Alto", "alto2", "part4", "part5", "ハモリ-上", "part7"]
    assert list(notated.voices) == names
    assert [voice.track for voice in analyse(notated.text).score.voices] == tracks


def test_overlaps_become_voices_and_every_origin_is_kept():
    notes = [note._replace(origin=n) for n, note in enumerate(notes_from((1, 3, 64), (0, 2, 60)))]
    notated = written(notes, audio=[AudioTrack("takes\\a.wav", Fraction(-5, 2), origin="tape")])
    assert {name: voice.origins for name, voice in notated.voices.items()} == {
        "lead": [1],
        "lead2": [0],
    }
    assert 'audio: "takes/a.wav" {start=-2.5}' in notated.text
    assert notated.audio == ["tape"]


def test_what_cannot_be_written_is_said():
    notes = notes_from((-2, -1, 60), (-1, 1, 62), (4, 4, 64), (8, 9, 200))
    assert written(notes, meters=[(0, Meter(4, 3))], tempos=[Tempo(Fraction(0), 2.0)]).remarks == [
        "The meter 4/3 at bar 1 is written as 4/4.",
        "Tempos are kept within 10 to 1000 beats a minute.",
        "In bar 1 of `lead`, 1 note is left out, lying before the start of the song.",
        "In bar 1 of `lead`, 1 note is written from the very start of the song.",
        "In bar 2 of `lead`, 1 note is left out, having no length.",
        "In bar 3 of `lead`, 1 note is left out, lying outside MIDI's pitches.",
    ]
    with pytest.raises(descant.DescantError, match="20,000 bars"):
        written(notes_from((10**9, 10**9 + 1, 60)))


def test_a_text_that_reads_back_differently_is_refused(monkeypatch):
    write = song.SectionWriter.write
    monkeypatch.setattr(
        song.SectionWriter, "write", lambda *args: [write(*args)[0].replace("D4", "D5")]
    )
    with pytest.raises(descant.DescantError, match="pitch of `la` in bar 1 of `lead`"):
        written(notes_from((0, 1, 60), (1, 2, 62)))


@pytest.mark.parametrize(
    "copy",
    [
        "lead@1: ... (G3=And A3=a-) |\nlyrics: way we go to find the land we know so well",
        "lead@1: ... A3=A |",
        "lead@1: ... r |",
    ],
)
def test_a_copy_states_just_its_own_pickup(copy):
    first, second = ("Verse 1", "Verse 2") if "lyrics" in copy else ("Part A", "Part A2")
    sections = f"""\
[{first}]
lead:   ... G3 | {VERSE}
lyrics: The riv-er runs to meet _ the o-pen sea _

[Interlude]
bars: 2

[{second}] like {first}
{copy}
"""
    assert body(imported(sections)) == sections


def test_an_ignore_line_is_reported():
    parts = [
        ImportedTrack(name, notes_from((0, 4, 60, "ah")))
        for name in ("one", "two", "three", "four")
    ]
    found = notate(ImportedMusic("", parts))
    assert "ignore: too-many-tracks\n" in found.text
    assert found.remarks[-1] == (
        "An `ignore:` line turns off the warnings for `too-many-tracks`. Delete it to see them."
    )


def test_kana_lines_break_at_pauses_and_keep_their_particles():
    bars = "C4 D4 E4 F4 | G4 (F4 E4) D4 (C4 D4) | E4:2 F4 (G4 A4) | G4:3"
    text = imported(
        f"lead: ... G3 | {bars} G3 | {bars.replace('F4', 'A4')} r |\n"
        "lyrics: しずかなあさやけのみなとのそらに ちいさなともしびのかけらがおどる"
    )
    assert [line[8:] for line in text.splitlines() if line.startswith("lyrics")] == [
        "しずかなあさやけのみなとのそらに",
        "ちいさなともしびのかけらがおどる",
    ]
