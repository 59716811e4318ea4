"""Tools that check and compile a song."""

from pathlib import Path

from descant.actions.build import Built, build, save_and_build, song_and_project
from descant.actions.check import SongHasErrors
from descant.actions.project.project_file import InConflict, WouldOverwrite
from descant.actions.requests import Manner
from descant.mcp import teaching
from descant.mcp.sent_song import TextOrPath
from descant.mcp.song_replies import (
    diagnostics_part,
    facts_part,
    for_a_tool,
    refusal_of_song,
)
from descant.mcp.tool import (
    PROJECT,
    SONG,
    Reply,
    Workspace,
    tool,
)
from descant.source.diagnostics import DescantError, tally


@tool(
    "check_song",
    "reads",
    "Check a song without writing: errors, bars, range, syllables. fix=true returns it mended. "
    f"More notation than compile_song's: {teaching.MORE_NOTATION}",
)
def _check(workspace: Workspace, given: TextOrPath) -> Reply:
    checked = given.song(workspace).read()
    diagnostics = checked.analysis.diagnostics
    problems, found = diagnostics_part(checked, diagnostics)
    facts, counted = facts_part(checked, sections=True)
    where = {"path": str(checked.source.path)} if given.path else {}
    heading = f"{where.get('path', 'The song')} has {tally(diagnostics)}."
    return Reply("\n".join([heading, *problems, *facts]), {**where, **found, **counted})


class Compile(TextOrPath):
    output: str | None = None
    force: bool = False


@tool(
    "compile_song",
    "replaces",
    "Save `text` as a .song and build the .svp `output`, or build a saved `path`. Always send "
    f"fix=true, which mends slips, then check the guesses it lists.\n{teaching.NOTATION}",
)
def _compile(workspace: Workspace, given: Compile) -> Reply:
    named = given.output or given.path
    if not named:
        raise DescantError('send `output`, such as "harbour.svp". The .song is saved beside it')
    song, project = song_and_project(named)
    path = workspace.roots.resolve(project, PROJECT)
    try:
        if given.path:
            return _built(build(given.song(workspace), path, Manner(force=given.force)), None)
        sent = given.song(workspace, workspace.roots.resolve(song, SONG))
        return _built(*save_and_build(sent, path, force=given.force))
    except SongHasErrors as problem:
        found = tally(problem.checked.analysis.diagnostics)
        return refusal_of_song(problem, f"Nothing was written: the song has {found}.")
    except WouldOverwrite as problem:
        advice = "Send another `output`, or if the user agrees force=true, which keeps a backup"
        if isinstance(problem, InConflict) and problem.can_pull:
            advice += ". Or import_song takes the project's version"
        raise DescantError(f"{problem}\n{advice}") from None


def _built(built: Built, song_backup: Path | None) -> Reply:
    checked, project = built.checked, built.path
    diagnostics = checked.analysis.diagnostics
    problems, found = diagnostics_part(checked, diagnostics)
    facts, counted = facts_part(checked, sections=False)
    backups = [str(backup) for backup in (built.backup, song_backup) if backup]
    lines = [f"Built {project} from {checked.source.path}, with {tally(diagnostics)}."]
    if built.band_changed:
        lines.append(f"Rendered the band to {built.band}")
    lines += [f"What it replaced is kept as {backup}" for backup in backups]
    remarks = [f"In the project: {built.merged}, {built.verdict}."] if built.merged else []
    remarks += for_a_tool(built.remarks)
    lines += remarks
    found["remarks"] = remarks
    paths = {
        "song": str(checked.source.path),
        "project": str(project),
        "backups": backups,
        "band": built.band and str(built.band),
    }
    return Reply("\n".join([*lines, *problems, *facts]), {**paths, **found, **counted})


TOOLS = (_compile, _check)
