"""A score's lines of words as they stand under its notes, for the import's check of itself."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from descant.formats.importing.source_words import Joint, SourcePiece, pieces_in
from descant.formats.musicxml.document import PartElement
from descant.formats.musicxml.printed import TRANSLATION


def printed_words(parts: Sequence[PartElement]) -> list[list[SourcePiece]]:
    """Return the pieces of each verse of each part, and of each voice where several have words."""
    lines: dict[tuple[int, str, str, int], list[SourcePiece]] = {}
    for index, part in enumerate(parts):
        for count, measure in enumerate(part.measures, 1):
            bar = measure.get("number") or str(count)
            for note in measure.iterfind("note[lyric]"):
                numbers: list[str] = []
                for lyric in note.iterfind("lyric"):
                    number = lyric.get("number") or lyric.get("name") or "1"
                    key = (index, note.findtext("voice") or "1", number, numbers.count(number))
                    numbers.append(number)
                    if TRANSLATION not in number + lyric.get("name", ""):
                        _add(lyric, bar, lines.setdefault(key, []))
    return [line for line in lines.values() if line]


def _add(lyric: Element, bar: str, line: list[SourcePiece]) -> None:
    texts = [each.text or "" for each in lyric.iterfind("text")]
    text = (" " if lyric.find("elision") is not None else "").join(texts).strip()
    if lyric.find("humming") is not None:
        text = text or "mm"
    kinds = [(each.text or "").strip() for each in lyric.iterfind("syllabic")] or [""]
    ends_another = kinds[0] in ("middle", "end") or text.startswith("-")
    is_open = bool(line) and line[-1].goes_on
    joint = Joint.PARTED
    if is_open and ends_another:
        joint = Joint.JOINED
    elif is_open and kinds[0] != "begin" and not text.istitle():
        joint = Joint.UNSAID
    if pieces := pieces_in(text.replace("&", "and"), joint, bar):
        pieces[0] = pieces[0]._replace(ends_another=ends_another)
        goes_on = kinds[-1] in ("begin", "middle") or text.endswith("-")
        pieces[-1] = pieces[-1]._replace(goes_on=goes_on)
        line += pieces
