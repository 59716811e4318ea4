"""Brings the text's edits of a note's options, such as its vibrato or language, into a project."""

from collections.abc import Collection

from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.state import NoteAt
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.source.wording import quoted
from descant.svp import reader, shapes
from descant.svp.document import field
from descant.svp.editor import ATTRIBUTE_SETS
from descant.svp.shapes import Json


def merge_options(plan: TrackPlan, entry: PlanEntry, is_reworded: bool) -> bool:
    """Set the options that the text changed, once a note has its word. Returns whether any was."""
    assert entry.note
    if not entry.written:
        return False
    was = entry.donor.written if entry.donor else entry.was
    before, after = was.options if was else NO_OPTIONS, entry.written.options
    if is_reworded:
        before = before._replace(phonemes=None)
    if before == after:
        return False
    held, onset = reader.options_of(entry.note.data), entry.written.onset
    for name, old, new, theirs in zip(NoteOptions._fields, before, after, held, strict=True):
        if old == new:
            continue
        is_idle = name == "language" and old is None and theirs == _language_of_voice(plan, entry)
        if entry.held and theirs not in (None, old, new) and not is_idle:
            if name == "language" and new is None:
                # A note's language can follow from its word and its voice, so this is no edit.
                after = after._replace(language=before.language)
                continue
            at = NoteAt(entry.part or 0, entry.index or 0)
            if plan.context.corrections.is_option_unedited(at, name, entry.written):
                after = after._replace(**{name: old})  # type: ignore[arg-type]  # its own field
                continue
            bar = plan.log.bar_of(onset)
            ours = f"no {name}" if new is None else f"{name} {new}"
            versions = f"{ours} on {quoted(entry.written.lyric)}", f"{name} {theirs}"
            if not plan.log.text_wins(f"Bar {bar}, {plan.name}", *versions, bar, is_tuning=True):
                after = after._replace(**{name: old})  # type: ignore[arg-type]  # its own field
                continue
            remark = f"The text's {name} replaced the one set in the project, in {{bars}}."
            plan.log.say_at(remark, onset, lost=True)
        if theirs == new:
            after = after._replace(**{name: old})  # type: ignore[arg-type]  # its own field
        else:
            entry.changes(shapes.option_keys(name))
    values = _changed_keys(entry.note.data, before, after)
    plan.track.update(entry.note, values)
    return bool(values)


def _language_of_voice(plan: TrackPlan, entry: PlanEntry) -> object:
    """The language of a note's voice at the last build. On the note, that one changes nothing."""
    part = plan.context.old_parts.get(entry.part) if entry.part is not None else None
    return part and part.facts.get("language")


def _changed_keys(data: Json, before: NoteOptions, after: NoteOptions) -> Json:
    """The keys to set for the options that the text changed, and for no others."""
    old, new = (shapes.note(0, 0, 0, "", options) for options in (before, after))
    values = {
        key: new.get(key, unset)
        for key, unset in shapes.UNSET_OPTIONS.items()
        if old.get(key) != new.get(key)
    }
    was, now = old["attributes"], new["attributes"]
    stale = {key for key, value in was.items() if now.get(key) != value}
    fresh = {key: value for key, value in now.items() if was.get(key) != value}
    return values | _attribute_sets(data, fresh, stale) if stale or fresh else values


def _attribute_sets(data: Json, fresh: Json, stale: Collection[str] = ()) -> Json:
    """Each set of attributes that a note has, with some keys set and others taken out."""
    names = (name for name in ATTRIBUTE_SETS if name in data or name == "attributes")
    sets: dict[str, Json] = {name: field(data, name, {}) for name in names}
    return {
        name: {key: value for key, value in own.items() if key not in stale} | fresh
        for name, own in sets.items()
    }


class LanguageKeeper:
    """Keeps a voice's languages. Make it before the track is changed, and `restore` after."""

    def __init__(self, plan: TrackPlan, part: int) -> None:
        self._plan = plan
        old, new = plan.context.old_parts[part], plan.context.song.parts[part]
        is_changed = old.facts.get("language") != new.facts.get("language")
        # Each note that may be affected: its old and new language, and if it was sung in the old.
        self._notes: list[tuple[PlanEntry, str, str, bool]] = []
        for entry in plan.entries:
            if not (entry.was and entry.written and entry.part == part and entry.stays):
                continue
            if is_changed or entry.was.options.language != entry.written.options.language:
                was = entry.was.options.language or old.facts["language"]
                now = entry.written.options.language or new.facts["language"]
                self._notes.append((entry, was, now, self._sung(entry) == was))

    def _sung(self, entry: PlanEntry) -> str:
        """The language that a note is now sung in: its own, its group's or its track's."""
        assert entry.note
        own = reader.options_of(entry.note.data).language
        return own or reader.language_of(entry.home.placement) or self._plan.track.track.language

    def restore(self) -> None:
        """Give each note the text's language, unless another was chosen for it in the project."""
        for entry, was, now, agreed in self._notes:
            assert entry.note
            assert entry.target
            if (sung := self._sung(entry)) == now:
                continue
            if agreed:
                keys = shapes.overrides(now)
                self._plan.track.update(entry.note, _attribute_sets(entry.note.data, keys))
                entry.changes(keys)
            elif was != now:
                remark = f"stay in {sung}, which was chosen for them in the project."
                self._plan.log.say_at(f"Notes in {{bars}} {remark}", entry.target.onset)
