"""`import_song` with `lyrics`."""

import pytest

from support.assistant import use
from support.commands import write
from support.sequences import midi, tune

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("lyrics", ["Row for home!", "words.txt"])
def test_lyrics_are_the_words_or_a_file_of_them(lyrics):
    write("tune.mid", midi(tune(60, 62, 64)))
    write("words.txt", "Row for home!")
    _, data = use("import_song", path="tune.mid", lyrics=lyrics)
    assert "lyrics: Row for home!" in data["text"]
