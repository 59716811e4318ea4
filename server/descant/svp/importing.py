"""A project as music to import, with an account of what stays behind in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.score.imported import (
    AudioTrack,
    ImportedMusic,
    ImportedTrack,
    PlayedNote,
    without_overlaps,
)
from descant.score.options import NO_OPTIONS
from descant.score.remarks import OnSongOnly
from descant.source.grouping import grouped
from descant.source.limits import MAX_NOTES
from descant.source.wording import count, listed, quoted
from descant.svp import reader
from descant.svp.blicks import to_beats
from descant.svp.document import field, number
from descant.svp.reader import PlacedNote, ProjectTrack
from descant.svp.shapes import Json
from descant.svp.writer import audio_track_name


def music_in(project: Json, title: str) -> ImportedMusic:
    """The music of a project.

    A note's origin is (its track's index in the file, its PlacedNote). A track's origin is that
    index, and a recording's is (that index, its Placement).
    """
    tracks = list(enumerate(reader.tracks_of(project, MAX_NOTES)))
    tracks.sort(key=lambda each: number(each[1].data, "dispOrder", each[0]))
    parts: list[ImportedTrack] = []
    audio: list[AudioTrack] = []
    boundaries: set[int] = set()
    left = _LeftBehind()
    for index, track in tracks:
        recordings = list(_recordings(index, track))
        audio += recordings
        placed = track.notes()
        if track.is_audio or (recordings and not placed):
            left.count_audio(track, recordings)
            continue
        groups = _by_group(placed)
        boundaries.update(notes[0].onset for notes in groups if len(groups) > 1)
        lines = _lines([[_played(index, track, note) for note in notes] for notes in groups])
        parts += [_part(index, track, line) for line in lines]
        left.count_track(track, placed, len(lines))
    return ImportedMusic(
        title,
        parts,
        reader.tempos_of(project),
        reader.meters_of(project),
        boundaries=[to_beats(blicks) for blicks in sorted(boundaries)],
        audio=audio,
        remarks=left.remarks(),
    )


def _recordings(index: int, track: ProjectTrack) -> Iterator[AudioTrack]:
    for placement in track.placements:
        if placement.reference.get("isInstrumental"):
            audio: Json = field(placement.reference, "audio", {})
            if path := field(audio, "filename", ""):
                start = to_beats(placement.offset)
                yield AudioTrack(path, start, *track.mixer, origin=(index, placement))


def _by_group(placed: Sequence[PlacedNote]) -> list[list[PlacedNote]]:
    heard = (note for note in placed if note.is_heard)
    return list(grouped(heard, lambda note: id(note.placement)).values())


def _lines(groups: Sequence[Sequence[PlayedNote]]) -> list[list[PlayedNote]]:
    """A track's notes as lines in which none overlap.

    A group that overlaps another moves whole to a further line, so its words stay together.
    """
    every = without_overlaps([note for group in groups for note in group])
    if len(every) == 1:
        return every
    lines: list[list[PlayedNote]] = []
    for run in (run for group in groups for run in without_overlaps(group)):
        for line in lines:
            # Only the end of the line can reach this run, as groups come in order of time.
            reach = len(line)
            while reach and line[reach - 1].end > run[0].onset:
                reach -= 1
            joined = sorted(line[reach:] + run, key=lambda note: note.onset)
            if all(one.end <= other.onset for one, other in pairwise(joined)):
                line[reach:] = joined
                break
        else:
            lines.append(run)
    return lines


def _part(index: int, track: ProjectTrack, notes: Sequence[PlayedNote]) -> ImportedTrack:
    gain, pan, mute = track.mixer
    singer = track.singer or None
    voice = singer, track.language, gain, pan, mute, track.modes()
    levels = reader.levels_of(track.reference)
    return ImportedTrack(track.name, notes, *voice, origin=index, levels=levels)


def _played(index: int, track: ProjectTrack, note: PlacedNote) -> PlayedNote:
    options = reader.options_of(note.data)
    language = options.language or reader.language_of(note.placement)
    options = options._replace(language=language if language not in ("", track.language) else None)
    return PlayedNote(
        to_beats(note.onset),
        to_beats(note.end),
        note.pitch,
        note.lyric,
        NO_OPTIONS if options == NO_OPTIONS else options,
        origin=(index, note),
    )


class _LeftBehind:
    """Counts what a project has and a song's text does not."""

    def __init__(self) -> None:
        self._curves: dict[str, None] = {}
        self._totals: Counter[str] = Counter()
        self._of_tracks: list[str] = []

    def count_audio(self, track: ProjectTrack, recordings: Sequence[AudioTrack]) -> None:
        name = quoted(track.name)
        if not recordings:
            self._of_tracks.append(
                OnSongOnly(f"The audio track {name} names no file, so it has no line.")
            )
        elif any(at.begin > max(at.offset, 0) for at in track.placements):
            self._of_tracks.append(
                OnSongOnly(f"The start of {name} is trimmed in the project only.")
            )
        stems = dict.fromkeys(audio_track_name(each.path) for each in recordings)
        if others := [quoted(stem) for stem in stems if stem != track.name]:
            self._of_tracks.append(
                OnSongOnly(
                    f"The audio track {name} has that name in this project only. "
                    f"A new project names it after its file: {listed(others)}."
                )
            )

    def count_track(self, track: ProjectTrack, placed: Sequence[PlacedNote], lines: int) -> None:
        name, totals = quoted(track.name), self._totals
        self._curves |= dict.fromkeys(track.curves())
        heard = [note for note in placed if note.is_heard]
        totals["hidden"] += len(placed) - len(heard)
        totals["tuned"] += sum(reader.has_tuned_attributes(note.data) for note in heard)
        totals["muted"] += sum(note.is_muted for note in heard)
        for placement in track.placements:
            totals["controls"] += len(field(placement.group, "pitchControls", []))
        voices: list[Json] = [field(at.reference, "voice", {}) for at in track.placements]
        # The track's own constants are on its `voice` line, and those of its groups are not.
        if any(key.startswith("param") for voice in voices[1:] for key in voice):
            totals["settings"] += 1
        if any(voice.get("transposeSemitones") for voice in voices):
            self._of_tracks.append(
                f"A voice setting transposes {name}. The text has its notes as they are drawn."
            )
        if lines > 1:
            self._of_tracks.append(f"Notes overlap on {name}, so it is written as {lines} voices.")

    def remarks(self) -> list[str]:
        totals = self._totals
        tuning = [f"curves ({', '.join(self._curves)})"] if self._curves else []
        phrases = {
            "controls": count(totals["controls"], "pitch control"),
            "tuned": f"the attributes of {count(totals['tuned'], 'note')}",
            "settings": f"the voice settings of {count(totals['settings'], 'track')}",
        }
        tuning += [words for key, words in phrases.items() if totals[key]]
        remarks = [f"Tuning that stays in the project: {listed(tuning)}."] if tuning else []
        if hidden := totals["hidden"]:
            remarks.append(
                f"The text leaves out {count(hidden, 'note')} hidden beyond the edge of a group."
            )
        if muted := totals["muted"]:
            remarks.append(f"The text shows {count(muted, 'muted note')} like any other.")
        return remarks + self._of_tracks
