"""The gestures of the piano roll, how they are read from JSON, and what answers them."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Literal, NamedTuple

from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, encodable

Scope = Literal["here", "everywhere"]

# JSON has no thirds, so a number stands for the nearest fraction that divides a beat no finer.
_FINEST_DIVISION = 10_000
_LARGEST_NUMBER = 10**7
_LONGEST_TEXT = 10_000


class Move(NamedTuple):
    notes: Sequence[str]
    beats: Fraction
    semitones: int


class Resize(NamedTuple):
    notes: Sequence[str]
    edge: Literal["start", "end"]
    beats: Fraction


class Add(NamedTuple):
    voice: str
    onset: Fraction
    length: Fraction
    pitch: int
    lyric: str = ""


class Delete(NamedTuple):
    notes: Sequence[str]


class Split(NamedTuple):
    notes: Sequence[str]
    # None cuts each in half.
    at: Fraction | None = None


class Join(NamedTuple):
    notes: Sequence[str]


class Lyric(NamedTuple):
    notes: Sequence[str]
    text: str


Gesture = Move | Resize | Add | Delete | Split | Join | Lyric


class Edited(NamedTuple):
    """A gesture as edits of the text. There are none if it changes nothing."""

    edits: Sequence[Edit]
    # Names the undo step.
    label: str
    # The ids of the notes to select afterwards.
    selected: Sequence[str]
    notice: str = ""


class Question(NamedTuple):
    """Asks for a gesture's scope, with the title of a button for each answer."""

    message: str
    here: str
    everywhere: str


def gesture_from(sent: object) -> Gesture:
    """Read a gesture from JSON. Raises DescantError."""
    if not isinstance(sent, Mapping):
        raise DescantError("a gesture must be an object with a `kind`")
    match sent.get("kind"):
        case "move":
            return Move(_ids(sent), _beats(sent, "beats", 0), _whole(sent, "semitones", 0))
        case "resize":
            if (edge := sent.get("edge")) not in ("start", "end"):
                raise DescantError("a gesture's `edge` must be `start` or `end`")
            return Resize(_ids(sent), edge, _beats(sent, "beats"))
        case "add":
            onset, length = _beats(sent, "onset"), _beats(sent, "length")
            pitch, lyric = _whole(sent, "pitch"), _text(sent, "lyric", "")
            return Add(_text(sent, "voice"), onset, length, pitch, lyric)
        case "delete":
            return Delete(_ids(sent))
        case "split":
            return Split(_ids(sent), None if sent.get("at") is None else _beats(sent, "at"))
        case "join":
            return Join(_ids(sent))
        case "lyric":
            return Lyric(_ids(sent), _text(sent, "text"))
    raise DescantError("a gesture's `kind` must be move, resize, add, delete, split, join or lyric")


def _ids(sent: Mapping[str, object]) -> list[str]:
    ids = sent.get("notes")
    if not isinstance(ids, list | tuple) or not all(isinstance(each, str) for each in ids):
        raise DescantError("a gesture's `notes` must be a list of ids")
    if not ids:
        raise DescantError("select a note first")
    return list(dict.fromkeys(ids))


def _beats(sent: Mapping[str, object], name: str, default: int | None = None) -> Fraction:
    value = default if sent.get(name) is None else sent[name]
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise DescantError(f"a gesture's `{name}` must be a number")
    if abs(value) > _LARGEST_NUMBER or not isfinite(value):
        raise DescantError(f"a gesture's `{name}` lies outside any song")
    return Fraction(value).limit_denominator(_FINEST_DIVISION)


def _whole(sent: Mapping[str, object], name: str, default: int | None = None) -> int:
    value = _beats(sent, name, default)
    if value.denominator != 1:
        raise DescantError(f"a gesture's `{name}` must be a whole number")
    return int(value)


def _text(sent: Mapping[str, object], name: str, default: str | None = None) -> str:
    value = default if sent.get(name) is None else sent[name]
    if not isinstance(value, str):
        raise DescantError(f"a gesture's `{name}` must be text")
    if len(value) > _LONGEST_TEXT:
        raise DescantError(f"a gesture's `{name}` has at most {_LONGEST_TEXT:,} characters")
    return encodable(value)
