"""Reads the notes, rests, bar lines and signs of one voice."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from descant.formats.abc.escapes import unescaped
from descant.formats.abc.fields import ACCIDENTALS, NO_SIGNATURE, AbcSignature, Transposition
from descant.formats.abc.written import (
    AbcNote,
    WrittenBarLine,
    WrittenMark,
    WrittenVoice,
    check_bars,
)
from descant.score.pitch import Pitch
from descant.score.time import COMMON_TIME, ONE, ZERO, Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import DescantError

_LENGTH = r"\d{0,4}(?:/+\d{0,4})?"
_PITCH = r"(\^\^?|__?|=)?(/\d?|\d/\d)?([A-Ga-g])([,']*)"
_NOTE = re.compile(rf"{_PITCH}({_LENGTH})([,']*)(-?)")
_PASSES = r"\d{1,2}(?:[,-]\d{1,2}){0,20}"
# Tried in this order. People write so loosely that whatever is left is noted and passed over.
TOKEN = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "field": r"\[[A-Za-z]:[^\]]{0,500}\]",
            "text": r'"(?:\\.|[^"\\]){0,500}"',
            "old_chord": rf"\+(?!f+\+)(?:[_=^]*[A-Ga-g][,']*{_LENGTH} ?){{2,12}}\+",
            "decoration": r"![^!\s|\[\]:]{1,30}!|![A-Za-z][A-Za-z. ]{1,20}!|\+[^+\s|]{1,30}\+",
            "graces": r"\{[^{}|]{0,200}\}",
            "bar_line": rf"(?::*\[?\.?\|[|\]]*(?::++(?!\|))?|::+)(?:{_PASSES})?",
            "ending": rf"\[{_PASSES}",
            "chord": rf"\[[^\[\]|]{{1,200}}\]{_LENGTH}",
            "note": rf"(?:(?:\^\^?|__?|=)(?:/\d?|\d/\d)?)?[A-Ga-g][,']*{_LENGTH}[,']*",
            "rest": rf"[zx]{_LENGTH}",
            "bars_rest": r"[ZX]\d{0,6}",
            "tuplet": r"\([2-9]\d?(?::\d{0,2}){0,2}",
            "overlay": r"\(&|&\)|&+",
            "slur": r"\.?\([,']?|\)",
            "tie": r"\.?-",
            "broken": r">{1,3}|<{1,3}",
            "symbol": r"[.~H-Wh-w]",
            "layout": r"[\s`$\\*]+|!|y\d*",
            "unknown": r".",
        }.items()
    )
)
SYMBOLS = {
    ".": "staccato",
    "H": "fermata",
    "L": "accent",
    "O": "coda",
    "S": "segno",
    "T": "trill",
    "~": "roll",
    "M": "lowermordent",
    "P": "uppermordent",
}
# They say where to go or how loud to be, and belong to no one note.
_SIGNS = re.compile(
    r"(?i)segno|coda|fine|d\.?[cs]\b.*|da ?(?:capo|coda).*|p+|f+|m[pf]|sfz|[<>][()]|(?:cresc|dim).*"
)
_IN_TIME_OF = {2: 3, 3: 2, 4: 3, 6: 2, 8: 3}
_MOST_OVERLAYS = 8
_WITHOUT_BAR_LINES = "Where bar lines are missing, an accidental holds its pitch for one bar"


@dataclass
class VoiceSettings:
    """What the fields so far say of how to read a voice's notes."""

    unit: Fraction = ONE / 2
    meter: Meter | None = None
    signature: AbcSignature = NO_SIGNATURE
    transposition: Transposition = field(default_factory=Transposition)
    # How far an accidental reaches: `pitch` for every octave, `octave` or `not`. Empty if unsaid.
    reach: str = ""


class VoiceReader:
    def __init__(self, name: str, settings: VoiceSettings, symbols: Mapping[str, str]) -> None:
        self.voice, self.settings, self._symbols = WrittenVoice(name), settings, symbols
        self.bar_lines = 0
        self._time = self._reach = ZERO
        self._layer = 0
        # Where an overlay of several bars starts, while it is open.
        self._overlay_start: Fraction | None = None
        # By letter, and then by step: the accidentals in force, the latest last.
        self._accidentals: dict[str, dict[int, int]] = {}
        self._accidentals_since = ZERO
        # Those that ended where a bar line is missing.
        self._lapsed: dict[str, dict[int, int]] = {}
        self._last: AbcNote | None = None
        # What waits for the next note.
        self._graces: list[Pitch] = []
        self._decorations: list[str] = []
        self._broken = ONE
        # Each a ratio, and how many notes it still has.
        self._tuplets: list[tuple[Fraction, int]] = []
        self._slurs = self._new_slurs = 0
        # Marks from here on have had no note after them.
        self._settled_marks = 0

    @property
    def is_at_bar_line(self) -> bool:
        return not self.voice.notes or self.voice.notes[-1].bar_lines < self.bar_lines

    def mark(self, kind: str, value: str | float | Meter | AbcSignature) -> None:
        self.voice.marks.append(WrittenMark(self._time, kind, value))

    def read(self, kind: str, text: str) -> None:
        """Read one token, of a kind that `TOKEN` names."""
        match kind:
            case "note" | "chord" | "old_chord":
                self._notes(text)
            case "rest":
                self._add([], self._length(text[1:]))
            case "bars_rest":
                self._rest_for(int(text[1:] or 1))
            case "bar_line" | "ending":
                self._bar_line(text)
            case "graces":
                self._graces += [self._pitch(found, None) for found in _NOTE.finditer(text)]
            case "text":
                is_placed = text[1] in "^_<>@"
                self.mark("words" if is_placed else "chord", unescaped(text[1 + is_placed : -1]))
            case "decoration" | "symbol":
                self._decorate(text[1:-1] or self._symbols.get(text, ""))
            case "tuplet":
                self._tuplet(text)
            case "overlay":
                self._overlay(text)
            case "slur":
                self._slur(text)
            case "tie" if self._last:
                self._last.tie_starts = True
            case "broken":
                self._break_rhythm(text)
            case "unknown":
                self.mark("remark", "Signs that are not ABC are left out")

    def finished(self) -> WrittenVoice:
        self._layer, self._overlay_start, self._time = 0, None, self._reach
        self._bar_line("|")
        return self.voice

    def _length(self, text: str) -> Fraction:
        above, slash, below = text.partition("/")
        divisor = int(below.lstrip("/") or 2) * 2 ** min(below.count("/"), 8) if slash else 1
        if not divisor or not int(above or 1):
            self.mark("remark", "A length of nothing is taken as the usual length")
        return self.settings.unit * (int(above or 1) or 1) / (divisor or 1)

    def _notes(self, text: str) -> None:
        inside, _, after = text.rpartition("]") if text[0] == "[" else (text, "", "")
        found = list(_NOTE.finditer(re.sub(r'"[^"]*"|![^!]*!', "", inside)))
        if not found:
            self.mark("remark", "Signs that are not ABC are left out")
            return
        meter = self.settings.meter
        # Where bar lines are left out, an accidental still lasts no longer than a bar.
        if meter and self._time - self._accidentals_since >= meter.length:
            self._lapsed |= self._accidentals
            self._accidentals.clear()
        tied = self._last if self._last and self._last.tie_starts else None
        pitches = sorted({self._pitch(each, tied) for each in found}, key=lambda p: -p.midi)
        length = self._length(found[0][5]) * self._length(after) / self.settings.unit
        self._add(pitches, length).tie_starts = any(each[7] for each in found)

    def _pitch(self, found: re.Match[str], tied: AbcNote | None) -> Pitch:
        sign, microtone, letter, marks = found[1], found[2], found[3].upper(), found[4] + found[6]
        clef_octaves, octaves, _ = self.settings.transposition
        octave = 4 + found[3].islower() + marks.count("'") - marks.count(",")
        step, natural = Pitch.spelled(letter, octave + clef_octaves + octaves)
        if microtone:
            self.mark("remark", "Microtones are moved to a semitone")
        if sign:
            own = self._accidentals.setdefault(letter, {})
            own.pop(step, None)
            own[step], self._accidentals_since = ACCIDENTALS[sign], self._time
            return Pitch(step, natural + ACCIDENTALS[sign])
        if held := next(
            (each for each in (tied.pitches if tied else ()) if each.step == step), None
        ):
            return held
        return Pitch(step, natural + self._alteration(letter, step))

    def _alteration(self, letter: str, step: int) -> int:
        usual = self.settings.signature.alterations.get(letter, 0)
        own, reach = self._accidentals.get(letter), self.settings.reach
        if not own and self._lapsed.pop(letter, {}).get(step, usual) != usual:
            self.mark("remark", _WITHOUT_BAR_LINES)
        if not own or reach == "not":
            return usual
        bar = (self.settings.meter or COMMON_TIME).length
        is_unbarred = self._time - self.voice.bar_lines[-1].time >= 2 * bar
        if self.settings.meter and is_unbarred and own.get(step, usual) != usual:
            self.mark("remark", _WITHOUT_BAR_LINES)
        if reach == "octave" or step in own:
            return own.get(step, usual)
        latest = next(reversed(own.values()))
        if latest != usual and not reach:
            self.mark("remark", "An accidental holds in other octaves too, as ABC has it")
        return latest

    def _add(self, pitches: list[Pitch], length: Fraction) -> AbcNote:
        for ratio, _ in self._tuplets:
            length *= ratio
        self._tuplets = [(ratio, left - 1) for ratio, left in self._tuplets if left > 1]
        note = AbcNote(self._time, length * self._broken, pitches, self.bar_lines, self._layer)
        note.graces, note.decorations = self._graces, self._decorations
        note.is_slurred = self._slurs > 0
        if (last := self._last) and last.tie_starts:
            # A tie between two pitches is how many people write a slur.
            note.tie_stops = last.tie_starts = bool(set(last.pitches) & set(pitches))
            note.is_slurred |= not note.tie_stops
        self._slurs, self._new_slurs = self._slurs + self._new_slurs, 0
        self._graces, self._decorations, self._broken, self._last = [], [], ONE, note
        self.voice.notes.append(note)
        self._settled_marks = len(self.voice.marks)
        self._move_to(note.end)
        return note

    def _move_to(self, time: Fraction) -> None:
        if time.denominator > limits.MOST_DIVISIONS:
            raise DescantError("the tune divides the beat too finely to keep")
        self._time, self._reach = time, max(self._reach, time)

    def _rest_for(self, bars: int) -> None:
        check_bars(len(self.voice.bar_lines) + bars)
        for bar in range(bars):
            if bar:
                self._bar_line("|")
            self._add([], (self.settings.meter or COMMON_TIME).length)

    def _decorate(self, name: str) -> None:
        if _SIGNS.fullmatch(name):
            self.mark("sign", name)
        elif name:
            self._decorations.append(name)

    def _tuplet(self, text: str) -> None:
        notes, in_time_of, reach = [*(int(n or 0) for n in text[1:].split(":")), 0, 0][:3]
        meter = self.settings.meter
        usual = _IN_TIME_OF.get(notes, 3 if meter and meter.numerator in (6, 9, 12) else 2)
        tuplet = (Fraction(in_time_of or usual, notes), reach or notes)
        self._tuplets = [*self._tuplets[-2:], tuplet]

    def _slur(self, text: str) -> None:
        if text != ")":
            self._new_slurs += 1
        elif self._slurs:
            self._slurs -= 1

    def _break_rhythm(self, text: str) -> None:
        last, short = self._last, Fraction(1, 2 ** len(text))
        if last is None or last.end != self._time or last.bar_lines != self.bar_lines:
            self.mark("remark", "Signs that are not ABC are left out")
            return
        first, self._broken = (2 - short, short) if text[0] == ">" else (short, 2 - short)
        if self._reach == last.end and not self._layer:
            self._reach = last.onset
        last.length *= first
        self._move_to(last.end)

    def _overlay(self, text: str) -> None:
        if text == "(&":
            self._overlay_start = self._time
        elif text == "&)":
            self._layer, self._overlay_start, self._time = 0, None, self._reach
        else:
            before = [line.time for line in self.voice.bar_lines[-50:] if line.time < self._time]
            start = before[-min(len(text), len(before))] if before else ZERO
            self._time = start if self._overlay_start is None else self._overlay_start
            self._layer, self._last, self._slurs = self._layer + 1, None, 0
            self._accidentals.clear()
            if self._layer > _MOST_OVERLAYS:
                raise DescantError(f"a bar has more than {_MOST_OVERLAYS} overlays, the limit")

    def _bar_line(self, text: str) -> None:
        lines, marks = self.voice.bar_lines, self.voice.marks
        self._accidentals, self._lapsed = {}, {}
        self._tuplets, self._broken = [], ONE
        self.bar_lines += not self.is_at_bar_line
        if self._layer and (self._time < lines[-1].time or self._overlay_start is not None):
            return
        if self._layer:
            main = (note for note in reversed(self.voice.notes) if not note.layer)
            self._layer, self._last, self._time = 0, next(main, None), self._reach
        if self._time > lines[-1].time:
            lines.append(WrittenBarLine(self._time))
            if self._last and self._decorations:
                self._last.decorations += self._decorations
                self._decorations = []
            for at in range(self._settled_marks, len(marks)):
                marks[at] = marks[at]._replace(closes_bar=True)
            self._settled_marks = len(marks)
        signs = text.rstrip("0123456789,-")
        line, opening = lines[-1], len(signs) - len(signs.lstrip(":"))
        if opening and line.time:
            line.times = 2 if signs.strip(":") == "" else opening + 1
        line.repeat_starts |= signs.endswith(":")
        line.is_double |= bool(re.search(r"\|\||\|\]|\[\|", signs)) and signs != "[|]"
        line.ending = text[len(signs) :] or line.ending
