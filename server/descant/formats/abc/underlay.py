"""Puts the words of `w:` lines under a voice's notes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.formats.abc.escapes import unescaped
from descant.formats.abc.written import AbcNote, WrittenMark, WrittenSyllable, WrittenVoice
from descant.score.time import Fraction
from descant.source.wording import quoted

MOST_VERSES = 100
_PIECE = re.compile(r"(?P<text>(?:\\-|[^\s_*|-])+)(?P<hyphen>-)?|[_*|-]")
_VERSE_NUMBER = re.compile(r"\s*\(?\d{1,2}[.):]\s+")
_HELD = WrittenSyllable("")
_BAR, _SKIP, _LOOSE_HYPHEN = "|", "*", "-"

_Slot = WrittenSyllable | str


class LineStart(NamedTuple):
    """Where a line of music starts in its voice."""

    note: int
    bar_lines: int


class _Placing(NamedTuple):
    placed: list[tuple[AbcNote, WrittenSyllable]]
    # Syllables with no note, and notes that the line says nothing of.
    spare: list[str]
    unsaid: int

    @property
    def is_exact(self) -> bool:
        return not self.spare and not self.unsaid


def lay_words(voice: WrittenVoice, starts: Sequence[LineStart], verses: Sequence[str]) -> None:
    """Give a verse of words to the notes, for each of some `w:` lines that stand together.

    `starts` are those of the lines of music since the last words. The standard begins at the first
    and most programs at the last, so the words begin where they fit best.
    """
    slots = [_slots(verse) for verse in verses[:MOST_VERSES]]
    most = max(sum(slot != _BAR for slot in own) for own in slots)
    misses: list[tuple[int, int, LineStart]] = []
    notes, stop = 0, len(voice.notes)
    for start in reversed(starts):
        notes += sum(bool(n.pitches and not n.layer) for n in voice.notes[start.note : stop])
        misses.append((abs(notes - most), len(misses), start))
        stop = start.note
    _, _, start = min(misses)
    sounding = [note for note in voice.notes[start.note :] if note.pitches]
    time = sounding[-1].onset if sounding else voice.bar_lines[-1].time
    for number, (verse, own) in enumerate(zip(verses, slots, strict=False), 1):
        placing, remark = _best_placing(verse, own, sounding, start.bar_lines)
        for note, syllable in placing.placed:
            note.syllables[number] = syllable
        if remark:
            voice.marks += [WrittenMark(at, "remark", remark) for at in _places(placing, sounding)]
        if placing.spare:
            left = quoted(" ".join(placing.spare))
            fact = f"Verse {number} has more syllables than notes, so {left} is left out"
            voice.marks.append(WrittenMark(time, "remark", fact))
    if len(verses) > MOST_VERSES:
        fact = f"Verses after the first {MOST_VERSES} are left out"
        voice.marks.append(WrittenMark(time, "remark", fact))


def _places(placing: _Placing, sounding: Sequence[AbcNote]) -> list[Fraction]:
    """Return the times of the notes that a placing passes over, or else of its line's start."""
    worded = {id(note) for note, _ in placing.placed}
    held = (note for note in sounding if note.tie_stops or note.is_slurred)
    return [note.onset for note in held if id(note) not in worded] or [sounding[0].onset]


def _slots(verse: str) -> list[_Slot]:
    """Read a line of words as what it says for one note after another."""
    slots: list[_Slot] = []
    last = None
    # Accents come first, since `\\~n` has no tie between words in it.
    for found in _PIECE.finditer(unescaped(verse)):
        if found["text"]:
            text = re.sub(r"\\-|~", " ", found["text"]).replace("\\", "").strip()
            last = len(slots)
            slots.append(WrittenSyllable(text, bool(found["hyphen"])))
            continue
        slots.append(_HELD if found[0] == "_" else found[0])
        if found[0] == _LOOSE_HYPHEN and last is not None and isinstance(s := slots[last], tuple):
            slots[last] = s._replace(joins_next=not s.text.endswith(tuple(".,;:!?")))
    return slots


def _best_placing(
    verse: str, slots: list[_Slot], sounding: Sequence[AbcNote], bar_lines: int
) -> tuple[_Placing, str]:
    """Place a line by the standard, unless it fits exactly by another habit and not by that."""
    notes = [note for note in sounding if not note.layer]
    if label := _VERSE_NUMBER.match(verse):
        if (numbered := _place(slots, notes, bar_lines)).is_exact:
            return numbered, ""
        slots = _slots(verse[label.end() :])
    standard = _place(slots, notes, bar_lines)
    if not standard.is_exact:
        for remark, other_slots, other_notes in _other_habits(slots, notes, sounding, standard):
            if other_notes and (other := _place(other_slots, other_notes, bar_lines)).is_exact:
                return other, remark
    return standard, ""


def _other_habits(
    slots: list[_Slot],
    notes: list[AbcNote],
    sounding: Sequence[AbcNote],
    standard: _Placing,
) -> Iterator[tuple[str, list[_Slot], Sequence[AbcNote]]]:
    """Yield other ways to read a line: what to say of each, its slots, and the notes they take."""
    if standard.spare:
        yield "", slots, sounding
        if slots[0] == _BAR:
            yield "", slots[1:], notes
        tight = [slot for slot in slots if slot != _LOOSE_HYPHEN]
        yield "A hyphen that stands alone takes no note, as the words then fit", tight, notes
    elif not any(slot in (_HELD, _SKIP, _LOOSE_HYPHEN) for slot in slots):
        worded = [note for note, _ in standard.placed]
        untied = [note for note in notes if not note.tie_stops]
        if any(note.tie_stops for note in worded):
            yield "Tied notes take one syllable, as the words then fit", slots, untied
        if any(note.is_slurred for note in worded):
            unslurred = [note for note in untied if not note.is_slurred]
            yield "Slurred notes take one syllable, as the words then fit", slots, unslurred


def _place(slots: Sequence[_Slot], notes: Sequence[AbcNote], bar_lines: int) -> _Placing:
    placed, spare = [], []
    at = unsaid = 0
    for slot in slots:
        if slot == _BAR:
            bar_lines += 1
            while at < len(notes) and notes[at].bar_lines < bar_lines:
                at, unsaid = at + 1, unsaid + 1
        elif at < len(notes):
            if slot != _SKIP:
                placed.append((notes[at], slot if isinstance(slot, tuple) else _HELD))
            bar_lines = notes[at].bar_lines
            at += 1
        elif isinstance(slot, tuple) and any(map(str.isalpha, slot.text)):
            spare.append(slot.text)
    return _Placing(placed, spare, unsaid + len(notes) - at)
