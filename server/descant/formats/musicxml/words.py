"""Groups a line's sounded notes into words, by the file's hyphens and what they plainly mean."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.printed import PrintedLyric
from descant.formats.musicxml.underlay import SoundedNote
from descant.lyrics import english
from descant.lyrics.scripts import script_of
from descant.lyrics.stress import Stress
from descant.score.model import NEXT_SYLLABLE
from descant.score.remarks import OnWords

_MOST_SYLLABLES = 8
# The dictionary has these as words or names, yet lacks many of the words that they end.
_SUFFIXES = {
    *("able", "fold", "fully", "hood", "less", "like", "ling", "ment"),
    *("most", "ness", "ship", "some", "ward", "wards", "wise"),
    *("est", "eth", "ful", "ing", "in'", "ish", "ted", "ded", "led", "ned", "red", "sed"),
}
# Words too short to tell from a syllable by the dictionary. These are seldom part of a word.
_SHORT_WORDS = {
    *("my", "him", "his", "she", "we", "our", "you", "the", "its", "who"),
    *("and", "but", "was", "has", "had", "did"),
}
_SHORTEST_HALF = 3
# In beats. After a longer rest, notes with no words are no part of the melisma before it.
_LONGEST_BREATH = 4


def words_of(notes: Sequence[SoundedNote]) -> Iterator[list[SoundedNote]]:
    """Yield the notes of each word, with those that hold its vowels.

    A rest ends a word, unless more of it is to come or an extender line goes on.
    """
    spoken = [(index, note.syllable) for index, note in enumerate(notes) if note.text]
    open_until = {
        index: later
        for (index, syllable), (later, following) in pairwise(spoken)
        if syllable and following and _joins(syllable, following)
    }
    word: list[SoundedNote] = []
    last, extends = -1, False
    for index, note in enumerate(notes):
        if index <= last or not word:
            goes_on = True
        elif note.text:
            goes_on = note.text == NEXT_SYLLABLE and bool(word[0].text)
        elif word[-1].end >= note.onset:
            goes_on = bool(word[0].text) or note.printed.is_slurred or is_tied(word[-1], note)
        else:
            goes_on = extends and note.onset - word[-1].end < _LONGEST_BREATH
        if not goes_on:
            yield word
            word, extends = [], False
        word.append(note)
        if note.syllable and note.text:
            last, extends = open_until.get(index, -1), note.syllable.extends
    if word:
        yield word


def _joins(syllable: PrintedLyric, following: PrintedLyric) -> bool:
    if script_of(syllable.text) != "latin" or script_of(following.text) != "latin":
        return False
    if not syllable.joins_next:
        return following.has_hyphen_before and not syllable.ends_clause
    # Where only one side has the hyphen, punctuation or a capital outweighs it.
    starts_anew = following.text[0].isupper() and not syllable.text.isupper()
    return following.continues or not (syllable.ends_clause or starts_anew)


def is_tied(before: SoundedNote, note: SoundedNote) -> bool:
    return before.printed.tie_starts or note.printed.tie_stops


def syllables_in(word: Sequence[SoundedNote]) -> list[str]:
    return [note.text for note in word if note.text]


def without_slip(
    word: list[SoundedNote], track: str, report: ImportReport
) -> list[list[SoundedNote]]:
    """Split a word in two if its hyphen is a slip, between English words that make no third."""
    starts = [index for index, note in enumerate(word) if note.text]
    if not 1 < len(starts) <= _MOST_SYLLABLES or english.stress_patterns(_spelled(word)):
        return [word]
    cuts = [cut for cut in starts[1:] if not _is_suffix(_spelled(word[cut:]))]
    for cut in cuts:
        if not all(map(_is_plainly_a_word, (word[:cut], word[cut:]))):
            continue
        if _is_compound(word[:cut], word[cut:]):
            fact = "Two English words that a hyphen joins are sung as one"
            report.in_bar(word[0].printed.bar, fact, track)
            return [word]
        fact = "A hyphen between two English words that make no known word is dropped"
        report.in_bar(word[0].printed.bar, fact, track)
        return [word[:cut], word[cut:]]
    if any(_may_be_a_word(word[:cut]) and _may_be_a_word(word[cut:]) for cut in cuts):
        fact = "Hyphens make one word that the English dictionary lacks, and it may be two"
        report.in_bar(word[0].printed.bar, OnWords(fact), track)
    return [word]


def _spelled(word: Sequence[SoundedNote]) -> str:
    return "".join(syllables_in(word)).lower()


def _is_suffix(ending: str) -> bool:
    return ending in _SUFFIXES or ending.removesuffix("s") in _SUFFIXES


def _is_plainly_a_word(word: Sequence[SoundedNote]) -> bool:
    return _spelled(word) in _SHORT_WORDS or _is_english(word)


def _may_be_a_word(word: Sequence[SoundedNote]) -> bool:
    spelled = _spelled(word)
    return spelled in _SHORT_WORDS or (len(spelled) >= _SHORTEST_HALF and english.is_word(spelled))


def _is_compound(first: Sequence[SoundedNote], second: Sequence[SoundedNote]) -> bool:
    """Tell whether both sides mark one word, as poets coin them: `love-light`, `star-crossed`."""
    halves = ("".join(syllables_in(half)) for half in (first, second))
    is_marked = second[0].syllable is not None and second[0].syllable.continues
    return is_marked and all(english.stress(half, 1) == [Stress.FIRM] for half in halves)


def _is_english(word: Sequence[SoundedNote]) -> bool:
    """Tell whether a word is in the dictionary. A short match may be a name, so is none."""
    spelled = _spelled(word)
    return len(spelled) > 3 and bool(english.stress_patterns(spelled))
