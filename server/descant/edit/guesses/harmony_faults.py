"""Finds where a voice that `follow` or `harmonize` makes is unlikely to sound as it was meant."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.notes import Window
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.chords import Chord
from descant.score.model import BREATH, Note, Section, Voice, notes_of_section
from descant.score.spelling import chord_in, key_at, on_fifths, tone_in
from descant.score.time import Fraction, slice_during
from descant.source.grouping import grouped
from descant.source.wording import listed

_AT_ITS_MODELS_PITCH = ("unison", "octave", "15th")
# Two voices that share fewer notes than this only meet in passing.
_FEWEST_DOUBLED = 4
_MOST_BARS_NAMED = 6


class MadeNote(NamedTuple):
    voice: Voice
    note: Note
    window: Window
    section: AnalysedSection
    playing: Section
    # At its start.
    chord: Chord | None

    @property
    def interval(self) -> str | None:
        """None for `harmonize`."""
        interval = self.window.follow.interval
        return interval.text.lower() if interval else None

    @property
    def tone(self) -> tuple[Fraction, int]:
        """Its beat and pitch class, which a note in unison or in octaves with it shares."""
        return self.note.onset, self.note.pitch % 12

    @property
    def bar(self) -> int:
        """In its section, from 1."""
        return self.section.bars.at(self.note.onset - self.playing.start) + 1


class HarmonyFault(NamedTuple):
    # The `follow` or `harmonize` line that makes the notes.
    line: Line
    notes: Sequence[MadeNote]
    problem: str


def made_notes(analysis: Analysis) -> list[MadeNote]:
    """The notes whose pitches are worked out, less doubles and those that an exception states."""
    return [
        made
        for section in analysis.played_sections
        for voice in analysis.score.voices
        for playing in section.playings
        for made in _made_in(analysis, section, playing, voice)
        if made.interval not in _AT_ITS_MODELS_PITCH
    ]


def _made_in(
    analysis: Analysis, section: AnalysedSection, playing: Section, voice: Voice
) -> Iterator[MadeNote]:
    part, chords = section.parts.get(name_key(voice.name)), analysis.score.chords
    if part is None or not part.windows:
        return
    written = {note.span for note in part.notes}
    for note in notes_of_section(voice.notes, playing):
        if note.span in written or note.replaces or note.lyric == BREATH or note.options.rap:
            continue
        beat = note.onset - playing.start
        begun = [at for at in part.windows if at.start is None or at.start <= beat]
        if begun and (begun[-1].end is None or beat < begun[-1].end):
            under = chords[slice_during(chords, note.onset, note.end, attrgetter("onset"))]
            heard = (at.chord for at in under if at.onset <= note.onset < at.onset + at.duration)
            # A pickup into a new key is meant to leave the old one's chord.
            is_in_key = key_at(analysis.score, note.onset) == playing.key
            chord = next(heard, None) if is_in_key else None
            yield MadeNote(voice, note, begun[-1], section, playing, chord)


def clashes(analysis: Analysis, notes: Sequence[MadeNote]) -> Iterator[HarmonyFault]:
    """Where a voice keeps to the key, on a letter that the chord under it alters."""
    rubbing = [made for made in notes if _altered_tone(made)]
    for line, own in grouped(rubbing, lambda made: made.window.line).items():
        first, key = own[0], own[0].playing.key
        assert first.chord
        problem = (
            f"{first.voice.name} sings {on_fifths(first.note.pitch, key).name} against the "
            f"{_altered_tone(first)} of {chord_in(key, first.chord)}"
        )
        yield HarmonyFault(line, own, f"{problem} ({_bars_of(analysis, own)})")


def _altered_tone(made: MadeNote) -> str | None:
    chord, key, pitch = made.chord, made.playing.key, made.note.pitch
    if chord is None or pitch % 12 in chord.tones or pitch % 12 not in key.tones:
        return None
    near = {(pitch + side) % 12 for side in (-1, 1)} & (chord.tones - key.tones)
    names = (tone_in(key, chord, tone).name for tone in near)
    return next((name for name in names if name[0] == on_fifths(pitch, key).name[0]), None)


def doublings(analysis: Analysis, notes: Sequence[MadeNote]) -> Iterator[HarmonyFault]:
    """Where `harmonize` mostly doubles another made voice, in any octave. `follow` means to."""
    found: dict[Line, tuple[list[MadeNote], str]] = {}
    for in_playing in grouped(notes, lambda made: made.playing.start).values():
        parts = grouped(in_playing, lambda made: made.window.line).values()
        for pair in combinations(parts, 2):
            other, own = sorted(pair, key=lambda part: part[0].interval is None)
            theirs = {made.tone: made.note.pitch for made in other}
            same = [made for made in own if made.tone in theirs]
            if own[0].interval is None and _FEWEST_DOUBLED <= len(same) > len(own) / 2:
                kinds = {"unison" if theirs[at.tone] == at.note.pitch else "octaves" for at in same}
                how = " or ".join(sorted(kinds, reverse=True))
                problem = (
                    f"{own[0].voice.name} is in {how} with {other[0].voice.name} "
                    f"on {len(same)} of {len(own)} notes"
                )
                found.setdefault(own[0].window.line, ([], problem))[0].extend(same)
    for line, (same, problem) in found.items():
        yield HarmonyFault(line, same, f"{problem} (from {_bars_of(analysis, same[:1])})")


def _bars_of(analysis: Analysis, notes: Sequence[MadeNote]) -> str:
    bars = [str(bar + 1) for bar in sorted({analysis.bars.at(at.note.onset) for at in notes})]
    named = bars if len(bars) <= _MOST_BARS_NAMED else [*bars[:_MOST_BARS_NAMED], "later"]
    return f"{'bars' if bars[1:] else 'bar'} {listed(named)}"


def harmony_faults(analysis: Analysis, notes: Sequence[MadeNote]) -> list[HarmonyFault]:
    return [*clashes(analysis, notes), *doublings(analysis, notes)]


def harmony_remarks(analysis: Analysis) -> list[str]:
    """Each fault that a song has, in a sentence that says how to mend it."""
    return [
        f"Line {analysis.index.locate(line.offset)[0] + 1}: {problem}. If that is not meant, "
        f"write out {notes[0].voice.name}'s notes there, or change one with an `except` line."
        for line, notes, problem in harmony_faults(analysis, made_notes(analysis))
    ]
