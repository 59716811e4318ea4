"""Random gestures against a check of their own, and the proof against a writer that errs."""

import random
from pathlib import Path

import pytest

from descant.ide.gestures import Question, edit_for, editing, gesture_from
from descant.ide.gestures.proof import Unwritable
from descant.language.analysis import AnalysisCache, analyse
from descant.pull import layout
from descant.pull.redrawing import Redrawn
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from ide.gestures.drawn import delete, move, refusal
from support.gestures import faults, random_gesture

ROOT = Path(__file__).parents[3]
SONGS = ["examples/paper-boats", "examples/guihua", "examples/la-barca", "tests/pull/verses"]
STEPS = 8


@pytest.mark.parametrize("name", SONGS)
def test_random_gestures_one_after_another_change_only_what_they_should(name):
    dice, cache = random.Random(name), AnalysisCache()
    text, made = (ROOT / f"{name}.song").read_text(encoding="utf-8"), 0

    def cached(text):
        return analyse(text, cache=cache)

    for _ in range(STEPS):
        before, scope = cached(text), None
        gesture = random_gesture(dice, before)
        try:
            edited = edit_for(before, gesture, scope, cached)
            if isinstance(edited, Question):
                scope = dice.choice(["here", "everywhere"])
                edited = edit_for(before, gesture, scope, cached)
        except Unwritable:
            raise
        except DescantError:
            continue
        new = apply_edits(text, edited.edits)
        assert not faults(analyse(text), analyse(new), gesture, scope), (text, gesture, scope)
        text, made = new, made + 1
    assert made > STEPS / 2


SONG = "chords: C # mine\nlead: C4 D4{fall} E4 F4 |\nlyrics: a b c d\n"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("C4", "C5", "a note would have the wrong pitch in bar 1 of `lead`"),
        ("F4", "G4", "another note's pitch would change"),
        ("c d", "d c", "another note's syllable would change"),
        ("{fall}", "", "another note's options would change"),
        ("F4", "(F4 r)", "another note's length would change"),
        ("F4", "(F4 ~F4)", "another note's length would change"),
        (" d\n", "\n", "3 syllables for 4 notes"),
        ("chords: C", "chords: G", "its chords would change"),
        (" # mine", "", "its comments would change"),
    ],
)
def test_a_text_that_changes_anything_else_is_refused(monkeypatch, old, new, reason):
    wrong = SONG.replace(old, new).replace("C4", "D4")
    monkeypatch.setattr(editing, "redrawn", lambda *_: [Redrawn(wrong, False)])
    assert reason in refusal(SONG, move(0, up=2))


@pytest.mark.parametrize("heading", ["", "[Part {}]\n"])
def test_only_a_few_lines_of_a_long_song_are_worked_on(monkeypatch, heading):
    passage = "lead: C4 D4 E4 F4 |\nlyrics: a b c d\n"
    text = "".join(heading.format(number) + passage for number in range(200))
    lengths = []

    def counted(text, title):
        lengths.append(len(text))
        return analyse(text, title)

    monkeypatch.setattr(layout, "analyse", counted)
    edited = edit_for(analyse(text), gesture_from(delete(401)), None)
    assert apply_edits(text, edited.edits).count("lead: C4 r E4 F4 |\nlyrics: a c d\n") == 1
    assert 0 < max(lengths) < 10 * len(passage)
