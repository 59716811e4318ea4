"""Joins a voice's parts in segments that no tie, overlap or word runs across.

A segment counts its beats from its own start, so it is kept wherever an edit moves it.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import overload

from descant.language.notes import LaidNote, NextSound, Pause
from descant.language.parse.syntax import Line, Syllable
from descant.language.reuse.anchors import AnchorMap, rank_of
from descant.language.reuse.memory import Memory
from descant.language.reuse.passages import PassageNotes
from descant.language.unfold.joining import JoinedParts, PlayedPart, Voicing
from descant.lyrics.languages import Script
from descant.score.columns import Columns, LazyNotes, SpanField, columns_of, edges_of
from descant.score.model import Note, Replaced
from descant.score.sums import plus
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import Report
from descant.source.text import Span


class _Segment:
    """Parts that are joined by themselves, with beats from the start of the first."""

    def __init__(self, played: Sequence[PlayedPart]) -> None:
        report = Report()
        moved = [part._replace(start=part.start - played[0].start) for part in played]
        self.joined = joined = JoinedParts(moved, report)
        self.diagnostics = report.diagnostics()
        self.scripts = joined.scripts()
        # By the voice's language, filled as it is asked for.
        self.japanese_words: dict[str, dict[Line, frozenset[Syllable]]] = {}
        # Where its sound starts and ends, whether as written or as swung. None if it may lean on
        # the note before, or on the note after.
        self.opens: Fraction | None = None
        self.closes: Fraction | None = None
        if joined.laid_notes:
            first, last = played[0].laid_notes[0], played[-1].laid_notes[-1]
            onset, end = joined.extent
            if first.pitch and not _leans_back(first):
                self.opens = min(onset, first.onset)
            # A pickup may be dropped for running into the section before, and a tie may be lost.
            is_last = last is joined.laid_notes[-1] and last.onset >= ZERO
            if is_last and not _leans_on(last):
                self.closes = max(end, last.end)


def _leans_back(note: LaidNote) -> bool:
    return note.is_slur or any(each.is_sign or each.continues() for each in note.syllables[:1])


def _leans_on(note: LaidNote) -> bool:
    return note.holds_vowel or (note.syllable is not None and note.syllable.joins_next)


class JoinedSegments:
    """Answers as `JoinedParts` does, from segments that are each remembered."""

    def __init__(
        self, played: Sequence[PlayedPart], memory: Memory, places: AnchorMap, report: Report
    ) -> None:
        self._memory = memory
        self._places = places
        self._segments = [
            (group[0].start, alone if len(group) == 1 else self._together(group))
            for group, alone in self._groups(played)
        ]
        self.laid_notes: list[LaidNote] = []
        for _, segment in self._segments:
            self.laid_notes += segment.joined.laid_notes
            report.extend(segment.diagnostics)

    def scripts(self) -> set[Script]:
        return {script for _, segment in self._segments for script in segment.scripts}

    def japanese_words(self, language: str) -> dict[Line, frozenset[Syllable]]:
        words: dict[Line, frozenset[Syllable]] = {}
        for _, segment in self._segments:
            if language not in segment.japanese_words:
                segment.japanese_words[language] = segment.joined.japanese_words(language)
            for line, syllables in segment.japanese_words[language].items():
                words[line] = words[line] | syllables if line in words else syllables
        return words

    def notes(self, voicing: Voicing, report: Report) -> "PlacedNotes":
        placed = []
        for start, segment in self._segments:
            key = (segment, voicing)
            placed.append((start, self._memory.reporting(key, partial(_spelled, *key), report)))
        return PlacedNotes(placed, self._places)

    def pauses(self, notes: Sequence[Note]) -> list[Pause]:
        assert isinstance(notes, PlacedNotes)
        return [
            Pause(plus(start, first), plus(start, last), span)
            for start, segment in notes.segments
            for first, last, span in segment.pauses
        ]

    def with_breaths(
        self, notes: Sequence[Note], after: NextSound, report: Report
    ) -> "PlacedNotes":
        assert isinstance(notes, PlacedNotes)
        placed = [(start, segment) for start, segment in notes.segments if segment.notes]
        for index, (start, segment) in enumerate(placed):
            if not segment.has_breaths:
                continue
            # Only a breath after its last note depends on what follows a segment.
            following = NextSound(ZERO)
            if segment.notes[-1].options.breath:
                following = after._replace(onset=after.onset - start)
                for later, each in placed[index + 1 : index + 2]:
                    first = each.notes[0]
                    following = NextSound(later - start + first.onset, first.lyric)
            key = (segment, following)
            placed[index] = start, self._memory.reporting(key, partial(_breathed, *key), report)
        return PlacedNotes(placed, self._places)

    def _groups(self, played: Sequence[PlayedPart]) -> list[tuple[list[PlayedPart], _Segment]]:
        """Group the parts that must be joined together. Each group has its first as a segment."""
        groups: list[tuple[list[PlayedPart], _Segment]] = []
        free_from: Fraction | None = None
        for part in _in_passages(played):
            alone = self._alone(part)
            opens = None if alone.opens is None else plus(part.start, alone.opens)
            if groups and (free_from is None or opens is None or opens < free_from):
                groups[-1][0].append(part)
            else:
                groups.append(([part], alone))
            free_from = None if alone.closes is None else plus(part.start, alone.closes)
        return groups

    def _alone(self, part: PlayedPart) -> _Segment:
        # A list of notes is made anew whenever the settings that it is read with change.
        key = (id(part.laid_notes), part.scope.name, part.transposition, part.language)
        return self._memory.recall(key, lambda: _Segment([part]), part.laid_notes)

    def _together(self, played: Sequence[PlayedPart]) -> _Segment:
        key = tuple((self._alone(part), part.start - played[0].start) for part in played)
        return self._memory.recall(key, lambda: _Segment(played))


def _in_passages(played: Sequence[PlayedPart]) -> Iterator[PlayedPart]:
    """Yield the parts that have notes, or each passage of one that was laid in passages."""
    for part in played:
        if isinstance(part.laid_notes, PassageNotes):
            for start, notes in part.laid_notes.passages:
                if notes:
                    yield part._replace(laid_notes=notes, start=plus(part.start, start))
        elif part.laid_notes:
            yield part


class _SegmentNotes:
    """A segment's notes for the score, still with anchored spans and its own beats."""

    def __init__(self, joined: JoinedParts, notes: Sequence[Note]) -> None:
        self.joined = joined
        self.notes = notes
        self.pauses = joined.pauses(notes)
        self.has_breaths = any(note.options.breath for note in notes)
        self._start = ZERO
        self._columns = columns_of(self.notes)
        self._edges = edges_of(self.notes)
        self.by_span: dict[tuple[SpanField, Span], list[Note]] = {}
        for note in self.notes:
            self.by_span.setdefault(("span", note.span), []).append(note)
            if note.lyric_span:
                self.by_span.setdefault(("lyric_span", note.lyric_span), []).append(note)
        self.ranks = {rank_of(span) for _, span in self.by_span}

    def columns_from(self, start: Fraction) -> Columns:
        """Give its columns if it starts on a beat. Most edits move none, so the last are kept."""
        if start is not self._start and start != self._start:
            a, b = start.as_integer_ratio()
            edges = [(a * d + c * b) / (b * d) for c, d in self._edges]
            self._columns = self._columns._replace(onsets=edges[::2], ends=edges[1::2])
            self._start = start
        return self._columns


def _spelled(segment: _Segment, voicing: Voicing, report: Report) -> _SegmentNotes:
    return _SegmentNotes(segment.joined, segment.joined.notes(voicing, report))


def _breathed(segment: _SegmentNotes, after: NextSound, report: Report) -> _SegmentNotes:
    return _SegmentNotes(segment.joined, segment.joined.with_breaths(segment.notes, after, report))


class PlacedNotes(LazyNotes):
    """A voice's notes, each moved to its beat and its place in the text when it is asked for."""

    def __init__(
        self, segments: Sequence[tuple[Fraction, _SegmentNotes]], places: AnchorMap
    ) -> None:
        self.segments = segments
        self._places = places
        self._firsts = [0, *accumulate(len(segment.notes) for _, segment in segments)]

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> Note: ...
    @overload
    def __getitem__(self, index: slice) -> list[Note]: ...
    def __getitem__(self, index: int | slice) -> Note | list[Note]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        place = bisect_right(self._firsts, index) - 1
        start, segment = self.segments[place]
        return self._placed(start, segment.notes[index - self._firsts[place]])

    def __iter__(self) -> Iterator[Note]:
        return iter(self._all)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | PlacedNotes) and self._all == list(other)

    def __repr__(self) -> str:
        return repr(self._all)

    def columns(self) -> Columns:
        return self._columns

    @cached_property
    def _columns(self) -> Columns:
        onsets, ends, pitches, lyrics, options = whole = Columns([], [], [], [], [])
        for start, segment in self.segments:
            own = segment.columns_from(start)
            onsets += own.onsets
            ends += own.ends
            pitches += own.pitches
            lyrics += own.lyrics
            options += own.options
        return whole

    def stretches(self) -> list[tuple[object, slice]]:
        edges = zip(self.segments, pairwise(self._firsts), strict=True)
        return [(segment, slice(*indexes)) for (_, segment), indexes in edges if segment.notes]

    def lyric_span(self, index: int) -> Span | None:
        place = bisect_right(self._firsts, index) - 1
        anchored = self.segments[place][1].notes[index - self._firsts[place]].lyric_span
        return anchored and self._places.span(anchored)

    def written_at(self, field: SpanField, span: Span) -> list[Note]:
        anchored = self._places.anchored(span)
        return [
            self._placed(start, note)
            for start, segment in self._by_line.get(rank_of(anchored), ())
            for note in segment.by_span.get((field, anchored), ())
        ]

    @cached_property
    def _by_line(self) -> dict[int, list[tuple[Fraction, _SegmentNotes]]]:
        """By a line's rank, the segments that have a note or a syllable on it."""
        found: dict[int, list[tuple[Fraction, _SegmentNotes]]] = {}
        for start, segment in self.segments:
            for rank in segment.ranks:
                found.setdefault(rank, []).append((start, segment))
        return found

    @cached_property
    def _all(self) -> list[Note]:
        return [self._placed(start, note) for start, each in self.segments for note in each.notes]

    def _placed(self, start: Fraction, note: Note) -> Note:
        onset, duration, pitch, lyric, options, span, lyric_span, replaces, early, origin, taken = (
            note
        )
        if replaces:
            replaces = Replaced._make(each and self._places.span(each) for each in replaces)
        places = self._places.span(span), lyric_span and self._places.span(lyric_span), replaces
        return Note(
            plus(start, onset), duration, pitch, lyric, options, *places, early, origin, taken
        )
