"""Analyses a text again after an edit, and keeps the work that the edit did not touch.

`reuser` runs `unfold` with steps that are kept in a `memory`, by their inputs. For those inputs to
stay the same, `anchors` gives lines offsets that edits above them do not change. So that an edit
costs little however long a section or a song is, `passages` lays a few lines at a time, and
`segments` joins a voice in short lengths, whose notes are placed only when they are asked for.

The result always equals that of a fresh analysis: tests/language/test_reuse.py holds it to that.
"""
