"""Attaches the syllables of a `lyrics:` line to their notes, and takes them off again."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from descant.edit.lines import aligned, insert_after, remove
from descant.edit.proof import proved
from descant.ide.refactor import syllable_text
from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.own_words import (
    bindings_under_notes,
    note_for_each_syllable,
    stray_tokens,
    syllable_count,
    waiting_at,
)
from descant.language.analysis import Analysis, analyse
from descant.language.notes import Binding, LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import SUNG, notes_of, syllables_of, voice_key
from descant.language.parse.parser import with_terminals
from descant.language.parse.syntax import Line, Syllable
from descant.notate.typed import Typed, joined, spacing, typed_syllable
from descant.score.time import ZERO
from descant.source.text import Edit, Span, apply_edits

_MISPLACED = "some words would fall on other notes, or be sung in another way"


def offers(place: Place) -> Iterator[Refactoring]:
    if any(_takers(place.analysis, line) for line in place.lines):
        yield Refactoring("Attach the syllables to their notes", "rewrite", partial(_attach, place))
    if any(_can_detach(place, line) for line in place.lines):
        yield Refactoring("Move the syllables to a lyrics line", "rewrite", partial(_detach, place))


def _takers(analysis: Analysis, line: Line) -> list[tuple[LaidNote, ...]] | None:
    """For each syllable of a line, its note in every voice. Miscounted words are never fixed on."""
    if type(line.statement) is not syntax.Lyrics or line.guessed:
        return None
    voices = []
    for binding in bindings_under_notes(analysis, line):
        notes = note_for_each_syllable(analysis, binding)
        if notes is None:
            return None
        first = syllable_count(binding.lines[: binding.lines.index(line)])
        voices.append(notes[first : first + len(syllables_of(line))])
    takers = list(zip(*voices, strict=True))
    return takers if any(_can_hold(analysis, notes) for notes in takers) else None


def _can_hold(analysis: Analysis, notes: Sequence[LaidNote]) -> bool:
    """Whether a syllable can be attached to notes. A phrase's are sung to other words elsewhere."""
    written = [analysis.written_notes.get(note.span.start) for note in notes]
    return all(
        found and found[0] is note.line and not found[1].syllable
        for note, found in zip(notes, written, strict=True)
    )


def _attach(place: Place) -> list[Edit]:
    edits: list[Edit] = []
    uncounted: set[Span] = set()
    for line in place.lines:
        if takers := _takers(place.analysis, line):
            edits += _attached(place, line, takers)
            for binding in bindings_under_notes(place.analysis, line):
                uncounted |= stray_tokens(place.analysis, binding)
    return _proved(place, edits, uncounted)


def _attached(place: Place, line: Line, takers: Sequence[Sequence[LaidNote]]) -> Iterator[Edit]:
    left = []
    for syllable, notes in zip(syllables_of(line), takers, strict=True):
        piece = syllable_text.from_lyrics(line, syllable)
        if _can_hold(place.analysis, notes):
            yield from (Edit.insert(note.span.end, f"={piece.text}") for note in notes)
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


def _own_binding(analysis: Analysis, line: Line) -> Binding | None:
    """The words that a line's voice is already waiting for, among which the line's must go."""
    return waiting_at(analysis, line).get(voice_key(line) or "")


def _can_detach(place: Place, line: Line) -> bool:
    if not _worded(line):
        return False
    binding = _own_binding(place.analysis, line)
    if binding is None:
        return True
    is_shared = binding.lines and len(bindings_under_notes(place.analysis, binding.lines[0])) > 1
    return not is_shared and note_for_each_syllable(place.analysis, binding) is not None


def _detach(place: Place) -> list[Edit]:
    edits: list[Edit] = []
    uncounted: set[Span] = set()
    for line in place.lines:
        if not _can_detach(place, line):
            continue
        worded = _worded(line)
        edits += [Edit(line.between(each.start - 1, each.end), "") for _, each in worded]
        if binding := _own_binding(place.analysis, line):
            uncounted |= stray_tokens(place.analysis, binding)
        if binding and binding.lines:
            edits += _among(place.analysis, line, binding)
        else:
            pieces = [syllable_text.from_note(line, syllable) for _, syllable in worded]
            rows = aligned([(_label(place, line), joined(pieces))], line)
            edits.append(insert_after(place.analysis, line, *rows))
    return _proved(place, edits, uncounted)


def _label(place: Place, line: Line) -> str:
    """The voice is named where plain `lyrics:` would reach another, or join the next line."""
    assert isinstance(line.statement, syntax.Notes)
    voice = line.statement.voice
    below = (
        other.statement
        for other in place.analysis.section_at(line.offset).written.lines
        if other.offset > line.offset
        and isinstance(other.statement, syntax.Notes | syntax.Follow | syntax.Lyrics)
    )
    shared = waiting_at(place.analysis, line).keys() - {voice_key(line)}
    if shared or type(next(below, None)) is syntax.Lyrics:
        return f"{line.typed_between(voice.start, voice.end)} lyrics"
    return "lyrics"


def _among(analysis: Analysis, line: Line, binding: Binding) -> Iterator[Edit]:
    """Put a line's attached syllables in their places among those of a binding."""
    bound = [(at.line.offset, at.onset) for at in note_for_each_syllable(analysis, binding) or ()]
    onsets = {at.span: at.onset for timed in analysis.timed(line).items for at in timed.notes}
    written = [(words, syllable) for words in binding.lines for syllable in syllables_of(words)]

    def syllables_before(worded: tuple[syntax.NoteItem, Syllable]) -> int:
        return bisect_right(bound, (line.offset, onsets.get(line.span(worded[0]), ZERO)))

    for index, run in groupby(_worded(line), syllables_before):
        pieces = [syllable_text.from_note(line, syllable) for _, syllable in run]
        if index:
            yield _after(*written[index - 1], pieces)
        else:
            first = binding.lines[0]
            gap = spacing(pieces[-1], typed_syllable(*written[0])) if written else ""
            yield Edit.insert(first.between(*first.body).start, joined(pieces) + gap)


def _after(line: Line, before: Syllable, pieces: Sequence[Typed]) -> Edit:
    column = syllable_text.end_with_punctuation(line, before)
    column += line.plain.text.startswith(")", column)
    text = spacing(typed_syllable(line, before), pieces[0]) + joined(pieces)
    touching = next((each for each in syllables_of(line) if each.start == column), None)
    gap = spacing(pieces[-1], typed_syllable(line, touching)) if touching else ""
    return Edit.insert(line.between(column, column).start, text + gap)
