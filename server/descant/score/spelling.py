"""Names for pitches and chords that were kept as numbers, as a key would write them."""

import re
from functools import lru_cache

from descant.score.chords import Chord
from descant.score.model import Score
from descant.score.pitch import Key, Pitch, name_in_fifths, place_in_fifths
from descant.score.time import Fraction

# The letters above a chord's root, by semitones above it.
CHORD_STEPS = {0: 0, 2: 1, 3: 2, 4: 2, 5: 3, 6: 4, 7: 4, 8: 4, 9: 5, 10: 6, 11: 6}
CHORD_STEPS |= {13: 8, 14: 8, 15: 8, 17: 10, 18: 10, 20: 12, 21: 12}
_AWKWARD = ("Cb", "Fb", "E#", "B#")
_LOWEST_STEP = -7  # C-1
_TYPED_ROOT = re.compile("[A-G](?:##?|bb?)?")


@lru_cache(maxsize=2048)
def on_fifths(midi: int, key: Key | None, lean: int = 0) -> Pitch:
    """Spell a pitch on the scale's own letter, or else as the nearest on the line of fifths.

    `lean` moves the search so many fifths toward the sharps, or if negative the flats.
    """
    return Pitch.usual(midi) if key is None else _readable(_nearest(midi, key, lean), key)


def _nearest(midi: int, key: Key, lean: int) -> Pitch:
    octaves, semitones = divmod(midi - key.tonic.midi, 12)
    if semitones in key.scale:
        return key.degree(7 * octaves + key.scale.index(semitones))
    flattest = place_in_fifths(key.tonic.name) + lean - (5 if key.has_minor_third else 3)
    name = name_in_fifths(flattest + (7 * (midi - 5) - flattest) % 12)
    return Pitch.spelled(name, 4).in_octave_of(midi)


def _readable(pitch: Pitch, key: Key) -> Pitch:
    """Respell E# and its like, unless they are in the scale or are its leading note."""
    belongs = (pitch.midi - key.tonic.midi) % 12 in (*key.scale, 11)
    is_awkward = len(pitch.name) > 2 or (pitch.name in _AWKWARD and not belongs)
    return Pitch.usual(pitch.midi) if is_awkward or pitch.step < _LOWEST_STEP else pitch


def root_on_degree(chord: Chord, key: Key) -> Pitch:
    """Spell a chord's root for a numeral, however awkward its letter: bVI in Db is on Bbb.

    The other notes pull the root their way, which gives Ab but G#dim in C.
    """
    triad = chord.intervals[:3]
    lean = 2 if triad == (0, 3, 6) else -1 if triad == (0, 3, 7) else -2
    return _nearest(60 + chord.root, key, lean)


def root_in(key: Key | None, chord: Chord, typed: str = "") -> Pitch:
    """Spell a chord's root for a chord symbol.

    `typed` is the chord's text, whose letter is kept unless the chord has been transposed.
    """
    letter = _TYPED_ROOT.match(typed)
    if letter and (root := Pitch.spelled(letter.group(), 4)).midi % 12 == chord.root:
        return root
    return _readable(root_on_degree(chord, key), key) if key else Pitch.usual(60 + chord.root)


def chord_notes(chord: Chord, root: Pitch) -> list[Pitch]:
    # A diminished seventh sounds as a sixth does.
    steps = CHORD_STEPS | {9: 6} if chord.intervals[:4] == (0, 3, 6, 9) else CHORD_STEPS
    return [
        Pitch(root.step + steps[above], root.midi + above)
        if above in steps
        else Pitch.usual(root.midi + above)
        for above in chord.intervals
    ]


def tone_in(key: Key | None, chord: Chord, tone: int, typed: str = "") -> Pitch:
    """Spell a pitch class that sounds with a chord.

    A chord's own note follows its root, as in E/G# and Fm/Ab. Any other follows the key.
    """
    notes = chord_notes(chord, root_in(key, chord, typed))
    own = (note for note in notes if (note.midi - tone) % 12 == 0 and len(note.name) <= 2)
    return next(own, on_fifths(60 + tone % 12, key))


def chord_in(key: Key | None, chord: Chord, typed: str = "") -> str:
    """A chord's symbol, as `chords:` takes it."""
    # `C` and `b5` would read as a chord on C flat.
    quality = f"({chord.quality})" if chord.quality.startswith(("b", "#")) else chord.quality
    bass = f"/{tone_in(key, chord, chord.bass, typed).name}" if chord.bass != chord.root else ""
    return f"{root_in(key, chord, typed).name}{quality}{bass}"


def key_at(score: Score, beat: Fraction | float) -> Key | None:
    """The key at a beat.

    None for bare notes, as a project holds them: their key is only a default.
    """
    if not score.sections or not (score.chords or score.sections[-1].name):
        return None
    return score.sections[score.section_number_at(beat)].key
