"""Marked text for the editor features: `‸` is the cursor, and `«…»` a stretch."""

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.ide.hover import Catalogues, hover
from descant.source.text import Edit, apply_edits


def checked(text):
    return check(Source.of_text(text), Config(), hints=True)


def hover_in(song, offset):
    return hover(song, offset, Catalogues(checked(song.index.text).singers))


def view(text):
    return checked(text).analysis


def at_cursor(marked):
    """The song without its marks, and the cursor's offset in it."""
    text = marked.replace("«", "").replace("»", "")
    return view(text.replace("‸", "")), text.index("‸")


def with_marks(text, spans):
    marks = [Edit.insert(at, mark) for span in spans for at, mark in zip(span, "«»", strict=True)]
    return apply_edits(text, marks)


def check_spans(feature, marked):
    """The feature finds exactly the marked stretches."""
    song, offset = at_cursor(marked)
    assert with_marks(song.index.text, feature(song, offset)) == marked.replace("‸", "")
