"""Each kind of change, and each release's records, through an editor's pull and its undoing."""

from pathlib import Path

import pytest

from descant.actions.ahead.finding import differences_in
from descant.actions.build import build
from descant.actions.check import Source
from descant.actions.config import Config
from descant.actions.pull import pull
from descant.actions.pull_in_editor import pull_text, settle_conflict
from descant.actions.read import SongInput
from descant.actions.requests import Manner
from descant.merge.state import state_of_project
from released.releases import RELEASES, read
from released.stored import unpack
from support import tuned
from support.projects import BEAT, loaded
from support.studio import opened

pytestmark = pytest.mark.usefixtures("folder")

PROJECT = Path("a.svp")
MARKED = tuned.SONG.replace("A4:2", "A4:2{scoop}").replace("C5:3", "C5:3{fall}")


def in_editor(text):
    return SongInput(Path("a.song"), Config(), Source.of_text(text, Path("a.song")))


def differences(text):
    return [each.message for each in differences_in(PROJECT, in_editor(text).read())]


def built(text):
    build(in_editor(text), PROJECT, Manner(is_from_editor=True))
    held = state_of_project(loaded(PROJECT))
    return [(list(part.notes), part.curves) for part in held.parts]


def check_round_trip(text):
    """Returns what the text was said to lack."""
    ahead = differences(text)
    pulled = pull_text(in_editor(text), PROJECT).text
    assert (differences(pulled), differences(text)) == ([], ahead)
    with_pull = built(pulled)
    assert [notes for notes, _ in built(text)] == [notes for notes, _ in with_pull]
    assert differences(text) == ahead
    assert (built(pulled), differences(pulled)) == (with_pull, [])
    return ahead


def split(voices):
    note = voices[0][4]
    note["duration"] //= 2
    voices[0].insert(5, note | {"onset": note["onset"] + note["duration"], "lyrics": "-"})


def with_new_bars(voices):
    for note in (note for notes in voices for note in notes if note["onset"] >= 16 * BEAT):
        note["onset"] += 8 * BEAT


def transposed(voices):
    for note in (note for notes in voices for note in notes):
        note["pitch"] += 2


@pytest.mark.parametrize(
    ("alter", "first"),
    [
        (lambda voices: voices[0][4].update(pitch=71), "Bar 2, lead: the project has B4;"),
        (lambda voices: voices[1][0].update(lyrics="won"), "Bar 1, alto: the project has `won`;"),
        (lambda voices: voices[0].pop(1), "Bar 1, lead: the project lacks the note D4"),
        (split, "Bar 2, lead: the project has A4 `five` on beat 1, 1 long;"),
        (with_new_bars, "The project has bars put in, removed or moved, from bar 5 on."),
        (transposed, "Bar 1, lead: the project has D4;"),
    ],
)
def test_an_undone_pull_takes_nothing_from_the_project(alter, first):
    tuned.build(MARKED)
    with opened() as project:
        alter([track["mainGroup"]["notes"] for track in project["tracks"]])
    assert check_round_trip(MARKED)[0].startswith(first)


def test_a_pulled_deletion_is_not_made_again_when_the_note_is_put_back():
    tuned.build(MARKED)
    with opened() as project:
        note = project["tracks"][0]["mainGroup"]["notes"].pop(1)
    pulled = pull_text(in_editor(MARKED), PROJECT).text
    with opened() as project:
        project["tracks"][0]["mainGroup"]["notes"].insert(1, note)
    assert differences(pulled)[0].startswith("Bar 1, lead: the project has a new note, D4")


@pytest.mark.parametrize(
    "history",
    [
        each / "histories" / name
        for each in RELEASES
        for name in read(each, "expected")["histories"]
    ],
    ids=lambda path: f"{path.parent.parent.name}/{path.name}",
)
def test_a_pull_goes_on_from_the_records_of_a_release(history):
    unpack(history)
    text = Source.of_file(Path("a.song")).decoded.text
    with opened() as project:
        groups = [project["tracks"][0]["mainGroup"], *project["library"]]
        next(group for group in groups if group["notes"])["notes"][-1]["pitch"] += 1
    ahead = check_round_trip(text)
    assert ahead
    assert not any("No record" in message for message in ahead)


def without_the_chorus(project):
    for track in project["tracks"]:
        notes = track["mainGroup"]["notes"]
        notes[:] = [note for note in notes if not 16 * BEAT <= note["onset"] < 32 * BEAT]
        for note in notes:
            note["onset"] -= 16 * BEAT * (note["onset"] >= 32 * BEAT)


@pytest.mark.parametrize("side", ["text", "project"])
@pytest.mark.parametrize(
    ("alter", "edit", "marked"),
    [
        (lambda project: project["time"]["tempo"][0].update(bpm=100), ("90", "80"), "tempo: 80"),
        (without_the_chorus, ("C5:2 B4", "D5:2 B4"), "D5:2 B4 A4"),
    ],
)
def test_a_conflict_with_no_one_note_is_settled_either_way(alter, edit, marked, side):
    text = "tempo: 90\n" + tuned.SONG
    tuned.build(text)
    with opened() as project:
        alter(project)
    theirs, text = state_of_project(loaded(PROJECT)), text.replace(*edit)
    [conflict] = [at for at in differences_in(PROJECT, in_editor(text).read()) if at.conflict]
    assert text[slice(*conflict.span)] == marked
    settled = settle_conflict(in_editor(text), PROJECT, conflict.conflict, side)
    built(settled.text)
    assert (differences(settled.text), settled.text == text) == ([], side == "text")
    assert (state_of_project(loaded(PROJECT)) == theirs) == (side == "project")


def lead_of(project):
    return project["tracks"][0]["mainGroup"]["notes"]


def with_a_note_in_the_rest(project):
    notes = lead_of(project)
    notes.append(notes[-1] | {"onset": 7 * BEAT, "duration": BEAT, "lyrics": "oh"})


SHORT = "tempo: 90\nlead: C4 D4 E4 F4 | G4 A4:2 r |\nlyrics: one two three four five six\n"


@pytest.mark.parametrize("is_built_unsaved", [False, True])
@pytest.mark.parametrize(
    ("alter", "edit"),
    [
        (lambda project: lead_of(project)[4].update(pitch=71), ("G4", "F#4")),
        (lambda project: lead_of(project)[4].update(lyrics="fife"), ("five", "hive")),
        (lambda project: lead_of(project)[5].update(duration=BEAT), ("A4:2 r", "A4:3")),
        (lambda project: lead_of(project).pop(4), ("G4", "F#4")),
        (
            lambda project: lead_of(project)[5].update(pitch=71),
            (
                "A4:2 r |\nlyrics: one two three four five six",
                "r:3 |\nlyrics: one two three four five",
            ),
        ),
        (with_a_note_in_the_rest, ("A4:2 r", "A4:2 C5=ah")),
        (lambda project: project["time"]["tempo"][0].update(bpm=100), ("90", "80")),
    ],
    ids=["pitch", "word", "length", "deleted there", "deleted here", "added", "tempo"],
)
def test_the_text_from_before_a_conflict_does_not_undo_the_projects_win(
    alter, edit, is_built_unsaved
):
    tuned.build(SHORT)
    with opened() as project:
        alter(project)
    theirs, ahead = state_of_project(loaded(PROJECT)), differences(SHORT)
    edited = SHORT.replace(*edit)
    [conflict] = [at for at in differences_in(PROJECT, in_editor(edited).read()) if at.conflict]
    settled = settle_conflict(in_editor(edited), PROJECT, conflict.conflict, "project").text
    if is_built_unsaved:
        built(settled.replace("one", "won"))
        theirs = state_of_project(loaded(PROJECT))
    assert ahead
    assert set(ahead) <= set(differences(SHORT))
    tuned.build(SHORT)
    built(SHORT)
    assert state_of_project(loaded(PROJECT)) == theirs


def test_an_edit_from_before_a_pull_can_be_typed_back_after_it():
    tuned.build(SHORT)
    with opened() as project:
        lead_of(project)[4]["pitch"] = 71
    pulled = pull_text(in_editor(SHORT.replace("D4", "Eb4")), PROJECT).text
    built(pulled)
    [(notes, _)] = built(pulled.replace("Eb4", "D4"))
    assert [note.pitch for note in notes] == [60, 62, 64, 65, 71, 69]


@pytest.mark.parametrize("is_built_since", [False, True])
@pytest.mark.parametrize("song", [SHORT, SHORT.replace("G4", "G4{scoop}")], ids=["plain", "marked"])
def test_an_editor_that_missed_a_pull_of_the_file_does_not_undo_it(song, is_built_since):
    tuned.build(song)
    with opened() as project:
        lead_of(project)[4]["pitch"] = 71
        lead_of(project)[4]["onset"] += BEAT // 2
        lead_of(project)[4]["duration"] //= 2
    pull(Path("a.song"), PROJECT, Config())
    if is_built_since:
        tuned.build(Path("a.song").read_text().replace("one", "won"))
    [(notes, _)] = built(song.replace("D4", "Eb4"))
    assert [note.pitch for note in notes] == [60, 63, 64, 65, 71, 69]


def test_a_pull_names_the_tempo_that_it_takes_with_some_notes():
    tuned.build(SHORT)
    with opened() as project:
        lead_of(project)[4]["pitch"] = 71
        project["time"]["tempo"][0]["bpm"] = 100
    assert pull_text(in_editor(SHORT), PROJECT).remarks == [
        "Pulled 1 note from a.svp, in bar 2.",
        "The text takes the project's tempo of 100 BPM.",
    ]


def test_a_later_verses_word_is_marked_in_that_verse():
    text = "[A]\nlead: C4 D4 E4 F4 |\nlyrics: one two three four\n[B] like A\nlyrics: a b c d\n"
    tuned.build(text)
    with opened() as project:
        for number in (0, 4, 5):
            lead_of(project)[number]["lyrics"] = "oh"
        lead_of(project)[7]["pitch"] = 67
    text = text.replace(" b ", " bee ")
    found = differences_in(PROJECT, in_editor(text).read())
    assert [text[slice(*each.span)] for each in found] == ["bee", "C4", "a", "F4"]
