"""Refuses a gesture's text unless the song sings the intended notes, and all else as it did."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from math import floor
from typing import NamedTuple

from descant.edit.proof import keeps_comments
from descant.ide.gestures.ids import written_beats
from descant.ide.gestures.manner import has_words
from descant.ide.gestures.outcomes import Outcome
from descant.ide.gestures.words import holds, spelling, words_in
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.notate.proof import as_reason
from descant.pull.layout import WorkingNote, WorkingNotes
from descant.pull.marks import ORNAMENTS
from descant.pull.proof import keeps_sections, voice_settings
from descant.score.breath_timing import without_breaths
from descant.score.columns import Columns, columns_of
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, Note, Origin, Voice
from descant.score.options import OF_THE_WORD, NoteOptions
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.grouping import unlike_parts
from descant.source.wording import quoted


class Unwritable(DescantError):
    """One way of writing a gesture does not give what was meant."""

    def __init__(self, why: str, advice: str = ". Make this change in the text") -> None:
        super().__init__(f"the song is left as it is, as {why}{advice}")


class Expected(NamedTuple):
    """A note that may differ from what it was."""

    note: WorkingNote
    # The written onset of the note that it was, if any.
    was_at: Fraction | None
    # What it may sing. None is what it sang.
    lyrics: Collection[str] | None
    # The options that follow from its word, which has changed. None is all.
    open_options: Collection[str] | None


class Intention(NamedTuple):
    """What is to differ in one voice."""

    # The written onsets of the notes that go or change.
    gone: Collection[Fraction] = ()
    expected: Sequence[Expected] = ()
    # The notes that it takes from another voice may be whatever their rule now gives.
    follows_freely: bool = False


def intention_of(old: WorkingNotes, outcome: Outcome, is_verbatim: bool) -> Intention:
    if len(old) == len(outcome.notes) and not any(note.changed for note in outcome.notes):
        return Intention()
    before = {note.number: note for note in old}
    old_words, new_words = (_words_by_number(at, is_verbatim) for at in (old, outcome.notes))
    expected = []
    for note in outcome.notes:
        was, word = before.pop(note.number, None), new_words[note.number]
        if was and not note.changed and word == old_words[note.number]:
            continue
        if was is None:
            expected.append(Expected(note, None, word.lyrics_of(note), None))
            continue
        old_word = old_words[note.number]
        is_same = word.syllables == old_word.syllables
        open_options: Collection[str] | None = ()
        if word.numbers != old_word.numbers or note.options != was.options:
            open_options = ORNAMENTS if word.numbers[0] == old_word.numbers[0] else None
        if not is_same and open_options is not None:
            open_options = (*open_options, *OF_THE_WORD)
        if note.sings != was.sings and holds(was.sings) != holds(note.sings):
            open_options = None
        lyrics = None if is_same and note.sings == was.sings else word.lyrics_of(note)
        expected.append(Expected(note, was.onset, lyrics, open_options))
    gone = {note.onset for note in before.values()}
    return Intention(gone | {at.was_at for at in expected if at.was_at is not None}, expected)


class _Word(NamedTuple):
    # Of its notes, with those that hold a vowel.
    numbers: Sequence[int]
    syllables: Sequence[object]
    spelling: str

    def lyrics_of(self, note: WorkingNote) -> set[str]:
        """What one of its notes may sing: its share of the word, or in romaji its own letters."""
        if holds(note.sings):
            return {HOLD_VOWEL}
        is_first = note.number == self.numbers[0]
        own = "-" * (is_first and note.sings.joins_previous) + note.sings.text
        return {own, self.spelling if is_first else NEXT_SYLLABLE}


def _words_by_number(notes: WorkingNotes, is_verbatim: bool) -> dict[int, _Word]:
    starts = {word[0].number: word for word in words_in(notes, is_verbatim)}
    found = {}
    numbers: list[int] = []
    word = _Word(numbers, [], "")
    for note in notes:
        if sung := starts.get(note.number):
            numbers = []
            word = _Word(numbers, [each.sings for each in sung], spelling(sung))
        numbers.append(note.number)
        found[note.number] = word
    return found


def prove(before: Analysis, after: Analysis, intentions: Mapping[str, Intention]) -> None:
    """Raise Unwritable unless just the intended notes differ. `intentions` are by voice."""
    if errors := after.errors:
        raise Unwritable(as_reason(errors[0]), advice="")
    old, new = before.score, after.score
    voices = {name_key(voice.name): voice for voice in new.voices}
    was = {name_key(voice.name): voice for voice in old.voices}
    kept = {
        "voices": [_settings(at, at) for at in old.voices if at.notes]
        == [_settings(at, was[key]) for key, at in voices.items() if key in was and was[key].notes],
        "chords": [at[:3] for at in old.chords] == [at[:3] for at in new.chords],
        "tempos": list(old.stated_tempos) == list(new.stated_tempos),
        "meters": list(old.meters) == list(new.meters),
        "sections": keeps_sections(old, new),
        "harmonies": _follow_lines(before) == _follow_lines(after),
        "comments": keeps_comments(before, after),
    }
    for what, is_kept in kept.items():
        if not is_kept:
            raise Unwritable(f"its {what} would change")
    for key in {**was, **voices, **intentions}:
        sides = _Side(before, was.get(key)), _Side(after, voices.get(key))
        _check_voice(key, *sides, intentions.get(key, Intention()))


def _settings(voice: Voice, was: Voice) -> Voice:
    """A voice's settings. Its first words may decide its language."""
    return voice_settings(voice if has_words(was) else voice._replace(language=""))


def _follow_lines(analysis: Analysis) -> list[tuple[Fraction, str]]:
    """Each `follow` and `harmonize` line, with the beat at which its section starts."""
    lines = (line for line in analysis.lines if type(line.statement) is syntax.Follow)
    return [(analysis.section_at(line.offset).start, line.typed) for line in lines]


class _Side:
    """A voice in one text. Only the notes that are asked for are made, as there may be many."""

    def __init__(self, analysis: Analysis, voice: Voice | None) -> None:
        self.analysis = analysis
        self.notes = voice.notes if voice else ()
        self.columns: Columns = columns_of(self.notes)

    @cached_property
    def _rows(self) -> list[tuple[object, ...]]:
        return list(zip(*self.columns, strict=True))

    def beats_unlike(self, other: "_Side") -> Iterator[int]:
        """The whole beat in which each note is written that the other side lacks."""
        own_part, their_part = unlike_parts(self._rows, other._rows)
        theirs = set(other._rows[their_part])
        for at, row in enumerate(self._rows[own_part], own_part.start):
            if row not in theirs:
                note = self.notes[at]
                # A breath is told by the note that makes it.
                note = self.notes[at - 1] if note.origin is Origin.BREATH else note
                yield floor(written_beats(self.analysis, note)[0])

    def written_in(self, beats: Collection[int]) -> dict[Fraction, Note]:
        """The notes that start in some whole beats, unswung and with no breath taken of them."""
        onsets = self.columns.onsets
        places = {
            at
            for beat in beats
            for at in range(bisect_left(onsets, beat - 0.5), bisect_left(onsets, beat + 1.5))
        }
        found = {}
        for at in sorted(places):
            note, *after = self.notes[at : at + 2]
            if note.origin is not Origin.BREATH:
                note = without_breaths([note, *after])[0]
                onset, end = written_beats(self.analysis, note)
                if floor(onset) in beats:
                    found[onset] = note._replace(onset=onset, duration=end - onset)
        return found

    def is_derived(self, voice: str, note: Note) -> bool:
        """Whether a note is the voice's by `follow` or `harmonize`."""
        line = self.analysis.line_at(note.span.start)
        if line and type(line.statement) is syntax.Phrase:
            lines = self.analysis.sounded_in(self.analysis.section_of(note))
            return any(
                type(at.statement) is syntax.Follow and voice_key(at) == voice for at in lines
            )
        return bool(line and type(line.statement) is syntax.Notes and voice_key(line) != voice)


def _check_voice(voice: str, before: _Side, after: _Side, intention: Intention) -> None:
    edges = (*intention.gone, *(each.note.onset for each in intention.expected))
    beats = set(map(floor, edges))
    if before.columns != after.columns:
        beats.update(before.beats_unlike(after), after.beats_unlike(before))
    old, new = before.written_in(beats), after.written_in(beats)
    if intention.follows_freely:
        old = {onset: note for onset, note in old.items() if not before.is_derived(voice, note)}
        new = {onset: note for onset, note in new.items() if not after.is_derived(voice, note)}
    expected = {each.note.onset: each for each in intention.expected}
    for onset in sorted({*old, *new, *expected}):
        note, wanted = new.get(onset), expected.get(onset)
        stays = None if onset in intention.gone else old.get(onset)
        if note and wanted and not stays:
            was = None if wanted.was_at is None else old.get(wanted.was_at)
            what = _unexpected(note, wanted, was)
        elif note and stays and not wanted:
            what = _changed(note, stays, after.is_derived(voice, note))
        else:
            what = "a note would be lost or gained" if note or wanted or stays else None
        if what:
            bar = before.analysis.bars.at(onset) + 1
            raise Unwritable(f"{what} in bar {bar} of {quoted(voice)}")


def _changed(note: Note, was: Note, is_derived: bool) -> str | None:
    facts = {
        "length": note.duration == was.duration,
        "pitch": note.pitch == was.pitch or is_derived,
        "syllable": note.lyric == was.lyric,
        "options": note.options == was.options,
    }
    return next(
        (f"another note's {name} would change" for name, ok in facts.items() if not ok), None
    )


def _unexpected(note: Note, wanted: Expected, was: Note | None) -> str | None:
    goal, lyrics = wanted.note, wanted.lyrics
    if wanted.was_at is not None and was is None:
        return "a note would be lost or gained"
    facts = {
        "length": note.end == goal.end,
        "pitch": note.pitch == goal.pitch or goal.follows,
        "syllable": note.lyric in lyrics if lyrics else was and note.lyric == was.lyric,
        "options": was is None or _keeps_options(note.options, was.options, wanted),
    }
    return next(
        (f"a note would have the wrong {name}" for name, ok in facts.items() if not ok), None
    )


def _keeps_options(options: NoteOptions, was: NoteOptions, wanted: Expected) -> bool:
    if wanted.open_options is None:
        own = wanted.note.options.without(OF_THE_WORD).stated()
        return own.keys() <= options.stated().keys()
    names = (*wanted.open_options, "fermata_beats")
    return options.without(names) == was.without(names)
