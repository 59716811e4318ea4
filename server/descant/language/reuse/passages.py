"""Lays a long section a few lines at a time, so that an edit costs only the lines around it.

A passage is some lines of notes and their words. One with nothing wrong, which fills whole bars,
means the same wherever it stands. Any other is laid in its true place, with those that it touches.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from descant.language.notes import LaidNote, Part
from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.reuse.memory import Memory, Outcome, record
from descant.language.unfold.binding import Binder
from descant.language.unfold.parts import PartsBuilder
from descant.language.unfold.scope import Scope
from descant.score.sums import plus
from descant.score.time import Fraction

Passage = tuple[Line, ...]

# A shorter section is laid whole in less time than a screen takes to refresh.
_FEWEST_LINES = 16


class CutNotes(list[LaidNote]):
    """A part's notes, whose beats count from the start of the piece that each is in."""

    def __init__(self) -> None:
        self.pieces: list[tuple[Fraction, list[LaidNote]]] = []


class _Laid(NamedTuple):
    parts: Mapping[str, Part]
    # The bar that each voice has reached.
    reached: Mapping[str, int]
    ends_on_bar_lines: bool
    waits_for_words: bool
    has_stray_words: bool
    # No note is in doubt, and none is held over from before.
    is_plain: bool


def can_be_cut(scope: Scope, lines: Sequence[Line]) -> bool:
    if len(lines) < _FEWEST_LINES or len(scope.reading.meter) > 1 or not scope.timing_known:
        return False
    statements = [line.statement for line in lines]
    return not any(
        type(each) is syntax.Follow or (type(each) is syntax.Notes and each.at)
        for each in statements
    )


class Cutter:
    def __init__(
        self,
        scope: Scope,
        lines: Sequence[Line],
        memory: Memory,
        context: Callable[[Passage], Hashable],
    ) -> None:
        """`lines` are of notes and words alone. `context` is all else that a passage depends on."""
        self._scope = scope
        self._memory = memory
        self._context = context
        self._passages, self._worded = _passages(lines)

    def parts(self, binder: Binder) -> dict[str, Part] | None:
        """None, with nothing reported, if the section has to be laid whole."""
        groups = self._groups()
        # Words with no notes are one error for the whole section.
        strays = [outcome.result for outcome, _ in groups if outcome.result.has_stray_words]
        if len(strays) > 1 or any(not laid.parts for laid in strays):
            return None
        notes: dict[str, CutNotes] = defaultdict(CutNotes)
        last: dict[str, tuple[Fraction, Part]] = {}
        for outcome, shifts in groups:
            for voice, part in outcome.replay(self._scope, binder).parts.items():
                start = self._scope.bars.start(shifts.get(voice, 0))
                notes[voice] += part.notes
                notes[voice].pieces.append((start, part.notes))
                last[voice] = start, part
        return {
            voice: part._replace(notes=notes[voice], end=plus(start, part.end))
            for voice, (start, part) in last.items()
        }

    def _groups(self) -> list[tuple[Outcome[_Laid], Mapping[str, int]]]:
        """Each with the bars by which its voices stand later than they were laid."""
        movable, tied_back = self._try_alone()
        groups: list[tuple[Outcome[_Laid], Mapping[str, int]]] = []
        reached: dict[str, int] = {}
        first, count = 0, len(self._passages)
        while first < count:
            outcome, end = movable[first], first + 1
            shifts = reached
            if outcome is None or tied_back[end]:
                shifts = {}
                while True:
                    end = tied_back.index(False, end)
                    lines = tuple(line for each in self._passages[first:end] for line in each)
                    outcome = self._lay(lines, reached, self._scope.name)
                    if end == count or self._is_closed(outcome.result, end):
                        break
                    end = min(2 * end - first, count)
            groups.append((outcome, shifts))
            reached = reached.copy()
            for voice, bar in outcome.result.reached.items():
                reached[voice] = shifts.get(voice, 0) + bar
            first = end
        return groups

    def _try_alone(self) -> tuple[list[Outcome[_Laid] | None], list[bool]]:
        """The passages that can be moved, and which must be laid with the one before."""
        movable: list[Outcome[_Laid] | None] = []
        tied_back = [False] * (len(self._passages) + 1)
        last_sang: dict[str, int] = {}
        for place, passage in enumerate(self._passages):
            outcome = self._lay(passage, dict.fromkeys(last_sang, 0), None)
            laid = outcome.result
            sound = laid.is_plain and not outcome.diagnostics and not outcome.miscounts
            if sound and self._is_closed(laid, place + 1):
                movable.append(outcome)
            else:
                # A tie or a wrong bar reaches back to the voice's note before.
                movable.append(None)
                first = min((last_sang.get(voice, place) for voice in laid.parts), default=place)
                tied_back[first + 1 : place + 1] = [True] * (place - first)
            for voice in laid.parts:
                last_sang[voice] = place
        return movable, tied_back

    def _is_closed(self, laid: _Laid, end: int) -> bool:
        return laid.ends_on_bar_lines and not (laid.waits_for_words and end < self._worded)

    def _lay(self, lines: Passage, begun: Mapping[str, int], name: str | None) -> Outcome[_Laid]:
        """The section's name is only in diagnostics, so a trial is kept without it."""
        return self._memory.recall(
            (_Laid, lines, self._context(lines), tuple(begun.items()), name),
            lambda: record(self._scope, lambda scope, binder: _laid(scope, binder, lines, begun)),
        )


def _laid(scope: Scope, binder: Binder, lines: Passage, begun: Mapping[str, int]) -> _Laid:
    builder = PartsBuilder(scope, binder, {}, source_lost=False, begun=begun)
    parts = builder.build(lines)
    reached = {voice: scope.bars.at(part.end) for voice, part in parts.items()}
    return _Laid(
        parts,
        reached,
        all(
            part.end_known and part.end == scope.bars.start(reached[voice])
            for voice, part in parts.items()
        ),
        builder.waits_for_words,
        builder.has_stray_words,
        not builder.has_stray_words
        and all(reached.values())
        and all(note.pitch and not note.doubtful for part in parts.values() for note in part.notes),
    )


def _passages(lines: Sequence[Line]) -> tuple[list[Passage], int]:
    """Also how many end in words. After those, each line of notes is a passage."""
    passages: list[Passage] = []
    first = 0
    is_words = [type(line.statement) is syntax.Lyrics for line in lines] + [False]
    for end in range(1, len(is_words)):
        if is_words[end - 1] and not is_words[end]:
            passages.append(tuple(lines[first:end]))
            first = end
    return [*passages, *((line,) for line in lines[first:])], len(passages)
