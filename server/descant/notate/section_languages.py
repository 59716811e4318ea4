"""Gives sections a `language:` of their own, where that spares marks on their words."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from descant.lyrics.scripts import ROMANISED_LANGUAGES, language_in_voice, language_of_latin
from descant.notate.phrases import Phrasing
from descant.notate.words import TextSyllable

# A `language:` line is worth having if it spares so many marks.
_FEWEST_SPARED = 4


def state_languages(phrasings: Sequence[Phrasing], starts: Sequence[int]) -> dict[int, str]:
    """Choose the language of each section, by its first bar, and mark the voices' words to suit.

    Either every section with notes has one, so that any can copy any other, or none has.
    """
    before = sum(bool(note.word.marked_language) for each in phrasings for note in each.notes)
    if before < _FEWEST_SPARED or not all(map(_has_only_word_marks, phrasings)):
        return {}
    languages = {}
    marked = [list(each.notes) for each in phrasings]
    for first, stop in pairwise(starts):
        places = [
            (notes, index)
            for phrasing, notes in zip(phrasings, marked, strict=True)
            for index in phrasing.within(first, stop)
        ]
        if sung := Counter(notes[index].word.sung_in for notes, index in places):
            language = languages[first] = max(sung, key=sung.__getitem__)
            for notes, index in places:
                notes[index] = notes[index]._replace(word=_under(notes[index].word, language))
    after = sum(bool(note.word.marked_language) for notes in marked for note in notes)
    if before - after < _FEWEST_SPARED:
        return {}
    for phrasing, notes in zip(phrasings, marked, strict=True):
        phrasing.notes = notes
    return languages


def _has_only_word_marks(phrasing: Phrasing) -> bool:
    """Whether a voice's words can say every language that it sings."""
    return phrasing.voice.has_words and not any(note.options.language for note in phrasing.notes)


def _under(word: TextSyllable, language: str) -> TextSyllable:
    """A syllable with the mark that it needs, if any, in a section of some language."""
    if word.is_hold or word.text == "+":
        return word
    if word.kind == "other":
        suggested = language
    elif word.kind != "latin":
        suggested = language_in_voice(word.kind, language)
    elif language in ROMANISED_LANGUAGES and word.sung_in not in ROMANISED_LANGUAGES:
        # A part of a longer word may spell what the whole does not.
        suggested = ""
    else:
        suggested = language_of_latin(word.text.rstrip("-").split("~"), language)
    return word._replace(marked_language=None if suggested == word.sung_in else word.sung_in)
