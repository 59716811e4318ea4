"""`descant preview`, as a real process."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest

from descant.live.web.server import MAX_REQUEST_BYTES
from support.commands import descant, write
from support.live_page import LivePage

TEXT = "# 朝の歌、ゆっくりと\r\nlead: C4 D4 E4 F4 |\r\nlyrics: あ さ だ よ\r\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")


@contextmanager
def previewing(song, *options):
    command = [sys.executable, "-m", "descant", "preview", song, *options]
    pipe = subprocess.PIPE
    # A test run in the background ignores Ctrl+C, and so would the programs that it starts.
    heeds = partial(signal.signal, signal.SIGINT, signal.SIG_DFL) if os.name == "posix" else None
    with subprocess.Popen(
        command, stdout=pipe, stderr=pipe, encoding="utf-8", preexec_fn=heeds
    ) as process:
        try:
            yield LivePage(process.stdout.readline().strip()), process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    song = write(tmp_path_factory.mktemp("songs") / "朝 &amp; 歌.song", TEXT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESCANT_CONFIG", str(song.with_name("config.toml")))
        with previewing(song, "--no-open") as (page, _):
            yield page, song


@pytest.fixture
def page(served):
    return served[0]


@pytest.fixture
def song(served):
    return write(served[1], TEXT)


def test_the_page_is_on_loopback_and_runs_only_its_own_script(page):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", page.url.geturl())
    with page.response(page.url.path) as response:
        html, headers = response.read().decode(), response.headers
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    [nonce] = set(re.findall(r' nonce="(.+?)"', html))
    assert policy["script-src"] == policy["style-src"] == f"'nonce-{nonce}'"
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "<title>朝 &amp;amp; 歌.song</title>" in html


@pytest.mark.parametrize(
    ("part", "body"), [("", None), ("events", None), ("ask", '{"method": "stop", "params": {}}')]
)
def test_only_the_pages_own_requests_are_answered(page, part, body):
    path, port = page.url.path + part, page.url.port
    assert page.status(path, body, Origin=f"http://127.0.0.1:{port}") == 200
    assert page.status(path, body, Host=f"localhost:{port}") == 200
    for wrong in (f"/{part}", f"{page.url.path[:-2]}/{part}", f"/%C3%A9/{part}"):
        assert page.status(wrong, body) == 403
    assert page.status(path, body, Host=f"songs.invalid:{port}") == 403
    for origin in ("http://songs.invalid", "null", "http://127.0.0.1"):
        assert page.status(path, body, Origin=origin) == 403


@pytest.mark.parametrize("body", ["", "[]", '{"method": 1, "params": {}}', "[" * 10**5], ids=len)
def test_a_malformed_question_is_refused(page, body):
    with page.response(f"{page.url.path}ask", body) as response:
        assert response.status == 400
        assert "JSON" in json.load(response)["error"]


def test_a_question_past_the_limit_is_refused(page):
    assert page.status(f"{page.url.path}ask", b" " * (MAX_REQUEST_BYTES + 1)) == 413


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "cp932"])
def test_a_gesture_is_saved_undone_and_redone(page, song, codec):
    write(song, TEXT.encode(codec))
    assert "error" not in page.gesture("move", 1, beats=0, semitones=5)
    moved = TEXT.replace("D4", "G4").encode(codec)
    assert song.read_bytes() == moved
    assert page.ask("undo") == {}
    assert song.read_bytes() == TEXT.encode(codec)
    assert page.ask("undo", redo=True) == {}
    assert song.read_bytes() == moved


def test_a_gesture_on_an_older_text_changes_nothing(page, song):
    stamp, gesture = page.roll()["stamp"], {"kind": "delete", "notes": [page.notes()[0]["id"]]}
    theirs = write(song, TEXT.replace("C4", "A4")).read_bytes()
    assert "changed" in page.ask("gesture", stamp=stamp, gesture=gesture)["error"]
    assert song.read_bytes() == theirs


def test_a_save_is_announced_and_a_removal_is_said(page, song):
    with page.events() as events:
        write(song.with_name("draft"), "lead: A4:4 |\n").replace(song)
        assert next(events) == {"kind": "changed"}
    assert [note["pitch"] for note in page.notes()] == [69]
    song.unlink()
    assert "There is no file" in page.roll()["error"]


@posix_only
def test_it_opens_a_browser_and_ends_quietly_at_ctrl_c(folder, monkeypatch):
    for opener in ("open", "xdg-open"):
        write(opener, '#!/bin/sh\necho "$1" > opened\nexit 1\n').chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    with previewing(write("a.song")) as (page, process), page.events() as events:
        assert "Ctrl+C" in process.stderr.readline()
        assert "No browser could be started" in process.stderr.readline()
        assert (folder / "opened").read_text().strip() == page.url.geturl()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == 0
        assert {event["kind"] for event in events} <= {"changed"}


def test_a_port_in_use_is_named(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = descant("preview", write("a.song"), "--port", port, "--no-open")
    assert (ran.status, ran.out) == (1, "")
    assert f"Port {port} is in use" in ran.err


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("b.song", None, "no file b.song"),
        ("a.svp", "{}", "`descant import`"),
        ("a.song", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not a text file"),
    ],
)
def test_what_is_no_song_is_refused_before_anything_is_served(folder, name, content, said):
    if content:
        write(name, content)
    ran = descant("preview", name, "--no-open")
    assert (ran.status, ran.out) == (1, "")
    assert said in ran.err


def test_other_commands_load_no_web_server():
    script = (
        "import sys, descant.cli.main, descant.cli.build, descant.lsp.serving;"
        "sys.exit('uvicorn' in sys.modules or 'starlette' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
