"""Writes out the calls that replies and refusals name, and takes the project that is sent."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from descant.actions.library import is_missing, song_of
from descant.actions.read import is_foreign
from descant.mcp.tool import PROJECT, SONG, Workspace
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted, sentence
from descant.svp.document import DamagedProject


def call_of(tool: str, /, **arguments: Any) -> str:
    """A call as a model would write it."""
    written = (
        f"{name}={json.dumps(value, ensure_ascii=False, default=str)}"
        for name, value in arguments.items()
    )
    return f"{tool}({', '.join(written)})"


def as_sent(workspace: Workspace, path: Path) -> str:
    """The shortest way to send a path: from the first root, if it is under that."""
    first = workspace.roots.folders[0]
    short = path.relative_to(first).as_posix() if path.is_relative_to(first) else "~"
    return str(path) if short.startswith("~") else short


def project_path(workspace: Workspace, written: str) -> Path:
    """The project that an argument names. Another kind of file gets the call that suits it."""
    path = Path(written)
    wrong = f"{quoted(path.name)} is no .svp, and this tool takes only projects"
    if path.suffix.lower() in SONG:
        raise DescantError(
            f"{wrong}. {call_of('read_file', path=written)} shows a song, and edit_song changes "
            f"it. {call_of('compile_song', path=written)} builds its project"
        )
    if is_foreign(path):
        making = call_of("export_song", path=written, output=path.with_suffix(".svp"))
        raise DescantError(f"{wrong}. {making} makes one of it")
    return workspace.roots.resolve(written, PROJECT)


@contextmanager
def sent_project(workspace: Workspace, written: str) -> Iterator[Path]:
    """A project to read or change. If it is missing or damaged, the refusal says what to call."""
    path = project_path(workspace, written)
    try:
        yield path
    except DescantError as problem:
        is_damaged = isinstance(problem, DamagedProject)
        if not (is_damaged or is_missing(path)):
            raise
        if song := song_of(path):
            force = {"force": True} if is_damaged else {}
            making = call_of("compile_song", path=as_sent(workspace, song), output=written, **force)
            making += " builds it from its song"
        else:
            overwrite = {"overwrite": True} if is_damaged else {}
            making = (
                f"{call_of('create_svp_project', path=written, **overwrite)} makes an empty one"
            )
        advice = (
            f"If the user agrees, {making}, and keeps a backup"
            if is_damaged
            else f"list_songs() shows the projects, and {making}"
        )
        raise DescantError(f"{sentence(str(problem))} {advice}") from None
