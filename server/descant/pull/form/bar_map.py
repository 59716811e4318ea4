"""Where a section's bars, notes and chords stand once it is cut or lengthened."""

from bisect import bisect_left
from collections.abc import Iterable

from descant.language.sections import AnalysedSection
from descant.notate.chart import BarOfChords, chart_of, tidy_chords
from descant.pull.form.pieces import Piece
from descant.pull.layout import Playing
from descant.pull.tones import Tone
from descant.score.imported import ChordMark
from descant.score.time import Bars, Fraction


class BarMap:
    """Bars and beats count from the section's first downbeat."""

    def __init__(self, piece: Piece) -> None:
        self.section = piece.playings[0].section
        self.old_bars = self.section.bars
        self.new_bars = Bars(list(enumerate(piece.meters())))
        self.length = piece.length
        self._cut = piece.cut
        self._new_of = {old: new for new, old in enumerate(piece.cut.bars) if old is not None}
        self._kept = list(self._new_of)

    def bar(self, old: int) -> int | None:
        """None if it is taken out."""
        if old < 0:
            return None if self._cut.drops_pickup else old
        if old >= self.section.length:
            return old - self.section.length + self.length
        return self._new_of.get(old)

    def bar_from(self, old: int) -> int:
        """Where it stands, or else the next that is left."""
        if (new := self.bar(old)) is not None:
            return new
        place = bisect_left(self._kept, old)
        return self._new_of[self._kept[place]] if place < len(self._kept) else self.length

    def new_before(self, old: int) -> range:
        """The bars that are put in right before one."""
        first = stop = self._new_of.get(old, 0)
        while first and self._cut.bars[first - 1] is None:
            first -= 1
        return range(first, stop)

    def is_kept(self, beat: Fraction) -> bool:
        return self.bar(self.old_bars.at(beat)) is not None

    def beat(self, old: Fraction) -> Fraction:
        """One that is taken out goes to where the gap closes."""
        bar = self.old_bars.at(old)
        into_bar = old - self.old_bars.start(bar) if self.is_kept(old) else 0
        return self.new_bars.start(self.bar_from(bar)) + into_bar

    def tones(self, tones: Iterable[Tone], playing: Playing, downbeat: Fraction) -> list[Tone]:
        """Those of a playing that are left, at a new downbeat. Each ends where its bars part."""
        moved = []
        for tone in tones:
            onset, end = tone.onset - playing.start, tone.end - playing.start
            if not self.is_kept(onset):
                continue
            start = downbeat + self.beat(onset)
            length = min(end, self._parting_after(onset, end)) - onset
            moved.append(tone._replace(onset=start, end=start + length, home=downbeat))
        return moved

    def _parting_after(self, onset: Fraction, end: Fraction) -> Fraction:
        first = self.old_bars.at(onset)
        for bar in range(first + 1, self.old_bars.needed(end)):
            if self.bar(bar) != self.bar_from(first) + bar - first:
                return self.old_bars.start(bar)
        return end

    def chart(self) -> list[BarOfChords]:
        """A chord goes on through the bars that are put in after it."""
        old = chart_in(self.section)
        chart: list[BarOfChords] = []
        for new, bar in enumerate(self._cut.bars if old else ()):
            if bar is None:
                last_chord, _ = chart[-1][-1]
                chart.append(((last_chord, self.new_bars.length(new)),))
            else:
                chart.append(old[bar])
        return chart if any(chord for bar in chart for chord, _ in bar) else []


def chart_in(section: AnalysedSection) -> list[BarOfChords]:
    ends = [ChordMark(change.onset + change.duration, None) for change in section.chords]
    starts = [ChordMark(change.onset, change.chord) for change in section.chords]
    return chart_of(tidy_chords([*ends, *starts]), section.bars, 0, section.length)
