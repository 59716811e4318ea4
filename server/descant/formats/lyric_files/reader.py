"""Reads a lyric file into stanzas as they are sung, with each repeat written out."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from descant.formats import lyric_sheet
from descant.formats.lyric_files import credits, timed
from descant.formats.lyric_files.timed import LyricLine, TimedLines
from descant.formats.lyric_sheet import MOST_CHARACTERS, Stanza, heading_of
from descant.source.diagnostics import DescantError
from descant.source.grouping import rows_while
from descant.source.text import letters_key
from descant.source.wording import listed, quoted

# `(x2)` or `2x` at the end of a line, or alone under a stanza.
_TIMES = re.compile(r"(?:^|\s|(?=[(\[（]))[(\[（]?(?:[xX×] ?([2-9])|([2-9]) ?[xX×])[)\]）]?$")
_LABELLED = re.compile(r"(\[[^\]]{2,40}\]|[^:：]{2,20}[:：])\s*(\S.{5,})")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u2060\xad"))
# A first timed line that stands so long before the next is not sung.
_TITLE_SECONDS = 8.0
_MOST_QUOTED = 6
_LONGEST_ROW = 2000


class SungStanza(NamedTuple):
    # Stanzas with the same words have one name.
    name: str
    lines: Sequence[LyricLine]
    # The sheet gives its name.
    has_heading: bool = False


class LyricFile(NamedTuple):
    stanzas: Sequence[SungStanza]
    # What was left out.
    remarks: Sequence[str]


def read_lyric_file(text: str, titles: Collection[str] = ()) -> LyricFile:
    """Read plain lyrics, LRC or SRT, whichever a text is. `titles` are names of the song."""
    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    rows = [row.strip() for row in text.strip().splitlines()]
    if any(len(row) > _LONGEST_ROW for row in rows):
        raise DescantError(f"a line of lyrics may have up to {_LONGEST_ROW:,} characters")
    remarks: list[str] = []
    if timed.is_srt(rows):
        stanzas = _timed_stanzas(timed.read_srt(rows), titles, remarks)
    elif timed.is_lrc(rows):
        stanzas = _timed_stanzas(timed.read_lrc(rows), titles, remarks)
    else:
        stanzas = _plain_stanzas(rows, titles, remarks)
    sung: list[SungStanza] = []
    characters = 0
    for stanza in stanzas:
        characters += sum(len(line.text) for line in stanza.lines)
        _check_length(characters)
        sung.append(stanza)
    if not sung:
        raise DescantError("the lyrics have no words to sing")
    return LyricFile(sung, remarks)


def _check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise DescantError(f"lyrics may have up to {MOST_CHARACTERS:,} characters, as sung")


def left_out(what: str, rows: Iterable[str]) -> list[str]:
    """A remark that quotes the first few of some rows, if there are any."""
    named = [quoted(row) for row in dict.fromkeys(rows)]
    if len(named) > _MOST_QUOTED:
        named[_MOST_QUOTED - 1 :] = [f"{len(named) - _MOST_QUOTED + 1:,} more"]
    return [f"{what}: {listed(named)}."] if named else []


def _plain_stanzas(
    rows: list[str], titles: Collection[str], remarks: list[str]
) -> Iterator[SungStanza]:
    rows = _without_site(rows, remarks)
    opening = credits.rows_of_title(rows, titles)
    about = [*rows[:opening], *filter(credits.is_credit, rows[opening:])]
    remarks += left_out("Left out of the lyrics, as a title or a credit", about)
    rows = ["" if credits.is_credit(row) else row for row in rows[opening:]]
    rows = [part for row in lyric_sheet.without_chords(rows, remarks) for part in _parted(row)]
    written = [_with_repeats(stanza) for stanza in lyric_sheet.stanzas_of(rows)]
    named = lyric_sheet.with_names(written)
    worded = {each.name.casefold(): each for each in reversed(named) if each.lines}
    unsung = []
    for stanza, (name, _, times) in zip(written, named, strict=True):
        if not stanza.lines and (source := _repeated(name, worded)):
            name, stanza = source.name, stanza._replace(lines=source.lines)
        if stanza.lines:
            lines = [LyricLine(line) for line in stanza.lines]
            yield from [SungStanza(name, lines, bool(stanza.name))] * times
        else:
            unsung.append(f"[{name}]")
    remarks += left_out("Headings with no words", unsung)


def _without_site(rows: Sequence[str], remarks: list[str]) -> list[str]:
    """Take out what was copied from a web page along with the words."""
    parted = [credits.apart_from_site(row) for row in rows]
    remarks += left_out("Left out, as part of a web page", (at for _, own in parted for at in own))
    # Under headings such a row may stand inside a stanza. Elsewhere it stands for a blank one.
    has_headings = any(heading_of(row) for row, _ in parted)
    kept = [row for row, removed in parted if row or not (removed and has_headings)]
    return list(dropwhile(lambda row: not row, kept))


def _parted(row: str) -> Sequence[str]:
    """A row, or its heading and its words where one stands before the other: `Chorus: Oh, …`."""
    found = _LABELLED.fullmatch(row)
    is_labelled = found and not heading_of(row) and heading_of(found[1].strip("[]"))
    return found.groups() if found and is_labelled else [row]


def _with_repeats(stanza: Stanza) -> Stanza:
    """Write out each line that ends in `x2`. Alone, that repeats all the lines above it."""
    lines: list[str] = []
    for line in stanza.lines:
        found = _TIMES.search(line)
        times = int(found[1] or found[2]) if found else 1
        if words := line[: found.start()].strip() if found else line:
            lines += [words] * times
        else:
            stanza = stanza._replace(times=times)
    return stanza._replace(lines=lines)


def _repeated(name: str, worded: dict[str, Stanza]) -> Stanza | None:
    """The stanza that a heading alone stands for. `[Chorus]` and `[Chorus 2]` find `[Chorus 1]`."""
    stem = name.casefold().rstrip("0123456789 ")
    names = (name.casefold(), stem, f"{stem} 1")
    return next((worded[each] for each in names if each in worded), None)


def _timed_stanzas(
    file: TimedLines, titles: Collection[str], remarks: list[str]
) -> Iterator[SungStanza]:
    lines, about = list(file.lines), list(file.about)
    if lines and _is_timed_title(lines, [*titles, *file.names]):
        about.insert(0, lines.pop(0).text)
    remarks += left_out("Left out of the lyrics, as a title, a credit or a note", about)
    remarks += left_out("Left out of the lyrics, as a translation", file.translations)
    # A line's many times multiply it, so this comes before the stanzas are compared.
    _check_length(sum(len(line.text) for line in lines))
    parts = rows_while(lines, lambda _, line: not heading_of(line.text))
    headings = [heading_of(part[0].text) or Stanza("", []) for part in parts]
    sung = [part[bool(heading.name) :] for heading, part in zip(headings, parts, strict=True)]
    written = [
        heading._replace(lines=[line.text for line in own])
        for heading, own in zip(headings, sung, strict=True)
    ]
    unsung = [f"[{stanza.name}]" for stanza in written if not stanza.lines]
    remarks += left_out("Headings with no words", unsung)
    for own, stanza, named in zip(sung, written, lyric_sheet.with_names(written), strict=True):
        if own:
            yield SungStanza(named.name, own, bool(stanza.name))


def _is_timed_title(lines: Sequence[LyricLine], titles: Collection[str]) -> bool:
    """Whether the first line shows the song's name before the singing starts."""
    text, start, _ = lines[0]
    following = next((line.start for line in lines[1:] if line.start is not None), 0.0)
    is_early = not start or start < 1
    is_name = letters_key(text) in map(letters_key, titles) and following > _TITLE_SECONDS
    return credits.names_the_song(text, titles) or (is_early and (is_name or " - " in text))
