"""Finds what a project has that its song's text lacks, and the place in the text for each."""

from collections.abc import Iterator
from pathlib import Path

from descant.actions.ahead import Difference
from descant.actions.ahead.places import Places
from descant.actions.check import Checked
from descant.actions.pull import new_tracks_in, updater_for, with_their_tempo
from descant.merge.align.bars import bar_order
from descant.merge.log import ChangeNotInText, Choices, Conflict
from descant.merge.state import State, state_of_project
from descant.merge.three_way import Merged
from descant.merge.wording import meters_in_words, note_in_bar, tempos_in_words
from descant.score.pitch import pitch_name
from descant.source.wording import bar_list, count, quoted

# An editor is sent them all again at each keystroke.
MOST_NOTES_SHOWN = 50
_NO_RECORD = "No record says which of the two is the newer."


def differences_in(project: Path, checked: Checked) -> list[Difference]:
    """Where an editor's text, which has no errors, is behind or in conflict. Tuning is neither.

    Raises DescantError for a project that is missing, damaged or another song's.
    """
    updater, _ = updater_for(checked, project, is_from_editor=True)
    update = updater.plan(Choices())
    conflicts = list(dict.fromkeys(update.merged.log.unsettled))
    if conflicts:
        # Where the text wins them all, what it still lacks is no part of any.
        update = updater.plan(Choices("text"))
    held = state_of_project(update.project) if update.is_changed else updater.held
    places = Places(checked.analysis, updater.version.song)
    found = [*_in_notes(update.merged, held, places), *_elsewhere(update.merged, held, places)]
    if updater.base is None:
        found = [each._replace(message=f"{each.message} {_NO_RECORD}") for each in found]
    return [*(_of_conflict(each, places) for each in conflicts[:MOST_NOTES_SHOWN]), *found]


def _of_conflict(conflict: Conflict, places: Places) -> Difference:
    message = (
        f"{conflict.where} was changed on both sides: the project has {conflict.in_project}; "
        f"the text has {conflict.in_text}."
    )
    return Difference(places.conflict(conflict), message, str(conflict), can_be_pulled=False)


def _in_notes(merged: Merged, held: State, places: Places) -> Iterator[Difference]:
    changes = sorted(merged.log.behind, key=lambda change: change.bar)
    if changes and (order := bar_order(merged.base, held)):
        bar = next((at for at, old in enumerate(order) if old != at), len(order)) + 1
        message = f"The project has bars put in, removed or moved, from bar {bar} on."
        yield Difference(places.bar(bar), message)
        return
    for change in changes[:MOST_NOTES_SHOWN]:
        yield Difference(places.change(change), _in_words(change, places.song))
    if more := changes[MOST_NOTES_SHOWN:]:
        where = bar_list(change.bar for change in more)
        message = f"The project has {count(len(more), 'more changed note')}, in {where}."
        yield Difference(places.change(more[0]), message)


def _in_words(change: ChangeNotInText, song: State) -> str:
    part, wanted, bar = song.parts[change.part], change.wanted, change.bar
    has_others = sum(not each.is_audio for each in song.parts) > 1
    where = f"Bar {bar}, {part.name}" if has_others else f"Bar {bar}"
    if change.note is None:
        return f"{where}: the project has a new note, {note_in_bar(wanted, song, bar)}."
    written = part.notes[change.note]
    if wanted is None:
        return f"{where}: the project lacks the note {note_in_bar(written, song, bar)}."
    if wanted.edges != written.edges:
        theirs, ours = (note_in_bar(note, song, bar) for note in (wanted, written))
    else:
        theirs, ours = (
            " ".join(
                [pitch_name(note.pitch)] * (wanted.pitch != written.pitch)
                + [quoted(note.lyric)] * (wanted.lyric != written.lyric)
            )
            or note_in_bar(note, song, bar)
            for note in (wanted, written)
        )
    return f"{where}: the project has {theirs}; the text has {ours}."


def _elsewhere(merged: Merged, held: State, places: Places) -> Iterator[Difference]:
    """New tracks, the tempo and the meter. A tempo that was drawn is tuning."""
    for track in new_tracks_in(merged, held, []):
        notes = count(len(track.notes), "note")
        message = f"The project has a new track, {quoted(track.name)}, with {notes}."
        yield Difference(places.top, message)
    if merged.log.is_tempo_behind and with_their_tempo(places.analysis.index.text, merged, held):
        message = f"The project has a tempo of {tempos_in_words(held.tempos[:1])}."
        yield Difference(places.setting("tempo"), message)
    if merged.log.is_meter_behind:
        message = (
            f"The project has the meter {meters_in_words(held)}. A pull can't write that, so "
            "change the text by hand."
        )
        yield Difference(places.setting("meter"), message, can_be_pulled=False)
