"""Which voices a copy's new words reach, and what is said where that was not meant."""

import pytest

from descant.language.analysis import analyse
from descant.source.text import apply_edits
from support.songs import codes, score_of, with_fitted_words


def words(text):
    return {at.name: " ".join(note.lyric for note in at.notes) for at in score_of(text).voices}


def after_fixes(text, code):
    """Each voice's words after each fix of the one problem, whatever the line ends."""
    sung = []
    for typed in (text, text.replace("\n", "\r\n")):
        [found] = with_fitted_words(analyse(typed))
        assert found.code == code
        assert not any(fix.is_automatic for fix in found.fixes)
        mended = [apply_edits(typed, fix.edits) for fix in found.fixes]
        assert all(each.count("\r\n") in (0, each.count("\n")) for each in mended)
        sung.append(list(map(words, mended)))
    assert sung[0] == sung[1]
    return sung[0]


OLD, NEW = "Light the lamp at dusk", "Sing us all to sleep"
CHOIR = f"""voice descant: english
[V1]
soprano: G4 A4 B4 G4 | D5:3 r |
alto: D4 D4 G4 D4 | F#4:3 r |
lyrics: {OLD}
[V2] like V1
"""
DESCANT = "descant: D5 E5 G5 D5 | A5:3 r |\n"
ALL = {"descant": NEW, "soprano": f"{OLD} {NEW}", "alto": f"{OLD} {NEW}"}


def test_words_under_a_descant_that_fit_the_choir():
    for_all, alone = after_fixes(f"{CHOIR}{DESCANT}lyrics: {NEW}\n", "whose-words")
    assert for_all == ALL
    assert alone == {"descant": NEW, "soprano": f"{OLD} {OLD}", "alto": f"{OLD} {OLD}"}


def test_a_descants_own_held_vowels_are_not_given_to_the_choir():
    copy = "descant: D5 (E5 F#5) G5 D5 | A5:2 G5 r |\nlyrics: Sing us _ all to sleep _\n"
    for_all, _ = after_fixes(CHOIR + copy, "whose-words")
    assert for_all == ALL | {"descant": "Sing us - all to sleep -"}


def test_words_under_a_new_alto_line_that_fit_the_soprano():
    text = f"{CHOIR}alto: B3 C4 D4 B3 | A4:3 r |\nlyrics: {NEW}\n"
    for_all, _ = after_fixes(text, "whose-words")
    assert for_all["soprano"] == for_all["alto"] == f"{OLD} {NEW}"


def test_a_descant_under_the_new_words():
    assert after_fixes(f"{CHOIR}lyrics: {NEW}\n{DESCANT}", "no-words") == [ALL]


@pytest.mark.parametrize(
    "copy",
    [
        f"{DESCANT}lyrics: Ah _ _ _ _",
        f"{DESCANT}lyrics: {OLD}",
        f"{DESCANT}descant lyrics: {NEW}",
        f"lyrics: {NEW}\n{DESCANT}lyrics: Al-le-lu-ia, sing",
        f"lyrics: {NEW}\ndescant: D5:4 | A5:3 r |",
        "descant: D5 E5 G5 D5 |\nlyrics: Al-le-lu-ia",
        f"descant@3: D5 E5 G5 D5 | A5:3 r |\nlyrics: {NEW}",
    ],
)
def test_a_descant_with_words_of_its_own(copy):
    assert codes(CHOIR + copy) == []


DUET = """voice her: english
voice him: english
[V1]
her: G4 A4 B4 r | r:4 |
lyrics: Where are you
him: r:4 | G3 A3 B3 r |
lyrics: {}
[V2] like V1
"""


def test_one_line_that_fits_an_answer_too():
    hers, his, both = after_fixes(DUET.format("I am here") + "lyrics: Say my name", "whose-words")
    assert hers == {"her": "Where are you Say my name", "him": "I am here I am here"}
    assert his == {"her": "Where are you Where are you", "him": "I am here Say my name"}
    assert both == {"her": "Where are you Say my name", "him": "I am here Say my name"}


def test_an_echo_takes_the_new_words():
    text = DUET.format("Where are you") + "lyrics: Say my name"
    assert words(text)["him"] == "Where are you Say my name"


@pytest.mark.parametrize(
    "lines", ["Say my name\nlyrics: I will not", "Say\nlyrics: my name\nlyrics: I will not"]
)
def test_a_duets_lines_in_singing_order(lines):
    assert after_fixes(DUET.format("I am here") + f"lyrics: {lines}", "lyrics-count") == [
        {"her": "Where are you Say my name", "him": "I am here I will not"}
    ]


def test_a_duets_lines_where_one_copied_line_stands_around_the_answer():
    duet = DUET.format("I am here").replace(
        "|\nlyrics: Where are you", "| G4:4 |\nlyrics: Where are you now"
    )
    text = duet + "lyrics: Say my name\nlyrics: I will not\nlyrics: Why"
    [mended] = after_fixes(text, "lyrics-count")
    assert mended == {"her": "Where are you now Say my name Why", "him": "I am here I will not"}


FOLLOWED = """[V1]
lead: C4 D4 E4 F4 |
lyrics: {}
alto: follow lead 3rd below
{}
[V2] like V1
alto lyrics: mm oh
"""


@pytest.mark.parametrize(
    ("lead", "alto"), [("a b c d", "alto lyrics: ooh _ aah _"), ("ooh _ aah _", "")]
)
def test_a_following_voices_new_words_keep_its_held_vowels(lead, alto):
    text = FOLLOWED.format(lead, alto) + "[V3] like V2\nalto lyrics: ee ay"
    assert words(text)["alto"] == "ooh - aah - mm - oh - ee - ay -"


@pytest.mark.parametrize(
    ("typed", "sign"), [("one two three", "-"), ("one in the two three", "the")]
)
def test_a_following_voices_new_words_are_offered_signs(typed, sign):
    [mended] = after_fixes(FOLLOWED.format("a b c d", "").replace("mm oh", typed), "lyrics-count")
    assert sign in mended["alto"].split()
