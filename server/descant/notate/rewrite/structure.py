"""Edits to the song's sections that make room for the notes, and move nothing."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby

from descant.language.parse import syntax
from descant.language.parse.plain import name_key
from descant.language.unfold.outline import WrittenSection
from descant.notate.rewrite.layout import Layout
from descant.notate.rewrite.lines import above, below, last_line, statements_of
from descant.notate.rewrite.views import View
from descant.notate.typed import typed_between
from descant.score.model import Score
from descant.score.time import Fraction
from descant.source.text import Edit


def _new_heading(layout: Layout, stem: str) -> str:
    taken = {name_key(section.name) for section in layout.outline.headed}
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return f"[{next(name for name in names if name_key(name) not in taken)}]"


def lengthened(layout: Layout, score: Score, end: Fraction) -> list[Edit]:
    """Chords would repeat into a longer section, so after those a new one is added."""
    last, bars = layout.playings[-1], score.bars()
    if end <= last.end:
        return []
    section, more = last.section, bars.needed(end) - bars.at(last.end)
    final = last_line(layout, layout.outline.sections[-1])
    if section.chords or len(section.scope.reading.meter) > section.length:
        lines = ["", _new_heading(layout, "Ending"), f"bars: {more}"]
        if len(score.meters) > 1 or len(section.scope.reading.meter) > 1:
            lines.append(f"meter: {score.meters[-1][1]}")
        return [below(layout, final, lines)]
    if section.written.times > 1:
        return _split(layout, section.written, [section.written.times - 1, 1])
    if own := section.written.settings.get("bars"):
        return [Edit(own.line.body_span, str(section.length + more))]
    if "bars" in section.settings:
        heading = statements_of(layout, section.written)[0]
        return [below(layout, heading, [f"bars: {section.length + more}"])]
    return []


def count_in(layout: Layout, bars: int) -> list[Edit]:
    """Keeps the bars that were added for a pickup, which is going."""
    first = layout.outline.sections[0]
    lines = [_new_heading(layout, "Count-in"), f"bars: {bars}", ""]
    if first is layout.outline.opening:
        return [above(layout, first.lines[0], [*lines, _new_heading(layout, "Song")])]
    return [above(layout, statements_of(layout, first)[0], lines)]


def split_repeats(layout: Layout, views: Sequence[View]) -> Iterator[Edit]:
    """Gives their own headings to the playings of an `x2` that are to differ."""
    repeats: dict[WrittenSection, dict[Fraction, list[View]]] = {}
    for view in views:
        if view.section.written.times > 1:
            playings = repeats.setdefault(view.section.written, {})
            playings.setdefault(view.playing.start, []).append(view)
    for written, playings in repeats.items():
        if any(view.is_wrong for parts in playings.values() for view in parts):
            goals = [[view.goal_from_downbeat() for view in parts] for parts in playings.values()]
            times = [len(list(alike)) for _, alike in groupby(goals)]
            if len(times) > 1:
                yield from _split(layout, written, times)


def _split(layout: Layout, written: WrittenSection, times: Sequence[int]) -> list[Edit]:
    line, *body = statements_of(layout, written)
    heading = line.statement
    assert isinstance(heading, syntax.Heading)
    assert heading.times
    start = len(line.plain.text[: heading.times.start].rstrip())
    suffixes = [f" x{each}" * (each > 1) for each in times]

    key = name_key(written.name)
    first = next(each for each in layout.outline.headed if name_key(each.name) == key)
    if first is written:
        again, body = typed_between(line, line.extent[0], heading.name.end + 1), []
    else:
        # Its name would copy the first of that name, so its own lines are stated again.
        again = typed_between(line, line.extent[0], start)
        again += typed_between(line, heading.times.end, max(line.extent[1], heading.times.end))
    apart = syntax.Phrase | syntax.VoiceDeclaration
    restated = [
        typed_between(each, 0, each.extent[1])
        for each in body
        if not isinstance(each.statement, apart)
    ]
    texts = [text for suffix in suffixes[1:] for text in ("", again + suffix, *restated)]
    return [
        Edit(line.between(start, heading.times.end), suffixes[0]),
        below(layout, last_line(layout, written), texts),
    ]
