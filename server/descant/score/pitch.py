"""Spelled pitches and keys."""

import re
from typing import NamedTuple

LETTERS = "CDEFGAB"
FIFTHS = "FCGDAEB"
MAJOR = (0, 2, 4, 5, 7, 9, 11)
MODES = {
    "major": MAJOR,
    "minor": (0, 2, 3, 5, 7, 8, 10),
    "ionian": MAJOR,
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "aeolian": (0, 2, 3, 5, 7, 8, 10),
    "locrian": (0, 1, 3, 5, 6, 8, 10),
    "harmonic minor": (0, 2, 3, 5, 7, 8, 11),
    "melodic minor": (0, 2, 3, 5, 7, 9, 11),
}
_USUAL_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_LOWEST_TONIC = 55  # G3
# A pattern for a letter and its accidentals. A test holds it to the grammar, a layer above.
NOTE_NAME = "[A-Ga-g](?:##?|bb?)?"
_PITCH = re.compile(f"({NOTE_NAME})(-1|[0-9])")


def alteration(accidentals: str) -> int:
    """The semitones that sharps and flats add up to."""
    return accidentals.count("#") - accidentals.lower().count("b")


def signs(alter: int) -> str:
    """The sharps or flats for so many semitones."""
    return "#" * alter + "b" * -alter


def place_in_fifths(name: str) -> int:
    """A name's place on the line of fifths: F is 0, and each place is a fifth higher."""
    return FIFTHS.index(name[0]) + 7 * alteration(name[1:])


def name_in_fifths(place: int) -> str:
    sharps, letter = divmod(place, 7)
    return FIFTHS[letter] + signs(sharps)


def _natural(step: int) -> int:
    octave, letter = divmod(step, 7)
    return 12 * (octave + 1) + MAJOR[letter]


class Pitch(NamedTuple):
    # Letter names counted up from C0, so that a spelling is kept: C#4 and C4 share step 28.
    step: int
    midi: int

    @staticmethod
    def spelled(name: str, octave: int) -> "Pitch":
        """The pitch of a letter with its accidentals, such as `F#`, in an octave."""
        step = 7 * octave + LETTERS.index(name[0].upper())
        return Pitch(step, _natural(step) + alteration(name[1:]))

    @staticmethod
    def usual(midi: int) -> "Pitch":
        """A MIDI number under its commonest name, such as C# or Eb."""
        return Pitch.spelled(_USUAL_NAMES[midi % 12], midi // 12 - 1)

    def in_octave_of(self, midi: int) -> "Pitch":
        """The pitch with this name at a MIDI number that is whole octaves away."""
        return Pitch(self.step + 7 * (midi - self.midi) // 12, midi)

    @property
    def name(self) -> str:
        return LETTERS[self.step % 7] + signs(self.midi - _natural(self.step))

    def __str__(self) -> str:
        return f"{self.name}{self.step // 7}"


def pitch_name(midi: int) -> str:
    return str(Pitch.usual(midi))


def midi_named(name: str) -> int | None:
    """The MIDI number of a name such as `F#4`, or None if it is no pitch."""
    found = _PITCH.fullmatch(name.strip().replace("♯", "#").replace("♭", "b"))
    return Pitch.spelled(found[1], int(found[2])).midi if found else None


class Key(NamedTuple):
    # Degree 1, from G3 to F#4.
    tonic: Pitch
    mode: str = "major"

    @staticmethod
    def of(name: str, mode: str = "major") -> "Key":
        octaves = (Pitch.spelled(name, 4).midi - _LOWEST_TONIC) // 12
        return Key(Pitch.spelled(name, 4 - octaves), mode)

    @property
    def scale(self) -> tuple[int, ...]:
        return MODES[self.mode]

    @property
    def tones(self) -> frozenset[int]:
        """The pitch classes of its scale."""
        return frozenset((self.tonic.midi + semitones) % 12 for semitones in self.scale)

    @property
    def has_minor_third(self) -> bool:
        return self.scale[2] == 3

    @property
    def symbol(self) -> str:
        """The key as `key:` takes it: `C`, `Am` or `D dorian`."""
        return self.tonic.name + {"major": "", "minor": "m"}.get(self.mode, f" {self.mode}")

    def at_step(self, step: int) -> Pitch:
        """The note of the scale that is written on a letter."""
        octave, degree = divmod(step - self.tonic.step, 7)
        return Pitch(step, self.tonic.midi + 12 * octave + self.scale[degree])

    def degree(self, steps: int, alter: int = 0) -> Pitch:
        """The note so many steps of the scale above degree 1."""
        step, midi = self.at_step(self.tonic.step + steps)
        return Pitch(step, midi + alter)

    def degree_name(self, pitch: Pitch) -> str:
        """A pitch's degree whatever its octave, such as `5` or `#4`."""
        alter = pitch.midi - self.at_step(pitch.step).midi
        return f"{signs(alter)}{(pitch.step - self.tonic.step) % 7 + 1}"

    def written_degree(self, pitch: Pitch) -> str:
        """A pitch's degree with its octave marks, such as `5,` or `#4'`."""
        octave = (pitch.step - self.tonic.step) // 7
        return self.degree_name(pitch) + "'" * octave + "," * -octave

    def transposed(self, semitones: int) -> "Key":
        """The key so many semitones higher.

        Of two names for it, it has the one with fewer sharps or flats, or else the sharp.
        """
        if semitones % 12 == 0:
            return self
        step, midi = Pitch.usual(self.tonic.midi + semitones)
        names = [Pitch(step + letters, midi).name for letters in (-1, 0, 1)]
        return min((Key.of(name, self.mode) for name in names), key=Key._accidentals)

    def _accidentals(self) -> int:
        return sum(len(self.degree(steps).name) - 1 for steps in range(7))

    def __str__(self) -> str:
        return f"{self.tonic.name} {self.mode}"
