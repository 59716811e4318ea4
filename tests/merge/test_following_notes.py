"""Tuning belongs to its notes, when they are copied, given away, cut and brought back."""

from pathlib import Path

import pytest

from descant.actions.project import project_file
from descant.host.records import Bound
from support.commands import write
from support.projects import BEAT, loaded
from support.sessions import tags
from support.tuned import (
    CHORUS,
    END,
    FOLLOW,
    HEAD,
    SONG,
    VERSE,
    build,
    change,
    moved,
    notes,
    refused,
    store,
    succeeds,
    tuned,
    tuning,
)

pytestmark = pytest.mark.usefixtures("folder")
STUDIOS = pytest.mark.parametrize("studio", [1, 2])


def between(tags_by_place, start, end):
    return {place: tag for place, tag in tags_by_place.items() if start <= place[1] < end}


def exchanged(tags_by_place, one="lead", other="alto"):
    names = {one: other, other: one}
    return {(names.get(track, track), at): tag for (track, at), tag in tags_by_place.items()}


def sung_by_alto(section, harmony="follow alto 3rd below"):
    return section.replace(FOLLOW, "").replace("lead:", "alto:") + f"lead: {harmony}\n"


@STUDIOS
@pytest.mark.parametrize(
    "copy",
    [
        VERSE.replace("[Verse]", "[Verse 2]"),
        "[Verse 2] like Verse\n",
        "[Verse 2] like Verse\nlyrics: a b c d e f g h i j k l\n",
        "[Verse 2] like Verse\ntranspose: 2\n",
    ],
    ids=["pasted", "like", "new words", "new key"],
)
def test_a_copy_gets_the_tuning_and_the_original_keeps_it(copy, studio):
    before = tuned(studio=studio)
    out = build(HEAD + VERSE.replace("five", "fife") + copy + CHORUS + END)
    assert tuning() == moved(before, 16, since=16) | moved(between(before, 0, 16), 16)
    assert "tuning kept" in out
    assert "took the tuning of the passage that they repeat, in bars 5-8" in out


def test_a_copy_with_new_words_leaves_the_old_phonemes_behind():
    tuned()
    change("one", phonemes="w ah n")
    build(SONG + "[Verse 2] like Verse\nlyrics: a two c d e f g h i j k l\n[Verse]\n")
    assert [note.data["phonemes"] for note in notes(track="lead") if note.tag == 27] == [
        "w ah n",
        "",
        "w ah n",
    ]


def test_a_copy_takes_the_tuning_of_the_section_that_it_names():
    text = SONG + CHORUS.replace("[Chorus]", "[Last]")
    before = tuned(text)
    build(text + "[Tag] like Last\n")
    assert between(tuning(), 56, 72) == moved(between(before, 40, 56), 16)


def test_a_new_line_in_an_old_ones_place_does_not_inherit_its_tuning():
    before = tuned()
    bridge = "[Bridge]\nlead: D4 F4 A3 B3 | G3:2 C4 F4 |\nlyrics: a b c d e f g\nbars: 4\n"
    build(HEAD + bridge + CHORUS + END)
    assert set(between(tuning(), 0, 16).values()) == {None}
    points = loaded("a.svp")["tracks"][0]["mainGroup"]["parameters"]["pitchDelta"]["points"]
    assert not any(y for x, y in zip(points[::2], points[1::2], strict=True) if 0 <= x < 15 * BEAT)
    build(SONG)
    assert tuning() == before


@STUDIOS
@pytest.mark.parametrize("harmony", ["3rd below", "octave below"])
def test_two_voices_that_are_swapped_take_their_tuning_along(harmony, studio):
    before = tuned(SONG.replace("3rd below", harmony), studio)
    sections = (sung_by_alto(each, f"follow alto {harmony}") for each in (VERSE, CHORUS, END))
    assert "tuning kept" in build(HEAD + "".join(sections))
    assert tuning() == exchanged(before)


@STUDIOS
def test_one_section_is_swapped_and_reworded_under_a_harmony_that_is_worked_out_anew(studio):
    chorus = CHORUS.replace("follow lead 3rd", "harmonize lead")
    before = tuned(HEAD + VERSE + chorus + END, studio)
    swapped = sung_by_alto(CHORUS, "harmonize alto below").replace("gold", "cold")
    build(HEAD + VERSE + swapped + END)
    assert tuning() == before | exchanged(between(before, 16, 32))


@STUDIOS
@pytest.mark.parametrize("octave", ["4", "3"])
def test_a_passage_takes_its_tuning_to_a_new_voice(octave, studio):
    solo = END.replace(FOLLOW, "")
    before = tuned(HEAD + VERSE + CHORUS + solo, studio)
    given = solo.replace("lead: E4:2 D4:2 | C4:4", f"tenor: E{octave}:2 D{octave}:2 | C{octave}:4")
    assert "tuning kept" in build(HEAD + VERSE + CHORUS + given)
    assert tuning() == between(before, 0, 32) | exchanged(between(before, 32, 40), "lead", "tenor")


def test_a_groups_own_settings_go_with_its_notes():
    tuned(studio=2)
    project = loaded("a.svp")
    project["tracks"][0]["groups"][0]["voice"] = {"paramTension": 0.5}
    store(project)
    build(HEAD + "".join(map(sung_by_alto, (VERSE, CHORUS, END))))
    assert notes(track="alto")[0].reference["voice"] == {"paramTension": 0.5}
    assert not notes(track="lead")[0].reference.get("voice", {}).get("paramTension")


@STUDIOS
@pytest.mark.parametrize("interval", ["3rd above", "unison"])
def test_a_new_harmony_or_double_takes_its_models_timing_and_not_its_tuning(interval, studio):
    tuned(studio=studio)
    project = loaded("a.svp")
    for number, note in enumerate(tags.notes_in(project)):
        if note.track == "lead":
            note.data["duration"] -= BEAT // 10 + number
    store(project)
    text = HEAD + "".join(f"{each}tenor: follow lead {interval}\n" for each in (VERSE, CHORUS, END))
    build(text)
    tenor = notes(track="tenor")
    assert [(n.onset, n.end, n.tag) for n in tenor] == [
        (n.onset, n.end, None) for n in notes(track="lead")
    ]
    assert build(text).count("\n") == 1


def test_a_new_harmony_takes_timing_that_an_import_rounded_away():
    build("lead: C4=a D4=b E4=c F4=d")
    change("b", duration=BEAT * 86 // 100)
    succeeds("import", "a.svp", "--force")
    build(Path("a.song").read_text() + FOLLOW)
    assert [note[1:3] for note in notes(track="alto")] == [
        note[1:3] for note in notes(track="lead")
    ]
    assert succeeds("build", "a.song").count("\n") == 1


@STUDIOS
@pytest.mark.parametrize(
    "without",
    [
        HEAD + CHORUS + END,
        HEAD + VERSE + END,
        SONG.replace(FOLLOW, "# " + FOLLOW).replace("voice alto: english\n", ""),
        HEAD + VERSE + CHORUS.replace(FOLLOW, "") + END,
        SONG.replace("C4 D4 E4 G4", "C4 r E4 G4").replace(" two", ""),
    ],
    ids=["first section", "middle section", "track", "harmony", "note"],
)
def test_what_was_cut_returns_with_its_tuning(without, studio):
    before = tuned(studio=studio)
    out = build(without)
    assert "set aside. It returns" in out
    assert "tuning kept" not in out
    build(without.replace("night", "day"))
    assert "set aside is back" in build(SONG)
    assert tuning() == before


def test_a_cut_outlasts_more_saves_than_backups_and_records_do(monkeypatch):
    monkeypatch.setattr(project_file, "BUILDS_KEPT", Bound(5, 64))
    before = tuned()
    for number in range(35):
        build((HEAD + CHORUS + END).replace("night", f"w{number}"))
    build("transpose: 3\n" + HEAD + CHORUS + VERSE + END)
    verse, chorus = between(before, 0, 16), between(before, 16, 32)
    assert tuning() == moved(chorus, -16) | moved(verse, 16) | between(before, 32, 40)


def test_past_its_bound_the_oldest_cut_is_let_go_and_the_build_says_so(monkeypatch):
    monkeypatch.setattr(project_file, "TUNED_CUTS_KEPT", Bound(1, 64))
    before = tuned()
    assert "let go" not in build(HEAD + CHORUS + END)
    assert "let go, past 1 cuts or 64 MB" in build(HEAD + END)
    build(SONG)
    assert tuning() == before | dict.fromkeys(between(before, 0, 16))


def test_of_two_identical_choruses_each_gets_its_own_back():
    text = SONG + "[Chorus]\n"
    before = tuned(text)
    build(SONG)
    build(text)
    assert tuning() == before


def test_a_track_returns_to_its_place_with_its_settings():
    tuned()
    project = loaded("a.svp")
    project["tracks"][1]["mixer"]["gainDecibel"] = -7.5
    project["tracks"][1]["mainRef"]["database"]["name"] = "Chosen There"
    store(project)
    build(SONG.replace(FOLLOW, "").replace("voice alto: english\n", ""))
    build(SONG)
    alto = loaded("a.svp")["tracks"][1]
    assert (alto["name"], alto["mixer"]["gainDecibel"]) == ("alto", -7.5)
    assert alto["mainRef"]["database"]["name"] == "Chosen There"


def test_the_users_own_notes_stop_a_cut_and_return_with_their_section():
    before = tuned(own_beat=20)
    assert "the user's own" in refused("build", write("a.song", HEAD + VERSE + END))
    succeeds("build", "a.song", "--force")
    assert notes(track=tags.OWN_TRACK) == []
    build(SONG)
    assert tuning() == before


def test_notes_that_are_tuned_only_by_retakes_are_set_aside():
    build(SONG)
    takes = {"activeTakeId": 1, "takes": [{"id": 0}, {"id": 1, "expr": 0.5}]}
    change("two", pitchTakes=takes)
    assert "1 removed note, from bar 1 of `lead`, is set aside" in build(HEAD + CHORUS + END)
    build(SONG)
    assert notes(track="lead")[1].data["pitchTakes"] == takes


def test_a_pitch_control_across_two_sections_is_cut_where_they_part():
    tuned(studio=2)
    project = loaded("a.svp")
    last = next(
        note for note in tags.notes_in(project) if (note.track, note.word) == ("lead", "twelve")
    )
    points = [0, 0.0, BEAT, 0.5, 4 * BEAT, 10.0, 5 * BEAT, 10.5]
    control = {"pos": last.data["onset"], "pitch": 62, "id": "c", "type": "curve", "points": points}
    last.group["pitchControls"].append(control)
    store(project)
    assert "tuning kept" in build(SONG.replace("[Chorus]", "[Gap]\nbars: 1\n[Chorus]"))
    red = next(note for note in notes(track="lead") if note.word == "red")
    curves = [each for each in red.group["pitchControls"] if each["type"] == "curve"]
    drawn = {
        (each["pos"] + x + red.reference["blickOffset"], each["pitch"] + y)
        for each in curves
        for x, y in zip(each["points"][::2], each["points"][1::2], strict=True)
    }
    assert {(13 * BEAT, 62.5), (20 * BEAT, 72), (21 * BEAT, 72.5)} <= drawn
    assert len({each["id"] for each in curves}) == 2


def test_a_shortened_note_that_loses_the_end_of_its_curve_is_named():
    build("lead: C4:3=a D4=b | E4=c F4=d G4=e A4=f")
    project = loaded("a.svp")
    bump = [2 * BEAT, 0.0, 5 * BEAT // 2, 50.0, 3 * BEAT - 1, 0.0]
    project["tracks"][0]["mainGroup"]["parameters"]["pitchDelta"]["points"] = bump
    store(project)
    out = build("lead: C4=a D4=b E4=c F4=d G4=e A4=f")
    assert "Shortened notes lost the ends of their curves, in bar 1" in out
    assert "descant restore a.svp 1" in out
    assert "tuning kept" not in out


def test_a_voice_that_falls_silent_does_not_claim_notes_that_another_gave_away():
    def song(**lines):
        sung = "".join(
            f"{voice}: {notes}\nlyrics: one two three four\n" for voice, notes in lines.items()
        )
        return "voice high\nvoice mid\nvoice low\n[A]\n" + sung

    high, mid, low = "E4 G4 A4 G4 |", "C4 D4 F4 D4 |", "E3 G3 A3 G3 |"
    before = tuned(song(high=high, mid=mid, low=low), own_beat=0)
    build(song(mid=low, low=mid))
    kept = {place: tag for place, tag in before.items() if place[0] != "high"}
    assert tuning() == exchanged(kept, "mid", "low")


@pytest.mark.parametrize("word", ["", "=ah"])
@pytest.mark.parametrize("place", range(12))
@pytest.mark.parametrize("edit", ["insert", "delete"])
def test_a_line_of_one_word_keeps_step_when_a_note_comes_or_goes(edit, place, word):
    def line(pitches):
        return "lead: " + " ".join(pitch + word for pitch in pitches)

    pitches = ["C4", "D4", "E4", "G4", "A4", "G4", "E4", "F4", "B4", "C5", "D5", "A4"]
    tuned(line(pitches), own_beat=200)
    expected = [note.tag for note in notes(track="lead")]
    if edit == "insert":
        pitches.insert(place, "G3")
        expected.insert(place, None)
    else:
        del pitches[place], expected[place]
    build(line(pitches), "--take-text", "all")
    assert [note.tag for note in notes(track="lead")] == expected


def test_a_note_that_is_shortened_where_nothing_is_drawn_loses_nothing():
    build("lead: C4:2=a D4:2=b |")
    project = loaded("a.svp")
    points = [0, 50.0, BEAT // 2, 0.0, 2 * BEAT, 0.0, 9 * BEAT // 4, -200.0, 3 * BEAT, 0.0]
    project["tracks"][0]["mainGroup"]["parameters"]["pitchDelta"]["points"] = points
    store(project)
    assert "tuning kept" in build("lead: C4=a D4:3=b |")


def test_notes_that_overlapped_on_two_tracks_do_not_on_one():
    first, second = "C4=a D4=b E4=c F4=d |", "G4=e A4=f B4=g C5=h |"
    build(f"lead: {first}\nalto: r:4 | {second}\n")
    change("d", duration=BEAT + BEAT // 16)
    assert "Hand-timed edges moved" in build(f"lead: {first} {second}\n")
    assert [note.end for note in notes()[3:5]] == [4 * BEAT, 5 * BEAT]
