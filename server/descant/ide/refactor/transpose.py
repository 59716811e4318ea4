"""Transposes the song, a section or the selection."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from descant.edit.proof import proved
from descant.ide.refactor import spelling
from descant.ide.refactor.modulation import Modulation, retransposed
from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.pitch_proof import Movement, moved_as_meant
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    PITCHED,
    notes_of,
    pitch_of,
)
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.chord_symbols import chord_of, split_root
from descant.score.model import Note
from descant.score.pitch import Key, Pitch
from descant.score.spelling import on_fifths, root_in
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span

_INTERVALS = {"up a semitone": 1, "down a semitone": -1, "up an octave": 12, "down an octave": -12}


def transpose_song(song: Analysis, semitones: int) -> list[Edit]:
    """Rewrite the pitches, letter chords and keys. Degrees and Roman numerals go with the key."""
    if not song.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    if not semitones:
        return []
    _refuse_doubtful_b(song, song.lines)
    meant = Movement(lambda _: semitones, lambda _: semitones, lambda _: semitones)
    return _proved(song, Modulation(song, set(song.sections), semitones).edits(), meant)


def transpose_section(song: Analysis, heading_offset: int, semitones: int) -> list[Edit]:
    """Move the section at an offset, with the later ones that copy it. The rest sound as before.

    Its notes are rewritten, unless others sing them too (it is itself a copy, or shares a
    phrase): then it gets a `transpose:` line.
    """
    if not song.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    section = song.section_at(heading_offset)
    if section not in song.played_sections:
        raise DescantError("there is no section here")
    if not semitones:
        return []
    family = song.with_copies(section)
    meant = _movement_of(song, family, semitones)
    if section.source is None:
        try:
            _refuse_doubtful_b(song, [line for at in family for line in song.sounded_in(at)])
            return _proved(song, Modulation(song, family, semitones).edits(), meant)
        except DescantError:
            shares = any(
                set(song.sections_sounding(line)) - family for line in song.sounded_in(section)
            )
            if section.written.heading is None or not shares:
                raise
    return _proved(song, retransposed(song, dict.fromkeys(family, semitones)), meant)


def offers(place: Place) -> Iterator[Refactoring]:
    song, line = place.analysis, place.lines[0]
    if not song.score.sections:
        return
    has_notes = any(_notes(place))
    if has_notes or any(_chords(place)):
        what = (
            "the selection" if not place.is_cursor else "this note" if has_notes else "this chord"
        )
        for name, semitones in _INTERVALS.items():
            if has_notes or semitones % 12:
                edits = partial(_transpose_selection, place, semitones)
                yield Refactoring(f"Transpose {what} {name}", "rewrite", edits)
    if len(place.lines) == 1 and isinstance(line.statement, syntax.Heading):
        section = place.analysis.section_at(line.offset)
        copied = any(other.source is section for other in place.analysis.sections)
        what = "this section and its copies" if copied else "this section"
        for name, semitones in _intervals_for(place.analysis.sounded_in(section)):
            edits = partial(transpose_section, song, line.offset, semitones)
            yield Refactoring(f"Transpose {what} {name}", "rewrite", edits)
    if place.is_about_the_song:
        for name, semitones in _intervals_for(song.lines):
            edits = partial(transpose_song, song, semitones)
            yield Refactoring(f"Transpose the song {name}", "rewrite", edits)


def _intervals_for(lines: Sequence[Line]) -> list[tuple[str, int]]:
    """Chords have no octave."""
    if any(any(notes_of(line, *PITCHED)) for line in lines):
        return list(_INTERVALS.items())
    has_chords = any(type(line.statement) is syntax.Chords for line in lines)
    return [(name, size) for name, size in _INTERVALS.items() if has_chords and size % 12]


def _notes(place: Place) -> Iterator[tuple[Line, syntax.NoteItem]]:
    for line in place.lines:
        yield from ((line, note) for note in place.notes(line, *PITCHED))


def _chords(place: Place) -> Iterator[tuple[Line, syntax.Word]]:
    for line in place.lines:
        for item in line.statement.items if isinstance(line.statement, syntax.Chords) else ():
            if (
                type(item) is syntax.Timed
                and place.touches(line.span(item))
                and spelling.is_letter(split_root(item.value.text)[0])
            ):
                yield line, item.value


def _transpose_selection(place: Place, semitones: int) -> list[Edit]:
    song = place.analysis
    _refuse_doubtful_b(place.analysis, place.lines, place)
    edits = []
    moved: set[Span] = set()
    for line, note in _notes(place):
        key = _home_key(song, line)
        pitch = _moved_within(key, pitch_of(note, key), semitones)
        if note.sound.pitch:
            text = spelling.as_letter(pitch)
        else:
            text = spelling.as_degree(pitch, key, spelling.has_letters(line))
        edits.append(spelling.repitched(line, note, text))
        moved.add(line.span(note))
    for line, symbol in _chords(place):
        root = Pitch.spelled(split_root(symbol.text)[0], 4)
        key = _home_key(song, line)
        if chord := chord_of(symbol.text, key):
            new = root_in(key, chord.transposed(semitones)).in_octave_of(root.midi + semitones)
            edits += spelling.moved_chord(line, symbol, semitones, new.step - root.step)
        moved.add(line.span(symbol))

    # A `-` among chords goes on with the chord before it.
    chords = {}
    last = 0
    for change in place.analysis.score.chords:
        if place.analysis.index.text[change.span.start : change.span.end] not in ("-", "/"):
            last = semitones if change.span in moved else 0
        chords[change.onset] = last
    meant = Movement(
        lambda note: semitones if note.span in moved else 0,
        lambda change: chords[change.onset],
        lambda _: 0,
        keeps_key=True,
    )
    return _proved(song, edits, meant)


def _home_key(song: Analysis, line: Line) -> Key:
    return song.sections_sounding(line)[0].reading.key


def _moved_within(key: Key, pitch: Pitch, semitones: int) -> Pitch:
    if semitones % 12 == 0:
        return pitch.in_octave_of(pitch.midi + semitones)
    # Outside the key, a sharp going up and a flat going down.
    return on_fifths(pitch.midi + semitones, key, 4 if semitones > 0 else -4)


def _movement_of(song: Analysis, family: set[AnalysedSection], semitones: int) -> Movement:
    """Everything that some sections play moves, and nothing else."""
    played = song.score.sections
    starts = [section.start for section in played]
    headings = {section.written.span for section in family}

    def shift_at(beat: Fraction) -> int:
        playing = played[max(bisect_right(starts, beat) - 1, 0)]
        return semitones if playing.span in headings else 0

    def of_note(note: Note) -> int:
        return semitones if song.section_of(note) in family else 0

    return Movement(of_note, lambda change: shift_at(change.onset), lambda at: shift_at(at.start))


def _refuse_doubtful_b(song: Analysis, lines: Iterable[Line], within: Place | None = None) -> None:
    """Moved as a degree and put right afterwards, such a note would be left in the old key."""
    numbers = {song.index.locate(line.offset)[0] for line in lines}
    for found in song.diagnostics:
        span = found.primary.span
        number = song.index.locate(span.start)[0]
        if found.code == "flat-or-b" and number in numbers and (not within or within.touches(span)):
            written = song.index.text[span.start : span.end]
            raise DescantError(
                f"`{written}` on line {number + 1} may be the note B or a flat degree; "
                "put that right first"
            )


def _proved(song: Analysis, edits: Iterable[Edit], meant: Movement) -> list[Edit]:
    otherwise = "some notes or chords are sung in two keys, and would not move alike in both"
    return proved(song, edits, otherwise, partial(moved_as_meant, song, meant))
