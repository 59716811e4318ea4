"""Finds tuning for the notes that are new on their track.

`excerpts` copies notes out of the project with their tuning. `new_notes` gives the text's new notes
donors among those and the ones set aside, using the search in `repeats`. `restoring` brings back
the notes and tempos that the text never had.
"""
