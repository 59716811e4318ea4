"""Merges what belongs to the whole project: its meter and the name of its export."""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeVar

from descant.merge.outcome import Outcome
from descant.merge.plan import Versions
from descant.merge.state import State
from descant.source.wording import quoted
from descant.svp.document import field
from descant.svp.shapes import Json

Value = TypeVar("Value")


def changes_in(marks: Sequence[tuple[int, Value]]) -> list[tuple[int, Value]]:
    """Without the marks that only repeat the value before them."""
    return [next(alike) for _, alike in groupby(marks, lambda mark: mark[1])]


def meters_in_words(state: State) -> str:
    return ", ".join(
        f"{meter} from bar {bar + 1}" if bar else str(meter) for bar, meter in state.meters[:6]
    )


def merge_meter(
    project: Json, held: State, versions: Versions, compiled: Json, outcome: Outcome
) -> None:
    was, now, theirs = (changes_in(state.meters) for state in (versions.base, outcome.song, held))
    if theirs == now:
        return
    if theirs != was:
        is_edited = was != now or not versions.bars.is_still
        sides = meters_in_words(outcome.song), meters_in_words(held)
        if not (
            outcome.choices.overrules or (is_edited and outcome.text_wins("The meter", *sides))
        ):
            outcome.is_meter_behind = True
            return
        outcome.say(f"The text's meter replaced {meters_in_words(held)}.", lost=True)
    project["time"] = {**field(project, "time", {}), "meter": compiled["time"]["meter"]}


def merge_export_name(project: Json, held: State, base: State, outcome: Outcome) -> None:
    """The title names the export only as long as nobody has named it in the program."""
    was, now, theirs = base.render_name, outcome.song.render_name, held.render_name
    if now in (was, theirs):
        return
    if theirs in (was, "", "untitled"):
        project["renderConfig"] = {**field(project, "renderConfig", {}), "filename": now}
    else:
        outcome.say(f"The export keeps the name that it has in the project, {quoted(theirs)}.")
