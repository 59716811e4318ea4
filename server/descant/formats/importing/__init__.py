"""What the readers share.

A reader takes an `InputFile`, notes each guess and omission in its report, and returns
`ImportedMusic`. `containers` opens archives, XML and nested data, `text_pieces` decodes lyrics
that come as separate byte strings, and `words` joins syllables into Synthesizer V's lyrics. Every
reader of sequenced notes, which is all but the scores', ends in `assembly`. `word_check`
compares the sung words with the file's own, as `source_words` reads them. `pulse` finds a tempo
and bar lines in notes, and `regrid` counts the notes in them.
"""
