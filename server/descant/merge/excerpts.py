"""Lifts notes out of a project with all their tuning, to be laid elsewhere or set aside."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.merge import controls
from descant.merge.fate import Fate
from descant.merge.motion import reaches_of
from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan
from descant.merge.splicing import Segment, are_alike, joined
from descant.merge.state import Points, State, Sung, curve_place, flat, points_of
from descant.merge.timeline import Stretch
from descant.svp import reader
from descant.svp.document import copied, field, objects
from descant.svp.editor import Home
from descant.svp.shapes import Json

# The keys of a reference that say where its group stands, and not how it sings.
_OF_THE_PLACE = (
    "uuid",
    "groupID",
    "blickOffset",
    "pitchOffset",
    "blickAbsoluteBegin",
    "blickAbsoluteEnd",
    "systemPitchDelta",
)
_TAKES = ("takes", "pitchTakes", "timbreTakes")
# The keys of a reference that change its sound.
SETTINGS = ("voice", "database", "dictionary", "mute", *_TAKES)
_UNTUNED = frozenset(("evenSyllableDuration", "muted", "languageOverride", "phonesetOverride"))


class Excerpt(NamedTuple):
    """A row of notes of one group. Its times and pitches are those of the project that it left."""

    start: int
    end: int
    # As a project stores a group: the notes, and the curves and controls that were drawn on them.
    group: Json
    # For a library group: how its reference sang it, and the curves of the track's main group.
    settings: Json | None
    inherited: Json
    # The notes as the text had them, and the text's own curves there.
    written: Sequence[Sung]
    text_curves: Mapping[str, Points]
    version: int

    def notes(self) -> list[Sung]:
        """As the project held them."""
        return [Donor(self, number).held for number in range(len(self.written))]


class Donor(NamedTuple):
    """A note of an excerpt."""

    excerpt: Excerpt
    number: int

    @property
    def data(self) -> Json:
        data: Json = self.excerpt.group["notes"][self.number]
        return data

    @property
    def held(self) -> Sung:
        data = self.data
        onset, end = data["onset"], data["onset"] + data["duration"]
        return Sung(onset, end, data["pitch"], data["lyrics"], reader.options_of(data))

    @property
    def written(self) -> Sung:
        return self.excerpt.written[self.number]


def settings_of(reference: Json) -> Json:
    return {key: value for key, value in reference.items() if key not in _OF_THE_PLACE}


def sings_alike(one: Json, other: Json) -> bool:
    """Whether two references, of which an empty one has no settings, make notes sound the same."""
    return _choices_in(one) == _choices_in(other)


def _choices_in(reference: Json) -> Json:
    voice: Json = field(reference, "voice", {})
    database: Json = field(reference, "database", {})
    chosen = {**voice, "language": database.get("languageOverride"), **_takes_in(reference)}
    chosen |= {key: reference.get(key) for key in ("dictionary", "mute")}
    chosen["vocalModeInherited"] = voice.get("vocalModeInherited") is False
    if not chosen.get("choirNumStems"):
        chosen.pop("choirSeatingSeparation", None)
    return {key: value for key, value in chosen.items() if value}


def _takes_in(data: Json) -> Json:
    """Those that are more than the one take that everything starts with."""
    found: dict[str, Json] = {key: field(data, key, {}) for key in _TAKES}
    return {
        key: takes
        for key, takes in found.items()
        if any(any(take.values()) for take in objects(takes, "takes"))
    }


def is_tuned(excerpt: Excerpt) -> bool:
    """Whether it holds anything that the text would not write again."""
    layers = (excerpt.group, excerpt.inherited)
    if any(reader.curves_of(layer) or layer.get("pitchControls") for layer in layers):
        return True
    if _choices_in(excerpt.settings or {}):
        return True
    rows = zip(excerpt.group["notes"], excerpt.notes(), excerpt.written, strict=True)
    return any(
        field(data, "attributes", {}).keys() - _UNTUNED - {"dF0VbrMod"}
        or (held.onset, held.end, held.options) != (written.onset, written.end, written.options)
        or _takes_in(data)
        for data, held, written in rows
    )


class Lifter:
    """Makes excerpts of one track. Use it before the track is changed."""

    def __init__(self, plan: TrackPlan, base: State, outcome: Outcome) -> None:
        self._plan, self._outcome = plan, outcome
        self._text_curves = {
            name: points
            for voice in plan.voices
            for name, points in base.parts[voice].curves.items()
        }
        self._curves: dict[Home, dict[str, Points]] = {}
        # Each note's number in its group, and its reach.
        self._places: dict[Fate, tuple[int, int, int]] = {}

    def _place_of(self, fate: Fate) -> tuple[int, int, int]:
        if fate not in self._places:
            assert fate.note
            fates = self._plan.residents_of(fate.note.home)
            reaches = reaches_of([each.held for each in fates if each.held])
            self._places |= {each: (at, *reaches[at]) for at, each in enumerate(fates)}
        return self._places[fate]

    def donors(self, fates: Iterable[Fate], *, are_leaving: bool) -> dict[Fate, Donor]:
        found: dict[Fate, Donor] = {}
        for row in self._rows(list(fates)):
            excerpt, written_only = self._excerpt(row)
            found |= {fate: Donor(excerpt, number) for number, fate in enumerate(row)}
            for fate in row if are_leaving else ():
                self._outcome.changes_note(fate, written_only)
        return found

    def _rows(self, fates: Sequence[Fate]) -> Iterator[list[Fate]]:
        """Those that follow one another in one group."""
        by_home: dict[Home, list[Fate]] = {}
        for fate in sorted(fates, key=self._place_of):
            assert fate.note
            by_home.setdefault(fate.note.home, []).append(fate)
        for some in by_home.values():
            numbered = enumerate(some)
            for _, row in groupby(numbered, lambda pair: self._places[pair[1]][0] - pair[0]):
                yield [fate for _, fate in row]

    def _excerpt(self, row: Sequence[Fate]) -> tuple[Excerpt, set[str]]:
        """Also the names of the curves that are left out, being only the text's."""
        assert row[0].note
        home, main = row[0].note.home, self._plan.track.homes[0]
        start, end = self._places[row[0]][1], max(self._places[fate][2] for fate in row)
        written_only: set[str] = set()
        group = self._drawn(home, start, end, written_only)
        group["name"] = field(home.placement.group, "name", "")
        group["notes"] = [_in_project_time(fate) for fate in row]
        excerpt = Excerpt(
            start,
            end,
            group,
            None if home is main else copied(settings_of(home.placement.reference)),
            {} if home is main else self._drawn(main, start, end, written_only),
            [_as_written(fate) for fate in row],
            {n: joined(n, [Segment(each, start, end)]) for n, each in self._text_curves.items()},
            self._plan.track.version,
        )
        return excerpt, written_only

    def _drawn(self, home: Home, start: int, end: int, written_only: set[str]) -> Json:
        group, _, offset, transposition, *_ = home.placement
        stored = reader.curves_of(group)
        if home not in self._curves:
            self._curves[home] = {name: points_of(each, offset) for name, each in stored.items()}
        drawn: Json = {}
        for name, points in self._curves[home].items():
            piece, text = Segment(points, start, end), self._text_curves.get(name)
            if text and are_alike(name, piece, Segment(text, start, end)):
                written_only.add(name)
            elif points and (cropped := joined(name, [piece])):
                shelf, key = curve_place(name)
                drawn.setdefault(shelf, {})[key] = {**stored[name], "points": flat(cropped, 0)}
        within = [Stretch(start - offset, end - offset, 0)]
        drawn["pitchControls"] = [
            controls.moved(piece, offset, transposition)
            for control in objects(group, "pitchControls")
            for piece, _ in controls.pieces_in(control, within)
        ]
        return drawn


def _in_project_time(fate: Fate) -> Json:
    assert fate.note
    assert fate.held
    onset, end, pitch, lyric, _ = fate.held
    placed = {"onset": onset, "duration": end - onset, "pitch": pitch, "lyrics": lyric}
    return copied(fate.note.data) | placed


def _as_written(fate: Fate) -> Sung:
    """A note that the text never had counts as written as it is, but for its options."""
    assert fate.held
    onset, end, pitch, lyric, _ = fate.held
    return fate.was or Sung(onset, end, pitch, lyric)
