"""Breaks what a voice sings in one section into the lines of its lyric."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf, log
from operator import attrgetter
from typing import NamedTuple

from descant.notate.bars import span_items, write_span
from descant.notate.line_starts import IN_A_WORD
from descant.notate.pauses import CLEAR_PAUSE
from descant.notate.phrases import Phrasing, is_too_short
from descant.notate.values import as_float, exact_number
from descant.notate.voices import TextNote
from descant.notate.words import lyrics_text
from descant.notate.wrapping import WIDEST_ROW, wrapped
from descant.notate.written_marks import stretches_in, with_marked_tails, written_note
from descant.score.model import BREATH, HOLD_VOWEL
from descant.score.pitch import Key, Pitch
from descant.score.spelling import on_fifths
from descant.score.time import Bars, Fraction

# The syllables of a usual line. Japanese has more, as each mora counts.
_USUAL_LINE = 8
_USUAL_LINE_OF_MORAE = 12
# The costs are weighed against the signs of a line's start.
_COST_OF_A_LINE = 2.1
_COST_OF_AN_ODD_LENGTH = 2.6
_COST_OF_A_SECOND_ROW = 1.5
# For a tune with no words, where it has no rest of so many beats.
_SHORTEST_REST = 0.5
_COSTS_BY_BAR = (-1.5, 3.0, 0.5, 3.0)
_COST_INSIDE_A_BAR = 12.0
# In notes. Only a word that is longer than this is ever cut.
_LONGEST_LINE = 48
_COST_OF_A_CUT = 30.0
# A copy's line may start so many notes from where its source's does, at a cost for each.
_FURTHEST_STEPS = 6
_COST_OF_A_STEP = 3.0
# So many silent bars are skipped with `@bar`, as are any before a voice's entry.
_FEWEST_SKIPPED = 2


class MusicLine(NamedTuple):
    """One line of a voice's notes."""

    # The bar of the section that it starts at, from 1, unless it runs on.
    at: int | None
    items: str
    # Its syllables, by their places among the passage's own notes. Where the notes of one line
    # of the lyric take several rows, the last has them all.
    syllables: range


class PassageBody(NamedTuple):
    """The part of a passage that a copy can share, whatever its pickup."""

    # Its first note, by its place among the passage's own, and the pitch of that.
    first: int
    pitch: int
    # Equal for the same tune at any pitch.
    shape: object


class _LineStart(NamedTuple):
    beat: Fraction
    # It needs a `@bar`, as it does not run on from the line before.
    jumps: bool


class VoicePassage:
    """What one voice sings in one section."""

    def __init__(self, phrasing: Phrasing, bars: Bars, first: int, stop: int) -> None:
        self.voice = phrasing.voice
        self._bars = bars
        self._first = first
        self._start, end = bars.start(first), bars.start(stop)
        own = phrasing.within(first, stop)
        held_in = own.start > 0 and phrasing.notes[own.start - 1].end > self._start
        # How many of the notes are held in from an earlier section. The rest are its `own`.
        self.tied = 1 if held_in else 0
        self._notes = list(phrasing.notes[own.start - self.tied : own.stop])
        self._signs = phrasing.line_signs[own.start - self.tied : own.stop]
        self._note_bars = phrasing.note_bars[own.start - self.tied : own.stop]
        if self.tied:
            self._notes[0] = self._notes[0]._replace(onset=self._start)
        if self._notes and self._notes[-1].end > end:
            last = self._notes[-1]
            self._notes[-1] = last._replace(end=end, options=last.options.cut_short(last.end - end))
        self.held_rests = stretches_in(self.voice.held_rests, self._start, end)
        self.own = self._notes[self.tied :]
        self.words = [note.word for note in self.own]
        # How many of its own notes lie before the downbeat.
        self.pickup = bisect_left(self.own, self._start, key=attrgetter("onset"))
        # Equal for two passages that differ at most in pitches and words. A note's own language
        # and phonemes would lapse under other words, so where it has those the words count too.
        origin = self._start
        is_tied_to_words = any(n.options.language or n.options.phonemes for n in self.own)
        words = hash(tuple(self.words)) if is_tied_to_words else None
        self.rhythm = (
            self.tied,
            tuple(
                (_since(n.onset, origin), _since(n.end, origin), n.options, n.is_slur, words)
                for n in self._notes
            ),
        )

    def __bool__(self) -> bool:
        return bool(self._notes)

    @property
    def sounding(self) -> Sequence[TextNote]:
        """Its notes, with any that is held in, and cut to the section."""
        return self._notes

    @property
    def bars_filled(self) -> int:
        return self._bars.needed(self._end_of_marks()) - self._first

    def _end_of_marks(self) -> Fraction:
        return max([self._notes[-1].end, *(end for _, end in self.held_rests[-1:])])

    @cached_property
    def body(self) -> PassageBody:
        """What follows the pickup; but all of it, if a line could not replace the pickup alone."""
        is_apart = 0 < self.pickup < len(self.own) and (
            (gap := self._start - self.own[self.pickup - 1].end) >= 0 and not is_too_short(gap)
        )
        first = self.pickup if is_apart else 0
        pitches = [note.pitch for note in self.own[first:]]
        opening = pitches[0] if pitches else 0
        intervals = tuple(pitch - opening for pitch in pitches)
        _, timings = self.rhythm
        rests = tuple((start - self._start, end - start) for start, end in self.held_rests)
        return PassageBody(first, opening, (self.tied, timings[first:], intervals, rests))

    def pickup_items(self, key: Key, unit: Fraction) -> str:
        """Write the pickup with its syllables, so that a copy's `lyrics:` start at the downbeat."""
        has_words = self.voice.has_words
        written = [
            written_note(n, spelled(n, key), has_syllable=has_words)
            for n in self.own[: self.pickup]
        ]
        start = self._start
        return write_span(written, self._bars, start, start, unit=unit, pickup=True) or "... r |"

    def pitches(self, key: Key) -> list[Pitch]:
        return [spelled(note, key) for note in self.own]

    def items_between(
        self, start: Fraction, end: Fraction, key: Key, unit: Fraction, semitones: int
    ) -> list[str]:
        """Write some beats that cut no note, for a section that is transposed by `semitones`."""
        first, stop = (bisect_left(self._notes, at, key=attrgetter("onset")) for at in (start, end))
        written = [
            written_note(note, spelled(note._replace(pitch=note.pitch - semitones), key))
            for note in self._notes[first:stop]
        ]
        if self.tied and written and not first:
            written[0] = written[0]._replace(onset=self._start - 1)
        own = with_marked_tails(written, self._bars, stretches_in(self.held_rests, start, end))
        has_pickup = self.pickup > 0 and not first
        items = span_items(
            own, self._bars, max(start, self._start), end, unit=unit, pickup=has_pickup
        )
        return ["...", "r", "|", *items] if start < self._start and not has_pickup else items

    def lyrics(self, syllables: range, extras: Container[int] = ()) -> str:
        """The words of some notes. `extras` are those that `&` cuts from the note before."""
        sung = [index for index in syllables if not self.own[index].is_slur]
        apart = [self._signs[index + self.tied] >= CLEAR_PAUSE for index in sung]
        words = [self.own[index].word for index in sung]
        words = [
            word._replace(text=f"&{word.text}") if index in extras else word
            for index, word in zip(sung, words, strict=True)
        ]
        return lyrics_text(words, apart)

    def verse(self, lines: Sequence[range], extras: Container[int] = ()) -> list[str]:
        """The words of a copy, in about the lines of its source, which follow one another.

        Each line starts at the nearest place where these words can start one.
        """
        edges = [line.start for line in lines[:1]]
        for line in lines[1:]:
            edges.append(self._start_near(line.start, edges[-1], lines[-1].stop))
        edges += [line.stop for line in lines[-1:]]
        return [self.lyrics(range(first, stop), extras) for first, stop in pairwise(edges)]

    def _start_near(self, index: int, earliest: int, stop: int) -> int:
        """The likeliest start of a line near one of its own notes; `earliest` if there is none."""
        merits = {
            at: self._signs[at + self.tied] - _COST_OF_A_STEP * abs(at - index)
            for at in range(
                max(index - _FURTHEST_STEPS, earliest), min(index + _FURTHEST_STEPS, stop)
            )
        }
        best = max(merits, key=merits.__getitem__, default=earliest)
        return best if merits.get(best, IN_A_WORD) > IN_A_WORD else earliest

    def lines(
        self,
        key: Key,
        unit: Fraction,
        *,
        like: Sequence[MusicLine] = (),
        from_the_top: bool = False,
    ) -> Iterator[MusicLine]:
        """Write the passage as lines.

        `like` has the lines of a voice with the same words, to break at the same syllables.
        `from_the_top` gives the first line no `@bar`, so that it replaces a copied voice.
        """
        bars, notes = self._bars, self._notes
        written = [written_note(note, spelled(note, key)) for note in notes]
        if self.tied:
            written[0] = written[0]._replace(onset=self._start - 1)
        starts = [self._line_start(index) for index in range(len(notes))]
        breaks = self._breaks_like(like, starts) or self._breaks(starts, unit)
        rows_like = Counter(line.syllables.start for line in like)
        for first, stop in zip(breaks, [*breaks[1:], len(notes)], strict=True):
            start, jumps = starts[first]
            runs_on = stop < len(notes) and not starts[stop].jumps
            end = starts[stop].beat if runs_on else self._line_end(stop)
            own = with_marked_tails(
                written[first:stop], self._bars, stretches_in(self.held_rests, start, end)
            )
            items = span_items(own, bars, start, end, unit=unit, pickup=not first and not self.tied)
            at = bars.at(start) - self._first + 1 if jumps else None
            if at and from_the_top and not first:
                at, items = None, [f"r:{exact_number(start - self._start)}", "|", *items]
            syllables = range(max(first - self.tied, 0), stop - self.tied)
            *opening, last = wrapped(items, rows_like[syllables.start])
            for row in opening:
                yield MusicLine(at, row, syllables[:0])
                at = None
            yield MusicLine(at, last, syllables)

    def lines_like(self, other: "VoicePassage", lines: Sequence[MusicLine]) -> list[MusicLine]:
        """Another voice's lines, with their syllables counted among this one's notes.

        Empty unless the two have the same words, wherever their slurs are.
        """
        ours, theirs = (
            [index for index, note in enumerate(each.own) if not note.is_slur]
            for each in (self, other)
        )
        if [self.words[index] for index in ours] != [other.words[index] for index in theirs]:
            return []
        places = [0, *ours[1:], len(self.own)]

        def moved(index: int) -> int:
            return places[bisect_left(theirs, index)]

        return [
            line._replace(syllables=range(moved(line.syllables.start), moved(line.syllables.stop)))
            for line in lines
        ]

    def _line_start(self, index: int) -> _LineStart:
        """Where a line that began with this note would start."""
        bars, onset = self._bars, self._notes[index].onset
        free_from = self._notes[index - 1].end if index else self._start
        if onset == free_from or (not index and onset < free_from):
            return _LineStart(free_from, jumps=False)
        bar = bars.at(onset)
        if is_too_short(onset - bars.start(bar)):
            bar -= 1
        bar_line = bars.start(bar)
        skipped = bar - bars.needed(free_from)
        if stretches_in(self.held_rests, bars.start(bar - skipped), bar_line):
            skipped = 0
        if skipped >= (_FEWEST_SKIPPED if index else 1) or is_too_short(onset - free_from):
            return _LineStart(bar_line, jumps=True)
        if not index:
            return _LineStart(free_from, jumps=False)
        # A tuplet is kept with the rests that it opens with.
        is_tuplet = onset.denominator in (3, 5, 6, 7)
        for start in (bar_line, onset - (onset - bar_line) % 1 if is_tuplet else onset):
            if (
                start >= free_from
                and not is_too_short(start - free_from)
                and not is_too_short(onset - start)
            ):
                return _LineStart(start, jumps=False)
        return _LineStart(onset, jumps=False)

    def _line_end(self, stop: int) -> Fraction:
        """Where a line that ends before note `stop` closes: at a bar line, if there is room."""
        end = self._notes[stop - 1].end if stop < len(self._notes) else self._end_of_marks()
        bar_line = self._bars.start(self._bars.needed(end))
        is_crowded = stop < len(self._notes) and self._notes[stop].onset < bar_line
        return end if is_crowded or is_too_short(bar_line - end) else bar_line

    def _breaks_like(self, lines: Sequence[MusicLine], starts: Sequence[_LineStart]) -> list[int]:
        """The first note of each line, as another voice has them. Empty if they don't suit."""
        breaks = {line.syllables.start + self.tied for line in lines[1:] if line.syllables.start}
        needed = {index for index, start in enumerate(starts) if start.jumps and index > 0}
        splits_pickup = any(self._notes[index].onset < self._start for index in breaks)
        return [0, *sorted(breaks)] if lines and needed <= breaks and not splits_pickup else []

    def _breaks(self, starts: Sequence[_LineStart], unit: Fraction) -> list[int]:
        """The first note of each line, for the least cost in odd lengths and unlikely starts."""
        notes = self._notes
        columns = [0.0, *accumulate(_widths(notes, as_float(unit)))]
        syllables = [0.0, *accumulate(map(_syllables, notes))]
        usual = _USUAL_LINE_OF_MORAE if self.voice.language == "japanese" else _USUAL_LINE
        usual = usual if self.voice.has_words else 2 * _USUAL_LINE

        # A pickup stays on one line with its downbeat.
        best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
        possible = [0]
        for stop in range(max(self.pickup, 1), len(notes) + 1):
            is_last = stop == len(notes)
            jumps = not is_last and starts[stop].jumps
            is_in_a_word = not (is_last or jumps) and self._signs[stop] == IN_A_WORD
            if is_in_a_word and stop - possible[-1] < _LONGEST_LINE:
                continue
            cost, first = inf, 0
            for candidate in reversed(possible):
                if stop - candidate > _LONGEST_LINE and cost < inf:
                    break
                misfit = log((syllables[stop] - syllables[candidate]) / usual)
                total = best[candidate][0] + _COST_OF_AN_ODD_LENGTH * misfit * misfit
                if (excess := (columns[stop] - columns[candidate]) / WIDEST_ROW - 1) > 0:
                    total += _COST_OF_A_SECOND_ROW * (1 + 2 * excess)
                if total <= cost:
                    cost, first = total, candidate
            if not is_last:
                cost += self._cost_of_break(stop, starts[stop].beat)
                possible = [] if jumps else possible
                possible.append(stop)
            best[stop] = cost, first
        breaks = [best[len(notes)][1]]
        while breaks[-1]:
            breaks.append(best[breaks[-1]][1])
        return breaks[::-1]

    def _cost_of_break(self, index: int, start: Fraction) -> float:
        """The cost of a new line before a note. Without words, bar lines count for more."""
        before, note = self._notes[index - 1 : index + 1]
        if not self.voice.has_words and note.onset - before.end < _SHORTEST_REST:
            return self._cost_in_a_tune(index)
        cost = min(_COST_OF_A_LINE - self._signs[index], _COST_OF_A_CUT)
        bar = self._bars.at(start)
        weight = 0.4 if self.voice.has_words else 1.5
        if self._bars.start(bar) == start:
            return cost - weight * (1.0 if (bar - self._first) % 2 == 0 else 0.5)
        return cost + weight * (start.denominator > 2)

    def _cost_in_a_tune(self, index: int) -> float:
        """The cost with no words and no rest to go by: phrases are of four bars, or of two."""
        before, bar = self._note_bars[index - 1 : index + 1]
        if bar == before:
            return _COST_INSIDE_A_BAR
        return _COSTS_BY_BAR[(bar - self._first) % len(_COSTS_BY_BAR)]


def _syllables(note: TextNote) -> float:
    """How much a note adds to the length of a line of the lyric."""
    return 0.3 if note.played.lyric in (HOLD_VOWEL, BREATH) else 1.0


def _widths(notes: Sequence[TextNote], unit: float) -> Iterator[float]:
    """About how many characters each note takes, with any rest and bar lines after it."""
    onsets = [as_float(note.onset) for note in notes]
    for note, onset, following in zip(notes, onsets, [*onsets[1:], 0.0], strict=True):
        end = as_float(note.end)
        rest = min(max(following - end, 0), 6)
        length = 0 if end - onset == unit else 1 if 2 * (end - onset) == unit else 3
        yield 3.3 + length + 0.8 * min(end - onset, 12) + (4 + 0.5 * rest if rest else 0)


def _since(beat: Fraction, origin: Fraction) -> tuple[int, int]:
    """The time from an origin as whole numbers, which compare far faster than fractions."""
    numerator, denominator = beat.as_integer_ratio()
    if origin.denominator == 1:
        return numerator - origin.numerator * denominator, denominator
    return (beat - origin).as_integer_ratio()


def spelled(note: TextNote, key: Key) -> Pitch:
    """A note's pitch as its source spelled it, if that can be written, or else as the key does."""
    given = note.played.spelling
    if given and given.midi == note.pitch and len(given.name) <= 3 and given.step >= -7:
        return given
    return on_fifths(note.pitch, key)
