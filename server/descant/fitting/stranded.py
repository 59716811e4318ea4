"""Finds words that a rest parts from their phrase. It knows nothing of how they were laid."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.lyrics.scripts import script_of
from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap
from descant.score.time import Fraction
from descant.source.wording import quoted

# In beats. A line may end at any rest, while a comma or a word is only parted by a long one.
_REST, _LONG_REST = Fraction(1, 2), 1
# Beside a whole word, so many syllables may be cut off. More are a phrase of their own.
_FEW = 2
# In beats. A pickup lasts no longer, and comes at least so long after the syllable before it.
_A_PICKUP, _BEFORE_A_PICKUP = 1, 2


class Heard(NamedTuple):
    """A syllable as it is sung, with the notes that hold it."""

    text: str
    # What stands before it in the words.
    gap: Gap
    onset: Fraction
    end: Fraction
    stress: Stress
    # A line of notes starts with it.
    opens_line: bool
    # The older words were in mid-phrase there too, so a rest before it is the tune's own way.
    goes_on: bool
    # A line of the older words started on its note.
    opens_words: bool
    # Its line has just the syllables that its notes ask for, so its commas show no miscount.
    is_counted: bool = False


class Stranded(NamedTuple):
    """Some words on the wrong side of a rest. Its numbers are indexes of syllables."""

    # The first after the rest, and the one that should be.
    after_rest: int
    opener: int
    # What stands before the opener. `SPACE` for a word that the rest divides.
    gap: Gap
    text: str

    @property
    def in_words(self) -> str:
        if self.gap is Gap.SPACE:
            return f"a rest divides {quoted(self.text)}"
        side = "after" if self.opener > self.after_rest else "before"
        return f"{quoted(self.text)} is sung {side} a rest, apart from its own phrase"


def stranded_words(heard: Sequence[Heard]) -> Iterator[Stranded]:
    """For each rest, the end or the start of a phrase that it cuts off, or a word it divides."""
    for at in range(1, len(heard)):
        rest = _rest_before(heard, at)
        if rest < _REST or heard[at].gap >= Gap.PUNCTUATION:
            continue
        is_a_break = rest >= _LONG_REST and not heard[at].goes_on
        least = Gap.PUNCTUATION if is_a_break and not heard[at].is_counted else Gap.BAR_OR_LINE
        earlier = () if heard[at].goes_on else _near(heard, at, -1)
        openers = [
            opener
            for opener in (*_near(heard, at, 1), *earlier)
            if heard[opener].gap >= least and _runs_on(heard, at, opener)
        ]
        if openers:
            opener = max(openers, key=lambda each: (heard[each].gap, -abs(each - at)))
            text = _text_of(heard[min(at, opener) : max(at, opener)])
            yield Stranded(at, opener, heard[opener].gap, text)
        elif is_a_break and _is_inside_a_word(heard, at):
            first, stop = _word_edge(heard, at, -1), _word_edge(heard, at, 1)
            opener = stop if stop - at < at - first and stop < len(heard) else first
            yield Stranded(at, opener, Gap.SPACE, _text_of(heard[first:stop]))


def _rest_before(heard: Sequence[Heard], at: int) -> Fraction:
    return heard[at].onset - heard[at - 1].end


def _is_inside_a_word(heard: Sequence[Heard], at: int) -> bool:
    """Only in Latin letters, as no other script shows all of its words."""
    return heard[at].gap is Gap.NOTHING and script_of(heard[at].text) == "latin"


def _word_edge(heard: Sequence[Heard], at: int, step: int) -> int:
    """The next start of a word, forward or back."""
    at += step
    while 0 < at < len(heard) and _is_inside_a_word(heard, at):
        at += step
    return at


def _near(heard: Sequence[Heard], at: int, step: int) -> range:
    """The syllables within a word or a few syllables, forward or back, but not the very first."""
    reach = max(abs(_word_edge(heard, at, step) - at), _FEW)
    return range(at + step, min(max(at + step * (reach + 1), 0), len(heard)), step)


def _runs_on(heard: Sequence[Heard], at: int, opener: int) -> bool:
    """Whether the words between a rest and a phrase's start are sung with the wrong phrase."""
    if _rest_before(heard, opener) >= _REST:
        return False
    if heard[opener].opens_words:
        return (
            opener > at and _is_on_a_pickup(heard, at, opener) and not _leads_on(heard, at, opener)
        )
    # A line of words may end with the next line's pickup, if the line of notes does.
    is_pickup = heard[at].stress <= (Stress.FREE if heard[at].text[:1].isupper() else Stress.WEAK)
    is_pickup |= opener > _word_edge(heard, at, 1) and heard[at].stress <= Stress.FREE
    return not (opener > at and heard[opener].opens_line and is_pickup)


def _is_on_a_pickup(heard: Sequence[Heard], at: int, opener: int) -> bool:
    """Whether the notes after a rest are too slight to end a phrase."""
    return (
        heard[opener].onset - heard[at].onset <= _A_PICKUP
        and heard[at].onset - heard[at - 1].onset >= _BEFORE_A_PICKUP
    )


def _leads_on(heard: Sequence[Heard], at: int, opener: int) -> bool:
    """Whether a line's last words may open the next phrase, as `and`, `I` or `Oh` may."""
    words = [each for each in heard[at:opener] if each.gap is not Gap.NOTHING]
    return not _is_inside_a_word(heard, at) and (
        not words or any(each.stress <= Stress.FREE or each.text[:1].isupper() for each in words)
    )


def _text_of(heard: Sequence[Heard]) -> str:
    return "".join(" " * (each.gap > Gap.NOTHING) + each.text for each in heard).strip()
