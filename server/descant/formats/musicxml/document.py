"""Opens a MusicXML file, packed or plain, and finds its title and its parts' measures."""

import re
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.importing.containers import Archive, is_archive, parse_xml
from descant.formats.importing.input_file import InputFile
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

_CONTAINER = "META-INF/container.xml"
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,12}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})")
_PLACEHOLDER = re.compile(r"(?i)title|untitled(?: score)?|.*\.(?:xml|mxl|musicxml|mscz|sib|mus)")
# General MIDI's choir and voices, counted from 1.
_SUNG_PROGRAMS = ("53", "54", "55")


class PartElement(NamedTuple):
    name: str
    # Its instrument is a voice.
    is_vocal: bool
    measures: list[Element]
    # Its name in full, with any second line.
    label: str


def open_score(file: InputFile) -> Element:
    root = parse_xml(_unpacked(Archive(file.data)) if is_archive(file.data) else file.data, file)
    if root.tag not in ("score-partwise", "score-timewise"):
        raise DescantError(f"this XML is not a MusicXML score: it starts with {quoted(root.tag)}")
    return root


def _unpacked(archive: Archive) -> bytes:
    names = []
    if _CONTAINER in archive:
        listing = archive.read(_CONTAINER)
        # Some programs break the list with an apostrophe in the score's name.
        with suppress(DescantError):
            names = [each.get("full-path", "") for each in parse_xml(listing).iter("rootfile")]
    # A name outside ASCII is often spelled differently in the archive and in its list.
    names += [
        name
        for name in archive.names
        if name.lower().endswith((".xml", ".musicxml"))
        and not name.upper().startswith(("META-INF/", "__MACOSX/"))
    ]
    for name in names:
        if name in archive:
            return archive.read(name)
    raise DescantError("the archive holds no MusicXML score")


def text_of(parent: Element, path: str) -> str:
    return " ".join((parent.findtext(path) or "").split())


def number_of(text: str | None) -> Fraction | None:
    found = _NUMBER.fullmatch(text.strip()) if text else None
    if found is None:
        return None
    return Fraction(int(found[0])) if found[0].isdigit() else Fraction(found[0])


def whole_of(parent: Element, path: str, default: int = 0) -> int:
    value = number_of(parent.findtext(path))
    return default if value is None else round(value)


def title_of(root: Element) -> str | None:
    """Find the title. A movement's comes first, as the work is often a whole collection."""
    credited = [
        text_of(credit, "credit-words")
        for credit in root.iterfind("credit")
        if text_of(credit, "credit-type") == "title"
    ]
    titles = (text_of(root, "movement-title"), text_of(root, "work/work-title"), *credited)
    return next((title for title in titles if title and not _PLACEHOLDER.fullmatch(title)), None)


def parts_of(root: Element) -> list[PartElement]:
    listed = {part.get("id"): part for part in root.iterfind("part-list/score-part")}
    if root.tag == "score-partwise":
        found = [(part.get("id"), part.findall("measure")) for part in root.iterfind("part")]
    else:
        found = _by_part(root)
    if len(found) > limits.MAX_VOICES:
        raise DescantError(f"the score has more than {limits.MAX_VOICES} parts, the limit")
    if any(len(measures) > limits.MAX_BARS for _, measures in found):
        raise DescantError(f"the score has more than {limits.MAX_BARS:,} bars, the limit")
    return [_described(listed.get(key, Element("score-part")), bars) for key, bars in found]


def _by_part(root: Element) -> list[tuple[str | None, list[Element]]]:
    """Regroup a timewise score's measures by part."""
    parts: dict[str | None, list[Element]] = {}
    for index, measure in enumerate(root.findall("measure")[: limits.MAX_BARS + 1]):
        for content in measure.iterfind("part"):
            if len(parts) > limits.MAX_VOICES:
                break
            measures = parts.setdefault(content.get("id"), [])
            measures += [Element("measure")] * (index - len(measures))
            content.attrib = dict(measure.attrib)
            measures.append(content)
    return list(parts.items())


def _described(entry: Element, measures: list[Element]) -> PartElement:
    # A second line is a translation or a note.
    name = " ".join((entry.findtext("part-name") or "").strip().partition("\n")[0].split())
    name = name or text_of(entry, "score-instrument/instrument-name")
    label = text_of(entry, "part-name")
    is_vocal = (
        text_of(entry, "score-instrument/instrument-sound").startswith("voice.")
        or text_of(entry, "midi-instrument/midi-program") in _SUNG_PROGRAMS
    )
    return PartElement("" if name == "MusicXML Part" else name, is_vocal, measures, label[:200])
