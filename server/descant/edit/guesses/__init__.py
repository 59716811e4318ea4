"""Finds what was meant, for a writer who has asked to have the whole song mended.

`choosing` takes for each fault the reading that is clearly the likeliest, or none. Most are
suggestions that a check has marked as `likely`. The rest are made here, a module for each kind of
slip. `readings` lists those that start from a diagnostic, by its code; the others look at the
whole song, and `choosing` calls them.

`kept` proves that a change keeps the words and the pitches. `changes` says what each one did.
"""
