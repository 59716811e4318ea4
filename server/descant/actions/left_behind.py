"""Says what a song's project holds that a file made from the text alone lacks."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked
from descant.actions.library import project_of
from descant.actions.project.lineage import Lineage
from descant.actions.project.project_file import read_project_bytes
from descant.actions.read import is_project
from descant.actions.standing import Standing, standing_of
from descant.host.roots import may_reach
from descant.source.diagnostics import DescantError
from descant.source.display import command_line
from descant.source.wording import listed


class LeftBehind(NamedTuple):
    """A project, a sentence on what `output` lacks of it, and whether the text has edits for it."""

    song: Path
    project: Path
    output: Path
    sentence: str
    is_song_ahead: bool

    def for_the_command_line(self) -> str:
        if is_project(self.output):
            advice = "copy that project to a new name first, and build into the copy with -o"
            return f"{self.sentence} To keep that, {advice}."
        exporting = command_line("descant", "build", self.project, "-o", self.output)
        first = "build the song into it, then run" if self.is_song_ahead else "run"
        return f"{self.sentence} To export the project, {first}: {exporting}"


def left_behind(checked: Checked, output: Path) -> LeftBehind | None:
    """What a new project or an export lacks. None if nothing, or if that can't be told.

    No other format holds tuning, so only a new project is said to lack that.
    """
    song = checked.source.path
    with suppress(DescantError):
        project = project_of(song, besides=output)
        standing = _standing(checked, project) if project else None
        if project and standing and (sentence := _what_is_lacked(standing, project, output)):
            return LeftBehind(song, project, output, sentence, standing.is_song_ahead)
    return None


def _standing(checked: Checked, project: Path) -> Standing | None:
    """None for a project that holds nothing but some version of the text."""
    data, source = read_project_bytes(project) if may_reach(project) else None, checked.source
    if data is None or Lineage(project, data, source.path, source.decoded.text).is_plain:
        return None
    return standing_of(checked, project, data)


def _what_is_lacked(standing: Standing, project: Path, output: Path) -> str:
    made = f"{output.name} is made from the text alone"
    if not standing.is_project_ahead:
        is_lacked = standing.is_tuned and is_project(output)
        return f"{made}, so it lacks the tuning of {project.name}." if is_lacked else ""
    places = listed(standing.changes_in_words() or ["some settings"])
    tuning = " It also lacks any tuning that only that project has." if is_project(output) else ""
    if not standing.has_record:
        return f"{made}, which differs from {project.name} in {places}.{tuning}"
    if standing.conflicts:
        return f"{made}, which conflicts with changes in {project.name}.{tuning}"
    return f"{made}, so it lacks what was changed in {project.name}: {places}.{tuning}"
