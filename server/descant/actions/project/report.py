"""Says what a merge did to a project, what it would do, or why it was refused."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from descant.actions.project.update import Update, Updater
from descant.audit.comparing import Spot
from descant.merge.log import Conflict, MergeLog
from descant.merge.state import State, state_of_project, tempos_in
from descant.merge.wording import meters_in_words, note_in_bar, tempos_in_words
from descant.score.parameters import ADDED
from descant.source.wording import bar_list, count, listed, quoted
from descant.svp import document

UNSAVED = "An editor built this song without saving it. The project keeps those edits."
_LACKS_A_PULL = (
    "The text lacks what a pull wrote into it. If you changed that back on purpose, --force takes "
    "the text's notes."
)
_MOST_SHOWN = 10


def changes_in_words(log: MergeLog) -> str:
    done = [f"{count(number, 'note')} {what}" for what, number in log.counts.items() if number]
    return listed(done) if done else "no note changed"


def verdict_on(update: Update) -> str:
    """What became of the tuning. Only this says that it was kept, and only if the check agrees."""
    if update.loses_work:
        return "with the losses named below"
    if update.merged.log.may_double_marks:
        return "with the doubts named below"
    is_all_there = update.findings.is_all_in_place and not update.merged.cut.tempos
    return "tuning kept" if is_all_there else "some tuning set aside"


def _where(spots: Sequence[Spot], held: State) -> str:
    """Some places in words, by the bars of the project as it was."""
    bar_of = held.bar_finder()
    return listed(
        [
            f"{bar_list(bar_of(max(spot.onset, 0)) for spot in some)} of {quoted(track)}"
            for track, some in groupby(sorted(spots), lambda spot: spot.track)
        ]
    )


def _unexplained(update: Update, held: State) -> Iterator[str]:
    if missing := update.findings.missing:
        yield f"the tuning in {_where(missing, held)}"
    if altered_tracks := update.findings.altered_tracks:
        yield f"the settings of {listed([quoted(name) for name in altered_tracks])}"


def _found_losses(update: Update, held: State) -> list[str]:
    losses = [f"The build could not keep {what}." for what in _unexplained(update, held)]
    if spots := update.findings.cut_short:
        losses.append(f"Shortened notes lost the ends of their curves, in {_where(spots, held)}.")
    return losses


def _on_what_is_aside(update: Update, held: State) -> list[str]:
    remarks = []
    if spots := update.findings.set_aside:
        remarks.append(
            f"The tuning of {count(len(spots), 'removed note')}, from {_where(spots, held)}, is "
            "set aside. It returns when the text has them again."
        )
    if tempos := update.merged.cut.tempos:
        bars = bar_list(held.bar_of(each.start + at) for each in tempos for at, _ in each.steps)
        remarks.append(f"The tempo changes that were drawn in {bars} are set aside with the bars.")
    return remarks


def on_tuning(update: Update, held: State) -> list[str]:
    """The merge's own remarks, and those of the check."""
    remarks = update.merged.log.remarks
    return [*remarks, *_on_what_is_aside(update, held), *_found_losses(update, held)]


def remarks_on(update: Update, updater: Updater) -> list[str]:
    log, held = update.merged.log, updater.held
    remarks = on_tuning(update, held)
    if update.is_changed and updater.is_stale:
        stale = "The project was saved over a newer build, so the text's edits are applied again."
        remarks.insert(0, f"{stale} Reopen it in Synthesizer V to see them.")
    if updater.is_unsaved_elsewhere:
        remarks.append(UNSAVED)
    if log.behind:
        where = bar_list(each.bar for each in log.behind)
        remarks.append(
            f"The text is behind: {count(len(log.behind), 'note')} changed in the project, in "
            f"{where}. `descant pull` writes that into the text."
        )
        if updater.lacks_a_pull:
            remarks.append(_LACKS_A_PULL)
    if log.is_tempo_behind:
        tempo = tempos_in_words(tempos_in(update.project))
        remarks.append(f"The project's own tempo stays: {tempo}. --force takes the text's.")
    if log.is_meter_behind:
        remarks.append(f"The project's own meter stays: {meters_in_words(held)}.")
    if updater.base is None and not log.choices.overrules:
        remarks.append("There was no record of this project. It is recorded as it is.")
    return remarks


def _indented(lines: Sequence[object]) -> list[str]:
    shown = [f"  {line}" for line in lines[:_MOST_SHOWN]]
    return [*shown, f"  and {len(lines) - _MOST_SHOWN:,} more"] if lines[_MOST_SHOWN:] else shown


def on_tuning_in_conflict(conflicts: Sequence[Conflict]) -> list[str]:
    remark = (
        "The project's options, curves and track settings are never written into the text. "
        "Where they win, the text still shows its own until you edit it."
    )
    return [remark] if any(conflict.is_tuning for conflict in conflicts) else []


def refusal_of_conflicts(path: Path, log: MergeLog) -> str:
    heading = f"{path} and the text were both changed in the same place, so it is left as it is:"
    curves = [conflict.curve for conflict in log.unsettled if conflict.curve]
    if len(curves) == len(log.unsettled):
        heading = f"{path} is left as it is, since the text would replace what is drawn in it:"
    lines = _indented(list(dict.fromkeys(log.unsettled)))
    ways = [
        f"A curve replaces a drawing. With a `{ADDED}`, as in `{voice}.{name}{ADDED}:`, it adds to "
        "the drawing and keeps its shape."
        for voice, name, *_ in curves[:1]
    ]
    return "\n".join([heading, *lines, *ways, *on_tuning_in_conflict(log.unsettled)])


def refusal_without_record(path: Path, log: MergeLog) -> str:
    song, differences = log.song, []
    for change in sorted(log.behind, key=lambda each: each.bar):
        part, bar = song.parts[change.part], change.bar
        written = None if change.note is None else part.notes[change.note]
        sides = note_in_bar(written, song, bar), note_in_bar(change.wanted, song, bar)
        differences.append(Conflict(f"Bar {bar}, {part.facts['name']}", *sides))
    heading = (
        f"{path} differs from the text, and there is no record of which is the newer, so it is "
        "left as it is:"
    )
    return "\n".join([heading, *_indented(differences)])


def refusal_by_check(path: Path, update: Update, held: State) -> str:
    return (
        f"{path} is left as it is, since the check before saving found that this build would "
        f"lose {listed(list(_unexplained(update, held)))}"
    )


def forecast_of(forced: Update, held: State) -> str:
    """What taking the text's version would cost."""
    costs = [
        *forced.merged.log.losses,
        *_found_losses(forced, held),
        *_on_what_is_aside(forced, held),
    ]
    if not costs:
        return "A build with --force would make all its notes the text's, and keep their tuning."
    heading = "A build with --force would keep all other tuning, and report:"
    return "\n".join([heading, *_indented(costs)])


def would_change(old: bytes | None, new: bytes) -> list[str]:
    """How a new project's music differs from the old one's, a line for each difference."""
    from descant.merge.diff import compare

    if not old or old == new:
        return []
    try:
        return compare(*(state_of_project(document.load(data)) for data in (old, new)))
    except document.DamagedProject:
        return []
