"""Seeded changes of a song's form, with pickups and repeats: in the text, the project, or both."""

import os
import random
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import pytest

from support.commands import descant, write
from support.projects import BEAT, loaded
from support.sessions import tags
from support.tuned import build, notes, refused, store, succeeds, tuned, words

pytestmark = pytest.mark.usefixtures("folder")
SEEDS = range(int(os.environ.get("DESCANT_SEEDS", "40")))
PITCHES = [f"{letter}{octave}" for octave in (4, 5) for letter in "CDEFGAB"]
FORM = ["Intro", "Verse", "Lift", "Chorus", "Second", "Lift", "Chorus", "Chorus", "Bridge", "End"]


class Section(NamedTuple):
    line: str
    bars: int
    # Its notes' words, those of its pickup first.
    words: list[str]
    pickup: int


class Playing(NamedTuple):
    name: str
    # Those of its notes, if the project has had it.
    tags: tuple[int, ...] | None = None


def section(name, dice):
    bars, pickup = dice.randint(2, 4), dice.choice([0, 1, 2]) * (name != "Intro")
    sung = [f"{name.lower()}{number}" for number in range(pickup + 4 * bars - 3)]
    items = [f"{dice.choice(PITCHES)}{{}}={word}" for word in sung]
    line = [item.format(":.5") for item in items[:pickup]]
    line = ["...", *line, "|"] if pickup else []
    line += [*(item.format("") for item in items[pickup:-1]), items[-1].format(":3"), "r", "|"]
    return Section(" ".join(line), bars, sung, pickup)


class Song:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.sections = {name: section(name, self.dice) for name in [*dict.fromkeys(FORM), "New"]}
        form = [Playing(name) for name in FORM]
        tuned(self.text(form), self.dice.choice([1, 2]))
        project = loaded("a.svp")
        project["tracks"].pop()
        store(project)
        numbers = iter(note.tag for note in notes())
        self.form = [
            Playing(name, tuple(next(numbers) for _ in self.sections[name].words)) for name in FORM
        ]

    def text(self, form):
        lines, seen = ["voice lead: english"], set()
        for name, row in groupby(playing.name for playing in form):
            times = len(list(row))
            lines.append(f"[{name}]" + (f" x{times}" if times > 1 else ""))
            if name not in seen:
                lines.append(f"lead: {self.sections[name].line}")
            seen.add(name)
        return "\n".join(lines) + "\n"

    def changed(self, form, kind, name):
        """The change is to a section that is played once, so that its place is not in doubt."""
        at = next(place for place, playing in enumerate(form) if playing.name == name)
        if kind == "cut":
            return form[:at] + form[at + 1 :]
        if kind == "insert":
            return [*form[:at], Playing("New"), *form[at:]]
        if kind == "repeat":
            return [*form[: at + 1], Playing(name), *form[at + 1 :]]
        return [*form[:at], *form[at + 1 :], form[at]]

    def cut_in_studio(self, name):
        """Its notes go, its pickup too, and the gap is closed."""
        at = FORM.index(name)
        project, gone = loaded("a.svp"), self.form[at].tags
        for note in tags.notes_in(project):
            if note.tag in gone:
                note.group["notes"].remove(note.data)
            elif note.tag > gone[-1]:
                note.data["onset"] -= 4 * self.sections[name].bars * BEAT
                note.reference.update(blickAbsoluteBegin=0, blickAbsoluteEnd=-1)
            note.group["parameters"]["pitchDelta"]["points"] = []
            note.group.pop("pitchControls", None)
        store(project)

    def check(self, form):
        held = iter(notes())
        sections = [self.sections[playing.name] for playing in form]
        starts = accumulate((each.bars for each in sections), initial=0)
        for playing, each, bar in zip(form, sections, starts, strict=False):
            own = [next(held) for _ in each.words]
            assert [note.word for note in own] == each.words
            assert own[each.pickup].onset == 4 * bar * BEAT
            assert playing.tags in (None, tuple(note.tag for note in own))
        assert next(held, None) is None


KINDS = ["cut", "insert", "repeat", "move"]
ONCE = ["Verse", "Second", "Bridge"]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_playing_keeps_its_own_tuning_with_its_pickup(seed):
    song = Song(seed)
    form = song.form
    for name in song.dice.sample(ONCE, 3):
        form = song.changed(form, song.dice.choice(KINDS), name)
        build(song.text(form))
        song.check(form)
    build(song.text(song.form))
    song.check(song.form)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("order", [[0, 1, 2, 3, 6, 7, 8, 9], [0, 1, 2, 3, 4, 5, 6, 8, 9]])
def test_choruses_that_come_to_stand_together_or_alone_keep_their_own(order, seed):
    song = Song(seed)
    form = [song.form[place] for place in order]
    build(song.text(form))
    song.check(form)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cut_in_the_project_and_a_change_in_the_text_are_both_made(seed):
    song = Song(seed)
    theirs, ours = song.dice.sample(ONCE, 2)
    song.cut_in_studio(theirs)
    form = song.changed(song.form, song.dice.choice(KINDS), ours)
    assert "The text is behind" in build(song.text(form))
    both = song.changed(form, "cut", theirs)
    song.check(both)
    before = Path("a.svp").read_bytes()
    assert "up to date" in succeeds("build", "a.song")
    succeeds("pull", "a.song")
    succeeds("build", "a.song", "-o", "new.svp")
    assert [note[:5] for note in notes("new.svp")] == [note[:5] for note in notes()]
    assert Path("a.svp").read_bytes() == before


@pytest.mark.parametrize("side", ["text", "project"])
def test_an_edit_of_bars_that_the_project_cut_is_a_conflict_over_them_all(side):
    song = Song(1)
    song.cut_in_studio("Second")
    text = song.text(song.form).replace("=second3", "=other")
    assert "the project has no such bars" in refused("build", write("a.song", text))
    build(text, f"--take-{side}", "all")
    if side == "text":
        song.sections["Second"].words[3] = "other"
        song.check([Playing("Second") if each.name == "Second" else each for each in song.form])
    else:
        song.check(song.changed(song.form, "cut", "Second"))


def test_a_new_harmony_joins_its_section_where_the_project_has_moved_it():
    song = Song(2)
    song.cut_in_studio("Verse")
    build(song.text(song.form).replace("[End]", "alto: follow lead 3rd below\n[End]"))
    bridge = [note.onset for note in notes(track="lead") if note.word.startswith("bridge")]
    assert [note.onset for note in notes(track="alto")] == bridge


def test_a_song_that_was_transposed_in_the_project_is_pulled_with_its_key_and_chords():
    build("key: G\nchords: G | D | G |\nlead: G4 A4 B4 G4 | A4 F#4 D4 A4 | G4 B4 D5 G4 |\n")
    project = loaded("a.svp")
    for note in tags.notes_in(project):
        note.data["pitch"] -= 3
    store(project)
    succeeds("pull", "a.song")
    assert Path("a.song").read_text().startswith("key: E\nchords: E | B | E |\nlead: E4 F#4 G#4")


def test_a_refusal_does_not_advise_a_pull_that_would_be_refused():
    song = Song(3)
    project = loaded("a.svp")
    next(note for note in tags.notes_in(project) if note.word == "second3").data["pitch"] = 40
    store(project)
    error = descant(
        "build", write("a.song", song.text(song.changed(song.form, "cut", "Second")))
    ).err
    assert "put their bars back" in error
    assert "descant pull" not in error
    assert "second3" in words()
