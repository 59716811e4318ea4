"""What a merge found, for the user and for `pull`."""

from typing import Literal, NamedTuple

from descant.merge.state import State, Sung
from descant.score.pitch import pitch_name
from descant.source.wording import bar_list, quoted
from descant.svp.blicks import to_beats

# Whose version is taken where both changed. With None, such a merge is not to be saved.
Winner = Literal["text", "project"] | None


class Conflict(NamedTuple):
    where: str
    in_text: str
    in_project: str

    def __str__(self) -> str:
        return f"{self.where}: the text has {self.in_text}; the project has {self.in_project}"


class Behind(NamedTuple):
    """A change in the project that the text lacks."""

    # The numbers of the text's part and of its note; no note means one that was added.
    part: int
    note: int | None
    # As it stands after the merge; None if it was deleted.
    wanted: Sung | None
    bar: int


class Outcome:
    def __init__(self, song: State, winner: Winner) -> None:
        self.song = song
        self.winner = winner
        self.conflicts: list[Conflict] = []
        self.behind: list[Behind] = []
        self.is_tempo_behind = False
        self.is_meter_behind = False
        # The tracks on which a group was laid over the text's notes.
        self.layered_tracks: list[str] = []
        self.counts = dict.fromkeys(("changed", "added", "removed", "moved"), 0)
        self.remarks: list[str] = []
        # Some tuning or some change that was made in the project is gone, as a remark says.
        self.has_losses = False
        self._bars_of: dict[tuple[str, bool], set[int]] = {}

    def conflict(self, where: str, in_text: str, in_project: str) -> None:
        self.conflicts.append(Conflict(where, in_text, in_project))

    def say(self, remark: str, *, lost: bool = False) -> None:
        self.remarks += [remark] * (remark not in self.remarks)
        self.has_losses |= lost

    def say_at(self, remark: str, blicks: int, *, lost: bool = False) -> None:
        """`{bars}` in the remark becomes all the bars of which it is said."""
        self._bars_of.setdefault((remark, lost), set()).add(self.song.bar_of(blicks))

    def finish(self) -> None:
        for (remark, lost), bars in self._bars_of.items():
            self.say(remark.replace("{bars}", bar_list(bars)), lost=lost)


def note_in_bar(note: Sung | None, state: State) -> str:
    """With its beat counted from 1 in its bar, as a musician counts."""
    if note is None:
        return "no note"
    beat = to_beats(note.onset) - state.bars().start(state.bar_of(note.onset) - 1) + 1
    length = round(float(to_beats(note.end - note.onset)), 3)
    timing = f"on beat {round(float(beat), 3):g}, {length:g} long"
    return f"{pitch_name(note.pitch)} {quoted(note.lyric)} {timing}"
