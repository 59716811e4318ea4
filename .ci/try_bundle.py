"""Uses an unpacked MCP bundle as a client would: `try_bundle.py BUNDLE PROGRAMS`.

PROGRAMS holds uv and Python, and is the whole PATH. The working folder has the format's library
in node_modules, and takes the files that are made.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from try_installed import SONG, message

CLONE = Path(__file__).resolve().parents[1]
HOME = Path("home").absolute()
# Of this machine's settings, only its way to a package index is kept.
_NETWORK = re.compile(r"SSL_CERT_\w+|\w+_PROXY|UV_\w*(INDEX|TLS)\w*", re.IGNORECASE)
# The format's own library fills in the manifest's command.
_FILL_IN = """
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
console.log(JSON.stringify(await getMcpConfigForManifest(JSON.parse(process.argv[1]))));
"""


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if _NETWORK.fullmatch(name)}
    return kept | {"PATH": sys.argv[2], "HOME": str(HOME), "UV_PYTHON_DOWNLOADS": "never"}


def manifest_of(bundle: Path) -> Any:
    return json.loads((bundle / "manifest.json").read_bytes())


def command_for(bundle: Path, settings: dict[str, str]) -> list[str]:
    given = {
        "manifest": manifest_of(bundle),
        "extensionPath": str(bundle),
        "systemDirs": {"HOME": str(HOME)},
        "userConfig": settings,
        "pathSeparator": os.sep,
    }
    node = ["node", "--input-type=module", "--eval", _FILL_IN, json.dumps(given)]
    filled = json.loads(subprocess.check_output(node))
    return [filled["command"], *filled["args"]]


class Client:
    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        self.server = server

    def send(self, method: str, params: Any, **fields: Any) -> None:
        self.server.stdin.write(message(method, params, **fields) + b"\n")
        self.server.stdin.flush()

    def ask(self, method: str, **params: Any) -> Any:
        self.send(method, params, id=method)
        return json.loads(self.server.stdout.readline())["result"]

    def use(self, tool: str, **arguments: Any) -> Any:
        reply = self.ask("tools/call", name=tool, arguments=arguments)
        assert not reply.get("isError"), reply
        return reply["structuredContent"]


@contextmanager
def started(occasion: str, bundle: Path, settings: dict[str, str], **env: str) -> Iterator[Client]:
    command, pipe = command_for(bundle, settings), subprocess.PIPE
    began = time.monotonic()
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, cwd=HOME, env=environment() | env
    ) as server:
        client, who = Client(server), {"name": "ci", "version": "1"}
        hello = client.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=who
        )
        print(f"{occasion}: answered in {time.monotonic() - began:.1f} s", flush=True)
        assert hello["serverInfo"]["version"] == manifest_of(bundle)["version"]
        client.send("notifications/initialized", {})
        yield client
    assert server.returncode == 0


def check_contents(bundle: Path) -> None:
    for path in bundle.rglob("*"):
        assert path.name not in ("tests", "__pycache__", ".venv", "uv.lock", "uv.toml"), path
        assert path.is_dir() or os.fsencode(CLONE / "server") not in path.read_bytes(), path
    assert "://" not in (bundle / "pyproject.toml").read_text()


def try_first_start(bundle: Path) -> None:
    songs = HOME / "My songs 歌 $&"
    with started("First start", bundle, {"songs_folder": str(songs)}) as client:
        served = [tool["name"] for tool in client.ask("tools/list")["tools"]]
        assert served == [tool["name"] for tool in manifest_of(bundle)["tools"]]

        client.use("compile_song", text=SONG, output="a.svp")
        voice, band = json.loads((songs / "a.svp").read_bytes())["tracks"]
        assert [note["pitch"] for note in voice["mainGroup"]["notes"]] == [60, 64, 67, 72]
        assert (songs / band["mainRef"]["audio"]["filename"]).stat().st_size > 1000

        preview = client.use("preview_song", path="a.song")
        assert Path(preview["audio"]).is_relative_to(songs)
        assert "sung by espeak-ng" in json.dumps(preview), preview

        page = client.ask("resources/read", uri="descant://docs/language")
        assert "pickup" in page["contents"][0]["text"]

        outside = {"text": SONG, "output": str(HOME / "outside.svp")}
        refusal = client.ask("tools/call", name="compile_song", arguments=outside)
        assert refusal["isError"]
        assert "leads outside" in refusal["content"][0]["text"]
        assert not list(HOME.glob("outside*"))
    assert 'name = "descant"' not in (bundle / "uv.lock").read_text()


def try_other_platforms(bundle: Path) -> None:
    """What uv chose at the first start must need no compiler on Windows or macOS either."""
    # Windows for Arm is left to the build's own check, since it needs a later Python than CI's.
    for platform in ("x86_64-pc-windows-msvc", "x86_64-apple-darwin", "aarch64-apple-darwin"):
        command = [
            "uv",
            "sync",
            "--frozen",
            "--dry-run",
            "--no-build",
            "--python-platform",
            platform,
        ]
        done = subprocess.run(command, cwd=bundle, env=environment(), capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


def try_later_start(bundle: Path) -> None:
    """With the bundle moved, no network, no cache, and the setting left empty."""
    moved = bundle.rename(bundle.with_name("moved 先"))
    shutil.rmtree(HOME / ".cache" / "uv")
    with started("Later start", moved, {}, UV_OFFLINE="1") as client:
        client.use("compile_song", text=SONG, output="b.svp")
    assert (HOME / "Music" / "Descant" / "b.svp").exists()


if __name__ == "__main__":
    HOME.mkdir()
    for step in (check_contents, try_first_start, try_other_platforms, try_later_start):
        step(Path(sys.argv[1]))
