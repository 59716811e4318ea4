"""A project follows its song to another name or folder."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from descant.host import moving
from descant.host.backups import backups_of
from descant.source.diagnostics import DescantError
from support.projects import loaded, write_silence
from support.tuned import CHORUS, SONG, build, change, pitch_of, tuned, tuning

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.usefixtures("folder")]

TAKE_ALONG, LEAVE = "Take it along", "Leave it"


async def moved(editor, new, answer=TAKE_ALONG, old="a.song"):
    await editor.open("")
    editor.answer = answer
    Path(new).parent.mkdir(exist_ok=True)
    Path(old).rename(new)
    arguments = [Path(new).absolute().as_uri(), {"from": Path(old).absolute().as_uri()}]
    command = "descant.moveProject"
    return await editor.ask("workspace/executeCommand", command=command, arguments=arguments)


def files_but_songs():
    found = (path for path in Path().rglob("*") if path.is_file() and path.suffix != ".song")
    return {path: path.read_bytes() for path in found}


@pytest.mark.parametrize("name", ["新しい 歌", "album/b", "album/a"])
async def test_the_project_goes_along_with_all_that_is_kept_of_it(editor, name):
    before = tuned()
    build(SONG.replace(CHORUS, ""))
    change("five", pitch=71)
    data, backups = Path("a.svp").read_bytes(), backups_of(Path("a.svp"))
    project = Path(f"{name}.svp")
    assert (await moved(editor, f"{name}.song"))["path"] == str(project.absolute())
    assert editor.questions == [[TAKE_ALONG, LEAVE]]
    assert (project.read_bytes(), len(backups_of(project))) == (data, len(backups))
    assert [*Path().glob("a.*"), *Path(".descant").rglob("a.*")] == []
    assert "The text is behind: 1 note" in build(SONG, song=f"{name}.song")
    assert (tuning(project), pitch_of("five", path=project)) == (before, 71)


@pytest.mark.parametrize(("answer", "warnings"), [(LEAVE, 0), (None, 1)])
async def test_declining_changes_nothing_and_no_answer_is_warned_of(editor, answer, warnings):
    tuned()
    before = files_but_songs()
    assert not (await moved(editor, "b.song", answer))["ok"]
    assert (files_but_songs(), len(editor.client.messages)) == (before, warnings)


async def test_another_project_is_never_replaced(editor):
    tuned()
    Path("b.svp").write_text("other work")
    before = files_but_songs()
    answer = await moved(editor, "b.song")
    assert answer["message"] == (
        "a.svp stays where it is, since there is a b.svp beside the song already."
    )
    assert (files_but_songs(), editor.questions) == (before, [])


async def test_nothing_is_asked_with_no_project_or_with_another_songs(editor):
    Path("a.song").write_text(SONG)
    await moved(editor, "b.song")
    assert editor.questions == []
    build(SONG, "-o", "b.svp", song="c.song")
    await moved(editor, "d.song", old="b.song")
    assert (editor.questions, Path("b.svp").exists()) == ([], True)


async def test_the_records_follow_a_project_that_was_moved_with_its_song(editor):
    before = tuned()
    build(SONG.replace(CHORUS, ""))
    Path("album").mkdir()
    Path("a.svp").rename("album/a.svp")
    assert (await moved(editor, "album/a.song"))["ok"]
    build(SONG, song="album/a.song")
    assert tuning("album/a.svp") == before


async def test_the_records_of_a_deleted_song_of_that_name_do_no_harm(editor):
    for tune in ("C4=x D4=y", "E4=x F4=y", "G4=x A4=y"):
        build(f"lead: {tune}", song="b.song")
    for name in ("b.song", "b.svp"):
        Path(name).unlink()
    before = tuned()
    await moved(editor, "b.song")
    assert "2 notes changed, tuning kept" in build(SONG.replace("D4:3", "E4:3"), song="b.song")
    assert tuning("b.svp") == before


async def test_a_project_in_another_folder_still_finds_its_audio(editor):
    write_silence(Path("take.wav"), 1)
    build('style: pop\naudio: "take.wav"\nchords: C\nlead: C4=la')
    await moved(editor, "album/b.song")
    tracks = loaded("album/b.svp")["tracks"][1:]
    played = [track["mainRef"]["audio"]["filename"] for track in tracks]
    assert played == ["../take.wav", "a.band.wav"]
    assert all(Path("album", name).is_file() for name in played)
    assert len(backups_of(Path("album/b.svp"))) == 1


async def test_a_move_that_fails_leaves_no_part_of_the_project_under_the_new_name(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "another disk")

    def fill_the_disk(source, target, **_):
        Path(target).write_bytes(b"{")
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.svp").write_text("{}")
    monkeypatch.setattr(os, "rename", refuse)
    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    with pytest.raises(DescantError):
        moving.move(Path("a.svp"), Path("b.svp"))
    assert files_but_songs() == {Path("a.svp"): b"{}"}
