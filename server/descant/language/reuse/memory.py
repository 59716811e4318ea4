"""Keeps the result of a step, with all else that the step did, for the next analysis."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from descant.language.parse.syntax import Line
from descant.language.unfold.scope import Scope, UnevenWords, Work
from descant.source.diagnostics import Diagnostic, Report
from descant.source.text import Span

T = TypeVar("T")

# A limit that is met here is found again, in its place, by a fresh analysis.
_NOWHERE = Span(0, 0)


class Memory:
    """Results by their keys. It holds only what the last two analyses used."""

    def __init__(self) -> None:
        self._newer: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}

    def age(self) -> None:
        """Start another analysis, and forget what the last one did not use."""
        self._older, self._newer = self._newer, {}

    def recall(self, key: Hashable, make: Callable[[], T], *held: object) -> T:
        """Give the result for a key, and make it if it is new.

        `held` are the objects whose ids are in the key: kept alive, they keep their ids.
        """
        entry = self._newer.get(key)
        if entry is None:
            entry = self._newer[key] = self._older.get(key) or (make(), held)
        result: T = entry[0]
        return result

    def reporting(self, key: Hashable, make: Callable[[Report], T], report: Report) -> T:
        """Recall a result whose making reports something, and report that each time."""

        def made() -> tuple[T, list[Diagnostic]]:
            apart = Report()
            return make(apart), apart.diagnostics()

        result, diagnostics = self.recall(key, made)
        report.extend(diagnostics)
        return result


class RecordedStep(NamedTuple, Generic[T]):
    """A step's result, with what it added to the song's work."""

    result: T
    diagnostics: Sequence[Diagnostic]
    uneven_words: Sequence[UnevenWords]
    marks_are_sung: Sequence[tuple[Line, bool]]
    items: int

    def replay(self, scope: Scope) -> T:
        scope.work.items.spend(self.items, _NOWHERE)
        scope.work.marks_are_sung += self.marks_are_sung
        if self.diagnostics or self.uneven_words:
            scope.report.extend(self.diagnostics)
            scope.work.uneven_words += [each._replace(scope=scope) for each in self.uneven_words]
        return self.result


def record(scope: Scope, step: Callable[[Scope], T]) -> RecordedStep[T]:
    """Run a step apart, so that what it reports and spends can be replayed."""
    work = Work(scope.work.phrases, Report())
    result = step(Scope(scope.name, scope.reading, work))
    found, uneven_words = work.report.diagnostics(), work.take_uneven_words()
    return RecordedStep(result, found, uneven_words, work.marks_are_sung, work.items.spent)
