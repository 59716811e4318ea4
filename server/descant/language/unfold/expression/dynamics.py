"""Lays a section's `dynamics:` lines over its bars."""

import re
from collections.abc import Sequence
from itertools import pairwise

from descant.language.notes import LaidMark
from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, runs_of, stated_bar
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import DYNAMICS_FORMS
from descant.language.unfold.expression.curves import split_pickup
from descant.language.unfold.ranges.copied_expression import CopiedMarks
from descant.language.unfold.ranges.stated_ranges import bar_after, report_too_many_bars
from descant.language.unfold.scope import Scope
from descant.language.unfold.shared_bars import HOLDS, BarItem, InBar, SharedBars, shared_lengths
from descant.score.model import DYNAMIC_MARKS, HAIRPINS
from descant.score.time import ONE, ZERO, Fraction
from descant.source.diagnostics import Fix
from descant.source.text import Edit
from descant.source.wording import count, quoted

# What other notations write, the mark for it, and whether that means just the same.
_OTHER_MARKS = (
    ("fade(?:-?out)?|niente|silence", "pp", False),
    (r"cresc(endo)?\.?|<+", "<", True),
    (r"(decresc(endo)?|decr|dim(inuendo)?)\.?|>+", ">", True),
    (r"pianissimo", "pp", True),
    (r"piano", "p", True),
    (r"mezzo-?piano", "mp", True),
    (r"mezzo-?forte", "mf", True),
    (r"forte", "f", True),
    (r"fortissimo", "ff", True),
    (r"ppp+", "pp", False),
    (r"fff+", "ff", False),
    (r"soft|quiet", "p", False),
    (r"m|medium|normal", "mf", False),
    (r"loud", "f", False),
    (r"s?f+p+", "f >", False),
    (r"[sr]f+z?|fz", "f", False),
)


class _MarkRun(SharedBars[str]):
    """Lines of dynamics that run on from one another.

    The last lines, if they have no bar line, share the beats that are left before the bar `until`.
    """

    noun, error = "mark", "bad-dynamics"
    may_open_with_a_hold = True

    def __init__(self, scope: Scope, lines: Sequence[Line], until: int) -> None:
        super().__init__(scope, scope.first_bar(lines[0]))
        self.pickup: list[LaidMark] = []
        unbarred: list[tuple[Line, Sequence[BarItem]]] = []
        for line in lines:
            assert isinstance(line.statement, syntax.Dynamics)
            may_pick_up = line is lines[0] and not self.first_bar
            written = self._items_of(line, line.statement.items)
            early, items = split_pickup(scope, line, written, may_pick_up)
            self._pick_up(line, early)
            if not any(map(is_bar_line, items)):
                unbarred += [(line, items)] if items else []
                continue
            for each in (*unbarred, (line, items)):
                self._fill_bars(*each)
            unbarred = []
        self._spread(unbarred, scope.bars.start(until) - self._position)

    def check_range(self, first_line: Line) -> None:
        """Report marks after the range. One may stand on its last bar line, for a hairpin."""
        closes = (
            len(self.bars) > 1 and len(self.bars[-1]) == 1 and self.bars[-2][-1].value in HAIRPINS
        )
        needed = self.first_bar + len(self.bars) - closes
        report_too_many_bars(self._scope, first_line, needed, "marks")

    def _pick_up(self, line: Line, items: Sequence[syntax.Timed]) -> None:
        beat = -sum((item.length or ONE for item in items), ZERO)
        for item in items:
            end = beat + (item.length or ONE)
            if item.value.text not in HOLDS and (mark := self._value_of(line, item.value)):
                self.pickup.append(LaidMark(beat, mark, line.span(item.value), end))
            beat = end

    def _spread(self, lines: Sequence[tuple[Line, Sequence[BarItem]]], room: Fraction) -> None:
        timed = []
        for line, items in lines:
            for item in items:
                if isinstance(item, syntax.Timed):
                    timed.append((line, item))
                elif isinstance(item, syntax.Mark):
                    message = "`%` repeats a bar, so its line needs bar lines."
                    self._scope.report.add(self.error, message, line.span(item))
        marks = [item for _, item in timed]
        # With no room left, a mark lies at the section's end or past it.
        lengths = shared_lengths(marks, room) or [item.length or ONE for item in marks]
        for (line, item), length in zip(timed, lengths, strict=True):
            self._sound(line, item, length)

    def _value_of(self, line: Line, word: syntax.Word) -> str | None:
        if word.text in DYNAMIC_MARKS or word.text in HAIRPINS:
            return word.text
        meant, is_same = _mark_meant(word.text.lower())
        advice = [DYNAMICS_FORMS]
        if meant == "f" and word.text.lower()[0] in "srf" and not is_same:
            advice.append("To stress one note, write `{accent}` after it.")
        code = "other-notation" if is_same else self.error
        message = f"{quoted(word.text)} is not a mark."
        span = line.span(word)
        self._scope.report.add_misspelt(
            code, message, span, meant, sure=is_same, is_likely=True, help=advice
        )
        return meant and meant.split()[0]


def _mark_meant(text: str) -> tuple[str | None, bool]:
    if text.rstrip(".") in DYNAMIC_MARKS:
        return text.rstrip("."), True
    found = (each[1:] for each in _OTHER_MARKS if re.fullmatch(each[0], text))
    return next(found, (None, False))


def laid_marks(
    scope: Scope, layers: Sequence[Sequence[Line]], length: int, copied: CopiedMarks
) -> list[LaidMark]:
    """Lay one voice's marks, or the shared ones, in a section of some bars.

    `layers` has the lines of each section that it is made of, over any `copied` marks. A later run
    replaces the bars that it covers. One mark may stand on the last bar line, for a hairpin to
    lead to.
    """
    if layers and stated_bar(layers[0][0]) is None:
        copied = CopiedMarks()
    by_bar: dict[int, Sequence[InBar[str]]] = {
        bar: items for bar, items in enumerate(copied.bars) if items
    }
    marks = list(copied.pickup)
    for lines in layers:
        runs = runs_of(lines)
        firsts = sorted({length, *(scope.first_bar(run[0]) for run in runs)})
        next_first = dict(pairwise(firsts))
        for run in runs:
            stated_end = bar_after(scope, run[0])
            until = stated_end or next_first.get(scope.first_bar(run[0]), 0)
            laid = _MarkRun(scope, run, min(until, length))
            if stated_end:
                laid.check_range(run[0])
            scope.work.items.spend(len(laid.bars), run[0].whole_span)
            by_bar.update(enumerate(laid.bars, laid.first_bar))
            if not laid.first_bar:
                marks = laid.pickup

    for bar, items in sorted(by_bar.items()):
        start, whole = scope.bars.start(bar), scope.bars.length(bar)
        ends = [*(each.place for each in items[1:]), ONE]
        for (place, mark, span, held), end in zip(items, ends, strict=True):
            if held and marks and marks[-1].mark == mark:
                marks[-1] = marks[-1]._replace(end=start + end * whole)
            elif mark and not (held and bar >= length):
                marks.append(LaidMark(start + place * whole, mark, span, start + end * whole))
    return _within(scope, marks, length)


def _within(scope: Scope, marks: list[LaidMark], length: int) -> list[LaidMark]:
    """Drop the marks that lie past a section's end, with a warning."""
    end = scope.bars.start(length)
    inside = [each for each in marks if each.beat < end]
    inside += [each for each in marks if each.beat == end and each.mark in DYNAMIC_MARKS]
    if len(inside) < len(marks) and scope.timing_known:
        lost = marks[len(inside) :]
        section = f"[{scope.name}]" if scope.name else "the section"
        message = (
            f"This mark lies past the end of {section}, which lasts {count(length, 'bar')}, "
            "so it is left out."
        )
        fix = Fix(
            "Remove the marks past the end",
            tuple(dict.fromkeys(Edit(each.span, "-") for each in lost)),
            sure=False,
        )
        scope.report.add("dynamics-fit", message, lost[0].span, fixes=[fix])
    return [each._replace(end=min(each.end, end)) for each in inside]
