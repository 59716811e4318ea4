"""Finds what became of each bar, voice and note between two versions of a text."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, repeat
from typing import NamedTuple

from descant.merge.align.across_voices import NoteAt, notes_across_voices
from descant.merge.align.bars import Alignment, align_bars, bars_of
from descant.merge.align.notes import exact_pairs, pair_notes, plain_interval
from descant.merge.align.parts import link_voices
from descant.merge.align.sections import pickups_in, with_pickups
from descant.merge.state import NoteState, State
from descant.merge.time_map import TimeMap

# So many notes in a row that move alike were moved or transposed as a passage, not edited.
_A_PASSAGE = 4
# So many notes in a row with new words and a new tune are other notes.
_A_NEW_LINE = 3


class NoteStep(NamedTuple):
    """What became of one old note."""

    # None if it was removed.
    to: NoteAt | None
    # How its passage moved. None if its bar is gone.
    shift: int | None
    semitones: int = 0
    is_edited: bool = True


class TextEdits(NamedTuple):
    """All that changed between two versions of a text."""

    bars: TimeMap
    # From an old part's number to its new one.
    voices: dict[int, int]
    # For each old part, a step for each of its notes.
    steps: list[list[NoteStep]]
    # None if no bar can have moved.
    alignment: Alignment | None

    def old_voices(self) -> dict[int, int]:
        """From a new part's number to its old one."""
        return {new: old for old, new in self.voices.items()}


def edits_between(old: State, new: State, forward: dict[int, int] | None = None) -> TextEdits:
    """Compare two texts. `forward` leads from each old bar to its new one, if that is known."""
    voices = link_voices(old.parts, new.parts)
    alignment = _alignment(old, new, voices, forward)
    bars = alignment.time_map() if alignment else TimeMap()
    moves = [with_pickups(bars, old, part) for part in old.parts]
    in_place = {
        part: exact_pairs(old.parts[part].notes, new.parts[own].notes, moves[part])
        for part, own in voices.items()
    }
    # Most edits leave most voices as they were, and those need no search.
    unchanged = {
        part
        for part, pairs in in_place.items()
        if len(pairs) == len(old.parts[part].notes) == len(new.parts[voices[part]].notes)
    }
    given: dict[NoteAt, NoteAt] = {}
    if _may_hand_over(old, new, voices, bars, in_place):
        olds, news = (
            _without_notes(old, unchanged),
            _without_notes(new, {voices[part] for part in unchanged}),
        )
        given = notes_across_voices(olds, news, voices, bars)
    steps = []
    for index, part in enumerate(old.parts):
        if index in unchanged:
            own, pairs = voices[index], in_place[index]
            shifts = (
                new.parts[own].notes[to].onset - part.notes[i].onset for i, to in pairs.items()
            )
            heirs = (NoteAt(own, to) for to in pairs.values())
            steps.append(list(map(NoteStep, heirs, shifts, repeat(0), repeat(False))))
        else:
            successors = _successors(old, new, index, voices.get(index), given, moves[index])
            steps.append(_steps(part.notes, successors, new, moves[index]))
    return TextEdits(bars, voices, steps, alignment)


def _without_notes(state: State, parts: Collection[int]) -> State:
    emptied = [p._replace(notes=[]) if at in parts else p for at, p in enumerate(state.parts)]
    return state._replace(parts=emptied)


def _alignment(
    old: State, new: State, voices: Mapping[int, int], forward: dict[int, int] | None
) -> Alignment | None:
    """Pair the bars of two texts. None if their form and their rhythms show that none moved."""
    before = [old.parts[index].notes for index in voices]
    after = [new.parts[index].notes for index in voices.values()]
    has_same_frame = (old.sections, old.meters) == (new.sections, new.meters)
    if has_same_frame and None not in map(plain_interval, before, after, repeat(TimeMap())):
        return None
    gone = [part.notes for index, part in enumerate(old.parts) if index not in voices]
    come = [part.notes for index, part in enumerate(new.parts) if index not in voices.values()]
    ahead = pickups_in(old, new)
    bars = bars_of(old, before, gone, pickups=ahead), bars_of(new, after, come, pickups=ahead)
    return align_bars(old, new, *bars) if forward is None else Alignment(*bars, forward)


def _may_hand_over(
    old: State,
    new: State,
    voices: Mapping[int, int],
    bars: TimeMap,
    in_place: Mapping[int, Mapping[int, int]],
) -> bool:
    """Whether it is worth searching for notes that changed voice.

    That takes a note that left its voice, and two voices that did more than change key alike.
    """
    if not any(
        bars.shift_at(note.onset) is not None
        for number, part in enumerate(old.parts)
        for index, note in enumerate(part.notes)
        if index not in in_place.get(number, ())
    ):
        return False
    changed = len(old.parts) + len(new.parts) - 2 * len(voices)
    intervals: set[int] = set()
    for part, own in voices.items():
        was, now = old.parts[part].notes, new.parts[own].notes
        steps = {after.pitch - before.pitch for before, after in zip(was, now, strict=False)}
        is_in_place = len(in_place[part]) == len(was) == len(now)
        if is_in_place:
            if was:
                intervals.add(0)
        elif len(steps) > 1 or plain_interval(was, now, bars) is None:
            changed += 1
        else:
            intervals |= steps
    return changed > 1 or len(intervals) > 1 or (changed > 0 and any(intervals))


def _successors(
    old: State,
    new: State,
    part: int,
    own: int | None,
    given: Mapping[NoteAt, NoteAt],
    bars: TimeMap,
) -> dict[int, NoteAt]:
    """The new note of each note of one old part. `own` is the part that this one became."""
    found = {note.number: successor for note, successor in given.items() if note.part == part}
    if own is None:
        return found
    taken = {successor.number for successor in given.values() if successor.part == own}
    olds = [number for number in range(len(old.parts[part].notes)) if number not in found]
    news = [number for number in range(len(new.parts[own].notes)) if number not in taken]
    before = [old.parts[part].notes[number] for number in olds]
    after = [new.parts[own].notes[number] for number in news]
    pairs = _without_new_lines(before, after, pair_notes(before, after, bars), old)
    return found | {olds[i]: NoteAt(own, news[j]) for i, j in pairs.items()}


def _without_new_lines(
    old: Sequence[NoteState], new: Sequence[NoteState], pairs: dict[int, int], state: State
) -> dict[int, int]:
    """Drop the pairs in which a line with other words and another tune took an old one's place.

    Such a line must not inherit the old one's tuning.
    """

    same = {i: j for i, j in pairs.items() if new[j].lyric == old[i].lyric}
    known = set(same.values())
    # For each new note with a new word: the first of its row of such notes, and that row's size.
    rows: dict[int, tuple[int, int]] = {}
    for is_known, found in groupby(range(len(new)), known.__contains__):
        if not is_known:
            row = list(found)
            rows |= dict.fromkeys(row, (row[0], len(row)))

    def interval_of(index: int) -> int | None:
        if index not in pairs:
            return None
        was, now = old[index], new[pairs[index]]
        is_timed = was.moved(now.onset - was.onset).is_swung_like(now)
        return now.pitch - was.pitch if is_timed else None

    def is_in_line(index: int, beside: int) -> bool:
        is_in_tune = interval_of(index) == interval_of(beside)
        return is_in_tune and state.bar_of(old[index].onset) == state.bar_of(old[beside].onset)

    kept = dict(pairs)
    for is_same, found in groupby(range(len(old)), same.__contains__):
        if is_same:
            continue
        row = list(found)
        written = sum(size for _, size in {rows[pairs[index]] for index in row if index in pairs})
        if (size := min(len(row), written)) < _A_NEW_LINE:
            continue
        intervals = [interval_of(index) for index in row]
        runs = [len(list(run)) for interval, run in groupby(intervals) if interval is not None]
        if 2 * max(intervals.count(0), sum(run for run in runs if run >= _A_NEW_LINE)) >= size:
            continue
        for place, index in enumerate(row):
            # The last word of one line may have been changed as the next was replaced.
            beside = {0: index - 1, len(row) - 1: index + 1}.get(place)
            if not (beside is not None and beside in same and is_in_line(index, beside)):
                kept.pop(index, None)
    return kept


def _steps(
    old: Sequence[NoteState], successors: Mapping[int, NoteAt], new: State, bars: TimeMap
) -> list[NoteStep]:
    """A step for each old note, which tells its own edit from the move of its passage."""
    now = {i: new.parts[part].notes[number] for i, (part, number) in sorted(successors.items())}
    shifts = in_passages({i: note.onset - old[i].onset for i, note in now.items()})
    intervals = _transpositions({i: note.pitch - old[i].pitch for i, note in now.items()})
    steps = []
    for index, was in enumerate(old):
        shift = shifts[index] if index in shifts else bars.shift_at(was.onset)
        semitones, note = intervals.get(index, 0), now.get(index)
        is_same = (
            note is not None
            and shift == note.onset - was.onset == note.end - was.end
            and (note.pitch, note.lyric) == (was.pitch + semitones, was.lyric)
        )
        steps.append(NoteStep(successors.get(index), shift, semitones, not is_same))
    return steps


def in_passages(moves: Mapping[int, int]) -> dict[int, int]:
    """Of notes' moves, in order, those that so many in a row share that they moved as a passage."""
    found: dict[int, int] = {}
    for move, row in groupby(moves, moves.__getitem__):
        indexes = list(row)
        if len(indexes) >= _A_PASSAGE or 1 < len(indexes) == len(moves):
            found |= dict.fromkeys(indexes, move)
    return found


def _transpositions(intervals: Mapping[int, int]) -> dict[int, int]:
    """The interval of each note in a transposed passage, even if the note was edited too."""
    found = in_passages(intervals)
    rows = [(known, list(row)) for known, row in groupby(intervals, found.__contains__)]
    for place, (is_known, row) in enumerate(rows):
        if is_known or len(row) > _A_PASSAGE:
            continue
        around = {found[preceding[-1]] for _, preceding in rows[max(place - 1, 0) : place]}
        around |= {found[following[0]] for _, following in rows[place + 1 : place + 2]}
        if len(around) == 1 and all(intervals[index] for index in row):
            found |= dict.fromkeys(row, around.pop())
    return found
