"""Every command line that the manual shows is run, on small files of the names that it uses."""

import itertools
import re
import shlex
from functools import partial
from pathlib import Path

import pytest

from descant.actions.preview import play
from descant.cli.arguments import make_parser
from descant.host.loudspeaker import Loudspeaker
from support import sequences
from support.commands import descant, write
from support.files import ROOT
from support.soundfonts import soundfont

SONG = """\
tempo: 960
style: pop
[Chorus] x9
chords: C
lead: C4=one D4=two E4=three r |
alto: harmonize lead below
"""
_KARAOKE = sequences.midi(
    sequences.named("Melody") + sequences.words("Un", "der ", "it ") + sequences.tune(60, 62, 64)
)
CONTENTS = {
    ".song": SONG,
    ".ust": sequences.ust("か", "き"),
    ".mid": _KARAOKE,
    ".kar": _KARAOKE,
    ".vsqx": sequences.vsq3([(0, "か", "k a")]),
    ".sf2": soundfont(),
    ".txt": "Row for home",
}
# These wait for a client or a person, and have tests of their own.
_WAITING = {"lsp", "mcp", "preview", "--guided"}


def documented():
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    found = re.findall(r"(?:`|^|uv run )descant ([^`#\n]+)", text, re.MULTILINE)
    # Optional parts are given too, unless they have a placeholder. A command alone is only a name.
    lines = {re.sub(r"\[[A-Z]+\]|[][]", "", line).strip() for line in found}
    return sorted(
        line
        for line in lines
        if not re.search(r"\b[A-Z]+\b", line) and re.search(r"\.|^styles|^new|^lsp", line)
    )


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("line", documented())
def test_a_documented_command_succeeds(line, monkeypatch):
    arguments = shlex.split(line)
    if _WAITING.intersection(arguments):
        assert make_parser().parse_args(arguments).command == arguments[0]
        return
    monkeypatch.setattr(play, "Loudspeaker", partial(Loudspeaker, silent=True))
    for before, name in itertools.pairwise(arguments):
        suffix = Path(name).suffix
        if before != "-o" and suffix in CONTENTS:
            write(name, CONTENTS[suffix])
        if (before != "-o" and suffix == ".svp") or before == "pull":
            project = Path(name).with_suffix(".svp")
            descant("build", write("source/a.song", SONG), "--no-band", "-o", project)
    quick = ["--singer", "vowel"] * (arguments[0] in ("play", "render"))
    ran = descant(*arguments, *quick)
    assert ran.status == 0, ran.err
