"""One voice's notes as the contents of its measures."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.lead_sheet.elements import add
from descant.formats.lead_sheet.rhythm import BarEvent, Glyph
from descant.formats.lead_sheet.syllables import StaffSyllable, add_lyric
from descant.formats.musicxml.directions import NOTE_VALUES
from descant.score.pitch import FIFTHS, LETTERS, Pitch
from descant.score.time import Fraction

_TYPES = {value: name for name, value in NOTE_VALUES.items()}
_ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
# A voice that lies mostly below B3 reads an octave up, and one below F#3 the bass clef.
_LOWEST_TREBLE, _LOWEST_TENOR = 59, 54


class StaffNote(NamedTuple):
    onset: Fraction
    end: Fraction
    pitch: Pitch
    syllable: StaffSyllable
    is_rap: bool


class Staff:
    def __init__(self, name: str, notes: Sequence[StaffNote]) -> None:
        self.name = name
        self.notes = notes
        self._onsets = [note.onset for note in notes]
        self._ends = [note.end for note in notes]
        self._signature: dict[str, int] = {}
        # The alterations that are in force in this bar, by step.
        self._altered: dict[int, int] = {}
        self._is_extending = False

    def events(self, downbeat: Fraction, start: Fraction, end: Fraction) -> Iterator[BarEvent]:
        """Yield a bar's notes and rests from `start`, which follows the downbeat in a pickup."""
        position = start
        for index in range(bisect_right(self._ends, start), bisect_left(self._onsets, end)):
            onset, stop = max(self._onsets[index], start), min(self._ends[index], end)
            if position < onset:
                yield BarEvent(position - downbeat, onset - downbeat, None)
            yield BarEvent(onset - downbeat, stop - downbeat, index)
            position = stop
        if position < end:
            yield BarEvent(position - downbeat, end - downbeat, None)

    def add_clef(self, attributes: Element) -> None:
        middle = median(note.pitch.midi for note in self.notes) if self.notes else _LOWEST_TREBLE
        is_bass = middle < _LOWEST_TENOR or (self.name.lower() == "bass" and middle < 60)
        clef = add(attributes, "clef")
        add(clef, "sign", "F" if is_bass else "G")
        add(clef, "line", 4 if is_bass else 2)
        if not is_bass and middle < (65 if self.name.lower() == "tenor" else _LOWEST_TREBLE):
            add(clef, "clef-octave-change", -1)

    def start_bar(self, fifths: int) -> None:
        letters = FIFTHS[:fifths] if fifths >= 0 else FIFTHS[fifths:]
        self._signature = dict.fromkeys(letters, 1 if fifths > 0 else -1)
        self._altered = {}

    def add_glyph(self, measure: Element, glyph: Glyph, downbeat: Fraction, divisions: int) -> None:
        element = add(measure, "note")
        note = None if glyph.note is None else self.notes[glyph.note]
        is_first = note is not None and note.onset == downbeat + glyph.onset
        is_last = note is not None and note.end == downbeat + glyph.end
        ties = []
        if note and not is_first:
            ties.append("stop")
        if note and not is_last:
            ties.append("start")
        accidental = self._add_pitch(element, note.pitch, is_first) if note else None
        if note is None:
            add(element, "rest")
        add(element, "duration", int((glyph.end - glyph.onset) * divisions))
        for tie in ties:
            add(element, "tie", type=tie)
        add(element, "voice", 1)
        add(element, "type", _TYPES[glyph.value])
        if glyph.is_dotted:
            add(element, "dot")
        if accidental:
            add(element, "accidental", accidental)
        if glyph.tuplet:
            ratio = add(element, "time-modification")
            add(ratio, "actual-notes", glyph.tuplet.actual)
            add(ratio, "normal-notes", glyph.tuplet.normal)
        if note and note.is_rap:
            add(element, "notehead", "x")
        for level, beam in enumerate(glyph.beams[:8], 1):
            add(element, "beam", beam, number=level)
        self._add_notations(element, glyph, ties)
        if note:
            self._add_words(element, note.syllable, is_first, is_last)

    def _add_pitch(self, element: Element, pitch: Pitch, is_struck: bool) -> str | None:
        """Write a pitch, and return any accidental. A tie carries one over the bar line."""
        letter = LETTERS[pitch.step % 7]
        alter = pitch.name.count("#") - pitch.name.count("b")
        written = add(element, "pitch")
        add(written, "step", letter)
        if alter:
            add(written, "alter", alter)
        add(written, "octave", pitch.step // 7)
        if not is_struck or self._altered.get(pitch.step, self._signature.get(letter, 0)) == alter:
            return None
        self._altered[pitch.step] = alter
        return _ACCIDENTALS.get(alter)

    def _add_notations(self, element: Element, glyph: Glyph, ties: Sequence[str]) -> None:
        notations = Element("notations")
        for tie in ties:
            add(notations, "tied", type=tie)
        if glyph.note is not None:
            syllable = self.notes[glyph.note].syllable
            is_melisma = glyph.note > 0 and self.notes[glyph.note - 1].syllable.is_held
            if syllable.is_held and not is_melisma and "stop" not in ties:
                add(notations, "slur", type="start", number=1)
            elif is_melisma and not syllable.is_held and "start" not in ties:
                add(notations, "slur", type="stop", number=1)
        if glyph.tuplet and glyph.onset == glyph.tuplet.start:
            add(notations, "tuplet", type="start", bracket="no" if glyph.beams else "yes")
        if glyph.tuplet and glyph.end == glyph.tuplet.end:
            add(notations, "tuplet", type="stop")
        if len(notations):
            element.append(notations)

    def _add_words(
        self, element: Element, syllable: StaffSyllable, is_first: bool, is_last: bool
    ) -> None:
        """Write a note's syllable. An extender runs from a word's end to its last notehead."""
        goes_on = syllable.is_held or not is_last
        if is_first and syllable.text:
            self._is_extending = goes_on and not syllable.joins_next
            add_lyric(element, syllable, self._is_extending)
        elif self._is_extending and not goes_on:
            self._is_extending = False
            add(add(element, "lyric", number=1), "extend", type="stop")
