"""Finds what need not be written out: a section that repeats, a voice that follows another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from descant.language.parse.vocabulary import INTERVALS
from descant.notate.chart import BarOfChords, transposed_chart
from descant.notate.lines import Line, Passage
from descant.score.pitch import Key
from descant.score.time import Meter

_FEWEST_FOLLOWED = 6
_FEWEST_COPIED = 4
_FEWEST_TRANSPOSED = 12
_FURTHEST_TRANSPOSITION = 12


@dataclass
class Block:
    """A section, and once it is written, what a copy of it would inherit."""

    first: int
    stop: int
    # By the names of the voices that sing in it.
    passages: Mapping[str, Passage]
    meters: tuple[Meter, ...]
    chart: list[BarOfChords]
    name: str = ""
    key: Key = field(default_factory=lambda: Key.of("C"))
    lines: dict[str, list[Line]] = field(default_factory=dict)
    # The voice that each follower follows.
    models: dict[str, str] = field(default_factory=dict)
    tempo: str | None = None
    states_bars: bool = False
    copies: int = 0

    def outlines(self) -> list[object]:
        """What a section has in common with any that could be copied from it."""
        return [
            (name, passage.body.shape)
            for name, passage in self.passages.items()
            if len(passage.own) >= _FEWEST_COPIED
        ]


class Copy(NamedTuple):
    source: Block
    semitones: int
    # The voices whose notes are the source's.
    kept: list[str]
    # Those of them that have another pickup.
    new_pickups: list[str]


def best_copy(block: Block, sources: Iterable[Block]) -> Copy | None:
    copies = [copy for source in sources if (copy := _as_copy(block, source))]
    return max(copies, key=lambda copy: _merit(block, copy), default=None)


def _merit(block: Block, copy: Copy) -> tuple[int, int, bool]:
    passages, theirs = block.passages, copy.source.passages
    same_words = sum(passages[name].words == theirs[name].words for name in copy.kept)
    return sum(len(passages[name].own) for name in copy.kept), same_words, not copy.semitones


def _as_copy(block: Block, source: Block) -> Copy | None:
    ours, theirs = block.passages, source.passages
    if block.meters != source.meters or not theirs.keys() <= ours.keys():
        return None
    if source.chart and not block.chart:
        return None
    shifts = {
        name: ours[name].body.pitch - passage.body.pitch
        for name, passage in theirs.items()
        if ours[name].body.shape == passage.body.shape
    }
    semitones = min((shifts[name] for name in shifts if ours[name].own), key=abs, default=0)
    kept = [name for name, shift in shifts.items() if shift == semitones]
    unlike = [name for name in kept if not _pickups_agree(ours[name], theirs[name], semitones)]
    # The line for a pickup would be transposed too, and a follower has no notes for it to replace.
    new_pickups = [name for name in unlike if not semitones and name in source.lines]
    kept = [name for name in kept if name in new_pickups or name not in unlike]
    # A follower comes along only with the voice that it follows, words and all.
    kept = [
        name
        for name in kept
        if (model := source.models.get(name)) is None
        or (model in kept and model not in unlike and ours[name].words == ours[model].words)
    ]
    if semitones and (
        len(kept) < len(ours)
        or sum(len(ours[name].own) for name in kept) < _FEWEST_TRANSPOSED
        or abs(semitones) > _FURTHEST_TRANSPOSITION
        or block.chart != transposed_chart(source.chart, semitones)
    ):
        return None
    copied = sum(len(ours[name].own) for name in kept)
    is_worthwhile = 3 * copied >= sum(len(passage.own) for passage in ours.values())
    if not is_worthwhile or (ours and not kept):
        return None
    return Copy(source, semitones, kept, new_pickups)


def _pickups_agree(ours: Passage, theirs: Passage, semitones: int) -> bool:
    return ours.rhythm == theirs.rhythm and all(
        new.pitch - old.pitch == semitones
        for new, old in zip(ours.own[: ours.pickup], theirs.own, strict=False)
    )


def interval_from(model: Passage, passage: Passage, key: Key) -> str | None:
    """Such as `3rd below`, if following the model at that interval gives the passage."""
    ours, theirs = passage.voice, model.voice
    alike = (ours.language, ours.is_rap, ours.has_words) == (
        theirs.language,
        theirs.is_rap,
        theirs.has_words,
    )
    if not alike or passage.tied or len(passage.own) < _FEWEST_FOLLOWED:
        return None
    if passage.rhythm != model.rhythm or passage.words != model.words:
        return None
    tune, wanted = model.pitches(key), passage.pitches(key)
    steps = wanted[0].step - tune[0].step
    if abs(steps) >= len(INTERVALS):
        return None
    for old, new in zip(tune, wanted, strict=True):
        moved = key.at_step(old.step + steps).midi if steps % 7 else old.midi + 12 * steps // 7
        if moved != new.midi:
            return None
    return INTERVALS[abs(steps)] + (" above" if steps > 0 else " below" if steps else "")
