"""What a merge was told to decide, and what it found, for the user and for `pull`."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from descant.merge.state import NoteState, State
from descant.source.wording import bar_list

Side = Literal["text", "project"]


class Choices(NamedTuple):
    """Whose version is taken where both changed. A merge that leaves one open is not saved."""

    everywhere: Side | None = None
    by_bar: Mapping[int, Side] = MappingProxyType({})
    # The text's notes, tempo and meter are taken even where only the project changed them.
    overrules: bool = False
    # Single conflicts, each by its words, so that a choice lapses when either side changes again.
    settled: Mapping[str, Side] = MappingProxyType({})


class CurveOverDrawing(NamedTuple):
    """A stretch of the text's curve that would replace what is drawn in the project."""

    voice: str
    name: str
    # The bars that it is written for, without any pickup.
    bars: range
    # How far the text has moved it, if that is one amount throughout.
    rise: float | None


class Conflict(NamedTuple):
    """Something that both sides changed, in words. It is open while it has no winner."""

    where: str
    in_text: str
    in_project: str
    bar: int | None = None
    winner: Side | None = None
    # It is over an option, a curve or a track's setting, which no pull writes into the text.
    is_tuning: bool = False
    curve: CurveOverDrawing | None = None

    def __str__(self) -> str:
        return f"{self.where}: the text has {self.in_text}; the project has {self.in_project}"


class ChangeNotInText(NamedTuple):
    """A change in the project that the text lacks."""

    # The numbers of the text's part and of its note; no note means one that was added.
    part: int
    note: int | None
    # As the text should have it; None if it was deleted.
    wanted: NoteState | None
    bar: int
    # The base's note, and the project's before and after the merge.
    was: NoteState | None = None
    held: NoteState | None = None
    target: NoteState | None = None


class MergeLog:
    """Settles conflicts by the user's choices, and gathers all that a merge has to report."""

    def __init__(self, song: State, choices: Choices) -> None:
        self.song = song
        self.choices = choices
        self.conflicts: list[Conflict] = []
        self.behind: list[ChangeNotInText] = []
        self.is_tempo_behind = False
        self.is_meter_behind = False
        # Some of the text's marks were erased in the project, or drawn over, and stay so.
        self.lacks_marks = False
        # With no record, a mark was added to a drawing that may have had it already.
        self.may_double_marks = False
        # The tracks on which a group was laid over the text's notes.
        self.layered_tracks: list[str] = []
        self.counts = dict.fromkeys(("changed", "added", "removed", "moved"), 0)
        self.remarks: list[str] = []
        # The remarks that tell of work in the project that only a backup will have.
        self.losses: list[str] = []
        # By a track's old number, the settings that were changed on purpose.
        self.track_changes: dict[int, set[str]] = {}
        self.bar_of = song.bar_finder()
        self._bars_of: dict[tuple[str, bool], set[int]] = {}

    def take_what_is_behind(self, other: "MergeLog") -> None:
        """Take from another merge its song, and its account of what the text lacks."""
        self.song, self.behind = other.song, other.behind
        self.is_tempo_behind, self.is_meter_behind = other.is_tempo_behind, other.is_meter_behind

    @property
    def unsettled(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts if conflict.winner is None]

    def winner_in(self, bar: int | None) -> Side | None:
        return self.choices.by_bar.get(bar or 0, self.choices.everywhere)

    def text_wins(
        self,
        where: str,
        in_text: str,
        in_project: str,
        bar: int | None = None,
        *,
        is_tuning: bool = False,
        curve: CurveOverDrawing | None = None,
    ) -> bool:
        """Log a conflict, and return whether the text wins. An open one counts as lost."""
        conflict, choices = Conflict(where, in_text, in_project, bar), self.choices
        named = choices.by_bar.get(bar or 0) or choices.settled.get(str(conflict))
        winner = named or choices.everywhere
        self.conflicts.append(conflict._replace(winner=winner, is_tuning=is_tuning, curve=curve))
        return winner == "text"

    def say(self, remark: str, *, lost: bool = False) -> None:
        """Make a remark, once. `lost` means that it tells of work that only a backup will have."""
        if remark not in self.remarks:
            self.remarks.append(remark)
            if lost:
                self.losses.append(remark)

    def say_at(self, remark: str, blicks: int, *, lost: bool = False) -> None:
        """Make a remark about a time. `finish` turns its last `{bars}` into a list of the bars."""
        self._bars_of.setdefault((remark, lost), set()).add(self.bar_of(max(blicks, 0)))

    def changes_track(self, track: int, keys: Iterable[str]) -> None:
        """Declare settings of a track as changed on purpose, so that the audit allows it."""
        self.track_changes.setdefault(track, set()).update(keys)

    def finish(self) -> None:
        """Make the remarks of `say_at`, now that all their bars are known."""
        for (remark, lost), bars in self._bars_of.items():
            before, _, after = remark.rpartition("{bars}")
            self.say(f"{before}{bar_list(bars)}{after}", lost=lost)
