"""Gives a lyric of its own to each `+` or `-` after a rest, which would be left silent."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.lyrics import english, syllables
from descant.lyrics.phonemes import divided, from_cmudict
from descant.lyrics.scripts import script_of
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note, Voice
from descant.source.wording import count

_SIGNS = (HOLD_VOWEL, NEXT_SYLLABLE)
# How each English vowel is spelled when it is sung alone.
_ENGLISH_VOWELS = {
    "aa": "ah",
    "ae": "a",
    "ah": "uh",
    "ao": "aw",
    "aw": "ow",
    "ax": "uh",
    "ay": "eye",
    "eh": "eh",
    "er": "er",
    "ey": "ay",
    "ih": "ih",
    "iy": "ee",
    "ow": "oh",
    "oy": "oy",
    "uh": "oo",
    "uw": "ooh",
}
_KANA_VOWELS = dict(zip("AIUEON", "あいうえおん", strict=True))
_SILENT_INITIAL = "\u110b"
# In letters.
_SHORTEST_HALF, _LONGEST_WORD = 3, 30


class LyricNote(NamedTuple):
    """What a note sings, and whether a rest comes before it."""

    lyric: str
    phonemes: str | None
    language: str
    after_rest: bool
    # Its share of its word, if that is known: `riv`, then `er`.
    syllable: str = ""


def lyric_notes(voice: Voice, share: Callable[[Note], str] = lambda _: "") -> list[LyricNote]:
    """What a voice's notes sing. `share` gives a note's share of its word, where that is known."""
    ends = [None, *(note.end for note in voice.notes)]
    return [
        LyricNote(
            note.lyric,
            note.options.phonemes,
            note.options.language or voice.language,
            note.onset != end,
            share(note),
        )
        for note, end in zip(voice.notes, ends, strict=False)
    ]


def with_all_sounding(voices: Sequence[Voice]) -> tuple[list[Voice], list[str]]:
    """The voices with the lyrics that `sounding` gives them, and a remark if it gives any."""
    mended, changed = [], 0
    for voice in voices:
        notes = list(voice.notes)
        for index, sung in sounding(lyric_notes(voice)).items():
            options = notes[index].options._replace(phonemes=sung.phonemes)
            notes[index] = notes[index]._replace(lyric=sung.lyric, options=options)
            changed += sung.after_rest and voice.notes[index].lyric in _SIGNS
        mended.append(voice._replace(notes=notes))
    remark = f"After a rest, a `+` or `-` is given a lyric of its own ({count(changed, 'note')})."
    return mended, [remark] if changed else []


def sounding(notes: Sequence[LyricNote]) -> dict[int, LyricNote]:
    """By their index, the notes to sing otherwise so that none goes on from a rest.

    A word is parted at its rests, and a held vowel is sung anew. A sign stays as it is where no
    word comes before it, or where the word does not show its vowel.
    """
    changed: dict[int, LyricNote] = {}
    for first, stop in words_with_rests(notes):
        for index, note in enumerate(_parted(notes[first:stop]), first):
            if note != notes[index]:
                changed[index] = note
    return changed


def words_with_rests(notes: Sequence[LyricNote]) -> Iterator[tuple[int, int]]:
    """Where each word that goes on after a rest starts and stops among the notes."""
    return words_across([note.lyric for note in notes], [note.after_rest for note in notes])


def words_across(lyrics: Sequence[str], after_rest: Sequence[bool]) -> Iterator[tuple[int, int]]:
    """As `words_with_rests`, given each note's lyric and whether a rest comes before it."""
    starts = [index for index, lyric in enumerate(lyrics) if lyric not in _SIGNS]
    for first, stop in pairwise([*starts, len(lyrics)]):
        if any(after_rest[first + 1 : stop]) and lyrics[first] != BREATH:
            yield first, stop


def _parted(word: Sequence[LyricNote]) -> list[LyricNote]:
    """One word's notes, with a lyric on each that follows a rest."""
    starts = [index for index, note in enumerate(word) if note.lyric != HOLD_VOWEL]
    parts = _parts([word[index] for index in starts])
    sounds = _sounds(word, len(starts))
    is_parted = any(note.after_rest for note in word[1 : starts[-1] + 1])
    parted = list(word)
    for number, (first, stop) in enumerate(zip(starts, [*starts[1:], len(word)], strict=True)):
        part = parts[number] if parts else word[0].lyric
        phonemes = sounds[number] if sounds else None
        if is_parted and parts:
            parted[first] = word[first]._replace(lyric=part, phonemes=phonemes, syllable=part)
        for index in range(first or 1, stop):
            is_silent = parted[index].lyric in _SIGNS and word[index].after_rest
            if is_silent and (vowel := _vowel(part, phonemes, word[0].language)):
                lyric, sound = vowel
                parted[index] = word[index]._replace(lyric=lyric, phonemes=sound, syllable=lyric)
    return parted if sounds or not is_parted or not parts else _rejoined(parted, starts)


def _rejoined(word: list[LyricNote], starts: Sequence[int]) -> list[LyricNote]:
    """Join the syllables that no rest parts, as they are read better together."""
    opener = 0
    for before, index in pairwise(starts):
        if any(note.after_rest for note in word[before + 1 : index + 1]):
            opener = index
        else:
            word[opener] = word[opener]._replace(lyric=word[opener].lyric + word[index].lyric)
            word[index] = word[index]._replace(lyric=NEXT_SYLLABLE)
    return word


def _parts(notes: Sequence[LyricNote]) -> list[str] | None:
    """A word's letters for each of its syllables, if it can be cut so often."""
    text, known = notes[0].lyric, [note.syllable for note in notes]
    if all(known) and "".join(known) == text:
        return known
    cut = syllables.hyphenated(text, notes[0].language, len(notes))
    return None if NEXT_SYLLABLE in cut else [part.removesuffix("-") for part in cut]


def _sounds(word: Sequence[LyricNote], wanted: int) -> list[str] | None:
    """A word's phonemes for each of its syllables: those stated, or else the dictionary's."""
    text, language = word[0].lyric, word[0].language
    stated = " ".join(note.phonemes for note in word if note.phonemes) if word[0].phonemes else ""
    ways = [stated] if stated else []
    if not stated and language == "english":
        known = english.pronunciations(text) or _as_two_words(text, wanted)
        # Each vowel has a digit for its stress.
        known.sort(key=lambda way: sum(map(str.isdigit, way)) != wanted)
        ways = [from_cmudict(way) for way in known]
    sounds = divided(ways[0], language, wanted) if ways else []
    return sounds if len(sounds) == wanted else None


def _as_two_words(text: str, syllables: int) -> list[str]:
    """The ways to say a compound that the dictionary has only in halves, such as `forevermore`."""
    cuts = (
        range(len(text) - _SHORTEST_HALF, _SHORTEST_HALF - 1, -1)
        if len(text) < _LONGEST_WORD
        else ()
    )
    ways = (
        f"{head} {tail}"
        for cut in cuts
        for head in english.pronunciations(text[:cut])[:1]
        for tail in english.pronunciations(text[cut:])[:1]
    )
    return [way for way in ways if sum(map(str.isdigit, way)) == syllables]


def _vowel(text: str, phonemes: str | None, language: str) -> tuple[str, str | None] | None:
    """The lyric and any phonemes with which a syllable's last vowel is sung alone."""
    if language == "english":
        known = [each for each in (phonemes or "").split() if each in _ENGLISH_VOWELS]
        if known:
            return _ENGLISH_VOWELS[known[-1]], known[-1]
    script, last = script_of(text), text.rstrip("ーっッ")[-1:]
    if script == "kana":
        vowel = _KANA_VOWELS.get(unicodedata.name(last or " ", " ")[-1])
    elif script == "hangul":
        letters = unicodedata.normalize("NFD", last)
        vowel = unicodedata.normalize("NFC", _SILENT_INITIAL + letters[1]) if letters[1:] else None
    else:
        letters = re.sub("[^a-z]", "", unicodedata.normalize("NFD", text.lower()))
        runs = re.findall("[aeiouy]+", letters)
        # Of a diphthong, the open vowel is the one that is held.
        vowel = min(runs[-1], key="aeoiuy".index).replace("y", "i") if runs else None
    return (vowel, None) if vowel else None
