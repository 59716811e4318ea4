"""Seeded changes of form in a song whose sections all open on the same pickup, with a harmony."""

import os
import random

import pytest

from support.projects import BEAT, loaded
from support.sessions import tags
from support.tuned import build, notes, store, succeeds, tuned, tuning

pytestmark = pytest.mark.usefixtures("folder")
SEEDS = range(int(os.environ.get("DESCANT_SEEDS", "30")))
CHORUS = "lead: ... B4 | D5 B4 G4 A4 | G4:3 r |\nalto: follow lead 3rd below\n"
VERSE = (
    "lead: ... B4 | E4 F#4 G4 E4 | A4:3 r |\nalto: harmonize lead below\nbass: follow alto unison\n"
)
SECTIONS = {
    "Chorus": CHORUS + "lyrics: on salt road wait for me",
    "Verse": VERSE + "lyrics: on one two three four five",
    "Second chorus": CHORUS + "lyrics: on salt moon sing to me",
    "Bridge": "lead: E5:2 C5 D5 | E5 C5 A4 r |\nlyrics: may be not so far now",
    "Second verse": VERSE + "lyrics: on six sev eight nine ten",
    "Last chorus": CHORUS + "lyrics: on salt road wait for me",
}
BEATS = 8


def text_of(form):
    body = "".join(f"[{name}]\n{SECTIONS[name.removesuffix(' again')]}\n" for name in form)
    return f"key: G\n[Intro]\nlead: G4:3=mm r |\n{body}[End]\nlead: A4=go G4:3=home |\n"


def by_section(form):
    """Each section's notes, its pickup included, by track and beat."""
    tuning()
    found = {name: {} for name in form}
    for note in notes():
        place, beat = divmod(note.onset // BEAT - 3, BEATS)
        if 0 <= place < len(form):
            found[form[place]][note.track, beat] = note.tag, note.word
    return found


def start(dice):
    form = list(SECTIONS)
    tuned(text_of(form), dice.choice([1, 2]))
    project = loaded("a.svp")
    project["tracks"].pop()
    store(project)
    return form


@pytest.mark.parametrize("seed", SEEDS)
def test_every_voices_pickup_goes_and_returns_with_its_section(seed):
    dice = random.Random(seed)
    form = start(dice)
    before = by_section(form)
    for size in (6, dice.randint(3, 5), 6):
        form = dice.sample(list(SECTIONS), size)
        build(text_of(form))
        assert by_section(form) == {name: before[name] for name in form}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pickups_new_word_in_the_project_stays_with_its_section(seed):
    dice = random.Random(seed)
    form = start(dice)
    project = loaded("a.svp")
    dice.choice([n for n in tags.notes_in(project) if n.word == "on"]).data["lyrics"] = "down"
    store(project)
    before = by_section(form)
    dice.shuffle(form)
    build(text_of(form))
    assert by_section(form) == before
    succeeds("pull", "a.song")
    assert by_section(form) == before


@pytest.mark.parametrize("place", range(2, 7))
def test_a_pasted_sections_pickup_takes_after_its_own_original(place):
    form = start(random.Random(place))
    before = by_section(form)
    form.insert(place, "Verse again")
    build(text_of(form))
    assert by_section(form) == {**before, "Verse again": before["Verse"]}
