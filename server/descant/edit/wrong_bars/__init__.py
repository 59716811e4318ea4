"""Fixes for a bar that is too long or too short. None takes out a sung note or a syllable.

`written` reads the bars of a section. `slips` finds one mistake that explains the bar, and
`settings` one that explains all its bars. `bar_lines` moves or adds a bar line, and `lengths`
changes the rhythm. `ranking` judges a rhythm, and `bar_fixes` chooses what is offered, and
`likeliest` what may be guessed. `chords` is for chords and dynamics.
"""
