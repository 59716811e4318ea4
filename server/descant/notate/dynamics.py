"""Writes each section's `dynamics:` lines, shared where its voices agree."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter

from descant.notate.hairpins import level_changes, marks_between
from descant.notate.rows import TextRow, music
from descant.notate.values import exact_number
from descant.notate.voices import TextNote, TextVoice
from descant.score.imported import DynamicMark
from descant.score.model import DYNAMIC_MARKS, HAIRPINS, UNMARKED
from descant.score.time import Bars, Fraction
from descant.source.grouping import grouped
from descant.source.wording import bar_list, quoted

# Each line with the bar of the section that it starts at, from 1, unless it runs on.
Lines = tuple[tuple[int | None, str], ...]
# The name under which the lines for every voice are kept.
_SHARED = ""
# In characters. A line that has reached this ends with its bar.
_FULL_LINE = 64
# So many bars with no mark are skipped with `@bar`.
_FEWEST_SKIPPED = 5


class DynamicsWriter:
    """Is given the sections in order, and keeps track of each voice's level."""

    def __init__(self, voices: Sequence[TextVoice], bars: Bars, remarks: list[str]) -> None:
        self._bars = bars
        self._changes = {}
        for voice in voices:
            self._changes[voice.name], lost = level_changes(voice.part.dynamics)
            if lost:
                where = (
                    f"{bar_list(bars.at(beat) + 1 for beat in lost)} of {quoted(voice.part.track)}"
                )
                remarks.append(f"In {where}, a hairpin beyond `pp` or `ff` is left out.")
        self._levels = dict.fromkeys(self._changes, UNMARKED)
        # By a section's first bar: its length, and its lines with those that it has as a copy.
        self._held: dict[int, tuple[int, dict[str, Lines]]] = {}
        # What each voice is to sing.
        self.marks: dict[str, list[DynamicMark]] = {name: [] for name in self._changes}

    def rows(
        self, first: int, stop: int, sung: Mapping[str, Sequence[TextNote]], source: int | None
    ) -> list[TextRow]:
        """The rows for some bars, in which voices sing these notes.

        `source` is the first bar of the section that they are written as a copy of.
        """
        wanted = {}
        for name, notes in sung.items():
            marks = self._marks_of(name, notes)
            self.marks[name] += marks
            wanted[name] = tuple(dynamics_lines(marks, self._bars, first, stop))
        length, inherited = self._held[source] if source is not None else (0, {})
        own: dict[str, Lines] = {}
        # A shorter copy has no room for its source's lines, and may start at its source's level.
        is_cut = length > stop - first
        if is_cut:
            own = {name: wanted.get(name) or self._steady(name) for name in inherited}

        def lines_of(name: str) -> Lines | None:
            held = inherited | own
            return held.get(name) or held.get(_SHARED)

        def is_wrong(name: str) -> bool:
            return (lines_of(name) or (not is_cut and self._steady(name))) != wanted[name]

        if tally := Counter(wanted.values()).most_common(1):
            [(common, voices)] = tally
            served = [name for name in wanted if wanted[name] == common and name not in inherited]
            if (voices > 1 or len(wanted) == 1) and any(map(is_wrong, served)):
                own[_SHARED] = common
        own |= {name: wanted[name] for name in wanted if is_wrong(name)}
        self._held[first] = stop - first, inherited | own
        for name in self._levels:
            if lines := lines_of(name):
                self._levels[name] = _last_level(lines)
        return [
            music(f"{name} dynamics{f'@{at}' if at else ''}".strip(), body)
            for name, lines in own.items()
            for at, body in lines
        ]

    def _steady(self, name: str) -> Lines:
        return ((None, self._levels.get(name, UNMARKED)),)

    def _marks_of(self, name: str, notes: Sequence[TextNote]) -> list[DynamicMark]:
        """A voice's marks over some notes. A level in a rest moves back to a bar line or a beat."""
        marks = marks_between(self._changes[name], notes[0].onset, notes[-1].end)
        for index, (beat, mark) in enumerate(marks[1:], 1):
            sounded = notes[bisect_left(notes, beat, key=attrgetter("onset")) - 1].end
            bar_line = self._bars.start(self._bars.at(beat))
            places = (bar_line, beat - (beat - bar_line) % 1)
            free = (at for at in places if at >= sounded and at > marks[index - 1].beat)
            if mark in DYNAMIC_MARKS:
                marks[index] = DynamicMark(next(free, beat), mark)
        return marks


def _last_level(lines: Lines) -> str:
    words = (word.partition(":")[0] for _, body in lines for word in body.split())
    return [word for word in words if word in DYNAMIC_MARKS][-1]


def dynamics_lines(
    marks: Sequence[DynamicMark], bars: Bars, first: int, stop: int
) -> Iterator[tuple[int | None, str]]:
    """Write marks that open with a level, which is for the section's start or its pickup."""
    if len(marks) == 1:
        yield None, marks[0].mark
        return
    start = bars.start(first)
    words = []
    if marks[1].beat <= start:
        early = marks[: bisect_left(marks, start, key=attrgetter("beat"))]
        ends = [*(beat for beat, _ in early[2:]), start]
        timed = (
            _timed(mark, end - beat) for (beat, mark), end in zip(early[1:], ends, strict=False)
        )
        words, later = ["...", marks[0].mark, *timed, "|"], marks[len(early) :]
    else:
        later = [DynamicMark(start, marks[0].mark), *marks[1:]]
    at, bar, last_mark = None, first, marks[0].mark
    for marked, found in grouped(later, lambda mark: bars.at(mark.beat)).items():
        if marked - bar >= _FEWEST_SKIPPED and last_mark not in HAIRPINS and bar > first:
            yield at, " ".join(words)
            at, bar, words = marked - first + 1, marked, []
        for each in range(bar, marked + 1):
            if len(" ".join(words)) >= _FULL_LINE and first < each < stop:
                yield at, " ".join(words)
                at, words = None, []
            words.append(_bar_text(found, bars, each) if each == marked else "-")
            # A last mark may stand on the closing bar line.
            words += ["|"] if each < stop else []
        bar, last_mark = marked + 1, found[-1].mark
    yield at, " ".join(words)


def _bar_text(marks: Sequence[DynamicMark], bars: Bars, bar: int) -> str:
    start = bars.start(bar)
    items = list(marks) if marks[0].beat == start else [DynamicMark(start, "-"), *marks]
    edges = [*(beat for beat, _ in items), bars.start(bar + 1)]
    lengths = [end - beat for beat, end in pairwise(edges)]
    if len(set(lengths)) == 1:
        return " ".join(mark for _, mark in items)
    return " ".join(_timed(mark, length) for (_, mark), length in zip(items, lengths, strict=True))


def _timed(mark: str, length: Fraction) -> str:
    return f"{mark}:{exact_number(length)}"


def dynamics_at(marks: Sequence[DynamicMark], beats: Sequence[Fraction]) -> list[tuple[str, ...]]:
    """What holds at each of some beats: a level, or a hairpin between the marks around it."""
    signs = [UNMARKED, *(mark for _, mark in marks)]
    places = (bisect_right(marks, beat, key=attrgetter("beat")) for beat in beats)
    return [
        tuple(signs[at - 1 : at + 2]) if signs[at] in HAIRPINS else (signs[at],) for at in places
    ]
