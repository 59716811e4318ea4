"""Finds which voice, recording or track of one state is which of another."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from descant.merge.state import NoteState, PartState

_NOTES_COMPARED = 2000


# What two notes in a row are known by, wherever they have moved, and what sharing it all is worth.
_Trait = tuple[Callable[[NoteState, NoteState], object], float]
_AS_SUNG: _Trait = (lambda a, b: (a.pitch, a.lyric, b.pitch, b.lyric), 2)
_IN_ANY_KEY: _Trait = (lambda a, b: (a.lyric, b.lyric, b.pitch - a.pitch, b.onset - a.onset), 1.2)
_TO_ANY_WORDS: _Trait = (lambda a, b: (a.pitch, b.pitch, b.onset - a.onset), 1.2)
_IN_ANY_FORM = (_AS_SUNG, _IN_ANY_KEY, _TO_ANY_WORDS)


def _traits_of(part: PartState, traits: Sequence[_Trait]) -> list[tuple[set[object], float]]:
    """For each trait: the values that it takes in a part, and its worth."""
    steps = list(pairwise([*part.notes[:_NOTES_COMPARED], *part.notes[-1:]]))
    return [({trait(*step) for step in steps}, worth) for trait, worth in traits]


def _tune_score(
    ours: Sequence[tuple[set[object], float]], theirs: Sequence[tuple[set[object], float]]
) -> float:
    """The best score that any trait gives for the share of our notes that they have too."""
    return max(
        worth * len(one & other) / max(len(one), 1)
        for (one, worth), (other, _) in zip(ours, theirs, strict=True)
    )


def _best_pairs(
    ones: Mapping[int, PartState],
    others: Mapping[int, PartState],
    evidence: Callable[[PartState, PartState], float],
    traits: Sequence[_Trait],
) -> dict[int, int]:
    """Pair parts, the best first. A pair needs a score of 1 from evidence and tune together."""
    if not (ones and others):
        return {}
    ours, theirs = (
        {i: _traits_of(p, traits) for i, p in parts.items()} for parts in (ones, others)
    )
    scored = [
        (evidence(one, other) + _tune_score(ours[i], theirs[j]), -abs(i - j), i, j)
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
    traits: Sequence[_Trait],
) -> dict[int, int]:
    """Pair the parts whose identity is unique on both sides, and the rest by their scores."""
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


def _weighed(*signs: tuple[float, bool]) -> float:
    return sum(weight for weight, is_there in signs if is_there)


def link_voices(old: Sequence[PartState], new: Sequence[PartState]) -> dict[int, int]:
    """Pair the parts of two texts: by name, or by its notes if a voice was renamed."""

    def evidence(one: PartState, other: PartState) -> float:
        return _weighed((10, one.key == other.key), (1, one.name == other.name), (1, one.is_audio))

    ones, others = dict(enumerate(old)), dict(enumerate(new))
    return _linked(ones, others, lambda part: (part.key, part.is_audio), evidence, _IN_ANY_FORM)


def link_tracks(
    parts: Mapping[int, PartState], tracks: Mapping[int, PartState], *, in_any_form: bool = False
) -> dict[int, int]:
    """The track of each of a text's parts. Voices that were imported from one track share it.

    With `in_any_form`, a tune counts even if it is transposed or has other words.
    """

    def identity(part: PartState) -> object:
        return part.clue.name, part.clue.group_id, part.is_audio

    def evidence(part: PartState, track: PartState) -> float:
        return _weighed(
            (1.5, part.clue.group_id == track.clue.group_id),
            (2, part.plays_the_file_of(track)),
            # A name outweighs the tune, which two voices may have exchanged since the record.
            (2.5, part.clue.name == track.clue.name),
        )

    leaders = {part.clue: number for number, part in reversed(list(parts.items()))}
    firsts = {number: parts[number] for number in sorted(leaders.values())}
    traits = _IN_ANY_FORM if in_any_form else (_AS_SUNG,)
    pairs = _linked(firsts, tracks, identity, evidence, traits)
    return {
        n: pairs[leaders[part.clue]] for n, part in parts.items() if leaders[part.clue] in pairs
    }
