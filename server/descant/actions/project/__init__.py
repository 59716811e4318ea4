"""What a build, a pull and an import share: a song's project, and the records beside it.

`compile` makes a new project in memory, and `band_audio` its band's file. `project_file` holds the
one on disk and saves it. `lineage` finds the record that joins it to the song, and `unsaved` tells
an editor's text from the file's. `update` merges the song into it and checks the result,
`conflicts` settles or refuses what both sides changed, and `report` puts all that in words.
"""
