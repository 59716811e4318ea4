"""Runs every benchmark, and fails if any misses a goal."""

import subprocess
import sys
from pathlib import Path

_BENCHMARKS = (
    "build",
    "limits",
    "largest",
    "editor",
    "roll",
    "growth",
    "assistant",
    "merging",
    "rebuilding",
    "band",
    "guide",
)


def main() -> int:
    missed = []
    for name in _BENCHMARKS:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode:
            missed.append(name)
    print(f"\nMissed a goal: {', '.join(missed)}" if missed else "\nEvery goal was met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
