import threading
from itertools import islice
from pathlib import Path

import pytest

from descant.actions.config import Config
from descant.actions.read import SongInput
from descant.actions.requests import Listener, Manner
from descant.actions.watch import Watch, patience
from descant.host import watch as host_watch
from descant.host.records import Shelf, shelf_of
from descant.host.watch import Watcher
from descant.svp import document
from support.commands import descant, write
from support.projects import loaded, notes_of

HALF = "lead: C4=one D4=two E4=three F4=four |\n"
WHOLE = HALF + "lead: G4:4=five |\n"
SONG, PROJECT = Path("a.song"), Path("a.svp")


@pytest.fixture
def watch(folder):
    watch = Watch([write(SONG, WHOLE)], Manner(), Listener())
    rebuild(watch, SONG)
    return watch


def rebuild(watch, song, meanwhile=None):
    class SavedAgainOnceRead(SongInput):
        def read(self):
            checked = super().read()
            write(song, meanwhile)
            return checked

    return watch.build((SavedAgainOnceRead if meanwhile else SongInput)(song, Config()), PROJECT)


def saved(watch, text):
    write("a.song", text)
    return next(watch.saves())


def record_numbers():
    return [entry.number for entry in shelf_of(PROJECT, "builds").entries]


def tune():
    project = loaded(PROJECT)
    project["tracks"][0]["mainGroup"]["notes"][4]["detune"] = 12
    PROJECT.write_bytes(document.dump(project))


@pytest.mark.parametrize("is_tuned", [False, True])
def test_half_a_save_is_never_written(watch, is_tuned):
    if is_tuned:
        tune()
    before = PROJECT.read_bytes(), record_numbers()
    assert rebuild(watch, saved(watch, HALF), meanwhile=WHOLE.replace("five", "fifty")) is None
    assert (PROJECT.read_bytes(), record_numbers()) == before
    rebuild(watch, next(watch.saves()))
    last = loaded(PROJECT)["tracks"][0]["mainGroup"]["notes"][4]
    assert (last["lyrics"], last["detune"]) == ("fifty", 12 * is_tuned)


def test_no_start_of_a_song_is_taken_for_the_whole():
    before = WHOLE * 3 + "[End]\nlead: C4:4 |\n"
    now = before.replace("one", "once", 1)
    assert patience(before, now) == 0.1
    assert {patience(before, now[:cut]) for cut in range(len(before))} == {1.0}


@pytest.mark.usefixtures("folder")
def test_a_project_that_is_saved_during_a_build_is_built_again(monkeypatch):
    def one_turn(watcher):
        yield from islice(changes(watcher), 1)
        raise KeyboardInterrupt

    def tuned_meanwhile(*arguments, **options):
        monkeypatch.setattr(Shelf, "add", add)
        tune()
        return add(*arguments, **options)

    changes, add = Watcher.changes, Shelf.add
    descant("build", write("a.song", WHOLE))
    monkeypatch.setattr(Watcher, "changes", one_turn)
    monkeypatch.setattr(Shelf, "add", tuned_meanwhile)
    ran = descant("build", "--watch", write("a.song", WHOLE.replace("five", "fifty")))
    last = loaded(PROJECT)["tracks"][0]["mainGroup"]["notes"][4]
    assert (last["lyrics"], last["detune"], "error" in ran.err) == ("fifty", 12, False)


def test_each_save_gives_what_a_new_command_would(watch):
    for text in (WHOLE.replace("two", "twenty"), f"transpose: 2\n{WHOLE}", HALF, WHOLE):
        assert rebuild(watch, saved(watch, text)).changed
        write("fresh/a.song", text)
        descant("build", "fresh/a.song")
        assert PROJECT.read_bytes() == Path("fresh/a.svp").read_bytes()
    assert record_numbers() == [5, 4, 3, 2, 1]


def test_a_build_by_another_command_is_seen(watch):
    tune()
    write("a.song", WHOLE.replace("one", "once"))
    descant("build", "a.song")
    assert ": 1 note changed, " in rebuild(watch, saved(watch, WHOLE.replace("one", "a"))).summary
    assert notes_of(loaded(PROJECT))[0][3] == "a"


def test_a_start_that_ends_as_the_whole_did_is_given_time_too():
    assert patience(HALF * 3, HALF * 2) == 1.0


@pytest.mark.parametrize("by_renaming", [False, True])
def test_the_system_tells_of_each_save(folder, monkeypatch, by_renaming):
    def keep_saving():
        while not done.wait(0.2):
            write("draft", WHOLE).replace(SONG) if by_renaming else write(SONG, WHOLE)

    # With no look at the files in between, only a notice can end the wait.
    monkeypatch.setattr(host_watch, "_LOOK_EVERY_MS", 0)
    done, changes = threading.Event(), Watcher([write(SONG, HALF)]).changes()
    saving = threading.Thread(target=keep_saving)
    seen = []
    waiting = threading.Thread(target=lambda: seen.extend(islice(changes, 3)), daemon=True)
    for thread in (waiting, saving):
        thread.start()
    waiting.join(60)
    done.set()
    saving.join()
    assert seen == [SONG] * 3
