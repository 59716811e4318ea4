"""edit_song's undo and redo of a project, and what they mean for its song."""

from pathlib import Path

from descant.actions.build import project_beside
from descant.actions.library import song_of
from descant.actions.undo import Taken, last_change
from descant.mcp.named_calls import call_of
from descant.mcp.tool import Reply
from descant.source.wording import count, first_few

_FORCED_BUILD = "forced build"
_MOST_NAMED = 8


def build_step(tool: str, *, force: bool) -> str:
    """What a build is called as a step of its project."""
    return f"{tool}'s {_FORCED_BUILD if force else 'build'}"


def steps_part(taken: Taken, path: Path) -> tuple[str, dict[str, object]]:
    """The steps that were taken in a song or a project, in a sentence and as data."""
    changes = taken.changes
    verb, field = ("Undid", "undone") if taken.direction == "undo" else ("Redid", "redone")
    state = (
        f"{verb} {first_few(changes, _MOST_NAMED)} in {path}. "
        f"{count(taken.undo_steps, 'step')} left to undo, and {taken.redo_steps} to redo."
    )
    return state, {
        field: changes,
        "undo_steps": taken.undo_steps,
        "redo_steps": taken.redo_steps,
        "backups": list(map(str, taken.backups)),
    }


def project_reply(taken: Taken, project: Path) -> Reply:
    state, data = steps_part(taken, project)
    notices = [
        *(f"The project with the changes from elsewhere is kept as {at}" for at in taken.backups),
        "If it is open in Synthesizer V, reopen it without saving.",
    ]
    step = ""
    if song := song_of(project):
        notices.append("Only the project is restored, and not its song's text or a band's audio.")
        step = (
            "The next compile_song applies any edits of the text that the project lacks. "
            f"list_songs() says which is ahead, and "
            f"{call_of('edit_song', path=song, action=taken.direction)} changes the text."
        )
    data |= {"path": str(project), "notices": notices}
    return Reply("\n".join([state, *notices]), data, next_step=step)


def way_to_undo_project(song: Path, *, only_forced: bool = False) -> list[str]:
    """The call that takes back the last change of a song's project, if there is one."""
    project = project_beside(song)
    change = last_change(project)
    if not change or (only_forced and not change.endswith(_FORCED_BUILD)):
        return []
    lost = ", and only that brings back tuning that it replaced" if only_forced else ""
    return [f"{call_of('edit_song', path=project, action='undo')} takes back {change}{lost}."]
