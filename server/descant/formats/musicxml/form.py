"""Names the sections: where the route jumps, at rehearsal marks, and at changes of key."""

from collections import Counter
from collections.abc import Mapping, Sequence

from descant.formats.musicxml.harmony import key_of
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import PrintedBar, PrintedPart
from descant.formats.musicxml.route import BarVisit
from descant.formats.musicxml.timeline import BarTimes
from descant.formats.musicxml.verses import VersePlan, Verses
from descant.score.imported import SectionMark
from descant.score.pitch import Key
from descant.score.time import Bars

_LETTERS = " bcdefghijklm"
_BARS_LOOKED_AT = 16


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
    for index, (round_number, step) in enumerate(steps):
        _, before = steps[max(index - 1, 0)]
        changes_key = keys.get(step.bar) != keys.get(before.bar)
        if step.bar == plan.stretches[step.bar].start or bars[step.bar].rehearsal or changes_key:
            name, source = namer.name(round_number, step), first_names.get(step.bar)
            first_names.setdefault(step.bar, name)
            # A section that starts with a pickup starts at the bar line after it.
            bar = grid.needed(timeline.starts[index])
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
        if sung and self._plan.visits[step.bar] * self._plan.rounds > 1:
            return f"Refrain {self._letter('Refrain', step.bar)}".strip()
        return ""

    def _letter(self, kind: str, bar: int) -> str:
        """Return the letter of a verse's piece: one that a jump cuts up goes on as 1b and 1c."""
        taken = self._letters[kind]
        return taken.setdefault(bar, _LETTERS[len(taken) % len(_LETTERS)].strip())
