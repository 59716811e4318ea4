"""Moves a song's bar lines to another meter's, so that every note and chord keeps its time."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from descant.edit.lines import rewritten_lines
from descant.edit.settings import change_setting, state_settings
from descant.ide.refactor.bar_lines import missing_bar_lines
from descant.language.analysis import Analysis, analyse
from descant.language.formatter import without_places
from descant.language.parse import syntax
from descant.language.parse.nodes import beat_of, is_bar_line, is_pickup, position_text, stated_bar
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.chords import Chord
from descant.score.model import Score
from descant.score.time import ZERO, Bars, Fraction, beats, written_length
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits
from descant.source.wording import first_few, quoted

# The lines whose bar lines only check, and place nothing.
_CHECKED = (syntax.Notes, syntax.Phrase, syntax.Lyrics, syntax.Curve)
_CHORD_BARS_A_LINE = 8


class CannotRebar(DescantError):
    """More than bar lines is in the way of the meter. The message says what."""


def rebarred(analysis: Analysis, section: AnalysedSection, meter: str) -> str:
    """The text of a song without errors, in another meter from a section on."""
    text = analysis.index.text
    setting = change_setting(analysis, section, "meter", meter)
    stated = analyse(apply_edits(text, setting))
    new_bars = {
        old: new.bars
        for old, new in zip(analysis.sections, stated.sections, strict=False)
        if old.reading.meter != new.reading.meter
    }
    _require_whole_bars(analysis, new_bars)
    edits = [*setting]
    for each, bars in new_bars.items():
        edits += _counted_anew(analysis, each, bars)
        edits += _chords_anew(analysis, each, bars) if each.written.lines_of(syntax.Chords) else ()
    for each in analysis.sections:
        # A copy that keeps a meter of its own would play its source's new bars of chords.
        if each.source in new_bars and each not in new_bars:
            edits += _chords_anew(analysis, each, each.bars)
    # By their places in the text's order, which new lines of chords and settings don't disturb.
    barred = set()
    for number, line in enumerate(_checked_lines(analysis)):
        if not new_bars.keys().isdisjoint(analysis.sections_sounding(line)):
            removals = list(_without_bar_lines(line))
            edits += removals
            barred |= {number} if removals else set()
    unbarred = analyse(apply_edits(text, sorted(edits, key=lambda edit: edit.span)))
    _require_same_music(analysis, unbarred)
    added = [
        edit
        for number, line in enumerate(_checked_lines(unbarred))
        if number in barred and type(line.statement) is syntax.Notes
        for edit in missing_bar_lines(unbarred.section_at(line.offset), line)
    ]
    result = analyse(apply_edits(unbarred.index.text, sorted(added, key=lambda edit: edit.span)))
    # Bar lines are optional, and a copy in a third meter can't have these.
    is_sound = result.ok and not what_moved(analysis.score, result.score)
    return (result if is_sound else unbarred).index.text


def what_moved(before: Score, after: Score) -> list[str]:
    """What is not as it was, in words, apart from the bars and the padding of the last one."""
    moved = []
    for old, new in zip(before.voices, after.voices, strict=False):
        if without_places(old.notes) != without_places(new.notes):
            moved.append(f"the notes of {quoted(old.name)}")
        elif without_places(old) != without_places(new):
            moved.append(f"the dynamics or curves of {quoted(old.name)}")
    if _harmony(before, before.end) != _harmony(after, before.end):
        moved.append("the chords")
    return moved + ["the changes of tempo"] * (before.tempos != after.tempos)


def _harmony(score: Score, end: Fraction) -> list[tuple[Fraction, Fraction, Chord]]:
    sounded = (each for each in score.chords if each.onset < end)
    return [(at.onset, min(at.duration, end - at.onset), at.chord) for at in sounded if at.chord]


def _require_whole_bars(analysis: Analysis, new_bars: dict[AnalysedSection, Bars]) -> None:
    """Refuse where something that must start on a bar line would not."""
    played = [each for each in analysis.played_sections if each.length]
    if played and played[0].start and played[0] in new_bars:
        bar = new_bars[played[0]].length(0)
        if played[0].start % bar:
            raise CannotRebar(
                f"the opening pickup has a bar of {beats(played[0].start)}, and would get one of "
                f"{beats(bar)}"
            )
    uneven = [
        f"[{each.written.name}] has {beats(each.bars.start(each.length))}"
        for each in played
        if each in new_bars
        and (each is not played[-1] or each.written.times > 1)
        and new_bars[each].place(each.bars.start(each.length))
    ]
    if uneven:
        raise CannotRebar(f"a section must fill whole bars, and {first_few(uneven)}")


def _require_same_music(before: Analysis, after: Analysis) -> None:
    if errors := after.errors:
        line = after.line_at(errors[0].primary.span.start)
        raise CannotRebar(f"{quoted(line.typed.strip() if line else '')} counts in the old bars")
    if moved := what_moved(before.score, after.score):
        raise CannotRebar(f"{first_few(moved)} would change")


def _checked_lines(analysis: Analysis) -> list[Line]:
    return [line for line in analysis.lines if isinstance(line.statement, _CHECKED)]


def _without_bar_lines(line: Line) -> Iterator[Edit]:
    """Remove all but the one that closes a pickup."""
    assert isinstance(line.statement, _CHECKED)
    items, text = line.statement.items, line.plain.text
    marks = [item for item in items if is_bar_line(item)]
    for mark in marks[1:] if any(map(is_pickup, items)) else marks:
        is_spaced_after = not text[mark.end : mark.end + 1].strip()
        start = len(text[: mark.start].rstrip()) if is_spaced_after else mark.start
        yield Edit(line.between(start, mark.end), "" if is_spaced_after else " ")


def _counted_anew(analysis: Analysis, section: AnalysedSection, bars: Bars) -> Iterator[Edit]:
    """Restate `bars:`, the positions of exceptions, and the `@bar` at which a voice enters."""
    written, old = section.written, section.bars
    if "bars" in written.settings:
        length = bars.needed(old.start(section.length))
        yield from state_settings(analysis, section, {"bars": str(length)})
    for line in written.exceptions:
        assert isinstance(line.statement, syntax.Except)
        for position in filter(None, (line.statement.position, line.statement.moved_to)):
            yield Edit(line.span(position), position_text(beat_of(position, old), bars))
    for line in written.lines_of(syntax.Notes, syntax.Follow):
        if (at := stated_bar(line)) and at.text[1:].isdigit():
            beat = old.start(section.first_bar(line))
            entry = position_text(beat, bars) if bars.place(beat) else f"@{bars.at(beat) + 1}"
            yield Edit(line.span(at), entry)


def _chords_anew(analysis: Analysis, section: AnalysedSection, bars: Bars) -> list[Edit]:
    """Write all that a section's chords play, in place of its lines of them."""
    lines = section.written.lines_of(syntax.Chords)
    if not section.chords:
        return []
    chart, reached = [], ZERO
    for change in section.chords:
        chart += [("N.C.", change.onset - reached)] if change.onset > reached else []
        chart.append((analysis.text_of(change.span), change.duration))
        reached = change.onset + change.duration
    if rest := section.bars.start(section.length) - reached:
        chart.append(("N.C.", rest))
    cells = _chord_bars(chart, bars)
    rows = [cells[at : at + _CHORD_BARS_A_LINE] for at in range(0, len(cells), _CHORD_BARS_A_LINE)]
    return rewritten_lines(
        analysis, section, lines, [f"chords: {' | '.join(row)} |" for row in rows]
    )


def _chord_bars(chart: Sequence[tuple[str, Fraction]], bars: Bars) -> list[str]:
    """Each bar's text, from symbols and their lengths. The last chord fills its bar."""
    edges = [ZERO, *accumulate(length for _, length in chart)]
    edges[-1] = bars.start(bars.needed(edges[-1]))
    cells: list[list[tuple[str, Fraction]]] = [[] for _ in range(bars.at(edges[-1]))]
    for (symbol, _), start, end in zip(chart, edges, edges[1:], strict=False):
        for bar in range(bars.at(start), bars.needed(end)):
            length = min(end, bars.start(bar + 1)) - max(start, bars.start(bar))
            cells[bar].append((symbol if bars.start(bar) <= start else "-", length))
    return list(map(_chord_bar, cells))


def _chord_bar(cell: Sequence[tuple[str, Fraction]]) -> str:
    if len({length for _, length in cell}) == 1:
        return " ".join(symbol for symbol, _ in cell)
    return " ".join(f"{symbol}:{written_length(length)}" for symbol, length in cell)
