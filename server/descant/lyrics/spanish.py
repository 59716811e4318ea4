"""Spanish syllables and stress, which follow from the spelling."""

import re
from collections.abc import Sequence

from descant.lyrics.stress import Stress, lone_stress, stresses_around

_STRONG = "aeoáéóíú"
_VOWELS = re.compile(r"(?:[aeoáéóíúiüï]|(?<![qg])u|(?<=g)u(?![eiéí])|y(?![aeiouáéíóú]))+", re.I)
_ONSET = re.compile(r"(?:[bcfgkp][lr]|[dt]r|ch|ll|rr|[qg]u|.)$", re.I)

_WEAK = frozenset(
    """el la los las lo le les me te se nos os mi mis tu tus su sus de del a al en con por
    sin y e o u ni que si pues tras""".split()  # noqa: SIM905
)
_FREE = frozenset(
    "un es ha he han hay no ya yo muy tan para pero como cuando donde una".split()  # noqa: SIM905
)


def split(word: str) -> list[str]:
    cuts: list[int] = []
    previous_end = None
    for vowels in _VOWELS.finditer(word):
        if previous_end is not None and (
            onset := _ONSET.search(word, previous_end, vowels.start())
        ):
            cuts.append(onset.start())
        # Two strong vowels are two syllables; a weak one glides into its neighbour.
        strong = [at for at in range(*vowels.span()) if word[at].lower() in _STRONG]
        cuts += [at + 1 for at in strong[:-1]]
        previous_end = vowels.end()
    return [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True)]


def stress(syllables: Sequence[str]) -> list[Stress]:
    """The stress of each syllable of a word.

    The main one is on a written accent; else last but one after a vowel, n or s; else last.
    """
    word = "".join(syllables).lower()
    if len(syllables) == 1:
        return [lone_stress(word, _WEAK, _FREE)]
    marked = [at for at, part in enumerate(syllables) if re.search("[áéíóú]", part.lower())]
    main = marked[0] if marked else len(syllables) - (2 if word[-1] in "aeiouns" else 1)
    stresses = stresses_around(main, len(syllables))
    if word in _FREE:
        stresses[main] = Stress.FREE
    return stresses
