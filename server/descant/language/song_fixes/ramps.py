"""Offers lengths for a change of tempo that states none, as `tempo: 138 -> 80` does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from descant.language.parse.parser import with_terminals
from descant.score.time import ZERO, written_length
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit

if TYPE_CHECKING:
    from descant.language.analysis import Analysis

RAMP = (
    r"(?P<ramp>(?:(?:rit|rall|accel)[a-z]*\.? +)?(?:from +)?(?P<first><NUMBER>)"
    r" *(?:[-=]*>+|→|to|[-~]|\.\.+) *(?P<last><NUMBER>)(?P<length><LENGTH>)?(?: *bpm)?)"
)
_RAMP_LINE = f"(?i)tempo *: *{RAMP}"
_LAST_BARS = 2


def with_ramp_fixes(analysis: Analysis, found: Diagnostic) -> Diagnostic:
    """A `bad-value` error, with fixes if it is about such a line. Only a section knows how long."""
    line = analysis.line_at(found.primary.span.start)
    ramp = line and with_terminals(_RAMP_LINE).fullmatch(line.plain.text, *line.extent)
    if not (line and ramp) or found.fixes:
        return found
    span, change = line.between(*ramp.span("ramp")), f"{ramp['first']}>{ramp['last']}"
    if ramp["length"]:
        choices = {"": change + ramp["length"]}
    else:
        section = analysis.section_at(line.offset)
        whole = section.bars.start(section.length) or analysis.score.end
        steady = section.bars.start(section.length - _LAST_BARS) if section.length > 3 else ZERO
        over = "section" if section.length and section.written.heading else "song"
        choices = {f", over the whole {over}": f"{change}:{written_length(whole)}"} if whole else {}
        if steady:
            choices[f", over the last {_LAST_BARS} bars"] = (
                f"{ramp['first']}:{written_length(steady)} "
                f"{change}:{written_length(whole - steady)}"
            )
    fixes = [
        Fix(f"Write `{text}`{where}", (Edit(span, text),), sure=not where, is_likely=True)
        for where, text in choices.items()
        if text != ramp["ramp"]
    ]
    return found._replace(fixes=tuple(fixes))
