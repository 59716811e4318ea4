"""Lays a section's chords over its bars."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, stated_bar
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line
from descant.language.unfold.scope import Scope
from descant.score.chords import COMMON_QUALITIES, Chord, chord_of, split_root
from descant.score.model import ChordChange
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import Fix
from descant.source.text import Edit, Span
from descant.source.wording import closest, count, quoted

_ChartItem = syntax.Timed | syntax.Mark | syntax.Broken


class _ChordInBar(NamedTuple):
    # As a fraction of the bar, so that a bar can repeat under another meter.
    place: Fraction
    chord: Chord | None
    span: Span
    # It goes on from the chord before, and is not struck again.
    held: bool


class _ChordRun:
    """Lines of chords that run on from one another."""

    def __init__(self, scope: Scope, lines: Sequence[Line]) -> None:
        self._scope = scope
        self.span = lines[0].body_span
        self.repeats = stated_bar(lines[0]) is None
        self.first_bar = scope.first_bar(lines[0])
        self.bars: list[list[_ChordInBar]] = []
        self.sure = True
        self._position = scope.bars.start(self.first_bar)
        for line in lines:
            self._read(line)

    def _read(self, line: Line) -> None:
        assert isinstance(line.statement, syntax.Chords)
        items = self._without_commas(line, line.statement.items)
        self._scope.work.items.spend(len(items), line.whole_span)
        self.sure = self.sure and not line.guessed and not line.parsed.broken
        if not any(map(is_bar_line, items)):
            for item in self._without_dashes(line, items):
                self._fill_bar(line, [item], closed=False)
            return
        bar: list[_ChartItem] = []
        for index, item in enumerate(items):
            if not is_bar_line(item):
                bar.append(item)
            elif bar:
                self._fill_bar(line, bar, closed=True)
                bar = []
            elif index and self.bars:
                last = self.bars[-1][-1]
                self._place(last.chord, self._room(), last.span, held=True)
        if bar:
            self._fill_bar(line, bar, closed=False)

    def _without_commas(self, line: Line, items: Sequence[_ChartItem]) -> Sequence[_ChartItem]:
        read, edits = list(items), []
        for index, item in enumerate(items):
            if isinstance(item, syntax.Timed) and item.value.text[-1] in ",;":
                text, start, end = item.value
                read[index] = item._replace(value=syntax.Word(text[:-1], start, end - 1))
                edits.append(Edit(line.between(end - 1, end), ""))
        if edits:
            fix = Fix("Remove the commas", tuple(edits))
            message = "Only spaces and bar lines stand between chords."
            self._scope.report.add("other-notation", message, edits[0].span, fixes=[fix])
        return read

    def _without_dashes(self, line: Line, items: Sequence[_ChartItem]) -> Sequence[_ChartItem]:
        """Report and drop the dashes of `C - G - Am`, which as holds would double each chord."""
        is_dash = [line.plain.text[item.start : item.end] == "-" for item in items]
        if len(items) < 3 or is_dash != [False, True] * (len(items) // 2) + [False]:
            return items
        fix = Fix("Write bar lines", tuple(Edit(line.span(dash), "|") for dash in items[1::2]))
        message = "Bar lines stand between chords, as in `C | G | Am`."
        self._scope.report.add("other-notation", message, line.body_span, fixes=[fix])
        return items[::2]

    def _room(self) -> Fraction:
        """How many beats are left of the bar."""
        bars = self._scope.bars
        return bars.start(bars.at(self._position) + 1) - self._position

    def _fill_bar(self, line: Line, items: Sequence[_ChartItem], closed: bool) -> None:
        """Place the chords of one bar, which is `closed` if a bar line follows them."""
        scope, bars = self._scope, self._scope.bars
        span = line.between(items[0].start, items[-1].end)
        first_bar, room = bars.at(self._position), self._room()
        if not all(isinstance(item, syntax.Timed) for item in items):
            self._repeat_bar(items, span, room == bars.length(first_bar))
            return
        chords = [item for item in items if isinstance(item, syntax.Timed)]
        stated = sum((chord.length or ZERO for chord in chords), ZERO)
        sharing = sum(chord.length is None for chord in chords)
        end = self._position + stated
        if sharing and stated >= room:
            where = scope.bar_name(first_bar)
            message = f"The lengths fill {where}, and leave no time for a chord."
            if scope.timing_known:
                scope.report.add("long-bar", message, span)
        elif closed and not sharing and bars.start(bars.at(end)) != end:
            scope.report_wrong_bar(first_bar, end, span, "chords")
        else:
            for chord in chords:
                self._sound(line, chord, chord.length or (room - stated) / sharing)
            return
        self._place(None, room, span, held=False)

    def _repeat_bar(self, items: Sequence[_ChartItem], span: Span, on_bar_line: bool) -> None:
        if len(items) == 1 and isinstance(items[0], syntax.Mark) and self.bars and on_bar_line:
            first, *others = self.bars[-1]
            self.bars.append([first._replace(held=False), *others])
            self._scope.work.items.spend(len(others), span)
            self._position += self._room()
            return
        if not any(isinstance(item, syntax.Broken) for item in items):
            message = "`%` repeats the bar before it, so it stands alone in a bar after another."
            self._scope.report.add("bad-chord", message, span)
        self._place(None, self._room(), span, held=False)

    def _sound(self, line: Line, item: syntax.Timed, length: Fraction) -> None:
        symbol, span = item.value.text, line.span(item.value)
        if symbol in ("-", "/") and self.bars:
            self._place(self.bars[-1][-1].chord, length, span, held=True)
            return
        chord = chord_of(symbol, self._scope.reading.key)
        if chord is None and not terminal("NO_CHORD").fullmatch(symbol):
            meant, message = self._meant(symbol), f"{quoted(symbol)} is not a chord."
            sure = meant is not None and symbol.startswith(meant)
            advice = ["A chord looks like `G`, `Em7`, `Csus4`, `D/F#` or `V7`."]
            self._scope.report.add_misspelt(
                "bad-chord", message, span, meant, sure=sure, help=advice
            )
        self._place(chord, length, span, held=False)

    def _meant(self, symbol: str) -> str | None:
        key = self._scope.reading.key
        if "-" in symbol and all(chord_of(part, key) for part in symbol.split("-")):
            return symbol.replace("-", " | ")
        root, quality = split_root(symbol)
        near = {"minor": "m", "major": ""}.get(quality.lower(), closest(quality, COMMON_QUALITIES))
        return None if near is None or not root else root + near

    def _place(self, chord: Chord | None, length: Fraction, span: Span, held: bool) -> None:
        bars = self._scope.bars
        start, end = self._position, (self._position + length).limit_denominator(10**30)
        for bar in range(bars.at(start), self._scope.bars_to_reach(end, span)):
            if bar - self.first_bar == len(self.bars):
                self.bars.append([])
            place = max(start - bars.start(bar), ZERO) / bars.length(bar)
            self.bars[-1].append(_ChordInBar(place, chord, span, held or bars.start(bar) > start))
        self._position = end


class Chart:
    """A section's chords. The first run repeats to fill it, and each `@bar` run lies over that."""

    def __init__(self, scope: Scope, runs: Sequence[Sequence[Line]]) -> None:
        self.runs = [run for lines in runs if (run := _ChordRun(scope, lines)).bars]
        self.length = max((run.first_bar + len(run.bars) for run in self.runs), default=0)
        self.sure = all(run.sure for run in self.runs)

    def warn_unless_fits(self, scope: Scope, length: int) -> None:
        if not self.runs or not self.sure:
            return
        first = self.runs[0]
        uneven = len(self.runs) == 1 and first.repeats and length % len(first.bars)
        if uneven or self.length > length:
            section = f"[{scope.name}]" if scope.name else "the section"
            outcome = "are cut short" if self.length > length else "stop part-way through a repeat"
            lengths = f"{count(self.length, 'bar')} and {section} {length:,}"
            message = f"The chords last {lengths}, so they {outcome}."
            scope.report.add("chords-fit", message, first.span)


def chord_changes(scope: Scope, chart: Chart, length: int) -> list[ChordChange]:
    """Play a chart through a section of some bars."""
    by_bar: dict[int, list[_ChordInBar]] = {}
    for run in chart.runs:
        last = length if run.repeats else min(length, run.first_bar + len(run.bars))
        for bar in range(run.first_bar, last):
            by_bar[bar] = run.bars[(bar - run.first_bar) % len(run.bars)]

    changes: list[ChordChange] = []
    for bar, chords in sorted(by_bar.items()):
        scope.work.items.spend(len(chords), chords[0].span)
        start, whole = scope.bars.start(bar), scope.bars.length(bar)
        if len(chords) == 1 and not chords[0].held and not chords[0].place:
            changes.append(ChordChange(start, whole, chords[0].chord, chords[0].span))
            continue
        ends = [each.place for each in chords[1:]] + [Fraction(1)]
        for each, end in zip(chords, ends, strict=True):
            duration = (end - each.place) * whole
            if each.held and changes and changes[-1].chord == each.chord:
                changes[-1] = changes[-1]._replace(duration=changes[-1].duration + duration)
            else:
                changes.append(
                    ChordChange(start + each.place * whole, duration, each.chord, each.span)
                )
    return changes
