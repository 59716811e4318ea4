"""Compares what a text writes with what it should, for each voice in each playing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.syntax import Line
from descant.pull.cut_notes import uncut
from descant.pull.layout import (
    NoteLayout,
    WorkingNote,
    WorkingNotes,
    WorkingPlaying,
    by_onset,
    during,
    struck,
)
from descant.pull.note_text import ItemWriter, counts_in_dashes
from descant.score.sums import minus
from descant.score.time import Fraction, index_at


@dataclass
class PartDiff:
    """One voice in one playing: the `current` notes of the text, and the `goal` for it."""

    layout: NoteLayout
    playing: WorkingPlaying
    voice: str
    current: WorkingNotes
    goal: WorkingNotes

    def __post_init__(self) -> None:
        self.section = self.playing.section
        self.part = self.section.parts.get(self.voice)

    @cached_property
    def writer(self) -> ItemWriter:
        zeros, dashes = self.layout.has_zeros_for_rests, counts_in_dashes(self.section)
        return ItemWriter(self.playing, self.goal, rests_as_zeros=zeros, holds_as_dashes=dashes)

    @cached_property
    def own_lines(self) -> list[Line]:
        """The voice's notes, `follow` and `harmonize` under this very heading."""
        lines = self.section.written.lines_of(syntax.Notes, syntax.Follow)
        return [line for line in lines if voice_key(line) == self.voice]

    @cached_property
    def extent(self) -> tuple[Fraction, Fraction]:
        """The start and end of the playing, widened to any notes that lie outside it."""
        ends = [*self.current[:1], *self.current[-1:], *self.goal[:1], *self.goal[-1:]]
        start = min([self.playing.start, *(note.onset for note in ends)])
        return start, max([self.playing.end, *(note.end for note in ends)])

    @cached_property
    def unattached_lines(self) -> set[Line]:
        """The lines whose notes take words from elsewhere, so that new ones should too."""
        return {
            note.laid.line
            for note in self.current
            if note.laid and (note.laid in self.layout.bound or not note.syllable)
        }

    @cached_property
    def has_wrong_notes(self) -> bool:
        return [note.music for note in self.current] != [note.music for note in self.goal]

    @cached_property
    def wrong_word_onsets(self) -> set[Fraction]:
        """The onsets of the notes that have the wrong word. The notes themselves must be right."""
        pairs = zip(self.current, self.goal, strict=True)
        return {now.onset for now, goal in pairs if _has_wrong_word(now, goal)}

    @property
    def is_wrong(self) -> bool:
        return self.has_wrong_notes or bool(self.wrong_word_onsets)

    @cached_property
    def _wrong_bars(self) -> set[int]:
        now, goal = (
            {(note.music, note.words): note for note in notes}
            for notes in (self.current, self.goal)
        )
        wrong = (now.get(key) or goal[key] for key in now.keys() ^ goal.keys())
        return {bar for note in wrong for bar in self._bars_between(note.onset, note.end)}

    def _bars_between(self, start: Fraction, end: Fraction) -> range:
        bars, downbeat = self.playing.bars, self.playing.start
        return range(bars.at(minus(start, downbeat)), bars.needed(minus(end, downbeat)))

    def may_differ(self, start: Fraction, end: Fraction) -> bool:
        """Whether a stretch touches a wrong bar: a quick test, to pass over most of a section."""
        return not self._wrong_bars.isdisjoint(self._bars_between(start, end))

    @cached_property
    def current_by_beat(self) -> dict[Fraction, WorkingNote]:
        return {minus(note.onset, self.playing.start): note for note in self.current}

    @cached_property
    def goal_by_beat(self) -> dict[Fraction, WorkingNote]:
        return {minus(note.onset, self.playing.start): note for note in self.goal}

    def differs(self, start: Fraction, end: Fraction, words: bool) -> bool:
        """Whether a stretch has a wrong rhythm or pitch, or with `words` a wrong syllable."""
        if rhythm(self.current, start, end) != rhythm(self.goal, start, end):
            return True
        current, goal = struck(self.current, start, end), struck(self.goal, start, end)
        wrong_pitch = [note.pitch for note in current] != [note.pitch for note in goal]
        return wrong_pitch or (words and any(map(_has_wrong_word, current, goal)))


def rhythm(notes: WorkingNotes, start: Fraction, end: Fraction) -> list[object]:
    """All about a stretch that takes more than a new pitch or syllable to change."""
    return [
        (
            max(note.onset, start),
            min(note.end, end),
            None if note.held_in or note.onset < start else note.options,
        )
        for note in during(notes, start, end)
    ]


def _has_wrong_word(now: WorkingNote, goal: WorkingNote) -> bool:
    return not now.held_in and (now.words != goal.words or now.is_miscounted)


def diffs_of(
    layout: NoteLayout, goals: Mapping[str, WorkingNotes], before: NoteLayout, as_sung: bool = False
) -> list[PartDiff]:
    """Compare each voice with its goal, playing by playing.

    A `-` that has lost its note since `before` counts as a note, so that it is mended. A note that
    a `&` cuts is whole, unless it is compared `as_sung`.
    """
    diffs = []
    starts = [playing.start for playing in layout.playings]
    for voice, goal in goals.items():
        current: WorkingNotes = layout.notes.get(voice, [])
        if not as_sung:
            current, goal = uncut(current), uncut(goal)
        known = {tie.onset for tie in before.lost_ties.get(voice, [])}
        if lost := [tie for tie in layout.lost_ties.get(voice, []) if tie.onset not in known]:
            current = by_onset([*current, *lost])
        goal = _with_pitches_followed(goal, current)
        shares = _shared_out(current, starts), _shared_out(goal, starts)
        diffs += [
            PartDiff(layout, playing, voice, now, then)
            for playing, now, then in zip(layout.playings, *shares, strict=True)
        ]
    return diffs


def _with_pitches_followed(goal: WorkingNotes, current: WorkingNotes) -> WorkingNotes:
    """A goal in which each note that `follows` has the pitch that the text now gives it."""
    if not any(note.follows for note in goal):
        return goal
    pitches = {note.onset: note.pitch for note in current if not note.held_in}
    return [
        note.at_pitch(pitches.get(note.onset, note.pitch)) if note.follows else note
        for note in goal
    ]


def _shared_out(notes: WorkingNotes, starts: Sequence[Fraction]) -> list[list[WorkingNote]]:
    """Divide notes among the playings. One that is held into the next is cut in two there."""
    shares: list[list[WorkingNote]] = [[] for _ in starts]
    home, first = None, 0
    for note in notes:
        # Notes come in long rows that have one home.
        if note.home is not home:
            home, first = note.home, index_at(starts, note.home)
        number = first
        while number + 1 < len(starts) and note.end > starts[number + 1]:
            shares[number].append(note._replace(end=starts[number + 1]))
            number += 1
            note = note._replace(onset=starts[number], held_in=True)
        shares[number].append(note)
    return shares
