"""Writes a short example song, for a newcomer to change into their own."""

from pathlib import Path

from descant.host import files, paths
from descant.host.locks import locked
from descant.notate.values import free_text
from descant.source.diagnostics import DescantError
from descant.source.text import encodable

_STARTER = """\
title: {title}
key: C
tempo: 100

# A note lasts one beat unless `:length` follows it. `|` checks that a bar ends there.
[Verse]
chords: C | Am | F G | C |
lead:   E4 E4 G4 G4 | A4 (G4 E4) E4 r |
lyrics: Here be-gins a brand new _ song
lead:   F4 A4 G4 D4 | C4:3 r |
lyrics: Won't you sing a-long?

# A copy keeps the tune and takes new words.
[Verse 2] like Verse
lyrics: Change a note and change a _ line
lyrics: Soon it all sounds fine
"""


def song_path(name: Path) -> Path:
    return name if name.suffix.lower() == ".song" else name.with_name(f"{name.name}.song")


def new_song(name: Path) -> Path:
    path = song_path(name)
    title = " ".join(encodable(path.stem).split())
    with locked(path):
        if paths.is_taken(path):
            raise DescantError(f"{path} exists already")
        files.save(path, _STARTER.format(title=free_text(title)).encode())
    return path
