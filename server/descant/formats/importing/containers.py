"""Archives and nested data from strangers: bounded, and never reaching outside the file."""

import io
import lzma
import posixpath
import re
import zipfile
import zlib
from typing import NamedTuple, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from descant.source.diagnostics import DescantError
from descant.source.encoding import Encoding, decode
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


class ParsedXml(NamedTuple):
    root: Element
    encoding: Encoding


def parse_xml(data: bytes, given_encoding: str | None = None) -> ParsedXml:
    """Parse XML, and take the namespaces off its tags. A DOCTYPE is allowed and ignored."""
    # Expat reads no Asian encodings, so it is always given UTF-8.
    declared = _DECLARED_ENCODING.match(data)
    text, encoding = decode(data, given_encoding, declared[1].decode() if declared else None)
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
    return ParsedXml(builder.close(), encoding)


def _refuse_entity(*_: object) -> NoReturn:
    raise DescantError("the XML defines entities, which can expand without end or name other files")
