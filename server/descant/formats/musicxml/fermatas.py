"""Decides which beats a score's fermatas hold, as it is played."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import MARKS
from descant.formats.musicxml.printed import PrintedBar, PrintedFermata, PrintedPart
from descant.formats.musicxml.timeline import BarTimes
from descant.score.imported import ImportedTrack, PlayedNote
from descant.score.time import ONE, ZERO, Fraction, Tempo, index_at, slice_during
from descant.source.grouping import grouped

Stretch = tuple[Fraction, Fraction]

# A tempo that drops to this share of itself under a fermata is how the file plays that.
_A_HOLD = 0.76
# In beats: how soon the tempo returns after such a hold, and how nearly two voices arrive together.
_RETURNS_WITHIN = 4
_TOGETHER = Fraction(1, 2)
# So many fermatas, with no more bars than that to each, mark the ends of a hymn's lines.
_FEWEST_IN_A_HYMN, _BARS_A_LINE = 3, 5
_BEAT, _ONSET, _END = attrgetter("beat"), attrgetter("onset"), attrgetter("end")


class FermataPlan:
    """Settles the fermatas of some tracks, whose notes are in order."""

    def __init__(
        self,
        tracks: Sequence[ImportedTrack],
        timeline: BarTimes,
        tempos: Sequence[Tempo],
        report: ImportReport,
    ) -> None:
        self._tracks, self._timeline, self._tempos, self._report = tracks, timeline, tempos, report
        self._notes = [list(track.notes) for track in tracks]
        self._end = max((notes[-1].end for notes in self._notes if notes), default=ZERO)

    def settled(
        self, bars: Sequence[PrintedBar], parts: Sequence[PrintedPart], sung: Sequence[PrintedPart]
    ) -> tuple[list[ImportedTrack], list[Stretch]]:
        """The tracks with just the fermatas that are to be written, and those over rests."""
        rests = [*self._at_bar_lines(bars), *self._over_rests(parts, sung)]
        marked = [
            (_held(note), notes, index)
            for notes in self._notes
            for index, note in enumerate(notes)
            if note.options.fermata
        ]
        starts = sorted({start for (start, _), _, _ in marked})
        for (start, end), notes, index in marked:
            # The hold starts when the last voice arrives, and its fermata holds everyone.
            is_early = starts[bisect_left(starts, end) - 1] - start > _TOGETHER
            if is_early or self._is_played((start, end)):
                options = notes[index].options.without(("fermata", "fermata_beats"))
                notes[index] = notes[index]._replace(options=options)
        self._start_lines(sorted({end for (_, end), _, _ in marked}))
        held: list[Stretch] = []
        for start, end in sorted(set(rests), key=lambda rest: (rest[1], -rest[0])):
            is_new = not held or held[-1][1] <= start
            if is_new and not self._has_fermata(start, end) and not self._is_played((start, end)):
                held.append((start, end))
        pairs = zip(self._tracks, self._notes, strict=True)
        return [track._replace(notes=notes) for track, notes in pairs], held

    def _during(self, start: Fraction, end: Fraction) -> Iterator[tuple[list[PlayedNote], int]]:
        """Each note that sounds between two beats, as its track's notes and its index."""
        for notes in self._notes:
            first, stop = bisect_right(notes, start, key=_END), bisect_left(notes, end, key=_ONSET)
            yield from ((notes, index) for index in range(first, stop))

    def _has_fermata(self, start: Fraction, end: Fraction) -> bool:
        return any(notes[index].options.fermata for notes, index in self._during(start, end))

    def _played_bars(self) -> Iterator[tuple[int, Fraction, Fraction]]:
        timeline = self._timeline
        return zip(timeline.order, timeline.starts, timeline.lengths, strict=True)

    def _at_bar_lines(self, bars: Sequence[PrintedBar]) -> Iterator[Stretch]:
        """Hold the notes that end at a bar line with a fermata, or else yield its last beat."""
        for bar, start, length in self._played_bars():
            if bars[bar].ends_with_fermata:
                end = start + length
                last_beat = end - min(length, ONE)
                ending = [(n, at) for n, at in self._during(last_beat, end) if n[at].end == end]
                for notes, index in ending:
                    note = notes[index]
                    if not note.options.fermata:
                        beats = length if note.onset < start else None
                        options = note.options._replace(fermata=True, fermata_beats=beats)
                        notes[index] = note._replace(options=options)
                if not ending:
                    ends = (notes[at].end for notes, at in self._during(last_beat, end))
                    yield max([last_beat, *(each for each in ends if each < end)]), end

    def _over_rests(
        self, parts: Sequence[PrintedPart], sung: Sequence[PrintedPart]
    ) -> Iterator[Stretch]:
        """The singers' held rests. One that others play through is held from their last note."""
        every = grouped([each for part in parts for each in part.fermatas], attrgetter("bar"))
        rests = {each for part in sung for each in part.fermatas if each.is_rest}
        by_bar = grouped(sorted(rests), attrgetter("bar"))
        for bar, start, length in self._played_bars():
            for rest in by_bar.get(bar, ()):
                first, end = start + _last_arrival(rest, every[bar]), start + min(rest.end, length)
                first = max([first, *(notes[at].onset for notes, at in self._during(first, end))])
                if first < end:
                    yield first, end

    def _is_played(self, stretch: Stretch) -> bool:
        """Whether the tempo dips under a fermata, and so holds it already. That is reported."""
        start, end = stretch
        tempos = self._tempos
        before = tempos[max(bisect_left(tempos, start, key=_BEAT) - 1, 0)].bpm
        slowest = min(tempo.bpm for tempo in tempos[slice_during(tempos, start, end, _BEAT)])
        after = tempos[index_at(tempos, end + _RETURNS_WITHIN, _BEAT)].bpm
        if slowest > _A_HOLD * before or (after <= slowest and end < self._end):
            return False
        fact = "A fermata that the score plays by a change of tempo is left to that"
        self._report.in_bar(self._printed_bar(start), fact)
        return True

    def _printed_bar(self, beat: Fraction) -> int:
        return self._timeline.order[index_at(self._timeline.starts, beat)]

    def _start_lines(self, ends: Sequence[Fraction]) -> None:
        """Start a line after each fermata, if they are as regular as a chorale's."""
        if len(ends) < _FEWEST_IN_A_HYMN or len(ends) * _BARS_A_LINE < len(self._timeline.order):
            return
        for notes in self._notes:
            for index in (bisect_left(notes, end, key=_ONSET) for end in ends):
                if index < len(notes) and notes[index].lyric not in MARKS:
                    notes[index] = notes[index]._replace(starts_line=True)
        if any(note.options.fermata for notes in self._notes for note in notes):
            self._report.say(
                "Fermatas end the phrases, as in a chorale, and each is held. For strict time, "
                "take out `fermata`."
            )


def _held(note: PlayedNote) -> Stretch:
    beats = note.options.fermata_beats
    return note.end - beats if beats else note.onset, note.end


def _last_arrival(rest: PrintedFermata, in_its_bar: Sequence[PrintedFermata]) -> Fraction:
    return max(each.onset for each in in_its_bar if each.onset < rest.end or each == rest)
