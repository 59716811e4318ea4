"""Archives, XML and nested data from strangers: bounded, and never reaching outside the file.

A field may hold anything in place of the number, text or list that is expected.
"""

import io
import lzma
import math
import posixpath
import re
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from descant.formats.importing.input_file import InputFile
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode
from descant.source.text import encodable
from descant.source.wording import quoted

MAX_UNPACKED_BYTES = 100 * 1024 * 1024
_TOO_LARGE = "the archive unpacks to more than 100 MB, the limit"
_MAX_ELEMENTS = 3_000_000
_MAX_VALUES = 5_000_000
_MAX_DEPTH = 100
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]{1,30})""")
Fields = Mapping[str, Any]

TICKS_A_BEAT = 480
_LARGEST = 2**40


def check_depth(depth: int) -> None:
    if depth > _MAX_DEPTH:
        raise DescantError(f"the file is nested more than {_MAX_DEPTH} levels deep, the limit")


def check_values(count: int) -> None:
    """Refuse a file with too many values.

    A few bytes of JSON or YAML take a hundred in memory, so a file's size is no bound.
    """
    if count > _MAX_VALUES:
        raise DescantError(f"the file holds more than {_MAX_VALUES:,} values, the limit")


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6"))


class Archive:
    """A zip file in memory. Its names have forward slashes, whichever it was saved with."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_FAULTS:
            raise DescantError("the archive is damaged or cut short") from None
        files = [info for info in self._zip.infolist() if not info.filename.endswith(("/", "\\"))]
        self._members = {_plain(info.filename).casefold(): info for info in files}
        self.names = [_plain(info.filename) for info in files]
        self._room = MAX_UNPACKED_BYTES

    def __contains__(self, name: str) -> bool:
        return _plain(name).casefold() in self._members

    def check_size(self) -> None:
        """Refuse an archive that is too large in all, before another program unpacks it."""
        if sum(info.file_size for info in self._zip.infolist()) > MAX_UNPACKED_BYTES:
            raise DescantError(_TOO_LARGE)

    def read(self, name: str) -> bytes:
        """Unpack one member. Only what is read counts to the limit, so recordings do no harm."""
        info = self._members.get(_plain(name).casefold())
        if info is None:
            raise DescantError(f"the archive holds no {quoted(name)}")
        self._room -= info.file_size
        if self._room < 0:
            raise DescantError(_TOO_LARGE)
        if info.flag_bits & 1:
            raise DescantError("the archive is locked with a password")
        # zipfile bounds its output for these two methods only.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DescantError("the archive is packed by a method other than zip's usual one")
        try:
            with self._zip.open(info) as member:
                return member.read(info.file_size)
        except _ZIP_FAULTS:
            raise DescantError("the archive is damaged or cut short") from None


def _plain(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/")


def parse_xml(data: bytes, file: InputFile | None = None) -> Element:
    """Parse XML, and take the namespaces off its tags. A DOCTYPE is allowed and ignored.

    If it holds the music of a `file`, the user may name its encoding, and is told of it.
    """
    found = _DECLARED_ENCODING.match(data)
    declared = found[1].decode() if found else None
    # Expat reads no Asian encodings, so it is always given UTF-8.
    text = file.text(data, declared) if file else decode(data, declared=declared).text
    builder = TreeBuilder()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth += 1
        elements += 1
        check_depth(depth)
        if elements > _MAX_ELEMENTS:
            raise DescantError(f"the XML has more than {_MAX_ELEMENTS:,} elements, the limit")
        builder.start(tag.rpartition(":")[2], attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2])

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    # A DOCTYPE's default attributes would be copied to every element.
    parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = _refuse_entity
    try:
        parser.Parse(text.strip("\0 \t\r\n").encode(errors="replace"), True)
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        raise DescantError(f"the XML is damaged at line {error.lineno:,} ({fault})") from None
    return builder.close()


def _refuse_entity(*_: object) -> NoReturn:
    raise DescantError("the XML defines entities, which can expand without end or name other files")


def number_in(value: object) -> float | None:
    """Read a number, if it is one. UTAU writes a decimal comma where Windows is set to one."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        found = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) and abs(found) < _LARGEST else None


def whole(record: Fields, key: str, default: int | None = None) -> int:
    """Read a whole number.

    Without a default a missing one is an error, since a guess would move or lose a note.
    """
    value = record.get(key)
    if value in (None, "") and default is not None:
        return default
    if (found := number_in(value)) is None:
        raise DescantError(f"the file is damaged: a {quoted(key)} is missing or is not a number")
    return round(found)


def beats_in(record: Fields, key: str, default: int | None = None) -> Fraction:
    """Read a number of ticks as beats."""
    return Fraction(whole(record, key, default), TICKS_A_BEAT)


def text_in(record: Fields, key: str) -> str:
    value = record.get(key)
    return encodable(value).strip() if isinstance(value, str) else ""


def is_on(record: Fields, key: str) -> bool:
    value = record.get(key)
    return isinstance(value, str | int) and str(value).lower() in ("true", "1")


def record_in(record: Fields, key: str) -> Fields:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def records_in(record: Fields, key: str) -> list[Fields]:
    value = record.get(key)
    if value in (None, "", "null", "~"):
        return []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise DescantError(f"the file is damaged: its {quoted(key)} are not a list")
    return value
