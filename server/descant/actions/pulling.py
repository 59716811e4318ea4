"""Writes into a song the notes that were changed in its project."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.backing import band_path
from descant.actions.building import backing_for, compile_song
from descant.actions.checking import Checked, check
from descant.actions.project_file import ProjectFile
from descant.actions.song_files import diff_of
from descant.actions.updating import Update, changes_in_words, plan_update
from descant.host import files
from descant.host.backups import back_up
from descant.host.config import Config
from descant.host.locks import locked
from descant.ide.song_edits import change_setting, find_section
from descant.language.analysis import analyse
from descant.merge.settings import distinct_tempos, meters_in_words
from descant.merge.state import Part, State, Sung, state_of_project, state_of_song
from descant.merge.three_way import agreed
from descant.notate.rewrite import NewVoice, NoteChange, Wanted, rewritten
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from descant.source.wording import bar_list, count, quoted
from descant.svp.blicks import to_beats

_MOST_SHOWN = 10


class Pulled(NamedTuple):
    checked: Checked
    # Empty if the text had everything already.
    diff: str = ""
    remarks: Sequence[str] = ()
    backup: Path | None = None


def pull(checked: Checked, project: Path, config: Config, *, dry_run: bool = False) -> Pulled:
    """Where both were changed in one place, the project's version is taken."""
    with locked(project):
        file = ProjectFile(project)
        if file.data is None:
            raise DescantError(f"there is no project {project} to pull from")
        newest = file.newest
        had_band = newest and any(p.key == band_path(project).name for p in newest.base.parts)
        backing = backing_for(checked, project) if had_band else None
        compiled = compile_song(checked, project.parent, backing)
        song = state_of_song(checked.analysis.score, compiled)
        update = plan_update(file, song, compiled.as_json(), "project")
        held = state_of_project(update.project)
        remarks = _remarks(update)
        new_tracks = _new_tracks(update, held, remarks)
        old_text, text = (
            checked.source.decoded.text,
            _caught_up(checked, update, held, new_tracks, remarks),
        )
        # A conflict over what no text can say, such as a drawn curve, is settled by the record.
        if text == old_text and not update.merged.outcome.conflicts:
            return Pulled(checked, "", remarks)
        after = check(checked.source.with_text(text), config)
        base = _base(after, checked, update, held, new_tracks, project.parent)
        if update.data != file.data:
            changes = changes_in_words(update.merged.outcome)
            remarks.append(f"The text's own edits go into {project.name} too: {changes}.")
        remarks += update.merged.outcome.remarks
        if dry_run:
            return Pulled(after, diff_of(old_text, text), remarks)

        writes_band = backing if update.data != file.data else None
        if writes_band:
            writes_band.render()
        backup, path = None, after.source.path
        if text != old_text:
            backup = back_up(path, files.read(path, limits.MAX_TEXT_BYTES))
            # The song goes first: cut off here, both sides hold the same change, which merges.
            after.source.save()
        loses_work = update.merged.outcome.has_losses
        file.save(
            update.data, text, base, update.ancestor, marks=update.marks, loses_work=loses_work
        )
        if writes_band:
            writes_band.save()
    return Pulled(after, diff_of(old_text, text), remarks, backup)


def _remarks(update: Update) -> list[str]:
    outcome = update.merged.outcome
    conflicts = list(dict.fromkeys(outcome.conflicts))
    remarks = [f"{conflict}. The project's stands." for conflict in conflicts[:_MOST_SHOWN]]
    if more := conflicts[_MOST_SHOWN:]:
        remarks.append(f"So it does in {count(len(more), 'more place')}.")
    if outcome.behind and update.ancestor is None:
        remarks.append("There was no record of which is the newer, so every note is the project's.")
    if outcome.behind:
        where = bar_list(each.bar for each in outcome.behind)
        remarks.insert(
            0, f"{count(len(outcome.behind), 'note')} changed in the project, in {where}."
        )
    elif update.is_stale:
        remarks.append(
            "The project was saved over a newer build. Build again to bring it up to date."
        )
    remarks += [
        f"A group that overlaps others on {quoted(name)} stays out of the text."
        for name in outcome.layered_tracks
    ]
    if outcome.is_meter_behind:
        meters = meters_in_words(update.held)
        remarks.append(f"The project's meter, {meters}, stays out of the text.")
    return remarks


def _new_tracks(update: Update, held: State, remarks: list[str]) -> list[Part]:
    found = []
    for part in (held.parts[index] for index in update.merged.own_tracks):
        if part.is_audio:
            continue
        name = quoted(part.facts["name"])
        ends = [0, *(note.end for note in part.notes)]
        if any(note.onset < end for note, end in zip(part.notes, ends, strict=False)):
            remarks.append(f"The track {name} stays out of the text, as its notes overlap.")
        elif part.notes:
            remarks.append(f"The track {name} is new in the project, and becomes a voice.")
            found.append(part)
    return found


def _wanted(note: Sung) -> Wanted:
    return Wanted(to_beats(max(note.onset, 0)), to_beats(note.end), note.pitch, note.lyric)


def _caught_up(
    checked: Checked, update: Update, held: State, new_tracks: Sequence[Part], remarks: list[str]
) -> str:
    analysis, outcome = checked.analysis, update.merged.outcome
    changes: dict[str, list[NoteChange]] = {}
    for part, note, wanted, _ in outcome.behind:
        change = NoteChange(note, wanted and _wanted(wanted))
        changes.setdefault(analysis.score.voices[part].name, []).append(change)
    voices = [
        NewVoice(
            p.facts["name"],
            p.facts["singer"] or None,
            p.facts["language"] or None,
            [*map(_wanted, p.notes)],
        )
        for p in new_tracks
    ]
    text = rewritten(analysis, changes, voices) if changes or voices else analysis.index.text
    if not outcome.is_tempo_behind:
        return text
    (_, bpm), *later = distinct_tempos(held.tempos)
    if not later:
        again = analyse(text)
        edited = apply_edits(
            text, change_setting(again, find_section(again, None), "tempo", f"{bpm:g}")
        )
        proof = analyse(edited)
        if proof.ok and [tempo.bpm for tempo in proof.score.tempos] == [float(f"{bpm:g}")]:
            return edited
    remarks.append("The project's changes of tempo stay out of the text, and stay in the project.")
    return text


def _base(
    after: Checked,
    before: Checked,
    update: Update,
    held: State,
    new_tracks: Sequence[Part],
    folder: Path,
) -> State:
    """The new text, with the project's exact timing as its tuning."""
    song = state_of_song(after.analysis.score, compile_song(after, folder))
    known = {part.key: part for part in update.merged.base.parts if not part.is_audio}
    voices = [part for part in song.parts if not part.is_audio]
    fresh = iter(new_tracks)
    clues = [(known.get(part.key) or next(fresh)).clue for part in voices]
    parts = [part._replace(clue=clue) for part, clue in zip(voices, clues, strict=True)]
    parts += update.merged.base.parts[len(before.analysis.score.voices) :]
    tracks = {number: clue.position for number, clue in enumerate(clues) if clue.position >= 0}
    return agreed(song._replace(parts=parts), held, tracks)
