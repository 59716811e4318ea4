"""Gestures as the page sends them, and a check of the text. `«old→new»` marks what changes."""

import pytest

from descant.ide.gestures import edit_for, gesture_from
from descant.language.analysis import analyse
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from pull.marked import sides_of


def _ids(notes):
    """An id for each onset in `lead`, or `"onset voice"`."""
    return [at if " " in str(at) else f"{at} lead" for at in notes]


def move(*notes, beats=0, up=0):
    return {"kind": "move", "notes": _ids(notes), "beats": beats, "semitones": up}


def resize(*notes, beats, edge="end"):
    return {"kind": "resize", "notes": _ids(notes), "edge": edge, "beats": beats}


def add(onset, length=1, pitch=67, lyric="", voice="lead"):
    fields = {"voice": voice, "onset": onset, "length": length, "pitch": pitch, "lyric": lyric}
    return {"kind": "add", **fields}


def delete(*notes):
    return {"kind": "delete", "notes": _ids(notes)}


def split(*notes, at=None):
    return {"kind": "split", "notes": _ids(notes), "at": at}


def join(*notes):
    return {"kind": "join", "notes": _ids(notes)}


def lyric(*notes, text):
    return {"kind": "lyric", "notes": _ids(notes), "text": text}


def answer(text, gesture, scope=None):
    return edit_for(analyse(text), gesture_from(gesture), scope)


def check(marked, *gestures, scope=None):
    """Make some gestures, compare the text, and return the last answer."""
    text, wanted = sides_of(marked)
    for gesture in gestures:
        edited = answer(text, gesture, scope)
        text = apply_edits(text, edited.edits)
    assert text == wanted, text
    return edited


def refusal(text, gesture, scope=None):
    with pytest.raises(DescantError) as raised:
        answer(text, gesture, scope)
    return str(raised.value)
