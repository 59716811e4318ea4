"""Named phrases, measured before they are used so that an explosion is refused unexpanded."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.source import limits
from descant.source.diagnostics import Label, Report, rewrite
from descant.source.wording import closest, did_you_mean, quoted


class Size(NamedTuple):
    notes: int
    items: int
    depth: int


class Phrase(NamedTuple):
    line: Line
    items: Sequence[syntax.Item]
    size: Size


class Phrases:
    def __init__(self, lines: Sequence[Line], report: Report) -> None:
        self._report = report
        self._written: dict[str, tuple[Line, syntax.Phrase]] = {}
        self._measured: dict[str, Phrase] = {}
        for line in lines:
            if isinstance(phrase := line.statement, syntax.Phrase):
                first, _ = self._written.setdefault(name_key(phrase.name.text), (line, phrase))
                if first is not line:
                    message = f"The phrase {quoted(phrase.name.text)} is defined twice."
                    related = [Label(first.whole_span, "defined here first")]
                    report.add("duplicate", message, line.span(phrase.name), related=related)
        for key, (line, phrase) in self._written.items():
            self._measured[key] = Phrase(line, phrase.items, self._measure(line, phrase.items, 1))

    def find(
        self, line: Line, use: syntax.PhraseUse, report: Report | None = None
    ) -> Phrase | None:
        """The phrase that a `$name` stands for, or None after reporting that there is none."""
        report = self._report if report is None else report
        key = name_key(use.name)
        span = line.span(use)
        if key not in self._written:
            meant = closest(
                use.name, [phrase.name.text for _, phrase in self._written.values()][:200]
            )
            message = f"No phrase is named {quoted(use.name)}.{did_you_mean(meant and f'${meant}')}"
            fixes = [rewrite(span, f"${meant}")] if meant else []
            report.add("unknown-phrase", message, span, fixes=fixes)
            return None
        defined = self._written[key][0]
        if defined.offset < line.offset:
            return self._measured[key]
        if self._leads_to(key, line):
            message = f"The phrase {quoted(use.name)} uses itself, so it nests past the limit of"
            raise limits.LimitExceeded(f"{message} {limits.MAX_NESTING} levels.", span)
        message = f"The phrase {quoted(use.name)} is used above its definition."
        related = [Label(defined.whole_span, "move this line up")]
        report.add("unknown-phrase", message, span, related=related)
        return None

    def _leads_to(self, key: str, target: Line) -> bool:
        seen, waiting = {key}, [key]
        while waiting and len(seen) < 1000:
            line, phrase = self._written[waiting.pop()]
            if line is target:
                return True
            fresh = (_names_used(phrase.items) & self._written.keys()) - seen
            seen |= fresh
            waiting += fresh
        return False

    def _measure(self, line: Line, items: Iterable[syntax.Item], depth: int) -> Size:
        notes, count, deepest = 0, 0, depth
        for item in items:
            inner = Size(0, 0, depth)
            if isinstance(item, syntax.NoteItem):
                notes += item.sound.kind not in (SoundKind.REST, SoundKind.HOLD)
            elif isinstance(item, syntax.Group) and depth <= limits.MAX_NESTING:
                inner = self._measure(line, item.items, depth + 1)
            elif isinstance(item, syntax.PhraseUse) and (used := self.find(line, item)):
                inner = used.size._replace(depth=depth + used.size.depth)
            notes, count = notes + inner.notes, count + inner.items + 1
            deepest = max(deepest, inner.depth)
            if deepest > limits.MAX_NESTING:
                raise limits.LimitExceeded(limits.TOO_DEEP, line.span(item))
        return Size(notes, count, deepest)


def _names_used(items: Iterable[syntax.Item]) -> set[str]:
    names = set()
    waiting = list(items)
    while waiting:
        item = waiting.pop()
        if isinstance(item, syntax.PhraseUse):
            names.add(name_key(item.name))
        elif isinstance(item, syntax.Group):
            waiting += item.items
    return names
