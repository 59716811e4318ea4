"""Names the selected notes as a phrase."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from descant.edit.lines import free_name, insert_after, insert_ahead_of_music
from descant.edit.proof import proved
from descant.ide.refactor.offer import Refactoring, Selection
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, full_end, is_bar_line, is_pickup, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.source import wording
from descant.source.text import Edit


class _ItemRun(NamedTuple):
    line: Line
    items: Sequence[syntax.Item]

    @property
    def columns(self) -> tuple[int, int]:
        return self.items[0].start, full_end(self.items[-1])


def offers(selection: Selection) -> Iterator[Refactoring]:
    analysis, run = selection.analysis, _selected(selection)
    if run is None:
        return
    if repeats := list(_repeats(analysis, run)):
        title = f"Extract a phrase, and use it in {wording.count(len(repeats), 'other place')}"
        yield Refactoring(title, partial(_edits, analysis, run, repeats), "extract")
    yield Refactoring("Extract a phrase", partial(_edits, analysis, run, []), "extract")


def _selected(selection: Selection) -> _ItemRun | None:
    """Whole notes and groups of one voice's line, without the bar lines around them."""
    tunes = [line for line in selection.lines if tune_of(line)]
    if selection.is_cursor or len(tunes) != 1 or type(tunes[0].statement) is not syntax.Notes:
        return None
    line = tunes[0]
    items = list(selection.items(line))
    # A pickup belongs to its section, and a phrase can be used anywhere.
    if items and is_pickup(items[0]):
        del items[0]
    inner = [index for index, item in enumerate(items) if not is_bar_line(item)]
    if not inner or (len(inner) == 1 and type(items[inner[0]]) is not syntax.Group):
        return None
    run = _ItemRun(line, items[inner[0] : inner[-1] + 1])
    start, end = run.columns
    is_broken = any(start <= item.start < end for item in line.parsed.broken)
    return None if is_broken or line.guessed else run


def _spelling(run: _ItemRun) -> list[str]:
    """A run's text, whatever its spacing."""
    start, end = run.columns
    return run.line.plain.text[start:end].replace("|", " | ").split()


def _repeats(analysis: Analysis, run: _ItemRun) -> Iterator[_ItemRun]:
    """Find other runs of the same text, which mean what the phrase would in any key or unit."""
    wanted = _spelling(run)
    size = len(run.items)
    anchor = _last_phrase_above(analysis, run)
    start, end = run.columns
    for line in analysis.lines:
        if type(line.statement) is not syntax.Notes or (anchor and line.offset < anchor.offset):
            continue
        text, items = line.plain.text, line.statement.items
        if line.guessed or wanted[0] not in text or wanted[-1] not in text:
            continue
        free = 0
        for index, item in enumerate(items[: max(len(items) - size + 1, 0)]):
            if index < free or not text.startswith(wanted[0], item.start):
                continue
            other = _ItemRun(line, items[index : index + size])
            overlaps = line is run.line and other.columns[0] < end and start < other.columns[1]
            if not overlaps and _spelling(other) == wanted:
                free = index + size
                yield other


def _last_phrase_above(analysis: Analysis, run: _ItemRun) -> Line | None:
    """The line that the new phrase goes under, to be with the others and below any it uses."""
    above = [line for line in analysis.outline.phrases.values() if line.offset < run.line.offset]
    return max(above, key=lambda line: line.offset, default=None)


def _edits(analysis: Analysis, run: _ItemRun, repeats: Sequence[_ItemRun]) -> list[Edit]:
    # A `$hook` with no definition is a mistake, which must not quietly become these notes.
    items = (item for line in analysis.lines for item in flattened(tune_of(line)))
    used = {name_key(item.name) for item in items if type(item) is syntax.PhraseUse}
    name = free_name("hook", used | analysis.outline.phrases.keys())

    text = f"phrase {name}: {run.line.typed_between(*run.columns)}"
    anchor = _last_phrase_above(analysis, run)
    new = insert_after(analysis, anchor, text) if anchor else insert_ahead_of_music(analysis, text)
    edits = [new]
    for each in (run, *repeats):
        start, end = each.columns
        plain = each.line.plain.text
        before = "" if plain[start - 1] in " |:)" else " "
        after = "" if plain[end : end + 1] in " |(" else " "
        edits.append(Edit(each.line.between(start, end), f"{before}${name}{after}"))
    return proved(analysis, edits, "these notes would be sung in another way as a phrase")
