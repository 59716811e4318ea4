"""Builds the VS Code extension for each system: `uv run bundle/vsix.py` writes them in dist/.

Each carries Descant's wheel, its libraries' versions and that system's uv, in `carried/`. With
those, editors/vscode/src/setup/ makes a private environment.
"""

import argparse
import hashlib
import json
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from contents import (
    FIRST_UNTRIED_PYTHON,
    OLDEST_MACOS,
    PROJECT,
    PYTHONS,
    ROOT,
    TARGETS,
    WHEELS_ONLY,
    pins_for,
    requirements,
    wheel,
)

from descant.source.extras import EXTRAS

EXTENSION = ROOT / "editors" / "vscode"
# The extension reads this version's messages, to say why a set-up failed.
UV = "0.14.0"
# onnxruntime has no wheel for an older one.
OLDEST_MACOS_FOR_EXTRAS = "13.0"


class System(NamedTuple):
    # The platforms of uv itself and of the libraries, as uv names them.
    uv: str
    libraries: str
    # The end of a request for a Python that those libraries suit.
    python: str
    # The extras that would need a compiler there.
    lacks: tuple[str, ...] = ()


# By VS Code's name for each.
SYSTEMS = {
    "win32-x64": System("x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc", "windows-x86_64-none"),
    # Windows 11 on Arm runs Intel's programs, and only those have wheels for every extra.
    "win32-arm64": System(
        "aarch64-pc-windows-msvc", "x86_64-pc-windows-msvc", "windows-x86_64-none"
    ),
    "darwin-x64": System(
        "x86_64-apple-darwin", "x86_64-apple-darwin", "macos-x86_64-none", lacks=("formats",)
    ),
    "darwin-arm64": System("aarch64-apple-darwin", "aarch64-apple-darwin", "macos-aarch64-none"),
    "linux-x64": System("x86_64-manylinux_2_28", "x86_64-manylinux_2_28", "linux-x86_64-gnu"),
    "linux-arm64": System("aarch64-manylinux_2_28", "aarch64-manylinux_2_28", "linux-aarch64-gnu"),
}


def this_system() -> str:
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    return f"{sys.platform}-{'arm64' if is_arm else 'x64'}"


def extras_of(system: System) -> list[str]:
    return [name for name in EXTRAS if name not in system.lacks]


def pins_files(system: System) -> dict[str, str]:
    """A version of each library for each Python: without extras, and for any choice of them."""
    optional = PROJECT["optional-dependencies"]
    extras = [each for name in extras_of(system) for each in optional[name]]

    def pins(wanted: list[str], macos: str) -> str:
        return "".join(
            f"{pin}; python_version == '{target.python}'\n"
            for target in TARGETS
            if target.platform == system.libraries
            for pin in pins_for(target, wanted, macos)
        )

    return {
        "pins.txt": pins(requirements(), OLDEST_MACOS),
        "pins-with-extras.txt": pins([*requirements(), *extras], OLDEST_MACOS_FOR_EXTRAS),
    }


def add_uv(system: System, carried: Path) -> str:
    """Take uv and its licences from its own wheel, and give the program's name."""
    name = "uv.exe" if "windows" in system.uv else "uv"
    with tempfile.TemporaryDirectory() as scratch:
        command = ["uv", "pip", "install", "--quiet", "--only-binary=:all:", "--link-mode=copy"]
        command += ["--python", sys.executable, "--python-platform", system.uv]
        subprocess.run([*command, "--target", scratch, f"uv=={UV}"], check=True)
        shutil.copy(next(Path(scratch).glob(f"*/{name}")), carried)
        shutil.copytree(Path(scratch, f"uv-{UV}.dist-info", "licenses"), carried / "uv-licences")
    return name


def fill(carried: Path, system: System, wheel_name: str, files: dict[str, bytes]) -> None:
    """Write what the extension carries. src/setup/carried.ts describes carried.json."""
    carried.mkdir()
    with zipfile.ZipFile(carried / wheel_name, "w", zipfile.ZIP_DEFLATED) as copy:
        for name, data in files.items():
            copy.writestr(name, data)
    pins = pins_files(system)
    for name, text in pins.items():
        (carried / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "bundle" / "finish_setup.py", carried)
    description = {
        "build": hashlib.sha256(repr((sorted(files.items()), pins)).encode()).hexdigest()[:16],
        "uv": add_uv(system, carried),
        "python": f"cpython->={PYTHONS[0]},<{FIRST_UNTRIED_PYTHON}-{system.python}",
        "wheel": wheel_name,
        "install": [*WHEELS_ONLY, *requirements()],
        "extras": {name: EXTRAS[name]._asdict() for name in extras_of(system)},
    }
    (carried / "carried.json").write_text(json.dumps(description, indent=2), encoding="utf-8")


def run(program: str, *arguments: str | Path, folder: Path = EXTENSION) -> str:
    # On Windows, npm is a script that only `which` finds.
    found = shutil.which(program) or sys.exit(f"This needs Node.js 20, and {program} is missing.")
    return subprocess.check_output([found, *arguments], cwd=folder, encoding="utf-8")


def vsce(*arguments: str | Path, folder: Path = EXTENSION) -> str:
    script = EXTENSION / "node_modules" / "@vscode" / "vsce" / "vsce"
    return run("node", script, *arguments, "--no-dependencies", folder=folder)


def copy_extension(folder: Path) -> None:
    """Build the extension, and copy what is packaged of it, with room for `carried/`."""
    if not (EXTENSION / "node_modules").exists():
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
    run("npm", "run", "build")
    for name in vsce("ls").splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(EXTENSION / name, folder / name)
    manifest = json.loads((folder / "package.json").read_bytes())
    manifest["files"].append("carried/**")
    (folder / "package.json").write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def build(names: list[str], output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    wheel_name, files = wheel()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        copy_extension(folder)
        for name in names:
            fill(folder / "carried", SYSTEMS[name], wheel_name, files)
            path = output.absolute() / f"descant-{PROJECT['version']}-{name}.vsix"
            options = ["--target", name, "--allow-missing-repository", "--out", str(path)]
            vsce("package", *options, folder=folder)
            shutil.rmtree(folder / "carried")
            print(path, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build Descant's VS Code extension.")
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "dist")
    parser.add_argument("--system", choices=["this", *SYSTEMS], help="only one, and not all six")
    options = parser.parse_args()
    chosen = this_system() if options.system == "this" else options.system
    build([chosen] if chosen else list(SYSTEMS), options.folder)
