"""Turns a gesture in the piano roll into the smallest edit of the text, and proves it.

`editing` takes a gesture through these steps:

1. `ids` finds its notes, `reaches` the beats that it touches, and `room` adds any bars it needs.
2. `excerpts` cuts out the few lines that it can concern, so that a long song costs no more.
3. `planning` says how each note is altered, `typed_lyrics` what typed text sings, and `soundings`
   which other notes are written by the same text.
4. `outcomes` gives the notes that result, with their neighbours trimmed. `words` keeps their words
   whole, and new notes take the song's `manner`.
5. `pull.redrawing` writes those into the excerpt, and `proof` checks the whole song.
6. `telling` words the answer.

Times are written beats, before swing, and a `voice` is a name_key.
"""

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
