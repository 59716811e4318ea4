"""Warns of vocal modes that look misspelled, wherever a text names them."""

from collections.abc import Iterator, Sequence

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.score.parameters import ADDED, MODE_PREFIX, vocal_mode
from descant.singers.casting import modes_used
from descant.singers.catalogue import Singer
from descant.singers.vocal_modes import mode_meant
from descant.source.diagnostics import Report, rewrite
from descant.source.text import Span
from descant.source.wording import did_you_mean, listed, quoted


def check_mode_names(analysis: Analysis, singers: Sequence[Singer], report: Report) -> None:
    """`singers` has one for each of the score's voices."""
    # For each mode, the singers who are given it, by their voices' name_key.
    given: dict[str, dict[str, Singer]] = {}
    for voice, singer in zip(analysis.score.voices, singers, strict=True):
        for mode in modes_used(voice):
            given.setdefault(mode, {})[name_key(voice.name)] = singer
    meant = {
        (mode, singer.name): known
        for mode, by_voice in given.items()
        for singer in set(by_voice.values())
        if (known := mode_meant(mode, singer))
    }
    if not meant:
        return
    for line in analysis.lines:
        for mode, span in _modes_on(line):
            by_voice = given.get(mode, {})
            label = getattr(line.statement, "voice", None)
            own = by_voice.get(name_key(label.text)) if label else None
            # A phrase, or a line of words, serves every voice that sings it.
            concerned = [own] if own else list(by_voice.values())
            misled = [singer for singer in concerned if (mode, singer.name) in meant]
            if misled and not any(mode in singer.modes for singer in concerned):
                _report(mode, meant[mode, misled[0].name], misled[0], span, report)


def _report(mode: str, known: str, singer: Singer, span: Span, report: Report) -> None:
    report.add(
        "unknown-mode",
        f"{quoted(mode)} is not a known vocal mode of {singer.name}.{did_you_mean(known)}",
        span,
        fixes=[rewrite(span, known, sure=False)],
        help=[f"Those known are {listed(singer.modes)}. It may have more."],
    )


def _modes_on(line: Line) -> Iterator[tuple[str, Span]]:
    """Each vocal mode that a line names, and where its name stands after `mode.`."""
    if MODE_PREFIX not in line.plain.text.lower():
        return
    for word in _parameter_words(line.statement):
        text = word.text.removesuffix(ADDED)
        if parameter := vocal_mode(text.removeprefix(".")):
            start = word.start + word.text.index(".", 1) + 1
            yield parameter.removeprefix(MODE_PREFIX), line.between(start, word.start + len(text))


def _parameter_words(node: object) -> Iterator[syntax.Word]:
    if isinstance(node, syntax.Option):
        yield node.name
    elif isinstance(node, syntax.Curve):
        yield node.parameter
    elif isinstance(node, tuple):
        for child in node:
            yield from _parameter_words(child)
