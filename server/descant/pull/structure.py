"""Edits to the song's sections that make room for the notes, and move nothing."""

from descant.edit.lines import free_name, insert_after, insert_before, last_statement
from descant.edit.settings import state_settings
from descant.pull.layout import Layout
from descant.score.model import Score
from descant.score.time import Fraction
from descant.source.text import Edit


def _new_heading(layout: Layout, stem: str) -> str:
    return f"[{free_name(stem, {each.key for each in layout.outline.headed}, ' ')}]"


def _bars_missing(layout: Layout, end: Fraction) -> int:
    return max(layout.bars.needed(end) - layout.bars.at(layout.playings[-1].end), 0)


def lengthened(layout: Layout, score: Score, end: Fraction) -> list[Edit]:
    """Room up to a beat, unless the last section will grow with its notes."""
    section, more = layout.playings[-1].section, _bars_missing(layout, end)
    if not more:
        return []
    # Chords would repeat into a longer section, and each playing of a repeat would grow.
    meters = section.reading.meter
    if section.chords or len(meters) > section.length or section.written.times > 1:
        lines = ["", _new_heading(layout, "Ending"), f"bars: {more}"]
        if len(score.meters) > 1 or len(meters) > 1:
            lines.append(f"meter: {score.meters[-1][1]}")
        last = last_statement(layout.analysis.sections[-1])
        return [insert_after(layout.analysis, last, *lines, indented=False)]
    return stretched(layout, end) if "bars" in section.settings else []


def stretched(layout: Layout, end: Fraction) -> list[Edit]:
    """Gives the last section the `bars:` with which it reaches a beat."""
    section, more = layout.playings[-1].section, _bars_missing(layout, end)
    if not more:
        return []
    return state_settings(layout.analysis, section, {"bars": str(section.length + more)})


def count_in(layout: Layout, bars: int) -> list[Edit]:
    """Keeps the bars that were added for a pickup, which is going."""
    first = layout.outline.sections[0]
    lines = [_new_heading(layout, "Count-in"), f"bars: {bars}", ""]
    top = first.heading
    if top is None:
        top = min([*first.lines, *first.exceptions], key=lambda line: line.offset)
        lines.append(_new_heading(layout, "Song"))
    return [insert_before(layout.analysis, top, *lines, indented=False)]
