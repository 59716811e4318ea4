"""The fixes that take too long for a keystroke, and so are worked out when fixes are asked for."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic

if TYPE_CHECKING:
    from descant.edit.fitted_words import WordFixes
    from descant.edit.wrong_bars.bar_fixes import BarFixes

WRONG_BARS = ("long-bar", "short-bar")
# The diagnostics that are completed here.
COSTLY_CODES = (*WRONG_BARS, "lyrics-count")


class CostlyFixes:
    """Completes the diagnostics of one text."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def added_to(self, found: Iterable[Diagnostic], *, only_sure: bool = False) -> list[Diagnostic]:
        """`only_sure` spares the work that can give nothing but suggestions."""
        completed = []
        for each in found:
            if each.code in WRONG_BARS:
                each = self._bars.added_to(each)
            elif each.code == "lyrics-count" and not only_sure:
                each = self._words.added_to(each)
            completed.append(each)
        return completed

    @cached_property
    def _bars(self) -> "BarFixes":
        from descant.edit.wrong_bars.bar_fixes import BarFixes

        return BarFixes(self._analysis)

    @cached_property
    def _words(self) -> "WordFixes":
        from descant.edit.fitted_words import WordFixes

        return WordFixes(self._analysis)
