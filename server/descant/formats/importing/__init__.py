"""What the readers share.

A reader takes an `InputFile` and returns `ImportedMusic`. It notes each guess and omission in an
`ImportReport`. `containers` and `fields` open archives, XML and nested data within limits,
`text_pieces` decodes lyrics that come as separate byte strings, and `words` joins syllables into
Synthesizer V's lyrics. Every reader of sequenced notes, which is all but MusicXML's, ends in
`assembly`.
"""
