"""Rebuilding real projects after an edit, beside `import lark`; and how `pull` and `diff` grow.

Takes the projects as arguments. With none, it takes those in `../shared/svp`, or a generated one.
"""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from assistant import tuned_project
from measure import DESCANT, Cost, compile_bytecode, medians, meets, process_cost, show_costs

_BEAT = 705_600_000
_LARK = [sys.executable, "-c", "import lark"]
_A_PITCH = re.compile(r"(?m)^(?!voice|key|audio|title)(\S+: .*?)\b([A-G][#b]?)([2-6])\b")


def _sections(text: str) -> list[str]:
    return re.split(r"(?m)^(?=\[)", text)


def _with_the_last_twice(text: str) -> str:
    heading, _, lines = _sections(text)[-1].partition("]")
    # The empty bars make room for a pickup.
    return f"{text}\n[Break]\nbars: 2\n{heading} again]{lines}"


_EDITS: dict[str, Callable[[str], str]] = {
    "a pitch": lambda text: _A_PITCH.sub(r"\g<1>\g<2>1", text, count=1),
    "transposed": lambda text: f"transpose: 1\n{text}",
    "an intro": lambda text: text.replace("\n[", "\n[Count-in]\nbars: 4\n[", 1),
    "a copy": _with_the_last_twice,
}


def _rebuilt(start: Path, edit: Callable[[str], str]) -> Cost:
    """In a copy of the folder, where the program has saved the project since the import."""
    folder = start.with_name("edited")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(start, folder)
    song, project = folder / "a.song", folder / "a.svp"
    song.write_text(edit(song.read_text(encoding="utf-8")), encoding="utf-8")
    project.write_bytes(before := b" " + project.read_bytes())
    cost = process_cost([DESCANT, "build", "a.song"], folder)
    if project.read_bytes() == before:
        raise SystemExit("the edit did not reach the project")
    return cost


def _imported(data: bytes, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "a.svp").write_bytes(data)
    process_cost([DESCANT, "import", "a.svp"], folder)
    return folder


def _rebuilding(name: str, data: bytes, scratch: Path) -> bool:
    start = _imported(data, scratch / "imported")
    jobs: dict[str, Callable[[], Cost]] = {"import lark": partial(process_cost, _LARK, scratch)}
    jobs |= {what: partial(_rebuilt, start, edit) for what, edit in _EDITS.items()}
    peer, *costs = (cost.seconds for cost in medians(jobs, rounds=11).values())
    ratios = ", ".join(
        f"{what} {cost / peer:.2f}" for what, cost in zip(_EDITS, costs, strict=True)
    )
    print(f"{name}: import lark {peer * 1000:.0f} ms; {ratios}")
    return meets("  the slowest edit / import lark", max(costs) / peer, 4)


def _changed_in_the_project(notes: int, folder: Path, last_onset: int | None = None) -> Path:
    """One section, in whose project every fourth note has another pitch."""
    folder.mkdir()
    items = [f"{'CDEFGAB'[number * number % 7]}4=w{number}" for number in range(notes)]
    lines = (f"lead: {' '.join(items[at : at + 8])}\n" for at in range(0, notes, 8))
    (folder / "a.song").write_text("".join(lines), encoding="utf-8")
    process_cost([DESCANT, "build", "a.song"], folder)
    project = json.loads((folder / "a.svp").read_bytes())
    held = project["tracks"][0]["mainGroup"]["notes"]
    for note in held[::4]:
        note["pitch"] += 1
    held[-1]["onset"] = last_onset or held[-1]["onset"]
    (folder / "a.svp").write_text(json.dumps(project), encoding="utf-8")
    return folder


def _growth(scratch: Path) -> list[bool]:
    commands = {"pull": ["pull", "a.song", "--dry-run"], "diff": ["diff", "a.song", "a.svp"]}
    folders = {size: _changed_in_the_project(size, scratch / str(size)) for size in (2560, 10240)}
    far = _changed_in_the_project(256, scratch / "far", 4_000_000 * _BEAT)
    jobs: dict[str, Callable[[], Cost]] = {}
    for name, command in commands.items():
        for size, folder in folders.items():
            jobs[f"{name}, {size:,} notes"] = partial(process_cost, [DESCANT, *command], folder)
    for name, command in (commands | {"import": ["import", "a.svp", "-o", "b.song"]}).items():
        jobs[f"{name}, refused"] = partial(process_cost, [DESCANT, *command], far, 1)
    costs = medians(jobs, rounds=3)
    show_costs(costs)
    seconds = {name: cost.seconds for name, cost in costs.items()}
    results = []
    for name in commands:
        growth = seconds[f"{name}, 10,240 notes"] / seconds[f"{name}, 2,560 notes"]
        refusal = seconds[f"{name}, refused"] / seconds["import, refused"]
        results += [meets(f"{name}, 4 times the notes", growth, 4.4)]
        results += [meets(f"{name} / import, past a limit", refusal, 1.5)]
    return results


def main() -> int:
    compile_bytecode()
    shared = Path(__file__).parents[2] / "shared" / "svp"
    paths = [*map(Path, sys.argv[1:])] or sorted(shared.glob("*.svp"))
    projects = {path.name: path.read_bytes() for path in paths} or {"generated": tuned_project()}
    with tempfile.TemporaryDirectory() as name:
        results = [_rebuilding(*project, Path(name)) for project in projects.items()]
        results += _growth(Path(name))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
