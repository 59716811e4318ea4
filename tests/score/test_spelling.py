from itertools import product

import pytest

from descant.ide.hover import hover
from descant.notate.chart import chord_lines
from descant.score.chords import chord_of
from descant.score.pitch import LETTERS, MODES, Key, Pitch
from descant.score.spelling import chord_in, on_fifths
from descant.score.time import Fraction
from support.ide import at_cursor

TONICS = [letter + sign for letter in LETTERS for sign in ("", "#", "b")]
KEYS = [Key.of(*each) for each in product(TONICS, MODES)]


@pytest.mark.parametrize(
    ("key", "lean", "names"),
    [
        (Key.of("C"), 0, "C C# D Eb E F F# G G# A Bb B"),
        (Key.of("C"), 4, "C C# D D# E F F# G G# A A# B"),
        (Key.of("C"), -4, "C Db D Eb E F Gb G Ab A Bb B"),
        (Key.of("Db"), 0, "C Db D Eb E F Gb G Ab A Bb B"),
        (Key.of("Gb"), 0, "C Db D Eb E F Gb G Ab A Bb Cb"),
        (Key.of("F#", "minor"), 0, "C C# D D# E E# F# G G# A A# B"),
        (None, 0, "C C# D Eb E F F# G Ab A Bb B"),
    ],
)
def test_the_twelve_notes(key, lean, names):
    assert [on_fifths(midi, key, lean).name for midi in range(60, 72)] == names.split()


def test_every_spelling_can_be_written_and_read_back():
    for key, midi in product(KEYS, (*range(13), 127)):
        pitch = on_fifths(midi, key)
        assert len(pitch.name) <= 2
        assert pitch.step >= -7
        assert Pitch.spelled(pitch.name, pitch.step // 7).midi == midi


def test_every_chord_name_reads_back():
    for key, symbol, shift in product(KEYS[::4], ("C(b5)", "Cdim7/A", "Cm/F#"), range(12)):
        chord = chord_of(symbol, key).transposed(shift)
        assert chord_of(chord_in(key, chord), key) == chord


@pytest.mark.parametrize(
    ("tonic", "numeral", "name"),
    [
        ("C", "bVI", "Ab"),
        ("C", "bII", "Db"),
        ("C", "#i°", "C#°"),
        ("C", "#v°", "G#°"),
        ("C", "III/#5", "E/G#"),
        ("C", "iv/b6", "Fm/Ab"),
        ("Db", "bVI", "A"),
    ],
)
def test_hover_and_imports_name_a_chord_alike(tonic, numeral, name):
    key = Key.of(tonic)
    assert chord_lines([((chord_of(numeral, key), Fraction(4)),)], key) == [f"{name} |"]
    of_chord = hover(*at_cursor(f"key: {tonic}\nchords: ‸{numeral}")).markdown.replace("\\", "")
    assert f"**{name}**" in of_chord
    assert f"\n{numeral.partition('/')[0]} in {key}" in of_chord
    of_note = hover(*at_cursor(f"key: {tonic}\nchords: {numeral}\nlead: ‸C4")).markdown
    assert f"over **{name}**" in of_note.replace("\\", "")


def test_a_typed_root_is_kept_unless_the_chord_has_moved():
    key = Key.of("C")
    chord = chord_of("Gb/Bb", key)
    assert chord_in(key, chord) == "F#/A#"
    assert chord_in(key, chord, "Gb/Bb:2") == "Gb/Bb"
    assert chord_in(key, chord.transposed(1), "Gb/Bb:2") == "G/B"
