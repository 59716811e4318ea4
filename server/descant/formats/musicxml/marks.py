"""Collects the marks of one part as it is read, and puts them on its notes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import number_of, text_of
from descant.formats.musicxml.dynamics import (
    ACCENT,
    WEDGES,
    hairpin_in,
    in_order,
    meaning_of,
    signs_among,
    signs_in,
)
from descant.formats.musicxml.graces import BarPlace, GraceNote, GraceSinger
from descant.formats.musicxml.printed import (
    PrintedBar,
    PrintedFermata,
    PrintedLyric,
    PrintedVoice,
)
from descant.formats.musicxml.swing import swing_of
from descant.score.imported import HAIRPIN_END, DynamicMark
from descant.score.model import DYNAMIC_MARKS
from descant.score.options import NO_OPTIONS, NOTE_OPTIONS, NoteOptions
from descant.score.time import ZERO, Fraction
from descant.source.wording import listed

ORNAMENTS_LEFT_OUT = "Trills, rolls, turns and mordents are left out"
# By the name of their element.
_OPTIONS = {
    "accent": NoteOptions(accent=True),
    "strong-accent": NoteOptions(accent=True),
    "breath-mark": NoteOptions(breath=True),
    "caesura": NoteOptions(breath=True),
    "fermata": NoteOptions(fermata=True),
    "scoop": NoteOptions(scoop=NOTE_OPTIONS["scoop"].example),
    "falloff": NoteOptions(fall=NOTE_OPTIONS["fall"].example),
}
_UNSUNG = {
    **dict.fromkeys(
        ("trill-mark", "shake", "mordent", "inverted-mordent", "turn", "inverted-turn"),
        ORNAMENTS_LEFT_OUT,
    ),
    **dict.fromkeys(("delayed-turn", "delayed-inverted-turn", "vertical-turn"), ORNAMENTS_LEFT_OUT),
    **dict.fromkeys(
        ("staccato", "staccatissimo", "spiccato", "tenuto", "detached-legato"),
        "Staccato and tenuto marks are left out",
    ),
    "tremolo": "Tremolo marks are left out",
}
_SLIDES = ("slide", "glissando")
_SLIDE = NoteOptions(slide=True)


class MarkCollector:
    def __init__(self, bars: Sequence[PrintedBar]) -> None:
        self.fermatas: list[PrintedFermata] = []
        self._bars = bars
        # By voice.
        self._options: dict[str, dict[BarPlace, NoteOptions]] = defaultdict(dict)
        self._breaths_in_rests: dict[str, list[BarPlace]] = defaultdict(list)
        self._graces: dict[str, list[GraceNote]] = defaultdict(list)
        self._words_after_graces: dict[str, dict[BarPlace, dict[int, PrintedLyric]]] = {}
        # The index of the first grace note that waits for a note, and of those before the last one.
        self._awaits_main_note: dict[str, int] = {}
        self._lead_from: dict[str, int] = {}
        self._unsung: dict[str, list[tuple[int, str]]] = defaultdict(list)
        # By staff.
        self._dynamics: dict[str, dict[int, list[DynamicMark]]] = defaultdict(dict)
        self._accents: dict[str, set[BarPlace]] = defaultdict(set)
        self._facts: dict[str, list[tuple[int, str]]] = defaultdict(list)
        # Where `cresc.` or the like was last read, and whether dashes still lead on from it.
        self._worded_hairpin: BarPlace | None = None
        self._is_dashed = False
        self._has_chords = False

    def note(
        self, note: Element, voice: str, at: BarPlace, end: Fraction, words: dict[int, PrintedLyric]
    ) -> None:
        """Read the marks of a note or a rest that has some length."""
        self._lead_from[voice] = self._awaits_main_note.get(voice, len(self._graces[voice]))
        if voice in self._awaits_main_note:
            del self._awaits_main_note[voice]
            self._words_after_graces.setdefault(voice, {})[at] = words
        if note.find("notations") is None:
            return
        options, is_rest = NO_OPTIONS, note.find("rest") is not None
        for sign in (*note.iterfind("notations/*"), *note.iterfind("notations/articulations/*")):
            is_slid_to = sign.tag in _SLIDES and sign.get("type") == "stop"
            options = options.over(_SLIDE if is_slid_to else _OPTIONS.get(sign.tag, NO_OPTIONS))
        for sign in note.iterfind("notations/*/*"):
            if sign.tag in _UNSUNG:
                self._unsung[voice].append((at[0], _UNSUNG[sign.tag]))
        self._add_signs(signs_in(note), text_of(note, "staff") or "1", at)
        if options.fermata:
            self.fermatas.append(PrintedFermata(*at, end, is_rest))
        if is_rest and options.breath:
            self._breaths_in_rests[voice].append(at)
        elif not is_rest and options is not NO_OPTIONS:
            self._options[voice][at] = options.over(self._options[voice].get(at, NO_OPTIONS))

    def grace(self, voice: str, grace: GraceNote) -> None:
        self._awaits_main_note.setdefault(voice, len(self._graces[voice]))
        self._graces[voice].append(grace)

    def drop_graces(self, voice: str) -> None:
        """Forget the grace notes that lead to the last note, as that is left out."""
        leading = self._graces[voice][self._lead_from[voice] :]
        if not any(grace.syllables or grace.steals_back for grace in leading):
            del self._graces[voice][self._lead_from[voice] :]

    def direction(self, direction: Element, at: BarPlace, divisions: Fraction) -> None:
        """Read the dynamics and the swing of a `<direction>` or a `<sound>`."""
        bar, place = at
        texts = (*direction.iter("words"), *direction.iter("other-dynamics"))
        words = " ".join(" ".join(each.text or "" for each in texts).split())[:200]
        if (share := swing_of(direction, words)) is not None:
            self._bars[bar].swing = share
        staff = text_of(direction, "staff") or "1"
        self._add_signs(signs_in(direction) or signs_among(words), staff, at)
        self._has_chords |= bool(self._bars[bar].chords)
        # Among chord symbols, a bare `dim` is part of one.
        if (hairpin := hairpin_in(words)) and not (self._has_chords and words == "dim"):
            self._add(staff, at, hairpin)
            self._worded_hairpin = at
        # A line ends where it is drawn to, whether or not its offset is meant for playback.
        if direction.find("offset[@sound='yes']") is None:
            place = max(place + (number_of(direction.findtext("offset")) or ZERO) / divisions, ZERO)
        for line in direction.iterfind("direction-type/*"):
            kind = line.get("type", "")
            if line.tag == "wedge" and kind in WEDGES:
                self._add(staff, (bar, place), WEDGES[kind])
            elif line.tag == "dashes" and kind == "start":
                self._is_dashed |= self._worded_hairpin == at
            elif line.tag == "dashes" and kind == "stop" and self._is_dashed:
                self._is_dashed = False
                self._add(staff, (bar, place), HAIRPIN_END)

    def barline(self, barline: Element, bar: int) -> None:
        closed = bar - 1 if barline.get("location") == "left" else bar
        if closed >= 0 and barline.find("fermata") is not None:
            self._bars[closed].ends_with_fermata = True

    def _add_signs(self, signs: Sequence[str], staff: str, at: BarPlace) -> None:
        for sign in signs:
            marks = meaning_of(sign)
            for mark in marks:
                if mark == ACCENT:
                    self._accents[staff].add(at)
                else:
                    self._add(staff, at, mark)
            if marks and sign not in DYNAMIC_MARKS:
                names = listed(["`{accent}`" if mark == ACCENT else f"`{mark}`" for mark in marks])
                self._facts[staff].append((at[0], f"`{sign[:8]}` is written as {names}"))

    def _add(self, staff: str, at: BarPlace, mark: str) -> None:
        bar, place = at
        self._dynamics[staff].setdefault(bar, []).append(DynamicMark(place, mark))

    def put_on(self, voices: Mapping[str, PrintedVoice], lengths: Sequence[Fraction]) -> None:
        """Mark the part's voices, whose notes are in order, and add their grace notes."""
        staves = {
            staff: {bar: in_order(marks) for bar, marks in by_bar.items()}
            for staff, by_bar in sorted(self._dynamics.items())
        }
        for name, voice in voices.items():
            # Marks between two staves serve both.
            dynamics = staves.get(voice.staff) or next(iter(staves.values()), None)
            options, accents = self._options.get(name, {}), self._accents.get(voice.staff, ())
            for note in voice.notes:
                note.dynamics = dynamics
                if options or accents:
                    note.options = options.get((note.bar, note.onset), NO_OPTIONS)
                    if (note.bar, note.onset) in accents:
                        note.options = note.options._replace(accent=True)
            voice.omissions.extend(self._facts.get(voice.staff, ()))
            voice.omissions.extend(self._unsung.get(name, ()))
            if graces := self._graces.get(name):
                words = self._words_after_graces.get(name, {})
                GraceSinger(voice, self._bars, lengths).add(graces, words)
            voice.omissions.extend(_breathe(voice, self._breaths_in_rests.get(name, ())))


def _breathe(voice: PrintedVoice, rests: Sequence[BarPlace]) -> Iterator[tuple[int, str]]:
    """Give the breath mark of each rest to the note before it, and yield those that have none.

    Scores for NEUTRINO and Sinsy mark most breaths on the rest in which they are taken.
    """
    for at in rests:
        if index := bisect_right(voice.notes, at, key=lambda note: (note.bar, note.onset)):
            note = voice.notes[index - 1]
            note.options = note.options._replace(breath=True)
        else:
            yield at[0], "A breath mark before the first note is left out"
