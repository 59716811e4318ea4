"""The base after a pull into an editor's text, and after the user has undone that pull.

Such a pull leaves the project alone, so its base gains only what text and project now share. The
base from before it is always safe to go back to: whatever the text still has of the pull is then an
edit that both sides made, and whatever it lacks is the project's change again. The same serves an
editor that still holds the text from before a pull into the song's file.
"""

from collections.abc import Iterator, Mapping, Sequence

from descant.merge.align.text_edits import NoteStep, TextEdits, edits_between
from descant.merge.base.anchors import with_shares_of
from descant.merge.base.starting_point import start_of
from descant.merge.log import Side
from descant.merge.records.builds import EditorPull
from descant.merge.records.similarity import lacks_edit
from descant.merge.shares.dips import dipped
from descant.merge.state import (
    NoteAt,
    NoteState,
    PartState,
    Points,
    State,
    distinct_tempos,
    starting_between,
)


def pull_between(
    before: State, after: State, base: State, settled: Mapping[str, Side]
) -> EditorPull:
    """What to record of a pull: no more of its two songs than it takes to follow their notes."""

    def notes_of(song: State) -> State:
        parts = [part._replace(curves={}, note_shares={}, curve_shares={}) for part in song.parts]
        return song._replace(parts=parts)

    return EditorPull(notes_of(before), notes_of(after), base, settled)


def base_after(base: State, song: State, held: State) -> State:
    """A base with all the changes that the song and the project have alike."""
    start = start_of(held, base, song)
    base, parts = start.base, list(start.base.parts)
    for number, track in () if start.moved else start.links.items():
        parts[number] = _less_deleted(parts[number], start.edits.steps[number], held.parts[track])
    if _stated_tempos(song) in map(
        distinct_tempos, (held.tempos, dipped(held.tempos, base.dips, -1))
    ):
        base = base._replace(tempos=dipped(dipped(song.tempos, song.dips, -1), base.dips))
    taken = {part.clue.name for part in parts}
    own_tracks = tuple(name for name in base.own_tracks if name not in taken)
    return base._replace(parts=parts, own_tracks=own_tracks)


def _less_deleted(part: PartState, steps: Sequence[NoteStep], track: PartState) -> PartState:
    """A part without the notes that both sides deleted, but for those with marks to lift."""

    def is_deleted(at: int) -> bool:
        if steps[at].to or at in part.note_shares:
            return False
        note = part.anchored(at)
        near = starting_between(track.notes, note.onset - note.length // 2, note.end)
        return not any(track.notes[there].shares_time_with(note) for there in near)

    kept = [at for at in range(len(part.notes)) if not is_deleted(at)]
    return part._replace(
        notes=[part.notes[at] for at in kept],
        anchors={new: part.anchors[at] for new, at in enumerate(kept) if at in part.anchors},
        note_shares={
            new: part.note_shares[at] for new, at in enumerate(kept) if at in part.note_shares
        },
    )


def base_before(pull: EditorPull, base: State, held: State) -> State:
    """The base from before a pull, with the marks as any build since then has laid them."""
    has_shares = any(part.has_shares for part in (*base.parts, *pull.base.parts))
    return with_shares_of(base, pull.base, held) if has_shares else pull.base


def is_undone(pull: EditorPull, song: State, base: State) -> bool:
    """Whether a song lacks any part of a pull that the base has, or all of one into the file."""
    if pull.is_saved and not lacks_edit(song.parts, pull.before.parts, pull.after.parts):
        return False
    lacking = set(_lacking(pull, song))
    return bool(lacking and lacking - set(_lacking(pull, base)))


def _lacking(pull: EditorPull, song: State) -> Iterator[object]:
    """A name for each change that a pull made, and that a song has as it was before."""
    before, after = pull.before, pull.after
    pulled = edits_between(before, after)
    from_before, from_after = edits_between(before, song), edits_between(after, song)
    built, old, new, tempo = (_stated_tempos(each)[0] for each in (pull.base, before, after, song))
    if old != new != tempo and tempo in (old, built):
        yield "tempo"
    if not pulled.bars.is_still:
        # Bars that have moved again may have moved back in part.
        yield from ["bars as before"] * from_before.bars.is_still
        yield from ["bars not as after"] * (not from_after.bars.is_still)
    for number, part in enumerate(before.parts):
        steps = zip(part.notes, pulled.steps[number], from_before.steps[number], strict=True)
        for index, (note, then, now) in enumerate(steps):
            if now.to:
                changed = _changed(note, then, after) - _changed(note, now, song)
                yield from ((NoteAt(number, index), field) for field in changed)
    followed = {step.to for steps in pulled.steps for step in steps}
    for number, steps_since in enumerate(from_after.steps):
        gone = (NoteAt(number, index) for index, step in enumerate(steps_since) if not step.to)
        yield from ((at, "added") for at in gone if at not in followed)
    yield from _as_last_built(pull, song, pulled, from_after)


def _as_last_built(
    pull: EditorPull, song: State, pulled: TextEdits, from_after: TextEdits
) -> Iterator[object]:
    """A name for each change of a pull that a song has as it was before the text's own edit.

    The project won a conflict there, and that edit was then undone or never saved.
    """
    base, before, after = pull.base, pull.before, pull.after
    pulled_fields = {
        NoteAt(number, index): (step.to, _changed(note, step, after))
        for number, part in enumerate(before.parts)
        for index, (note, step) in enumerate(zip(part.notes, pulled.steps[number], strict=True))
    }
    since_built = [edits_between(base, each).steps for each in (before, after, song)]
    for number, part in enumerate(base.parts):
        steps = zip(part.notes, *(each[number] for each in since_built), strict=True)
        for index, (note, edited, then, now) in enumerate(steps):
            fields = _changed(note, then, after)
            if edited.to:
                fields &= pulled_fields.pop(edited.to, (None, fields))[1]
            if now.to and then.to:
                lacked = fields - _changed(note, now, song)
                yield from ((NoteAt(number, index), field, "as built") for field in lacked)
    # What is left was new in the text, and the project had another new note in its place.
    for to, fields in pulled_fields.values():
        if to and fields and not from_after.steps[to.part][to.number].to:
            yield to, "added"


def _changed(note: NoteState, step: NoteStep, state: State) -> set[str]:
    """What another state changed of a note, as it stands and as its passage went along."""
    if step.to is None:
        return {"deleted"}
    now = state.note(step.to)
    fields = {
        "word": now.lyric != note.lyric,
        "pitch": now.pitch != note.pitch,
        "pitch in its passage": now.pitch != note.pitch + step.semitones,
        "timing": now.edges != note.edges,
        "timing in its passage": now.edges != note.moved(step.shift or 0).edges,
    }
    return {name for name, differs in fields.items() if differs}


def _stated_tempos(state: State) -> Points:
    return distinct_tempos(dipped(state.tempos, state.dips, -1))
