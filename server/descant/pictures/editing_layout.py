"""Wraps a song for editing: with room for new notes, and as it was before the last edit."""

from collections.abc import Sequence
from functools import lru_cache
from math import log2

from descant.pictures import wrapping
from descant.pictures.layout import MAX_BARS
from descant.pictures.notes import reach_of
from descant.pictures.passage import Passage
from descant.pictures.shapes import Frame
from descant.pictures.wrapping import RowExtent
from descant.score.model import Score

LANE = 12
# A sixteenth note is then wide enough to take hold of.
_NARROWEST_BEAT = 36
# The lyrics may need this many times more room, or less, before the rows are wrapped again.
_LEEWAY = 1.5
# So that a new song is not wrapped again for each of its first words.
_FEWEST_LYRICS = 32
# What a row may hold: so many bars, or one of so many parts of a bar.
_ZOOMED_BARS, _ZOOMED_PARTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32), (2, 4, 8)
_SPARE_BARS = 2
# More than any row holds, so that the last one can be filled.
_FILLING_BARS = 64
# Lanes above and below the notes: at first, and the fewest before more are added.
_HEADROOM, _FOOTROOM = 5, 3
_LEAST_HEADROOM, _LEAST_FOOTROOM = 2, 1
# A row keeps up to so many lanes that it no longer needs.
_IDLE_LANES = 9
# Within this many semitones every row starts with the same pitches.
_SHARED_SPAN = 15
_FEWEST_PITCHES = 8
_MIDDLE_OCTAVE = range(60, 73)
_ALL_PITCHES = range(128)
# A row of fewer bars has no room for a pickup's bar as well.
_BARS_WITH_A_PICKUP = 3


class EditingLayout:
    """Use one for all versions of a song, so that its rows stand still while it is edited."""

    def __init__(self) -> None:
        self._wrapped_for: tuple[int, float, float] | None = None
        self._bars_in_a_row = 0
        # By the beat at which a row starts.
        self._pitches: dict[float, range] = {}

    def lay_out(
        self, score: Score, text: str, width: int, zoom: float
    ) -> tuple[Passage, list[tuple[Frame, list[int]]]]:
        """Each row's frame and the numbers of its notes, up to the most bars that can be drawn."""
        sung_bars = min(score.bars().needed(score.end_of_sound), MAX_BARS)
        wanted = min(sung_bars + _SPARE_BARS, MAX_BARS)
        passage = Passage(score, range(min(wanted + _FILLING_BARS, MAX_BARS)), 0, text)
        _, left, room = wrapping.margins(width)
        row_beats = self._row_beats(passage, max(sung_bars, 1), width, zoom)
        lines = [line for line in _lines(passage, row_beats) if line.bars.start < wanted]
        numbers = passage.numbers_by_row(wrapping.edges(lines))
        reaches = [reach_of([passage.shown[number] for number in own]) for own in numbers]
        self._pitches = self._lanes_for(lines, reaches)
        frames = []
        for line, own in zip(lines, numbers, strict=True):
            beat_width = room / max(row_beats, line.end - line.start)
            frames.append((Frame(*line, beat_width, left, 0, self._pitches[line.start], LANE), own))
        return passage, frames

    def _lanes_for(
        self, lines: Sequence[RowExtent], reaches: Sequence[range]
    ) -> dict[float, range]:
        """Each row's lanes, given those that its notes touch. An empty row is like the last."""
        sung = [reach for reach in reaches if reach] or [_MIDDLE_OCTAVE]
        every, last, lanes = _spanning(*sung), sung[0], {}
        for line, reach in zip(lines, reaches, strict=True):
            last = reach or last
            model = every if len(every) <= _SHARED_SPAN else last
            lanes[line.start] = _lanes(self._pitches.get(line.start), reach, model)
        return lanes

    def _row_beats(self, passage: Passage, sung_bars: int, width: int, zoom: float) -> float:
        _, _, room = wrapping.margins(width)
        usual = wrapping.usual_length(passage.bars[:sung_bars])
        need = wrapping.beat_width(passage.shown, _NARROWEST_BEAT, _FEWEST_LYRICS)
        fewest, best, most = (
            wrapping.bars_that_fit(usual, room, need * share) for share in (_LEEWAY, 1, 1 / _LEEWAY)
        )
        if self._wrapped_for != (width, zoom, usual):
            self._wrapped_for, self._bars_in_a_row, self._pitches = (width, zoom, usual), best, {}
        elif not fewest <= self._bars_in_a_row <= most:
            self._bars_in_a_row, self._pitches = best, {}
        model = next(bar for bar in passage.bars if bar.end - bar.start == usual)
        parts = (min(wrapping.part_length(model, each), usual) for each in _ZOOMED_PARTS)
        lengths = sorted({*parts, *(bars * usual for bars in _ZOOMED_BARS)})
        # Two steps double the zoom, and each must be seen to do something.
        step = lengths.index(self._bars_in_a_row * usual) - round(2 * log2(zoom))
        return lengths[min(max(step, 0), len(lengths) - 1)]


def _lines(passage: Passage, row_beats: float) -> list[RowExtent]:
    """The rows. The bar that is added for an opening pickup joins the first, if that has room."""
    first, *others = passage.bars
    sections = passage.score.sections
    has_room = row_beats >= _BARS_WITH_A_PICKUP * (first.end - first.start)
    if not (has_room and sections and sections[0].first_bar == 1):
        return wrapping.lines_of(passage.bars, passage.named_bars, row_beats)
    opening, *later = wrapping.lines_of(others, passage.named_bars, row_beats)
    return [opening.opened_by(first, first.start), *later]


def _fresh(reach: range) -> range:
    lacking = max(_FEWEST_PITCHES - len(reach), 0) // 2
    return _with_room(reach, _FOOTROOM + lacking, _HEADROOM + lacking)


@lru_cache(maxsize=1024)
def _lanes(earlier: range | None, reach: range, model: range) -> range:
    """A row's lanes: those that it had, with more on a side where its notes have come too near.

    A new row gets those that suit its `model`, as does one that would have too many.
    """
    fresh = _fresh(model)
    if earlier is None or not reach:
        return earlier or fresh
    least = _with_room(reach, _LEAST_FOOTROOM, _LEAST_HEADROOM)
    roomy = _with_room(reach, _FOOTROOM, _HEADROOM)
    grown = range(
        earlier.start if earlier.start <= least.start else roomy.start,
        earlier.stop if earlier.stop >= least.stop else roomy.stop,
    )
    return grown if grown == earlier or len(grown) <= len(fresh) + _IDLE_LANES else fresh


def _spanning(*lanes: range) -> range:
    return range(min(each.start for each in lanes), max(each.stop for each in lanes))


def _with_room(pitches: range, below: int, above: int) -> range:
    roomy = _ALL_PITCHES[max(pitches.start - below, 0) : pitches.stop + above]
    # A bend may leave the keyboard.
    return _spanning(roomy, pitches)
