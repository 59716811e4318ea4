"""Compares two versions of a song or a project, and brings back an earlier one."""

import difflib
from pathlib import Path

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.misread import encoding_to_reopen_in
from descant.actions.project.compile import compile_song
from descant.actions.requests import Listener
from descant.host import files, paths
from descant.host.backups import Backup, back_up, backups_of
from descant.host.locks import locked
from descant.merge.diff import compare
from descant.merge.state import BAND_ENDING, PartState, State, state_of_song, state_within_limits
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode
from descant.source.wording import listed
from descant.svp import document


def state_of_file(
    path: Path, config: Config, encoding: str | None, listener: Listener, name: Path | None = None
) -> State | None:
    """The music of a song or a project, or None for an empty file.

    `name` is where the file belongs, if this is a copy that git made.
    """
    name = name or path
    try:
        data = files.read(path, document.MAX_PROJECT_BYTES)
        if not data:
            return None
        if name.suffix.lower() == ".svp":
            return state_within_limits(document.load(data))
        source = Source(decode(data, encoding), name)
    except DescantError as problem:
        raise DescantError(f"{name}: {problem}") from None
    listener.notices(source.notices())
    return state_of_source(source, config)


def state_of_source(source: Source, config: Config) -> State:
    """The music of a song's text, which must have no errors."""
    checked, name = check(source, config, band=False), source.path
    if errors := checked.analysis.errors:
        line = checked.analysis.index.locate(errors[0].primary.span.start)[0] + 1
        raise DescantError(f"{name} has an error on line {line}: {errors[0].message}")
    return state_of_song(checked.analysis.score, compile_song(checked, name.parent))


def differences(old: State | None, new: State | None) -> list[str]:
    either = old or new
    if either is None:
        return []
    nothing = either._replace(parts=[])
    before, after = old or nothing, new or nothing
    if bool(before.sections) != bool(after.sections):
        # A song has its band as a style, which can't be compared with a project's audio.
        before, after = (
            state._replace(parts=[p for p in state.parts if not p.key.endswith(BAND_ENDING)])
            for state in (before, after)
        )
    if not (before.sections and after.sections):
        # Only a song names its voices and sections.
        before, after = (
            state._replace(sections=(), parts=[_by_track(part) for part in state.parts])
            for state in (before, after)
        )
    return compare(before, after)


def _by_track(part: PartState) -> PartState:
    return part if part.is_audio else part._replace(key=part.facts["name"])


def list_backups(path: Path) -> tuple[list[Backup], Path | None]:
    """A file's backups, the newest first, and its project if that has backups of its own."""
    project = path.parent / f"{path.stem}.svp"
    return backups_of(path), project if project != path and backups_of(project) else None


def restore(path: Path, number: int) -> Path | None:
    """Bring back a backup. Returns the backup of what stood there, so that this can be undone."""
    with locked(path):
        backups = {backup.number: backup for backup in backups_of(path)}
        if number not in backups:
            known = listed([str(each) for each in sorted(backups)], "or") if backups else "none"
            raise DescantError(f"{path} has no backup {number}. It has {known}")
        data = files.read(backups[number].path, document.MAX_PROJECT_BYTES)
        now = files.read(path, document.MAX_PROJECT_BYTES) if paths.exists(path) else data
        backup = back_up(path, now) if now != data else None
        files.save(path, data)
    return backup


def keep_text(song: Path, text: str) -> Path | None:
    """Back up a text that an editor holds. A blank one is not kept."""
    if not text.strip():
        return None
    with locked(song):
        # Of a song that was opened in the wrong encoding, only the file has the words.
        if encoding_to_reopen_in(text, song):
            return back_up(song, files.read(song, limits.MAX_TEXT_BYTES))
        return back_up(song, text.encode(errors="replace"))


def diff_of(old: str, new: str) -> str:
    """The lines that differ between two texts, as a unified diff without its heading."""
    rows = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=1))
    return "\n".join(rows[2:])
