"""Each action locks, then reads, then saves. A text that an editor built is known as unsaved."""

import threading
import time
from pathlib import Path

import pytest

from descant.actions import build as building
from descant.actions import pull as pulling
from descant.actions.check import Source
from descant.actions.config import Config
from descant.actions.fix import fix_file
from descant.actions.project.unsaved import note_that_editor_saved
from descant.actions.read import SongInput
from descant.actions.requests import Manner
from descant.host import files
from descant.host.locks import locked
from descant.source.diagnostics import DescantError
from support.commands import descant, write
from support.projects import BEAT
from support.tuned import SONG, build, change, pitch_of, refused, succeeds, tuned, words

pytestmark = pytest.mark.usefixtures("folder")
SONG_FILE, PROJECT = Path("a.song"), Path("a.svp")
UNSAVED = SONG.replace("night", "day")


def build_in_editor(text):
    song = SongInput(SONG_FILE, Config(), Source.of_text(text, SONG_FILE))
    return building.build(song, PROJECT, Manner(is_from_editor=True))


@pytest.mark.parametrize("command", ["pull", "build"])
@pytest.mark.parametrize("saved", [UNSAVED, UNSAVED.replace("day", "dawn")])
def test_a_terminal_and_an_unsaved_editor_undo_neither_side(command, saved):
    tuned()
    build_in_editor(UNSAVED)
    change("two", pitch=50)
    assert "An editor built this song without saving it" in succeeds(command, SONG_FILE)
    assert (pitch_of("two"), words()[-2]) == (50, "day")
    write(SONG_FILE, saved)
    build_in_editor(saved)
    assert (pitch_of("two"), words()[-2]) == (50, saved.split()[-7])


def test_an_untuned_project_keeps_an_unsaved_edit_too():
    build(SONG)
    build_in_editor(UNSAVED)
    build(SONG.replace("one", "won"))
    assert (words()[0], words()[-2]) == ("won", "day")


def test_the_editor_can_undo_its_own_unsaved_edit():
    tuned()
    build_in_editor(UNSAVED)
    build_in_editor(SONG)
    assert words()[-2] == "night"
    assert "editor" not in succeeds("build", SONG_FILE)


def test_once_it_is_saved_the_text_is_the_files():
    tuned()
    build_in_editor(UNSAVED)
    build(UNSAVED)
    build(SONG)
    assert words()[-2] == "night"


@pytest.mark.parametrize(
    "action",
    [lambda: pulling.pull(SONG_FILE, PROJECT, Config()), lambda: fix_file(SONG_FILE, Config())],
    ids=["pull", "fix"],
)
def test_a_title_that_is_changed_during_the_wait_for_the_lock_stays(action):
    text = "title: Old\nlead: C4=a D4=b\n"
    build(text)
    change("b", pitch=57)
    with locked(SONG_FILE):
        waiting = threading.Thread(target=action)
        waiting.start()
        time.sleep(0.2)
        assert waiting.is_alive()
        write(SONG_FILE, text.replace("Old", "New"))
    waiting.join()
    assert "title: New" in SONG_FILE.read_text()


def test_a_song_that_an_editor_saves_during_a_pull_is_left_alone(monkeypatch):
    def saved_meanwhile(*arguments):
        write(SONG_FILE, UNSAVED)
        return rewritten(*arguments)

    tuned()
    change("two", pitch=50)
    rewritten = pulling.rewritten
    monkeypatch.setattr(pulling, "rewritten", saved_meanwhile)
    assert "saved by another program" in descant("pull", SONG_FILE).err
    assert SONG_FILE.read_text() == UNSAVED


def test_a_pull_that_fails_after_saving_the_song_says_so(monkeypatch):
    def failing_for_the_project(path, data):
        if path == PROJECT:
            raise DescantError("can't write a.svp: No space left on device")
        save(path, data)

    tuned()
    change("two", pitch=50)
    save = files.save
    monkeypatch.setattr(files, "save", failing_for_the_project)
    error = descant("pull", write(SONG_FILE, UNSAVED)).err
    assert "a.song was updated before that, and its old text is in" in error


def test_drafts_that_a_kill_left_are_removed():
    build(SONG)
    name = ".descant-0123456789ab.tmp"
    folders = ("", ".descant", ".descant/backups", ".descant/a.svp.builds")
    left, mine = (
        [write(Path(folder, name), "half") for folder in folders],
        write(".descant-mine.tmp"),
    )
    build(SONG)
    assert [path for path in (*left, mine) if path.exists()] == [mine]


@pytest.mark.parametrize("command", ["pull a.song", "diff a.song a.svp"])
def test_a_note_past_the_last_bar_that_a_song_may_have_is_refused(command):
    tuned()
    change("all", onset=4_000_000 * BEAT)
    assert "more than 20,000 bars, the limit" in refused(*command.split())


def test_the_editor_can_undo_its_edit_after_a_build_of_the_file():
    tuned()
    build_in_editor(UNSAVED)
    build(SONG)
    build_in_editor(SONG)
    assert words()[-2] == "night"


def test_an_edit_that_the_editor_saved_can_be_undone_in_the_file():
    tuned()
    build_in_editor(UNSAVED)
    note_that_editor_saved(write(SONG_FILE, UNSAVED))
    assert "editor" not in build(SONG)
    assert words()[-2] == "night"


def test_an_export_has_the_words_that_were_saved_during_its_wait():
    write(SONG_FILE, SONG)
    with locked(SONG_FILE):
        waiting = threading.Thread(target=descant, args=("build", SONG_FILE, "-o", "a.lrc"))
        waiting.start()
        time.sleep(0.2)
        write(SONG_FILE, UNSAVED)
    waiting.join()
    assert "good day all" in Path("a.lrc").read_text()


def test_a_build_that_could_not_be_saved_is_not_remembered():
    tuned()
    PROJECT.chmod(0o444)
    assert "read-only" in refused("build", write(SONG_FILE, UNSAVED))
    PROJECT.chmod(0o644)
    assert "saved over" not in build(UNSAVED)
