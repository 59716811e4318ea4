"""How much weight each syllable of a word wants from the music."""

from collections.abc import Container
from enum import IntEnum


class Stress(IntEnum):
    WEAK = -1
    # At home on or off the beat, as a pronoun or a mora is.
    FREE = 0
    # A word of one syllable, which may give way to a stressed neighbour.
    FIRM = 1
    STRONG = 2


_CHINESE_PARTICLES = frozenset("的了着著吗嗎呢吧们們么麼嘅咗")
# A closed or held mora leans on the one before it.
_LEANING_MORAE = frozenset(("っ", "ッ", "ん", "ン", "ー", "n", "n'"))


def even_stress(syllable: str) -> Stress:
    """The stress of a Japanese, Chinese or Korean syllable, of which few mind their place."""
    is_light = syllable.lower() in _LEANING_MORAE or syllable in _CHINESE_PARTICLES
    return Stress.WEAK if is_light else Stress.FREE


def lone_stress(word: str, weak: Container[str], free: Container[str]) -> Stress:
    """The stress of a word of one syllable, given its language's weak and free words."""
    if word in weak:
        return Stress.WEAK
    return Stress.FREE if word in free else Stress.FIRM


def stresses_around(main: int, syllables: int, pattern: str = "") -> list[Stress]:
    """Each syllable's stress, given the index of the main one and any dictionary pattern.

    Away from the main stress a syllable may take a beat, as the end of `melody` does.
    """
    stresses = []
    for at in range(syllables):
        distance = abs(at - main)
        is_free = distance % 2 == 0 or (distance > 1 and pattern[at : at + 1] == "2")
        stresses.append(Stress.FREE if is_free else Stress.WEAK)
    stresses[main] = Stress.STRONG
    return stresses
