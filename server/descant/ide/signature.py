"""The options that a `{…}` takes, with the one at the cursor marked."""

from typing import NamedTuple

from descant.ide import glossary
from descant.ide.cursor import Cursor, kind_of_line, options_for
from descant.language.analysis import Analysis
from descant.score.parameters import MODE_PREFIX


class Signature(NamedTuple):
    # Each option as it is written, and its meaning in Markdown.
    options: list[tuple[str, str]]
    active: int | None

    @property
    def label(self) -> str:
        return "{" + " ".join(form for form, _ in self.options) + "}"


def signature(song: Analysis, offset: int) -> Signature | None:
    cursor = Cursor.at(song.index, offset)
    if cursor.open_options is None or cursor.in_comment:
        return None
    known = options_for(kind_of_line(cursor, song.line_at(offset)))
    names = [name for name in known if name in glossary.OPTIONS]
    if not names:
        return None
    typed = cursor.word("{,").partition("=")[0].lower()
    typed = MODE_PREFIX if typed.startswith(MODE_PREFIX) else typed
    active = next((at for at, name in enumerate(names) if typed and name.startswith(typed)), None)
    options = [
        (name + glossary.OPTIONS[name].form, glossary.OPTIONS[name].meaning) for name in names
    ]
    return Signature(options, active)
