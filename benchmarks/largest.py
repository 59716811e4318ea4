"""Input that is just within each limit of a song or a project, under caps on memory and time."""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import DESCANT, compile_bytecode, process_cost, show_costs

_CAP_BYTES = 2 * 2**30
_CAP_SECONDS = 60
_SONGS = {
    "200,000 notes": ("lead: " + "(C4 D4 E4 F4) " * 4 + "|\n", 12_500),
    "20,000 bars": ("chords: C |\nlead: C4:4 |\nlead.pitch: 0:2 9:2\n", 20_000),
    "256 voices": ('voice v{0}: "Mai"\nv{0}: ' + "C4 D4 E4 F4 | " * 195 + "\n", 256),
    "5 MB of text": ("# words\n" * 650_000 + "lead: C4\n", 1),
}


def _write_projects(folder: Path) -> None:
    import descant

    project = json.loads(descant.compile_text("lead: " + "C4:.25 " * 1000))
    track = project["tracks"][0]
    group, reference = track["mainGroup"], track["mainRef"]
    placed = track | {
        "mainGroup": group | {"uuid": "main", "notes": []},
        "groups": [reference | {"blickOffset": n * 250 * 705_600_000} for n in range(1000)],
    }
    shared = project | {"library": [group], "tracks": [placed]}
    (folder / "placed.svp").write_text(json.dumps(shared))
    points = [x for n in range(5_300_000) for x in (n * 100_000, n % 50 + 0.1234)]
    group["parameters"]["pitchDelta"]["points"] = points
    (folder / "drawn.svp").write_text(json.dumps(project))


def _edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text().replace(old, new, 1))


def main() -> int:
    compile_bytecode()
    # Each command inherits these, and ends the benchmark if it passes one.
    resource.setrlimit(resource.RLIMIT_AS, (_CAP_BYTES, _CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (_CAP_SECONDS, _CAP_SECONDS))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(what: str, *arguments: str) -> None:
            show_costs({what: process_cost([DESCANT, *arguments], folder)})

        for number, (what, (text, times)) in enumerate(_SONGS.items()):
            (folder / f"{number}.song").write_text("".join(map(text.format, range(times))))
            run(f"build {what}", "build", f"{number}.song")
        _edit(folder / "0.svp", '"detune": 0', '"detune": 5')
        _edit(folder / "0.song", "C4", "G4")
        run("rebuild 200,000 tuned notes", "build", "0.song")
        run("import 200,000 notes", "import", "0.svp", "-o", "back.song")
        # Apart, since a command's memory is counted from that of the process that starts it.
        subprocess.run([sys.executable, __file__, name], check=True)
        run("inspect 1,000,000 placed notes", "inspect", "placed.svp")
        run("import 120 MB of curve", "import", "drawn.svp")
        _edit(folder / "drawn.song", "C4", "E4")
        run("rebuild 120 MB of curve", "build", "drawn.song")
    return 0


if __name__ == "__main__":
    sys.exit(_write_projects(Path(sys.argv[1])) if sys.argv[1:] else main())
