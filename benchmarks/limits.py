"""How soon `descant build` refuses a song that is past a limit, and in how much memory."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import tunes
from measure import DESCANT, compile_bytecode, meets, process_cost

_DOUBLING = "".join(f"phrase p{n + 1}: $p{n} $p{n} $p{n} $p{n}\n" for n in range(14))
_SIXTEENTHS = "lead: " + "(C4 D4 E4 F4) " * 4 + "|\n"


def _unlike_lines(label: str, items: list[str], between: str, size: int) -> str:
    """Write lines of 16 items that all differ, so that none is read from the parser's cache."""
    dice = random.Random(0)
    lines = (f"{label}: {between.join(dice.choices(items, k=16))} |\n" for _ in range(size))
    return "".join(lines)


def _songs() -> dict[str, str]:
    long_tune = tunes.as_song(tunes.tune(50_000))
    sung = [f"{letter}4:.25=la{{vibrato=1}}" for letter in "CDEFGAB"]
    return {
        "6 MB of text": "# words\n" * 800_000,
        "200,001 notes written out": tunes.as_song(tunes.tune(200_001)),
        "200,016 notes in 12,501 bars": _SIXTEENTHS * 12_501,
        "200,001 notes on one line": "lead: " + "C4:.25 " * 200_001,
        "2,500,000 notes on one line": "lead: " + "1 " * 2_500_000,
        "2,500,000 rests on one line": "lead: " + "r " * 2_500_000,
        "200,016 notes with options": _unlike_lines("lead", sung, " ", 12_501),
        "200,000 bars of chords": _unlike_lines("chords", list("CDEFGAB"), " | ", 12_500),
        "110,000 notes written out, played twice": tunes.as_song(tunes.tune(110_000)).replace(
            "]", "] x2"
        ),
        "notes through repeats": "[A] x13000\n" + _SIXTEENTHS,
        "notes through copies": "[A]\n" + _SIXTEENTHS * 100 + "[A]\n" * 200,
        "1,300,000 copies": "[A]\nlead: C4\n" + "[A]\n" * 1_300_000,
        "290,000 sections": "".join(f"[S{number}]\nbars: 1\n" for number in range(290_000)),
        "notes through phrases": f"phrase p0: C4 D4\n{_DOUBLING}lead: $p14\n",
        "20,001 bars written out": "lead: C4:4 |\n" * 20_001,
        "20,001 bars with no bar lines": "lead: C4 D4 E4 F4\n" * 20_001,
        "one note of 10^9 beats": "lead: C4:1000000000\n",
        "x999999": "[A] x999999\nlead: C4\n",
        "x999999 after 50,000 notes": long_tune + "[Part 1] x999999\n",
        "17 levels of groups": "lead: " + "(" * 17 + "C4" + ")" * 17,
        "1,000,000 levels of groups": "lead: " + "(" * 10**6 + "C4" + ")" * 10**6,
        "a phrase that uses itself": "phrase a: C4 $a\nlead: $a\n",
        "4 MB of prose": "This is not a song at all, only words.\n" * 100_000,
    }


def _write_songs(folder: Path) -> None:
    for number, (what, text) in enumerate(_songs().items()):
        (folder / f"{number:02} {what}.song").write_text(text)


def main() -> int:
    compile_bytecode()
    results = []
    with tempfile.TemporaryDirectory() as name:
        # Apart, since a command's memory is counted from that of the process that starts it.
        subprocess.run([sys.executable, __file__, name], check=True)
        most_megabytes = 0.0
        for song in sorted(Path(name).glob("*.song")):
            cost = process_cost([DESCANT, "build", song], song.parent, status=1)
            what = song.stem.partition(" ")[2]
            results.append(meets(f"{what}, seconds", cost.processor_seconds, 5))
            most_megabytes = max(most_megabytes, cost.megabytes)
    results.append(meets("the most memory, MB", most_megabytes, 500))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(_write_songs(Path(sys.argv[1])) if sys.argv[1:] else main())
