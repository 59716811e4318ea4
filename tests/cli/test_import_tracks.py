"""`descant import` with several files, and with --into."""

from fractions import Fraction
from pathlib import Path

import pytest

from descant.language.analysis import analyse
from support.assistant import use
from support.commands import descant, write
from support.curves import draw, stored
from support.projects import BEAT, loaded
from support.sequences import meta, midi, named, tune, ust, words
from support.songs import score_of

pytestmark = pytest.mark.usefixtures("folder")

WORDS = "さくらのはなびら"


def sung(path, name):
    score = analyse(Path(path).read_text(encoding="utf-8")).score
    [voice] = [each for each in score.voices if each.name == name]
    return [(note.onset, note.duration, note.pitch, note.lyric) for note in voice.notes]


def names(path):
    return [voice.name for voice in analyse(Path(path).read_text(encoding="utf-8")).score.voices]


def part(pitch=60, length=480, tempo=120, lyrics=WORDS):
    entries = ({"Lyric": each, "NoteNum": pitch, "Length": length} for each in lyrics)
    return ust(*entries, header=f"Tempo={tempo}".encode())


def on_beats(pitch, start=0):
    return [(start + at, 1, pitch, lyric) for at, lyric in enumerate(WORDS)]


def built(text, name):
    """Another program's file, with the notes of a text."""
    write("source.song", text)
    assert descant("build", "source.song", "-o", name, "--no-band").status == 0
    return name


def test_two_files_make_one_song_whose_voices_are_named_after_them():
    ran = descant("import", write("main.ust", part(64)), write("hamo.ust", part(60)))
    assert ran.status == 0
    assert "Wrote main.song: 16 notes, 2 voices" in ran.out
    assert (sung("main.song", "main"), sung("main.song", "hamo")) == (on_beats(64), on_beats(60))
    assert "  main.ust: The language is" in ran.out
    assert "  hamo.ust: The language is" in ran.out


@pytest.mark.parametrize(
    ("stems", "voices"),
    [
        (("rain_main", "rain_low"), ["main", "low"]),
        (("rain", "rain (harmony)"), ["lead", "harmony"]),
    ],
)
def test_what_the_files_names_share_stays_out_of_the_voices(stems, voices):
    files = [write(f"{stem}.ust", part(60 + at)) for at, stem in enumerate(stems)]
    assert descant("import", *files, "-o", "o.song").status == 0
    assert names("o.song") == voices


def test_files_whose_names_say_nothing_get_voices_by_their_roles():
    descant("import", write("0412.ust", part(64)), write("0413.ust", part(60)))
    voices = score_of(Path("0412.song").read_text(encoding="utf-8")).voices
    assert [(voice.name, voice.track) for voice in voices] == [
        ("lead", "lead"),
        ("harmony", "Track 2"),
    ]


def test_a_file_in_half_the_tempo_is_laid_by_time():
    ran = descant("import", write("top.ust", part(64)), write("low.ust", part(60, 240, tempo=60)))
    assert sung("top.song", "low") == on_beats(60)
    assert "low.ust: In its bar 1 the tempo is 60, where top.ust has 120." in ran.out
    assert "keep their times" in ran.out


def test_a_file_with_the_same_beats_in_another_tempo_keeps_its_beats():
    ran = descant("import", write("top.ust", part(64, tempo=108)), write("low.ust", part(60)))
    assert sung("top.song", "low") == on_beats(60)
    assert "the tempo is 120, where top.ust has 108. Its notes keep their beats" in ran.out


def test_another_meter_is_reported():
    waltz = midi(meta("time_signature", numerator=3), named("low") + tune(55, 57, 59, 60))
    ran = descant("import", write("top.ust", part()), write("low.mid", waltz))
    assert "low.mid: Its bar 1 is in 3/4, where top.ust has 4/4." in ran.out
    assert [onset for onset, *_ in sung("top.song", "low")] == [0, 1, 2, 3]


def test_a_pickup_in_only_the_second_file_moves_the_first():
    write("top.ust", part(64))
    write("low.ust", part(60, lyrics=f"RRRあ{WORDS}"))
    assert "low.ust: Its first bar is a pickup" in descant("import", "top.ust", "low.ust").out
    assert sung("top.song", "top") == on_beats(64, 4)
    assert sung("top.song", "low") == [(3, 1, 60, "あ"), *on_beats(60, 4)]


def test_a_round_is_left_as_it_is_and_remarked_on():
    write("low.ust", part(lyrics="R" * 8 + WORDS))
    ran = descant("import", write("top.ust", part()), "low.ust")
    assert "`low` sings the words of top.ust 2 bars later, and is left so." in ran.out
    assert sung("top.song", "low") == on_beats(60, 8)


def test_a_track_is_chosen_in_the_files_that_have_it():
    tracks = (
        named(name) + tune(60 + at, 62) + words("oh", "my")
        for at, name in enumerate(["alto", "tenor"])
    )
    write("low.mid", midi(*tracks))
    assert descant("import", write("top.ust", part()), "low.mid", "--track", "tenor").status == 0
    assert [name.lower() for name in names("top.song")] == ["top", "tenor"]
    assert "no track `Z`" in descant("import", "top.ust", "low.mid", "--track", "Z").err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("low.mid", b"MThd", "low.mid: error: "),
        ("low.txt", "Rain on the roof\n", "low.txt: error: Plain lyrics have no tracks"),
        ("b.song", "lead: C4\n", "name it with --into"),
    ],
)
def test_the_file_that_cannot_be_used_is_named(name, content, message):
    ran = descant("import", write("top.ust", part()), write(name, content))
    assert ran.status
    assert message in ran.err
    assert not Path("top.song").exists()


def test_a_project_among_the_files_keeps_its_tuning():
    built("lead: E4 E4 E4 E4 | E4 E4 E4 E4 |\nlyrics: さくらのはなびら\n", "top.svp")
    draw("pitchDelta", [(0, 10), (1, 40), (2, 0)], path="top.svp")
    before = stored(path="top.svp")
    assert descant("import", write("hamo.ust", part()), "top.svp", "-o", "top.song").status == 0
    ran = descant("build", "top.song", "--no-band")
    assert "tuning kept" in ran.out
    assert stored(path="top.svp") == before
    assert len(loaded("top.svp")["tracks"]) == 2


SONG = """\
# as   typed
key: G
[Verse]
lead:   ... D4 | G4 A4 B4 G4 | (A4 B4) A4 r:2 |   # breathe
lyrics: The boats come home at eve-ning tide

[Chorus] x2
unit: .5
lead:   D5 D5 B4 B4 G4:1 r:1 |
lyrics: Row a-long with me

[Verse 2] like Verse
transpose: 2
lyrics: A lamp is lit on ev-ery pier
"""
LOW = """\
lead: r:3 B3 | B3 D4 G4 E4 | (F#4 G4) F#4 r:2 | (B4 B4) (G4 G4) D4 r | (B4 B4) (G4 G4) D4 C#4 |
lyrics: The boats come home at eve-ning tide Row a-long with me Row a-long with me A
lead: C#4 E4 A4 F#4 | (G#4 A4) G#4 r:2 |
lyrics: lamp is lit on ev-ery pier
"""


def add(song, text, suffix="ustx", *more):
    write("top.song", song)
    return descant("import", built(text, f"low.{suffix}"), "--into", "top.song", *more)


def is_kept_in(old, path):
    lines = iter(Path(path).read_text(encoding="utf-8").splitlines())
    return all(line in lines for line in old.splitlines())


@pytest.mark.parametrize("suffix", ["ustx", "mid", "musicxml", "svp"])
def test_a_track_is_added_to_copies_repeats_pickups_and_other_units(suffix):
    ran = add(SONG, LOW, suffix)
    assert ran.status == 0
    assert "Added `low` to top.song (the old text is in" in ran.out
    assert sung("top.song", "low") == sung("source.song", "lead")
    assert sung("top.song", "lead") == sung(write("old.song", SONG), "lead")
    assert is_kept_in(SONG, "top.song")
    assert "... B3" in Path("top.song").read_text()
    assert descant("restore", "top.song", 1).status == 0
    assert Path("top.song").read_text() == SONG


def test_a_track_may_differ_between_the_playings_of_a_repeat():
    add(SONG, LOW.replace("D4 C#4", "E4 C#4"))
    assert sung("top.song", "low") == sung("source.song", "lead")


def test_a_track_that_the_song_has_is_not_added_again():
    add(SONG, LOW)
    text = Path("top.song").read_text()
    ran = descant("import", "low.ustx", "--into", "top.song")
    assert ran.status == 0
    assert "is in the song already, as `low`" in ran.out
    assert Path("top.song").read_text() == text


def test_a_name_that_is_taken_gets_a_number():
    add("voice low: english\nlow: C4 D4 E4 F4 |\n", "lead: A3 B3 C4 D4 |")
    assert names("top.song") == ["low", "low2"]


def test_a_longer_track_lengthens_the_song():
    ran = add("chords: C\nlead: C4:4 |\n", "lead: A3:4 | B3:4 | C4:2 r:2 |")
    assert "gets 2 more bars" in ran.out
    assert sung("top.song", "low") == sung("source.song", "lead")
    assert score_of(Path("top.song").read_text()).chords[-1].onset == 0


@pytest.mark.parametrize("lyrics", ["", "lyrics: boats come home at\n"])
def test_a_file_without_the_bar_that_a_pickup_adds_starts_on_the_downbeat(lyrics):
    ran = add(SONG, f"lead: B3 D4 G4 E4 |\n{lyrics}")
    assert "starts a bar later than in the file" in ran.out
    assert [onset for onset, *_ in sung("top.song", "low")] == [4, 5, 6, 7]


def test_a_pickup_that_the_song_has_no_bar_for_gets_one():
    song = "lead: E4 F4 G4 A4 |\nlyrics: boats come home now\n"
    ran = add(song, "lead: ... G3 | C4 D4 E4 F4 |\nlyrics: The boats come home now")
    assert "Its first bar is a pickup" in ran.out
    assert (sung("top.song", "low")[0][0], sung("top.song", "lead")[0][0]) == (3, 4)


@pytest.mark.parametrize("swing", ["", "swing: 66%\n"])
def test_a_track_swings_with_the_song_whether_its_file_does_or_not(swing):
    ran = add("swing: 66%\nlead: (E4 F4) (G4 A4) G4:2 |\n", f"{swing}lead: (C4 D4) (E4 F4) E4:2 |")
    assert ("takes the song's swing, in bar 1" in ran.out) == (not swing)
    assert "(C4 D4) (E4 F4) E4:2" in Path("top.song").read_text()
    assert sung("top.song", "low")[1][0] == Fraction(66, 100)


def test_a_breath_mark_comes_along_and_what_does_not_is_named():
    tune = "dynamics: p | f\nlead: C4:2 D4:2{breath} | E4:2{fermata} F4:2 |\nlyrics: oh my old love"
    ran = add("lead: C5:4 | C5:4 |\n", tune, "musicxml")
    assert [lyric for *_, lyric in sung("top.song", "low")] == ["oh", "my", "br", "old", "love"]
    assert "and not its dynamics or fermatas" in ran.out


def test_a_copy_whose_words_run_past_replaced_bars_is_left_as_typed():
    song = (
        "[A]\nlead: C4 D4 E4 r | G4 E4 C4 r | D4 D4 C4 r |\n"
        "lyrics: Rain at night, wind at dawn, sun by noon\n"
        "[B] like A\nlyrics: Shut the door,\nlead@2: G4 A4 G4 E4 |\n"
        "lyrics: let the dog in,\nlyrics: light the fire\n"
    )
    assert add(song, f"transpose: -3\n{song}").status == 0
    assert sung("top.song", "low") == sung("source.song", "lead")
    assert is_kept_in(song, "top.song")
    assert "except" not in Path("top.song").read_text()


def test_a_track_that_is_silent_in_a_copy_rests_there():
    add("[A]\nlead: C5:4 | D5:4 |\n[A]\n", "lead: A3 B3 C4 D4 | E4:4 |")
    assert Path("top.song").read_text().endswith("[A]\nlow: r\n")


def test_a_fine_rhythm_is_kept_as_it_is():
    add("lead: C5:4 |\n", "lead: (C4 D4 E4 F4 G4 A4) (C4:7 D4) (r:5 E4) F4 |", "musicxml")
    assert sung("top.song", "low") == sung("source.song", "lead")


def test_a_track_keeps_its_language_under_a_sections_own():
    add("[A]\nlanguage: spanish\nlead: C5:4=sol |\n", "lead: C4:2 D4:2 |\nlyrics: the night")
    voice = score_of(Path("top.song").read_text()).voices[-1]
    assert {note.options.language or voice.language for note in voice.notes} == {"english"}


def test_tuning_moves_with_its_notes_when_a_bar_is_added_for_a_pickup():
    song = "lead: E4 F4 G4 A4 |\nlyrics: boats come home now\n"
    descant("build", write("top.song", song), "--no-band")
    draw("pitchDelta", [(1, 10), (2, 40), (3, 0)], path="top.svp")
    add(song, "lead: ... G3 | C4 D4 E4 F4 |\nlyrics: The boats come home now")
    assert "tuning kept" in descant("build", "top.song", "--no-band").out
    assert (6 * BEAT, 40) in stored(path="top.svp")


def test_a_build_after_it_keeps_the_projects_tuning():
    write("top.song", SONG)
    descant("build", "top.song", "--no-band")
    draw("pitchDelta", [(4, 10), (5, 40), (6, 0)], path="top.svp")
    before = stored(path="top.svp")
    add(SONG, LOW)
    assert "tuning kept" in descant("build", "top.song", "--no-band").out
    assert stored(path="top.svp") == before
    assert len(loaded("top.svp")["tracks"]) == 2


@pytest.mark.parametrize(
    ("song", "more", "message"),
    [
        ("lead: C4 D4 | E4\n", (), "top.song has errors"),
        ("lead: C4\n", ("-o", "b.song"), "neither -o nor --force"),
    ],
)
def test_a_song_that_cannot_take_tracks_is_left_alone(song, more, message):
    ran = add(song, LOW, "ustx", *more)
    assert ran.status
    assert message in ran.err
    assert Path("top.song").read_text() == song


def test_an_assistant_adds_a_track_too():
    write("top.song", SONG)
    use("import_song", path=built(LOW, "low.ustx"), into="top.song")
    assert sung("top.song", "low") == sung("source.song", "lead")


def test_a_missing_song_is_not_made():
    assert "no song" in descant("import", write("top.ust", part()), "--into", "x.song").err


TWO_VERSES = """[Verse 1]
lead:   C4 D4 E4 F4 | G4 E4 C4 r |
lyrics: boats come home be-fore the rain
lead:   E4 F4 G4 A4 | G4 F4 E4 r |
lyrics: gulls go out to sea a-gain

[Verse 2] like Verse 1
lyrics: lamps are lit a-long the quay
lyrics: all the nets are hung for me
"""


def added_to_two_verses(notes, verses=("", "")):
    """The lines that --into adds for an alto, with these words or else the lead's."""
    lead = [line[8:] for line in TWO_VERSES.splitlines() if line.startswith("lyrics")]
    own = [verses[0] or " ".join(lead[:2]), verses[1] or " ".join(lead[2:])]
    built("".join(f"alto: {notes}\nlyrics: {each}\n" for each in own), "alto.ustx")
    write("song.song", TWO_VERSES)
    assert descant("import", "alto.ustx", "--into", "song.song").status == 0
    assert sung("song.song", "alto") == sung("source.song", "alto")
    lines = Path("song.song").read_text(encoding="utf-8").splitlines()
    return [" ".join(line.split()) for line in lines if line.startswith("alto")]


def test_an_added_harmony_that_runs_parallel_follows():
    lines = added_to_two_verses("A3 B3 C4 D4 | E4 C4 A3 r | C4 D4 E4 F4 | E4 D4 C4 r |")
    assert lines == ["alto: follow lead 3rd below"]


def test_an_added_voice_has_the_lines_of_its_lyric_and_only_new_words_in_a_copy():
    verses = "one two three four five six days " * 2, "red sky at night we sail on " * 2
    lines = added_to_two_verses("G3 G3 C4 A3 | B3 C4 G3 r | C4 C4 B3 F4 | D4 B3 C4 r |", verses)
    assert lines == [
        "alto: G3 G3 C4 A3 | B3 C4 G3 r |",
        "alto lyrics: one two three four five six days",
        "alto: C4 C4 B3 F4 | D4 B3 C4 r |",
        "alto lyrics: one two three four five six days",
        "alto lyrics: red sky at night we sail on",
        "alto lyrics: red sky at night we sail on",
    ]


def test_an_import_says_that_a_new_project_would_rename_an_audio_track():
    built('audio: "takes/piano.wav"\nlead: C4 D4 E4 r |\n', "p.svp")
    assert "audio track" not in descant("import", "p.svp", "-o", "same.song").out
    text = Path("p.svp").read_text(encoding="utf-8")
    write("q.svp", text.replace('"piano"', '"Backing"'))
    said = descant("import", "q.svp", "--exact").out
    assert "`Backing` has that name in this project only" in said
    assert "after its file: `piano`" in said


def test_a_swung_track_keeps_a_light_swing_and_is_written_straight():
    notes = "C4 (- D4) E4 (- G4) | (F4 D4) (- E4) - r |"
    song = "swing: 64%\nlead: C5:4 | C5:4 |\n"
    assert add(song, f"swing: 64%\nlead: {notes}\n").status == 0
    assert sung("top.song", "low") == sung("source.song", "lead")
    assert "/" not in Path("top.song").read_text()


def test_a_project_among_the_files_is_said_to_keep_all_its_tracks():
    built("lead: E4 E4 E4 E4 |\nlyrics: さくらの\n", "top.svp")
    ran = descant("import", "top.svp", write("hamo.ust", part()), "-o", "b.song", "--track", "1")
    assert "top.svp: A project keeps all its tracks" in ran.out
