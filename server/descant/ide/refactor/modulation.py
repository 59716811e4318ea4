"""Rewrites sections in another key: their pitches, letter chords and `key:` lines."""

from collections.abc import Collection, Iterator

from descant.edit.settings import state_settings
from descant.ide.refactor import spelling
from descant.language.analysis import Analysis
from descant.language.outline import Reading
from descant.language.parse import syntax
from descant.language.parse.nodes import PITCHED, flattened, notes_of, pitch_of, tune_of
from descant.language.parse.parser import with_terminals
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.score.pitch import Key, Pitch
from descant.source.diagnostics import DescantError
from descant.source.text import Edit

_LEADING_PITCH = "(?=[A-Z])(<LETTER><ACCIDENTAL>?)([0-9])(?![0-9])"


class Modulation:
    def __init__(
        self, song: Analysis, sections: Collection[AnalysedSection], semitones: int
    ) -> None:
        self._song = song
        self._shifts = {each: semitones if each in sections else 0 for each in song.sections}
        self._old = {each: each.reading.key for each in song.sections}
        self._new = {each: key.transposed(self._shifts[each]) for each, key in self._old.items()}
        self._lifts = self._octave_lifts()

    def edits(self) -> list[Edit]:
        edits = [*self._keys(), *retransposed(self._song, self._lifts)]
        for line in self._song.lines:
            if isinstance(line.statement, syntax.Tune | syntax.Chords):
                edits += self._line(line)
        return edits

    def _degree_shift(self, section: AnalysedSection) -> int:
        """What degrees must make up for, in semitones, as `1` keeps between G3 and F#4."""
        return self._old[section].tonic.midi + self._shifts[section] - self._new[section].tonic.midi

    def _octave_lifts(self) -> dict[AnalysedSection, int]:
        """Where `1` wraps in only one of two keys that share degrees, `transpose:` makes it up."""
        written: dict[Line, int] = {}
        lifts = {}
        for section in self._song.sections:
            lines = self._song.sounded_in(section)
            in_degrees = [line for line in lines if any(notes_of(line, SoundKind.DEGREE))]
            needed = self._degree_shift(section)
            settled = next((written[line] for line in in_degrees if line in written), needed)
            lifts[section] = needed - settled
            written |= dict.fromkeys(in_degrees, settled)
        return lifts

    def _keys(self) -> Iterator[Edit]:
        in_force = Reading().key
        for section in self._song.sections:
            key = self._new[section]
            inherited = self._new[section.source] if section.source else in_force
            if stated := section.written.settings.get("key"):
                if stated.value is None:
                    raise DescantError("a `key:` line can't be read; put that right first")
                assert isinstance(stated.line.statement, syntax.Setting)
                name = stated.line.statement.values[0]
                assert isinstance(name, syntax.KeyName)
                if key != self._old[section]:
                    yield spelling.respelled(stated.line, *name.tonic[1:], key.tonic.name)
                in_force = key
            elif key != inherited and not self._is_unheard(section):
                yield from state_settings(self._song, section, {"key": key.symbol})
                in_force = key

    def _is_unheard(self, section: AnalysedSection) -> bool:
        """The song needs no key if it has no music before a section that states one."""
        opening, *headed = self._song.sections
        return (
            section is opening
            and not opening.written.lines
            and bool(headed)
            and "key" in headed[0].written.settings
        )

    def _line(self, line: Line) -> list[Edit]:
        first, *others = self._song.sections_sounding(line)
        for other in others:
            if self._shifts[other] != self._shifts[first] or (
                self._lifts[other] != self._lifts[first] and spelling.has_letters(line)
            ):
                raise DescantError(
                    f"[{other.written.name}] shares notes with an earlier section in another key, "
                    "and they can't be rewritten to suit both; a `transpose:` line moves them as "
                    "they are"
                )
        if not self._shifts[first]:
            return []
        old, new = self._old[first], self._new[first]
        semitones = self._shifts[first] - self._lifts[first]
        steps = spelling.steps_between(old, new, semitones)
        if isinstance(line.statement, syntax.Chords):
            symbols = [item.value for item in line.statement.items if type(item) is syntax.Timed]
            return [
                edit for at in symbols for edit in spelling.moved_chord(line, at, semitones, steps)
            ]
        return list(_moved_notes(line, old, new, semitones, steps))


def _moved_notes(line: Line, old: Key, new: Key, semitones: int, steps: int) -> Iterator[Edit]:
    def moved(pitch: Pitch) -> Pitch:
        return Pitch(pitch.step + steps, pitch.midi + semitones)

    among_letters = spelling.has_letters(line)
    for item in flattened(tune_of(line)):
        if type(item) is syntax.NoteItem and item.sound.kind in PITCHED:
            pitch = moved(pitch_of(item, old))
            if item.sound.pitch:
                yield spelling.repitched(line, item, spelling.as_letter(pitch))
            elif pitch != pitch_of(item, new):
                yield spelling.repitched(line, item, spelling.as_degree(pitch, new, among_letters))
        elif type(item) is syntax.Broken and (
            found := with_terminals(_LEADING_PITCH).match(item.text)
        ):
            # Once `G4/8` is put right, it should be in the new key with its neighbours.
            text = spelling.as_letter(moved(Pitch.spelled(found[1], int(found[2]))))
            yield spelling.respelled(line, item.start, item.start + found.end(), text)


def retransposed(song: Analysis, shifts: dict[AnalysedSection, int]) -> Iterator[Edit]:
    """Add to the `transpose:` of each section with a heading. A copy takes its source's."""
    old: dict[AnalysedSection | None, int] = {None: 0}
    new = dict(old)
    for section in song.sections[1:]:
        stated = section.written.settings.get("transpose")
        old[section] = (stated.value or 0) if stated else old[section.source]
        new[section] = old[section] + shifts.get(section, 0)
        if new[section] != (old[section] if stated else new[section.source]):
            yield from state_settings(song, section, {"transpose": str(new[section])})
