"""Bar numbers, each note's syllable, and the beats left in an unfinished bar."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from descant.ide.timing import moment_of, notes_of, run_up_to, scope_of, voice_lines
from descant.ide.view import SectionView, SongView
from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, full_end, is_bar_line, is_pickup, is_sung
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.runs import Run
from descant.language.unfold.scope import Scope
from descant.score.model import Note
from descant.score.time import Fraction, beats
from descant.source.text import Span

_MOST_SYLLABLES = 16
# How many notes away swing may carry a note from where it is written.
_SWING_REACH = 4


class Hint(NamedTuple):
    offset: int
    label: str
    kind: Literal["bar", "syllable", "beats left"]


def inlay_hints(song: SongView, within: Span) -> list[Hint]:
    hints: list[Hint] = []
    section = scope = None
    runs: dict[str, Run] = {}
    for line in song.lines_in(within):
        if not isinstance(line.statement, syntax.Notes):
            continue
        if (here := song.section_at(line.offset)) is not section or scope is None:
            section, scope, runs = here, scope_of(song, here), {}
        hints += _syllables(song, line)
        voice = name_key(line.statement.voice.text)
        if scope.timing_known:
            if voice not in runs or line.statement.at:
                runs[voice] = run_up_to(song, scope, line)
            drafts: list[LaidNote] = []
            hints += _bars(here, scope, runs[voice], line, drafts)
            if "$" in line.plain.text and here.playings:
                hints += _phrases_syllables(song, here.playings[0].start, line, drafts)
    shown = [hint for hint in hints if within.start <= hint.offset <= within.end]
    return sorted(shown, key=lambda hint: hint.offset)


def _syllables(song: SongView, line: Line) -> Iterator[Hint]:
    """As a note would have it attached, for those that take theirs from a `lyrics:` line."""
    for item in flattened(notes_of(line).items):
        if isinstance(item, syntax.NoteItem) and item.syllable is None:
            span = line.span(item)
            sung = song.notes_written_at(span)
            if sung and (syllable := sung[0].note.lyric_span):
                yield Hint(span.end, song.text_of(syllable), "syllable")


def _phrases_syllables(
    song: SongView, start: Fraction, line: Line, drafts: Sequence[LaidNote]
) -> Iterator[Hint]:
    """Each use of a phrase has its own words, so they are shown there and not on its notes."""
    key = name_key(notes_of(line).voice.text)
    notes = next((each.notes for each in song.score.voices if name_key(each.name) == key), ())
    unclaimed = (draft for draft in drafts if draft.pitch)
    for item in flattened(notes_of(line).items):
        if isinstance(item, syntax.NoteItem) and is_sung(item):
            next(unclaimed, None)
        elif isinstance(item, syntax.PhraseUse):
            phrase = song.outline.phrases.find(line, item)
            own = list(islice(unclaimed, phrase.size.notes if phrase else 0))
            sung = [_note_of(draft, start, notes) for draft in own[:_MOST_SYLLABLES]]
            if words := [song.text_of(at.lyric_span) for at in sung if at and at.lyric_span]:
                label = " ".join(words) + " …" * (len(own) > _MOST_SYLLABLES)
                yield Hint(line.span(item).end, label, "syllable")


def _note_of(draft: LaidNote, start: Fraction, notes: Sequence[Note]) -> Note | None:
    onset = start + draft.onset
    place = bisect_left(notes, onset, key=lambda note: note.onset)
    near = notes[max(place - _SWING_REACH, 0) : place + _SWING_REACH]
    same = [note for note in near if note.span == draft.span]
    return min(same, key=lambda note: abs(note.onset - onset), default=None)


def _bars(
    section: SectionView, scope: Scope, run: Run, line: Line, drafts: list[LaidNote]
) -> Iterator[Hint]:
    """Numbered within their section, as `lead@5:` counts them. `drafts` gets the notes read."""
    stated = run.first_bar if notes_of(line).at else None
    for items in _bar_by_bar(notes_of(line).items):
        written = items[:-1] if is_bar_line(items[-1]) else items
        start, was_lost = run.position, run.lost
        notes = run.read(line, items)
        drafts += notes
        if is_pickup(items[0]) or was_lost or not written:
            continue
        downbeats = {start: line.span(written[0]).start}
        starts = {line.span(_first_note(item)).start: line.span(item).start for item in written}
        if not run.lost:
            sure = [note for note in notes if not note.doubtful and note.span.start in starts]
            downbeats = {note.onset: starts[note.span.start] for note in sure} | downbeats
        for beat, offset in downbeats.items():
            moment = moment_of(scope, beat)
            if not moment.into_bar and moment.bar != stated:
                yield Hint(offset, f"@{moment.bar + 1}", "bar")

    following = next(voice_lines(section, line, 1), None)
    moment = moment_of(scope, run.position)
    is_last = following is None or notes_of(following).at is not None
    if is_last and moment.into_bar and not run.lost and (items := notes_of(line).items):
        end = line.between(items[-1].start, full_end(items[-1])).end
        yield Hint(end, f"{beats(moment.left_in_bar)} left", "beats left")


def _first_note(item: syntax.Item) -> syntax.Item:
    while isinstance(item, syntax.Group) and item.items:
        item = item.items[0]
    return item


def _bar_by_bar(items: Sequence[syntax.Item]) -> Iterator[Sequence[syntax.Item]]:
    """Each stretch up to and with a bar line, and what is left after the last."""
    start = 0
    for end, item in enumerate(items, 1):
        if is_bar_line(item) or end == len(items):
            yield items[start:end]
            start = end
