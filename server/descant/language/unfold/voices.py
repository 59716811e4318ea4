"""Reads `voice` lines."""

from typing import Any

from descant.language.option_values import BadValue, read_language
from descant.language.outline import DeclaredVoice
from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.parse.tree_builder import unquote
from descant.language.parse.vocabulary import STATEMENTS
from descant.language.unfold.options import read_options
from descant.lyrics.languages import LANGUAGES
from descant.score.model import Voice
from descant.score.options import NO_OPTIONS, NOTE_OPTIONS, VOICE_OPTIONS, NoteOptions
from descant.score.parameters import MODE_PREFIX
from descant.source.diagnostics import Report, rewrite
from descant.source.wording import did_you_mean, listed, quoted


def declare(line: Line, declaration: syntax.VoiceDeclaration, report: Report) -> DeclaredVoice:
    name, span = declaration.voice.text, line.span(declaration.voice)
    if name.lower() in STATEMENTS:
        report.add(
            "bad-line", f"`{name}` starts another kind of line, so it can't name a voice.", span
        )

    values: dict[str, Any] = {}
    singer_span = None
    words = [part for part in declaration.parts if isinstance(part, syntax.Word)]
    if (bare := _unquoted_singer(words)) is not None:
        where = line.between(bare[0].start, bare[-1].end)
        fix = rewrite(where, f'"{line.as_typed(bare[0].start, bare[-1].end)}"', sure=False)
        message = f"A singer's name goes in quotes. The languages are {listed(list(LANGUAGES))}."
        report.add("bad-value", message, where, fixes=[fix])
        words = [word for word in words if word not in bare]
    for word in words:
        is_singer = word.text.startswith('"')
        key = "singer" if is_singer else "language"
        if key in values:
            report.add("duplicate", f"This voice has a {key} already.", line.span(word))
        elif is_singer:
            values[key], singer_span = unquote(word.text) or word.text[1:-1], line.span(word)
        elif language := _language(line, word, report):
            values[key] = language
    for part in declaration.parts:
        if isinstance(part, syntax.Options):
            values |= read_options(line, part, VOICE_OPTIONS, report)

    voice = Voice(
        name=name,
        track=values.get("track", name),
        language=values.pop("language", ""),
        notes=(),
        curves={},
        modes={
            key.removeprefix(MODE_PREFIX): value
            for key, value in values.items()
            if key.startswith(MODE_PREFIX)
        },
        span=span,
        singer=values.get("singer", "").strip() or None,
        singer_span=singer_span,
        gain=values.get("gain", 0.0),
        pan=values.get("pan", 0.0),
        mute=values.get("mute", False),
        range=values.get("range"),
    )
    defaults = {key: values[key] for key in NOTE_OPTIONS if key in values}
    return DeclaredVoice(voice, NoteOptions(**defaults) if defaults else NO_OPTIONS, line)


def _unquoted_singer(words: list[syntax.Word]) -> list[syntax.Word] | None:
    if any(word.text.startswith('"') for word in words):
        return None
    strangers = []
    for word in words:
        try:
            read_language(word.text)
        except BadValue as problem:
            if problem.meant is None:
                strangers.append(word)
    return strangers or None


def _language(line: Line, word: syntax.Word, report: Report) -> str | None:
    try:
        return read_language(word.text)
    except BadValue as problem:
        span, meant = line.span(word), problem.meant
        report.add(
            "unknown-name",
            f"{quoted(word.text)} is not a language.{did_you_mean(meant)}",
            span,
            fixes=[rewrite(span, meant)] if meant else [],
            help=[f"The languages are {listed(list(LANGUAGES))}."],
        )
        return meant
