"""Brings `lyrics:` lines into step with the notes that sing them, once those are right."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.edit.lines import aligned, insert_after, remove
from descant.language.notes import Binding
from descant.language.parse import syntax
from descant.language.parse.nodes import syllables_of
from descant.language.parse.syntax import Line
from descant.notate.typed import Token, Typed, typed_syllable
from descant.pull.layout import Layout
from descant.pull.lyric_text import Outcome, edited
from descant.pull.tones import LA
from descant.pull.views import View
from descant.source.text import Edit


class _Singer(NamedTuple):
    """One voice that sings some lines, and for each of its notes, the word and the bar."""

    binding: Binding
    words: list[Typed]
    bars: list[int]
    # False for words that the text already gave to these notes in this way.
    is_touched: bool
    # All its notes here are added, so none of its words is the text's.
    is_new: bool

    @property
    def tokens(self) -> tuple[Token, ...]:
        return tuple(word.token for word in self.words)


def lyric_edits(layout: Layout, views: Sequence[View], before: Layout) -> list[Edit]:
    by_part = {(view.section, view.voice): view for view in views}
    settled = {
        (binding.voice, len(binding.notes), _text(binding)) for _, binding in before.bindings
    }
    blocks: dict[tuple[Line, ...], dict[str, _Singer]] = {}
    for section, binding in layout.bindings:
        view = by_part.get((section, binding.voice))
        if view and binding.lines[0].offset >= view.section.written.span.start:
            is_settled = (binding.voice, len(binding.notes), _text(binding)) in settled
            blocks.setdefault(binding.lines, {})[binding.voice] = _singer(view, binding, is_settled)

    edits: list[Edit] = []
    for lines, singers in blocks.items():
        if any(singer.is_touched for singer in singers.values()):
            edits += _block_edits(layout, lines, list(singers.values()))
    sung = {line for _, binding in layout.bindings for line in binding.lines}
    return edits + [
        remove(layout.analysis, line)
        for line in layout.analysis.lines
        if isinstance(line.statement, syntax.Lyrics) and line not in sung and syllables_of(line)
    ]


def _text(binding: Binding) -> tuple[str, ...]:
    return tuple(line.typed for line in binding.lines)


def _singer(view: View, binding: Binding, is_settled: bool) -> _Singer:
    goal = view.goal_by_beat
    if _stays_whole(view, binding):
        notes = sorted([*binding.notes, *binding.replaced], key=lambda note: note.onset)
        binding = binding._replace(notes=notes)
    tones = [goal[note.onset] for note in binding.notes if note.onset in goal]
    return _Singer(
        binding,
        [tone.word or Typed(LA, LA.text) for tone in tones],
        [view.playing.bars.at(tone.onset - view.playing.start) for tone in tones],
        not is_settled or any(tone.changed or tone.onset in view.misworded for tone in tones),
        all(tone.is_added for tone in tones),
    )


def _stays_whole(view: View, binding: Binding) -> bool:
    """Whether the lines can go on covering the notes that are replaced, so that they still read.

    They can if they do now, and each of those notes has a successor that sings in its place.
    """
    written = sum(len(syllables_of(line)) for line in binding.lines)
    if not binding.replaced or written != len(binding.notes) + len(binding.replaced):
        return False
    successors = (view.current_by_beat.get(note.onset) for note in binding.replaced)
    return all(tone and tone.laid and tone.word and not tone.held for tone in successors)


def _block_edits(
    layout: Layout, lines: Sequence[Line], singers: Sequence[_Singer]
) -> Iterator[Edit]:
    """Shared lines go with those who still sing them, or else with the most.

    A voice that is new here gets lines of its own, if its words differ.
    """
    written = tuple(Token(*word[:4]) for line in lines for word in syllables_of(line))
    voters = [singer for singer in singers if not singer.is_new] or singers
    votes = Counter(singer.tokens for singer in voters if singer.words)
    shared = written if written in votes or not votes else votes.most_common(1)[0][0]
    staying = [singer for singer in singers if singer.tokens == shared] or singers
    for line, body in zip(lines, _bodies(lines, staying), strict=True):
        if body:
            yield Edit(line.between(*line.body), body)
        elif syllables_of(line):
            yield remove(layout.analysis, line)
    for singer in singers:
        if singer.is_new and singer not in staying:
            label = f"{layout.outline.voices[singer.binding.voice].voice.name} lyrics"
            rows = [(label, body) for body in _bodies(lines, [singer]) if body] or [(label, "")]
            yield insert_after(layout.analysis, lines[-1], *aligned(rows, lines[-1]))


def _bodies(lines: Sequence[Line], singers: Sequence[_Singer]) -> list[str]:
    places = [(line, word) for line in lines for word in syllables_of(line)]
    outcomes = _outcomes([typed_syllable(*place) for place in places], singers[0])
    if not places:
        return [""] * len(lines)
    words = iter(outcomes)
    bodies, sung = [], 0
    for line in lines:
        assert isinstance(line.statement, syntax.Lyrics)
        by_column, checked = {}, None
        for item in line.statement.items:
            if isinstance(item, syntax.Syllable):
                by_column[item.start] = outcome = next(words)
                sung += len(outcome.before) + len(outcome.itself) + len(outcome.after)
            else:
                holds = sung != checked and all(_starts_a_bar(each, sung) for each in singers)
                by_column[item.start], checked = Outcome([], [None] * holds, []), sung
        bodies.append(edited(line, _without_stranded_marks(by_column)))
    return bodies


def _without_stranded_marks(by_column: dict[int, Outcome]) -> dict[int, Outcome]:
    """A bar line goes if it stood between syllables, and now opens or closes the line."""
    for columns in (list(by_column), list(reversed(by_column))):
        left = next((column for column in columns if any(by_column[column])), None)
        if left is not None and left != columns[0] and by_column[left].itself == [None]:
            by_column[left] = Outcome([], [], [])
    return by_column


def _starts_a_bar(singer: _Singer, number: int) -> bool:
    return not 0 < number < len(singer.bars) or singer.bars[number - 1] != singer.bars[number]


def _outcomes(old: Sequence[Typed], singer: _Singer) -> list[Outcome]:
    """Syllables are paired by where they came from, so that a repeated word can't mislead."""
    new = singer.words
    outcomes = [Outcome([], [], []) for _ in old]
    for (start, first), (stop, last) in pairwise(_cuts(old, new)):
        paired = min(stop - start, last - first)
        for offset in range(paired):
            outcomes[start + offset].itself.append(new[first + offset])
        following = start + paired
        for number in range(first + paired, last if old else 0):
            if following < len(old) and (
                not following or _leans_on(singer, first + paired, number, last)
            ):
                outcomes[following].before.append(new[number])
            else:
                outcomes[following - 1].after.append(new[number])
    return outcomes


def _cuts(old: Sequence[Typed], new: Sequence[Typed]) -> Iterator[tuple[int, int]]:
    """Places in the two lists that go together: their ends, and around each syllable in both."""
    numbers: dict[object, list[int]] = {}
    # Lines that are right may have been edited already, and then places would only mislead.
    if [word.token for word in old] != [word.token for word in new]:
        for number, word in enumerate(old):
            numbers.setdefault(word.place, []).append(number)
    yield 0, 0
    reached = 0
    for at, word in enumerate(new):
        found = numbers.get(word.place, [])
        if (next_one := bisect_left(found, reached)) < len(found):
            reached = found[next_one] + 1
            yield from ((reached - 1, at), (reached, at + 1))
    yield len(old), len(new)


def _leans_on(singer: _Singer, first: int, number: int, following: int) -> bool:
    """Whether one of some added notes goes with the note after them, and not the one before."""
    notes, bars = singer.binding.notes, singer.bars
    if not first or following >= len(bars):
        return False
    if notes[first - 1].line is not notes[following].line:
        return notes[number].line is not notes[first - 1].line
    return bars[first - 1] != bars[number] == bars[following]
