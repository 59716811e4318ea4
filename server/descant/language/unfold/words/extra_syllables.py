"""Decides which note each syllable after a `&` shares: the one before it, or the next."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from descant.language.notes import ExtraSyllable, LaidNote
from descant.language.option_values import note_options
from descant.language.parse.nodes import syllables_of
from descant.language.parse.syntax import Line, Syllable
from descant.language.unfold.scope import Scope
from descant.lyrics.syllables import Gap
from descant.source import limits
from descant.source.diagnostics import Report

_Written = tuple[Line, Syllable]


def give_extras(
    scope: Scope, tune: Sequence[LaidNote], notes: Sequence[LaidNote], lines: Sequence[Line]
) -> None:
    """Put the lines' extra syllables on `notes`, which are those of `tune` that took the rest."""
    written = [(line, syllable) for line in lines for syllable in syllables_of(line)]
    if not notes:
        line, syllable = next(each for each in written if each[1].is_extra)
        message = "A syllable after `&` is cut from a note of the tune, and there is none here."
        scope.report.add("bad-lyric", message, line.span(syllable))
        return
    after_break = phrase_openers(tune)
    counted = [place for place, (_, syllable) in enumerate(written) if not syllable.is_extra]
    edges = pairwise([-1, *counted, len(written)])
    for index, (before, after) in enumerate(edges):
        run = written[before + 1 : after]
        if not run or index > len(notes):
            continue
        if not index:
            trailing = 0
        elif index == len(notes) or after == len(written):
            trailing = len(run)
        else:
            note = notes[index]
            on_bar_line = scope.bars.start(scope.bars.at(note.onset)) == note.onset
            around = written[before : after + 1]
            trailing = _in_the_phrase_before(around, note in after_break, on_bar_line)
        if trailing:
            _add(scope, notes[index - 1], run[:trailing], leads=False)
        if trailing < len(run):
            _add(scope, notes[index], run[trailing:], leads=True)


def phrase_openers(tune: Sequence[LaidNote]) -> set[LaidNote]:
    """The notes of a tune that come after a rest or a breath."""
    return {
        note
        for before, note in pairwise(tune)
        if before.end != note.onset or before.options.breath or _word_breathes(before)
    }


def _word_breathes(note: LaidNote) -> bool:
    marks = note.syllable.marks if note.syllable else None
    if not (marks and marks.options and note.words):
        return False
    return bool(note_options(note.words, marks.options, Report()).breath)


def _in_the_phrase_before(written: Sequence[_Written], has_break: bool, on_bar_line: bool) -> int:
    """Count the extra syllables, of those between two others, that go with the first of the two.

    A phrase starts with a line, at a `|` if the second's note is on the bar line, or where the
    words break most while the voice rests or breathes.
    """
    gaps = [gap_between(*pair) for pair in pairwise(written)]
    widest = max(gaps)
    has_new_line = written[0][0] is not written[-1][0]
    if widest and (has_break or (widest is Gap.BAR_OR_LINE and (on_bar_line or has_new_line))):
        return gaps.index(widest)
    return len(gaps) - 1


def gap_between(before: _Written, after: _Written) -> Gap:
    (line, first), (next_line, second) = before, after
    if second.continues(first):
        return Gap.NOTHING
    between = line.plain.text[max(first.end, first.marks.end if first.marks else 0) : second.start]
    if line is not next_line or "|" in between:
        return Gap.BAR_OR_LINE
    if any(unicodedata.category(char) == "Po" for char in between.replace("&", "")):
        return Gap.PUNCTUATION
    return Gap.SPACE if " " in between else Gap.NOTHING


def _add(scope: Scope, note: LaidNote, written: Sequence[_Written], leads: bool) -> None:
    note.extras += tuple(ExtraSyllable(syllable, line, leads) for line, syllable in written)
    if not note.doubtful and (note.end - note.onset) * limits.MOST_DIVISIONS <= len(note.extras):
        line, syllable = written[0]
        scope.report.add("bad-length", limits.TOO_FINE, line.span(syllable))
