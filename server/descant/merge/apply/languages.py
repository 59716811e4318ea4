"""Sees that each note is sung in the text's language, whatever its group and its track say."""

from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.state import NoteState, PartState
from descant.svp import reader, shapes
from descant.svp.document import field
from descant.svp.editor import ATTRIBUTE_SETS


class LanguageKeeper:
    """Keeps a voice's languages. Make it before the track is changed, and `restore` after."""

    def __init__(self, plan: TrackPlan, old: PartState, part: int) -> None:
        self._plan, self._log = plan, plan.log
        new = plan.log.song.parts[part]
        is_changed = old.facts.get("language") != new.facts.get("language")
        # Each note that may be affected: its old and new language, and if it was sung in the old.
        self._notes: list[tuple[PlanEntry, str, str, bool]] = []
        for entry in plan.entries:
            if not (entry.was and entry.written and entry.part == part and entry.stays):
                continue
            if is_changed or entry.was.options.language != entry.written.options.language:
                was, now = _written(entry.was, old), _written(entry.written, new)
                self._notes.append((entry, was, now, self._sung(entry) == was))

    def _sung(self, entry: PlanEntry) -> str:
        """The language that a note is now sung in: its own, its group's or its track's."""
        assert entry.note
        own = reader.options_of(entry.note.data).language
        return (
            own or reader.language_of(entry.note.home.placement) or self._plan.track.track.language
        )

    def restore(self) -> None:
        """Give each note the text's language, unless another was chosen for it in the project."""
        for entry, was, now, agreed in self._notes:
            assert entry.note
            assert entry.target
            sung = self._sung(entry)
            if sung == now:
                continue
            if agreed:
                data, keys = entry.note.data, shapes.overrides(now)
                sets = [name for name in ATTRIBUTE_SETS if name in data or name == "attributes"]
                values = {name: field(data, name, {}) | keys for name in sets}
                self._plan.track.update(entry.note, values)
                self._log.changes_note(entry, keys)
            elif was != now:
                remark = (
                    f"Notes in {{bars}} stay in {sung}, which was chosen for them in the project."
                )
                self._log.say_at(remark, entry.target.onset)


def _written(note: NoteState, part: PartState) -> str:
    return note.options.language or part.facts["language"]
