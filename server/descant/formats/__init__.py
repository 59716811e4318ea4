"""Reads and writes other programs' files, as bytes.

`reading` holds the table of input formats, and picks a reader from `midi`, `musicxml`, `utau`,
`vocaloid` or `other_editors`. What they share is in `importing`. `lyric_sheet` reads plain lyrics.

The writers are `lead_sheet`, `midi_writer`, `ustx_writer` and `timed_lyrics`. `exported` is what
they return, and `typed_words` gives them the words as the song's text has them.
"""
