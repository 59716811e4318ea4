"""Writes a song's project, or updates it, without losing anyone's work."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, without_errors
from descant.actions.project.compile import band_audio_for, compile_song
from descant.actions.project.file_versions import (
    has_former_default,
    in_first_version,
    is_in_first_version,
    too_new_for,
)
from descant.actions.project.lineage import Lineage, Record
from descant.actions.project.project_file import (
    InConflict,
    ProjectFile,
    Proposal,
    Saving,
    WouldOverwrite,
    read_project_bytes,
)
from descant.actions.project.unsaved import SongVersion, version_of
from descant.actions.read import SongInput, is_project
from descant.actions.requests import Manner
from descant.host import files
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.merge.records.builds import Build
from descant.merge.records.marks import marks_between
from descant.merge.records.similarity import are_related
from descant.merge.state import state_of_song
from descant.score.editions import Edition
from descant.score.time import Bars, Clock
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import count, listed, minutes, quoted
from descant.svp import document, reader
from descant.svp.writer import NewProject


class OwnTime(NamedTuple):
    """A project's length in whole bars to its last note, and its opening tempo and meter."""

    bars: int
    seconds: float
    tempo: float
    meter: str


class Built(NamedTuple):
    """What a build did, or would do."""

    checked: Checked
    path: Path
    changed: bool
    backup: Path | None = None
    # The band's audio, and whether this build wrote it.
    band: Path | None = None
    band_changed: bool = False
    # As a `Proposal` has them.
    merged: str = ""
    verdict: str = ""
    # What the user should know of this build, a line each.
    remarks: Sequence[str] = ()
    # There was no such file before.
    is_new: bool = False
    # The project's, where its tempo or its meter is not the text's.
    own_time: OwnTime | None = None


def project_beside(song: Path) -> Path:
    """Where a song's project is, unless the user names another."""
    return song.parent / f"{song.stem}.svp"


def build(song: SongInput, project: Path, manner: Manner) -> Built:
    """Write a song's project, or merge the song into the one that is there.

    The song is read under the lock, so that of two builds the older text is never built last.
    """
    with locked(song.path, project):
        return build_checked(song.read(), song.path, project, manner)


def overruling(refusal: WouldOverwrite) -> Manner:
    """How to build again, once the user has agreed to lose what a refusal named, and no more."""
    return Manner(elsewhere="text") if isinstance(refusal, InConflict) else Manner(force=True)


def build_checked(checked: Checked, song: Path, output: Path, manner: Manner) -> Built:
    """The rest of a build, for a caller that holds the lock. `song` is the file that was read."""
    band_audio = band_audio_for(without_errors(checked), output)
    compiled = compile_song(checked, output.parent, band_audio)
    state = state_of_song(checked.analysis.score, compiled)
    version = version_of(checked.source, state, is_from_editor=manner.is_from_editor)
    file = ProjectFile(output, read_project_bytes(output), song, version.text)
    proposal = _propose(file, version, compiled, manner, checked.edition)
    saving, merged, verdict, remarks, has_own_time = proposal
    remarks = [*remarks, *too_new_for(checked.edition, saving.data)]
    built = Built(checked, output, saving.data != file.data, merged=merged, verdict=verdict)
    own_time = _time_of(saving.data) if has_own_time else None
    built = built._replace(is_new=file.data is None, own_time=own_time)
    if manner.dry_run:
        from descant.actions.project.report import would_change

        return built._replace(remarks=[*would_change(file.data, saving.data), *remarks])
    # The band may be refused too, so it is rendered before anything is written.
    if band_audio:
        band_audio.render()
    backup = file.save(saving)
    built = built._replace(backup=backup, remarks=[*remarks, *file.afterword(saving, backup)])
    if band_audio:
        return built._replace(band=band_audio.path, band_changed=band_audio.save())
    return built


def _time_of(data: bytes) -> OwnTime:
    from descant.actions.inspect import describe_project

    project = document.load(data, packed=True)
    facts = describe_project(project)
    end = Bars(reader.meters_of(project)).start(facts["bars"])
    seconds = Clock(reader.tempos_of(project)).seconds(end)
    tempo, meter = facts["tempos"][0]["bpm"], facts["meters"][0]["meter"]
    return OwnTime(facts["bars"], round(seconds, 1), tempo, meter)


def _propose(
    file: ProjectFile,
    version: SongVersion,
    compiled: NewProject,
    manner: Manner,
    edition: Edition | None,
) -> Proposal:
    """What to save. A project that holds only a text is written afresh, and any other merged."""
    # Studio Basic can't open the earlier releases' version, so for it there is nothing to keep.
    keeps_version = is_in_first_version(file.data) and edition is not Edition.BASIC
    data = (in_first_version(compiled) if keeps_version else compiled).dumped()
    if file.data is None or file.lineage.is_plain or (file.data == data and not file.cut_names):
        parent = file.lineage.ancestor(version.song, None)
        before = parent.build if parent else None
        needs_a_merge = before is not None and (
            version.is_the_other(before)
            or (keeps_version and not edition and has_former_default(before.base, version.song))
        )
        # What an editor pulled stays the project's own work for as long as that can be undone.
        has_pulls = file.data is not None and before and (before.pull or before.earlier_pulls)
        if not has_pulls and (
            file.data in (None, data) or not (needs_a_merge or _is_anothers(file, version, parent))
        ):
            if before:
                marks, foreign = marks_between(before.base, version.song), before.foreign_cuts
            else:
                # Records of another song mean that what was set aside is that song's.
                marks, foreign = {}, file.cut_names if file.lineage.newest else ()
            record = Build(
                version.text, version.song, version.other_after(before), foreign_cuts=foreign
            )
            return Proposal(Saving(data, record, parent, marks, is_plain=True))
    from descant.actions.project.conflicts import propose_update

    return propose_update(file, version, compiled, manner)


def _is_anothers(file: ProjectFile, version: SongVersion, parent: Record | None) -> bool:
    """Whether a project that holds only a text was built from another file, with other music."""
    writer = file.lineage.writer
    if parent or file.lineage.is_beside_its_song or not (writer and writer.build):
        return False
    return not are_related(writer.build.base.parts, version.song.parts)


def summary_of(
    built: Built, *, dry_run: bool = False, shown: Callable[[Path], object] = str
) -> str:
    """What a build did, in one line. `shown` gives a path as the user should see it."""
    path = shown(built.path)
    if not built.changed:
        state = f"{path} is up to date"
    elif built.merged:
        state = f"{'Would update' if dry_run else 'Updated'} {path}"
    else:
        state = f"{'Would write' if dry_run else 'Wrote'} {path}"
    facts = [built.merged, built.verdict] if built.merged and built.changed else _contents(built)
    kind = "project" if is_project(built.path) else "file"
    kept = f" (the old {kind} is in {shown(built.backup)})" if built.backup else ""
    band = f"; wrote {shown(built.band)}" if built.band and built.band_changed else ""
    return f"{state}: {', '.join(facts)}{kept}{band}"


def _contents(built: Built) -> list[str]:
    score = built.checked.analysis.score
    tracks = len(score.voices) + len(score.audio) + (1 if built.band else 0)
    own = built.own_time
    facts = [
        count(sum(len(voice.notes) for voice in score.voices), "note"),
        count(tracks, "track"),
        count(own.bars if own else score.bar_count(), "bar"),
        minutes(own.seconds if own else score.seconds()),
    ]
    if is_project(built.path) and (requirement := built.checked.requirement()):
        facts.append(f"needs {requirement.editions}")
    singers = list(dict.fromkeys(singer.name for singer in built.checked.singers))
    # A project with work of its own may have a singer of its own too.
    if is_project(built.path) and singers and not built.merged:
        facts.append(f"sung by {listed(singers)}")
    return facts


def song_and_project(named: str) -> tuple[str, str]:
    """Both files' names, from that of either or from one with no extension, such as `No. 9`."""
    suffix = Path(named).suffix
    if suffix.lower() == ".svp":
        return f"{named.removesuffix(suffix)}.song", named
    if suffix.lower() == ".song":
        return named, f"{named.removesuffix(suffix)}.svp"
    if suffix[1:].isalpha():
        raise DescantError(f"{quoted(named)} is refused: send a path that ends in .song or .svp")
    return f"{named}.song", f"{named}.svp"


def save_and_build(checked: Checked, project: Path, *, force: bool) -> tuple[Built, Path | None]:
    """Build a song that came as text or was mended, and save the text too.

    Also returns the backup of the song that this one replaced, if any.
    """
    song = without_errors(checked).source
    with locked(song.path, project):
        old = Source.of_file(song.path) if files.stands_at(song.path) else None
        is_new = old is None or old.decoded.text != song.decoded.text
        if song.stored is not None:
            song.require_savable()
        elif old and is_new and not force:
            lineage = Lineage(project, None, song.path, old.decoded.text)
            if not lineage.has_record_of_text():
                raise WouldOverwrite(f"{song.path} holds text that was never built, so it is kept")
        # The project is saved first, and must not get ahead of a song that can't follow.
        if is_new:
            files.require_replaceable(song.path)
        backup = None
        built = build_checked(checked, song.path, project, Manner(force=force))
        if old and is_new:
            backup = back_up(song.path, files.read(song.path, limits.MAX_TEXT_BYTES))
        if is_new:
            song.save()
    return built, backup
