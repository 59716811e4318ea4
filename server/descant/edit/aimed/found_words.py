"""Finds words as they are sung, whatever their case, punctuation, hyphens or readings."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches

from descant.edit.aimed.sung import SungNote
from descant.language.parse.nodes import letters_end
from descant.language.parse.plain_text import plain
from descant.language.parse.syntax import SyllableKind
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE
from descant.source.text import letters_key

# What stands before a mora of a reading: its kanji if it is the first, and else the morae so far.
_BEFORE_A_MORA = re.compile(r"(?:(?P<kanji>[^\W_ぁ-ー]+|[はへ])\([&~‿]?|\w\([ぁ-ー&~‿]+)$")
_LOOKED_BACK = 48
_READING = re.compile(r"\([ぁ-ー&~‿]+(?:\)|$)")
_MARKS = re.compile(r"\{[^}]*\}|(?<=\w)\[[^\]]*\]")


def places_of(words: str, notes: Sequence[SungNote]) -> list[Sequence[SungNote]]:
    """The notes of each place where a voice sings some words, with those that hold the last."""
    typed = _READING.sub("", _MARKS.sub("", plain(words).text))
    found = {
        place: notes[place.start : place.stop]
        for spelling in (_as_sung, _as_written)
        for place in _matches(_key(typed), notes, spelling)
    }
    return [found[place] for place in sorted(found, key=lambda place: place.start)]


def is_spelled_as(words: str, notes: Sequence[SungNote]) -> bool:
    """Whether spaces and apostrophes agree too, which tells `soon` from `so on`."""

    def spelled(text: str) -> list[str]:
        return re.findall(r"[\w']+", re.sub(r"-[ _]*|_", "", plain(text).text.casefold()))

    return spelled(words) == spelled(" ".join(map(_as_sung, notes)))


def words_of(notes: Sequence[SungNote]) -> list[str]:
    """The words that some notes sing, as a reader would write them."""
    return [word for word in map(_as_written, notes) if word]


def joined(words: Sequence[str]) -> str:
    """Words with spaces between them, but for kana and characters."""
    return re.sub(r"(?<=[ぁ-ー一-鿿]) (?=[ぁ-ー一-鿿])", "", " ".join(words))


def nearest_words(words: str, voices: Sequence[Sequence[SungNote]]) -> str | None:
    """The sung words that are most like some that are not sung."""
    sought, rows = _key(words)[:80], {}
    for notes in voices:
        sung = words_of(notes)
        for first in range(len(sung)):
            letters, stop = "", first
            while len(letters) < len(sought) and stop < len(sung):
                letters, stop = letters + _key(sung[stop]), stop + 1
                if 2 * len(letters) > len(sought):
                    rows[letters] = sung[first:stop]
    best = get_close_matches(sought, rows, n=1, cutoff=0)
    return joined(rows[best[0]]) if best else None


def _key(text: str) -> str:
    return letters_key(unicodedata.normalize("NFC", text)).replace("ー", "")


def _as_sung(sung: SungNote) -> str:
    lyric = sung.note.lyric
    return "" if lyric in (HOLD_VOWEL, NEXT_SYLLABLE) or not sung.laid.syllable else lyric


def _as_written(sung: SungNote) -> str:
    """What a note sings, with kanji on the first note of their reading and nothing on the rest."""
    syllable, line = sung.laid.syllable, sung.laid.words
    if not (syllable and line and syllable.kind is SyllableKind.MORA and "(" in line.plain.text):
        return _as_sung(sung)
    text, start = line.plain.text, syllable.start
    before = _BEFORE_A_MORA.search(text, max(start - _LOOKED_BACK, 0), start)
    opening = f"{before['kanji'] or ''}(" if before else ""
    written = _READING.sub("", opening + text[start : letters_end(syllable)])
    return "".join(filter(str.isalnum, written))


def _matches(
    sought: str, notes: Sequence[SungNote], spelling: Callable[[SungNote], str]
) -> Iterator[range]:
    """Search the notes' letters, for a match that starts and ends at the edge of a word."""
    letters, owners, edges = [], [], {0}
    for place, note in enumerate(notes):
        is_unspaced = bool(note.laid.syllable and note.laid.syllable.is_unspaced)
        text = spelling(note)
        for part in map(_key, text if is_unspaced else text.split()):
            letters.append(part)
            owners += [place] * len(part)
            edges.add(len(owners))
    every = "".join(letters)
    start = every.find(sought) if sought else -1
    while start >= 0:
        end = start + len(sought)
        is_whole = start in edges and end in edges
        if is_whole:
            stop = owners[end - 1] + 1
            while stop < len(notes) and _goes_on(notes[stop], spelling):
                stop += 1
            yield range(owners[start], stop)
        start = every.find(sought, end if is_whole else start + 1)


def _goes_on(note: SungNote, spelling: Callable[[SungNote], str]) -> bool:
    return not _key(spelling(note)) and bool(note.laid.syllable or note.laid.holds_vowel)
