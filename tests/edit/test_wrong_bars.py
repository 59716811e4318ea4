"""The fixes for a bar that is too long or too short."""

import random

import pytest

from descant.actions.check import Source, check, check_untried
from descant.actions.config import Config
from descant.actions.fix import fix_all
from descant.language.analysis import analyse
from descant.source.text import apply_edits


def fixes(text):
    return check(Source.of_text(text), Config()).analysis.errors[0].fixes


def offered(text):
    return [apply_edits(text, fix.edits) for fix in fixes(text)]


def with_fix_option(text):
    mended, _ = fix_all(check_untried(Source.of_text(text), Config(), hints=True), Config())
    return mended.source.decoded.text


@pytest.mark.parametrize(
    ("wrong", "meant"),
    [
        ("C4:3 r:2 |", "C4:3 r |"),
        ("C4:2 - - r |", "C4:2 - - |"),
        ("C4:4 r r|", "C4:4 |"),
        ("C4 D4 E4 F4:2=oh{fall} | C4:4=no |", "C4 D4 E4 F4=oh{fall} | C4:4=no |"),
        ("C4:4 | C4 D4 E4 F4 G4 | A4:4 |", "C4:4 | C4 (D4 E4) F4 G4 | A4:4 |"),
        ("C4 D4 E4 F4 G4 | A4 B4 C5 |", "C4 D4 E4 F4 | G4 A4 B4 C5 |"),
        ("C4 D4 E4 | F4 G4:4 |", "C4 D4 E4 F4 | G4:4 |"),
        ("C4:3 D4:2 |\nlead: E4:3 |", "C4:3 D4 | -\nlead: E4:3 |"),
        ("C4:4 | C4 D4 E4 F4 G4 A4 B4 |", "C4:4 | C4 D4 E4 F4 | G4 A4 B4 r |"),
        ("C4:4 D4:4 E4:2 |", "C4 D4 E4:2 |"),
        ("C4:5 D4:.5 E4:3 |", "C4:.5 D4:.5 E4:3 |"),
        ("(C4:.5 D4:.5 E4:1) F4:2 |", "(C4:.5 D4:.5 E4:1):2 F4:2 |"),
        # The rhythm of the other bar is likelier than a shorter last note.
        (
            "C4:.5 D4:1.5 E4 F4 | C4 D4:1.5 E4 F4 |",
            "C4:.5 D4:1.5 E4 F4 | C4:.5 D4:1.5 E4 F4 |",
        ),
    ],
)
def test_the_likeliest_suggestion_comes_first(wrong, meant):
    text = f"lead: {wrong}"
    assert offered(text)[0] == f"lead: {meant}"
    assert analyse(f"lead: {meant}").ok
    assert with_fix_option(text) == text


@pytest.mark.parametrize(
    ("wrong", "meant"),
    [
        ("lead: G3 C4:2 D4:2 | E4:4 |", "lead: ... G3 | C4:2 D4:2 | E4:4 |"),
        ("lead: C4:2 D4:2.5 | r E4:3 |", "lead: C4:2 D4:2 | -:.5 r:.5 E4:3 |"),
        ("phrase a: C4:3 D4:2 |\nlead: $a $a", "phrase a: C4:3 D4 |\nlead: $a $a"),
        ("chords: C:3 D:2 | G |", "chords: C:3 D:1 | G |"),
        ("chords: C:4 D | G |", "chords: C D | G |"),
        ("chords: C:1 D:1 | G |", "chords: C:1 D:3 | G |"),
    ],
)
def test_another_way_is_offered(wrong, meant):
    assert meant in offered(wrong)
    assert analyse(meant).ok


def test_thirds_are_the_sure_fix_of_decimals():
    assert with_fix_option("lead: C4:.67 D4:.67 E4:.67 F4:2 |") == (
        "lead: C4:2/3 D4:2/3 E4:2/3 F4:2 |"
    )


def test_a_waltz_without_its_meter_is_not_filled_with_rests():
    text = "tempo: 90\n[A]\nlead: C4 D4 E4 | F4 G4 A4 | B4:3 |\n[B]\nlead: C4:4 |\n"
    meant = text.replace("[A]", "meter: 3/4\n[A]").replace("[B]", "[B]\nmeter: 4/4")
    assert offered(text)[0] == meant
    assert analyse(meant).ok
    assert with_fix_option(text) == text


def test_a_missing_unit_is_stated_once_for_the_sections_that_need_it():
    jig = "lead: C4 D4 E4 F4 G4 A4 | C4:1.5 D4 E4 F4 |\n"
    text = f"meter: 6/8\n[Intro]\nlead: C4 D4 E4 |\n[A]\n{jig}[B]\n{jig}"
    assert offered(text)[0] == text.replace("[A]", "[A]\nunit: .5")


def test_no_bar_is_added_where_a_copy_names_bars_by_number():
    text = "[A]\nlead: C4:4 | C4 D4 E4 F4 G4 A4 B4 | C4:4 |\n[A]\nlead@3: D4:4 |\n"
    assert fixes(text)
    assert not any("new bar" in fix.title for fix in fixes(text))


def test_a_suggestion_that_runs_into_a_pickup_is_not_offered():
    text = "[A]\nlead: G4:4 r |\n[B]\nlead: ... C4 | D4:4 |\n"
    assert offered(text)[0] == text.replace("G4:4", "G4:3")
    assert all(analyse(each).ok for each in offered(text))


def test_analysis_alone_works_none_out():
    assert not analyse("lead: C4:3 r:2 |").errors[0].fixes


@pytest.mark.parametrize("seed", range(60))
def test_every_long_bar_has_a_fix_that_keeps_its_notes_and_words(seed):
    chance = random.Random(seed)
    unit = chance.choice(["1", ".5"])
    heads = ["C4", "E4", "G4", "r", "(C4 D4)", "(E4 r F4)", "-"]
    lengths = ["", "", ":.5", ":.75", ":1.5", ":2", ":1/3"]
    text = ""
    while [found.code for found in analyse(text).errors] != ["long-bar"]:
        items = [chance.choice(heads) + chance.choice(lengths) for _ in range(chance.randint(2, 8))]
        bar = " ".join(item + "{accent}" * item.startswith("G") for item in items)
        notes = 2 + sum(map(bar.count, "CDEFG"))
        words = " ".join(f"w{'a' * at}" for at in range(notes))
        text = f"unit: {unit}\nlead: A4:4 | {bar} | B4:4 |\nlyrics: {words}\n"
    sung = [(note.pitch, note.lyric) for note in analyse(text).score.voices[0].notes]
    assert offered(text)
    for after in map(analyse, offered(text)):
        assert after.ok
        assert [(note.pitch, note.lyric) for note in after.score.voices[0].notes] == sung
