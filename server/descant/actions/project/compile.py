"""Turns a checked song into a new project, in memory."""

from pathlib import Path
from typing import TYPE_CHECKING

from descant.actions.check import Checked, without_errors
from descant.host import recordings
from descant.svp.writer import NewProject, RecordingFile, project_of

if TYPE_CHECKING:
    from descant.actions.project.band_audio import BandAudio


def compile_song(
    checked: Checked, folder: Path, band_audio: "BandAudio | None" = None
) -> NewProject:
    """The project as it would be saved in a folder."""
    score = without_errors(checked).analysis.score
    found = [
        RecordingFile(recordings.seen_from(folder, audio.path, path), seconds or 0.0)
        for audio, (path, seconds) in zip(score.audio, checked.audio, strict=True)
    ]
    if band_audio:
        score = score._replace(audio=[*score.audio, band_audio.audio])
        found.append(band_audio.recording)
    return project_of(score, checked.singers, found)


def band_audio_for(checked: Checked, project: Path) -> "BandAudio | None":
    """The band's audio for a project, or None if the song has no band or has errors."""
    if not (checked.band and checked.analysis.ok):
        return None
    from descant.actions.project.band_audio import BandAudio

    return BandAudio(checked.analysis.score, checked.band, project)
