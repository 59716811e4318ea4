"""Pairs the phrases of some words with those of their tune, so that a miscount stays in its own."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from descant.fitting.syllables import FitSyllable, Sharing, Sort
from descant.fitting.tune import Slur, Tune
from descant.lyrics.scripts import script_of
from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap
from descant.score.time import Fraction

# How surely a phrase of the words starts after each of these. Any word may start one, but hardly
# after a weak word such as `the`.
_AFTER_A_LINE, _AFTER_PUNCTUATION, _AT_A_CAPITAL, _AFTER_A_RARE_SPACE = 3.5, 2.0, 1.6, 1.5
_AT_ANY_WORD = 0.8
# A line may end with the next phrase's pickup, as its line of notes does. A capital shows it best.
_AT_A_PICKUP, _AT_A_SURE_PICKUP, _LONGEST_PICKUP = 3.0, 4.0, 2
# How surely a phrase of the tune does. These add up.
_AFTER_A_REST, _AFTER_A_LONG_REST, _AFTER_A_LONG_NOTE, _ON_A_NEW_LINE = 1.0, 0.25, 0.5, 0.75
_AT_AN_OLDER_CLAUSE = 0.5
# Where the tune runs on, a line of words may still start with a bar, after a longer note.
_AT_A_BAR_LINE = 0.5
# What a line gains on its own phrase, where there are as many of each, or a whole multiple.
_IN_ITS_TURN = 9.0
_REST, _LONG_REST, _LONG_NOTE = Fraction(1, 2), 1, 2
# What a phrase's miscount costs, by the syllable and by its square.
_FOR_A_SYLLABLE, _FOR_ITS_SQUARE = 1.3, 0.2
# The syllables by which a phrase may start outside of what the whole miscount explains.
_MARGIN, _MOST_MISCOUNTED = 3, 24
_MOST_LOOKED_BACK = 60
# The scripts that put a space between any two words.
_SPACED = ("latin", "hangul")


class PairedPhrase(NamedTuple):
    """Some syllables and their notes, as indexes. It starts where both show that a phrase does."""

    syllables: range
    notes: range
    # How many syllables it has too many or too few.
    miscount: int


class _Start(NamedTuple):
    syllable: int
    note: int
    # Of the best way to pair all that comes before.
    score: float
    before: "_Start | None"


def paired_phrases(syllables: Sequence[FitSyllable], tune: Tune) -> list[PairedPhrase]:
    """The phrases in order, which cover all. With no sign of where they end, there is just one."""
    counts = _Counts(syllables, tune)
    whole = counts.sung[-1] - counts.free[-1]
    if abs(whole) > _MOST_MISCOUNTED:
        return [counts.phrase((0, 0), (len(syllables), len(tune.notes)))]
    in_words = [0.0, *(_opening(*pair) for pair in pairwise(syllables))]
    pickups = list(_pickups_that_end_lines(syllables))
    is_a_habit = any(_has_a_capital(syllables[at]) for at in pickups)
    for at in pickups:
        in_words[at] = _AT_A_SURE_PICKUP if is_a_habit else _AT_A_PICKUP
    # Before a capital, a weak word with no other sign may as well end its sentence.
    doubtful = {at for at in pickups if not is_a_habit and _may_end_a_sentence(syllables, at)}
    turns = set(_lines_in_turn(syllables, tune, pickups))
    starts = [_Start(0, 0, 0.0, None)]

    def reached(syllable: int, note: int, gain: float) -> _Start:
        def score(start: _Start) -> float:
            miscount = counts.phrase(start[:2], (syllable, note)).miscount
            return start.score - miscount * (_FOR_A_SYLLABLE + _FOR_ITS_SQUARE * miscount)

        earlier = (starts[0], *starts[-_MOST_LOOKED_BACK:])
        best = max((at for at in earlier if at.syllable < syllable and at.note < note), key=score)
        return _Start(syllable, note, score(best) + gain, best)

    def robs_its_line(start: _Start) -> bool:
        """Whether a doubtful pickup is just what its own line lacks."""
        if not start.before or start.syllable not in doubtful:
            return False
        line = start.before
        while line.before and not syllables[line.syllable].opens_row:
            line = line.before
        without, whole_line = (
            counts.phrase(line[:2], (stop, start.note)).miscount
            for stop in (start.syllable, start.syllable + 1)
        )
        return without > whole_line == 0

    for note in range(1, len(tune.notes)):
        # Such a line is as good a start as its pickup, and the counts decide between them.
        first = max(note - _MARGIN, 1) if tune.notes[note].opens_words else note
        in_tune = max(_opening_of_tune(tune, at) for at in range(first, note + 1))
        for_a_line = in_tune or _AT_A_BAR_LINE * _turns_with_a_bar(tune, note)
        is_a_bare_clause = in_tune == _AT_AN_OLDER_CLAUSE and _opens_a_bar(tune, note)
        if for_a_line:
            low = counts.free[note] + min(whole, 0) - _MARGIN
            high = counts.free[note] + max(whole, 0) + _MARGIN
            near = range(bisect_left(counts.sung, low), bisect_right(counts.sung, high))
            gains = {
                at: in_words[at] * (for_a_line if syllables[at].opens_row else in_tune)
                for at in near
                if at < len(syllables)
            }
            for at in gains:
                # Only a line's weak ending that would spill onto the downbeat is kept from it.
                if is_a_bare_clause and counts.sung[at] > counts.free[note] + min(whole, 0):
                    gains[at] += _AFTER_A_LINE * _AT_A_BAR_LINE * _follows_an_ending(syllables, at)
            found = [
                reached(at, note, gain + _IN_ITS_TURN * ((at, note) in turns))
                for at, gain in gains.items()
                if gain
            ]
            starts += [each for each in found if not robs_its_line(each)]
    start: _Start | None = reached(len(syllables), len(tune.notes), 0)
    bounds = []
    while start:
        if start.syllable in (0, len(syllables)) or in_words[start.syllable] > _AT_ANY_WORD:
            bounds.append(start[:2])
        start = start.before
    return [counts.phrase(first, stop) for first, stop in pairwise(reversed(bounds))]


def phrases_from(
    starts: Sequence[tuple[int, int]], syllables: Sequence[FitSyllable], tune: Tune
) -> list[PairedPhrase]:
    """The phrases that start at these syllables and notes, the first of which are both 0."""
    counts = _Counts(syllables, tune)
    return [counts.phrase(*pair) for pair in pairwise([*starts, (len(syllables), len(tune.notes))])]


class _Counts:
    """Running totals. A word may have a syllable more or fewer, and a likely slur may take one."""

    def __init__(self, syllables: Sequence[FitSyllable], tune: Tune) -> None:
        self.sung = [0, *accumulate(int(not each.is_faint) for each in syllables)]
        self._needed = [
            0,
            *accumulate(int(at.sharing is not Sharing.SWALLOWED) for at in syllables),
        ]
        self.free = [0, *accumulate(int(note.slur is not Slur.WRITTEN) for note in tune.notes)]
        self._unslurred = [0, *accumulate(int(note.slur is Slur.NONE) for note in tune.notes)]

    def phrase(self, start: tuple[int, int], end: tuple[int, int]) -> PairedPhrase:
        (first, first_note), (stop, stop_note) = start, end
        many = (
            self._needed[stop] - self._needed[first] - self.free[stop_note] + self.free[first_note]
        )
        few = self._unslurred[stop_note] - self._unslurred[first_note] - (stop - first)
        return PairedPhrase(range(first, stop), range(first_note, stop_note), max(many, few, 0))


def _opening(before: FitSyllable, syllable: FitSyllable) -> float:
    if syllable.sort is Sort.SIGN or syllable.gap is Gap.NOTHING:
        return 0
    if syllable.opens_row:
        return _AFTER_A_LINE
    if syllable.gap is Gap.PUNCTUATION:
        return _AFTER_PUNCTUATION
    is_unspaced = script_of(before.text) not in _SPACED
    if is_unspaced or script_of(syllable.text) not in _SPACED:
        return _AFTER_A_RARE_SPACE
    if _has_a_capital(syllable):
        return _AT_A_CAPITAL
    return 0 if before.stress is Stress.WEAK and before.gap is not Gap.NOTHING else _AT_ANY_WORD


def _pickups_that_end_lines(syllables: Sequence[FitSyllable]) -> Iterator[int]:
    """The unstressed words that may open a phrase from the end of the line before."""
    for stop, opener in enumerate(syllables):
        if not opener.opens_row:
            continue
        for at in range(stop - 1, max(stop - 1 - _LONGEST_PICKUP, 0), -1):
            each = syllables[at]
            is_word = each.sort is Sort.STRESSED and each.gap is not Gap.NOTHING
            if each.opens_row:
                break
            if not is_word or each.stress > Stress.FREE:
                continue
            is_weak_end = each.stress is Stress.WEAK and at == stop - 1
            if is_weak_end or each.gap is Gap.PUNCTUATION or _has_a_capital(each):
                yield at


def _may_end_a_sentence(syllables: Sequence[FitSyllable], at: int) -> bool:
    after = syllables[at + 1]
    return syllables[at].gap is Gap.SPACE and after.opens_row and _has_a_capital(after)


def _follows_an_ending(syllables: Sequence[FitSyllable], at: int) -> bool:
    """Whether a line starts with a capital, after a word's unstressed last syllable."""
    before, opener = syllables[at - 1], syllables[at]
    is_ending = before.gap is Gap.NOTHING and before.stress is Stress.WEAK
    return is_ending and opener.opens_row and _has_a_capital(opener)


def _lines_in_turn(
    syllables: Sequence[FitSyllable], tune: Tune, pickups: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Each line's first syllable and note, if the lines and the rests divide evenly."""
    notes = tune.notes
    lines = [at for at, each in enumerate(syllables) if each.opens_row or not at]
    rests = [
        0,
        *(at for at in range(1, len(notes)) if notes[at].onset - notes[at - 1].end >= _REST),
    ]
    fewer = min(len(lines), len(rests))
    if len(lines) % fewer or len(rests) % fewer:
        return
    for line, note in zip(
        lines[:: len(lines) // fewer], rests[:: len(rests) // fewer], strict=True
    ):
        # The line before may end with this phrase's pickup.
        is_led_into = any(0 < line - at <= _LONGEST_PICKUP for at in pickups)
        is_led_into |= any(each.opens_words for each in notes[note + 1 : note + 1 + _MARGIN])
        if not (is_led_into or notes[note].goes_on):
            yield line, note


def _turns_with_a_bar(tune: Tune, index: int) -> bool:
    """Whether a note opens a bar after a longer one, with no likelier start of a phrase near."""
    before, note = tune.notes[index - 1], tune.notes[index]
    near = range(max(index - _MARGIN, 1), min(index + _MARGIN + 1, len(tune.notes)))
    return (
        note.slur is Slur.NONE
        and not note.goes_on
        and before.end - before.onset >= 2 * (note.end - note.onset)
        and _opens_a_bar(tune, index)
        and not any(_opening_of_tune(tune, at) for at in near)
    )


def _opens_a_bar(tune: Tune, index: int) -> bool:
    onset = tune.notes[index].onset
    return onset == tune.bars.start(tune.bars.at(onset))


def _has_a_capital(syllable: FitSyllable) -> bool:
    return syllable.text[:1].isupper() and syllable.text.partition("'")[0] != "I"


def _opening_of_tune(tune: Tune, index: int) -> float:
    before, note = tune.notes[index - 1], tune.notes[index]
    rest = note.onset - before.end
    is_after_rest = rest >= _REST or before.breath
    is_after_long_note = before.end - before.onset >= _LONG_NOTE
    is_marked = is_after_rest or is_after_long_note or note.opens_line or note.opens_clause
    if note.slur is Slur.WRITTEN or not is_marked:
        return 0
    return (
        _AFTER_A_REST * is_after_rest
        + _AFTER_A_LONG_REST * (rest >= _LONG_REST)
        + _AFTER_A_LONG_NOTE * is_after_long_note
        + _AT_AN_OLDER_CLAUSE * note.opens_clause
        + _ON_A_NEW_LINE * note.opens_line
    )
