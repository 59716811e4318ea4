"""Says which of a song and its project is ahead, and where. It writes nothing and takes no lock.

The answer is that of a merge in memory, from contents and records. Files' times prove nothing.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, without_errors
from descant.actions.project.compile import band_audio_for, compile_song
from descant.actions.project.conflicts import can_pull
from descant.actions.project.lineage import Lineage, Record
from descant.actions.project.project_file import ProjectFile
from descant.actions.project.unsaved import SongVersion
from descant.actions.project.update import Update, Updater
from descant.actions.pull import has_band, new_tracks_in, with_their_tempo
from descant.actions.set_setting import takes_meter
from descant.language.analysis import analyse
from descant.merge.diff import compare
from descant.merge.log import ChangeNotInText, Choices, Conflict
from descant.merge.state import State, state_of_project, state_of_song, state_within_limits
from descant.source.diagnostics import DescantError
from descant.source.wording import bar_list, count, first_few, quoted
from descant.svp import document, reader
from descant.svp.shapes import Json


class AnotherSong(DescantError):
    """The project shares too little with the song for either to be ahead."""


class Standing(NamedTuple):
    """How a song and its project differ. With the defaults, they are in step."""

    # Without a record, what differs is known, and which side changed it is not.
    has_record: bool = True
    # A build would change the project, or its band's audio.
    is_song_ahead: bool = False
    # What the project changed and the text lacks. A note's `part` and `note` index the score's
    # voices and their notes.
    notes: Sequence[ChangeNotInText] = ()
    new_tracks: Sequence[str] = ()
    has_own_tempo: bool = False
    has_own_meter: bool = False
    # The project's one meter, if the text can be barred in it with nothing moved.
    meter_to_state: str | None = None
    # Whether any of that is of a kind that a pull writes into the text.
    has_something_to_pull: bool = False
    # Where both changed the same thing, and whether a pull can take the project's side.
    conflicts: Sequence[Conflict] = ()
    can_be_pulled: bool = True
    # The project has curves, timing or settings that the text does not. Only looked for if
    # the project is not ahead.
    is_tuned: bool = False

    @property
    def is_project_ahead(self) -> bool:
        changes = self.notes, self.new_tracks, self.has_own_tempo, self.has_own_meter
        return any(changes) or bool(self.conflicts)

    def changes_in_words(self) -> list[str]:
        """Each kind of thing that the project has and the text lacks."""
        changes = []
        if notes := self.notes:
            changes.append(f"{count(len(notes), 'note')} in {bar_list(at.bar for at in notes)}")
        if names := [quoted(name) for name in self.new_tracks]:
            changes.append(f"the track{'s' * (len(names) > 1)} {first_few(names)}")
        return changes + ["the tempo"] * self.has_own_tempo + ["the meter"] * self.has_own_meter


def are_as_built(song: Source, project: Path, data: bytes) -> bool:
    """Whether the last build made just these bytes of just this text. It needs no analysis."""
    lineage = Lineage(project, data, song.path, song.decoded.text)
    head = lineage.obvious.head if lineage.obvious else None
    return bool(head and head.is_plain and head.text == lineage.text_digest)


def standing_of(checked: Checked, path: Path, data: bytes) -> Standing:
    """Compare a song with a project's bytes.

    Raises SongHasErrors, AnotherSong, or a DescantError if the two can't be merged.
    """
    source = without_errors(checked, "it can't be compared").source
    text, project = source.decoded.text, document.load(data, packed=True)
    held, file = state_within_limits(project), ProjectFile(path, data, source.path, text)
    # A song that was built without its band is not ahead for that.
    plays = checked.band and (has_band(held) or not _had_style(file.lineage.newest))
    band = band_audio_for(checked, path) if plays else None
    compiled = compile_song(checked, path.parent, band)
    song = state_of_song(checked.analysis.score, compiled)
    updater = Updater(file, SongVersion(text, song), compiled, project, held)
    if updater.is_another_song:
        raise AnotherSong("the project holds another song")
    update = updater.plan(Choices())
    found = _what_the_text_lacks(text, update, held)._replace(has_record=updater.base is not None)
    last = updater.record.build if updater.record else None
    is_edited = last is None or last.text != text
    # Marks and the band follow what the project changed, which is no edit of the song's.
    if is_edited or not found.is_project_ahead:
        is_band_due = bool(last and is_edited and band and not band.is_rendered())
        found = found._replace(
            is_song_ahead=update.is_changed or bool(found.conflicts) or is_band_due
        )
    if found.has_own_meter and len(held.meters) == 1:
        meter = str(held.meters[0][1])
        found = found._replace(
            meter_to_state=meter if takes_meter(checked.analysis, meter) else None
        )
    if found.conflicts:
        return found._replace(can_be_pulled=can_pull(updater))
    if found.is_project_ahead:
        return found
    if update.is_changed:
        project, held = update.project, state_of_project(update.project)
    return found._replace(is_tuned=_is_tuned(project, held, song))


def _had_style(record: Record | None) -> bool:
    return bool(record and record.build and analyse(record.build.text).score.band.style)


def _what_the_text_lacks(text: str, update: Update, held: State) -> Standing:
    merged, log = update.merged, update.merged.log
    if update.is_changed or log.unsettled:
        held = state_of_project(update.project)
    own = (held.parts[index] for index in merged.own_tracks)
    has_tempo_to_pull = log.is_tempo_behind and with_their_tempo(text, merged, held)
    return Standing(
        notes=log.behind,
        new_tracks=[part.name for part in own if part.notes],
        has_own_tempo=log.is_tempo_behind,
        has_own_meter=log.is_meter_behind,
        has_something_to_pull=bool(
            log.behind or has_tempo_to_pull or new_tracks_in(merged, held, [])
        ),
        conflicts=list(dict.fromkeys(log.unsettled)),
    )


def _is_tuned(project: Json, held: State, song: State) -> bool:
    groups = [at.group for track in reader.tracks_of(project) for at in track.placements]
    notes = (note for group in groups for note in document.objects(group, "notes"))
    return (
        any(group.get("pitchControls") for group in groups)
        or any(map(reader.has_tuned_attributes, notes))
        or bool(compare(song, held))
    )
