"""From saving a one-line edit of 5,000 notes until `build --watch` has written the project."""

import json
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import count
from pathlib import Path

import tunes
from measure import DESCANT, Cost, compile_bytecode, medians, process_cost, show_costs

from descant.host import files

_AIM = 5


class Watched:
    def __init__(self, song: Path, text: str) -> None:
        self.project = song.with_suffix(".svp")
        self._song, self._lines = song, text.split("\n")
        self._dice, self._edits = random.Random(1), count()
        song.write_text(text)
        command = [DESCANT, "build", "--watch", song]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.process.stdout.readline()

    def edit(self) -> Cost:
        """A word and a pitch in turn, anywhere in the song and at any moment of the polling."""
        label, old, new = ("lead:", "G4", "A4") if next(self._edits) % 2 else ("lyrics:", " ", " s")
        rows = [n for n, line in enumerate(self._lines) if line.startswith(label) and old in line]
        row = self._dice.choice(rows)
        self._lines[row] = self._lines[row].replace(old, new, 1)
        time.sleep(self._dice.uniform(0.05, 0.1))
        started = time.perf_counter()
        self._song.write_text("\n".join(self._lines))
        assert self.process.stdout.readline().startswith((b"Wrote", b"Updated"))
        return Cost(time.perf_counter() - started)

    def tune(self) -> None:
        project = json.loads(self.project.read_bytes())
        points = [x for step in range(20_000) for x in (step * 70_560_000, step % 50 + 0.25)]
        project["tracks"][0]["mainGroup"]["parameters"]["pitchDelta"]["points"] = points
        self.project.write_text(json.dumps(project))


def _saving(path: Path, data: bytes) -> Cost:
    started = time.perf_counter()
    files.save(path, data)
    return Cost(time.perf_counter() - started)


def main() -> int:
    compile_bytecode()
    tune = tunes.tune(5_000)
    with tempfile.TemporaryDirectory() as name:
        Path(name, "a.abc").write_text(tunes.as_abc(tune))
        plain, tuned = (Watched(Path(name, f"{stem}.song"), tunes.as_song(tune)) for stem in "ab")
        try:
            tuned.tune()
            jobs = {
                "abc2midi": partial(process_cost, ["abc2midi", "a.abc", "-o", "a.mid"], Path(name)),
                "save to project": plain.edit,
                "save to a tuned project": tuned.edit,
                "writing and syncing the bytes alone": partial(
                    _saving, Path(name, "c.svp"), plain.project.read_bytes()
                ),
            }
            costs = medians(jobs, rounds=20)
        finally:
            for watched in (plain, tuned):
                watched.process.terminate()
                watched.process.communicate()
    show_costs(costs)
    ratio = costs["save to project"].seconds / costs["abc2midi"].seconds
    print(f"\n{ratio:.1f} times abc2midi; the aim is {_AIM}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
