"""Tools that list and change a project's notes one by one."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from descant.actions.edit_project import NewTrack, NoteEdit, NoteValues, edit_notes, list_notes
from descant.mcp.tool import (
    PROJECT,
    Arguments,
    Beat,
    Cents,
    Index,
    LanguageArgument,
    Length,
    Midi,
    Reply,
    ShortText,
    Tool,
    Workspace,
    require_fields,
)
from descant.score.json_values import beats_meant
from descant.score.model import NO_WORDS
from descant.score.time import Fraction
from descant.source.wording import count

_PAGE_CHARACTERS = 18_000
_MOST_ECHOED = 20
_NOTE = ("onset_beats", "duration_beats", "pitch")
_ANY_VALUE = (*_NOTE, "lyrics", "detune")


def _beats(value: float | None) -> Fraction | None:
    return None if value is None else beats_meant(value)


def _row(note: dict[str, Any]) -> str:
    lyric = json.dumps(note["lyric"][:200], ensure_ascii=False)
    beat, length = (f"{note[key]:.3f}".rstrip("0").rstrip(".") for key in ("beat", "length"))
    return f"beat {beat}, length {length}, {note['midi']} ({note['name']}), {lyric}"


class AddNote(Arguments):
    path: str
    onset_beats: Beat
    duration_beats: Length
    pitch: Midi
    lyrics: ShortText = NO_WORDS
    detune: Cents = 0
    track_index: Index = 0


def _add_note(workspace: Workspace, given: AddNote) -> Reply:
    path = workspace.roots.resolve(given.path, PROJECT)
    onset, duration = _beats(given.onset_beats), _beats(given.duration_beats)
    values = NoteValues(onset, duration, given.pitch, given.lyrics, given.detune)
    [note], remarks = edit_notes(
        path, [NoteEdit(given.track_index, None, values)], workspace.config
    )
    text = "\n".join([f"Added to track {given.track_index} of {path}: {_row(note)}", *remarks])
    return Reply(text, {"path": str(path), **note, "remarks": remarks})


class ListNotes(Arguments):
    path: str
    track_index: Index = 0
    from_beat: Beat | None = None
    to_beat: Beat | None = None
    offset: Index = 0
    limit: Annotated[int, Field(ge=1)] = 200


def _list_notes(workspace: Workspace, given: ListNotes) -> Reply:
    path = workspace.roots.resolve(given.path, PROJECT)
    start, end = _beats(given.from_beat), _beats(given.to_beat)
    chosen = list_notes(path, given.track_index, start, end)
    notes, rows, size = [], [], 0
    for facts in chosen[given.offset : given.offset + given.limit]:
        row = f"{facts['index']}: {_row(facts)}"
        size += len(row) + 1
        if size > _PAGE_CHARACTERS:
            break
        notes.append(facts)
        rows.append(row)
    reached = given.offset + len(notes)
    next_offset = reached if reached < len(chosen) else None
    within = "" if start is None and end is None else " in those beats"
    rows.insert(0, f"Track {given.track_index} of {path} has {count(len(chosen), 'note')}{within}.")
    if next_offset is not None:
        rows.append(f"For the next, send offset={next_offset}.")
    data = {"path": str(path), "track_index": given.track_index, "total": len(chosen)}
    return Reply("\n".join(rows), {**data, "notes": notes, "next_offset": next_offset})


class OneEdit(Arguments):
    op: Literal["add", "change", "move", "delete", "add_track"]
    track_index: Index = 0
    at_beats: float | None = None
    index: Index | None = None
    onset_beats: Beat | None = None
    duration_beats: Length | None = None
    pitch: Midi | None = None
    lyrics: ShortText | None = None
    detune: Cents | None = None
    name: ShortText | None = None
    voice_name: ShortText | None = None
    language: LanguageArgument | None = None

    @model_validator(mode="after")
    def _fits_its_op(self) -> Self:
        target = ("track_index", "at_beats", "index")
        required, allowed = {
            "add": (_NOTE, ("track_index", *_ANY_VALUE)),
            "change": ((), (*target, *_ANY_VALUE)),
            "move": (("onset_beats",), (*target, *_ANY_VALUE)),
            "delete": ((), target),
            "add_track": ((), ("name", "voice_name", "language")),
        }[self.op]
        if "index" in allowed and (self.at_beats is None) == (self.index is None):
            raise ValueError("Name the note by `at_beats` (where it starts now) or by `index`")
        require_fields(self, "op", required, allowed)
        if self.op == "change" and all(getattr(self, name) is None for name in _ANY_VALUE):
            raise ValueError(f"Send what to change: {', '.join(_ANY_VALUE)}")
        return self

    def meant(self) -> NoteEdit | NewTrack:
        if self.op == "add_track":
            return NewTrack(self.name, self.voice_name, self.language)
        onset, duration = _beats(self.onset_beats), _beats(self.duration_beats)
        values = NoteValues(onset, duration, self.pitch, self.lyrics, self.detune)
        target = self.index if self.at_beats is None else beats_meant(self.at_beats)
        return NoteEdit(self.track_index, target, None if self.op == "delete" else values)


class EditNotes(Arguments):
    path: str
    edits: Annotated[list[OneEdit], Field(min_length=1, max_length=5000)]


def _edit_notes(workspace: Workspace, given: EditNotes) -> Reply:
    path = workspace.roots.resolve(given.path, PROJECT)
    results, remarks = edit_notes(path, [edit.meant() for edit in given.edits], workspace.config)
    shown, remarks = results[:_MOST_ECHOED], remarks[:_MOST_ECHOED]
    rows = [f"{r['did']} in track {r['track_index']}: {_row(r)}" for r in shown if "midi" in r]
    if len(results) > len(shown):
        rows.append("Call list_svp_notes to see the rest.")
    text = "\n".join([f"Made {count(len(results), 'edit')} in {path}.", *remarks, *rows])
    data = {"path": str(path), "edit_count": len(results), "results": shown, "remarks": remarks}
    return Reply(text, data)


TOOLS: list[Tool[Any]] = [
    Tool(
        "add_note_to_svp",
        'Add a note to an .svp. Beats are quarter notes from 0; pitch is 60 or "C4"; detune is '
        "cents. Lyrics: a word, then + for each later syllable; - holds the vowel.",
        AddNote,
        _add_note,
        "adds",
    ),
    Tool("list_svp_notes", "List a track's notes in an .svp.", ListNotes, _list_notes, "reads"),
    Tool(
        "edit_svp_notes",
        "Many edits to an .svp, all or nothing. change, move and delete name a note by at_beats "
        "or index, as listed before this call; other fields are its new values. add_track takes "
        "name, voice_name, language.",
        EditNotes,
        _edit_notes,
        "changes",
    ),
]
