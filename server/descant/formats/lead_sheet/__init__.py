"""Writes a score as a lead sheet in MusicXML. `sheet` puts it together.

`rhythm` cuts a voice's times into note values, and `staff` writes those as notes with their words.
`markings` writes what stands above the top staff, and `elements` makes the XML for them all.
"""
