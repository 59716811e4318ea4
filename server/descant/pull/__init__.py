"""Writes notes and bars that were changed in Synthesizer V into the song's own text.

`rearranged` moves whole bars (see `form`). `rewritten`, in `rewriting`, then changes single notes.
One written note may be sung many times, by copies, repeats and following voices. So a line is
edited only where all who sing it want the same, and any other change becomes an `except` line:

1. `wanted` applies the changes to the score, which gives the *targets*: each note as it must sound.
   `delays` and `breaths` take out what the text makes by itself, and `marks` gives each its marks.
2. `goals` decides how each target is to be written, with `snapping` for its rhythm: the *goal*.
3. `shared_text` proposes *revisions* of the written notes, and `revisions` says what they give.
4. `note_lines` and `lyric_lines` edit the text in rounds, until `part_diffs` finds nothing wrong.
   If something stays wrong, the revisions to blame are dropped, and the step starts again.
   They see a note that `&` cuts as whole, through `cut_notes`.
5. `pronunciation` takes out the phonemes and the language that a replaced word has lost, and
   `breaths` a word's lost `{breath}`.
6. `except_lines` states what still differs from the goal, and any mark that a note now lacks.
   `proof` checks the result.

`added_tracks` writes another file's tracks in this way, as new voices. `redrawing` starts at step
3, for the piano roll, whose gestures give the goal exactly.

`layout` reads each version of the text, `note_text` writes items, and `voices_and_bars` makes room.

A note is *written* as the lines give it, and *sung* once the exceptions have been applied. A
*playing* is one time through a section, and a note's *home* is the downbeat of the playing that
writes it. Times are in project beats, and a `voice` is a name_key.
"""

from descant.pull.form.rearranging import rearranged
from descant.pull.rewriting import rewritten
from descant.pull.wanted import NewVoice, NoteChange, WantedNote

__all__ = ["NewVoice", "NoteChange", "WantedNote", "rearranged", "rewritten"]
