"""Reads what is typed on a note as syllables, and hands those to notes."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from descant.ide.gestures.manner import is_verbatim
from descant.ide.gestures.soundings import Sounding, Soundings
from descant.ide.gestures.words import NO_WORD, holds, piece, words_in
from descant.language.parse.syntax import SyllableKind
from descant.lyrics import syllables
from descant.notate.typed import TypedSyllable, sung_by
from descant.notate.words import tied_morae
from descant.pull.layout import SLUR
from descant.source.diagnostics import DescantError
from descant.source.wording import count, quoted

STOPS = ",.;:!?、。，！？"
# Letters, with the signs that a word has inside it, or kanji with their reading.
_WORDS = re.compile(r"(?!-)(?:[^\W_]|['’-]|(?<=[^\x00-\x7f])[(（][ぁ-ー]+[)）])+")
_HOLDS = ("-", "_", "ー", "－")


def syllables_typed(text: str) -> list[TypedSyllable]:
    """A syllable for each note. What would be notation in a `lyrics:` line is sung as it is."""
    spaced = re.sub("[、。，]", " ", normalize("NFC", text))
    return [syllable for word in spaced.split() for syllable in _syllables_of(word)]


def _syllables_of(typed: str) -> Iterator[TypedSyllable]:
    word = typed.rstrip(STOPS) or typed
    sung = sung_by(word) if word in (*_HOLDS, "+", "＋") or _WORDS.fullmatch(word) else None
    if not sung:
        yield TypedSyllable.quoted(typed)
    for each in sung or ():
        if each.kind is SyllableKind.WORD:
            yield piece(each.text, each.joins_next)
        elif each.kind is SyllableKind.VOWEL_ON:
            yield TypedSyllable(each, "ー") if "ー" in word else SLUR
        else:
            yield TypedSyllable(each._replace(joins_next=False), tied_morae(each.text) or each.text)


def syllables_on_notes(
    song: Soundings, chosen: Sequence[Sounding], text: str
) -> list[tuple[Sounding, TypedSyllable]]:
    """Hand out typed text over one voice's selection, or on from one note. Raises DescantError."""
    voice, notes = chosen[0].voice, song.sung[chosen[0].voice]
    typed = syllables_typed(text) or [NO_WORD]
    if len(chosen) == 1:
        first = notes.index(chosen[0].note)
        chosen = [Sounding(voice, note) for note in notes[first:]]
        if len(typed) == 1:
            words = words_in(notes, is_verbatim(song.layout.analysis, voice))
            goes_on = any(notes[first] in word[1:] for word in words)
            if goes_on and typed[0].sings.kind is SyllableKind.NEXT_SYLLABLE:
                return [(chosen[0], notes[first].syllable or NO_WORD)]
            word = next((each for each in words if each[0] is notes[first]), [])
            language = song.layout.playing_at(notes[first].home).section.language_of(voice)
            if parts := _over_the_word(typed[0], len(word), language):
                return [(Sounding(voice, at), new) for at, new in zip(word, parts, strict=True)]
    elif len(typed) == 1:
        return [(each, typed[0]) for each in chosen]

    found = []
    waiting = typed[::-1]
    for at, each in enumerate(chosen):
        if not waiting:
            break
        # Words pass over a slur, as they do in the text, unless each selected note has its own.
        is_passed = at and each.note.is_slur and not holds(waiting[-1].sings)
        if not is_passed or len(waiting) >= len(chosen) - at:
            found.append((each, waiting.pop()))
    if waiting:
        raise DescantError(
            f"{quoted(text)} has {count(len(typed), 'syllable')}, for {count(len(found), 'note')}"
        )
    return found


def _over_the_word(word: TypedSyllable, notes: int, language: str) -> list[TypedSyllable] | None:
    """Divide a whole word over the notes of the one that it replaces, if it has as many parts."""
    sings = word.sings
    if notes < 2 or sings.kind is not SyllableKind.WORD or sings.joins_next:
        return None
    if notes not in syllables.counts(sings.text, language):
        return None
    parts = syllables.split(sings.text, language, notes)
    if not parts or len(parts) != notes or not all(map(syllables.is_spelled, parts)):
        return None
    return [piece(part, at < notes) for at, part in enumerate(parts, 1)]
