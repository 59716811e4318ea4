"""Tools that work in notation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from descant.actions.build import Built, build, save_and_build, song_and_project
from descant.actions.check import SongHasErrors, Source
from descant.actions.edit_song import Action, SongEdit, edit_song
from descant.actions.project.project_file import InConflict, WouldOverwrite
from descant.actions.read import SongInput
from descant.actions.requests import Manner
from descant.mcp import teaching
from descant.mcp.song_replies import (
    diagnostics_part,
    facts_part,
    for_a_tool,
    refusal_of_song,
    shortened_diff,
)
from descant.mcp.tool import (
    NUMBER,
    PROJECT,
    SONG,
    Arguments,
    Reply,
    Tool,
    Workspace,
    require_fields,
)
from descant.source.diagnostics import DescantError, tally


class TextOrPath(Arguments):
    text: str | None = None
    path: str | None = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if bool(self.text) == bool(self.path):
            raise ValueError("Send either `text` (a song) or `path` (a saved .song), and not both")
        return self

    def song(
        self, workspace: Workspace, home: Path | None = None, suffixes: Sequence[str] = SONG
    ) -> SongInput:
        """The song that was sent. `home` is where one that came as text would be saved."""
        if self.path:
            path, source = workspace.roots.resolve(self.path, suffixes), None
        else:
            path = home or workspace.roots.folders[0] / "untitled.song"
            source = Source.of_text((self.text or "").rstrip() + "\n", path)
        return SongInput(path, workspace.config, source, hints=True, must_be_readable=True)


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


_PLACE = ("section", "occurrence")
# What each action needs, and what else it takes.
_FIELDS: dict[Action, tuple[Sequence[str], Sequence[str]]] = {
    "replace_section": (("section", "text"), _PLACE),
    "insert_section": (("text",), ("before", "after", "occurrence")),
    "remove_section": (("section",), _PLACE),
    "set": (("setting", "value"), _PLACE),
    "lyrics": (("text",), (*_PLACE, "voice")),
    "transpose": (("semitones",), _PLACE),
    "replace": (("old", "text"), _PLACE),
    "fix": ((), ()),
}


class EditSong(Arguments):
    path: str
    action: Action
    section: str | None = None
    occurrence: Annotated[int, Field(ge=1), NUMBER] | None = None
    text: str | None = None
    before: str | None = None
    after: str | None = None
    setting: str | None = None
    value: str | None = None
    voice: str | None = None
    semitones: Annotated[int, Field(ge=-48, le=48), NUMBER] | None = None
    old: str | None = None

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        required, allowed = _FIELDS[self.action]
        require_fields(self, "action", required, ("path", *allowed))
        if self.before and self.after:
            raise ValueError("Send `before` or `after`, and not both")
        if self.occurrence not in (None, 1) and not (self.section or self.before or self.after):
            raise ValueError("Send the name of the section that `occurrence` counts")
        if "section" in required and not self.section:
            raise ValueError("Send the `section`'s name")
        return self


def _edit(workspace: Workspace, given: EditSong) -> Reply:
    path = workspace.roots.resolve(given.path, SONG)
    edit = SongEdit(**given.model_dump(exclude={"path"}, exclude_none=True))
    checked, diff, fresh = edit_song(path, edit, workspace.config)
    diff = shortened_diff(diff)
    problems, found = diagnostics_part(checked, fresh)
    every = checked.analysis.diagnostics
    state = f"{'Saved' if diff else 'Nothing changed in'} {path}. It has {tally(every)}."
    places = [
        f"{each.code} on line {checked.analysis.index.locate(each.primary.span.start)[0] + 1}"
        for each in every[:100]
        if each not in fresh
    ]
    lines = [state, diff, *problems]
    if places:
        lines.append(f"From before this edit (check_song explains): {', '.join(places[:8])}.")
    if checked.analysis.ok:
        lines.append("Call compile_song with this path to build it.")
    text = "\n".join(filter(None, lines))
    return Reply(text, {"path": str(path), "diff": diff, "problems": tally(every), **found})


TOOLS: list[Tool[Any]] = [
    Tool(
        "compile_song",
        "Save a song's text as a .song and build the .svp `output`; or build a saved `path`. "
        f"The notation:\n{teaching.NOTATION}",
        Compile,
        _compile,
        "replaces",
    ),
    Tool(
        "check_song",
        "Check a song (text or path; see compile_song) without writing: errors with fixes, bars, "
        "range, syllables against notes.",
        TextOrPath,
        _check,
        "reads",
    ),
    Tool(
        "edit_song",
        "Change a saved .song. replace_section(section, text); insert_section(text, before|after); "
        "remove_section(section); set(setting such as tempo or `voice lead`, value, section?); "
        "lyrics(section, text, voice?), which drafts a tune if there is none; transpose(semitones, "
        "section?); replace(old, text) for text or sung words, or to add a line; fix. "
        "occurrence picks among sections of one name.",
        EditSong,
        _edit,
        "changes",
    ),
]
