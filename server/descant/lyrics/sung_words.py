"""The words of a voice, put back together from the lyrics on its notes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from descant.lyrics import syllables
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note

_LONGEST_WORD = 40


class SungWord(NamedTuple):
    text: str
    # The index of the note that starts each syllable.
    notes: list[int]


def sung_words(notes: Sequence[Note]) -> Iterator[SungWord]:
    word = None
    for index, note in enumerate(notes):
        if note.lyric == NEXT_SYLLABLE and word:
            word.notes.append(index)
        elif note.lyric not in (HOLD_VOWEL, NEXT_SYLLABLE):
            if word:
                yield word
            word = None if note.lyric == BREATH else SungWord(note.lyric, [index])
    if word:
        yield word


@lru_cache(maxsize=4096)
def hyphenated(word: str, language: str, count: int) -> tuple[str, ...]:
    """A word's text for each of so many notes, such as `win-` and `dow`.

    Where the word can't be cut so often, it is itself and then `+` signs.
    """
    can_cut = count > 1 and len(word) <= _LONGEST_WORD and word.replace("'", "").isalpha()
    parts = syllables.split(word, language, count) if can_cut else None
    if parts is None or len(parts) != count or NEXT_SYLLABLE in parts:
        return (word, *[NEXT_SYLLABLE] * (count - 1))
    return (*(f"{part}-" for part in parts[:-1]), parts[-1])


def as_typed(word: SungWord, notes: Sequence[Note], text: str) -> tuple[str, ...] | None:
    """A word's text for each of its notes, cut as the song's text cuts it.

    None if the text does not cut it.
    """
    spans = (notes[index].lyric_span for index in word.notes)
    parts = [text[span.start : span.end].strip("-－‐ ") if span else "" for span in spans]
    if not all(parts) or "".join(parts) != word.text:
        return None
    return (*(f"{part}-" for part in parts[:-1]), parts[-1])
