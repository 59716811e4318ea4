"""Adds the bar lines that a line of notes or chords leaves out."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, zip_longest

from descant.edit.proof import proved, same_score
from descant.ide.refactor.offer import Refactoring, Selection, diagnostics_in
from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, is_bar_line, pitch_end, tune_of
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.language.timing import TimedItem
from descant.score.model import Score
from descant.score.time import Fraction, written_length
from descant.source.diagnostics import has_errors
from descant.source.text import Edit, Span


def offers(selection: Selection) -> Iterator[Refactoring]:
    if any(_changes(selection)):
        yield Refactoring("Add bar lines", partial(_edits, selection))


def _edits(selection: Selection) -> list[Edit]:
    # Beside an error the score only guesses at the timing, and a bar line helps it.
    lines = Span(selection.lines[0].offset, selection.lines[-1].whole_span.end)
    in_doubt = has_errors(diagnostics_in(selection.analysis, lines))
    otherwise = "a copy of this section has another meter or unit, and its notes would move"
    as_intended = _same_notes if in_doubt else same_score
    return proved(selection.analysis, _changes(selection), otherwise, as_intended)


def _same_notes(before: Score, after: Score) -> bool:
    def sung(score: Score) -> list[tuple[str, int, str]]:
        # What stands in for an unreadable item has no length, so it is not among these.
        return [(voice.name, at.pitch, at.lyric) for voice in score.voices for at in voice.notes]

    return sung(before) == sung(after)


def _changes(selection: Selection) -> Iterator[Edit]:
    for line in selection.lines:
        if type(line.statement) is syntax.Chords:
            yield from _between_chords(line, line.statement)
        elif type(line.statement) is syntax.Notes:
            yield from missing_bar_lines(selection.analysis.section_at(line.offset), line)


def _between_chords(line: Line, chords: syntax.Chords) -> Iterator[Edit]:
    """Put a bar line after each chord of a line that has none, where each is a bar."""
    if not any(is_bar_line(item) or getattr(item, "length", None) for item in chords.items):
        for item in chords.items:
            yield Edit.insert(line.span(item).end, " |")


def missing_bar_lines(section: AnalysedSection, line: Line) -> Iterator[Edit]:
    """The bar lines that a line of notes lacks. Those that it has are trusted."""
    items = section.timed(line).items
    last_check = next((at.item.start for at in reversed(items) if is_bar_line(at.item)), -1)
    waiting: list[Edit] = []
    is_counted = True
    for timed, following in zip_longest(items, tune_of(line)[1:]):
        item = timed.item
        if is_bar_line(item):
            # Which of its notes is wrong in a bar that doesn't add up is not known.
            if not is_counted or _is_on_bar_line(section, timed.start):
                yield from waiting
            waiting = []
        is_counted = timed.is_counted and not timed.in_pickup
        if not is_counted or isinstance(item, syntax.Mark) or timed.start == timed.end:
            continue
        if type(item) is syntax.NoteItem:
            waiting += _tied(section, timed, item)
        is_marked = is_bar_line(following) or _is_closed(timed)
        if _is_on_bar_line(section, timed.end) and not is_marked:
            waiting.append(_bar_after(line, item, following))
        if item.start > last_check:
            yield from waiting
            waiting = []


def _is_on_bar_line(section: AnalysedSection, beat: Fraction) -> bool:
    return section.bars.at(beat) == section.bars.needed(beat)


def _is_closed(timed: TimedItem) -> bool:
    """Whether an item is a bar line, or a phrase that ends with one."""
    return _is_closed(timed.inner[-1]) if timed.inner else is_bar_line(timed.item)


def _tied(section: AnalysedSection, timed: TimedItem, note: syntax.NoteItem) -> list[Edit]:
    """Cut a note at each bar line that it is held over."""
    bars, line = section.bars, timed.line
    cuts = [bars.start(bar) for bar in range(bars.at(timed.start) + 1, bars.needed(timed.end))]
    if not cuts:
        return []
    first, *others = [
        "" if end - start == section.reading.unit else f":{written_length(end - start)}"
        for start, end in pairwise([timed.start, *cuts, timed.end])
    ]
    is_rest = note.sound.kind is SoundKind.REST
    goes_on = line.typed_between(note.start, note.start + 1) if is_rest else "-"
    tail = "".join(f" | {goes_on}{length}" for length in others)
    text = first + line.typed_between(note.end, full_end(note)) + tail
    return [Edit(line.between(pitch_end(line, note), full_end(note)), text)]


def _bar_after(line: Line, item: syntax.Item, following: syntax.Item | None) -> Edit:
    end = full_end(item)
    touching = following is not None and following.start == end
    return Edit.insert(line.between(end, end).start, " | " if touching else " |")
