"""Writes an underlay into the words of a `lyrics:` line, and leaves the rest as it was typed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.fitting.syllables import Sharing, SyllablePlace
from descant.fitting.tune import Tune
from descant.language.parse.nodes import full_end
from descant.language.parse.parser import with_terminals
from descant.language.parse.syntax import Line, Mark, Syllable, SyllableKind
from descant.language.underlay_words import WordToFit, text_of
from descant.source.text import Edit

# What closes a word, and so stands before the signs that hold it.
_CLOSING = r"(?:<STOP>|[:)\]、。」』…])*"
_BEFORE_A_READING = r"(?:[0-9]{0,8}<HAN>{1,16}|(?<![A-Za-z])<LATIN>|[はへを])\($"


class Sung(NamedTuple):
    placed: SyllablePlace
    # The sign before it: `&`, `~`, or none. A sign that is `ABSENT` is taken out.
    sharing: Sharing | None
    # How many `_` follow it.
    holds: int


def edits_for(word: WordToFit, sung: Sequence[Sung]) -> Iterator[Edit]:
    """The edits, in order, that give a word these syllables."""
    line, first, last = word.line, word.typed[0], word.typed[-1]
    if sung[0].sharing is Sharing.ABSENT:
        if not sung[0].holds:
            yield _taken_out(line, first)
        elif sung[0].holds > 1:
            yield _held(line, word.last, sung[0].holds - 1)
        return
    if sung[0].sharing is Sharing.CUT:
        # Before `空(そ` it reads better than inside, and before `は(わ)` it must stand.
        opening = with_terminals(_BEFORE_A_READING).search(line.plain.text, 0, first.start)
        yield _inserted(line, opening.start() if opening else first.start, "&")
    elif sung[0].sharing is Sharing.JOINED:
        # Between words it takes the place of the space.
        space = line.plain.text.rfind(" ", 0, first.start)
        is_latin = first.kind is SyllableKind.WORD
        yield (
            Edit(line.between(space, space + 1), "~")
            if is_latin
            else _inserted(line, first.start, "~")
        )

    if len(sung) == len(word.typed):
        for syllable, before, now in zip(word.typed[1:], sung, sung[1:], strict=False):
            if marks := "_-" * before.holds + "&" * (now.sharing is Sharing.CUT):
                yield _inserted(line, syllable.start, marks)
    else:
        yield Edit(line.between(first.start, last.end), _cut_anew(word.parts(len(sung)), sung))
    if sung[-1].holds:
        yield _held(line, word.last, sung[-1].holds)


def _inserted(line: Line, column: int, text: str) -> Edit:
    return Edit(line.between(column, column), text)


def _cut_anew(parts: Sequence[str], sung: Sequence[Sung]) -> str:
    text = parts[0]
    for part, before, now in zip(parts[1:], sung, sung[1:], strict=False):
        text += " _" * before.holds + " " if part == "+" else "-" + "_-" * before.holds
        text += "&" * (now.sharing is Sharing.CUT) + part
    return text


def _held(line: Line, syllable: Syllable, notes: int) -> Edit:
    """Put a sign for each of so many notes after a syllable."""
    text, end = line.plain.text, full_end(syllable)
    is_kana = syllable.kind is SyllableKind.MORA or text_of(line, syllable) == "ー"
    if is_kana and not syllable.joins_next and not syllable.marks:
        return _inserted(line, end + text.startswith(")", end), "ー" * notes)
    if syllable.joins_next and not syllable.marks:
        return _inserted(line, end, "_-" * notes)
    closing = with_terminals(_CLOSING).match(text, end)
    end = closing.end() if closing else end
    return _inserted(line, end, " _" * notes + (" " if text[end : end + 1].strip() else ""))


def _taken_out(line: Line, sign: Syllable | Mark) -> Edit:
    """Take out a sign, with the space before it if one follows too."""
    text, start, end = line.plain.text, sign.start, sign.end
    if text[start - 1] == " " and not text[end : end + 1].strip():
        start -= 1
    span = line.between(start, end)
    return Edit(span._replace(start=max(span.start, line.body_span.start)), "")


def bar_lines_missed(
    word: WordToFit, sung: Sung, before: Sung | None, tune: Tune
) -> Iterator[tuple[Line, Edit]]:
    """Take out each `|` before a word that may no longer start a bar."""
    if not word.bar_lines or not before:
        return
    notes, bars = tune.notes, tune.bars
    bar_line = bars.start(bars.at(notes[sung.placed.note].onset))
    last = notes[before.placed.stop - 1]
    # The last piece of a note that is cut may lie beyond the bar line.
    is_clear = last.end <= bar_line if before.sharing else last.onset < bar_line
    if sung.sharing or not is_clear:
        yield from ((line, _taken_out(line, mark)) for line, mark in word.bar_lines)
