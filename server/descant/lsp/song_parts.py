"""The part of a song that a request asks to hear.

`{position}` is from a place in the text, `{section}` the section that holds a place, and `{beat}`
from a beat. With none of them, it is the whole song.
"""

from typing import TYPE_CHECKING, Any

from lsprotocol import types

from descant.lsp.documents import Snapshot
from descant.lsp.server import SongServer
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError

if TYPE_CHECKING:
    from descant.actions.preview.excerpt import Excerpt, Preview


def field(sent: object, name: str) -> Any:
    """pygls gives a command's arguments as dictionaries, and a request's as objects."""
    return sent.get(name) if isinstance(sent, dict) else getattr(sent, name, None)


def chosen(ls: SongServer, uri: object, part: object) -> tuple["Preview", "Excerpt"]:
    from descant.actions.preview.excerpt import preview_of, select
    from descant.ide.places import beat_at

    document = ls.document(uri) if isinstance(uri, str) else None
    if document is None:
        raise DescantError("send the URI of a song that is open")
    ls.look_for_recordings(document)
    doc = document.snapshot()
    preview = preview_of(doc.checked)
    if (place := field(part, "section")) is not None:
        return preview, _section(doc, _offset(doc, place))
    if (place := field(part, "position")) is not None:
        return preview, select(preview.score, from_beat=beat_at(doc.song, _offset(doc, place)))
    beat = field(part, "beat") or 0
    if type(beat) not in (int, float) or not 0 <= beat <= 64 * limits.MAX_BARS:
        raise DescantError("a beat is a number, counted from 0")
    return preview, select(preview.score, from_beat=Fraction(beat).limit_denominator(10_000))


def _offset(doc: Snapshot, place: object) -> int:
    line, character = field(place, "line"), field(place, "character")
    if not all(type(each) is int and 0 <= each < 2**31 for each in (line, character)):
        raise DescantError("a position has a line and a character, both counted from 0")
    return doc.positions.offset(types.Position(line, character))


def _section(doc: Snapshot, offset: int) -> "Excerpt":
    from descant.actions.preview.excerpt import excerpt_of

    playings = doc.song.section_at(offset).playings
    if not playings:
        raise DescantError("there is nothing to play in this section")
    return excerpt_of(doc.analysis.score, playings[0])
