"""Names the call that keeps what a new project or an export lacks of its song's project."""

from descant.actions.left_behind import LeftBehind
from descant.actions.library import project_of
from descant.actions.read import is_project
from descant.actions.save_as import free_name
from descant.mcp.named_calls import as_sent, call_of
from descant.mcp.tool import Workspace


def with_its_call(workspace: Workspace, left: LeftBehind) -> str:
    song, project, output = (as_sent(workspace, path) for path in left[:3])
    building = call_of("compile_song", path=song, output=project)
    if not is_project(left.output):
        exporting = call_of("export_song", path=project, output=output)
        first = f"{building}, then " if left.is_song_ahead else ""
        return f"{left.sentence} To export the project, call {first}{exporting}."
    advice = f"{left.sentence} To keep that, build into it with {building}"
    if project_of(left.song) != left.project:
        return f"{advice}."
    name = as_sent(workspace, free_name(left.output.with_suffix(".song")))
    copying = call_of("edit_song", path=song, action="save_as", output=name)
    return f"{advice}, or copy song and project with {copying}."
