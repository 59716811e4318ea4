"""Warns of English words that happen to spell Japanese, and would be sung as that."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.lyrics import english
from descant.lyrics.romaji import split_romaji
from descant.lyrics.romanisation import SIGNS, is_romanised
from descant.source.diagnostics import Report
from descant.source.wording import listed, quoted

# The dictionary has most single morae as names, so these are listed.
_SHORT_ENGLISH = "i a me we he she be to do go no so in on an can man run sun ten when"
_ADVICE = "If they are English, put `{language=english}` on their notes or on a group of them."


def check_line(line: Line, syllables: Collection[Syllable], report: Report) -> None:
    in_order = sorted(
        (s for s in syllables if s.kind is not SyllableKind.VOWEL_ON), key=lambda s: s.start
    )
    has_kana = any(syllable.kind is SyllableKind.MORA for syllable in in_order)
    for is_latin, found in groupby(in_order, lambda syllable: syllable.kind is SyllableKind.WORD):
        run = list(found)
        if is_latin and _seems_english(run, has_kana) and (doubtful := doubtful_words(run)):
            names = listed([quoted("-".join(part.text for part in word)) for word in doubtful[:8]])
            span = line.between(doubtful[0][0].start, doubtful[-1][-1].end)
            message = f"{names} will be sung as romaji, and not as English."
            report.add("sung-as-romaji", message, span, help=[_ADVICE])


def doubtful_words(run: Sequence[Syllable]) -> list[list[Syllable]]:
    """The words that a warning names, among a run of syllables in Latin letters."""
    return [
        word
        for word in _words(run)
        if _is_both(word) and (_is_crowded(word) or _is_short_english(word))
    ]


def _words(run: Sequence[Syllable]) -> Iterator[list[Syllable]]:
    word: list[Syllable] = []
    for syllable in run:
        if word and not (word[-1].joins_next or syllable.joins_previous):
            yield word
            word = []
        word.append(syllable)
    yield word


def _seems_english(run: Sequence[Syllable], has_kana: bool) -> bool:
    words = list(_words(run))
    plain = sum(not _is_romaji(word) for word in words)
    likely = plain + sum(_is_crowded(word) and _is_both(word) for word in words)
    # Among romaji, one English word says nothing of its neighbours.
    return likely > 0 if has_kana else plain > 0 and 3 * likely >= len(words)


def _is_romaji(word: Sequence[Syllable]) -> bool:
    return is_romanised(" ".join(part.text for part in word).split(), "japanese")


def _is_both(word: Sequence[Syllable]) -> bool:
    """Whether a word is both romaji and English."""
    whole = "".join(part.text for part in word)
    return _is_romaji(word) and word[0].text not in SIGNS and english.is_word(whole)


def _is_crowded(word: Sequence[Syllable]) -> bool:
    """Whether a note has several morae, as `Shine` has.

    Romaji takes a note for each mora, so such a word is most likely English.
    """
    return any(len(part.text) > 2 and len(split_romaji(part.text) or ()) > 1 for part in word)


def _is_short_english(word: Sequence[Syllable]) -> bool:
    return len(word) == 1 and word[0].text.lower() in _SHORT_ENGLISH.split()
