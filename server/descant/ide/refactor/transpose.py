"""Transposes the song, a section or the selection."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from descant.ide.refactor import spelling
from descant.ide.refactor.modulation import Modulation, retransposed
from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.pitch_proof import Movement, moved_as_meant
from descant.ide.refactor.proof import proved
from descant.ide.refactor.sheet import Sheet
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    PITCHED,
    is_bar_line,
    is_pickup,
    notes_of,
    pitch_of,
    tune_of,
)
from descant.language.parse.syntax import Line
from descant.language.unfold.outlining import WrittenSection
from descant.score.chord_symbols import chord_of, split_root
from descant.score.model import Note
from descant.score.pitch import Key, Pitch
from descant.score.spelling import on_fifths, root_in
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span

_INTERVALS = {"up a semitone": 1, "down a semitone": -1, "up an octave": 12, "down an octave": -12}


def transpose_song(analysis: Analysis, semitones: int) -> list[Edit]:
    """Rewrite the pitches, letter chords and keys. Degrees and Roman numerals go with the key."""
    sheet = Sheet(analysis)
    if not analysis.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    if not semitones:
        return []
    _refuse_doubtful_b(analysis, analysis.lines)
    meant = Movement(lambda _: semitones, lambda _: semitones, lambda _: semitones)
    return _proved(sheet, Modulation(sheet, set(sheet.sections), semitones).edits(), meant)


def transpose_section(analysis: Analysis, heading_offset: int, semitones: int) -> list[Edit]:
    """Move the section at an offset, with the later ones that copy it. The rest sound as before.

    Its notes are rewritten, unless others sing them too (it is itself a copy, or shares a
    phrase): then it gets a `transpose:` line.
    """
    sheet = Sheet(analysis)
    if not analysis.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    section = sheet.section_of(sheet.line_at(heading_offset))
    if section not in sheet.outline.sections:
        raise DescantError("there is no section here")
    if not semitones:
        return []
    family = sheet.with_copies(section)
    meant = _movement_of(sheet, family, semitones)
    if section.source is None:
        try:
            _refuse_doubtful_b(analysis, [line for at in family for line in sheet.sounded[at]])
            return _proved(sheet, Modulation(sheet, family, semitones).edits(), meant)
        except DescantError:
            shares = any(set(sheet.readers(line)) - family for line in sheet.sounded[section])
            if section is sheet.outline.opening or not shares:
                raise
    return _proved(sheet, retransposed(sheet, dict.fromkeys(family, semitones)), meant)


def offers(place: Place) -> Iterator[Refactoring]:
    analysis, line = place.analysis, place.lines[0]
    if not analysis.score.sections:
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
        section = place.sheet.section_of(line)
        copied = any(other.source is section for other in place.sheet.sections)
        what = "this section and its copies" if copied else "this section"
        for name, semitones in _intervals_for(place.sheet.sounded[section]):
            edits = partial(transpose_section, analysis, line.offset, semitones)
            yield Refactoring(f"Transpose {what} {name}", "rewrite", edits)
    if place.is_about_the_song:
        for name, semitones in _intervals_for(analysis.lines):
            edits = partial(transpose_song, analysis, semitones)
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
    sheet = place.sheet
    _refuse_doubtful_b(place.analysis, place.lines, place)
    edits = []
    moved: set[Span] = set()
    for line, note in _notes(place):
        key = _home_key(sheet, line)
        pitch = _moved_within(key, pitch_of(note, key), semitones)
        if note.sound.pitch:
            text = spelling.as_letter(pitch)
        else:
            text = spelling.as_degree(pitch, key, spelling.has_letters(line))
        edits.append(spelling.repitched(line, note, text))
        moved.add(line.span(note))
    for line, symbol in _chords(place):
        root = Pitch.spelled(split_root(symbol.text)[0], 4)
        key = _home_key(sheet, line)
        if chord := chord_of(symbol.text, key):
            new = root_in(key, chord.transposed(semitones)).in_octave_of(root.midi + semitones)
            edits += spelling.moved_chord(line, symbol, semitones, new.step - root.step)
        moved.add(line.span(symbol))

    # A `-` among chords goes on with the chord before it.
    chords = {}
    last = 0
    for change in place.analysis.score.chords:
        if place.analysis.index.text[change.span.start : change.span.end] not in ("-", "/"):
            last = semitones * (change.span in moved)
        chords[change.onset] = last
    meant = Movement(
        lambda note: semitones * (note.span in moved),
        lambda change: chords[change.onset],
        lambda _: 0,
        keeps_key=True,
    )
    return _proved(sheet, edits, meant)


def _home_key(sheet: Sheet, line: Line) -> Key:
    return sheet.readings[sheet.readers(line)[0]].key


def _moved_within(key: Key, pitch: Pitch, semitones: int) -> Pitch:
    if semitones % 12 == 0:
        return pitch.in_octave_of(pitch.midi + semitones)
    # Outside the key, a sharp going up and a flat going down.
    return on_fifths(pitch.midi + semitones, key, 4 if semitones > 0 else -4)


def _movement_of(sheet: Sheet, family: set[WrittenSection], semitones: int) -> Movement:
    played = sheet.analysis.score.sections
    starts = [section.start for section in played]
    headings = {section.span for section in family}

    def shift_at(beat: Fraction, ahead: int = 0) -> int:
        index = min(max(bisect_right(starts, beat) - 1 + ahead, 0), len(played) - 1)
        return semitones * (played[index].span in headings)

    def of_note(note: Note) -> int:
        line = sheet.line_at(note.span.start)
        if family.issuperset(sheet.readers(line)):
            return semitones
        if family.isdisjoint(sheet.readers(line)):
            return 0
        # A pickup sounds in the section before its own.
        pickup = pickup_span(line)
        return shift_at(note.onset, ahead=pickup is not None and note.span.start < pickup.end)

    return Movement(of_note, lambda change: shift_at(change.onset), lambda at: shift_at(at.start))


def pickup_span(line: Line) -> Span | None:
    items = tune_of(line)
    if not items or not is_pickup(items[0]):
        return None
    return line.between(items[0].start, next(filter(is_bar_line, items), items[-1]).end)


def _refuse_doubtful_b(
    analysis: Analysis, lines: Iterable[Line], within: Place | None = None
) -> None:
    """Moved as a degree and put right afterwards, such a note would be left in the old key."""
    numbers = {analysis.index.locate(line.offset)[0] for line in lines}
    for found in analysis.diagnostics:
        span = found.primary.span
        number = analysis.index.locate(span.start)[0]
        if found.code == "flat-or-b" and number in numbers and (not within or within.touches(span)):
            written = analysis.index.text[span.start : span.end]
            raise DescantError(
                f"`{written}` on line {number + 1} may be the note B or a flat degree; "
                "put that right first"
            )


def _proved(sheet: Sheet, edits: Iterable[Edit], meant: Movement) -> list[Edit]:
    otherwise = "some notes or chords are sung in two keys, and would not move alike in both"
    return proved(sheet.analysis, edits, otherwise, partial(moved_as_meant, sheet, meant))
