"""A place on a voice's line in bars and beats, as hover and completion speak of it."""

from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.parse.syntax import Line
from descant.score.time import Bars, Fraction


class Moment(NamedTuple):
    """Counted from 0 at the section's first downbeat."""

    beat: Fraction
    bar: int
    into_bar: Fraction
    left_in_bar: Fraction

    @staticmethod
    def at(beat: Fraction, bars: Bars) -> "Moment":
        bar = bars.at(beat)
        return Moment(beat, bar, beat - bars.start(bar), bars.start(bar + 1) - beat)


def moment_after(song: Analysis, line: Line, items: int) -> Moment | None:
    """Where a line stands after its first items. None in a pickup, or after something unread."""
    beat = song.timed(line).beat_after(items)
    return None if beat is None else Moment.at(beat, song.section_at(line.offset).bars)
