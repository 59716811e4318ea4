"""Gives some notes an option: on their word, on the note itself, or else in an `except` line.

A word or a note is marked only if all who sing it are meant, since copies and voices share them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from descant.edit.aimed.asked import Change, rule_of
from descant.edit.aimed.repeats import written_out
from descant.edit.aimed.sung import NoteKey, SungNote, SungSong
from descant.edit.lines import insert_after, last_statement, remove
from descant.edit.options import typed_options, with_option
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of, full_end, position_text
from descant.language.parse.syntax import Line
from descant.language.sung_words import reach_of_words
from descant.notate.values import braces
from descant.score.options import AT_THE_END, AT_THE_START, switched_off
from descant.score.parameters import parameter_of
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped, rows_while
from descant.source.text import Edit
from descant.source.wording import ordinal

_DECIMALS = 4


class _Holder(NamedTuple):
    """A place for a `{…}`: those that it has, or else the column at which they would stand."""

    line: Line
    block: syntax.Options | None
    end: int

    def states(self, name: str) -> bool:
        return name.lower() in typed_options(self.line, self.block)

    def with_value(self, name: str, value: Any) -> Edit:
        """Give it an option, or with None take that away."""
        own = typed_options(self.line, self.block)
        option = "" if value is None else str(Change(name, "set", value))
        if self.block and self.states(name):
            kept = filter(None, (own | {name.lower(): option}).values())
            return Edit(self.line.span(self.block), braces(kept))
        return with_option(self.line, self.block, self.end, option)


# The notes that each place's options would be for, each time that it is sung.
_Reaches = dict[_Holder, list[Sequence[SungNote]]]


def with_note_marks(song: SungSong, keys: Collection[NoteKey], change: Change) -> SungSong:
    """Change an option of some notes. Raises DescantError if that can't be written."""
    marker = _Marker(song, keys, change)
    if not marker.pending(song):
        return song
    for on_words in (True, False):
        with suppress(DescantError):
            return marker.finished(song.edited(marker.in_place(on_words)))
    return marker.finished(song)


def value_of(song: SungSong, note: SungNote, name: str) -> Any:
    """An option of a note, or the value that means the same as having none."""
    return note.note.options.stated().get(name, _unmarked(song, note.voice, name))


def _unmarked(song: SungSong, voice: str, name: str) -> Any:
    if name == "vibrato":
        default = song.analysis.outline.voices[voice].defaults.vibrato
        return 1.0 if default is None else default
    if name == "detune":
        return 0
    is_level = Change(name, "remove").has_a_curve
    return float(parameter_of(name).default) if is_level else switched_off(name)


class _Marker:
    def __init__(self, song: SungSong, keys: Collection[NoteKey], change: Change) -> None:
        self._song = song
        self._name = change.name
        self._removes = change.kind == "remove"
        notes = [song.note_at(key) for key in keys]
        self._wanted = {note.key: self._changed(note, change) for note in notes}
        # A following voice takes the options of its model's notes, whether or not it is meant.
        models = {(at.voice, at.playing.number, (at.written or at.laid).span) for at in notes}
        self._following = {
            at.key
            for at in song.every_note()
            if (at.model, at.playing.number, (at.written or at.laid).span) in models
        } - set(keys)

    def _changed(self, note: SungNote, change: Change) -> Any:
        if change.kind == "set":
            return change.value
        if change.kind == "remove":
            return _unmarked(self._song, note.voice, change.name)
        rule = rule_of(change.name)
        value = rule.in_range(value_of(self._song, note, change.name) + change.value)
        return round(value) if rule.kind == "whole" else round(float(value), _DECIMALS)

    def pending(self, song: SungSong) -> list[SungNote]:
        """The notes that are not yet as they are wanted."""
        notes = map(song.note_at, sorted(self._wanted))
        return [at for at in notes if value_of(song, at, self._name) != self._wanted[at.key]]

    def in_place(self, on_words: bool) -> Iterator[Edit]:
        """Mark the words, and then the notes, that are sung only where the mark is wanted."""
        song, name = self._song, self._name
        words = _words(song, name) if on_words else {}
        notes = _written_notes(song)
        waiting = {note.key for note in self.pending(song)}
        if self._removes:
            yield from self._removals(words | notes, waiting)
            return
        # An exception's options outrank a word's, and a word's those of its notes.
        for holder, singings in _exceptions(song).items():
            if holder.states(name):
                waiting -= {note.key for each in singings for note in each}
        for holder, singings in (*words.items(), *notes.items()):
            reached = [note for each in singings for note in each]
            keys = {note.key for note in reached}
            value = self._value_for(reached)
            has_own = any(at.laid.options.only([name]).stated() for at in reached)
            hides_notes = holder in words and has_own and not holder.states(name)
            if keys & waiting and value is not None and not hides_notes:
                yield holder.with_value(name, value)
                waiting -= keys
            elif holder.states(name):
                waiting -= keys

    def _value_for(self, notes: Sequence[SungNote]) -> Any:
        """The value that all these notes are to have. None if they differ, or one is not meant."""
        values = {self._wanted.get(at.key) for at in notes if at.key not in self._following}
        return values.pop() if len(values) == 1 else None

    def _removals(self, places: _Reaches, waiting: set[NoteKey]) -> Iterator[Edit]:
        def is_outdated(holder: _Holder, singings: list[Sequence[SungNote]]) -> bool:
            reached = [note for each in singings for note in each]
            is_waited_for = any(note.key in waiting for note in reached)
            is_meant = self._value_for(reached) is not None
            return holder.states(self._name) and is_waited_for and is_meant

        for holder, singings in places.items():
            if is_outdated(holder, singings):
                yield holder.with_value(self._name, None)
        outdated = [at for at, sung in _exceptions(self._song).items() if is_outdated(at, sung)]
        for line, holders in grouped(outdated, lambda holder: holder.line).items():
            statement = exception_of(line)
            edits = [holder.with_value(self._name, None) for holder in holders]
            gone = {edit.span for edit in edits if not edit.text}
            emptied = [at for at in statement.new if line.between(at.start, at.end) in gone]
            # The notes of a line are paired in order, so none may be left with nothing stated.
            if not emptied:
                yield from edits
            elif len(emptied) == len(statement.new) and not statement.moved_to:
                yield remove(self._song.analysis, line)

    def finished(self, song: SungSong) -> SungSong:
        """Add the exceptions that a song still needs, and check all its notes' options."""
        while shared := self._shared_exception(song):
            song = written_out(song, shared.playing.section)
        song = song.edited(self._exception_edits(song))
        if missing := self.pending(song):
            raise DescantError(_why_not(song, missing[0], self._name))
        for old, new in zip(self._song.every_note(), song.every_note(), strict=True):
            had, has = (note.note.options.stated() for note in (old, new))
            if old.key in self._wanted or old.key in self._following:
                had[self._name] = has[self._name] = None
            if had != has:
                raise DescantError("other notes would change too")
        return song

    def _shared_exception(self, song: SungSong) -> SungNote | None:
        """A note to be marked, whose `except` line also serves a playing that is not."""
        waiting = {note.key for note in self.pending(song)}
        for singings in _exceptions(song).values():
            notes = [note for [note] in singings]
            differs = len({self._wanted.get(note.key) for note in notes}) > 1
            if differs and any(note.key in waiting for note in notes):
                return notes[0]
        return None

    def _exception_edits(self, song: SungSong) -> Iterator[Edit]:
        pending = self.pending(song)
        held = {_in_its_exception(song, note): note for note in pending if note.exception}
        for holder, note in held.items():
            if holder:
                yield holder.with_value(self._name, self._wanted[note.key])
        plain = [note for note in pending if not note.exception]
        for section, notes in grouped(plain, lambda note: note.playing.section).items():
            times: dict[tuple[str, str], list[int]] = {}
            for run in rows_while(notes, _shares_a_line):
                statement = _statement(song, run, self._name, self._wanted)
                times.setdefault(statement, []).append(run[0].playing.time)
            rows = []
            for (label, body), own in times.items():
                always = len(own) == len(section.playings)
                turns = [""] if always else [f" {ordinal(time)} time" for time in own]
                rows += [f"{label}{turn}: {body}" for turn in turns]
            yield insert_after(song.analysis, last_statement(section), *rows)


def _words(song: SungSong, name: str) -> _Reaches:
    """The words of `lyrics:` lines. Among kana, the one that serves the most notes comes first."""
    found: _Reaches = {}
    for notes in song.notes.values():
        for word, row in reach_of_words([note.laid for note in notes]):
            if holder := _after_word(notes[word.start : word.stop], name):
                reached = notes[row.start : row.stop]
                ends = reached[:1] if name in AT_THE_START else reached[-1:]
                is_ornament = name in (*AT_THE_START, *AT_THE_END)
                found.setdefault(holder, []).append(ends if is_ornament else reached)
    return found if name in AT_THE_START else dict(reversed(found.items()))


def _after_word(notes: Sequence[SungNote], name: str) -> _Holder | None:
    written = [
        (line, syllable)
        for note in notes
        if (line := note.laid.words) and (syllable := note.laid.syllable)
    ]
    marked = [(line, at) for line, at in written if at.marks and at.marks.options]
    choices = marked or [(line, at) for line, at in written if not at.is_sign]
    if not choices or not isinstance(choices[-1][0].statement, syntax.Lyrics):
        return None
    line, syllable = choices[-1]
    parts = [(line, at) for line, at in written if not at.is_sign]
    is_stated = any(at.marks and name in typed_options(own, at.marks.options) for own, at in marked)
    if name in (*AT_THE_START, *AT_THE_END) and _is_written_apart(parts) and not is_stated:
        # An ornament is the whole word's, but it reads as that of the part that it follows.
        line, syllable = parts[0 if name in AT_THE_START else -1]
    if syllable.marks:
        return _Holder(line, syllable.marks.options, syllable.marks.end)
    ends_a_reading = syllable.is_unspaced and line.plain.text.startswith(")", syllable.end)
    return _Holder(line, None, syllable.end + ends_a_reading)


def _is_written_apart(parts: Sequence[tuple[Line, syntax.Syllable]]) -> bool:
    """Whether spaces part a word's syllables on a `lyrics:` line, as in `po -ppy`."""
    return len(parts) > 1 and all(
        isinstance(line.statement, syntax.Lyrics) and not (at.joins_next or at.is_unspaced)
        for line, at in parts
    )


def _written_notes(song: SungSong) -> _Reaches:
    found: _Reaches = {}
    for note in song.every_note():
        if note.written and (holder := _on_note(song, note.written.span.start)):
            found.setdefault(holder, []).append([note])
    return found


def _on_note(song: SungSong, offset: int) -> _Holder | None:
    if offset not in song.analysis.written_notes:
        return None
    line, item = song.analysis.written_notes[offset]
    return _Holder(line, item.options, full_end(item))


def _exceptions(song: SungSong) -> _Reaches:
    found: _Reaches = {}
    for note in song.every_note():
        if holder := _in_its_exception(song, note):
            found.setdefault(holder, []).append([note])
    return found


def _in_its_exception(song: SungSong, note: SungNote) -> _Holder | None:
    if not note.exception:
        return None
    if not note.written:
        return _on_note(song, note.laid.span.start)
    line, place = note.exception
    statement = exception_of(line)
    if place < len(statement.new):
        return _Holder(line, statement.new[place].options, statement.new[place].end)
    if statement.moved_to and len(statement.old) <= 1:
        return _Holder(line, None, statement.moved_to.start)
    return None


def _shares_a_line(run: Sequence[SungNote], note: SungNote) -> bool:
    last, bars = run[-1], note.playing.section.bars
    is_next = note.key[:2] == last.key[:2] and note.laid.onset == last.laid.end
    return is_next and bars.at(note.laid.onset) == bars.at(last.laid.onset)


def _statement(
    song: SungSong, run: Sequence[SungNote], name: str, wanted: Mapping[NoteKey, Any]
) -> tuple[str, str]:
    """What stands before an exception's `2nd time`, and after its colon."""
    first = run[0]
    position = position_text(first.laid.onset, first.playing.section.bars)
    old = " ".join(map(_checked, run))
    new = " ".join(braces([str(Change(name, "set", wanted[note.key]))]) for note in run)
    return f"except {song.name_of(first.voice)}{position}", f"{old} -> {new}"


def _checked(note: SungNote) -> str:
    """Name a note by its syllable, which shows what is meant, or else by its pitch."""
    syllable = note.laid.syllable
    if syllable and syllable.text.replace("'", "").isalpha() and not syllable.is_sign:
        return f"={syllable.text}{'-' if syllable.joins_next else ''}"
    return str(note.laid.pitch)


def _why_not(song: SungSong, note: SungNote, name: str) -> str:
    idle = [found.message for found in song.analysis.diagnostics if found.code == "idle-mark"]
    reason = next((message for message in idle if name in message), None)
    return reason.rstrip(".") if reason else f"{note.note.lyric!r} can't take `{name}`"
