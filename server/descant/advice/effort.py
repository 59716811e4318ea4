"""Reviews what a tune asks of its singer: range, tessitura, breath and leaps."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from descant.advice.passage import Advice, Passage, pitch_at_share
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, PART_RANGES, Note, Section, Voice
from descant.score.pitch import pitch_name
from descant.singers.catalogue import Singer
from descant.source.grouping import rows_by, rows_while
from descant.source.wording import count

# Two octaves are more than most singers have.
_WIDEST = 24
# So many semitones at the ends of a range are for visits. The catalogue's ranges are generous.
_STATED_EDGES = (3, 3)
_GENEROUS_EDGES = (5, 7)
_TIRING_SECONDS = 6

# In seconds. A singer steals a breath from the end of a long note, but not for ever.
_QUICK_BREATH = 0.08
_LONG_NOTE = 0.75
_ONE_BREATH = 9.0
_WITHOUT_A_REST = 24.0

_INTERVALS = {8: "a minor sixth", 9: "a major sixth", 10: "a minor seventh", 11: "a major seventh"}
# In seconds: a rest, or a long note that ends a line, gives time to find the next pitch.
_REST = 0.2
_SETTLED = 0.7
_QUICK = 0.15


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
        # The maker's own range is narrower, and is not the one that is meant.
        whose = f"{singer.name}'s{' estimated outer' if singer.advertised_range else ''}"
        return Compass(*singer.range, whose, _GENEROUS_EDGES)
    part = PART_RANGES.get(voice.name.lower())
    return Compass(*part, f"the usual {voice.name.lower()}") if part else _ANY_SINGER


def range_in_words(passage: Passage, compass: Compass) -> str:
    notes = passage.pitched
    # Each pitch is spelled in the key in which it is first sung.
    first_sung = {note.pitch: note.onset for note in reversed(notes)}
    pitches = (pitch_at_share(notes, share) for share in (0, 0.2, 0.8, 1))
    low, lower, upper, high = (passage.name(pitch, first_sung[pitch]) for pitch in pitches)
    against = "" if compass is _ANY_SINGER else f" ({compass})"
    return f"{passage.voice.name}: {low}-{high}, mostly {lower}-{upper}{against}"


def review_range(passage: Passage, compass: Compass) -> Iterator[Advice]:
    """Find the highest and lowest notes that are outside the compass."""
    notes = passage.pitched
    lowest, highest = (pick(notes, key=lambda note: note.pitch) for pick in (min, max))
    if compass is _ANY_SINGER and highest.pitch - lowest.pitch > _WIDEST:
        problem = (
            f"From {passage.described(lowest)} in bar {passage.bar(lowest.onset)} to "
            f"{passage.described(highest)} is more than two octaves."
        )
        remedy = "Move one end by an octave, or give it to another voice."
        yield passage.advice("range", highest.onset, problem, remedy)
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
            yield passage.advice("range", note.onset, f"{problem}.", f"{remedy}.")


def review_tessitura(passage: Passage, compass: Compass, section: Section) -> Iterator[Advice]:
    """Report if a section lies mostly at an edge of the compass."""
    name, notes = section.name, passage.pitched_in(section)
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
            yield passage.advice("tessitura", notes[0].onset, problem, remedy)


def review_breath(passage: Passage) -> Iterator[Advice]:
    """Find phrases that leave no room to breathe."""
    between = (row for is_breath, row in rows_by(passage.notes, _is_breath) if not is_breath)
    for phrase in (each for row in between for each in passage.phrases(row, _QUICK_BREATH)):
        runs = rows_while(phrase, lambda run, _: passage.length(run[-1]) < _LONG_NOTE)
        # A run's last, long note can be cut short, so it does not count.
        too_long = [
            run for run in runs if passage.seconds(run[0].onset, run[-1].onset) > _ONE_BREATH
        ]
        if not too_long and passage.seconds(phrase[0].onset, phrase[-1].onset) > _WITHOUT_A_REST:
            too_long = [phrase]
        yield from (_no_breath(passage, run) for run in too_long)


def _is_breath(note: Note) -> bool:
    return note.lyric == BREATH


def _no_breath(passage: Passage, run: list[Note]) -> Advice:
    """Report a run of notes, and suggest a long word-ending note near its middle to shorten."""
    start, end = run[0].onset, run[-1].end
    quarter = len(run) // 4
    middle = range(quarter, len(run) - max(quarter, 1))
    word_ends = [at for at in middle if run[at + 1].lyric not in (HOLD_VOWEL, NEXT_SYLLABLE)]
    best = max(word_ends or middle, key=lambda at: (run[at].duration, -abs(2 * at + 2 - len(run))))
    bars = passage.bar(run[-1].onset) - passage.bar(start) + 1
    seconds = passage.seconds(start, end)
    problem = f"A phrase runs for {seconds:.0f} s, over {bars} bars, with no rest."
    note, bar = passage.described(run[best]), passage.bar(run[best].onset)
    remedy = f"Shorten {note} in bar {bar} and put a rest after it."
    return passage.advice("breath", start, problem, remedy)


def review_leaps(passage: Passage) -> Iterator[Advice]:
    """Find leaps that are hard to land."""
    for phrase in passage.phrases(passage.pitched, _REST):
        for before, note in pairwise(phrase):
            size, time = abs(note.pitch - before.pitch), passage.seconds(before.onset, note.onset)
            is_seventh = size in (10, 11) and time < _SETTLED
            is_rushed = size >= 8 and time < _QUICK
            if size <= 12 and not is_seventh and not is_rushed:
                continue
            way = 1 if note.pitch > before.pitch else -1
            interval = _INTERVALS.get(size, "an octave" if size == 12 else f"{size} semitones")
            problem = (
                f"{passage.described(before)} to {passage.described(note)} leaps "
                f"{'up' if way > 0 else 'down'} {interval}"
                + (f" after only {time:.2f} s." if is_rushed else " with no rest.")
            )
            nearer = passage.name(note.pitch - 12 * way * round(size / 12), note.onset)
            remedy = f"Put a rest or a note between them, or sing {nearer} instead."
            yield passage.advice("leap", note.onset, problem, remedy)
