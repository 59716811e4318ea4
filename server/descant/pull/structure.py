"""Edits to the song's sections that make room for the notes, and move nothing."""

from collections.abc import Container
from itertools import count

from descant.language.parse.plain_text import name_key
from descant.pull.layout import Layout
from descant.pull.lines import above, below, last_line
from descant.score.model import Score
from descant.score.time import Fraction
from descant.source.text import Edit


def free_name(stem: str, taken: Container[str]) -> str:
    """`taken` holds name_keys."""
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name_key(name) not in taken)


def _new_heading(layout: Layout, stem: str) -> str:
    return f"[{free_name(stem, {name_key(each.name) for each in layout.outline.headed})}]"


def _bars_missing(layout: Layout, end: Fraction) -> int:
    return max(layout.bars.needed(end) - layout.bars.at(layout.playings[-1].end), 0)


def lengthened(layout: Layout, score: Score, end: Fraction) -> list[Edit]:
    """Room up to a beat, unless the last section will grow with its notes."""
    section, more = layout.playings[-1].section, _bars_missing(layout, end)
    if not more:
        return []
    # Chords would repeat into a longer section, and each playing of a repeat would grow.
    meters = section.scope.reading.meter
    if section.chords or len(meters) > section.length or section.written.times > 1:
        lines = ["", _new_heading(layout, "Ending"), f"bars: {more}"]
        if len(score.meters) > 1 or len(meters) > 1:
            lines.append(f"meter: {score.meters[-1][1]}")
        return [below(layout, last_line(layout, layout.outline.sections[-1]), lines)]
    return stretched(layout, end) if "bars" in section.settings else []


def stretched(layout: Layout, end: Fraction) -> list[Edit]:
    """Gives the last section the `bars:` with which it reaches a beat."""
    section, more = layout.playings[-1].section, _bars_missing(layout, end)
    if not more:
        return []
    if own := section.written.settings.get("bars"):
        return [Edit(own.line.body_span, str(section.length + more))]
    setting = [f"bars: {section.length + more}"]
    if section.written is layout.outline.opening:
        return [above(layout, section.written.lines[0], setting)]
    return [below(layout, layout.statements[section.written][0], setting)]


def count_in(layout: Layout, bars: int) -> list[Edit]:
    """Keeps the bars that were added for a pickup, which is going."""
    first = layout.outline.sections[0]
    lines = [_new_heading(layout, "Count-in"), f"bars: {bars}", ""]
    if first is layout.outline.opening:
        top = min([*first.lines, *first.exceptions], key=lambda line: line.offset)
        return [above(layout, top, [*lines, _new_heading(layout, "Song")])]
    return [above(layout, layout.statements[first][0], lines)]
