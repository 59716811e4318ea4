"""Chooses the fixes that are offered for a bar of the wrong length, the likeliest first."""

from functools import cache, cached_property
from operator import attrgetter

from descant.edit.wrong_bars.bar_lines import bar_line_mendings
from descant.edit.wrong_bars.chords import shared_bar_fixes
from descant.edit.wrong_bars.lengths import length_mendings, squeezed
from descant.edit.wrong_bars.likeliest import EXPLAINS, likeliest_mending
from descant.edit.wrong_bars.ranking import RhythmJudge
from descant.edit.wrong_bars.settings import SettingMendings
from descant.edit.wrong_bars.slips import slips
from descant.edit.wrong_bars.written import Mending, WrittenBar, bars_in
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, stated_bar, voice_key
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import Diagnostic, Fix, likely
from descant.source.wording import quoted

_MOST_OFFERED = 3
# Past this, what stands between two bar lines is no bar that was miscounted.
_MOST_SLOTS = 64
# What speaks against the rest that a short bar's check offers.
_A_REST = 0.5

_Neighbours = tuple[WrittenBar | None, WrittenBar, WrittenBar | None]


class BarFixes:
    """For one text. Each section's bars are read once."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._runs = cache(bars_in)
        self._by_place = cache(self._wrong_bars)
        self._settings = cache(SettingMendings(analysis, self._bars_of).of)

    def added_to(self, found: Diagnostic) -> Diagnostic:
        if (shared := self._of_chords_or_dynamics(found)) is not None:
            return found._replace(fixes=tuple(shared))
        if (neighbours := self._bar_of(found)) is None:
            return found
        mendings = self._explanations(found, neighbours)
        is_explained = any(each.cost < EXPLAINS for each in mendings)
        if any(fix.sure for fix in found.fixes) and not is_explained:
            return found
        if sure := [each.fix for each in mendings if each.fix.sure]:
            return found._replace(fixes=(sure[0],))
        own = [fix._replace(sure=False) for fix in found.fixes]
        ranked = [each.fix for each in self._ranked(neighbours[1], mendings, own)]
        return found._replace(fixes=tuple(dict.fromkeys([*ranked[:_MOST_OFFERED], *own])))

    def with_the_likeliest(self, found: Diagnostic) -> Diagnostic:
        """Like `added_to`, with the fix first that was clearly meant, and marked so, if one was."""
        offered, neighbours = self.added_to(found), self._bar_of(found)
        best = next(iter(offered.fixes), None) if neighbours is None else None
        if neighbours:
            bar, following = neighbours[1:]
            own = [fix._replace(sure=False) for fix in found.fixes]
            ranked = self._ranked(bar, self._explanations(found, neighbours), own)
            best = likeliest_mending(bar, following, ranked, self._lacks_a_bar(found, bar))
            if best in own and bar.total > bar.room / 2:
                best = self._held_with_the_others(found, bar) or best
        if best is None:
            return offered._replace(fixes=tuple(fix._replace(sure=False) for fix in offered.fixes))
        same = [fix for fix in offered.fixes if fix.edits == best.edits]
        others = [fix._replace(sure=False) for fix in offered.fixes if fix not in same]
        chosen = [*same, best][0]
        # A rest makes any short bar come out even, so it is never known to be what was left out.
        is_sure = chosen.sure and all(chosen.edits != fix.edits for fix in found.fixes)
        return offered._replace(fixes=(likely(chosen._replace(sure=is_sure)), *others))

    def _held_with_the_others(self, found: Diagnostic, bar: WrittenBar) -> Fix | None:
        """Lengthen a short bar's last note, if all the voices that sing with it hold to its end."""
        section, last = self._analysis.section_at(found.primary.span.start), bar.slots[-1]
        own, place = voice_key(last.line) or "", last.line.span(last.item)
        notes = section.parts[own].notes if own in section.parts else []
        note = next((at for at in notes if place.start <= at.span.start < place.end), None)
        if note is None or bar.excess >= 0 or not last.is_own or last.is_silent:
            return None
        end = section.bars.start(section.bars.at(note.onset) + 1)
        others = (at for key, part in section.parts.items() if key != own for at in part.notes)
        sounding = [at for at in others if at.onset < end + bar.excess <= at.end]
        if not sounding or any(at.end < end or at.doubtful for at in sounding):
            return None
        length = last.length - bar.excess
        longer = last.text_lasting(length, bar.unit)
        title = f"Lengthen {quoted(last.text)} to {quoted(longer)}, as the other voices hold"
        return Fix(title, (last.lasting(length, bar.unit),), sure=False)

    def _of_chords_or_dynamics(self, found: Diagnostic) -> list[Fix] | None:
        line = self._analysis.line_at(found.primary.span.start)
        if line and isinstance(line.statement, syntax.Chords | syntax.Dynamics):
            return shared_bar_fixes(self._analysis, line, found.primary.span)
        return None

    def _bar_of(self, found: Diagnostic) -> _Neighbours | None:
        span = found.primary.span
        neighbours = self._by_place(self._analysis.section_at(span.start)).get(span.end)
        return neighbours if neighbours and len(neighbours[1].slots) <= _MOST_SLOTS else None

    def _explanations(self, found: Diagnostic, neighbours: _Neighbours) -> list[Mending]:
        """The mendings that keep the rhythm as it was meant."""
        section = self._analysis.section_at(found.primary.span.start)
        by_bar_lines = bar_line_mendings(*neighbours, may_add_a_bar=section not in self._numbered)
        return [*slips(neighbours[1]), *self._settings(section), *by_bar_lines]

    def _ranked(self, bar: WrittenBar, known: list[Mending], own: list[Fix]) -> list[Mending]:
        mendings = [*known, *(list(length_mendings(bar, self._judge)) or squeezed(bar))]
        mendings += [Mending(fix, _A_REST * place - 0.1) for place, fix in enumerate(own)]
        return sorted(mendings, key=attrgetter("cost"))

    def _lacks_a_bar(self, found: Diagnostic, bar: WrittenBar) -> bool:
        """Whether the chords of a bar's section last just one bar longer than its voice does."""
        section = self._analysis.section_at(found.primary.span.start)
        run = next(run for run in self._runs(section) if bar in run)
        chords = (line.statement for line in section.written.lines_of(syntax.Chords))
        bar_lines = sum(is_bar_line(item) for each in chords for item in getattr(each, "items", ()))
        return bar_lines == len(run) + 1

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
