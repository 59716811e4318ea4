"""Reads `{…}` on notes, voices and recordings."""

from collections.abc import Mapping
from typing import Any

from descant.language.option_values import BadValue, read_value
from descant.language.parse import syntax
from descant.language.parse.syntax import Line, Word
from descant.language.parse.tree_builder import unquote
from descant.score.options import NO_OPTIONS, NOTE_OPTIONS, NoteOptions, OptionRule
from descant.score.parameters import MODE_PREFIX, vocal_mode
from descant.source.diagnostics import Report, rewrite
from descant.source.wording import closest, did_you_mean, listed, quoted


def read_options(
    line: Line, block: syntax.Options | None, known: Mapping[str, OptionRule], report: Report
) -> dict[str, Any]:
    """The values in a block, by name. What is not among the `known` options is reported."""
    values: dict[str, Any] = {}
    for name, value in block.options if block and not block.broken else ():
        mode = vocal_mode(name.text)
        key = mode or name.text.lower()
        rule = known.get(MODE_PREFIX if mode else key) if key != MODE_PREFIX else None
        if rule is None:
            _report_unknown(line, name, value, known, report)
        elif key in values:
            report.add("duplicate", f"`{key}` is given twice.", line.span(name))
        else:
            try:
                values[key] = read_value(rule, _value_text(value))
            except BadValue as problem:
                span = line.span(value or name)
                fixes = [rewrite(span, problem.meant)] if problem.meant and value else []
                message = f"`{key}` takes {problem}.{did_you_mean(problem.meant)}"
                report.add("bad-option", message, span, fixes=fixes)
    return values


def note_options(line: Line, block: syntax.Options, report: Report) -> NoteOptions:
    values = read_options(line, block, NOTE_OPTIONS, report)
    return NoteOptions(**values) if values else NO_OPTIONS


def _value_text(value: Word | None) -> str | None:
    if value is None or not value.text.startswith('"'):
        return value and value.text
    text = unquote(value.text)
    if text is None:
        raise BadValue("text in which a backslash is written `\\\\`")
    return text


def _report_unknown(
    line: Line, name: Word, value: Word | None, known: Mapping[str, OptionRule], report: Report
) -> None:
    names = [key for key in known if key != MODE_PREFIX]
    meant = closest(name.text, names)
    sure = meant is not None and (value is not None or known[meant].kind == "switch")
    shown = [f"`{key}Soft`" if key == MODE_PREFIX else f"`{key}`" for key in known]
    report.add(
        "bad-option",
        f"{quoted(name.text)} is not an option here.{did_you_mean(meant)}",
        line.span(name),
        fixes=[rewrite(line.span(name), meant, sure=sure)] if meant else [],
        help=[f"The options are {listed(shown)}."],
    )
