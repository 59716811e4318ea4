"""Writes real scores as MIDI in each of `import_checks.conventions`, and judges their imports.

Few real MIDI files with lyrics are free to use, and none says what is right. A score does.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from import_checks.conventions import CONVENTIONS, midi_file
from import_checks.expected import ExpectedVoice, Reading
from import_checks.readers import reading_of
from import_checks.verdicts import Outcome, meets_goals, verdict_on

_MOST_VOICES = 8
# In beats. MIDI's timing is rounded, and a slight gap is closed.
_TOLERANCE, _END_TOLERANCE = 0.13, 0.26


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER", help="folders of scores")
    parser.add_argument("--sample", type=int, default=100, metavar="N", help="take N scores")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--convention", action="append", choices=list(CONVENTIONS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the MIDI files there")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "descant-read"))
    return parser.parse_args()


def _as_written(reading: Reading, voices: int | None) -> Reading | None:
    """Return what a MIDI file with so many of a score's voices must sing, if it has them."""
    kept = []
    for voice in reading.voices[: voices or _MOST_VOICES]:
        notes = [
            note._replace(bar="", graces=(), other_ends=(), is_optional=False)
            for note in voice.notes
            if note.syllable or not note.is_optional
        ]
        kept.append(ExpectedVoice(voice.name, notes))
    if not any(note.syllable for note in kept[0].notes) or len(kept) < (voices or 1):
        return None
    if voices is None:
        kept = [voice for voice in kept if any(note.syllable for note in voice.notes)]
    return Reading(kept, reading.language, (), _TOLERANCE, _END_TOLERANCE)


def main() -> int:
    asked = _arguments()
    found = (each for path in asked.paths for each in path.rglob("*"))
    scores = sorted(each for each in found if each.suffix in (".mxl", ".xml", ".musicxml"))
    random.Random(asked.seed).shuffle(scores)
    outcomes: dict[str, Counter[Outcome]] = {n: Counter() for n in asked.convention or CONVENTIONS}
    taken = 0
    with tempfile.TemporaryDirectory() as scratch:
        for score in scores:
            reading = reading_of(score, asked.cache)
            if reading is None or not reading.has_words or reading.in_seconds:
                continue
            for name, counts in outcomes.items():
                write, voices = CONVENTIONS[name]
                if expected := _as_written(reading, voices):
                    path = Path(asked.keep or scratch, f"{score.stem}, {name}.mid")
                    path.write_bytes(midi_file(write(expected.voices)))
                    verdict = verdict_on(path, expected)
                    counts[verdict.outcome] += 1
                    for cause, (fault, *more) in verdict.causes.items():
                        told = " (noticed)" if cause in verdict.noticed else ""
                        where = f"x{len(more) + 1}{told}, bar {fault.bar}"
                        print(f"{path.stem}: {cause} {where}: {fault.detail}", flush=True)
            if (taken := taken + 1) == asked.sample:
                break
    print(f"\n{'':20}{'right':>10}{'noticed':>10}{'silent':>10}{'refused':>10}")
    for name, counts in outcomes.items():
        print(f"{name:20}" + "".join(f"{counts[outcome]:10}" for outcome in Outcome))
    every = sum(outcomes.values(), Counter())
    if not every:
        raise SystemExit("no score there has sung words")
    return 0 if meets_goals(every) else 1


if __name__ == "__main__":
    sys.exit(main())
