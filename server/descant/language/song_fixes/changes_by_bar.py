"""Writes the `tempo:` or `meter:` line for changes that are given by bar, as in `tempo@7: 60`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from descant.language.outline import value_of
from descant.language.parse import syntax
from descant.language.parse.bar_ranges import BarPlace, BarRange, bar_range
from descant.language.parse.parser import with_terminals
from descant.language.parse.syntax import Line
from descant.language.parse.tree_builder import beats_of
from descant.language.sections import AnalysedSection
from descant.language.song_fixes.ramps import RAMP
from descant.language.unfold.ranges.copied_expression import tempo_between
from descant.language.unfold.settings import Pace, SettingReader
from descant.score.time import (
    DEFAULT_BPM,
    FASTEST_BPM,
    SLOWEST_BPM,
    ZERO,
    Bars,
    Fraction,
    written_length,
)
from descant.source.diagnostics import Diagnostic, Fix, Report
from descant.source.text import Edit

if TYPE_CHECKING:
    from descant.language.analysis import Analysis

_SETTING = r"(?i)(?P<name>tempo|meter) *(?P<at><AT>)? *: *(?P<value>.*)"
_STEADY = r"(?i)(?P<first><NUMBER>)(?P<length><LENGTH>)?(?: *bpm)?"
_FROM_THE_TEMPO_BEFORE = r"(?i)(?:[-=]*>|→|(?:rit|rall|accel)[a-z]*\.? +(?:to +)?) *(<NUMBER>)"
_MOST_CHANGES = 64


class _Stated(NamedTuple):
    """One of a section's lines for a setting."""

    line: Line
    bars: BarRange | None
    value: str


class _Change(NamedTuple):
    start: Fraction
    # None for one that lasts until the next.
    end: Fraction | None
    # None for a ramp from the tempo then in force.
    bpm: float | None
    ramp_to: float | None


class CountedFixes:
    """Makes the fix that all of a section's lines for one setting share, and only once."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._fix_in = cache(partial(_fix_in, analysis))

    def added_to(self, found: Diagnostic) -> Diagnostic:
        """A `bad-value` error, with that fix if it is about such a line."""
        line = self._analysis.line_at(found.primary.span.start)
        name, own = _stated_on(line) if line else ("", None)
        if own is None or not (own.bars or (name == "tempo" and "|" in own.value)):
            return found
        fix = self._fix_in(self._analysis.section_at(own.line.offset), name)
        return found._replace(fixes=(fix,)) if fix else found


def _fix_in(analysis: Analysis, section: AnalysedSection, name: str) -> Fix | None:
    every = [each for theirs, each in map(_stated_on, section.body) if each and theirs == name]
    write = _tempo_line if name == "tempo" else _meter_line
    written = write(analysis, section, every) if len(every) <= _MOST_CHANGES else None
    if written is None:
        return None
    text, is_sure = f"{name}: {written[0]}", written[1]
    edits = [Edit(each.line.whole_span, "" if at else text) for at, each in enumerate(every)]
    title = f"Write `{text}`" + (f" as the one `{name}:` line here" if every[1:] else "")
    return Fix(title, tuple(edits), is_sure, is_likely=True)


def _stated_on(line: Line) -> tuple[str, _Stated | None]:
    is_setting = isinstance(line.statement, syntax.Setting)
    found = is_setting and with_terminals(_SETTING).fullmatch(line.plain.text, *line.extent)
    if not found:
        return "", None
    bars = bar_range(found["at"]) if found["at"] else None
    return found["name"].lower(), _Stated(line, bars, found["value"])


def _meter_line(
    analysis: Analysis, section: AnalysedSection, every: Sequence[_Stated]
) -> tuple[str, bool] | None:
    length = section.length or analysis.score.bar_count()
    meters = [str(each) for each in section.reading.meter]
    ranged = [(each.bars, each.value) for each in every if each.bars]
    for stated, value in sorted(ranged, key=lambda each: each[0].first.bar):
        first, last = stated
        new = [each.strip() for each in value.strip("| ").split("|")]
        has_beats = any(place.beat for place in stated if place)
        if has_beats or not 0 < first.bar <= (last or first).bar <= length:
            return None
        meters += meters[-1:] * ((last or first).bar + 1 - len(meters))
        if last:
            bars = last.bar - first.bar + 1
            meters[first.bar - 1 : last.bar] = (new + new[-1:] * bars)[:bars]
        else:
            meters[first.bar - 1 :] = new
    return " | ".join(meters), False


def _tempo_line(
    analysis: Analysis, section: AnalysedSection, every: Sequence[_Stated]
) -> tuple[str, bool] | None:
    """The value of the line, and whether nothing else can have been meant."""
    if not section.reading.timing_known or not analysis.score.sections:
        return None
    bars, end = _bars_of(analysis, section)
    known = _tempo_without(analysis, section, every)
    steps = known or [Pace(DEFAULT_BPM, None, None)]
    changes = [change for each in every if each.line.guessed for change in _changes(each, bars)]
    readable = sorted(filter(None, changes), key=lambda change: change.start)
    if not 0 < len(readable) == len(changes) <= _MOST_CHANGES:
        return None
    if not all(0 <= each.start < end for each in readable):
        return None
    if known is None and (readable[0].start or readable[0].bpm is None):
        return None
    is_sure, untils = True, [*(each.start for each in readable[1:]), end]
    for (start, stated_end, bpm, ramp_to), until in zip(readable, untils, strict=False):
        stop = until if stated_end is None else min(stated_end, until)
        if stop <= start:
            return None
        bpm = tempo_between(steps, start, None)[0].bpm if bpm is None else bpm
        if not all(
            SLOWEST_BPM <= each <= FASTEST_BPM for each in (bpm, ramp_to) if each is not None
        ):
            return None
        # A steady tempo for some bars gives way to the old one. A ramp stays where it arrives.
        returns = ramp_to is None and stop < until
        later = tempo_between(steps, stop, None) if returns else [Pace(ramp_to or bpm, None, None)]
        steps = [*_filling(steps, start), Pace(bpm, ramp_to, stop - start), *later]
        is_sure = is_sure and not returns and (ramp_to is None or stated_end is not None)
    return _written(steps), is_sure


def _bars_of(analysis: Analysis, section: AnalysedSection) -> tuple[Bars, Fraction]:
    """The bars that a `tempo:` line counts in, and where they end: its section's or the song's."""
    if section.length:
        return section.bars, section.bars.start(section.length)
    score = analysis.score
    first = score.sections[0]
    meters = [(max(bar - first.first_bar, 0), meter) for bar, meter in score.meters]
    return Bars(meters), ZERO if section.written.heading else score.end - first.start


def _tempo_without(
    analysis: Analysis, section: AnalysedSection, every: Sequence[_Stated]
) -> Sequence[Pace] | None:
    """The steps of a section but for its faulty lines. None if they come from a faulty one too."""
    for line, _, _ in every:
        assert isinstance(line.statement, syntax.Setting)
        if not line.guessed and (own := SettingReader(line, line.statement, Report()).read()):
            return tuple(own)
    if section.source and "tempo" in section.source.settings:
        copied = value_of(section.source.settings, "tempo")
        start = section.source.bars.start(section.first_copied_bar)
        return tempo_between(copied, start, None) if copied else None
    # The last line before it runs on.
    opening, sections = analysis.sections[0], analysis.sections
    for earlier in reversed(sections[: sections.index(section)]):
        settings = earlier.written.settings if earlier is opening else earlier.settings
        if "tempo" in settings:
            since = earlier.playings[-1].start if earlier.playings else earlier.start
            since = analysis.score.sections[0].start if earlier is opening else since
            steps = value_of(settings, "tempo")
            return tempo_between(steps, section.start - since, None) if steps else None
    return [Pace(DEFAULT_BPM, None, None)]


def _changes(stated: _Stated, bars: Bars) -> Iterator[_Change | None]:
    """The changes that a faulty line asks for. None stands for one that can't be read."""
    first, last = stated.bars or BarRange(BarPlace(1))
    if not first.bar or (last and not last.bar):
        yield None
    elif "|" not in stated.value:
        yield _change(stated.value, first.start(bars), last and last.end(bars))
    else:
        for bar, text in enumerate(stated.value.strip("| ").split("|"), first.bar - 1):
            if text.strip() not in ("", "-", "%"):
                change = _change(text.strip(), bars.start(bar), None)
                is_ramp = change and change.ramp_to and not change.end
                yield change._replace(end=bars.start(bar + 1)) if change and is_ramp else change


def _change(text: str, start: Fraction, end: Fraction | None) -> _Change | None:
    if found := with_terminals(_FROM_THE_TEMPO_BEFORE).fullmatch(text):
        return _Change(start, end, None, float(found[1]))
    ramp = with_terminals(f"(?i){RAMP}").fullmatch(text)
    if found := ramp or with_terminals(_STEADY).fullmatch(text):
        end = start + beats_of(found["length"].lstrip(": ")) if found["length"] else end
        return _Change(start, end, float(found["first"]), float(ramp["last"]) if ramp else None)
    return None


def _filling(steps: Sequence[Pace], end: Fraction) -> list[Pace]:
    """The steps before a beat, with the last tempo held until then."""
    kept = [step for step in tempo_between(steps, ZERO, end) if step.length]
    left = end - sum(step.length or ZERO for step in kept)
    return [*kept, Pace(steps[-1].ramp_to or steps[-1].bpm, None, left)] if left else kept


def _written(steps: Sequence[Pace]) -> str:
    """Write steps, of which the last has no length, as briefly as they can be."""
    joined: list[Pace] = []
    for step in steps:
        before = joined[-1] if joined else None
        is_steady = before and not (before.ramp_to or step.ramp_to)
        if before and before.length and is_steady and before.bpm == step.bpm:
            joined[-1] = step._replace(length=step.length and before.length + step.length)
        else:
            joined.append(step)
    if joined[1:] and joined[-1] == (joined[-2].ramp_to, None, None):
        joined.pop()
    return " ".join(
        f"{bpm:.9g}"
        + (f">{ramp_to:.9g}" if ramp_to else "")
        + (f":{written_length(length)}" if length else "")
        for bpm, ramp_to, length in joined
    )
