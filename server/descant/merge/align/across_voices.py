"""Finds the passages that one voice gave to another between two versions of a text.

The voice that takes a passage is its heir. An old note's successors are the new notes, in any
voice, that have its word and its time.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import count, groupby, product
from typing import NamedTuple

from descant.merge.state import NUDGE, NoteState, State, starting_between
from descant.merge.time_map import TimeMap
from descant.svp.blicks import BLICKS_A_BEAT

# Two voices can cross for fewer notes than this by chance.
_A_ROW = 3
_OCTAVE = 12
_NEIGHBOURS = (-1, 1, -2, 2)


class NoteAt(NamedTuple):
    """A note of a state, by the number of its part and its own number there."""

    part: int
    number: int


class _OldNote(NamedTuple):
    at: NoteAt
    bar: int
    pitch: int
    # Whether a rest comes before it.
    opens_phrase: bool
    # The pitch of each of its successors.
    successors: Mapping[NoteAt, int]


def notes_across_voices(
    old: State, new: State, voices: Mapping[int, int], bars: TimeMap
) -> dict[NoteAt, NoteAt]:
    """The new note of each old one that changed voice. `voices` links old parts to new."""
    rows = _with_successors(old, new, bars)
    intervals = _intervals_by_bar(rows, voices)
    # The new notes that are plainly their own voice's old ones, each with that one.
    settled = {
        successor: note.at
        for row in rows
        for note in row
        for successor, pitch in note.successors.items()
        if successor.part == voices.get(note.at.part) and pitch - note.pitch == intervals[note.bar]
    }
    found: dict[NoteAt, NoteAt] = {}
    taken: set[NoteAt] = set()
    offers: list[tuple[_OldNote, NoteAt]] = []
    for part, row in enumerate(rows):
        free = {s.part for note in row for s in note.successors if s not in settled}
        for heir in sorted(free - {voices.get(part)}):
            offers += _given_to(row, heir, voices.get(part), intervals, settled)
    # A note that is sung again at its own pitch has the first claim, before one an octave away.
    offers.sort(key=lambda offer: not _is_in_unison(offer[0], offer[1], intervals))
    for note, successor in offers:
        if note.at not in found and successor not in taken:
            found[note.at] = successor
            taken.add(successor)
    found |= _swapped_harmonies(rows, found, voices)
    found |= _continuations(old, new, bars, found, settled)
    return found | _edited_neighbours(old, new, bars, found, settled, voices)


def _unswung(time: int) -> int:
    """A time with any swing taken out, so that an off-beat is the same however it is delayed."""
    delay = time % BLICKS_A_BEAT - BLICKS_A_BEAT // 2
    return time - delay if 0 < delay < BLICKS_A_BEAT // 4 else time


def _with_successors(old: State, new: State, bars: TimeMap) -> list[list[_OldNote]]:
    """The notes of each old part, each with its successors."""
    sung: dict[tuple[int, int, str], dict[NoteAt, int]] = defaultdict(dict)
    for part, voice in enumerate(new.parts):
        for number, note in enumerate(voice.notes):
            key = _unswung(note.onset), _unswung(note.end), note.lyric
            sung[key][NoteAt(part, number)] = note.pitch

    def successors(note: NoteState) -> Mapping[NoteAt, int]:
        shift = bars.shift_at(note.onset)
        if shift is None:
            return {}
        return sung.get((_unswung(note.onset + shift), _unswung(note.end + shift), note.lyric), {})

    bar_of = old.bar_finder()
    return [
        [
            _OldNote(
                NoteAt(part, number),
                bar_of(note.onset),
                note.pitch,
                number == 0 or voice.notes[number - 1].end < note.onset,
                successors(note),
            )
            for number, note in enumerate(voice.notes)
        ]
        for part, voice in enumerate(old.parts)
    ]


def _intervals_by_bar(rows: list[list[_OldNote]], voices: Mapping[int, int]) -> dict[int, int]:
    """Each bar's transposition: the interval that explains the most notes.

    It must be known first, since it can put a harmony on the pitches of the old tune.
    """
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    in_own_voice: Counter[tuple[int, int]] = Counter()
    overall: Counter[int] = Counter()
    # By bar and interval, the new notes that it explains. Under None are all that any does.
    explained: dict[tuple[int, int | None], set[NoteAt]] = defaultdict(set)
    for note in (note for row in rows for note in row):
        intervals = {pitch - note.pitch for pitch in note.successors.values()}
        votes[note.bar].update(intervals)
        overall.update(intervals)
        for successor, pitch in note.successors.items():
            if successor.part == voices.get(note.at.part):
                in_own_voice[note.bar, pitch - note.pitch] += 1
            explained[note.bar, pitch - note.pitch].add(successor)
            explained[note.bar, None].add(successor)
    usual = max(overall, key=lambda each: (overall[each], -abs(each)), default=0)

    def best_in(bar: int) -> int:
        tally = votes[bar]
        # Where any voice goes on, a transposition shows in that voice.
        shown = [i for i in tally if in_own_voice[bar, i]]
        likely = {usual, *(shown or tally)}
        # Or voices were swapped as well, and one interval explains them all.
        if len({successor.part for successor in explained[bar, None]}) > 1:
            likely.update(i for i in tally if explained[bar, i] == explained[bar, None])
        return max(likely, key=lambda i: (tally[i], i == usual, in_own_voice[bar, i], -abs(i), i))

    return {bar: best_in(bar) for bar in votes}


def _given_to(
    row: list[_OldNote],
    heir: int,
    own: int | None,
    intervals: Mapping[int, int],
    settled: Collection[NoteAt],
) -> Iterator[tuple[_OldNote, NoteAt]]:
    """The notes of one voice that the heir now sings, with those among them that were edited."""

    def successor_in(note: _OldNote, part: int | None) -> NoteAt | None:
        return next((at for at in note.successors if at.part == part), None)

    def is_plain(note: _OldNote, successor: NoteAt) -> bool:
        """Whether a note left its own voice, and stands unchanged in the other."""
        kept, off = successor_in(note, own), note.successors[successor] - note.pitch
        off -= intervals[note.bar]
        is_same = off == 0 or (kept is None and off % _OCTAVE == 0)
        return is_same and successor not in settled and kept not in settled

    pairs = [(note, successor_in(note, heir)) for note in row]
    plain = {note.at for note, successor in pairs if successor and is_plain(note, successor)}
    bars = {note.bar for note in row if note.at in plain}
    for is_there, found in groupby(pairs, lambda pair: pair[0].bar in bars):
        passage = [(note, successor) for note, successor in found if successor]
        sure = [note for note, _ in passage if note.at in plain]
        if not (is_there and sure):
            continue
        edges = [sure[0], *row[sure[-1].at.number + 1 : sure[-1].at.number + 2]]
        is_a_phrase = len(sure) == len(passage) and all(note.opens_phrase for note in edges)
        has_left = not any(successor_in(note, own) for note in sure)
        if not (is_a_phrase or has_left or len(sure) >= _A_ROW):
            continue
        for note, successor in passage:
            kept = successor_in(note, own)
            in_unison = _is_in_unison(note, successor, intervals)
            if note.at in plain or in_unison or not (kept in settled or successor in settled):
                yield note, successor


def _is_in_unison(note: _OldNote, successor: NoteAt, intervals: Mapping[int, int]) -> bool:
    """Whether a successor has the note's pitch, allowing for its bar's transposition."""
    return note.successors[successor] - note.pitch == intervals[note.bar]


def _swapped_harmonies(
    rows: list[list[_OldNote]], given: Mapping[NoteAt, NoteAt], voices: Mapping[int, int]
) -> dict[NoteAt, NoteAt]:
    """The notes that go the other way when their voice takes over another's tune.

    A harmony is worked out anew for its new voice, so its pitches don't show that it moved.
    """
    givers = {successor: voices.get(note.part) for note, successor in given.items()}
    found: dict[NoteAt, NoteAt] = {}
    for note in (note for row in rows for note in row if note.at not in given):
        own = next((at for at in note.successors if at.part == voices.get(note.at.part)), None)
        if own is None or own not in givers:
            continue
        for successor in note.successors:
            if successor.part == givers[own] and successor not in givers:
                found[note.at] = successor
                givers[successor] = None
    return found


def _continuations(
    old: State,
    new: State,
    bars: TimeMap,
    given: Mapping[NoteAt, NoteAt],
    settled: Mapping[NoteAt, NoteAt],
) -> dict[NoteAt, NoteAt]:
    """The notes that carry on the tune of a given passage, though with other words or swing."""
    spoken_for, taken = {*given, *settled.values()}, {*given.values(), *settled}
    found: dict[NoteAt, NoteAt] = {}
    for (start, heir), step in product(given.items(), (1, -1)):
        olds, news = old.parts[start.part].notes, new.parts[heir.part].notes
        interval = news[heir.number].pitch - olds[start.number].pitch
        for distance in count(step, step):
            note, at = (NoteAt(part, number + distance) for part, number in (start, heir))
            is_inside = 0 <= note.number < len(olds) and 0 <= at.number < len(news)
            if not is_inside or note in spoken_for or at in taken:
                break
            was, now = olds[note.number], news[at.number]
            shift = bars.shift_at(was.onset)
            is_in_tune = now.pitch - was.pitch == interval
            if shift is None or not (is_in_tune and was.moved(shift).is_swung_like(now)):
                break
            found[note] = at
            spoken_for.add(note)
            taken.add(at)
    return found


def _edited_neighbours(
    old: State,
    new: State,
    bars: TimeMap,
    given: Mapping[NoteAt, NoteAt],
    settled: Mapping[NoteAt, NoteAt],
    voices: Mapping[int, int],
) -> dict[NoteAt, NoteAt]:
    """The notes with a new word or length beside given ones, where the heir has a note too."""
    taken, staying = {*given.values(), *settled}, set(settled.values())
    old_parts = {now: was for was, now in voices.items()}
    found: dict[NoteAt, NoteAt] = {}

    def is_the_heirs_own(note: NoteState, at: NoteAt, interval: int) -> bool:
        """Whether, by its pitch, the new note is the one that the heir sang there before."""
        own = _starting_near(old, old_parts[at.part], note.onset) if at.part in old_parts else None
        if own is None or own in given:
            return False
        # The neighbour's interval is a transposition, or only its own edit.
        pitches = {_note_at(new, at).pitch - each for each in (interval, 0)}
        return note.pitch not in pitches and _note_at(old, own).pitch in pitches

    for step in _NEIGHBOURS:
        for start, heir in given.items():
            stray = NoteAt(start.part, start.number + step)
            is_inside = 0 <= stray.number < len(old.parts[stray.part].notes)
            if not is_inside or stray in given or stray in found or stray in staying:
                continue
            note = _note_at(old, stray)
            if (shift := bars.shift_at(note.onset)) is None:
                continue
            at = _starting_near(new, heir.part, note.onset + shift)
            interval = _note_at(new, heir).pitch - _note_at(old, start).pitch
            if at and at not in taken and not is_the_heirs_own(note, at, interval):
                found[stray] = at
                taken.add(at)
    return found


def _note_at(state: State, at: NoteAt) -> NoteState:
    return state.parts[at.part].notes[at.number]


def _starting_near(state: State, part: int, onset: int) -> NoteAt | None:
    numbers = starting_between(state.parts[part].notes, onset - NUDGE, onset + NUDGE)
    return NoteAt(part, numbers[0]) if numbers else None
