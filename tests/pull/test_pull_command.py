"""From a change in the project, through `pull`, to a later change in the text."""

import json
from pathlib import Path

import pytest

from support.commands import descant, write
from support.projects import loaded

SONG = """\
[Chorus]
lead:   E4 G4 A4 r |
lyrics: Down we go
alto:   follow lead 3rd below

[Chorus] x2
"""


@pytest.mark.usefixtures("folder")
def test_a_word_still_reaches_every_chorus_after_a_pitch_is_pulled():
    assert descant("build", write("a.song", SONG)).status == 0
    project = loaded("a.svp")
    project["tracks"][0]["mainGroup"]["notes"][1]["pitch"] = 65
    write("a.svp", json.dumps(project))

    assert descant("pull", "a.song").status == 0
    text = Path("a.song").read_text(encoding="utf-8")
    assert text == SONG.replace("below\n", "below\nexcept lead@1.2: G4 -> F4\n")

    assert descant("build", write("a.song", text.replace("we", "you"))).status == 0
    tracks = [track["mainGroup"]["notes"][1::3] for track in loaded("a.svp")["tracks"]]
    assert [note["lyrics"] for notes in tracks for note in notes] == ["you"] * 6
    assert [note["pitch"] for note in tracks[0]] == [65, 67, 67]
