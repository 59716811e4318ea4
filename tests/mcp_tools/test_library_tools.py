import json
import os
import re
import shutil
from pathlib import Path

import pytest

from descant.actions.check import check_file
from descant.actions.config import Config
from descant.actions.standing import standing_of
from descant.host import walks
from descant.mcp.tool import MAX_REPLY, size_in_reply
from support import studio, tuned
from support.assistant import refused, use
from support.commands import write
from support.files import shared
from support.projects import compiled, loaded
from support.systems import needs_posix
from support.tuned import SONG

pytestmark = pytest.mark.usefixtures("folder")
EDITED = SONG.replace("C4 D4 E4 G4", "C4 D4 F4 G4")


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def rows(**arguments):
    before = files()
    _, data = use("list_songs", **arguments)
    assert files() == before
    return data["songs"]


def status():
    [row] = rows()
    return row["status"]


def follow(row):
    """Make the first call that a row names."""
    tool, arguments = re.search(r"(\w+)\((.*?)\)", row["next"]).groups()
    use(tool, **json.loads("{" + re.sub(r"(\w+)=", r'"\1":', arguments) + "}"))


def test_a_song_through_its_life():
    write("a.song", SONG)
    assert status() == "not built"
    follow(*rows())
    assert rows() == [{"song": "a.song", "project": "a.svp", "status": "in step"}]
    write("a.song", f"# A comment\n{SONG}")
    assert status() == "in step"
    write("a.song", EDITED)
    os.utime("a.song", (0, 0))
    assert status() == "song ahead"
    follow(*rows())
    tuned.change("red", pitch=70)
    [row] = rows()
    assert (row["status"], row["detail"]) == (
        "project ahead",
        "the project changed 1 note in bar 5",
    )
    write("a.song", SONG)
    assert status() == "both ahead"
    follow(*rows())
    assert status() == "in step"
    write("a.song", "lead: C4 Q4 |")
    assert status() == "song has errors"


@pytest.mark.parametrize("version", [1, 2])
def test_saving_is_not_tuning_and_tuning_is_not_ahead(version):
    tuned.build(SONG)
    studio.save(loaded("a.svp"), studio=version, groups=2)
    assert status() == "in step"
    tuned.change("red", attributes={"tF0Offset": 0.1})
    assert status() == "only tuned"


def test_a_track_of_the_projects_own_is_ahead():
    tuned.tuned()
    [row] = rows()
    assert (row["status"], "the track" in row["detail"]) == ("project ahead", True)
    follow(row)
    assert status() == "only tuned"


def test_a_conflict_is_left_to_the_user():
    tuned.build(SONG)
    tuned.change("three", pitch=70)
    write("a.song", EDITED)
    [row] = rows()
    assert (row["status"], "Bar 1" in row["detail"]) == ("both ahead", True)
    assert re.match(r"Ask the user: import_song.*force=true", row["next"])


def test_without_a_record_no_side_is_said_to_be_ahead():
    tuned.build(SONG)
    shutil.rmtree(".descant")
    assert status() == "in step"
    write("a.song", EDITED)
    [row] = rows()
    assert (row["status"], "no record" in row["detail"]) == ("not known", True)


def test_new_chords_put_the_song_ahead_of_its_band():
    song = "style: pop\ntempo: 240\nchords: {} |\nlead: C4:4 |\n"
    tuned.build(song.format("C"))
    tuned.change("la", attributes={"tF0Offset": 0.1})
    assert status() == "only tuned"
    write("a.song", song.format("Am"))
    assert status() == "song ahead"


def test_a_song_built_without_its_band_is_not_ahead():
    tuned.build("style: pop\nchords: C |\nlead: C4:4 |\n", "--no-band")
    studio.save(loaded("a.svp"))
    write("a.song", "# A comment\n" + Path("a.song").read_text())
    assert status() == "in step"


def test_a_new_style_puts_the_song_ahead():
    tuned.build("chords: C |\nlead: C4:4 |\n")
    write("a.song", "style: pop\nchords: C |\nlead: C4:4 |\n")
    assert status() == "song ahead"


def test_no_pull_is_named_for_a_tempo_that_it_would_not_write():
    tuned.build("lead: C4:4 |\n[B]\ntempo: 60\nlead: D4:4 |\n")
    edits = [{"op": "set_tempo", "bpm": 77, "duration_beats": 8}]
    use("edit_svp_notes", path="a.svp", edits=edits)
    [row] = rows()
    assert (row["status"], row["next"][:14]) == ("project ahead", "None is needed")
    assert use("import_song", path="a.svp")[1]["diff"] == ""


def test_records_pair_a_project_of_another_name():
    write("a.song", SONG)
    for name in ("out/take 1.svp", "b.svp"):
        use("compile_song", path="a.song", output=name)
    write("a.song", EDITED)
    found = rows()
    assert [(row["song"], row["project"]) for row in found] == [
        ("a.song", "b.svp"),
        ("a.song", "out/take 1.svp"),
    ]
    follow(found[1])
    assert [row["status"] for row in rows()] == ["song ahead", "in step"]
    assert [row["song"] for row in rows(folder="out")] == ["a.song"]
    Path("a.song").unlink()
    assert {(row["status"], "a.song" in row["detail"]) for row in rows()} == {("no song", True)}


def test_damage_spoils_only_its_own_row():
    tuned.build(SONG)
    for name in ("b.song", "c.song"):
        write(name, SONG)
    write("b.svp", '{"tracks": [')
    write("c.svp", json.dumps(compiled("lead: B5:3 r | F#3 F#3 B5 B5 |")))
    write("d.svp", "")
    write("e.song", "#" * (2**20 + 1))
    Path("f.song").write_bytes(b"PK\3\4\0\0\xff\xfe" * 50)
    found = rows()
    assert [row["status"] for row in found] == ["in step", *["not known"] * 5]
    causes = ("cut short", "another song", "empty", "1 MB", "the song: this is not a text")
    for row, why in zip(found[1:], causes, strict=True):
        assert why in row["detail"]


@needs_posix
def test_what_is_not_looked_at_is_said(folder):
    for name in ("a.song", ".hidden/b.song", "node_modules/c.song", "../outside/d.song"):
        write(name, SONG)
    Path("door").symlink_to(folder.with_name("outside"))
    Path("loop").symlink_to(folder)
    os.mkfifo("pipe.song")
    _, data = use("list_songs")
    assert [row["song"] for row in data["songs"]] == ["a.song"]
    assert re.search("Links were not followed.*door.*loop.*node_modules", str(data["passed_over"]))
    assert "outside" in refused("list_songs", folder="door")
    assert "list_songs()" in refused("list_songs", folder="nowhere")


def test_a_record_leads_to_no_song_outside_the_roots():
    tuned.build(SONG, "-o", "a.svp", song="../private.song")
    assert [(row["song"], row["status"]) for row in rows()] == [(None, "no song")]


def test_a_crowded_folder_stops_the_search_and_says_where(monkeypatch):
    monkeypatch.setattr(walks, "MOST_ENTRIES", 4)
    for name in ("a.song", *(f"crowd/{n}.txt" for n in range(5)), "later/b.song"):
        write(name, SONG)
    _, data = use("list_songs")
    assert (data["total"], "later" in data["passed_over"][0]) == (1, True)
    assert [row["song"] for row in rows(folder="later")] == ["later/b.song"]


def test_pages_hold_every_song_once():
    names = [f"{'長' * 70}/{'n' * 100}{n:03}.song" for n in range(70)]
    for name in names:
        write(name, "lead: C4")
    seen, offset = [], 0
    while offset is not None:
        _, data = use("list_songs", offset=offset)
        assert size_in_reply(data) <= MAX_REPLY
        seen += [row["song"] for row in data["songs"]]
        offset = data["next_offset"]
        assert offset is None or f"list_songs(offset={offset})" in data["next"]
    assert seen == names


@pytest.mark.parametrize("path", shared("svp/*.svp"), ids=lambda path: path.name)
def test_after_an_import_neither_side_is_ahead(path):
    shutil.copyfile(path, "a.svp")
    follow(*rows())
    assert status() in ("in step", "only tuned")


def test_a_standing_names_the_scores_notes():
    tuned.build(SONG)
    tuned.change("red", pitch=70)
    checked = check_file(Path("a.song"), Config(), None)
    [change] = standing_of(checked, Path("a.svp"), Path("a.svp").read_bytes()).notes
    note = checked.analysis.score.voices[change.part].notes[change.note]
    assert (note.lyric, note.pitch, change.wanted.pitch) == ("red", 72, 70)


@pytest.fixture
def studio_folder(tmp_path, monkeypatch):
    """Outside the root."""
    place = tmp_path / "Studio"
    monkeypatch.setattr(
        "descant.actions.singers_in_reach.studio_folders", lambda: [place] * place.exists()
    )
    return place


def test_the_whole_catalogue_fits_in_a_reply(studio_folder):
    _, data = use("list_singers")
    assert size_in_reply(data) <= MAX_REPLY
    assert (data["found"], len(data["catalogue"]) > 140, "left out" in data["next"]) == (
        [],
        True,
        False,
    )
    assert (
        "An Xiao: Studio 1, Mandarin, ~E2-D5; Airy, Chest, Open, Power, Soft" in data["catalogue"]
    )
    assert "is not known" in data["searched"][0]


def test_singers_that_are_found_come_first_and_say_how(studio_folder, tmp_path):
    write(studio_folder / "databases/Saki_AI/voice.nofs", "")
    for path, name in ((studio_folder / "recovery/x.svp", "Kevin"), ("theirs.svp", "An Xiao")):
        write(path, json.dumps(compiled(f'voice lead: "{name}"\nlead: C4')))
    tuned.build('voice lead: "Mai"\nlead: C4')
    write(tmp_path / "config.toml", '[singers]\njapanese = "Saki AI"\n')
    text, data = use("list_singers")
    installed, named = data["found"]
    assert re.match("Saki AI: .*installed in", installed)
    assert re.match("An Xiao: .*named in .*theirs.svp", named)
    assert data["defaults"] == {"japanese": "Saki AI"}
    assert re.search("outside the roots: .*recovery", " ".join(data["searched"]))
    assert all(line in text for line in (*data["found"], *data["searched"], *data["catalogue"]))


@pytest.mark.parametrize(
    ("wanted", "in_each"),
    [("TETO", "Teto"), ("studio 2 english", "Studio 2, English"), ("airy", "Airy")],
)
def test_a_filter_narrows_the_singers(studio_folder, wanted, in_each):
    found = use("list_singers", filter=wanted)[1]["catalogue"]
    assert found
    assert all(in_each in line for line in found)


def test_a_language_that_is_nobodys_own_still_gets_a_singer(studio_folder):
    singer = use("check_song", text="voice lead: spanish\nlead: C4=sol")[1]["voices"][0]["singer"]
    assert f"{singer} sings Spanish" in use("list_singers", filter="Spanish")[1]["next"]


def test_a_filter_that_matches_nobody_says_what_it_takes(studio_folder):
    _, data = use("list_singers", filter="zzz")
    assert (data["catalogue"], "a language" in data["next"]) == ([], True)
