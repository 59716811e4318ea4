"""Imports real files, and measures the form that is found: copies, section starts and choruses.

A file that marks its own sections is imported again with its marks hidden, and the two forms are
compared. A `.song` is built, and imported as a project, which has no marks. `PYTHONPATH` may name
an older source, with `--marks` for a file that keeps the marks of the first run for the second.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

import descant
from descant.formats.reading import SUFFIXES, read_music
from descant.language.analysis import analyse
from descant.lyrics.languages import section_pattern
from descant.notate.song import notate
from descant.score.imported import ImportedMusic
from descant.score.model import Score
from descant.source.diagnostics import DescantError
from descant.svp.document import load
from descant.svp.importing import music_in

_CHORUS = re.compile(
    rf"(?!.*(?:{section_pattern('prechorus')})).*(?:{section_pattern('chorus')})", re.I
)

# Each section's first bar and name.
Marks = list[tuple[int, str]]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--sample", type=int, metavar="N", help="N files of each, at random")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--marks", type=Path, metavar="FILE")
    return parser.parse_args()


def _read(file: Path) -> tuple[ImportedMusic, Marks]:
    """A file's music and its own marks."""
    if file.suffix == ".song":
        text = file.read_text(encoding="utf-8")
        return music_in(json.loads(descant.compile_text(text)), ""), _marks_of(analyse(text).score)
    if file.suffix == ".svp":
        return music_in(load(file.read_bytes()), ""), []
    music = read_music(file.read_bytes(), file.name)
    # An ending is part of a section, and only the reader calls a repeat a refrain.
    names = ["", *(each.name for each in music.sections)]
    return music, [
        (mark.bar, mark.name.replace("Refrain", ""))
        for mark, before in zip(music.sections, names, strict=False)
        if not (mark.name or before).startswith("Ending")
    ]


def _marks_of(score: Score) -> Marks:
    return [(section.first_bar, section.name) for section in score.sections]


def _sung_bars(score: Score) -> list[int]:
    bars = score.bars()
    return sorted({bars.at(note.onset) for voice in score.voices for note in voice.notes})


def _copies(text: str) -> Counter[str]:
    score = analyse(text).score
    notes = [note for voice in score.voices for note in voice.notes]
    written = len({note.span for note in notes})
    return Counter(files=1, notes=len(notes), copied=len(notes) - written, characters=len(text))


def _agreement(score: Score, marks: Marks) -> Counter[str]:
    """How a score's sections agree with a file's marks, from its first sung bar to its last."""
    sung, found = _sung_bars(score), _marks_of(score)
    if len(marks) < 2 or not sung:
        return Counter()
    ours, theirs = (
        {bar for bar, _ in each if sung[0] + 1 < bar < sung[-1]} for each in (found, marks)
    )
    counts = Counter(marked=1, starts=len(ours), true_starts=len(theirs), agreed=len(ours & theirs))
    if any(_CHORUS.match(name) for _, name in marks):
        called, true = ({bar for bar in sung if _is_chorus(each, bar)} for each in (found, marks))
        counts.update(called=len(called), chorus=len(true), rightly_called=len(called & true))
    return counts


def _is_chorus(marks: Marks, bar: int) -> bool:
    _, name = max((mark for mark in marks if mark[0] <= bar), default=(0, ""))
    return bool(_CHORUS.match(name))


def _show(title: Path, counts: Counter[str]) -> None:
    print(f"\n{title}: {counts['files']} files, {counts['marked']} with marks")
    for name, part, whole, scale in (
        ("Notes that are copied or follow, in percent", "copied", "notes", 100),
        ("Characters of text for a sung note", "characters", "notes", 1),
        ("Marked starts that are found, in percent", "agreed", "true_starts", 100),
        ("Found starts that are marked, in percent", "agreed", "starts", 100),
        (
            "Bars of a marked chorus that are called one, in percent",
            "rightly_called",
            "chorus",
            100,
        ),
        ("Bars called a chorus that are marked so, in percent", "rightly_called", "called", 100),
    ):
        if counts[whole]:
            print(f"    {name:58}{scale * counts[part] / counts[whole]:8.1f}")


def main() -> int:
    asked = _arguments()
    kept = json.loads(asked.marks.read_text()) if asked.marks and asked.marks.exists() else {}
    for path in asked.paths:
        suffixes = (*SUFFIXES, ".svp", ".song")
        files = sorted(each for each in path.rglob("*") if each.suffix.lower() in suffixes)
        random.Random(asked.seed).shuffle(files)
        counts: Counter[str] = Counter()
        for file in files[: asked.sample]:
            try:
                music, marks = _read(file)
                text = notate(music).text
                hidden = notate(music._replace(sections=())).text if music.sections else text
            except DescantError as problem:
                print(f"not imported: {file}: {problem}")
                continue
            marks = [(bar, name) for bar, name in kept.setdefault(str(file), marks)]
            counts += _copies(text) + _agreement(analyse(hidden).score, marks)
        _show(path, counts)
    if asked.marks:
        asked.marks.write_text(json.dumps(kept))
    return 0


if __name__ == "__main__":
    sys.exit(main())
