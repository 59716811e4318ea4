"""What a record says of one build, and its form in JSON."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from descant.merge.records.marks import Marks
from descant.merge.shares.model import CurveShare, Dip, Gesture, NoteShare
from descant.merge.state import NoteState, PartState, Points, SectionPlace, State, TrackClue
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.time import Meter
from descant.svp.shapes import Json

if TYPE_CHECKING:
    from descant.merge.log import Side

# How many note options the first release had.
_FIRST_OPTIONS = 5


class Head(NamedTuple):
    """What it takes to choose among records, without reading them whole."""

    # The song's path from the project's folder.
    song: str
    # The digest of its text.
    text: str
    # The name of the record that the project descended from, and of the first of their line.
    parent: str | None = None
    line: str | None = None
    marks: Marks = MappingProxyType({})
    # The digest of the project as the build found it.
    found: str | None = None
    # Descant wrote the bytes that the build left, and they were the text alone.
    is_ours: bool = False
    is_plain: bool = False
    is_pull: bool = False


class OtherText(NamedTuple):
    """While an editor's unsaved text and the file differ: the one that a build was not from."""

    text: str
    base: State | None
    is_in_editor: bool


class ReplacedWord(NamedTuple):
    """The phoneme settings of a word that the text replaced."""

    voice: str
    place: SectionPlace
    lyric: str
    settings: Json


class EditorPull(NamedTuple):
    """A pull into an editor's text, which the user can undo or close without saving."""

    # The text's music before and after it.
    before: State
    after: State
    # What the record said before it, and says again for a text that lacks it.
    base: State
    settled: Mapping[str, "Side"]
    # It was made in the song's file instead, which an editor may have failed to load again.
    is_saved: bool = False


class Build(NamedTuple):
    """What a build, a pull or an import leaves for the next merge."""

    text: str
    base: State
    other: OtherText | None = None
    # As `SetAside` has them.
    returned: Mapping[str, Sequence[tuple[int, int]]] = MappingProxyType({})
    words: Sequence[ReplacedWord] = ()
    # The names of the cuts that were made from another song, which this one replaced.
    foreign_cuts: Sequence[str] = ()
    # The conflicts that were settled in an editor, as `Choices` has them, until the next build.
    settled: Mapping[str, "Side"] = MappingProxyType({})
    # The pull that left this record, and the names of the recent records that hold others.
    pull: EditorPull | None = None
    earlier_pulls: Sequence[str] = ()


def build_as_json(build: Build) -> Json:
    other, pull = build.other, build.pull
    from_editor = {
        "settled": dict(build.settled),
        "pull": pull and [*map(_state_as_json, pull[:3]), dict(pull.settled), pull.is_saved],
        "earlier_pulls": list(build.earlier_pulls),
    }
    return {
        "text": build.text,
        "base": _state_as_json(build.base),
        "other": other
        and [other.text, other.base and _state_as_json(other.base), other.is_in_editor],
        "returned": dict(build.returned),
        "words": build.words,
        "foreign_cuts": list(build.foreign_cuts),
        **{name: value for name, value in from_editor.items() if value},
    }


def _state_as_json(state: State) -> Json:
    parts = [
        {
            "key": part.key,
            "clue": part.clue,
            "facts": part.facts,
            "notes": [
                (note.onset, note.end, note.pitch, note.lyric)
                if note.options == NO_OPTIONS
                else note_as_json(note)
                for note in part.notes
            ],
            "curves": part.curves,
            "anchors": sorted(part.anchors.items()),
            "doubts": part.doubts,
            "pickups": sorted(part.pickups.items()),
            "excepted": list(part.excepted),
            **(_shares_as_json(part) if part.has_shares else {}),
        }
        for part in state.parts
    ]
    stored = ("tempos", "meters", "sections", "render_name", "own_tracks")
    dips = {"dips": list(map(list, state.dips))} if state.dips else {}
    return {"parts": parts, **{name: getattr(state, name) for name in stored}, **dips}


def _shares_as_json(part: PartState) -> Json:
    notes = sorted(part.note_shares.items())
    return {
        "note_shares": [[at, list(share.gestures), share.delay] for at, share in notes],
        "curve_shares": {
            name: [dynamics, laid, list(trims), list(own)]
            for name, (dynamics, laid, trims, own) in part.curve_shares.items()
        },
    }


def build_from(data: Json) -> Build:
    """Read a record of either format. Only keys that an earlier release lacked may be missing."""
    other, returned, words = data.get("other"), data.get("returned", {}), data.get("words", ())
    return Build(
        data["text"],
        _state_from(data["base"]),
        other and OtherText(other[0], other[1] and _state_from(other[1]), other[2]),
        {name: [(row, note) for row, note in spots] for name, spots in returned.items()},
        [ReplacedWord(voice, SectionPlace(*at), word, each) for voice, at, word, each in words],
        data.get("foreign_cuts", ()),
        dict(data.get("settled", ())),
        _pull_from(*data["pull"]) if "pull" in data else None,
        data.get("earlier_pulls", ()),
    )


def _pull_from(
    before: Json, after: Json, base: Json, settled: Json, is_saved: bool = False
) -> EditorPull:
    states = _state_from(before), _state_from(after), _state_from(base)
    return EditorPull(*states, dict(settled), is_saved)


def _state_from(data: Json) -> State:
    return State(
        [_part_from(part) for part in data["parts"]],
        points_from(data["tempos"]),
        [(int(bar), Meter(int(top), int(bottom))) for bar, (top, bottom) in data["meters"]],
        [(str(name), int(bars)) for name, bars in data["sections"]],
        str(data["render_name"]),
        tuple(data.get("own_tracks", ())),
        dips=[Dip(int(start), int(end), float(by)) for start, end, by in data.get("dips", ())],
    )


def _part_from(data: Json) -> PartState:
    return PartState(
        str(data["key"]),
        TrackClue(*data["clue"]),
        dict(data["facts"]),
        list(map(note_from, data["notes"])),
        {name: points_from(points) for name, points in data["curves"].items()},
        {int(index): (int(onset), int(end)) for index, (onset, end) in data["anchors"]},
        tuple(data.get("doubts", ())),
        pickups={int(bar): int(length) for bar, length in data.get("pickups", ())},
        excepted=[int(onset) for onset in data.get("excepted", ())],
        note_shares={
            int(at): NoteShare([gesture_from(*each) for each in gestures], (int(onset), int(end)))
            for at, gestures, (onset, end) in data.get("note_shares", ())
        },
        curve_shares={
            name: CurveShare(
                points_from(dynamics),
                points_from(laid),
                [*map(points_from, trims)],
                [*map(int, own)],
            )
            for name, (dynamics, laid, trims, own) in data.get("curve_shares", {}).items()
        },
    )


def gesture_from(mark: str, curve: str, start: int, end: int, points: Any, written: Any) -> Gesture:
    return Gesture(mark, curve, int(start), int(end), points_from(points), points_from(written))


def points_from(stored: Any) -> Points:
    return [(int(place), float(value)) for place, value in stored]


def note_as_json(note: NoteState) -> list[Any]:
    """A note as a record stores it.

    Options that the first release lacked are written only where they are stated. So a new option
    changes no record of a song that does not use it.
    """
    options = list(note.options)
    while len(options) > _FIRST_OPTIONS and options[-1] is None:
        options.pop()
    return [note.onset, note.end, note.pitch, note.lyric, options]


def note_from(stored: Any) -> NoteState:
    """Read a note from a record's JSON, which may leave out the options."""
    onset, end, pitch, lyric, *options = stored
    return NoteState(onset, end, pitch, lyric, NoteOptions(*options[0]) if options else NO_OPTIONS)
