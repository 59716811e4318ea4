"""The costly steps of unfolding, done afresh. `language.reuse` stands in for them in an editor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from descant.language import romaji_warning
from descant.language.notes import LaidNote, Part
from descant.language.parse.syntax import Line, Syllable
from descant.language.unfold import curves, exceptions, kanji
from descant.language.unfold.binding import Binder
from descant.language.unfold.chords import Chart
from descant.language.unfold.following import Backing, Follower
from descant.language.unfold.parts import PartsBuilder
from descant.language.unfold.scope import Scope
from descant.language.unfold.tracks import Track, Turn
from descant.lyrics.languages import Script
from descant.score.model import ChordChange, Note, Point, Voice
from descant.score.options import NoteOptions
from descant.source import limits
from descant.source.diagnostics import Report


class Layer(NamedTuple):
    """A section's own lines, and what they are laid over."""

    lines: Sequence[Line]
    copied: Mapping[str, Part]
    source_lost: bool
    # It copies no section, and no copy or exception reads its notes.
    stands_alone: bool


class Joined(Protocol):
    """One voice's turns, end to end."""

    laid_notes: list[LaidNote]

    def scripts(self) -> set[Script]: ...

    def japanese_words(self, language: str) -> dict[Line, frozenset[Syllable]]: ...

    def notes(self, language: str, defaults: NoteOptions, report: Report) -> Sequence[Note]: ...


class Steps:
    most_items = limits.MAX_ITEMS

    def parts(self, scope: Scope, binder: Binder, layer: Layer) -> Mapping[str, Part]:
        return PartsBuilder(scope, binder, layer.copied, layer.source_lost).build(layer.lines)

    def chart(self, scope: Scope, runs: Sequence[Sequence[Line]]) -> Chart:
        return Chart(scope, runs)

    def changes(self, scope: Scope, chart: Chart, length: int) -> Sequence[ChordChange]:
        return chart.changes(scope, length)

    def strokes(
        self, scope: Scope, name: str, runs: Sequence[curves.CurveRun], length: int
    ) -> Sequence[Sequence[Point]]:
        return curves.strokes(scope, name, runs, length)

    def sung(
        self,
        scope: Scope,
        binder: Binder,
        parts: Mapping[str, Part],
        backing: Backing,
        voices: Mapping[str, Voice],
    ) -> Mapping[str, Sequence[LaidNote]]:
        """Each voice's notes in one playing, with those that it takes from another."""
        follower = Follower(scope, parts, backing, voices, binder)
        return {voice: follower.notes(voice) for voice in parts}

    def excepted(
        self, scope: Scope, notes: Sequence[LaidNote], lines: Sequence[Line], length: int
    ) -> Sequence[LaidNote]:
        """One voice's notes in one playing, as its `except` lines leave them."""
        return exceptions.applied(scope, notes, lines, length)

    def joined(self, turns: Sequence[Turn], report: Report) -> Joined:
        return Track(turns, report)

    def check_japanese(
        self, line: Line, syllables: frozenset[Syllable], hints: bool, report: Report
    ) -> None:
        kanji.check_line(line, syllables, hints, report)
        romaji_warning.check_line(line, syllables, report)
