"""Writes a gesture's words as a songwriter would: under their notes, and as they were typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from descant.edit.lines import aligned, insert_after
from descant.edit.proof import keeps_comments, same_score
from descant.ide.gestures import kinds
from descant.ide.gestures.ids import notes_named
from descant.ide.gestures.typed_lyrics import STOPS
from descant.ide.gestures.verse_lines import rebroken
from descant.ide.gestures.words import NO_WORD
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_of, sung_syllables, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.notate.typed import joined, typed_syllable
from descant.source.text import Edit, Span, apply_edits

# Each reads the song again.
_MOST_LINES_REBROKEN = 8
# Punctuation, and the bracket of a reading.
_UNSUNG = re.compile(f"[{STOPS}(（]")
_NOTATION = re.compile(r"[|｜&＆()（）\[\]{}]")


def with_plainer_words(
    before: Analysis,
    after: Analysis,
    gesture: kinds.Gesture,
    selected: Sequence[str],
    analyse: Callable[[str], Analysis],
) -> Analysis:
    """The text after a gesture, with each better way to write its words that sings the same."""

    def tried(song: Analysis, edits: Sequence[Edit]) -> Analysis:
        if not edits:
            return song
        new = analyse(apply_edits(song.index.text, edits))
        is_same = new.ok and same_score(song.score, new.score) and keeps_comments(song, new)
        return new if is_same and _warnings(new) <= _warnings(song) else song

    if isinstance(gesture, kinds.Lyric | kinds.Add):
        after = tried(after, list(_under_their_notes(before, after)))
    if isinstance(gesture, kinds.Lyric) and selected and _UNSUNG.search(gesture.text):
        after = tried(after, list(_as_typed(after, selected, " ".join(gesture.text.split()))))
    # A verse is warned of its first such line alone.
    for _ in range(_MOST_LINES_REBROKEN):
        if (new := tried(after, list(rebroken(before, after)))) is after:
            break
        after = new
    return after


def _warnings(song: Analysis) -> Counter[str]:
    return Counter(found.code for found in song.diagnostics if found.severity == "warning")


def _under_their_notes(before: Analysis, after: Analysis) -> Iterator[Edit]:
    """Move the first words of some lines of notes from after a `=` to `lyrics:` lines."""
    old, new = (
        {line.typed: line for line in song.lines if type(line.statement) is syntax.Notes}
        for song in (before, after)
    )
    worded = [line for text, line in new.items() if text not in old and sung_syllables(line)]
    if not worded or any(_has_a_word(line) for text, line in old.items() if text not in new):
        return
    has_lyrics = any(type(line.statement) is syntax.Lyrics for line in before.lines)
    if not has_lyrics and any(map(_has_a_word, old.values())):
        return
    for line in dict.fromkeys(each for last in worded for each in _served_with(after, last)):
        yield from _detached(after, line)


def _has_a_word(line: Line) -> bool:
    """Whether a whole word is attached to its notes, and not just the start of one."""
    return any(not syllable.joins_next for syllable in sung_syllables(line))


def _served_with(song: Analysis, line: Line) -> list[Line]:
    """A line, and the wordless ones above it that would take the words of a `lyrics:` line."""
    tune = song.section_at(line.offset).written.lines_of(syntax.Notes, syntax.Lyrics)
    above = reversed([each for each in tune if each.offset < line.offset])
    waiting = takewhile(lambda each: type(each.statement) is syntax.Notes, above)
    own = (each for each in waiting if voice_key(each) == voice_key(line))
    return [line, *(each for each in own if not sung_syllables(each))]


def _detached(song: Analysis, line: Line) -> Iterator[Edit]:
    """Give a line of notes a `lyrics:` line, with `la` for each note that has no syllable yet."""
    syllables = []
    for note in notes_of(line):
        if type(note.syllable) is syntax.Syllable:
            syllables.append(typed_syllable(line, note.syllable))
            yield Edit(line.between(note.syllable.start - len("="), note.syllable.end), "")
        elif note.sound.is_sung and not note.sound.is_slurred:
            syllables.append(NO_WORD)
    tunes = song.section_at(line.offset).written.lines_of(syntax.Notes)
    label = "lyrics"
    if any(voice_key(each) != voice_key(line) for each in tunes):
        name = next(at.name for at in song.score.voices if name_key(at.name) == voice_key(line))
        label = f"{name} lyrics"
    if syllables:
        yield insert_after(song, line, *aligned([(label, joined(syllables))], line))


def _as_typed(song: Analysis, ids: Sequence[str], typed: str) -> Iterator[Edit]:
    """Put what was typed, with its kanji and punctuation, in place of some notes' syllables."""
    spans = sorted(note.lyric_span for _, note in notes_named(song, ids) if note.lyric_span)
    line = song.line_at(spans[0].start) if spans else None
    if not line or type(line.statement) is not syntax.Lyrics or spans[-1].end > line.end:
        return
    start, end = spans[0].start, spans[-1].end
    if typed[-1] in STOPS:
        end = line.end - len(song.text_of(Span(end, line.end)).lstrip(STOPS))
    if not _NOTATION.search(song.text_of(Span(start, end))):
        yield Edit(Span(start, end), typed)
