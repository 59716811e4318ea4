"""Named phrases, measured before they are used so that an explosion is refused unexpanded."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from descant.language.outline import Outline
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, is_sung, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.source import limits
from descant.source.diagnostics import Label, Report
from descant.source.wording import closest, quoted


class PhraseSize(NamedTuple):
    """What a phrase unfolds to, with the phrases that it uses."""

    notes: int
    items: int
    depth: int


class MeasuredPhrase(NamedTuple):
    line: Line
    items: Sequence[syntax.Item]
    size: PhraseSize


class Phrases:
    def __init__(self, outline: Outline, report: Report) -> None:
        self._report = report
        self._outline = outline
        self._measured: dict[Line, MeasuredPhrase] = {}
        for line in outline.phrases.values():
            items = tune_of(line)
            self._measured[line] = MeasuredPhrase(line, items, self._measure(line, items, 1))

    def find(self, line: Line, use: syntax.PhraseUse, report: Report) -> MeasuredPhrase | None:
        """The phrase that a `$name` stands for, or None after reporting that there is none."""
        if defined := self._outline.phrase_for(line, use):
            return self._measured[defined]
        key, span = name_key(use.name), line.span(use)
        if key not in self._outline.phrases:
            statements = (each.statement for each in islice(self._outline.phrases.values(), 200))
            names = [each.name.text for each in statements if isinstance(each, syntax.Phrase)]
            meant = closest(use.name, names)
            message = f"No phrase is named {quoted(use.name)}."
            report.add_misspelt("unknown-phrase", message, span, f"${meant}" if meant else None)
            return None
        if self._leads_to(key, line):
            message = f"The phrase {quoted(use.name)} uses itself, so it nests past the limit of"
            raise limits.LimitExceeded(f"{message} {limits.MAX_NESTING} levels.", span)
        message = f"The phrase {quoted(use.name)} is used above its definition."
        related = [Label(self._outline.phrases[key].whole_span, "move this line up")]
        report.add("unknown-phrase", message, span, related=related)
        return None

    def _leads_to(self, key: str, target: Line) -> bool:
        """Whether a phrase is the one on a line, or uses it through any others."""
        seen, waiting = {key}, [key]
        while waiting and len(seen) < 1000:
            line = self._outline.phrases[waiting.pop()]
            if line is target:
                return True
            items = flattened(tune_of(line))
            used = {name_key(item.name) for item in items if isinstance(item, syntax.PhraseUse)}
            fresh = (used & self._outline.phrases.keys()) - seen
            seen |= fresh
            waiting += fresh
        return False

    def _measure(self, line: Line, items: Iterable[syntax.Item], depth: int) -> PhraseSize:
        notes, count, deepest = 0, 0, depth
        for item in items:
            inner = PhraseSize(0, 0, depth)
            if isinstance(item, syntax.NoteItem) and is_sung(item):
                notes += 1
            elif isinstance(item, syntax.Group) and depth <= limits.MAX_NESTING:
                inner = self._measure(line, item.items, depth + 1)
            elif isinstance(item, syntax.PhraseUse) and (
                used := self.find(line, item, self._report)
            ):
                inner = used.size._replace(depth=depth + used.size.depth)
            notes, count = notes + inner.notes, count + inner.items + 1
            deepest = max(deepest, inner.depth)
            if deepest > limits.MAX_NESTING:
                raise limits.LimitExceeded(limits.TOO_DEEP, line.span(item))
        return PhraseSize(notes, count, deepest)
