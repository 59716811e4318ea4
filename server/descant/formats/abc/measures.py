"""Lays a tune's voices into the bars that they share."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from descant.formats.abc.written import (
    AbcNote,
    WrittenBarLine,
    WrittenMark,
    WrittenVoice,
    check_bars,
)
from descant.formats.importing.assembly import check_size
from descant.score.time import COMMON_TIME, ZERO, Fraction, Meter, index_at

# In beats. Music in free meter that goes on for longer is given bar lines.
_LONGEST_FREE_BAR = 16
_FORWARD_KINDS = ("chord", "part", "tempo", "meter", "key", "transpose")


@dataclass
class AbcMeasure:
    """One bar of all the voices. The times of its notes and marks count from its start."""

    # From 1, or from 0 after a pickup.
    number: int
    length: Fraction
    meter: Meter | None
    # By voice.
    notes: list[list[AbcNote]]
    marks: list[list[WrittenMark]]
    repeat_starts: bool = False
    # How often the repeat that ends here is played, if one does.
    times: int = 0
    ending: str = ""
    ending_stops: bool = False
    ends_in_double_bar: bool = False
    remarks: list[str] = field(default_factory=list)

    @property
    def is_short(self) -> bool:
        return self.meter is not None and self.length < self.meter.length

    @property
    def part(self) -> str:
        """The label of the part that starts here, if one does."""
        return next((str(m.value) for own in self.marks for m in own if m.kind == "part"), "")


def measures_of(voices: Sequence[WrittenVoice]) -> list[AbcMeasure]:
    """Make the bars of the longest voice, and put the others' notes in them.

    Voices with as many bars go bar by bar, so that a slip in one does not shift all after it.
    Any other goes by time.
    """
    barred = []
    labels = sorted({m.time for voice in voices for m in voice.marks if m.kind == "part"})
    for voice in voices:
        barred.append(list(_cut_at(labels, list(_barred(voice)))))
        check_bars(0, len(barred[-1]) * len(voices))
    lead = max(barred, key=len)
    has_pickup = len(lead) > 2 and lead[0][1] is not None and lead[1][0].time < lead[0][1].length
    numbers = accumulate((not line.is_unwritten for line, _ in lead[1:]), initial=1 - has_pickup)
    measures = [
        AbcMeasure(number, end.time - start.time, meter, [[] for _ in voices], [[] for _ in voices])
        for number, ((start, meter), (end, _)) in zip(numbers, pairwise(lead), strict=False)
    ]
    notes = 0
    for at, (voice, own) in enumerate(zip(voices, barred, strict=True)):
        lines = [line for line, _ in own]
        times = [line.time for line in lines]
        if len(own) != len(lead):
            times = [line.time for line, _ in lead]
            times[-1] = max(times[-1], lines[-1].time)
            last = measures[min(index_at(times, lines[-1].time), len(measures) - 1)]
            last.remarks.append("The voices differ in their number of bars, and go by their times")
        if len(own) == len(lead):
            _copy_signs(lines, measures)
        for note in voice.notes:
            for bar, piece in _pieces(note, times):
                measures[bar].notes[at].append(piece)
                notes += len(piece.pitches) + len(piece.graces)
            check_size(notes)
        for mark in voice.marks:
            is_behind = (
                mark.closes_bar and mark.kind not in _FORWARD_KINDS and mark.value != "segno"
            )
            bar = (bisect_left if is_behind else bisect_right)(times, mark.time) - 1
            if bar >= len(measures) and mark.kind in _FORWARD_KINDS and mark.kind != "chord":
                continue
            bar = min(max(bar, 0), len(measures) - 1)
            if mark.kind == "remark":
                measures[bar].remarks.append(str(mark.value))
            else:
                measures[bar].marks[at].append(mark._replace(time=mark.time - times[bar]))
    return measures


def _barred(voice: WrittenVoice) -> Iterator[tuple[WrittenBarLine, Meter | None]]:
    """Yield a voice's bar lines, with those that it leaves out, and the meter after each."""
    meters = [(m.time, m.value) for m in voice.marks if isinstance(m.value, Meter)]
    meters.sort(key=lambda each: each[0])
    bars = 0
    for line, following in pairwise(voice.bar_lines):
        at = bisect_right(meters, line.time, key=lambda each: each[0]) - 1
        meter = meters[at][1] if at >= 0 else None
        length, step = following.time - line.time, (meter or COMMON_TIME).length
        is_unbarred = length >= (2 * step if meter else _LONGEST_FREE_BAR)
        parts = -(-length // step) if is_unbarred else 1
        bars += parts
        check_bars(bars)
        yield line, meter
        for part in range(1, parts):
            yield WrittenBarLine(line.time + part * step), meter
    yield voice.bar_lines[-1], None


def _cut_at(
    labels: Sequence[Fraction], lines: Sequence[tuple[WrittenBarLine, Meter | None]]
) -> Iterator[tuple[WrittenBarLine, Meter | None]]:
    """Add a bar line wherever a part starts inside a bar, so that each part has its own notes."""
    for (line, meter), (following, _) in pairwise(lines):
        yield line, meter
        for time in labels[bisect_right(labels, line.time) : bisect_left(labels, following.time)]:
            yield WrittenBarLine(time, is_unwritten=True), meter
    yield lines[-1]


def _copy_signs(lines: Sequence[WrittenBarLine], measures: Sequence[AbcMeasure]) -> None:
    for measure, (start, end) in zip(measures, pairwise(lines), strict=True):
        measure.repeat_starts |= start.repeat_starts
        measure.ending = measure.ending or start.ending
        measure.times = measure.times or end.times
        measure.ends_in_double_bar |= end.is_double


def _pieces(note: AbcNote, times: Sequence[Fraction]) -> Iterator[tuple[int, AbcNote]]:
    """Yield a note in its bar, or its tied pieces in theirs."""
    bar = index_at(times, note.onset)
    piece = note
    while bar + 1 < len(times) and times[bar] < note.end:
        start, end = max(note.onset, times[bar]), min(note.end, times[bar + 1])
        goes_on = end < note.end
        yield (
            bar,
            replace(
                piece,
                onset=start - times[bar],
                length=end - start,
                tie_starts=goes_on or note.tie_starts,
                decorations=[] if goes_on else note.decorations,
            ),
        )
        piece = AbcNote(ZERO, ZERO, note.pitches, layer=note.layer, tie_stops=True)
        bar += 1
