import io
import sys
from functools import partial
from pathlib import Path

import miniaudio
import numpy as np
import pytest
import soundfile

from descant.actions.preview import play
from descant.cli.main import run
from descant.host import piper_voice
from descant.host.loudspeaker import Loudspeaker
from support.commands import descant, write
from support.listening import needs_espeak, own_cache, pitch_at  # noqa: F401

SONG = "lead: C4 E4 G4 C5\n"


def render(*arguments):
    return descant("render", "a.song", "--singer", "vowel", *arguments)


@pytest.fixture(autouse=True)
def _song(folder):
    write("a.song", SONG)


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.ogg", "A.MP3"])
def test_each_format_holds_the_tune(name):
    assert render("-o", name) == (0, f"Wrote {name}: 0:02, sung with a vowel\n", "")
    sound, rate = soundfile.read(name)
    assert (rate, sound.shape) == (44_100, (110_250, 2))
    pitches = [pitch_at(sound[:, 0], at) for at in (0.1, 0.6, 1.1, 1.6)]
    assert pitches == pytest.approx([60, 64, 67, 72], abs=0.05)


def test_its_own_file_is_replaced():
    render()
    assert render().out.startswith("a.preview.wav is up to date")
    assert render("--from-beat", "5/2").out.startswith("Wrote a.preview.wav")
    assert soundfile.info("a.preview.wav").duration == 1.5


def test_another_file_is_replaced_only_by_force_and_kept():
    write("a.wav", "mine")
    assert "--force" in render("-o", "a.wav").err
    assert Path("a.wav").read_text() == "mine"
    assert render("-o", "a.wav", "--force").status == 0
    assert [each.read_text() for each in Path(".descant/backups").iterdir()] == ["mine"]


def test_a_recording_of_the_song_is_never_replaced(folder):
    render("-o", "take.wav")
    before = Path("take.wav").read_bytes()
    write("a.song", 'audio: "take.wav"\n' + SONG)
    refused = render("-o", f"../{folder.name}/take.wav", "--force")
    assert (refused.status, Path("take.wav").read_bytes()) == (1, before)
    assert "a recording that the song uses" in refused.err


def test_a_preview_never_takes_the_place_of_a_band():
    write("a.song", SONG)
    refused = render("-o", "a.band.wav", "--force")
    assert (refused.status, Path("a.band.wav").exists()) == (1, False)


def test_a_song_with_errors_shows_them():
    write("a.song", "lead: C4 Q9")
    ran = render()
    assert (ran.status, "Q9" in ran.err, Path("a.preview.wav").exists()) == (1, True, False)


@pytest.mark.parametrize(
    "arguments",
    [("-o", "a.txt"), ("--bars", "4-2"), ("--from-beat", "1/0"), ("--bars", "1", "--section", "A")],
)
def test_a_wrong_call_is_refused(arguments):
    assert render(*arguments).status == 2


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def downloads(monkeypatch):
    made = []
    monkeypatch.setattr(piper_voice, "download", lambda: made.append(True))
    return made


@needs_espeak
def test_away_from_a_terminal_only_the_flag_downloads(downloads):
    assert "--download" in descant("render", "a.song").err
    assert downloads == []
    assert (
        "Downloading en_US-ljspeech-medium (64 MB)" in descant("render", "a.song", "--download").err
    )
    assert downloads == [True]


@needs_espeak
@pytest.mark.parametrize(("answers", "asked", "made"), [("y\ny\n", 2, 2), ("\ny\n", 1, 0)])
def test_a_terminal_is_asked_and_a_no_is_remembered(monkeypatch, downloads, answers, asked, made):
    monkeypatch.setattr(sys, "stdin", Terminal(answers))
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    assert [run(["render", "a.song"]) for _ in range(2)] == [0, 0]
    assert (screen.getvalue().count("[y/N]"), len(downloads)) == (asked, made)


def test_a_named_folder_without_a_voice_is_an_error():
    assert "no Piper voice at ." in descant("render", "a.song", "--piper-voice", ".").err


def test_play_says_when_there_is_no_device(monkeypatch):
    def refuse(**_):
        raise miniaudio.MiniaudioError

    monkeypatch.setattr(miniaudio, "PlaybackDevice", refuse)
    ran = descant("play", "a.song")
    assert (ran.status, ran.out) == (1, "")
    assert "no audio device" in ran.err


def test_play_gives_the_device_what_render_writes(monkeypatch):
    given, feed = [], Loudspeaker._feed

    def overheard(self):
        inner = feed(self)
        frames = yield next(inner)
        while True:
            given.append(inner.send(frames))
            frames = yield given[-1]

    monkeypatch.setattr(Loudspeaker, "_feed", overheard)
    monkeypatch.setattr(play, "Loudspeaker", partial(Loudspeaker, silent=True))
    assert descant("play", "a.song", "--singer", "vowel", "--from-beat", "3").status == 0
    render("--from-beat", "3")
    written = soundfile.read("a.preview.wav", dtype="int16")[0].ravel()
    assert np.array_equal(np.frombuffer(b"".join(given), np.int16)[: len(written)], written)
