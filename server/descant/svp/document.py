"""A project's bytes and its JSON."""

import json
import marshal
import re
from typing import Any, TypeVar

from descant.source.diagnostics import DescantError
from descant.svp.shapes import Json

MAX_PROJECT_BYTES = 128 * 1024 * 1024
LARGEST_NUMBER = 2**63
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}
_COMPUTED = r'("systemPitchDelta": \{"mode": "[a-z]+", "points": )'
_BEFORE_COMPUTED = re.compile(_COMPUTED.encode() + rb"(?=\[)")
_BEFORE_PACKED = re.compile(_COMPUTED + r'"(?=\[)')

T = TypeVar("T")


class DamagedProject(DescantError):
    def __init__(self, why: str) -> None:
        super().__init__(f"this is not a whole Synthesizer V project: {why}")


def load(data: bytes, *, packed: bool = False) -> Json:
    """The JSON of a project's file. Raises `DamagedProject` if it is not one.

    Studio 1 ends a file with a NUL, and some files hold several versions with NULs between. The
    newest is read.

    With `packed`, the points of the pitch that Studio computed stay the text that they are in the
    file, of which they can be nine tenths. `unpacked` reads them, and `dump_over` writes them back.
    """
    try:
        text = (_packing(data) if packed else data).decode("utf-8-sig")
        documents = [json.loads(part) for part in text.split("\0") if part and not part.isspace()]
    except UnicodeDecodeError:
        raise DamagedProject("it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        # A cut inside `false` or a number is reported at its start.
        at_end = error.pos + len("false") >= len(error.doc.rstrip())
        cut = error.doc.startswith("{") and (at_end or "Unterminated" in error.msg)
        why = "it is cut short" if cut else f"it is not JSON at character {error.pos + 1:,}"
        raise DamagedProject(why) from None
    except (RecursionError, ValueError):
        raise DamagedProject("its JSON is too deep, or has too long a number") from None
    if not documents:
        raise DamagedProject("the file is empty")
    if not all(isinstance(each, dict) and {"tracks", "time"} <= each.keys() for each in documents):
        raise DamagedProject("it has no `tracks` and `time`")
    if not all(isinstance(each["time"], dict) for each in documents):
        raise DamagedProject("`time` is not an object")
    newest: Json = max(documents, key=lambda document: number(document, "version", 0))
    return newest


def _packing(data: bytes) -> bytes:
    """Put quotes round the points of each computed pitch, so that they are read as one text."""
    first, *rest = _BEFORE_COMPUTED.split(data)
    pieces = [first]
    for opening, after in zip(rest[::2], rest[1::2], strict=True):
        points, bracket, more = after.partition(b"]")
        is_plain = not points.translate(None, b"[0123456789+-.eE, ")
        pieces += [opening, b'"', points, bracket, b'"', more] if is_plain else [opening, after]
    return b"".join(pieces)


def unpacked(curve: Json) -> Json:
    """A computed curve, changed in place if need be so that its points are a list."""
    if isinstance(points := curve.get("points"), str):
        try:
            curve["points"] = json.loads(points)
        except ValueError:
            raise DamagedProject("a curve's points are not pairs of numbers") from None
    return curve


def _unpacking(text: str) -> str:
    """Take away the quotes that `_packing` put in."""
    first, *rest = _BEFORE_PACKED.split(text)
    pieces = [first]
    for opening, after in zip(rest[::2], rest[1::2], strict=True):
        pieces += [opening, *after.split('"', 1)]
    return "".join(pieces)


def dump(project: Json) -> bytes:
    return json.dumps(project, check_circular=False).encode("ascii")


def dump_over(project: Json, before: bytes) -> bytes:
    """A changed project's bytes, with its old file's closing NUL and any older documents."""
    text = _unpacking(json.dumps(project, check_circular=False, ensure_ascii=before.isascii()))
    parts = before.split(b"\0")
    whole_ones = [index for index, part in enumerate(parts) if part and not part.isspace()]
    if whole_ones[1:]:
        whole_ones.sort(key=lambda index: -number(load(parts[index]), "version", 0))
    # Half a surrogate pair has no UTF-8, and this writes it as the JSON escape that it came as.
    parts[whole_ones[0]] = text.encode(errors="backslashreplace")
    return b"\0".join(parts)


def copied(value: Json) -> Json:
    """A deep copy of JSON data, many times as fast as `copy.deepcopy`."""
    copy: Json = marshal.loads(marshal.dumps(value))
    return copy


def field(parent: Json, key: str, default: T) -> T:
    """The value under a key, which must be of its default's type.

    Other programs leave many keys out, which gives the default.
    """
    value: Any = parent.get(key)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        raise DamagedProject(f"`{key}` is not {_KINDS[type(default)]}")
    return value


def set_within(parent: Json, key: str, values: Json) -> None:
    """Set keys of the object under a key. It is replaced, as it may be shared or missing."""
    parent[key] = field(parent, key, {}) | values


def append_to(parent: Json, key: str, item: Json) -> None:
    parent[key] = field(parent, key, list[Json]())
    parent[key].append(item)


def objects(parent: Json, key: str) -> list[Json]:
    items: list[Json] = field(parent, key, [])
    if not all(isinstance(item, dict) for item in items):
        raise DamagedProject(f"an item of `{key}` is not an object")
    return items


def number(parent: Json, key: str, default: float | None = None) -> float:
    value: Any = parent.get(key, default)
    # NaN fails the comparison too.
    if type(value) not in (int, float) or not abs(value) < LARGEST_NUMBER:
        raise DamagedProject(f"`{key}` is missing or is not a number")
    found: float = value
    return found


def whole(parent: Json, key: str, default: int | None = None) -> int:
    return round(number(parent, key, default))
