import json

import pytest

from descant.actions.inspect import describe_project
from descant.source.diagnostics import DescantError
from descant.svp import document, reader
from descant.svp.importing import music_in
from support.files import shared
from support.projects import BEAT, compiled, loaded


def with_library_group(**reference):
    project = compiled("lead: C4 D4 E4 F4")
    track = project["tracks"][0]
    project["library"] = [{**track["mainGroup"], "uuid": "verse"}]
    track["mainGroup"] = {**track["mainGroup"], "notes": []}
    track["groups"] = [{"groupID": "verse", **reference}]
    return project


def test_a_library_group_is_moved_and_transposed_by_its_reference():
    [track] = reader.tracks_of(with_library_group(blickOffset=8 * BEAT, pitchOffset=-12))
    assert [(note.onset / BEAT, note.pitch) for note in track.notes()][:2] == [(8, 48), (9, 50)]


def test_a_note_partly_inside_the_window_is_heard():
    window = {"blickAbsoluteBegin": BEAT * 3 // 2, "blickAbsoluteEnd": 3 * BEAT}
    [track] = reader.tracks_of(with_library_group(**window))
    assert [note.is_heard for note in track.notes()] == [False, True, True, False]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda data: data + b"\0",
        lambda data: b"\xef\xbb\xbf" + data + b"\r\n",
        lambda data: b'{"version": 113, "time": {}, "tracks": []}\0' + data + b"\0",
    ],
)
def test_a_closing_nul_a_mark_and_an_older_document_are_passed_over(wrap):
    project = compiled("lead: C4")
    assert document.load(wrap(document.dump(project))) == project


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "empty"),
        (b'{"version": 153, "tra', "cut short"),
        (b"lead: C4", "not JSON"),
        (b"\xff\xfe{\0", "not UTF-8"),
        (b'{"name": "a package"}', "no `tracks`"),
        (b"[" * 100_000, "too deep"),
        (b'{"time": null, "tracks": []}', "`time`"),
        (b'{"time": {}, "tracks": [7]}', "`tracks`"),
        (b'{"time": {"tempo": [{"position": 0, "bpm": NaN}]}, "tracks": []}', "`bpm`"),
        (b'{"time": {}, "tracks": [{"groups": [{"groupID": "gone"}]}]}', "not in its library"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(data, why):
    with pytest.raises(DescantError, match=why):
        describe_project(document.load(data))


def test_more_notes_than_a_song_holds_are_not_imported():
    project = with_library_group()
    project["library"][0]["notes"] *= 100
    project["tracks"][0]["groups"] *= 501
    with pytest.raises(DescantError, match="200,000 notes"):
        music_in(project, "big")


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from places(child, (*path, key))


def test_any_wrong_value_is_read_past_or_refused():
    text = json.dumps(with_library_group())
    refused = 0
    for *parents, key in places(json.loads(text)):
        for wrong in (None, "x", [1], {"a": 1}, 0, -1, 1e300):
            holder = project = json.loads(text)
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
            try:
                describe_project(project, notes=True)
            except DescantError:
                refused += 1
    assert refused > 100


@pytest.mark.parametrize("path", shared("svp/*.svp"))
def test_every_placed_note_of_a_real_project_is_found(path):
    project = loaded(path)
    groups = {group["uuid"]: group for group in project["library"]}
    expected = [
        sorted(
            (note["onset"] + reference["blickOffset"], note["pitch"], note["lyrics"])
            for group, reference in [
                (track["mainGroup"], track["mainRef"]),
                *((groups[each["groupID"]], each) for each in track["groups"]),
            ]
            for note in group["notes"]
        )
        for track in project["tracks"]
    ]
    tracks = reader.tracks_of(document.load(path.read_bytes()))
    found = [sorted((n.onset, n.pitch, n.lyric) for n in track.notes()) for track in tracks]
    assert found == expected
