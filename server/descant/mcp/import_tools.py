"""Tools that turn other files into notation."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from descant.actions import read as covers
from descant.actions.check import SongHasErrors, Source
from descant.actions.import_song import import_cover, import_project, project_as_text
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.pull import pull
from descant.mcp.song_replies import diagnostics_part, for_a_tool, shortened_diff
from descant.mcp.tool import PROJECT, SONG, Arguments, Index, Reply, Tool, Workspace
from descant.source.diagnostics import DescantError

_TEXT = (*SONG, ".txt", ".lrc")
_PAGE_CHARACTERS = 18_000
_SONG_CHARACTERS = 12_000


class ReadFile(Arguments):
    path: str
    offset: Index = 0


def _page(whole: str, start: int, size: int) -> tuple[str, int | None]:
    page = whole[start : start + size]
    if start + len(page) == len(whole) or not page:
        return page, None
    page = page[: page.rfind("\n") + 1] or page
    return page, start + len(page)


def _as_text(workspace: Workspace, path: Path) -> str:
    if not covers.is_foreign(path):
        return project_as_text(path).text
    checked, remarks = covers.read_cover(path, workspace.config)
    comments = [f"# {' '.join(remark.split())}\n" for remark in for_a_tool(remarks)]
    return "".join(comments) + checked.source.decoded.text


def _read(workspace: Workspace, given: ReadFile) -> Reply:
    path = workspace.roots.resolve(given.path, {*_TEXT, *PROJECT, *covers.SUFFIXES})
    if path.suffix.lower() in _TEXT:
        whole, encoding = Source.of_file(path).decoded
        more = "" if encoding.codec == "utf-8" else f"\n[The file is read as {encoding.name}.]"
    else:
        whole, more = _as_text(workspace, path), ""
    page, next_offset = _page(whole, given.offset, _PAGE_CHARACTERS)
    if next_offset is not None:
        more += f"\n[For the rest, send offset={next_offset}.]"
    if path.suffix.lower() in PROJECT and os.path.exists(song := path.with_suffix(".song")):
        more += f"\n[This is worked out from the notes. The song as it was written is {song}.]"
    return Reply(page + more, {"path": str(path), "text": page, "next_offset": next_offset})


class ImportSong(Arguments):
    path: str
    output: str | None = None
    track: str | None = None
    encoding: str | None = None


def _import(workspace: Workspace, given: ImportSong) -> Reply:
    path = workspace.roots.resolve(given.path, (*PROJECT, *covers.SUFFIXES))
    song = workspace.roots.resolve(given.output or str(path.with_suffix(".song")), SONG)
    if covers.is_foreign(path):
        return _import_cover(workspace, path, song, given)
    if given.track or given.encoding:
        raise DescantError("`track` and `encoding` are for files other than .svp")
    if os.path.exists(song):
        return _pull(workspace, path, song)
    checked, remarks, _ = import_project(path, song, workspace.config)
    return _written(checked.source, for_a_tool(remarks), _build_back(path), path)


def _import_cover(workspace: Workspace, path: Path, song: Path, given: ImportSong) -> Reply:
    tracks = given.track.split(",") if given.track else ()
    try:
        checked, remarks, _ = import_cover(
            path, song, workspace.config, encoding=given.encoding, tracks=tracks
        )
    except WouldOverwrite as problem:
        raise DescantError(f"{problem}. Send another output") from None
    advice = "Change it with edit_song, and build it with compile_song."
    return _written(checked.source, for_a_tool(remarks), advice, None)


def _written(song: Source, remarks: Sequence[str], advice: str, project: Path | None) -> Reply:
    page, next_offset = _page(song.decoded.text, 0, _SONG_CHARACTERS)
    lines = [f"Wrote {song.path}.", *remarks, advice, page]
    lines += [f"[For the rest, call read_file with offset={next_offset}.]"] * bool(next_offset)
    data: dict[str, Any] = {
        "song": str(song.path),
        "project": project and str(project),
        "remarks": remarks,
    }
    data |= {"pulled": False, "text": page, "next_offset": next_offset}
    return Reply("\n".join(lines), data)


def _build_back(project: Path) -> str:
    return f"Change it with edit_song; compile_song(path, output={project}) then keeps the tuning."


def _pull(workspace: Workspace, project: Path, song: Path) -> Reply:
    try:
        _, diff, remarks, backup, _ = pull(song, project, workspace.config)
    except SongHasErrors as problem:
        problems, found = diagnostics_part(problem.checked, problem.checked.analysis.diagnostics)
        heading = f"{song} exists, and its errors must be mended before the project is pulled."
        return Reply("\n".join([heading, *problems]), found, is_error=True)
    diff, remarks = shortened_diff(diff), for_a_tool(remarks)
    state = f"Pulled the project's changes into {song}." if diff else f"{song} is up to date."
    data = {"song": str(song), "project": str(project), "pulled": True, "remarks": remarks}
    text = "\n".join(filter(None, [state, *remarks, diff, _build_back(project)]))
    return Reply(text, {**data, "diff": diff, "backup": backup and str(backup)})


TOOLS: list[Tool[Any]] = [
    Tool("read_file", "Read lyrics, or any song file as notation.", ReadFile, _read, "reads"),
    Tool(
        "import_song",
        "Write an .svp, UST, MIDI, MusicXML, VOCALOID or lyrics file as a .song. An .svp builds "
        "back with its tuning; if its song exists, changes are pulled.",
        ImportSong,
        _import,
        "replaces",
    ),
]
