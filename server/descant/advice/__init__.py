"""A critique of a song in words: what a singer or a co-writer would point out.

`critique` is the way in. It hands each voice, as a `passage`, to the reviews in `effort`, `clashes`
and `prosody`, and all voices together to `contrast`. Each yields advice, and `critique` merges what
says the same. None of this is a diagnostic, and none stops a build.
"""
