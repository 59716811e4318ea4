"""Tries fixes on a copy of the text, so that none is offered or applied on trust.

The check that makes a fix knows one place. Only the whole song shows whether the fix breaks a copy
or another voice that shares the line.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from descant.edit.costly_fixes import COSTLY_CODES, CostlyFixes
from descant.edit.differences import edits_between, mover
from descant.edit.fixes import ChosenFix, sure_fixes
from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Span, apply_edits

# The characters that may be analysed to single out those of a song's fixes that would do harm.
MOST_TRIED_TO_APPLY = 1_000_000
# One fix can uncover another: a line's label, and then the count of its syllables.
_MOST_IN_A_CHAIN = 3
# What analysing even the shortest song costs, in characters.
_LEAST_COST = 1000


class _TrialResult(NamedTuple):
    analysis: Analysis
    # Its errors that the text before did not have, or that the fixes were to remove.
    added: Sequence[Diagnostic]
    # A diagnostic that a fix was for is still in its place.
    fails: bool = False
    # The fixes that were applied afterwards, for errors that these uncovered.
    further: Sequence[Fix] = ()


class FixTrials:
    """Tries the fixes of one text, until it has analysed as many characters as it may."""

    def __init__(
        self, analysis: Analysis, reanalyse: Callable[[str], Analysis], most_characters: int
    ) -> None:
        self._analysis = analysis
        self._costly = CostlyFixes(analysis)
        self._reanalyse = reanalyse
        self._trials_left = most_characters // max(len(analysis.index.text), _LEAST_COST)

    def tried(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """The diagnostics with all their fixes that work, and sure only of the harmless ones."""
        done: list[Diagnostic] = []
        waiting: list[Diagnostic] = []
        for found in self._costly.added_to(diagnostics):
            # The last trial is kept for all the rest together.
            if waiting or (found.fixes and len(found.fixes) >= self._trials_left):
                waiting.append(found)
            else:
                done.append(self._with_tried_fixes(found))
        chosen = [(found, fix) for found, fix in sure_fixes(waiting) if fix.sure]
        is_sound = bool(chosen) and self._trials_left > 0 and self._are_harmless(chosen)
        proved = {id(fix) for _, fix in chosen} if is_sound else set()
        for found in waiting:
            fixes = (fix if id(fix) in proved else fix._replace(sure=False) for fix in found.fixes)
            done.append(found._replace(fixes=tuple(fixes)))
        return done

    def to_apply(self, diagnostics: Iterable[Diagnostic]) -> list[ChosenFix]:
        """The guesses, and those sure fixes that can be applied together and leave no new error.

        A guess is applied whatever follows, since it is listed for the user to check.
        """
        chosen = sure_fixes(self._costly.added_to(diagnostics, only_sure=True))
        accepted: list[ChosenFix] = []
        groups = [[(found, fix) for found, fix in chosen if fix.sure]]
        while groups and groups[-1]:
            group = groups.pop()
            if self._are_harmless([*accepted, *group]):
                accepted += group
            elif len(group) > 1 and self._trials_left > 0:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
        harmless = {id(fix) for _, fix in accepted}
        return [(found, fix) for found, fix in chosen if fix.is_guess or id(fix) in harmless]

    def _are_harmless(self, chosen: Sequence[ChosenFix]) -> bool:
        return not self._followed_up(self._trial(self._analysis, chosen)).added

    def _with_tried_fixes(self, found: Diagnostic) -> Diagnostic:
        fixes, advice, harmful = [], [], []
        for fix in found.fixes:
            result = self._trial(self._analysis, [(found, fix)])
            whole = self._followed_up(result) if fix.sure else result
            if whole.further and not whole.added:
                fixes.append(self._joined(fix, whole))
            elif not result.fails:
                fixes.append(fix._replace(sure=fix.sure and not result.added))
                if fix.sure and result.added:
                    advice.append(_on_error_left(result.analysis, result.added[0]))
                elif result.added and found.code in COSTLY_CODES:
                    harmful.append(fixes[-1])
        # Among several ways to the same end, one that breaks something else is not worth offering.
        fixes = [fix for fix in fixes if fix not in harmful] or fixes
        return found._replace(fixes=tuple(fixes), help=(*found.help, *advice))

    def _joined(self, first: Fix, result: _TrialResult) -> Fix:
        """One fix that does all that a chain of them did."""
        edits = edits_between(self._analysis.index, result.analysis.index.text)
        later = [fix.title[0].lower() + fix.title[1:] for fix in result.further]
        if len(later) > 2:
            later[1:] = [f"make {len(later) - 1:,} more fixes"]
        return first._replace(title=", then ".join([first.title, *later]), edits=tuple(edits))

    def _followed_up(self, result: _TrialResult) -> _TrialResult:
        """Go on to mend the errors that a trial uncovered, if each has a sure fix."""
        for _ in range(_MOST_IN_A_CHAIN):
            can_be_mended = all(any(fix.sure for fix in each.fixes) for each in result.added)
            if not result.added or not can_be_mended:
                break
            chosen = sure_fixes(result.added)
            further = [*result.further, *(fix for _, fix in chosen)]
            later = self._trial(result.analysis, chosen, unwanted=result.added)
            result = later._replace(further=further)
        return result

    def _trial(
        self, before: Analysis, chosen: Sequence[ChosenFix], unwanted: Sequence[Diagnostic] = ()
    ) -> _TrialResult:
        """Apply fixes. `unwanted` errors count as added if they stay, as the fixed ones do."""
        self._trials_left -= 1
        edits = [edit for _, fix in chosen for edit in fix.edits]
        after = self._reanalyse(apply_edits(before.index.text, edits))
        if after.refusal:
            return _TrialResult(after, after.errors, fails=True)
        moved = mover(edits)
        to_go = {(at.code, at.primary) for at in (*unwanted, *(found for found, _ in chosen))}
        known = Counter(
            (found.code, after.index.locate(moved(found.primary.span.start))[0])
            for found in before.errors
            if (found.code, found.primary) not in to_go
        )
        added = []
        for found in after.errors:
            place = found.code, after.index.locate(found.primary.span.start)[0]
            known[place] -= 1
            if known[place] < 0:
                added.append(found)
        fails = len(chosen) == 1 and _stays(chosen[0][0], before, after, moved)
        return _TrialResult(after, added, fails)


def _stays(
    found: Diagnostic, before: Analysis, after: Analysis, moved: Callable[[int], int]
) -> bool:
    """Whether a text has no fewer diagnostics of a code than it had, and one in the same place."""
    was, now = (
        [at for at in each.diagnostics if at.code == found.code] for each in (before, after)
    )
    place = Span(*map(moved, found.primary.span))
    return len(now) >= len(was) and any(
        at.primary.span.start <= place.end and place.start <= at.primary.span.end for at in now
    )


def _on_error_left(after: Analysis, error: Diagnostic) -> str:
    line = after.index.locate(error.primary.span.start)[0] + 1
    return f"With the change below, line {line} has an error: {error.message}"
