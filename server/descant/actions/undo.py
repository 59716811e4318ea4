"""Takes back the changes that an assistant made to a song's text, and makes them again."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check_file
from descant.actions.config import Config
from descant.actions.versions import diff_of
from descant.host import files, paths
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.host.undo_steps import Direction, Step, Steps
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import count


class TooFewSteps(DescantError):
    """Fewer steps can be taken than were asked for."""

    def __init__(self, message: str, possible: int) -> None:
        super().__init__(message)
        self.possible = possible


class ChangedElsewhere(TooFewSteps):
    """The next step would also take away a change that no step records, such as the user's."""


class Retraced(NamedTuple):
    direction: Direction
    checked: Checked
    diff: str
    # What each step took back or made again, in the order in which they were taken.
    changes: list[str]
    # Of the texts with changes from elsewhere that `force` replaced.
    backups: list[Path]
    undo_steps: int
    redo_steps: int


def record_change(song: Path, change: str, before: bytes | None) -> int:
    """Make a step of what was just saved, under the lock. Returns how many can now be undone.

    `before` is None if there was no file. Any steps are then those of a song that is gone.
    """
    now, steps = _bytes_of(song), Steps(song, "undo")
    if now is not None and now != before:
        if before is None:
            steps.clear()
        else:
            steps.push(change, now, before)
        Steps(song, "redo").clear()
    return len(steps)


@contextmanager
def undoable(song: Path, change: str, *others: Path) -> Iterator[None]:
    """Make one step of whatever is saved to a song meanwhile, even by an action that then fails.

    `others` are the files that the action locks too, since all locks are taken in one order.
    """
    with locked(song, *others):
        before = _bytes_of(song)
        try:
            yield
        finally:
            # The action's own outcome must be told, and it keeps a backup of a text it replaces.
            with suppress(DescantError):
                record_change(song, change, before)


def _bytes_of(song: Path) -> bytes | None:
    with suppress(DescantError):
        return files.read(song, limits.MAX_TEXT_BYTES) if paths.is_file(song) else None
    return None


def retrace(
    song: Path, direction: Direction, wanted: int, config: Config, *, force: bool = False
) -> Retraced:
    """Take some steps, all or none, and restore the bytes that they lead to.

    With `force` they go past changes from elsewhere, and each text that has any is backed up.
    """
    with locked(song):
        now = files.read(song, limits.MAX_TEXT_BYTES)
        ahead = Steps(song, direction)
        behind = Steps(song, "redo" if direction == "undo" else "undo")
        steps = _next_steps(song, ahead, direction, wanted)
        starts = [now, *(step.result for step in steps[:-1])]
        # A step that the user has already taken by hand replaces nothing.
        foreign = [
            place
            for place, (step, start) in enumerate(zip(steps, starts, strict=True))
            if not step.starts_from(start) and start != step.result
        ]
        if foreign and not force:
            raise ChangedElsewhere(
                f"nothing was changed: {song} was edited by hand or by another program after "
                f"{'the undo of ' if direction == 'redo' else ''}{steps[foreign[0]].change}, "
                f"and this {direction} would take that away too",
                foreign[0],
            )
        files.require_replaceable(song)
        old = _text_of(song)
        backups = [back_up(song, starts[place]) for place in foreign]
        # The way back is written first, so no text is lost wherever this is cut off.
        for step, start in zip(steps, starts, strict=True):
            if start != step.result:
                behind.push(step.change, step.result, start)
        if _bytes_of(song) != now:
            raise DescantError(f"{song} was saved by another program just now. Try again")
        files.save(song, steps[-1].result)
        ahead.drop(wanted)
        checked = check_file(song, config, None, hints=True)
    left = (len(ahead), len(behind)) if direction == "undo" else (len(behind), len(ahead))
    diff = diff_of(old, checked.source.decoded.text)
    return Retraced(direction, checked, diff, [step.change for step in steps], backups, *left)


def _next_steps(song: Path, ahead: Steps, direction: Direction, wanted: int) -> list[Step]:
    if not ahead:
        raise TooFewSteps(f"there is nothing to {direction} in {song}", 0)
    if wanted > len(ahead):
        left = count(len(ahead), "step")
        raise TooFewSteps(f"nothing was changed: {song} has only {left} to {direction}", len(ahead))
    steps = []
    for place in range(wanted):
        if (step := ahead.read(place)) is None:
            message = f"nothing was changed: the record of step {place + 1} of {song} is damaged"
            raise TooFewSteps(message, place)
        steps.append(step)
    return steps


def _text_of(song: Path) -> str:
    """A song's text, or none if its bytes are no text, which is a reason to go back."""
    with suppress(DescantError):
        return Source.of_file(song).decoded.text
    return ""
