"""Adds the bar lines that a line of notes or chords leaves out."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.proof import proved, same_score
from descant.ide.refactor.sheet import Sheet
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    full_end,
    is_bar_line,
    is_pickup,
    pitch_end,
    stated_bar,
    tune_of,
)
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.language.unfold.outlining import WrittenSection
from descant.score.model import Score
from descant.score.time import ZERO, Bars, Fraction, number
from descant.source.text import Edit


def offers(place: Place) -> Iterator[Refactoring]:
    if any(_changes(place)):
        yield Refactoring("Add bar lines", "rewrite", partial(_edits, place))


def _edits(place: Place) -> list[Edit]:
    # Beside an error the score only guesses at the timing, and a bar line helps it.
    start, end = place.lines[0].offset, place.lines[-1].whole_span.end
    in_doubt = any(
        found.severity == "error" and start <= found.primary.span.start <= end
        for found in place.analysis.diagnostics
    )
    otherwise = "a copy of this section has another meter or unit, and its notes would move"
    as_intended = _same_notes if in_doubt else same_score
    return proved(place.analysis, _changes(place), otherwise, as_intended)


def _same_notes(before: Score, after: Score) -> bool:
    def sung(score: Score) -> list[tuple[str, int, str]]:
        # What stands in for an unreadable item has no length, so it is not among these.
        return [(voice.name, at.pitch, at.lyric) for voice in score.voices for at in voice.notes]

    return sung(before) == sung(after)


def _changes(place: Place) -> Iterator[Edit]:
    sheet = place.sheet
    walks: dict[tuple[WrittenSection, str], _Walk] = {}
    for line in place.lines:
        statement = line.statement
        if type(statement) is syntax.Chords:
            yield from _between_chords(line, statement)
        elif type(statement) is syntax.Notes:
            section, voice = sheet.section_of(line), name_key(statement.voice.text)
            if (section, voice) not in walks:
                bars = sheet.bars(section)
                if bars is None:
                    continue
                walk = walks[section, voice] = _Walk(sheet, bars, sheet.readings[section].unit)
                for earlier in _leading_to(section, voice, line, len(bars.changes) == 1):
                    walk.pass_over(earlier)
            yield from walks[section, voice].bar(line)


def _between_chords(line: Line, chords: syntax.Chords) -> Iterator[Edit]:
    """With no bar line, each chord is a bar."""
    if not any(is_bar_line(item) or getattr(item, "length", None) for item in chords.items):
        for item in chords.items:
            yield Edit.insert(line.span(item).end, " |")


def _leading_to(section: WrittenSection, voice: str, line: Line, one_meter: bool) -> list[Line]:
    """The voice's earlier lines that must be counted to know where in a bar this one starts."""
    found = [line]
    for other in reversed(section.lines[: section.lines.index(line)]):
        if stated_bar(found[-1]):
            break
        if type(other.statement) is syntax.Notes and name_key(other.statement.voice.text) == voice:
            found.append(other)
            if one_meter and any(map(is_bar_line, other.statement.items)):
                break
    return found[:0:-1]


class _Walk:
    """Counts beats through one voice's lines. The bar lines already there are trusted."""

    def __init__(self, sheet: Sheet, bars: Bars, unit: Fraction) -> None:
        self._sheet = sheet
        self._bars = bars
        self._unit = unit
        self._position = self._checked = ZERO
        # In a pickup, or after something unreadable: until the next bar line.
        self._adrift = False
        self._in_pickup = False

    def pass_over(self, line: Line) -> None:
        self._start(line)
        self._count(line, tune_of(line))

    def bar(self, line: Line) -> Iterator[Edit]:
        self._start(line)
        items = tune_of(line)
        if self._is_barred(items):
            return
        last_check = next((item.start for item in reversed(items) if is_bar_line(item)), -1)
        waiting: list[Edit] = []
        bar_end = self._position
        for item, following in pairwise([*items, None]):
            assert item is not None
            if is_bar_line(item):
                # Which of its notes is wrong in a bar that doesn't add up is not known.
                if waiting and (self._adrift or self._on_bar_line()):
                    yield from waiting
                waiting = []
            start = self._position
            self._count(line, [item])
            if self._adrift or start == self._position or start < self._position < bar_end:
                continue
            bar_end = self._bars.start(self._bars.at(self._position) + 1)
            if type(item) is syntax.NoteItem:
                waiting += self._tied(line, item, start)
            if (
                not is_bar_line(following)
                and self._checked != self._position
                and self._on_bar_line()
            ):
                waiting.append(_bar_after(line, item, following))
            if item.start > last_check:
                yield from waiting
                waiting = []

    def _is_barred(self, items: Sequence[syntax.Item]) -> bool:
        """Most lines lack nothing, which floats can tell far sooner than fractions."""
        if self._adrift or self._position != self._checked or len(self._bars.changes) > 1:
            return False
        unit, room, filled = float(self._unit), float(self._bars.length(0)) + 1e-9, 0.0
        for item in items:
            if is_bar_line(item):
                filled = 0.0
            elif isinstance(item, syntax.NoteItem | syntax.Group):
                length = item.sound.length if isinstance(item, syntax.NoteItem) else item.length
                filled += unit if length is None else float(length)
            else:
                return False
            if filled > room:
                return False
        return not filled

    def _start(self, line: Line) -> None:
        if at := stated_bar(line):
            self._position = self._checked = self._bars.start(max(int(at.text[1:]) - 1, 0))
            self._adrift = False

    def _on_bar_line(self) -> bool:
        return self._bars.start(self._bars.at(self._position)) == self._position

    def _count(self, line: Line, items: Sequence[syntax.Item]) -> None:
        for item in items:
            if type(item) is syntax.NoteItem:
                self._position += item.sound.length or self._unit
            elif type(item) is syntax.Group and item.closed and item.items:
                self._position += item.length or self._unit
            elif type(item) is syntax.PhraseUse and (phrase := self._sheet.phrase(line, item)):
                self._count(phrase, tune_of(phrase))
            elif is_bar_line(item):
                self._reach_bar_line()
            else:
                self._adrift = True
                self._in_pickup = self._in_pickup or is_pickup(item)

    def _reach_bar_line(self) -> None:
        if self._in_pickup:
            self._position = ZERO
        elif self._adrift or not self._on_bar_line():
            bar = max(self._bars.at(self._position), self._bars.at(self._checked) + 1)
            self._position = self._bars.start(bar)
        self._checked = self._position
        self._adrift = self._in_pickup = False

    def _tied(self, line: Line, note: syntax.NoteItem, start: Fraction) -> list[Edit]:
        """Cut a note at each bar line that it is held over."""
        bars, end = self._bars, self._position
        cuts = [bars.start(bar) for bar in range(bars.at(start) + 1, bars.needed(end))]
        if not cuts:
            return []
        first, *others = [self._written(b - a) for a, b in pairwise([start, *cuts, end])]
        goes_on = (
            line.typed_between(note.start, note.start + 1)
            if note.sound.kind is SoundKind.REST
            else "-"
        )
        tail = "".join(f" | {goes_on}{length}" for length in others)
        text = first + line.typed_between(note.end, full_end(note)) + tail
        return [Edit(line.between(pitch_end(line, note), full_end(note)), text)]

    def _written(self, length: Fraction) -> str:
        return "" if length == self._unit else f":{number(length).removeprefix('0')}"


def _bar_after(line: Line, item: syntax.Item, following: syntax.Item | None) -> Edit:
    end = full_end(item)
    touching = following is not None and following.start == end
    return Edit.insert(line.between(end, end).start, " |" + " " * touching)
