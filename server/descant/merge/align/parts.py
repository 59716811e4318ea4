"""Finds which voice, recording or track of one state is which of another."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise, product

from descant.merge.state import NoteState, PartState

_NOTES_COMPARED = 2000
# What two notes in a row are known by, wherever they have moved, and what sharing it all is worth.
_Trait = tuple[Callable[[NoteState, NoteState], object], float]
_AS_SUNG: _Trait = (lambda a, b: (a.pitch, a.lyric, b.pitch, b.lyric), 2)
_IN_ANY_KEY: _Trait = (lambda a, b: (a.lyric, b.lyric, b.pitch - a.pitch, b.onset - a.onset), 1.2)
_TO_ANY_WORDS: _Trait = (lambda a, b: (a.pitch, b.pitch, b.onset - a.onset), 1.2)
_IN_ANY_FORM = (_AS_SUNG, _IN_ANY_KEY, _TO_ANY_WORDS)


def _traits_of(part: PartState, traits: Sequence[_Trait]) -> list[set[object]]:
    """The values that each trait takes in a part."""
    steps = list(pairwise([*part.notes[:_NOTES_COMPARED], *part.notes[-1:]]))
    return [{trait(*step) for step in steps} for trait, _ in traits]


def _linked(
    ones: Mapping[int, PartState],
    others: Mapping[int, PartState],
    identity: Callable[[PartState], object],
    evidence: Callable[[PartState, PartState], float],
    traits: Sequence[_Trait],
) -> dict[int, int]:
    """Pair the parts whose identity is unique on both sides, and then the rest, the best first.

    Such a pair needs a score of 1, from its evidence and the trait in which it is most alike.
    """
    uses = [Counter(map(identity, parts.values())) for parts in (ones, others)]
    numbers = {identity(part): number for number, part in others.items()}
    pairs = {
        number: numbers[identity(part)]
        for number, part in ones.items()
        if uses[0][identity(part)] == uses[1][identity(part)] == 1
    }
    ours = cache(lambda i: _traits_of(ones[i], traits))
    theirs = cache(lambda j: _traits_of(others[j], traits))
    scored = []
    for i, j in product(ones.keys() - pairs, others.keys() - pairs.values()):
        if ones[i].is_audio == others[j].is_audio:
            shares = zip(traits, ours(i), theirs(j), strict=True)
            tune = max(worth * len(a & b) / max(len(a), 1) for (_, worth), a, b in shares)
            scored.append((evidence(ones[i], others[j]) + tune, -abs(i - j), i, j))
    for score, _, i, j in sorted(scored, reverse=True):
        if score >= 1 and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return dict(sorted(pairs.items()))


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
