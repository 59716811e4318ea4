"""Runs an installed `descant`: a build with its band, the language server and the MCP server."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SONG = "style: pop\nchords: C\nlead: C4 E4 G4 C5\nlyrics: do mi sol do\n"


def start(program: str, command: str, folder: Path) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    return subprocess.Popen([program, command], stdin=pipe, stdout=pipe, cwd=folder)


def message(method: str, params: Any, **fields: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()


def try_build(program: str, folder: Path) -> None:
    (folder / "a.song").write_text(SONG)
    subprocess.run([program, "build", "a.song"], cwd=folder, check=True)
    voice, band = json.loads((folder / "a.svp").read_bytes())["tracks"]
    assert [note["pitch"] for note in voice["mainGroup"]["notes"]] == [60, 64, 67, 72]
    assert (folder / band["mainRef"]["audio"]["filename"]).exists()


def try_language_server(program: str, folder: Path) -> None:
    document = {"uri": "untitled:a", "languageId": "song", "version": 1, "text": "lead: C4 |"}
    with start(program, "lsp", folder) as server:
        for body in (
            message("initialize", {"capabilities": {}}, id=1),
            message("initialized", {}),
            message("textDocument/didOpen", {"textDocument": document}),
        ):
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        heard = b""
        while b"short-bar" not in heard:
            more = server.stdout.read1()
            assert more, "the language server ended without a diagnostic"
            heard += more
        server.terminate()


def try_mcp_server(program: str, folder: Path) -> None:
    with start(program, "mcp", folder) as server:

        def ask(method: str, params: Any) -> str:
            server.stdin.write(message(method, params, id=method) + b"\n")
            server.stdin.flush()
            return json.dumps(json.loads(server.stdout.readline())["result"])

        client = {"name": "ci", "version": "1"}
        ask(
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        )
        server.stdin.write(message("notifications/initialized", {}) + b"\n")
        assert "4 notes" in ask("tools/call", {"name": "check_song", "arguments": {"text": SONG}})
        assert "pickup" in ask("resources/read", {"uri": "descant://docs/language"})
        assert "mountRoll" in ask("resources/read", {"uri": "ui://descant/roll"})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for step in (try_build, try_language_server, try_mcp_server):
            step(sys.argv[1], Path(name))
