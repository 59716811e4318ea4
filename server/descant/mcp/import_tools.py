"""Tools that turn other files into notation."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from pydantic import Field

from descant.actions.check import SongHasErrors
from descant.actions.import_song import (
    TEXT_SUFFIXES,
    Imported,
    as_notation,
    import_or_pull,
    song_for,
)
from descant.actions.import_tracks import import_into
from descant.actions.lyric_input import LYRIC_SUFFIXES, LyricInput
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.pull import Pulled
from descant.actions.read import SongInput, foreign_suffixes, is_project
from descant.actions.undo import undoable
from descant.mcp.named_calls import call_of
from descant.mcp.sent_files import sent_file
from descant.mcp.song_replies import for_a_tool, in_tool_words, refusal_of_song, shortened_diff
from descant.mcp.tool import (
    NUMBER,
    PAGE_CHARACTERS,
    PROJECT,
    SONG,
    Arguments,
    Index,
    Reply,
    Workspace,
    size_in_reply,
    tool,
)
from descant.score.time import FASTEST_BPM, SLOWEST_BPM
from descant.source.diagnostics import DescantError

_SONG_CHARACTERS = 12_000


class ReadFile(Arguments):
    path: str
    offset: Index = 0


def _page(whole: str, start: int, size: int) -> tuple[str, int | None]:
    """Whole lines of a text from an offset, and the offset of the next page if there is one."""
    page = whole[start : start + size]
    # As data, a quote or a line's end takes two characters, and a control character six.
    while (taken := size_in_reply(page)) > size:
        page = page[: len(page) * size // taken]
    if start + len(page) == len(whole) or not page:
        return page, None
    page = page[: page.rfind("\n") + 1] or page
    return page, start + len(page)


@tool("read_file", "reads", "Read lyrics, or any song file as notation.")
def _read(workspace: Workspace, given: ReadFile) -> Reply:
    path = sent_file(workspace, given.path, {*TEXT_SUFFIXES, *PROJECT, *foreign_suffixes()})
    found = as_notation(path, workspace.config)
    comments = [f"# {' '.join(remark.split())}\n" for remark in _remarks(found.remarks)]
    page, next_offset = _page("".join(comments) + found.text, given.offset, PAGE_CHARACTERS)
    notices = []
    if found.encoding.codec != "utf-8":
        notices.append(in_tool_words(found.encoding.remark()))
    if next_offset is not None:
        notices.append(f"For the rest, send offset={next_offset}.")
    if found.song:
        notices.append(
            f"This is worked out from the notes. The song as it was written is {found.song}."
        )
    data = {
        # The text's first line is the file's own.
        "summary": " ".join([f"Read {path}.", *notices]),
        "path": str(path),
        "text": page,
        "next_offset": next_offset,
    }
    return Reply("\n".join([page, *(f"[{notice}]" for notice in notices)]), data)


class ImportSong(Arguments):
    path: str
    output: str | None = None
    track: str | None = None
    encoding: str | None = None
    lyrics: str | None = None
    into: str | None = None
    tempo: Annotated[float, Field(ge=SLOWEST_BPM, le=FASTEST_BPM), NUMBER] | None = None


@tool(
    "import_song",
    "replaces",
    "Write an .svp, UST, MIDI, MusicXML, ABC, VOCALOID or lyrics file as a .song. An .svp builds "
    "back with its tuning; if its song exists, changes are pulled. `lyrics` "
    "(words or a file) are fitted to its tune. `into` adds its tracks to a song.",
)
def _import(workspace: Workspace, given: ImportSong) -> Reply:
    path = sent_file(workspace, given.path, (*PROJECT, *foreign_suffixes()))
    song = workspace.roots.resolve(given.output or str(song_for(path)), SONG)
    tracks = given.track.split(",") if given.track else ()
    sent = SongInput(
        path, workspace.config, encoding=given.encoding, tracks=tracks, tempo=given.tempo
    )
    if given.lyrics:
        sent = sent._replace(lyrics=LyricInput(_lyrics(workspace, given.lyrics), given.encoding))
    if given.into:
        if given.output:
            raise DescantError("send `into` to add to a song, or `output` for a new one, not both")
        return _add_tracks(sent, workspace.roots.resolve(given.into, SONG))
    try:
        with (
            undoable(song, f"import_song's pull from {path.name}", path),
            undoable(path, "import_song's update") if is_project(path) else nullcontext(),
        ):
            done = import_or_pull(sent, song)
    except SongHasErrors as problem:
        heading = f"{song} exists, and its errors must be mended before the project is pulled."
        return refusal_of_song(problem, heading)
    except WouldOverwrite as problem:
        raise DescantError(f"{problem}. Send another output") from None
    if isinstance(done, Pulled):
        return _pulled(done, path)
    return _imported(done, path if is_project(path) and given.tempo is None else None)


def _add_tracks(sent: SongInput, song: Path) -> Reply:
    try:
        with undoable(song, f"import_song's tracks from {sent.path.name}"):
            done = import_into([sent], song)
    except SongHasErrors as problem:
        return refusal_of_song(problem, f"The errors of {song} must be mended first.")
    names, remarks = ", ".join(done.voices), _remarks(done.remarks)
    state = f"Added {names} to {song}." if names else f"{song} is left as it is."
    data = {"song": str(song), "voices": list(done.voices), "remarks": remarks}
    backup = done.backup and str(done.backup)
    advice = "Build it with compile_song." if names else ""
    return Reply("\n".join([state, *remarks]), {**data, "backup": backup}, next_step=advice)


def _lyrics(workspace: Workspace, sent: str) -> Path | str:
    """The file that an argument names, or else the words that it is."""
    is_file = "\n" not in sent and sent.lower().endswith(LYRIC_SUFFIXES)
    return workspace.roots.resolve(sent, LYRIC_SUFFIXES) if is_file else sent


def _remarks(remarks: Sequence[str]) -> list[str]:
    """Remarks on another program's file, the only kind that a tool can give an encoding."""
    return for_a_tool([each.replace("--encoding", "import_song's encoding") for each in remarks])


def _imported(done: Imported, project: Path | None) -> Reply:
    song, remarks = done.checked.source, _remarks(done.remarks)
    if done.problems:
        remarks.append(f"The text has {done.problems}. check_song shows more.")
    room = max(PAGE_CHARACTERS - size_in_reply(remarks), _SONG_CHARACTERS // 10)
    page, next_offset = _page(song.decoded.text, 0, min(room, _SONG_CHARACTERS))
    advice = "Change it with edit_song, and build it with compile_song."
    advice = _build_back(song.path, project) if project else advice
    if next_offset:
        advice = f"For the rest of its text, call read_file with offset={next_offset}. {advice}"
    data = {
        "song": str(song.path),
        "project": project and str(project),
        "remarks": remarks,
        "pulled": False,
        "text": page,
        "next_offset": next_offset,
    }
    return Reply("\n".join([f"Wrote {song.path}.", *remarks, page]), data, next_step=advice)


def _build_back(song: Path, project: Path) -> str:
    building = call_of("compile_song", path=song, output=project)
    return f"Change it with edit_song; {building} then keeps the tuning."


def _pulled(done: Pulled, project: Path) -> Reply:
    song, backup = done.checked.source.path, done.backup
    diff, remarks = shortened_diff(done.diff), for_a_tool(done.remarks)
    unchanged = "left as it is, though the project differs" if done.still_differs else "up to date"
    state = f"Pulled the project's changes into {song}." if diff else f"{song} is {unchanged}."
    data = {"song": str(song), "project": str(project), "pulled": True, "remarks": remarks}
    text = "\n".join(filter(None, [state, *remarks, diff]))
    changes = {"diff": diff, "backup": backup and str(backup)}
    return Reply(text, data | changes, next_step=_build_back(song, project))


TOOLS = (_read, _import)
