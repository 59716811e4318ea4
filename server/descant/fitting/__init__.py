"""Finds the underlay of some syllables on a tune that a musician would choose.

A syllable starts a note of its own or shares the one before, and may be held over those after it.

- `tune` and `syllables` are what is given. `traits` describes each note and each syllable.
- `scores` rates every way to lay each syllable on each note, from pairs of traits whose weights are
  in `weights.toml`, and rules out what the notation can't write.
- `lattice` adds up all underlays, which gives the chance of each choice, and finds the best one.
- `timing` brings in the times of lines, and `phrases` pairs those of the words with the tune's.
- `engine.fit` is the way in. `verdict` refuses words that are far from fitting.
- `stranded` checks any underlay for words that a rest parts from their phrase.

`language/underlay.py` reads the syllables from `lyrics:` lines, and writes the result into them.
`language/phrased_underlay.py` does so a phrase at a time, for words that were only miscounted,
and `language/tune_to_fit.py` finds where the phrases of a section's notes start.
"""
