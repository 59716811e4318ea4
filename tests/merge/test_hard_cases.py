"""Songs whose notes look alike, and changes that are easily taken for others."""

import random
from pathlib import Path

import pytest

from descant.merge.curve_segments import FOREVER
from descant.merge.state import State
from descant.merge.time_map import MovedStretch, TimeMap
from descant.score.time import Meter
from support.commands import descant, write
from support.projects import BEAT, loaded
from support.studio import heard, opened, save, tune_every_note, tune_of, tuning_by_word
from support.tuned import change

pytestmark = pytest.mark.usefixtures("folder")
LINE = "lead: C4=one D4=two E4=three r | F4=four G4:2=five r |\n"
TUNE = "lead: C4 E4 r:2 | G4 r:3 |\n"


def build(text, *flags):
    ran = descant("build", write("a.song", text), *flags)
    assert ran.status == 0, ran.err
    return ran.out


def tuned(text, *saved):
    build(text)
    with opened("a.svp", *saved) as project:
        tune_every_note(project)


def numbers():
    """Which note each one was, by its attribute and by the curve above it."""
    found = tuning_by_word()
    assert [point for _, _, point in found] == [number for _, number, _ in found]
    return [number for _, number, _ in found]


def sections(names):
    return "".join(f"[{name}]\n{TUNE}" for name in names)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("BC", [4, 5, 6, 7, 8, 9]),
        ("AC", [1, 2, 3, 7, 8, 9]),
        ("CAB", [7, 8, 9, 1, 2, 3, 4, 5, 6]),
        ("ANBC", [1, 2, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9]),
        ("ABD", [1, 2, 3, 4, 5, 6, 7, 8, 9]),
    ],
)
def test_sections_that_sound_alike_keep_their_own_tuning(names, expected):
    tuned(sections("ABC"))
    build(sections(names))
    assert numbers() == expected


def test_a_verse_that_is_numbered_anew_keeps_its_refrain():
    def verse(number, word):
        return f"[Verse {number}]\nlead: C4:4={word} | G4:4=hey |\n"

    tuned(verse(1, "one") + verse(2, "two"))
    build(verse(1, "one") + verse(2, "new") + verse(3, "two"))
    assert numbers() == [1, 2, 3, 4, 3, 4]


def test_a_heading_that_moves_moves_no_tuning():
    bar = "lead: C4:4 |\n"
    tuned(f"[A]\n{bar * 2}[B]\n{bar * 2}")
    assert "up to date" in build(f"[A]\n{bar}[B]\n{bar * 3}")


def test_a_note_put_into_a_wordless_tune_pushes_the_tuning_along():
    pitches = random.Random(1).choices(["C4", "D4", "E4"], k=40)
    tuned(f"lead: {' '.join(pitches)}")
    assert "1 note added and 35 notes moved" in build(
        f"lead: {' '.join([*pitches[:5], 'A4', *pitches[5:]])}"
    )
    assert numbers() == [*range(1, 6), None, *range(6, 41)]


def test_a_curve_in_a_group_goes_with_a_note_that_is_moved():
    tuned(LINE, 2)
    build(LINE.replace("E4=three r", "r E4=three"))
    assert numbers() == [1, 2, 3, 4, 5]


def test_a_curve_stays_over_notes_that_were_moved_in_the_project():
    text = "[A]\n" + LINE + "[B]\nlead: A4=six B4=sev C5=eight D5=nine |\n"
    build(text)
    with opened() as project:
        for note in heard(project):
            note.data["onset"] += 4 * BEAT
        tune_every_note(project)
    build(text.replace("[B]", "[Gap]\nbars: 2\n[B]"))
    assert [note[0] for note in tune_of("a.svp")] == [4, 5, 6, 8, 9, 20, 21, 22, 23]
    assert numbers() == list(range(1, 10))


def test_a_note_that_is_split_stays_joined_to_a_nudged_neighbour():
    build(LINE)
    with opened() as project:
        first, second, *_ = heard(project)
        first.data["duration"] += BEAT // 16
        second.data.update(onset=BEAT + BEAT // 16, duration=BEAT - BEAT // 16)
    text = LINE.replace("C4=one", "(C4=one B3=_)")
    build(text)
    assert [note[:2] for note in tune_of("a.svp")[:3]] == [
        (0, 0.5),
        (0.5, 0.5625),
        (1.0625, 0.9375),
    ]
    assert build(text).count("\n") == 1


def test_a_held_vowel_meets_a_note_that_was_shortened():
    build(LINE)
    with opened() as project:
        heard(project)[2].data["duration"] -= BEAT // 16
    build(LINE.replace("three r", "three D4=_"))
    assert [note[:2] for note in tune_of("a.svp")[2:4]] == [(2, 0.9375), (2.9375, 1.0625)]


@pytest.mark.parametrize(
    ("command", "detunes"), [(("build", "--force"), [5, 5]), (("pull",), [30, 5])]
)
def test_an_option_set_on_both_sides_is_a_conflict(command, detunes):
    build(LINE)
    with opened() as project:
        heard(project)[0].data["detune"] = 30
    ran = descant("build", write("a.song", "voice lead: {detune=5}\n" + LINE))
    assert "Bar 1, lead: the text has detune 5 on `one`; the project has detune 30" in ran.err
    assert "detune" in descant(command[0], "a.song", *command[1:]).out
    assert [note.data["detune"] for note in heard("a.svp")[:2]] == detunes
    assert "up to date" in descant("build", "a.song").out


def test_pull_says_that_the_text_keeps_an_option_that_lost():
    build("lead: C4{vibrato=1} r:3 |")
    change("la", attributes={"dF0VbrMod": 0.25})
    saved, text = Path("a.svp").read_bytes(), "lead: C4{vibrato=0.4} r:3 |"
    warning = "the text still shows its own until you edit it"
    assert warning in descant("build", write("a.song", text)).err
    said = descant("pull", "a.song").out
    assert said.startswith("a.song is left as it is, though a.svp differs")
    assert warning in said
    assert Path("a.song").read_text(encoding="utf-8") == text
    for agreed in (text, text.replace("0.4", "0.25")):
        build(agreed)
        assert Path("a.svp").read_bytes() == saved


def test_pull_settles_a_conflict_over_a_curve():
    tuned(LINE)
    saved = Path("a.svp").read_bytes()
    text = LINE + "lead.pitch: 50:2 -50"
    assert descant("build", write("a.song", text)).status == 1
    said = descant("pull", "a.song").out
    assert "The project's stands" in said
    assert "the text still shows its own" in said
    assert "up to date" in build(text)
    assert Path("a.svp").read_bytes() == saved


def test_pull_keeps_a_mixer_that_was_changed_on_both_sides():
    build(LINE)
    with opened() as project:
        project["tracks"][0]["mixer"]["gainDecibel"] = -2.0
    descant("pull", write("a.song", "voice lead: {gain=3}\n" + LINE))
    assert loaded("a.svp")["tracks"][0]["mixer"]["gainDecibel"] == -2


def test_a_tempo_and_a_meter_that_are_forced_out_are_named():
    build(LINE)
    with opened() as project:
        project["time"]["tempo"][0]["bpm"] = 80.0
        project["time"]["meter"][0]["numerator"] = 2
    assert "The project's meter, 2/4, stays out" in descant("pull", "a.song", "--dry-run").out
    assert build(LINE, "--force").split("\n")[1:] == [
        "  The text's tempo replaced 80 BPM.",
        "  The text's meter replaced 2/4.",
        "  To get back the project as it was before: descant restore a.svp 1",
        "",
    ]


@pytest.mark.parametrize(
    "text", ["transpose: 2\n" + LINE, LINE.replace("=", "=s")], ids=["new key", "new words"]
)
def test_a_voice_that_is_renamed_and_changed_keeps_its_track(text):
    tuned(LINE)
    build("voice teto:\n" + text.replace("lead", "teto"))
    assert numbers() == [1, 2, 3, 4, 5]


def test_a_voice_whose_track_was_deleted_can_be_written_again():
    head = "voice low:\n" + LINE
    build(head + "low: A3=ah")
    with opened() as project:
        del project["tracks"][[t["name"] for t in project["tracks"]].index("low")]
    descant("pull", "a.song")
    assert descant("build", "a.song").out.count("\n") == 1
    build(head + "low: G3=oh")
    assert tune_of("a.svp", 1) == [(0, 1, 55, "oh")]


def test_a_new_note_that_is_then_changed_there_is_no_older_save():
    tuned(LINE)
    text = LINE.replace("three r", "three A3=new")
    build(text)
    with opened() as project:
        heard(project)[3].data["pitch"] = 59
    assert "The text is behind: 1 note" in build(text)


def test_a_copied_track_is_no_older_save():
    tuned(LINE)
    with opened() as project:
        project["tracks"].append({**project["tracks"][0], "name": "double"})
    text = LINE.replace("E4=three", "r")
    build(text)
    with opened():
        pass
    assert "saved over" not in build(text.replace("one", "won"))


def test_an_open_project_saved_over_one_that_was_deleted_and_built_anew():
    tuned(LINE)
    still_open = loaded("a.svp")
    Path("a.svp").unlink()
    build(text := LINE.replace("one", "won"))
    save(still_open)
    descant("pull", "a.song")
    assert Path("a.song").read_text() == text
    build(text)
    assert tuning_by_word()[0] == ("won", 1, 1)


def test_stretches_laid_over_a_timeline_push_out_what_they_land_on():
    assert TimeMap().overlaid([MovedStretch(0, 10, 20), MovedStretch(10, 15, 18)]).stretches == [
        (-FOREVER, 0, 0),
        (0, 8, 20),
        (8, 10, 0),
        (10, 15, 18),
        (15, 20, 0),
        (33, FOREVER, 0),
    ]


def refused(*arguments):
    files = {path: path.read_bytes() for path in Path().glob("a.*")}
    ran = descant(*arguments)
    assert (ran.status, {path: path.read_bytes() for path in files}) == (1, files)
    return ran.err


@pytest.mark.parametrize("is_added", [False, True])
def test_a_note_from_a_bar_that_is_gone_never_lands_in_another(is_added):
    second = "[B]\nlead: A4=six B4=sev C5=eight D5=nine |\n"
    build("[A]\n" + LINE + second)
    with opened() as project:
        note = heard(project)[1].data
        if is_added:
            project["tracks"][0]["mainGroup"]["notes"].append({**note, "onset": 3 * BEAT})
        else:
            note["pitch"] = 50
    assert refused("build", write("a.song", second)).count("Bar 1, lead") == 1
    assert "the text no longer has that bar" in refused("pull", "a.song")
    build(second, "--force")
    assert [note[3] for note in tune_of("a.svp")] == ["six", "sev", "eight", "nine"]


@pytest.mark.parametrize(
    ("key", "step", "text"),
    [
        ("pitch", 2, "transpose: 3\nlead: C4=a D4=b E4=c F4=d"),
        ("onset", BEAT, "lead: r:.5 C4=a D4=b E4=c F4=d"),
    ],
)
def test_two_moves_of_one_passage_do_not_add_up(key, step, text):
    build("lead: C4=a D4=b E4=c F4=d")
    with opened() as project:
        for note in heard(project):
            note.data[key] += step
    theirs = tune_of("a.svp")
    assert "both changed" in refused("build", write("a.song", text))
    assert descant("pull", "a.song").status == 0
    descant("build", "a.song", "-o", "new.svp")
    assert tune_of("a.svp") == tune_of("new.svp") == theirs


def test_a_group_laid_over_a_voice_stays_in_time_and_does_not_stop_a_pull():
    tuned("[A]\n" + LINE, 2)
    with opened(studio=2) as project:
        [reference] = groups = project["tracks"][0]["groups"]
        project["library"].append({**loaded("a.svp")["library"][0], "uuid": "layer"})
        groups.append({**reference, "groupID": "layer", "pitchOffset": 4})
        project["library"][0]["notes"][1]["lyrics"] = "too"
    assert "overlaps others on `lead` stays out" in descant("pull", "a.song").out
    assert Path("a.song").read_text() == "[A]\n" + LINE.replace("two", "too")
    assert build("[Intro]\nbars: 1\n" + Path("a.song").read_text()).count("\n") == 1
    assert tune_of("a.svp")[2:4] == [(5, 1, 62, "too"), (5, 1, 66, "two")]


def test_a_curve_is_told_by_the_bars_that_hold_its_points():
    state = State([], [], [(0, Meter(4, 4)), (2, Meter(3, 8))], [], "")
    places = [*range(-BEAT, 9 * BEAT, BEAT // 32), 14 * BEAT - BEAT // 16]
    assert sorted({state.bar_finder()(max(place, 0)) for place in places}) == [1, 2, 3, 7]


def test_pull_leaves_a_quoted_hold_elsewhere_as_it_is():
    text = 'lead: C4{language=spanish} D4 E4 F4\nlyrics: a "-" e o\n'
    build(text)
    with opened() as project:
        heard(project)[3].data["lyrics"] = "u"
    descant("pull", "a.song")
    assert Path("a.song").read_text() == text.replace(" o", " u")


def test_a_short_note_in_the_room_that_a_nudge_left_can_be_pulled():
    build("lead: C4=one D4=two")
    with opened() as project:
        first = heard(project)[0].data
        first["duration"] -= BEAT // 10
        grace = {**first, "onset": first["duration"], "duration": BEAT // 10, "lyrics": "-"}
        project["tracks"][0]["mainGroup"]["notes"].append(grace)
    saved = Path("a.svp").read_bytes()
    assert descant("pull", "a.song").status == 0
    assert descant("build", "a.song").out.count("\n") == 1
    assert Path("a.svp").read_bytes() == saved
    descant("build", "a.song", "-o", "new.svp")
    assert [note[3] for note in tune_of("new.svp")] == ["one", "-", "two"]


def test_notes_on_a_recordings_track_are_not_pulled():
    descant("build", write("a.song", "lead: C4"))
    with opened() as project:
        track = project["tracks"][0]
        recording = {**track["mainRef"], "isInstrumental": True}
        project["tracks"].append({**track, "name": "take", "mainRef": recording})
    assert "up to date" in descant("pull", "a.song").out
