import json
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from descant.host.backups import BACKUPS_KEPT, back_up
from descant.language.analysis import analyse
from descant.pull import NoteChange, WantedNote, rewritten
from descant.svp import reader
from support.assistant import use
from support.commands import descant, write
from support.faults import failing_at
from support.files import shared
from support.projects import BEAT, compiled, loaded
from support.studio import heard, opened, save, tune_every_note, tune_of

pytestmark = pytest.mark.usefixtures("folder")
SONG = "# mine\n[Verse]\nlead:   C4 D4 E4 r | F4 G4:2 r |  # low\nlyrics: one two three riv-er\n"


def succeeds(*arguments):
    ran = descant(*arguments)
    assert ran.status == 0, ran.err
    return ran.out


def every_note(path):
    project = loaded(path)
    return sorted(n[:4] for track in range(len(project["tracks"])) for n in heard(project, track))


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_a_real_project_comes_back_exactly(path):
    succeeds("import", write("a.svp", path.read_bytes()), "--exact")
    succeeds("build", "a.song", "-o", "new.svp")
    assert every_note("new.svp") == every_note(path)


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_a_real_project_changes_only_as_its_text_does(path):
    succeeds("import", write("a.svp", path.read_bytes()))
    assert succeeds("build", "a.song").count("\n") == 1
    assert Path("a.svp").read_bytes() == path.read_bytes()

    analysis = analyse(Path("a.song").read_text(encoding="utf-8"))
    voice = next(voice for voice in analysis.score.voices if voice.notes)
    note = voice.notes[-1]
    change = NoteChange(len(voice.notes) - 1, WantedNote(note.onset, note.end, note.pitch, "zed"))
    text = rewritten(analysis, {voice.name: [change]})
    assert "1 note changed" in succeeds("build", write("a.song", text))
    changed, original = loaded("a.svp"), loaded(path)
    [(new, old)] = [
        pair
        for track in range(len(original["tracks"]))
        for pair in zip(heard(changed, track), heard(original, track), strict=True)
        if pair[0][:4] != pair[1][:4]
    ]
    assert (new[:3], new.lyric) == (old[:3], "zed")
    if len(changed["library"]) == len(original["library"]):
        new.data.update(old.data)
        assert changed == original

    before = every_note("a.svp")
    head, _, sections = text.partition("\n[")
    succeeds("build", write("a.song", f"{head}\ntranspose: 1\n[Count-in]\nbars: 2\n[{sections}"))
    # The count-in takes the place of a bar that was added for a pickup.
    shift = (2 - analysis.score.sections[0].first_bar) * analysis.score.meters[0][1].length * BEAT
    assert every_note("a.svp") == [(a + shift, b + shift, p + 1, w) for a, b, p, w in before]


def test_import_says_what_stayed_behind_and_never_overwrites_a_song():
    project = compiled("lead: C4=riv- D4=er")
    tune_every_note(project)
    save(project)
    assert "pitch" in succeeds("import", "a.svp")
    song = write("a.song", "my own words")
    ran = descant("import", "a.svp")
    assert (ran.status, song.read_text(), "descant pull" in ran.err) == (1, "my own words", True)
    succeeds("import", "a.svp", "--force")
    assert "riv-er" in song.read_text()
    succeeds("restore", song, 1)
    assert song.read_text() == "my own words"


def test_a_song_imported_elsewhere_finds_its_audio_and_builds_back():
    save(compiled('audio: "takes/a.wav"\nlead: C4'))
    before = Path("a.svp").read_bytes()
    advice = f"descant build {Path('text/b.song')} -o a.svp"
    assert advice in succeeds("import", "a.svp", "-o", "text/b.song")
    assert '"../takes/a.wav"' in Path("text/b.song").read_text()
    succeeds("build", "text/b.song", "-o", "a.svp")
    assert Path("a.svp").read_bytes() == before


@pytest.mark.parametrize("content", ['{"version": 153, "tracks": [', '{"name": "other"}', ""])
def test_a_damaged_project_is_refused_by_every_command(content):
    write("a.svp", content), write("b.song", SONG)
    for command in ("import a.svp", "pull b.song --from a.svp", "build b.song -o a.svp"):
        ran = descant(*command.split())
        assert (ran.status, "not a whole Synthesizer V project" in ran.err) == (1, True)
    assert sorted(path.name for path in Path().iterdir()) == ["a.svp", "b.song"]


def test_pull_touches_only_what_changed_and_leaves_the_project():
    succeeds("build", write("a.song", SONG))
    with opened(studio=2) as project:
        first, second, third, *_ = heard(project)
        first.data["duration"] -= BEAT // 20
        second.data.update(pitch=63, lyrics="too")
        third.data["duration"] = BEAT * 2 - BEAT // 30
    saved = Path("a.svp").read_bytes()
    succeeds("pull", "a.song", "--dry-run")
    assert Path("a.song").read_text() == SONG
    assert "2 notes changed in the project, in bar 1" in succeeds("pull", "a.song")
    pulled = SONG.replace("D4 E4 r", "Eb4 E4:2").replace("two", "too")
    assert Path("a.song").read_text() in (pulled, pulled.replace("Eb4", "D#4"))
    assert succeeds("build", "a.song").count("\n") == 1
    assert Path("a.svp").read_bytes() == saved


@pytest.mark.parametrize("has_record", [True, False])
def test_pull_settles_a_conflict_for_the_project(has_record):
    succeeds("build", write("a.song", SONG))
    with opened() as project:
        heard(project)[1].data["lyrics"] = "theirs"
    if not has_record:
        shutil.rmtree(".descant")
    assert descant("build", write("a.song", SONG.replace("two", "ours"))).status == 1
    succeeds("pull", "a.song")
    assert Path("a.song").read_text() == SONG.replace("two", "theirs")
    assert "up to date" in succeeds("build", "a.song")


def test_pull_keeps_edits_of_the_text_that_the_project_lacks():
    succeeds("build", write("a.song", SONG))
    still_open = loaded("a.svp")
    text = "[Intro]\nbars: 1\n" + SONG.replace("one", "won")
    succeeds("build", write("a.song", text))
    heard(still_open)[2].data["lyrics"] = "tree"
    save(still_open)
    succeeds("pull", "a.song")
    assert Path("a.song").read_text() == text.replace("three", "tree")
    assert "up to date" in succeeds("build", "a.song")
    assert tune_of("a.svp")[:3] == [(4, 1, 60, "won"), (5, 1, 62, "two"), (6, 1, 64, "tree")]


def test_pull_takes_a_new_tempo_and_a_new_track():
    succeeds("build", write("a.song", SONG))
    with opened() as project:
        project["time"]["tempo"][0]["bpm"] = 99.5
        project["tracks"] += compiled('voice x: {track="Low 2"}\nx: r A3=ah')["tracks"]
    saved = Path("a.svp").read_bytes()
    succeeds("pull", "a.song")
    succeeds("build", "a.song", "-o", "new.svp")
    assert succeeds("diff", "a.svp", "new.svp") == "The music is the same.\n"
    assert succeeds("build", "a.song").count("\n") == 1
    assert Path("a.svp").read_bytes() == saved


def test_an_assistant_goes_back_and_forth():
    use("create_svp_project", path="a.svp")
    note = {"path": "a.svp", "duration_beats": 1, "pitch": 60}
    use("add_note_to_svp", **note, onset_beats=0, lyrics="あ", detune=9)
    assert "C4" in use("read_file", path="a.svp")[0]
    assert not use("import_song", path="a.svp")[1]["pulled"]
    use("add_note_to_svp", **note, onset_beats=1, lyrics="い")
    assert "import_song" in use("compile_song", path="a.song")[0]
    assert "い" in use("import_song", path="a.svp")[1]["diff"]
    use("edit_song", path="a.song", action="transpose", semitones=2)
    use("compile_song", path="a.song")
    assert tune_of("a.svp") == [(0, 1, 62, "あ"), (1, 1, 62, "い")]
    assert heard("a.svp")[0].data["detune"] == 9


def edited_on_both_sides(folder):
    song, project = write(f"{folder}/a.song", SONG), Path(f"{folder}/a.svp")
    succeeds("build", song)
    with opened(project) as held:
        tune_every_note(held)
        heard(held)[2].data["lyrics"] = "tree"
    write(song, SONG.replace("one", "won"))
    return song, project


def check_both_edits_survive(song, project):
    succeeds("pull", song), succeeds("build", song)
    assert song.read_text() == SONG.replace("one", "won").replace("three", "tree")
    notes = [(note.lyric, note.data["attributes"]["dF0Left"]) for note in heard(project)]
    assert notes[:3] == [("won", 1), ("two", 2), ("tree", 3)]


@pytest.mark.parametrize("command", ["build", "pull"])
def test_whichever_step_fails_both_edits_survive(command):
    for step in count():
        song, project = edited_on_both_sides(step)
        with failing_at(step) as failed:
            descant(command, song)
        assert len(reader.tracks_of(loaded(project))) == 1
        check_both_edits_survive(song, project)
        if not failed:
            break
    assert step > 10


KILLED = """
import os, sys
from descant.cli.main import run
left = int(sys.argv[1])
def dying(descriptor):
    global left
    left -= 1
    if left < 0:
        os.kill(os.getpid(), 9)
os.fsync = dying
run(sys.argv[2:])
"""


@pytest.mark.parametrize("save_number", range(3))
def test_a_process_killed_during_any_of_its_saves_leaves_the_project_whole(save_number):
    song, project = edited_on_both_sides("here")
    old = project.read_bytes()
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, str(save_number), "build", song], check=False
    )
    assert (abs(killed.returncode), project.read_bytes()) == (9, old)
    check_both_edits_survive(song, project)


def test_backups_are_listed_and_bounded():
    for number in range(BACKUPS_KEPT + 5):
        back_up(Path("a.svp"), b"%d" % number)
    back_up(Path("a.1.svp"), b"another file's")
    listing = succeeds("restore", "a.svp").split("\n")
    assert [line.split()[0] for line in listing[:-2]] == [
        str(n) for n in range(BACKUPS_KEPT + 5, 5, -1)
    ]
    assert "no backup 1." in descant("restore", "a.svp", 1).err


def test_diff_in_musical_terms():
    new = "tempo: 90\ntranspose: 2\n[Intro]\nbars: 1\n" + SONG.replace(
        "r |  #", "A4=now |  #"
    ).replace("two", "too")
    assert succeeds("diff", write("a.song", SONG), write("b.song", new + "alto: A3")).split(
        "\n"
    ) == [
        "Tempo: 120 BPM -> 90 BPM",
        "Bars 1-2 moved to bars 2-3",
        "lead: bars 2-3: up 2 semitones",
        "lead: bar 2: D4 `two` on beat 2, 1 long -> E4 `too` on beat 2, 1 long",
        "lead: bar 3: added B4 `now` on beat 4, 1 long",
        "Track `alto` (1 note) added",
        "",
    ]


def test_a_song_with_a_band_is_the_same_as_its_project():
    succeeds("build", write("a.song", "style: pop\n" + SONG))
    assert succeeds("diff", "a.song", "a.svp") == "The music is the same.\n"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_as_the_driver_of_git():
    def git(*arguments):
        driver = f"diff.descant.command='{sys.executable}' -m descant diff"
        done = subprocess.run(
            ["git", "-c", driver, *arguments], capture_output=True, check=True, text=True
        )
        return done.stdout

    git("init")
    write(".gitattributes", "*.svp diff=descant")
    write("a.svp", json.dumps(compiled("lead: C4")))
    git("add", "a.svp")
    assert "Track `lead` (1 note) added" in git("diff", "--cached")
    write("a.svp", json.dumps(compiled("lead: D4")))
    assert "C4 `la` on beat 1, 1 long -> D4" in git("diff")


def test_an_exact_import_tells_of_options_that_it_brings_into_range():
    project = compiled("lead: C4{vibrato=2} r:3 | D4 r:3 |")
    project["tracks"][0]["mainGroup"]["notes"][1]["attributes"]["dF0VbrMod"] = 3.5
    write("a.svp", json.dumps(project))
    said = descant("import", "a.svp", "--exact").out
    assert "The vibrato of 1 note, in bar 2, is outside 0 to 2, so the text has" in said
    assert "D4{vibrato=2}" in Path("a.song").read_text(encoding="utf-8")
    assert "outside" not in descant("import", "a.svp", "-o", "b.song").out
