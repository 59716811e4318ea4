"""Mending keeps each phrase of the words on its own phrase of the tune, or says that it has not."""

import random

import pytest

from descant.actions.check import Source, check_untried
from descant.actions.config import Config
from descant.actions.mend import mend
from descant.language.phrased_underlay import PhrasedWords

# Each line of notes ends with the next phrase's pickup: after a long note, and after a rest.
WALTZ = """meter: 3/4
[Verse]
lead: ... G3=The | C4=kite D4=on E4=the | G4:2=hill E4=is |
lead: F4=rid- E4=ing D4=the | C4:3=wind | r:2 G3=We |
lead: C4=run D4=till E4=we | C4:2=fall r |
[Verse 2] like Verse
"""
WALTZ_WORDS = ["A boat on the lake", "is drift-ing a-way", "We swim to the shore"]
WALTZ_ENDS = [[-1, 3], [5, 9], [14, 18]]
# The source's lines of words end with the next phrase's pickup, as its lines of notes do.
BY_LINES = """[Verse]
lead: C4 D4 E4 F4 | G4:2 r (E4 F4) |
lyrics: Snow is on the hill let it
lead: G4 F4 E4 D4 | C4:2 r (C4 D4) |
lyrics: fall a-cross the town make it
lead: E4 D4 C4 r |
lyrics: white and still
[Verse 2] like Verse
"""
TWO_PHRASES = """[Verse]
lead: C4=Rain D4=on E4=the F4=roof | r:4 | G4=Wind F4=in E4=the D4=trees | r:4 |
[Verse 2] like Verse
"""


def mended(text):
    return mend(check_untried(Source.of_text(text), Config()), Config(), None)


def lyrics(*lines):
    return "".join(f"lyrics: {line}\n" for line in lines)


def first_and_last_beats(result):
    """Of each line of the last section's words."""
    analysis = result.checked.analysis
    assert analysis.ok
    section = analysis.sections[-1]
    notes = [note for note in section.sung_parts(1).notes["lead"] if not note.is_later_piece]
    beats = ([at.onset for at in notes if at.words is line] for line in section.bindings[0].lines)
    return [[each[0], each[-1]] for each in beats]


def warnings(result):
    return [at.message for at in result.checked.analysis.diagnostics if at.code == "lyrics-shifted"]


@pytest.mark.parametrize("seed", range(12))
def test_a_miscount_stays_in_its_line_though_pickups_end_the_lines_of_notes(seed):
    dice = random.Random(seed)
    lines = [line.split() for line in WALTZ_WORDS]
    line = lines[seed % 3]
    if seed % 2:
        line.insert(dice.randrange(1, len(line)), "old")
    else:
        line.pop(dice.randrange(1, len(line) - 1))
    found = first_and_last_beats(mended(WALTZ + lyrics(*map(" ".join, lines))))
    assert found == WALTZ_ENDS


@pytest.mark.parametrize("first", ["A small boat on the lake is", "Boat on the lake is"])
def test_lines_that_end_with_the_next_pickup_keep_it(first):
    result = mended(WALTZ + lyrics(first, "drift-ing a-way We", "swim to the shore"))
    assert first_and_last_beats(result) == [[-1, 5], [6, 14], [15, 18]]


@pytest.mark.parametrize("last", ["ring all day", "ring all the day", "ring on"])
def test_lines_that_break_as_the_source_s_do_stay_there(last):
    result = mended(
        BY_LINES + lyrics("Bells are in the air hear them", "call to us a-gain hear them", last)
    )
    assert first_and_last_beats(result)[:2] == [[0, 7.5], [8, 15.5]]
    assert not warnings(result)


def test_lines_that_add_up_by_accident_are_brought_to_their_phrases():
    result = mended(WALTZ + lyrics(WALTZ_WORDS[0], "is drift-ing far a-way", "We swim to shore"))
    assert first_and_last_beats(result) == WALTZ_ENDS


def test_a_stranded_word_is_brought_home_though_the_pairing_missed_it(monkeypatch):
    wrong = {0: 0, 5: 5}
    monkeypatch.setattr(PhrasedWords, "_paired", lambda self: wrong)
    result = mended(TWO_PHRASES + lyrics("Snow lies on the hill", "Ice on the lake"))
    assert first_and_last_beats(result) == [[0, 3], [8, 11]]


def test_a_word_is_not_left_divided_by_a_long_rest():
    result = mended(TWO_PHRASES + lyrics("Snow on the win-dow ice is here"))
    assert [row.split()[2] for row in result.changes[0].sung] == ["C4=Snow", "G4=win-"]


def test_a_stranded_word_that_is_not_mended_is_warned_of():
    text = TWO_PHRASES + lyrics("Snow &lies on the cold hill", "Ice is here")
    result = mended(text)
    assert result.changes == []
    assert warnings(result) == [
        "The syllables add up, but `hill` is sung after a rest, apart from its own phrase."
    ]
    assert warnings(mended(f"ignore: lyrics-shifted\n{text}")) == []


@pytest.mark.parametrize(
    "text",
    [
        # The source rests after a weak word too.
        "[A]\nlead: C4=I D4=am E4=fine F4=but | r:2 G4=you F4=left |\n[B] like A\n"
        + lyrics("It is late, and we stay"),
        # The words break where the lines of notes do.
        WALTZ + lyrics("A boat on the lake is", "drift-ing a-way We", "swim to the shore"),
        # The notes were written for these words.
        "lead: C4 D4 E4 r | r:2 F4 G4 |\n" + lyrics("Come home, my own love"),
    ],
)
def test_words_that_are_meant_to_cross_a_rest_are_left(text):
    result = mended(text)
    assert (result.changes, warnings(result)) == ([], [])


def test_a_line_that_comes_out_even_as_written_is_not_split_anew():
    text = "language: spanish\n" + "lead: C4 D4 E4 r |\n" * 3
    words = lyrics("Di-ce please", "Co-me más cheese", "Ya voy")
    [change] = mended(text + words).changes
    assert "please" not in change.before
    assert "che-" not in change.after


def test_a_split_is_named_in_the_title():
    [change] = mended("lead: C4 D4 E4 F4 |\nlyrics: my window\n").changes
    assert change.title.startswith("Fit the words: split `window`; hold")


def test_a_stress_is_not_squeezed_into_the_pickup():
    tune = "meter: 2/4\nlead: ... A3:.5 | D4:.5 D4:.5 D4:.5 C4:.5 | A3:.5 G3:.5 A3 |\n"
    [change] = mended(tune + lyrics("A storm blew in from the north-ern sea")).changes
    assert change.sung[0].startswith("pickup: A3=A | D4=storm")


@pytest.mark.parametrize(
    ("tune", "words", "unwanted"),
    [
        ("(G4 G4) (B4 D5) (E5 D5) B4 |", "しろいあさがきた", "~あ"),
        ("E5:.5 r:.5 E5:.5 D5:.5 B4 G4 |", "サンダルでゴ", "E5=ン"),
    ],
)
def test_morae_keep_to_their_words(tune, words, unwanted):
    [change] = mended(f"lead: {tune}\n{lyrics(words)}").changes
    assert unwanted not in f"{change.after} {change.sung}"


def test_a_fit_shows_the_lines_that_it_moves_and_does_not_touch():
    text = WALTZ + lyrics("A small boat on the lake", *WALTZ_WORDS[1:])
    [change] = mended(text).changes
    assert change.sung[1:] == (
        "bar 2: E4=is | F4=drift- E4=ing D4=a- | C4=way",
        "bar 5: G3=We | C4=swim D4=to E4=the | C4=shore",
    )


def test_rapped_notes_are_shown_without_a_pitch():
    [change] = mended("lead: x x x x |\nlyrics: hey there you\n").changes
    assert change.sung[0].startswith("bar 1: x=hey x=")
