"""Joins a voice's turns in stretches that no tie, overlap or word runs across."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from descant.language.notes import LaidNote
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.reuse.anchors import Places
from descant.language.reuse.memory import Memory, repeat
from descant.language.reuse.passages import CutNotes
from descant.language.reuse.placed_notes import PlacedNotes, Stretch
from descant.language.unfold.tracks import Track, Turn
from descant.lyrics.languages import Script
from descant.score.options import NoteOptions
from descant.score.sums import plus
from descant.score.time import ZERO
from descant.source.diagnostics import Diagnostic, Report

# A fraction as its two integers, which is quicker to add and compare.
Ratio = tuple[int, int]


class _Joined(NamedTuple):
    """Turns on a track of their own, which starts with the first of them."""

    track: Track
    diagnostics: Sequence[Diagnostic]
    # Where its sound starts and ends, whether as written or as swung. None if it may lean on
    # the note before, or on the note after.
    opens: Ratio | None
    closes: Ratio | None
    scripts: set[Script]
    # By the voice's language, filled as it is asked for.
    japanese_words: dict[str, dict[Line, frozenset[Syllable]]]


class Stretches:
    def __init__(
        self, turns: Sequence[Turn], memory: Memory, places: Places, report: Report
    ) -> None:
        self._memory = memory
        self._places = places
        self._stretches = [
            (group[0].start, alone if len(group) == 1 else self._join(group))
            for group, alone in self._groups(turns)
        ]
        self.laid_notes: list[LaidNote] = []
        for _, joined in self._stretches:
            self.laid_notes += joined.track.laid_notes
            repeat(joined.diagnostics, report)

    def scripts(self) -> set[Script]:
        return {script for _, joined in self._stretches for script in joined.scripts}

    def japanese_words(self, language: str) -> dict[Line, frozenset[Syllable]]:
        words: dict[Line, frozenset[Syllable]] = {}
        for _, joined in self._stretches:
            if language not in joined.japanese_words:
                joined.japanese_words[language] = joined.track.japanese_words(language)
            for line, syllables in joined.japanese_words[language].items():
                words[line] = words[line] | syllables if line in words else syllables
        return words

    def notes(self, language: str, defaults: NoteOptions, report: Report) -> PlacedNotes:
        placed = []
        for start, joined in self._stretches:
            track = joined.track
            stretch, diagnostics = self._memory.recall(
                (track, language, defaults), partial(_spelled, track, language, defaults)
            )
            repeat(diagnostics, report)
            placed.append((start, stretch))
        return PlacedNotes(placed, self._places)

    def _groups(self, turns: Sequence[Turn]) -> list[tuple[list[Turn], _Joined]]:
        groups: list[tuple[list[Turn], _Joined]] = []
        free_from: Ratio | None = None
        for turn in _pieces(turns):
            alone, start = self._join_one(turn), turn.start.as_integer_ratio()
            is_apart = free_from and alone.opens and _in_order(free_from, _sum(start, alone.opens))
            if is_apart or not groups:
                groups.append(([turn], alone))
            else:
                groups[-1][0].append(turn)
            free_from = alone.closes and _sum(start, alone.closes)
        return groups

    def _join_one(self, turn: Turn) -> _Joined:
        # A list of notes is made anew whenever the settings that it is read with change.
        key = (id(turn.laid_notes), turn.scope.name, turn.transposition)
        return self._memory.recall(key, lambda: _joined([turn]), turn.laid_notes)

    def _join(self, turns: Sequence[Turn]) -> _Joined:
        key = tuple((self._join_one(turn).track, turn.start - turns[0].start) for turn in turns)
        return self._memory.recall(key, lambda: _joined(turns))


def _sum(first: Ratio, second: Ratio) -> Ratio:
    return first[0] * second[1] + second[0] * first[1], first[1] * second[1]


def _in_order(first: Ratio, second: Ratio) -> bool:
    return first[0] * second[1] <= second[0] * first[1]


def _pieces(turns: Sequence[Turn]) -> Iterator[Turn]:
    for turn in turns:
        if isinstance(turn.laid_notes, CutNotes):
            opens_song = not turn.start
            for start, laid_notes in turn.laid_notes.pieces:
                if laid_notes:
                    beat = start if opens_song else plus(turn.start, start)
                    yield Turn(turn.scope, laid_notes, beat, turn.transposition)
        elif turn.laid_notes:
            yield turn


def _joined(turns: Sequence[Turn]) -> _Joined:
    report = Report()
    track = Track([turn._replace(start=turn.start - turns[0].start) for turn in turns], report)
    first, last = turns[0].laid_notes[0], turns[-1].laid_notes[-1]
    opens = closes = None
    if track.laid_notes:
        onset, end = track.extent
        if first.pitch and not _leans_back(first.syllable):
            opens = min(onset, first.onset).as_integer_ratio()
        # A pickup may be dropped for running into the section before, and a tie may be lost.
        is_last = last is track.laid_notes[-1] and last.onset >= ZERO
        if is_last and not _leans_on(last.syllable):
            closes = max(end, last.end).as_integer_ratio()
    return _Joined(track, report.diagnostics(), opens, closes, track.scripts(), {})


def _leans_back(syllable: Syllable | None) -> bool:
    return syllable is not None and (
        syllable.joins_previous
        or syllable.kind in (SyllableKind.VOWEL_ON, SyllableKind.NEXT_SYLLABLE)
    )


def _leans_on(syllable: Syllable | None) -> bool:
    return syllable is not None and (syllable.joins_next or syllable.kind is SyllableKind.VOWEL_ON)


def _spelled(
    track: Track, language: str, defaults: NoteOptions
) -> tuple[Stretch, list[Diagnostic]]:
    report = Report()
    return Stretch(track.notes(language, defaults, report)), report.diagnostics()
