"""An edit changes what it says and no more, and a conflict is settled alone."""

from pathlib import Path

import pytest

from support import assistant
from support.commands import descant, write
from support.files import shared
from support.projects import BEAT, loaded, write_silence
from support.tuned import (
    CHORUS,
    END,
    HEAD,
    SONG,
    VERSE,
    build,
    change,
    notes,
    pitch_of,
    refused,
    store,
    succeeds,
    tuned,
    tuning,
    words,
)

pytestmark = pytest.mark.usefixtures("folder")


def with_options(options):
    return SONG.replace("lead: english", f"lead: english {{{options}}}")


def test_a_word_from_the_text_and_a_pitch_from_the_project():
    before = tuned()
    change("two", pitch=50)
    assert "The text is behind: 1 note" in build(SONG.replace("two", "too"))
    assert (pitch_of("too"), tuning()) == (50, before)


def test_a_pitch_from_the_text_and_a_word_and_a_length_from_the_project():
    tuned()
    change("two", lyrics="too", duration=BEAT // 2)
    build(SONG.replace("C4 D4 E4 G4", "C4 A3 E4 G4"))
    assert notes(track="lead")[1][1:5] == (BEAT, BEAT * 3 // 2, 57, "too")


def in_conflict_twice():
    """In bars 1 and 9, and with an edit of the project's alone in bar 5."""
    tuned()
    for word in ("two", "green", "night"):
        change(word, pitch=50)
    write("a.song", SONG.replace("C4 D4 E4 G4", "C4 A3 E4 G4").replace("E4:2 D4:2", "E4:2 B3:2"))


@pytest.mark.parametrize(
    ("flags", "pitches"),
    [
        (["--force"], [57, 50, 59]),
        (["--take-text", "all"], [57, 50, 59]),
        (["--take-project", "all"], [50, 50, 50]),
        (["--take-text", "1-3", "--take-project", "9"], [57, 50, 50]),
        (["--take-text", "all", "--take-project", "1"], [50, 50, 59]),
    ],
)
def test_conflicts_are_settled_alone(flags, pitches):
    in_conflict_twice()
    succeeds("build", "a.song", *flags)
    assert [pitch_of(word) for word in ("two", "green", "night")] == pitches
    assert "up to date" in succeeds("build", "a.song")


def test_a_conflict_that_is_left_open_stops_the_build():
    in_conflict_twice()
    assert "--take-text 1 --take-project 9" in refused("build", "a.song")
    error = refused("build", "a.song", "--take-text", "1")
    assert ("Bar 9" in error, "Bar 1," in error) == (True, False)
    assert "The text's notes replaced those changed in the project, in bars 1 and 9" in error


@pytest.mark.parametrize(
    "flags", ["--take-text 0", "--take-text 5-3", "--take-text 1 --take-project 1"]
)
def test_bars_that_make_no_sense_are_a_wrong_call(flags):
    assert descant("build", write("a.song"), *flags.split()).status == 2


def test_with_no_conflict_force_takes_every_note_of_the_text():
    before = tuned()
    change("green", pitch=50)
    assert "replaced those changed in the project, in bar 5" in build(SONG, "--force")
    assert (pitch_of("green"), tuning()) == (71, before)


def test_an_assistant_is_told_what_force_costs_and_only_what_was_checked():
    in_conflict_twice()
    reply = assistant.refused("compile_song", path="a.song")
    assert "A build with force=true would keep all other tuning, and report" in reply
    reply, _ = assistant.use("compile_song", path="a.song", force=True)
    assert "tuning kept" not in reply
    assert pitch_of("green") == 50


def test_a_mode_that_was_set_in_the_project_stays():
    tuned(with_options("mode.Soft=20"))
    project = loaded("a.svp")
    project["tracks"][0]["mainRef"]["voice"]["vocalModeParams"]["Power"] = 40.0
    store(project)
    assert "tuning kept" in build(with_options("mode.Soft=70"))
    modes = loaded("a.svp")["tracks"][0]["mainRef"]["voice"]["vocalModeParams"]
    assert modes == {"Soft": 70, "Power": 40}
    out = build(with_options("mode.Soft=70").replace("lead: english", 'lead: "Teto" english'))
    assert "still has the old singer's vocal modes, Power," in out


def test_a_capital_keeps_a_words_phonemes_and_another_word_only_sets_them_aside():
    tuned()
    timing = {"dur": [1.2, 0.8]}
    attributes = notes(track="lead")[1].data["attributes"] | timing
    change("two", phonemes="t uw", attributes=attributes, systemAttributes=timing)
    tuned_note = notes(track="lead")[1].data
    assert "tuning kept" in build(SONG.replace("two", "Two"))
    assert notes(track="lead")[1].data == tuned_note | {"lyrics": "Two"}

    assert "Phoneme settings went" in build(SONG.replace("two", "twin"))
    data = notes(track="lead")[1].data
    assert (data["phonemes"], "dur" in data["attributes"], data["systemAttributes"]) == (
        "",
        False,
        {},
    )
    build(SONG.replace("two", "Two"))
    assert notes(track="lead")[1].data == tuned_note | {"lyrics": "Two"}


def test_a_build_without_the_band_does_not_lose_its_level():
    text = "style: pop\nchords: C\nlead: C4:4\n"
    build(text)
    project = loaded("a.svp")
    project["tracks"][1]["mixer"]["gainDecibel"] = -9.0
    store(project)
    build(text, "--no-band")
    assert len(loaded("a.svp")["tracks"]) == 1
    build(text)
    assert loaded("a.svp") == project


def test_a_new_title_leaves_an_export_that_was_named_in_the_project():
    tuned()
    build(SONG.replace("Lanterns", "Candles"))
    project = loaded("a.svp")
    assert project["renderConfig"]["filename"] == "Candles"
    project["renderConfig"]["filename"] = "final mix"
    store(project)
    assert "keeps the name that it has in the project, `final mix`" in build(SONG)
    assert loaded("a.svp")["renderConfig"]["filename"] == "final mix"


def test_a_transposition_says_that_recordings_stay_in_the_old_key():
    write_silence("piano.wav", 1)
    text = 'audio: "piano.wav"\n' + SONG
    tuned(text)
    assert "`piano` can't follow into the new key" in build("transpose: 2\n" + text)


def test_in_studio_2_new_notes_and_their_curves_go_into_library_groups():
    tuned(studio=2)
    project = loaded("a.svp")
    project["tracks"][0]["groups"][-1]["blickAbsoluteEnd"] = 40 * BEAT
    store(project)
    tag = "[Tag]\nlead: r:4 | A4=so F4=long r:2 |\ntenor: C3:4=low\nlead.tension: 0:4 1\n"
    build(SONG + tag)
    build(SONG + tag + "tenor.loudness: -6\n")
    for track in loaded("a.svp")["tracks"][:-2] + loaded("a.svp")["tracks"][-1:]:
        assert track["mainGroup"]["notes"] == []
        assert not any(curve["points"] for curve in track["mainGroup"]["parameters"].values())
    so, long = notes(track="lead")[-2:]
    assert so.group["uuid"] == long.group["uuid"]
    assert 1 in so.group["parameters"]["tension"]["points"][1::2]
    assert -6 in notes(track="tenor")[0].group["parameters"]["loudness"]["points"][1::2]


def own_settings(language):
    modes = {"Pop": {"pitch": 50.0, "timbre": 50.0, "pronunciation": 50.0}}
    voice = {"vocalModeInherited": False, "vocalModeParams": modes}
    return {"voice": voice, "database": {"languageOverride": language}}


def test_a_voices_settings_reach_the_groups_that_would_override_them():
    tuned(studio=2)
    project = loaded("a.svp")
    first, second, _ = project["tracks"][0]["groups"]
    first |= own_settings("english")
    second |= own_settings("mandarin")
    store(project)
    out = build(with_options("mode.Powerful=120").replace("lead: english", "lead: spanish"))
    first, second, third = loaded("a.svp")["tracks"][0]["groups"]
    for group in (first, second):
        modes = group["voice"]["vocalModeParams"]
        assert (modes["Powerful"]["timbre"], modes["Pop"]["timbre"]) == (120, 50)
    assert ("voice" in third, first["database"]["languageOverride"]) == (False, "spanish")
    assert "stay in mandarin, which was chosen for them in the project" in out


@pytest.mark.parametrize("path", shared("svp/v1[89]*_906030538_*.svp"))
def test_a_mode_and_a_language_are_heard_in_a_real_project(path):
    succeeds("import", write("a.svp", path.read_bytes()))
    lines = Path("a.song").read_text(encoding="utf-8").split("\n")
    for number, line in enumerate(lines):
        if line.startswith("voice "):
            line = line.replace("japanese", "spanish").replace("mandarin", "spanish")
            lines[number] = line + " {mode.Mine=120}"
    build("\n".join(lines))
    succeeds("build", "a.song", "-o", "new.svp")

    def languages(project):
        tracks = {each["name"]: each["mainRef"]["database"] for each in loaded(project)["tracks"]}
        return [
            note.data["attributes"].get("languageOverride")
            or note.reference["database"]["languageOverride"]
            or tracks[note.track]["languageOverride"]
            or tracks[note.track]["language"]
            for note in notes(project)
        ]

    assert languages("a.svp") == languages("new.svp")
    tracks = {track["name"]: track["mainRef"]["voice"] for track in loaded("a.svp")["tracks"]}
    for note in notes():
        own = note.reference["voice"]
        voice = tracks[note.track] if own["vocalModeInherited"] else own
        assert voice["vocalModeParams"]["Mine"]["timbre"] == 120


def test_a_pulled_pitch_is_an_exception_where_it_is_and_freezes_no_word():
    text = HEAD + CHORUS + VERSE + "[Chorus]\n" + END + "[Chorus]\n"
    build(text)
    change("blue", pitch=67)
    succeeds("pull", "a.song")
    pulled = Path("a.song").read_text()
    assert pulled == text.replace(VERSE, "except lead@1.4: A4 -> G4\n" + VERSE)
    assert "6 notes changed" in build(pulled.replace("blue", "true"))
    assert [words(track).count("true") for track in ("lead", "alto")] == [3, 3]
    assert [note.pitch for note in notes(track="lead") if note.word == "true"] == [67, 69, 69]


def test_a_pulled_pitch_leaves_hand_timing_out_of_the_text():
    build("lead: C4=a D4=b E4=c F4=d")
    change("b", duration=BEAT * 86 // 100)
    succeeds("import", "a.svp", "--force")
    text = Path("a.song").read_text()
    change("b", pitch=57)
    succeeds("pull", "a.song")
    assert Path("a.song").read_text() == text.replace("D4", "A3")


def test_a_pulled_note_that_is_detuned_can_be_cut_from_the_text():
    tuned()
    change("gold", lyrics="cold", detune=25)
    project = loaded("a.svp")
    project["tracks"].pop()
    store(project)
    succeeds("pull", "a.song")
    change("one", detune=5)
    assert "set aside" in build(HEAD + VERSE + END)


def test_a_new_singer_sings_in_the_language_that_was_chosen_in_the_project():
    text = SONG.replace("voice lead: english", 'voice lead: "Kasane Teto" english')
    build(text)
    project = loaded("a.svp")
    project["tracks"][0]["mainRef"]["database"]["languageOverride"] = "mandarin"
    store(project)
    build(text.replace("Kasane Teto", "SOLARIA"))
    database = loaded("a.svp")["tracks"][0]["mainRef"]["database"]
    assert (database["name"], database["languageOverride"]) == ("SOLARIA", "mandarin")


def test_force_leaves_the_conflicts_that_were_given_to_the_project():
    tuned()
    change("blue", pitch=50)
    build(SONG.replace("C5:2 B4 A4", "C5:2 B4 F4"), "--force", "--take-project", "all")
    assert pitch_of("blue") == 50


def test_a_pull_says_whether_it_built_the_texts_edits():
    build(SONG)
    project = loaded("a.svp")
    project["tracks"][0]["mixer"]["gainDecibel"] = 3.0
    store(project)
    edited = SONG.replace("blue", "cyan")
    assert "edits that a.svp lacks" in succeeds("pull", write("a.song", edited))
    write("a.song", edited.replace("lead: english", "lead: english {gain=-6}"))
    assert "Updated a.svp, and not a.song" in succeeds("pull", "a.song")
    assert "cyan" in words()
