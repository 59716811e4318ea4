"""Times whole processes, and prints results beside their goals."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

DESCANT = str(Path(sys.executable).with_name("descant"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0.0
    # Unlike `seconds`, these are not lengthened by other work on the machine.
    processor_seconds: float = 0.0


def compile_bytecode() -> None:
    """An installed package has its bytecode, as the peers do; a checkout may not."""
    compileall.compile_dir(Path(__file__).parents[1] / "server", quiet=1)


def process_cost(command: Sequence[str | Path], folder: Path, status: int = 0) -> Cost:
    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, ended, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(ended)
    if process.returncode != status:
        raise SystemExit(f"{command} ended with {process.returncode}, not {status}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, megabytes, usage.ru_utime + usage.ru_stime)


def medians(jobs: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """The jobs take turns, so that a busy moment costs them all alike. The first round warms up."""
    runs = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Cost(
            statistics.median(run[name].seconds for run in runs),
            max(run[name].megabytes for run in runs),
        )
        for name in jobs
    }


def show_costs(costs: Mapping[str, Cost]) -> None:
    for name, cost in costs.items():
        memory = f"{cost.megabytes:7.0f} MB" if cost.megabytes else ""
        print(f"{name:44}{cost.seconds * 1000:10.1f} ms{memory}", flush=True)


def meets(goal: str, value: float, limit: float) -> bool:
    verdict = "met" if value <= limit else "MISSED"
    print(f"{goal:44}{value:10.2f}    at most {limit:g}: {verdict}", flush=True)
    return value <= limit
