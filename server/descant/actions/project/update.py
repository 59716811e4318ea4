"""Merges a song into a project that holds work of its own, and checks the result in memory."""

from collections.abc import Mapping
from functools import cache, cached_property
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.project.lineage import Record
from descant.actions.project.project_file import ProjectFile, Saving
from descant.actions.project.unsaved import SongVersion
from descant.actions.read import is_foreign
from descant.audit.comparing import AuditFindings, Claim, Intended, Spot, altered_on_return, audit
from descant.merge.log import Choices, Side
from descant.merge.records.builds import Build
from descant.merge.records.cuts import SetAside
from descant.merge.records.marks import Marks, marks_between
from descant.merge.records.similarity import are_related
from descant.merge.state import State, state_of_project, state_of_song
from descant.merge.three_way import Merged, Sides, merge, with_project_notes
from descant.merge.tuning.excerpts import is_tuned
from descant.source.file_names import as_file_name
from descant.source.wording import bar_list
from descant.svp import document
from descant.svp.shapes import Json
from descant.svp.writer import NewProject, project_of

_OVERRULED_BLINDLY = (
    "With no record, every note is the text's, even one that was changed in the project."
)


class Update(NamedTuple):
    """The result of merging with one set of choices, and what the check found of it."""

    project: Json
    merged: Merged
    findings: AuditFindings
    is_changed: bool

    @property
    def loses_work(self) -> bool:
        """Whether something that the project had will be only in a backup."""
        findings = self.findings
        return bool(self.merged.log.losses or findings.cut_short or findings.has_unexplained_loss)


class Updater:
    """Reads a project once, and merges a text into copies of it."""

    def __init__(
        self,
        file: ProjectFile,
        version: SongVersion,
        compiled: NewProject,
        project: Json,
        held: State,
    ) -> None:
        self.file, self.version, self._frame = file, version, compiled.frame
        self._project, self.held = project, held
        self.record: Record | None = file.lineage.ancestor(version.song, held)
        self._last = self.record.build if self.record else None
        # None if nothing says which side changed.
        self.base = version.base_in(self._last) if self._last else None
        self.settled: Mapping[str, Side] = self._last.settled if self._last else {}
        self._pulls = file.lineage.editor_pulls(self.record) if self.record else []
        self._is_pull_undone = False
        if self._pulls and self.base:
            self._go_back_before_undone_pull(self.base)
        self._cuts = cache(lambda: file.cuts(self.record))
        self._reread = cache(self._base_as_read_now)

    def _go_back_before_undone_pull(self, base: State) -> None:
        """See to it that undoing an editor's pull is no edit, which a build would pass on."""
        from descant.merge.base.editor_pulls import base_before, is_undone

        # A file that lacks an earlier pull into it was changed back on purpose.
        pulls = (
            pull
            for each in self._pulls
            if (pull := each.build and each.build.pull)
            and (self.version.is_from_editor or each is self.record or not pull.is_saved)
        )
        if undone := next((at for at in pulls if is_undone(at, self.version.song, base)), None):
            self.base, self.settled = base_before(undone, base, self.held), undone.settled
            self._is_pull_undone = True

    @property
    def earlier_pulls(self) -> list[str]:
        """For the next record: the names of those whose pulls may still be undone."""
        return [record.entry.name for record in self._pulls]

    def _base_as_read_now(self) -> State | None:
        """The state of the base's text, which an earlier release may have read otherwise."""
        last = self._last
        if last is None:
            return None
        text = last.other.text if last.other and self.version.is_the_other(last) else last.text
        checked = check(Source.of_text(text, self.file.path), Config(), band=False)
        # Only its voices count, so a style that the configuration adds need not be found.
        score = checked.analysis.score._replace(audio=())
        return state_of_song(score, project_of(score, checked.singers, []))

    @property
    def is_another_song(self) -> bool:
        """Whether the song shares little with the project, and is no rewriting of its own text."""
        parts = self.version.song.parts
        if self.record is not None:
            # A text is rewritten in its place, while another program's file is replaced.
            is_text = not is_foreign(Path(self.file.lineage.song_name))
            if is_text or not self.base or are_related(parts, self.base.parts):
                return False
        return not are_related(parts, self.held.parts)

    @property
    def is_stale(self) -> bool:
        """Whether the project is from before the last build of this song."""
        return bool(self.record and self.file.lineage.has_later_build(self.record))

    @property
    def lacks_a_pull(self) -> bool:
        """Whether the text is from before a pull, or has been changed back since."""
        if self._is_pull_undone:
            return True
        lineage = self.file.lineage
        return bool(self.record and lineage.lacks_pull_after(self.record, self.version.song))

    @property
    def is_unsaved_elsewhere(self) -> bool:
        """Whether the project has edits from an editor's text, and this is the file's."""
        last = self._last
        if not (last and last.other) or self.version.is_from_editor:
            return False
        return self.version.is_the_other(last) != last.other.is_in_editor

    def plan(self, choices: Choices) -> Update:
        """Merge into a copy of the project, and check the result."""
        last, base = self._last, self.base or self._guessed_base(choices)
        if self._is_titled_by_its_file(base):
            base = base._replace(render_name=self.version.song.render_name)
        aside = SetAside(self._cuts, last.returned, last.words) if last else SetAside(self._cuts)
        project = document.copied(self._project)
        sides = Sides(self.held, base, self.version.song, self._frame, self._reread)
        choices = choices._replace(settled={**self.settled, **choices.settled})
        merged = merge(project, sides, choices, aside)
        is_changed = project != self._project
        if merged.log.unsettled or not (is_changed or merged.claims.lifted != merged.claims.laid):
            return Update(project, merged, AuditFindings([], [], [], []), is_changed=False)
        return Update(project, merged, _checked(self._project, project, merged), is_changed)

    def _is_titled_by_its_file(self, base: State) -> bool:
        """Whether the title was and is the file's name, so that a new one is no edit."""
        head = self.record.head if self.record else None
        names = [head.song, self.file.lineage.song_name] if head else []
        titles = [base.render_name, self.version.song.render_name]
        return titles == [as_file_name(PurePosixPath(name).stem) for name in names]

    def _guessed_base(self, choices: Choices) -> State:
        from descant.merge.base import anchors

        guess = anchors.project_as_base if choices.overrules else anchors.text_as_base
        return guess(self.version.song, self._project, self.held)

    @cached_property
    def forced(self) -> Update:
        """The merge that `--force` makes.

        The text wins its conflicts, and only if it has none does it win everywhere.
        """
        overruling = Choices("text", overrules=True)
        if self.base is None:
            update = self.plan(overruling)
            if any(update.merged.log.counts.values()):
                update.merged.log.say(_OVERRULED_BLINDLY)
            return update
        update = self.plan(Choices("text"))
        log = update.merged.log
        has_doubts = any(part.doubts for part in update.merged.base.parts)
        is_behind = log.behind or log.is_tempo_behind or log.is_meter_behind or log.lacks_marks
        return self.plan(overruling) if (is_behind or has_doubts) and not log.conflicts else update

    def saving(self, update: Update, text: str, base: State) -> Saving:
        """What to save, for a text that now agrees with the updated project as `base` says."""
        file, merged = self.file, update.merged
        assert file.data is not None
        other = self.version.other_after(self._last)
        foreign = self._last.foreign_cuts if self._last else ()
        build = Build(text, base, other, merged.returned, merged.words, foreign)
        build = build._replace(earlier_pulls=self.earlier_pulls)
        marks: Marks = {}
        if self._last:
            behind = merged.log.behind
            step = merged.step or with_project_notes(self._last.base, merged.base, behind)
            before, after = step
            if base is not merged.base:
                after = _with_shares_in(base, after)
            projects = (
                [self.held, self.held]
                if any(p.has_shares for p in (*before.parts, *after.parts))
                else []
            )
            earlier: set[int] = set()
            if projects and update.is_changed:
                projects[1] = state_of_project(update.project)
                earlier = file.lineage.recent_marks()
            marks = marks_between(before, after, projects, earlier)
        if not update.is_changed:
            return Saving(file.data, build, self.record, marks)
        return Saving(
            document.dump_over(update.project, file.data),
            build,
            self.record,
            marks,
            loses_work=update.loses_work,
            cut=merged.cut,
            is_cut_tuned=bool(update.findings.set_aside or merged.cut.shells or merged.cut.tempos),
        )


def rebuilt(update: Update, sides: Sides) -> tuple[Update, State]:
    """An update that is followed by the build of the text that a pull made, and the base then."""
    project = document.copied(update.project)
    merged = merge(project, sides, Choices("project"), SetAside())
    if project == update.project:
        return update, merged.base
    first, second = update.findings, _checked(update.project, project, merged)
    findings = second._replace(
        missing=first.missing + second.missing,
        altered_tracks=first.altered_tracks + second.altered_tracks,
        set_aside=first.set_aside,
        cut_short=first.cut_short + second.cut_short,
    )
    return Update(project, update.merged, findings, is_changed=True), merged.base


def _with_shares_in(pulled: State, state: State) -> State:
    """A state with the shares and the tempos that a pull left in the project."""
    laid = {part.key: part for part in pulled.parts}
    parts = [
        part._replace(note_shares=own.note_shares, curve_shares=own.curve_shares)
        for part in state.parts
        for own in [laid.get(part.key, part)]
    ]
    return state._replace(parts=parts, tempos=pulled.tempos if pulled.dips else state.tempos)


def _checked(old: Json, new: Json, merged: Merged) -> AuditFindings:
    log, claimed, cut = merged.log, merged.claims, merged.cut
    intended = Intended(
        starmap(Claim, claimed.of_existing), log.track_changes, claimed.lifted, claimed.laid
    )
    findings = audit(old, new, cut.as_project(), intended)
    if not findings.set_aside:
        # What was drawn over the rests between removed notes has gone with them.
        tuned = (row for row in cut.rows if is_tuned(row.excerpt))
        findings.set_aside.extend(Spot(r.track, n.onset) for r in tuned for n in r.excerpt.written)
    claims = list(starmap(Claim, claimed.of_returning))
    if altered := claims and altered_on_return(
        claimed.returning.as_project(), new, claims, claimed.laid
    ):
        bars = bar_list(log.bar_of(max(onset, 0)) for _, onset, _ in altered)
        log.say(f"Of the tuning that is back, that in {bars} is not all as it was.")
    return findings
