"""Reviews range and tessitura: how far a voice goes, and where it spends its time."""

from collections.abc import Iterator
from typing import NamedTuple

from descant.advice.passage import Finding, Passage, pitch_at_share
from descant.score.model import PART_RANGES, Note, Voice
from descant.score.pitch import pitch_name
from descant.singers.catalogue import Singer
from descant.source.wording import count

# Two octaves are more than most singers have.
_WIDEST = 24
# So many semitones at the ends of a range are for visits. The catalogue's ranges are generous.
_STATED_EDGES = (3, 3)
_GENEROUS_EDGES = (5, 7)
_TIRING_SECONDS = 6


class Compass(NamedTuple):
    """The range that a voice is judged against, and whose it is."""

    low: int
    high: int
    whose: str
    # At the bottom and at the top.
    edges: tuple[int, int] = _STATED_EDGES

    def __str__(self) -> str:
        return f"{self.whose} range, {pitch_name(self.low)}-{pitch_name(self.high)}"


_ANY_SINGER = Compass(40, 84, "most singers'")


def compass_of(voice: Voice, singer: Singer) -> Compass:
    """Choose a voice's own stated range, or else its singer's, its part's, or anyone's."""
    if voice.range:
        return Compass(*voice.range, "the voice's")
    if voice.singer and singer.range:
        return Compass(*singer.range, f"{singer.name}'s", _GENEROUS_EDGES)
    part = PART_RANGES.get(voice.name.lower())
    return Compass(*part, f"the usual {voice.name.lower()}") if part else _ANY_SINGER


def range_in_words(passage: Passage, compass: Compass) -> str:
    notes = passage.pitched
    low, lower, upper, high = (
        passage.name(pitch_at_share(notes, share), notes[0].onset) for share in (0, 0.2, 0.8, 1)
    )
    against = "" if compass is _ANY_SINGER else f" ({compass})"
    return f"{passage.voice.name}: {low}-{high}, mostly {lower}-{upper}{against}"


def review_range(passage: Passage, compass: Compass) -> Iterator[Finding]:
    """Find the highest and lowest notes that are outside the compass."""
    notes = passage.pitched
    lowest, highest = (pick(notes, key=lambda note: note.pitch) for pick in (min, max))
    if compass is _ANY_SINGER and highest.pitch - lowest.pitch > _WIDEST:
        problem = (
            f"From {passage.described(lowest)} in bar {passage.bar(lowest.onset)} to "
            f"{passage.described(highest)} is more than two octaves."
        )
        remedy = "Move one end by an octave, or give it to another voice."
        yield passage.finding("range", highest.onset, problem, remedy)
    would_fit = highest.pitch - lowest.pitch <= compass.high - compass.low
    ends = ((highest, compass.high, 1, "above"), (lowest, compass.low, -1, "below"))
    for note, edge, side, way in ends:
        if others := sum(side * (each.pitch - edge) > 0 for each in notes):
            distance = count(abs(note.pitch - edge), "semitone")
            problem = f"{passage.described(note)} is {distance} {way} {compass}"
            if others > 1:
                problem += f"; {others:,} notes in all are {way} it"
            remedy = f"Go no further than {pitch_name(edge)}"
            if would_fit:
                remedy += f", or transpose by {edge - note.pitch:+}, which fits this whole voice"
            yield passage.finding("range", note.onset, f"{problem}.", f"{remedy}.")


def review_tessitura(
    passage: Passage, compass: Compass, name: str, notes: list[Note]
) -> Iterator[Finding]:
    """Report if the `notes` of the section `name` lie mostly at an edge of the compass."""
    sung = sum(map(passage.length, notes))
    low_edge, high_edge = compass.edges
    top, bottom = compass.high - high_edge, compass.low + low_edge
    # A narrow stated range has no edges to speak of.
    if sung < _TIRING_SECONDS or top - bottom < 9:
        return
    for side, edge, way, effect in ((1, top, "above", "strained"), (-1, bottom, "below", "weak")):
        share = sum(passage.length(n) for n in notes if side * (n.pitch - edge) > 0) / sung
        if share > 0.5:
            shift = edge - pitch_at_share(notes, 0.5 + side * 0.3)
            problem = (
                f"{name or 'The tune'} spends {share:.0%} of its time {way} {pitch_name(edge)}, "
                f"at the edge of {compass}, where a voice sounds {effect}."
            )
            remedy = f"Move it by {shift:+} semitones, keeping the edge for a few notes."
            yield passage.finding("tessitura", notes[0].onset, problem, remedy)
