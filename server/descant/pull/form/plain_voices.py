"""Writes a voice of a section out note by note, in place of its copies, ranges and exceptions."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from descant.edit.lines import aligned, insert_after, last_statement, remove, replace_statement
from descant.edit.proof import same_score
from descant.edit.rewording.proof import VoiceTurn, turns_sung_otherwise
from descant.edit.rewording.repeats import repeats_apart
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of, voice_key
from descant.language.parse.syntax import Line
from descant.pull.except_lines import sung_notes
from descant.pull.form.pieces import FormPiece
from descant.pull.form.writing_out import Row, with_options_of_words, writer_of
from descant.pull.layout import NoteLayout, WorkingNotes, WorkingPlaying, during
from descant.score.model import Score
from descant.score.time import ZERO, Fraction
from descant.source.grouping import grouped
from descant.source.text import Edit, apply_edits

# Each round adds the voices and the copies that took something from those of the round before.
_MOST_ROUNDS = 6
# In beats.
_SHORTEST_LINE, _LONGEST_LINE = 4, 16


def with_plain_voices(
    analysis: Analysis, parts: Collection[VoiceTurn]
) -> tuple[Analysis, set[VoiceTurn]] | None:
    """The same song with some parts written out, and any that depend on how those were written.

    It comes with all those parts. None if that can't be done without changing what is sung.
    """
    # One text serves every playing of an `x2`, so those with exceptions of their own come apart.
    starts = {part.start for part in parts}
    uneven = [
        section
        for section in analysis.played_sections
        if any(playing.start in starts for playing in section.playings)
        if section.written.times > 1
        if any(exception_of(line).time for line in section.written.exceptions)
    ]
    layout = NoteLayout(analysis).edited(repeats_apart(analysis, uneven))
    text = layout.analysis.index.text
    sung = {voice: with_options_of_words(notes) for voice, notes in sung_notes(layout).items()}
    parts = set(parts)
    for _ in range(_MOST_ROUNDS):
        edits: list[Edit] = []
        by_section = grouped(parts, lambda part: layout.playing_at(part.start).section)
        for playing in layout.playings:
            if playing.time == 1 and playing.section in by_section:
                named = {part.voice for part in by_section[playing.section]}
                voices = {voice: sung[voice] for voice in sung if voice in named}
                edits += _written_out(layout, playing, voices)
        after = analyse(apply_edits(text, edits), analysis.score.title)
        if after.refusal:
            return None
        changed = set(turns_sung_otherwise(analysis.score, after.score))
        if not changed:
            is_same = same_score(_without_notes(analysis.score), _without_notes(after.score))
            return (after, parts) if is_same and len(after.errors) <= len(analysis.errors) else None
        if changed <= parts:
            return None
        parts |= changed
    return None


def _without_notes(score: Score) -> Score:
    return score._replace(voices=[voice._replace(notes=()) for voice in score.voices])


def _written_out(
    layout: NoteLayout, playing: WorkingPlaying, voices: Mapping[str, WorkingNotes]
) -> Iterator[Edit]:
    analysis, section = layout.analysis, playing.section
    rows = [row for voice, notes in voices.items() for row in _rows(layout, playing, voice, notes)]
    served = grouped(
        (each for at, each in layout.bindings if at is section), lambda each: each.lines
    )
    shared = {
        line
        for lines, bindings in served.items()
        if any(each.voice not in voices for each in bindings)
        for line in lines
    }
    own = {line for lines in served for line in lines} - shared

    def is_replaced(line: Line) -> bool:
        return voice_key(line) in voices or (voice_key(line) is None and line in own)

    written = section.written
    lines = [*written.lines_of(syntax.Notes, syntax.Follow, syntax.Lyrics), *written.exceptions]
    gone = sorted(filter(is_replaced, lines), key=lambda line: line.offset)
    last = last_statement(section)
    if rows and last in gone:
        gone.remove(last)
        yield replace_statement(analysis, last, *aligned(rows, last))
    elif rows:
        yield insert_after(analysis, last, *aligned(rows, last), indented=False)
    yield from (remove(analysis, line) for line in gone)


def _rows(
    layout: NoteLayout, playing: WorkingPlaying, voice: str, notes: WorkingNotes
) -> Iterator[Row]:
    """A voice's lines, with its pickup and with a `-` for what is held in."""
    start, section = playing.start, playing.section
    pickup = [note for note in notes if note.home == start and note.end <= start]
    inside = [at for at in during(notes, start, playing.end) if at.home <= start]
    own = [
        note._replace(onset=note.onset - start, end=min(note.end, playing.end) - start)
        for note in (*pickup, *inside)
        if note.home == start or note.onset >= start
    ]
    held = [note for note in inside if note.home < start and note.onset < start]
    own[:0] = [at._replace(onset=ZERO, end=at.end - start, held_in=True) for at in held]
    if own:
        piece = FormPiece((playing,), tuple(range(section.length)))
        writer = writer_of(piece, section.parts.get(voice), own)
        edges = [*_line_starts(own), playing.end - start]
        for first, end in pairwise(edges):
            body = writer.items(first, end, attach_all=True)
            if not first and own[0].onset < 0:
                body = f"{writer.pickup(attach_all=True)} {body}"
            yield layout.name_of(voice), body


def _line_starts(notes: WorkingNotes) -> list[Fraction]:
    """The downbeat, and the beats at which phrases start. New words will break their lines so."""
    starts = [ZERO]
    for before, note in pairwise(notes):
        length, is_on_grid = note.onset - starts[-1], note.onset.denominator in (1, 2, 4)
        is_due = before.end < note.onset or (length >= _LONGEST_LINE and not note.is_slur)
        if is_on_grid and is_due and length >= _SHORTEST_LINE:
            starts.append(note.onset)
    return starts
