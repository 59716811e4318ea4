"""ABC tunes: their notes, form, voices and words."""

from pathlib import Path

import pytest

from descant.formats.reading import read_music
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from support.commands import descant, write
from support.sequences import Result


def abc(body, header="M:4/4\nL:1/4", key="C"):
    return f"X:1\nT:Quay\n{header}\nK:{key}\n{body}\n".encode()


def song(body, *header, tracks=(), **key):
    return Result(abc(body, *header, **key), "quay.abc", tracks=tracks)


def music(body, *header, **key):
    return read_music(abc(body, *header, **key), "quay.abc")


def pitches(body, *header, **key):
    return " ".join(str(note.spelling) for note in music(body, *header, **key).parts[0].notes)


def lengths(body, *header):
    return " ".join(str(note.end - note.onset) for note in music(body, *header).parts[0].notes)


def sung(body, *header):
    return " ".join(song(body, *header).lyrics)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("D", "C#4 F#4 B4 E4"),
        ("Gm", "C4 F4 Bb4 Eb4"),
        ("A Dorian", "C4 F#4 B4 E4"),
        ("Dmix", "C4 F#4 B4 E4"),
        ("F#MIN", "C#4 F#4 B4 E4"),
        ("D Phr ^f", "C4 F#4 Bb4 Eb4"),
        ("Dmaj=c", "C4 F#4 B4 E4"),
        ("D exp _b", "C4 F4 Bb4 E4"),
        ("HP", "C#4 F#4 B4 E4"),
        ("none", "C4 F4 B4 E4"),
        ("Es", "C4 F4 Bb4 Eb4"),
        ("G clef=treble-8", "C3 F#3 B3 E3"),
        ("C bass middle=d", "C2 F2 B2 E2"),
        ("C octave=1", "C5 F5 B5 E5"),
        ("C transpose=2", "D4 G4 C#5 F#4"),
    ],
)
def test_keys_and_clefs(key, expected):
    assert pitches("CFBE|", key=key) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("C,cc'B,,|", "C3 C5 C6 B2"),
        ("^FF=FF|F^^F__BB|", "F#4 F#4 F4 F4 F4 F##4 Bbb4 Bbb4"),
        ("C2^F2-|FFF2|", "C4 F#4 F4 F4"),
        ("^Ff z2|", "F#4 F#5"),
        ("%%propagate-accidentals octave\n^Ff F2|", "F#4 F5 F#4"),
        ("%%propagate-accidentals not\n^FF z2|", "F#4 F4"),
        ("F2[K:G]F2|\nK:F\nB2F2|[K:clef=bass]B4|", "F4 F#4 Bb4 F4 Bb4"),
        ("^F4 G4 F4", "F#4 G4 F4"),
    ],
)
def test_pitches(body, expected):
    assert pitches(body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("C2 D/ E// F/4 G|", "2 1/2 1/4 1/4 1"),
        ("C>D E<F|C>>D E3/2F/|", "3/2 1/2 1/2 3/2 7/4 1/4 3/2 1/2"),
        ("(3CDE F2|", "2/3 2/3 2/3 2"),
        ("(3:2:2C2D F2|", "4/3 2/3 2"),
        ("(3z/C/D/ (3C/>D/E/ F2|", "1/3 1/3 1/2 1/6 1/3 2"),
        ("C2-C D-|D4|", "3 5"),
        ("[C2E2] [CE]2|", "2 2"),
        ("C [L:1/8]DE F4|", "1 1/2 1/2 2"),
        ("C !D \\\nE $ y`F|", "1 1 1 1"),
    ],
)
def test_lengths(body, expected):
    assert lengths(body) == expected


def test_the_unit_follows_the_meter_unless_it_is_given():
    assert lengths("C4D4|", "M:2/4") == "1 1"
    assert lengths("C4D2|", "M:3/4") == "2 1"
    assert lengths("(2CD (3:3EFG|", "M:6/8") == "3/4 3/4 1/2 1/2 1/2"


@pytest.mark.parametrize(
    ("field", "bpm"),
    [
        *[("1/4=90", 90), ("3/8=60", 90), ('"Lively" 1/2=70', 140), ("1/4 3/8=40", 100)],
        *[("C3=40", 60), ("160", 80), ("80", 80), ('"Andante"', 88)],
    ],
)
def test_tempos(field, bpm):
    assert song("C8|", f"Q:{field}\nM:4/4\nL:1/8").tempos == [(0, bpm)]


def test_a_pickup_and_changes_of_meter_and_tempo():
    read = song("G|c4|[M:3/4][Q:1/4=60]d3|Z2|e3|")
    assert read.notes == "r:3 G4 C5:4 D5:3 r:6 E5:3"
    assert (read.meters, read.tempos) == ([(0, "4/4"), (2, "3/4")], [(0, 120), (8, 60)])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("|:C4|D4:|E4|", "CDCDE"),
        ("C4::D4:|", "CCDD"),
        ("|::C4::|D4|", "CCCD"),
        ("|:C4|1D4:|2E4||F4|G4:|", "CDCEFGFG"),
        ("|:C4|[1D4|E4:|[2F4|G4\n|:A4:|", "CDECFGAA"),
        ("|:C4|1,3D4:|2E4:|4F4|]", "CDCECDCF"),
        ("C4|D4||E4|F4:|", "CDEFEF"),
        ("C4|D4[|]:|", "CDCD"),
        ("C4|D4!fine!||E4!D.C.!|]", "CDECD"),
        ('C4|"Fine"D4||E4|"^D.C. al Fine"F4|]', "CDEFCD"),
        ("C4|SD4|OE4!D.S.alcoda!||OF4|]", "CDEDF"),
        ("C4|!segno!D4!dacoda!|E4!D.S.!||!coda!F4|]", "CDEDF"),
    ],
)
def test_repeats_and_jumps(body, expected):
    assert pitches(body).replace("4", "").replace(" ", "") == expected


def test_parts_are_played_in_their_order_with_a_verse_each_time():
    body = "P:A\nC2D2|\nw:red sky\nw:blue sea\nP:B\nE2F2|\nw:go home"
    assert sung(body, "P:(AB)2\nM:4/4\nL:1/4") == "red sky go home blue sea go home"
    assert sung(body, "P:ABAB2\nM:4/4\nL:1/4") == "red sky go home blue sea go home go home"
    assert "is no order of the tune's parts" in song(body, "P:AC\nM:4/4\nL:1/4").remarks


def test_chord_symbols_are_told_from_words():
    read = music('"Am"C2 "^softly""G7/B"D2|"F#m7b5(A)"E2 "N.C."F2|"Chorus""Bb"G4|')
    chords = [(beat, chord and str(chord)) for beat, chord in read.chords]
    assert chords[:5] == [(0, "Am"), (2, "G7/B"), (4, "F#m7b5"), (6, None), (8, "Bb")]
    assert "Chorus" in [mark.name for mark in read.sections]


def test_marks_are_carried():
    [part] = music("!p!(CD) E-F|!breath!G LA !f!HB2|\nw:a_ b_ c d e").parts
    assert [note.is_slurred for note in part.notes[:5]] == [False, True, False, True, False]
    breath, accent, fermata = (note.options for note in part.notes[4:])
    assert (breath.breath, accent.accent, fermata.fermata) == (True, True, True)
    assert [tuple(mark) for mark in part.dynamics] == [(0, "p"), (6, "f")]


def test_a_grace_note_takes_no_syllable_of_its_own():
    assert sung("C2 {G}E2|\nw:red sky") == "red sky -"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("CDEF|\nw:win-dow light_", "window + light -"),
        ("CDEF|\nw:win--dow light", "window - + light"),
        ("CDEF|\nw:win- _ dow light", "window - + light"),
        ("zCEF|\nw:red * sky", "red - sky"),
        ("CDE2|\nw:of~the x\\-ray sky", "of the x ray sky"),
        ("CDEF|GAB2|\nw:red sky | at the sea", "red sky - - at the sea"),
        ("|C2D2:|:E2F2:|\nw:| red | blue sea", "red - red - blue sea blue sea"),
        ("CDEF|\nw:1.~red sky\n+:at night", "red sky at night"),
        ("CDEF|\nw:1. red sky\\\nw:at night", "red sky at night"),
        ("CD\\\nw:red sky\\\nEF|\nw:at night", "red sky at night"),
        ("C2D2|\nE2F2|\nw:red sky at night", "red sky at night"),
        ("C2D2|\nE2F2|\nw:at night", "la la at night"),
        ("C2D2-|D2E2|\nw:red sky_ night", "red sky night"),
        ("C2D2-|D2E2|\nw:red sky night", "red sky night"),
        ("(CD)E2|\nw:red sky", "red - sky"),
        ("C2D2|\nw:win - dow", "window +"),
        ("CDEF|\nw:caf\\'e ni\\~no &uuml;ber \\u00e5r", "café niño über år"),
        ("|:C2D2:|\nw:red sky\nw:blue sea", "red sky blue sea"),
        ("C2D2|\nw:red sky % at night\n\nE4|\n\nw:now", "red sky now"),
    ],
)
def test_words(body, expected):
    assert sung(body) == expected


def test_what_is_left_out_is_said():
    remarks = song("C2D2|\nw:red sky tonight\nTE2 # F2|\nWritten out from memory\nW:More").remarks
    assert "so `tonight` is left out: bar 1 of the score" in remarks
    assert "Trills, rolls, turns and mordents are left out: bar 2" in remarks
    assert "Signs that are not ABC are left out: bar 2" in remarks
    assert "Line 9 of the file is not music" in remarks
    assert "(`W:`, 1 line)" in remarks


@pytest.mark.usefixtures("folder")
def test_words_after_a_tune_that_has_none_are_fitted_to_it():
    verses = "W:Lamps along the harbour shine\nW:\nW:Bells are ringing over town"
    ran = descant("import", write("a.abc", abc(f"CDEF|GFE2|]\n{verses}")))
    assert "their places are a guess" in ran.out
    assert "left out" not in ran.out
    assert "no lyrics" not in ran.out
    text = Path("a.song").read_text()
    assert "Lamps a-long the har-bour shine" in text
    assert "Bells are ring-ing o-ver town" in text


def test_voices_keep_their_own_clefs_and_words():
    header = 'M:4/4\nL:1/4\nV:1 name="High"\nV:2 name="Low" clef=treble-8\nV:3 name="Fiddle"'
    body = "[V:1] c4|\nw:red\n[V:2] c2G2|\nw:blue sea\n[V:3] e4|\nV:1\nd4|\nw:sky\nV:2\nB4|\nw:now"
    read = song(body + "\nV:3\ng4|", header)
    assert read.voices == {"High": "C5:4=red D5:4=sky", "Low": "C4:2=blue G3:2=sea B3:4=now"}
    assert list(song(body, header, tracks=["low"]).voices) == ["Low"]


def test_an_overlay_is_a_further_voice():
    high, low = music("c2d2 & E2F2|e4 & G4|\nw:red sky now").parts
    assert [(n.onset, n.pitch, n.lyric) for n in high.notes][1] == (2, 74, "sky")
    assert [(n.onset, n.pitch) for n in low.notes] == [(0, 64), (2, 65), (4, 67)]


def test_music_without_bar_lines_keeps_its_meter():
    read = song("C3 D3 E3 F3\nw:red sky at night")
    assert (read.notes, read.meters) == ("C4:3=red D4:3=sky E4:3=at F4:3=night", [(0, "4/4")])


BOOK = b"""L:1/2
Some tunes of mine.

X:4
T:Reel
K:C
CD|

X:7
T:Song
K:C
EF|
w:red sky

A bad cafe, and a note on the tune.
"""


def test_a_book_gives_its_first_tune_with_words_or_the_one_that_is_asked_for():
    read = Result(BOOK, "book.abc")
    assert read.notes == "E4:2=red F4:2=sky"
    assert "Of the file's 2 tunes, 7 `Song` is taken. Left out: 4 `Reel`." in read.remarks
    for choice in ("4", "reel"):
        assert Result(BOOK, "book.abc", tracks=[choice]).notes == "C4:2 D4:2"
    with pytest.raises(DescantError, match="no tune `9`; choose among 4 `Reel` and 7 `Song`"):
        read_music(BOOK, "book.abc", tracks=["9"])


def test_a_declared_charset():
    data = b"%%abc-charset iso-8859-2\n" + abc("C4|").replace(b"Quay", "Łódź".encode("iso-8859-2"))
    assert read_music(data, "a.abc").title == "Łódź"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"X:1\nT:Quay\nM:4/4\n", "has no tune"),
        (b"X:1\nT:Quay\nCDEF|GABc|\n", "no `K:` line before its notes, in line 3"),
        (abc("C4|", key="Q#"), "`K:Q#` in line 5 of this ABC file is not a key"),
        (abc("C4|", "L:1/0"), "is not a note length"),
        (abc("z4|"), "no notes to sing"),
        (abc("Z999999|C|"), "20,000 bars"),
        (abc("C9999" * 99), "20,000 bars"),
        (abc("P:A\nC4|", "P:((A99)99)99"), "20,000 parts"),
        (abc("P:A\n" + "C" * 99 + "|", "M:99/8\nP:A9999"), "200,000 notes"),
        (abc("C/997 D/991 E/983|"), "too finely"),
        (abc("C" * 200_001), "200,000 characters"),
        (abc("".join(f"V:{n}\nC9999|\n" for n in range(250))), "50,000 bars in all"),
        (abc("C&" * 10), "8 overlays"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(DescantError, match=message):
        read_music(data, "quay.abc")


def test_notes_agree_with_music21():
    music21 = pytest.importorskip("music21")
    data = abc("A>B (3cde f2 ^g2|a/b/a =c'2 z2 E,2-|E,2 _B3 F G<A|", "M:4/4\nL:1/8", key="D")
    theirs = music21.converter.parse(data.decode(), format="abc").stripTies().flatten().notes
    assert [
        (n.onset, n.end - n.onset, n.pitch) for n in read_music(data, "a.abc").parts[0].notes
    ] == [(Fraction(n.offset), Fraction(n.quarterLength), n.pitch.midi) for n in theirs]
