"""Decides which note sings which syllable.

A *binding* is some `lyrics:` lines and the notes that they are for.

1. While a section is laid, `binding` hands out the syllables. For a copy, `new_words` first
   chooses the notes that they are for. `extra_syllables` puts each one after a `&` on a note.
2. When a voice's parts are joined, `cutting` gives those syllables notes of their own, and
   `spelling` finds each note's lyric and language.
3. Once the languages are known, `lyrics_count` reports the bindings that are not even. Their fit
   to the notes is worked out in `edit`, when fixes are asked for.

`whose_words` reports a copy's words that reach the wrong voices, and `followers_words` those that
replace a following voice's own. `whole_words` answers, for every package here, which notes make
up a word.
"""
