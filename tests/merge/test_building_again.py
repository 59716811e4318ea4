import json
import shutil
from pathlib import Path

import pytest

from support.commands import descant, write
from support.projects import BEAT, loaded
from support.studio import curve_of, heard, opened, save, tune_every_note, tune_of, tuning_by_word

pytestmark = pytest.mark.usefixtures("folder")
VERSE = "[Verse]\nlead: C4=one D4=two E4=three r | F4=four G4:2=five r |\n"
CHORUS = "[Chorus]\nlead: ... G4=six | C5:2=sev B4=eight A4=nine | G4:3=ten r |\n"
SECOND = "[Second] like Verse\nlyrics: red green blue grey white\n"
SONG = VERSE + CHORUS + SECOND
SAVES = pytest.mark.parametrize("saved", [(1, 1), (2, 1), (2, 3)], ids=["v1", "v2", "v2 groups"])


def build(text, *flags):
    ran = descant("build", write("a.song", text), *flags)
    assert ran.status == 0, ran.err
    return ran.out


def tuned(text=SONG, saved=(1, 1)):
    build(text)
    with opened("a.svp", *saved) as project:
        tune_every_note(project)
    return {word: tuning for word, *tuning in tuning_by_word()}


def plain_tune(text):
    descant("build", write("plain/a.song", text), "--force")
    return tune_of("plain/a.svp")


def refused(text, *flags):
    before = Path("a.svp").read_bytes()
    ran = descant("build", write("a.song", text), *flags)
    assert (ran.status, Path("a.svp").read_bytes()) == (1, before)
    return ran.err


@SAVES
def test_with_no_edit_a_saved_project_is_not_touched(saved):
    text = (
        'tempo: 97.3\nvoice lead: "Teto" {gain=-3.3 mode.Soft=33.3 vibrato=.7}\n'
        + SONG
        + "lead.tension: .1:3 .7"
    )
    tuned(text, saved)
    before = Path("a.svp").read_bytes()
    assert build(text).count("\n") == 1
    assert Path("a.svp").read_bytes() == before


@SAVES
@pytest.mark.parametrize(
    ("old", "new", "key", "value"), [("two", "too", "lyrics", "too"), ("C5:2", "D5:2", "pitch", 74)]
)
def test_one_edit_changes_one_value_and_nothing_else(saved, old, new, key, value):
    tuned(saved=saved)
    with opened("a.svp", saved[0]) as project:
        project["tracks"][0]["mainRef"]["database"]["name"] = "Chosen There"
        project["tracks"][0]["mixer"]["gainDecibel"] = -2.5
        heard(project)[1].data["onset"] += BEAT // 20
        heard(project)[1].data["duration"] -= BEAT // 20
        project["future"] = {"key": [1]}
    before = Path("a.svp").read_bytes()
    expected = loaded("a.svp")
    heard(expected)[1 if key == "lyrics" else 6].data[key] = value
    assert "1 note changed, tuning kept" in build(SONG.replace(old, new))
    assert json.dumps(loaded("a.svp")) == json.dumps(expected)
    assert [path.read_bytes() for path in Path(".descant/backups").iterdir()] == [before]


@SAVES
@pytest.mark.parametrize(
    "text",
    [
        pytest.param("[Intro]\nbars: 2\n" + SONG, id="intro"),
        pytest.param(VERSE + "[Gap]\nbars: 3\n" + CHORUS + SECOND, id="bars before a pickup"),
        pytest.param(
            SONG.replace("r | F4", "r | A3:4=new | F4").replace("blue", "blue old"), id="bar"
        ),
        pytest.param(VERSE + SECOND, id="section removed"),
        pytest.param(VERSE + SECOND + CHORUS, id="section moved"),
        pytest.param(
            (VERSE + CHORUS)
            .replace("one D4=two E4=three", "red D4=green E4=blue")
            .replace("four", "grey")
            .replace("five", "white")
            + "[Second] like Verse\nlyrics: one two three four five",
            id="verses swapped",
        ),
        pytest.param("transpose: -3\n[Intro]\nbars: 1\n" + SONG, id="transposed and moved"),
        pytest.param(
            "meter: 5/4\n" + SONG.replace("r |", "r:2 |").replace("nine", "nine r"), id="meter"
        ),
    ],
)
def test_tuning_moves_with_its_notes(saved, text):
    before = tuned(saved=saved)
    build(text)
    assert tune_of("a.svp") == plain_tune(text)
    for word, *tuning in tuning_by_word():
        assert tuning == before.get(word, [None, None]), word


def test_a_note_put_into_a_line_without_bar_lines_pushes_the_tuning_along():
    line = "lead: C4=a D4=b E4=c F4=d G4=e A4=f B4=g"
    before = tuned(line)
    build(line.replace("D4=b", "D4=b G3=new"))
    assert [tuning for _, *tuning in tuning_by_word()] == [
        before.get(w, [None, None]) for w in ["a", "b", "new", *"cdefg"]
    ]


def test_a_further_repeat_is_the_last_and_takes_the_tuning_of_the_first():
    tuned("[A] x2\nlead: C4=a D4=b r:2\n" + VERSE + CHORUS)
    build("[A] x3\nlead: C4=a D4=b r:2\n" + VERSE + CHORUS)
    assert [number for _, number, _ in tuning_by_word()[:7]] == [1, 2, 3, 4, 1, 2, 5]


def test_a_track_added_there_stays_in_time():
    tuned()
    with opened() as project:
        project["tracks"].append({**project["tracks"][0], "name": "double"})
    out = build("transpose: 1\n[Intro]\nbars: 1\n" + SONG)
    assert (tune_of("a.svp", 0)[0], tune_of("a.svp", 1)[0]) == (
        (4, 1, 61, "one"),
        (4, 1, 60, "one"),
    )
    assert "`double` is not in the text, and was not transposed" in out


def test_pitch_controls_go_with_a_transposition_and_are_named_under_one_new_pitch():
    tuned(saved=(2, 1))
    with opened(studio=2) as project:
        control = {
            "pos": BEAT,
            "pitch": 62.25,
            "id": "1",
            "type": "curve",
            "points": [0, 0.0, 9, 1.0],
        }
        project["library"][0]["pitchControls"] = [control]
    text = "transpose: 2\n" + SONG
    build(text)
    assert loaded("a.svp")["library"][0]["pitchControls"] == [{**control, "pitch": 64.25}]
    assert "still draws the old pitch in bar 1" in build(text.replace("D4=two", "E4=two"))


def test_a_group_used_twice_is_split_only_when_the_two_differ():
    build(VERSE + "[Verse]\n")
    with opened(studio=2, groups=2) as project:
        pass
    project = loaded("a.svp")
    project["tracks"][0]["groups"][1]["groupID"] = project["library"][0]["uuid"]
    del project["library"][1]
    save(project, studio=2)
    build("transpose: 2\n[Intro]\nbars: 1\n" + VERSE.replace("one", "won") + "[Verse]\n")
    assert len(loaded("a.svp")["library"]) == 1
    text = "transpose: 2\n[Intro]\nbars: 1\n" + VERSE.replace("one", "won") + SECOND
    assert "Split 1 group" in build(text)
    assert tune_of("a.svp") == plain_tune(text)


def test_phonemes_go_with_their_word_and_the_build_says_so():
    tuned()
    with opened() as project:
        for note in heard(project):
            note.data["phonemes"] = "w ah n"
    assert "Phoneme settings went with the old word in bar 1" in build(SONG.replace("one", "sun"))
    assert [note.data["phonemes"] for note in heard("a.svp")[:2]] == ["", "w ah n"]


def test_a_nudge_gives_way_to_a_new_note():
    tuned()
    with opened() as project:
        heard(project)[2].data["duration"] += BEAT // 10
    build(VERSE.replace("three r", "three A3=new") + CHORUS + SECOND.replace("blue", "blue old"))
    assert tune_of("a.svp")[2:4] == [(2, 1, 64, "three"), (3, 1, 57, "new")]


@SAVES
def test_settings_options_curves_and_voices_of_the_text_arrive(saved):
    before = tuned("voice lead: english\n" + SONG, saved)
    text = 'tempo: 90\ntitle: New\nvoice lead: "Teto" english {pan=.5 mode.Soft=20}\n'
    text += SONG.replace("=ten", "=ten{vibrato=0 detune=5}") + "lead.tension: 0:2 1\nalto: A3=low"
    build(text)
    plain_tune(text)
    report = descant("diff", "a.svp", "plain/a.svp").out
    assert report.count("\n") == 1
    assert "pitch curve changed" in report
    assert {word: tuning for word, *tuning in tuning_by_word()} == before
    assert "`alto` went" in build(text.replace("alto: A3=low", ""))
    assert len(loaded("a.svp")["tracks"]) == 1


def test_a_renamed_voice_keeps_its_track():
    before = tuned()
    build("voice teto:\n" + SONG.replace("lead", "teto"))
    assert [track["name"] for track in loaded("a.svp")["tracks"]] == ["teto"]
    assert {word: tuning for word, *tuning in tuning_by_word()} == before


def test_a_curve_is_replaced_only_where_the_text_changed_it():
    text = VERSE + "lead.tension: 0:2 .5:2 0\n" + CHORUS
    build(text)
    with opened() as project:
        project["tracks"][0]["mainGroup"]["parameters"]["tension"]["points"] += [
            9 * BEAT,
            0.0,
            10 * BEAT,
            1.0,
        ]
    build(text.replace(".5", ".25"))
    assert {(2 * BEAT, 0.25), (10 * BEAT, 1.0)} < set(curve_of("a.svp", "tension"))
    assert "a new tension curve" in refused(text + "lead.tension: -1")


def change_there(number, **values):
    with opened() as project:
        heard(project)[number].data.update(values)


def test_a_note_changed_there_stays_changed_through_other_edits():
    tuned()
    change_there(1, pitch=50)
    for text in (SONG, SONG.replace("ten", "then"), "transpose: 2\n[Intro]\nbars: 1\n" + SONG):
        assert "The text is behind: 1 note" in build(text)
    assert tune_of("a.svp")[1] == (5, 1, 52, "two")


@pytest.mark.parametrize(
    ("there", "text", "versions"),
    [
        (
            {"pitch": 50},
            SONG.replace("D4=two", "A3=two"),
            "Bar 1, lead: the text has A3 `two` on beat 2, 1 long; the project has D3 `two`",
        ),
        (
            {"lyrics": "to"},
            SONG.replace("D4=two", "r").replace("green ", ""),
            "the text has no note; the project has D4 `to`",
        ),
        (
            {"onset": 3 * BEAT},
            SONG.replace("three r", "three A3=new").replace("blue", "blue old"),
            "A3 `new` on beat 4",
        ),
    ],
)
def test_a_note_changed_on_both_sides_stops_the_build_until_it_is_forced(there, text, versions):
    tuned()
    change_there(1, **there)
    theirs = Path("a.svp").read_bytes()
    message = refused(text)
    assert versions in message
    assert "descant pull a.song" in message
    assert "--force" in message
    build(text, "--force")
    assert tune_of("a.svp") == plain_tune(text)
    assert tuning_by_word()[0] == ("one", 1, 1)
    assert descant("restore", "a.svp", 1).status == 0
    assert Path("a.svp").read_bytes() == theirs


def test_the_same_change_on_both_sides_is_no_conflict():
    tuned()
    change_there(1, lyrics="too")
    assert build(SONG.replace("two", "too")).count("\n") == 1


def test_a_tempo_changed_there_stays_unless_the_text_changes_it_too():
    build(SONG)
    with opened() as project:
        project["time"]["tempo"].append({"position": 8 * BEAT, "bpm": 80.0})
    assert "own tempo stays: 120, 80 BPM" in build("[Intro]\nbars: 1\n" + SONG)
    assert loaded("a.svp")["time"]["tempo"][1] == {"position": 12 * BEAT, "bpm": 80}
    assert "the text has 99 BPM; the project has 120, 80 BPM" in refused("tempo: 99\n" + SONG)


@pytest.mark.parametrize("is_tuned", [False, True])
@pytest.mark.parametrize(
    "edits",
    [
        [("two", "too")],
        [("two", "too"), ("too", "to"), ("ten", "then")],
        [("[Verse]", "[Intro]\nbars: 2\n[Verse]")],
        [("[Verse]", "tempo: 80\n[Verse]")],
        [("ten r", "ten C4=more")],
        [("A4=nine", "r")],
    ],
)
def test_an_older_build_saved_over_a_newer_one_gets_the_edits_again(edits, is_tuned):
    tuned() if is_tuned else build(SONG)
    still_open = loaded("a.svp")
    text = SONG
    for old, new in edits:
        build(text := text.replace(old, new))
    tempo = loaded("a.svp")["time"]["tempo"]
    for detune in (7, 8):
        heard(still_open)[0].data["detune"] = detune
        save(still_open)
        assert "up to date" in descant("pull", "a.song").out
        assert Path("a.song").read_text() == text
        assert "applied again" in build(text)
        assert tune_of("a.svp") == plain_tune(text)
        assert (heard("a.svp")[0].data["detune"], loaded("a.svp")["time"]["tempo"]) == (
            detune,
            tempo,
        )


@pytest.mark.parametrize("is_tuned", [False, True])
@pytest.mark.parametrize("is_reopened", [False, True])
@pytest.mark.parametrize("undone", [(SECOND, ""), ("=nine", "=nein"), ("C5:2", "D5:2")])
def test_an_edit_that_was_undone_hides_no_earlier_one(undone, is_reopened, is_tuned):
    tuned() if is_tuned else build(SONG)
    still_open, text = loaded("a.svp"), SONG.replace("E4=three", "B4=three")
    for version in (text, text.replace(*undone), text):
        build(version)
    project = loaded("a.svp") if is_reopened else still_open
    heard(project)[0].data["detune"] = 7
    save(project)
    assert ("applied again" in build(text)) != is_reopened
    assert tune_of("a.svp") == plain_tune(text)


@pytest.mark.parametrize("damage", ["gone", "cut", "altered"])
def test_without_its_record_a_project_is_kept(damage):
    before = tuned()

    def lose_record():
        for record in Path(".descant").rglob("*.builds/*"):
            text = record.read_text()
            record.write_text(text[:99] if damage == "cut" else text[:-20] + "A" + text[-20:])
        if damage == "gone":
            shutil.rmtree(".descant")

    lose_record()
    assert "no record" in refused(SONG.replace("two", "too"))
    assert "up to date" in build(SONG)
    build(SONG.replace("ten", "then"))
    lose_record()
    build(SONG, "--force")
    assert {word: tuning for word, *tuning in tuning_by_word()} == before


def test_a_dry_run_says_what_would_change_and_writes_nothing():
    tuned()
    write("a.song", SONG.replace("two", "too"))
    files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert descant("build", "a.song", "--dry-run").out.split("\n")[:2] == [
        "Would update a.svp: 1 note changed, tuning kept",
        "  lead: bar 1: D4 `two` on beat 2, 1 long -> D4 `too` on beat 2, 1 long",
    ]
    assert descant("build", "a.song", "--dry-run", "-o", "new/b.svp").out.startswith("Would write")
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == files
    assert not Path("new").exists()


def test_building_again_with_no_edit_adds_no_record():
    tuned()
    build(SONG)
    records = sorted(Path(".descant/a.svp.builds").iterdir())
    build(SONG)
    assert sorted(Path(".descant/a.svp.builds").iterdir()) == records
