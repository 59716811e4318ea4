"""Offers to make a copy's words come out even, with `&` for too many and `_` for too few.

The marks go where the words then sit best: phrases start after rests, `|` falls on bar lines, and
stressed syllables are on beats.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.language.notes import LaidNote, starting_in
from descant.language.parse.nodes import is_bar_line, syllables_of
from descant.language.parse.parser import terminal, with_terminals
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.unfold.scope import UnevenWords
from descant.language.unfold.words.extra_syllables import gap_between
from descant.lyrics import english
from descant.lyrics.stress import Stress, even_stress
from descant.lyrics.syllables import Gap
from descant.source.diagnostics import Fix
from descant.source.grouping import rows_while
from descant.source.text import Edit
from descant.source.wording import listed, quoted

# Past these, the words are more likely for another tune.
_MOST_MARKS = 8
_MOST_SYLLABLES = 2000
_NEVER = 1000.0
# What it costs to start a phrase on a syllable with so much before it.
_AFTER_A_REST = {Gap.NOTHING: 3.0, Gap.SPACE: 0.0, Gap.PUNCTUATION: -2.0, Gap.BAR_OR_LINE: -3.0}


class _Worded(NamedTuple):
    """A syllable in its place among the words."""

    line: Line
    syllable: Syllable
    gap: Gap
    # It goes on with a word or a vowel, and so can't follow a rest.
    goes_on: bool
    starts_bar: bool
    stress: Stress


class _Beat(NamedTuple):
    """A note in its place in the tune."""

    after_rest: bool
    starts_bar: bool
    # 1 on a strong beat, 0 on another, and -1 between beats.
    weight: int
    length: float
    has_slur: bool


def evening_fixes(
    uneven: UnevenWords, lines: Sequence[Line], notes: Sequence[LaidNote], language: str
) -> list[Fix]:
    """Make the fix that puts in as many marks as the lines miss their notes by, if there is one."""
    words = _worded(lines, language)
    excess = len(words) - len(notes)
    if not words or not notes or abs(excess) > _MOST_MARKS or len(words) > _MOST_SYLLABLES:
        return []
    places = _best_places(words, _beats(uneven, notes), excess)
    if not places:
        return []
    marked = [words[place] for place in dict.fromkeys(places)]
    named = listed([quoted(word.syllable.text) for word in marked])
    if excess > 0:
        edits = [Edit.insert(word.line.span(word.syllable).start, "&") for word in marked]
        title = f"Cut {'notes' if excess > 1 else 'a note'} for {named} with `&`"
    else:
        edits = [_held(words[place], places.count(place)) for place in dict.fromkeys(places)]
        title = f"Hold {named} on with `_`"
    return [Fix(title, tuple(edits), sure=False)]


def _worded(lines: Sequence[Line], language: str) -> list[_Worded]:
    """The syllables that take a note of the tune."""
    written = [(line, syllable) for line in lines for syllable in syllables_of(line)]
    if not written:
        return []
    gaps = [Gap.BAR_OR_LINE, *(gap_between(*pair) for pair in pairwise(written))]
    items = [(line, item) for line in lines for item in getattr(line.statement, "items", ())]
    after_bar = {each for (_, before), each in pairwise(items) if is_bar_line(before)}
    stresses, goes_on = [], []
    for word in rows_while(written, lambda row, each: _goes_on(row[-1][1], each[1])):
        stresses += _stresses([syllable for _, syllable in word], language)
        goes_on += [False, *[True] * (len(word) - 1)]
    return [
        _Worded(*each, gap, is_inside, each in after_bar, stress)
        for each, gap, is_inside, stress in zip(written, gaps, goes_on, stresses, strict=True)
        if not each[1].is_extra
    ]


def _goes_on(before: Syllable, syllable: Syllable) -> bool:
    return syllable.is_sign or (syllable.kind is SyllableKind.WORD and syllable.continues(before))


def _stresses(word: Sequence[Syllable], language: str) -> list[Stress]:
    if language != "english" or any(each.kind is not SyllableKind.WORD for each in word):
        return [even_stress(syllable.text) for syllable in word]
    return english.stress("".join(syllable.text for syllable in word), len(word))


def _beats(uneven: UnevenWords, notes: Sequence[LaidNote]) -> list[_Beat]:
    own = starting_in(uneven.tune, notes[0].onset, notes[-1].end)
    near = uneven.tune[max(own.start - 1, 0) : own.stop + 1]
    touching = [pair for pair in pairwise(near) if pair[0].end == pair[1].onset]
    led_into = {second for first, second in touching if not first.options.breath}
    slurred = {first for first, second in touching if second.is_slur}
    bars, beats, last_bar = uneven.scope.bars, [], None
    for note in notes:
        bar = bars.at(note.onset)
        into_bar = note.onset - bars.start(bar)
        weight = 1 if bars.meter(bar).is_strong(into_bar) else -(into_bar.denominator > 1)
        length = float(note.end - note.onset)
        beats.append(_Beat(note not in led_into, bar != last_bar, weight, length, note in slurred))
        last_bar = bar
    return beats


def _best_places(words: Sequence[_Worded], beats: Sequence[_Beat], excess: int) -> list[int]:
    """Choose the syllables to make extra, or to hold on. None are chosen if nothing would do."""
    # By the number of marks so far: the least cost, and where those marks are.
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for step in range(max(len(words), len(beats))):
        reached: dict[int, tuple[float, tuple[int, ...]]] = {}
        for marks, (cost, places) in best.items():
            word, beat = (step, step - marks) if excess > 0 else (step - marks, step)
            choices = []
            if word < len(words) and beat < len(beats):
                choices.append((cost + _sitting(words[word], beats[beat]), places))
            if marks < excess and beat:
                choices.append((cost + _cutting(words[word], beats[beat - 1]), (*places, word)))
            elif marks < -excess and word:
                choices.append((cost + _holding(words[word - 1], beats[beat]), (*places, word - 1)))
            for choice in choices:
                reached[len(choice[1])] = min(choice, reached.get(len(choice[1]), choice))
        best = reached
    cost, places = best.get(abs(excess), (_NEVER, ()))
    return list(places) if cost < _NEVER / 2 else []


def _sitting(word: _Worded, beat: _Beat) -> float:
    """What it costs to sing a syllable on a note."""
    if word.starts_bar and not beat.starts_bar:
        return _NEVER
    cost = -0.5 * word.stress * beat.weight
    if beat.after_rest:
        cost += 20 if word.goes_on else _AFTER_A_REST[word.gap]
    return cost


def _cutting(word: _Worded, beat: _Beat) -> float:
    """What it costs to cut a note for a syllable from the note before."""
    text, start = word.line.plain.text, word.syllable.start
    is_clear = text[start - 1] != "(" and terminal("EXTRA").match(f"{text[start - 1]}&a", 1)
    if not is_clear or word.gap is Gap.BAR_OR_LINE or word.syllable.is_sign:
        return _NEVER
    crowding = 0 if beat.has_slur else min(1 / max(beat.length, 0.01), 8)
    return crowding + 0.5 * word.stress + word.gap


def _holding(word: _Worded, beat: _Beat) -> float:
    """What it costs to hold a syllable on over the next note."""
    return 20.0 * beat.after_rest + beat.weight + 0.25 * beat.length - 0.5 * word.stress


def _held(word: _Worded, notes: int) -> Edit:
    """Put a sign for each of so many notes after a syllable."""
    line, syllable = word.line, word.syllable
    end = max(syllable.end, syllable.marks.end if syllable.marks else 0)
    if syllable.kind is SyllableKind.MORA and not syllable.joins_next and not syllable.marks:
        text = "ー" * notes
    elif syllable.joins_next and not syllable.marks:
        text = "_-" * notes
    else:
        stops = with_terminals("<STOP>*").match(line.plain.text, end)
        end = stops.end() if stops else end
        text = " _" * notes + (" " if line.plain.text[end : end + 1].strip() else "")
    return Edit.insert(line.between(end, end).start, text)
