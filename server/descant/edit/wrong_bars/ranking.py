"""Judges how likely a rhythm is to be the one that was meant."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from descant.edit.wrong_bars.written import WrittenBar
from descant.language.parse import syntax
from descant.language.parse.syntax import SoundKind
from descant.score.time import ONE, ZERO, Fraction

# Fewer items than this are alike by chance.
_A_RHYTHM = 4
_AS_ANOTHER_BAR = 2.5


class _Stroke(NamedTuple):
    start: Fraction
    # A rest, a `-`, or None for a note.
    kind: SoundKind | None


class RhythmJudge:
    """Knows the rhythms of the bars that are right, as a song repeats its rhythms."""

    def __init__(self, bars: Sequence[WrittenBar]) -> None:
        self._known = {_rhythm(bar, {}) for bar in bars if not bar.excess}

    def cost(self, bar: WrittenBar, lengths: Mapping[int, Fraction]) -> float:
        """What speaks against a bar with other lengths for some of its slots."""
        rhythm = _rhythm(bar, lengths)
        pulse = bar.meter.pulse
        starts = [stroke.start for stroke in rhythm]
        cost = 0.0
        for start, end in zip(starts, [*starts[1:], bar.room], strict=True):
            # Syncopation: it starts off the beat, and hides the next one.
            if start % pulse and end > start - start % pulse + pulse:
                cost += 0.4 if start % Fraction(1, 2) == 0 else 1.0
            if (end - start).numerator not in (1, 2, 3, 4):
                cost += 0.8
        if rhythm in self._known:
            cost -= _AS_ANOTHER_BAR * min(len(rhythm), _A_RHYTHM) / _A_RHYTHM
        return cost


def _rhythm(bar: WrittenBar, lengths: Mapping[int, Fraction]) -> tuple[_Stroke, ...]:
    strokes: list[_Stroke] = []
    start = bar.slots[0].start
    for at, slot in enumerate(bar.slots):
        if length := lengths.get(at, slot.length):
            strokes += _strokes(slot.item, start, length)
        start += length
    # Only a `-` that opens the bar shows in its rhythm.
    return tuple(at for at in strokes if at.kind is not SoundKind.HOLD or not at.start)


def _strokes(item: syntax.Item, start: Fraction, length: Fraction) -> Iterator[_Stroke]:
    if isinstance(item, syntax.Group):
        shares = [_share(each) for each in item.items]
        whole = sum(shares, ZERO)
        for each, share in zip(item.items, shares, strict=True):
            yield from _strokes(each, start, length * share / whole)
            start += length * share / whole
    elif isinstance(item, syntax.NoteItem):
        yield _Stroke(start, None if item.sound.is_sung else item.sound.kind)


def _share(item: syntax.Item) -> Fraction:
    if isinstance(item, syntax.NoteItem):
        return item.sound.length or ONE
    return (item.length if isinstance(item, syntax.Group) else None) or ONE
