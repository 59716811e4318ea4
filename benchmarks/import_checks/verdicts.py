"""Sorts an import into right, wrong with a notice, wrong without one, and refused."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from measure import meets

from descant.source.diagnostics import DescantError
from import_checks.comparison import faults_of
from import_checks.expected import Fault, Reading
from import_checks.sung import sung_song

_OF_WORDS = r"\b(?:word|syllable|lyric|hyphen|verse|vowel|la\b)"
_OF_NOTES = r"left out|rest|short|voice|octave|pitch|semitone|tie|round|moved"
# What a remark must speak of to be a notice of each cause. Any other cause is one of words.
_TOPICS = {
    "a passage is missing, doubled or out of time": r"repeat|jump|meter|verse|left out",
    "a missing note": _OF_NOTES,
    "a wrong pitch": _OF_NOTES,
    "a wrong length": _OF_NOTES,
    "a note that no singer has": _OF_NOTES,
    "a voice that only doubles another": r"doubles",
    "a `la` inside a word": r"inside a word",
    "a lost voice": r"left out",
    "a wrong language": r"language.*(?:lacks|doubt)",
}
# These come with so many right imports that they warn of nothing.
_ROUTINE = re.compile(
    r"Grace notes|A grace|Left out as not sung|The lower notes|The words of .* shared|A shared"
    r"|Notes that only other verses|Verses with no words|.* is given a lyric of its own"
    r"|Trills, |Staccato and|Tremolo marks|A breath mark|Hyphens make one word|Some words seem"
)
_BARS = re.compile(r"\bbars? ((?:\w+(?:-\w+)?(?:, | and )?)+)")

_MOST_NOT_RIGHT = 5


class Outcome(Enum):
    RIGHT = "right"
    NOTICED = "wrong, with a notice that names the place"
    SILENT = "wrong, with no such notice"
    REFUSED = "refused"


class Verdict(NamedTuple):
    outcome: Outcome
    causes: Mapping[str, Sequence[Fault]]
    noticed: Collection[str] = ()


def verdict_on(path: Path, reading: Reading) -> Verdict:
    try:
        song = sung_song(path, reading.in_seconds)
    except DescantError as problem:
        return Verdict(Outcome.REFUSED, {"refused": [Fault("refused", "", str(problem))]})
    causes: dict[str, list[Fault]] = {}
    for fault in faults_of(song, reading):
        causes.setdefault(fault.cause, []).append(fault)
    noticed = [
        cause
        for cause, faults in causes.items()
        if all(any(_tells_of(remark, fault) for remark in song.remarks) for fault in faults)
    ]
    wrong = Outcome.NOTICED if len(noticed) == len(causes) else Outcome.SILENT
    return Verdict(wrong if causes else Outcome.RIGHT, causes, noticed)


def _tells_of(remark: str, fault: Fault) -> bool:
    """Tell whether a remark is on the fault's subject, and names its bar or one next to it."""
    if _ROUTINE.match(remark) or not re.search(_TOPICS.get(fault.cause, _OF_WORDS), remark, re.I):
        return False
    if not fault.bar:
        return True
    for listed in _BARS.findall(remark):
        cut_short = re.search(rf"{re.escape(listed)} more", remark)
        spans = re.findall(r"(\w+)(?:-(\w+))?", listed.replace(" and ", ", "))
        spans = spans[:-1] if cut_short else spans
        for first, last in spans:
            if _number(first) - 1 <= _number(fault.bar) <= _number(last or first) + 1:
                return True
        # A long list names its first bars, and counts the later ones.
        if cut_short and _number(fault.bar) > _number(spans[-1][0]):
            return True
    return False


def _number(bar: str) -> int:
    return int(re.sub(r"\D", "", bar) or 0)


def meets_goals(outcomes: Counter[Outcome]) -> bool:
    """Print both goals of an import beside what some files came to."""
    not_right = 100 * (outcomes.total() - outcomes[Outcome.RIGHT]) / outcomes.total()
    goals = [
        meets("Files that are not right, in percent", not_right, _MOST_NOT_RIGHT),
        meets("Files that are wrong with no notice", outcomes[Outcome.SILENT], 0),
    ]
    return all(goals)
