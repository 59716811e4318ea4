"""Applies each section's `except` lines, once copies and followers have their notes.

An exception is about a whole note, even one that a later section holds on with `-`.
"""

from collections.abc import Iterator, Mapping, Sequence

from descant.language.notes import LaidNote
from descant.language.parse.nodes import exception_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.exceptions import time_of
from descant.language.unfold.laying import LaidSection
from descant.language.unfold.steps import Steps
from descant.score.options import NO_OPTIONS
from descant.score.time import ZERO, Fraction
from descant.source import limits
from descant.source.diagnostics import rewrite
from descant.source.wording import count

# Each voice's notes in one playing.
Voices = Mapping[str, Sequence[LaidNote]]


def with_exceptions(
    playings: Sequence[tuple[LaidSection, Fraction]], sung: Sequence[Voices], steps: Steps
) -> list[Voices]:
    """`playings` has each one's section and downbeat, and `sung` its notes."""
    song = _Song(playings, sung, steps)
    for place, (section, _) in enumerate(playings):
        is_first = not place or playings[place - 1][0].written is not section.written
        if is_first and section.written.exceptions:
            _report_missing_playings(section)
            for time, voice, lines in exceptions_by_turn(section):
                song.apply(place + time - 1, voice, lines)
    return list(song.sung)


def _times_played(section: LaidSection) -> int:
    return section.written.times if section.length else 1


def exceptions_by_turn(section: LaidSection) -> Iterator[tuple[int, str, list[Line]]]:
    """Each playing's number, from 1, with a voice and the lines that hold for it then."""
    by_voice: dict[str, dict[int | None, list[Line]]] = {}
    for line in section.written.exceptions:
        by_time = by_voice.setdefault(name_key(exception_of(line).voice.text), {})
        by_time.setdefault(time_of(line), []).append(line)
    for voice, by_time in by_voice.items():
        for time in range(1, _times_played(section) + 1):
            if lines := [*by_time.get(None, ()), *by_time.get(time, ())]:
                yield time, voice, lines


def _report_missing_playings(section: LaidSection) -> None:
    times = _times_played(section)
    for line in section.written.exceptions:
        statement, time = exception_of(line), time_of(line)
        if statement.time and time is not None and not 1 <= time <= times:
            message = f"This section is played {'once' if times == 1 else count(times, 'time')}."
            words = line.between(statement.position.end, statement.time.end)
            fix = rewrite(words, "", sure=False)._replace(title="Make it hold every time")
            section.scope.report.add(
                "lost-exception", message, line.span(statement.time), fixes=[fix]
            )


class _Song:
    def __init__(
        self, playings: Sequence[tuple[LaidSection, Fraction]], sung: Sequence[Voices], steps: Steps
    ) -> None:
        self.sung = [dict(voices) for voices in sung]
        self._sections = [section for section, _ in playings]
        self._starts = [start for _, start in playings]
        self._steps = steps
        written = sum(len(notes) for voices in sung for notes in voices.values())
        self._room = limits.Allowance(max(limits.MAX_NOTES - written, 0), limits.TOO_MANY_NOTES)

    def apply(self, place: int, voice: str, lines: Sequence[Line]) -> None:
        section = self._sections[place]
        if any(layer.source_lost for layer in section.layers):
            return
        section.scope.work.items.spend(len(lines), lines[0].whole_span)
        if self._opens_with_idle_tie(place, voice):
            self.sung[place][voice] = self.sung[place][voice][1:]
        notes = self._with_ties_joined(place, voice)
        changed = self._steps.excepted(section.scope, notes, lines, section.length)
        self._room.spend(len(changed) - len(notes), lines[0].whole_span)
        self.sung[place][voice] = changed
        if changed:
            self._report_if_outside(place, changed)
            self._tie_on(place, voice)

    def _opens_with_idle_tie(self, place: int, voice: str) -> bool:
        """A follower takes its model's `-` even after a silence, where it is as good as a rest."""
        notes = self.sung[place].get(voice)
        if not notes or notes[0].pitch or not notes[0].doubtful:
            return False
        before = self.sung[place - 1].get(voice) if place else None
        return not before or self._starts[place - 1] + before[-1].end != self._starts[place]

    def _with_ties_joined(self, place: int, voice: str) -> Sequence[LaidNote]:
        """The playing's notes, the last lengthened by the `-` that open the playings after it."""
        notes = self.sung[place].get(voice, ())
        for later in range(place + 1, len(self.sung)):
            ahead, offset = self.sung[later].get(voice), self._starts[later] - self._starts[place]
            if not (notes and notes[-1].pitch and ahead) or ahead[0].pitch:
                break
            if notes[-1].end != offset + ahead[0].onset:
                break
            held = notes[-1].ending_at(offset + ahead[0].end)
            notes, self.sung[later][voice] = [*notes[:-1], held], ahead[1:]
        return notes

    def _tie_on(self, place: int, voice: str) -> None:
        """Cut a note that outlasts its playing into ties, which swing as their sections do."""
        for later in range(place + 1, len(self.sung)):
            notes = self.sung[later - 1][voice]
            offset = self._starts[later] - self._starts[later - 1]
            ahead = self.sung[later].get(voice, ())
            left = notes[-1].end - offset
            if left >= 0 and notes[-1].replaces and ahead and ahead[0].pitch is None:
                # This `-` held nothing as the song is written, and must not start to.
                ahead = self.sung[later][voice] = ahead[1:]
            # An overlap is reported where the tracks are joined, and needs the note whole.
            if left <= 0 or (ahead and ahead[0].onset < left):
                return
            cut = notes[-1].ending_at(offset)
            self.sung[later - 1][voice] = [*notes[:-1], cut]
            tie = LaidNote(ZERO, left, None, NO_OPTIONS, cut.span, cut.line)
            self.sung[later][voice] = [tie, *ahead]

    def _report_if_outside(self, place: int, notes: Sequence[LaidNote]) -> None:
        last = self._sections[-1]
        song_end = self._starts[-1] + last.scope.bars.start(last.length)
        start, report = self._starts[place], self._sections[place].scope.report
        if notes[0].replaces and start + notes[0].onset < 0:
            message = "An exception makes this note start before the song does."
            advice = "Put an empty section first, such as `[Intro]` with `bars: 1`."
            report.add("lost-exception", message, notes[0].span, help=[advice])
        if notes[-1].replaces and start + notes[-1].end > song_end:
            message = "An exception holds this note past the end of the song."
            advice = "Lengthen the last section with `bars:`."
            report.add("lost-exception", message, notes[-1].span, help=[advice])
