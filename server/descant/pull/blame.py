"""Finds the revisions that did more than was meant, such as to move a harmony's other notes."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from descant.pull.layout import Layout
from descant.pull.revisions import Field, Revision
from descant.pull.tones import Tone
from descant.pull.views import View
from descant.score.time import Fraction


class Mishap(NamedTuple):
    """A place where the text does not give what it should."""

    voice: str
    onset: Fraction
    # The downbeat of the section that writes it.
    home: Fraction
    # Of the note that should be there, if only its pitch or its word is wrong.
    number: int | None
    field: Field


def mishaps_in(views: Sequence[View]) -> list[Mishap]:
    """Words are judged only once all notes are right, as they are written last."""
    wrong = [view for view in views if view.has_wrong_notes]
    if wrong:
        return [mishap for view in wrong for mishap in _wrong_notes(view)]
    return [
        Mishap(view.voice, goal.onset, goal.home, goal.number, Field.WORD)
        for view in views
        for goal in view.goal
        if goal.onset in view.misworded
    ]


def _wrong_notes(view: View) -> Iterator[Mishap]:
    current, goal = ({tone.onset: tone for tone in tones} for tones in (view.current, view.goal))
    for onset in {**current, **goal}:
        now, wanted = current.get(onset), goal.get(onset)
        if now and wanted and now.music == wanted.music:
            continue
        if now and wanted and now.end == wanted.end:
            yield Mishap(view.voice, onset, wanted.home, wanted.number, Field.PITCH)
        else:
            yield Mishap(view.voice, onset, view.playing.start, None, Field.RHYTHM)
    if len(current) < len(view.current):
        yield Mishap(view.voice, view.playing.start, view.playing.start, None, Field.RHYTHM)


def blameless(
    layout: Layout, revisions: Sequence[Revision], mishaps: Iterable[Mishap]
) -> list[Revision]:
    """Less the likeliest causes of each mishap. None are left if no mishap has a suspect."""
    suspects: dict[Hashable, set[int]] = {}
    for number, (field, notes) in enumerate(revisions):
        for note in notes:
            for tone in note.tones:
                for place in _places_of(layout, note.voice, tone):
                    suspects.setdefault((field, place), set()).add(number)

    charged: set[Hashable] = set()
    for mishap in mishaps:
        known = ([key for key in keys if key in suspects] for keys in _leads(layout, mishap))
        charged.update(next(filter(None, known), ()))
    if not charged:
        return []
    guilty = {number for key in charged for number in suspects[key]}
    return [revision for number, revision in enumerate(revisions) if number not in guilty]


class _Bar(NamedTuple):
    """A bar of a section, which is the same bar in all of that section's copies."""

    original: object
    number: int | None


def _bars_at(layout: Layout, onset: Fraction, home: Fraction) -> set[_Bar]:
    """A pickup is in two: that of its own section, and the one in which it sounds."""
    playings = (layout.playing_at(time) for time in (onset, home))
    return {_Bar(each.section.layers[0], each.bars.at(onset - each.start)) for each in playings}


def _places_of(layout: Layout, voice: str, tone: Tone) -> Iterator[Hashable]:
    yield voice, tone.number
    for bar in _bars_at(layout, tone.onset, tone.home):
        yield bar
        yield bar._replace(number=None)
    # A note that is held into another section is written there too.
    last = layout.playing_at(tone.end)
    if last.start > tone.home:
        yield _Bar(last.section.layers[0], 0)


def _leads(layout: Layout, mishap: Mishap) -> Iterator[list[Hashable]]:
    """Where to look for the cause, from the nearest place outwards."""
    yield [(mishap.field, (mishap.voice, mishap.number))]
    here = _bars_at(layout, mishap.onset, mishap.home)
    beside = {
        bar._replace(number=bar.number + step)
        for bar in here
        if bar.number is not None
        for step in (-1, 1)
    }
    for places in (here, beside, {bar._replace(number=None) for bar in here}):
        for fields in ({Field.BARS}, {Field.RHYTHM, mishap.field}):
            yield [(field, place) for field in fields for place in places]
