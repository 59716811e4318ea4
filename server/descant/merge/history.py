"""What a record says of one build, and which build a project descends from."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from descant.merge.state import NUDGE, Part, State, Sung, TrackClue
from descant.score.model import NO_OPTIONS, NoteOptions
from descant.score.time import Meter
from descant.svp.shapes import Json

# Opens a mark that says only that a note or a curve is there. One that a build added may have been
# changed past knowing since, and still shows that the project has that build.
_PLACE = "@"
# A build may undo an earlier one, so one that the project has is no end to the search.
_MOST_BUILDS_PASSED = 40


class Marks(NamedTuple):
    """What a build did to a project, in the pieces that `marks_of` cuts it into."""

    removed: Sequence[str] = ()
    added: Sequence[str] = ()
    # Further copies of those, which it left alone: two tracks can hold the same mark.
    steady: Sequence[str] = ()


NO_MARKS = Marks()


class Build(NamedTuple):
    number: int
    # The build that the project descended from when this one was made.
    parent: int | None
    text: str
    base: State
    # The project was the text alone, with nothing of its own.
    is_plain: bool
    # Implied where it is plain.
    marks: Marks = NO_MARKS
    # It found the project as another program had saved it, descended from the parent.
    follows_a_save: bool = False


def marks_of(state: State) -> Counter[str]:
    """All that a text can say, in pieces. A note has a second mark that a nudge leaves alone."""
    marks = [f"{at} {bpm:.2f}" for at, bpm in state.tempos]
    marks += [f"{bar} {meter}" for bar, meter in state.meters] + [state.render_name]
    for part in state.parts:
        marks += [f"{name} {value}" for name, value in part.facts.items()]
        for name, points in part.curves.items():
            marks.append(f"{_PLACE}{name}")
            # The text draws few points. A dense curve is tuning, and tells nothing of a build.
            marks += [f"{name} {x} {y:.2f}" for x, y in points if len(points) < 2000]
        for onset, end, pitch, lyric, options in part.notes:
            near = [(edge + NUDGE) // (2 * NUDGE) for edge in (onset, end)]
            tuned = "" if options == NO_OPTIONS else list(options)
            marks += [f"{onset} {end} {pitch} {lyric} {tuned}", f"~{near} {pitch} {lyric}"]
            marks.append(f"{_PLACE}{near[0]}")
    return Counter(marks)


def marks_between(old: State, new: State) -> Marks:
    before, after = marks_of(old), marks_of(new)
    removed = list((before - after).elements())
    added = list((after - before).elements())
    changed = {*removed, *added}
    return Marks(removed, added, [mark for mark in (before & after).elements() if mark in changed])


def ancestor_of(project: State, newest: Build, find: Callable[[int], Build | None]) -> Build:
    """A project that was open during a build, and saved after it, lacks what that build did."""
    present = marks_of(project)
    ancestor = build = newest
    # How much better than the ancestor the project fits the build that is reached.
    lead = passed = 0
    places_taken: Counter[str] = Counter()
    while build.parent is not None and (parent := find(build.parent)):
        marks = marks_between(parent.base, build.base) if build.is_plain else build.marks
        removed, added, steady = map(Counter, marks)
        kept, taken = (
            +Counter(
                {mark: min(present[mark] - steady[mark], times) for mark, times in side.items()}
            )
            for side in (removed, added)
        )
        # A place that was emptied counts only against the later build that filled it again.
        emptied = _places_in(kept)
        refilled = emptied & places_taken
        places_taken = places_taken - refilled + _places_in(taken)
        lead += kept.total() - emptied.total() + refilled.total() - taken.total()
        lacks_all_it_did = added and not taken and removed == _places_in(removed)
        if lead > 0 or (lead == 0 and lacks_all_it_did):
            ancestor, lead, passed = parent, 0, 0
        elif lead < 0 and (build.follows_a_save or (passed := passed + 1) > _MOST_BUILDS_PASSED):
            break
        build = parent
    return ancestor


def _places_in(marks: Counter[str]) -> Counter[str]:
    return Counter({mark: times for mark, times in marks.items() if mark.startswith(_PLACE)})


def as_json(build: Build) -> Json:
    base = build.base
    parts = [
        {
            **part._asdict(),
            "notes": [note[:4] if note.options == NO_OPTIONS else note for note in part.notes],
            "anchors": list(part.anchors.items()),
        }
        for part in base.parts
    ]
    data = {**build._asdict(), "base": {**base._asdict(), "parts": parts}}
    # The record's name has it.
    del data["number"]
    return data


def from_json(data: Json) -> Build | None:
    """None if the record is damaged."""
    try:
        base = data["base"]
        state = State(
            [_part_from(part) for part in base["parts"]],
            _points_from(base["tempos"]),
            [(int(bar), Meter(int(top), int(bottom))) for bar, (top, bottom) in base["meters"]],
            [(str(name), int(bars)) for name, bars in base["sections"]],
            str(base["render_name"]),
        )
        marks = Marks(*data.get("marks", ()))
        found = Build(data["number"], data["parent"], data["text"], state, data["is_plain"], marks)
        return found._replace(follows_a_save=data.get("follows_a_save", False))
    except (LookupError, TypeError, ValueError, AttributeError):
        return None


def _points_from(points: Any) -> list[tuple[int, float]]:
    return [(int(x), float(y)) for x, y in points]


def _part_from(data: Json) -> Part:
    return Part(
        str(data["key"]),
        TrackClue(*data["clue"]),
        dict(data["facts"]),
        [
            Sung(int(onset), int(end), int(pitch), str(lyric), *(NoteOptions(*o) for o in options))
            for onset, end, pitch, lyric, *options in data["notes"]
        ],
        {name: _points_from(points) for name, points in data["curves"].items()},
        {int(index): (int(onset), int(end)) for index, (onset, end) in data["anchors"]},
    )
