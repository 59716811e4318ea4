"""The ways in which karaoke editors, notation programs and games write their words."""

import pytest

from descant.formats.reading import read_music
from support.sequences import Result, midi, named, note, tune, words

SUNG = ["Under", "+", "the", "open", "+", "sky", "we", "go"]
LINE = ("Un", "der ", "the ", "o", "pen ", "sky ", "we ", "go ")


def read(*tracks):
    return Result(midi(*tracks), "song.mid")


def sing(*texts):
    return read(words(*texts) + tune(*[60] * len(texts)))


def timed(*events):
    return [each for tick, text in events for each in words(text, start=tick)]


def line_starts(*tracks):
    notes = read_music(midi(*tracks), "song.mid").parts[0].notes
    return [note.lyric for note in notes if note.starts_line]


def is_checked(song):
    return "does not spell" not in song.remarks and "not sung" not in song.remarks


@pytest.mark.parametrize(
    "texts",
    [
        ("Un-", "der -", "the -", "o-", "pen -", "sky -", "we -", "go -"),
        ("Un-", "der -", "the -", "o-", "pen-", "/sky -", "we -", "go "),
        ("Un_", "der– ", "the ", "o‐", "pen — ", "sky ", "we ", "go "),
        ("1. Un", "der ", "the ", "o", "pen ", "sky ", "we ", "go "),
        ("{F}Un", "der ", "the ", "o", "pen ", "Both: sky ", "we ", "go "),
        ("Un", "der", "the", "o", "pen", "sky", "we", "go"),
    ],
)
def test_other_ways_to_write_a_line(texts):
    song = sing(*texts)
    assert song.lyrics == SUNG
    assert is_checked(song)


def test_letters_that_are_coloured_one_by_one_are_a_syllable():
    events = timed((0, "S"), (9, "o"), (480, " fa"), (490, "r"), (960, " o"), (1440, "v"))
    song = read(events + timed((1450, "er"), (1920, " h"), (1921, "ere")), tune(*[60] * 5))
    assert song.lyrics == ["So", "far", "over", "+", "here"]
    assert is_checked(song)


def test_a_last_letter_gives_way_to_the_next_word():
    events = timed((0, "Ti"), (465, "me"), (480, " i"), (945, "s"), (960, " short"))
    assert read(events, tune(60, 62, 64)).lyrics == ["Time", "is", "short"]


def test_a_word_keeps_a_syllable_that_has_no_note():
    events = words("sil", "ver ", "rain ", "falls ") + note(0, 400) + tune(62, 64, start=960)
    song = read(events)
    assert song.lyrics == ["silver", "rain", "falls"]
    assert "fewer notes than the file gives it syllables: 1 word" in song.remarks


@pytest.mark.parametrize(
    ("pieces", "sung"),
    [
        ("wa|ll", "wall -"),
        ("he|a|rt", "heart - -"),
        ("ne|v|er", "never - +"),
        ("b|a|b|y", "baby - + -"),
        ("ro|om", "room -"),
        ("lo|ve", "love -"),
        ("lov|ed", "loved +"),
        ("fi|re", "fire +"),
        ("Ky|ri|e|le", "Kyriele + + +"),
    ],
)
def test_pieces_beyond_a_words_syllables_hold_its_vowel(pieces, sung):
    *first, last = pieces.split("|")
    assert sing("the ", *first, f"{last} ", "and ").lyrics[1:-1] == sung.split()


@pytest.mark.parametrize("marks", [("A", "B"), ("C", "F2"), ("Verse 1", "Chorus")])
def test_rehearsal_marks_are_not_sung(marks):
    song = read(timed((0, marks[0]), (2400, marks[1])) + words(*LINE) + tune(*[60] * 8))
    assert song.lyrics == SUNG
    assert f"bar 2 beat 2 (`{marks[1]}`)" in song.remarks


def test_a_capital_that_starts_a_word_is_no_mark():
    assert sing("A", "lone ", "B", "y ", "day ").lyrics == ["Alone", "+", "By", "-", "day"]


def test_words_that_nothing_marks_are_found_and_reported():
    song = sing("\\Pur", "ple", "\\Mea", "dow")
    assert song.lyrics == ["Purple", "+", "Meadow", "+"]
    assert "Joined by the dictionary" in song.remarks


def test_small_words_are_not_joined_into_names():
    texts = ["the", "boat", "is", "in", "a", "bay", "on", "a", "day"]
    assert sing(*texts).lyrics == texts


def test_unmarked_syllables_of_another_language_are_reported():
    texts = ["Ü", "ber", "stil", "le", "Wäl", "der", "zieht", "der", "Mond"]
    song = sing(*texts)
    assert song.lyrics == texts
    assert "does not mark which belong together: 9 syllables, in bars 1-3" in song.remarks


def test_a_syllable_that_is_written_twice_is_sung_once():
    assert read(words(*LINE) + words(*LINE) + tune(*[60] * 8)).lyrics == SUNG


SECOND = ("O", "ver ", "a ", "sil", "ver ", "sea ", "they ", "fly ")


def test_verses_at_one_moment_are_sung_in_turn_when_the_music_repeats():
    song = read(words(*LINE * 2) + words(*SECOND * 2) + tune(*[60] * 16))
    assert song.lyrics == [*SUNG, "Over", "+", "a", "silver", "+", "sea", "they", "fly"]
    assert "Left out" not in song.remarks


def test_a_verse_with_no_repeat_is_reported():
    song = read(words(*LINE) + words(*SECOND) + tune(*[60] * 8))
    assert song.lyrics == SUNG
    assert "no repeat to be sung on: 8 syllables, in bars 1 and 2 (`O`" in song.remarks


def test_a_games_marks_are_not_sung():
    markers = note(0, 1900, 105) + note(1920, 2900, 105) + note(0, 2900, 116) + note(3000, 3100, 96)
    texts = words("Har-", "+", "bour", "light#", "far=", "off^")
    chart = named("PART VOCALS") + markers + texts + tune(60, 62, 64, 65, 67, 69)
    song = read(chart)
    assert song.notes == "C4=Harbour D4=- E4=+ F4=light G4=faroff A4=+"
    assert "marked as spoken: 2 syllables" in song.remarks
    assert line_starts(chart) == ["Harbour", "faroff"]


def test_a_games_first_harmony_is_its_solo_part_again():
    lead, lower = (words(*LINE) + tune(*[pitch] * 8) for pitch in (67, 64))
    song = read(named("PART VOCALS") + lead, named("HARM1") + lead, named("HARM2") + lower)
    assert list(song.voices) == ["PART VOCALS", "HARM2"]


@pytest.mark.parametrize(
    "events",
    [
        words("\\Un", "der", " the", " o", "pen", "/sky", " we", " go"),
        words("Un", "der ", "the ", "o", "pen\r", "sky ", "we ", "go\r"),
        words(*LINE) + timed((2000, "\r\n")),
        timed((2400, "\r")) + words(*LINE),
        words("<Un", "der^", "the^", "o", "pen/", "sky^", "we^", "go"),
    ],
)
def test_line_marks_start_lines(events):
    assert line_starts(events + tune(*[60] * 8)) == ["Under", "sky"]


def test_a_line_end_may_be_written_before_its_last_syllable():
    events = []
    for start in range(0, 6 * 2400, 2400):
        events += timed((start, "Row "), (start + 480, "a"), (start + 960, "\r"))
        events += timed((start + 960, "way ")) + tune(60, 62, 64, start=start)
    assert line_starts(events) == ["Row"] * 6


def test_without_line_marks_no_line_is_stated():
    assert line_starts(words(*LINE) + tune(*[60] * 8)) == []


def test_a_sequencers_remarks_are_no_words():
    header = words("@KMIDI KARAOKE FILE", kind="text")
    bass = tune(36, 36, channel=1) + words("Reset Pan", "Reset Volume", start=4800, kind="text")
    song = read(header, words(*LINE) + tune(*[60] * 8), bass)
    assert (song.lyrics, "Reset" in song.remarks) == (SUNG, False)


@pytest.mark.parametrize(("rate", "ticks"), [(25, 2500), (29, 2997), (30, 3000)])
def test_timecode(rate, ticks):
    """A hundred ticks a frame, and a note after a hundred seconds."""
    data = bytearray(midi(note(100 * ticks, 101 * ticks)))
    data[12:14] = 256 - rate, 100
    sung = read_music(bytes(data), "song.mid").parts[0].notes[0]
    assert (sung.onset, sung.end) == (200, 202)


def test_a_space_may_be_an_event_of_its_own():
    texts = ("Stil", "le", "Wäl", "der", "sind", "es", "hier")
    blanks = timed(*[(480 * at + 400, " ") for at in (1, 3, 4, 5)])
    sung = ["Stille", "+", "Wälder", "+", "sind", "es", "hier"]
    assert read(words(*texts) + blanks + tune(*[60] * 7)).lyrics == sung


def test_with_hyphens_a_few_spaces_join_nothing():
    song = sing("Oh, ", "the", "sea, ", "the", "o-", "pen", "sea, ", "is", "call-", "ing")
    assert song.lyrics == ["Oh", "the", "sea", "the", "open", "+", "sea", "is", "calling", "+"]


def test_a_track_of_chord_symbols_is_not_sung():
    chords = words("C", "Am", "F", "G7", "C", start=240) + tune(*[55] * 5, start=240, channel=1)
    assert len(read(words(*LINE) + tune(*[60] * 8), named("Guitar") + chords).voices) == 1


def test_an_uncut_word_is_one_syllable_where_the_file_cuts_its_words():
    assert sing(*LINE * 2, "fire ", None).lyrics[-2:] == ["fire", "-"]
    assert sing(*LINE * 2, "almost ", None).lyrics[-2:] == ["almost", "+"]


def test_an_elision_keeps_its_one_note_in_a_melisma():
    song = sing("can", "ta", "re a", None, "mor ", "de ")
    assert song.lyrics == ["can", "ta", "re a", "-", "mor", "de"]
