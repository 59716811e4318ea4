"""Whatever declares a voice leaves the tracks in their order."""

from itertools import combinations

import pytest

from descant.compose.drafting import draft_song
from descant.compose.idioms import idiom_of
from descant.compose.sections import Taste
from descant.edit.voice_settings import set_voice
from descant.ide.names import rename
from descant.ide.refactor import refactorings
from descant.language.analysis import analyse
from descant.source.text import Span, apply_edits

NAMES = ["soprano", "lead", "alto", "tenor"]
SONGS = [
    "".join(f"voice {name}:\n" for name in declared) + "".join(f"{name}: C4\n" for name in NAMES)
    for size in range(3)
    for declared in combinations(reversed(NAMES), size)
]


def tracks(text):
    song = analyse(text)
    assert song.ok, text
    return [voice.name for voice in song.score.voices]


def with_voice_set(text, name, value):
    edits, _ = set_voice(analyse(text), name, value)
    return apply_edits(text, edits)


@pytest.mark.parametrize("text", SONGS)
@pytest.mark.parametrize("name", NAMES)
def test_setting_a_voice(text, name):
    after = with_voice_set(text, name, "spanish")
    assert tracks(after) == tracks(text)
    spanish = [voice.name for voice in analyse(after).score.voices if voice.language == "spanish"]
    assert spanish == [name]


@pytest.mark.parametrize("text", SONGS)
@pytest.mark.parametrize("name", ["echo", "melody"])
def test_a_new_voice_comes_last(text, name):
    assert tracks(with_voice_set(text, name, "")) == [*tracks(text), name]


@pytest.mark.parametrize("text", SONGS)
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("new", ["echo", "bass", "melody"])
def test_renaming_a_voice(text, name, new):
    after = apply_edits(text, rename(analyse(text), text.rindex(f"{name}:"), new))
    assert tracks(after) == [new if each == name else each for each in tracks(text)]


@pytest.mark.parametrize("text", SONGS)
def test_adding_a_harmony(text):
    offers = refactorings(analyse(text), Span(len(text) - 2, len(text) - 2))
    [offer] = [each for each in offers if each.title == "Add a harmony below tenor"]
    assert tracks(apply_edits(text, offer.edits())) == [*tracks(text), "harmony"]


def test_drafting_states_a_language():
    text = "[A]\nsoprano: C4:4 |\n[B]\nalto lyrics: el corazón de la noche canta\n"
    drafted = draft_song(text, Taste(idiom_of(None), 1, {})).text
    voices = [(voice.name, voice.language) for voice in analyse(drafted).score.voices]
    assert voices == [("soprano", "english"), ("alto", "spanish")]
