"""A change such as `softer` adds to what the user has drawn, and comes off again."""

import re
import shutil
from pathlib import Path

import pytest

from support.assistant import refused, use
from support.commands import descant, write
from support.curves import value_on
from support.projects import BEAT, loaded
from support.studio import save

pytestmark = pytest.mark.usefixtures("folder")

SONG = """voice lead: "Kasane Teto" english {mode.Soft=20}

[Verse]
lead:   C4 D4 E4 G4 | F4 D4 E4 r |
lyrics: Down the riv-er, on to sea

[Chorus]
lead:   ... G4 | A4 G4 F4 A4 | G4 F4 E4 D4 | C4 D4 E4 r |
lyrics: oh car-ry me back home a-gain to you and me

[End]
lead:   E4 D4 C4:2 |
lyrics: good night all
"""
# The middle of each beat that is sung. The chorus has those from its pickup on.
BEATS = [beat + 0.5 for beat in range(24) if beat != 19]
MARKS = [
    ("softer", "loudness", -3),
    ("breathier", "breathiness", 0.3),
    ("less tension", "tension", -0.3),
    ("mode.Soft+40", "Soft", 40),
    ("whisper", "voicing", -0.3),
]
SHAPE = [(1, 0), (2, 0.2), (6, -0.1), (12, 0), (13, 0.3), (14.25, -0.2), (15, 0), (22, 0.1)]


def shelf_of(group, key):
    return group.setdefault("vocalModes", {}) if key == "Soft" else group["parameters"]


def drawn(key, shape=SHAPE, studio=1, mode="cubic"):
    """Builds the song, and draws on one curve of the group that has its notes."""
    use("compile_song", text=SONG, output="a.svp")
    save(loaded("a.svp"), "a.svp", studio)
    project = loaded("a.svp")
    group = group_in(project)
    rest = 0.7 if key == "voicing" else 0
    points = [n for beat, value in shape for n in (int(beat * BEAT), rest + value)]
    shelf_of(group, key)[key] = {"mode": mode, "points": points}
    save(project, "a.svp", studio)
    return points_of(key)


def group_in(project):
    groups = [project["tracks"][0]["mainGroup"], *project["library"]]
    return next(group for group in groups if group["notes"])


def points_of(key):
    points = shelf_of(group_in(loaded("a.svp")), key)[key]["points"]
    return list(zip(points[::2], points[1::2], strict=True))


def rise_over(before, key):
    now = points_of(key)
    return [value_on(now, beat * BEAT) - value_on(before, beat * BEAT) for beat in BEATS]


def in_the_chorus(amount):
    return pytest.approx([amount * (7 < beat < 20) for beat in BEATS], abs=1e-3)


def mark(text, **aim):
    use("edit_song", path="a.song", action="expression", text=text, **aim or {"section": "Chorus"})


def build():
    return use("compile_song", path="a.song")[0]


@pytest.mark.parametrize("studio", [1, 2])
@pytest.mark.parametrize(("text", "key", "amount"), MARKS)
def test_a_change_adds_to_a_drawing_and_comes_off_again(text, key, amount, studio):
    before = drawn(key, studio=studio)
    mark(text)
    assert "tuning kept" in build()
    assert rise_over(before, key) == in_the_chorus(amount)
    use("edit_song", path="a.song", action="undo")
    assert "tuning kept" in build()
    assert points_of(key) == before


def test_changes_add_up_and_cancel_out():
    before = drawn("loudness")
    for text, total in (("softer", -3), ("softer", -6), ("loudness+6", 0)):
        mark(text)
        build()
        assert rise_over(before, "loudness") == in_the_chorus(total)
    assert Path("a.song").read_text() == SONG


def test_a_drawing_that_met_the_limit_returns_whole():
    before = drawn("breathiness", [(12, 0), (13, 0.95), (15, 0)], mode="linear")
    mark("breathier")
    build()
    assert max(value for _, value in points_of("breathiness")) == 1
    mark("remove breathiness")
    build()
    assert dict(points_of("breathiness")) == pytest.approx(dict(before), abs=1e-4)


@pytest.mark.parametrize(("text", "key", "amount"), MARKS[:3])
def test_it_is_not_added_twice_when_the_record_is_lost(text, key, amount):
    before = drawn(key)
    mark(text)
    build()
    shutil.rmtree(".descant")
    build()
    assert rise_over(before, key) == in_the_chorus(amount)


def test_a_value_takes_the_place_of_an_earlier_change():
    write("a.song", SONG)
    mark("breathier")
    mark("breathiness=.5")
    assert re.findall(r"lead\..*", Path("a.song").read_text()) == ["lead.breathiness: 0.5"]


def test_a_value_over_a_drawing_is_refused_with_the_calls_that_add_to_it():
    before = drawn("loudness", [(12, 0), (13, 2), (15, 0)])
    mark("loudness=-3")
    error = refused("compile_song", path="a.song")
    assert "since the text would replace what is drawn in it" in error
    assert "a new loudness curve for bars 2-5; the project has one drawn in bar 4" in error
    assert 'marks=[{"mark": "loudness-3", "voice": "lead", "bars": "3-5"}]' in error
    use("edit_song", path="a.song", action="undo")
    mark("loudness-3", voice="lead", bars="3-5")
    build()
    assert rise_over(before, "loudness") == in_the_chorus(-3)


def test_a_pull_says_where_the_texts_curve_has_no_effect_and_its_advice_works():
    before = drawn("loudness", [(12, 0), (13, 2), (15, 0)])
    mark("loudness=-3")
    text, _ = use("import_song", path="a.svp")
    assert "no effect in any of bars 2-5 of `lead`, though its line is still there" in text
    assert "`lead.loudness+:`" in text
    assert points_of("loudness") == before
    use("edit_song", path="a.song", action="replace", old="loudness:", text="loudness+:")
    assert "tuning kept" in build()
    assert rise_over(before, "loudness") == in_the_chorus(-3)


def test_taking_out_a_curve_that_was_drawn_on_in_part_is_still_a_conflict():
    use("compile_song", text=SONG + "lead.tension: .5\n", output="a.svp")
    project = loaded("a.svp")
    curve = group_in(project)["parameters"]["tension"]
    curve["points"][4:] = [22 * BEAT, 0.5, 23 * BEAT, 0.9]
    save(project, "a.svp")
    write("a.song", SONG)
    assert "one drawn in bar 6" in refused("compile_song", path="a.song")


def test_a_diff_names_what_is_added():
    changed = write("b.song", SONG + "lead.breathiness+: .3\nlead.tension+: -.1\n")
    lines = descant("diff", write("a.song", SONG), changed).out
    assert "bar 6: breathiness higher" in lines
    assert "bar 6: tension lower" in lines


def test_a_scoop_stands_on_the_first_half_of_a_word_that_is_written_apart():
    write("a.song", "voice lead: {verbatim}\nlead: C4 D4 E4 r |\nlyrics: po -ppy love\n")
    mark("scoop fall", words="poppy")
    assert "lyrics: po{scoop} -ppy{fall} love" in Path("a.song").read_text()
    build()
    pitch = points_of("pitchDelta")
    assert (value_on(pitch, 0), value_on(pitch, BEAT)) == (-200, 0)
