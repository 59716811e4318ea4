"""Reviews a song, and says each thing once."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, get_args

from descant.advice.breath import review_breath
from descant.advice.clashes import review_clashes
from descant.advice.compass import (
    Compass,
    compass_of,
    range_in_words,
    review_range,
    review_tessitura,
)
from descant.advice.contrast import notes_of_section, profile_in_words, profiles_of, review_contrast
from descant.advice.leaps import review_leaps
from descant.advice.passage import Finding, Passage, Topic
from descant.advice.prosody import review_stress
from descant.score.model import Score, Voice
from descant.score.time import Fraction
from descant.singers.catalogue import Singer

_MOST_OF_A_TOPIC = 5


class Advice(NamedTuple):
    topic: Topic
    # Every bar in which it comes, from 1, and every voice that has it.
    bars: list[int]
    voices: list[str]
    # The first of them as the text counts it, such as `[Chorus] bar 3`, where sections have names.
    written: str
    problem: str
    remedy: str


class Critique(NamedTuple):
    # The most pressing topics first.
    advice: list[Advice]
    left_out: int
    # A line of facts for each voice, and for each section that differs from those before it.
    ranges: list[str]
    sections: list[str]


def critique(
    score: Score, cast: Sequence[tuple[Voice, Singer]], start: Fraction, end: Fraction
) -> Critique:
    """Review the voices of `cast`, each with its singer, between two beats."""
    findings: list[Finding] = []
    passages, ranges = [], []
    for voice, singer in cast:
        passage, compass = Passage(score, voice, start, end), compass_of(voice, singer)
        findings += (*review_stress(passage), *review_breath(passage))
        if passage.pitched:
            passages.append(passage)
            ranges.append(range_in_words(passage, compass))
            findings += _review_pitches(passage, compass)
    whole = [each for each in score.sections if start <= each.start and each.end <= end]
    profiles = profiles_of(passages, whole)
    findings += review_contrast(profiles)

    seen: Counter[str] = Counter()
    kept = []
    for advice in _merged(score, findings):
        seen[advice.topic] += 1
        if seen[advice.topic] <= _MOST_OF_A_TOPIC:
            kept.append(advice)
    firsts = {(p.section.name, p.top, p.voices): p for p in reversed(profiles)}
    in_order = sorted(firsts.values(), key=lambda profile: profile.section.start)
    return Critique(kept, seen.total() - len(kept), ranges, [*map(profile_in_words, in_order)])


def _review_pitches(passage: Passage, compass: Compass) -> Iterator[Finding]:
    yield from review_range(passage, compass)
    for section in passage.score.sections:
        yield from review_tessitura(
            passage, compass, section.name, notes_of_section(passage, section)
        )
    yield from review_clashes(passage)
    yield from review_leaps(passage)


def _merged(score: Score, findings: Iterable[Finding]) -> list[Advice]:
    """Join the findings that say the same, as a repeated section or a following voice does."""
    groups: dict[tuple[Topic, str], list[Finding]] = {}
    for each in findings:
        groups.setdefault((each.topic, each.problem), []).append(each)
    merged = [
        Advice(
            topic,
            sorted({each.bar for each in same}),
            list(dict.fromkeys(each.voice for each in same if each.voice)),
            _as_written(score, min(each.bar for each in same)),
            problem,
            same[0].remedy,
        )
        for (topic, problem), same in groups.items()
    ]
    return sorted(merged, key=lambda each: (get_args(Topic).index(each.topic), each.bars))


def _as_written(score: Score, bar: int) -> str:
    place = bisect_left(score.sections, bar, key=attrgetter("first_bar")) - 1
    section = score.sections[place] if place >= 0 else None
    return f"[{section.name}] bar {bar - section.first_bar}" if section and section.name else ""
