"""Finds the passages that one voice gave to another between two versions of a text.

The voice that takes a passage is its heir. An old note's successors are the new notes, in any
voice, that have its word and its time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count, groupby, product
from typing import NamedTuple

from descant.merge.state import NUDGE, NoteAt, NoteState, State, starting_between
from descant.merge.time_map import TimeMap
from descant.svp.blicks import BLICKS_A_BEAT

# Two voices can cross for fewer notes than this by chance.
_A_ROW = 3
_OCTAVE = 12
_NEIGHBOURS = (-1, 1, -2, 2)


class _OldNote(NamedTuple):
    at: NoteAt
    bar: int
    # Whether a rest comes before it.
    opens_phrase: bool
    # The interval to each of its successors.
    successors: Mapping[NoteAt, int]

    def successor_in(self, part: int | None) -> NoteAt | None:
        return next((at for at in self.successors if at.part == part), None)


class HandoverFinder:
    """Finds the notes that changed voice. `voices` links old parts to new."""

    def __init__(self, old: State, new: State, voices: Mapping[int, int], bars: TimeMap) -> None:
        self._old, self._new, self._voices, self._bars = old, new, voices, bars
        self._rows = _with_successors(old, new, bars)
        self._notes = [note for row in self._rows for note in row]
        self._intervals = _intervals_by_bar(self._notes, voices)
        # The new notes that are plainly their own voice's old ones, each with that one.
        self._settled = {
            successor: note.at
            for note in self._notes
            for successor in note.successors
            if successor.part == voices.get(note.at.part) and not self._offset(note, successor)
        }
        self._given: dict[NoteAt, NoteAt] = {}

    def run(self) -> dict[NoteAt, NoteAt]:
        """The new note of each old one that changed voice."""
        offers: list[tuple[_OldNote, NoteAt]] = []
        for part, row in enumerate(self._rows):
            free = {s.part for note in row for s in note.successors if s not in self._settled}
            for heir in sorted(free - {self._voices.get(part)}):
                offers += self._given_to(row, heir, self._voices.get(part))
        # A note that is sung again at its own pitch has the first claim, before one an octave away.
        offers.sort(key=lambda offer: self._offset(*offer) != 0)
        taken: set[NoteAt] = set()
        for note, successor in offers:
            if note.at not in self._given and successor not in taken:
                self._given[note.at] = successor
                taken.add(successor)
        self._add_swapped_harmonies()
        self._add_continuations()
        return self._given | self._edited_neighbours()

    def _offset(self, note: _OldNote, successor: NoteAt) -> int:
        """How far a successor's pitch is from the note's, allowing for its bar's transposition."""
        return note.successors[successor] - self._intervals[note.bar]

    def _given_to(
        self, row: list[_OldNote], heir: int, own: int | None
    ) -> Iterator[tuple[_OldNote, NoteAt]]:
        """The notes of one voice that the heir now sings, and those among them that were edited."""

        def is_free(note: _OldNote, successor: NoteAt) -> bool:
            return successor not in self._settled and note.successor_in(own) not in self._settled

        def is_plain(note: _OldNote, successor: NoteAt) -> bool:
            """Whether a note left its own voice, and stands unchanged in the other."""
            off = self._offset(note, successor)
            is_same = off == 0 or (note.successor_in(own) is None and off % _OCTAVE == 0)
            return is_same and is_free(note, successor)

        pairs = [(note, note.successor_in(heir)) for note in row]
        plain = {note.at for note, successor in pairs if successor and is_plain(note, successor)}
        bars = {note.bar for note in row if note.at in plain}
        for _, found in groupby(pairs, lambda pair: pair[0].bar in bars):
            passage = [(note, successor) for note, successor in found if successor]
            if not (sure := [note for note, _ in passage if note.at in plain]):
                continue
            edges = [sure[0], *row[sure[-1].at.number + 1 : sure[-1].at.number + 2]]
            is_a_phrase = len(sure) == len(passage) and all(note.opens_phrase for note in edges)
            has_left = not any(note.successor_in(own) for note in sure)
            if is_a_phrase or has_left or len(sure) >= _A_ROW:
                yield from (pair for pair in passage if is_free(*pair) or not self._offset(*pair))

    def _add_swapped_harmonies(self) -> None:
        """Add the notes that go the other way when their voice takes over another's tune.

        A harmony is worked out anew for its new voice, so its pitches don't show that it moved.
        """
        givers = {successor: self._voices.get(at.part) for at, successor in self._given.items()}
        for note in self._notes:
            own = note.successor_in(self._voices.get(note.at.part))
            if note.at in self._given or own is None or own not in givers:
                continue
            for successor in note.successors:
                if successor.part == givers[own] and successor not in givers:
                    self._given[note.at] = successor
                    givers[successor] = None

    def _add_continuations(self) -> None:
        """Add the notes that carry on the tune of a given passage, with other words or swing."""
        taken, staying = {*self._given.values(), *self._settled}, set(self._settled.values())
        for (start, heir), step in product(list(self._given.items()), (1, -1)):
            olds, news = self._old.parts[start.part].notes, self._new.parts[heir.part].notes
            interval = news[heir.number].pitch - olds[start.number].pitch
            for distance in count(step, step):
                note, at = (NoteAt(part, number + distance) for part, number in (start, heir))
                is_inside = 0 <= note.number < len(olds) and 0 <= at.number < len(news)
                if not is_inside or note in self._given or note in staying or at in taken:
                    break
                was, now = olds[note.number], news[at.number]
                shift = self._bars.shift_at(was.onset)
                is_in_tune = now.pitch - was.pitch == interval
                if shift is None or not (is_in_tune and was.moved(shift).is_swung_like(now)):
                    break
                self._given[note] = at
                taken.add(at)

    def _edited_neighbours(self) -> dict[NoteAt, NoteAt]:
        """The notes with a new word or length beside given ones, where the heir has a note too."""
        old, new, given = self._old, self._new, self._given
        taken, staying = {*given.values(), *self._settled}, set(self._settled.values())
        olds = {now: was for was, now in self._voices.items()}
        found: dict[NoteAt, NoteAt] = {}

        def is_the_heirs_own(note: NoteState, at: NoteAt, interval: int) -> bool:
            """Whether, by its pitch, the new note is the one that the heir sang there before."""
            own = _starting_near(old, olds[at.part], note.onset) if at.part in olds else None
            if own is None or own in given:
                return False
            # The neighbour's interval is a transposition, or only its own edit.
            pitches = {new.note(at).pitch - each for each in (interval, 0)}
            return note.pitch not in pitches and old.note(own).pitch in pitches

        for step, (start, heir) in product(_NEIGHBOURS, given.items()):
            stray = NoteAt(start.part, start.number + step)
            is_inside = 0 <= stray.number < len(old.parts[stray.part].notes)
            if not is_inside or stray in given or stray in found or stray in staying:
                continue
            note = old.note(stray)
            if (shift := self._bars.shift_at(note.onset)) is None:
                continue
            at = _starting_near(new, heir.part, note.onset + shift)
            interval = new.note(heir).pitch - old.note(start).pitch
            if at and at not in taken and not is_the_heirs_own(note, at, interval):
                found[stray] = at
                taken.add(at)
        return found


def _unswung(time: int) -> int:
    """A time with any swing taken out, so that an off-beat is the same however it is delayed."""
    delay = time % BLICKS_A_BEAT - BLICKS_A_BEAT // 2
    return time - delay if 0 < delay < BLICKS_A_BEAT // 4 else time


def _with_successors(old: State, new: State, bars: TimeMap) -> list[list[_OldNote]]:
    sung: dict[tuple[int, int, str], dict[NoteAt, int]] = defaultdict(dict)
    for part, voice in enumerate(new.parts):
        for number, note in enumerate(voice.notes):
            key = _unswung(note.onset), _unswung(note.end), note.lyric
            sung[key][NoteAt(part, number)] = note.pitch

    bar_of = old.bar_finder()

    def old_note(at: NoteAt, note: NoteState) -> _OldNote:
        pitches = {}
        if (shift := bars.shift_at(note.onset)) is not None:
            pitches = sung[_unswung(note.onset + shift), _unswung(note.end + shift), note.lyric]
        successors = {successor: pitch - note.pitch for successor, pitch in pitches.items()}
        opens_phrase = at.number == 0 or old.parts[at.part].notes[at.number - 1].end < note.onset
        return _OldNote(at, bar_of(note.onset), opens_phrase, successors)

    return [
        [old_note(NoteAt(part, number), note) for number, note in enumerate(voice.notes)]
        for part, voice in enumerate(old.parts)
    ]


def _intervals_by_bar(notes: list[_OldNote], voices: Mapping[int, int]) -> dict[int, int]:
    """Each bar's transposition: the interval that explains the most notes.

    It must be known first, since it can put a harmony on the pitches of the old tune.
    """
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    in_own_voice: Counter[tuple[int, int]] = Counter()
    overall: Counter[int] = Counter()
    # By bar and interval, the new notes that it explains. Under None are all that any does.
    explained: dict[tuple[int, int | None], set[NoteAt]] = defaultdict(set)
    for note in notes:
        intervals = set(note.successors.values())
        votes[note.bar].update(intervals)
        overall.update(intervals)
        for successor, interval in note.successors.items():
            if successor.part == voices.get(note.at.part):
                in_own_voice[note.bar, interval] += 1
            explained[note.bar, interval].add(successor)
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


def _starting_near(state: State, part: int, onset: int) -> NoteAt | None:
    numbers = starting_between(state.parts[part].notes, onset - NUDGE, onset + NUDGE)
    return NoteAt(part, numbers[0]) if numbers else None
