"""Lays each written section: works out what it copies, what it changes, and how long it is."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from descant.language.notes import TIMING, Binding, LaidMark, Part
from descant.language.outline import CopiedRange, Outline, Reading, Stated, WrittenSection
from descant.language.parse import syntax
from descant.language.parse.bar_ranges import bar_range
from descant.language.parse.nodes import runs_of, stated_bar, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.chords import Chart, chord_changes
from descant.language.unfold.costly_steps import CostlySteps
from descant.language.unfold.expression import curves
from descant.language.unfold.expression.curves import CurveRun
from descant.language.unfold.following.counting import count_notes
from descant.language.unfold.scope import Scope, Work
from descant.score.model import ChordChange, Point
from descant.score.sums import plus
from descant.score.swing import STRAIGHT
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import Fix, Label, likely
from descant.source.grouping import grouped
from descant.source.text import Edit
from descant.source.wording import closest, count, did_you_mean

if TYPE_CHECKING:
    from descant.language.unfold.ranges.copied_bars import CopiedBars

T = TypeVar("T")

# A voice and a parameter.
CurveKey = tuple[str, str]
# By voice, and under None for all: the `dynamics:` lines of each section in a chain of copies.
DynamicsLines = Mapping[str | None, tuple[tuple[Line, ...], ...]]


class LaidSection(NamedTuple):
    """A section's parts, chords and curves, in beats from its own first downbeat."""

    written: WrittenSection
    scope: Scope
    # Its own and its source's, but not the song's.
    settings: Mapping[str, Stated]
    # The sections whose lines it is made of, the oldest first.
    layers: tuple[WrittenSection, ...]
    parts: Mapping[str, Part]
    # Of the words that were given out in laying it, so not those that it simply copies.
    bindings: Sequence[Binding]
    chord_runs: Sequence[tuple[Line, ...]]
    curve_runs: Mapping[CurveKey, Sequence[CurveRun]]
    length: int
    chords: Sequence[ChordChange]
    curves: Mapping[CurveKey, Sequence[Sequence[Point]]]
    dynamics_lines: DynamicsLines
    dynamics: Mapping[str | None, Sequence[LaidMark]]
    # What it starts from if it copies only some bars, or copies a section that does. Its lines of
    # chords, curves and dynamics are then those that lie over that.
    copied_bars: "CopiedBars | None" = None

    @property
    def times(self) -> int:
        """How often it is played. Repeating a section with no bars does nothing."""
        return self.written.times if self.length else 1


class SectionPlaying(NamedTuple):
    """One time that a laid section is played."""

    section: LaidSection
    first_bar: int
    start: Fraction
    transposition: int

    @property
    def end(self) -> Fraction:
        return plus(self.start, self.section.scope.bars.start(self.section.length))


def lay_sections(outline: Outline, work: Work, steps: CostlySteps) -> list[LaidSection]:
    """Lay each section in turn, with the settings that those before it leave in force."""
    in_force = Reading().under(outline.opening.settings)
    if not outline.opens_with_music and (bars := outline.opening.settings.get("bars")):
        message = "`bars:` is one section's length, so it goes under a heading."
        work.report.add("misplaced", message, bars.line.whole_span)

    notes = limits.Allowance(limits.MAX_NOTES, limits.TOO_MANY_NOTES)
    length = limits.Allowance(limits.MAX_BARS, limits.TOO_MANY_BARS)
    laid: dict[WrittenSection, LaidSection] = {}
    copied = {written.source for written in outline.headed}
    has_exceptions = outline.has_exceptions
    for written, following in zip_longest(outline.sections, outline.sections[1:]):
        source = laid[written.source] if written.source else None
        reading = source.scope.reading if source else in_force
        if source and written.copied_range:
            reading = reading.after(_range_in(source, written.copied_range).first_bar)
        scope = Scope(written.name, reading.under(written.settings), work)
        if not source and not written.source_lost:
            _report_forgotten_like(written, outline, work)
        # An exception can hold a note on into any later section.
        is_read_again = has_exceptions or written in copied
        section = laid[written] = lay_section(written, source, scope, steps, is_read_again)

        notes.spend(count_notes(section.parts) * written.times, written.span)
        length.spend(section.length * written.times, written.span)
        points = sum(len(stroke) for strokes in section.curves.values() for stroke in strokes)
        items = len(section.chords) + points + len(section.parts)
        work.items.spend(items * written.times, written.span)
        if not section.length and not source and not written.source_lost and not written.lines:
            _warn_of_empty(written, outline, work)
        if source and "key" in written.settings:
            from descant.language.unfold.copied_key import warn_of_unmoved_letters

            warn_of_unmoved_letters(section, source)
        if source and written.namesake:
            from descant.language.unfold.namesakes import warn_of_namesake

            warn_of_namesake(section, source, laid[written.namesake], outline)
        if scope.reading.states_swing and _swings_threes(scope.reading):
            from descant.language.unfold.swung_threes import warn_of_swung_threes

            warn_of_swung_threes(section)
        if written.copied_range:
            from descant.language.unfold.ranges.next_pickup import check_copy

            check_copy(section, following)
        in_force = in_force.past(written, section.length)
    return list(laid.values())


def _swings_threes(reading: Reading) -> bool:
    return reading.swing != STRAIGHT and any(meter.is_compound for meter in reading.meter)


def lay_section(
    written: WrittenSection,
    source: LaidSection | None,
    scope: Scope,
    steps: CostlySteps,
    is_read_again: bool,
) -> LaidSection:
    """Lay one section over the one that it copies. A copy or an exception may read it again."""
    is_cut_here = source is not None and written.copied_range is not None
    if source and written.copied_range:
        source = _cut_from(source, written.copied_range, scope, steps)
    own = {
        name: stated
        for name, stated in written.settings.items()
        if written.heading or name == "bars"
    }
    settings = {**(source.settings if source else {}), **own}
    reads_alike = source is not None and source.scope.reading == scope.reading
    if source and reads_alike and not (written.lines or "bars" in own or is_cut_here):
        return source._replace(written=written, scope=scope, settings=settings, bindings=())

    layers = (*(source.layers if source else ()), written)
    parts = source.parts if source and reads_alike else {}
    copied_bars = source.copied_bars if source else None
    unread = layers[-1:] if reads_alike else layers
    if copied_bars and not reads_alike:
        copied_bars = _copied_bars(copied_bars.whole, copied_bars.taken, scope, steps)
        parts, unread = copied_bars.parts, layers[len(copied_bars.whole.layers) :]
    stands_alone = source is None and not is_read_again
    bound_before = len(scope.work.bindings)
    is_lost = any(layer.source_lost for layer in layers)
    # Under other settings, the copied lines mean something else, and are read anew.
    for layer in unread:
        scope.work.items.spend(len(layer.lines) + 1, written.span)
        parts = steps.parts(scope, layer.lines, parts, is_lost, stands_alone)

    chord_lines = written.lines_of(syntax.Chords)
    kept = kept_under(chord_lines, source.chord_runs if source else [])
    chord_runs = (*kept, *map(tuple, runs_of(chord_lines)))
    curve_runs = _curve_runs(written, source.curve_runs if source else {}, scope)
    chords = copied_bars.chords if copied_bars else ()
    chart = (
        steps.run(Chart, scope, chord_runs, chords) if chord_runs or chords else Chart(scope, ())
    )
    least = copied_bars.length if copied_bars else 0
    length = _length(scope, parts, chart, settings.get("bars"), least)
    if _needs_range_checks(written, parts) and not is_lost:
        from descant.language.unfold.ranges.range_checks import check_ranges

        check_ranges(scope, written.lines, parts, length)
    strokes: dict[CurveKey, Sequence[Sequence[Point]]] = {
        (voice, name): steps.run(curves.strokes, scope, name, runs, length)
        for (voice, name), runs in curve_runs.items()
    }
    for key, copied in copied_bars.curves.items() if copied_bars else ():
        if all(run.is_patch for run in curve_runs.get(key, ())):
            strokes[key] = [*copied, *strokes.get(key, ())]
    dynamics_lines = _dynamics_lines(written, source.dynamics_lines if source else {})
    return LaidSection(
        written,
        scope,
        settings,
        layers,
        parts,
        scope.work.bindings[bound_before:],
        chord_runs,
        curve_runs,
        length,
        steps.run(chord_changes, scope, chart, length) if chart.length else (),
        strokes,
        dynamics_lines,
        _laid_dynamics(scope, dynamics_lines, copied_bars, length, steps),
        copied_bars,
    )


def _range_in(source: LaidSection, written: CopiedRange) -> CopiedRange:
    from descant.language.unfold.ranges.copied_bars import range_in

    return range_in(source, written)


def _cut_from(
    source: LaidSection, written: CopiedRange, scope: Scope, steps: CostlySteps
) -> LaidSection:
    """Make some bars of a section into a source that has no lines of its own to read."""
    bars = _copied_bars(source, _range_in(source, written), scope, steps)
    return source._replace(
        scope=scope,
        settings=bars.settings,
        parts=bars.parts,
        chord_runs=(),
        curve_runs={},
        dynamics_lines={},
        copied_bars=bars,
    )


def _copied_bars(
    whole: LaidSection, taken: CopiedRange, scope: Scope, steps: CostlySteps
) -> "CopiedBars":
    """Cut some bars for a copy, from the section as it is read under that copy's settings."""
    from descant.language.unfold.ranges.copied_bars import cut_bars, reading_of_whole

    read, reading = whole, reading_of_whole(whole, taken, scope.reading)
    if reading != whole.scope.reading:
        again = WrittenSection(whole.written.name, whole.written.heading)
        bound_before = len(scope.work.bindings)
        read = lay_section(again, whole, Scope(again.name, reading, scope.work), steps, True)
        del scope.work.bindings[bound_before:]
    return cut_bars(scope, whole, read, taken)


def _needs_range_checks(written: WrittenSection, parts: Mapping[str, Part]) -> bool:
    windows = (window for part in parts.values() for window in part.windows)
    if any(window.follow.at or window.start is not None for window in windows):
        return True
    stated = (stated_bar(line) for line in written.lines if "@" in line.plain.text)
    return any(at and not bar_range(at.text).is_plain for at in stated)


def kept_under(lines: Sequence[Line], copied: Sequence[T]) -> Sequence[T]:
    """What a copy keeps under its own lines: nothing, unless they start at a `@bar`."""
    return [] if lines and stated_bar(lines[0]) is None else copied


def _curve_runs(
    written: WrittenSection, copied: Mapping[CurveKey, Sequence[CurveRun]], scope: Scope
) -> dict[CurveKey, Sequence[CurveRun]]:
    own: dict[CurveKey, list[Line]] = {}
    for line in written.lines:
        curve = line.statement
        if isinstance(curve, syntax.Curve) and (
            name := curves.parameter_name(line, curve, scope.report)
        ):
            own.setdefault((name_key(curve.voice.text), name), []).append(line)
    runs = dict(copied)
    for key, lines in own.items():
        kept = kept_under(lines, copied.get(key, []))
        is_patch = written.source is not None and stated_bar(lines[0]) is not None
        runs[key] = (*kept, *(CurveRun(tuple(run), is_patch) for run in runs_of(lines)))
    return runs


def _dynamics_lines(written: WrittenSection, copied: DynamicsLines) -> DynamicsLines:
    layers = dict(copied)
    for voice, lines in grouped(written.lines_of(syntax.Dynamics), voice_key).items():
        layers[voice] = (*kept_under(lines, copied.get(voice, ())), tuple(lines))
    return layers


def _laid_dynamics(
    scope: Scope, lines: DynamicsLines, bars: "CopiedBars | None", length: int, steps: CostlySteps
) -> dict[str | None, Sequence[LaidMark]]:
    copied = bars.dynamics if bars else {}
    if not lines and not copied:
        return {}
    from descant.language.unfold.expression.dynamics import laid_marks
    from descant.language.unfold.ranges.copied_expression import CopiedMarks

    return {
        voice: steps.run(
            laid_marks, scope, lines.get(voice, ()), length, copied.get(voice, CopiedMarks())
        )
        for voice in {**copied, **lines}
    }


def _length(
    scope: Scope, parts: Mapping[str, Part], chart: Chart, bars: Stated | None, least: int
) -> int:
    """Find a section's length in bars, and report what does not fit it."""
    needs = {voice: scope.bars.needed(part.end) for voice, part in parts.items()}
    length = max([least, chart.length, *needs.values()])
    if not bars and not chart.length:
        return length
    sure = scope.timing_known and all(
        part.end_known and not any(note.doubtful & TIMING for note in part.notes)
        for part in parts.values()
    )
    if bars and bars.value:
        for voice, part in parts.items():
            if needs[voice] > bars.value and sure:
                message = f"This voice lasts {count(needs[voice], 'bar')}, more than its section."
                stated = Label(
                    bars.line.whole_span, f"the section lasts {count(bars.value, 'bar')}"
                )
                span = part.last_line.body_span
                scope.report.add("section-too-short", message, span, related=[stated])
        # The notes are kept whole even then, so that no overlap follows from the error.
        length = max([bars.value, *needs.values()])
    if sure and not (bars and length != bars.value):
        chart.warn_unless_fits(scope, length)
    return length


def _likely_source(written: WrittenSection, outline: Outline) -> tuple[str | None, list[Fix]]:
    """Guess the `like` that a heading lacks, and make the fix that adds it."""
    earlier = [
        section.name
        for section in outline.headed[:200]
        if section.span < written.span and not section.source and _has_notes(section)
    ]
    named = [name for name in earlier if _kind_of(name) == _kind_of(written.name)]
    meant = named[0] if len(named) == 1 else closest(written.name, earlier)
    edit = Edit.insert(written.span.end, f" like {meant}")
    fix = likely(Fix(f"Copy [{meant}]", (edit,), sure=False), named == [meant])
    return (f"like {meant}", [fix]) if meant else (None, [])


def _kind_of(name: str) -> str:
    """A section's name, less the words that say which of its kind it is: `Final Chorus 2`."""
    return re.sub(r"\b(?:final|last|first|second|third|reprise|repeat)\b|[\W\d_]", "", name.lower())


def _has_notes(section: WrittenSection) -> bool:
    return any(isinstance(line.statement, syntax.Notes | syntax.Follow) for line in section.lines)


def _report_forgotten_like(written: WrittenSection, outline: Outline, work: Work) -> None:
    """Report a section of words alone that is named like an earlier one, as a second verse is."""
    words = written.lines_of(syntax.Lyrics)
    if not words or _has_notes(written) or any(line.guessed for line in words):
        return
    meant, fixes = _likely_source(written, outline)
    if meant:
        message = f"These words have no notes: their section copies none.{did_you_mean(meant)}"
        work.report.add("lyrics-without-notes", message, words[0].body_span, fixes=fixes)


def _warn_of_empty(written: WrittenSection, outline: Outline, work: Work) -> None:
    meant, fixes = _likely_source(written, outline)
    message = f"This section has no notes, chords or `bars:`, and copies none.{did_you_mean(meant)}"
    work.report.add("empty-section", message, written.span, fixes=fixes)
