"""Says what a fix changed, for the writer to judge."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.notes import LaidNote
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.grouping import rows_while
from descant.source.text import Edit, LineIndex, Span, apply_edits

_MOST_OTHERS = 3
_FITS = ("lyrics-count", "lyrics-shifted")
# In beats: it ends a phrase.
_REST = 1


class Change(NamedTuple):
    # Where it starts in the mended text.
    offset: int
    code: str
    title: str
    before: str
    after: str
    guess: bool
    # The titles of the other readings.
    others: tuple[str, ...] = ()
    # For words that were fitted: each phrase's notes with their syllables.
    sung: tuple[str, ...] = ()


def change_by(found: Diagnostic, fix: Fix, index: LineIndex, moved: Callable[[int], int]) -> Change:
    """A fix of a text as a change. `moved` gives the offset that one of the text has afterwards."""
    rows: dict[int, list[Edit]] = {}
    for edit in sorted(fix.edits, key=lambda edit: edit.span):
        rows.setdefault(index.locate(edit.span.end)[0], []).append(edit)
    shown = [_before_and_after(index.text, edits) for edits in rows.values()]
    before, after = ("\n".join(filter(None, texts)) for texts in zip(*shown, strict=True))
    others = [other.title for other in found.fixes if other.edits != fix.edits and not fix.sure]
    span, text = next(iter(rows.values()))[0]
    # What is inserted lies before its own place, and a new line starts after the line end.
    offset = moved(span.start) - (len(text.lstrip("\r\n")) if span.start == span.end else 0)
    return Change(
        offset, found.code, fix.title, before, after, not fix.sure, tuple(others[:_MOST_OTHERS])
    )


def with_words_as_sung(change: Change, analysis: Analysis) -> Change:
    """For a fit, add where the words fall in the mended song, as one of its voices sings them."""
    line = analysis.line_at(change.offset)
    if change.code not in _FITS or not change.guess or line is None:
        return change
    section = analysis.section_at(line.offset)
    sung = section.sung_parts(1)
    binding = next((at for at in (*section.bindings, *sung.bindings) if line in at.lines), None)
    if binding is None:
        return change
    # The fit of one line among several shows just the lines that it changed.
    first = binding.lines.index(line)
    lines = binding.lines if "\n" in change.after else binding.lines[first : first + 1]
    notes = [note for note in sung.notes[binding.voice] if note.words in lines]
    rows = []
    for phrase in rows_while(notes, lambda row, note: note.onset - row[-1].end < _REST):
        bars = groupby(phrase, lambda note: section.bars.at(note.onset))
        cells = " | ".join(" ".join(map(_with_its_syllable, bar)) for _, bar in bars)
        number = section.bars.at(phrase[0].onset) + 1
        rows.append(f"{f'bar {number}' if number > 0 else 'pickup'}: {cells}")
    return change._replace(sung=tuple(rows))


def _with_its_syllable(note: LaidNote) -> str:
    syllable = note.syllable
    hyphen = "-" if syllable and syllable.joins_next and not syllable.is_sign else ""
    return f"{note.pitch}={syllable.text if syllable else ''}{hyphen}"


def _before_and_after(text: str, edits: Sequence[Edit]) -> tuple[str, str]:
    """The whole words around the edits of one line, or just the lines that they add."""
    start, end = edits[0].span.start, max(edit.span.end for edit in edits)
    added = edits[0].text
    if start == end and len(edits) == 1 and added.strip("\r\n") != added:
        return "", added.strip()
    while start and not (text[start - 1].isspace() or text[start : start + 1] in ("\r", "\n")):
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    inside = [Edit(Span(span.start - start, span.end - start), new) for span, new in edits]
    return text[start:end].strip(), apply_edits(text[start:end], inside).strip()
