"""Builds the MCP bundle: `uv run bundle/build.py [FOLDER]` writes descant-VERSION.mcpb in dist/.

The bundle holds Descant and a list of libraries. The client's own uv fetches those, and Python.
"""

import argparse
import hashlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from PIL import Image, ImageDraw

from descant.mcp.calls import all_tools

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# uv takes any of these that it finds, and otherwise downloads the newest.
PYTHONS = ("3.11", "3.12", "3.13")
FIRST_UNTRIED_PYTHON = "3.14"
OLDEST_MACOS = "11.0"


class Target(NamedTuple):
    """A kind of computer with a version of Python."""

    # uv's name for the platform, then Python's for its system and its processor.
    platform: str
    system: str
    processor: str
    python: str

    @property
    def marker(self) -> str:
        return (
            f"sys_platform == '{self.system}' and platform_machine == '{self.processor}' "
            f"and python_version == '{self.python}'"
        )


TARGETS = [
    *(Target("x86_64-pc-windows-msvc", "win32", "AMD64", python) for python in PYTHONS),
    # PyYAML has no wheel for Python 3.11 there.
    *(Target("aarch64-pc-windows-msvc", "win32", "ARM64", python) for python in PYTHONS[1:]),
    *(Target("x86_64-apple-darwin", "darwin", "x86_64", python) for python in PYTHONS),
    *(Target("aarch64-apple-darwin", "darwin", "arm64", python) for python in PYTHONS),
    *(Target("x86_64-manylinux_2_28", "linux", "x86_64", python) for python in PYTHONS),
    *(Target("aarch64-manylinux_2_28", "linux", "aarch64", python) for python in PYTHONS),
]


def is_stray(name: str) -> bool:
    """Whether a file of the wheel is a project, band or record that a build left in examples/."""
    return name.startswith("descant/mcp/examples/") and not re.fullmatch(
        r".*/examples/[^/]+\.song", name
    )


def server_files() -> dict[str, bytes]:
    """What Descant's wheel holds, and the entry point.

    Unpacked, Descant is no requirement, so no setting of uv's can seek its name in an index.
    """
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", scratch, ROOT], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist() if not is_stray(name)}
    return files | {"start.py": (ROOT / "bundle" / "start.py").read_bytes()}


def folder_for(files: dict[str, bytes]) -> str:
    """A name that changes with the files, so that no update mixes them with an older version's."""
    digest = hashlib.sha256(repr(sorted(files.items())).encode())
    return f"server-{digest.hexdigest()[:8]}"


def requirements() -> list[str]:
    """Descant's own, and the small part of the `sing` extra with which a preview has words."""
    sing = PROJECT["optional-dependencies"]["sing"]
    return [*PROJECT["dependencies"], next(each for each in sing if each.startswith("espeakng"))]


def pins_for(target: Target) -> list[str]:
    """The newest version of each library that has a wheel for the target. Fails if one has none."""
    command = ["uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"]
    command += ["--only-binary", ":all:", "--python", sys.executable]
    command += ["--python-version", target.python, "--python-platform", target.platform]
    return subprocess.check_output(
        command,
        input="\n".join(requirements()),
        text=True,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    ).split()


def project_file(pins: dict[Target, list[str]]) -> str:
    """The pyproject.toml that the client installs from, given each target's pins.

    A lock file would name the builder's index. Without pins, uv would choose one version for
    all platforms, which may have no wheel for some.
    """
    shared = set.intersection(*map(set, pins.values()))
    particular = [
        f"{pin}; {target.marker}" for target in pins for pin in pins[target] if pin not in shared
    ]
    project = {
        "name": "descant-bundle",
        "version": PROJECT["version"],
        "requires-python": f">={PYTHONS[0]},<{FIRST_UNTRIED_PYTHON}",
        "dependencies": tomlkit.item(sorted([*shared, *particular])).multiline(True),
    }
    return tomlkit.dumps({"project": project, "tool": {"uv": {"package": False}}})


def manifest(entry_point: str) -> dict[str, Any]:
    # Claude Desktop runs its own uv with these arguments, whatever the command is.
    arguments = ["run", "--directory", "${__dirname}", entry_point, "${user_config.songs_folder}"]
    return {
        "manifest_version": "0.4",
        "name": PROJECT["name"],
        "display_name": "Descant",
        "version": PROJECT["version"],
        "description": PROJECT["description"],
        "author": {"name": "The Descant contributors"},
        "license": PROJECT["license"],
        "keywords": PROJECT["keywords"],
        "icon": "icon.png",
        "server": {
            "type": "uv",
            "entry_point": entry_point,
            "mcp_config": {"command": "uv", "args": arguments},
        },
        # No `runtimes`: a client would look for that Python among the user's own programs.
        "compatibility": {"platforms": sorted({target.system for target in TARGETS})},
        "user_config": {
            "songs_folder": {
                "type": "directory",
                "title": "Songs folder",
                "description": "The assistant reads and saves songs here, and nowhere else. "
                "Left empty, it is the folder Descant in your music folder.",
                # Clients leave ${HOME} in a default as it is, so start.py finds the usual folder.
                "default": "",
            }
        },
        "tools": [
            {"name": tool.name, "description": re.split(r"(?<=\.)\s|\n", tool.description)[0]}
            for tool in all_tools(tutorial=False)
        ],
        "prompts_generated": True,
    }


def icon() -> bytes:
    """A small piano roll: a tune, and a descant above it."""
    # Pillow draws no smooth edges, so it is drawn large and reduced.
    picture = Image.new("RGBA", (2048, 2048))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((64, 64, 1984, 1984), 420, "#20304f")
    for colour, tops in (("#ffc857", (720, 400, 560)), ("#7fb7e6", (1440, 1120, 1280))):
        for left, top in zip((320, 800, 1280), tops, strict=True):
            pen.rounded_rectangle((left, top, left + 448, top + 208), 104, colour)
    png = io.BytesIO()
    picture.reduce(4).save(png, "PNG")
    return png.getvalue()


def build(folder: Path) -> Path:
    server = server_files()
    home = folder_for(server)
    files: dict[str, str | bytes] = {
        "manifest.json": json.dumps(manifest(f"{home}/start.py"), indent=2),
        "pyproject.toml": project_file({target: pins_for(target) for target in TARGETS}),
        "icon.png": icon(),
        **{f"{home}/{name}": data for name, data in server.items()},
    }
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"descant-{PROJECT['version']}.mcpb"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, data in files.items():
            bundle.writestr(name, data)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build Descant's MCP bundle.")
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "dist")
    print(build(parser.parse_args().folder))
