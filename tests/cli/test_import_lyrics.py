"""`descant import --lyrics`: a lyric file on another program's tune."""

import json
from pathlib import Path

import pytest

from descant.language.analysis import analyse
from descant.score.remarks import OnWords, still_true
from support.commands import descant, write
from support.projects import loaded

pytestmark = pytest.mark.usefixtures("folder")

VERSE = "C4 D4 E4 F4 | G4 A4 G4 r | A4 G4 F4 E4 | D4 D4 C4 r |"
CHORUS = "C5:2 A4:2 | C5 D5 E5 r | E5:2 C5:2 | G4 B4 C5 r |"
FIRST = "Boats come home across the bay,\nlamps are lit along the quay."
SECOND = "Nets are hung to dry all day,\ngulls have gone to sleep at sea."
REFRAIN = "Row, row, row for home,\nrow through all the foam!"


def tune(text, name="tune.mid"):
    assert descant("build", write("source.song", text), "-o", name, "--no-band").status == 0
    return name


def imported(path, words, *flags, name="w.txt"):
    ran = descant("import", path, "--lyrics", write(name, words), *flags)
    assert ran.status == 0, ran.err
    return Path("tune.song").read_text(encoding="utf-8"), ran.out


def lines(text):
    rows = (row.partition("lyrics:")[2].strip() for row in text.splitlines())
    return "\n".join(row.replace("-", "") for row in rows if row)


def stored_notes(project):
    groups = [project["tracks"][0]["mainGroup"], *project["library"]]
    return [note for group in groups for note in group["notes"]]


def names(text):
    return [section.name for section in analyse(text).score.sections]


def test_each_line_stands_under_its_notes_in_the_sheets_sections():
    sheet = f"[Verse 1]\n{FIRST}\n\n[Chorus]\n{REFRAIN}\n"
    text, report = imported(tune(f"lead: {VERSE} {CHORUS}"), sheet)
    assert lines(text) == f"{FIRST}\n{REFRAIN}"
    assert names(text) == ["Verse 1", "Chorus"]
    labels = [row.split(":")[0] for row in text.splitlines() if row.startswith("l")]
    assert labels == ["lead", "lyrics"] * 4
    assert "`la`" not in report


def test_a_chorus_that_is_given_once_is_sung_where_its_tune_comes_again():
    sheet = f"{FIRST}\n\nChorus:\n{REFRAIN}\n\n{SECOND}"
    text, report = imported(tune(f"lead: {VERSE} {CHORUS} {VERSE} {CHORUS}"), sheet)
    assert names(text) == ["Verse", "Chorus", "Verse 2", "Chorus"]
    assert "give [Chorus] once" in report


def test_a_hymn_is_played_once_for_each_verse():
    text, report = imported(tune(f"lead: {VERSE}"), f"1. {FIRST}\n\n2. {SECOND}")
    assert "[Verse 2] like Verse" in text
    assert lines(text) == f"{FIRST}\n{SECOND}"
    assert "played 2 times" in report


def test_timed_lines_pass_over_an_intro_which_is_reported():
    one, two = FIRST.splitlines()
    path = tune(f"tempo: 120\nlead: {CHORUS} {VERSE}")
    text, report = imported(path, f"[00:08.00]{one}\n[00:12.00]{two}\n", name="w.lrc")
    [voice] = analyse(text).score.voices
    assert [note.onset for note in voice.notes if note.lyric == "Boats"] == [16]
    assert "No words are left for bars 1-4" in report


def test_voices_in_the_same_rhythm_get_the_words_too():
    path = tune(f"lead: {VERSE}\nalto: {VERSE.replace('A4', 'C4')}\n", "tune.ustx")
    lead, alto = analyse(imported(path, FIRST)[0]).score.voices
    assert [note.lyric for note in lead.notes] == [note.lyric for note in alto.notes]
    assert alto.notes[0].lyric == "Boats"


def test_a_sheet_in_an_older_encoding_is_read_and_numerals_are_reported():
    sheet = "さくらのはなが\r\nひらひらと 2 ど".encode("cp932")
    text, report = imported(tune(f"lead: {VERSE}"), sheet)
    assert "さくらのはなが" in text
    assert "Shift-JIS" in report
    assert "spell it out as it is sung: `2`" in report


def test_words_far_from_fitting_write_nothing():
    ran = descant("import", tune(f"lead: {VERSE} {CHORUS}"), "--lyrics", write("w.txt", "Oh"))
    assert ran.status == 1
    assert "far from fitting" in ran.err
    assert not Path("tune.song").exists()


def test_a_build_takes_lyrics_for_a_tune_and_not_for_a_song():
    words = write("w.txt", FIRST)
    assert descant("build", tune(f"lead: {VERSE}"), "--lyrics", words, "--no-band").status == 0
    assert stored_notes(loaded("tune.svp"))[0]["lyrics"] == "Boats"
    assert "descant fit" in descant("build", "source.song", "--lyrics", words).err


@pytest.mark.parametrize("by_fit", [False, True])
def test_a_project_keeps_each_notes_tuning_and_loses_its_old_phonemes(by_fit):
    # The new words have the old morae two notes later, on the same pitch.
    tune(
        "lead: C4 C4 C4 C4 | C4 C4 C4 C4 | C4 C4 C4 r |\nlyrics: かきくけこさしすせそた", "tune.svp"
    )
    project = loaded("tune.svp")
    for number, note in enumerate(stored_notes(project), 1):
        note.update(detune=number, phonemes="k a")
    write("tune.svp", json.dumps(project))
    words = write("w.txt", "なにかのきまけみさむす")
    if by_fit:
        assert descant("import", "tune.svp").status == 0
    command = ("fit", "tune.song") if by_fit else ("import", "tune.svp")
    assert descant(*command, "--lyrics", words).status == 0
    assert descant("build", "tune.song", "--no-band").status == 0
    found = [
        (at["lyrics"], at["detune"], at["phonemes"]) for at in stored_notes(loaded("tune.svp"))
    ]
    assert found == [(each, at, "") for at, each in enumerate("なにかのきまけみさむす", 1)]


BRIDGE = "E4:3 E4 | F4:3 r |"
LIFT = "G4:.5 G4:.5 G4:.5 G4:.5 B4 r | D5:4 |"


@pytest.mark.parametrize("again", ["[Pre-Chorus]\n\n", ""])
def test_a_chorus_that_the_sheet_lacks_once_is_restored(again):
    sheet = (
        f"[Verse 1]\n{FIRST}\n\n[Pre-Chorus]\nPull a little more, boys\n\n[Chorus]\n{REFRAIN}\n\n"
        f"[Verse 2]\n{SECOND}\n\n{again}[Bridge]\nFar from shore\n\n[Chorus]\n"
    )
    half = f"{VERSE} {LIFT} {CHORUS}"
    text, report = imported(tune(f"lead: {half} {half} {BRIDGE} {CHORUS}"), sheet)
    half = ["Pre-Chorus", "Chorus"]
    assert names(text) == ["Verse 1", *half, "Verse 2", *half, "Bridge", "Chorus"]
    assert "where the lyrics lack it" in report


def test_words_in_brackets_are_sung_only_where_they_fit():
    path = tune(f"lead: {VERSE}")
    text, report = imported(path, FIRST.replace("bay,", "bay, (the bay)"))
    assert lines(text) == FIRST
    assert "without the words in brackets: `(the bay)`" in report
    text, report = imported(path, FIRST.replace("the bay,", "(the bay)"), "--force")
    assert "across the bay" in lines(text)
    assert "brackets" not in report


def test_a_choir_that_slurs_inside_words_has_the_same_lines():
    alto = VERSE.replace("F4 |", "(F4 ~E4) |", 1)
    source = f"soprano: {VERSE}\nalto: {alto}\nlyrics: {'one two three four five six sev ' * 2}\n"
    text, _ = imported(tune(source, "tune.musicxml"), FIRST)
    assert set(lines(text).splitlines()) == set(FIRST.splitlines())


def test_every_guessed_reading_is_listed():
    pytest.importorskip("fugashi")
    kanji = "空海山川花星月雪雨風雲森夢歌声道町窓春夏秋冬朝夜"
    sheet = "".join(f"{each}と\n" for each in kanji) + "何してる\n君と\n"
    _, report = imported(
        tune("lead: " + "C4 D4 E4 r | " * 24 + "C4 D4 E4 F4 | G4 r:3 | C4 D4 E4 r |"), sheet
    )
    assert all(f"{each}(" in report for each in f"{kanji}君")
    assert "何(なに)" in report


def test_remarks_on_the_old_words_go_only_for_the_tracks_that_get_new_ones():
    abc = "X:1\nL:1/4\nK:C\nV:1\nCDEF|GAGz|AGFE|DDCz|\n"
    path = write("tune.abc", abc)
    assert "sings `la`" in descant("import", path, "-o", "bare.song").out
    assert "sings `la`" not in imported(path, FIRST)[1]
    remarks = [OnWords("of lead", "lead"), OnWords("of alto", "alto"), "The lyrics of any"]
    assert still_true(remarks, {"alto"}) == remarks[1:]


def test_an_import_counts_the_warnings_of_its_text():
    assert "The text has" not in imported(tune(f"lead: {VERSE}"), FIRST)[1]
    _, report = imported(
        tune(f"tempo: 900\nunit: .25\nlead: {VERSE.replace('|', '')}"), FIRST, "--force"
    )
    assert "The text has 1 warning. To see more: descant check tune.song" in report


def test_a_numbered_name_that_is_taken_gets_the_next_number():
    sheet = f"[Verse 2]\n{FIRST}\n\n[Verse 2]\n{SECOND}"
    assert names(imported(tune(f"lead: {VERSE} {VERSE}"), sheet)[0]) == ["Verse 2", "Verse 3"]


def test_a_lyric_file_that_cannot_be_read_is_named():
    ran = descant("import", tune(f"lead: {VERSE}"), "--lyrics", write("big.txt", "la " * 400_000))
    assert ran.status == 1
    assert "big.txt: the file is larger than 1 MB" in ran.err


def test_of_several_files_only_one_that_gets_no_words_is_said_to_lack_them():
    head = "X:1\nM:4/4\nL:1/4\nK:C\n"
    high, low = write("high.abc", f"{head}EFG2|\n"), write("low.abc", f"{head}z4|z4|C4|\n")
    words = write("w.txt", "Row for home")
    ran = descant("import", high, low, "--lyrics", words)
    lacking = [row.split(":")[0].strip() for row in ran.out.splitlines() if "no lyrics" in row]
    assert lacking == ["low.abc"]


def test_timed_lyrics_in_place_of_a_tune_are_pointed_to_the_flag():
    ran = descant("import", write("w.lrc", "[00:01.00]Row for home"))
    assert (ran.status, "give them to `--lyrics`" in ran.err) == (1, True)
