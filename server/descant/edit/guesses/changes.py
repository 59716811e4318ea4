"""Says what a fix changed, for the writer to judge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.notes import LaidNote
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.language.tune_to_fit import stranded_in
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.grouping import rows_while
from descant.source.text import Edit, LineIndex, Span, apply_edits

_MOST_OTHERS = 3
# In characters. Of a longer line only the changed words are shown.
_SHORT_LINE = 100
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
    # For a guess: what was wrong.
    why: str = ""


def change_by(found: Diagnostic, fix: Fix, index: LineIndex, moved: Callable[[int], int]) -> Change:
    """A fix of a text as a change. `moved` gives the offset that one of the text has afterwards."""
    rows: dict[int, list[Edit]] = {}
    for edit in sorted(fix.edits, key=lambda edit: edit.span):
        rows.setdefault(index.locate(edit.span.end)[0], []).append(edit)
    before, after = _shown(index, list(rows.values()))
    others = [other.title for other in found.fixes if other.edits != fix.edits and not fix.sure]
    if found.code == "unknown-name" and not fix.sure:
        others += [at.partition(". ")[0] for at in found.help if at.startswith("Choose ")]
    span, text = next(iter(rows.values()))[0]
    # What is inserted lies before its own place, and a new line starts after the line end.
    offset = moved(span.start) - (len(text.lstrip("\r\n")) if span.start == span.end else 0)
    change = Change(
        offset, found.code, fix.title, before, after, not fix.sure, tuple(others[:_MOST_OTHERS])
    )
    # A count is of one line, and a fit may change another.
    is_plain = fix.sure or found.message in fix.title or found.code == "lyrics-count"
    return change if is_plain else change._replace(why=found.message)


def _shown(index: LineIndex, rows: Sequence[Sequence[Edit]]) -> tuple[str, str]:
    """The text before and after a change: words, or whole lines where words would not be clear."""

    def joined(pairs: Iterable[tuple[str, str]]) -> tuple[str, str]:
        before, after = ("\n".join(filter(None, texts)) for texts in zip(*pairs, strict=True))
        return before, after

    words = [_before_and_after(index.text, edits) for edits in rows]
    before, after = joined(words)
    if before == after:
        # A line has moved, which only its new neighbour shows.
        return joined(_whole_lines(index, edits) for edits in rows)
    if before and "\n" not in before + after:
        return before, after
    lines = [_whole_lines(index, edits) for edits in rows]
    return joined(
        whole if len(whole[0]) <= _SHORT_LINE and not _adds_lines(edits) else part
        for edits, part, whole in zip(rows, words, lines, strict=True)
    )


def _whole_lines(index: LineIndex, edits: Sequence[Edit]) -> tuple[str, str]:
    first, last = edits[0].span.start, max(edit.span.end for edit in edits)
    start = first - index.locate(first)[1]
    row, column = index.locate(last)
    # A line that is taken out ends where the next one starts.
    end = last if first < last and not column else last - column + len(index.line(row))
    return _edited(index.text, Span(start, end), edits)


def _adds_lines(edits: Sequence[Edit]) -> bool:
    (start, end), added = edits[0]
    return start == end and len(edits) == 1 and added.strip("\r\n") != added


def _edited(text: str, around: Span, edits: Sequence[Edit]) -> tuple[str, str]:
    start, end = around
    inside = [Edit(Span(span.start - start, span.end - start), new) for span, new in edits]
    return text[start:end].strip(), apply_edits(text[start:end], inside).strip()


def with_words_as_sung(changes: Sequence[Change], analysis: Analysis) -> list[Change]:
    """Add to each fit where the words fall in the mended song, as one of its voices sings them.

    A fit may move the words of lines that it does not touch, so a verse's fits show all of it.
    """
    lines = {
        at: line
        for at, change in enumerate(changes)
        if change.code in _FITS and change.guess and (line := analysis.line_at(change.offset))
    }
    fitted, shown = set(lines.values()), list(changes)
    for at, line in lines.items():
        section = analysis.section_at(line.offset)
        bindings = (*section.bindings, *section.sung_parts(1).bindings)
        if binding := next((each for each in bindings if line in each.lines), None):
            starts = [number for number, each in enumerate(binding.lines) if each in fitted]
            shares = pairwise([0, *starts[1:], len(binding.lines)])
            own = next(binding.lines[a:b] for a, b in shares if line in binding.lines[a:b])
            title = changes[at].title
            if stranded := [each for each in stranded_in(section, binding) if each[0] in own]:
                title += f". Check it: {'; '.join(each.in_words for _, each in stranded)}"
            sung = tuple(_as_sung(section, binding.voice, own))
            shown[at] = changes[at]._replace(title=title, sung=sung)
    return shown


def _as_sung(section: AnalysedSection, voice: str, lines: Sequence[Line]) -> Iterator[str]:
    """A row for each line of words, and a new one after each long rest."""

    def goes_on(row: list[LaidNote], note: LaidNote) -> bool:
        return note.onset - row[-1].end < _REST and note.words is row[-1].words

    notes = [note for note in section.sung_parts(1).notes[voice] if note.words in lines]
    for phrase in rows_while(notes, goes_on):
        bars = groupby(phrase, lambda note: section.bars.at(note.onset))
        cells = " | ".join(" ".join(map(_with_its_syllable, bar)) for _, bar in bars)
        number = section.bars.at(phrase[0].onset) + 1
        yield f"{f'bar {number}' if number > 0 else 'pickup'}: {cells}"


def _with_its_syllable(note: LaidNote) -> str:
    syllable = note.syllable
    hyphen = "-" if syllable and syllable.joins_next and not syllable.is_sign else ""
    return f"{'x' if note.options.rap else note.pitch}={syllable.text if syllable else ''}{hyphen}"


def _before_and_after(text: str, edits: Sequence[Edit]) -> tuple[str, str]:
    """The whole words around the edits of one line, or just the lines that they add."""
    start, end = edits[0].span.start, max(edit.span.end for edit in edits)
    if _adds_lines(edits):
        return "", edits[0].text.strip()
    while start and not (text[start - 1].isspace() or text[start : start + 1] in ("\r", "\n")):
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    return _edited(text, Span(start, end), edits)
