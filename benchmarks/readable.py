"""Imports real files, and measures how their text reads: ties, groups, quotes, lines and widths.

It asks only what every release can answer, so `PYTHONPATH` may name an older source.
"""

import argparse
import random
import re
import statistics
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from measure import meets

from descant.actions.config import Config
from descant.actions.import_song import as_notation
from descant.language.analysis import analyse
from descant.score.model import Note, Score
from descant.source.diagnostics import DescantError
from descant.source.display import width

_SUFFIXES = ".svp .ust .ustx .mid .kar .mxl .musicxml .xml .vsqx .vpr .abc"
_MOST_TIES = 2
_ROW = re.compile(r"(?P<label>[^:\[#]+): +(?P<body>.*)")
_NOT_RHYTHM = re.compile(r'\{[^{}]*\}|="(?:[^"\\]|\\.)*"|=[^\s()|]+')
_ITEM = re.compile(r"\||(?<![^\s(])(?:~?[A-G][#b]*-?\d|-|r)(?=[\s():]|$)")
_SHARE_GROUP = re.compile(r"\([^()]*:[^()]*\)")
_UNSPACED = re.compile("[ぁ-ー\u3400-\u9fff]")
_GOES_ON = re.compile("'?[-+っッんン]")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER", help="folders or files")
    parser.add_argument("--sample", type=int, metavar="N", help="N files of each, at random")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    return parser.parse_args()


class Tally:
    """Counts over the texts of some imports."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.widths: list[int] = []

    def add(self, text: str) -> None:
        score = analyse(text).score
        names = {voice.name for voice in score.voices}
        opens_bar = dict.fromkeys(names, True)
        self.counts["files"] += 1
        self.counts["languages"] += len(re.findall("language[=:]|latin=", text))
        for line in text.splitlines():
            row = _ROW.fullmatch(line)
            label, body = (row["label"], row["body"]) if row else ("", "")
            if line.startswith("["):
                opens_bar = dict.fromkeys(names, True)
            elif label.endswith("lyrics"):
                self.counts["lyrics"] += 1
                self.counts["quoted"] += '"' in body
                self.widths.append(width(line))
            elif (name := label.partition("@")[0]) in names and not body.startswith("follow"):
                opens_bar[name] = self._add_notes(body, opens_bar[name] or "@" in label)
                self.widths.append(width(line))
        self.counts.update(_line_breaks(score, text))

    def _add_notes(self, body: str, opens_bar: bool) -> bool:
        """Count a line of notes, and say whether it ends at a bar line."""
        rhythm = _NOT_RHYTHM.sub("", body)
        self.counts["characters"] += len(body)
        self.counts["shares"] += len(_SHARE_GROUP.findall(rhythm))
        for item in _ITEM.findall(rhythm):
            self.counts["ties"] += item == "-" and not opens_bar
            self.counts["notes"] += item not in "-r|"
            opens_bar = item == "|"
        return opens_bar

    def rate(self, what: str, of: str) -> float:
        return 100 * self.counts[what] / max(self.counts[of], 1)

    def show(self, title: str) -> None:
        counts, widths = self.counts, sorted(self.widths) or [0]
        figures = {
            "Ties inside a bar, for 100 notes": self.rate("ties", "notes"),
            "Groups with shares, for 100 notes": self.rate("shares", "notes"),
            "Marks of a language, for 100 notes": self.rate("languages", "notes"),
            "Characters for a note": self.rate("characters", "notes") / 100,
            "Lines of lyrics with quotes, in percent": self.rate("quoted", "lyrics"),
            "Breaks inside a word, in percent": self.rate("in a word", "breaks"),
            "Breaks in kana or characters with no pause, in percent": self.rate("hasty", "breaks"),
            "Median width of a line": statistics.median(widths),
            "Lines wider than 100, in percent": 100 * sum(at > 100 for at in widths) / len(widths),
            "Widest line": widths[-1],
        }
        print(f"\n{title}: {counts['files']} files, {counts['notes']:,} written notes")
        for name, figure in figures.items():
            print(f"    {name:58}{figure:8.1f}")


def _line_breaks(score: Score, text: str) -> Iterator[str]:
    """`breaks` for each change of `lyrics:` line in a voice, and the name of any fault in it."""
    line_ends = list(accumulate(map(len, text.splitlines(keepends=True))))
    seen = set()
    for voice in score.voices:
        usual = statistics.median([note.end - note.onset for note in voice.notes] or [0])
        worded = [(note, note.lyric_span.start) for note in voice.notes if note.lyric_span]
        for (last, old), (note, new) in pairwise(worded):
            if bisect_right(line_ends, old) == bisect_right(line_ends, new) or new in seen:
                continue
            seen.add(new)
            yield "breaks"
            if _GOES_ON.match(note.lyric):
                yield "in a word"
            elif _is_hasty(last, note) and note.onset - last.onset < 2 * usual:
                yield "hasty"


def _is_hasty(last: Note, note: Note) -> bool:
    """Whether kana or a character follows the last syllable with no rest or breath between."""
    is_unspaced = _UNSPACED.search(note.lyric) and (
        _UNSPACED.search(last.lyric) or last.lyric == "-"
    )
    return bool(is_unspaced) and last.end == note.onset


def main() -> int:
    asked = _arguments()
    goals = []
    for path in asked.paths:
        found = path.rglob("*") if path.is_dir() else [path]
        files = sorted(each for each in found if each.suffix.lower() in _SUFFIXES.split())
        random.Random(asked.seed).shuffle(files)
        tally = Tally()
        for file in files[: asked.sample]:
            try:
                tally.add(as_notation(file, Config()).text)
            except DescantError as problem:
                print(f"not imported: {file}: {problem}")
        tally.show(str(path))
        goals.append(meets("Ties inside a bar", tally.rate("ties", "notes"), _MOST_TIES))
    return 0 if all(goals) else 1


if __name__ == "__main__":
    sys.exit(main())
