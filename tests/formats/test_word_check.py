import pytest

from descant.formats import reading
from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.importing.word_check import word_faults
from descant.formats.midi import reader as midi_reader
from descant.formats.musicxml import reader as musicxml_reader
from descant.formats.utau import read_ust
from support.sequences import midi, tune, words

TEXTS = ("Sil", "ver ", "wa", "ter ", "runs ", "a", "way ", "now ", "and ", "runs ")


def bar(number, *syllables):
    notes = "".join(
        "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration>"
        f"<lyric><syllabic>{kind}</syllabic><text>{text}</text></lyric></note>"
        for kind, text in map(str.split, syllables)
    )
    return f'<measure number="{number}">{notes}</measure>'


def score(*bars):
    return f'<score-partwise><part id="P">{"".join(bars)}</part></score-partwise>'.encode()


def ust(*lyrics):
    entries = (f"[#{n:04}]\nLength=480\nNoteNum=60\nLyric={x}\n" for n, x in enumerate(lyrics))
    return f"[#SETTING]\nTempo=120\n{''.join(entries)}[#TRACKEND]\n".encode()


KARAOKE = (midi_reader.read, midi(words(*TEXTS) + tune(*[60] * 10)))
SCORE = (
    musicxml_reader.read,
    score(
        bar(7, "begin Sil", "end ver", "begin wa", "end ter"),
        bar(8, "single runs", "begin a", "end way", "single now"),
    ),
)
UTAU = (read_ust, ust("Silver", "+", "water", "+", "runs", "away", "+", "now"))


def faults(reader, data, changes=()):
    """What the check says once some notes, by their index, have other lyrics."""
    file = InputFile(data, "song", "", None, (), ImportReport())
    music = reader(file)
    notes = list(music.parts[0].notes)
    for index, lyric in dict(changes).items():
        notes[index] = notes[index]._replace(lyric=lyric)
    broken = music._replace(parts=[music.parts[0]._replace(notes=notes)])
    return " ".join(word_faults(broken, file.report))


@pytest.mark.parametrize("source", [KARAOKE, SCORE, UTAU])
def test_a_right_import_passes(source):
    assert not faults(*source)


@pytest.mark.parametrize("source", [KARAOKE, SCORE, UTAU])
@pytest.mark.parametrize("word", ["Silwater", "Silverwater", "ASilver", "Gold"])
def test_a_word_that_the_file_lacks_is_named_with_its_bar(source, word):
    assert f"does not spell so: `{word}` in bar 1." in faults(*source, {0: word})


@pytest.mark.parametrize(
    ("source", "bar"), [(KARAOKE, "bar 2"), (SCORE, "bar 8 of the score"), (UTAU, "bar 2")]
)
def test_a_word_that_is_not_sung_is_named_with_its_bar(source, bar):
    assert faults(*source, {5: "-", 6: "-"}) == f"In the file, but not sung: `away` in {bar}."


def test_a_timed_word_is_missed_though_it_is_sung_elsewhere():
    assert faults(*KARAOKE, {9: "-"}) == "In the file, but not sung: `runs` in bar 3."


def test_a_word_that_is_sung_as_two_fails():
    assert "`wa` in bar 1 and `ter` in bar 1" in faults(*SCORE, {2: "wa", 3: "ter"})


def test_a_word_may_end_in_a_second_ending():
    data = score(bar(1, "begin a", "end way", "single on", "end long"))
    assert not faults(musicxml_reader.read, data, {2: "on", 3: "along"})


def test_stated_rewritings_pass():
    assert not faults(read_ust, ust("- あ", "a か_C4", "a R", "息", "R", "- さ"))
    assert not faults(read_ust, ust("read[r eh d]", "[ow]"))
    assert not faults(
        midi_reader.read, midi(words("海(う", "み)", encoding="utf-8") + tune(60, 62))
    )


def test_every_import_is_checked(monkeypatch):
    def broken(file):
        music = read_ust(file)
        return music._replace(parts=[part._replace(notes=part.notes[:-1]) for part in music.parts])

    monkeypatch.setattr(reading, "resolve_name", lambda _: broken)
    remarks = reading.read_music(UTAU[1], "song.ust").remarks
    assert remarks[-1] == "In the file, but not sung: `now` in bar 2."
