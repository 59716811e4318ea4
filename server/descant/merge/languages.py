"""Sees that each note is sung in the text's language, whatever its group and its track say."""

from descant.merge.fate import Fate
from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan
from descant.merge.state import Part, Sung
from descant.svp import reader, shapes
from descant.svp.document import field
from descant.svp.editor import ATTRIBUTE_SETS


class Languages:
    """Make it before a voice's track is changed, and `restore` afterwards."""

    def __init__(self, plan: TrackPlan, old: Part, part: int, outcome: Outcome) -> None:
        self._plan, self._outcome = plan, outcome
        new = outcome.song.parts[part]
        is_changed = old.facts.get("language") != new.facts.get("language")
        # Each note that may be affected: its old and new language, and if it was sung in the old.
        self._notes: list[tuple[Fate, str, str, bool]] = []
        for fate in plan.fates:
            if not (fate.was and fate.written and fate.part == part and fate.stays):
                continue
            if is_changed or fate.was.options.language != fate.written.options.language:
                was, now = _written(fate.was, old), _written(fate.written, new)
                self._notes.append((fate, was, now, self._sung(fate) == was))

    def _sung(self, fate: Fate) -> str:
        assert fate.note
        own = reader.options_of(fate.note.data).language
        return (
            own or reader.language_of(fate.note.home.placement) or self._plan.track.track.language
        )

    def restore(self) -> None:
        for fate, was, now, agreed in self._notes:
            assert fate.note
            assert fate.target
            sung = self._sung(fate)
            if sung == now:
                continue
            if agreed:
                data, keys = fate.note.data, shapes.overrides(now)
                sets = [name for name in ATTRIBUTE_SETS if name in data or name == "attributes"]
                values = {name: field(data, name, {}) | keys for name in sets}
                self._plan.track.update(fate.note, values)
                self._outcome.changes_note(fate, keys)
            elif was != now:
                remark = (
                    f"Notes in {{bars}} stay in {sung}, which was chosen for them in the project."
                )
                self._outcome.say_at(remark, fate.target.onset)


def _written(note: Sung, part: Part) -> str:
    return note.options.language or part.facts["language"]
