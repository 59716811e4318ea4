"""Transposes the song, a section or the selection, and checks that nothing else changed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from descant.edit.proof import proved, same_score
from descant.edit.settings import state_settings
from descant.ide.names import follows_among
from descant.ide.refactor import respelling
from descant.ide.refactor.offer import Refactoring, Selection
from descant.language.analysis import Analysis
from descant.language.outline import Reading
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    PITCHED,
    flattened,
    full_span,
    notes_of,
    pitch_of,
    tune_of,
    voice_key,
)
from descant.language.parse.parser import with_terminals
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.score.chords import chord_of, split_root
from descant.score.model import ChordChange, Note, Score, Section, Voice
from descant.score.pitch import Key, Pitch
from descant.score.spelling import on_fifths, root_in
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span

_INTERVALS = {"up a semitone": 1, "down a semitone": -1, "up an octave": 12, "down an octave": -12}
_LEADING_PITCH = "(?=[A-Z])(<LETTER><ACCIDENTAL>?)([0-9])(?![0-9])"


class _Movement(NamedTuple):
    """The semitones by which each thing should move."""

    note: Callable[[Note], int]
    chord: Callable[[ChordChange], int]
    key: Callable[[Section], int]
    # Where the key stays, a voice that follows at a third moves by a step of it, or not at all.
    keeps_key: bool = False


def transpose(analysis: Analysis, section: AnalysedSection, semitones: int) -> list[Edit]:
    """Move a section that has a heading, or else the song."""
    if heading := section.written.heading:
        return transpose_section(analysis, heading.offset, semitones)
    return transpose_song(analysis, semitones)


def transpose_song(analysis: Analysis, semitones: int) -> list[Edit]:
    """Rewrite the pitches, letter chords and keys. Degrees and Roman numerals go with the key."""
    if not analysis.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    if not semitones:
        return []
    _refuse_doubtful_b(analysis, analysis.lines)
    meant = _Movement(lambda _: semitones, lambda _: semitones, lambda _: semitones)
    edits = _Modulation(analysis, set(analysis.sections), semitones).edits()
    return _proved(analysis, edits, meant)


def transpose_section(analysis: Analysis, heading_offset: int, semitones: int) -> list[Edit]:
    """Move the section at an offset, with the later ones that copy it. The rest sound as before.

    Its notes are rewritten, unless others sing them too (it is itself a copy, or shares a
    phrase): then it gets a `transpose:` line.
    """
    if not analysis.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    section = analysis.section_at(heading_offset)
    if section not in analysis.played_sections:
        raise DescantError("there is no section here")
    if not semitones:
        return []
    family = analysis.with_copies(section)
    meant = _movement_of(analysis, family, semitones)
    if section.source is None:
        try:
            _refuse_doubtful_b(analysis, chain.from_iterable(map(analysis.sounded_in, family)))
            return _proved(analysis, _Modulation(analysis, family, semitones).edits(), meant)
        except DescantError:
            lines = analysis.sounded_in(section)
            shares = any(set(analysis.sections_sounding(line)) - family for line in lines)
            if section.written.heading is None or not shares:
                raise
    return _proved(analysis, _retransposed(analysis, dict.fromkeys(family, semitones)), meant)


def transpose_alone(analysis: Analysis, section: AnalysedSection, semitones: int) -> list[Edit]:
    """Move one section with a `transpose:` line. Its copies get the lines that keep them."""
    if not analysis.score.sections:
        raise DescantError("there are no notes or chords to transpose")
    meant = _movement_of(analysis, {section}, semitones)
    return _proved(analysis, _retransposed(analysis, {section: semitones}), meant)


def offers(selection: Selection) -> Iterator[Refactoring]:
    analysis, line = selection.analysis, selection.lines[0]
    if not analysis.score.sections:
        return
    has_notes = any(_notes(selection))
    if has_notes or any(_chords(selection)):
        at_cursor = "this note" if has_notes else "this chord"
        what = at_cursor if selection.is_cursor else "the selection"
        for name, semitones in _INTERVALS.items():
            if has_notes or semitones % 12:
                edits = partial(_transpose_selection, selection, semitones)
                yield Refactoring(f"Transpose {what} {name}", edits)
    if len(selection.lines) == 1 and isinstance(line.statement, syntax.Heading):
        section = analysis.section_at(line.offset)
        what = section_in_words(analysis, section)
        for name, semitones in _intervals_for(analysis.sounded_in(section)):
            edits = partial(transpose_section, analysis, line.offset, semitones)
            yield Refactoring(f"Transpose {what} {name}", edits)
    if selection.is_about_the_song:
        for name, semitones in _intervals_for(analysis.lines):
            edits = partial(transpose_song, analysis, semitones)
            yield Refactoring(f"Transpose the song {name}", edits)


def section_in_words(analysis: Analysis, section: AnalysedSection) -> str:
    """What `transpose_section` moves, for an offer's title."""
    is_copied = any(other.source is section for other in analysis.sections)
    return "this section and its copies" if is_copied else "this section"


def _intervals_for(lines: Sequence[Line]) -> list[tuple[str, int]]:
    """The intervals to offer for some lines. Chords alone can't move by an octave."""
    if any(any(notes_of(line, *PITCHED)) for line in lines):
        return list(_INTERVALS.items())
    has_chords = any(type(line.statement) is syntax.Chords for line in lines)
    return [(name, size) for name, size in _INTERVALS.items() if has_chords and size % 12]


def _notes(selection: Selection) -> Iterator[tuple[Line, syntax.NoteItem]]:
    for line in selection.lines:
        yield from ((line, note) for note in selection.notes(line, *PITCHED))


def _chords(selection: Selection) -> Iterator[tuple[Line, syntax.Word]]:
    for line in selection.lines:
        for item in line.statement.items if isinstance(line.statement, syntax.Chords) else ():
            if type(item) is syntax.Timed and selection.touches(line.span(item)):
                root, _ = split_root(item.value.text)
                if respelling.is_letter(root):
                    yield line, item.value


def _transpose_selection(selection: Selection, semitones: int) -> list[Edit]:
    analysis = selection.analysis
    _refuse_doubtful_b(analysis, selection.lines, selection)
    _refuse_phrase_left_behind(selection)
    edits = []
    moved: set[Span] = set()
    for line, note in _notes(selection):
        key = _home_key(analysis, line)
        pitch = _moved_within(key, pitch_of(note, key), semitones)
        if note.sound.pitch:
            text = respelling.as_letter(pitch)
        else:
            text = respelling.as_degree(pitch, key, respelling.has_letters(line))
        edits.append(respelling.repitched(line, note, text))
        moved.add(line.span(note))
    for line, symbol in _chords(selection):
        root = Pitch.spelled(split_root(symbol.text)[0], 4)
        key = _home_key(analysis, line)
        if chord := chord_of(symbol.text, key):
            new = root_in(key, chord.transposed(semitones)).in_octave_of(root.midi + semitones)
            edits += respelling.moved_chord(line, symbol, semitones, new.step - root.step)
        moved.add(line.span(symbol))

    # A `-` among chords goes on with the chord before it.
    chords = {}
    last = 0
    for change in analysis.score.chords:
        if analysis.text_of(change.span) not in ("-", "/"):
            last = semitones if change.span in moved else 0
        chords[change.onset] = last
    meant = _Movement(
        lambda note: semitones if note.span in moved else 0,
        lambda change: chords[change.onset],
        lambda _: 0,
        keeps_key=True,
    )
    return _proved(analysis, edits, meant)


def _refuse_phrase_left_behind(selection: Selection) -> None:
    """Refuse a selected `$phrase` whose notes, which its other uses share, are not selected."""

    def is_selected(line: Line, item: syntax.Item) -> bool:
        return selection.touches(full_span(line, item))

    for line in selection.lines:
        for use in flattened(selection.items(line)):
            if type(use) is not syntax.PhraseUse or not is_selected(line, use):
                continue
            phrase = selection.analysis.outline.phrase_for(line, use)
            if phrase is None:
                continue
            inner = [at for at in flattened(tune_of(phrase)) if type(at) is syntax.PhraseUse]
            moving: list[syntax.Item] = [*notes_of(phrase, *PITCHED), *inner]
            if not all(is_selected(phrase, item) for item in moving):
                number = selection.analysis.index.locate(phrase.offset)[0] + 1
                raise DescantError(
                    f"the notes of `${use.name}` are on line {number}, and would not move; "
                    "write them out here first, or transpose them there"
                )


def _home_key(analysis: Analysis, line: Line) -> Key:
    return analysis.sections_sounding(line)[0].reading.key


def _moved_within(key: Key, pitch: Pitch, semitones: int) -> Pitch:
    if semitones % 12 == 0:
        return pitch.in_octave_of(pitch.midi + semitones)
    # Outside the key, a sharp going up and a flat going down.
    return on_fifths(pitch.midi + semitones, key, 4 if semitones > 0 else -4)


def _movement_of(analysis: Analysis, family: set[AnalysedSection], semitones: int) -> _Movement:
    """The movement of everything that some sections play, and of nothing else."""
    score = analysis.score
    headings = {section.written.span for section in family}

    def shift_at(beat: Fraction) -> int:
        playing = score.sections[score.section_number_at(beat)]
        return semitones if playing.span in headings else 0

    return _Movement(
        lambda note: semitones if analysis.section_of(note) in family else 0,
        lambda change: shift_at(change.onset),
        lambda playing: shift_at(playing.start),
    )


def _refuse_doubtful_b(
    analysis: Analysis, lines: Iterable[Line], within: Selection | None = None
) -> None:
    """Refuse a `b3` that may mean `B3`: put right afterwards, it would be in the old key."""
    numbers = {analysis.index.locate(line.offset)[0] for line in lines}
    for found in analysis.diagnostics:
        span = found.primary.span
        number = analysis.index.locate(span.start)[0]
        if found.code == "flat-or-b" and number in numbers and (not within or within.touches(span)):
            written = analysis.text_of(span)
            raise DescantError(
                f"`{written}` on line {number + 1} may be the note B or a flat degree; "
                "put that right first"
            )


def _proved(analysis: Analysis, edits: Iterable[Edit], meant: _Movement) -> list[Edit]:
    otherwise = "some notes or chords are sung in two keys, and would not move alike in both"
    return proved(analysis, edits, otherwise, partial(_moved_as_meant, analysis, meant))


class _Modulation:
    """Rewrites some sections in another key: their pitches, letter chords and `key:` lines."""

    def __init__(
        self, analysis: Analysis, sections: Collection[AnalysedSection], semitones: int
    ) -> None:
        self._analysis = analysis
        self._shifts = {each: semitones if each in sections else 0 for each in analysis.sections}
        self._old = {each: each.reading.key for each in analysis.sections}
        self._new = {each: key.transposed(self._shifts[each]) for each, key in self._old.items()}
        self._lifts = self._octave_lifts()

    def edits(self) -> list[Edit]:
        edits = [*self._keys(), *_retransposed(self._analysis, self._lifts)]
        for line in self._analysis.lines:
            if isinstance(line.statement, syntax.Tune | syntax.Chords):
                edits += self._line(line)
        return edits

    def _degree_shift(self, section: AnalysedSection) -> int:
        """What degrees must make up for, in semitones, as `1` keeps between G3 and F#4."""
        return self._old[section].tonic.midi + self._shifts[section] - self._new[section].tonic.midi

    def _octave_lifts(self) -> dict[AnalysedSection, int]:
        """What `transpose:` must add where `1` wraps in only one of two keys that share degrees."""
        written: dict[Line, int] = {}
        lifts = {}
        for section in self._analysis.sections:
            lines = self._analysis.sounded_in(section)
            in_degrees = [line for line in lines if any(notes_of(line, SoundKind.DEGREE))]
            needed = self._degree_shift(section)
            settled = next((written[line] for line in in_degrees if line in written), needed)
            lifts[section] = needed - settled
            written |= dict.fromkeys(in_degrees, settled)
        return lifts

    def _keys(self) -> Iterator[Edit]:
        in_force = Reading().key
        for section in self._analysis.sections:
            key = self._new[section]
            inherited = self._new[section.source] if section.source else in_force
            if stated := section.written.settings.get("key"):
                if stated.value is None:
                    raise DescantError("a `key:` line can't be read; put that right first")
                assert isinstance(stated.line.statement, syntax.Setting)
                name = stated.line.statement.values[0]
                assert isinstance(name, syntax.KeyName)
                typed = name.tonic
                if key != self._old[section]:
                    yield respelling.respelled(stated.line, typed.start, typed.end, key.tonic.name)
                in_force = key
            elif key != inherited and not self._is_unheard(section):
                yield from state_settings(self._analysis, section, {"key": key.symbol})
                in_force = key

    def _is_unheard(self, section: AnalysedSection) -> bool:
        """Whether it is an opening with no music, before a section that states its own key."""
        opening, *headed = self._analysis.sections
        is_key_next = bool(headed) and "key" in headed[0].written.settings
        return section is opening and not opening.written.lines and is_key_next

    def _line(self, line: Line) -> list[Edit]:
        first, *others = self._analysis.sections_sounding(line)
        for other in others:
            lifts_apart = self._lifts[other] != self._lifts[first] and respelling.has_letters(line)
            if self._shifts[other] != self._shifts[first] or lifts_apart:
                raise DescantError(
                    f"[{other.written.name}] shares notes with an earlier section in another key, "
                    "and they can't be rewritten to suit both; a `transpose:` line moves them as "
                    "they are"
                )
        if not self._shifts[first]:
            return []
        old, new = self._old[first], self._new[first]
        semitones = self._shifts[first] - self._lifts[first]
        steps = _steps_between(old, new, semitones)
        if isinstance(line.statement, syntax.Chords):
            symbols = [item.value for item in line.statement.items if type(item) is syntax.Timed]
            return [
                edit
                for at in symbols
                for edit in respelling.moved_chord(line, at, semitones, steps)
            ]
        return list(_moved_notes(line, old, new, semitones, steps))


def _moved_notes(line: Line, old: Key, new: Key, semitones: int, steps: int) -> Iterator[Edit]:
    def moved(pitch: Pitch) -> Pitch:
        return Pitch(pitch.step + steps, pitch.midi + semitones)

    among_letters, leading_pitch = respelling.has_letters(line), with_terminals(_LEADING_PITCH)
    for item in flattened(tune_of(line)):
        if type(item) is syntax.NoteItem and item.sound.kind in PITCHED:
            pitch = moved(pitch_of(item, old))
            if item.sound.pitch:
                yield respelling.repitched(line, item, respelling.as_letter(pitch))
            elif pitch != pitch_of(item, new):
                degree = respelling.as_degree(pitch, new, among_letters)
                yield respelling.repitched(line, item, degree)
        elif type(item) is syntax.Broken and (found := leading_pitch.match(item.text)):
            # Once `G4/8` is put right, it should be in the new key with its neighbours.
            text = respelling.as_letter(moved(Pitch.spelled(found[1], int(found[2]))))
            yield respelling.respelled(line, item.start, item.start + found.end(), text)


def _retransposed(analysis: Analysis, shifts: dict[AnalysedSection, int]) -> Iterator[Edit]:
    """Add to the `transpose:` of each section with a heading. A copy takes its source's."""
    old: dict[AnalysedSection | None, int] = {None: 0}
    new = dict(old)
    for section in analysis.sections[1:]:
        stated = section.written.settings.get("transpose")
        old[section] = (stated.value or 0) if stated else old[section.source]
        new[section] = old[section] + shifts.get(section, 0)
        if new[section] != (old[section] if stated else new[section.source]):
            yield from state_settings(analysis, section, {"transpose": str(new[section])})


def _steps_between(key: Key, moved: Key, semitones: int) -> int:
    """The letter names that a note passes when its key moves."""
    wrap = (key.tonic.midi + semitones - moved.tonic.midi) // 12
    return moved.tonic.step - key.tonic.step + 7 * wrap


def _moved_as_meant(analysis: Analysis, meant: _Movement, before: Score, after: Score) -> bool:
    """Whether notes, chords and keys moved as was meant, and nothing else changed."""
    if _shape(before) != _shape(after):
        return False
    lines = analysis.lines
    # `x` is written at the key's `1`, in whichever octave that is.
    raps = {line.span(note) for line in lines for note in notes_of(line, SoundKind.RAP)}
    free = _choosing_voices(analysis, meant.keeps_key)

    voices = []
    for old, new in zip(before.voices, after.voices, strict=True):
        notes = []
        for was, now in zip(old.notes, new.notes, strict=True):
            pitch = was.pitch + meant.note(was)
            if was.span in raps and (pitch - now.pitch) % 12 == 0:
                pitch = now.pitch
            if name_key(old.name) in free and not _wrote(analysis, old, was):
                pitch = now.pitch
            notes.append(was._replace(pitch=pitch))
        voices.append(old._replace(notes=notes))

    sections = []
    for section, again in zip(before.sections, after.sections, strict=True):
        key = section.key.transposed(meant.key(section))
        alike = (key.tonic.midi, key.mode) == (again.key.tonic.midi, again.key.mode)
        sections.append(section._replace(key=again.key if alike else key))

    wanted = before._replace(voices=voices, sections=sections, chords=())
    return same_score(wanted, after._replace(chords=())) and _chords_moved(meant, before, after)


def _shape(score: Score) -> list[int]:
    return [len(score.sections), len(score.chords), *(len(voice.notes) for voice in score.voices)]


def _chords_moved(meant: _Movement, before: Score, after: Score) -> bool:
    def heard(change: ChordChange, semitones: int) -> object:
        chord = change.chord and change.chord.transposed(semitones)
        return change.onset, change.duration, chord and (chord.root, chord.intervals, chord.bass)

    pairs = zip(before.chords, after.chords, strict=True)
    return all(heard(was, meant.chord(was)) == heard(now, 0) for was, now in pairs)


def _choosing_voices(analysis: Analysis, keeps_key: bool) -> set[str]:
    """Voices whose pitches are chosen afresh: a harmony keeps to its singer's range."""
    follows = follows_among(analysis.lines)
    choosing = {name_key(each.voice.text) for each in follows if keeps_key or not each.interval}
    while more := {
        name_key(each.voice.text) for each in follows if name_key(each.model.text) in choosing
    }.difference(choosing):
        choosing |= more
    return choosing


def _wrote(analysis: Analysis, voice: Voice, note: Note) -> bool:
    """Whether a note stands on one of a voice's own lines."""
    line = analysis.line_at(note.span.start)
    return line is not None and voice_key(line) == name_key(voice.name)
