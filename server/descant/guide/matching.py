"""Gives each sung syllable its stretch of the speech, however the engine counted syllables."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.guide.lines import GuideLine, GuideSyllable
from descant.guide.speech import Phone, bare, is_stressed, is_vowel, vowels_in

_NASALS = frozenset("mnŋɲɴ")
_HUMS = _NASALS | frozenset("lɹr")


class SyllableMatch(NamedTuple):
    """A sung syllable, and where the speech has it."""

    tones: GuideSyllable
    # Seconds in the speech: consonants, then the vowel, then consonants.
    start: float
    vowel_start: float
    vowel_end: float
    end: float
    # Where an "m", "n" or "ng" straight after the vowel ends, if there is one.
    nasal_end: float | None
    has_onset: bool


def matches_of(line: GuideLine, phones: Sequence[Phone]) -> list[SyllableMatch]:
    """A match for each syllable that the speech has room for. Empty if nothing was spoken."""
    matches: list[SyllableMatch] = []
    unspoken: GuideSyllable = []
    for index, word in enumerate(line.words):
        own = [phone for phone in phones if phone.word == index and phone.end > phone.start]
        if own:
            first, *others = word.syllables
            matches += _word_matches([[*unspoken, *first], *others], own)
            unspoken = []
        else:
            # A word that the engine passed over is sung on its neighbour's vowel.
            (matches[-1].tones if matches else unspoken).extend(
                tone for syllable in word.syllables for tone in syllable
            )
    return matches


def _word_matches(syllables: list[GuideSyllable], phones: list[Phone]) -> Iterator[SyllableMatch]:
    """Match one word, joining or dividing its syllables until each has one spoken vowel."""
    syllables = [list(syllable) for syllable in syllables]
    if len(_nuclei(phones)) < len(syllables):
        phones = _with_glides_split(phones, len(syllables) - len(_nuclei(phones)))
    nuclei = _nuclei(phones)
    while len(nuclei) > len(syllables) and (weak := _swallowed(phones, nuclei)) is not None:
        nuclei.remove(weak)
    if len(nuclei) > len(syllables):
        syllables[-1:] = _shared(syllables[-1], len(nuclei) - len(syllables) + 1)
    while len(syllables) > len(nuclei):
        syllables[-2:] = [syllables[-2] + syllables[-1]]
    # The last consonant between two vowels opens the second syllable.
    starts = [0, *(max(after - 1, before + 1) for before, after in pairwise(nuclei))]
    ends = [*starts[1:], len(phones)]
    for tones, first, at, last in zip(syllables, starts, nuclei, ends, strict=True):
        vowel = phones[at]
        is_nasal = at + 1 < last and bare(phones[at + 1].symbol) in _NASALS
        edges = phones[first].start, vowel.start, vowel.end, phones[last - 1].end
        yield SyllableMatch(tones, *edges, phones[at + 1].end if is_nasal else None, first < at)


def _nuclei(phones: Sequence[Phone]) -> list[int]:
    """The index of each sound that a syllable can be held on.

    A word with no vowel, such as ん, is sung on what can be hummed.
    """
    vowels = [at for at, phone in enumerate(phones) if is_vowel(phone.symbol)]
    hums = [at for at, phone in enumerate(phones) if bare(phone.symbol)[:1] in _HUMS]
    return vowels or hums[:1] or [0]


def _with_glides_split(phones: Sequence[Phone], wanted: int) -> list[Phone]:
    """The sounds with up to `wanted` vowels made into two, as that of "fire" or "real"."""
    split: list[Phone] = []
    for phone in reversed(phones):
        if wanted and vowels_in(phone.symbol) > 1:
            turn = phone.start + 0.65 * (phone.end - phone.start)
            split += [phone._replace(start=turn), phone._replace(end=turn)]
            wanted -= 1
        else:
            split.append(phone)
    return split[::-1]


def _swallowed(phones: Sequence[Phone], nuclei: Sequence[int]) -> int | None:
    """The index of a weak vowel that can pass as a consonant, if there is one.

    Such are the middle of "memory" and the end of "hour".
    """
    weak = [
        at
        for before, at in pairwise(nuclei)
        if not is_stressed(phones[at].symbol)
        and bare(phones[at].symbol)[0] in "əɚɪᵻɐ"
        and (at != nuclei[-1] or at == before + 1)
    ]
    return min(weak, key=lambda at: phones[at].end - phones[at].start, default=None)


def _shared(tones: GuideSyllable, count: int) -> list[GuideSyllable]:
    """One syllable's notes, divided among several."""
    if len(tones) >= count:
        return [*([tone] for tone in tones[: count - 1]), tones[count - 1 :]]
    last, pieces = tones[-1], count - len(tones) + 1
    edges = [last.start + (last.end - last.start) * each / pieces for each in range(pieces)]
    cut = [last._replace(start=start, end=end) for start, end in pairwise([*edges, last.end])]
    return [[tone] for tone in (*tones[:-1], *cut)]
