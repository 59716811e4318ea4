"""Changes notes in a project's own JSON, so that all that it does not know of survives."""

from collections import Counter

from descant.source.diagnostics import DescantError
from descant.svp import reader, versions
from descant.svp.blicks import BLICKS_A_BEAT
from descant.svp.document import append_to, copied, field, objects, whole
from descant.svp.reader import PlacedNote, Placement
from descant.svp.shapes import Json

# Tuning with one value for each phoneme of the word.
PER_PHONEME = ("dur", "strength", "alt", "phonemes")
ATTRIBUTE_SETS = ("attributes", "systemAttributes")
# A group that was made for new notes has its track's name, and takes more across such a rest.
_LONGEST_REST = 8 * BLICKS_A_BEAT


class Home:
    """A group's placement on a track, with its notes. Its group or its position may change."""

    def __init__(self, placement: Placement, *, is_new: bool = False) -> None:
        self.placement = placement
        # A set that keeps its order.
        self.notes = dict.fromkeys(EditableNote(self, n) for n in objects(placement.group, "notes"))
        self.is_touched = False
        self.is_new = is_new


class EditableNote:
    """A handle on a note, which stays valid through every edit."""

    def __init__(self, home: Home, data: Json) -> None:
        self.home = home
        self.data = data

    @property
    def placed(self) -> PlacedNote:
        return reader.placed_note(self.data, self.home.placement)


class TrackEditor:
    """Edits one track. Times and pitches are the project's, and not a group's."""

    def __init__(self, editor: "Editor", track: reader.ProjectTrack) -> None:
        self._editor = editor
        self.track = track
        self.version = editor.version
        self.homes = [Home(placement) for placement in track.placements]

    def heard(self) -> list[EditableNote]:
        """The notes that are heard, in order of time."""
        return [note for _, note in self.in_order()]

    def in_order(self) -> list[tuple[PlacedNote, EditableNote]]:
        """The notes that are heard, each with how it stands now."""
        notes = [(note.placed, note) for home in self.homes for note in home.notes]
        heard = [(placed, note) for placed, note in notes if placed.is_heard]
        return sorted(heard, key=lambda pair: pair[0].onset)

    def add(self, data: Json, preferred: Home | None = None) -> EditableNote:
        """Add a new note, whose time and pitch are the project's, to a group that has room."""
        onset, end = data["onset"], data["onset"] + data["duration"]
        home = self._home_for(onset, end, preferred)
        return self.put(versions.fitted_note(data, self.version), home)

    def put(self, data: Json, home: Home) -> EditableNote:
        """Add a note that suits the project's version already to a group that has room."""
        note = EditableNote(self.own(home), data)
        home.notes[note] = None
        self._store(note, data["onset"], data["onset"] + data["duration"], data["pitch"])
        return note

    def new_group(self, begin: int, end: int, name: str, settings: Json) -> Home:
        """Add an empty library group. `settings` are the keys that say how its reference sings."""
        group, reference = versions.fitted_group(name, settings, self.version)
        reference["blickOffset"] = begin
        home = Home(Placement(group, reference, begin, 0, 0, None), is_new=True)
        if "blickAbsoluteBegin" in reference:
            self.set_window(home, begin, end)
        append_to(self._editor.project, "library", group)
        append_to(self.track.data, "groups", reference)
        self.homes.append(home)
        return home

    def widen(self, home: Home, onset: int | None, end: int | None) -> None:
        """Open a group's window as far as the edges that are given."""
        begin, until = home.placement.begin, home.placement.end
        if onset is not None:
            begin = min(begin, onset)
        if until is not None and end is not None:
            until = max(until, end)
        self.set_window(home, begin, until)

    def remove(self, note: EditableNote) -> None:
        del self.own(note.home).notes[note]

    def place(self, note: EditableNote, onset: int, end: int, pitch: int) -> None:
        """Give a note another time or pitch, and another group if its own has no room."""
        before = note.placed
        if (onset, end, pitch) == (before.onset, before.end, before.pitch):
            return
        self.own(note.home)
        is_moved = (onset, end) != (before.onset, before.end)
        if is_moved and not self._has_room(note.home, onset, end, note):
            del note.home.notes[note]
            note.home = self.own(self._home_for(onset, end, None))
            note.home.notes[note] = None
        self._store(note, onset, end, pitch)

    def update(self, note: EditableNote, values: Json) -> None:
        if any(note.data.get(key) != value for key, value in values.items()):
            self.own(note.home)
            note.data.update(values)

    def reword(self, note: EditableNote, lyric: str) -> Json:
        """Give a note another lyric, and take off the old word's phoneme settings.

        Returns those, as `set_phonemes` takes them.
        """
        old = note.placed.lyric
        if lyric == old:
            return {}
        values: Json = {"lyrics": lyric}
        gone: Json = {}
        if not is_same_word(old, lyric):
            if note.data.get("phonemes"):
                gone["phonemes"], values["phonemes"] = note.data["phonemes"], ""
            for name in ATTRIBUTE_SETS:
                attributes: Json = field(note.data, name, {})
                if found := {key: attributes[key] for key in PER_PHONEME if attributes.get(key)}:
                    gone[name] = found
                    values[name] = {k: v for k, v in attributes.items() if k not in found}
        self.update(note, values)
        return gone

    def set_phonemes(self, note: EditableNote, settings: Json) -> None:
        values = {
            name: field(note.data, name, {}) | value if name in ATTRIBUTE_SETS else value
            for name, value in settings.items()
        }
        self.update(note, values)

    def own(self, home: Home) -> Home:
        """Ready a group for a change that must not show in the other places where it is used."""
        home.is_touched = True
        if home is not self.homes[0] and (twin := self._editor.split(home.placement)):
            copies = dict(zip(map(id, home.placement.group["notes"]), twin["notes"], strict=True))
            home.placement = home.placement._replace(group=twin)
            for note in home.notes:
                note.data = copies[id(note.data)]
        return home

    def shift(self, home: Home, blicks: int) -> None:
        """Move a library group whole, with its curves and its window."""
        reference, offset = home.placement.reference, home.placement.offset
        begin, end = home.placement.begin, home.placement.end
        if blicks:
            reference["blickOffset"] = offset + blicks
            home.placement = home.placement._replace(offset=offset + blicks)
            if "blickAbsoluteBegin" in reference:
                self.set_window(home, max(begin + blicks, 0), None if end is None else end + blicks)

    def set_window(self, home: Home, begin: int, end: int | None) -> None:
        if (begin, end) != (home.placement.begin, home.placement.end):
            home.placement.reference["blickAbsoluteBegin"] = begin
            home.placement.reference["blickAbsoluteEnd"] = -1 if end is None else max(end, 0)
            home.placement = home.placement._replace(begin=begin, end=end)

    def detach(self, home: Home) -> None:
        """Take a group off the track. It stays in the library."""
        reference = home.placement.reference
        self.track.data["groups"] = [r for r in self.track.data["groups"] if r is not reference]
        self.homes.remove(home)

    def discard(self, home: Home) -> None:
        """Take a group off the track, and out of the library unless it is used elsewhere."""
        self.detach(home)
        self._editor.let_go(home.placement.group)

    def _store(self, note: EditableNote, onset: int, end: int, pitch: int) -> None:
        placement = note.home.placement
        note.data["onset"], note.data["duration"] = onset - placement.offset, end - onset
        note.data["pitch"] = pitch - placement.transposition

    def _home_for(self, onset: int, end: int, preferred: Home | None) -> Home:
        """The group for a note in this stretch, which may be a new one.

        A library group comes first: its settings and curves are meant for all that is sung in its
        stretch.
        """
        if preferred and self._has_room(preferred, onset, end):
            return preferred
        main, *library = self.homes
        around = [
            home
            for home in library
            if home.notes and not home.placement.reference.get("mute")
            if home.placement.end is not None or not main.notes
        ]
        # Studio 2 keeps no notes in a main group. One that has some was not saved by it.
        uses_main = self.version < versions.STUDIO_2 or bool(main.notes)
        for home in [*around, main] if uses_main else around:
            if self._has_room(home, onset, end):
                return home
        if self.version < versions.STUDIO_2:
            name = self.track.name
            raise DescantError(f"the track {name!r} is trimmed so that no note sounds there")
        return self._group_for_new_notes(onset, end)

    def _group_for_new_notes(self, onset: int, end: int) -> Home:
        """A library group for a note that fits in none as they are.

        A `+` or `-` needs the note before it in its own group, so one that ends there grows.
        """
        earlier = [home for home in self.homes[1:] if home.placement.begin <= onset]
        last = max(earlier, key=lambda home: home.placement.end or 0, default=None)
        if last and (until := last.placement.end) and not last.placement.reference.get("mute"):
            reach = _LONGEST_REST if last.placement.group.get("name") == self.track.name else 0
            hides_notes = not last.is_new and any(n.placed.end > until for n in last.notes)
            if onset <= until + reach and not hides_notes:
                self.widen(last, onset, end)
                return last
        return self.new_group(onset, end, self.track.name, {})

    def _has_room(self, home: Home, onset: int, end: int, but: EditableNote | None = None) -> bool:
        """Whether a stretch is within a group's window.

        The note `but` may go on reaching outside it, if it stays clear of the notes hidden there,
        which an overlap would silence.
        """
        begin, until = home.placement.begin, home.placement.end
        if onset >= begin and (until is None or end <= until):
            return True
        hidden = (at for n in home.notes if n is not but and not (at := n.placed).is_heard)
        return (
            but is not None
            and home.placement.shows(onset, end)
            and (onset >= begin or but.placed.onset < begin)
            and (until is None or end <= until or but.placed.end > until)
            and not any(other.onset < end and onset < other.end for other in hidden)
        )

    def finish(self) -> None:
        for home in self.homes:
            if home.is_touched:
                notes = [note.data for note in home.notes]
                home.placement.group["notes"] = sorted(notes, key=lambda n: whole(n, "onset"))
        if (main := self.homes[0]).is_touched:
            self.track.data["mainGroup"] = main.placement.group


class Editor:
    """Edits a project. Call `finish` after the last edit, to complete its JSON."""

    def __init__(self, project: Json) -> None:
        self.project = project
        self.version = versions.version_of(project)
        self.tracks = reader.tracks_of(project)
        self._open: dict[int, TrackEditor] = {}
        self._uses = Counter(id(at.group) for track in self.tracks for at in track.placements)
        # Each copy with the group that it was split from, and the reference that uses it.
        self._splits: list[tuple[Json, Json, Json]] = []
        self._unused: set[int] = set()

    def track(self, index: int) -> TrackEditor:
        if index not in self._open:
            self._open[index] = TrackEditor(self, self.tracks[index])
        return self._open[index]

    def add_track(self, track: Json) -> int:
        """Add a new track that has no notes yet. Returns its number."""
        return self.put_track(versions.fitted_track(track, self.version), None)

    def put_track(self, data: Json, order: int | None) -> int:
        """Add a track that suits the project's version already. Returns its number.

        It keeps its `order` on screen if that is free.
        """
        orders = [whole(each.data, "dispOrder", 0) for each in self.tracks]
        is_free = order is not None and order not in orders
        data["dispOrder"] = order if is_free else max(orders, default=-1) + 1
        append_to(self.project, "tracks", data)
        self.tracks += reader.tracks_of({"tracks": [data]})
        return len(self.tracks) - 1

    def let_go(self, group: Json) -> None:
        """Count one use fewer of a library group. One that has none is removed by `finish`."""
        self._uses[id(group)] -= 1
        if self._uses[id(group)] < 1:
            self._unused.add(id(group))

    def split(self, placement: Placement) -> Json | None:
        """A copy of a placement's group for it alone, or None if it has the group to itself."""
        group = placement.group
        if self._uses[id(group)] < 2:
            return None
        self._uses[id(group)] -= 1
        group.setdefault("notes", [])
        twin: Json = {**copied(group), "uuid": versions.new_id()}
        for note in twin["notes"]:
            if "uuid" in note:
                note["uuid"] = versions.new_note_id()
        placement.reference["groupID"] = twin["uuid"]
        self._splits.append((twin, group, placement.reference))
        return twin

    def finish(self) -> int:
        """Complete the JSON. Returns how many shared groups are now split."""
        for track in self._open.values():
            track.finish()
        kept: list[tuple[Json, Json]] = []
        for twin, source, reference in self._splits:
            if id(twin) in self._unused:
                continue
            # The same edit in both places leaves them one group still.
            kin = [other for other, origin in kept if origin is source]
            if id(source) not in self._unused:
                kin.insert(0, source)
            same = next((group for group in kin if _content(group) == _content(twin)), None)
            if same:
                reference["groupID"] = same["uuid"]
            else:
                kept.append((twin, source))
                append_to(self.project, "library", twin)
        if self._unused:
            library = objects(self.project, "library")
            self.project["library"] = [each for each in library if id(each) not in self._unused]
        return len(kept)


def is_same_word(one: str, other: str) -> bool:
    """Whether two lyrics sound alike.

    Capitals and closing punctuation change no sound, except where a `.` opens phonemes.
    """
    if one.startswith(".") or other.startswith("."):
        return one == other
    return one.casefold().strip(" .,!?;:") == other.casefold().strip(" .,!?;:")


def _content(group: Json) -> Json:
    notes = [{**note, "uuid": None} for note in group["notes"]]
    return {**group, "uuid": None, "notes": notes}
