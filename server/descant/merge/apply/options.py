"""Brings the text's edits of a note's options, such as its vibrato, into a project."""

from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.track_plan import TrackPlan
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
        if entry.held and theirs not in (None, old, new):
            if name == "language" and new is None:
                # A note's language can follow from its word and its voice, so this is no edit.
                after = after._replace(language=before.language)
                continue
            bar = plan.log.bar_of(onset)
            ours = f"no {name}" if new is None else f"{name} {new}"
            versions = f"{ours} on {quoted(entry.written.lyric)}", f"{name} {theirs}"
            if not plan.log.text_wins(f"Bar {bar}, {plan.name}", *versions, bar):
                after = after._replace(**{name: old})  # type: ignore[arg-type]  # its own field
                continue
            remark = f"The text's {name} replaced the one set in the project, in {{bars}}."
            plan.log.say_at(remark, onset, lost=True)
        if theirs == new:
            after = after._replace(**{name: old})  # type: ignore[arg-type]  # its own field
        else:
            plan.log.changes_note(entry, shapes.option_keys(name))
    values = _changed_keys(entry.note.data, before, after)
    plan.track.update(entry.note, values)
    return bool(values)


def _changed_keys(data: Json, before: NoteOptions, after: NoteOptions) -> Json:
    """The keys to set for the options that the text changed, and for no others."""
    old, new = (shapes.note(0, 0, 0, "", options) for options in (before, after))
    values = {
        key: new.get(key, unset)
        for key, unset in shapes.UNSET_OPTIONS.items()
        if old.get(key) != new.get(key)
    }
    stale = {key for key, value in old["attributes"].items() if new["attributes"].get(key) != value}
    fresh = {
        key: value
        for key, value in new["attributes"].items()
        if old["attributes"].get(key) != value
    }
    for name in ATTRIBUTE_SETS if stale or fresh else ():
        if name in data or name == "attributes":
            own: Json = field(data, name, {})
            values[name] = {key: value for key, value in own.items() if key not in stale} | fresh
    return values
