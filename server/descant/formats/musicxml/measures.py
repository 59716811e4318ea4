"""Reads a part's measures into its voices, and what they say of tempo and form into the bars."""

import re
from collections.abc import Collection, Sequence
from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import PartElement, number_of, text_of, whole_of
from descant.formats.musicxml.graces import grace_of
from descant.formats.musicxml.harmony import UnknownChord, chord_of
from descant.formats.musicxml.marks import MarkCollector
from descant.formats.musicxml.printed import (
    PrintedBar,
    PrintedLyric,
    PrintedNote,
    PrintedPart,
    PrintedVoice,
    syllables_of,
)
from descant.score.pitch import LETTERS, Pitch
from descant.score.time import ONE, ZERO, Fraction, Meter
from descant.source.diagnostics import DescantError

_LONGEST_BAR = 4000
_MOST_VOICES = 64
_FINEST_PLACE = 10**9
_PLAINEST_TUPLETS = 24
_SPOKEN_PITCH = Pitch.spelled("C", 4)
NOTE_VALUES = {
    name: Fraction(8, 2**index)
    for index, name in enumerate(
        "breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th".split()  # noqa: SIM905
    )
}
_SIGNS = ("segno", "coda", "dacapo", "dalsegno", "tocoda", "fine")
# Many programs write these as words alone, with nothing to say how they are played.
_SIGN_WORDS = {
    "dacapo": re.compile(r"(?:d\. ?c\b|dc\b|da capo)"),
    "dalsegno": re.compile(r"(?:d\. ?s\b|ds\b|dal segno)"),
    "tocoda": re.compile(r"(?:to|al|alla|zur) coda\b"),
    "fine": re.compile(r"\(?fine\W*$"),
    "coda": re.compile(r"\W*coda\W*$"),
}
_SECTION_WORDS = re.compile(
    r"\W?(intro|verse|(?:pre-? ?)?chorus|refrain|bridge|interlude|outro)(?: \d)?\W?", re.IGNORECASE
)
_TEMPO_WORDS = re.compile(r"(?:[♩𝅘𝅥\ueca5\ue1d5]|\bq)\s*(\.?)\s*=\s*(?:ca?\.?\s*)?(\d{2,3})\b")
_MOST_PASSES = 100


def read_parts(parts: Sequence[PartElement]) -> tuple[list[PrintedBar], list[PrintedPart]]:
    longest = max((part.measures for part in parts), key=len, default=[])
    bars = [
        PrintedBar("".join(filter(str.isalnum, measure.get("number", "")[:10])) or str(index + 1))
        for index, measure in enumerate(longest)
    ]
    mixed = _bars_of_mixed_meters(parts)
    return bars, [_PartReader(bars, mixed).read(part) for part in parts]


def _bars_of_mixed_meters(parts: Sequence[PartElement]) -> set[int]:
    """Find the bars in which the parts' time signatures differ in length."""
    lengths: dict[int, set[Fraction]] = {}
    for part in parts:
        meter = None
        for index, measure in enumerate(part.measures):
            time = measure.find("attributes/time")
            if meter := (_meter_of(time) if time is not None else None) or meter:
                lengths.setdefault(index, set()).add(meter.length)
    return {index for index, found in lengths.items() if len(found) > 1}


class _PartReader:
    def __init__(self, bars: Sequence[PrintedBar], mixed: Collection[int]) -> None:
        self._bars, self._of_mixed_meters = bars, mixed
        self._index = 0
        self._divisions = ONE
        self._place = self._reach = self._chord_onset = ZERO
        # Steps and semitones by the staff's number, and under "" for every staff.
        self._transpositions = {"": (0, 0)}
        self._keys: dict[int, tuple[int, str]] = {}
        self._meters: dict[int, Meter] = {}
        self._voices: dict[str, PrintedVoice] = {}
        self._voice_name = "1"
        # By voice: the slurs that are open, and words on grace notes that wait for a full note.
        self._slurs: dict[str, set[str]] = {}
        self._waiting: dict[str, dict[int, PrintedLyric]] = {}
        self._marks = MarkCollector(bars)

    def read(self, part: PartElement) -> PrintedPart:
        lengths = [ZERO] * len(self._bars)
        for index, measure in enumerate(part.measures):
            self._index, self._place, self._reach, self._chord_onset = index, ZERO, ZERO, ZERO
            for element in measure:
                self._read(element)
                # Divisions that keep changing would make the fractions grow without end.
                self._place = self._place.limit_denominator(_FINEST_PLACE)
            if self._reach > _LONGEST_BAR:
                raise DescantError(f"bar {self._bars[index].name} is longer than any song's bar")
            lengths[index] = self._tidy(self._reach)
        voices = [self._voices[name] for name in sorted(self._voices, key=lambda n: (len(n), n))]
        for voice in voices:
            voice.notes.sort(key=lambda note: (note.bar, note.onset))
        marks = self._marks
        marks.put_on(self._voices, lengths)
        return PrintedPart(
            part.name,
            part.is_vocal,
            voices,
            lengths,
            self._keys,
            self._meters,
            part.label,
            marks.fermatas,
        )

    def _read(self, element: Element) -> None:
        bar = self._bars[self._index]
        if element.tag in ("direction", "sound"):
            at = self._index, self._offset_place(element)
            self._marks.direction(element, at, self._divisions)
        match element.tag:
            case "note":
                self._note(element)
            case "backup":
                self._place = max(self._place - self._duration(element), ZERO)
            case "forward":
                self._place += self._duration(element)
                self._reach = max(self._reach, self._place)
            case "attributes":
                self._attributes(element, bar)
            case "direction":
                _read_direction(element, bar, self._offset_place(element))
            case "sound":
                _read_sound(element, bar, self._offset_place(element))
            case "barline":
                following = self._bars[self._index + 1 : self._index + 2]
                _read_barline(element, bar, following[0] if following else None)
                self._marks.barline(element, self._index)
            case "harmony":
                try:
                    _, semitones = self._transpositions[""]
                    chord = chord_of(element, semitones)
                    bar.chords.setdefault(self._offset_place(element), chord)
                except UnknownChord:
                    bar.has_unknown_chord = True

    def _duration(self, element: Element) -> Fraction:
        return max(number_of(element.findtext("duration")) or ZERO, ZERO) / self._divisions

    def _offset_place(self, element: Element) -> Fraction:
        """Return where a mark takes effect. A direction's offset counts only if it says so."""
        offset = element.find("offset")
        if offset is None or (element.tag == "direction" and offset.get("sound") != "yes"):
            return self._tidy(self._place)
        place = max(self._place + (number_of(offset.text) or ZERO) / self._divisions, ZERO)
        return self._tidy(place) if place.denominator <= 8 else Fraction(round(place * 12), 12)

    def _tidy(self, place: Fraction) -> Fraction:
        """Round a place to its tuplet: at 256 divisions a beat, triplets last 85 or 86."""
        if place.denominator <= 32:
            return place
        near = place.limit_denominator(_PLAINEST_TUPLETS)
        return near if abs(near - place) <= min(3 / self._divisions, Fraction(1, 80)) else place

    def _attributes(self, attributes: Element, bar: PrintedBar) -> None:
        divisions = number_of(attributes.findtext("divisions"))
        if divisions and divisions > 0:
            self._divisions = divisions
        if (time := attributes.find("time")) is not None and (meter := _meter_of(time)):
            bar.meter = bar.meter or meter
            self._meters.setdefault(self._index, meter)
        for each in attributes.iterfind("transpose"):
            octaves, semitones = whole_of(each, "octave-change"), whole_of(each, "chromatic")
            steps = whole_of(each, "diatonic", round(semitones * 7 / 12))
            self._transpositions[each.get("number", "")] = (
                steps + 7 * octaves,
                semitones + 12 * octaves,
            )
        if attributes.find("key/fifths") is not None:
            steps, semitones = self._transpositions[""]
            fifths = whole_of(attributes, "key/fifths") + 7 * semitones - 12 * steps
            self._keys[self._index] = (fifths, text_of(attributes, "key/mode"))

    def _note(self, element: Element) -> None:
        """Read a `<note>`: move on in time, and add it to its voice or say why it is left out."""
        in_chord, is_grace = element.find("chord") is not None, element.find("grace") is not None
        duration = ZERO if is_grace else self._duration(element) or _length_by_type(element)
        if self._index in self._of_mixed_meters and element.find("rest") is not None:
            # Programs measure such a rest in another part's beats, and only its shape is right.
            duration = _length_by_shape(element) or duration
        name = text_of(element, "voice") or (self._voice_name if in_chord else "1")
        if not in_chord:
            self._chord_onset, self._voice_name = self._place, name
            self._place += duration
        onset, rest = self._chord_onset, element.find("rest")
        fills = rest is not None and (
            rest.get("measure") == "yes"
            or (not onset and text_of(element, "type") in ("", "whole"))
        )
        if fills:
            bar = self._bars[self._index]
            bar.filler = max(bar.filler, duration)
        else:
            self._reach = max(self._reach, self._place)

        voice, syllables = self._voice(name, element), syllables_of(element)
        is_slurred = self._follow_slurs(name, element, in_chord)
        pitch = self._pitch(element, voice)
        at = self._index, self._tidy(onset)
        if duration:
            self._marks.note(element, name, at, self._tidy(onset + duration), syllables)
        if rest is not None:
            self._slurs[name].clear()
            if any(syllable.text for syllable in syllables.values()):
                voice.omissions.append((self._index, "Words under a rest are left out"))
        elif not duration:
            if pitch is None or not is_grace or element.get("print-object") == "no":
                voice.omissions.append(
                    (self._index, "Notes that are hidden or have no length are left out")
                )
            elif not in_chord:
                slurs = is_slurred, bool(self._slurs[name])
                grace = grace_of(element, at, pitch, _length_by_type(element), *slurs)
                self._marks.grace(name, grace)
            self._waiting[name] = _elided(self._waiting.get(name, {}), syllables)
        elif pitch is None:
            voice.omissions.append((self._index, "Notes with no readable pitch are left out"))
        elif not syllables and _is_silent(element):
            if not in_chord and element.find("cue") is not None:
                self._marks.drop_graces(name)
            voice.omissions.append(
                (self._index, "Cue notes, hidden notes and slashes are left out")
            )
        else:
            ties = {tie.get("type") for tie in (*element.iter("tie"), *element.iter("tied"))}
            note = PrintedNote(
                *at,
                self._tidy(onset + duration),
                [pitch],
                _elided(self._waiting.pop(name, {}), syllables),
                tie_starts="start" in ties,
                tie_stops="stop" in ties,
                is_slurred=is_slurred,
                is_spoken=element.find("unpitched") is not None,
            )
            _add(voice.notes, note)

    def _voice(self, name: str, note: Element) -> PrintedVoice:
        if name not in self._voices:
            if len(self._voices) == _MOST_VOICES:
                raise DescantError(f"a part has more than {_MOST_VOICES} voices, the limit")
            self._voices[name] = PrintedVoice(text_of(note, "staff") or "1", [], [])
            self._slurs[name] = set()
        return self._voices[name]

    def _follow_slurs(self, voice: str, note: Element, in_chord: bool) -> bool:
        """Open and close a note's slurs, and tell whether one reaches it from before."""
        slurs = self._slurs[voice]
        is_slurred = bool(slurs) and not in_chord
        for slur in sorted(note.iter("slur"), key=lambda slur: slur.get("type") == "start"):
            if slur.get("type") == "start":
                slurs.add(slur.get("number", "1"))
            elif slur.get("type") == "stop":
                slurs.discard(slur.get("number", "1"))
        return is_slurred

    def _pitch(self, note: Element, voice: PrintedVoice) -> Pitch | None:
        written = note.find("pitch")
        if written is None:
            return None if note.find("unpitched") is None else _SPOKEN_PITCH
        letter, octave = text_of(written, "step").upper(), whole_of(written, "octave", -2)
        alter = number_of(written.findtext("alter")) or ZERO
        if len(letter) != 1 or letter not in LETTERS or not -1 <= octave <= 9 or abs(alter) > 3:
            return None
        if alter.denominator > 1:
            voice.omissions.append((self._index, "Microtones are moved to the nearest semitone"))
        transpositions = self._transpositions
        steps, semitones = transpositions.get(text_of(note, "staff") or "1", transpositions[""])
        step, midi = Pitch.spelled(letter, octave)
        midi += round(alter) + semitones
        if not 0 <= midi <= 127:
            return None
        is_coherent = abs(7 * semitones - 12 * steps) <= 12
        return Pitch(step + steps, midi) if is_coherent else Pitch.usual(midi)


def _length_by_type(note: Element) -> Fraction:
    value = NOTE_VALUES.get(text_of(note, "type"), ZERO)
    return value * (2 - Fraction(1, 2 ** len(note.findall("dot")[:4])))


def _length_by_shape(rest: Element) -> Fraction:
    """The length that a rest's shape and tuplet show. A whole rest's shows none."""
    if rest.find("rest[@measure='yes']") is not None or text_of(rest, "type") == "whole":
        return ZERO
    actual, normal = (
        whole_of(rest, f"time-modification/{n}-notes", 1) for n in ("actual", "normal")
    )
    return _length_by_type(rest) * max(normal, 1) / max(actual, 1)


def _is_silent(note: Element) -> bool:
    return (
        note.find("cue") is not None
        or note.get("print-object") == "no"
        or text_of(note, "notehead") == "slash"
    )


def _elided(
    first: dict[int, PrintedLyric], second: dict[int, PrintedLyric]
) -> dict[int, PrintedLyric]:
    """Put the words of two notes on one."""
    joined = first | second
    for line in first.keys() & second.keys():
        before, after = first[line], second[line]
        joined[line] = before.followed_by(after) if after.text else before
    return joined


def _add(notes: list[PrintedNote], note: PrintedNote) -> None:
    """Add a note to a voice, or to the chord that has the same start and end."""
    last = notes[-1] if notes else None
    if last is None or (last.bar, last.onset, last.end) != (note.bar, note.onset, note.end):
        # The end of a tie often goes unmarked.
        note.tie_stops |= last is not None and last.tie_starts and note.pitches[0] in last.pitches
        notes.append(note)
        return
    if len(last.pitches) < _MOST_VOICES:
        last.pitches = sorted({*last.pitches, *note.pitches}, key=lambda pitch: -pitch.midi)
    last.syllables = note.syllables | last.syllables
    last.tie_starts |= note.tie_starts
    last.tie_stops |= note.tie_stops


def _meter_of(time: Element) -> Meter | None:
    """Read a time signature as one meter: 3+2/8 is 5/8, and 2/4+3/8 is 7/8."""
    pairs = []
    for beats, kind in zip(time.findall("beats")[:8], time.iterfind("beat-type"), strict=False):
        counts = re.findall("[0-9]{1,3}", (beats.text or "")[:40])
        denominator = number_of(kind.text)
        if denominator is None or not 1 <= denominator <= 1024:
            return None
        pairs.append((sum(map(int, counts)), int(denominator)))
    finest = max((denominator for _, denominator in pairs), default=1)
    numerator = sum(beats * finest // denominator for beats, denominator in pairs)
    return Meter(numerator, finest) if numerator else None


def _read_barline(barline: Element, bar: PrintedBar, following: PrintedBar | None) -> None:
    opened = bar if barline.get("location") == "left" else following
    if opened and text_of(barline, "bar-style") in ("light-light", "light-heavy"):
        opened.follows_double_bar = barline.get("location") != "middle"
    for repeat in barline.iterfind("repeat"):
        if repeat.get("direction") == "backward":
            bar.repeat_ends = True
            if (times := number_of(repeat.get("times"))) is not None:
                bar.times = max(int(times), 1)
        elif barline.get("location") == "right" and following:
            following.repeat_starts = True
        else:
            bar.repeat_starts = True
    for ending in barline.iterfind("ending"):
        if ending.get("type") == "start":
            numbered, shown = _passes(ending.get("number", "")), _passes(ending.text or "")
            bar.ending = shown if shown > numbered else numbered
        else:
            bar.ending_stops = True
    _read_symbols(barline, bar)


def _passes(text: str) -> frozenset[int]:
    """Read the passes of an ending from text such as `1, 2` or `1.-3.`"""
    ranges = re.findall(r"([0-9]{1,3})\.?(?: ?[-–] ?([0-9]{1,3}))?", text[:200])
    return frozenset(
        turn
        for first, last in ranges
        for turn in range(max(int(first), 1), min(int(last or first), _MOST_PASSES) + 1)
    )


def _read_direction(direction: Element, bar: PrintedBar, place: Fraction) -> None:
    sound = direction.find("sound")
    is_played = sound is not None and any(name in sound.attrib for name in _SIGNS)
    words = " ".join("".join(each.text or "" for each in direction.iter("words")).split())[:200]
    signs = [name for name, pattern in _SIGN_WORDS.items() if pattern.match(words.lower())]
    if not is_played:
        for name in signs:
            bar.signs.setdefault(name, "")
        if not signs:
            for kind in direction.iterfind("direction-type"):
                _read_symbols(kind, bar)
    if mark := text_of(direction, "direction-type/rehearsal"):
        bar.rehearsal, bar.rehearsal_place = mark, place
    elif _SECTION_WORDS.fullmatch(words) and not bar.rehearsal:
        bar.rehearsal, bar.rehearsal_place = words.strip(":.()[]").title(), place
    if bpm := _marked_tempo(direction, words):
        bar.tempos.setdefault(place, bpm)
    if sound is not None:
        _read_sound(sound, bar, place)


def _read_symbols(parent: Element, bar: PrintedBar) -> None:
    for name in ("segno", "coda"):
        if parent.find(name) is not None:
            bar.signs.setdefault(name, parent.get(name, ""))


def _marked_tempo(direction: Element, words: str) -> float | None:
    if (mark := direction.find("direction-type/metronome")) is not None:
        unit = NOTE_VALUES.get(text_of(mark, "beat-unit"))
        pace = re.search(r"[0-9]{1,4}(?:\.[0-9]{1,6})?", text_of(mark, "per-minute"))
        if unit and pace:
            return float(pace[0]) * float(unit) * (2 - 0.5 ** len(mark.findall("beat-unit-dot")))
    if typed := _TEMPO_WORDS.search(words):
        return float(typed[2]) * (1.5 if typed[1] else 1)
    return None


def _read_sound(sound: Element, bar: PrintedBar, place: Fraction) -> None:
    if (bpm := number_of(sound.get("tempo"))) and bpm > 0:
        bar.tempos[place] = round(float(bpm), 2) or 1.0
    for name in _SIGNS:
        if sound.get(name, "no") != "no":
            bar.signs[name] = sound.get(name, "")
    bar.repeat_starts |= sound.get("forward-repeat") == "yes"
