"""Plays an excerpt on this machine, or gives its sound in pieces to a caller that plays them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.actions.preview.excerpt import Excerpt, Preview
from descant.actions.preview.sound import Mix
from descant.actions.preview.speech import prepare_singers
from descant.actions.requests import Listener, MixOptions
from descant.audio.file_formats import pcm_of
from descant.audio.signals import RATE
from descant.host.loudspeaker import Loudspeaker
from descant.host.loudspeaker import NoAudioDevice as NoAudioDevice  # For front ends.


class SoundPiece(NamedTuple):
    # 16-bit stereo, and its frames a second.
    pcm: bytes
    rate: int
    # The second of the song at which it starts.
    start: float
    # All that have come up so far.
    notices: Sequence[str]


def play(preview: Preview, excerpt: Excerpt, options: MixOptions, listener: Listener) -> None:
    """Play to the end, unless the listener raises. The sound is made as it is heard."""
    told: set[str] = set()

    def on_time(seconds: float) -> None:
        fresh = [notice for notice in dict.fromkeys(mix.notices) if notice not in told]
        told.update(fresh)
        listener.notices(fresh)
        listener.playing(seconds, mix.seconds)

    with Loudspeaker(RATE) as loudspeaker:
        prepare_singers(preview.score, excerpt, options, listener)
        mix = Mix(preview, excerpt, options)
        listener.playing(0, mix.seconds)
        loudspeaker.play(map(pcm_of, mix.blocks(listener.progress)), on_time)


def pieces(
    preview: Preview, excerpt: Excerpt, options: MixOptions, listener: Listener, *, is_looped: bool
) -> Iterator[SoundPiece]:
    """The sound, made only as it is asked for. The last piece is empty, and has every notice."""
    mix, frames = Mix(preview, excerpt, options), 0
    start = preview.score.clock().seconds(excerpt.start) if is_looped else mix.start_seconds
    for block in (mix.looped_blocks if is_looped else mix.blocks)(listener.progress):
        yield SoundPiece(pcm_of(block), RATE, start + frames / RATE, mix.notices)
        frames += block.shape[1]
    yield SoundPiece(b"", 0, 0, mix.notices)
