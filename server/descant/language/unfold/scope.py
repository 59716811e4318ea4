"""What a section's lines are read with: its settings, its bars, and the whole song's work."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.notes import Binding, LaidNote
from descant.language.outline import Reading
from descant.language.parse.bar_ranges import BarPlace, BarRange, bar_range
from descant.language.parse.nodes import stated_bar
from descant.language.parse.syntax import Line
from descant.language.unfold.phrases import Phrases
from descant.score.sums import bars_of
from descant.score.time import ZERO, Fraction, beats
from descant.source import limits
from descant.source.diagnostics import Fix, Label, Report, rewrite
from descant.source.text import Span


class UnevenWords(NamedTuple):
    """Words with too many or too few syllables. What to say waits for the voice's language."""

    scope: "Scope"
    voice: str
    notes: Sequence[LaidNote]
    lines: Sequence[Line]
    # The notes that each line was probably meant for, where that can be told.
    shares: Sequence[Sequence[LaidNote]] | None
    # An error elsewhere may be the whole cause.
    is_excused: bool
    # How many more copied notes there are, which `@bar` lines replace.
    replaced: int
    # How many more keep the held vowel that they copy.
    held: int
    # All the notes among which those lie, with the slurs and ties.
    tune: Sequence[LaidNote]
    is_under_its_notes: bool = False


class Work:
    """What the sections of one song share while they are unfolded, and what they find."""

    def __init__(
        self, phrases: Phrases, report: Report, most_items: int = limits.MAX_ITEMS
    ) -> None:
        self.phrases = phrases
        self.report = report
        self.items = limits.Allowance(most_items, limits.TOO_MANY_ITEMS)
        self.bindings: list[Binding] = []
        self.uneven_words: list[UnevenWords] = []
        # Each line with `[…]` or `{…}` on a word, and whether a voice has notes to sing those too.
        self.marks_are_sung: list[tuple[Line, bool]] = []

    def take_uneven_words(self) -> list[UnevenWords]:
        """Hand them over. Left here, they would form a cycle with their scopes."""
        taken, self.uneven_words = self.uneven_words, []
        return taken


class Scope:
    """The section that lines are read in. Beats and bars count from 0 at its first downbeat."""

    def __init__(self, name: str, reading: Reading, work: Work) -> None:
        self.name = name
        self.reading = reading
        self.work = work
        self.report = work.report
        self.bars = bars_of(reading.meter)
        self.timing_known = reading.timing_known

    def bar_name(self, bar: int) -> str:
        name = "the pickup" if bar < 0 else f"bar {bar + 1}"
        return f"{name} of [{self.name}]" if self.name else name

    def bar_name_at(self, beat: Fraction) -> str:
        return self.bar_name(self.bars.at(beat))

    def first_bar(self, line: Line) -> int:
        """The bar that a line states with `@`, or else the first."""
        at = stated_bar(line)
        if at is None:
            return 0
        number = bar_range(at.text).first.bar
        if number > limits.MAX_BARS:
            raise limits.LimitExceeded(limits.TOO_MANY_BARS, line.span(at))
        if number == 0:
            last = bar_range(at.text).last
            mended = BarRange(BarPlace(1), last if last and last.bar else None)
            fix = rewrite(line.span(at), str(mended), sure=False)
            message = "A section's first bar is bar 1."
            self.report.add("bad-value", message, line.span(at), fixes=[fix])
        return max(number - 1, 0)

    def bars_to_reach(self, beat: Fraction, span: Span) -> int:
        bars = self.bars.needed(beat)
        if bars > limits.MAX_BARS:
            raise limits.LimitExceeded(limits.TOO_MANY_BARS, span)
        return bars

    def bar_meant(self, first_bar: int, beat: Fraction) -> int:
        """Guess the bar that a misplaced bar line should end, if checked from `first_bar`."""
        bar = self.bars.at(beat)
        nearer_start = 2 * (beat - self.bars.start(bar)) <= self.bars.length(bar)
        return bar - 1 if bar == first_bar + 1 or (bar > first_bar and nearer_start) else bar

    def report_wrong_bar(
        self,
        first_bar: int,
        beat: Fraction,
        span: Span,
        what: str,
        fixes: Sequence[Fix] = (),
        start: Fraction = ZERO,
    ) -> None:
        """Report a bar line that falls on `beat`. `what` is "notes", "chords" or "points".

        `start` is where their run starts, which may be inside the first bar.
        """
        if not self.timing_known:
            return
        bar = self.bar_meant(first_bar, beat)
        excess = beat - self.bars.start(bar + 1)
        name = self.bar_name(bar)
        rule = f"a bar of {self.bars.meter(bar)} lasts {beats(self.bars.length(bar))}"
        meter_span = self.reading.meter_span
        advice = [] if meter_span else [f"{rule.capitalize()}."]
        if abs(excess) <= Fraction(1, 32) and 1000 % excess.denominator == 0:
            advice.append("A third of a beat is `:1/3`; `:.33` is a little less.")
        self.report.add(
            "long-bar" if excess > 0 else "short-bar",
            f"B{name[1:]} is {beats(abs(excess))} {'too long' if excess > 0 else 'short'}.",
            span,
            f"these {what} last {beats(beat - max(self.bars.start(first_bar), start))}",
            related=[Label(meter_span, rule)] if meter_span else [],
            fixes=fixes,
            help=advice,
        )
