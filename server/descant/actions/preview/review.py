"""Shows, sings and criticises a song at once, for an assistant that may ask for several parts."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.preview.advice import advise
from descant.actions.preview.excerpt import Preview, load_excerpt
from descant.actions.preview.picture import Drawn, draw_png, picture_of
from descant.actions.preview.render import output_for, sound_in_words
from descant.actions.preview.sound import Mix, Progress
from descant.actions.read import SongInput
from descant.actions.requests import SILENT, ExcerptOptions, MixOptions
from descant.advice.critique import Critique
from descant.audio.file_formats import SOUND_SUFFIXES, encoded
from descant.audio.signals import Samples, frames_of
from descant.host.locks import locked

# An assistant's client shrinks or refuses a larger picture.
_MAX_HEIGHT = 2_000
_WIDTHS = (1_280, 2_000)
_LONGEST_NAME = 24


class SoundRequest(NamedTuple):
    # Turns a path as it was written into the one to use, if it has one of some suffixes.
    gate: Callable[[str, Collection[str]], Path]
    # With none, the file goes beside the song.
    output: str | None = None
    band: bool = True
    # So much of its opening is also given back as MP3.
    clip_seconds: int = 0


class SavedSound(NamedTuple):
    path: Path
    seconds: float
    contents: str
    notices: Sequence[str]
    clip: bytes | None


class Review(NamedTuple):
    png: Drawn
    # The bars that fit in the picture, from 0, and the end of those that were asked for.
    bars_shown: range
    bars_end: int
    critique: Critique
    sound: SavedSound | None
    notices: Sequence[str]


def review(
    song: SongInput, wanted: ExcerptOptions, sound: SoundRequest | None, progress: Progress
) -> Review:
    """Draw and criticise a part of a song or a project, and save its sound if that is asked for."""
    preview, excerpt = load_excerpt(song, wanted, SILENT)
    progress(0)
    bars_end = preview.score.bars().needed(excerpt.end)
    for width in _WIDTHS:
        picture = picture_of(preview.score, excerpt, width, _MAX_HEIGHT, text=preview.text)
        if picture.bars.stop == bars_end:
            break
    png, critique = draw_png(picture, scale=1), advise(preview, excerpt, song.config)
    saved = None
    if sound:
        path = sound.gate(sound.output or _sound_path(song, preview, wanted), SOUND_SUFFIXES)
        mix = Mix(preview, excerpt, MixOptions(band=sound.band))
        clip = save_with_clip(preview, mix, path, sound.clip_seconds, progress)
        saved = SavedSound(path, mix.seconds, sound_in_words(mix), mix.notices, clip)
    notices = preview.checked.source.notices() if preview.checked else []
    return Review(png, picture.bars, bars_end, critique, saved, notices)


def _sound_path(song: SongInput, preview: Preview, wanted: ExcerptOptions) -> str:
    """A name for each part of a song, so that calls in parallel do not replace each other."""
    bars = "-".join(map(str, dict.fromkeys(wanted.bars or ())))
    title = preview.score.title if song.source else None
    parts = filter(None, [title, wanted.section, bars, *wanted.voices])
    names = [re.sub(r"\W+", "-", each.lower())[:_LONGEST_NAME].strip("-") or "_" for each in parts]
    if song.source is None:
        names.insert(0, song.path.stem)
    return str(song.path.with_name(".".join([*names, "preview.mp3"])))


def save_with_clip(
    preview: Preview, mix: Mix, path: Path, seconds: float, progress: Progress
) -> bytes | None:
    """Save a sound, and return its first `seconds` as MP3 if they are more than none.

    If `progress` raises, nothing is written.
    """
    opening: list[Samples] = []

    def blocks() -> Iterator[Samples]:
        wanted = frames_of(seconds)
        for block in mix.blocks(progress):
            if wanted > 0:
                opening.append(block[:, :wanted])
                wanted -= block.shape[1]
            yield block

    # Refuse before the work, and look again after it, when no other call can be saving.
    output_for(preview, path)
    sound = encoded(blocks(), path.suffix.lower())
    clip = encoded(opening, ".mp3") if opening else None
    with locked(path):
        output_for(preview, path).save(sound)
    return clip
