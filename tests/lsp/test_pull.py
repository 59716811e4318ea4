"""A pull into an editor's text, all that a user can do next, and conflicts."""

import re
import shutil

import pytest

from support.project_session import SONG, session_in
from support.projects import loaded
from support.sessions import tags
from support.tuned import build, change, notes, pitch_of, store, succeeds, tuning, words

pytestmark = pytest.mark.asyncio(loop_scope="session")

TEXTS, PROJECTS = "Take the text's", "Take the project's"
PULL_FIRST, REPLACE = "Pull the project's version", "Replace and keep a backup"


@pytest.fixture
def session(editor, folder):
    with session_in(editor) as started:
        yield started


async def pulled(session, text=SONG):
    """Leaves the editor with an edit that is neither saved nor built, and then two pulled notes."""
    await session.start(text)
    change("five", pitch=71)
    change("good", pitch=65)
    await session.type("rose", "rows")
    return await session.pull()


def check_project(session):
    assert (pitch_of("five"), pitch_of("good"), tuning()) == (71, 65, session.tuning)


async def test_a_pull_makes_small_edits_of_the_buffer_and_writes_neither_file(session):
    text = "\ufeff" + SONG.replace("[End]", "[End] # 終わり").replace("\n", "\r\n")
    await session.start(text)
    change("five", pitch=71)
    change("good", pitch=65)
    await session.type("rose", "rows")
    files = session.song.read_bytes(), session.project.read_bytes()
    assert await session.pull() == "Pulled 2 notes from a.svp, in bars 2 and 9."
    assert session.text == text.replace("rose", "rows").replace("A4:2", "B4:2").replace(
        "E4:2", "F4:2"
    )
    assert ([edit.text for edit in session.edits], len(session.steps)) == (["B", "F"], 2)
    assert (session.song.read_bytes(), session.project.read_bytes()) == files
    assert await session.pull() == "There is nothing to pull from a.svp."


# After each step the warning stands just where the text lacks the pull.
SEQUENCES = """
undo
undo build
undo build pull build
undo pull
undo pull undo build
undo save cli-build
undo save cli-pull
close
close build
close cli-build
close cli-pull
close pull save build
save build
save cli-build
save cli-pull
save undo build
save close build
save build undo build
save cli-build undo save cli-build
build
build undo build
build close build
build close cli-build
build cli-build
build cli-build undo build
build cli-pull
build save build
cli-build
cli-build build
cli-build save cli-build
cli-build undo build
cli-pull
pull undo build
"""


@pytest.mark.parametrize("steps", SEQUENCES.strip().splitlines())
async def test_whatever_follows_a_pull_the_project_keeps_its_notes_and_tuning(session, steps):
    await pulled(session)
    for step in steps.split():
        if step.startswith("cli-"):
            succeeds(step.removeprefix("cli-"), "a.song")
        else:
            await getattr(session, "reopen" if step == "close" else step)()
        check_project(session)
        if step == "cli-pull":
            await session.reopen()
        # The unsaved edit is the project's too, if it was built and then given up.
        is_given_up = "rose" in session.text and "rows" in words()
        lacking = ["A4:2", *["C5:3"] * is_given_up, "E4:2"]
        await session.shows(*(() if "B4:2 G4" in session.text else lacking))


async def test_an_edit_from_before_the_pull_is_still_built(session):
    await pulled(session)
    assert "1 note changed, tuning kept" in await session.build()
    assert pitch_of("rows") == 72


async def test_half_of_an_undone_pull_can_be_typed(session):
    await pulled(session)
    await session.undo()
    await session.type("A4:2", "B4:2")
    await session.shows("E4:2")
    await session.build()
    check_project(session)


async def test_an_undone_pull_is_known_among_new_edits(session):
    await pulled(session)
    await session.build()
    await session.undo()
    await session.type("[Verse]", "[Intro]\nbars: 2\n[Verse]")
    await session.type("G4 | A4:2 G4", "F4 | A4:2 F4")
    await session.build()
    assert [*map(pitch_of, ("four", "five", "six", "good"))] == [65, 71, 65, 65]
    await session.shows("A4:2", "E4:2")


@pytest.mark.parametrize("pitch", [69, 72])
async def test_a_pulled_note_can_change_again_in_the_project(session, pitch):
    await pulled(session)
    change("five", pitch=pitch, detune=1)
    await session.shows("B4:2")
    await session.pull()
    await session.build()
    assert pitch_of("five") == pitch
    await session.undo()
    await session.shows("B4:2")


async def test_a_pulled_note_can_change_again_in_the_text(session):
    await pulled(session)
    await session.type("B4:2 G4", "C5:2 G4")
    await session.shows()
    await session.build()
    assert (pitch_of("five"), pitch_of("good")) == (72, 65)


async def test_a_pulled_note_is_taken_back_by_replacing_the_project(session):
    await pulled(session)
    await session.undo()
    assert "replacing the project takes the text's notes" in await session.build()
    await session.succeed("descant.build", {"force": True})
    assert (pitch_of("five"), tuning()) == (69, session.tuning)
    await session.shows()


async def test_a_tempo_and_a_track_outlast_an_undone_pull(session):
    await session.start("tempo: 90\n" + SONG)
    project = loaded("a.svp")
    project["time"]["tempo"][0]["bpm"] = 100
    tags.add_own_track(project, [(32, 1000)])
    store(project)
    before = tuning()
    await session.type("rose", "rows")
    await session.pull()
    await session.shows()
    await session.build()
    await session.undo()
    await session.shows("tempo: 90", "tempo: 90")
    await session.build()
    assert (loaded("a.svp")["time"]["tempo"][0]["bpm"], tuning()) == (100, before)


async def test_a_pull_can_be_undone_where_the_project_is_just_the_pulled_text(session):
    build("lead: C4=a D4=b E4=c")
    await session.reopen()
    session.project.write_text(session.project.read_text().replace('"pitch": 62', '"pitch": 63'))
    await session.pull()
    await session.build()
    await session.undo()
    await session.shows("D4")
    await session.build()
    assert pitch_of("b") == 63


async def test_a_pull_with_no_record_can_be_undone(session):
    await session.start()
    shutil.rmtree(".descant")
    change("five", pitch=71)
    change("good", pitch=65)
    assert "No record says" in (await session.shows("A4:2", "E4:2"))[0]
    await session.pull()
    await session.build()
    await session.undo()
    await session.build()
    check_project(session)


async def test_a_song_with_errors_is_not_pulled_into(session):
    await session.start()
    change("five", pitch=71)
    await session.type("A4:2", "A4")
    answer = await session.run("descant.pull")
    assert answer["message"].startswith("a.song has 1 error, so nothing was written. Line 4")


async def in_conflict(session):
    """Two conflicts in bar 1, and a change of the project's alone in bar 9."""
    await session.start()
    for word, pitch in (("one", 59), ("three", 66), ("good", 65)):
        change(word, pitch=pitch)
    await session.type("C4 D4 E4", "A3 D4 F4")
    return await session.shows("!A3", "!F4", "E4:2")


def sung():
    return [*map(pitch_of, ("one", "three", "good"))]


async def test_a_conflict_stands_on_its_note_and_the_rest_can_be_pulled(session):
    messages = await in_conflict(session)
    assert messages[0] == (
        "Bar 1, lead was changed on both sides: the project has B3 “one” on beat 1, 1 long; the "
        "text has A3 “one” on beat 1, 1 long."
    )
    assert [*await session.fixes_at(session.warnings[0])] == [TEXTS, PROJECTS]
    assert "2 conflicts are left" in await session.pull()
    await session.shows("!A3", "!F4")
    assert "F4:2" in session.text


async def test_taking_the_projects_settles_one_conflict_and_can_be_undone(session):
    await in_conflict(session)
    await session.fix(session.warnings[0], PROJECTS)
    await session.shows("!F4", "E4:2")
    assert "B3 D4 F4" in session.text
    await session.undo()
    await session.shows("!A3", "!F4", "E4:2")


@pytest.mark.parametrize(
    ("first", "second", "pitches"),
    [(TEXTS, TEXTS, [57, 65]), (TEXTS, PROJECTS, [57, 66]), (PROJECTS, TEXTS, [59, 65])],
)
async def test_two_conflicts_of_a_bar_are_settled_apart(session, first, second, pitches):
    await in_conflict(session)
    await session.fix(session.warnings[0], first)
    await session.shows("!F4", "E4:2")
    assert sung() == [59, 66, 65]
    await session.fix(session.warnings[0], second)
    await session.shows("E4:2")
    if second == PROJECTS:
        await session.build()
    assert (sung(), tuning()) == ([*pitches, 65], session.tuning)


async def test_a_choice_lapses_when_the_project_changes_that_note_again(session):
    await in_conflict(session)
    stale = (await session.fixes_at(session.warnings[0]))[TEXTS]
    await session.fix(session.warnings[0], TEXTS)
    await session.shows("!F4", "E4:2")
    change("one", pitch=58)
    await session.shows("!A3", "!F4", "E4:2")
    answer = await session.run(stale["command"], *stale["arguments"][1:])
    assert "that conflict is gone" in answer["message"]


async def test_a_conflict_over_tuning_is_settled_in_the_record(session):
    await session.start(SONG.replace("A4:2", "A4:2{vibrato=1}"))
    change("five", attributes={"dF0VbrMod": 1.5})
    await session.type("vibrato=1", "vibrato=0.5")
    await session.shows("!A4:2{vibrato=0.5} G4 E4")
    assert "never written into the text" in await session.fix(session.warnings[0], PROJECTS)
    await session.shows()
    await session.build()
    [note] = [each for each in notes(track="lead") if each.word == "five"]
    assert note.data["attributes"]["dF0VbrMod"] == 1.5


async def test_a_refused_build_offers_to_pull_and_names_no_flag(session):
    await in_conflict(session)
    refused = await session.run("descant.build")
    assert (refused["ok"], session.editor.questions) == (False, [[PULL_FIRST, REPLACE]])
    assert not re.search("--|descant ", refused["message"])
    await session.type("rose", "rows")
    session.editor.answer = PULL_FIRST
    await session.build()
    assert (sung(), pitch_of("rows"), tuning()) == ([59, 66, 65], 72, session.tuning)
    await session.shows()


async def test_a_build_that_loses_work_names_no_command(session):
    await in_conflict(session)
    session.editor.answer = REPLACE
    message = await session.build()
    assert "A pull writes that into the text." in message
    assert message.endswith("as it was before, restore its newest backup.")
