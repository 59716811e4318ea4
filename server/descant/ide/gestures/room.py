"""Adds empty bars to a voice's lines where a gesture reaches past them, to be written into."""

from descant.edit.lines import aligned, insert_after, last_statement
from descant.edit.settings import state_settings
from descant.ide.gestures.manner import rest_sign
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.notate.bars import write_span
from descant.pull.note_text import BARS_TO_A_LINE
from descant.score.time import ZERO, Fraction
from descant.source.text import Edit


def room_for(analysis: Analysis, voice: str, start: Fraction, end: Fraction) -> list[Edit]:
    """Carry a voice's lines on to a beat, where that is plainer than a line with `@bar`."""
    section = _section_ending(analysis, end)
    if section.source and (end <= analysis.score.end or section.is_partial_copy):
        return []
    written, stop = section.written, section.bars.needed(end - section.start)
    if end <= analysis.score.end and stop > section.length:
        # A later playing of a repeat has its place in the lines of the first.
        return []
    grows = stop > section.length
    # Chords would repeat into the new bars, dynamics spread over them, and each playing grow.
    if grows and (section.chords or section.dynamics or written.times > 1):
        return []
    first = section.bars.at(max(start - section.start, ZERO))
    if section.source:
        first = max(first, section.length)
    edits = _rests(analysis, section, voice, range(first, stop))
    if edits and grows and "bars" in written.settings:
        return [*state_settings(analysis, section, {"bars": str(stop)}), *edits]
    return edits


def _rests(analysis: Analysis, section: AnalysedSection, voice: str, needed: range) -> list[Edit]:
    """Give a voice rests from where its lines end to the end of some bars."""
    bars, unit = section.bars, section.reading.unit

    def rests_from(beat: Fraction) -> str:
        rests = write_span([], bars, beat, bars.start(needed.stop), unit=unit)
        return rests.replace("r", rest_sign(analysis))

    tunes = section.written.lines_of(syntax.Notes, syntax.Follow)
    own = [line for line in tunes if voice_key(line) == name_key(voice)]
    if any(type(line.statement) is syntax.Follow for line in own):
        return []
    items = section.timed(own[-1]).items if own else ()
    reached = items[-1].end if items else ZERO
    if bars.needed(reached) >= needed.stop:
        return []
    # In a copy, rests would take the place of the notes that it copies.
    hides_notes = section.source and reached < bars.start(section.length)
    if hides_notes or needed.start - bars.at(reached) >= BARS_TO_A_LINE:
        label = f"{voice}@{needed.start + 1}"
        return [_new_line(analysis, section, label, rests_from(bars.start(needed.start)))]
    bar_lines = sum(is_bar_line(each.item) for each in items)
    if items and (
        bars.place(reached) or bar_lines + needed.stop - bars.at(reached) <= BARS_TO_A_LINE
    ):
        check = "" if bars.place(reached) or is_bar_line(items[-1].item) else " |"
        return [Edit.insert(own[-1].body_span.end, f"{check} {rests_from(reached)}")]
    return [_new_line(analysis, section, voice, rests_from(reached))]


def _section_ending(analysis: Analysis, end: Fraction) -> AnalysedSection:
    """The section in which a note would end."""
    playing = next((each for each in analysis.score.sections if end <= each.end), None)
    return analysis.section_at(playing.span.start) if playing else analysis.sections[-1]


def _new_line(analysis: Analysis, section: AnalysedSection, label: str, items: str) -> Edit:
    if section.written.heading or any(line.statement for line in section.body):
        last = last_statement(section) if section.length else _last_of(section)
        return insert_after(analysis, last, *aligned([(label, items)], last))
    text, newline = analysis.index.text, analysis.index.newline
    is_open = text.strip("\ufeff") and not text.endswith(("\n", "\r"))
    return Edit.insert(len(text), f"{newline if is_open else ''}{label}: {items}{newline}")


def _last_of(section: AnalysedSection) -> Line:
    return [line for line in (section.written.heading, *section.body) if line][-1]
