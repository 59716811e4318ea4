"""Bar numbers, each note's syllable, the beats left in a bar, and how to start a blank song."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from descant.ide.empty_song import INVITATION, invitation_at
from descant.ide.note_neighbours import is_next_piece, soundings_of
from descant.ide.timeline import Moment
from descant.ide.wording import syllable_text
from descant.language.analysis import Analysis
from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    full_span,
    is_bar_line,
    is_pickup,
    notes_of,
    stated_bar,
    voice_key,
)
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.language.timing import TimedItem
from descant.score.model import Note
from descant.score.time import Fraction, beats
from descant.source.text import Span

_MOST_SYLLABLES = 16
# How many notes away swing may carry a note from where it is written.
_SWING_REACH = 4


class InlayHint(NamedTuple):
    offset: int
    label: str
    kind: Literal["bar", "syllable", "beats left", "invitation"]


def inlay_hints(analysis: Analysis, within: Span) -> list[InlayHint]:
    """The hints that lie in a stretch of the text, in order."""
    hints: list[InlayHint] = []
    if (blank := invitation_at(analysis)) is not None:
        hints.append(InlayHint(blank, INVITATION, "invitation"))
    for line in analysis.lines_in(within):
        if not isinstance(line.statement, syntax.Notes):
            continue
        section = analysis.section_at(line.offset)
        hints += _syllables(analysis, section, line)
        if section.reading.timing_known:
            hints += _bar_numbers(section, line)
            hints += _beats_left(section, line)
            if "$" in line.plain.text and section.playings:
                hints += _phrases_syllables(analysis, section, line)
    shown = [hint for hint in hints if within.start <= hint.offset <= within.end]
    return sorted(shown, key=lambda hint: hint.offset)


def _syllables(analysis: Analysis, section: AnalysedSection, line: Line) -> Iterator[InlayHint]:
    """Show after each note the syllable that it takes from a `lyrics:` line."""
    for item in notes_of(line):
        if item.syllable is None:
            span = line.span(item)
            places = _syllables_here(analysis, section, line, span)
            if words := [syllable_text(analysis, place) for place in places if place]:
                yield InlayHint(span.end, " ".join(words), "syllable")


def _syllables_here(
    analysis: Analysis, section: AnalysedSection, line: Line, span: Span
) -> list[Span | None]:
    """Where the words are that a written note takes in its own section, and not in a copy."""
    pieces = [at for first in soundings_of(analysis, span)[:1] for at in first.pieces]
    if not section.playings:
        return [note.lyric_span for note in pieces]
    start, end = section.playings[0].start, section.playings[0].end
    if pieces and pieces[0].onset + pieces[0].until_downbeat < end:
        return [note.lyric_span for note in pieces]
    # An `except` line has changed the note here, or removed it.
    notes = _voices_notes(analysis, line)
    last = bisect_left(notes, end, key=lambda note: note.onset)
    here = takewhile(
        lambda note: note.end + note.until_downbeat > start,
        (notes[at] for at in reversed(range(last))),
    )
    changed = (at.replaces for at in here if at.replaces and at.onset + at.until_downbeat < end)
    return [*dict.fromkeys(each.lyric_span for each in changed if each.span == span)][::-1]


def _voices_notes(analysis: Analysis, line: Line) -> Sequence[Note]:
    key = voice_key(line)
    return next((each.notes for each in analysis.score.voices if name_key(each.name) == key), ())


def _phrases_syllables(
    analysis: Analysis, section: AnalysedSection, line: Line
) -> Iterator[InlayHint]:
    """Show after each use of a phrase its words, which differ from one use to the next."""
    notes = _voices_notes(analysis, line)
    for timed in section.timed(line).items:
        for use, laid_notes in timed.phrase_uses:
            own = [note for note in laid_notes if note.pitch]
            shown = own[:_MOST_SYLLABLES]
            sung = [piece for note in shown for piece in _as_sung(note, section.start, notes)]
            if words := [syllable_text(analysis, at.lyric_span) for at in sung if at.lyric_span]:
                words += ["…"] if len(own) > _MOST_SYLLABLES else []
                yield InlayHint(line.span(use).end, " ".join(words), "syllable")


def _as_sung(laid: LaidNote, downbeat: Fraction, notes: Sequence[Note]) -> list[Note]:
    """Find the note of the score that a laid note became, and any that a `&` cuts from it."""
    onset = downbeat + laid.onset
    place = bisect_left(notes, onset, key=lambda note: note.onset)
    near = notes[max(place - _SWING_REACH, 0) : place + _SWING_REACH]
    same = [note for note in near if note.span == laid.span]
    first = min(same, key=lambda note: abs(note.onset - onset), default=None)
    if first is None:
        return []
    pieces = [first]
    for note in same[same.index(first) + 1 :]:
        if not is_next_piece(pieces, note):
            break
        pieces.append(note)
    return pieces


def _bar_numbers(section: AnalysedSection, line: Line) -> Iterator[InlayHint]:
    """Show where each bar opens its number within the section, as `lead@5:` counts."""
    timed_line = section.timed(line)
    stated = section.first_bar(line) if stated_bar(line) else None
    after_bar_line = timed_line.start is not None
    for timed in timed_line.items:
        if is_bar_line(timed.item):
            after_bar_line = True
            continue
        if (after_bar_line or _opens_with_a_sure_note(timed)) and not is_pickup(timed.item):
            bar = section.bars.at(timed.start)
            if section.bars.start(bar) == timed.start and bar >= 0 and bar != stated:
                yield InlayHint(line.span(timed.item).start, f"@{bar + 1}", "bar")
        after_bar_line = False


def _opens_with_a_sure_note(timed: TimedItem) -> bool:
    if not timed.notes or timed.inner or not timed.is_counted:
        return False
    return timed.notes[0].onset == timed.start and not timed.notes[0].doubtful


def _beats_left(section: AnalysedSection, line: Line) -> Iterator[InlayHint]:
    """Show at the end of a run of lines what its last bar lacks."""
    timed_line, following = section.timed(line), section.next_in_voice(line)
    end = timed_line.beat_after(len(timed_line.items))
    if end is None or not timed_line.items or (following and not stated_bar(following)):
        return
    moment = Moment.at(end, section.bars)
    if moment.into_bar:
        offset = full_span(line, timed_line.items[-1].item).end
        yield InlayHint(offset, f"{beats(moment.left_in_bar)} left", "beats left")
