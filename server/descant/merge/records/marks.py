"""What changed from one record to the next, in small pieces that can be looked for in a project.

A project that was open during a build and saved after it, or that came from a backup or a branch,
lacks the pieces that later builds put in, and has those that they took out.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import pairwise, product
from zlib import crc32

from descant.merge.curve_segments import value_at
from descant.merge.state import NUDGE, NoteState, PartState, Points, State
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.source.grouping import grouped
from descant.svp.blicks import BLICKS_A_BEAT

# By a track's name, or under `_WHOLE` for the rest: the marks taken out, and those put in.
Marks = Mapping[str, Sequence[Sequence[int]]]

_WHOLE = "\0"
# After a track's name, for the marks of the text's shares in its curves. Few builds have any.
_SHARES = "\0shares"
# A text draws few points. A dense curve is tuning, and tells nothing of a build.
_MOST_POINTS = 2000
_A_LITTLE = 0.2


def _firm(mark: str) -> int:
    """A mark whose absence is evidence too. Records store these numbers, so they never change."""
    return crc32(mark.encode(errors="replace")) & ~1


def _frail(mark: str) -> int:
    """A mark that tuning is apt to change, so that only its presence counts."""
    return _firm(mark) | 1


def _is_firm(mark: int) -> bool:
    return not mark & 1


def _of_notes(notes: Iterable[NoteState]) -> list[int]:
    """The marks of notes: one for each field, so that a change of one leaves those of the rest."""
    marks: list[int] = []
    for onset, end, pitch, lyric, options in notes:
        near, near_end = (onset + NUDGE) // (2 * NUDGE), (end + NUDGE) // (2 * NUDGE)
        place = crc32(b"%d" % near)
        marks += (
            place & ~1,
            crc32(b" end %d" % near_end, place) & ~1,
            crc32(b" pitch %d" % pitch, place) & ~1,
            crc32(lyric.encode(errors="replace"), place + 1) & ~1,
            crc32(b"%d %d" % (onset, end)) | 1,
        )
        if options != NO_OPTIONS:
            for name, value in zip(NoteOptions._fields, options, strict=True):
                if value is not None:
                    marks += _firm(f"{name} {near}"), _frail(f"{name} {near} {value}")
    return marks


def _word_pairs(parts: Sequence[PartState]) -> set[tuple[tuple[str, str], int]]:
    """Each two words in a row, with how often they occur. These stay when all notes are moved."""
    pairs = (pair for part in parts for pair in pairwise([note.lyric for note in part.notes]))
    return set(Counter(pairs).items())


def _of_word_pairs(pairs: Iterable[tuple[tuple[str, str], int]]) -> Iterator[int]:
    return (_frail(f"words {one} {other} {times}") for (one, other), times in pairs)


def _of_settings(parts: Sequence[PartState], written_curves: Collection[str]) -> Iterator[int]:
    for part in parts:
        yield _firm("track")
        for name, value in part.facts.items():
            yield _frail(f"{name} {sorted(value.items()) if isinstance(value, dict) else value}")
        for name, points in part.curves.items():
            yield _firm(f"curve {name}")
            if name in written_curves and len(points) < _MOST_POINTS:
                yield from (_frail(f"{name} {place} {value:.2f}") for place, value in points)


def _of_bends(name: str, points: Points, only: int | None = None) -> Iterator[int]:
    """The marks of a curve's points: how far it bends, which a drawing under it leaves alike."""
    slopes = [
        0.0,
        *((b - a) / ((right - left) or 1) for (left, a), (right, b) in pairwise(points)),
        0.0,
    ]
    for (place, value), (before, after) in zip(points, pairwise(slopes), strict=False):
        if only not in (None, place):
            continue
        if after != before:
            yield _frail(f"{name} {place} bends {after - before:.1e}")
        if value:
            yield _frail(f"{name} {place} {value:.2f}")


def _of_point_near(name: str, place: int) -> int:
    return _firm(f"{name} near {place // (2 * NUDGE)}")


def _of_curves(tracks: Sequence[PartState]) -> set[int]:
    return {mark for track in tracks for each in track.curves.items() for mark in _of_bends(*each)}


def _as_held(shares: Sequence[tuple[str, Points]], tracks: Sequence[PartState]) -> Iterator[int]:
    """The marks of what some tracks really have at each point of some shares, or just after it."""
    for (name, share), track in product(shares, tracks):
        curve = track.curves.get(name, [])
        for place, _ in share:
            at = bisect_left(curve, (place,))
            if at < len(curve) and curve[at][0] == place:
                yield from _of_bends(name, curve[max(at - 1, 0) : at + 2], only=place)
            else:
                under = (point for point in curve[at : at + 3] if value_at(share, point[0]))
                yield from (mark for point in under for mark in _of_bends(name, [point]))


def _of_shares(
    before: Sequence[PartState],
    after: Sequence[PartState],
    tracks: Sequence[Sequence[PartState]],
    earlier: Set[int],
) -> list[set[int]]:
    """The marks of a track's old shares, and of its new ones.

    `tracks` has the project's before and after a merge, if there was one. They have the last word:
    where a share was drawn over, the corners of a new one can come out as those of the old.

    A new share may be drawn over at once, so its firm marks only say that some point is near.
    """
    from descant.merge.shares.arithmetic import shares_in

    old, new = ([each for p in parts for each in shares_in(p).items()] for parts in (before, after))
    removed, added = ({m for each in side for m in _of_bends(*each)} for side in (old, new))
    if tracks:
        removed, added = removed - added, added - removed
        was, now = map(_of_curves, tracks)
        if was != now:
            # Both are read at both shares, so a drawing that is as it was shows a new one's lack.
            removed.update(_as_held(old + new, tracks[0]), was & earlier)
            added = {*_as_held(old + new, tracks[1]), *(now & earlier)} - was
        removed -= now
    had = {_of_point_near(name, place) for name, points in old for place, _ in points}
    # A group has no points far from its notes.
    sung = {note.onset // BLICKS_A_BEAT for part in after for note in part.anchored_notes()}
    places = ((name, at) for name, points in new for at, value in points if value)
    near = {_of_point_near(name, at) for name, at in places if at // BLICKS_A_BEAT in sung}
    return [removed, added | (near - had)]


def _of_whole(state: State) -> set[int]:
    marks = [f"tempo {at} {bpm:.2f}" for at, bpm in state.tempos]
    marks += [f"meter {bar} {meter}" for bar, meter in state.meters]
    return set(map(_frail, marks))


def _by_name(state: State) -> dict[str, list[PartState]]:
    return grouped(state.parts, lambda part: part.clue.name)


def _curves_in(song: State) -> set[str]:
    return {name for part in song.parts for name in part.curves}


def marks_between(
    old: State, new: State, projects: Sequence[State] = (), earlier: Set[int] = frozenset()
) -> Marks:
    """The marks that a build takes out and puts in, going from one base to the next.

    `projects` are those that a merge found and left. Their curves are only sampled, so the marks of
    `earlier` builds are looked for too: a change and its undoing must cancel out.
    """
    sides = {_WHOLE: [_of_whole(old), _of_whole(new)]}
    before, after, curves = _by_name(old), _by_name(new), _curves_in(old) | _curves_in(new)
    for name in {**before, **after}:
        versions = before.get(name, []), after.get(name, [])
        sides[name] = removed, added = [set(_of_settings(each, curves)) for each in versions]
        if any(part.has_shares for parts in versions for part in parts):
            tracks = [_by_name(project).get(name, []) for project in projects]
            sides[name + _SHARES] = _of_shares(*versions, tracks, earlier)
        was, now = (
            [note for part in parts for note in part.anchored_notes()] for parts in versions
        )
        if was != now:
            old_notes, new_notes = set(was), set(now)
            old_pairs, new_pairs = map(_word_pairs, versions)
            removed.update(_of_notes(old_notes - new_notes), _of_word_pairs(old_pairs - new_pairs))
            added.update(_of_notes(new_notes - old_notes), _of_word_pairs(new_pairs - old_pairs))
    return {
        name: [sorted(removed - added), sorted(added - removed)]
        for name, (removed, added) in sides.items()
        if removed != added
    }


class MarkFinder:
    """Looks for builds' marks in one project."""

    def __init__(self, project: State, song: State, marked_tracks: Collection[str]) -> None:
        self._tracks, self._curves = _by_name(project), _curves_in(song)
        self._present = {_WHOLE: _of_whole(project)}
        # A track that no build and no voice names may be one that was renamed in the program.
        known = {*marked_tracks, *_by_name(song)}
        self._renamed = [part for part in project.parts if part.clue.name not in known]

    def for_build(self, marks: Marks) -> int:
        """Above zero if the project has what the build did, and below if it lacks that."""
        return sum(
            self._weight(name, added) - self._weight(name, removed)
            for name, (removed, added) in marks.items()
        )

    def has_nearly_all(self, marks: Marks) -> bool:
        """Whether the project has what the build did in every track, with little missing."""
        for name, (removed, added) in marks.items():
            present = self._marks_of(name)
            missing, left = set(added) - present, present.intersection(removed)
            if len(missing) > _A_LITTLE * len(added) or len(left) > _A_LITTLE * len(removed):
                return False
        return self.for_build(marks) > 0

    def lacks_new_shares(self, marks: Marks) -> bool | None:
        """Whether the project has no points near most that a build's shares brought.

        None if the build changed no share. A later one that does may have taken them away again.
        """
        added = {name: new for name, (_, new) in marks.items() if name.endswith(_SHARES)}
        found = [(_is_firm(m), m in self._marks_of(name)) for name in added for m in added[name]]
        near = [is_found for is_firm, is_found in found if is_firm]
        # Half may be near by chance, if one of the dynamics' two curves is drawn on.
        is_unseen = bool(near) and (False, True) not in found
        return 2 * sum(near) < len(near) + is_unseen if added else None

    def _weight(self, name: str, marks: Sequence[int]) -> int:
        present = self._marks_of(name)
        if name.endswith(_SHARES):
            return sum(mark in present for mark in marks if not _is_firm(mark))
        # A frail mark can come about by chance, so a firm one outweighs it.
        firm = sum(2 if mark in present else -2 for mark in marks if _is_firm(mark))
        return firm + sum(mark in present for mark in marks if not _is_firm(mark))

    def _marks_of(self, name: str) -> set[int]:
        if name not in self._present and name.endswith(_SHARES):
            parts = self._tracks.get(name.removesuffix(_SHARES), self._renamed)
            curves = [each for part in parts for each in part.curves.items()]
            self._present[name] = {
                *_of_curves(parts),
                *(_of_point_near(curve, at) for curve, points in curves for at, _ in points),
            }
        elif name not in self._present:
            parts = self._tracks.get(name, self._renamed)
            notes = (note for part in parts for note in part.notes)
            self._present[name] = {
                *_of_settings(parts, self._curves),
                *_of_notes(notes),
                *_of_word_pairs(_word_pairs(parts)),
            }
        return self._present[name]
