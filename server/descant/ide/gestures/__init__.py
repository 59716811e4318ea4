"""Turns a gesture in the piano roll into the smallest edit of the text, and proves it."""

from descant.ide.gestures.editing import edit_for
from descant.ide.gestures.ids import note_id, written_beats
from descant.ide.gestures.kinds import Edited, Gesture, Question, Scope, gesture_from

__all__ = [
    "Edited",
    "Gesture",
    "Question",
    "Scope",
    "edit_for",
    "gesture_from",
    "note_id",
    "written_beats",
]
