"""Takes for each diagnostic the suggestion that is clearly the likeliest, if one is."""

from collections.abc import Iterator

from descant.edit.costly_fixes import COSTLY_CODES, CostlyFixes
from descant.edit.fixes import ChosenFix
from descant.language.analysis import Analysis


def likeliest(analysis: Analysis) -> Iterator[list[ChosenFix]]:
    """The guesses, a round at a time. A round's faults can cause those of the later ones.

    A line that can't be read spoils its bars, a wrong bar the words, and any error a warning.
    """
    costly = CostlyFixes(analysis)
    rounds = (
        [found for found in analysis.errors if found.code not in COSTLY_CODES],
        [found for found in analysis.errors if found.code in COSTLY_CODES[:2]],
        [found for found in analysis.errors if found.code == "lyrics-count"],
        [found for found in analysis.diagnostics if found.severity != "error"],
    )
    for faults in rounds:
        chosen = []
        for found in costly.added_to(faults):
            # A sure fix is still here if it brings another error to light.
            is_error = found.severity == "error"
            fixes = (fix for fix in found.fixes if fix.is_likely or (fix.sure and is_error))
            chosen += [(found, fix) for fix in fixes][:1]
        yield chosen
