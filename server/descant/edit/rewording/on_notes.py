"""Changes what new words outdate on notes and in `except` lines."""

from collections.abc import Collection, Iterable, Iterator

from descant.edit.lines import remove
from descant.edit.rewording.places import NewWords, WordPlace
from descant.edit.rewording.proof import Unproven, turn_of
from descant.edit.word_marks import marks_removed
from descant.edit.word_pieces import WordPiece, pieces_of_row
from descant.language.analysis import Analysis
from descant.language.option_values import removal_of, states
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of, flattened, full_end, tune_of
from descant.language.parse.syntax import Line
from descant.score.options import OF_THE_WORD
from descant.source.text import Edit
from descant.source.wording import quoted

[HOLD] = pieces_of_row("_")


def detached(analysis: Analysis, places: Iterable[WordPlace]) -> Iterator[Edit]:
    """Take the attached syllables off some notes."""
    for start in dict.fromkeys(place.laid.span.start for place in places):
        line, note = analysis.written_notes[start]
        if note.syllable:
            yield Edit(line.between(*_columns_of_syllable(line, note)), "")


def _columns_of_syllable(line: Line, note: syntax.NoteItem) -> tuple[int, int]:
    """From a note's `=` to the end of all that is attached, with a reading's brackets."""
    assert note.syllable
    text = line.plain.text
    if note.options and note.options.start >= note.syllable.end:
        return text.index("=", note.end), note.options.start
    start, end = text.index("=", note.options.end if note.options else note.end), full_end(note)
    while end < len(text) and text[end] not in " |{" and _is_attached(text[start:end], text[end]):
        end += 1
    return start, end


def _is_attached(before: str, char: str) -> bool:
    return before.count("(") > before.count(")") if char == ")" else char != "("


def without_old_pronunciation(analysis: Analysis, places: Collection[WordPlace]) -> list[Edit]:
    """Take the `phonemes` and `language` off notes that get other words where they are written."""
    marked = [at.laid for at in places if at.laid.options.phonemes or at.laid.options.language]
    edits = [
        edit
        for note in marked
        for edit in marks_removed(*analysis.written_notes[note.span.start], OF_THE_WORD)
    ]
    starts = {note.span.start for note in marked}
    for line in dict.fromkeys(note.line for note in marked):
        for item in flattened(tune_of(line)):
            if not isinstance(item, syntax.Group | syntax.PhraseUse) or not item.options:
                continue
            inside = range(*line.span(item))
            is_reworded = isinstance(item, syntax.PhraseUse) or not starts.isdisjoint(inside)
            if is_reworded and any(states(item.options, name) for name in OF_THE_WORD):
                edits.append(removal_of(line, item.options, OF_THE_WORD))
    return edits


def in_exceptions(analysis: Analysis, places: Iterable[WordPlace], new: NewWords) -> Iterator[Edit]:
    """Give `except` lines the new syllables. One that only changed a word has no use any more."""
    of_models = {(at.laid.span, at.onset): piece for at, piece in new.items() if not at.is_taken}
    for place in places:
        piece = new.get(place)
        if place.excepted and place.has_models_words:
            piece = piece or of_models.get((place.laid.span, place.onset))
        if piece and place.is_added and not place.excepted:
            line, note = analysis.written_notes[place.laid.span.start]
            yield Edit.insert(
                line.between(note.end, note.end).end, f"={_alone(analysis, place, piece)}"
            )
        for line, syllable in place.excepted if piece else ():
            if place.is_counted and _changes_only_words(exception_of(line)):
                yield remove(analysis, line)
            elif piece:
                yield Edit(line.span(syllable), _alone(analysis, place, piece))


def _changes_only_words(statement: syntax.Except) -> bool:
    changes_more = (facts.note or facts.length or facts.options for facts in statement.new)
    return not (statement.added or statement.moved_to or any(changes_more))


def _alone(analysis: Analysis, place: WordPlace, piece: WordPiece) -> str:
    """A piece as it stands after a `=`."""
    if len(piece.syllables) > 1 and not place.is_counted:
        what = f"{quoted(piece.word)} would cut a note that an `except` line adds"
        raise Unproven(what, analysis, [turn_of(place)])
    return piece.word.partition("&")[0].partition("{")[0].strip() or piece.word
