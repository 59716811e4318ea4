"""Adds lines to the end of a section, so that they follow its music and replace none of it."""

from collections.abc import Iterator, Sequence

from descant.edit.lines import strand_of, with_own_line_ends
from descant.edit.sections import insert_section, is_headed
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.nodes import stated_bar, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.text import Edit, Span, apply_edits
from descant.source.wording import listed

_MOST_NAMED = 8
_TIMED = (syntax.Notes, syntax.Chords, syntax.Dynamics, syntax.Curve)


def append_lines(analysis: Analysis, section: AnalysedSection | None, text: str) -> list[Edit]:
    """Put lines at the end of a section, or with none of the song. They may open new sections."""
    if not text.strip():
        raise DescantError("send the lines to add as `text`")
    body = with_own_line_ends(analysis, text)
    if is_headed(analyse(body).require_read()):
        return insert_section(analysis, body, section, before=False)
    section, newline = section or analysis.sections[-1], analysis.index.newline
    end = section.extent.end
    body = newline + body if end else body + newline
    # Read apart from the song's `voice` lines, `Mother:` would be a slip for `meter:`.
    after = analyse(apply_edits(analysis.index.text, [Edit.insert(end, body)])).require_read()
    lines = _lines_starting_in(after, Span(end, end + len(body)))
    lines = [line for line in lines if after.section_at(line.offset) is after.section_at(end)]
    labels = [Edit.insert(at.span.start - end, at.text) for at in _bars_stated(section, lines)]
    return [Edit.insert(end, apply_edits(body, labels))]


def _lines_starting_in(analysis: Analysis, span: Span) -> list[Line]:
    return [line for line in analysis.lines_in(span) if span.start <= line.offset < span.end]


def _bars_stated(section: AnalysedSection, lines: Sequence[Line]) -> Iterator[Edit]:
    """Give an `@bar` to each new line that would otherwise land on the music that is there.

    In a copy a plain line replaces all that was copied, and a following voice sings to the end
    already. And whatever comes with more bars is for those bars, though its own lines may have
    ended long before.
    """
    own = grouped(section.written.lines_of(*_TIMED), strand_of)
    copied = {strand_of(line) for layer in section.layers[:-1] for line in layer.lines_of(*_TIMED)}
    new = grouped((line for line in lines if isinstance(line.statement, _TIMED)), strand_of)
    sung = {voice for layer in section.layers for voice in map(voice_key, layer.lines)}
    following = {
        voice_key(at) for at in section.written.lines_of(syntax.Follow) if not stated_bar(at)
    }
    adds_bars = any(
        _reaches_the_last_bar(section, voice) and not stated_bar(first)
        for (kind, voice, _), (first, *_) in new.items()
        if kind is syntax.Notes
    )
    for strand, (first, *_) in new.items():
        kind, voice, _ = strand
        is_its_own = strand in own and not stated_bar(own[strand][0])
        if kind is syntax.Notes:
            is_taken_over = voice in following or (bool(section.source) and voice in sung)
            replaces = is_taken_over and not is_its_own
            is_needed = replaces or (adds_bars and not _reaches_the_last_bar(section, voice))
        else:
            is_needed = adds_bars or (strand in copied and not is_its_own)
        colon = first.plain.text.find(":")
        if is_needed and section.length and colon > 0 and not stated_bar(first):
            label_end = len(first.plain.text[:colon].rstrip())
            yield Edit.insert(first.between(label_end, label_end).end, f"@{section.length + 1}")


def _reaches_the_last_bar(section: AnalysedSection, voice: str | None) -> bool:
    part = section.parts.get(voice or "")
    if not (part and part.notes and section.length):
        return False
    return bool(section.source) or part.end > section.bars.start(section.length - 1)


def where_appended(after: Analysis, edit: Edit) -> list[str]:
    """Say where the lines that an edit added to a section are heard."""
    added = Span(edit.span.start, edit.span.start + len(edit.text))
    section = after.section_at(added.start)
    within = Span(added.start, min(added.end, section.extent.end))
    lines = _lines_starting_in(after, within)
    notices, name = [], f"[{section.written.name}]" if section.written.heading else "the song"
    for key in dict.fromkeys(voice_key(at) for at in lines if type(at.statement) is syntax.Notes):
        for voice in (each for each in after.score.voices if name_key(each.name) == key):
            new = (note for note in voice.notes if within.start <= note.span.start < within.end)
            if first := next(new, None):
                bar = section.bars.at(first.beat_in_section - section.start) + 1
                notices.append(f"The new notes of {voice.name} start in bar {bar} of {name}.")
    settings = section.written.settings
    if section.length and (stated := [f"`{at}:`" for at in settings if settings[at].line in lines]):
        notices.append(
            f"A setting holds from the start of {name}, wherever it stands, and so does the new "
            f"{listed(stated)}. For new bars alone, append them under a heading of their own."
        )
    family = after.with_copies(section) - {section}
    copies = list(dict.fromkeys(f"[{at.written.name}]" for at in after.sections if at in family))
    if lines and copies:
        notices.append(
            f"{name} is copied by {listed(copies[:_MOST_NAMED])}. A copy takes the new lines too, "
            "unless it replaces them or copies only some bars."
        )
    if lines and section.written.times > 1:
        notices.append(f"{name} is played {section.written.times} times, each with the new lines.")
    return notices
