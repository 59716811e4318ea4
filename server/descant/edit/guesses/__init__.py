"""Chooses among suggestions, for a writer who has asked to have the whole song mended.

`choosing` takes the reading that is clearly the likeliest, or none. `latin_words` finds English
among kana. `kept` proves that a change keeps the words and the pitches, and `changes` says what
each change did, and where.
"""
