"""Settles what ABC leaves unsaid of repeats and endings, and plays parts in their order."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from descant.formats.abc.fields import order_in
from descant.formats.abc.measures import AbcMeasure
from descant.formats.abc.written import AbcNote, WrittenMark, check_bars
from descant.formats.importing.assembly import check_size
from descant.formats.importing.input_file import ImportReport
from descant.source import limits
from descant.source.wording import listed, quoted


def settle_repeats(measures: Sequence[AbcMeasure]) -> None:
    _close_endings(measures)
    _open_repeats(measures)
    _leave_before_coda_sign(measures)
    texts = [str(mark.value) for measure in measures for own in measure.marks for mark in own]
    segnos = [measure for measure in measures if _marks_named("segno", measure)]
    if len(segnos) > 1 and not any(re.match(r"(?i)d\.? ?s\b|dal", text) for text in texts):
        segnos[-1].remarks.append("A segno with no D.S. is not taken as a jump")


def _marks_named(name: str, measure: AbcMeasure) -> list[tuple[int, WrittenMark]]:
    """Return the signs or words of this name in a bar, each with the index of its voice."""
    marks = ((voice, mark) for voice, own in enumerate(measure.marks) for mark in own)
    return [(voice, mark) for voice, mark in marks if str(mark.value).lower() == name]


def _leave_before_coda_sign(measures: Sequence[AbcMeasure]) -> None:
    """Move the first of two coda signs back, if it is typed on the first note that is skipped."""
    codas = [at for at, measure in enumerate(measures) if _marks_named("coda", measure)]
    if len(codas) > 1 and codas[0]:
        before, measure = measures[codas[0] - 1 : codas[0] + 1]
        for voice, mark in _marks_named("coda", measure):
            if not mark.time:
                measure.marks[voice].remove(mark)
                before.marks[voice].append(mark._replace(time=before.length))


def _close_endings(measures: Sequence[AbcMeasure]) -> None:
    """Mark where each ending stops. A last one with no sign is as long as the one before."""
    starts = [at for at, measure in enumerate(measures) if measure.ending]
    longest = 1
    for first, stop in pairwise([*starts, len(measures)]):
        is_last = stop == len(measures) or measures[stop].ending.startswith("1")
        is_last &= not measures[first].ending.startswith("1")
        span = range(first, min(stop, first + longest + 1) if is_last else stop)
        closes = [
            at
            for at in span
            if measures[at].times
            or (is_last and measures[at].ends_in_double_bar)
            or (at + 1 < len(measures) and measures[at + 1].repeat_starts)
        ]
        last = closes[0] if closes else min(first + longest, stop) - 1 if is_last else first
        if not (closes or is_last) and stop < len(measures) and stop - first <= 8:
            # A first ending goes back, even where its sign is forgotten.
            last = stop - 1
            measures[last].times = 2 * (not measures[stop].ending.startswith("1"))
        measures[last].ending_stops = True
        longest = last - first + 1


def _open_repeats(measures: Sequence[AbcMeasure]) -> None:
    """Start each repeat that has no opening sign at the last double bar, part or repeat."""
    start, resumed, is_open, in_ending = 0, 0, False, False
    doubles: list[int] = []
    for at, measure in enumerate(measures):
        if measure.part and not (is_open or in_ending):
            start, resumed, doubles = at, at, []
        is_open |= measure.repeat_starts
        in_ending |= bool(measure.ending)
        if not is_open and (measure.ending.startswith("1") or (measure.times and not in_ending)):
            start = next((bar for bar in reversed(doubles) if bar < at), start)
            # A pickup before a double bar is repeated too, if the last bar leaves room for it.
            closing = next((m for m in measures[at : at + 16] if m.times), measure)
            if start == resumed + 1 and measures[resumed].is_short and closing.is_short:
                start = resumed
            if start > resumed + 1:
                measure.remarks.append("A repeat with no opening sign goes back to a double bar")
            measures[start].repeat_starts = is_open = True
        if measure.times or measure.ending_stops:
            start, resumed, doubles = at + 1, at + 1, []
            is_open = measure.repeat_starts and bool(measure.ending) and not measure.times
            in_ending &= not measure.ending_stops
        elif measure.ends_in_double_bar:
            doubles.append(at + 1)


def in_order(measures: Sequence[AbcMeasure], stated: str, report: ImportReport) -> list[AbcMeasure]:
    """Return the bars in the order of parts that the header's `P:` field states."""
    starts = [at for at, measure in enumerate(measures) if measure.part]
    parts: dict[str, Sequence[AbcMeasure]] = {}
    for first, stop in pairwise([*starts, len(measures)]):
        label = measures[first].part
        parts[label] = [*parts.get(label, ()), *measures[first:stop]][: limits.MAX_BARS]
    order = order_in(stated)
    if not order or not parts.keys() >= set(order):
        if stated and (order or parts):
            report.say(
                f"{quoted(f'P:{stated}')} is no order of the tune's parts, and is not followed."
            )
        return list(measures)
    if unplayed := [quoted(label) for label in parts if label not in set(order)]:
        report.say(f"Left out, as `P:` does not play them: the parts {listed(unplayed)}.")
    times = Counter(order)
    bars = sum(len(parts[label]) * many for label, many in times.items())
    check_bars(bars, bars * len(measures[0].notes))
    marks = {label: sum(len(own) for each in parts[label] for own in each.marks) for label in times}
    check_size(sum(marks[label] * many for label, many in times.items()))
    check_size(
        sum(
            many * (len(note.pitches) + len(note.graces) + len(note.syllables) // 4 or 1)
            for label, many in times.items()
            for note in _notes(parts[label])
        )
    )
    played = list(measures[: starts[0]])
    turns: Counter[str] = Counter()
    for label in order:
        played += _with_verses_of_turn(parts[label], turns[label], times[label])
        turns[label] += 1
    report.say(f"The parts are played in the order {quoted(stated)}.")
    return played


def _notes(measures: Sequence[AbcMeasure]) -> list[AbcNote]:
    return [note for measure in measures for own in measure.notes for note in own]


def _with_verses_of_turn(part: Sequence[AbcMeasure], turn: int, turns: int) -> list[AbcMeasure]:
    """Copy a part with the verses that fall to one of the times that it is played."""
    verses = max((verse for note in _notes(part) for verse in note.syllables), default=0)
    passes = max(max(measure.times for measure in part), 1)
    if verses <= passes or turns == 1:
        return list(part)
    own = [verse + 1 for verse in range(verses) if verse // passes % turns == turn]
    own = own or [turn * passes % verses + 1]

    def of_turn(notes: Sequence[AbcNote]) -> list[AbcNote]:
        # Bars that only the first verse has words for are a refrain.
        kept = own if any(verse > 1 for note in notes for verse in note.syllables) else [1]
        return [
            replace(
                note,
                syllables={
                    n: note.syllables[v] for n, v in enumerate(kept, 1) if v in note.syllables
                },
            )
            for note in notes
        ]

    return [replace(measure, notes=list(map(of_turn, measure.notes))) for measure in part]
