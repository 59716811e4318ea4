"""A line's last syllable stays in its phrase, unless its word leads on to the next."""

import pytest

from descant.actions.check import Source, check_untried
from descant.actions.config import Config
from descant.actions.mend import mend

# The first line of notes ends with the second's pickup, on beat 8.
FIRST = "meter: 3/4\n[A]\nlead: C4 D4 E4 | G4:3 | - r D4 |\n"
SECOND = "lead: E4 D4 D4 | C4:3 |\n"
PICKUP = 8


def mended(text):
    return mend(check_untried(Source.of_text(text), Config()), Config(), None)


def onsets(result):
    """Of the last section's syllables."""
    analysis = result.checked.analysis
    assert analysis.ok
    notes = analysis.sections[-1].sung_parts(1).notes["lead"]
    return {note.syllable.text: note.onset for note in notes if note.syllable}


def under_their_notes(first, second):
    return f"{FIRST}lyrics: {first}\n{SECOND}lyrics: {second}\n"


@pytest.mark.parametrize("second", ["We walk by the sea", "We walk back home"])
@pytest.mark.parametrize(
    ("first", "last"), [("Rain on the old roof", "roof"), ("Rain on the win-dow", "dow")]
)
def test_a_line_under_its_notes_gives_up_the_next_pickup(first, last, second):
    found = onsets(mended(under_their_notes(first, second)))
    assert found[last] < PICKUP == found["We"]


@pytest.mark.parametrize("end", ["roof and", "roof I", "roof, boys", "roof Boys"])
def test_a_word_that_leads_on_keeps_the_pickup(end):
    result = mended(under_their_notes(f"Rain on the {end}", "walk by the sea"))
    assert not result.changes
    assert not result.checked.analysis.diagnostics


def test_a_long_note_after_a_rest_may_end_a_line():
    text = under_their_notes("Rain on the old roof", "We walk back home")
    result = mended(text.replace("- r D4", "r D4:2"))
    assert not result.changes
    assert not result.checked.analysis.diagnostics


def test_words_that_were_placed_by_hand_are_warned_of():
    result = mended(under_their_notes("Rain on the old roof", "We walk &by the sea"))
    [warning] = result.checked.analysis.diagnostics
    assert "`roof` is sung after a rest" in warning.message


def test_a_copy_gives_up_a_pickup_that_its_source_s_line_ended_with():
    text = under_their_notes("Rain on the roof and", "wind in the trees")
    text += "[B] like A\nlyrics: Snow on the far hill\nlyrics: We walk by the sea\n"
    found = onsets(mended(text))
    assert found["hill"] < PICKUP == found["We"]


def test_a_weak_word_ends_a_line_that_fits_its_phrase_with_it():
    text = """language: german
[A]
lead: C4=Wir D4=ge- E4=hen F4=zum | G4:2=Wald r D4=Die |
lead: E4=Nacht D4=ist D4=schon E4=so | C4:4=kalt |
[B] like A
lyrics: Er macht das Tor zu
lyrics: Es ist bald Zeit für die Ruh
"""
    found = onsets(mended(text))
    assert (found["zu"], found["Es"]) == (4, 7)


def test_a_long_line_does_not_spill_onto_the_bar_of_a_short_one():
    text = """[A]
lead: C4=Rain D4=on E4=the F4=roof | G4=Wind F4=in E4=the D4=trees |
[B] like A
lyrics: Run to the sta-tion
lyrics: Here comes snow
"""
    found = onsets(mended(text))
    assert found["tion"] < 4 == found["Here"]


def test_each_of_several_lines_gives_up_its_pickup():
    text = f"""{FIRST}lyrics: Rain on the old roof
lead: E4 D4 D4 | C4:3 | - r D4 |
lyrics: We walk by the sea
{SECOND}lyrics: They run to a hill
"""
    found = onsets(mended(text))
    assert found["roof"] < found["We"] == PICKUP
    assert found["sea"] < found["They"] == PICKUP + 9


def test_a_german_noun_on_a_downbeat_draws_no_line_to_it():
    text = """language: german
[A]
lead: C4=Wir D4=fah- E4=ren F4=mit | G4=Rad F4=und E4=mit D4=Mut |
[B] like A
lyrics: Er kommt heim
lyrics: und singt uns ein Lied
"""
    assert not mended(text).changes
