"""Finds what need not be written out: a section that repeats, a voice that follows another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from descant.language.parse.vocabulary import INTERVALS
from descant.notate.chart import BarOfChords, transposed_chart
from descant.notate.line_breaks import MusicLine, VoicePassage
from descant.notate.rows import TextRow
from descant.score.pitch import Key, Pitch
from descant.score.time import ONE, Fraction, Meter

_FEWEST_FOLLOWED = 6
_FEWEST_COPIED = 4
_FEWEST_TRANSPOSED = 12
_FURTHEST_TRANSPOSITION = 12


@dataclass
class SectionMusic:
    """The music of one section, and once it is written, what a copy of it would inherit."""

    # Its bars, from `first` up to `stop`.
    first: int
    stop: int
    # By the names of the voices that sing in it.
    passages: Mapping[str, VoicePassage]
    meters: tuple[Meter, ...]
    chart: list[BarOfChords]
    name: str = ""
    # The same for sections that have much the same tune.
    tune: object = None
    # The rest is set when it is written.
    key: Key = field(default_factory=lambda: Key.of("C"))
    unit: Fraction = ONE
    language: str | None = None
    lines: dict[str, list[MusicLine]] = field(default_factory=dict)
    # The voice that each follower follows.
    followed: dict[str, str] = field(default_factory=dict)
    # The `except` lines of each voice that follows others only in part.
    follows_in_part: dict[str, list[TextRow]] = field(default_factory=dict)
    tempo: str | None = None
    states_bars: bool = False

    def unwritten(self) -> "SectionMusic":
        """The same music, to be written afresh."""
        return replace(self, lines={}, followed={}, follows_in_part={})

    def outlines(self) -> list[object]:
        """What a section has in common with any that could be copied from it."""
        shapes = [
            (name, passage.body.shape)
            for name, passage in self.passages.items()
            if len(passage.own) >= _FEWEST_COPIED
        ]
        return [*shapes, self.tune] if self.tune else [*shapes]


class SectionCopy(NamedTuple):
    """How a section can be written as a copy of an earlier one."""

    source: SectionMusic
    semitones: int
    # The voices whose notes are the source's.
    kept: list[str]
    # Those of them that have another pickup.
    new_pickups: list[str]


def best_copy(section: SectionMusic, sources: Iterable[SectionMusic]) -> SectionCopy | None:
    """The copy that keeps the most notes. None if no source is worth copying."""
    copies = [copy for source in sources if (copy := _as_copy(section, source))]
    return max(copies, key=lambda copy: _merit(section, copy), default=None)


def _merit(section: SectionMusic, copy: SectionCopy) -> tuple[int, int, bool]:
    passages, theirs = section.passages, copy.source.passages
    same_words = sum(passages[name].words == theirs[name].words for name in copy.kept)
    return sum(len(passages[name].own) for name in copy.kept), same_words, not copy.semitones


def _as_copy(section: SectionMusic, source: SectionMusic) -> SectionCopy | None:
    """A section as a copy of one source, if that gives at least a third of its notes."""
    ours, theirs = section.passages, source.passages
    if section.meters != source.meters or not theirs.keys() <= ours.keys():
        return None
    if source.chart and not section.chart:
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
        if (model := source.followed.get(name)) is None
        or (model in kept and model not in unlike and ours[name].words == ours[model].words)
    ]
    # One that follows in part comes along only if nothing changes.
    if unlike or len(kept) < len(theirs) or any(ours[n].words != theirs[n].words for n in kept):
        kept = [name for name in kept if name not in source.follows_in_part]
    if semitones and (
        len(kept) < len(ours)
        or sum(len(ours[name].own) for name in kept) < _FEWEST_TRANSPOSED
        or abs(semitones) > _FURTHEST_TRANSPOSITION
        or section.chart != transposed_chart(source.chart, semitones)
    ):
        return None
    copied = sum(len(ours[name].own) for name in kept)
    is_worthwhile = 3 * copied >= sum(len(passage.own) for passage in ours.values())
    if not is_worthwhile or (ours and not kept):
        return None
    return SectionCopy(source, semitones, kept, new_pickups)


def _pickups_agree(ours: VoicePassage, theirs: VoicePassage, semitones: int) -> bool:
    return ours.rhythm == theirs.rhythm and all(
        new.pitch - old.pitch == semitones
        for new, old in zip(ours.own[: ours.pickup], theirs.own, strict=False)
    )


def interval_from(model: VoicePassage, passage: VoicePassage, key: Key) -> str | None:
    """The interval, such as `3rd below`, at which following the model gives a passage, if any."""
    ours, theirs = passage.voice, model.voice
    alike = ours.language == theirs.language and ours.is_rap == theirs.is_rap
    alike = alike and ours.has_words == theirs.has_words
    if not alike or passage.tied or len(passage.own) < _FEWEST_FOLLOWED:
        return None
    if passage.rhythm != model.rhythm or passage.words != model.words:
        return None
    tune, wanted = model.pitches(key), passage.pitches(key)
    steps = wanted[0].step - tune[0].step
    if abs(steps) >= len(INTERVALS):
        return None
    pairs = zip(tune, wanted, strict=True)
    is_parallel = all(followed_pitch(old, steps, key) == new.midi for old, new in pairs)
    return interval_name(steps) if is_parallel else None


def followed_pitch(pitch: Pitch, steps: int, key: Key) -> int:
    """The MIDI number that a voice sings as it follows a pitch at some steps of the scale."""
    return key.at_step(pitch.step + steps).midi if steps % 7 else pitch.midi + 12 * steps // 7


def interval_name(steps: int) -> str:
    if steps == 0:
        return INTERVALS[0]
    return f"{INTERVALS[abs(steps)]} {'above' if steps > 0 else 'below'}"
