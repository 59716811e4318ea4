"""Attaches the syllables of a `lyrics:` line to their notes, and takes them off again."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from descant.edit.lines import aligned, insert_after, remove
from descant.edit.options import with_options
from descant.edit.proof import proved
from descant.edit.word_pieces import shares_a_note
from descant.ide.refactor.moved_marks import marks_by_note
from descant.ide.refactor.offer import Refactoring, Selection
from descant.ide.refactor.own_words import (
    bindings_under_notes,
    end_with_punctuation,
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
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.notate.typed import (
    SyllableValue,
    TypedSyllable,
    joined,
    spacing,
    sung_by,
    typed_syllable,
)
from descant.notate.words import tied_morae
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError
from descant.source.grouping import rows_while
from descant.source.text import Edit, Span, apply_edits

_MISPLACED = "some words would fall on other notes, or be sung in another way"
_OPTIONS_STAY = f"{_MISPLACED} (a word's options become its notes' own, which every copy keeps)"
_NO_NOTE = (
    "a syllable after `&` has no note of its own to be attached to, so its line stays as it is"
)


def offers(selection: Selection) -> Iterator[Refactoring]:
    analysis, lines = selection.analysis, selection.lines
    if any(_takers(analysis, line) for line in lines):
        yield Refactoring("Attach the syllables to their notes", partial(_attach, selection))
    if any(_can_detach(analysis, line) for line in lines):
        yield Refactoring("Move the syllables to a lyrics line", partial(_detach, selection))


def _takers(analysis: Analysis, line: Line) -> list[tuple[LaidNote, ...]] | None:
    """For each syllable of a line, its note in every voice. None if the words are miscounted."""
    if type(line.statement) is not syntax.Lyrics or line.guessed:
        return None
    voices = []
    for binding in bindings_under_notes(analysis, line):
        notes = note_for_each_syllable(analysis, binding)
        if notes is None:
            return None
        first = syllable_count(binding.lines[: binding.lines.index(line)])
        voices.append(notes[first : first + syllable_count([line])])
    takers = list(zip(*voices, strict=True))
    return takers if any(_can_hold(analysis, notes) for notes in takers) else None


def _can_hold(analysis: Analysis, notes: Sequence[LaidNote]) -> bool:
    """Whether a syllable can be attached to notes. A phrase's are sung to other words elsewhere."""
    for note in notes:
        line, item = analysis.written_notes.get(note.span.start, (None, None))
        if line is not note.line or item is None or item.syllable:
            return False
    return True


def _attach(selection: Selection) -> list[Edit]:
    analysis = selection.analysis
    edits: list[Edit] = []
    uncounted: set[Span] = set()
    otherwise = _MISPLACED
    for line in selection.lines:
        takers = _takers(analysis, line)
        if not takers or any(syllable.is_extra for syllable in syllables_of(line)):
            continue
        edits += _attached(analysis, line, takers)
        if any(each.marks and each.marks.options for each in syllables_of(line)):
            otherwise = _OPTIONS_STAY
        for binding in bindings_under_notes(analysis, line):
            uncounted |= stray_tokens(analysis, binding)
    if not edits:
        raise DescantError(_NO_NOTE)
    return _proved(analysis, edits, uncounted, otherwise)


def _attached(
    analysis: Analysis, line: Line, takers: Sequence[Sequence[LaidNote]]
) -> Iterator[Edit]:
    pairs = list(zip(syllables_of(line), takers, strict=True))
    moved = {syllable for syllable, notes in pairs if _can_hold(analysis, notes)}
    voices = [binding.voice for binding in bindings_under_notes(analysis, line)]
    marks = marks_by_note(analysis, line, voices, moved)
    left = []
    for syllable, notes in pairs:
        piece = _from_lyrics(line, syllable, keeps_marks=syllable not in moved)
        if syllable not in moved:
            left.append(piece)
            continue
        for note in notes:
            phonemes = marks[note.span].phonemes if note.span in marks else ""
            yield Edit.insert(note.span.end, f"={_with_phonemes(piece.text, phonemes)}")
    for span, (_, options) in marks.items():
        if options and span.start in analysis.written_notes:
            yield with_options(*analysis.written_notes[span.start], options)
    unread = [line.typed_between(item.start, item.end) for item in line.parsed.broken]
    # A note has no room for the kanji of 空(そら), so the line is kept as a comment.
    has_kanji = with_terminals(r"\w<READING>").search(line.plain.text, *line.body)
    if left or unread:
        yield Edit(line.body_span, " ".join([joined(left), *unread]).strip())
        if has_kanji:
            yield insert_after(analysis, line, f"# {line.typed_between(*line.body)}")
    elif has_kanji:
        yield Edit(line.between(line.extent.start, line.body.start), "# ")
    else:
        yield remove(analysis, line)


def _with_phonemes(text: str, phonemes: str) -> str:
    """Put phonemes against their word, before its punctuation."""
    stops = with_terminals("<STOP>*$").search(text)
    assert stops
    return text[: stops.start()] + phonemes + stops[0]


def _proved(
    analysis: Analysis, edits: list[Edit], uncounted: set[Span], otherwise: str = _MISPLACED
) -> list[Edit]:
    """Prove edits on the song without its stray tokens, which push the words along."""
    if uncounted:
        blanks = [Edit(span, " " * (span.end - span.start)) for span in uncounted]
        analysis = analyse(apply_edits(analysis.index.text, blanks), analysis.score.title)
    return proved(analysis, edits, otherwise)


def _worded(line: Line) -> list[tuple[syntax.NoteItem, Syllable]]:
    if type(line.statement) is not syntax.Notes or "=" not in line.plain.text:
        return []
    return [(at, at.syllable) for at in notes_of(line, *SUNG) if type(at.syllable) is Syllable]


def _own_binding(analysis: Analysis, line: Line) -> Binding | None:
    """The words that a line's voice is already waiting for, among which the line's must go."""
    return waiting_at(analysis, line).get(voice_key(line) or "")


def _can_detach(analysis: Analysis, line: Line) -> bool:
    if not _worded(line):
        return False
    binding = _own_binding(analysis, line)
    if binding is None:
        return True
    is_shared = binding.lines and len(bindings_under_notes(analysis, binding.lines[0])) > 1
    return not is_shared and note_for_each_syllable(analysis, binding) is not None


def _detach(selection: Selection) -> list[Edit]:
    analysis = selection.analysis
    edits: list[Edit] = []
    uncounted: set[Span] = set()
    for line in selection.lines:
        if not _can_detach(analysis, line):
            continue
        worded = _worded(line)
        edits += [Edit(line.between(each.start - 1, each.end), "") for _, each in worded]
        if binding := _own_binding(analysis, line):
            uncounted |= stray_tokens(analysis, binding)
        if binding and binding.lines:
            edits += _among(analysis, line, binding)
        else:
            pieces = [_from_note(line, syllable) for _, syllable in worded]
            rows = aligned([(_label(analysis, line), joined(pieces))], line)
            edits.append(insert_after(analysis, line, *rows))
    return _proved(analysis, edits, uncounted)


def _label(analysis: Analysis, line: Line) -> str:
    """The new line's label. It names the voice if `lyrics:` would reach another, or run on."""
    assert isinstance(line.statement, syntax.Notes)
    voice = line.statement.voice
    below = (
        other.statement
        for other in analysis.section_at(line.offset).written.lines
        if other.offset > line.offset
        and isinstance(other.statement, syntax.Notes | syntax.Follow | syntax.Lyrics)
    )
    shared = waiting_at(analysis, line).keys() - {voice_key(line)}
    if shared or type(next(below, None)) is syntax.Lyrics:
        return f"{line.typed_between(voice.start, voice.end)} lyrics"
    return "lyrics"


def _among(analysis: Analysis, line: Line, binding: Binding) -> Iterator[Edit]:
    """Put a line's attached syllables in their places among those of a binding."""
    bound = [(at.line.offset, at.onset) for at in note_for_each_syllable(analysis, binding) or ()]
    onsets = {at.span: at.onset for timed in analysis.timed(line).items for at in timed.notes}
    # What one note sings: a syllable, with any that a `&` adds.
    written = [
        (words, share)
        for words in binding.lines
        for share in rows_while(syllables_of(words), shares_a_note)
    ]

    def syllables_before(worded: tuple[syntax.NoteItem, Syllable]) -> int:
        return bisect_right(bound, (line.offset, onsets.get(line.span(worded[0]), ZERO)))

    for index, run in groupby(_worded(line), syllables_before):
        pieces = [_from_note(line, syllable) for _, syllable in run]
        if index:
            words, share = written[index - 1]
            yield _after(words, share[-1], pieces)
        else:
            first = binding.lines[0]
            opening = [typed_syllable(words, share[0]) for words, share in written[:1]]
            gap = spacing(pieces[-1], opening[0]) if opening else ""
            yield Edit.insert(first.between(*first.body).start, joined(pieces) + gap)


def _after(line: Line, before: Syllable, pieces: Sequence[TypedSyllable]) -> Edit:
    """Insert syllables after a written one, and after its punctuation."""
    column = end_with_punctuation(line, before)
    if line.plain.text.startswith(")", column):
        column += 1
    text = spacing(typed_syllable(line, before), pieces[0]) + joined(pieces)
    touching = next((each for each in syllables_of(line) if each.start == column), None)
    gap = spacing(pieces[-1], typed_syllable(line, touching)) if touching else ""
    return Edit.insert(line.between(column, column).start, text + gap)


def _from_lyrics(line: Line, syllable: Syllable, keeps_marks: bool) -> TypedSyllable:
    """Spell a syllable for a note's `=`, with its punctuation, so that none is lost."""
    sings = SyllableValue.of(syllable)
    marks, end = syllable.marks, end_with_punctuation(line, syllable)
    kept = line.typed_between(marks.start, marks.end) if marks and keeps_marks else ""
    if syllable.kind is SyllableKind.QUOTED:
        return TypedSyllable(sings, line.typed_between(syllable.start, syllable.end) + kept)
    start = len(line.plain.text[: syllable.start].rstrip("¡¿"))
    text = typed_syllable(line, syllable).text
    if syllable.kind is SyllableKind.VOWEL_ON and not text.startswith(("_", "-", "ー")):
        return TypedSyllable(sings, f"_{kept}")
    before = line.typed_between(start, syllable.start)
    stops = line.typed_between(syllable.end, marks.start if marks else end)
    after = line.typed_between(marks.end, end) if marks else ""
    return TypedSyllable(sings, before + text + stops + kept + after)


def _from_note(line: Line, syllable: Syllable) -> TypedSyllable:
    """Spell a note's syllable for a `lyrics:` line, where a bare かっ would take two notes."""
    sings = SyllableValue.of(syllable)
    tied = tied_morae(syllable.text) or syllable.text.replace(" ", "~")
    for text in (line.typed_between(syllable.start, syllable.end), tied):
        if sung_by(text) == [sings]:
            return TypedSyllable(sings, text)
    return TypedSyllable.quoted(syllable.text)
