"""Writes what lies over a copy or a `follow`: a voice's `@bar` lines and its `except` lines."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.language.parse.bar_ranges import BarPlace, BarRange
from descant.language.parse.nodes import position_text
from descant.notate.copies import SectionMusic
from descant.notate.differences import (
    HELD_IN,
    Patch,
    goes_on,
    is_inside_a_word,
    is_kept,
    paired,
    starting_in,
    takes_a_word,
)
from descant.notate.line_breaks import spelled
from descant.notate.rows import TextRow, music, setting
from descant.notate.values import exact_number
from descant.notate.voices import TextNote
from descant.notate.wrapping import wrapped
from descant.score.options import NO_OPTIONS
from descant.score.time import ZERO, Bars, Fraction

# A place that is finer than this would be hard to read.
_FINEST_PLACE = 12
_MOST_NOTES_EXCEPTED = 3

_Pair = tuple[TextNote | None, TextNote | None]


class PatchLine(NamedTuple):
    """The rows for the part of a patch that lies in one line of the lyric."""

    rows: list[TextRow]
    # By their places among the passage's own notes.
    syllables: range


def comparable(section: SectionMusic, name: str) -> list[TextNote]:
    """A voice's notes in a section. One that is held in has only its length to compare."""
    passage = section.passages[name]
    notes = list(passage.sounding)
    if passage.tied:
        notes[0] = notes[0]._replace(pitch=0, word=HELD_IN, options=NO_OPTIONS)
        notes[0] = notes[0]._replace(played=notes[0].played._replace(lyric=""))
    return notes


def is_nameable(beat: Fraction) -> bool:
    """Whether a beat makes a place that is easy to read."""
    return beat.denominator <= _FINEST_PLACE


class Overlay:
    """Writes parts of one voice's passage, in a section whose key and unit are chosen."""

    def __init__(self, section: SectionMusic, name: str, bars: Bars, semitones: int = 0) -> None:
        """`semitones` is the section's `transpose`, which its lines must leave out."""
        self.name = name
        self.passage = section.passages[name]
        self.notes = comparable(section, name)
        self.downbeat, self.end = bars.start(section.first), bars.start(section.stop)
        # Counted from the section's downbeat, as its lines count them.
        self.own_bars = Bars(list(enumerate(section.meters)))
        self._key, self._unit = section.key, section.unit
        self._semitones = semitones

    @cached_property
    def lines(self) -> list[range]:
        """The lines of the lyric, by the places of their notes among the passage's own."""
        lines = self.passage.lines(self._key, self._unit)
        return [line.syllables for line in lines if line.syllables]

    def break_at(self, beats: Sequence[Fraction]) -> None:
        """Have its lines start at some beats instead, where a word starts on them."""
        own, wanted = self.passage.own, set(beats)
        starts = [
            n
            for n, note in enumerate(own)
            if n and note.onset in wanted and not is_inside_a_word(own, n)
        ]
        self.lines = [range(*ends) for ends in pairwise([0, *starts, len(own)])]

    @property
    def line_starts(self) -> list[Fraction]:
        """The beats at which its later lines start. There are none without words."""
        lines = self.lines[1:] if self.passage.voice.has_words else ()
        starts = (self._line_start(line.start) for line in lines)
        return [start for start in starts if start >= self.downbeat]

    def place_of(self, beat: Fraction) -> BarPlace:
        return BarPlace.starting(beat - self.downbeat, self.own_bars)

    def patch_lines(self, patch: Patch) -> list[PatchLine] | None:
        """The rows of a patch. None if its edges can't be named."""
        if not (where := self._range_of(patch)):
            return None
        own = self.passage.own
        inside = starting_in(own, patch)
        breaks = [line.start for line in self.lines if line.start in inside[1:]]
        breaks = [
            at for at in breaks if own[at].onset >= self.downbeat and is_nameable(own[at].onset)
        ]
        beats = [patch.start, *(self._line_start(index) for index in breaks), patch.end]
        label, written = f"{self.name}{where}", []
        for span, ends in zip(
            pairwise(beats), pairwise([inside.start, *breaks, inside.stop]), strict=True
        ):
            items = self.passage.items_between(*span, self._key, self._unit, self._semitones)
            first, *later = wrapped(items, 0)
            rows = [music(label, first), *(music(self.name, row) for row in later)]
            written.append(PatchLine(rows, range(*ends)))
            label = self.name
        return written

    def _line_start(self, index: int) -> Fraction:
        before, note = self.passage.own[index - 1 : index + 1]
        bar_line = note.onset - self.own_bars.place(note.onset - self.downbeat)
        return bar_line if bar_line >= before.end else note.onset

    def _range_of(self, patch: Patch) -> BarRange | None:
        """What follows the `@`. A bar alone would replace all of the last bar that is touched."""
        bars = self.own_bars
        start, end = (beat - self.downbeat for beat in patch)
        if start >= end or end < 0 or not (is_nameable(max(start, ZERO)) and is_nameable(end)):
            return None
        if not bars.place(end):
            return BarRange(BarPlace(1) if start < 0 else BarPlace.starting(start, bars))
        if start >= 0:
            return BarRange(BarPlace.at(start, bars))
        last = BarPlace.until(end, bars)
        return BarRange(BarPlace(1), last) if last.end(bars) == end else None

    def exceptions(
        self, given: Sequence[TextNote], wanted: Sequence[TextNote], *, has_new_words: bool = False
    ) -> list[TextRow] | None:
        """The `except` lines that make some notes into others. None if they can't."""
        rows = []
        for change, found in groupby(
            paired(given, wanted), lambda pair: _change(pair, has_new_words=has_new_words)
        ):
            pairs = list(found)
            if change is None:
                return None
            if change == "kept":
                continue
            notes = [note for pair in pairs for note in pair if note]
            if len(pairs) > _MOST_NOTES_EXCEPTED or not all(map(self._may_be_excepted, notes)):
                return None
            position = position_text(notes[0].onset - self.downbeat, self.own_bars)
            body = self._body(pairs, has_new_words=has_new_words)
            rows.append(setting(f"except {self.name}{position}", body))
        return rows if _leaves_words_whole(given, wanted) else None

    def _may_be_excepted(self, note: TextNote) -> bool:
        # One that reaches the section's end may be held on in the next.
        is_plain = is_nameable(note.onset) and is_nameable(note.end)
        return is_plain and note.word is not HELD_IN and note.end < self.end

    def _body(self, pairs: Sequence[_Pair], *, has_new_words: bool) -> str:
        if pairs[0][1] is None:
            return " ".join(self._pitch(old) for old, _ in pairs if old) + " -> r"
        sides = [
            self._facts(old, new, has_new_words=has_new_words) for old, new in pairs if old and new
        ]
        return " -> ".join(" ".join(side) for side in zip(*sides, strict=True))

    def _facts(self, old: TextNote, new: TextNote, *, has_new_words: bool) -> Iterator[str]:
        """A note as it is given and as it is wanted, each with what differs."""
        for note in (old, new):
            length = f":{exact_number(note.end - note.onset)}" if old.end != new.end else ""
            word = "" if has_new_words or old.word == new.word else f"={note.word.text}"
            yield f"{self._pitch(note)}{length}{word}"

    def _pitch(self, note: TextNote) -> str:
        return str(spelled(note._replace(pitch=note.pitch - self._semitones), self._key))


def _change(pair: _Pair, *, has_new_words: bool) -> str | None:
    """What an exception would do to a note. None if none could do it."""
    old, new = pair
    if is_kept(old, new, has_new_words=has_new_words):
        return "kept"
    if not (old and new):
        return "removed" if old and not has_new_words else None
    if old.options != new.options or not (takes_a_word(old) and takes_a_word(new)):
        return None
    if old.word == new.word:
        return "changed"
    is_free = not (old.options.language or old.options.phonemes)
    are_whole = not any(goes_on(note) or note.word.text.endswith("-") for note in (old, new))
    are_whole = are_whole and old.word._replace(text=new.word.text) == new.word
    return "changed" if is_free and (has_new_words or are_whole) else None


def _leaves_words_whole(given: Sequence[TextNote], wanted: Sequence[TextNote]) -> bool:
    """Whether no word loses a syllable, and no held vowel the note that it goes on from."""
    kept = {note.onset: note for note in wanted}
    for before, note in pairwise(given):
        if not goes_on(note):
            continue
        first, second = kept.get(before.onset), kept.get(note.onset)
        if second and not (first and first.end == second.onset):
            return False
        if first and not second and note.word.text != "_":
            return False
    return True
