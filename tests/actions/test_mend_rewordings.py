"""Guesses about following voices, languages, ranges, pickups and spellings from elsewhere."""

from pathlib import Path

import pytest

from descant.actions.check import Source, check_untried
from descant.actions.config import load_config
from descant.actions.mend import mend
from descant.language.analysis import analyse

VERSE = "[A]\nchords: C | F |\nlead: C5=one D5=two E5:2=three | A4:2=four r:2 |\n"
PICKUP = "[B]\nchords: C | G |\nlead: ... G4=oh | C5:4=home | B4:2=now r:2 |\n"
NEXT = VERSE + "[B]\n{}\nlead: C4:4=a | D4:4=b |\n"


def mended(text):
    config = load_config()
    return mend(check_untried(Source.of_text(text, Path("a.song")), config), config, None)


def check_reading(form, typed, meant):
    assert not analyse(form.replace("{}", typed)).ok
    result = mended(form.replace("{}", typed))
    assert result.checked.analysis.ok, result.checked.analysis.errors
    assert result.checked.analysis.index.text == form.replace("{}", meant)
    assert all(change.guess for change in result.changes)


@pytest.mark.parametrize(
    ("interval", "pitches"),
    [("10th", [57, 59, 60, 53]), ("12th", [53, 55, 57, 50]), ("15th", [48, 50, 52, 45])],
)
def test_a_voice_follows_past_the_octave(interval, pitches):
    analysis = analyse(f"{VERSE}bass: follow lead {interval} below")
    assert [note.pitch for note in analysis.score.voices[1].notes] == pitches


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (": follow lead 2 octaves below", ": follow lead 15th below"),
        (": follow lead two octaves down {delay=9ms}", ": follow lead 15th below {delay=9ms}"),
        (": follow lead a third above", ": follow lead 3rd above"),
        (": follow lead 8vb", ": follow lead octave below"),
        (": harmonize lead 6th below", ": follow lead 6th below"),
        (": follow lead below", ": harmonize lead below"),
        (": harmonize above", ": harmonize lead above"),
        (": double lead", ": follow lead unison"),
        (": follow soprano octave below", ": follow lead octave below"),
        (": follow lead unison\nalto: follow lead unison", ": follow lead unison"),
        (": follow lead unison @2-2", "@2-2: follow lead unison"),
        (
            "@1-2: follow lead unison\nalto@2-2: follow lead octave below",
            "@1-1: follow lead unison\nalto@2-2: follow lead octave below",
        ),
        (
            ": follow lead unison\nalto lyrics: Ooh",
            ": follow lead unison\nalto lyrics: Ooh ooh ooh ooh",
        ),
        ("@2-4: follow lead unison", "@2-2: follow lead unison"),
        ("@1-1: E4:4=ah | F4:4=oh |", "@1-2: E4:4=ah | F4:4=oh |"),
        ("@2: ... E4=oh | F4:4=ah |", "@1.4: E4=oh | F4:4=ah |"),
    ],
)
def test_a_second_voice(typed, meant):
    check_reading('voice alto: "SOLARIA" {range=C2-C6}\n' + VERSE + "alto{}\n", typed, meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("language: latin", "language: italian"),
        ("transpose: down an octave", "transpose: -12"),
        ("(instrumental)", "# (instrumental)"),
        ("meter: 3+3+2/8", "meter: 8/8"),
        ("swing: straight", "swing: 50%"),
        ("tempo: 100:6 100>60", "tempo: 100:6 100>60:2"),
        ("alto@3-4: follow lead unison", "alto@1-2: follow lead unison"),
        ("chords: C | x2", "chords: C | C |"),
        ("chords: |: F#m :|", "chords: F#m | F#m |"),
        ("chords: ... | C | G |", "chords: C | G |"),
        ("chords: H7 | r |", "chords: B7 | N.C. |"),
        ("alto: E4:1.=oh r:2.5 |", "alto: E4:1.5=oh r:2.5 |"),
    ],
)
def test_a_line_of_a_later_section(typed, meant):
    check_reading(NEXT, typed, meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" like A +2", " like A\ntranspose: 2"),
        (" like A (softer)", " like A # (softer)"),
        ("\nlike: A", " like A"),
        (" like A@2-4", " like A@2-2"),
        (" like A\nbars: 1", " like A@1-1\n"),
    ],
)
def test_a_copy(typed, meant):
    check_reading(VERSE + "[B]{}\n", typed, meant)


def test_a_shift_after_a_long_name_is_not_taken_for_a_misspelling():
    form = VERSE.replace("[A]", "[Chorus]") + "[End] like Chorus{}\n"
    check_reading(form, " +2", "\ntranspose: 2")


def test_a_heading_with_only_a_harmony_is_a_copy():
    check_reading(VERSE + "[Last A]{}\nalto: follow lead unison\n", "", " like A")


def test_the_band_keeps_its_style():
    check_reading("style: pop\n" + NEXT, "style: rock", "# style: rock")


@pytest.mark.parametrize(("typed", "meant"), [("latin", "italian"), ("es-MX", "spanish")])
def test_a_voices_language(typed, meant):
    check_reading("voice lead: {}\n" + VERSE, typed, meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("C4:2=a D4=b E4=c", "C4:2=a D4:.5=b E4:.5=c r"),
        ("C4:3=a D4=b", "C4:2=a D4=b r"),
    ],
)
def test_notes_under_a_pickup_come_sooner(typed, meant):
    check_reading("[A]\nlead: {} |\n" + PICKUP, typed, meant)


ANSWER = "alto: r:4 | r:2 F4=ah G4=men |\n"


def test_a_follower_finishes_its_own_notes_before_it_joins():
    check_reading(VERSE + ANSWER + PICKUP + "alto{}: follow lead unison\n", "", "@1.1-2")


def test_only_the_copy_that_clashes_loses_its_followers_pickup():
    text = PICKUP + "alto: follow lead unison\n" + VERSE + ANSWER + "[B]\n"
    alto = mended(text).checked.analysis.score.voices[1]
    assert " ".join(note.lyric for note in alto.notes) == "oh home now ah men home now"


def test_one_clash_is_one_error_that_names_the_voices():
    pickup = PICKUP.replace("G4=oh", "G4:.5=oh G4:.5=my")
    [error] = analyse(VERSE + ANSWER + pickup + "alto: follow lead unison").errors
    assert "for alto and the pickup for lead" in error.help[-1]


@pytest.mark.parametrize(
    "line",
    [
        "alto: follow lead minor 3rd below",
        "alto: follow lead 3rd 5th below",
        "language: russian",
        "chords: H7 | B |",
        "tempo: 100 90 100>60",
    ],
)
def test_what_has_no_clear_reading_stays(line):
    assert not mended(NEXT.format(line)).checked.analysis.ok


@pytest.mark.parametrize("heading", ["[A@2-2]", "[A]@2-2"])
def test_a_heading_with_a_range_copies_just_those_bars(heading):
    assert mended(VERSE + heading).checked.analysis.index.text == VERSE + "[A] like A@2-2"


def test_two_verses_under_a_repeat_get_a_playing_each():
    text = (
        VERSE + "[B] like A x2\ntranspose: 2\nlyrics: we all go home\nlyrics: you all stay here\n"
    )
    notes = mended(text).checked.analysis.score.voices[0].notes[4:]
    assert " ".join(note.lyric for note in notes) == "we all go home you all stay here"
    assert [note.pitch for note in notes] == [74, 76, 78, 71] * 2


def test_quoted_speech_keeps_its_notes():
    check_reading("lead: C4=say {} |\n", 'D4="Stop E4=right F4=now"', "D4=Stop E4=right F4=now")


def test_quoted_syllables_are_left_alone():
    assert not mended('lead: C4="do!" D4=it E4:2="now!" |').changes
    text = mended('lead: C4="do!" D4=it E4="now!" | C4:4=a |').checked.analysis.index.text
    assert text.count('"') == 4
