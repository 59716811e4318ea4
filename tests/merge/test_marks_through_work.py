"""Marks under drawings, through pulls, cuts, new delays and lost records."""

import shutil
from pathlib import Path

import pytest

from support.curves import KEYS, about, draw, drawing, redraw, stored, sung, value_on
from support.projects import BEAT, compiled, loaded
from support.studio import heard, opened, save
from support.tuned import build, change, notes, pitch_of, store, succeeds

pytestmark = pytest.mark.usefixtures("folder")
FIRST = "[A]\nlead: C4 D4 E4 G4 | C4:3 r |\nlyrics: one two three four five\n"
SLIDE = FIRST.replace("E4", "E4{slide}")
DENSE = [(step / 8, step % 5 * 10) for step in range(128)]


def text():
    return Path("a.song").read_text()


def trace(start, end):
    """Replace the pitch curve's points by a pencil's, a little higher."""
    beats = [start + (end - start) * step / 100 for step in range(101)]
    lift = [min(step, 100 - step) * 0.6 for step in range(101)]
    shape = stored()
    points = [(at, value_on(shape, at * BEAT) + up) for at, up in zip(beats, lift, strict=True)]
    redraw("pitchDelta", start, end, points)


def fresh_curves(song):
    store(compiled(song), "fresh.svp")
    return [[(place, about(value)) for place, value in stored(key, "fresh.svp")] for key in KEYS]


@pytest.mark.parametrize("is_saved_over", [False, True])
def test_a_slide_that_was_drawn_over_is_laid_once_through_two_pulls(is_saved_over):
    build(SLIDE)
    trace(1.003, 2.997)
    drawn = drawing(SLIDE)
    change("three", pitch=66)
    still_open = loaded("a.svp")
    succeeds("pull", "a.song")
    if is_saved_over:
        store(still_open)
    change("five", lyrics="six")
    succeeds("pull", "a.song")
    drawn = {(key, word.replace("five", "six"), at): y for (key, word, at), y in drawn.items()}
    assert drawing(text()) == about(drawn)
    build(text().replace("{slide}", ""))
    assert drawing(text()) == about(drawn)


def test_a_pull_that_takes_a_tempo_shapes_the_ornaments_for_it():
    build("tempo: 120\n" + SLIDE)
    with opened() as project:
        project["time"]["tempo"][0]["bpm"] = 80
    assert "Reopen it" in succeeds("pull", "a.song")
    assert [stored(key) for key in KEYS] == fresh_curves("tempo: 80\n" + SLIDE)
    assert "up to date" in succeeds("build", "a.song")


def test_a_pull_that_takes_a_tempo_renders_the_band_for_it():
    build("tempo: 120\nstyle: pop\n" + FIRST + "chords: C | G |\n")
    with opened() as project:
        project["time"]["tempo"][0]["bpm"] = 80
    before = Path("a.band.wav").read_bytes()
    succeeds("pull", "a.song")
    band = Path("a.band.wav").read_bytes()
    assert len(band) > len(before)
    assert "up to date" in succeeds("build", "a.song")
    assert Path("a.band.wav").read_bytes() == band


OLD = FIRST.replace("E4", "E4{scoop=4}").replace("G4", "G4{loudness=-2}") + "dynamics: p | f |\n"
CHANGES = {
    "scoop": OLD.replace("scoop=4", "scoop=1"),
    "scoop ": OLD.replace("scoop=4", "fall"),
    "loudness": OLD.replace("-2", "3"),
    "loudness ": OLD.replace("{loudness=-2}", ""),
    "dynamics": OLD.replace("p | f", "f | p"),
    "dynamics ": OLD.replace("dynamics: p | f |\n", ""),
    "scoop  ": FIRST,
}


@pytest.mark.parametrize("is_built_first", [True, False])
@pytest.mark.parametrize("mark", CHANGES)
def test_with_no_record_other_marks_are_named_until_force_takes_the_texts(mark, is_built_first):
    build(OLD)
    shutil.rmtree(".descant")
    project, song = Path("a.svp").read_bytes(), CHANGES[mark]
    for _ in range(2 * is_built_first):
        assert f"keeps the project's {mark.strip()} in bar" in build(song)
        assert Path("a.svp").read_bytes() == project
    assert f"replaced the project's {mark.strip()} in bar" in build(song, "--force")
    for key, fresh in zip(KEYS, fresh_curves(song), strict=True):
        # A level start needs no point.
        assert [p for p in stored(key) if p[0] or not fresh] == [p for p in fresh if p[0]]
    assert len(build(song).splitlines()) == 1


@pytest.mark.parametrize("mark", ["scoop", "loudness", "dynamics"])
def test_with_no_record_a_mark_that_is_changed_again_replaces_the_one_under_the_drawing(mark):
    build(OLD)
    draw("pitchDelta", [(0.4, 0), (2.7, 30), (6, 0)])
    draw("loudness", [(0.4, 0), (2.7, 1), (6, 0)])
    drawn = drawing(OLD)
    shutil.rmtree(".descant")
    build(CHANGES[mark])
    song = CHANGES[mark].replace("scoop=1", "scoop=3").replace("=3} |", "=1} |")
    song = song.replace("f | p", "ff | p")
    assert "tuning kept" in build(song)
    assert drawing(song) == about(drawn)


@pytest.mark.parametrize(("first", "second"), [(5, 3), (1, 3)])
def test_with_no_record_a_mark_that_was_traced_and_then_changed_is_the_texts(first, second):
    build(FIRST.replace("E4", f"E4{{fall={first}}}"))
    trace(2.003, 2.997)
    song = FIRST.replace("E4", f"E4{{fall={second}}}")
    build(song)
    shutil.rmtree(".descant")
    assert "up to date" in build(song, "--force")


def test_with_no_record_a_mark_that_is_added_to_a_drawing_is_named_as_a_doubt():
    build(FIRST)
    draw("pitchDelta", [(1 + step / 32, step % 2 * 10) for step in range(65)])
    shutil.rmtree(".descant")
    said = build(FIRST.replace("E4", "E4{scoop=4}"), "--force")
    assert "with the doubts named below" in said
    assert "scoop is added to your drawing in bar 1" in said
    assert "tuning kept" not in said


SECOND = "[B]\nlead: A4:2 G4:2{breath} | F4:4 |\nlyrics: six ten nine\n"


def breaths():
    return [(n.onset / BEAT, n.data["attributes"].get("dur")) for n in notes() if n.word == "br"]


@pytest.mark.parametrize("intro", ["", "[Intro]\nbars: 1\n"])
def test_a_breath_is_known_by_the_note_that_it_follows(intro):
    build(FIRST + SECOND)
    change("br", attributes={"dur": [1.75]})
    without = SECOND.replace("{breath}", "")
    build(FIRST + without)
    first = intro + FIRST.replace("G4", "G4{breath}")
    assert "is back" not in build(first + without)
    assert "is back" in build(first + SECOND)
    late = 4 * bool(intro)
    assert breaths() == [(3.5 + late, None), (11.5 + late, [1.75])]


def test_a_breath_that_kept_its_pitch_through_a_pull_can_be_cut():
    build(FIRST + SECOND)
    change("ten", pitch=69)
    succeeds("pull", "a.song")
    assert "4 notes removed" in build(FIRST)


@pytest.mark.parametrize("studio", [1, 2])
def test_a_new_delay_or_tempo_cuts_nothing_off_what_is_drawn_on_a_double(studio):
    song = "tempo: %d\nvoice double: english\n" + FIRST.replace("D4", "D4{fermata}")
    song += "double: follow lead unison {delay=%dms}\n"
    build(song % (92, 15))
    draw("pitchDelta", DENSE, track=1)
    save(loaded("a.svp"), "a.svp", studio)
    drawn = sung("a.svp", "pitchDelta", "double")
    for tempo, delay in [(92, 40), (104, 40), (60, 5), (92, 15)]:
        out = build(song % (tempo, delay))
        assert "tuning kept" in out
        assert sung("a.svp", "pitchDelta", "double") == about(drawn)


@pytest.mark.parametrize("is_erased", [False, True])
def test_a_cut_passage_returns_with_its_curve_as_it_was_over_a_nudged_note(is_erased):
    second = "[B]\nlead: C4 D4 A4:2{slide} |\nlyrics: six sev ten\n"
    build(FIRST + second)
    with opened() as project:
        *_, before, last = (note.data for note in heard(project))
        before["duration"] -= BEAT // 20
        last["onset"] -= BEAT // 20
        last["duration"] += BEAT // 20
    if is_erased:
        redraw("pitchDelta", 8, 12)
    draw("pitchDelta", [(9.5, 0), (10.3, 40), (11, 0)])
    curve = sung("a.svp", "pitchDelta")
    build(FIRST)
    assert "is back" in build(FIRST + second)
    assert sung("a.svp", "pitchDelta") == about(curve)


def test_force_with_no_record_does_not_add_a_delay_twice():
    song = "voice double: english\n" + FIRST + "double: follow lead unison {delay=15ms}\n"
    build(song)
    draw("pitchDelta", DENSE, track=1)
    shutil.rmtree(".descant")
    assert "up to date" in build(song, "--force")


@pytest.mark.parametrize("tempos", [(80, 100), (80, 92, 100), (120, 80, 100)])
def test_a_tempo_that_comes_back_does_not_make_the_project_seem_older(tempos):
    song = "tempo: %d\n" + SLIDE.replace("C4 D4", "C4{scoop} D4{fall}")
    build(song % 100)
    trace(0.003, 2.997)
    build(song % tempos[0])
    song = song.replace("G4", "A4")
    for tempo in tempos:
        build(song % tempo)
    change("four", pitch=71)
    said = succeeds("pull", "a.song")
    assert "The project's stands" not in said
    assert text() == song.replace("A4", "B4") % 100


@pytest.mark.parametrize("start", [4.003, 3.003])
def test_a_pencils_point_is_not_taken_for_the_edge_of_a_level_under_a_new_fermata(start):
    song = "tempo: 100\n" + FIRST.replace("G4", "G4{loudness=-3}").replace("C4:3", "C4:3%s")
    build(song % "")
    # The level ends on 4.05, and under the fermata it will end on 4.025.
    beats = [start + step / 50 for step in range(round((4 - start) * 50))] + [4.025, 4.075, 4.5]
    shape = stored("loudness")
    redraw("loudness", start, 5, [(at, value_on(shape, at * BEAT)) for at in beats])
    if start < 4:
        # That leaves it points again, but no corners.
        build(song.replace("-3", "-4") % "")
        build(song % "")
    drawn = drawing(song % "")
    assert "tuning kept" in build(song % "{fermata}")
    assert drawing(song % "{fermata}") == about(drawn)


@pytest.mark.parametrize("case", ["recorded", "no record", "forced at once"])
def test_a_traced_slide_after_a_fall_stays_where_it_was_laid_when_its_note_starts_early(case):
    song = "tempo: 100\n" + SLIDE.replace("D4", "D#4{fall=1}")
    build(song)
    trace(1.003, 2.997)
    change("two", duration=BEAT - BEAT // 20)
    change("three", onset=2 * BEAT - BEAT // 20, duration=BEAT + BEAT // 20)
    drawn = sung("a.svp", "pitchDelta")
    if case != "recorded":
        shutil.rmtree(".descant")
    if case != "forced at once":
        assert "does not have" not in build(song)
    assert "up to date" in build(song, "--force")
    assert sung("a.svp", "pitchDelta") == drawn


def test_a_new_mark_on_a_drawing_is_laid_again_when_the_open_project_is_saved_over_it():
    build(FIRST)
    draw("pitchDelta", [(1.007 + step / 40, step % 7 * 5) for step in range(85)])
    still_open, drawn = loaded("a.svp"), drawing(FIRST)
    build(SLIDE)
    save(still_open)
    change("one", attributes={"dur": [1.5]})
    assert "saved over a newer build" in build(SLIDE)
    assert drawing(SLIDE) == about(drawn)


def test_with_no_record_a_hairpin_that_starts_beside_a_doubles_accent_is_the_texts():
    song = "tempo: 100\nvoice double: english\n" + FIRST.replace("C4:3", "C4:3{accent fermata}")
    song += "dynamics: mf | > |\ndouble: follow lead unison {expression delay=15ms}\n"
    build(song)
    draw("loudness", DENSE[:9], track=1)
    shutil.rmtree(".descant")
    assert "keeps the project's" not in build(song)


def test_a_pulled_note_that_is_changed_back_in_the_text_is_asked_about():
    build(FIRST)
    change("three", pitch=65)
    succeeds("pull", "a.song")
    assert "If you changed that back on purpose, --force" in build(FIRST)
    assert pitch_of("three") == 65
    build(FIRST, "--force")
    assert pitch_of("three") == 64
    change("four", pitch=69)
    assert "on purpose" not in build(FIRST)
