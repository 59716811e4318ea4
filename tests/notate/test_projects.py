import copy

import pytest

import descant
from descant.notate.song import notate
from descant.svp.document import load
from descant.svp.importing import music_in
from descant.svp.reader import meters_of, tempos_of, tracks_of
from support.files import EXAMPLES, shared
from support.projects import BEAT, compiled


def check_round_trip(project):
    notated = notate(music_in(project, "title"), exact=True)
    built = compiled(notated.text)
    origins = []
    for voice, track in zip(notated.voices.values(), tracks_of(built), strict=False):
        assert [note[:4] for note in track.notes()] == [note[:4] for _, note in voice.origins]
        origins += [(index, *note[:4]) for index, note in voice.origins]
    tracks = enumerate(tracks_of(project))
    heard = [(n, *note[:4]) for n, track in tracks for note in track.notes() if note.is_heard]
    assert sorted(origins) == sorted(heard)
    assert meters_of(built) == meters_of(project)
    assert dict(tempos_of(built)).items() <= dict(tempos_of(project)).items()


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_a_real_project_comes_back_to_the_blick(path):
    check_round_trip(load(path.read_bytes()))


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_a_real_project_reads_as_plain_rhythms(path):
    text = notate(music_in(load(path.read_bytes()), "title")).text
    assert descant.format_text(text) == text
    assert "detune" not in text


@pytest.mark.parametrize("path", [*EXAMPLES, *shared("songs/*.song")])
def test_a_built_song_comes_back(path):
    check_round_trip(compiled(path.read_text(encoding="utf-8")))


def with_group(project, **reference):
    """Moves the first track's notes to the library, if they are not there yet, and places them."""
    track = project["tracks"][0]
    if not project["library"]:
        project["library"] = [{**copy.deepcopy(track["mainGroup"]), "uuid": "g"}]
        track["mainGroup"]["notes"] = []
    track["groups"].append({"groupID": "g", **reference})
    return project


def test_groups_are_placed_moved_and_windowed():
    project = with_group(compiled("lead: C4 D4 E4 F4"), blickOffset=-BEAT, pitchOffset=12)
    with_group(project, blickOffset=4 * BEAT, blickAbsoluteEnd=5 * BEAT + 1)
    notated = notate(music_in(project, ""))
    assert "lead: D5 E5 F5 r | C4 D4 r:2 |" in notated.text
    assert notated.remarks == ["The text leaves out 3 notes hidden beyond the edge of a group."]


def test_an_overlapping_group_moves_whole_to_another_voice():
    project = with_group(with_group(compiled("lead: C4 D4 E4 F4")), blickOffset=3 * BEAT)
    notated = notate(music_in(project, ""))
    assert [len(voice.origins) for voice in notated.voices.values()] == [4, 4]
    assert 'english {track="lead"}' in notated.text


def test_a_groups_own_language_is_sung():
    project = with_group(compiled("lead: C4"), database={"languageOverride": "spanish"})
    assert '" spanish\n' in notate(music_in(project, "")).text


def test_tracks_come_in_the_order_on_screen():
    project = compiled("lead: C4\nalto: A3\nlead.tension: 0:1 1")
    project["tracks"][0]["dispOrder"] = 5
    notated = notate(music_in(project, ""))
    assert [(name, voice.part.origin) for name, voice in notated.voices.items()] == [
        ("alto", 1),
        ("lead", 0),
    ]
    assert notated.remarks == ["Tuning that stays in the project: curves (tension)."]
