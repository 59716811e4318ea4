"""Makes and changes a project directly, with no song behind it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from descant.actions.config import Config
from descant.actions.edit_time import TimeEdit, TimeEditor
from descant.actions.inspect import describe_note, note_in_words, plain_beats
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.read import read_project
from descant.host import files
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.lyrics.languages import LANGUAGES, MULTILINGUAL_SINGER, STUDIO_2_SINGER
from descant.score.editions import Edition
from descant.score.model import NO_WORDS
from descant.score.options import NoteOptions
from descant.score.time import Bars, Fraction
from descant.singers.casting import default_singer, unknown_singer_message
from descant.singers.catalogue import Singer, nearest_names, singer_named
from descant.source.diagnostics import DescantError
from descant.source.file_names import as_file_name
from descant.source.wording import count, listed, quoted
from descant.svp import document, reader, shapes, versions
from descant.svp.blicks import BLICKS_A_BEAT, to_beats, to_blicks
from descant.svp.editor import EditableNote, Editor, TrackEditor
from descant.svp.reader import PlacedNote
from descant.svp.shapes import Json

# What a project is made with, unless the user says otherwise.
USUAL_LANGUAGE = "japanese"
USUAL_SINGER = default_singer(USUAL_LANGUAGE, None)


class CreatedProject(NamedTuple):
    singer: Singer
    warnings: list[str]
    # Of what it replaced, if anything.
    backup: Path | None


def first_singer(language: str, config: Config) -> str:
    """Who sings in a new project if nobody is named. The configuration decides, if it says."""
    by_edition = default_singer(language, config.edition) if config.edition else USUAL_SINGER
    return config.singers.get(language) or by_edition


def create_project(
    path: Path,
    bpm: float,
    singer_name: str,
    language: str,
    *,
    overwrite: bool = False,
    own: Sequence[Singer] = (),
) -> CreatedProject:
    """Write a project with one empty track in 4/4."""
    singer = singer_named(singer_name, language, own)
    time = {
        "meter": [{"index": 0, "numerator": 4, "denominator": 4}],
        "tempo": [{"position": 0, "bpm": float(bpm)}],
    }
    project = shapes.project(time, [empty_track("lead", 0, singer, language)], path.stem)
    with locked(path):
        is_there = files.stands_at(path)
        if is_there and not overwrite:
            raise WouldOverwrite(f"{path} exists already")
        backup = back_up(path, files.read(path, document.MAX_PROJECT_BYTES)) if is_there else None
        files.save(path, document.dump(project))
    return CreatedProject(singer, singer_warnings(singer, language), backup)


def empty_track(name: str, order: int, singer: Singer, language: str) -> Json:
    track = shapes.track(name, order, shapes.stable_id(f"voice {name}"))
    track["renderEnabled"] = True
    track["mainRef"]["database"] = shapes.database(singer, language)
    return track


def singer_warnings(singer: Singer, language: str) -> list[str]:
    if not singer.is_known:
        unknown = unknown_singer_message(singer.name, nearest_names(singer.name))
        return [f"{unknown} Unless the name is exact, a placeholder tone will sing."]
    if not singer.sings(language):
        record = LANGUAGES[language]
        multilingual = STUDIO_2_SINGER if record.since_studio else MULTILINGUAL_SINGER
        names = dict.fromkeys((multilingual, record.singer))
        others = listed([quoted(name) for name in names], "or")
        return [f"{singer.name} sings only {singer.language}. For {language}, choose {others}."]
    return []


@contextmanager
def changing(path: Path) -> Iterator[Json]:
    """The project to change in place. It is saved at the end, unless an error is raised."""
    with locked(path):
        before = files.read(path, document.MAX_PROJECT_BYTES)
        project = document.load(before)
        yield project
        files.save(path, document.dump_over(project, before))


def set_render_filename(path: Path, filename: str) -> str:
    """Name the audio that a project renders, and return the name as it is stored.

    Studio adds the extension, and takes no folder here.
    """
    stem, _, extension = filename.rpartition(".")
    name = as_file_name(stem if extension.lower() in ("wav", "flac") else filename)
    with changing(path) as project:
        project["renderConfig"] = {**document.field(project, "renderConfig", {}), "filename": name}
    return name


# Beats are listed to three places, so a beat that was read from a list is off by less than this.
_SLACK = 3 * BLICKS_A_BEAT // 1000


class NoteValues(NamedTuple):
    """What a note is to have. None leaves a value as it is."""

    onset: Fraction | None = None
    duration: Fraction | None = None
    pitch: int | None = None
    lyric: str | None = None
    detune: int | None = None


class NoteEdit(NamedTuple):
    track: int
    # The note to change, by its beat or by its place in the list. With neither, a new note.
    target: Fraction | int | None
    # None deletes the note.
    values: NoteValues | None


class NewTrack(NamedTuple):
    """A track to add. With no singer or language, it takes those of the first that has one."""

    name: str | None = None
    singer: str | None = None
    language: str | None = None


Edit = NoteEdit | NewTrack | TimeEdit


class NoSuchTrack(DescantError):
    """The track is missing, or holds no notes."""


class NoSuchNote(DescantError):
    """An edit names a note that its track does not have."""

    def __init__(self, message: str, track: int) -> None:
        super().__init__(message)
        self.track = track


class Overlap(DescantError):
    """Two notes of a track would sound at once."""


class Edited(NamedTuple):
    # For each edit: the track and the note as it ends up, or the tempo or meter and its place.
    results: list[Json]
    remarks: list[str]


def sung_track(tracks: Sequence[reader.ProjectTrack], index: int) -> reader.ProjectTrack:
    """The track at an index, which is refused if it is missing or is a recording."""
    sung = [f"{at} ({quoted(track.name)})" for at, track in enumerate(tracks) if not track.is_audio]
    advice = f"Send track_index {listed(sung[:20], 'or')}" if sung else "Add a track first"
    if not 0 <= index < len(tracks):
        raise NoSuchTrack(f"there is no track {index}. {advice}")
    if tracks[index].is_audio:
        raise NoSuchTrack(f"track {index} is a recording, and holds no notes. {advice}")
    return tracks[index]


def list_notes(path: Path, track: int, start: Fraction | None, end: Fraction | None) -> list[Json]:
    """A track's notes that sound between two beats, each with the index that edits know it by."""
    project = read_project(path)
    sung = sung_track(reader.tracks_of(project), track)
    bars = Bars(reader.meters_of(project))
    return [
        {"index": index, **describe_note(note, bars), **_manner_of(note, sung)}
        for index, note in enumerate(note for note in sung.notes() if note.is_heard)
        if (start is None or note.end > to_blicks(start))
        and (end is None or note.onset < to_blicks(end))
    ]


def _manner_of(note: PlacedNote, track: reader.ProjectTrack) -> Json:
    """Those that a note has of rap, phonemes, and a language that it or its group asks for."""
    options, of_group = reader.options_of(note.data), reader.language_of(note.placement)
    language = options.language or (of_group if of_group != track.language else None)
    facts = {"rap": options.rap, "language": language, "phonemes": options.phonemes}
    return {name: value for name, value in facts.items() if value}


def edit_notes(path: Path, edits: Sequence[Edit], config: Config) -> Edited:
    """Make every edit and save the project, or refuse them all."""
    with changing(path) as project:
        batch = _Batch(Editor(project), config)
        for number, edit in enumerate(edits):
            batch.prefix = f"edits[{number}]: " if len(edits) > 1 else ""
            try:
                batch.apply(edit)
            except DescantError as problem:
                # It keeps its class, by which a front end chooses its advice.
                problem.args = (f"{batch.prefix}{problem}",)
                raise
        return batch.finish()


class _TrackState:
    """A track during a batch of edits.

    Edits name notes as they were before the call, so that a row of them can be shifted.
    """

    def __init__(self, editor: TrackEditor, index: int) -> None:
        self.editor, self.index = editor, index
        self.listed = editor.heard()
        self.onsets = [note.placed.onset for note in self.listed]
        self.edges = sorted([*self.onsets, *(note.placed.end for note in self.listed)])
        self.deleted: set[EditableNote] = set()
        # Those that were added or retimed, with the prefix for a message about each.
        self.timed: dict[EditableNote, str] = {}

    def find(self, target: Fraction | int) -> EditableNote:
        if isinstance(target, int):
            if not 0 <= target < len(self.listed):
                has = f"the track has {len(self.listed)}"
                raise NoSuchNote(f"there is no note {target}: {has}", self.index)
            found = [self.listed[target]]
        else:
            found = self._starting_at(target)
        if found[1:]:
            indexes = listed([str(self.listed.index(note)) for note in found], "or")
            raise DescantError(f"several notes start there. Send `index` {indexes} instead")
        if found[0] in self.deleted:
            raise DescantError("an earlier edit in this call deletes that note")
        return found[0]

    def _starting_at(self, beat: Fraction) -> list[EditableNote]:
        at = to_blicks(beat)
        first, last = (bisect_left(self.onsets, at + side * _SLACK) for side in (-1, 1))
        if first == last:
            near = [note_in_words(n.placed) for n in self.listed[max(first - 1, 0) : first + 1]]
            nearest = f"Nearest: {listed(near)}" if near else "The track has no notes"
            raise NoSuchNote(
                f"no note starts at beat {plain_beats(beat, 3)}. {nearest}", self.index
            )
        return self.listed[first:last]

    def snapped(self, beat: Fraction) -> int:
        """A beat in blicks. One that is a hair's breadth from a note's edge becomes that edge."""
        at = to_blicks(beat)
        index = bisect_left(self.edges, at)
        near = min(self.edges[max(index - 1, 0) : index + 1], key=lambda e: abs(e - at), default=at)
        return near if abs(near - at) < _SLACK // 4 else at

    def refuse_overlaps(self) -> None:
        """Refuse an overlap that an edit made. One that was there already is the user's own."""
        placed = {note: note.placed for note in self.editor.heard()} if self.timed else {}
        furthest: EditableNote | None = None
        for note, here in placed.items():
            if furthest is not None and here.onset < placed[furthest].end:
                new, other = (note, furthest) if note in self.timed else (furthest, note)
                if new in self.timed:
                    rest = [each for one, each in placed.items() if one is not new]
                    raise Overlap(
                        f"{self.timed[new]}{note_in_words(placed[new])} would overlap "
                        f"{note_in_words(placed[other])}. "
                        f"The next free beat for it is {_next_free(placed[new], rest)}. "
                        "A track sings one note at a time; put a harmony on another track"
                    )
            if furthest is None or here.end > placed[furthest].end:
                furthest = note


def _next_free(note: PlacedNote, others: Sequence[PlacedNote]) -> float:
    start, length = note.onset, note.end - note.onset
    for other in others:
        if other.onset < start + length and start < other.end:
            start = other.end
    return plain_beats(to_beats(start), 3)


class _Batch:
    def __init__(self, editor: Editor, config: Config) -> None:
        self._config = config
        # Starts each message about the edit that is being made.
        self.prefix = ""
        self._editor = editor
        self._tracks: dict[int, _TrackState] = {}
        # For each edit: what it did to which track and note, or its key in `_of_time`.
        self._done: list[tuple[str, int, EditableNote | None] | str] = []
        self._of_time: dict[str, TimeEdit] = {}
        self._remarks: list[str] = []

    def apply(self, edit: Edit) -> None:
        if isinstance(edit, TimeEdit):
            self._of_time[self.prefix] = edit
            self._done.append(self.prefix)
            return
        if isinstance(edit, NewTrack):
            self._add_track(edit)
            return
        if edit.track not in self._tracks:
            sung_track(self._editor.tracks, edit.track)
            self._tracks[edit.track] = _TrackState(self._editor.track(edit.track), edit.track)
        state = self._tracks[edit.track]
        if edit.target is None:
            assert edit.values is not None
            self._done.append(("added", edit.track, self._add(state, edit.values)))
            return
        note = state.find(edit.target)
        if edit.values is None:
            state.editor.remove(note)
            state.deleted.add(note)
        else:
            self._change(state, note, edit.values)
        self._done.append(("deleted" if edit.values is None else "changed", edit.track, note))

    def _add_track(self, new: NewTrack) -> None:
        tracks, name = self._editor.tracks, new.name or "harmony"
        first = next((each for each in tracks if each.singer and each.language in LANGUAGES), None)
        language = new.language or (first.language if first else USUAL_LANGUAGE)
        kin = first.singer if first and first.language == language else None
        is_studio_2 = self._editor.version >= versions.STUDIO_2
        edition = Edition.TWO if is_studio_2 else self._config.edition
        usual = kin or self._config.singers.get(language) or default_singer(language, edition)
        singer = singer_named((new.singer or "").strip() or usual, language, self._config.catalogue)
        index = self._editor.add_track(empty_track(name, len(tracks), singer, language))
        self._remarks.append(
            f"Track {index} is {quoted(name)}, sung by {singer.name} in {language}."
        )
        self._remarks += singer_warnings(singer, language)
        self._done.append(("track added", index, None))

    def _stretch(self, state: _TrackState, onset: Fraction, duration: Fraction) -> tuple[int, int]:
        start, end = state.snapped(onset), state.snapped(onset + duration)
        if end <= start:
            raise DescantError("this note is too short to store. Send a longer `duration_beats`")
        return start, end

    def _add(self, state: _TrackState, values: NoteValues) -> EditableNote:
        onset, duration, pitch, lyric, detune = values
        assert onset is not None
        assert duration is not None
        assert pitch is not None
        start, end = self._stretch(state, onset, duration)
        lyric = NO_WORDS if lyric is None else lyric
        data = shapes.note(start, end - start, pitch, lyric, NoteOptions(detune=detune))
        note = state.editor.add(data)
        state.timed[note] = self.prefix
        return note

    def _change(self, state: _TrackState, note: EditableNote, values: NoteValues) -> None:
        old = note.placed
        start, end = old.onset, old.end
        if values.onset is not None or values.duration is not None:
            onset = to_beats(start) if values.onset is None else values.onset
            start, end = self._stretch(state, onset, values.duration or to_beats(end - start))
            state.timed[note] = self.prefix
        state.editor.place(note, start, end, old.pitch if values.pitch is None else values.pitch)
        if values.detune is not None:
            state.editor.update(note, {"detune": values.detune})
        if values.lyric is not None and state.editor.reword(note, values.lyric):
            self._remarks.append(f"The phoneme settings of {quoted(old.lyric)} went with the word.")

    def finish(self) -> Edited:
        for state in self._tracks.values():
            state.refuse_overlaps()
        if splits := self._editor.finish():
            self._remarks.append(
                f"Copied {count(splits, 'shared group')}, so that no other place changes."
            )
        timed: dict[str, Json] = {}
        if self._of_time:
            time = TimeEditor(self._editor.project)
            timed = time.apply(self._of_time)
            self._remarks[:0] = time.remarks
        bars = Bars(reader.meters_of(self._editor.project))
        results = [
            timed[done] if isinstance(done, str) else _result_of(*done, bars) for done in self._done
        ]
        return Edited(results, self._remarks)


def _result_of(did: str, track: int, note: EditableNote | None, bars: Bars) -> Json:
    return {"did": did, "track_index": track, **(describe_note(note.placed, bars) if note else {})}
