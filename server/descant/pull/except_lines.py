"""Reads what a text's `except` lines do, and writes those that a pull needs, and no more."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from descant.edit.lines import insert_after, last_statement, remove, replace_statement
from descant.language.notes import LaidNote
from descant.language.parse.nodes import beat_of, exception_of, position_text
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.notate.values import exact_number, options_text
from descant.pull.layout import NoteLayout, WorkingNote, WorkingPlaying, by_onset, sound_alike
from descant.pull.marks import ORNAMENTS
from descant.pull.note_text import BARS_TO_A_LINE, ItemWriter, SilentMark, head_of
from descant.score.model import NO_WORDS
from descant.score.options import NO_OPTIONS, NoteOptions, switched_off
from descant.score.pitch import LETTERS
from descant.score.sums import minus
from descant.score.time import ZERO, Fraction
from descant.source.grouping import grouped, rows_while
from descant.source.text import Edit
from descant.source.wording import ordinal

# A voice, the downbeat of the playing, the note's onset, and whether the note is written.
_Key = tuple[str, Fraction, Fraction, bool]
# Where an `except` line starts, from its section's downbeat, and its text.
_Statement = tuple[Fraction, str]
# On one line.
_MOST_REMOVED = 16


class WrittenAndSung(NamedTuple):
    """A note as it is written and as it is sung. None is a note that is added, or removed."""

    written: WorkingNote | None
    sung: WorkingNote | None

    @property
    def note(self) -> WorkingNote:
        """The note by which the pair is placed."""
        note = self.written or self.sung
        assert note
        return note


Changes = Sequence[WrittenAndSung]


class _AppliedException(NamedTuple):
    """What one `except` line does in one playing."""

    line: Line
    voice: str
    # None if it has lost its notes.
    changes: Changes | None
    # It says truly how its notes are written, and changes each of them.
    is_sound: bool


def _applied_exceptions(layout: NoteLayout) -> Iterator[_AppliedException]:
    if not layout.analysis.outline.has_exceptions:
        return
    playings = {(each.section.written, each.time): each for each in layout.playings}
    for section in (each.section for each in layout.playings if each.time == 1):
        for time, voice, lines in section.exceptions_by_turn():
            playing = playings[section.written, time]
            by_laid_note = {_whole(note): note for note in layout.notes_in(voice, playing)}
            laid_notes = list(by_laid_note)
            for line in lines:
                effect = section.effect_of(line, laid_notes)
                if effect is None:
                    yield _AppliedException(line, voice, None, is_sound=False)
                    continue
                changes = [
                    _change(layout, playing, by_laid_note[old] if old else None, new)
                    for old, new in effect.changes
                ]
                is_idle = any(sound_alike(*change) for change in changes)
                yield _AppliedException(line, voice, changes, not effect.is_stale and not is_idle)


def _whole(note: WorkingNote) -> LaidNote:
    """A note's laid note, lengthened by any ties that hold it on."""
    assert note.laid
    return note.laid.ending_at(minus(note.end, note.home))


def _change(
    layout: NoteLayout, playing: WorkingPlaying, written: WorkingNote | None, new: LaidNote | None
) -> WrittenAndSung:
    if new is None:
        return WrittenAndSung(written, None)
    sung = layout.note_of(new, playing, written.number if written else 0)
    if written is None:
        return WrittenAndSung(None, sung._replace(is_added=True))
    return WrittenAndSung(written, sung._replace(attached=written.attached))


def sung_notes(layout: NoteLayout) -> dict[str, list[WorkingNote]]:
    """Each voice's notes after the exceptions. Added ones are numbered on from the written."""
    sung = {voice: list[WorkingNote | None](notes) for voice, notes in layout.notes.items()}
    for applied in _applied_exceptions(layout):
        notes = sung[applied.voice]
        for old, new in applied.changes or ():
            if old:
                notes[old.number] = new
            elif new:
                notes.append(new._replace(number=len(notes)))
    return {voice: by_onset(filter(None, notes)) for voice, notes in sung.items()}


def exception_edits(
    layout: NoteLayout, wanted: Mapping[str, Changes], left_unsound: Collection[str]
) -> list[Edit]:
    """Keep, rewrite, remove and add `except` lines, so that the wanted notes are sung.

    `wanted` has each written note and each added one, by voice. `left_unsound` are the lines, as
    typed, that the user had left idle or warned of. They are not mended for that alone.
    """
    changes = {_key(voice, change): change for voice in wanted for change in wanted[voice]}
    by_line = grouped(_applied_exceptions(layout), lambda applied: applied.line)

    kept: set[Line] = set()
    stated: set[_Key] = set()
    for line, found in by_line.items():
        is_sound = line.typed in left_unsound or all(each.is_sound for each in found)
        if is_sound and all(_is_wanted(each, changes) for each in found):
            kept.add(line)
            stated |= {_key(each.voice, change) for each in found for change in each.changes or ()}

    unstated: dict[tuple[str, Fraction], list[WrittenAndSung]] = {}
    for key, change in changes.items():
        voice, *_ = key
        if key not in stated and (_restates(change) or not sound_alike(*change)):
            unstated.setdefault((voice, change.note.home), []).append(change)
    return [
        edit
        for _, playings in groupby(layout.playings, lambda playing: playing.section.written)
        for edit in _section_edits(layout, list(playings), unstated, kept)
    ]


def _key(voice: str, change: WrittenAndSung) -> _Key:
    note = change.note
    return voice, note.home, note.onset, change.written is not None


def _restates(change: WrittenAndSung) -> bool:
    return change.sung is not None and change.sung.restated != NO_OPTIONS


def _states_a_lost_option(applied: WrittenAndSung, wanted: WrittenAndSung) -> bool:
    sources = applied.sung.laid.sources if applied.sung and applied.sung.laid else None
    return bool(sources and wanted.sung and sources.excepted.only(wanted.sung.lost).stated())


def _is_wanted(applied: _AppliedException, changes: Mapping[_Key, WrittenAndSung]) -> bool:
    return applied.changes is not None and all(
        (wanted := changes.get(_key(applied.voice, change))) is not None
        and sound_alike(change.sung, wanted.sung)
        and not _restates(wanted)
        and not _states_a_lost_option(change, wanted)
        for change in applied.changes
    )


def _section_edits(
    layout: NoteLayout,
    playings: Sequence[WorkingPlaying],
    unstated: Mapping[tuple[str, Fraction], Changes],
    kept: Collection[Line],
) -> Iterator[Edit]:
    """Bring one section's `except` lines up to date: rewrite, remove and add them."""
    section = playings[0].section
    # A line that is written again keeps its place, and its comment.
    outdated: dict[tuple[str, Fraction], list[Line]] = {}
    for line in section.written.exceptions:
        if line not in kept:
            exception = exception_of(line)
            start = beat_of(exception.position, section.bars)
            outdated.setdefault((name_key(exception.voice.text), start), []).append(line)

    new = []
    for voice in layout.notes:
        changes = [(each, unstated.get((voice, each.start), ())) for each in playings]
        for start, text in _exception_statements(layout.name_of(voice), changes):
            if lines := outdated.get((voice, start)):
                yield replace_statement(layout.analysis, lines.pop(0), text)
            else:
                new.append(text)
    yield from (remove(layout.analysis, line) for lines in outdated.values() for line in lines)
    if new:
        yield insert_after(layout.analysis, last_statement(section), *new)


def unsound_lines(layout: NoteLayout) -> set[str]:
    """The `except` lines, as typed, that are stale or change nothing."""
    return {each.line.typed for each in _applied_exceptions(layout) if not each.is_sound}


class _ArrowSides(NamedTuple):
    """What stands before and after the `->` for one note."""

    old: str
    new: str
    shift: Fraction


def _exception_statements(
    name: str, playings: Sequence[tuple[WorkingPlaying, Changes]]
) -> list[_Statement]:
    """The lines that state one voice's changes in the playings of a section.

    Each playing has its changes in order. One that is made in all of them is stated once.
    """
    summaries = [[_summary(change, playing) for change in changes] for playing, changes in playings]
    always = set(summaries[0]).intersection(*summaries[1:])
    found: list[_Statement] = []
    for (playing, changes), summed_up in zip(playings, summaries, strict=True):
        pairs = list(zip(changes, summed_up, strict=True))
        if playing.time == 1:
            shared = [change for change, summary in pairs if summary in always]
            found += _statements(name, playing, shared, "")
        own = [change for change, summary in pairs if summary not in always]
        found += _statements(name, playing, own, f" {ordinal(playing.time)} time")
    return sorted(found, key=itemgetter(0))


def _summary(change: WrittenAndSung, playing: WorkingPlaying) -> object:
    """A value that is equal for changes that one line can state for several playings."""
    note = change.note
    onset = note.onset - playing.start
    if change.written:
        return onset, _sides(change, playing, in_letters=True)
    return onset, note.end - playing.start, note.pitch, note.options, note.sings


def _statements(
    name: str, playing: WorkingPlaying, changes: Changes, time: str
) -> Iterator[_Statement]:
    additions = [change for change in changes if not change.written]
    others = [change for change in changes if change.written]
    for run in (*_runs(additions, playing), *_runs(others, playing)):
        start = run[0].note.onset - playing.start
        # Among letters, a degree such as `b3` would be taken for a slip.
        in_letters = any(_takes_a_letter(change, playing) for change in run)
        write = _changes_text if run[0].written else _additions_text
        position = position_text(start, playing.bars)
        yield start, f"except {name}{position}{time}: {write(run, playing, in_letters)}"


def _takes_a_letter(change: WrittenAndSung, playing: WorkingPlaying) -> bool:
    notes = [change.note, _repitched(change.note, change.sung)] if change.sung else [change.note]
    return any(head_of(note, playing)[0] in LETTERS for note in notes)


def _repitched(written: WorkingNote, sung: WorkingNote) -> WorkingNote:
    """A written note at the sung pitch. An `x` has no other pitch, so it becomes a letter."""
    is_letter = written.kind is SoundKind.RAP and sung.pitch != written.pitch
    return written._replace(pitch=sung.pitch, kind=SoundKind.PITCH if is_letter else written.kind)


def _runs(changes: Changes, playing: WorkingPlaying) -> list[list[WrittenAndSung]]:
    """Group changes into those that share a line."""
    return rows_while(changes, lambda run, change: _goes_on(run, change, playing))


def _goes_on(run: Changes, change: WrittenAndSung, playing: WorkingPlaying) -> bool:
    """Whether a change reads well on the line of those before it."""
    first, last, note = run[0].note, run[-1].note, change.note
    bars = playing.bars
    bars_on = bars.at(note.onset - playing.start) - bars.at(first.onset - playing.start)
    if change.written is None:
        return bars_on < BARS_TO_A_LINE and note.onset - last.end < bars.length(0)
    if note.number != last.number + 1:
        return False
    if change.sung is None and all(each.sung is None for each in run):
        return len(run) < _MOST_REMOVED
    before, sides = (_sides(each, playing, in_letters=True) for each in (run[-1], change))
    moves_alike = before.shift == sides.shift and bool(before.new) == bool(sides.new)
    is_in_word = last.sings.joins_next or note.sings.joins_previous
    return moves_alike and (not bars_on or (bars_on == 1 and is_in_word))


def _additions_text(run: Changes, playing: WorkingPlaying, in_letters: bool) -> str:
    notes = [_as_stated(change.note, in_letters) for change in run]
    ties = [
        SilentMark(note.fermata_from, note.end, note.options.only(["fermata"]))
        for note in notes
        if note.fermata_from is not None and note.options.fermata
    ]
    items = ItemWriter(playing, notes, ties).items(notes[0].onset, notes[-1].end, attach_all=True)
    return f"r -> {items.removesuffix(' |')}"


def _changes_text(run: Changes, playing: WorkingPlaying, in_letters: bool) -> str:
    sides = [_sides(change, playing, in_letters) for change in run]
    new = [each.new for each in sides if each.new]
    if all(change.sung is None for change in run):
        new = ["r"]
    if sides[0].shift:
        start = run[0].note.onset + sides[0].shift - playing.start
        new.append(position_text(start, playing.bars))
    return " ".join([*(each.old for each in sides), "->", *new])


def _as_stated(note: WorkingNote, in_letters: bool) -> WorkingNote:
    is_degree = note.kind is SoundKind.DEGREE
    return note._replace(kind=SoundKind.PITCH) if in_letters and is_degree else note


def _sides(change: WrittenAndSung, playing: WorkingPlaying, in_letters: bool) -> _ArrowSides:
    written, sung = _as_stated(change.note, in_letters), change.sung
    head = head_of(written, playing)
    if sung is None:
        return _ArrowSides(head, "r", ZERO)
    old, new = head, ""
    if sung.pitch != written.pitch:
        new = head_of(_repitched(written, sung), playing)
    if sung.end - sung.onset != written.end - written.onset:
        old += f":{exact_number(written.end - written.onset)}"
        new += f":{exact_number(sung.end - sung.onset)}"
    if sung.sings != written.sings:
        if written.syllable:
            # A word tells its note well enough, and leaves the pitch free to change unremarked.
            old = ("" if sung.music == written.music else old) + f"={written.syllable.text}"
        new += f"={sung.syllable.on_a_note if sung.syllable else NO_WORDS}"
    new += options_text(sung.restated.over(_stated_over(written.options, sung.options)))
    return _ArrowSides(old, new, sung.onset - written.onset)


def _stated_over(written: NoteOptions, sung: NoteOptions) -> NoteOptions:
    """The options that turn a note's written ones into those that are sung."""
    old, new = written.stated(), sung.stated()
    gone = {name: switched_off(name) for name in ORNAMENTS if old.get(name) and name not in new}
    return NoteOptions.of(
        {name: each for name, each in new.items() if each != old.get(name)} | gone
    )
