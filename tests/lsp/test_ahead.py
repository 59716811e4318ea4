"""What an open song shows of its project's changes."""

import json
from pathlib import Path

import pytest

from support.project_session import SONG, session_in
from support.projects import BEAT, loaded
from support.sessions import tags
from support.tuned import build, change, notes, store, succeeds

pytestmark = pytest.mark.asyncio(loop_scope="session")

PULL = "Pull the project's changes"


@pytest.fixture
def session(editor, folder):
    with session_in(editor) as started:
        yield started


def in_project(alter):
    project = loaded("a.svp")
    alter(project, {note.word: note for note in tags.notes_in(project)})
    store(project)


def group_of(project, note):
    return next(each for each in project["library"] + [project["tracks"][0]["mainGroup"]]
                if note.data in each["notes"])  # fmt: skip


async def lenses(session):
    found = await session.editor.ask("textDocument/codeLens")
    return [each["command"]["title"] for each in found]


async def test_a_saved_project_shows_on_the_notes_concerned(session):
    await session.start()
    assert PULL not in await lenses(session)
    change("five", pitch=71)
    change("good", lyrics="sweet")
    change("twelve", duration=2 * BEAT)
    assert await session.shows("A4:2", "D4:3", "E4:2") == [
        "Bar 2: the project has B4; the text has A4.",
        "Bar 4: the project has D4 “twelve” on beat 1, 2 long; the text has D4 “twelve” on "
        "beat 1, 3 long.",
        "Bar 9: the project has “sweet”; the text has “good”.",
    ]
    assert PULL in await lenses(session)
    await session.fix(session.warnings[0], PULL)
    await session.shows()
    assert PULL not in await lenses(session)


async def test_it_shows_on_opening_and_tuning_does_not(session):
    await session.start()
    change("one", duration=BEAT - BEAT // 20)
    in_project(lambda project, _: project["time"]["tempo"].append({"position": BEAT, "bpm": 99}))
    await session.shows()
    change("five", pitch=71)
    await session.reopen()
    await session.shows("A4:2")


async def test_changes_with_no_note_stand_on_the_nearest_line(session):
    await session.start("tempo: 90\n" + SONG)

    def alter(project, sung):
        project["time"]["tempo"][0]["bpm"] = 100
        twelve = sung["twelve"].data
        added = twelve | {"onset": twelve["onset"] + 3 * BEAT, "duration": BEAT, "lyrics": "oh"}
        group_of(project, sung["twelve"])["notes"].append(added)
        group_of(project, sung["all"])["notes"].remove(sung["all"].data)

    in_project(alter)
    assert await session.shows("D4:3", "C4:4", "tempo: 90") == [
        "Bar 4: the project has a new note, D4 “oh” on beat 4, 1 long.",
        "Bar 10: the project lacks the note C4 “all” on beat 1, 4 long.",
        "The project has a tempo of 100 BPM.",
    ]


async def test_a_meter_is_shown_with_no_pull(session):
    await session.start("meter: 4/4\n" + SONG)
    in_project(lambda project, _: project["time"]["meter"][0].update(numerator=2, denominator=2))
    [message] = await session.shows("meter: 4/4")
    assert message.startswith("The project has the meter 2/2.")
    assert await session.fixes_at(session.warnings[0]) == {}
    await session.type("4/4", "2/2")
    await session.shows()


async def test_it_follows_typing_and_outlasts_an_error(session):
    await session.start()
    change("five", pitch=71)
    await session.shows("A4:2")
    await session.type("[Verse]\n", "# 歌\n[Verse]\nnot a line\n")
    [warning] = session.warnings
    assert warning.range.start.line == 5
    change("good", pitch=65)
    await session.shows("A4:2", "E4:2")
    await session.type("A4:2", "?")
    await session.comes_to_show("E4:2")
    await session.undo()
    await session.shows("A4:2", "E4:2")


@pytest.mark.parametrize("way", ["hand", "force", "restore", "command line"])
async def test_it_goes_when_it_is_settled(session, way):
    await session.start()
    build(SONG.replace("rose", "rows"))
    await session.reopen()
    as_built = session.project.read_bytes()
    change("five", pitch=71)
    await session.shows("A4:2")
    if way == "hand":
        await session.type("A4:2", "B4:2")
    elif way == "force":
        await session.succeed("descant.build", {"force": True})
    elif way == "restore":
        session.project.write_bytes(as_built)
    else:
        succeeds("pull", "a.song")
        await session.reopen()
    await session.shows()


async def test_a_save_by_renaming_is_seen(session):
    await session.start()
    Path("new.svp").write_bytes(session.project.read_bytes())
    change("five", path="new.svp", pitch=71)
    Path("new.svp").replace(session.project)
    await session.shows("A4:2")


@pytest.mark.parametrize("damage", ["half", "empty", "gone", "another song"])
async def test_nothing_is_claimed_of_a_project_that_cannot_be_compared(session, damage):
    await session.start()
    change("five", pitch=71)
    await session.shows("A4:2")
    whole = session.project.read_bytes()
    if damage == "gone":
        session.project.unlink()
    elif damage == "another song":
        build("lead: " + "F#2:1/2=x Bb2:1/2=y " * 16, song="b.song")
        session.project.write_text(json.dumps(loaded("b.svp")))
    else:
        session.project.write_bytes(whole[: len(whole) // 2 * (damage == "half")])
    await session.comes_to_show()
    assert not (await session.run("descant.pull"))["ok"]
    session.project.write_bytes(whole)
    await session.shows("A4:2")


async def test_many_changes_are_summed_up(session):
    await session.start("lead: " + "C4=la D4=lo E4=li G4=lu | " * 20)
    assert len(notes()) == 80

    def alter(project, _):
        for note in tags.notes_in(project):
            note.data["pitch"] += 1

    in_project(alter)
    messages = await session.shows(*(["C4", "D4", "E4", "G4"] * 13)[:51])
    assert messages[-1] == "The project has 30 more changed notes, in bars 13-20."


async def test_it_can_be_ignored(session):
    await session.start()
    change("five", pitch=71)
    await session.shows("A4:2")
    await session.type("title:", "ignore: project-ahead\ntitle:")
    await session.comes_to_show()
