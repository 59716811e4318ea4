"""Puts another voice's syllables on a part's notes, and reports where that is a guess."""

from collections.abc import Iterator, Mapping, Sequence, Set

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import MARKS
from descant.formats.midi.imitation import phrases_of, with_imitations
from descant.formats.midi.pairing import NEAR, borrowed_pairs, is_sounding
from descant.formats.midi.syllables import TimedSyllable, times_of
from descant.score.imported import PlayedNote
from descant.score.remarks import OnWords

_OUT_OF_STEP = OnWords("Check the words, as the part does not move with the lyrics")
# In beats. A note so long after the last syllable, or a repeated one so long, may have its own.
_LONGEST_MELISMA, _LONGEST_ANTICIPATION = 4.0, 0.5
# A syllable that comes so little early or late is reported only as moved.
_LONGEST_SUSPENSION = 0.55
# Notes that start longer before the words are an introduction.
_EARLIEST_ENTRY = 2
# With this share of its notes in doubt, a part is in counterpoint.
_OFTEN = 0.05


def borrow(
    timed: Sequence[TimedSyllable],
    line: Sequence[PlayedNote],
    lender: Sequence[PlayedNote],
    track: str,
    report: ImportReport,
) -> tuple[list[TimedSyllable], dict[int, int]]:
    """Return the syllables that a line may sing, and the note of each that has one.

    `lender` is the line that they belong to. It is empty if that is not sung.
    """
    timed, doubts = with_imitations(timed, line)
    times, phrases = times_of(timed), phrases_of(line)
    syllable_on = {at: index for index, at in borrowed_pairs(times, line).items()}
    for phrase in phrases:
        doubts.update(_doubts(phrase, line, lender, syllable_on, times))
    if len(doubts) >= _OFTEN * len(line):
        doubts.update(_in_counterpoint(phrases, doubts, syllable_on))
    for at in sorted(doubts):
        report.at_beat(_OUT_OF_STEP, track, line[at].onset)
    for phrase in phrases:
        # A part that comes in early holds its first syllable.
        first = next((at for at in phrase if at in syllable_on), None)
        if first is None or line[first].onset - line[phrase[0]].onset > _EARLIEST_ENTRY:
            continue
        if _opens_a_word(timed, syllable_on[first]):
            syllable_on[phrase[0]] = syllable_on.pop(first)
    return timed, {index: at for at, index in sorted(syllable_on.items())}


def _opens_a_word(timed: Sequence[TimedSyllable], index: int) -> bool:
    return timed[index].text not in MARKS and not (index and timed[index - 1].text.endswith("-"))


def _doubts(
    phrase: range,
    line: Sequence[PlayedNote],
    lender: Sequence[PlayedNote],
    syllable_on: Mapping[int, int],
    times: Sequence[float],
) -> Iterator[int]:
    """Yield a phrase's notes that are far from their syllable, or may have one that is unknown."""
    sung_at = None
    for at in phrase:
        onset = float(line[at].onset)
        if at in syllable_on:
            sung_at = onset
            is_sure = abs(times[syllable_on[at]] - onset) <= _LONGEST_SUSPENSION
        elif sung_at is None:
            is_sure = False
        else:
            is_short = line[at].end - line[at].onset <= _LONGEST_ANTICIPATION
            is_held = (
                is_sounding(lender, onset + NEAR / 2)
                if lender
                else onset - sung_at < _LONGEST_MELISMA
            )
            is_sure = is_held and (is_short or line[at].pitch != line[at - 1].pitch)
        if not is_sure:
            yield at


def _in_counterpoint(
    phrases: Sequence[range], doubts: Set[int], syllable_on: Mapping[int, int]
) -> list[int]:
    """Return all notes of each phrase that has a doubt, or that skips words before it or in it.

    Where parts go their own ways, notes that start together need not have the same syllable.
    """
    found: list[int] = []
    last = -1
    for phrase in phrases:
        sung = [syllable_on[at] for at in phrase if at in syllable_on]
        if not sung or sung[-1] - last != len(sung) or not doubts.isdisjoint(phrase):
            found += phrase
        last = sung[-1] if sung else last
    return found
