"""Keeps whole a word that a `~`, a rest or its own hyphen would spoil, where no phonemes can."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from descant.edit.fixes import ChosenFix, apart
from descant.edit.lines import insert_after
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.nodes import index_among, notes_of, pitch_end, sung_syllables
from descant.language.parse.syntax import Line, SoundKind
from descant.score.model import NEXT_SYLLABLE
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit, Span, apply_edits

_IN_PIECES = "word-fragments"
# In beats. A longer rest ends a phrase, and is not sung through.
_LONGEST_BRIDGED = 1


def first_offered(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `lost-hyphen` and `word-fragments`, whose first fix leaves each word as it is spelled."""
    return next(iter(found.fixes), None)


def held_through_a_rest(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `nothing-to-continue`, where the word would be parted with no phonemes to say it."""
    has_phonemes = any("[" in edit.text for fix in found.fixes for edit in fix.edits)
    sung = analysis.notes_singing(found.primary.span)
    if has_phonemes or not sung or sung[0].note.lyric != NEXT_SYLLABLE:
        return None
    voice, note = sung[0]
    # A copy with other words may need the rest.
    if any(at.note.lyric_span != note.lyric_span for at in analysis.notes_written_at(note.span)):
        return None
    before = max((at.end for at in voice.notes if at.onset < note.onset), default=None)
    line, item = analysis.written_notes.get(note.span.start, (None, None))
    if not (line and item) or before is None or note.onset - before > _LONGEST_BRIDGED:
        return None
    earlier = [at for at in notes_of(line) if at.start < item.start]
    rests = list(takewhile(lambda at: at.sound.kind is SoundKind.REST, reversed(earlier)))
    if not rests or len(rests) == len(earlier):
        return None
    edits = (Edit(line.between(at.start, pitch_end(line, at)), "-") for at in rests)
    return Fix("Hold the note through the rest, so that the word stays whole", tuple(edits), False)


def attached_elisions(analysis: Analysis) -> Iterator[ChosenFix]:
    """A `&` can't be attached to a note, so a line that needs one gets a line of words."""
    faults: dict[Line, Diagnostic] = {}
    for found in analysis.diagnostics:
        is_unmended = found.code == _IN_PIECES and not found.fixes
        line = analysis.line_at(found.primary.span.start) if is_unmended else None
        if line and isinstance(line.statement, syntax.Notes):
            faults.setdefault(line, found)
    if not faults:
        return
    rows = {line: _words_of(line) for line in faults}
    edits = [edit for line, row in rows.items() for edit in _detached(analysis, line, row)]
    trial = analyse(apply_edits(analysis.index.text, edits))
    if not trial.ok or _as_sung(trial) != _as_sung(analysis):
        return
    for added, (line, found) in enumerate(sorted(faults.items(), key=lambda at: at[0].offset), 1):
        words = trial.lines[index_among(analysis.lines, line) + added]
        if row := _with_words_whole(trial, words):
            title = "Put the words on a line of their own, where `&` keeps each one whole"
            yield found, Fix(title, _detached(analysis, line, row), sure=False)


def _words_of(line: Line) -> str:
    assert isinstance(line.statement, syntax.Notes)
    typed = (line.typed_between(each.start, each.end) for each in sung_syllables(line))
    words = "".join(each if each.endswith("-") else f"{each} " for each in typed)
    return f"{line.statement.voice.text} lyrics: {words.strip()}"


def _detached(analysis: Analysis, line: Line, row: str) -> tuple[Edit, ...]:
    taken = (Edit(line.between(each.start - 1, each.end), "") for each in sung_syllables(line))
    return (*taken, insert_after(analysis, line, row))


def _as_sung(analysis: Analysis) -> list[Sequence[object]]:
    return [
        (voice.name, note.onset, note.duration, note.pitch, note.lyric, note.options)
        for voice in analysis.score.voices
        for note in voice.notes
    ]


def _with_words_whole(trial: Analysis, words: Line) -> str | None:
    offered = (
        (found, found.fixes[0])
        for found in trial.diagnostics
        if found.code == _IN_PIECES and found.fixes
        if words.offset <= found.primary.span.start < words.end
    )
    edits = [
        Edit(Span(span.start - words.offset, span.end - words.offset), text)
        for _, fix in apart(offered)
        for span, text in fix.edits
    ]
    return apply_edits(words.typed, edits).strip() if edits else None
