"""Reads where a score is swung, from its playback marks or its words."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import text_of, whole_of
from descant.formats.musicxml.printed import PrintedBar
from descant.score.imported import SwingMark
from descant.score.swing import SHUFFLE, STRAIGHT
from descant.score.time import Fraction

# Stands for a swing of sixteenths, which the notation lacks.
IN_SIXTEENTHS = Fraction(0)

_SWUNG = frozenset(("swing", "swung", "swinging", "swingin", "shuffle"))
_EVEN = frozenset(("straight", "even"))
_NOT = frozenset(("no", "not", "non", "end", "without"))
_SIXTEENTHS = frozenset(("16th", "16ths", "sixteenth", "sixteenths"))
# What else such a direction says. With any other word it may be a title or a line of a verse.
_OF_A_FEEL = re.compile(
    r"a|an|and|with|in|the|of|to|tempo|feel|style|beat|groove|rhythm|time|notes?|bpm|ca?|q|\d+"
    r"|8ths?|eighths?|quavers?|med|medium|moderate(?:ly)?|moderato|slow(?:ly)?|fast|up|very|half"
    r"|bright(?:ly)?|light(?:ly)?|easy|gentle|gently|hard|heavy|lazy|relaxed|lively|steady|slight"
    r"|jazz|jazzy|blues|bluesy|rock|gospel|ballad|waltz|country|western|boogie|bounce|two|triplet"
)
_LEAST, _MOST = Fraction(1, 10), Fraction(9, 10)


def swing_of(element: Element, words: str = "") -> Fraction | None:
    """The share of a beat that a `<direction>` or a `<sound>` gives its first half, if any."""
    swing = next(element.iter("swing"), None)
    if swing is None:
        is_equation = element.find(".//metronome-note/metronome-tuplet") is not None
        return SHUFFLE if is_equation and _has_two_eighths(element) else _in_words(words)
    first, second = whole_of(swing, "first"), whole_of(swing, "second")
    if first <= 0 or second <= 0 or first == second:
        return STRAIGHT
    if text_of(swing, "swing-type") == "16th":
        return IN_SIXTEENTHS
    share = Fraction(100 * first // (first + second), 100)
    return min(max(share, _LEAST), _MOST)


def _has_two_eighths(direction: Element) -> bool:
    """Whether a mark that equates two rhythms starts with a plain pair of eighths."""
    pair = direction.findall(".//metronome-note")[:2]
    plain = [note for note in pair if note.find("metronome-tuplet") is None]
    return [text_of(note, "metronome-type") for note in plain] == ["eighth", "eighth"]


def _in_words(words: str) -> Fraction | None:
    found = re.findall("[a-z0-9]+", words.lower())
    said = {word for word in found if not _OF_A_FEEL.fullmatch(word)}
    if said - _SWUNG - _EVEN - _NOT - _SIXTEENTHS or not said & (_SWUNG | _EVEN):
        return None
    if said & (_EVEN | _NOT):
        return STRAIGHT
    return IN_SIXTEENTHS if said & _SIXTEENTHS else SHUFFLE


def played_swing(
    bars: Sequence[PrintedBar], order: Sequence[int], starts: Sequence[Fraction]
) -> list[SwingMark]:
    """The changes of swing as played. After a jump it is the one in force there on the page."""
    in_force = [STRAIGHT]
    for bar in bars:
        in_force.append(in_force[-1] if bar.swing is None else bar.swing or STRAIGHT)
    marks: list[SwingMark] = []
    for index, start in zip(order, starts, strict=True):
        if in_force[index + 1] != (marks[-1].share if marks else STRAIGHT):
            marks.append(SwingMark(start, in_force[index + 1]))
    return marks
