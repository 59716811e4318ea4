"""Reads words that miss their notes by far, because they were never meant one to a note."""

import re
from collections.abc import Iterator
from itertools import islice

from descant.edit.fixes import ChosenFix
from descant.edit.lines import free_name, insert_before
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import sung_syllables
from descant.language.parse.plain_text import name_key
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit

_MOST_AT_ONCE = 20
_TOTALS = re.compile(r"(\d+) syllables? for (\d+) notes")
_ONE_VOCABLE = re.compile(r"(?i)(o+h+|oo+|a+h+|h?mm+|la|na|doo)(?:[ ,]+(?:\1|_))*")


def far_miscounts(analysis: Analysis) -> Iterator[ChosenFix]:
    """For `lyrics-count`: two verses under `x2`, or an `ooh` for a whole backing part."""
    miscounts = (found for found in analysis.errors if found.code == "lyrics-count")
    for found in islice(miscounts, _MOST_AT_ONCE):
        line, totals = analysis.line_at(found.primary.span.start), _TOTALS.match(found.message)
        if line and totals and isinstance(line.statement, syntax.Lyrics):
            syllables, notes = int(totals[1]), int(totals[2])
            fix = _one_vocable(analysis, line, notes - syllables)
            if fix := fix or _two_verses(analysis, found, syllables - 2 * notes):
                yield found, fix


def _one_vocable(analysis: Analysis, line: syntax.Line, missing: int) -> Fix | None:
    """Only for a following voice, whose notes the writer has not counted out."""
    assert isinstance(line.statement, syntax.Lyrics)
    voice, vocable = line.statement.voice, _ONE_VOCABLE.fullmatch(analysis.text_of(line.body_span))
    part = analysis.section_at(line.offset).parts.get(name_key(voice.text)) if voice else None
    if not (vocable and part and part.windows) or part.notes or missing < 1:
        return None
    edit = Edit.insert(line.body_span.end, f" {vocable[1].lower()}" * missing)
    return Fix(f"Sing `{vocable[1]}` on the rest of the notes too", (edit,), sure=False)


def _two_verses(analysis: Analysis, found: Diagnostic, spare: int) -> Fix | None:
    """Give the second playing a heading of its own. `spare` is what two verses leave over."""
    section = analysis.section_at(found.primary.span.start)
    heading, words = section.written.heading, section.written.lines_of(syntax.Lyrics)
    if not (heading and isinstance(heading.statement, syntax.Heading)):
        return None
    times, half = heading.statement.times, len(words) // 2
    if not times or section.written.times != 2 or not half or len(words) % 2:
        return None
    is_shared = all(type(at.statement) is syntax.Lyrics and not at.statement.voice for at in words)
    statements = [line for line in section.body if line.statement]
    sizes = [sum(len(list(sung_syllables(at))) for at in v) for v in (words[:half], words[half:])]
    if not is_shared or statements[-half:] != list(words[half:]):
        return None
    if max(abs(spare), abs(sizes[0] - sizes[1])) > half:
        return None
    name, taken = section.written.name, {name_key(at.written.name) for at in analysis.sections}
    if sum(name_key(at.written.name) == name_key(name) for at in analysis.sections) > 1:
        return None
    second = f"[{free_name(f'{name} again', taken, ' ')}] like {name}"
    count = heading.between(len(heading.plain.text[: times.start].rstrip(" xX")), times.end)
    edits = (Edit(count, ""), insert_before(analysis, words[half], second, indented=False))
    return Fix("Give the second verse a section of its own", edits, sure=False)
