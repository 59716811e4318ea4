import pytest

from descant.guide.kana import morae_of
from descant.guide.lines import LONGEST_LINE_SECONDS, lines_of, speakable
from descant.guide.speech import Phone, Speech, owners_of
from descant.guide.timing import matches_of
from support.listening import preview_from


def lines(text):
    score = preview_from(text).score
    return lines_of(score.voices[0], score.clock())


def shape(text):
    """Each word with the number of notes in each of its syllables."""
    return [[(w.text, [len(s) for s in w.syllables]) for w in line.words] for line in lines(text)]


def test_holds_and_further_syllables_stay_with_their_word():
    text = "lead: C4 D4 E4 F4\nlyrics: Win- _ dow pane"
    assert shape(text) == [[("window", [2, 1]), ("pane", [1])]]


def test_a_long_rest_ends_a_line_and_a_short_one_does_not():
    text = "lead: C4 r:.5 D4:.5 r E4\nlyrics: one two three"
    assert shape(text) == [[("one", [1]), ("two", [1])], [("three", [1])]]


def test_a_word_goes_on_after_a_breath_inside_it():
    assert shape("lead: C4=window D4=br E4=+ r") == [[("window", [1, 1])], [("br", [1])]]


def test_a_change_of_language_starts_a_line():
    found = lines("lead: C4 D4 E4 r\nlyrics: そら time")
    assert [(line.language, len(line.words)) for line in found] == [("japanese", 2), ("english", 1)]


def test_a_doubled_consonant_holds_the_vowel_and_then_stops():
    first, second = lines("tempo: 240\nlead: C4 D4 E4 r\nlyrics: きって")[0].words
    assert (first.text, first.end, second.text, second.start) == ("き", 0.35, "て", 0.5)


def test_a_run_without_rests_is_cut_after_its_long_note():
    found = lines("tempo: 240\nlead: " + "C4 " * 12 + "D4:4 " + "C4 " * 12)
    assert [len(line.words) for line in found] == [13, 12]


def test_a_very_long_note_is_sung_in_lines_of_bounded_length():
    score = preview_from("tempo: 30\nlead: C4:48=far").score
    found = lines_of(score.voices[0], score.clock())
    assert [line.words[0].text for line in found] == ["far", "", "", "", ""]
    assert max(line.end - line.start for line in found) <= LONGEST_LINE_SECONDS
    assert (found[0].start, found[-1].end) == (0, 96)


@pytest.mark.parametrize(
    ("lyric", "spoken"),
    [
        ("Don’t!", "don't"),
        ("[[h@loU]]", "h lou"),
        ('<break time="9s"/>', "break time 9s"),
        ("\x01999S\0x\n", "999s x"),
        (".m uw n", ""),
        ("a" * 500, "a" * 40),
    ],
)
def test_only_words_reach_an_engine(lyric, spoken):
    assert speakable(lyric) == spoken


@pytest.mark.parametrize(
    ("text", "morae"),
    [("きょを", "キョ オ"), ("shinkyo", "シ ン キョ"), ("matcha", "マ ッ チャ"), ("海", "")],
)
def test_kana_and_romaji_become_morae(text, morae):
    assert morae_of(text) == morae.split()


def test_sounds_go_to_their_words_when_the_line_says_them_differently():
    alone = [["ˈeɪ"], ["f", "ˈaɪə"], ["ˈɪ", "n"], ["ð", "ˈə"]]
    line = ["ɐ", "f", "ˈaɪə", "ɹ", "ɪ", "n", "ð", "ə"]
    assert owners_of(line, alone) == [0, 1, 1, 1, 2, 2, 3, 3]


def matched(notes, *words):
    """Each sound lasts a second. Gives each syllable's start in the song, and its vowel's time."""
    sounds = [(name, index) for index, word in enumerate(words) for name in word.split()]
    phones = [Phone(name, at, at + 1, index) for at, (name, index) in enumerate(sounds)]
    score = preview_from(f"tempo: 60\nlead: {notes}").score
    found = matches_of(lines_of(score.voices[0], score.clock())[0], phones)
    return [(match.tones[0].start, match.vowel_start, match.vowel_end) for match in found]


@pytest.mark.parametrize(
    ("notes", "words", "expected"),
    [
        ("C4=fire D4=+", ["f ˈaɪə"], [(0, 1, 1.65), (1, 1.65, 2)]),
        ("C4=hour", ["ˈaʊ ə"], [(0, 0, 1)]),
        ("C4=memory D4=+", ["m ˈɛ m ə ɹ i"], [(0, 1, 2), (1, 5, 6)]),
        ("C4=window", ["w ˈɪ n d oʊ"], [(0, 1, 2), (0.5, 4, 5)]),
        ("C4=cat D4=+ E4=+", ["k ˈæ t"], [(0, 1, 2)]),
        ("C4=mm", ["h m"], [(0, 1, 2)]),
        ("C4=one D4=two", ["", "t ˈuː"], [(0, 1, 2)]),
    ],
)
def test_an_engine_may_count_syllables_differently(notes, words, expected):
    assert matched(notes, *words) == expected


def test_damaged_speech_is_told_from_whole():
    speech = Speech([Phone("ˈa", 0.0, 0.5, 0)], b"\n\1\2\3")
    assert Speech.unpacked(speech.packed()) == speech
    assert [Speech.unpacked(data) for data in (speech.packed()[:-2], b"", b"[1]\n")] == [None] * 3
