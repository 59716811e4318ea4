"""Reads an option that the notation lacks, or a value that it does not take."""

import re
from collections.abc import Mapping

from descant.edit.guesses.voice_options import belongs_to_a_voice, moved_to_voice
from descant.language.analysis import Analysis
from descant.language.option_values import removal_of, states
from descant.language.parse import syntax
from descant.language.parse.nodes import nodes_of
from descant.score.options import ON_A_NOTE, OptionRule
from descant.source.diagnostics import Diagnostic, Fix, rewrite
from descant.source.wording import quoted

# Ways of singing, as the nearest option.
_MANNERS = {
    word: option
    for option, words in {
        "breathiness=.5": "breathiness breathy airy whisper whispered",
        "tension=.5": "tension belt belted power powerful intense growl shout",
        "loudness=-4": "soft softly quiet gentle",
        "loudness=3": "loud strong",
        "vibrato=1.5": "vibrato vib",
        "rap": "spoken speak",
    }.items()
    for word in words.split()
}
# Without one of these, a note would have another pitch, length or word than was meant.
_NOT_TO_BE_LOST = re.compile(
    r"oct|8v|transp|pitch|semi|shift|tune|len|dur|beat|bar|dot|tie"
    r"|lyric|word|text|say|lang|phon|latin"
)


def option_meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `bad-option`. An effect that nothing stands for is left out."""
    span = found.primary.span
    line = analysis.line_at(span.start)
    blocks = (at for at in nodes_of(line) if isinstance(at, syntax.Options)) if line else ()
    for block in blocks:
        for name, value in block.options:
            assert line
            if span not in (line.span(name), line.span(value or name)):
                continue
            key, manner = name.text.lower(), _MANNERS.get(name.text.lower(), "")
            if manner and not value and (key in manner or not states(block, manner.split("=")[0])):
                return rewrite(span, manner, sure=False)
            if span == line.span(name) and belongs_to_a_voice(line, key):
                return moved_to_voice(analysis, line, block, name)
            if found.fixes:
                return None
            if value and span == line.span(value):
                number = _nearest_number(ON_A_NOTE, key, value.text)
                return rewrite(span, number, sure=False) if number else None
            if not _NOT_TO_BE_LOST.search(key):
                title = f"Leave out {quoted(name.text)}, which is no option"
                return Fix(title, (removal_of(line, block, [key]),), sure=False)
    return None


def _nearest_number(rules: Mapping[str, OptionRule], key: str, text: str) -> str | None:
    """A number in the option's range: a percentage as its share, and any other at the limit."""
    rule, number = rules.get(key), re.fullmatch(r"([-+]?\d*\.?\d+)(%?)", text)
    if not (rule and number) or rule.kind != "number" or _NOT_TO_BE_LOST.search(key):
        return None
    value = float(number[1])
    is_percent = number[2] or (rule.high <= 2 and 10 <= abs(value) <= 100)
    return f"{rule.in_range(value / 100 if is_percent else value):g}"
