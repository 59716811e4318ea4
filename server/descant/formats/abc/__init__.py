"""Reads a tune in ABC notation. `reader` runs these steps in order.

1. `tunebook` divides the file into tunes and their lines, and picks one.
2. `tune` reads those lines: `fields` says what a field means, `music` reads a voice's notes into
   the records of `written`, and `underlay` puts the words of `w:` lines under them.
3. `measures` lays the voices into common bars, and `form` settles their repeats and parts.
4. `as_musicxml` hands the result to the MusicXML reader, which plays it out.
"""
