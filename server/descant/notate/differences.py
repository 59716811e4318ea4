"""Compares what a voice sings with what a copy or a `follow` would give it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from descant.notate import pauses
from descant.notate.voices import TextNote
from descant.notate.words import TextSyllable
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE
from descant.score.time import Bars, Fraction

# What stands for the word of a note that is held in from the section before.
HELD_IN = TextSyllable("")
_ONSET = attrgetter("onset")
# Two patches with no more than so many notes between them are one.
_MOST_BETWEEN = 2
# In notes.
_SHORT_LINE = 10


class Patch(NamedTuple):
    """Some beats of the song, in which a voice's notes are written out."""

    start: Fraction
    end: Fraction


def goes_on(note: TextNote) -> bool:
    """Whether a note belongs to the word of the note before it."""
    return note.played.lyric in (HOLD_VOWEL, NEXT_SYLLABLE)


def is_inside_a_word(notes: Sequence[TextNote], index: int) -> bool:
    """Whether a line that began at a note would cut a word, however a project spells it."""
    return 0 < index < len(notes) and (
        goes_on(notes[index]) or pauses.goes_on(notes[index - 1], notes[index])
    )


def starting_in(notes: Sequence[TextNote], patch: Patch) -> range:
    return range(*(bisect_left(notes, beat, key=_ONSET) for beat in patch))


def notes_in(notes: Sequence[TextNote], patch: Patch) -> Sequence[TextNote]:
    inside = starting_in(notes, patch)
    return notes[inside.start : inside.stop]


def paired(
    given: Sequence[TextNote], wanted: Sequence[TextNote]
) -> Iterator[tuple[TextNote | None, TextNote | None]]:
    """The notes of two voices in order, side by side where they start together."""
    index = 0
    for note in wanted:
        while index < len(given) and given[index].onset < note.onset:
            yield given[index], None
            index += 1
        is_met = index < len(given) and given[index].onset == note.onset
        yield given[index] if is_met else None, note
        index += is_met
    yield from ((note, None) for note in given[index:])


def is_kept(old: TextNote | None, new: TextNote | None, *, has_new_words: bool) -> bool:
    """Whether a given note serves for a wanted one that starts with it."""
    if not (old and new) or (old.pitch, old.options, old.end) != (new.pitch, new.options, new.end):
        return False
    if old.is_slur != new.is_slur:
        return False
    if old.word == new.word:
        return True
    # A note's language and phonemes lapse under another word.
    is_tied_to_its_word = old.options.language or old.options.phonemes
    return has_new_words and takes_a_word(old) and takes_a_word(new) and not is_tied_to_its_word


def takes_a_word(note: TextNote) -> bool:
    return not note.is_slur and note.word is not HELD_IN


def patches_for(
    given: Sequence[TextNote],
    wanted: Sequence[TextNote],
    differing: Sequence[TextNote],
    bars: Bars,
    downbeat: Fraction,
    line_starts: Sequence[Fraction],
    *,
    states_words: bool,
) -> list[Patch]:
    """Patches that cover some notes of two voices, and cut no note or word.

    Each is whole bars of a line of the lyric, or the whole line if it would be most of that.
    One that `states_words` of its own takes any short line whole, and a long one from rest to rest.
    """

    def is_clean(beat: Fraction) -> bool:
        for notes in (given, wanted):
            after = bisect_left(notes, beat, key=_ONSET)
            if after and (notes[after - 1].end > beat or is_inside_a_word(notes, after)):
                return False
        return True

    edges = sorted({edge for note in (*given, *wanted) for edge in (note.onset, note.end)})
    # A pickup is replaced as a whole.
    cuts = [edges[0], *(edge for edge in edges[1:-1] if edge >= downbeat and is_clean(edge))]
    cuts.append(max(edges[-1], downbeat))
    lines = [cuts[0], *filter(is_clean, line_starts), cuts[-1]]
    after_rests = (new.onset for old, new in pairwise(wanted) if new.onset > max(old.end, downbeat))
    phrases = sorted({*lines, *filter(is_clean, after_rests)})
    patches: list[Patch] = []
    for note in sorted(differing, key=_ONSET):
        if patches and note.end <= patches[-1].end:
            continue
        after = bisect_left(cuts, note.end)
        start = next(cuts[n] for n in range(after, -1, -1) if cuts[n] <= note.onset)
        end = downbeat if note.end <= downbeat and is_clean(downbeat) else cuts[after]
        if patches and _is_near(patches[-1].end, start, wanted, bars):
            start = min(start, patches.pop().start)
        line = _widened(Patch(start, end), lines)
        if states_words and line_starts and len(starting_in(wanted, line)) > _SHORT_LINE:
            line = _widened(Patch(start, end), phrases)
        opening, closing = bars.start(bars.at(start)), bars.start(bars.needed(end))
        if start >= downbeat and is_clean(opening):
            start = max(opening, line.start) if line.start > lines[0] else opening
        if is_clean(closing):
            end = min(closing, line.end) if line.end < lines[-1] else closing
        inside, whole = (len(starting_in(wanted, each)) for each in (Patch(start, end), line))
        if line_starts and (3 * inside > 2 * whole or states_words):
            start, end = min(start, line.start), max(end, line.end)
            start = min(start, downbeat) if start == lines[0] else start
            end = bars.start(bars.needed(end)) if end == lines[-1] else end
        while patches and start <= patches[-1].end:
            start = min(start, patches.pop().start)
        patches.append(Patch(start, end))
    return patches


def _widened(patch: Patch, edges: Sequence[Fraction]) -> Patch:
    return Patch(
        edges[max(bisect_right(edges, patch.start) - 1, 0)],
        edges[min(bisect_left(edges, patch.end), len(edges) - 1)],
    )


def _is_near(end: Fraction, start: Fraction, notes: Sequence[TextNote], bars: Bars) -> bool:
    between = starting_in(notes, Patch(end, start))
    return len(between) <= _MOST_BETWEEN and bars.at(start) - bars.at(end) <= 1
