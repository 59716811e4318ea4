"""The shares that a text's marks make, over its own notes or over those of a project."""

from collections.abc import Iterator, Mapping, Sequence

from descant.merge.shares.arithmetic import shares_in, trims_in
from descant.merge.shares.model import (
    NO_SHARE,
    CurveShare,
    Gesture,
    NoteShare,
    shifted,
)
from descant.merge.state import NoteState, PartState, Points
from descant.score.mark_shapes import mark_shapes
from descant.score.model import Note, Score, Voice
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.performance import performed
from descant.score.time import Clock, Tempo
from descant.source.text import Span
from descant.svp.blicks import to_beats, to_blicks
from descant.svp.writer import placed_points

_NOWHERE = Span(0, 0)


def gestures_over(
    notes: Sequence[NoteState], marks: Mapping[int, NoteOptions], tempos: Points
) -> Iterator[tuple[int, Gesture]]:
    """The gestures of some notes' marks, each after the number of the note on which it starts."""
    sung = [
        Note(
            to_beats(on), to_beats(end - on), pitch, word, marks.get(at, NO_OPTIONS), _NOWHERE, None
        )
        for at, (on, end, pitch, word, _) in enumerate(notes)
    ]
    clock = Clock([Tempo(to_beats(place), bpm) for place, bpm in tempos])
    for shape in mark_shapes(sung, clock):
        start, end = notes[shape.first].onset, notes[shape.last].end
        points = placed_points(shape.points)
        written = shifted(points, -start)
        yield shape.first, Gesture(shape.mark, shape.curve, start, end, points, written)


def with_shares(part: PartState, voice: Voice, score: Score, tempos: Points) -> PartState:
    """A voice's part, which has the curves of a new project, with its shares apart from them."""
    is_marked = {each: each != each.stored() for each in {note.options for note in voice.notes}}
    marks = {at: note.options for at, note in enumerate(voice.notes) if is_marked[note.options]}
    gestures: dict[int, list[Gesture]] = {at: [] for at in marks}
    for at, gesture in gestures_over(part.notes, marks, tempos):
        gestures[at].append(gesture)

    def delay_of(at: int) -> tuple[int, int]:
        sung, written = part.notes[at], voice.notes[at]
        return sung.onset - to_blicks(written.onset), sung.end - to_blicks(written.end)

    added = voice.added_curves
    (silent,) = performed(score._replace(voices=[voice._replace(notes=(), curves=added)])).voices
    written_curves = {name: each for name, each in voice.curves.items() if name not in added}
    dynamics = {name: placed_points(share) for name, share in silent.shares.items()}
    apart = part._replace(
        curves={name: placed_points(points) for name, points in written_curves.items() if points},
        note_shares={at: NoteShare(gestures[at], delay_of(at), marks[at]) for at in marks},
        curve_shares={name: CurveShare(points, points) for name, points in dynamics.items()},
    )
    curve_shares = dict(apart.curve_shares)
    for name, share in shares_in(apart).items():
        written = apart.curves.get(name, [])
        trims = trims_in(name, part.curves.get(name, []), written, share)
        own = [place for place, _ in written]
        curve_shares[name] = curve_shares.get(name, NO_SHARE)._replace(trims=trims, own=own)
    return apart._replace(curve_shares=curve_shares)
