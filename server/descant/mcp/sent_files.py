"""Takes the file that a call names. A wrong or a missing one gets the call that would work."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from descant.actions.library import is_missing, song_of
from descant.actions.read import is_foreign, is_project, require_file
from descant.mcp.named_calls import as_sent, call_of
from descant.mcp.tool import PROJECT, SONG, Workspace
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted, sentence
from descant.svp.document import DamagedProject


def sent_file(workspace: Workspace, written: str, suffixes: Collection[str]) -> Path:
    """The file to read, for a tool that takes those with these suffixes."""
    named = Path(written)
    if named.suffix.lower() not in suffixes and (way := _way_with(workspace, written)):
        raise DescantError(f"{quoted(named.name)} is refused, as it is not for this tool. {way}")
    path = workspace.roots.resolve(written, suffixes)
    try:
        require_file(path)
    except DescantError as problem:
        advice = "list_songs() shows the songs and projects"
        raise DescantError(f"{sentence(str(problem))} {advice}") from None
    return path


def _way_with(workspace: Workspace, written: str) -> str:
    """The call that suits a song, a project or another program's file."""
    path = Path(written)
    if path.suffix.lower() in SONG:
        return (
            f"{call_of('read_file', path=written)} shows a song, and edit_song changes it. "
            f"{call_of('compile_song', path=written)} builds its project"
        )
    if is_project(path) and (song := song_of(workspace.roots.resolve(written, PROJECT))):
        return f'Send its song, path="{as_sent(workspace, song)}"'
    if is_project(path) or is_foreign(path):
        return f"{call_of('import_song', path=written)} makes a .song of it"
    return ""


def _project_path(workspace: Workspace, written: str) -> Path:
    """The project that an argument names. Another kind of file gets the call that suits it."""
    path = Path(written)
    wrong = f"{quoted(path.name)} is no .svp, and this tool takes only projects"
    if path.suffix.lower() in SONG:
        raise DescantError(f"{wrong}. {_way_with(workspace, written)}")
    if is_foreign(path):
        making = call_of("export_song", path=written, output=path.with_suffix(".svp"))
        raise DescantError(f"{wrong}. {making} makes one of it")
    return workspace.roots.resolve(written, PROJECT)


@contextmanager
def sent_project(workspace: Workspace, written: str) -> Iterator[Path]:
    """A project to read or change. If it is missing or damaged, the refusal says what to call."""
    path = _project_path(workspace, written)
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
