"""The underlay that a musician would choose, on tunes where there is little doubt of it."""

import pytest

from descant.fitting.verdict import FarFromFitting
from descant.language.underlay import FitChoice
from descant.source.diagnostics import DescantError
from support.underlay import fitted_song


def marked(notes, *rows, language="english", head="", **options):
    song = f"{head}language: {language}\nlead: {notes}\n"
    return [row.text for row in fitted_song(song, rows, language, **options)[1].rows]


@pytest.mark.parametrize(
    ("language", "notes", "words", "wanted"),
    [
        ("english", "C4 D4 E4 F4 | G4:3 r", "Over the water", "O-ver the wa-ter"),
        (
            "english",
            "C4 C4 E4 E4 | (G4 F4) E4:2 r",
            "Lamps are burning slowly",
            "Lamps are burn-ing slow-_-ly",
        ),
        ("english", "C4 C4 C4 C4 | E4:3 r", "Every day we go", "Ev-ery day we go"),
        (
            "english",
            "C4 D4 E4 r | F4:.5 G4:.5 A4:2",
            "Come home, all is well",
            "Come _ home, all is well",
        ),
        ("english", "C4 C4 C4 r", "Down the _ road", "Down the road"),
        ("english", "C4 ~D4 E4 F4 | G4:3 r", "Light the window", "Light the win-dow"),
        ("japanese", "C4 D4 E4 F4 | G4:3 r", "きっと会(あ)える", "き~っと会(あ)える"),
        ("japanese", "C4 D4 E4 r", "ギターを", "ギタ~ーを"),
        ("japanese", "C4 C4 C4 C4 | C4 D4:.25 E4:1.75 r", "さくらのはな", "さくらのはなー"),
        ("mandarin", "C4 C4 C4 C4 | (D4 E4):3 r", "春天来到了", "春天来到了 _"),
        ("spanish", "C4 D4 E4 F4 | G4 E4:2 r", "Vuela el alma mía", "Vue-la~el al-ma mí-a"),
        ("french", "C4 D4 E4 F4 | G4:3 r", "La belle saison", "La be-lle sai-son"),
        ("french", "C4 D4 E4 F4", "La belle saison", "La belle sai-son"),
    ],
)
def test_words_get_their_marks(language, notes, words, wanted):
    assert marked(notes, words, language=language) == [wanted]


def test_a_note_is_cut_only_when_nothing_else_will_do():
    [words] = marked("C4:2 D4:.5 E4:.5 F4:.5 G4:.5 | A4:3 r", "Down by the old mill at dusk")
    assert words == "Down &by the old mill at dusk"


def test_lines_lie_on_phrases():
    notes = "C4 (D4 E4) F4 G4 | A4:2 r:2 | A4 A4 G4 G4 | F4 F4 E4 r"
    first, second = marked(notes, "Snow is on the hill", "and the roads are white to see")
    assert first.count("_") == 1
    assert second == "and the roads are white to see"


INTRO = "C5 E5 G5 E5 | (C5 D5) (E5 F5) G5 C5 | r:4 | "
VERSE = "C4 D4 E4 F4 | G4:2 r:2 | G4 F4 E4 D4 | C4:2 r:2 | " * 2
LINES = (
    "Snow is on the hill",
    "Smoke is in the air",
    "All the town is still",
    "No one waits out there",
)


def test_an_intro_is_left_without_words():
    _, underlay, _ = fitted_song(f"lead: {INTRO}{VERSE}\n", LINES, may_skip=True)
    assert underlay.silences == [range(10)]
    assert [row.text for row in underlay.rows] == list(LINES)
    assert {guess.choice for guess in underlay.guesses} == {FitChoice.SILENT}


@pytest.mark.parametrize("lead_in", [0, 11.5])
@pytest.mark.parametrize("first_line", [4, 6])
def test_times_settle_where_lines_start(lead_in, first_line):
    # Nothing in the tune says whether the first line of each pair has four notes or six.
    pair = "C4 D4 E4 F4 G4 F4 E4 D4 C4 D4 r:6 "
    times = [lead_in + 8 * at + half * first_line / 2 for at in range(4) for half in (0, 1)]
    _, underlay, _ = fitted_song(f"lead: {pair * 4}\n", ["day by day we"] * 8, times=times)
    assert [len(row.notes) for row in underlay.rows] == [first_line, 10 - first_line] * 4
    assert underlay.shift.seconds == pytest.approx(-lead_in, abs=0.1)


def test_times_for_another_song_are_not_used():
    times = [3, 50, 51, 400]
    _, underlay, _ = fitted_song(f"lead: {VERSE}\n", LINES, times=times)
    assert [row.text for row in underlay.rows] == list(LINES)
    assert underlay.shift is None


@pytest.mark.parametrize(
    ("notes", "rows", "cause"),
    [
        (VERSE, LINES * 2, "no note of their own"),
        (VERSE * 3, LINES[:1], "no syllable of their own"),
        ("C4 D4", ["a", "b", "c"], "more lines than"),
    ],
)
def test_words_that_are_far_from_fitting_are_refused(notes, rows, cause):
    with pytest.raises(FarFromFitting, match=cause):
        marked(notes, *rows)


def test_a_guess_that_could_go_either_way_is_in_doubt():
    _, underlay, _ = fitted_song("lead: " + "C4 " * 16 + "\n", ["春天" * 6], "mandarin")
    assert {guess.choice for guess in underlay.guesses} == {FitChoice.HELD, FitChoice.DOUBTFUL}


def test_more_than_can_be_fitted_at_once_is_refused():
    with pytest.raises(DescantError, match="a section at a time"):
        marked("C4 " * 4000, *["day " * 50] * 50)


def test_words_that_could_lie_anywhere_hardly_fit():
    even = fitted_song(f"lead: {VERSE * 2}\n", LINES * 2)[1]
    vague = fitted_song("lead: " + "C4 " * 52 + "\n", ["春天" * 10] * 2, "mandarin")[1]
    assert (even.hardly_fits, vague.hardly_fits) == (False, True)


@pytest.mark.parametrize("word", ["fine", "am", "us"])
def test_a_word_of_one_syllable_is_held_and_not_cut(word):
    assert marked("C4 C4 C4 C4 | (E4 D4):3 r", f"all of it is {word}") == [f"all of it is {word} _"]


def test_an_abbreviation_is_spelled():
    assert marked("C4 C4 C4 C4 | E4:3 r", "Just an FYI") == ["Just an FYI + +"]
