"""Plain lyrics as stanzas, named by their headings or else by which of them come again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from descant.lyrics.languages import section_pattern
from descant.source.diagnostics import DescantError
from descant.source.text import letters_key

_ROLE = rf"(?:{section_pattern()}|(?:pre|post)[- ]?chorus|Dメロ)"
_TIMES = r"(?:\s*\(?(?:[x×]\s?(?P<times>\d{1,2})|(?P<times_before>\d{1,2})\s?[x×])\)?)?"
_HEADINGS = (
    re.compile(
        rf"[\[【](?i:repeat\s+)?(?P<name>[^\]】:]+?){_TIMES}(?::[^\]】]*)?[\]】]"
        r"\s*(?P<after>\S{0,5})"
    ),
    re.compile(
        rf"[(*#\s]*(?:repeat\s+)?(?P<name>{_ROLE}(?:\s*\d+)??){_TIMES}[)*:：\s]*(?P<after>)", re.I
    ),
)
TITLE = re.compile(r"(?:title\s*:|#\s)\s*(.+)", re.I)
_VERSE_NUMBER = re.compile(r"^\d{1,2}[.)](?:\s+|$)")
_TIME_TAGS = re.compile(r"^(?:\[\d+:\d+(?:[.:]\d+)?\])+")
_CHORD = r"[A-G][#b]?(?:m|maj|min|dim|aug|sus|add|\d)*(?:/[A-G][#b]?)?"
_CHORD_LINE = re.compile(rf"[\s|]*{_CHORD}(?:[\s|]+{_CHORD})+[\s|]*")
_CHORD_OR_LINE = re.compile(rf"[\s|]*{_CHORD}(?:[\s|]+{_CHORD})*[\s|]*")
_INLINE_CHORD = re.compile(rf"\[{_CHORD}\]")
_LONGEST_HEADING = 80
MOST_CHARACTERS = 20_000


class Stanza(NamedTuple):
    name: str
    # Empty for a heading alone: a repeat, or a passage with no singing.
    lines: list[str]
    times: int = 1


class LyricSheet(NamedTuple):
    title: str
    stanzas: list[Stanza]
    remarks: list[str]


def read_lyric_sheet(text: str, title: str) -> LyricSheet:
    if len(text) > MOST_CHARACTERS:
        raise DescantError(f"lyrics may have up to {MOST_CHARACTERS:,} characters")
    rows = [_TIME_TAGS.sub("", row.strip()).strip() for row in text.strip().splitlines()]
    if rows and (stated := TITLE.fullmatch(rows[0])) and not heading_of(rows[0]):
        title, rows = stated[1], rows[1:]
    remarks: list[str] = []
    stanzas = stanzas_of(without_chords(rows, remarks))
    if not any(stanza.lines for stanza in stanzas):
        raise DescantError("the file has no words to sing")
    if any(not stanza.name for stanza in stanzas):
        remarks.append("A stanza with no heading is a verse, or a chorus if it comes again.")
    return LyricSheet(title, with_names(stanzas), remarks)


def without_chords(rows: list[str], remarks: list[str]) -> list[str]:
    """Take out the rows of chord symbols, and the symbols in brackets among the words."""
    plain = [_INLINE_CHORD.sub("", row) if len(row) > 3 else row for row in rows]
    # A lone `A` or `Am` may be a word, unless the sheet has chords anyway.
    has_chords = any(map(_CHORD_LINE.fullmatch, plain))
    pattern = _CHORD_OR_LINE if has_chords else _CHORD_LINE
    sung = [row for row in plain if not pattern.fullmatch(row)]
    if sung != rows:
        remarks.append("The chord symbols among the words are left out.")
    return sung


def heading_of(row: str) -> Stanza | None:
    """Read a row as a heading, such as `[Chorus] x2`, if it is one."""
    for pattern in _HEADINGS if len(row) <= _LONGEST_HEADING else ():
        if found := pattern.fullmatch(row):
            after = re.fullmatch(r"\(?(?:[x×](\d\d?)|(\d\d?)[x×])\)?|:?", found["after"])
            name = " ".join(re.findall(r"[\w'-]+", found["name"]))
            if after and name:
                times = found["times"] or found["times_before"] or after[1] or after[2] or 1
                return Stanza(name[0].upper() + name[1:], [], max(int(times), 1))
    return None


def stanzas_of(rows: list[str]) -> list[Stanza]:
    """Divide rows at their headings and blank lines. A stanza with no heading has no name."""
    # Text copied from a page often has a blank line after every line.
    is_spaced = len(rows) > 6 and not any(rows[at] and rows[at - 1] for at in range(1, len(rows)))
    blanks_between = 2 if is_spaced else 1
    stanzas: list[Stanza] = []
    blanks = 0
    # The names of the headings that have words right below them.
    worded: set[str] = set()
    for row in rows:
        if heading := heading_of(row):
            stanzas.append(heading)
        elif any(map(str.isalnum, line := _VERSE_NUMBER.sub("", row))):
            is_apart = blanks >= blanks_between
            if not stanzas or (is_apart and (stanzas[-1].lines or stanzas[-1].name in worded)):
                stanzas.append(Stanza("", []))
            elif not is_apart and not stanzas[-1].lines:
                worded.add(stanzas[-1].name)
            stanzas[-1].lines.append(line)
        else:
            blanks += 1
            continue
        blanks = 0
    return stanzas


def _words(stanza: Stanza) -> str:
    return letters_key("".join(stanza.lines))


def with_names(stanzas: list[Stanza]) -> list[Stanza]:
    """Name the stanzas, so that one name has one set of words: a name used again is a repeat."""
    comes = Counter(map(_words, stanzas))
    first_with: dict[str, Stanza] = {}
    taken: set[str] = set()
    numbers = defaultdict[str, Iterator[int]](lambda: count(2))
    named = []
    for stanza in stanzas:
        words = _words(stanza)
        earlier = first_with.get(words)
        if earlier and stanza.name.casefold() in ("", earlier.name.casefold()):
            stanza = Stanza(earlier.name, [], stanza.times)
        elif stanza.lines:
            name = stanza.name or ("Chorus" if comes[words] > 1 else "Verse")
            stem = re.sub(r" \d+$", "", name)
            while name.casefold() in taken:
                name = f"{stem} {next(numbers[stem])}"
            stanza = stanza._replace(name=name)
            first_with.setdefault(words, stanza)
        taken.add(stanza.name.casefold())
        named.append(stanza)
    return named
