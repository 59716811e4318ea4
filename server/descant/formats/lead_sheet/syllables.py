"""The syllables under a staff, with their hyphens and extenders."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.lead_sheet.elements import add
from descant.formats.typed_words import TypedWord
from descant.lyrics import syllables
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, Voice


class StaffSyllable(NamedTuple):
    # Empty on a note that holds the vowel before it.
    text: str
    joins_previous: bool = False
    joins_next: bool = False
    # The next note holds its vowel.
    is_held: bool = False


def printed_syllables(voice: Voice, words: Sequence[TypedWord]) -> list[StaffSyllable]:
    """Return the syllable under each of a voice's notes."""
    notes = voice.notes
    texts = [_shown(note.lyric, word) for note, word in zip(notes, words, strict=True)]
    joins = [word.joins_next for word in words]
    for first, *others in _uncut_words(voice, texts):
        parts = syllables.split(words[first].text, voice.language, len(others) + 1)
        if parts and len(parts) == len(others) + 1 and all(parts):
            parts[-1] = words[others[-1]]._replace(text=parts[-1], gap="").punctuated
            for index, part in zip([first, *others], parts, strict=True):
                texts[index], joins[index] = part, index != others[-1]
    printed = []
    is_open = False
    for index, text in enumerate(texts):
        following = notes[index + 1] if index + 1 < len(notes) else None
        is_held = following is not None and not texts[index + 1]
        is_held = is_held and notes[index + 1].onset == notes[index].end
        printed.append(StaffSyllable(text, is_open, joins[index], is_held))
        is_open = joins[index] if text else is_open
    return printed


def _shown(lyric: str, word: TypedWord) -> str:
    if lyric in (HOLD_VOWEL, NEXT_SYLLABLE) and word.text in ("", "ー"):
        return ""
    return word.punctuated if word.text else lyric


def _uncut_words(voice: Voice, texts: Sequence[str]) -> list[list[int]]:
    """List the notes of each word that is typed as `window +`."""
    words: list[list[int]] = []
    for index, note in enumerate(voice.notes):
        if texts[index]:
            words.append([index])
        elif note.lyric == NEXT_SYLLABLE and words:
            words[-1].append(index)
    return [word for word in words if len(word) > 1]


def add_lyric(note: Element, syllable: StaffSyllable, extends: bool) -> None:
    lyric = add(note, "lyric", number=1)
    parts = syllable.text.split(" ")
    for index, part in enumerate(parts):
        if index:
            add(lyric, "elision", "‿")
        before = syllable.joins_previous and index == 0
        after = syllable.joins_next and index == len(parts) - 1
        if before:
            add(lyric, "syllabic", "middle" if after else "end")
        else:
            add(lyric, "syllabic", "begin" if after else "single")
        add(lyric, "text", part)
    if extends:
        add(lyric, "extend", type="start")
