import pytest

from descant.language.analysis import analyse
from descant.notate.bars import WrittenNote, write_bars
from descant.score.options import NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import ONE, Bars, Fraction, Meter

COMMON_TIME = Bars([(0, Meter(4, 4))])
C4 = Pitch.usual(60)


def rewritten(items, settings="", unit=ONE):
    score = analyse(f"{settings}\nlead: {items}").score
    notes = [WrittenNote(n.onset, n.end, Pitch.usual(n.pitch)) for n in score.voices[0].notes]
    section = score.sections[0]
    stop = section.first_bar + section.bars
    return write_bars(notes, score.bars(), section.first_bar, stop, unit=unit, pickup=True)


@pytest.mark.parametrize(
    "items",
    [
        "C4 D4 E4:2 | r:4 | r G4:3 |",
        "... D4 | G4 (G4 A4) B4 G4 | E4:1.5 G4:.5 B4:2 |",
        "... D4:.5 E4 | -:2 r:2 |",
        "r:.75 E4 F#4 G4:1.25 | -:.25 A4:3.75 |",
        "(C4 D4 E4) (C4 D4 E4):2 (C4 D4 E4 F4 G4) |",
        "C4:.75 D4:.25 D4:.5 D4 E4 r:.5 |",
        "r:2 (r C4 D4) E4:2/3 F4:1/3 | (G4 A4 r) r C4:.5 (D4 E4 F4):.5 G4 | -:.5 A4:.5 r:3 |",
        "C4:.75 C4:.75 C4:.5 r:1.5 D4:.5 | -:4 | - r:3 |",
        "C4:.37 D4:.63 r:3 |",
    ],
)
def test_plain_writing_comes_back_as_it_was(items):
    assert rewritten(items) == items


def test_a_unit_and_changing_meters():
    items = "C4:1 D4 E4 F4 G4 | A4:1.5 r | (C4 D4) r:2 |"
    assert rewritten(items, "meter: 6/8 | 2/4 | 5/8\nunit: .5", Fraction(1, 2)) == items


def test_notes_are_cut_to_the_bars_asked_for():
    notes = [WrittenNote(Fraction(3), Fraction(5), C4), WrittenNote(Fraction(7), Fraction(9), C4)]
    assert write_bars(notes, COMMON_TIME, 1, 2) == "- r:2 C4 |"
    assert write_bars(notes, COMMON_TIME, 3, 4) == "r:4 |"


def test_syllables_and_options_are_attached_to_the_first_of_a_tie():
    rap = NoteOptions(rap=True)
    notes = [
        WrittenNote(Fraction(0), Fraction(1, 2), C4, "riv-", rap),
        WrittenNote(Fraction(1, 2), Fraction(1), C4, "er", rap),
        WrittenNote(Fraction(3), Fraction(5), C4, '"do!"', NoteOptions(vibrato=1.2)),
    ]
    assert write_bars(notes, COMMON_TIME, 0, 2) == (
        '(C4=riv- C4=er){rap} r:2 C4="do!"{vibrato=1.2} | - r:3 |'
    )


def test_a_bar_line_too_near_an_edge_is_left_out():
    notes = [WrittenNote(Fraction(0), Fraction("4.000000001"), C4)]
    assert write_bars(notes, COMMON_TIME, 0, 2) == "C4:4.000000001 r:3.999999999 |"
