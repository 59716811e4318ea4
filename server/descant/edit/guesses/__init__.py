"""Finds what was meant, for a writer who has asked to have the whole song mended.

`choosing` takes for each fault the reading that is clearly the likeliest, or none. Most are
suggestions that a check has marked as `likely`. The rest are made here, each from a diagnostic:
`whole_lines`, `bare_lines`, `note_slips`, `option_slips`, `voice_options`, `broken_words` and
`pickups`. `latin_words` finds misread English. `made_voices` mends what `harmony_faults` finds.
`own_words` lists the readings of `following_slips`, `setting_slips`, `item_slips` and
`crowded_pickups`. `word_totals` reads words that miss their notes by far.

`kept` proves that a change keeps the words and the pitches. `changes` says what each one did.
"""
