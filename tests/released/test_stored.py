"""What users stored with a release still serves. Only commands and the files' own JSON are used."""

import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from released.plain_svp import music_of, note_of, opened, tuning_of
from released.releases import RELEASES, read
from released.stored import CURVE, OPTION, band_of, edit, music_of_song, run, unpack
from support.assistant import use
from support.commands import descant
from support.projects import loaded

pytestmark = pytest.mark.usefixtures("folder")


def songs():
    for release in RELEASES:
        for song in read(release, "expected")["songs"].values():
            for name in song["files"]:
                path = release / "songs" / name
                yield pytest.param(path, song["music"], id=f"{release.name}/{name}")


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def stored(request):
    """Copies one of a release's folders to the working directory, and gives what is expected."""

    def copied(name):
        unpack(request.param / name)
        return read(request.param, "expected")[name]

    return copied


@pytest.fixture(
    params=[(each, name) for each in RELEASES for name in read(each, "expected")["histories"]],
    ids=lambda param: f"{param[0].name}/{param[1]}",
)
def history(request, folder):
    """What is expected of a song, a project and their records, now in the working directory."""
    release, name = request.param
    unpack(release / "histories" / name)
    return {**read(release, "expected")["histories"][name], "name": name}


def own_tuning(history):
    """A project that nobody opened has none, and may be written anew in a later version."""
    return set() if history["name"] == "plain" else tuning_of("a.svp")


def changed(music, *, words=None, raised=None, later=0):
    """With other words, the first track's note on one word a semitone up, or all notes later."""

    def note(text, is_first_track):
        beat, length, pitch, word = text.split(" ", 3)
        pitch = int(pitch) + (is_first_track and word == raised)
        return f"{Fraction(beat) + later} {length} {pitch} {(words or {}).get(word, word)}"

    tracks = [
        track | {"notes": [note(text, number == 0) for text in track["notes"]]}
        for number, track in enumerate(music["tracks"])
    ]
    return music | {"tracks": tracks}


def files():
    """With each one's time, all but Descant's own, which a later release may arrange anew."""
    found = (path for path in Path().iterdir() if path.is_file())
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in found}


@pytest.mark.parametrize(("song", "music"), list(songs()))
def test_a_song_keeps_its_notes_and_words(song, music):
    assert music_of_song(shutil.copy(song, "a.song")) == music


def test_a_build_does_only_what_was_left_to_do(history):
    before, tuning = files(), own_tuning(history)
    run("build", "a.song")
    assert music_of("a.svp") == history["project_after_build"]
    assert tuning <= tuning_of("a.svp")
    if history["is_current"] and tuning:
        assert files() == before
    built = files()
    run("build", "a.song")
    assert files() == built


def test_a_new_word_changes_that_word_alone(history):
    tuning = own_tuning(history)
    edit("boats", "ships")
    run("build", "a.song")
    assert music_of("a.svp") == changed(history["project_after_build"], words={"boats": "ships"})
    assert tuning <= tuning_of("a.svp")


def test_a_new_first_bar_takes_the_tuning_along(history):
    moved = {(None if beat is None else beat + 4, what) for beat, what in own_tuning(history)}
    heading = re.search(r"\n\[.*", Path("a.song").read_text(encoding="utf-8"))[0]
    edit(heading, f"\n[Intro]\nbars: 1\n{heading}")
    run("build", "a.song")
    assert music_of("a.svp") == changed(history["project_after_build"], later=4)
    assert moved <= tuning_of("a.svp")


def test_a_project_that_stayed_open_since_the_release_gets_later_edits_again(history):
    tuning = own_tuning(history)
    with opened("a.svp") as project:
        edit("boats", "ships")
        run("build", "a.song")
        note_of(project, "sail")["pitch"] += 1
    run("build", "a.song")
    expected = changed(history["project_after_build"], words={"boats": "ships"}, raised="sail")
    assert music_of("a.svp") == expected
    assert tuning <= tuning_of("a.svp")


def test_a_pull_tells_the_projects_changes_from_the_texts(history):
    tuning = own_tuning(history)
    with opened("a.svp") as project:
        note_of(project, "sail")["pitch"] += 1
    edit("boats", "ships")
    run("pull", "a.song")
    both = {"words": {"boats": "ships"}, "raised": "sail"}
    assert music_of_song("a.song") == changed(history["song_after_pull"], **both)
    assert music_of("a.svp") == changed(history["project_after_build"], **both)
    assert tuning <= tuning_of("a.svp")


def test_a_note_that_both_sides_changed_is_still_a_conflict(history):
    with opened("a.svp") as project:
        note_of(project, "boats")["lyrics"] = "rafts"
    edit("boats", "ships")
    before = files()
    assert descant("build", "a.song").status == 1
    assert files() == before


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_curve_and_an_option_that_leave_the_text_leave_the_project(release):
    def held():
        project = loaded("a.svp")
        points = project["tracks"][0]["mainGroup"]["parameters"]["tension"]["points"]
        return any(points[1::2]), "dF0VbrMod" in note_of(project, "home")["attributes"]

    unpack(release / "histories" / "saved-since")
    assert held() == (True, True)
    edit(CURVE, "")
    edit(OPTION, "")
    run("build", "a.song")
    assert held() == (False, False)


def test_an_assistant_may_replace_a_text_that_the_release_built(stored):
    stored("backups")
    use("compile_song", text=Path("a.song").read_text("utf-8").replace("won", "an"), output="a.svp")
    assert music_of("a.svp")["tracks"][0]["notes"][0].endswith(" an")


@pytest.mark.parametrize("builds_first", [False, True])
def test_backups_are_listed_and_restored(stored, builds_first):
    backups = [each | {"data": Path(each["path"]).read_bytes()} for each in stored("backups")]
    if builds_first:
        with opened("a.svp"):
            edit("won", "an")
        run("build", "a.song")
    for each in backups:
        assert re.search(rf"(?m)^\W*{each['number']}\b", run("restore", each["file"]))
        run("restore", each["file"], each["number"])
        assert Path(each["file"]).read_bytes() == each["data"]


def test_an_export_is_known_as_descants_own(stored):
    names = stored("outputs")
    edit("one", "won")
    for name in names:
        run("build", "a.song", "-o", name)
        assert b"won" in Path(name).read_bytes()


def test_an_export_that_was_changed_is_still_left_alone(stored):
    stored("outputs")
    before = files()
    assert descant("build", "a.song", "-o", "changed.lrc").status == 1
    assert files() == before


def test_a_band_is_known_as_descants_own(stored):
    stored("outputs")
    song, sound = Path("band.song"), Path("band.band.wav")
    silence = sound.read_bytes()
    song.write_bytes(song.read_bytes().replace(b"N.C.", b"C"))
    run("build", song)
    assert sound.read_bytes() != silence


@pytest.fixture
def configured(stored, folder, monkeypatch):
    monkeypatch.setenv("DESCANT_CONFIG", str(folder / "config.toml"))
    return stored("configuration")


def test_the_configuration_chooses_singers(configured):
    assert music_of_song("voices.song") == configured["voices"]


def test_the_configuration_turns_a_warning_off(configured):
    assert "out-of-range" not in run("check", "voices.song", "--json")


def test_the_configuration_names_a_soundfont(configured):
    run("build", "dance.song", "-o", "configured.svp")
    Path("config.toml").unlink()
    run("build", "dance.song", "-o", "named.svp", "--soundfont", "sounds/band.sf2")
    is_same = Path("configured.band.wav").read_bytes() == Path("named.band.wav").read_bytes()
    assert is_same


def test_a_users_style_is_listed_and_played(configured):
    [style] = json.loads(run("styles", "village", "--json"))["styles"]
    assert holds(style, configured["style"])
    band = band_of("dance.song")
    assert all(set(band[kind]) >= set(played) for kind, played in configured["band"].items())


def holds(new, old):
    """The same data, perhaps with further fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("history", [(each, "tuned") for each in RELEASES], indirect=True)
def test_a_record_serves_a_song_that_is_not_called_as_its_project_is(history):
    before, text = tuning_of("a.svp"), Path("a.song").read_text(encoding="utf-8")
    Path("a.song").unlink()
    # No line is as it was.
    lines = "".join(f"{line}  # sung\n" for line in f"transpose: 2\n{text}".splitlines())
    Path("tune.song").write_text(lines, encoding="utf-8")
    assert "tuning kept" in descant("build", "tune.song", "-o", "a.svp").out
    assert len(tuning_of("a.svp")) == len(before)
