"""Finds which part of one version is which part of another."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from descant.merge.state import NoteState, PartState

_NOTES_COMPARED = 2000


# What two notes in a row are known by, wherever they have moved, and what sharing it all is worth.
Trait = tuple[Callable[[NoteState, NoteState], object], float]
_AS_SUNG: Trait = (lambda a, b: (a[2:4], b[2:4]), 2)
_IN_ANY_KEY: Trait = (lambda a, b: (a.lyric, b.lyric, b.pitch - a.pitch, b.onset - a.onset), 1.2)
_TO_ANY_WORDS: Trait = (lambda a, b: (a.pitch, b.pitch, b.onset - a.onset), 1.2)
_IN_ANY_FORM = (_AS_SUNG, _IN_ANY_KEY, _TO_ANY_WORDS)


def _tunes(part: PartState, traits: Sequence[Trait]) -> list[tuple[set[object], float]]:
    steps = list(pairwise([*part.notes[:_NOTES_COMPARED], *part.notes[-1:]]))
    return [({trait(*step) for step in steps}, worth) for trait, worth in traits]


def _shared(
    ours: Sequence[tuple[set[object], float]], theirs: Sequence[tuple[set[object], float]]
) -> float:
    return max(
        worth * len(one & other) / max(len(one), 1)
        for (one, worth), (other, _) in zip(ours, theirs, strict=True)
    )


def _best_pairs(
    ones: Mapping[int, PartState],
    others: Mapping[int, PartState],
    evidence: Callable[[PartState, PartState], float],
    traits: Sequence[Trait],
) -> dict[int, int]:
    """A pair needs a score of 1, from the evidence and the tune together."""
    if not (ones and others):
        return {}
    ours, theirs = ({i: _tunes(p, traits) for i, p in parts.items()} for parts in (ones, others))
    scored = [
        (evidence(one, other) + _shared(ours[i], theirs[j]), -abs(i - j), i, j)
        for i, one in ones.items()
        for j, other in others.items()
        if one.is_audio == other.is_audio
    ]
    pairs: dict[int, int] = {}
    for score, _, i, j in sorted(scored, reverse=True):
        if score >= 1 and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def _linked(
    ones: Mapping[int, PartState],
    others: Mapping[int, PartState],
    identity: Callable[[PartState], object],
    evidence: Callable[[PartState, PartState], float],
    traits: Sequence[Trait],
) -> dict[int, int]:
    """Parts that alone have one identity are a pair. The rest are weighed."""
    uses = [Counter(map(identity, parts.values())) for parts in (ones, others)]
    numbers = {identity(part): number for number, part in others.items()}
    sure = {
        number: numbers[identity(part)]
        for number, part in ones.items()
        if uses[0][identity(part)] == uses[1][identity(part)] == 1
    }
    left = {number: part for number, part in ones.items() if number not in sure}
    right = {number: part for number, part in others.items() if number not in sure.values()}
    return dict(sorted((sure | _best_pairs(left, right, evidence, traits)).items()))


def link_voices(old: Sequence[PartState], new: Sequence[PartState]) -> dict[int, int]:
    """Between two versions of a text: by name, or for a voice that was renamed by its notes."""

    def evidence(one: PartState, other: PartState) -> float:
        same_name: bool = one.facts["name"] == other.facts["name"]
        return 10 * (one.key == other.key) + same_name + one.is_audio

    ones, others = dict(enumerate(old)), dict(enumerate(new))
    return _linked(ones, others, lambda part: (part.key, part.is_audio), evidence, _IN_ANY_FORM)


def link_tracks(
    parts: Mapping[int, PartState], tracks: Mapping[int, PartState], *, in_any_form: bool = False
) -> dict[int, int]:
    """From a text's parts to a project's tracks. Voices imported from one track share it."""

    def identity(part: PartState) -> object:
        return part.clue.name, part.clue.group_id, part.is_audio

    def evidence(part: PartState, track: PartState) -> float:
        same_id = part.clue.group_id == track.clue.group_id
        same_file = part.plays_the_file_of(track)
        # A name outweighs the tune, which two voices may have exchanged since the record.
        return 1.5 * same_id + 2 * same_file + 2.5 * (part.clue.name == track.clue.name)

    leaders = {part.clue: number for number, part in reversed(list(parts.items()))}
    firsts = {number: parts[number] for number in sorted(leaders.values())}
    traits = _IN_ANY_FORM if in_any_form else (_AS_SUNG,)
    pairs = _linked(firsts, tracks, identity, evidence, traits)
    return {
        n: pairs[leaders[part.clue]] for n, part in parts.items() if leaders[part.clue] in pairs
    }
