"""Adds and changes `voice` lines, and never the order of the tracks."""

from collections.abc import Mapping, Sequence

from descant.edit.lines import insert_after, insert_ahead_of_music, insert_before
from descant.edit.options import with_option
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.source.text import Edit


def declare_voices(
    analysis: Analysis, additions: Mapping[str, str], order: Sequence[str] | None = None
) -> list[Edit]:
    """Give each named voice a `voice` line, with some words added, such as a singer or a language.

    `order` has the names of all the voices as their tracks should stand. Unless it is given they
    stand as they do now, and new ones come last. Declared voices become the first tracks, so a
    voice that stands before a newly declared one is declared with it.
    """
    voices = analysis.outline.voices
    if order is None:
        order = [each.voice.name for each in voices.values()]
        order += [name for name in additions if name_key(name) not in voices]
    words = {name_key(name): added for name, added in additions.items()}
    lines = {key: each.line for key, each in voices.items() if each.line}
    edits = [
        _with_words(lines[key], added) for key, added in words.items() if added and key in lines
    ]

    keys = list(map(name_key, order))
    stop = max(
        (at + 1 for at, key in enumerate(keys) if key in words and key not in lines), default=0
    )
    first_declared = next((at for at, key in enumerate(keys) if key in lines), 0)
    rows = {
        at: _statement(order[at], words.get(keys[at], ""))
        for at in range(stop)
        if keys[at] not in lines
    }
    above = [row for at, row in rows.items() if at < first_declared]
    below = [row for at, row in rows.items() if at >= first_declared]
    declared = list(lines.values())
    if above:
        edits.append(insert_before(analysis, declared[0], *above))
    if below and declared:
        edits.append(insert_after(analysis, declared[-1], *below))
    elif below:
        edits.append(insert_ahead_of_music(analysis, *below))
    return edits


def restate_voice(analysis: Analysis, name: str, body: str) -> list[Edit]:
    """Make a voice's line say this after its colon, and nothing else."""
    declared = analysis.outline.voices.get(name_key(name))
    if declared and declared.line:
        return [Edit(declared.line.whole_span, _statement(declared.voice.name, body))]
    return declare_voices(analysis, {name: body})


def with_voice_option(line: Line, option: str) -> Edit:
    """Add an option to a `voice` line."""
    assert isinstance(line.statement, syntax.VoiceDeclaration)
    written = next((at for at in line.statement.parts if isinstance(at, syntax.Options)), None)
    if written:
        return with_option(line, written, written.end, option)
    return _with_words(line, f"{{{option}}}")


def _statement(name: str, body: str) -> str:
    return f"voice {name}: {body}".strip()


def _with_words(line: Line, words: str) -> Edit:
    colon = "" if ":" in line.plain.text[: line.extent.end] else ":"
    return Edit.insert(line.whole_span.end, f"{colon} {words}")
