"""Puts a file's breaths, fermatas, accents and bends on a voice's notes, and its rests."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from descant.notate.header import as_sung
from descant.notate.voices import TextNote, TextVoice
from descant.notate.written_marks import Stretch
from descant.score.breath_timing import breath_after
from descant.score.fermatas import dipped
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE
from descant.score.options import AT_THE_END, AT_THE_START, NO_OPTIONS
from descant.score.time import SLOWEST_BPM, Bars, Clock, Fraction, Tempo, index_at
from descant.singers.catalogue import singer_named
from descant.singers.singability import check_singability
from descant.source.diagnostics import Report
from descant.source.wording import bar_list, quoted

ORNAMENTS = (*AT_THE_START, *AT_THE_END)
# In seconds, what a breath must leave of a note: as much as a syllable needs.
_SHORTEST_LEFT = 0.07


def with_ornaments(
    voice: TextVoice, bars: Bars, tempos: Sequence[Tempo], remarks: list[str]
) -> TextVoice:
    """Write the ornaments that a voice's notes are played with, but none that would do nothing."""
    notes, clock = list(voice.notes), Clock(tempos)
    left_out: dict[str, list[int]] = {}
    for index, note in enumerate(voice.notes):
        played = note.played.options
        if played is NO_OPTIONS or (marks := played.only(ORNAMENTS)) is NO_OPTIONS:
            continue
        marks = marks._replace(fermata_beats=played.fermata_beats)
        following = notes[index + 1] if index + 1 < len(notes) else None
        faults = {}
        if marks.breath and (why := _why_no_breath(note, following, clock)):
            faults["breath"] = f"a breath mark {why}"
        if marks.slide and not index:
            faults["slide"] = "a slide to the first note"
        if marks.fermata and is_too_slow(tempos, _held(note)[0]):
            faults["fermata"] = "a fermata at the slowest tempo"
            marks = marks._replace(fermata_beats=None)
        for fault in faults.values():
            left_out.setdefault(fault, []).append(bars.at(note.onset) + 1)
        if (marks := marks.without(faults)) != NO_OPTIONS:
            notes[index] = note._replace(options=marks.over(note.options))
    for fault, found in left_out.items():
        remarks.append(f"In {bar_list(found)} of {quoted(voice.part.track)}, {fault} is left out.")
    return voice._replace(notes=notes)


def _held(note: TextNote) -> Stretch:
    beats = note.played.options.fermata_beats
    return note.end - beats if beats and 0 < beats < note.end - note.onset else note.onset, note.end


def with_room_to_breathe(
    voices: Sequence[TextVoice], bars: Bars, tempos: Sequence[Tempo], remarks: list[str]
) -> Sequence[TextVoice]:
    """Breathe after the fermatas, if holding them leaves a singer too long without a breath."""
    stretches: list[Stretch] = []
    for start, end in sorted(_held(n) for v in voices for n in v.notes if n.options.fermata):
        if stretches and start <= stretches[-1][1]:
            start, end = stretches[-1][0], max(end, stretches.pop()[1])
        stretches.append((start, end))
    if not stretches:
        return voices
    clock, held = Clock(tempos), Clock(dipped(tempos, stretches))
    if all(_breathless(voice, held) <= _breathless(voice, clock) for voice in voices):
        return voices
    ends, added, breathing = {end for _, end in stretches}, [], []
    for voice in voices:
        notes = list(voice.notes)
        for index, (note, following) in enumerate(pairwise(voice.notes)):
            runs_on = note.end in ends and following.onset == note.end and not note.options.breath
            if runs_on and not _why_no_breath(note, following, held):
                notes[index] = note._replace(options=note.options._replace(breath=True))
                added.append(bars.at(note.onset) + 1)
        breathing.append(voice._replace(notes=notes))
    if added:
        remarks.append(f"In {bar_list(added)}, a fermata ends in a `breath`, which is needed.")
    return breathing


def _breathless(voice: TextVoice, clock: Clock) -> int:
    """How many warnings a voice gets for having no room to breathe."""
    report = Report()
    check_singability(as_sung(voice), singer_named("", voice.language), clock, report)
    return sum(warning.code == "no-breath" for warning in report.diagnostics())


def is_too_slow(tempos: Sequence[Tempo], beat: Fraction) -> bool:
    return tempos[index_at(tempos, beat, attrgetter("beat"))].bpm <= SLOWEST_BPM


def _why_no_breath(note: TextNote, following: TextNote | None, clock: Clock) -> str | None:
    if following is None:
        return None
    lyric = following.played.lyric
    if lyric in (HOLD_VOWEL, NEXT_SYLLABLE) or (lyric != BREATH and note.word.text.endswith("-")):
        return "inside a word"
    start, _ = breath_after(note.onset, note.end, following.onset)
    is_too_short = clock.seconds(start) - clock.seconds(note.onset) < _SHORTEST_LEFT
    return "with no time for it" if start < note.end and is_too_short else None


def _is_silent(voice: TextVoice, stretch: Stretch) -> bool:
    start, end = stretch
    after = bisect_right(voice.notes, start, key=attrgetter("end"))
    return after == len(voice.notes) or voice.notes[after].onset >= end


def with_held_rests(voices: Sequence[TextVoice], rests: Sequence[Stretch]) -> Iterator[TextVoice]:
    """Give each voice the fermatas that it rests through."""
    for voice in voices:
        yield voice._replace(held_rests=[rest for rest in rests if _is_silent(voice, rest)])
