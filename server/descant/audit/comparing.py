"""Looks for each tuned note of an old project in the new one, or among what was set aside."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import merge
from typing import NamedTuple

from descant.audit.reading import (
    CONTROLS,
    Group,
    Json,
    Note,
    Track,
    Values,
    track_settings,
    tracks_of,
)

_UNHEARD = 1e-3
# In blicks, an eighth of a beat. An edge that gives way by less takes no tuning with it.
_SLIVER = 88_200_000
_MOST_MISSING = 50


class Intended(NamedTuple):
    """The keys and curves that the merge says it changed on purpose. It reports those itself."""

    # By a note's old track, onset and pitch.
    of_notes: Mapping[tuple[int, int, int], Collection[str]]
    # By a track's old number.
    of_tracks: Mapping[int, Collection[str]]


class Spot(NamedTuple):
    """A note, where the old project had it."""

    track: str
    onset: int


class Findings(NamedTuple):
    # Tuned notes that are nowhere with their tuning, and tracks whose settings are nowhere.
    missing: list[Spot]
    altered_tracks: list[str]
    # Tuned notes that are whole among what was set aside.
    set_aside: list[Spot]
    # Notes that were shortened, and whose curves beyond the new end are gone.
    cut_short: list[Spot]

    @property
    def is_all_in_place(self) -> bool:
        return not any(self)

    @property
    def has_unexplained_loss(self) -> bool:
        return bool(self.missing or self.altered_tracks)


def audit(old: Json, new: Json, aside: Json, intended: Intended) -> Findings:
    """`aside` holds, as a project of its own, the notes and tracks that were taken out."""
    before, after, kept = tracks_of(old), tracks_of(new), tracks_of(aside)
    findings = Findings([], _altered_tracks(before, [*after, *kept], intended), [], [])
    olds, news = _notes_that_differ(before, after)
    set_aside = _notes_that_differ([], kept)[1]
    by_excuse: dict[frozenset[str], list[Note]] = defaultdict(list)
    for note in olds:
        keys = intended.of_notes.get((note.track, note.onset, note.pitch), ())
        excused = frozenset((*keys, *intended.of_tracks.get(note.track, ())))
        if _without(note.values, excused) or note.shapes.keys() - excused:
            by_excuse[excused].append(note)
    free = dict.fromkeys([*news, *set_aside])
    is_aside = set(set_aside)
    # A note that must match in every way chooses before one that need not.
    for excused in sorted(by_excuse, key=lambda keys: ("lyrics" in keys, len(keys), sorted(keys))):
        for note in _claim_twins(by_excuse[excused], free, excused, findings):
            if note in is_aside:
                findings.set_aside.append(Spot(note.track_name, note.onset))
    return findings


def _without(values: Values, excused: Collection[str]) -> Values:
    if not excused:
        return values
    return {path: each for path, each in values.items() if not any(k in excused for k in path)}


def _altered_tracks(
    before: Sequence[Track], after: Sequence[Track], intended: Intended
) -> list[str]:
    free = [(track.name, track_settings(track.data)) for track in after]
    altered = []
    for number in sorted(range(len(before)), key=lambda at: len(intended.of_tracks.get(at, ()))):
        track, excused = before[number], intended.of_tracks.get(number, ())
        wanted = _without(track_settings(track.data), excused)
        alike = [each for each in free if _without(each[1], excused) == wanted]
        if alike:
            free.remove(next((each for each in alike if each[0] == track.name), alike[0]))
        else:
            altered.append(track.name)
    return altered


def _notes_that_differ(
    before: Sequence[Track], after: Sequence[Track]
) -> tuple[list[Note], list[Note]]:
    """The heard notes of each, less those that plainly are as they were in their own group."""
    untouched: set[tuple[int, int]] = set()
    places: dict[object, list[Group]] = defaultdict(list)
    for track in after:
        for group in track.groups:
            places[track.name, repr(group.data.get("uuid"))].append(group)
    for track in before:
        for group in track.groups:
            if twins := places[track.name, repr(group.data.get("uuid"))]:
                twin = twins.pop(0)
                same = list(_untouched(group, twin))
                untouched.update((id(each), number) for each in (group, twin) for number in same)
    olds, news = (
        [
            Note(data, group, number, track.name)
            for number, track in enumerate(tracks)
            for group in track.groups
            for at, data in enumerate(group.notes)
            if (id(group), at) not in untouched and group.hears(data)
        ]
        for tracks in (before, after)
    )
    return olds, news


def _untouched(old: Group, new: Group) -> Iterable[int]:
    if old.settings != new.settings or old.drawing != new.drawing:
        return
    if old.main and new.main:
        has_moved = old.offset - old.main.offset != new.offset - new.main.offset
        is_drawn_over = old.main.curves or old.main.controls
        if old.main.drawing != new.main.drawing or (has_moved and is_drawn_over):
            return
    has_controls = old.controls or (old.main and old.main.controls)
    for number, (was, now) in enumerate(zip(old.notes, new.notes, strict=False)):
        is_same = was == now or (not has_controls and was == {**now, "pitch": was["pitch"]})
        if is_same and old.hears(was) and new.hears(now):
            yield number


def _claim_twins(
    olds: Sequence[Note], free: dict[Note, None], excused: frozenset[str], findings: Findings
) -> list[Note]:
    """Take from `free` a note for each old one that has its word and its tuning."""

    def label(note: Note) -> tuple[str, str]:
        values = _without(note.values, excused)
        return "" if "lyrics" in excused else note.lyric, repr(sorted(values.items()))

    def drawn(note: Note) -> object:
        return frozenset(each for each in note.shapes.items() if each[0] not in excused)

    labels = {note: label(note) for note in olds}
    wanted = set(labels.values())
    words = {word for word, _ in wanted}
    alike: dict[object, list[Note]] = defaultdict(list)
    exact: dict[object, list[Note]] = defaultdict(list)
    for note in free:
        if ("lyrics" in excused or note.lyric in words) and (key := label(note)) in wanted:
            alike[key].append(note)
            exact[key, drawn(note), note.length].append(note)
    for twins in exact.values():
        twins.reverse()
    claimed, left = [], []
    for note in olds:
        if twins := exact.get((labels[note], drawn(note), note.length), []):
            claimed.append(twins.pop())
            del free[claimed[-1]]
        else:
            left.append(note)
    for others in alike.values() if left else ():
        others.sort(key=lambda other: other.onset)
    # A note that was only retimed has mostly moved as far as the one before it.
    moved = 0
    for note in left:
        if len(findings.missing) >= _MOST_MISSING:
            break
        nearest = _outwards_from(note.onset + moved, alike[labels[note]])
        if twin := _retimed_twin(note, filter(free.__contains__, nearest), excused, findings):
            moved = twin.onset - note.onset
            claimed.append(twin)
            del free[twin]
        else:
            findings.missing.append(Spot(note.track_name, note.onset))
    return claimed


def _outwards_from(onset: int, notes: Sequence[Note]) -> Iterator[Note]:
    middle = bisect_left(notes, onset, key=lambda note: note.onset)
    later = map(notes.__getitem__, range(middle, len(notes)))
    earlier = map(notes.__getitem__, reversed(range(middle)))
    return merge(later, earlier, key=lambda note: abs(note.onset - onset))


def _retimed_twin(
    note: Note, others: Iterable[Note], excused: frozenset[str], findings: Findings
) -> Note | None:
    """One of any length, over which the same is drawn from its start or up to its end."""
    for other in others:
        for shift in dict.fromkeys((0, other.length - note.length)):
            start, end = max(0, -shift), min(note.length, other.length - shift)
            if start <= 2 * _SLIVER and _is_drawn_alike(
                note, other, shift, range(start, end), excused
            ):
                tail = range(end, note.length)
                if len(tail) > _SLIVER and not _is_drawn_alike(note, other, shift, tail, excused):
                    findings.cut_short.append(Spot(note.track_name, note.onset))
                return other
    return None


def _is_drawn_alike(old: Note, new: Note, shift: int, part: range, excused: frozenset[str]) -> bool:
    """Over a part of the old note, which lies `shift` later in the new one."""
    start, end = part.start, part.stop
    for name in (old.shapes.keys() | new.shapes.keys()) - excused - {CONTROLS}:
        places = {start, end - 1, *old.bends(name, start, end)}
        places.update(place - shift for place in new.bends(name, start + shift, end + shift))
        if any(
            abs(old.curve_at(name, x) - new.curve_at(name, x + shift)) > _UNHEARD for x in places
        ):
            return False
    if CONTROLS in excused:
        return True
    now = {(x - shift, y) for x, y in new.controls(start + shift, end + shift)}
    return now.issuperset(old.controls(start, end))
