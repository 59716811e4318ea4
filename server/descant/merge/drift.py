"""How far a project has moved from the text that it was last built from."""

from collections.abc import Iterable, Mapping, Sequence

from descant.merge.bars import Alignment, align_bars, bars_of
from descant.merge.outcome import Behind
from descant.merge.pickups import pickups_in
from descant.merge.state import Part, State, Sung

# Fewer notes than this are not told to have moved with their bars.
_A_PASSAGE = 3


def is_as_recorded(base: State, held: State, links: Mapping[int, int]) -> bool:
    """Whether the project's notes differ from the base's by no more than their tuning."""
    for track in set(links.values()):
        voices = [base.parts[old].anchored_notes() for old, at in links.items() if at == track]
        notes = sorted((note for voice in voices for note in voice), key=lambda note: note.onset)
        there = held.parts[track].notes
        if len(notes) != len(there) or not all(map(Sung.is_like, notes, there)):
            return False
    return True


def bars_moved(base: State, held: State, links: Mapping[int, int]) -> Alignment | None:
    """Where a text's bars lie in a project. None unless moving them explains more of its notes."""
    pickups = pickups_in(base)
    before = bars_of(base, [base.parts[old].anchored_notes() for old in links], pickups=pickups)
    tracks = [held.parts[track].notes for track in set(links.values())]
    after = bars_of(held, tracks, at_least=len(before), pickups=pickups)
    in_place = sum(len(old.notes & new.notes) for old, new in zip(before, after, strict=False))
    if sum(len(bar.notes) for bar in before) - in_place < _A_PASSAGE:
        return None
    alignment = align_bars(base, held, before, after)
    moved = sum(len(before[old].notes & after[new].notes) for old, new in alignment.forward.items())
    return alignment if moved - in_place >= _A_PASSAGE else None


def bar_order(song: State, held: State) -> list[int | None] | None:
    """For each bar of a project, the song's that stands there. None if all are in their places."""
    tracks = {number: part.clue.position for number, part in enumerate(song.parts)}
    alignment = bars_moved(song, held, {part: at for part, at in tracks.items() if at >= 0})
    if alignment is None:
        return None
    bars = sum(length for _, length in song.sections)
    backward = {new: old for old, new in alignment.forward.items() if old < bars}
    order = [backward.get(bar) for bar in range(max(backward, default=-1) + 1)]
    # The project has no last bar, so the empty ones that close the song follow its last note.
    last = max((old for old in range(bars) if alignment.old[old].notes), default=-1)
    return order + [old for old in range(last + 1, bars) if old not in backward.values()]


def as_the_project_had(old: State, new: State, behind: Sequence[Behind]) -> tuple[State, State]:
    """Two bases, with the project's own versions of the notes in which the text is behind."""
    if not behind:
        return old, new
    before: dict[str, dict[Sung, Sung | None]] = {part.key: {} for part in old.parts}
    written = {part.key: set(part.notes) for part in old.parts}
    for each in behind:
        # Voices in unison have equal notes, so the one that has it now is asked first.
        voices = (new.parts[each.part].key, *written)
        voice = next((key for key in voices if each.was in written.get(key, ())), None)
        if each.was and voice is not None:
            before[voice][each.was] = each.held
    after = {(each.part, each.note): each.target for each in behind}

    def with_notes(part: Part, notes: Iterable[Sung | None]) -> Part:
        # A note's options are tuning in the project, so each keeps its own text's.
        pairs = zip(notes, part.notes, strict=True)
        kept = [note._replace(options=written.options) for note, written in pairs if note]
        return part._replace(notes=kept, anchors={})

    olds = [with_notes(p, map(before[p.key].get, p.notes, p.anchored_notes())) for p in old.parts]
    news = [
        with_notes(part, (after.get((at, i), note) for i, note in enumerate(part.anchored_notes())))
        for at, part in enumerate(new.parts)
    ]
    return old._replace(parts=olds), new._replace(parts=news)
