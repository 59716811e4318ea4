"""A critique of a song in words: what a singer or a co-writer would point out.

`critique` is the way in. It hands each voice, as a `passage`, to the reviews: `compass`, `clashes`,
`prosody`, `breath` and `leaps`, and all voices together to `contrast`. Each yields findings, and
`critique` merges those that say the same. None of this is a diagnostic, and none stops a build.
"""
