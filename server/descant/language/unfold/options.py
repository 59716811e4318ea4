"""Reads `{…}` on notes, voices and recordings."""

from collections.abc import Callable, Mapping
from typing import Any

from descant.language.parse import syntax
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line, Word
from descant.language.parse.tree_builder import unquote
from descant.score.model import LANGUAGES, MODE_PREFIX, NO_OPTIONS, VOCAL_MODE, NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import Fraction
from descant.source.diagnostics import Report, rewrite
from descant.source.wording import closest, did_you_mean, listed, quoted

# Takes the text after `=`, if any. Raises Unusable with what it would take instead.
Reader = Callable[[str | None], Any]

_LANGUAGE_NAMES = {
    **dict.fromkeys(("en", "eng"), "english"),
    **dict.fromkeys(("ja", "jp", "jpn", "日本語"), "japanese"),
    **dict.fromkeys(("zh", "cn", "chinese", "中文"), "mandarin"),
    **dict.fromkeys(("es", "español"), "spanish"),
    **dict.fromkeys(("ko", "kr", "한국어"), "korean"),
    "yue": "cantonese",
}
_SWITCHES = {None: True, "true": True, "on": True, "false": False, "off": False}


class Unusable(Exception):
    def __init__(self, wanted: str, meant: str | None = None) -> None:
        super().__init__(wanted)
        self.meant = meant


def _exact(low: float, high: float, unit: str = "") -> Callable[[str | None], Fraction]:
    def read(text: str | None) -> Fraction:
        unsigned = (text or "").removeprefix("-").removeprefix("+")
        if terminal("BEATS").fullmatch(unsigned) or terminal("SIGNED").fullmatch(text or ""):
            value = Fraction(unsigned) * (-1 if text and text[0] == "-" else 1)
            if low <= value <= high:
                return value
        raise Unusable(f"a number from {low:g} to {high:g}{unit and ' '}{unit}")

    return read


def _number(low: float, high: float, unit: str = "") -> Reader:
    return lambda text: float(_exact(low, high, unit)(text))


def _cents(text: str | None) -> int:
    value = _exact(-1200, 1200, "cents")(text)
    if value.denominator != 1:
        raise Unusable("a whole number of cents")
    return int(value)


def _switch(text: str | None) -> bool:
    value = _SWITCHES.get(text and text.lower())
    if value is None:
        raise Unusable("no value, or `on` or `off`")
    return value


def _text(text: str | None) -> str:
    if text is None:
        raise Unusable("text in quotes")
    return text


def language(text: str | None) -> str:
    name = (text or "").lower()
    if name not in LANGUAGES:
        raise Unusable(
            listed(LANGUAGES, "or"), _LANGUAGE_NAMES.get(name) or closest(name, LANGUAGES)
        )
    return name


def _is_pitch(text: str) -> bool:
    return terminal("TONIC").fullmatch(text[:-1]) is not None and "0" <= text[-1] <= "9"


def _compass(text: str | None) -> tuple[int, int]:
    ends = (text or "").split("-")
    if len(ends) == 2 and all(_is_pitch(end) for end in ends):
        low, high = (Pitch.spelled(end[:-1], int(end[-1])).midi for end in ends)
        if low < high:
            return low, high
    raise Unusable("the lowest and highest notes, such as `A3-E5`")


NOTE_OPTIONS: Mapping[str, Reader] = {
    "vibrato": _number(0, 2),
    "detune": _cents,
    "phonemes": _text,
    "language": language,
    "rap": _switch,
}
_MIXER: Mapping[str, Reader] = {
    "gain": _number(-60, 24, "dB"),
    "pan": _number(-1, 1),
    "mute": _switch,
}
VOICE_OPTIONS: Mapping[str, Reader] = {
    **NOTE_OPTIONS,
    **_MIXER,
    "range": _compass,
    "track": _text,
    MODE_PREFIX: _number(VOCAL_MODE.low, VOCAL_MODE.high),
}
AUDIO_OPTIONS: Mapping[str, Reader] = {"start": _exact(-100_000, 100_000, "beats"), **_MIXER}


def vocal_mode(name: str) -> str | None:
    """`mode.Soft` for any spelling of it, or None if the name is no vocal mode's."""
    mode = name[len(MODE_PREFIX) :]
    if not name.lower().startswith(MODE_PREFIX) or not mode:
        return None
    return MODE_PREFIX + (mode.title() if mode.islower() or mode.isupper() else mode)


def read_options(
    line: Line, block: syntax.Options | None, known: Mapping[str, Reader], report: Report
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in block.options if block and not block.broken else ():
        mode = vocal_mode(name.text)
        key = mode or name.text.lower()
        reader = known.get(MODE_PREFIX if mode else key) if key != MODE_PREFIX else None
        if reader is None:
            _report_unknown(line, name, value, known, report)
        elif key in values:
            report.add("duplicate", f"`{key}` is given twice.", line.span(name))
        else:
            try:
                values[key] = reader(_value_text(value))
            except Unusable as problem:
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
        raise Unusable("text in which a backslash is written `\\\\`")
    return text


def _report_unknown(
    line: Line, name: Word, value: Word | None, known: Mapping[str, Reader], report: Report
) -> None:
    names = [key for key in known if key != MODE_PREFIX]
    meant = closest(name.text, names)
    sure = meant is not None and (value is not None or known[meant] is _switch)
    shown = [f"`{key}Soft`" if key == MODE_PREFIX else f"`{key}`" for key in known]
    report.add(
        "bad-option",
        f"{quoted(name.text)} is not an option here.{did_you_mean(meant)}",
        line.span(name),
        fixes=[rewrite(line.span(name), meant, sure=sure)] if meant else [],
        help=[f"The options are {listed(shown)}."],
    )
