"""Makes a base where no record gives one, anchored so that the project's timing is tuning."""

from bisect import bisect_left
from collections.abc import Mapping

from descant.merge.align.notes import pair_notes
from descant.merge.align.parts import link_tracks
from descant.merge.align.text_edits import edits_between
from descant.merge.shares.dips import dipped, dips_in
from descant.merge.shares.model import MARKS, NO_SHARE, NoteShare
from descant.merge.state import NoteState, PartState, State, doubts_between
from descant.notate.timing import nearest_times, readable_times
from descant.svp.blicks import to_blicks
from descant.svp.importing import music_in
from descant.svp.shapes import Json


def anchored_to_project(song: State, project: State, tracks: Mapping[int, int]) -> State:
    """The base for a text that has just the project's notes. `tracks` gives each part's track."""
    parts = list(song.parts)
    for track in set(tracks.values()):
        held = project.parts[track]
        numbers = [number for number, at in tracks.items() if at == track]
        notes = song.anchored_in_order(numbers)
        anchors: dict[int, dict[int, tuple[int, int]]] = {number: {} for number in numbers}
        for old, new in pair_notes([note for note, _, _ in notes], held.notes).items():
            (note, part, index), there = notes[old], held.notes[new]
            if note.edges != there.edges:
                anchors[part][index] = there.edges
        for number in numbers:
            parts[number] = parts[number]._replace(clue=held.clue, anchors=anchors[number])
    return song._replace(parts=parts)


def with_anchors_of(old: State, song: State) -> State:
    """Give a text whose sections were moved the tracks and the anchors of an earlier one."""
    edits, parts = edits_between(old, song), list(song.parts)
    for number, new in edits.voices.items():
        part, anchors, steps = old.parts[number], {}, edits.steps[number]
        for index, (onset, end) in part.anchors.items():
            step = steps[index]
            if step.to and step.to.part == new and step.shift is not None:
                anchors[step.to.number] = onset + step.shift, end + step.shift
        heirs = ((steps[index].to, share) for index, share in part.note_shares.items())
        shares = {to.number: share for to, share in heirs if to and to.part == new}
        laid = with_shares_as_laid(parts[new], part, shares)
        parts[new] = laid._replace(clue=part.clue, anchors=anchors, doubts=part.doubts)
    return song._replace(parts=parts, own_tracks=old.own_tracks)


def with_shares_as_laid(
    part: PartState, old: PartState, shares: Mapping[int, NoteShare]
) -> PartState:
    """Give a part of a rewritten text the shares that the project holds, which are `old`'s.

    `shares` has those of the old notes, by the numbers of the new ones.
    """
    note_shares = {
        at: part.note_shares.get(at, NoteShare())._replace(
            gestures=shares.get(at, NoteShare()).gestures
        )
        for at in {**part.note_shares, **shares}
    }
    curve_shares = {
        name: share._replace(dynamics=part.curve_shares.get(name, NO_SHARE).dynamics)
        for name, share in old.curve_shares.items()
    }
    return part._replace(note_shares=note_shares, curve_shares=curve_shares)


def with_shares_of(merged: State, pulled: State, project: State) -> State:
    """Give a text that has just the project's notes the shares that a merge left in the project."""
    olds, parts = {part.key: part for part in merged.parts}, []
    has_new_bars = list(merged.sections) != list(pulled.sections)
    for part in pulled.parts:
        old = olds.get(part.key, part)
        onsets = [note.onset for note in part.anchored_notes()]
        shares: dict[int, NoteShare] = {}
        for share in (each for each in old.note_shares.values() if each.gestures and onsets):
            # A gesture lies within a nudge of its note.
            start = share.gestures[0].start
            around = range(
                max((after := bisect_left(onsets, start)) - 1, 0), min(after + 1, len(onsets))
            )
            _, nearest = min((abs(onsets[at] - start), at) for at in around)
            shares[nearest] = share
        part = with_shares_as_laid(part, old, shares)
        if has_new_bars and part.clue.position >= 0:
            part = _with_dynamics_in(project.parts[part.clue.position], part)
        parts.append(part)
    found = dips_in(project.tempos, (), [*merged.dips, *pulled.dips])
    # One that the project has erased is to stay so. Among new bars, any that it lacks may be one.
    erased = pulled.dips if has_new_bars else set(merged.dips) & set(pulled.dips)
    is_moved = not set(found) <= set(pulled.dips)
    found = found if is_moved else sorted({*found, *erased})
    if set(found) == set(pulled.dips):
        return pulled._replace(parts=parts)
    # A fermata's note was moved or deleted, and its dip has yet to follow.
    stated = dipped(pulled.tempos, pulled.dips, -1)
    return pulled._replace(parts=parts, tempos=dipped(stated, found), dips=found)


def _with_dynamics_in(track: PartState, part: PartState) -> PartState:
    """Take as laid the dynamics that were written for new bars, if the track has just those.

    It does where a hairpin was stretched in the program, along with its bars.
    """
    from descant.merge.shares.evidence import corners_explained

    shares = part.curve_shares
    gain = sum(
        corners_explained(curve, share.dynamics) - corners_explained(curve, share.laid)
        for name, share in shares.items()
        if (curve := track.curves.get(name))
    )
    as_written = {name: share._replace(laid=share.dynamics) for name, share in shares.items()}
    return part._replace(curve_shares=as_written) if gain > 0 else part


def text_as_base(song: State, project: Json, held: State) -> State:
    """A base by which every difference is the project's change, but for an import's rounding."""
    parts = list(song.parts)
    for number, line in _lines_for(song, project, held).items():
        notes, anchors = song.parts[number].notes, {}
        for index, there in pair_notes(notes, line.notes).items():
            if notes[index].is_timed_like(line.notes[there]) and there in line.anchors:
                anchors[index] = line.anchors[there]
        doubts = (*doubts_between(parts[number], line), *_doubts_of_marks(line))
        parts[number] = parts[number]._replace(clue=line.clue, anchors=anchors, doubts=doubts)
    return song._replace(parts=parts)


def project_as_base(song: State, project: Json, held: State) -> State:
    """A base by which every difference is the text's change, but for timing that is tuning."""
    parts = []
    for number, line in _lines_for(song, project, held).items():
        part = song.parts[number]
        # A curve that the project has may be a drawing over the text's, so it is left alone.
        doubts = (*doubts_between(part, line), *(part.curves.keys() & line.curves.keys()))
        doubts += _doubts_of_marks(line)
        parts.append(line._replace(key=part.key, facts=part.facts, curves={}, doubts=doubts))
    base = held._replace(
        parts=parts, render_name=song.render_name, tempos=song.tempos, dips=song.dips
    )
    # The project's notes were rounded to the beat, so a delay would pass for a move.
    edits = edits_between(base, song._replace(parts=list(map(_on_the_beat, song.parts))))
    for number, part in enumerate(parts):
        notes, delays = list(part.notes), {}
        for index, step in enumerate(edits.steps[number]):
            if step.to and step.shift is not None:
                written = song.note(step.to).moved(-step.shift)
                if written.is_timed_like(part.anchored(index)):
                    notes[index] = notes[index].timed_as(written)
                    # That timing has the text's delay in it, which is not to be added again.
                    share = song.parts[step.to.part].note_shares.get(step.to.number)
                    if share and any(share.delay):
                        delays[index] = NoteShare(delay=share.delay)
        anchors = {index: note.edges for index, note in enumerate(part.anchored_notes())}
        parts[number] = part._replace(notes=notes, anchors=anchors, note_shares=delays)
    return base


def _on_the_beat(part: PartState) -> PartState:
    notes = list(part.notes)
    for at, (_, (onset, end), _) in part.note_shares.items():
        notes[at] = notes[at].delayed(-onset, -end)
    return part._replace(notes=notes)


def _doubts_of_marks(line: PartState) -> tuple[str, ...]:
    return (MARKS,) if line.curves else ()


def _lines_for(song: State, project: Json, held: State) -> dict[int, PartState]:
    """For each part of the song, its line of notes in the project, as an import would time it."""
    lines = [part for part in held.parts if part.is_audio]
    performance = music_in(project, "")
    for recording in performance.audio:
        track = held.parts[recording.origin[0]]
        if recording.path != track.key:
            # A further recording on a track has no facts of its own to compare.
            facts = {"name": track.name, "recording": recording.path}
            lines.append(track._replace(key=recording.path, facts=facts, notes=[]))
    written = {note.edges for part in song.parts for note in part.notes}
    for line in performance.parts:
        played = [note for note in line.notes if note.end > note.onset]
        edges = [(note.onset, note.end) for note in played]
        times = max(
            (readable_times(edges), nearest_times(edges)),
            key=lambda each: sum((to_blicks(at), to_blicks(end)) in written for at, end in each),
        )
        notes = [
            NoteState(to_blicks(onset), to_blicks(end), note.pitch, note.lyric)
            for (onset, end), note in zip(times, played, strict=True)
        ]
        exact = ((to_blicks(note.onset), to_blicks(note.end)) for note in played)
        anchors = {i: at for i, at in enumerate(exact) if at != notes[i].edges}
        lines.append(held.parts[line.origin]._replace(notes=notes, anchors=anchors))
    links = link_tracks(dict(enumerate(song.parts)), dict(enumerate(lines)), in_any_form=True)
    return {number: lines[line] for number, line in links.items()}
