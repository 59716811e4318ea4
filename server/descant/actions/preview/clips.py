"""Saves a preview's sound for a caller that may be one of several, and keeps its opening."""

from collections.abc import Iterator
from pathlib import Path

from descant.actions.preview.excerpt import Preview
from descant.actions.preview.save import Destination
from descant.actions.preview.sound import Mix, Progress
from descant.audio.file_formats import encoded
from descant.audio.signals import Samples, frames_of
from descant.host.locks import locked


def save_with_clip(
    preview: Preview, mix: Mix, path: Path, seconds: float, progress: Progress
) -> bytes | None:
    """Returns the first `seconds` as MP3, if any. If `progress` raises, nothing is written."""
    opening: list[Samples] = []

    def blocks() -> Iterator[Samples]:
        wanted = frames_of(seconds)
        for block in mix.blocks(progress):
            if wanted > 0:
                opening.append(block[:, :wanted])
                wanted -= block.shape[1]
            yield block

    # Refuse before the work, and look again after it, when no other call can be saving.
    Destination(preview, path)
    sound = encoded(blocks(), path.suffix.lower())
    clip = encoded(opening, ".mp3") if opening else None
    with locked(path):
        Destination(preview, path).save(sound)
    return clip
