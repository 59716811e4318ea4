"""Chooses the fixes that are offered for a bar of the wrong length, the likeliest first."""

from functools import cache, cached_property
from operator import attrgetter

from descant.edit.wrong_bars.bar_lines import bar_line_mendings
from descant.edit.wrong_bars.chords import shared_bar_fixes
from descant.edit.wrong_bars.lengths import length_mendings, squeezed
from descant.edit.wrong_bars.ranking import RhythmJudge
from descant.edit.wrong_bars.settings import SettingMendings
from descant.edit.wrong_bars.slips import slips
from descant.edit.wrong_bars.written import Mending, WrittenBar, bars_in
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import stated_bar
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import Diagnostic, likely

_MOST_OFFERED = 3
# Past this, what stands between two bar lines is no bar that was miscounted.
_MOST_SLOTS = 64
# A mending that costs less explains the bar, so that a rest is no longer the one right answer.
_EXPLAINS = -3.0
# What speaks against the rest that a short bar's check offers.
_A_REST = 0.5
# A mending that costs so much less than the next is clearly the likeliest.
_CLEAR = 0.3

_Neighbours = tuple[WrittenBar | None, WrittenBar, WrittenBar | None]


class BarFixes:
    """For one text. Each section's bars are read once."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._runs = cache(bars_in)
        self._by_place = cache(self._wrong_bars)
        self._settings = cache(SettingMendings(analysis, self._bars_of).of)

    def added_to(self, found: Diagnostic) -> Diagnostic:
        span = found.primary.span
        line, section = self._analysis.line_at(span.start), self._analysis.section_at(span.start)
        if line and isinstance(line.statement, syntax.Chords | syntax.Dynamics):
            return found._replace(fixes=tuple(shared_bar_fixes(self._analysis, line, span)))
        neighbours = self._by_place(section).get(span.end)
        if neighbours is None or len(neighbours[1].slots) > _MOST_SLOTS:
            return found
        bar = neighbours[1]
        mendings = [*slips(bar), *self._settings(section)]
        mendings += bar_line_mendings(*neighbours, may_add_a_bar=section not in self._numbered)
        is_explained = any(each.cost < _EXPLAINS for each in mendings)
        if any(fix.sure for fix in found.fixes) and not is_explained:
            return found
        if sure := [each.fix for each in mendings if each.fix.sure]:
            return found._replace(fixes=(sure[0],))
        mendings += list(length_mendings(bar, self._judge)) or squeezed(bar)
        own = [fix._replace(sure=False) for fix in found.fixes]
        mendings += [Mending(fix, _A_REST * place - 0.1) for place, fix in enumerate(own)]
        mendings.sort(key=attrgetter("cost"))
        ranked = [each.fix for each in mendings]
        if len(mendings) == 1 or (mendings and mendings[1].cost - mendings[0].cost >= _CLEAR):
            own = [fix for fix in own if fix != ranked[0]]
            ranked[0] = likely(ranked[0])
        return found._replace(fixes=tuple(dict.fromkeys([*ranked[:_MOST_OFFERED], *own])))

    def _bars_of(self, section: AnalysedSection) -> list[WrittenBar]:
        return [bar for run in self._runs(section) for bar in run]

    def _wrong_bars(self, section: AnalysedSection) -> dict[int, _Neighbours]:
        """By where their diagnostics end. Of several in one phrase, only the first is reported."""
        found: dict[int, _Neighbours] = {}
        for run in self._runs(section):
            for before, bar, after in zip([None, *run], run, [*run[1:], None], strict=False):
                if bar.excess:
                    found.setdefault(bar.reported_at, (before, bar, after))
        return found

    @cached_property
    def _numbered(self) -> set[AnalysedSection]:
        """The sections whose bars are named by number, in themselves or in a copy."""
        found = set()
        for section in reversed(self._analysis.sections):
            written = section.written
            if written.exceptions or written.copied_range or any(map(stated_bar, written.lines)):
                found.add(section)
            if section in found and section.source:
                found.add(section.source)
        return found

    @cached_property
    def _judge(self) -> RhythmJudge:
        return RhythmJudge([bar for each in self._analysis.sections for bar in self._bars_of(each)])
