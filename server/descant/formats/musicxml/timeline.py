"""Lays the played bars end to end, with their meters, tempos, chords, keys and sections."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.harmony import key_of
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import PrintedBar, PrintedPart
from descant.formats.musicxml.route import TOO_LONG, BarVisit, VersePlan, Verses
from descant.score.imported import ChordMark, SectionMark
from descant.score.pitch import Key
from descant.score.time import (
    COMMON_TIME,
    DEFAULT_BPM,
    LARGEST_NUMERATOR,
    ZERO,
    Bars,
    Fraction,
    Meter,
    Tempo,
)
from descant.source import limits
from descant.source.diagnostics import DescantError

# What rounded tuplets may add up to.
_SLACK = Fraction(1, 20)
_LETTERS = " bcdefghijklm"
_FEWEST_BARS = 4
_BARS_LOOKED_AT = 16


class BarTimes(NamedTuple):
    # Of each played bar: its index on the page, and when it starts and how long it lasts.
    order: Sequence[int]
    starts: list[Fraction]
    lengths: list[Fraction]
    meters: list[tuple[int, Meter]]


def timeline_of(
    bars: Sequence[PrintedBar],
    parts: Sequence[PrintedPart],
    sung: Sequence[PrintedPart],
    order: Sequence[int],
    report: ImportReport,
) -> BarTimes:
    """Work out when each bar starts, and in what meter, when they are played in `order`."""
    stated = _meters(bars, parts, sung, report)
    in_step = _parts_in_step(parts, stated)
    written = [_length(n, bar, stated[n], in_step[n], sung) for n, bar in enumerate(bars)]
    for index, steady in enumerate(in_step):
        if len(steady) < len(parts):
            fact = "Another part has a meter of its own, so check the singer's tempo"
            report.in_bar(index, fact)
    lengths = [written[bar] for bar in order]
    for index, (bar, after) in enumerate(pairwise(order)):
        # In 4/2 a whole rest is half a bar, which the pickup after it completes.
        is_empty = not any(part.lengths[bar] for part in in_step[bar])
        if is_empty and bars[bar].filler + written[after] == stated[bar].length:
            lengths[index] = bars[bar].filler or lengths[index]
    starts: list[Fraction] = []
    meters: list[Meter] = []
    position = ZERO
    while (index := len(starts)) < len(order):
        meter, length = stated[order[index]], lengths[index]
        following = lengths[index + 1] if index + 1 < len(order) else None
        if index == 0 and length < meter.length and following is not None:
            starts.append(meter.length - length)
            filled = [meter]
        elif following is not None and length + following == meter.length:
            # A bar that a repeat sign or the end of a line cuts in two.
            starts += [position, position + length]
            filled = [meter]
        else:
            starts.append(position)
            is_full = length == meter.length or (following is None and length < meter.length)
            filled = [meter] if is_full else _meters_lasting(length, meter)
            if not is_full:
                report.in_bar(order[index], "A bar that does not fit its meter gets one of its own")
        meters += filled
        position += sum(each.length for each in filled)
        if len(meters) > limits.MAX_BARS:
            raise DescantError(TOO_LONG)
    changes = [(n, meter) for n, meter in enumerate(meters) if not n or meter != meters[n - 1]]
    return BarTimes(order, starts, lengths, changes)


def _meters(
    bars: Sequence[PrintedBar],
    parts: Sequence[PrintedPart],
    sung: Sequence[PrintedPart],
    report: ImportReport,
) -> list[Meter]:
    """Return the singers' meter in each printed bar, in a form that the notation can write."""
    meter = next((bar.meter for bar in bars if bar.meter), COMMON_TIME)
    if bars[0].meter is None:
        if max(part.lengths[0] for part in parts) > meter.length:
            meter = COMMON_TIME
        report.say(f"The score starts with no meter, so {meter} is assumed.")
    # From each bar, the length of the next one that the first singer fills.
    ahead = [ZERO] * (len(bars) + 1)
    for index in reversed(range(len(bars) if sung else 0)):
        ahead[index] = (
            ZERO if index in sung[0].meters else sung[0].lengths[index] or ahead[index + 1]
        )
    meters = []
    for index, bar in enumerate(bars):
        own = next((part.meters[index] for part in sung if index in part.meters), None)
        # An accompaniment may change its meter alone.
        meter = own or (meter if index and ahead[index] == meter.length else bar.meter) or meter
        meters.append(meter if meter.is_writable else _meters_lasting(meter.length, COMMON_TIME)[0])
    return meters


def _parts_in_step(
    parts: Sequence[PrintedPart], meters: Sequence[Meter]
) -> list[list[PrintedPart]]:
    """For each bar, the parts that are not in a meter of their own with another length."""
    in_step: list[list[PrintedPart]] = [[] for _ in meters]
    for part in parts:
        own = None
        for index, meter in enumerate(meters):
            own = part.meters.get(index, own)
            if own is None or own.length == meter.length:
                in_step[index].append(part)
    return [found or list(parts) for found in in_step]


def _length(
    index: int,
    bar: PrintedBar,
    meter: Meter,
    parts: Sequence[PrintedPart],
    sung: Sequence[PrintedPart],
) -> Fraction:
    """Return how long a printed bar lasts, where its parts may disagree."""
    lengths = [part.lengths[index] for part in parts]
    is_kept = any(abs(length - meter.length) <= _SLACK for length in lengths)
    # An accompaniment's stray rest or unmarked tuplet does not hold up the singers, and nor does
    # a rest too many in one of their own parts.
    singers_fit = all(part.lengths[index] <= meter.length + _SLACK for part in sung)
    if is_kept and (singers_fit or not _sounds_past(index, meter.length + _SLACK, parts)):
        return meter.length
    # A whole rest stands for a bar of any length.
    filler = min(bar.filler, meter.length) if bar.filler != 4 else meter.length
    return max(lengths + [part.lengths[index] for part in sung]) or filler or meter.length


def _sounds_past(bar: int, beat: Fraction, parts: Sequence[PrintedPart]) -> bool:
    for notes in (voice.notes for part in parts for voice in part.voices):
        first, stop = (bisect_left(notes, at, key=attrgetter("bar")) for at in (bar, bar + 1))
        if any(note.end > beat for note in notes[first:stop]):
            return True
    return False


def _meters_lasting(length: Fraction, around: Meter) -> list[Meter]:
    """Return the meter of one bar of this length, or of several if it is too long for one."""
    thirty_seconds = ceil(length * 8)
    denominator = next(
        each
        for each in (around.denominator, 4, 8, 16, 32)
        if each == 32 or thirty_seconds % (32 // each) == 0
    )
    numerator = thirty_seconds * denominator // 32
    if numerator <= LARGEST_NUMERATOR:
        return [Meter(numerator, denominator)]
    whole, rest = divmod(numerator, denominator)
    full = [COMMON_TIME] * whole
    return [*full, Meter(rest, denominator)] if rest else full


def tempos_of(bars: Sequence[PrintedBar], timeline: BarTimes, report: ImportReport) -> list[Tempo]:
    """List the tempos as played. After a jump it is the one in force there on the page."""
    marked = [(n, place) for n, bar in enumerate(bars) for place in sorted(bar.tempos)]
    first_bar, first_place = marked[0] if marked else (-1, ZERO)
    # A mark is often placed over the first full bar, and not over its pickup.
    if first_bar == 0 or (first_bar == 1 and not first_place and timeline.starts[0]):
        bpm = bars[first_bar].tempos[first_place]
    else:
        bpm = DEFAULT_BPM
        report.say(f"The score starts with no tempo, so {DEFAULT_BPM:g} is assumed.")
    tempos = [Tempo(ZERO, bpm)]
    in_force = []
    for bar in bars:
        in_force.append(bpm)
        bpm = bar.tempos[max(bar.tempos)] if bar.tempos else bpm
    for index, start, length in zip(timeline.order, timeline.starts, timeline.lengths, strict=True):
        for place, pace in sorted(({ZERO: in_force[index]} | bars[index].tempos).items()):
            if pace != tempos[-1].bpm:
                tempos.append(Tempo(start + min(place, length), pace))
        _refuse_too_many(tempos)
    return tempos


def chords_of(
    bars: Sequence[PrintedBar], timeline: BarTimes, report: ImportReport
) -> list[ChordMark]:
    marks: list[ChordMark] = []
    for index, start, length in zip(timeline.order, timeline.starts, timeline.lengths, strict=True):
        chords = sorted(bars[index].chords.items(), key=lambda each: each[0])
        marks += [ChordMark(start + min(place, length), chord) for place, chord in chords]
        if bars[index].has_unknown_chord:
            report.in_bar(index, "Chord symbols that can't be read are left out")
        _refuse_too_many(marks)
    return marks


def _refuse_too_many(marks: Sequence[object]) -> None:
    if len(marks) > limits.MAX_NOTES:
        raise DescantError(f"the score has more than {limits.MAX_NOTES:,} chords or tempos")


def keys_of(
    part: PrintedPart, lines: Sequence[SingerLine], bars: Sequence[PrintedBar]
) -> dict[int, Key]:
    """Return the key of each bar, or none if the part states none.

    Programs call every signature major, so a tune that ends on the relative minor is minor.
    """
    keys: dict[int, Key] = {}
    if all(fifths == 0 for fifths, _ in part.keys.values()) and _wants_a_signature(lines, bars):
        return keys
    stated = sorted(part.keys)
    starts = [b for n, b in enumerate(stated) if not n or part.keys[b] != part.keys[stated[n - 1]]]
    for first, stop in zip(starts, [*starts[1:], len(bars)], strict=False):
        fifths, mode = part.keys[first]
        key, minor = key_of(fifths, mode), key_of(fifths, "minor")
        heard = (bar for bar in range(first, stop) if any(bar in line.notes for line in lines))
        last_bar = max(heard, default=-1)
        closing = [line.notes[last_bar][-1] for line in lines if last_bar in line.notes]
        lowest = min((note.pitches[-1].midi for note in closing), default=None)
        if key.mode == "major" and lowest is not None and (lowest - minor.tonic.midi) % 12 == 0:
            key = minor
        keys |= dict.fromkeys(range(first if keys else 0, stop), key)
    return keys


def _wants_a_signature(lines: Sequence[SingerLine], bars: Sequence[PrintedBar]) -> bool:
    """Tell whether the music keeps to a sharp or a flat that an empty signature lacks.

    An empty signature is also what a program writes when nobody chose one.
    """
    heard = Counter(note.pitches[0].midi % 12 for line in lines for note in line.every_note())
    chords = (chord for bar in bars for chord in bar.chords.values() if chord)
    heard.update(tone for chord in chords for tone in chord.tones)
    f, f_sharp, b_flat, b = heard[5], heard[6], heard[10], heard[11]
    return b_flat > b + 1 or f_sharp > f + 1


def _is_heard(bar: int, bars: Sequence[PrintedBar], lines: Sequence[SingerLine]) -> bool:
    return bool(bars[bar].chords) or any(bar in line.notes for line in lines)


def sections_of(
    bars: Sequence[PrintedBar],
    lines: Sequence[SingerLine],
    plan: VersePlan,
    timeline: BarTimes,
    keys: Mapping[int, Key],
) -> list[SectionMark]:
    """Mark the sections. A score that shows no form gets none, and its tune decides later."""
    namer = _Namer(
        bars, max(lines, key=SingerLine.syllable_count, default=SingerLine("", {})), plan
    )
    grid = Bars(timeline.meters)
    marks: dict[int, SectionMark] = {}
    first_names: dict[int, str] = {}
    steps = plan.every_step()
    last_marked = 0
    for index, (round_number, step) in enumerate(steps):
        _, before = steps[max(index - 1, 0)]
        changes_key = keys.get(step.bar) != keys.get(before.bar)
        is_marked = step.bar == plan.stretches[step.bar].start or bars[step.bar].rehearsal
        # Double bars that come closer together than a section's length mark something else.
        has_room = index - last_marked >= _FEWEST_BARS and len(steps) - index >= _FEWEST_BARS
        if is_marked or changes_key or (bars[step.bar].follows_double_bar and has_room):
            last_marked = index
            name, source = namer.name(round_number, step), first_names.get(step.bar)
            first_names.setdefault(step.bar, name)
            # A section that starts with a pickup starts at the bar line after it.
            place = bars[step.bar].rehearsal_place
            is_over_pickup = index > 0 and 2 * place >= timeline.lengths[index]
            bar = grid.needed(timeline.starts[index] + (place if is_over_pickup else 0))
            if name or (bar and bar not in marks):
                marks[bar] = SectionMark(name, bar, source or None, keys.get(step.bar))
    # Nothing is gained by naming the silence after the last note or chord.
    heard = [n for n, (_, step) in enumerate(steps) if _is_heard(step.bar, bars, lines)]
    end = grid.needed(timeline.starts[heard[-1]] + timeline.lengths[heard[-1]]) if heard else 0
    found = [mark for mark in marks.values() if mark.bar < end]
    return found if len(found) > 1 or any(mark.name for mark in found) else []


class _Namer:
    def __init__(self, bars: Sequence[PrintedBar], lead: SingerLine, plan: VersePlan) -> None:
        self._bars, self._lead, self._plan = bars, lead, plan
        self._verses = Verses(lead, plan)
        self._letters: dict[str, dict[int, str]] = {"Verse": {}, "Refrain": {}}

    def name(self, round_number: int, step: BarVisit) -> str:
        """Name the section that starts here, or return an empty name if the score has none."""
        stretch, mark = self._plan.stretches[step.bar], self._bars[step.bar].rehearsal
        ahead = range(step.bar, stretch.stop)[:_BARS_LOOKED_AT]
        sung = [note for bar in ahead for note in self._lead.notes.get(bar, ())]
        has_verses = self._verses.count(step.bar) > 1 and any(len(n.syllables) > 1 for n in sung)
        verse = self._verses.at(round_number, step)
        if mark:
            return f"{mark} {verse}" if has_verses and not mark[-1].isdigit() else mark
        if step.turn is not None and step.bar == stretch.start:
            return f"Ending {step.turn}"
        if has_verses:
            return f"Verse {verse}{self._letter('Verse', step.bar)}"
        has_words = any(note.syllables for note in sung)
        if has_words and self._plan.visits[step.bar] * self._plan.rounds > 1:
            return f"Refrain {self._letter('Refrain', step.bar)}".strip()
        return ""

    def _letter(self, kind: str, bar: int) -> str:
        """Return the letter of a verse's piece: one that a jump cuts up goes on as 1b and 1c."""
        taken = self._letters[kind]
        return taken.setdefault(bar, _LETTERS[len(taken) % len(_LETTERS)].strip())
