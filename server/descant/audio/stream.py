"""Sound that is made in pieces of any size and place, and read in order."""

from collections.abc import Iterable, Iterator

import numpy as np

from descant.audio.signals import RATE, Samples

_SPARE_FRAMES = 2 * RATE


class Stream:
    """Mixes pieces as they are needed, and holds only what has been made and not yet read."""

    def __init__(self, pieces: Iterable[tuple[int, Samples]], disorder: int = 0) -> None:
        """Take pieces, each as its first frame and two rows.

        None may start more than `disorder` frames before one that came earlier.
        """
        self._pieces = iter(pieces)
        self._disorder = disorder
        self._ahead = np.zeros((2, 0), np.float32)
        self._position = 0
        self._next: tuple[int, Samples] | None = None

    def read(self, frames: int) -> Samples:
        """Give the next so many frames, with silence after the last piece."""
        self._reserve(frames)
        while piece := self._next or next(self._pieces, None):
            start, sound = piece[0] - self._position, piece[1]
            if start - self._disorder >= frames:
                self._next = piece
                break
            self._next = None
            start, sound = max(start, 0), sound[:, max(-start, 0) :]
            self._reserve(start + sound.shape[1])
            self._ahead[:, start : start + sound.shape[1]] += sound
        block, self._ahead = self._ahead[:, :frames], self._ahead[:, frames:]
        self._position += frames
        return block

    def _reserve(self, frames: int) -> None:
        if frames > self._ahead.shape[1]:
            # Room to spare saves a copy for each piece that ends a little later than the last.
            grown = np.zeros((2, frames + _SPARE_FRAMES), np.float32)
            grown[:, : self._ahead.shape[1]] = self._ahead
            self._ahead = grown


def end_to_end(blocks: Iterable[Samples]) -> Iterator[tuple[int, Samples]]:
    """Place blocks one after another, as pieces for a `Stream`."""
    start = 0
    for block in blocks:
        yield start, block
        start += block.shape[1]
