"""The chords of a key, and the numeral and function of a chord in one."""

from descant.score.chords import Chord
from descant.score.pitch import MAJOR, Key, Pitch, signs
from descant.score.spelling import CHORD_STEPS, chord_in

_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
_FUNCTIONS = ("tonic", "supertonic", "mediant", "subdominant", "dominant", "submediant")
_TRIADS = {(4, 7): "", (3, 7): "m", (3, 6): "dim", (4, 8): "aug"}
_SEVENTHS = {("", 11): "maj7", ("", 10): "7", ("m", 10): "m7", ("dim", 10): "m7b5"}


def numeral(chord: Chord, root: Pitch, key: Key) -> str:
    """A chord's Roman numeral, such as `vi7` or `bVII`."""
    degree = (root.step - key.tonic.step) % 7
    alter = (root.midi - key.at_step(root.step).midi + 6) % 12 - 6
    name, quality = _NUMERALS[degree], chord.quality
    if 3 in chord.intervals and 4 not in chord.intervals:
        name = name.lower()
        if not quality.startswith(("maj", "mi")):
            quality = quality.removeprefix("m")
    # The notation puts vii° on the leading note in a minor key too.
    sign = "" if degree == 6 and alter == 1 and _is_diminished(chord) else signs(alter)
    return f"{sign}{name}{quality.replace('dim', '°')}"


def _is_diminished(chord: Chord) -> bool:
    return chord.intervals[:3] == (0, 3, 6)


def function(chord: Chord, root: Pitch, key: Key) -> str:
    """The part that a chord plays in a key."""
    degree = (root.step - key.tonic.step) % 7
    above = (chord.root - key.tonic.midi) % 12
    is_major_dominant = above == MAJOR[4] and 4 in chord.intervals
    if chord.tones <= key.tones or is_major_dominant or (above == 11 and _is_diminished(chord)):
        return _FUNCTIONS[degree] if degree < 6 else "leading-tone" if above == 11 else "subtonic"
    parallel = Key(key.tonic, "major" if key.has_minor_third else "minor")
    resolves_to = (chord.root + 5) % 12
    if {4, 7} <= set(chord.intervals) and 11 not in chord.intervals and above in key.scale:
        for other, _ in chords_of(key, sevenths=False):
            if other.root == resolves_to and 7 in other.intervals:
                return f"secondary dominant, leading to {chord_in(key, other)}"
    if chord.tones <= parallel.tones:
        return f"borrowed from {parallel}"
    return "outside the key"


def chords_of(key: Key, *, sevenths: bool) -> list[tuple[Chord, Pitch]]:
    """The chord on each degree of the scale, with its root as the key spells it."""
    chords = []
    for degree in range(7):
        root = key.degree(degree)
        third, fifth, seventh = (key.degree(degree + up).midi - root.midi for up in (2, 4, 6))
        triad = _TRIADS[third, fifth]
        quality = _SEVENTHS.get((triad, seventh)) if sevenths else triad
        if quality is not None:
            intervals = (0, third, fifth, seventh) if sevenths else (0, third, fifth)
            chords.append((Chord(root.midi % 12, quality, intervals, root.midi % 12), root))
    return chords


def interval_name(semitones: int) -> str:
    """A chord tone's name, such as `root` or `7th`."""
    number = CHORD_STEPS.get(semitones, 0) + 1
    return {1: "root", 2: "2nd", 3: "3rd"}.get(number, f"{number}th")
