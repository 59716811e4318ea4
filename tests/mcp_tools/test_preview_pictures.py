"""The pictures that preview_song saves, and its data for a model that sees nothing else."""

import base64
from pathlib import Path

import pytest

from descant.actions.preview import speech
from descant.advice.critique import Critique
from descant.advice.passage import Advice
from descant.host.roots import Roots
from descant.mcp import calls, preview_replies
from descant.mcp.tool import MAX_REPLY, size_in_reply
from support.assistant import refused
from support.commands import descant, write

SONG = "title: Sea\ntempo: 240\n[Verse]\nlead: C4 D4 r:2 |\n[Chorus]\nlead: E4:4 |\n"


@pytest.fixture(autouse=True)
def _no_speech(folder, monkeypatch):
    monkeypatch.setattr(speech, "is_installed", lambda _: False)


def preview(**arguments):
    result = calls.call(calls.all_tools(tutorial=False), Roots([Path()]), "preview_song", arguments)
    text, image, *_ = result.content
    assert not result.is_error, text.text
    data = result.structured_content
    for told in (*data["notices"], *data["warnings"], data["next"], *paths_in(data)):
        assert told in text.text
    return data, base64.b64decode(image.data)


def paths_in(data):
    return [each["path"] for each in data["pictures"]]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_file())


@pytest.mark.parametrize("suffix", [".png", ".svg", ".html", ".PNG"])
@pytest.mark.parametrize("audio", ["file", "none"])
def test_a_picture_is_written_as_render_writes_it(folder, suffix, audio):
    write("a.song", SONG)
    data, _ = preview(path="a.song", section="Chorus", output=f"asked{suffix}", audio=audio)
    assert data["pictures"][0] == {"path": str(folder / f"asked{suffix}"), "bars": [2, 2]}
    beside = ["a.chorus.preview.mp3", "a.chorus.preview.png"] if audio == "file" else []
    assert names_in(folder) == [*beside, "a.song", f"asked{suffix}"]
    descant("render", "a.song", "--section", "Chorus", "-o", f"rendered{suffix}")
    assert Path(f"asked{suffix}").read_bytes() == Path(f"rendered{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("output", "name"), [(None, "sea.preview.png"), ("takes/a.wav", "takes/a.preview.png")]
)
def test_the_picture_in_the_reply_is_saved_beside_the_sound(folder, output, name):
    data, png = preview(text=SONG, output=output)
    assert paths_in(data) == [str(folder / name)]
    assert Path(name).read_bytes() == png


def test_a_picture_that_is_asked_for_keeps_its_place_beside_the_sound(folder):
    data, png = preview(text=SONG, output="sea.preview.png")
    assert paths_in(data) == [str(folder / "sea.preview.png")]
    assert Path("sea.preview.png").read_bytes() != png


def test_with_no_sound_nothing_is_written_and_the_data_says_how(folder):
    data, _ = preview(text=SONG, audio="none")
    assert (data["pictures"], list(folder.parent.rglob("*"))) == ([], [folder])
    assert 'output="roll.png"' in data["next"]
    data, _ = preview(text=SONG, audio="none", output="a.mp3")
    assert data["notices"] == ['a.mp3 is not written. For that, send audio="file".']


def test_a_file_has_the_bars_that_the_reply_leaves_out():
    data, _ = preview(text="[A] x400\nlead: C4:4 |", audio="none", output="a.svg")
    rest = data["bars_shown"][1] + 1
    assert (data["bars_left_out"], data["pictures"][0]["bars"]) == ([rest, 400], [1, 400])
    assert f'bars="{rest}-400"' in data["next"]


def test_a_strangers_picture_stays_and_costs_no_sound():
    write("sea.preview.png", b"cover art")
    data, _ = preview(text=SONG)
    assert (data["pictures"], Path(data["audio"]).exists()) == ([], True)
    assert "sea.preview.png is not Descant's" in data["warnings"][0]
    assert Path("sea.preview.png").read_bytes() == b"cover art"


def test_refusals_name_the_call_that_works():
    write("cover.png", b"cover art")
    assert 'cover-2.png"' in refused("preview_song", text=SONG, output="cover.png")
    assert "export_song" in refused("preview_song", text=SONG, output="a.mid")
    assert "compile_song" in refused("preview_song", text=SONG, output="a.svp")
    assert "some bars" in refused("preview_song", text="[A] x1200\nlead: C4:4 |", output="a.svg")
    write("sea.preview.mp3", b"a take")
    assert 'audio="none"' in refused("preview_song", text=SONG, output="a.png")


def test_a_fault_in_every_bar_fits_the_cap_and_is_counted():
    data, _ = preview(text="[A] x5000\nlead: C4 D5 r:2 |", audio="none")
    [leap] = data["advice"]
    assert (leap["bars"], leap["bars_left_out"]) == (list(range(1, 13)), 4988)
    assert "cut" not in data
    assert "`bars`" in data["for_the_rest"]
    assert size_in_reply(data) <= MAX_REPLY


def test_advice_is_the_last_part_of_a_critique_to_be_left_out():
    advice = Advice("leap", [1], ["lead"], "", "x" * 300, "")
    found = Critique([advice] * 10, 2, ["a range"] * 30, ["a section"] * 5)
    data = preview_replies._critique_within(found, 2000)
    assert (len(data["advice"]), data["advice_left_out"]) == (4, 8)
    assert (data["ranges_left_out"], data["contrast_left_out"]) == (30, 5)


@pytest.mark.parametrize(
    ("output", "way"), [("a.txt", ".png"), ("a.mid", "export_song"), ("../a.wav", 'audio="file"')]
)
def test_with_no_audio_an_output_that_is_no_picture_is_passed_over(output, way):
    told, _ = preview(text=SONG, audio="none", output=output)
    [notice] = told["notices"]
    assert notice.startswith(f"{output} is not written.")
    assert way in notice
    assert not Path(output).exists()
