"""Writes into a song the notes that were changed in its project."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, check, check_file, without_errors
from descant.actions.config import Config
from descant.actions.project import report
from descant.actions.project.band_audio import BandAudio
from descant.actions.project.compile import band_audio_for, compile_song
from descant.actions.project.project_file import ProjectFile, Saving, read_project_bytes
from descant.actions.project.unsaved import SongVersion
from descant.actions.project.update import Update, Updater, rebuilt
from descant.actions.pulled_words import pronunciations_held, remarks_on_new_words
from descant.actions.versions import diff_of
from descant.edit.sections import find_section
from descant.edit.settings import change_setting
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.language.analysis import analyse
from descant.merge.align.bars import bar_order
from descant.merge.base.anchors import anchored_to_project, with_anchors_of, with_shares_of
from descant.merge.base.editor_pulls import pull_between
from descant.merge.log import Choices
from descant.merge.records.cuts import SetAside
from descant.merge.shares.dips import dipped
from descant.merge.state import (
    BAND_ENDING,
    NoteState,
    PartState,
    State,
    distinct_tempos,
    state_of_project,
    state_of_song,
    state_within_limits,
)
from descant.merge.three_way import Merged, Sides, merge
from descant.merge.wording import meters_in_words
from descant.pull import NewVoice, NoteChange, WantedNote, rearranged, rewritten
from descant.source.diagnostics import DescantError
from descant.source.text import apply_edits
from descant.source.wording import bar_list, count, quoted
from descant.svp import document
from descant.svp.blicks import to_beats

_MOST_SHOWN = 10
_NEARLY_ALL = 0.9
# Fewer notes than this can all be moved with no thought of a key.
_A_TUNE = 8
_PROJECT_WINS = Choices("project")


class Pulled(NamedTuple):
    checked: Checked
    # Empty if the text had everything that a pull writes.
    diff: str = ""
    remarks: Sequence[str] = ()
    backup: Path | None = None
    # Even with no change of the text, the project may get the text's edits.
    changes_project: bool = False
    # With no diff: the two still differ, after a conflict or in what a pull can't write.
    still_differs: bool = False


def pull(
    song: Path, project: Path, config: Config, *, encoding: str | None = None, dry_run: bool = False
) -> Pulled:
    """Write a project's changes into its song. Where both changed a place, the project wins."""
    with locked(song, project):
        checked = without_errors(check_file(song, config, encoding))
        updater, band_audio = updater_for(checked, project)
        update = updater.plan(_PROJECT_WINS)
        if update.findings.has_unexplained_loss:
            raise DescantError(report.refusal_by_check(project, update, updater.held))
        held = state_of_project(update.project) if update.is_changed else updater.held
        remarks = checked.source.notices() + _remarks(update, updater)
        after, base = caught_up(checked, update, held, config, band_audio, project, remarks)
        old_text, text = checked.source.decoded.text, after.source.decoded.text
        # A conflict over tuning, which stays out of the text, is settled by the record.
        had_conflicts = bool(update.merged.log.conflicts)
        differs = had_conflicts or _has_more_than_the_text(update, held)
        if text == old_text and not had_conflicts:
            if update.is_changed and not updater.is_stale:
                remarks.append(f"The text has edits that {project.name} lacks. Build it.")
            return Pulled(checked, "", remarks, still_differs=differs)
        if update.is_changed and any(update.merged.log.counts.values()):
            changes = report.changes_in_words(update.merged.log)
            remarks.append(f"The text's own edits go into {project.name} too: {changes}.")
        if after is not checked:
            band_audio = band_audio and band_audio_for(after, project)
            update, base = _built_again(after, update, held, base, band_audio, project)
        if update.is_changed and not any(update.merged.log.counts.values()):
            remarks.append(
                f"{project.name} is brought up to date with the text too, and no note of it "
                "changes. Reopen it in Synthesizer V."
            )
        remarks += report.on_tuning(update, updater.held)
        pulled = Pulled(after, diff_of(old_text, text), remarks, None, update.is_changed, differs)
        if dry_run:
            return pulled
        saving = updater.saving(update, text, base)._replace(is_pull=True)
        if text != old_text and updater.base:
            saving = _with_way_back(saving, updater, after, band_audio)
        return _saved(pulled, updater.file, saving, band_audio)


def _with_way_back(
    saving: Saving, updater: Updater, after: Checked, band: BandAudio | None
) -> Saving:
    """Record the pull too, for an editor that goes on with the text from before it."""
    assert updater.base
    compiled = compile_song(after, updater.file.path.parent, band)
    song = state_of_song(after.analysis.score, compiled)
    made = pull_between(updater.version.song, song, updater.base, updater.settled)
    return saving._replace(build=saving.build._replace(pull=made._replace(is_saved=True)))


def _has_more_than_the_text(update: Update, held: State) -> bool:
    """Whether the merge found a tempo, a meter or notes in the project that the text lacked."""
    log = update.merged.log
    tracks = (held.parts[index] for index in update.merged.own_tracks)
    own = any(track.notes and not track.is_audio for track in tracks)
    return bool(log.is_tempo_behind or log.is_meter_behind or log.layered_tracks or own)


def has_band(held: State) -> bool:
    return any(part.is_audio and part.key.endswith(BAND_ENDING) for part in held.parts)


def updater_for(
    checked: Checked, path: Path, *, is_from_editor: bool = False
) -> tuple[Updater, BandAudio | None]:
    """Read a song's project, to find what the text lacks of it."""
    data, text = read_project_bytes(path), checked.source.decoded.text
    if data is None:
        raise DescantError(f"there is no project {path} to pull from")
    project = document.load(data, packed=True)
    held = state_within_limits(project)
    band_audio = band_audio_for(checked, path) if has_band(held) else None
    compiled = compile_song(checked, path.parent, band_audio)
    version = SongVersion(text, state_of_song(checked.analysis.score, compiled), is_from_editor)
    file = ProjectFile(path, data, checked.source.path, text)
    updater = Updater(file, version, compiled, project, held)
    if updater.is_another_song and any(part.notes for part in version.song.parts):
        raise DescantError(f"{path} holds another song, so nothing was pulled. Import it instead")
    return updater, band_audio


def _built_again(
    after: Checked, update: Update, held: State, base: State, band: BandAudio | None, path: Path
) -> tuple[Update, State]:
    """Fit the marks and the band to the pulled text, so that a build finds nothing left to do."""
    merged = update.merged.base
    has_shares = any(part.has_shares for part in (*merged.parts, *base.parts))
    if not (has_shares or band):
        return update, base
    compiled = compile_song(after, path.parent, band)
    song = state_of_song(after.analysis.score, compiled)
    base = with_shares_of(merged, base, held) if has_shares else base
    update, base = rebuilt(update, Sides(held, base, song, compiled.frame))
    if update.findings.has_unexplained_loss:
        raise DescantError(report.refusal_by_check(path, update, held))
    return update, base


def _saved(pulled: Pulled, file: ProjectFile, saving: Saving, band: BandAudio | None) -> Pulled:
    """Save the song, then the project and the band, and say how far it got if one fails."""
    if band:
        band.render()
    source, backup = pulled.checked.source, None
    if pulled.diff and source.stored is not None:
        backup = back_up(source.path, source.stored)
        # The song goes first: cut off here, both sides hold the same change, which merges.
        source.save()
    try:
        old_project = file.save(saving)
        afterword = file.afterword(saving, old_project)
        if band:
            band.save()
    except DescantError as problem:
        if backup is None:
            raise
        raise DescantError(
            f"{problem}. {source.path} was updated before that, and its old text is in {backup}. "
            "Build it to finish"
        ) from None
    if old_project:
        afterword.insert(0, f"The old project is in {old_project}.")
    return pulled._replace(remarks=[*pulled.remarks, *afterword], backup=backup)


def _remarks(update: Update, updater: Updater) -> list[str]:
    log = update.merged.log
    conflicts = list(dict.fromkeys(log.conflicts))
    remarks = [f"{conflict}. The project's stands." for conflict in conflicts[:_MOST_SHOWN]]
    if more := conflicts[_MOST_SHOWN:]:
        remarks.append(f"So it does in {count(len(more), 'more place')}.")
    remarks += report.on_tuning_in_conflict(conflicts)
    if log.behind and updater.base is None:
        remarks.append("There was no record of which is the newer, so every note is the project's.")
    if log.behind:
        where = bar_list(each.bar for each in log.behind)
        remarks.insert(0, f"{count(len(log.behind), 'note')} changed in the project, in {where}.")
    elif update.is_changed and updater.is_stale:
        remarks.append(
            "The project was saved over a newer build. Build again to bring it up to date."
        )
    if updater.is_unsaved_elsewhere:
        remarks.append(report.UNSAVED)
    remarks += [
        f"A group that overlaps others on {quoted(name)} stays out of the text."
        for name in log.layered_tracks
    ]
    return remarks


def caught_up(
    checked: Checked,
    update: Update,
    held: State,
    config: Config,
    band_audio: BandAudio | None,
    path: Path,
    remarks: list[str],
) -> tuple[Checked, State]:
    """The song with the project's changes, and how it then lies in the project."""
    merged = update.merged
    # Sections go first, so that music that was moved stays under its own heading.
    for reshaped in (_in_the_projects_order, _in_the_projects_key):
        text = reshaped(checked, merged, held) if merged.log.behind else None
        if text and text != checked.source.decoded.text:
            checked = check(checked.source.with_text(text), config)
            compiled = compile_song(checked, path.parent, band_audio)
            song = state_of_song(checked.analysis.score, compiled)
            sides = Sides(held, with_anchors_of(merged.base, song), song, compiled.frame)
            merged = merge(document.copied(update.project), sides, _PROJECT_WINS, SetAside())
    if merged.log.is_meter_behind:
        remarks.append(f"The project's meter, {meters_in_words(held)}, stays out of the text.")
    new_tracks = new_tracks_in(merged, held, remarks)
    text = _with_their_notes(checked, merged, held, new_tracks, remarks)
    if text == checked.source.decoded.text and not merged.log.behind:
        return checked, merged.base
    after = check(checked.source.with_text(text), config)
    return after, _base(after, merged, held, new_tracks, path.parent)


def _in_the_projects_order(checked: Checked, merged: Merged, held: State) -> str | None:
    order = bar_order(merged.base, held)
    return rearranged(checked.analysis, order) if order else None


def _in_the_projects_key(checked: Checked, merged: Merged, _: State) -> str | None:
    """The song transposed, key and chords too, if the project moved nearly every note alike."""
    from descant.ide.refactor.transpose import transpose_song

    parts = merged.base.parts
    intervals = Counter(
        each.wanted.pitch - parts[each.part].notes[each.note].pitch
        for each in merged.log.behind
        if each.wanted and each.note is not None
    )
    for semitones, notes in intervals.most_common(1):
        if semitones % 12 and notes > max(_NEARLY_ALL * sum(len(p.notes) for p in parts), _A_TUNE):
            with suppress(DescantError):
                edits = transpose_song(checked.analysis, semitones)
                return apply_edits(checked.source.decoded.text, edits)
    return None


def new_tracks_in(merged: Merged, held: State, remarks: list[str]) -> list[PartState]:
    """The project's own tracks that can become voices. Each of the sung ones gets a remark."""
    found = []
    for part in (held.parts[index] for index in merged.own_tracks):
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


def _wanted(note: NoteState) -> WantedNote:
    return WantedNote(to_beats(max(note.onset, 0)), to_beats(note.end), note.pitch, note.lyric)


def _with_their_notes(
    checked: Checked,
    merged: Merged,
    held: State,
    new_tracks: Sequence[PartState],
    remarks: list[str],
) -> str:
    """The song's text with the project's notes written in, and its tempo if that is steady."""
    analysis, log = checked.analysis, merged.log
    changes: dict[str, list[NoteChange]] = {}
    for each in log.behind:
        change = NoteChange(each.note, each.wanted and _wanted(each.wanted))
        changes.setdefault(analysis.score.voices[each.part].name, []).append(change)
    voices = [
        NewVoice(
            p.facts["name"],
            p.facts["singer"] or None,
            p.facts["language"] or None,
            [*map(_wanted, p.notes)],
        )
        for p in new_tracks
    ]
    text = analysis.index.text
    if changes or voices:
        still_has = pronunciations_held(analysis, merged, held)
        text = rewritten(analysis, changes, voices, still_has)
        remarks += remarks_on_new_words(analysis, merged, still_has)
    if not log.is_tempo_behind:
        return text
    if edited := with_their_tempo(text, merged, held):
        tempo = analyse(edited).score.stated_tempos[0].bpm
        remarks += [f"The text takes the project's tempo of {tempo:g} BPM."] * (edited != text)
        return edited
    remarks.append("The project's changes of tempo stay out of the text, and stay in the project.")
    return text


def with_their_tempo(text: str, merged: Merged, held: State) -> str | None:
    """A text with the project's tempo. None if either's tempo changes, fermatas aside."""
    stated = distinct_tempos(dipped(held.tempos, merged.base.dips, -1))
    (_, bpm), *later = min(distinct_tempos(held.tempos), stated, key=len)
    if later:
        return None
    song = analyse(text)
    edited = apply_edits(text, change_setting(song, find_section(song, None), "tempo", f"{bpm:g}"))
    proof = analyse(edited)
    is_steady = [tempo.bpm for tempo in proof.score.stated_tempos] == [float(f"{bpm:g}")]
    return edited if proof.ok and is_steady else None


def _base(
    after: Checked,
    merged: Merged,
    held: State,
    new_tracks: Sequence[PartState],
    folder: Path,
) -> State:
    """The base for the next merge: the new text, with the project's exact timing as its tuning."""
    song = state_of_song(after.analysis.score, compile_song(after, folder))
    known = {part.key: part for part in merged.base.parts if not part.is_audio}
    voices = [part for part in song.parts if not part.is_audio]
    fresh = iter(new_tracks)
    olds = [known.get(part.key) or next(fresh) for part in voices]
    clues = [old.clue for old in olds]
    parts = [
        part._replace(clue=old.clue, doubts=old.doubts)
        for part, old in zip(voices, olds, strict=True)
    ]
    parts += [part for part in merged.base.parts if part.is_audio]
    tracks = {number: clue.position for number, clue in enumerate(clues) if clue.position >= 0}
    taken = {part.clue.name for part in new_tracks}
    own_tracks = tuple(name for name in merged.base.own_tracks if name not in taken)
    return anchored_to_project(song._replace(parts=parts, own_tracks=own_tracks), held, tracks)
