"""What a following voice with `{expression}` takes of its model's curves and dynamics."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from descant.language.option_values import read_options
from descant.language.parse.plain_text import name_key
from descant.language.unfold.expression.curves import excerpt
from descant.language.unfold.expression.section_edges import SectionEdges
from descant.language.unfold.laying import SectionPlaying
from descant.score.model import DYNAMIC_MARKS, HAIRPINS, UNMARKED, Dynamic, Point
from descant.score.options import FOLLOW_OPTIONS
from descant.score.time import Fraction
from descant.source.diagnostics import Report
from descant.source.text import Span

T = TypeVar("T")
_BEAT = attrgetter("beat")


class Borrowing(NamedTuple):
    """The beats of the song in which a voice takes a model's expression."""

    model: str
    start: Fraction
    end: Fraction
    # The line that says so.
    span: Span


def borrowings_of(
    voice: str, playings: Sequence[SectionPlaying], edges: SectionEdges, until_own_marks: bool
) -> list[Borrowing]:
    """List where a voice takes expression, in order. Its own dynamics may end that in a section."""
    found: list[Borrowing] = []
    for playing in playings:
        for model, start, end, span in sorted(
            _in_playing(voice, playing, edges), key=attrgetter("start")
        ):
            if until_own_marks and (own := playing.section.dynamics.get(voice)):
                end = min(end, playing.start + own[0].beat) if own[0].beat > 0 else start
            if found and found[-1].model == model and found[-1].end == start:
                found[-1] = found[-1]._replace(end=end)
            elif start < end:
                found.append(Borrowing(model, start, end, span))
    return found


def _in_playing(voice: str, playing: SectionPlaying, edges: SectionEdges) -> Iterator[Borrowing]:
    part = playing.section.parts.get(voice)
    for window in part.windows if part else ():
        line, follow = window.line, window.follow
        model = name_key(follow.model.text)
        # Any fault in the options has been reported.
        options = read_options(line, follow.options, FOLLOW_OPTIONS, Report())
        if options.get("expression") and model in playing.section.parts:
            opens = edges.crossing(playing.start)
            start = opens if window.start is None else playing.start + window.start
            end = playing.end if window.end is None else playing.start + window.end
            end = edges.crossing(playing.end) if end >= playing.end else end
            yield Borrowing(model, start, end, line.body_span)


def models_first(
    borrowings: Mapping[str, Sequence[Borrowing]],
    made: Callable[[str, Mapping[str, T]], T],
    own: Mapping[str, T],
) -> dict[str, T]:
    """Make something for each voice from what its models have, with what they take in turn.

    Voices may follow one another by turns, in different sections. One then takes what is the
    other's `own`.
    """
    found = dict(own)
    for voice in _after_their_models(borrowings, borrowings, set()):
        found[voice] = made(voice, found)
    return found


def _after_their_models(
    voices: Iterable[str], borrowings: Mapping[str, Sequence[Borrowing]], seen: set[str]
) -> Iterator[str]:
    for voice in voices:
        if voice not in seen and borrowings[voice]:
            seen.add(voice)
            models = (each.model for each in borrowings[voice])
            yield from _after_their_models(models, borrowings, seen)
            yield voice


def taken_stroke(curve: Sequence[Point], borrowing: Borrowing) -> list[Point]:
    """What a model's curve draws within a borrowing. Empty if it draws nothing there."""
    start, end = max(borrowing.start, curve[0].beat), min(borrowing.end, curve[-1].beat)
    return excerpt(curve, start, end) if start < end else []


def with_taken_marks(
    own: Sequence[Dynamic],
    borrowings: Sequence[Borrowing],
    others: Mapping[str, Sequence[Dynamic]],
    song_end: Fraction,
) -> list[Dynamic]:
    """A voice's dynamics, with its models' in place of them within each borrowing."""
    marks: list[Dynamic] = []
    passed = 0
    for model, start, end, span in borrowings:
        taken = _between(others[model], start, end, span)
        if _sound_of(taken) == _sound_of(_between(own, start, end, span)):
            continue
        while marks and marks[-1].beat >= start and not _ends_a_hairpin(marks):
            marks.pop()
        marks += own[passed : bisect_left(own, start, key=_BEAT)]
        _close_hairpin(marks, own, start)
        passed = bisect_right(own, end, key=_BEAT)
        _restate(marks, taken)
        _close_hairpin(marks, others[model], end)
        if end < song_end:
            _restate(marks, _in_force(own, end, span))
    return [*marks, *own[passed:]]


def _close_hairpin(marks: list[Dynamic], source: Sequence[Dynamic], beat: Fraction) -> None:
    """If a hairpin is cut off on a beat, put there the mark that it leads to in its source."""
    if not marks or marks[-1].mark not in HAIRPINS:
        return
    ahead = (source[at] for at in range(bisect_left(source, beat, key=_BEAT), len(source)))
    goal = next((each for each in ahead if each.mark != marks[-1].mark), None)
    if goal and goal.mark in DYNAMIC_MARKS:
        marks.append(goal._replace(beat=beat))


def _restate(marks: list[Dynamic], more: Sequence[Dynamic]) -> None:
    """Add marks that open with a level, which is left out if it holds already."""
    marks += more[more[0].mark == (marks[-1].mark if marks else UNMARKED) :]


def _between(marks: Sequence[Dynamic], start: Fraction, end: Fraction, span: Span) -> list[Dynamic]:
    later = marks[bisect_right(marks, start, key=_BEAT) : bisect_left(marks, end, key=_BEAT)]
    return [*_in_force(marks, start, span), *later]


def _in_force(marks: Sequence[Dynamic], beat: Fraction, span: Span) -> list[Dynamic]:
    """Restate on a beat the level that holds there, and any hairpin that is under way."""
    last = level = bisect_right(marks, beat, key=_BEAT) - 1
    while level >= 0 and marks[level].mark in HAIRPINS:
        level -= 1
    held = [marks[level] if level >= 0 else Dynamic(beat, UNMARKED, span)]
    held += [marks[last]] if last != level else []
    return [each._replace(beat=beat) for each in held]


def _ends_a_hairpin(marks: Sequence[Dynamic]) -> bool:
    return len(marks) > 1 and marks[-2].mark in HAIRPINS and marks[-2].beat < marks[-1].beat


def _sound_of(marks: Sequence[Dynamic]) -> list[tuple[Fraction, str]]:
    return [(each.beat, each.mark) for each in marks]
