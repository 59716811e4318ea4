"""`import_song` with `lyrics`."""

import pytest

from support.assistant import refused, use
from support.commands import write
from support.sequences import midi, tune

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("lyrics", ["Row for home!", "words.txt"])
def test_lyrics_are_the_words_or_a_file_of_them(lyrics):
    write("tune.mid", midi(tune(60, 62, 64)))
    write("words.txt", "Row for home!")
    _, data = use("import_song", path="tune.mid", lyrics=lyrics)
    assert "lyrics: Row for home!" in data["text"]


def test_a_refusal_names_the_tools_argument_and_no_flag():
    write("tune.mid", midi(tune(60, 62, 64)))
    assert "`output` makes a new one" in refused("import_song", path="tune.mid", into="none.song")
