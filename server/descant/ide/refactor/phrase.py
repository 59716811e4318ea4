"""Names the selected notes as a phrase."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from descant.edit.lines import free_name, insert_after, insert_ahead_of_music
from descant.edit.proof import proved
from descant.ide.refactor.offer import Place, Refactoring
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, full_end, is_bar_line, is_pickup, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.source import wording
from descant.source.text import Edit


class _Run(NamedTuple):
    line: Line
    items: Sequence[syntax.Item]

    @property
    def columns(self) -> tuple[int, int]:
        return self.items[0].start, full_end(self.items[-1])


def offers(place: Place) -> Iterator[Refactoring]:
    run = _selected(place)
    if run is None:
        return
    if repeats := list(_repeats(place, run)):
        title = f"Extract a phrase, and use it in {wording.count(len(repeats), 'other place')}"
        yield Refactoring(title, "extract", partial(_edits, place, run, repeats))
    yield Refactoring("Extract a phrase", "extract", partial(_edits, place, run, []))


def _selected(place: Place) -> _Run | None:
    """Whole notes and groups of one voice's line, without the bar lines around them."""
    tunes = [line for line in place.lines if tune_of(line)]
    if place.is_cursor or len(tunes) != 1 or type(tunes[0].statement) is not syntax.Notes:
        return None
    line = tunes[0]
    items = list(place.items(line))
    # A pickup belongs to its section, and a phrase can be used anywhere.
    if items and is_pickup(items[0]):
        del items[0]
    inner = [index for index, item in enumerate(items) if not is_bar_line(item)]
    if not inner or (len(inner) == 1 and type(items[inner[0]]) is not syntax.Group):
        return None
    run = _Run(line, items[inner[0] : inner[-1] + 1])
    start, end = run.columns
    is_broken = any(start <= item.start < end for item in line.parsed.broken)
    return None if is_broken or line.guessed else run


def _spelling(run: _Run) -> list[str]:
    """Its text, whatever the spacing."""
    start, end = run.columns
    return run.line.plain.text[start:end].replace("|", " | ").split()


def _repeats(place: Place, run: _Run) -> Iterator[_Run]:
    """Runs of the same text. They mean the same as the phrase would, in any key or unit."""
    wanted = _spelling(run)
    size = len(run.items)
    anchor = _last_phrase_above(place, run)
    start, end = run.columns
    for line in place.analysis.lines:
        if type(line.statement) is not syntax.Notes or (anchor and line.offset < anchor.offset):
            continue
        text, items = line.plain.text, line.statement.items
        if line.guessed or wanted[0] not in text or wanted[-1] not in text:
            continue
        free = 0
        for index, item in enumerate(items[: max(len(items) - size + 1, 0)]):
            if index < free or not text.startswith(wanted[0], item.start):
                continue
            other = _Run(line, items[index : index + size])
            overlaps = line is run.line and other.columns[0] < end and start < other.columns[1]
            if not overlaps and _spelling(other) == wanted:
                free = index + size
                yield other


def _last_phrase_above(place: Place, run: _Run) -> Line | None:
    """The new phrase goes with the others, below any that it uses."""
    above = [
        line for line in place.analysis.outline.phrases.values() if line.offset < run.line.offset
    ]
    return max(above, key=lambda line: line.offset, default=None)


def _edits(place: Place, run: _Run, repeats: Sequence[_Run]) -> list[Edit]:
    analysis = place.analysis
    # A `$hook` with no definition is a mistake, which must not quietly become these notes.
    items = (item for line in analysis.lines for item in flattened(tune_of(line)))
    used = {name_key(item.name) for item in items if type(item) is syntax.PhraseUse}
    name = free_name("hook", used | analysis.outline.phrases.keys())

    text = f"phrase {name}: {run.line.typed_between(*run.columns)}"
    anchor = _last_phrase_above(place, run)
    edits = [
        insert_after(analysis, anchor, text) if anchor else insert_ahead_of_music(analysis, text)
    ]
    for each in (run, *repeats):
        start, end = each.columns
        plain = each.line.plain.text
        use = (
            " " * (plain[start - 1] not in " |:)")
            + f"${name}"
            + " " * (plain[end : end + 1] not in " |(")
        )
        edits.append(Edit(each.line.between(start, end), use))
    return proved(analysis, edits, "these notes would be sung in another way as a phrase")
