import pytest


@pytest.mark.parametrize(
    ("title", "marked", "expected"),
    [
        pytest.param(
            "Transpose the song up a semitone",
            "‸key: G  # home\nchords: G | D/F# | V7 N.C.\nlead: G4 F#4:2=la C5 |",
            "key: Ab  # home\nchords: Ab | Eb/G | V7 N.C.\nlead: Ab4 G4:2=la Db5 |",
            id="spelled in the new key",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸title: T\r\n[A]\r\nlead: C4 1\r\n",
            "title: T\r\nkey: Db\r\n[A]\r\nlead: Db4 1\r\n",
            id="a key is added",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸[A]\nkey: D dorian\nlead: D4",
            "[A]\nkey: Eb dorian\nlead: Eb4",
            id="no key is needed",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸key: 1=F#\nlead: 1 5, b3, x",
            "key: 1=G\nlead: 1' 5 b3 x",
            id="degrees wrap",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸key: F\n[A]\nlead: 1\n[B] like A\nkey: F#",
            "key: F#\n[A]\nlead: 1\n[B] like A\nkey: G\ntranspose: 12",
            id="degrees wrap in a copy alone",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸key: F#\nchords: F#b9 | IV/C#",
            "key: G\nchords: G(b9) | IV/D",
            id="a flat ninth stays one",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸key: D\nlead: d4 a#3 Ｅ４ G♯4",
            "key: Eb\nlead: eb4 B3 Ｆ４ A4",
            id="as typed",
        ),
        pytest.param(
            "Transpose the song up a semitone",
            "‸key: E\nlead: E4/8 ?? G#4",
            "key: F\nlead: F4/8 ?? A4",
            id="broken notes",
        ),
        pytest.param(
            "Transpose the song down an octave",
            "‸chords: C\nlead: C4 1 2'",
            "chords: C\nlead: C3 1, 2",
            id="an octave",
        ),
    ],
)
def test_song(check_refactoring, title, marked, expected):
    check_refactoring(title, marked, expected)


@pytest.mark.parametrize(
    ("title", "marked", "expected"),
    [
        pytest.param(
            "Transpose this section up a semitone",
            "key: G\n‸[A]\nlead: ... D4 | 1\n[B]\nlead: 1",
            "key: G\n[A]\nkey: Ab\nlead: ... Eb4 | 1\n[B]\nkey: G\nlead: 1",
            id="the next keeps its key",
        ),
        pytest.param(
            "Transpose this section up a semitone",
            "[A]\nlead: ... D4 | G4\n‸[A]\n[A]",
            "[A]\nlead: ... D4 | G4\n[A]\ntranspose: 1\n[A]",
            id="a copy",
        ),
        pytest.param(
            "Transpose this section and its copies up a semitone",
            "phrase p: G4\n‸[A]\nlead: $p\n[B]\nlead: $p\n[A]\ntranspose: 2",
            "phrase p: G4\n[A]\ntranspose: 1\nlead: $p\n[B]\nlead: $p\n[A]\ntranspose: 3",
            id="a shared phrase",
        ),
        pytest.param(
            "Transpose this section up an octave",
            "‸[A]\nchords: C",
            None,
            id="chords have no octave",
        ),
    ],
)
def test_section(check_refactoring, title, marked, expected):
    check_refactoring(title, marked, expected)


@pytest.mark.parametrize(
    ("title", "marked", "expected"),
    [
        pytest.param(
            "Transpose the selection up a semitone",
            "key: F\n«chords: Am/E | - | I\nlead: A4 (2 3):2» 5",
            "key: F\nchords: Bbm/F | - | I\nlead: Bb4 (#2 4):2 5",
            id="notes and chords",
        ),
        pytest.param(
            "Transpose this note down an octave",
            "lead: C4 F#‸4:2=la",
            "lead: C4 F#3:2=la",
            id="a note",
        ),
        pytest.param(
            "Transpose this note down a semitone",
            "lead: C4 ‸3",
            "lead: C4 #2",
            id="no b3 among letters",
        ),
        pytest.param("Transpose this", "lead: C4 ‸r C4", None, id="a rest"),
    ],
)
def test_selection(check_refactoring, title, marked, expected):
    check_refactoring(title, marked, expected)


@pytest.mark.parametrize(
    ("title", "marked", "expected"),
    [
        pytest.param(
            "Write this line in degrees",
            "key: Bb\nlead: ‸Bb3 Db4:2=la (F5 A3) x r",
            "key: Bb\nlead: 1 b3:2=la (5' 7,) x r",
            id="to degrees",
        ),
        pytest.param(
            "Write the selection in degrees",
            "lead: «C4 Eb4» G4",
            "lead: 1 Eb4 G4",
            id="no b3 among letters",
        ),
        pytest.param(
            "Write the selection in letters",
            "key: G\nlead: «3» b3 1",
            "key: G\nlead: B3 Bb3 1",
            id="b3 is not B3",
        ),
        pytest.param("Write this line", "lead: ‸C4 b3", None, id="a doubtful b3"),
        pytest.param(
            "Write this line",
            "phrase p: ‸1 C4\n[A]\nlead: $p\n[B]\nkey: D\nlead: $p",
            None,
            id="a phrase in two keys",
        ),
        pytest.param(
            "Write the song in degrees",
            "‸key: C\n[A]\nlead: C4\n[B]\nlead: C4\n[A]\nkey: D",
            "key: C\n[A]\nlead: C4\n[B]\nlead: 1\n[A]\nkey: D",
            id="a copy in another key",
        ),
    ],
)
def test_degrees(check_refactoring, title, marked, expected):
    check_refactoring(title, marked, expected)


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("‸lead: G9", "leave MIDI's pitches"),
        ("‸lead: C4 b3", "may be the note B"),
        ("‸key: C blues\nlead: 1", "`key:` line can't be read"),
        ("‸key: F\n[A]\nlead: 1 C4\n[B] like A\nkey: F#", "can't be rewritten to suit both"),
    ],
)
def test_a_song_that_cannot_move_exactly_is_refused(check_refactoring, marked, reason):
    check_refactoring("Transpose the song up a semitone", marked, refused=reason)


def test_a_degree_that_would_move_unlike_in_two_keys_is_refused(check_refactoring):
    marked = "[A]\nlead: ‸3\n[B] like A\nkey: Cm"
    check_refactoring("Transpose this note up a semitone", marked, refused="two keys")


def test_a_chord_moved_out_of_its_key_is_named_as_everywhere_else(check_refactoring):
    title = "Transpose the selection up a semitone"
    check_refactoring(title, "chords: «C Gdim | Bm F7/A» |", "chords: Db G#dim | Cm F#7/A# |")
