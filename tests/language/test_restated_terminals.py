"""Packages below the grammar can't ask it for a terminal, so their copies are held to it here."""

import re
from itertools import product

import pytest

from descant.language.parse.parser import terminal
from descant.lyrics import scripts
from descant.score.pitch import midi_named

EVERY_CHARACTER = "".join(map(chr, range(0x40001)))


def characters_of(pattern: str) -> set[str]:
    return set(re.findall(pattern, EVERY_CHARACTER))


@pytest.mark.parametrize("name", ["KANA", "SMALL_KANA"])
def test_kana_are_the_grammars(name: str) -> None:
    assert characters_of(f"[{getattr(scripts, name)}]") == characters_of(terminal(name).pattern)


def test_the_common_han_and_hangul_are_among_the_grammars() -> None:
    known = characters_of(terminal("HAN").pattern) | characters_of(terminal("HANGUL").pattern)
    assert characters_of(f"[{scripts.COMMON_HAN_AND_HANGUL}]") < known


@pytest.mark.parametrize("script", ["han", "hangul"])
def test_a_script_has_the_grammars_characters(script: str) -> None:
    [ranges] = (ranges for name, ranges in scripts._SCRIPTS if name == script)
    own = "|".join(f"[{low}-{high}]" for low, high in ranges)
    assert characters_of(own) == characters_of(terminal(script.upper()).pattern)


def test_a_pitch_is_named_as_in_the_grammar() -> None:
    # Only the grammar also reads a flat that is typed as a capital.
    accidentals = ["", "#", "##", "###", "b", "bb", "bbb", "#b", "x"]
    for parts in product("AGHagh1", accidentals, ["", "-2", "-1", "0", "9", "10"]):
        name = "".join(parts)
        assert (midi_named(name) is not None) == bool(terminal("PITCH").fullmatch(name)), name
