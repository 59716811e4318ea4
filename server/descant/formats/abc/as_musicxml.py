"""Puts a tune's bars in MusicXML's terms, so that one reader plays out both notations."""

import re
from collections.abc import Sequence
from math import lcm
from xml.etree.ElementTree import Element

from descant.formats.abc.fields import AbcSignature
from descant.formats.abc.measures import AbcMeasure
from descant.formats.abc.written import AbcNote, WrittenMark
from descant.formats.lead_sheet.elements import add, element
from descant.score.chords import intervals_of
from descant.score.pitch import Pitch, alteration
from descant.score.time import ZERO, Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import DescantError

_ARTICULATIONS = {
    **dict.fromkeys(("accent", "emphasis", ">"), "accent"),
    **dict.fromkeys(("breath", "shortphrase", "mediumphrase", "longphrase"), "breath-mark"),
    "slide": "scoop",
    **dict.fromkeys(("staccato", "wedge"), "staccato"),
    "tenuto": "tenuto",
}
_FERMATAS = ("fermata", "invertedfermata")
_WEDGES = {
    **dict.fromkeys(("<(", "crescendo("), "crescendo"),
    **dict.fromkeys((">(", "diminuendo("), "diminuendo"),
    **dict.fromkeys(("<)", "crescendo)", ">)", "diminuendo)"), "stop"),
}
_SIGN_WORDS = {"dacapo": "D.C.", "dacoda": "To Coda"}
_CHORD = re.compile(r"([A-G])([#b]?)(.*?)(?:/([A-Ga-g])([#b]?))?")
_ALTERNATIVE = re.compile(r"\s*\([A-G].*|;.*")
_NO_CHORD = re.compile(r"(?i)n\.?c\.?")


def score_of(title: str, names: Sequence[str], measures: Sequence[AbcMeasure]) -> Element:
    root = element("score-partwise")
    add(root, "movement-title", title)
    listing = add(root, "part-list")
    lengths = (note.length for each in measures for own in each.notes for note in own)
    divisions = 1
    for denominator in {length.denominator for length in lengths}:
        if (divisions := lcm(divisions, denominator)) > limits.MOST_DIVISIONS:
            raise DescantError("the tune divides the beat too finely to keep")
    for voice, name in enumerate(names):
        add(add(listing, "score-part", id=voice), "part-name", name)
        _XmlPartWriter(add(root, "part", id=voice), voice, divisions).write(measures)
    return root


class _XmlPartWriter:
    def __init__(self, part: Element, voice: int, divisions: int) -> None:
        self._part, self._voice, self._divisions = part, voice, divisions
        self._bar = part
        self._place = ZERO
        # The layers whose slur is open, and the verses whose word goes on.
        self._slurred: set[int] = set()
        self._joined: set[int] = set()

    def write(self, measures: Sequence[AbcMeasure]) -> None:
        slurs_on = _slurs_on([measure.notes[self._voice] for measure in measures])
        meter = None
        for index, measure in enumerate(measures):
            self._bar, self._place = add(self._part, "measure", number=measure.number), ZERO
            attributes = add(self._bar, "attributes")
            add(attributes, "divisions", self._divisions)
            if measure.meter and measure.meter != meter:
                meter = measure.meter
                _add_meter(attributes, meter)
            self._opening(measure)
            for mark in measure.marks[self._voice]:
                self._move_to(mark.time)
                self._mark(mark)
            for at, note in enumerate(measure.notes[self._voice]):
                self._move_to(note.onset)
                self._note(note, (index, at) in slurs_on)
            self._closing(measure)

    def _move_to(self, place: Fraction) -> None:
        if place != self._place:
            step = add(self._bar, "forward" if place > self._place else "backup")
            add(step, "duration", round(abs(place - self._place) * self._divisions))
            self._place = place

    def _opening(self, measure: AbcMeasure) -> None:
        if measure.repeat_starts or measure.ending:
            line = add(self._bar, "barline", location="left")
            if measure.ending:
                add(line, "ending", number=measure.ending, type="start")
            if measure.repeat_starts:
                add(line, "repeat", direction="forward")

    def _closing(self, measure: AbcMeasure) -> None:
        if measure.times or measure.ending_stops or measure.ends_in_double_bar:
            line = add(self._bar, "barline", location="right")
            if measure.ends_in_double_bar:
                add(line, "bar-style", "light-light")
            if measure.ending_stops:
                add(line, "ending", type="stop")
            if measure.times:
                times = {"times": measure.times} if measure.times > 2 else {}
                add(line, "repeat", direction="backward", **times)

    def _direction(self, tag: str, text: str | None = None, **attributes: object) -> Element:
        kind = add(add(self._bar, "direction"), "direction-type")
        return add(kind, tag, text, **attributes)

    def _mark(self, mark: WrittenMark) -> None:
        text = str(mark.value).strip()
        if isinstance(mark.value, AbcSignature) and mark.value.mode:
            key = add(add(self._bar, "attributes"), "key")
            add(key, "fifths", mark.value.fifths)
            add(key, "mode", mark.value.mode)
        elif mark.kind == "transpose":
            add(add(add(self._bar, "attributes"), "transpose"), "chromatic", text)
        elif mark.kind == "tempo":
            add(self._bar, "sound", tempo=f"{mark.value:.3f}")
        elif mark.kind == "part":
            self._direction("rehearsal", text)
        elif mark.kind == "sign":
            self._sign(text)
        elif mark.kind == "words" or (mark.kind == "chord" and not self._chord(text)):
            self._direction("words", text)

    def _sign(self, name: str) -> None:
        if name in ("segno", "coda"):
            self._direction(name)
        elif name in _WEDGES:
            self._direction("wedge", type=_WEDGES[name])
        elif re.fullmatch("p+|f+|m[pf]|sfz", name):
            add(self._direction("dynamics"), name)
        else:
            self._direction("words", _SIGN_WORDS.get(name) or re.sub(r"\.al ?", ". al ", name))

    def _chord(self, text: str) -> bool:
        """Add a chord symbol. Return False if the text is no symbol, but a word such as `Fine`."""
        symbol = _ALTERNATIVE.sub("", text[1:-1] if re.fullmatch(r"\(.*\)", text) else text)
        symbol = symbol.replace("♯", "#").replace("♭", "b").replace(" ", "")
        if _NO_CHORD.fullmatch(symbol):
            add(add(self._bar, "harmony"), "kind", "none")
            return True
        found = _CHORD.fullmatch(symbol)
        if not found or (
            intervals_of(found[3]) is None and re.match(r"\.|[A-Z]?[a-z]*\W*$", found[3])
        ):
            return False
        harmony = add(self._bar, "harmony")
        for tag, letter, signs in (("root", found[1], found[2]), ("bass", found[4], found[5])):
            if letter:
                tone = add(harmony, tag)
                add(tone, f"{tag}-step", letter.upper())
                add(tone, f"{tag}-alter", alteration(signs))
        add(harmony, "kind", "other" if found[3] else "major", text=found[3])
        return True

    def _note(self, note: AbcNote, slurs_on: bool) -> None:
        for pitch in note.graces if note.pitches else ():
            grace = self._sounding(note, pitch)
            # ABC does not say how long they are, and players make them quick.
            add(grace, "grace", slash="yes")
            add(grace, "type", "16th")
        written = [self._sounding(note, pitch) for pitch in note.pitches]
        written = written or [self._sounding(note, None)]
        for at, each in enumerate(written):
            add(each, "duration", note.length * self._divisions)
            # Without one, a rest at the start of a bar would be taken to fill it.
            add(each, "type", "quarter")
            if at:
                add(each, "chord")
            for kind, is_tied in (("stop", note.tie_stops), ("start", note.tie_starts)):
                if is_tied:
                    add(each, "tie", type=kind)
        self._place = note.end
        self._notations(written[0], note, slurs_on)
        self._lyrics(written[0], note)

    def _sounding(self, note: AbcNote, pitch: Pitch | None) -> Element:
        made = add(self._bar, "note")
        tone = add(made, "pitch" if pitch else "rest")
        if pitch:
            add(tone, "step", pitch.name[0])
            add(tone, "alter", alteration(pitch.name[1:]))
            add(tone, "octave", pitch.step // 7)
        add(made, "voice", note.layer + 1)
        return made

    def _notations(self, parent: Element, note: AbcNote, slurs_on: bool) -> None:
        notations = element("notations")
        if slurs_on != (note.layer in self._slurred):
            self._slurred ^= {note.layer}
            add(notations, "slur", type="start" if slurs_on else "stop")
        for name in note.decorations:
            if name in _FERMATAS:
                add(notations, "fermata")
            elif name in _ARTICULATIONS:
                add(add(notations, "articulations"), _ARTICULATIONS[name])
        if len(notations):
            parent.append(notations)

    def _lyrics(self, parent: Element, note: AbcNote) -> None:
        for verse, (text, joins_next) in note.syllables.items():
            lyric = add(parent, "lyric", number=verse)
            if not text:
                add(lyric, "extend")
                continue
            kinds = ("end", "middle") if verse in self._joined else ("single", "begin")
            add(lyric, "syllabic", kinds[joins_next])
            add(lyric, "text", text)
            if joins_next != (verse in self._joined):
                self._joined ^= {verse}


def _slurs_on(bars: Sequence[Sequence[AbcNote]]) -> set[tuple[int, int]]:
    """Return the bar and the index of each note that a slur leads on from."""
    found = set()
    # By layer: the last note, unless a rest came after it.
    last: dict[int, tuple[int, int] | None] = {}
    for bar, notes in enumerate(bars):
        for at, note in enumerate(notes):
            if note.pitches and note.is_slurred and (before := last.get(note.layer)):
                found.add(before)
            last[note.layer] = (bar, at) if note.pitches else None
    return found


def _add_meter(attributes: Element, meter: Meter) -> None:
    time = add(attributes, "time")
    add(time, "beats", meter.numerator)
    add(time, "beat-type", meter.denominator)
