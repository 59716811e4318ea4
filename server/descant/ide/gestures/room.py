"""Adds empty bars to a voice's lines where a gesture reaches past them, to be written into."""

from descant.edit.lines import aligned, insert_after, last_statement
from descant.edit.settings import state_settings
from descant.ide.gestures.manner import rest_sign
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, tune_of, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.notate.bars import write_bars
from descant.pull.note_text import BARS_TO_A_LINE
from descant.score.time import ZERO, Fraction
from descant.source.text import Edit


def room_for(analysis: Analysis, voice: str, start: Fraction, end: Fraction) -> list[Edit]:
    """Carry a voice's lines on to a beat, where that is plainer than a line with `@bar`."""
    section = _section_to_write_in(analysis, start, end)
    if section.source or end <= section.start:
        return []
    written, stop = section.written, section.bars.needed(end - section.start)
    if section is not analysis.sections[-1]:
        stop = min(stop, section.length)
    grows = stop > section.length
    # Chords would repeat into the new bars, dynamics spread over them, and each playing grow.
    if grows and (written.lines_of(syntax.Chords, syntax.Dynamics) or written.times > 1):
        return []
    first = section.bars.at(max(start - section.start, ZERO))
    edits = _rests(analysis, section, voice, range(first, stop))
    if edits and grows and "bars" in written.settings:
        return [*state_settings(analysis, section, {"bars": str(stop)}), *edits]
    return edits


def _rests(analysis: Analysis, section: AnalysedSection, voice: str, needed: range) -> list[Edit]:
    """Give a voice rests from where its lines end to the end of some bars."""

    def rests_from(bar: int) -> str:
        rests = write_bars([], section.bars, bar, needed.stop, unit=section.reading.unit)
        return rests.replace("r", rest_sign(analysis))

    tunes = section.written.lines_of(syntax.Notes, syntax.Follow)
    own = [line for line in tunes if voice_key(line) == name_key(voice)]
    if any(type(line.statement) is syntax.Follow for line in own):
        return []
    reached = _bar_reached(section, own[-1]) if own else 0
    if reached is None or reached >= needed.stop:
        return []
    if needed.start - reached >= BARS_TO_A_LINE:
        return [
            _new_line(analysis, section, f"{voice}@{needed.start + 1}", rests_from(needed.start))
        ]
    items = tune_of(own[-1]) if own else ()
    if items and sum(map(is_bar_line, items)) + needed.stop - reached <= BARS_TO_A_LINE:
        check = "" if is_bar_line(items[-1]) else " |"
        return [Edit.insert(own[-1].body_span.end, f"{check} {rests_from(reached)}")]
    return [_new_line(analysis, section, voice, rests_from(reached))]


def _section_to_write_in(analysis: Analysis, start: Fraction, end: Fraction) -> AnalysedSection:
    score = analysis.score
    if end > score.end:
        return analysis.sections[-1]
    return analysis.section_at(score.sections[score.section_number_at(start)].span.start)


def _bar_reached(section: AnalysedSection, line: Line) -> int | None:
    """The bar that comes after a line. None if it ends inside one."""
    timed = section.timed(line)
    end = timed.items[-1].end if timed.items else None
    return None if end is None or section.bars.place(end) else section.bars.at(end)


def _new_line(analysis: Analysis, section: AnalysedSection, label: str, items: str) -> Edit:
    if section.written.heading or any(line.statement for line in section.body):
        last = last_statement(section) if section.length else _last_of(section)
        return insert_after(analysis, last, *aligned([(label, items)], last))
    text, newline = analysis.index.text, analysis.index.newline
    is_open = text.strip("\ufeff") and not text.endswith(("\n", "\r"))
    return Edit.insert(len(text), f"{newline if is_open else ''}{label}: {items}{newline}")


def _last_of(section: AnalysedSection) -> Line:
    return [line for line in (section.written.heading, *section.body) if line][-1]
