"""Tools for a project as a whole, and for looking things up."""

from typing import Annotated, Any

from pydantic import Field

from descant.actions.edit_project import (
    USUAL_BPM,
    USUAL_LANGUAGE,
    USUAL_SINGER,
    create_project,
    set_render_filename,
)
from descant.actions.inspect import (
    describe_pitch,
    describe_project,
    range_in_words,
)
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.read import read_project
from descant.mcp.tool import (
    NUMBER,
    PROJECT,
    Arguments,
    FilledText,
    LanguageArgument,
    Reply,
    ShortText,
    Tool,
    Workspace,
)
from descant.score.pitch import pitch_name
from descant.singers.catalogue import COMFORTABLE_RANGES
from descant.source.diagnostics import DescantError
from descant.source.wording import count, quoted

_MOST_LISTED = 64


class Create(Arguments):
    path: str
    bpm: Annotated[float, Field(ge=10, le=1000), NUMBER] = USUAL_BPM
    voice_name: FilledText = USUAL_SINGER
    language: LanguageArgument = USUAL_LANGUAGE
    overwrite: bool = False


def _create(workspace: Workspace, given: Create) -> Reply:
    path = workspace.roots.resolve(given.path, PROJECT)
    try:
        singer, warnings, backup = create_project(
            path, given.bpm, given.voice_name, given.language, overwrite=given.overwrite
        )
    except WouldOverwrite as problem:
        advice = "Send another path, or overwrite=true, which keeps a backup"
        raise DescantError(f"{problem}. {advice}") from None
    asked = (
        f" (resolved from {quoted(given.voice_name)})" if singer.name != given.voice_name else ""
    )
    lines = [f"Created {path}: {given.bpm:g} BPM, {singer.name}{asked}, in {given.language}."]
    if backup:
        lines.append(f"The old file is kept as {backup}.")
    data = {
        "path": str(path),
        "bpm": given.bpm,
        "voice_name": singer.name,
        "language": given.language,
        "backup": backup and str(backup),
        "warnings": warnings,
    }
    return Reply("\n".join(lines + warnings), data)


class OfProject(Arguments):
    path: str


def _inspect(workspace: Workspace, given: OfProject) -> Reply:
    path = workspace.roots.resolve(given.path, PROJECT)
    facts = describe_project(read_project(path))
    tempos, meters, tracks = facts["tempos"], facts["meters"], facts["tracks"]
    for track in tracks:
        track["has_pitch_curve"] = "pitch" in track["curves"]
    heading = (
        f"{path}: {tempos[0]['bpm']:g} BPM{_changes(tempos)}, {meters[0]['meter']}"
        f"{_changes(meters)}, {count(facts['bars'], 'bar')}, {count(len(tracks), 'track')}."
    )
    data = {
        **facts,
        "path": str(path),
        "bpm": tempos[0]["bpm"],
        "meter": meters[0]["meter"],
        "track_count": len(tracks),
        "tempos": tempos[:_MOST_LISTED],
        "meters": meters[:_MOST_LISTED],
        "tracks": tracks[: 4 * _MOST_LISTED],
    }
    rest = "Call list_svp_notes for a later track."
    return Reply("\n".join([heading, *map(_track_in_words, tracks)]), data, rest=rest)


def _changes(marks: list[Any]) -> str:
    return f" ({count(len(marks) - 1, 'change')} later)" if marks[1:] else ""


def _track_in_words(track: dict[str, Any]) -> str:
    label = f"Track {track['index']} {quoted(track['name'])}"
    if track["audio"] is not None:
        return f"{label}: a recording, {track['audio']}"
    singer = f"{track['singer']} in {track['language']}" if track["singer"] else "no singer"
    curve = "has a pitch curve" if track["has_pitch_curve"] else "no pitch curve"
    facts = [singer, count(track["note_count"], "note"), range_in_words(track), curve]
    return f"{label}: {', '.join(filter(None, facts))}"


class RenderName(OfProject):
    filename: FilledText


def _set_render_name(workspace: Workspace, given: RenderName) -> Reply:
    path = workspace.roots.resolve(given.path, PROJECT)
    name = set_render_filename(path, given.filename)
    why = " It takes no folder or extension." if name != given.filename else ""
    return Reply(f"{path} now renders as `{name}`.{why}", {"path": str(path), "filename": name})


def _midi_info(_workspace: Workspace, _given: Arguments) -> Reply:
    octaves = [range(start, start + 12) for start in range(36, 96, 12)]
    table = [" ".join(f"{pitch_name(midi)}={midi}" for midi in octave) for octave in octaves]
    ranges = {
        name: {"lowest": describe_pitch(low), "highest": describe_pitch(high)}
        for name, (low, high) in COMFORTABLE_RANGES.items()
    }
    comfortable = [f"{name}: {range_in_words(each)}" for name, each in ranges.items()]
    text = "\n".join(
        ["C4 is middle C; an octave is 12.", *table, "Comfortable ranges:", *comfortable]
    )
    pitches = {pitch_name(midi): midi for octave in octaves for midi in octave}
    return Reply(text, {"pitches": pitches, "ranges": ranges})


class Hello(Arguments):
    name: ShortText


def _hello(_workspace: Workspace, given: Hello) -> Reply:
    greeting = f"Hello, {given.name}!"
    return Reply(greeting, {"result": greeting})


class Add(Arguments):
    a: Annotated[float, Field(ge=-1e15, le=1e15)]
    b: Annotated[float, Field(ge=-1e15, le=1e15)]


def _add(_workspace: Workspace, given: Add) -> Reply:
    total = given.a + given.b
    result = int(total) if total.is_integer() else total
    return Reply(str(result), {"result": result})


TOOLS: list[Tool[Any]] = [
    Tool(
        "create_svp_project",
        "Create an empty one-track .svp. overwrite=true replaces a file, keeping a backup.",
        Create,
        _create,
        "changes",
    ),
    Tool(
        "inspect_svp_project",
        "An .svp's tempo, meter and tracks.",
        OfProject,
        _inspect,
        "reads",
    ),
    Tool(
        "set_svp_render_filename",
        "Name the audio that an .svp renders.",
        RenderName,
        _set_render_name,
        "replaces",
    ),
    Tool("midi_info", "Pitch numbers and voices' ranges.", Arguments, _midi_info, "reads"),
]
TUTORIAL: list[Tool[Any]] = [
    Tool("hello", "Check the connection with a greeting.", Hello, _hello, "reads"),
    Tool("add", "Check the connection with a sum.", Add, _add, "reads"),
]
