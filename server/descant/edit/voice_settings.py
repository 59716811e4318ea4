"""Changes a `voice` line, whole or in the parts that a value names."""

from collections.abc import Callable
from typing import NamedTuple

from descant.edit.options import typed_options
from descant.edit.voices import restate_voice
from descant.language.analysis import Analysis, analyse
from descant.language.option_values import BadValue, read_language
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key, plain
from descant.language.parse.syntax import Line
from descant.notate.values import braces, in_quotes
from descant.source.text import Edit
from descant.source.wording import listed, quoted


class _Parts(NamedTuple):
    """What a `voice` line states, as it is typed."""

    singer: str = ""
    language: str = ""
    # By name. None without braces, and empty for `{}`.
    options: dict[str, str] | None = None

    @property
    def body(self) -> str:
        options = braces(self.options.values()) if self.options else ""
        return " ".join(filter(None, [self.singer, self.language, options]))


def set_voice(
    analysis: Analysis, name: str, value: str, *, keeps_rest: bool = False
) -> tuple[list[Edit], list[str]]:
    """Give a voice a singer, a language or options, and say what else its line keeps or loses.

    The value is the whole line, or with `keeps_rest` only the parts that it has. One that can't be
    read is written as it is, for its error.
    """
    old, new = _stated_for(analysis, name), _parts_in(value)
    if old is None or new is None:
        return restate_voice(analysis, name, value), []
    rest = _Parts(
        "" if new.singer else old.singer,
        "" if new.language else old.language,
        old.options if new.options is None else None,
    )
    notices = []
    if keeps_rest:
        options = rest.options if new.options is None else new.options
        value = _Parts(new.singer or rest.singer, new.language or rest.language, options).body
    if rest.body and keeps_rest:
        notices.append(f"`voice {name}` keeps `{rest.body}`.")
    elif rest.body:
        notices.append(
            f"The value is the whole line, so `voice {name}` no longer has `{rest.body}`. To "
            f'change a part, undo this and send setting="singer" with voice="{name}".'
        )
    if new.options is not None and old.options:
        lost = [quoted(each) for key, each in old.options.items() if key not in new.options]
        notices += [f"`voice {name}` no longer has {listed(lost)}."] if lost else []
    return restate_voice(analysis, name, value), notices


def without_singer(analysis: Analysis, name: str) -> list[Edit]:
    old = _stated_for(analysis, name)
    return restate_voice(analysis, name, old._replace(singer="").body) if old and old.singer else []


def with_singer_quoted(value: str, is_singer: Callable[[str], bool]) -> str:
    """Put quotes around the words of a value that are neither a language nor options."""
    head, brace, options = value.partition("{")
    if plain(head).text.count('"') > 1:
        return value
    words = head.split()
    is_last_unknown = bool(words) and not is_singer(head) and not is_singer(words[-1])
    language = [words.pop()] if is_last_unknown and _is_meant_as_a_language(words[-1]) else []
    if not language and len(words) > 1 and _is_meant_as_a_language(words[0], exactly=True):
        language = [words.pop(0)]
    singer = " ".join(words).strip("'‘’\"“”,")
    return " ".join(filter(None, [singer and in_quotes(singer), *language, brace + options]))


def _is_meant_as_a_language(word: str, *, exactly: bool = False) -> bool:
    try:
        read_language(word)
    except BadValue as problem:
        return problem.meant is not None and not exactly
    return True


def _stated_for(analysis: Analysis, name: str) -> _Parts | None:
    declared = analysis.outline.voices.get(name_key(name))
    return _parts_of(declared.line) if declared and declared.line else _Parts()


def _parts_in(value: str) -> _Parts | None:
    lines = analyse(f"voice lead: {value}").lines
    return _parts_of(lines[0]) if lines and not lines[0].parsed.comment else None


def _parts_of(line: Line) -> _Parts | None:
    """None if the line has anything but a singer, a language and options."""
    statement = line.statement
    if not isinstance(statement, syntax.VoiceDeclaration) or line.guessed or line.parsed.broken:
        return None
    singers, languages = [], []
    options: dict[str, str] | None = None
    for part in statement.parts:
        if isinstance(part, syntax.Options):
            options = (options or {}) | typed_options(line, part)
        elif part.text.startswith('"'):
            singers.append(line.typed_between(part.start, part.end))
        else:
            languages.append(part.text)
    if len(singers) > 1 or len(languages) > 1:
        return None
    return _Parts("".join(singers), "".join(languages), options)
