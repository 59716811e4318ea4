"""Ways into the syntax tree of one line."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.score.pitch import Key, Pitch
from descant.score.time import Bars, Fraction, written_length
from descant.source.grouping import rows_while
from descant.source.text import Span

PITCHED = (SoundKind.PITCH, SoundKind.DEGREE)
SUNG = (*PITCHED, SoundKind.RAP)


def voice_key(line: Line) -> str | None:
    """The name_key of the voice that a line names, if it names one."""
    named: syntax.Word | None = getattr(line.statement, "voice", None)
    return name_key(named.text) if named else None


def stated_bar(line: Line) -> syntax.Word | None:
    """The `@5` of a line that says at which bar it starts."""
    at: syntax.Word | None = getattr(line.statement, "at", None)
    return at


def index_among(lines: Sequence[Line], line: Line) -> int:
    """Find a line among some that are in the order of the text."""
    return bisect_left(lines, line.offset, key=lambda each: each.offset)


def runs_of(lines: Sequence[Line]) -> list[list[Line]]:
    """Group lines into those that run on from one another. Each `@bar` starts a new run."""
    return rows_while(lines, lambda _, line: stated_bar(line) is None)


def exception_of(line: Line) -> syntax.Except:
    assert isinstance(line.statement, syntax.Except)
    return line.statement


def syllables_of(line: Line) -> list[syntax.Syllable]:
    """The syllables of a `lyrics:` line."""
    assert isinstance(line.statement, syntax.Lyrics)
    return [item for item in line.statement.items if type(item) is syntax.Syllable]


def counted_syllables(*lines: Line) -> list[syntax.Syllable]:
    """The syllables of `lyrics:` lines that take a note of the tune: all but those after `&`."""
    return [syllable for line in lines for syllable in syllables_of(line) if not syllable.is_extra]


def sung_syllables(line: Line) -> list[syntax.Syllable]:
    """The syllables of any line: those of `lyrics:`, or those that are attached to its notes."""
    if isinstance(line.statement, syntax.Lyrics):
        return syllables_of(line)
    items = (*getattr(line.statement, "new", ()), *flattened(tune_of(line)))
    attached = (getattr(item, "syllable", None) for item in items)
    return [each for each in attached if type(each) is syntax.Syllable]


def singing_signs(line: Line) -> Iterator[Span]:
    """Where a line's syllables have a `&` before them, and phonemes or options after, in order."""
    for syllable in sung_syllables(line):
        if syllable.is_extra:
            sign = line.plain.text.rfind("&", 0, syllable.start)
            yield line.between(sign, sign + 1)
        if syllable.marks:
            yield line.span(syllable.marks)


def tune_of(line: Line) -> tuple[syntax.Item, ...]:
    """The items of a voice's line, a phrase or an exception. Other lines have none."""
    statement = line.statement
    return statement.items if isinstance(statement, syntax.Tune) else ()


def flattened(items: Iterable[syntax.Item]) -> Iterator[syntax.Item]:
    """Each item in order, and after a group what is inside it."""
    waiting = [iter(items)]
    while waiting:
        for item in waiting[-1]:
            yield item
            if type(item) is syntax.Group:
                waiting.append(iter(item.items))
                break
        else:
            waiting.pop()


def notes_among(items: Iterable[syntax.Item], *kinds: SoundKind) -> Iterator[syntax.NoteItem]:
    """The notes of these kinds, those in groups too. With no kinds, rests and holds as well."""
    for item in flattened(items):
        if type(item) is syntax.NoteItem and (not kinds or item.sound.kind in kinds):
            yield item


def notes_of(line: Line, *kinds: SoundKind) -> Iterator[syntax.NoteItem]:
    return notes_among(tune_of(line), *kinds)


def is_sung(item: syntax.NoteItem) -> bool:
    return item.sound.is_sung


def is_bar_line(item: object) -> bool:
    return isinstance(item, syntax.Mark) and item.text[0] == "|"


def is_pickup(item: object) -> bool:
    """Whether an item is the `...` that opens a pickup."""
    return isinstance(item, syntax.Mark) and item.text == "..."


def pitch_of(note: syntax.NoteItem, key: Key) -> Pitch:
    """The pitch that a letter, a degree or an `x` stands for in a key."""
    return note.sound.pitch or key.degree(note.sound.steps, note.sound.alter)


def beat_of(position: syntax.Position, bars: Bars) -> Fraction:
    """The beat that a position such as `@2.3+.5` stands for, from its section's first downbeat."""
    return bars.start(position.bar - 1) + position.beat - 1 + position.past_beat


def position_text(beat: Fraction, bars: Bars) -> str:
    """Write a beat of a section as a position."""
    bar = bars.at(beat)
    whole, past_beat = divmod(beat - bars.start(bar), 1)
    text = f"@{bar + 1}.{whole + 1}"
    return f"{text}+{written_length(past_beat)}" if past_beat else text


def pitch_start(note: syntax.NoteItem) -> int:
    """The column where a note's pitch starts, after any `~`."""
    return note.start + 1 if note.sound.is_slurred else note.start


def pitch_end(line: Line, note: syntax.NoteItem) -> int:
    """The column where a note's pitch ends and its length, if any, starts."""
    colon = line.plain.text.find(":", note.start, note.end)
    return note.end if colon < 0 else colon


def letters_end(syllable: syntax.Syllable) -> int:
    """The column where a syllable ends without its marks, which on a note are inside it."""
    return min(syllable.end, syllable.marks.start) if syllable.marks else syllable.end


def full_end(item: syntax.Placed) -> int:
    """The column where an item ends, with its syllable, options and marks."""
    attached = [getattr(item, name, None) for name in ("syllable", "options", "marks")]
    return max([item.end, *(part.end for part in attached if part)])


def full_span(line: Line, item: syntax.Placed) -> Span:
    """Where an item stands in the text, with its syllable and options."""
    return line.between(item.start, full_end(item))


def nodes_of(line: Line) -> Iterator[syntax.Placed]:
    """Everything on a line that has a place, the outer before the inner."""
    waiting: list[object] = [line.statement]
    while waiting:
        node = waiting.pop()
        if isinstance(node, syntax.Placed):
            yield node
        if isinstance(node, tuple) and not isinstance(node, syntax.Sound):
            waiting += [part for part in reversed(node) if isinstance(part, tuple)]


def node_at(line: Line, offset: int) -> syntax.Placed | None:
    """The innermost node under the cursor, or else the one that ends right before it."""
    inside = touching = None
    for node in nodes_of(line):
        start, end = line.span(node)
        if start <= offset < end:
            inside = node
        elif start < offset == end:
            touching = node
    if touching and isinstance(inside, syntax.Group | syntax.Options | None):
        return touching
    return inside
