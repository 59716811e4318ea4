"""The steps of unfolding, each done again only if something that it reads has changed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from descant.language.notes import LaidNote, Part
from descant.language.parse import syntax
from descant.language.parse.syntax import Line, Syllable
from descant.language.reuse.anchors import Places
from descant.language.reuse.memory import Memory, record, repeat
from descant.language.reuse.passages import Cutter, can_be_cut
from descant.language.reuse.stretches import Stretches
from descant.language.unfold.binding import Binder
from descant.language.unfold.chords import Chart
from descant.language.unfold.curves import CurveRun
from descant.language.unfold.following import Backing
from descant.language.unfold.scope import Scope
from descant.language.unfold.steps import Joined, Layer, Steps
from descant.language.unfold.tracks import Turn
from descant.score.model import ChordChange, Point, Voice
from descant.source import limits
from descant.source.diagnostics import Diagnostic, Report

T = TypeVar("T")

_AFRESH = Steps()
_SUNG = (syntax.Notes, syntax.Lyrics, syntax.Follow)


class RememberedSteps(Steps):
    """For one analysis of anchored lines, which are told apart by their identity."""

    # Passages are counted apart, so a song anywhere near a limit is left to a fresh analysis.
    most_items = limits.MAX_NOTES

    def __init__(self, lines: Sequence[Line], memory: Memory, places: Places) -> None:
        self._memory = memory
        self._places = places
        self._phrases = self._token(
            tuple(line for line in lines if type(line.statement) is syntax.Phrase)
        )
        self._readings: dict[Scope, object] = {}

    def parts(self, scope: Scope, binder: Binder, layer: Layer) -> Mapping[str, Part]:
        lines = tuple([line for line in layer.lines if type(line.statement) in _SUNG])
        context = partial(self._context, self._reading(scope))
        if layer.stands_alone and not layer.source_lost and can_be_cut(scope, lines):
            parts = Cutter(scope, lines, self._memory, context).parts(binder)
            if parts is not None:
                return parts
        copied = id(layer.copied) if layer.copied else None
        return self._replayed(
            ("parts", lines, context(lines), copied, layer.source_lost),
            scope,
            partial(_AFRESH.parts, layer=layer),
            binder,
            layer.copied,
        )

    def chart(self, scope: Scope, runs: Sequence[Sequence[Line]]) -> Chart:
        if not runs:
            return _AFRESH.chart(scope, runs)
        key = ("chart", *map(tuple, runs))
        return self._replayed(key, scope, lambda apart, _: _AFRESH.chart(apart, runs))

    def changes(self, scope: Scope, chart: Chart, length: int) -> Sequence[ChordChange]:
        if not chart.length:
            return ()
        return self._replayed(
            (chart, length), scope, lambda apart, _: _AFRESH.changes(apart, chart, length)
        )

    def strokes(
        self, scope: Scope, name: str, runs: Sequence[CurveRun], length: int
    ) -> Sequence[Sequence[Point]]:
        key = ("strokes", name, length, *((tuple(lines), is_patch) for lines, is_patch in runs))
        return self._replayed(
            key, scope, lambda apart, _: _AFRESH.strokes(apart, name, runs, length)
        )

    def sung(
        self,
        scope: Scope,
        binder: Binder,
        parts: Mapping[str, Part],
        backing: Backing,
        voices: Mapping[str, Voice],
    ) -> Mapping[str, Sequence[LaidNote]]:
        if not any(part.windows for part in parts.values()):
            return {voice: part.notes for voice, part in parts.items()}
        singers = tuple((key, voice.name, voice.range) for key, voice in voices.items())
        heard = tuple((id(changes), start, shift) for changes, start, shift in backing.charts)
        return self._replayed(
            ("sung", id(parts), singers, heard, backing.transposition),
            scope,
            partial(_AFRESH.sung, parts=parts, backing=backing, voices=voices),
            binder,
            (parts, backing.charts),
        )

    def excepted(
        self, scope: Scope, notes: Sequence[LaidNote], lines: Sequence[Line], length: int
    ) -> Sequence[LaidNote]:
        key = ("excepted", id(notes), tuple(lines), self._context(None, lines), length)
        return self._replayed(
            key, scope, lambda apart, _: _AFRESH.excepted(apart, notes, lines, length), held=notes
        )

    def joined(self, turns: Sequence[Turn], report: Report) -> Joined:
        return Stretches(turns, self._memory, self._places, report)

    def check_japanese(
        self, line: Line, syllables: frozenset[Syllable], hints: bool, report: Report
    ) -> None:
        def checked() -> list[Diagnostic]:
            apart = Report()
            _AFRESH.check_japanese(line, syllables, hints, apart)
            return apart.diagnostics()

        repeat(self._memory.recall((line, syllables, hints), checked), report)

    def _replayed(
        self,
        key: Hashable,
        scope: Scope,
        step: Callable[[Scope, Binder], T],
        binder: Binder | None = None,
        held: object = None,
    ) -> T:
        whole_key = (key, scope.name, self._reading(scope))
        outcome = self._memory.recall(whole_key, partial(record, scope, step), held)
        return outcome.replay(scope, binder)

    def _context(self, reading: object, lines: Sequence[Line]) -> Hashable:
        for line in lines:
            if "$" in line.plain.text:
                return reading, self._phrases
        return reading

    def _reading(self, scope: Scope) -> object:
        if scope not in self._readings:
            self._readings[scope] = self._token(scope.reading)
        return self._readings[scope]

    def _token(self, value: Hashable) -> object:
        """Stands for a value that is slow to hash."""
        return self._memory.recall(("token", value), object)
