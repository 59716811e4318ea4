import pytest

from descant.score.pitch import Key, Pitch, pitch_name


@pytest.mark.parametrize(("name", "midi"), [("C", 60), ("Cb", 59), ("B#", 72), ("F##", 67)])
def test_a_spelling_is_kept(name, midi):
    pitch = Pitch.spelled(name, 4)
    assert (pitch.midi, str(pitch)) == (midi, f"{name}4")


def test_usual_names():
    assert [pitch_name(midi) for midi in (0, 61, 70)] == ["C-1", "C#4", "Bb4"]


@pytest.mark.parametrize(
    ("tonic", "mode", "scale"),
    [
        ("G", "major", "G3 A3 B3 C4 D4 E4 F#4"),
        ("Gb", "major", "Gb4 Ab4 Bb4 Cb5 Db5 Eb5 F5"),
        ("A", "harmonic minor", "A3 B3 C4 D4 E4 F4 G#4"),
        ("F", "lydian", "F4 G4 A4 B4 C5 D5 E5"),
    ],
)
def test_scales(tonic, mode, scale):
    assert [str(Key.of(tonic, mode).degree(step)) for step in range(7)] == scale.split()


@pytest.mark.parametrize(
    ("key", "semitones", "name"),
    [
        (("C",), 1, "Db major"),
        (("C", "minor"), 1, "C# minor"),
        (("Gb",), -12, "Gb major"),
        (("C", "dorian"), 3, "Eb dorian"),
        (("C",), 6, "F# major"),
    ],
)
def test_transposed_keys_take_the_usual_spelling(key, semitones, name):
    assert str(Key.of(*key).transposed(semitones)) == name
