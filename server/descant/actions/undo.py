"""Takes back the changes that an assistant made to a song or a project, and makes them again."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check_file
from descant.actions.config import Config
from descant.actions.project.way_back import record_return
from descant.actions.read import is_project
from descant.actions.versions import diff_of
from descant.host import files, paths
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.host.undo_steps import Direction, Step, Steps
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import count
from descant.svp.document import MAX_PROJECT_BYTES


class TooFewSteps(DescantError):
    """Fewer steps can be taken than were asked for."""

    def __init__(self, message: str, possible: int) -> None:
        super().__init__(message)
        self.possible = possible


class ChangedElsewhere(TooFewSteps):
    """The next step would also take away a change that no step records, such as the user's."""


class StepsNotMoved(DescantError):
    """Steps were taken and the file is saved, but its store of steps can't be written."""


class Taken(NamedTuple):
    direction: Direction
    # What each step took back or made again, in the order in which they were taken.
    changes: list[str]
    # Of the versions with changes from elsewhere that `force` replaced.
    backups: list[Path]
    undo_steps: int
    redo_steps: int


class Retraced(NamedTuple):
    taken: Taken
    checked: Checked
    diff: str


def record_change(path: Path, change: str, before: bytes | None) -> int:
    """Make a step of what was just saved, under the lock. Returns how many can now be undone.

    `before` is None if there was no file. Any steps are then those of one that is gone.
    """
    now, steps = _bytes_of(path), Steps(path, "undo")
    if now is not None and now != before:
        if before is None:
            steps.clear()
        else:
            steps.push(change, now, before)
        Steps(path, "redo").clear()
    return len(steps)


@contextmanager
def undoable(path: Path, change: str, *others: Path) -> Iterator[None]:
    """Make one step of whatever is saved to a file meanwhile, even by an action that then fails.

    `others` are the files that the action locks too, since all locks are taken in one order.
    """
    with locked(path, *others):
        before = _bytes_of(path)
        try:
            yield
        finally:
            # The action's own outcome must be told, and it keeps a backup of what it replaces.
            with suppress(DescantError):
                record_change(path, change, before)


def _limit_of(path: Path) -> int:
    return MAX_PROJECT_BYTES if is_project(path) else limits.MAX_TEXT_BYTES


def _bytes_of(path: Path) -> bytes | None:
    with suppress(DescantError):
        return files.read(path, _limit_of(path)) if paths.is_file(path) else None
    return None


def retrace(
    song: Path, direction: Direction, wanted: int, config: Config, *, force: bool = False
) -> Retraced:
    """Take some of a song's steps, as `_take_steps` does."""
    with locked(song):
        old = _text_of(song)
        taken, _ = _take_steps(song, direction, wanted, force=force)
        checked = check_file(song, config, None, hints=True)
    return Retraced(taken, checked, diff_of(old, checked.source.decoded.text))


def retrace_project(
    project: Path, direction: Direction, wanted: int, *, force: bool = False
) -> Taken:
    """Take some of a project's steps, as `_take_steps` does."""
    with locked(project):
        taken, steps = _take_steps(project, direction, wanted, force=force)
        # Without this record, the next build still finds the one that fits.
        with suppress(DescantError):
            record_return(project, [step.result for step in steps])
    return taken


def last_change(path: Path) -> str | None:
    """The change of a file that an undo would take back."""
    with suppress(DescantError):
        steps = Steps(path, "undo")
        if paths.is_file(path) and steps and (step := steps.read(0)):
            return step.change
    return None


def _take_steps(
    path: Path, direction: Direction, wanted: int, *, force: bool
) -> tuple[Taken, list[Step]]:
    """Take some steps, all or none, and restore the bytes that they lead to. Hold the lock.

    With `force` they go past changes from elsewhere, and each version that has any is backed up.
    """
    now = files.read(path, _limit_of(path))
    ahead = Steps(path, direction)
    behind = Steps(path, "redo" if direction == "undo" else "undo")
    steps = _next_steps(path, ahead, direction, wanted)
    starts = [now, *(step.result for step in steps[:-1])]
    # A step that the user has already taken by hand replaces nothing.
    foreign = [
        place
        for place, (step, start) in enumerate(zip(steps, starts, strict=True))
        if not step.starts_from(start) and start != step.result
    ]
    if foreign and not force:
        raise ChangedElsewhere(
            f"nothing was changed: {path} was edited by hand or by another program after "
            f"{'the undo of ' if direction == 'redo' else ''}{steps[foreign[0]].change}, "
            f"and this {direction} would take that away too",
            foreign[0],
        )
    files.require_replaceable(path)
    backups = [back_up(path, starts[place]) for place in foreign]
    # The way back is written first, so no text is lost wherever this is cut off.
    with ExitStack() as unless_saved:
        for step, start in zip(steps, starts, strict=True):
            if start != step.result:
                behind.push(step.change, step.result, start)
                unless_saved.callback(behind.withdraw)
        if _bytes_of(path) != now:
            raise DescantError(f"{path} was saved by another program just now. Try again")
        files.save(path, steps[-1].result)
        unless_saved.pop_all()
    try:
        ahead.drop(wanted)
    except DescantError as problem:
        raise StepsNotMoved(
            f"the {direction} is saved in {path}, but is still listed as a step to take: {problem}"
        ) from None
    left = (len(ahead), len(behind)) if direction == "undo" else (len(behind), len(ahead))
    return Taken(direction, [step.change for step in steps], backups, *left), steps


def _next_steps(path: Path, ahead: Steps, direction: Direction, wanted: int) -> list[Step]:
    if not ahead:
        raise TooFewSteps(f"there is nothing to {direction} in {path}", 0)
    if wanted > len(ahead):
        left = count(len(ahead), "step")
        raise TooFewSteps(f"nothing was changed: {path} has only {left} to {direction}", len(ahead))
    steps = []
    for place in range(wanted):
        if (step := ahead.read(place)) is None:
            message = f"nothing was changed: the record of step {place + 1} of {path} is damaged"
            raise TooFewSteps(message, place)
        steps.append(step)
    return steps


def _text_of(song: Path) -> str:
    """A song's text, or none if its bytes are no text, which is a reason to go back."""
    with suppress(DescantError):
        return Source.of_file(song).decoded.text
    return ""
