import json
import shutil
from pathlib import Path

import pytest

from descant.mcp.tool import MAX_REPLY, size_in_reply
from support import tuned
from support.assistant import refused, use
from support.commands import write
from support.files import shared
from support.projects import BEAT, compiled, loaded

pytestmark = pytest.mark.usefixtures("folder")
FOUR_BARS = "lead: C4:4 | D4:4 | E4:4 | F4:4 |\n"


def project_of(text):
    write("a.svp", json.dumps(compiled(text)))


def edit(*edits):
    return use("edit_svp_notes", path="a.svp", edits=list(edits))[1]


def tempo(bpm, **place):
    return {"op": "set_tempo", "bpm": bpm, **place}


def meter(written, **place):
    return {"op": "set_meter", "meter": written, **place}


def tempos():
    return [(mark["position"] / BEAT, mark["bpm"]) for mark in loaded("a.svp")["time"]["tempo"]]


def meters():
    marks = loaded("a.svp")["time"]["meter"]
    return [(mark["index"], mark["numerator"], mark["denominator"]) for mark in marks]


def test_bars_are_counted_in_the_meters_that_the_call_leaves():
    project_of(FOUR_BARS)
    data = edit(tempo(80, bar=3), meter("3/4"), meter("6/8", at_beats=9), tempo(90.5))
    assert (tempos(), meters()) == ([(0, 90.5), (6, 80)], [(0, 3, 4), (3, 6, 8)])
    assert data["results"][0] == {"did": "tempo set", "bar": 3, "beat": 6, "bpm": 80}


def test_later_marks_stay_and_the_reply_says_what_that_means():
    project_of("lead: C4:4 | D4:4 |\n[B]\ntempo: 60\nmeter: 3/4\nlead: E4:3 |")
    remarks = " ".join(edit(tempo(100), meter("2/4"))["remarks"])
    assert (tempos(), meters()) == ([(0, 100), (8, 60)], [(0, 2, 4), (2, 3, 4)])
    assert "3/4 at bar 3 is now at beat 4 (was 8)" in remarks
    assert "60 BPM at beat 8" in remarks
    assert "duration_beats=12" in remarks
    edit(tempo(100, duration_beats=12))
    assert tempos() == [(0, 100)]


def test_a_tempo_with_a_length_goes_back_to_the_old_one():
    project_of(FOUR_BARS)
    edit(tempo(60, at_beats=4, duration_beats=2))
    assert tempos() == [(0, 120), (4, 60), (6, 120)]


def test_unknown_keys_stay_and_a_missing_first_mark_is_supplied():
    project = compiled(FOUR_BARS)
    project["time"] = {"tempo": [{"position": 8 * BEAT, "bpm": 70, "new": 1}], "other": 2}
    write("a.svp", json.dumps(project))
    edit(tempo(50, at_beats=4), tempo(60, at_beats=8), meter("3/4", bar=2))
    time = loaded("a.svp")["time"]
    assert (tempos(), meters()) == ([(0, 70), (4, 50), (8, 60)], [(0, 4, 4), (1, 3, 4)])
    assert (time["tempo"][2]["new"], time["other"]) == (1, 2)


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ([meter("3/4", at_beats=5)], "bar=2 (beat 4) or bar=3 (beat 8)"),
        ([meter("3/4", at_beats=8), meter("5/4")], "in order of time"),
        ([meter("3/5")], '"3/4"'),
        ([meter("waltz")], '"3/4"'),
        ([meter("3/4", bar=0)], "bar"),
        ([tempo(0)], "bpm"),
        ([tempo(90, bar=2, at_beats=4)], "one place"),
        ([tempo(90, at_beats=-1)], "from 0"),
        ([{"op": "set_tempo"}], "needs bpm"),
        ([{"op": "delete", "index": 9}], 'list_svp_notes(path="a.svp", track_index=0)'),
        ([{"op": "delete", "index": 0, "track_index": 3}], '[{"op": "add_track"}]'),
    ],
)
def test_one_wrong_edit_stops_the_tempo_too(wrong, advice):
    project_of(FOUR_BARS)
    assert advice in refused("edit_svp_notes", path="a.svp", edits=[tempo(90), *wrong])


@pytest.mark.parametrize("path", shared("svp/*.svp"), ids=lambda path: path.name)
def test_libresvip_reads_the_new_time_and_nothing_else_changes(path):
    plugin = pytest.importorskip("libresvip.plugins.svp.synthv_studio_converter")
    shutil.copyfile(path, "a.svp")
    before = loaded("a.svp")
    data = edit(tempo(97), meter("3/4"), meter("7/8", bar=5), tempo(61.5, bar=5))
    after = loaded("a.svp")
    assert after | {"time": None} == before | {"time": None}
    assert after["time"].keys() == before["time"].keys()
    has_audio = any(track["mainRef"].get("isInstrumental") for track in before["tracks"])
    assert ("does not stretch" in str(data["remarks"])) == has_audio
    # Its pitch and its audio take long, and are not at issue.
    options = {"import_pitch": False, "import_instrumental_track": False, "instant": False}
    theirs = plugin.SynthVStudioConverter.load(Path("a.svp"), options)
    signatures = [(m.bar_index, m.numerator, m.denominator) for m in theirs.time_signature_list]
    # It counts both from one bar before the song.
    assert signatures[:2] == [(0, 3, 4), (5, 7, 8)]
    assert [(t.position, t.bpm) for t in theirs.song_tempo_list][:2] == [(0, 97), (15 * 480, 61.5)]


@pytest.mark.parametrize("studio", [1, 2])
def test_a_pull_takes_a_steady_tempo_and_builds_keep_the_rest(studio):
    tags = tuned.tuned(studio=studio)
    assert 'import_song(path="a.svp", output="a.song")' in edit(tempo(97))["next"]
    use("import_song", path="a.svp")
    assert "tempo: 97" in Path("a.song").read_text()
    edit(meter("3/4", bar=3), tempo(70, at_beats=16))
    [row] = use("list_songs")[1]["songs"]
    assert row["detail"] == "the project changed the tempo and the meter"
    assert "None is needed" in row["next"]
    text = Path("a.song").read_text()
    assert use("import_song", path="a.svp")[0].count("out of the text") == 2
    assert Path("a.song").read_text() == text
    write("a.song", text.replace("good night", "sweet night"))
    use("compile_song", path="a.song")
    assert (tempos(), meters()) == ([(0, 97), (16, 70)], [(0, 4, 4), (2, 3, 4)])
    assert ("sweet" in tuned.words(), tuned.tuning()) == (True, tags)


def test_a_list_shows_rap_language_and_phonemes_only_where_they_are_set():
    project_of('lead: C4=a D4=b{rap} E4=c{language=spanish} F4=d{phonemes="d ow"}')
    text, data = use("list_svp_notes", path="a.svp")
    endings = [line.partition("), ")[2] for line in text.splitlines()[1:]]
    assert endings == ['"a"', '"b", rap', '"c", in spanish', '"d", phonemes "d ow"']
    keys = ("rap", "language", "phonemes")
    facts = [{key: note[key] for key in keys if key in note} for note in data["notes"]]
    assert facts == [{}, {"rap": True}, {"language": "spanish"}, {"phonemes": "d ow"}]


def test_pages_of_notes_are_within_the_cap_and_leave_none_out():
    project = compiled("lead: " + "C4=la{rap} " * 400)
    project["tracks"][0]["mainGroup"]["notes"][5]["lyrics"] = "x" * 30_000
    write("a.svp", json.dumps(project))
    notes, offset = [], 0
    while offset is not None:
        _, data = use("list_svp_notes", path="a.svp", offset=offset, limit=1000)
        assert size_in_reply(data) <= MAX_REPLY
        notes += data["notes"]
        offset = data["next_offset"]
    assert [note["index"] for note in notes] == list(range(400))
    assert notes[5]["cut_short"] == ["lyric"]


def test_a_project_of_many_tracks_says_what_its_description_leaves_out():
    project = compiled(FOUR_BARS)
    project["tracks"] *= 200
    write("a.svp", json.dumps(project))
    _, data = use("inspect_svp_project", path="a.svp")
    assert size_in_reply(data) <= MAX_REPLY
    assert data["left_out"] == [f"`tracks` has only the first {len(data['tracks'])} of 200."]


@pytest.mark.parametrize(
    ("tool", "more"),
    [
        ("inspect_svp_project", {}),
        ("list_svp_notes", {}),
        ("set_svp_render_filename", {"filename": "x"}),
        ("add_note_to_svp", {"onset_beats": 0, "duration_beats": 1, "pitch": 60}),
        ("edit_svp_notes", {"edits": [tempo(90)]}),
    ],
)
@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("a.song", 'compile_song(path="a.song")'),
        ("a.svp", 'compile_song(path="a.song", output="a.svp")'),
        ("b.svp", 'create_svp_project(path="b.svp")'),
        ("b.mid", 'export_song(path="b.mid", output="b.svp")'),
        ("cut.svp", 'create_svp_project(path="cut.svp", overwrite=true)'),
    ],
)
def test_the_wrong_file_gets_the_call_that_would_work(tool, more, path, advice):
    write("a.song", FOUR_BARS)
    write("cut.svp", '{"tracks": [')
    assert advice in refused(tool, path=path, **more)
