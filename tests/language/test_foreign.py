from pathlib import Path

import pytest

import descant
from descant.language.parse.foreign_files import foreign_notice

PLAINSONG = "**TRACK: A**\n[MetaData]\nkey: Am | tempo: 96\n[V1] (4 Bars)\nMelody: | A4 C5 |\n"
CHORDPRO = "{title: A}\n[G]Row your [C]boat\n"
ABC = "X:1\nT:A\nM:4/4\nK:G\nGABc dedB|\n"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (PLAINSONG, "Plainsong's notation"),
        (CHORDPRO, "ChordPro"),
        ("Key: G\n[G]Row your [C]boat [D7]down the [Em]stream", "ChordPro"),
        (ABC, "ABC notation"),
        ("PK\x03\x04\x14\x00\x00\x00", "a binary file"),
    ],
)
def test_another_programs_notation(text, name):
    assert (
        foreign_notice(text) == f"This looks like {name}, not a Descant song, so it is not checked."
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Row row row your boat\ngently down the stream",
        "[A]\n[B]\n[C]\n[D]\n[G]",
        "[MetaData]\nkey: G\n",
        "T: Mine\nK: G\nw: la la",
        f"title: Mine\n{CHORDPRO}",
        f"{ABC}lead: C4 ??",
        f"{PLAINSONG}melody: A4",
    ],
)
def test_a_half_written_song_is_ours(text):
    assert foreign_notice(text) is None


def test_no_beginning_of_an_example_is_foreign():
    for path in (Path(__file__).parents[2] / "examples").glob("*.song"):
        text = path.read_text(encoding="utf-8")
        assert not any(foreign_notice(text[:end]) for end in range(len(text)))


def test_checking_gives_the_notice_and_nothing_else():
    [found] = descant.check_text("X: 1\nT: Reel\nK: G\nGABc dedB|")
    assert (found["code"], "ABC notation" in found["message"]) == ("not-a-song", True)
