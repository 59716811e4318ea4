"""Mends all of a song that has a clear reading, for a writer who asks for that."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.build import Built, save_and_build
from descant.actions.check import Checked, Source, check_untried, fix_trials, with_tried_fixes
from descant.actions.config import Config
from descant.actions.meant_singers import better_singers, described_singers
from descant.actions.project.project_file import ProjectFile, read_project_bytes
from descant.actions.read import SongInput
from descant.edit.differences import edits_between, mover
from descant.edit.fitted_words import stranded_warnings
from descant.edit.fixes import ChosenFix, apart
from descant.edit.guesses.changes import Change, change_by, with_words_as_sung
from descant.edit.guesses.choosing import rounds_of_fixes
from descant.edit.guesses.kept import Written
from descant.edit.guesses.repeated_backing import SHORT_BACKING
from descant.edit.guesses.whole_lines import is_misread
from descant.host.locks import locked
from descant.source.diagnostics import DescantError, Diagnostic, Fix, Label
from descant.source.text import Span, apply_edits

# The characters that may be analysed, and what even the shortest song counts for.
_MOST_ANALYSED, _LEAST_COST = 600_000, 5000
_MOST_TRIED = 60_000
_FEWEST_TRIALS = 8


class Mended(NamedTuple):
    given: Checked
    checked: Checked
    # In the order of the text.
    changes: Sequence[Change]
    # The work that mending may take ran out, so errors may be left that have a clear reading.
    is_cut_short: bool = False

    def errors_as_given(self) -> Checked:
        """The text as it was given, with each error that mending leaves in its place there."""
        index, given = self.checked.analysis.index, self.given.analysis
        edits = edits_between(index, given.index.text)
        moved = mover(edits)

        def placed(span: Span) -> Span:
            return Span(*map(moved, span))

        def is_as_given(span: Span) -> bool:
            return given.text_of(placed(span)) == index.text[slice(*span)]

        def as_given(found: Diagnostic) -> Diagnostic:
            primary, *related = (
                Label(placed(span), text) for span, text in (found.primary, *found.related)
            )
            fixes = [
                fix._replace(edits=tuple(at._replace(span=placed(at.span)) for at in fix.edits))
                for fix in found.fixes
                if all(is_as_given(edit.span) for edit in fix.edits)
            ]
            return found._replace(primary=primary, related=tuple(related), fixes=tuple(fixes))

        errors = [as_given(found) for found in self.checked.analysis.errors]
        return self.given._replace(analysis=given.with_diagnostics(errors))


class NotMended(DescantError):
    """Errors remain that have no clear reading. It carries them for a front end to show."""

    def __init__(self, mended: Mended) -> None:
        super().__init__("the song has errors with no clear fix, so nothing was written")
        self.mended = mended


class MendedBuild(NamedTuple):
    mended: Mended
    built: Built
    # Of the song that the mended one replaced.
    backup: Path | None


def mend(given: Checked, config: Config, project: Path | None) -> Mended:
    """Apply the sure fixes and the likeliest ones, if they keep each word and pitch. Unsaved.

    Where the song's `project` holds someone's work, only errors are mended, as they have heard it.
    """
    if given.analysis.refusal:
        return Mended(given, given, [])
    only_errors = project is not None and _has_work_of_its_own(project, given.source)
    mender = _Mender(check_untried(given.source, config, hints=True), config, only_errors)
    while any(mender.applies(chosen) for chosen in mender.rounds()):
        pass
    if not mender.changes:
        return Mended(given, _with_stranded_words(given), [], mender.is_spent)
    changes = sorted(mender.changes, key=lambda change: change.offset)
    changes = with_words_as_sung(changes, mender.checked.analysis)
    checked = with_tried_fixes(mender.checked, config, hints=True)
    return Mended(given, _with_stranded_words(checked), changes, mender.is_spent)


def _with_stranded_words(checked: Checked) -> Checked:
    """Warn of the words that mending leaves on the wrong side of a rest."""
    analysis = checked.analysis
    if not (analysis.ok and (warnings := list(stranded_warnings(analysis)))):
        return checked
    found = sorted([*analysis.diagnostics, *warnings], key=lambda each: each.primary.span.start)
    return checked._replace(analysis=analysis.with_diagnostics(found))


def _has_work_of_its_own(project: Path, song: Source) -> bool:
    try:
        data = read_project_bytes(project)
    except DescantError:
        # A build says what is wrong with it, and a check need not care.
        return True
    return (
        bool(data) and not ProjectFile(project, data, song.path, song.decoded.text).lineage.is_plain
    )


def mend_and_build(song: SongInput, project: Path, *, force: bool) -> MendedBuild:
    """Mend a song, save it and build it. Raises NotMended, and writes nothing, if errors remain."""
    with locked(song.path, project):
        mended = mend(song.read(), song.config, project)
        if not mended.checked.analysis.ok:
            raise NotMended(mended)
        return MendedBuild(mended, *save_and_build(mended.checked, project, force=force))


def _only_adds_lines(fix: Fix) -> bool:
    return all(span.start == span.end and "\n" in text for span, text in fix.edits)


class _Mender:
    """A song as it is mended so far."""

    def __init__(self, checked: Checked, config: Config, only_errors: bool) -> None:
        self.checked = checked
        self.changes: list[Change] = []
        self._config, self._only_errors = config, only_errors
        self._written = Written.of(checked.analysis, is_misread)
        size = max(len(checked.analysis.index.text), _LEAST_COST)
        self._trials_left = max(_MOST_ANALYSED // size, _FEWEST_TRIALS)
        # Fixes that failed, by their titles and the text that they were for.
        self._failed: set[tuple[str, str]] = set()
        self._seen = {checked.analysis.index.text}

    @property
    def is_spent(self) -> bool:
        return self._trials_left <= 0

    def rounds(self) -> Iterator[list[ChosenFix]]:
        """The fixes that could be applied next, the most pressing first."""
        analysis = self.checked.analysis
        if not self.is_spent:
            trials = fix_trials(self.checked, self._config, _MOST_TRIED)
            yield described_singers(self.checked, self._config, only_errors=self._only_errors)
            yield from rounds_of_fixes(analysis, trials.to_apply, only_errors=self._only_errors)
            if analysis.ok and not self._only_errors:
                yield from better_singers(self.checked, self._config)

    def applies(self, chosen: Sequence[ChosenFix]) -> bool:
        """Apply as many of some fixes as are sound together. False if that is none."""
        waiting = apart(each for each in chosen if self._key(each) not in self._failed)
        groups, accepted, result = [waiting] if waiting else [], list[ChosenFix](), None
        while groups and not self.is_spent:
            group = groups.pop()
            if tried := self._tried([*accepted, *group]):
                accepted, result = [*accepted, *group], tried
            elif len(group) > 1:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
            else:
                self._failed.add(self._key(group[0]))
        if result:
            self._take(accepted, *result)
        return result is not None

    def _key(self, chosen: ChosenFix) -> tuple[str, str]:
        index = self.checked.analysis.index
        return chosen[1].title, index.line(index.locate(chosen[0].primary.span.start)[0])

    def _tried(self, chosen: Sequence[ChosenFix]) -> tuple[Checked, Written] | None:
        self._trials_left -= 1
        before = self.checked.analysis
        text = apply_edits(before.index.text, [edit for _, fix in chosen for edit in fix.edits])
        if text in self._seen:
            return None
        checked = check_untried(self.checked.source.with_text(text), self._config, hints=True)
        after, written = checked.analysis, Written.of(checked.analysis, is_misread)
        repeats = all(found.code == SHORT_BACKING for found, _ in chosen)
        is_kept = self._written.is_kept_in(written, may_gain_notes=repeats)
        if after.refusal or (before.ok and not after.ok) or not is_kept:
            return None
        return checked, written

    def _take(self, chosen: Sequence[ChosenFix], checked: Checked, written: Written) -> None:
        index = self.checked.analysis.index
        # These leave their own line as it is, so one that did not work would be made without end.
        self._failed |= {self._key(each) for each in chosen if _only_adds_lines(each[1])}
        moved = mover([edit for _, fix in chosen for edit in fix.edits])
        self.changes = [change._replace(offset=moved(change.offset)) for change in self.changes]
        self.changes += [change_by(found, fix, index, moved) for found, fix in chosen]
        self.checked, self._written = checked, written
        self._seen.add(checked.analysis.index.text)
