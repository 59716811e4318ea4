"""A section's lines with bars taken out or put in, and otherwise as they were typed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from descant.edit.lines import aligned, indented_like
from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, is_pickup, runs_of, stated_bar, syllables_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.notate.bars import write_bars
from descant.notate.chart import chord_lines
from descant.notate.typed import typed_syllable
from descant.notate.values import exact_number
from descant.pull.form.bar_map import BarMap
from descant.pull.layout import Layout, Playing
from descant.pull.lyric_text import Outcome, edited
from descant.pull.slots import Slot, run_of
from descant.score.chord_symbols import chord_of
from descant.score.time import ONE
from descant.source.text import Span

# What stands in place of each line that changes, without its comment. Nothing removes it.
Texts = dict[Line, list[str]]


class NotSimple(Exception):
    """One item runs across a bar line at which the section is cut."""


def cut_lines(layout: Layout, playing: Playing, bar_map: BarMap, lines: Sequence[Line]) -> Texts:
    """Raises NotSimple."""
    texts: Texts = {}
    for run in _runs(lines, syntax.Notes):
        texts |= _cut_notes(playing, bar_map, run)
    for line in _of_kind(lines, syntax.Follow):
        is_heard = bar_map.bar_from(bar_map.section.first_bar(line)) < bar_map.length
        texts[line] = [_restated(line, bar_map, line.typed_between(*line.body))] if is_heard else []
    gone = _syllables_gone(layout, playing, bar_map)
    for line in _of_kind(lines, syntax.Lyrics):
        if any(line.span(syllable) in gone for syllable in syllables_of(line)):
            body = _words_left(line, gone)
            texts[line] = [_restated(line, bar_map, body)] if body else []
    return texts | cut_chords_and_curves(layout, bar_map, lines)


def cut_chords_and_curves(layout: Layout, bar_map: BarMap, lines: Sequence[Line]) -> Texts:
    texts: Texts = {}
    if chords := _of_kind(lines, syntax.Chords):
        texts = {line: [] for line in chords} | {chords[0]: _chords(layout, bar_map, chords[0])}
    for run in _runs(lines, syntax.Curve):
        texts |= _cut_curve(bar_map, run)
    return texts


def _of_kind(lines: Sequence[Line], kind: type) -> list[Line]:
    return [line for line in lines if isinstance(line.statement, kind)]


def _runs(lines: Sequence[Line], kind: type) -> Iterator[list[Line]]:
    """Of each voice's notes, or of each of its curves."""
    parts: dict[tuple[str, ...], list[Line]] = {}
    for line in _of_kind(lines, kind):
        words = (getattr(line.statement, field, None) for field in ("voice", "parameter"))
        parts.setdefault(tuple(name_key(word.text) for word in words if word), []).append(line)
    for part in parts.values():
        yield from runs_of(part)


def _restated(line: Line, bar_map: BarMap, body: str) -> str:
    """With another body, and any `@bar` counted anew."""
    label = line.typed_between(0, line.body[0])
    if at := stated_bar(line):
        bar = bar_map.bar_from(bar_map.section.first_bar(line)) + 1
        label = f"{line.typed_between(0, at.start)}@{bar}{line.typed_between(at.end, line.body[0])}"
    return (label + body).rstrip()


def _cut_notes(playing: Playing, bar_map: BarMap, lines: Sequence[Line]) -> Texts:
    run = run_of(playing, lines)
    items: dict[Line, list[str]] = {line: [] for line in lines}
    changed = {line for line in lines if stated_bar(line)}
    unit, has_begun = bar_map.section.reading.unit, False
    for (line, item), found in groupby((slot for slot in run.slots if slot.item), _outermost):
        slots = list(found)
        if not _is_left(bar_map, slots, playing):
            changed.add(line)
            continue
        start = slots[0].start - playing.start
        bar = bar_map.old_bars.at(start)
        opens_bar = not isinstance(item, syntax.Mark) and start == bar_map.old_bars.start(bar)
        if opens_bar and has_begun and (gap := bar_map.new_before(bar)):
            items[line].append(write_bars((), bar_map.new_bars, gap.start, gap.stop, unit=unit))
            changed.add(line)
        has_begun = True
        items[line].append(line.typed_between(item.start, full_end(item)))

    texts: Texts = {}
    for line in changed:
        # An empty first line still says where the others start.
        is_needed = items[line] or (stated_bar(line) and has_begun)
        texts[line] = [_restated(line, bar_map, " ".join(items[line]))] if is_needed else []
    return texts


def _outermost(
    slot: Slot,
) -> tuple[Line, syntax.NoteItem | syntax.Group | syntax.Mark | syntax.PhraseUse]:
    """The item on the voice's own line that a slot is, or is part of."""
    assert slot.item
    return slot.place.voice_line, slot.place.uses[0] if slot.place.uses else slot.item


def _is_left(bar_map: BarMap, slots: Sequence[Slot], playing: Playing) -> bool:
    start, end = slots[0].start - playing.start, slots[-1].end - playing.start
    first, stop = bar_map.old_bars.at(start), bar_map.old_bars.needed(end)
    if start == end:
        # A bar line goes with the bar that it ends.
        return bar_map.bar(-1 if is_pickup(slots[0].item) else stop - 1) is not None
    bars = [bar_map.bar(bar) for bar in range(first, stop)]
    if set(bars) == {None}:
        return False
    if bars[0] is None or bars != list(range(bars[0], bars[0] + len(bars))):
        raise NotSimple
    return True


def _syllables_gone(layout: Layout, playing: Playing, bar_map: BarMap) -> set[Span | None]:
    return {
        tone.laid.syllable_span
        for voice in playing.section.parts
        for tone in layout.by_home.get((voice, playing.start), ())
        if tone.laid and not bar_map.is_kept(tone.onset - playing.start)
    }


def _words_left(line: Line, gone: set[Span | None]) -> str:
    assert isinstance(line.statement, syntax.Lyrics)
    outcomes, bar_is_gone = {}, False
    for item in line.statement.items:
        outcomes[item.start] = outcome = Outcome([], [], [])
        if isinstance(item, syntax.Syllable):
            bar_is_gone = line.span(item) in gone
            if not bar_is_gone:
                outcome.itself.append(typed_syllable(line, item))
        elif not bar_is_gone:
            outcome.itself.append(None)
    return edited(line, outcomes)


def _chords(layout: Layout, bar_map: BarMap, model: Line) -> list[str]:
    key = bar_map.section.reading.key
    typed = (
        (change.chord, layout.analysis.text_of(change.span)) for change in bar_map.section.chords
    )
    symbols = {chord: text for chord, text in typed if chord and chord_of(text, key) == chord}
    rows = [("chords", body) for body in chord_lines(bar_map.chart(), key, symbols)]
    return indented_like(model, aligned(rows, model)) if rows else []


def _cut_curve(bar_map: BarMap, lines: Sequence[Line]) -> Texts:
    """Each point goes with its bar. A line whose lengths change loses its bar lines."""
    beat = bar_map.old_bars.start(bar_map.section.first_bar(lines[0]))
    texts: Texts = {}
    for line in lines:
        assert isinstance(line.statement, syntax.Curve)
        points, is_changed = [], False
        for item in line.statement.items:
            if isinstance(item, syntax.Timed):
                old = item.length or ONE
                length = bar_map.beat(beat + old) - bar_map.beat(beat)
                beat += old
                is_changed = is_changed or length != old
                if length:
                    points.append(
                        item.value.text + (f":{exact_number(length)}" if length != 1 else "")
                    )
        body = " ".join(points) if is_changed else line.typed_between(*line.body)
        texts[line] = [_restated(line, bar_map, body)] if body or stated_bar(line) else []
    return texts
