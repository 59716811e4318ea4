"""Which marks each note is to have: its own, and those of notes that it is split from or joins."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from descant.pull.wanted import TOLERANCE, TargetNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note
from descant.score.options import (
    AT_THE_END,
    AT_THE_START,
    NO_OPTIONS,
    OF_THE_WORD,
    NoteOptions,
    switched_off,
)
from descant.score.time import Fraction
from descant.source.grouping import rows_while

ORNAMENTS = (*AT_THE_START, *AT_THE_END)
_GOING_ON = (HOLD_VOWEL, NEXT_SYLLABLE)


def with_marks_handed_on(targets: Sequence[TargetNote], notes: Sequence[Note]) -> list[TargetNote]:
    """Leave each ornament at its edge, and each level on its beats, where notes split or join."""
    found = list(targets)
    places = {each.number: at for at, each in enumerate(targets)}

    def hand_on(number: int, heir: int, edge: str) -> None:
        for at in {heir, places.get(number, heir)}:
            others = [each for each in getattr(found[at].heritage, edge) if each != number]
            numbers: Any = (*others, number) if at == heir else tuple(others)
            found[at] = found[at]._replace(heritage=found[at].heritage._replace(**{edge: numbers}))

    for at, target in enumerate(targets):
        if not target.is_retimed or target.lyric == BREATH:
            continue
        beside = targets[max(at - 1, 0) : at + 2]
        for number in _sounding(notes, target.onset + TOLERANCE, target.end - TOLERANCE):
            note, is_gone = notes[number], number not in places
            is_inside = (
                note.onset - TOLERANCE <= target.onset and target.end <= note.end + TOLERANCE
            )
            touches = any(each.end == target.onset or each.onset == target.end for each in beside)
            is_piece = target.number is None and is_inside and (is_gone or touches)
            if is_piece:
                found[at] = found[at]._replace(
                    heritage=found[at].heritage._replace(piece_of=number)
                )
            if (is_piece or is_gone) and abs(note.onset - target.onset) <= TOLERANCE:
                hand_on(number, at, "starts")
            if (is_piece or is_gone) and abs(note.end - target.end) <= TOLERANCE:
                hand_on(number, at, "ends")
    return _with_fermatas_in_place(found, notes)


def _with_fermatas_in_place(targets: list[TargetNote], notes: Sequence[Note]) -> list[TargetNote]:
    """Tell the pieces of each split note where its fermata starts, if that stands on a `-`."""
    starts = {}
    for target in targets:
        number = target.heritage.piece_of
        if number is not None and (beats := notes[number].options.fermata_beats):
            start = notes[number].end - beats
            # If no new piece reaches it, the fermata moves as it does on a note that is shortened.
            if target.end > start + TOLERANCE:
                starts[number] = start
    if not starts:
        return targets
    wholes = (each.heritage.piece_of if each.number is None else each.number for each in targets)
    return [
        target._replace(fermata_from=starts[whole]) if whole in starts else target
        for target, whole in zip(targets, wholes, strict=True)
    ]


def _sounding(notes: Sequence[Note], start: Fraction, end: Fraction) -> Iterator[int]:
    number = bisect_right(notes, start, key=lambda note: note.end)
    while number < len(notes) and notes[number].onset < end:
        yield number
        number += 1


def lost_with_its_word(target: TargetNote) -> list[str]:
    """The options that a note is to lose if its word is replaced."""
    kept = target.added.options.stated() if target.added else target.still_has
    return [name for name in OF_THE_WORD if name not in kept]


def lacking_options(
    notes: Sequence[Note],
    targets: Sequence[TargetNote],
    old: Sequence[Note],
    reworded: set[int],
    language: str,
) -> list[NoteOptions]:
    """What each note would have to state to be sung as its target, in a voice of some language.

    `old` are the notes that the targets come from, and `reworded` the numbers of those whose words
    have changed, and so have only so much of their pronunciation as the project has kept.
    """
    options = [note.options for note in old]
    lacking = []
    pairs = list(zip(notes, targets, strict=True))
    for word in rows_while(pairs, lambda _, pair: pair[1].lyric in _GOING_ON):
        # A word's own ornaments go to whichever notes now start and end it.
        is_reshaped = any(target.is_retimed or target.is_reworded for _, target in word)
        beside = [note.options for note, _ in word] if is_reshaped else []
        for note, target in word:
            if (expected := target.options_among(options)) == note.options:
                lacking.append(NO_OPTIONS)
                continue
            wanted, found = expected.stated(), note.options.stated()
            if target.number is None or target.number in reworded:
                wanted = expected.without(lost_with_its_word(target)).stated()
                found.setdefault("language", language)
            if target.lyric in _GOING_ON:
                wanted.pop("language", None)
            elif target.number is not None and target.number not in reworded:
                wanted.setdefault("language", language)
                found.setdefault("language", language)
            values = {
                name: value
                for name, value in wanted.items()
                if found.get(name) != value
                and (value or name not in ORNAMENTS)
                and not _is_nearby(name, value, beside)
            }
            for name in ORNAMENTS if target.old and not target.changed else ():
                if found.get(name) and not wanted.get(name) and not is_reshaped:
                    values[name] = switched_off(name)
            if note.options.breath and not wanted.get("breath") and note.lyric != BREATH:
                values["breath"] = False
            lacking.append(NoteOptions.of(values))
    return lacking


def _is_nearby(name: str, value: object, beside: Sequence[NoteOptions]) -> bool:
    is_movable = name in ORNAMENTS and name != "breath"
    return is_movable and any(getattr(options, name) == value for options in beside)
