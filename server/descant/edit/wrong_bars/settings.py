"""Mends all the bars of a section at once, with the `unit` or meter that they are written in."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile

from descant.edit.settings import settings_of, state_settings
from descant.edit.wrong_bars.written import Mending, WrittenBar, mending
from descant.language.analysis import Analysis
from descant.language.sections import AnalysedSection
from descant.score.time import Fraction, Meter, written_length
from descant.source.text import Edit

_Fits = Callable[[WrittenBar], bool]

_UNITS = tuple(map(Fraction, ("1/4", "1/3", "1/2", "1", "3/2", "2")))
# By how many bars a setting would mend. One is more likely a slip, and three leave little doubt.
_COSTS = (4.0, 4.0, 0.5, -6.0)


class SettingMendings:
    """For one text. Sections that are written alike share their mending."""

    def __init__(
        self, analysis: Analysis, bars_of: Callable[[AnalysedSection], Sequence[WrittenBar]]
    ) -> None:
        self._analysis, self._bars_of = analysis, bars_of
        self._found: dict[tuple[AnalysedSection, str, str], Mending] = {}

    def of(self, section: AnalysedSection) -> list[Mending]:
        bars = self._bars_of(section)
        found = []
        for name, value, fits in _choices(section, bars):
            if not all(map(fits, bars)):
                continue
            if (section, name, value) not in self._found:
                alike = self._alike(section, name, fits)
                every = (bar for each in alike for bar in self._bars_of(each))
                wrong = (bar for bar in every if fits(bar) and bar.total != bar.meter.length)
                # A bar that is typed again repeats its slip.
                mended = len({tuple(slot.text for slot in bar.slots) for bar in wrong})
                title = f"State `{name}: {value}`, with which every bar here is right"
                cost = _COSTS[min(mended, len(_COSTS) - 1)]
                shared = mending(title, self._stated(alike, name, value), cost)
                self._found |= {(each, name, value): shared for each in alike}
            found.append(self._found[section, name, value])
        return found

    def _alike(self, section: AnalysedSection, name: str, fits: _Fits) -> list[AnalysedSection]:
        """A section and those around it that have its setting, and don't speak against another."""
        sections, old = self._analysis.sections, settings_of(section.reading)[name]

        def is_alike(other: AnalysedSection) -> bool:
            bars = self._bars_of(other)
            agrees = not bars or 2 * sum(map(fits, bars)) > len(bars)
            return agrees and settings_of(other.reading)[name] == old

        place = sections.index(section)
        earlier = list(takewhile(is_alike, reversed(sections[:place])))
        # Only the song's own setting is for earlier sections that have no notes to go by.
        while earlier and len(earlier) < place and not self._bars_of(earlier[-1]):
            earlier.pop()
        return [*earlier[::-1], section, *takewhile(is_alike, sections[place + 1 :])]

    def _stated(self, alike: Sequence[AnalysedSection], name: str, value: str) -> list[Edit]:
        """State a setting for some sections, and keep it from carrying on past them."""
        analysis = self._analysis
        stating = [alike[0], *(each for each in alike[1:] if name in each.written.settings)]
        edits = [edit for each in stating for edit in state_settings(analysis, each, {name: value})]
        later = analysis.sections[analysis.sections.index(alike[-1]) + 1 :]
        following = next((each for each in later if not each.source), None)
        if following and name not in following.written.settings:
            old = settings_of(following.reading)[name]
            edits += state_settings(analysis, following, {name: old})
        return edits


def _choices(
    section: AnalysedSection, bars: Sequence[WrittenBar]
) -> Iterator[tuple[str, str, _Fits]]:
    for unit in _UNITS:
        yield "unit", written_length(unit), partial(_fits_unit, unit)
    if len(section.reading.meter) == 1 and (meter := _meter_of(bars)):
        yield "meter", str(meter), partial(_fits_meter, meter)


def _fits_unit(unit: Fraction, bar: WrittenBar) -> bool:
    plain = sum(slot.stated is None for slot in bar.slots)
    return bar.total + plain * (unit - bar.unit) == bar.meter.length


def _fits_meter(meter: Meter, bar: WrittenBar) -> bool:
    return bar.total == meter.length


def _meter_of(bars: Sequence[WrittenBar]) -> Meter | None:
    """The meter of the first bar's length. It is in eighths if the notes go in threes."""
    total = bars[0].total
    starts = [slot.start for bar in bars for slot in bar.slots]
    in_threes = sum(start % 3 == Fraction(3, 2) for start in starts)
    in_twos = sum(start % 1 == 0 and start % 3 != 0 for start in starts)
    is_compound = total % Fraction(3, 2) == 0 and 2 * in_threes >= max(in_twos, 1)
    denominator = 8 if is_compound or total % 1 else 4
    numerator = total * denominator / 4
    is_usual = numerator.denominator == 1 and 2 <= numerator <= (12 if denominator == 8 else 7)
    return Meter(int(numerator), denominator) if is_usual else None
