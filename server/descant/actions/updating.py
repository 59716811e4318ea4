"""Merges a song into a project that holds work of its own. Nothing here writes."""

from typing import NamedTuple

from descant.actions.project_file import InConflict, ProjectFile
from descant.merge import history
from descant.merge.comparison import compare
from descant.merge.history import NO_MARKS, Build, Marks
from descant.merge.outcome import Conflict, Outcome, Winner, note_in_bar
from descant.merge.settings import meters_in_words
from descant.merge.state import State, state_of_project
from descant.merge.three_way import Merged, merge
from descant.source.wording import bar_list, count, listed
from descant.svp import document
from descant.svp.shapes import Json

_MOST_SHOWN = 10


class Update(NamedTuple):
    project: Json
    # The file's own bytes, if nothing in it changed.
    data: bytes
    merged: Merged
    ancestor: Build | None
    # The project was saved from an older build than the last.
    is_stale: bool
    marks: Marks
    held: State


def plan_update(file: ProjectFile, song: State, compiled: Json, winner: Winner) -> Update:
    assert file.data is not None
    project = document.load(file.data)
    held = state_of_project(project)
    ancestor, newest = file.ancestor(held), file.newest
    base = ancestor.base if ancestor else song
    if ancestor is None and winner == "text":
        base = song._replace(
            parts=[part._replace(facts=_only_names(part.facts), curves={}) for part in song.parts]
        )
    merged = merge(project, held, base, song, compiled, winner)
    is_stale = bool(ancestor and newest and ancestor.number != newest.number)
    now = state_of_project(project)
    if now == held and document.dump(project) == document.dump(document.load(file.data)):
        return Update(project, file.data, merged, ancestor, False, NO_MARKS, held)
    marks = history.marks_between(held, now)
    # In a large project, a state takes more memory than the bytes that are about to be made.
    del now
    data = document.dump_over(project, file.data)
    return Update(project, data, merged, ancestor, is_stale, marks, held)


def _only_names(facts: Json) -> Json:
    return {name: value for name, value in facts.items() if name in ("name", "recording")}


def is_another_song(update: Update) -> bool:
    """With no record, and hardly a note in common."""
    outcome = update.merged.outcome
    notes = sum(len(part.notes) for part in outcome.song.parts)
    return (
        update.ancestor is None
        and 2 * (outcome.counts["added"] + outcome.counts["changed"]) > notes
    )


def refuse_conflicts(file: ProjectFile, update: Update) -> None:
    outcome = update.merged.outcome
    if outcome.conflicts:
        why, conflicts = "and the text were both changed in the same place", outcome.conflicts
    elif update.ancestor is None and outcome.behind:
        why = "differs from the text, and there is no record of which is the newer"
        conflicts = _differences(outcome)
    else:
        return
    lines = [f"  {conflict}" for conflict in dict.fromkeys(conflicts)]
    lines[_MOST_SHOWN:] = [f"  and {len(lines) - _MOST_SHOWN:,} more"] * (len(lines) > _MOST_SHOWN)
    raise InConflict("\n".join([f"{file.path} {why}, so it is left as it is:", *lines]))


def _differences(outcome: Outcome) -> list[Conflict]:
    song = outcome.song
    return [
        Conflict(
            f"Bar {bar}, {song.parts[part].facts['name']}",
            note_in_bar(None if note is None else song.parts[part].notes[note], song),
            note_in_bar(wanted, song),
        )
        for part, note, wanted, bar in sorted(outcome.behind, key=lambda each: each.bar)
    ]


def changes_in_words(outcome: Outcome) -> str:
    done = [f"{count(number, 'note')} {what}" for what, number in outcome.counts.items() if number]
    return listed(done) if done else "no note changed"


def remarks_on(update: Update) -> list[str]:
    outcome = update.merged.outcome
    remarks = list(outcome.remarks)
    if update.is_stale:
        stale = "The project was saved over a newer build, so the text's edits are applied again."
        remarks.insert(0, f"{stale} Reopen it in Synthesizer V to see them.")
    if outcome.behind:
        where = bar_list(each.bar for each in outcome.behind)
        remarks.append(
            f"The text is behind: {count(len(outcome.behind), 'note')} changed in the project, in "
            f"{where}. `descant pull` writes that into the text."
        )
    if outcome.is_tempo_behind and update.ancestor:
        remarks.append("The text is behind: the tempo was changed in the project, and stays so.")
    if outcome.is_meter_behind:
        remarks.append(f"The project's own meter stays: {meters_in_words(update.held)}.")
    if update.ancestor is None and outcome.winner is None:
        lines = compare(outcome.song, update.held)
        remarks += ["There was no record of this project, so it stays as it is:"] * bool(lines)
        remarks += [f"  {line}" for line in lines[:_MOST_SHOWN]]
    return remarks
