"""Ways into the items of a line of notes."""

from collections.abc import Iterable, Iterator

from descant.ide.nodes import full_end, is_bar_line, is_pickup, tune_of
from descant.language.parse import syntax
from descant.language.parse.syntax import Line, SoundKind
from descant.source.text import Span

PITCHED = (SoundKind.PITCH, SoundKind.DEGREE)
SUNG = (*PITCHED, SoundKind.RAP)


def leaves(line: Line) -> Iterator[syntax.Item]:
    """The line's items, with its groups opened."""
    return _opened(tune_of(line))


def _opened(items: Iterable[syntax.Item]) -> Iterator[syntax.Item]:
    waiting = [iter(items)]
    while waiting:
        for item in waiting[-1]:
            if type(item) is syntax.Group:
                waiting.append(iter(item.items))
                break
            yield item
        else:
            waiting.pop()


def notes_among(items: Iterable[syntax.Item], *kinds: SoundKind) -> Iterator[syntax.NoteItem]:
    return (at for at in _opened(items) if type(at) is syntax.NoteItem and at.sound.kind in kinds)


def notes_of(line: Line, *kinds: SoundKind) -> Iterator[syntax.NoteItem]:
    return notes_among(tune_of(line), *kinds)


def extent(line: Line, item: syntax.Item) -> Span:
    return line.between(item.start, full_end(item))


def pitch_end(line: Line, note: syntax.NoteItem) -> int:
    """The column where a note's pitch ends and its length, if any, starts."""
    colon = line.plain.text.find(":", note.start, note.end)
    return note.end if colon < 0 else colon


def pickup_span(line: Line) -> Span | None:
    items = tune_of(line)
    if not items or not is_pickup(items[0]):
        return None
    return line.between(items[0].start, next(filter(is_bar_line, items), items[-1]).end)
