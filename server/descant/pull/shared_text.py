"""Decides which changes go into the lines that write their notes. The rest become exceptions.

Text is shared by copies, repeats, following voices, the uses of a phrase and the voices of a choir.
It may change only where all who sing it want the same.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from descant.language.parse.syntax import SyllableKind
from descant.pull.layout import WorkingNote, by_onset, during
from descant.pull.revisions import Aspect, NoteWish, Revision
from descant.score.model import Origin
from descant.score.time import Bars, Fraction
from descant.source.grouping import grouped

T = TypeVar("T")


def revisions_of(bars: Bars, voices: Mapping[str, Sequence[NoteWish]]) -> list[Revision]:
    """Every revision that all who share its text want, and that this pull gives a reason for."""
    written = [wish for wishes in voices.values() for wish in wishes if wish.written]
    by_item = grouped(written, _item_of)
    by_syllable = grouped(written, _syllable_of)
    for wishes in voices.values():
        _anchor_additions(wishes, by_item)
    for sharers in by_syllable.values():
        _mark_unshared_additions(sharers)

    chains = [chain for wishes in voices.values() for chain in _chains(wishes)]
    rhythms = list(_rhythm_revisions(chains, by_item, by_syllable))
    settled = {wish for revision in rhythms for wish in revision.wishes}
    rhythms += _extra_syllable_revisions(
        [each for each in chains if each[0] not in settled], by_syllable
    )
    free = _free_bars(bars, voices)
    restated = [
        chain
        for chain in chains
        if chain[0] not in settled and all(_lies_in(free, wish, bars) for wish in chain)
    ]
    revisions = [
        *(Revision(Aspect.PITCH, each) for each in by_item.values() if _want_one_pitch(each)),
        *(Revision(Aspect.WORD, each) for each in by_syllable.values() if _want_one_word(each)),
        *rhythms,
        *(Revision(Aspect.BARS, chain) for chain in restated),
    ]
    return [each for each in revisions if any(wish.is_touched for wish in each.wishes)]


def _item_of(wish: NoteWish) -> Hashable:
    """Where a note is written."""
    assert wish.note.laid
    return wish.note.laid.span


def _syllable_of(wish: NoteWish) -> Hashable:
    """Where a note's syllable is written, or else the note, which would get one after its `=`."""
    assert wish.note.laid
    return wish.note.laid.syllable_span or wish.note.laid.span


def _all_want(
    sharers: Sequence[NoteWish], change: Callable[[WorkingNote, WorkingNote], Hashable]
) -> bool:
    """Whether all want one change. Those that are removed don't mind, unless it is the source."""
    changes = {change(wish.note, wish.wanted) for wish in sharers if wish.wanted}
    if len(changes) != 1 or not changes.pop():
        return False
    return min(sharers, key=lambda wish: wish.note.onset).wanted is not None


def _want_one_pitch(sharers: Sequence[NoteWish]) -> bool:
    """Whether the voices that write a note agree. What followers then sing is found by trying."""
    own = [wish for wish in sharers if not wish.is_derived]
    return _all_want(own, lambda old, new: new.pitch - old.pitch)


def _want_one_word(sharers: Sequence[NoteWish]) -> bool:
    return _all_want(sharers, lambda old, new: new.sings != old.sings and new.sings)


def _anchor_additions(
    wishes: Sequence[NoteWish], by_item: Mapping[Hashable, Sequence[NoteWish]]
) -> None:
    """Give each added note to the one it is split from, or else to its less shared neighbour."""
    neighbours: dict[NoteWish, list[NoteWish]] = {wish: [] for wish in wishes if not wish.written}
    for side in (wishes, wishes[::-1]):
        last = None
        for wish in side:
            if wish.written:
                last = wish
            elif last and last.note.home == wish.note.home:
                neighbours[wish].append(last)
    for wish, near in neighbours.items():
        if near:
            onset, end = wish.note.onset, wish.note.end
            split = [each for each in near if each.note.onset <= onset and end <= each.note.end]
            wish.anchor = min(split or near, key=lambda each: len(by_item[_item_of(each)]))
            wish.anchor.additions.append(wish)


def _mark_unshared_additions(sharers: Sequence[NoteWish]) -> None:
    """Where those who share a syllable add different ones beside it, each needs its own."""
    if len({tuple(added.note.sings for added in wish.additions) for wish in sharers}) > 1:
        for wish in sharers:
            for added in wish.additions:
                added.needs_own_word = True


def _chains(wishes: Sequence[NoteWish]) -> list[list[NoteWish]]:
    """The retimed notes of a voice, with those together that make room for one another."""
    starts = {wish: min(note.onset for note in wish.notes) for wish in wishes if wish.is_retimed}
    chains: list[list[NoteWish]] = []
    reach = Fraction(0)
    for wish in sorted(starts, key=starts.__getitem__):
        if not chains or starts[wish] >= reach:
            chains.append([])
        chains[-1].append(wish)
        reach = max(reach, *(note.end for note in wish.notes))
    return chains


def _rhythm_revisions(
    chains: Sequence[Sequence[NoteWish]],
    by_item: Mapping[Hashable, Sequence[NoteWish]],
    by_syllable: Mapping[Hashable, Sequence[NoteWish]],
) -> Iterator[Revision]:
    """Revise together the items whose changes depend on one another, if each is wanted alike."""
    item_of: dict[NoteWish, Hashable] = {
        wish: item
        for item, sharers in by_item.items()
        for sharer in sharers
        for wish in (sharer, *sharer.additions)
    }
    # None stands for what can't be done in place, and spoils all that depends on it.
    links = [[item_of.get(wish) for wish in chain] for chain in chains]
    for sharers in by_syllable.values():
        if gone := [wish for wish in sharers if not wish.wanted]:
            links.append([item_of[wish] for wish in gone])
            if len(gone) < len(sharers):
                links[-1].append(None)

    for items in _connected(links, barred=None):
        if all(_want_one_rhythm(by_item[item]) for item in items):
            sharers = [wish for item in items for wish in by_item[item]]
            added = [each for wish in sharers for each in wish.additions]
            yield Revision(Aspect.RHYTHM, (*(wish for wish in sharers if wish.is_retimed), *added))


def _extra_syllable_revisions(
    chains: Sequence[Sequence[NoteWish]], by_syllable: Mapping[Hashable, Sequence[NoteWish]]
) -> Iterator[Revision]:
    """Put in or take out a `&`, where all who sing some words halve a note or make it whole."""
    halved = {chain[0]: chain for chain in chains if _is_halved(chain)}
    joined = {wish: chain for chain in chains for wish in chain if _is_taken_back(wish, chain)}
    for sharers in by_syllable.values() if halved or joined else ():
        found = [halved.get(wish) or joined.get(wish) for wish in sharers]
        if all(found) and len({chain[-1].note.sings for chain in found if chain}) == 1:
            for note, extra in (halved[wish] for wish in sharers if wish in halved):
                note.cut_from = extra.cut_from = note.note.laid
            yield Revision(Aspect.RHYTHM, [wish for chain in found for wish in chain or ()])


def _is_halved(chain: Sequence[NoteWish]) -> bool:
    """Whether a note with words from a `lyrics:` line shares itself evenly with a new syllable."""
    if len(chain) != 2 or chain[1].written:
        return False
    whole, first, second = chain[0].written, chain[0].wanted, chain[1].note
    if not (whole and first and whole.laid and whole.laid.words) or whole.laid.cut_from:
        return False
    middle = (whole.onset + whole.end) / 2
    return (
        not whole.attached
        and (first.onset, first.end, second.onset, second.end)
        == (whole.onset, middle, middle, whole.end)
        and first.pitch == second.pitch
        and second.sings.kind is not SyllableKind.VOWEL_ON
    )


def _is_taken_back(wish: NoteWish, chain: Sequence[NoteWish]) -> bool:
    """Whether a note that a `&` cuts off goes, and the note that it was cut from fills its time."""
    laid = wish.note.laid
    if len(chain) != 2 or wish.wanted or not laid or laid.origin is not Origin.CUT:
        return False
    other = chain[0] if wish is chain[1] else chain[1]
    own = other.note.laid
    edges = min(wish.note.onset, other.note.onset), max(wish.note.end, other.note.end)
    is_whole = other.wanted is not None and (other.wanted.onset, other.wanted.end) == edges
    return is_whole and own is not None and own.cut_from is laid.cut_from


def _connected(links: Sequence[Sequence[T]], barred: T) -> Iterator[list[T]]:
    """The sets of things that links join, less the one that holds `barred`."""
    neighbours: dict[T, list[T]] = {}
    for first, *others in links:
        neighbours.setdefault(first, []).extend(others)
        for other in others:
            neighbours.setdefault(other, []).append(first)
    seen: set[T] = set()
    for start in neighbours:
        if start in seen:
            continue
        seen.add(start)
        joined = [start]
        for thing in joined:
            fresh = [each for each in dict.fromkeys(neighbours[thing]) if each not in seen]
            seen.update(fresh)
            joined += fresh
        if barred not in joined:
            yield joined


def _want_one_rhythm(sharers: Sequence[NoteWish]) -> bool:
    pitches = {
        tuple(added.note.pitch - wish.note.pitch for added in wish.additions)
        for wish in sharers
        if not wish.is_derived
    }
    return len(pitches) == 1 and len(set(map(_new_rhythm, sharers))) == 1


def _new_rhythm(wish: NoteWish) -> Hashable:
    """How a note moves, and where its additions lie, as a value that compares across copies."""
    old, new = wish.note, wish.wanted
    added = ((each.note, each.shared_options) for each in wish.additions)
    return (
        new and (new.onset - old.onset, new.end - old.end),
        wish.new_options,
        tuple((note.onset - old.onset, note.end - old.onset, options) for note, options in added),
    )


def _free_bars(bars: Bars, voices: Mapping[str, Sequence[NoteWish]]) -> set[tuple[str, int]]:
    """Each voice's bars that hold new notes only. For a single one, an exception says less."""
    free = set()
    for voice, wishes in voices.items():
        kept = by_onset(wish.wanted for wish in wishes if wish.written and wish.wanted)
        added: dict[int, list[NoteWish]] = {}
        for wish in (wish for wish in wishes if not wish.written):
            for bar in _bars_of(wish, bars):
                added.setdefault(bar, []).append(wish)
        for bar, (first, *others) in added.items():
            is_empty = not during(kept, bars.start(bar), bars.start(bar + 1))
            needs_a_line = first.anchor is None or first.note.leads_in or first.note.is_drawn
            if is_empty and (others or needs_a_line):
                free.add((voice, bar))
    return free


def _bars_of(wish: NoteWish, bars: Bars) -> range:
    return range(bars.at(wish.note.onset), bars.needed(wish.note.end))


def _lies_in(free: set[tuple[str, int]], wish: NoteWish, bars: Bars) -> bool:
    stays = wish.written is not None and wish.wanted is not None
    return not stays and all((wish.voice, bar) in free for bar in _bars_of(wish, bars))
