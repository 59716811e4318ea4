"""Writes a score as a lead sheet in MusicXML. `sheet` puts it together.

`straight` takes the swing out of a voice's times, and `rhythm` cuts them into note values.
`staff` writes those as notes, with the words from `syllables`. `markings` writes what stands above
the top staff, and `elements` makes the XML elements for them all.
"""
