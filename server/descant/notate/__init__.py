"""Writes imported music as a song's text, as a person would write it.

`song.notate` is the way in:

1. `voices` turns tracks into voices, with `voice_names`. `timing` gives their rhythm, less any
   `drift`, and `words` their syllables, on which `word_marks` and `section_languages` state
   languages. `tempo_and_meter`, `chart`, `keys` and `units` give the settings and the chords.
2. `phrases` holds each voice's `pauses` and likely `line_starts`. `form` divides the song:
   `section_starts` weighs its `repeats` and the voices' `openings`, and `section_names` names it.
3. `header` and `sections` write the text as `rows`. `copies` finds what can be a copy or a
   `follow`, `line_breaks` divides the rest into lines, and `bars` writes each line's notes,
   which `wrapping` keeps to a readable width.
4. `near_copies` and `partial_follows` shorten what is nearly so. They find its `differences`, and
   write those as `overlays`.
5. `proof` reads the text back, and refuses it unless it holds the same music. Where a shortened
   section fails, `trials` has it written plainly.

`marks` joins in at each step. It has `slurs`, `note_marks` and `swing` mark the voices, and
`written_marks` makes their items. `mark_rows` adds the rows, with `dynamics` and `hairpins`.
Marks that fail `marks_proof` are left out, and the song is written again.

`combining` makes one music of several files', which `shared_time` gives one tempo and bars.

`bars`, `chart`, `values` and `words` also serve the code that writes parts of an existing text,
and `typed` holds such a text's syllables. Times are fractions of a beat, and bars count from 0.
"""
