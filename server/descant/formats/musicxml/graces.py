"""Gives grace notes some of the time of the note that they lean on, or that they follow."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.musicxml.printed import (
    PrintedBar,
    PrintedLyric,
    PrintedNote,
    PrintedVoice,
    syllables_of,
)
from descant.score.options import NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import DEFAULT_BPM, ZERO, Fraction

# A bar's index, and a beat in it.
BarPlace = tuple[int, Fraction]

_SUNG = "Grace notes take their time from the note beside them"
_SCOOPED = "A grace note just below its note is written as `{scoop}`"
_LEFT_OUT = "Grace notes with no time to take are left out"
_QUICK = (Fraction(1, 4), Fraction(1, 8))
# In seconds: the least that a note needs to start a syllable, and to go on with one.
_FOR_A_SYLLABLE, _FOR_A_VOWEL = 0.066, 0.031
_WIDEST_SCOOP = 2


class GraceNote(NamedTuple):
    bar: int
    place: Fraction
    pitch: Pitch
    syllables: dict[int, PrintedLyric]
    # The length that its shape shows.
    value: Fraction
    is_slashed: bool
    # The file says that it takes its time from the note before.
    steals_back: bool
    # A slur reaches it from before, and one goes on from it.
    is_slurred: bool
    slurs_on: bool
    slides: bool


def grace_of(
    note: Element, at: BarPlace, pitch: Pitch, value: Fraction, is_slurred: bool, slurs_on: bool
) -> GraceNote:
    return GraceNote(
        *at,
        pitch,
        syllables_of(note),
        value,
        is_slashed=note.find("grace[@slash='yes']") is not None,
        steals_back=note.find("grace[@steal-time-previous]") is not None,
        is_slurred=is_slurred,
        slurs_on=slurs_on,
        slides=any(note.find(f"notations/{tag}") is not None for tag in ("slide", "glissando")),
    )


class GraceSinger:
    """Makes sung notes of one voice's grace notes."""

    def __init__(
        self, voice: PrintedVoice, bars: Sequence[PrintedBar], lengths: Sequence[Fraction]
    ) -> None:
        self._voice, self._lengths = voice, lengths
        self._starting = {(note.bar, note.onset): note for note in voice.notes}
        self._ending = {(note.bar, note.end): note for note in voice.notes}
        self._is_lead_sheet = any(bar.chords for bar in bars)
        # The fastest tempo of each bar.
        self._paces: list[float] = []
        bpm = DEFAULT_BPM
        for bar in bars:
            self._paces.append(max([*bar.tempos.values(), *([] if ZERO in bar.tempos else [bpm])]))
            bpm = bar.tempos[max(bar.tempos)] if bar.tempos else bpm

    def add(
        self, graces: Sequence[GraceNote], own_words: Mapping[BarPlace, dict[int, PrintedLyric]]
    ) -> None:
        """Add them to the voice. `own_words` has what is printed under each note after one."""
        for (bar, place), found in groupby(graces, lambda grace: grace[:2]):
            run = list(found)
            is_at_the_end = place >= self._lengths[bar]
            main = self._starting.get((bar + 1, ZERO) if is_at_the_end else (bar, place))
            before = self._ending.get((bar, place))
            has_words = any(grace.syllables for grace in run)
            if before and not has_words and (not main or _trails(run, is_at_the_end)):
                fact = self._after(before, run)
            elif main:
                fact = self._before(main, run, own_words.get((main.bar, main.onset), {}))
                # What a short note has no room for is sung before its beat.
                if fact == _LEFT_OUT and before and not has_words:
                    fact = self._after(before, run)
            else:
                fact = _LEFT_OUT
            self._voice.omissions.append((bar, fact))
        self._voice.notes.sort(key=lambda note: (note.bar, note.onset))

    def _before(
        self, main: PrintedNote, run: Sequence[GraceNote], words: dict[int, PrintedLyric]
    ) -> str:
        """Start a note with its grace notes. Its syllable starts on the first of them."""
        has_words = any(grace.syllables for grace in run)
        each = self._length(main, run, _FOR_A_SYLLABLE if main.syllables else _FOR_A_VOWEL)
        depth = main.pitches[0].midi - run[0].pitch.midi
        is_below = len(run) == 1 and 0 < depth <= _WIDEST_SCOOP and not (has_words and words)
        is_bent = run[0].slides or (run[0].is_slashed and self._is_lead_sheet)
        if is_below and (is_bent or not each):
            main.options = main.options._replace(scoop=float(depth), slide=None)
            return _SCOOPED
        if not each:
            return _LEFT_OUT
        worded = {line for grace in run for line in grace.syllables}
        if has_words:
            moved = {line: word for line, word in words.items() if line not in worded}
            kept = {line: word for line, word in words.items() if line in worded}
        else:
            moved, kept = main.syllables, {}
        notes = _notes_of(run, main, main.onset, each)
        notes[0].syllables = moved | notes[0].syllables
        notes[0].is_slurred = run[0].is_slurred
        notes[0].options = main.options.only(["slide"])
        main.onset, main.syllables, main.is_slurred = notes[-1].end, kept, True
        main.options = main.options.without(["slide"])
        self._voice.notes.extend(notes)
        return _SUNG

    def _after(self, before: PrintedNote, run: Sequence[GraceNote]) -> str:
        """End a note with the grace notes that follow it, on its vowel."""
        quick = [grace._replace(is_slashed=True) for grace in run]
        each = self._length(before, quick, _FOR_A_VOWEL)
        if not each:
            return _LEFT_OUT
        before.end -= each * len(run)
        notes = _notes_of(run, before, before.end, each)
        notes[-1].options = NoteOptions.of({"breath": True} if before.options.breath else {})
        before.options = before.options.without(["breath"])
        self._voice.notes.extend(notes)
        return _SUNG

    def _length(self, main: PrintedNote, run: Sequence[GraceNote], seconds: float) -> Fraction:
        """How long each of a note's grace notes lasts. Zero if it has no such time to give."""
        whole = main.end - main.onset
        if whole.denominator % 3 == 0:
            choices = [whole / 2 / len(run)] if len(run) <= 2 else []
        elif len(run) == 1 and not run[0].is_slashed and run[0].value >= _QUICK[0]:
            # An appoggiatura has its own value, up to half of a note or two thirds of a dotted one.
            most = whole * 2 / 3 if whole.numerator % 3 == 0 else whole / 2
            halved = (run[0].value / 2**times for times in range(6))
            choices = [length for length in halved if _QUICK[-1] <= length <= most]
        else:
            choices = [length for length in _QUICK if 2 * length * len(run) <= whole]
        least = seconds * self._paces[main.bar] / 60
        return next((length for length in choices if length >= least), ZERO)


def _trails(run: Sequence[GraceNote], is_at_the_end: bool) -> bool:
    """Whether grace notes between two notes belong to the first."""
    if is_at_the_end:
        return run[0].steals_back or run[0].is_slurred or not run[-1].slurs_on
    return run[0].steals_back or (run[0].is_slurred and not run[-1].slurs_on)


def _notes_of(
    run: Sequence[GraceNote], main: PrintedNote, start: Fraction, each: Fraction
) -> list[PrintedNote]:
    """The grace notes as slurred notes. The lower notes of a chord sound under them."""
    return [
        PrintedNote(
            main.bar,
            start + index * each,
            start + (index + 1) * each,
            [grace.pitch, *main.pitches[1:]],
            dict(grace.syllables),
            is_slurred=True,
            is_spoken=main.is_spoken,
            dynamics=main.dynamics,
        )
        for index, grace in enumerate(run)
    ]
