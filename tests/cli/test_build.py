import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from support.commands import SCALE, descant, write
from support.faults import failing_at
from support.projects import BEAT, loaded, notes_of, write_silence
from support.systems import needs_posix

pytestmark = pytest.mark.usefixtures("folder")
CHANGED = SCALE.replace("C5", "D5")


def reword(path="a.svp"):
    """As Studio 1 would save it, with the last word changed."""
    project = loaded(path)
    project["tracks"][0]["mainGroup"]["notes"][3]["lyrics"] = "theirs"
    return write(path, json.dumps(project) + "\0").read_bytes()


def test_a_project_is_written_beside_its_song():
    ran = descant("build", write("歌 one/a.song"))
    summary = f"Wrote 歌 one{os.sep}a.svp: 4 notes, 1 track, 1 bar, 0:02, sung by SOLARIA (Lite)\n"
    assert ran == (0, summary, "")
    assert notes_of(loaded("歌 one/a.svp"))[3] == (3, 1, 72, "do")


def test_with_errors_nothing_is_written_but_other_songs_are_built():
    ran = descant("build", write("bad.song", "lead: C4 Q4"), write("good.song"))
    assert ran.status == 1
    assert ran.err.startswith("bad.song:1:10: error[bad-note]")
    assert "\x1b" not in ran.err
    assert sorted(path.name for path in Path().rglob("*.svp*")) == ["good.svp", "good.svp.builds"]


def test_a_warning_is_shown_and_can_be_turned_off():
    song = write("a.song", "lead: C8")
    assert "warning[out-of-range]" in descant("build", song).err
    assert descant("build", song, "--ignore", "no-breath,out-of-range")[::2] == (0, "")


def test_its_own_project_is_replaced_and_an_unchanged_one_is_not_touched():
    descant("build", write("a.song"))
    inode = Path("a.svp").stat().st_ino
    assert "up to date" in descant("build", "a.song").out
    assert Path("a.svp").stat().st_ino == inode
    assert descant("build", write("a.song", CHANGED)).status == 0
    assert notes_of(loaded("a.svp"))[3][2] == 74


def test_a_file_that_is_no_project_is_left_alone():
    theirs = write("a.svp", "someone's work").read_bytes()
    ran = descant("build", write("a.song"))
    assert (ran.status, Path("a.svp").read_bytes(), "--force" in ran.err) == (1, theirs, True)


def test_a_newer_record_is_not_passed_over():
    descant("build", write("a.song"))
    [record] = Path(".descant/a.svp.builds").iterdir()
    write(record, '{"format": 99}')
    assert "newer Descant" in descant("build", write("a.song", CHANGED)).err
    assert notes_of(loaded("a.svp"))[3][2] == 72


def test_force_keeps_every_backup():
    replaced = set()
    for text in ("first", "second"):
        replaced.add(write("a.svp", text).read_bytes())
        assert "backups" in descant("build", write("a.song"), "--force").out
    assert {path.read_bytes() for path in Path(".descant/backups").iterdir()} == replaced


@pytest.mark.parametrize("force", [False, True])
def test_whichever_step_of_a_save_fails_nothing_is_lost(force):
    for step in count():
        song, project = Path(f"{step}/a.song"), Path(f"{step}/a.svp")
        descant("build", write(song))
        old = reword(project) if force else project.read_bytes()
        write(song, CHANGED)
        command = ["build", song, *["--force"] * force]
        with failing_at(step) as failed:
            ran = descant(*command)
        if not failed:
            break
        if project.read_bytes() != old:
            assert notes_of(loaded(project))[3][2] == 74
        else:
            assert ran.status == 1
        assert not list(Path().rglob("*.tmp"))
        assert descant(*command).status == 0
        backups = [path.read_bytes() for path in song.parent.glob(".descant/backups/*")]
        assert (old in backups) == force
    assert step > 10


def test_outputs():
    songs = write("a.song"), write("b.song")
    assert descant("build", songs[0], "-o", "deep/er/x.svp").status == 0
    assert descant("build", *songs, "-o", "all/").status == 0
    assert sorted(map(Path.as_posix, Path().rglob("*.svp"))) == [
        "all/a.svp",
        "all/b.svp",
        "deep/er/x.svp",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["a.song", "-o", "a.song"],
        ["a.song", "sub/a.song", "-o", "x.svp"],
        ["a.song", "sub/a.song", "-o", "out/"],
        ["a.song", "--ignore", "short-bar"],
        ["a.song", "--encoding", "rot13"],
        ["a.song", "--forc"],
    ],
)
def test_a_wrong_call_exits_with_2(arguments):
    write("a.song"), write("sub/a.song")
    assert descant("build", *arguments).status == 2
    assert not list(Path().rglob("*.svp"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.song", None, "Did you mean `a.song`?"),
        ("b.song", b"", "no notes or chords"),
        ("b.song", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        ("b.song", b"#" * (5 * 2**20 + 1), "5 MB"),
        pytest.param("x" * 300 + ".song", None, "too long", marks=needs_posix),
    ],
    ids=["missing", "empty", "binary", "huge", "long name"],
)
def test_a_file_that_is_no_song_is_refused_with_its_cause(name, content, cause):
    write("a.song")
    ran = descant("build", name if content is None else write(name, content))
    assert ran.status == 1
    assert cause in ran.err


def test_a_shift_jis_song_is_read_rightly_and_named():
    ran = descant("build", write("a.song", "lead: C4 D4 E4\nlyrics: さくら".encode("cp932")))
    assert "Shift-JIS" in ran.err
    assert [note[3] for note in notes_of(loaded("a.svp"))] == ["さ", "く", "ら"]


def test_audio_has_its_true_length_and_a_path_from_the_project():
    write_silence("songs/takes/\u304b\u3099.wav", 1.5)
    song = write("songs/a.song", 'audio: "takes\\が.wav" {start=-2.5 gain=-3}\nlead: C4')
    assert descant("build", song, "-o", "out/")[::2] == (0, "")
    track = loaded("out/a.svp")["tracks"][1]
    reference = track["mainRef"]
    assert reference["audio"] == {"filename": "../songs/takes/\u304b\u3099.wav", "duration": 1.5}
    assert (reference["isInstrumental"], reference["blickOffset"]) == (True, -2.5 * BEAT)
    assert track["mixer"]["gainDecibel"] == -3


def test_the_configuration_chooses_singers_and_turns_warnings_off():
    write(os.environ["DESCANT_CONFIG"], 'ignore = ["short-note"]\n[singers]\nenglish = "teto"')
    ran = descant("build", write("a.song", "lead: C4:.01"))
    assert (ran.out.endswith("sung by Kasane Teto\n"), ran.err) == (True, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[singer]\nenglish = "x"', "Did you mean `singers`?"),
        ("ignore = 3", "list"),
        ("=", "line 1"),
    ],
)
def test_a_wrong_configuration_is_named(text, cause):
    write(os.environ["DESCANT_CONFIG"], text)
    ran = descant("build", write("a.song"))
    assert (ran.status, "config.toml" in ran.err, cause in ran.err) == (1, True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for xdg-open")
def test_open_hands_the_name_over_as_one_argument(folder, monkeypatch):
    write("bin/xdg-open", '#!/bin/sh\nprintf %s "$1" > opened\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"))
    assert descant("build", write("$(a) b.song"), "--open").status == 0
    assert Path("opened").read_text() == str(folder / "$(a) b.svp")
    Path("bin/xdg-open").unlink()
    assert "Can't open" in descant("build", "$(a) b.song", "--open").err


@needs_posix
def test_watch_outlives_errors_and_forces_only_its_first_build():
    write("a.svp", "someone's work")
    command = [sys.executable, "-m", "descant", "build", write("a.song"), "--watch", "--force"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(60)),
    ) as watching:

        def wait_for(words):
            assert any(words in line for line in watching.stdout)

        try:
            wait_for("Watching")
            write("a.song", "lead: oops")
            wait_for("nothing was written")
            write("draft", CHANGED).replace("a.song")
            wait_for("Wrote")
            assert notes_of(loaded("a.svp"))[3][2] == 74
            theirs = reword()
            write("a.song", CHANGED.replace("sol do", "sol re"))
            wait_for("left as it is")
            assert Path("a.svp").read_bytes() == theirs
        finally:
            watching.send_signal(signal.SIGINT)
        assert watching.wait() == 0


@needs_posix
def test_watch_follows_several_songs_however_they_are_saved():
    def expect_build(project, word, save):
        save(f"lead: C4:4={word} |\n")
        assert any(line.startswith(f"Wrote {project}") for line in watching.stdout)
        assert notes_of(loaded(project))[0][3] == word

    def by_renaming(path):
        return lambda text: write("draft", text).replace(path)

    def link_elsewhere(text):
        Path("new").symlink_to(write("third/d.song", text))
        Path("new").replace("link.song")

    for song in ("a.song", "other/b.song", "real/c.song"):
        write(song, "lead: C4:4=a |\n")
    Path("link.song").symlink_to("real/c.song")
    songs = ["a.song", "other/b.song", "link.song"]
    with subprocess.Popen(
        [sys.executable, "-m", "descant", "build", "--watch", *songs],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.alarm(120),
    ) as watching:
        try:
            assert any("Watching" in line for line in watching.stdout)
            expect_build("a.svp", "one", by_renaming("a.song"))
            expect_build("a.svp", "two", by_renaming("a.song"))
            # Another song's build shows that the watcher has looked while this one was gone.
            Path("a.song").unlink()
            expect_build("other/b.svp", "three", partial(write, "other/b.song"))
            expect_build("a.svp", "eight", partial(write, "a.song"))
            shutil.rmtree("other")
            expect_build("link.svp", "four", partial(write, "real/c.song"))
            expect_build("other/b.svp", "twelve", partial(write, "other/b.song"))
            expect_build("link.svp", "five", by_renaming("real/c.song"))
            expect_build("link.svp", "seven", link_elsewhere)
            expect_build("link.svp", "eleven", partial(write, "link.song"))
        finally:
            watching.terminate()


def test_running_out_of_memory_is_said_plainly(monkeypatch):
    def too_much(*_):
        raise MemoryError

    monkeypatch.setattr("descant.svp.writer.NewProject.dumped", too_much)
    ran = descant("build", write("a.song"))
    assert (ran.status, "ran out of memory" in ran.err) == (1, True)
    assert not Path("a.svp").exists()
