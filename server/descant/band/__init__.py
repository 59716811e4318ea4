"""The backing band: arranges a song's chords in a style, as notes. `audio` makes their sound.

`choices` defines what a song can choose. A style is a TOML file, which `style_file` reads, and
`styles` is the catalogue of those in data/ and the user's own.

`arranger` is the way in. `plan` decides how hard each bar is played. `grid` lays a pattern over a
bar of any meter, and `strokes` fits it to the chord changes. The players, `drums`, `bass` and
`comping` (with `voicing`), turn that into notes, and `humanizing` swings and loosens them.
"""
