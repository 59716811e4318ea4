"""Imports and compiles real files, and compares each with an independent reading of it.

`import_checks` has the steps. The goal is that 95% of the files are right, and that none is wrong
without a notice that names the place.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from import_checks.readers import READERS, reading_of
from import_checks.verdicts import Outcome, Verdict, meets_goals, verdict_on


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER", help="folders or files")
    parser.add_argument("--sample", type=int, metavar="N", help="judge N files, chosen at random")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--suffix", action="append", help="judge only these, such as .mxl")
    parser.add_argument("--faults", type=int, default=1, metavar="N", help="show N of each cause")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "descant-read"))
    return parser.parse_args()


def _files(paths: list[Path], suffixes: list[str]) -> list[Path]:
    found = (each for path in paths for each in (path.rglob("*") if path.is_dir() else [path]))
    return sorted(each for each in found if each.suffix.lower() in suffixes)


def _show(path: Path, verdict: Verdict, most: int) -> None:
    print(f"{verdict.outcome.value}: {path}")
    for cause, faults in verdict.causes.items():
        told = " (noticed)" if cause in verdict.noticed else ""
        for fault in faults[:most]:
            print(f"    {cause} x{len(faults)}{told}, bar {fault.bar}: {fault.detail}", flush=True)


def main() -> int:
    asked = _arguments()
    files = _files(asked.paths, asked.suffix or list(READERS))
    if asked.sample:
        random.Random(asked.seed).shuffle(files)
    outcomes: Counter[Outcome] = Counter()
    causes: Counter[str] = Counter()
    by_folder: dict[Path, Counter[Outcome]] = {folder: Counter() for folder in asked.paths}
    for path in files:
        if outcomes.total() == asked.sample:
            break
        reading = reading_of(path, asked.cache)
        if reading is None or not reading.has_words:
            continue
        verdict = verdict_on(path, reading)
        outcomes[verdict.outcome] += 1
        by_folder[next(filter(path.is_relative_to, by_folder))][verdict.outcome] += 1
        causes.update(verdict.causes.keys())
        if verdict.outcome is not Outcome.RIGHT:
            _show(path, verdict, asked.faults)
    if not (total := outcomes.total()):
        raise SystemExit("no file there has sung words and an independent reader")
    print(f"\n{'':30}{'right':>10}{'noticed':>10}{'silent':>10}{'refused':>10}")
    for folder, counts in by_folder.items():
        print(f"{str(folder)[-30:]:30}" + "".join(f"{counts[each]:10}" for each in Outcome))
    print(f"\n{total} files with sung words")
    for outcome in Outcome:
        print(f"{outcome.value:44}{outcomes[outcome]:10}{outcomes[outcome] / total:8.1%}")
    for cause, count in causes.most_common():
        print(f"    {cause:40}{count:10}")
    return 0 if meets_goals(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
