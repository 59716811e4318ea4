"""Proves that a mended text has the words and the pitches that were written, in their order."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import is_sung, letters_end, notes_of, sung_syllables
from descant.language.parse.parser import with_terminals
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import Diagnostic

# What says how a word is sung, and is none of its letters.
_NOT_LETTERS = r"\[[^\]]*\]|\{[^}]*\}|<READING>|ー"


class Written(NamedTuple):
    """What a text has to sing, in the order of its lines."""

    letters: str
    # Each sung note's pitch or degree, without its length.
    pitches: tuple[syntax.Sound, ...]
    # Some of it could not be read, so mending it may bring more to light.
    has_unread: bool

    @staticmethod
    def of(analysis: Analysis, is_misread: Callable[[Line], bool]) -> "Written":
        """`is_misread` picks the lines that were taken for words or notes which they don't hold."""
        repeated = {line for section in analysis.sections for line in repeated_words(section)}
        lines = [line for line in analysis.lines if not (line in repeated or is_misread(line))]
        sounds = (note.sound for line in lines for note in notes_of(line) if is_sung(note))
        return Written(
            "".join(map(_letters_on, lines)),
            tuple(sound._replace(length=None, is_slurred=False) for sound in sounds),
            any(at.guessed or at.parsed.broken or is_misread(at) for at in analysis.lines)
            or any(_is_for_unknown_voices(analysis, found) for found in analysis.errors),
        )

    def is_kept_in(self, later: "Written", *, may_gain_notes: bool = False) -> bool:
        """Whether nothing is dropped, moved or changed. A voice may get its own copy of words."""
        has_its_pitches = self.pitches == later.pitches or (
            (self.has_unread or may_gain_notes) and _is_within(self.pitches, later.pitches)
        )
        return has_its_pitches and _is_within(self.letters, later.letters)


def _is_for_unknown_voices(analysis: Analysis, found: Diagnostic) -> bool:
    """Whether an error is about a label such as `all:`, whose notes several voices may get."""
    line = analysis.line_at(found.primary.span.start) if found.code == "unknown-name" else None
    return line is not None and isinstance(line.statement, syntax.Notes)


def repeated_words(section: AnalysedSection) -> set[Line]:
    """A section's `lyrics:` lines that have no notes, and only words that are attached there."""
    idle = [at for at in section.written.lines_of(syntax.Lyrics) if not section.bindings_of(at)]
    tunes = section.written.lines_of(syntax.Notes) if idle else ()
    attached = "".join(map(_letters_on, tunes))
    return {line for line in idle if (letters := _letters_on(line)) and letters in attached}


def _letters_on(line: Line) -> str:
    return "".join(map(_letters, _words_on(line)))


def _words_on(line: Line) -> Iterator[str]:
    if isinstance(line.statement, syntax.Lyrics):
        yield line.plain.text[slice(*line.body)]
    else:
        yield from (line.plain.text[at.start : letters_end(at)] for at in sung_syllables(line))


def _letters(text: str) -> str:
    return name_key("".join(filter(str.isalnum, with_terminals(_NOT_LETTERS).sub("", text))))


def _is_within(some: Iterable[object], more: Iterable[object]) -> bool:
    rest = iter(more)
    return all(each in rest for each in some)
