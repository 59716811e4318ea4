"""Plays a range of seeds, on new songs or in turn on the given projects, and prints the counts."""

import os
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import chdir
from pathlib import Path

from support.sessions.drawn_over import DrawnSession
from support.sessions.session import Session


def main(first, last, projects):
    tally = Counter()
    for seed in range(first, last):
        project = projects[seed % len(projects)] if projects else None
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ["DESCANT_CONFIG"] = str(Path(folder, "config.toml"))
            try:
                marks = os.environ.get("DESCANT_MARKS")
                kinds = bool(marks), bool(os.environ.get("DESCANT_SIBLINGS"))
                session = DrawnSession(seed) if marks == "drawn" else Session(seed, project, *kinds)
                tally += session.play()
            except Exception as problem:
                tally["FAILED"] += 1
                if last - first == 1:
                    traceback.print_exc()
                print(f"seed {seed}: {problem!r:.200}", flush=True)
        tally["sessions"] += 1
    for what, times in sorted(tally.items()):
        print(f"{times:8,} {what}")
    return 1 if tally["FAILED"] else 0


sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), [Path(p).resolve() for p in sys.argv[3:]]))
