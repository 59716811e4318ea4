"""Decides which changes go into the lines that write their notes. The rest become exceptions.

Text is shared by copies, repeats, following voices, the uses of a phrase and the voices of a choir.
It may change only where all who sing it want the same.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from descant.pull.layout import Layout
from descant.pull.revisions import Field, Note, Revision
from descant.pull.tones import Tone, by_onset, during
from descant.score.time import Fraction

T = TypeVar("T")


def revisions_of(layout: Layout, voices: Mapping[str, Sequence[Note]]) -> list[Revision]:
    written = [note for notes in voices.values() for note in notes if note.written]
    by_token = _grouped(written, _token_of)
    by_syllable = _grouped(written, _syllable_of)
    for notes in voices.values():
        _anchor_additions(notes, by_token)
    for sharers in by_syllable.values():
        _mark_unshared_additions(sharers)

    chains = [chain for notes in voices.values() for chain in _chains(notes)]
    rhythms = list(_rhythm_revisions(chains, by_token, by_syllable))
    settled = {note for revision in rhythms for note in revision.notes}
    free = _free_bars(layout, voices)
    revisions = [
        *(
            Revision(Field.PITCH, tuple(each))
            for each in by_token.values()
            if _want_one_pitch(each)
        ),
        *(
            Revision(Field.WORD, tuple(each))
            for each in by_syllable.values()
            if _want_one_word(each)
        ),
        *rhythms,
        *(
            Revision(Field.BARS, tuple(chain))
            for chain in chains
            if chain[0] not in settled and all(_lies_in(free, note, layout) for note in chain)
        ),
    ]
    return [each for each in revisions if any(note.is_touched for note in each.notes)]


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Hashable, list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _token_of(note: Note) -> Hashable:
    assert note.tone.laid
    return note.tone.laid.span


def _syllable_of(note: Note) -> Hashable:
    """A note that has no words would be given one after its `=`."""
    assert note.tone.laid
    return note.tone.laid.syllable_span or note.tone.laid.span


def _all_want(sharers: Sequence[Note], change: Callable[[Tone, Tone], Hashable]) -> bool:
    """Whether all want one change. Those that are removed don't mind, unless it is the source."""
    wishes = {change(note.tone, note.wanted) for note in sharers if note.wanted}
    if len(wishes) != 1 or not wishes.pop():
        return False
    return min(sharers, key=lambda note: note.tone.onset).wanted is not None


def _want_one_pitch(sharers: Sequence[Note]) -> bool:
    """What the following voices then sing is found by trying."""
    own = [note for note in sharers if not note.is_derived]
    return _all_want(own, lambda written, wanted: wanted.pitch - written.pitch)


def _want_one_word(sharers: Sequence[Note]) -> bool:
    return _all_want(
        sharers, lambda written, wanted: wanted.token != written.token and wanted.token
    )


def _anchor_additions(notes: Sequence[Note], by_token: Mapping[Hashable, Sequence[Note]]) -> None:
    """Give each added note to its less shared neighbour in the section, if it has any."""
    neighbours: dict[Note, list[Note]] = {note: [] for note in notes if not note.written}
    for side in (notes, notes[::-1]):
        last = None
        for note in side:
            if note.written:
                last = note
            elif last and last.tone.home == note.tone.home:
                neighbours[note].append(last)
    for note, near in neighbours.items():
        if near:
            note.anchor = min(near, key=lambda each: len(by_token[_token_of(each)]))
            note.anchor.additions.append(note)


def _mark_unshared_additions(sharers: Sequence[Note]) -> None:
    if len({tuple(added.tone.token for added in note.additions) for note in sharers}) > 1:
        for note in sharers:
            for added in note.additions:
                added.needs_own_word = True


def _chains(notes: Sequence[Note]) -> list[list[Note]]:
    """The retimed notes of a voice, with those together that make room for one another."""
    stretches = [
        (min(tone.onset for tone in note.tones), max(tone.end for tone in note.tones), note)
        for note in notes
        if note.is_retimed
    ]
    chains: list[list[Note]] = []
    reach = Fraction(0)
    for start, end, note in sorted(stretches, key=lambda stretch: stretch[0]):
        if not chains or start >= reach:
            chains.append([])
        chains[-1].append(note)
        reach = max(reach, end)
    return chains


def _rhythm_revisions(
    chains: Sequence[Sequence[Note]],
    by_token: Mapping[Hashable, Sequence[Note]],
    by_syllable: Mapping[Hashable, Sequence[Note]],
) -> Iterator[Revision]:
    """Tokens whose changes depend on one another are revised together, if each is wanted alike."""
    token_of: dict[Note, Hashable] = {
        note: token
        for token, sharers in by_token.items()
        for sharer in sharers
        for note in (sharer, *sharer.additions)
    }
    # None stands for what can't be done in place, and spoils all that depends on it.
    links = [[token_of.get(note) for note in chain] for chain in chains]
    for sharers in by_syllable.values():
        if gone := [note for note in sharers if not note.wanted]:
            links.append([token_of[note] for note in gone])
            if len(gone) < len(sharers):
                links[-1].append(None)

    for tokens in _connected(links, barred=None):
        if all(_want_one_rhythm(by_token[token]) for token in tokens):
            sharers = [note for token in tokens for note in by_token[token]]
            added = [each for note in sharers for each in note.additions]
            yield Revision(Field.RHYTHM, (*(note for note in sharers if note.is_retimed), *added))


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


def _want_one_rhythm(sharers: Sequence[Note]) -> bool:
    pitches = {
        tuple(added.tone.pitch - note.tone.pitch for added in note.additions)
        for note in sharers
        if not note.is_derived
    }
    return len(pitches) == 1 and len(set(map(_new_rhythm, sharers))) == 1


def _new_rhythm(note: Note) -> Hashable:
    old, new = note.tone, note.wanted
    added = (each.tone for each in note.additions)
    return (
        new and (new.onset - old.onset, new.end - old.end),
        tuple((tone.onset - old.onset, tone.end - old.onset) for tone in added),
    )


def _free_bars(layout: Layout, voices: Mapping[str, Sequence[Note]]) -> set[tuple[str, int]]:
    """Each voice's bars that hold new notes only. For a single one, an exception says less."""
    free = set()
    for voice, notes in voices.items():
        kept = by_onset(note.wanted for note in notes if note.written and note.wanted)
        added: dict[int, list[Note]] = {}
        for note in (note for note in notes if not note.written):
            for bar in _bars_of(note, layout):
                added.setdefault(bar, []).append(note)
        for bar, (first, *others) in added.items():
            is_empty = not during(kept, layout.bars.start(bar), layout.bars.start(bar + 1))
            if is_empty and (others or first.anchor is None):
                free.add((voice, bar))
    return free


def _bars_of(note: Note, layout: Layout) -> range:
    return range(layout.bars.at(note.tone.onset), layout.bars.needed(note.tone.end))


def _lies_in(free: set[tuple[str, int]], note: Note, layout: Layout) -> bool:
    stays = note.written is not None and note.wanted is not None
    return not stays and all((note.voice, bar) in free for bar in _bars_of(note, layout))
