"""What an editor does with `except` lines."""

import pytest

from descant.ide.completion import completions
from descant.ide.highlighting import tokens_of
from descant.ide.hover import hover
from descant.ide.names import rename
from descant.ide.refactor.transpose import transpose_section, transpose_song
from descant.source.text import apply_edits
from support.ide import at_cursor, view

SONG = "[A]\nlead: ... G3=a | C4:2=new D4=day r |\n"


@pytest.mark.parametrize(
    ("exception", "says"),
    [
        ("‸except lead@1.3: D4 -> E4", "in this section alone"),
        ("except lead@1‸.3+.5: r -> E4=oh", "Bar 1 of \\[A\\], beat 3.5"),
        ("except lead@1.3: ‸D4 -> E4", "Checks that"),
        ("except lead@1.3: D4 -> ‸E4", "Sings `day` for 1 beat"),
        ("except lead@1.3: =day -> =‸night", "**D4**"),
        ("except lead@1.3: D4 -> :‸2", "lasts 2 beats"),
        ("except lead@1.3: D4 -> ‸r", "left out"),
    ],
)
def test_hover(exception, says):
    assert says in hover(*at_cursor(SONG + exception)).markdown


def test_a_changed_pickup_still_belongs_to_its_section():
    song = f"[Intro]\nbars: 1\n{SONG}except lead@0.4: G3 -> ‸A3"
    assert "Pickup to \\[A\\]" in hover(*at_cursor(song)).markdown


def test_colours():
    song = view(SONG + "except lead@1.3 1st time: D4=day -> :.5 @1.4")
    tokens = [(song.text_of(span), role) for span, role in tokens_of(song.lines[-1])]
    assert tokens == [
        ("except", "keyword"),
        ("lead", "voice"),
        ("@1.3", "number"),
        ("1st time", "number"),
        ("D4", "note"),
        ("day", "words"),
        ("->", "sign"),
        (":.5", "number"),
        ("@1.4", "number"),
    ]


def test_completion_offers_the_voices():
    assert [each.text for each in completions(*at_cursor(SONG + "except ‸"))] == ["lead@"]


def test_a_voice_is_renamed_there_too():
    song, offset = at_cursor(SONG + "except ‸lead@1.3: D4 -> E4")
    renamed = apply_edits(song.index.text, rename(song, offset, "melody"))
    assert renamed == song.index.text.replace("lead", "melody")


def test_transposing_moves_both_sides():
    text = "key: C\n[A]\nlead: {}:2 r:2\n[A]\nexcept lead@1: {} -> {}\nexcept lead@1.3: r -> {}"
    analysis = view(text.format("C4", "C4", "E4", "G4"))
    moved = text.format("D4", "D4", "F#4", "A4").replace("key: C", "key: D")
    assert apply_edits(analysis.index.text, transpose_song(analysis, 2)) == moved


def test_a_copy_with_an_exception_is_transposed_alone():
    text = "[A]\nlead: C4:4\nalto: harmonize lead below\n[A]\n{}except alto@1: G3"
    analysis = view(text.format(""))
    edits = transpose_section(analysis, text.rindex("[A]"), 2)
    assert apply_edits(analysis.index.text, edits) == text.format("transpose: 2\n")
