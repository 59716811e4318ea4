"""Attaches the syllables of a `lyrics:` line to their notes, and takes them off again."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby

from descant.ide.refactor import syllable_text
from descant.ide.refactor.lines import insert_after, lined_up, remove
from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.pairing import Block, Slot
from descant.ide.refactor.proof import proved
from descant.language.analysis import analyse
from descant.language.parse import syntax
from descant.language.parse.nodes import SUNG, notes_of, syllables_of
from descant.language.parse.parser import with_terminals
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, Syllable
from descant.notate.typed import Typed, joined, spacing, typed_syllable
from descant.source.text import Edit, Span, apply_edits

_MISPLACED = "some words would fall on other notes, or be sung in another way"


def offers(place: Place) -> Iterator[Refactoring]:
    if any(_takers(place, line) for line in place.lines):
        yield Refactoring("Attach the syllables to their notes", "rewrite", partial(_attach, place))
    if any(_can_detach(place, line) for line in place.lines):
        yield Refactoring("Move the syllables to a lyrics line", "rewrite", partial(_detach, place))


def _takers(place: Place, line: Line) -> list[tuple[Slot, ...]] | None:
    """For each syllable of a line, its note in every voice. Miscounted words are never fixed on."""
    if type(line.statement) is not syntax.Lyrics or line.guessed:
        return None
    block = place.pairing.of_words(line)
    share = block.shares[line]
    voices = [slots[share.start : share.stop] for slots in (block.fitted or {}).values()]
    takers = list(zip(*voices, strict=True))
    return takers if any(map(_can_hold, takers)) else None


def _can_hold(slots: Sequence[Slot]) -> bool:
    """A phrase is sung to other words elsewhere, so its syllables stay on the `lyrics:` line."""
    return all(type(slot.item) is syntax.NoteItem and not slot.item.syllable for slot in slots)


def _attach(place: Place) -> list[Edit]:
    edits: list[Edit] = []
    uncounted: set[Span] = set()
    for line in place.lines:
        if takers := _takers(place, line):
            edits += _attached(place, line, takers)
            uncounted |= _uncounted(place.pairing.of_words(line))
    return _proved(place, edits, uncounted)


def _attached(place: Place, line: Line, takers: Sequence[Sequence[Slot]]) -> Iterator[Edit]:
    left = []
    for syllable, slots in zip(syllables_of(line), takers, strict=True):
        piece = syllable_text.from_lyrics(line, syllable)
        if _can_hold(slots):
            for tune, note in slots:
                yield Edit.insert(tune.span(note).end, f"={piece.text}")
        else:
            left.append(piece)
    unread = [line.typed_between(item.start, item.end) for item in line.parsed.broken]
    # A note has no room for the kanji of 空(そら), so the line is kept as a comment.
    has_kanji = with_terminals(r"\w<READING>").search(line.plain.text, *line.body)
    if left or unread:
        yield Edit(line.body_span, " ".join([joined(left), *unread]).strip())
        if has_kanji:
            yield insert_after(place.analysis, line, f"# {line.typed_between(*line.body)}")
    elif has_kanji:
        yield Edit(line.between(line.extent[0], line.body[0]), "# ")
    else:
        yield remove(place.analysis, line)


def _uncounted(block: Block) -> set[Span]:
    """What can't be read and, going by the number of syllables, is not a note."""
    return {
        slot.line.span(slot.item)
        for lines in block.slots.values()
        if sum(map(len, lines)) != block.syllables
        for slot in chain(*lines)
        if type(slot.item) is syntax.Broken
    }


def _proved(place: Place, edits: list[Edit], uncounted: set[Span]) -> list[Edit]:
    """A stray token pushes the words along, so the proof is made on the song without it."""
    analysis = place.analysis
    if uncounted:
        blanks = [Edit(span, " " * (span.end - span.start)) for span in uncounted]
        analysis = analyse(apply_edits(analysis.index.text, blanks), analysis.score.title)
    return proved(analysis, edits, _MISPLACED)


def _worded(line: Line) -> list[tuple[syntax.NoteItem, Syllable]]:
    if type(line.statement) is not syntax.Notes or "=" not in line.plain.text:
        return []
    return [(at, at.syllable) for at in notes_of(line, *SUNG) if type(at.syllable) is Syllable]


def _own_block(place: Place, line: Line) -> Block | None:
    """The words that this voice is already waiting for, among which the line's must go."""
    assert isinstance(line.statement, syntax.Notes)
    own = name_key(line.statement.voice.text)
    return next((block for voice, block in place.pairing.open_at(line) if voice == own), None)


def _can_detach(place: Place, line: Line) -> bool:
    if not _worded(line):
        return False
    block = _own_block(place, line)
    return block is None or (len(block.tunes) == 1 and block.fitted is not None)


def _detach(place: Place) -> list[Edit]:
    edits: list[Edit] = []
    uncounted: set[Span] = set()
    for line in place.lines:
        if not _can_detach(place, line):
            continue
        worded = _worded(line)
        edits += [Edit(line.between(each.start - 1, each.end), "") for _, each in worded]
        block = _own_block(place, line)
        if block:
            uncounted |= _uncounted(block)
        if block and block.words:
            edits += _among(line, block)
        else:
            pieces = [syllable_text.from_note(line, syllable) for _, syllable in worded]
            text = lined_up(_label(place, line), joined(pieces), line)
            edits.append(insert_after(place.analysis, line, text))
    return _proved(place, edits, uncounted)


def _label(place: Place, line: Line) -> str:
    """The voice is named where plain `lyrics:` would reach another, or join the next line."""
    assert isinstance(line.statement, syntax.Notes)
    voice = line.statement.voice
    below = (
        other.statement
        for other in place.sheet.section_of(line).lines
        if other.offset > line.offset
        and isinstance(other.statement, syntax.Notes | syntax.Follow | syntax.Lyrics)
    )
    shared = any(other != name_key(voice.text) for other, _ in place.pairing.open_at(line))
    if shared or type(next(below, None)) is syntax.Lyrics:
        return f"{line.typed_between(voice.start, voice.end)} lyrics"
    return "lyrics"


def _among(line: Line, block: Block) -> Iterator[Edit]:
    (slots,) = (block.fitted or {}).values()
    starts = [slot.line.span(slot.item).start for slot in slots]
    written = [(words, syllable) for words in block.words for syllable in syllables_of(words)]
    runs = groupby(_worded(line), lambda pair: bisect_left(starts, line.span(pair[0]).start))
    for index, run in runs:
        pieces = [syllable_text.from_note(line, syllable) for _, syllable in run]
        if index:
            yield _after(*written[index - 1], pieces)
        else:
            first = block.words[0]
            gap = spacing(pieces[-1], typed_syllable(*written[0])) if written else ""
            yield Edit.insert(first.between(*first.body).start, joined(pieces) + gap)


def _after(line: Line, before: Syllable, pieces: Sequence[Typed]) -> Edit:
    column = syllable_text.end_with_punctuation(line, before)
    column += line.plain.text.startswith(")", column)
    text = spacing(typed_syllable(line, before), pieces[0]) + joined(pieces)
    touching = next((each for each in syllables_of(line) if each.start == column), None)
    gap = spacing(pieces[-1], typed_syllable(line, touching)) if touching else ""
    return Edit.insert(line.between(column, column).start, text + gap)
