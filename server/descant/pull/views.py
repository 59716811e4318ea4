"""One voice in one playing of a section: what the text has there, and what it should have."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property

from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.pull.layout import Layout, Playing
from descant.pull.tones import Tone, by_onset, rhythm, struck
from descant.score.sums import minus
from descant.score.time import Fraction


class View:
    def __init__(
        self, playing: Playing, voice: str, current: Sequence[Tone], goal: Sequence[Tone]
    ) -> None:
        self.playing = playing
        self.section = playing.section
        self.voice = voice
        self.current = current
        self.goal = goal
        self.part = playing.section.parts.get(voice)

    @cached_property
    def own_lines(self) -> list[Line]:
        """The voice's notes, `follow` and `harmonize` under this very heading."""
        return [
            line
            for line in self.section.written.lines
            if isinstance(line.statement, syntax.Notes | syntax.Follow)
            and name_key(line.statement.voice.text) == self.voice
        ]

    @cached_property
    def extent(self) -> tuple[Fraction, Fraction]:
        """The section, and any of the notes that lie outside it."""
        ends = [*self.current[:1], *self.current[-1:], *self.goal[:1], *self.goal[-1:]]
        return (
            min([self.playing.start, *(tone.onset for tone in ends)]),
            max([self.playing.end, *(tone.end for tone in ends)]),
        )

    @cached_property
    def has_wrong_notes(self) -> bool:
        return [tone.music for tone in self.current] != [tone.music for tone in self.goal]

    @cached_property
    def misworded(self) -> set[Fraction]:
        """The onsets of the notes that have the wrong word. The notes themselves must be right."""
        pairs = zip(self.current, self.goal, strict=True)
        return {now.onset for now, goal in pairs if _has_wrong_word(now, goal)}

    @property
    def is_wrong(self) -> bool:
        return self.has_wrong_notes or bool(self.misworded)

    @cached_property
    def _wrong_bars(self) -> set[int]:
        now, goal = (
            {(tone.music, tone.token): tone for tone in tones}
            for tones in (self.current, self.goal)
        )
        wrong = (now.get(key) or goal[key] for key in now.keys() ^ goal.keys())
        return {bar for tone in wrong for bar in self._bars_between(tone.onset, tone.end)}

    def _bars_between(self, start: Fraction, end: Fraction) -> range:
        bars, downbeat = self.playing.bars, self.playing.start
        return range(bars.at(minus(start, downbeat)), bars.needed(minus(end, downbeat)))

    def may_differ(self, start: Fraction, end: Fraction) -> bool:
        """A quick test, by which most of a long section is passed over."""
        return not self._wrong_bars.isdisjoint(self._bars_between(start, end))

    @cached_property
    def current_by_beat(self) -> dict[Fraction, Tone]:
        return {minus(tone.onset, self.playing.start): tone for tone in self.current}

    @cached_property
    def goal_by_beat(self) -> dict[Fraction, Tone]:
        return {minus(tone.onset, self.playing.start): tone for tone in self.goal}

    def differs(self, start: Fraction, end: Fraction, words: bool) -> bool:
        if rhythm(self.current, start, end) != rhythm(self.goal, start, end):
            return True
        current, goal = struck(self.current, start, end), struck(self.goal, start, end)
        wrong_pitch = any(
            one.pitch != other.pitch for one, other in zip(current, goal, strict=True)
        )
        return wrong_pitch or (words and any(map(_has_wrong_word, current, goal)))


def _has_wrong_word(now: Tone, goal: Tone) -> bool:
    return not now.held and (now.token != goal.token or now.is_miscounted)


def views_of(layout: Layout, goals: Mapping[str, Sequence[Tone]], before: Layout) -> list[View]:
    """A `-` that has lost its note since `before` counts as a note, so that it is mended."""
    views = []
    starts = [playing.start for playing in layout.playings]
    for voice, goal in goals.items():
        current = layout.tones.get(voice, [])
        known = {tie.onset for tie in before.lost_ties.get(voice, [])}
        if lost := [tie for tie in layout.lost_ties.get(voice, []) if tie.onset not in known]:
            current = by_onset([*current, *lost])
        goal = _with_pitches_followed(goal, current)
        shares = _shared_out(current, starts), _shared_out(goal, starts)
        views += [
            View(playing, voice, now, then)
            for playing, now, then in zip(layout.playings, *shares, strict=True)
        ]
    return views


def _with_pitches_followed(goal: Sequence[Tone], current: Sequence[Tone]) -> Sequence[Tone]:
    if not any(tone.follows for tone in goal):
        return goal
    pitches = {tone.onset: tone.pitch for tone in current if not tone.held}
    return [
        tone._replace(pitch=pitches.get(tone.onset, tone.pitch)) if tone.follows else tone
        for tone in goal
    ]


def _shared_out(tones: Sequence[Tone], starts: Sequence[Fraction]) -> list[list[Tone]]:
    """A note that is held into another section is cut there, and goes on in that one."""
    shares: list[list[Tone]] = [[] for _ in starts]
    for tone in tones:
        number = max(bisect_right(starts, tone.home) - 1, 0)
        while number + 1 < len(starts) and tone.end > starts[number + 1]:
            shares[number].append(tone._replace(end=starts[number + 1]))
            number += 1
            tone = tone._replace(onset=starts[number], held=True)
        shares[number].append(tone)
    return shares
