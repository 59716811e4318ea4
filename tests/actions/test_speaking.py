import json
import os
import subprocess
import sys

import numpy as np
import pytest

from descant.actions.preview import speech as speaking
from descant.guide.lines import lines_of
from descant.host.cache import Cache
from descant.host.programs import Worker, WorkerFailed
from support.commands import write
from support.listening import (
    PIPER_VOICE,
    mix_from,
    needs_espeak,
    needs_openjtalk,
    needs_piper,
    own_cache,  # noqa: F401
    pitch_at,
    preview_from,
    sound_of,
)

SONG = "lead: C4 D4 r:2 | E4 F4 r:2 |\nlyrics: blue sky red sun"


@pytest.fixture
def requests(monkeypatch):
    asked, ask = [], Worker.ask
    monkeypatch.setattr(Worker, "ask", lambda self, line: asked.append(line) or ask(self, line))
    return asked


def test_without_the_extra_a_vowel_sings_and_says_how_to_get_words(monkeypatch):
    monkeypatch.setattr(speaking, "is_installed", lambda name: False)
    mix = mix_from(SONG, "auto")
    assert np.array_equal(mix.samples()[0], sound_of(SONG, "vowel"))
    assert mix.notices == [
        "English is sung on a vowel, without its words. "
        "For Piper, install Descant with its `sing` extra."
    ]


@needs_espeak
def test_without_its_voice_piper_gives_way_and_nothing_is_fetched(own_cache):  # noqa: F811
    mix = mix_from(SONG, "auto")
    mix.samples()
    assert mix.sung_by == ["espeak-ng"]
    assert "--download" in mix.notices[0]
    assert [each.name for each in own_cache.iterdir()] == ["lines"]


@needs_espeak
def test_a_broken_voice_gives_way(folder, monkeypatch):
    write("voice/bad.onnx", "not a model")
    write("voice/bad.onnx.json", "{}")
    monkeypatch.setenv("DESCANT_PIPER_VOICE", "voice")
    mix = mix_from(SONG, "auto")
    assert pitch_at(mix.samples()[0], 2.1) == pytest.approx(64, abs=0.1)
    assert mix.sung_by == ["espeak-ng"]
    assert [notice[:31] for notice in mix.notices] == ["Piper failed (KeyError: 'audio'"]


@needs_espeak
def test_only_a_line_with_new_words_is_spoken_again(requests):
    sound_of(SONG, "espeak")
    sound_of("tempo: 90\n" + SONG.replace("C4", "G4"), "espeak", bars=(1, 1))
    assert len(requests) == 2
    sound_of(SONG.replace("red", "pale"), "espeak")
    assert [json.loads(each) for each in requests[2:]] == [[["pale", "sun"], "english"]]


@needs_espeak
def test_a_damaged_cache_is_filled_again(requests, own_cache):  # noqa: F811
    sound_of(SONG, "espeak")
    for entry in (own_cache / "lines").iterdir():
        entry.write_bytes(entry.read_bytes()[:-10])
    assert pitch_at(sound_of(SONG, "espeak"), 2.1) == pytest.approx(64, abs=0.1)
    assert len(requests) == 4


@needs_espeak
def test_an_engine_is_started_early_only_for_new_words(monkeypatch):
    def starts_for(text):
        started, score = [], preview_from(text).score
        monkeypatch.setattr(Worker, "start", lambda self: started.append(self))
        speaking.Speaker("espeak").warm_up(lines_of(score.voices[0], score.clock()))
        return len(started)

    sound_of(SONG, "espeak")
    assert (starts_for(SONG), starts_for(SONG.replace("red", "pale"))) == (0, 1)


@needs_piper
def test_piper_speaks_alike_whatever_has_become_of_its_prepared_model(tmp_path):
    def spoken(stem):
        worker = Worker("descant.guide.engines.worker", "piper", str(PIPER_VOICE), str(stem))
        reply = worker.ask(b'[["blue", "sky"], "english"]')
        worker.stop()
        return reply

    folder = tmp_path / "voices"
    write(folder / "mine" / "notes.txt", "kept")
    write(folder / "old.prepared" / "weights", "stale")
    unprepared = spoken(folder / "mine" / "notes.txt" / "unwritable")
    assert [spoken(folder / "new"), spoken(folder / "new")] == [unprepared] * 2
    weights = folder / "new.prepared" / "weights"
    size = weights.stat().st_size
    os.truncate(weights, size // 2)
    assert spoken(folder / "new") == unprepared
    assert weights.stat().st_size == size
    assert sorted(each.name for each in folder.iterdir()) == ["mine", "new.prepared"]


@pytest.mark.parametrize(
    "singer", [pytest.param("espeak", marks=needs_espeak), pytest.param("piper", marks=needs_piper)]
)
def test_a_line_that_takes_long_to_say_is_cut_short(singer):
    score = preview_from("lead: C4 C4 C4 C4\nlyrics:" + f' "{"7" * 40}"' * 4).score
    (line,) = lines_of(score.voices[0], score.clock())
    phones = speaking.Speaker(singer, PIPER_VOICE).speech_for(line).phones
    assert 150 < len(phones) < 270
    assert {phone.word for phone in phones} == {0, 1, 2, 3}


@needs_openjtalk
def test_open_jtalk_speaks_alike_with_and_without_its_package():
    script = """\
import sys
from descant.guide.engines import openjtalk
quick = openjtalk.OpenJTalk().speak(["そ", "ら"], "japanese")
assert "onnxruntime" not in sys.modules
openjtalk._from_compiled_modules = None
assert openjtalk.OpenJTalk().speak(["そ", "ら"], "japanese") == quick
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_cache_drops_what_was_used_longest_ago(own_cache):  # noqa: F811
    cache = Cache("test", 25)
    cache.put(b"a", b"a" * 10)
    cache.put(b"b", b"b" * 10)
    for entry in (own_cache / "test").iterdir():
        os.utime(entry, (1, 1))
    cache.get(b"a")
    cache.put(b"c", b"c" * 10)
    assert [cache.get(key) for key in (b"a", b"b", b"c")] == [b"a" * 10, None, b"c" * 10]


def test_a_cache_that_cannot_be_written_is_passed_over(own_cache):  # noqa: F811
    own_cache.write_text("a file, not a folder")
    cache = Cache("test", 25)
    cache.put(b"a", b"a")
    assert cache.get(b"a") is None


def test_a_worker_that_dies_is_started_again(tmp_path, monkeypatch):
    script = """\
import os, sys
for line in sys.stdin.buffer:
    if line == b"die\\n":
        os._exit(3)
    os.write(1, b"2\\nok")
"""
    write(tmp_path / "mortal.py", script)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    worker = Worker("mortal")
    with pytest.raises(WorkerFailed, match="stopped unexpectedly"):
        worker.ask(b"die")
    assert worker.ask(b"live") == b"ok"
    worker.stop()
