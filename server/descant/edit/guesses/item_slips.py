"""Reads one note, syllable or chord that is spelled as musicians write it elsewhere."""

import re
from collections.abc import Iterator

from descant.edit.fixes import ChosenFix
from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic, Fix, rewrite
from descant.source.text import Edit, Span

_SOUND = r"^(~?(?:[A-G][#b]*\d|[rx-]))"
# By the code of the error: a pattern for the whole item, and what is written in its place.
_RESPELLINGS = {
    "bad-note": (
        (_SOUND + r":1\.(?![\d.])", r"\1:1.5"),
        (_SOUND + r":2\.(?![\d.])", r"\1:3"),
        (_SOUND + r":0?\.5\.(?![\d.])", r"\1:.75"),
        (_SOUND + r":(\d+),(5|25|75)\b", r"\1:\2.\3"),
        (_SOUND + r":(\d+)\+1/2\b", r"\1:\2.5"),
        (r"^([A-G])[n♮](\d)", r"\1\2"),
        (r"(?i)^(?:tacet|silent|silence|none)$", "r"),
        (r"^(?:br|breath)(?=:|$)", "r"),
    ),
    "bad-lyric": ((r"=\(([^\s()]+)\)", r"=\1"), (r"=(?:[—–]|__+)$", "=_")),
    "bad-option": ((r"\}\{", " "),),
    "bad-chord": (
        (r"^(?:r|rest|tacet|none)$", "N.C."),
        (r"^H(?=$|[m\d/]|sus|dim)", "B"),
        (r"^\.$", "/"),
    ),
    "nothing-to-hold": ((r"^-", "r"),),
}
_REPEATED_CHORDS = re.compile(
    r"(?:\|+:? )?(?P<bars>[^|:\s](?:[^:]|:\d)*?) (?P<sign>:)?\|+(?: \(?[x×](?P<times>[2-8])\)?)?"
)
# Speech in quotes over several notes, which reads as one long syllable.
SPEECH = re.compile(r'(?<==)"([^"\s][^"]*? \(?(?:[A-G][#b]?\d|x)(?::[\d./]+)?=[^"]*[^"=])"')
RESPELLED_CODES = tuple(_RESPELLINGS)


def respelled(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """Rewrite the item, from space to space, in which an error starts."""
    line = analysis.line_at(found.primary.span.start)
    if line is None or found.code not in _RESPELLINGS:
        return None
    column = found.primary.span.start - line.offset
    items = re.finditer(r"(?:[^\s|(]|(?<==)\()+", line.typed)
    item = next((at for at in items if at.start() <= column < at.end()), None)
    if item is None or (item[0].startswith("H") and _has_german_b(analysis)):
        return None
    for pattern, meant in _RESPELLINGS[found.code]:
        if (text := re.sub(pattern, meant, item[0])) != item[0]:
            span = Span(line.offset + item.start(), line.offset + item.end())
            return rewrite(span, text, sure=False)
    return None


def _has_german_b(analysis: Analysis) -> bool:
    """Whether a chord is named `B`, which is B flat to a writer who has `H`."""
    rows = (line.typed for line in analysis.lines if line.typed.lstrip().startswith("chords"))
    return any(re.search(r"\bB(?!b)", row) for row in rows)


def chords_meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """A line of chords with repeat signs, which are written out, or with an empty pickup."""
    line = analysis.line_at(found.primary.span.start)
    row = re.match(r"\s*chords *: *([^#]*(?:(?<=\w)#[^#]*)*)", line.typed) if line else None
    if not (line and row):
        return None
    typed = row[1].rstrip()
    span = Span(line.offset + row.start(1), line.offset + row.start(1) + len(typed))
    if pickup := re.match(r"\.\.\. *(?:N\.?C\.?)? *\| *(?=\S)", typed):
        return rewrite(span, typed[pickup.end() :], sure=False)
    repeat = _REPEATED_CHORDS.fullmatch(typed)
    if repeat is None or not (repeat["times"] or repeat["sign"]):
        return None
    times = int(repeat["times"] or 2)
    return rewrite(span, " ".join([f"{repeat['bars']} |"] * times), sure=False)


def speech_unquoted(analysis: Analysis) -> Iterator[ChosenFix]:
    """For any error on a line where quotation marks have swallowed notes."""
    by_line = {analysis.line_at(found.primary.span.start): found for found in analysis.errors}
    for line, found in by_line.items():
        if line and (speech := SPEECH.search(line.typed)):
            edit = Edit(Span(line.offset + speech.start(), line.offset + speech.end()), speech[1])
            yield found, Fix("Take out the quotes around several notes", (edit,), sure=False)
