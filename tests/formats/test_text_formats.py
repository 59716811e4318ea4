"""Tunes and lyrics in files that are all named `.txt`."""

import unicodedata
from pathlib import Path

import pytest

from descant.formats.reading import format_of
from support.assistant import refused, use
from support.commands import descant, write

pytestmark = pytest.mark.usefixtures("folder")

ABC = "X:1\nT:Quay\nM:4/4\nL:1/4\nK:C\nC2 E2|\nw:red sky\n"
ULTRASTAR = "#TITLE:Quay\n#BPM:240\n: 0 16 0 red\n: 16 16 4  sky\nE\n"
TUNES = pytest.mark.parametrize("text", [ABC, ULTRASTAR], ids=["ABC", "UltraStar"])


@TUNES
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("utf-32", "\n"), ("cp1252", "\r")],
)
def test_a_tune_is_known_however_it_is_saved(text, encoding, line_end):
    comments = f"{'%' if text is ABC else '#'} From the café on the quay\n" * 500
    write("a.txt", (comments + text).replace("\n", line_end).encode(encoding))
    assert descant("import", "a.txt").out.startswith("Wrote a.song: 2 notes")


@TUNES
def test_the_tools_read_it_as_a_tune(text):
    write("a.txt", text)
    assert "lyrics: red sky" in use("read_file", path="a.txt")[0]
    assert "C4" in use("import_song", path="a.txt")[0]


@TUNES
def test_it_is_no_value_for_lyrics(text):
    ran = descant("import", write("tune.abc", ABC), "--lyrics", write("a.txt", text))
    assert ran.status == 1
    assert not Path("tune.song").exists()


@pytest.mark.parametrize(
    "text",
    [
        "X:1\nT:Quay\n",
        "T:Quay\nM:4/4\nCDEF|GABc|\n",
        "CDEF|GABc|\nw:red sky\n",
        "#TITLE:Quay\n#ARTIST:Nobody\n",
        "#TITLE:Quay\n#BPM:240\nred sky at night\n",
        ": 0 4 0 red\n: 4 4 0 sky\n",
    ],
)
def test_a_damaged_tune_is_refused_by_its_name(text):
    ran = descant("import", write("a.txt", text))
    assert ran.status == 1
    name = "ABC" if "ABC" in ran.err else "UltraStar"
    assert name in ran.err
    assert name in refused("read_file", path="a.txt")


@pytest.mark.parametrize(
    "text",
    [
        "A: hello\nB: hello to you\nK: a bad cafe\nM: me too\nT: and me\n",
        "#1 fan\n#2 fan\n#love: always\n",
        "# title: Quay\n# bpm: 120\nred sky at night\n",
        "#TITLE:Quay\n#ARTIST:Nobody\nred sky at night\n",
        "T: Quay\nK: G\nG | C | D | G |\nred sky at night\n",
        "R 1 2 3 go\nX: marks the spot\nw: and so on\n",
    ],
)
def test_lyrics_are_still_lyrics(text):
    assert format_of(text.encode()) is None


def test_a_draft_depends_on_the_words_alone():
    clean = "The café sings\nat five\n\nCarry me home\n"
    others = [
        clean.replace("\n", "\r\n"),
        clean.replace("\n", "\r"),
        clean.replace("\n", " \t\n"),
        f"\ufeff\n\n{clean}\n \n",
        clean.rstrip(),
        unicodedata.normalize("NFD", clean),
    ]
    drafts = set()
    for text in (clean, *others):
        assert descant("import", write("a.txt", text.encode()), "--force").status == 0
        drafts.add(Path("a.song").read_text(encoding="utf-8"))
    assert len(drafts) == 1
