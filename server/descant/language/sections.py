"""One section of an analysed song: how it is read, when it is played, and what it holds."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from descant.language.notes import (
    Binding,
    ExceptionEffect,
    LaidMark,
    LaidNote,
    Miscount,
    NoteIndex,
    NotesByVoice,
    Part,
)
from descant.language.outline import Outline, Stated, WrittenSection, value_of
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, index_among, tune_of, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.timing import LineTimer, TimedLine, timed_run
from descant.language.unfold import exceptions
from descant.language.unfold.costly_steps import CostlySteps
from descant.language.unfold.following.pitches import ChordsHeard, with_followers
from descant.language.unfold.laying import (
    CurveKey,
    LaidSection,
    SectionPlaying,
    kept_under,
    lay_section,
)
from descant.language.unfold.phrases import Phrases
from descant.language.unfold.scope import Scope, Work
from descant.language.unfold.song import SectionFrame
from descant.language.unfold.voices import FollowedParts, carried_notes
from descant.language.unfold.words.cutting import with_extras_cut
from descant.language.unfold.words.lyrics_count import suspects
from descant.score.model import ChordChange, Point, Score, Section
from descant.score.sums import bars_of
from descant.score.time import Bars, Fraction
from descant.source.diagnostics import Report
from descant.source.grouping import grouped
from descant.source.text import Span

if TYPE_CHECKING:
    from descant.language.unfold.ranges.copied_bars import CopiedBars

# By a section and the number of its playing, from 1.
CarriedNotes = Mapping[tuple["AnalysedSection", int], NotesByVoice]


class WholeSong(NamedTuple):
    """What the sections of one analysis share."""

    lines: Sequence[Line]
    newline: str
    outline: Outline
    phrases: Phrases
    score: Score
    notes: NoteIndex


class SungParts(NamedTuple):
    """One playing of a section, before its exceptions."""

    # By voice, with the notes that it takes from another and those that a `&` cuts.
    notes: Mapping[str, Sequence[LaidNote]]
    # Of the words that following voices have of their own.
    bindings: Sequence[Binding]


class AnalysedSection:
    """A section, with all that its place in the song decides.

    Beats and bars count from 0 at its first downbeat. Its notes are laid when first asked for.
    """

    def __init__(
        self,
        song: WholeSong,
        written: WrittenSection,
        next_heading: Line | None,
        frame: SectionFrame,
        source: "AnalysedSection | None",
        laid: LaidSection | None,
        followed: Sequence[FollowedParts],
    ) -> None:
        """`laid`, and `followed` for each playing, spare it work that the analysis has done."""
        self._song = song
        self._next_heading = next_heading
        self._laid_already = laid
        self._followed_already = dict(enumerate(followed, 1))
        self.written = written
        self.source = source
        # What its text means, before any transposition.
        self.reading = frame.reading
        self.bars = bars_of(frame.reading.meter)
        # In semitones: the song's and its own together.
        self.transposition = frame.transposition
        # The beat of the song on which it is first played, and its length in bars.
        self.start = frame.start
        self.length = frame.length

    @cached_property
    def comments_above(self) -> Sequence[Line]:
        """The comments right above its heading, which are about it and go where it goes."""
        return _comments_above(self._song, self.written.heading)

    @cached_property
    def body(self) -> Sequence[Line]:
        """Every line under its heading that is not blank, but for the next heading's comments."""
        lines, heading, following = self._song.lines, self.written.heading, self._next_heading
        first = index_among(lines, heading) + 1 if heading else 0
        stop = index_among(lines, following) if following else len(lines)
        return lines[first : stop - len(_comments_above(self._song, following))]

    @property
    def extent(self) -> Span:
        """From the comments above its heading to the end of its body."""
        lines = [*self.comments_above, *filter(None, [self.written.heading]), *self.body[-1:]]
        start = lines[0].offset if self.written.heading else 0
        return Span(start, lines[-1].end if lines else 0)

    @cached_property
    def playings(self) -> Sequence[Section]:
        """Each time that it is played. A section with no bars has none."""
        played = self._song.score.sections
        first = bisect_left(played, self.start, key=lambda playing: playing.start)
        return played[first : first + self.written.times] if self.length else ()

    @property
    def settings(self) -> Mapping[str, Stated]:
        """The settings that it states or copies, but not the song's."""
        return self._laid.settings

    @property
    def layers(self) -> Sequence[WrittenSection]:
        """The sections whose lines it is made of, the oldest first."""
        return self._laid.layers

    @property
    def is_partial_copy(self) -> bool:
        """Whether it copies only some bars of a section, itself or through the one it copies."""
        return any(layer.copied_range for layer in self.layers)

    @property
    def copied_bars(self) -> "CopiedBars | None":
        """What its heading's range takes of its source, before its own lines change that."""
        return self._laid.copied_bars if self.written.copied_range and self.source else None

    @property
    def first_copied_bar(self) -> int:
        """The bar of its source that is its own first."""
        bars = self.copied_bars
        return bars.taken.first_bar if bars else 0

    def first_bar_in(self, layer: WrittenSection) -> int:
        """Which bar of one of its `layers` is its own first. That layer's lines count so."""
        section, bar = self, 0
        while section.written is not layer and section.source:
            section, bar = section.source, bar + section.first_copied_bar
        return bar

    @property
    def parts(self) -> Mapping[str, Part]:
        """What each voice has written or copied here, by name_key."""
        return self._laid.parts

    @property
    def bindings(self) -> Sequence[Binding]:
        """Which notes its `lyrics:` lines are for."""
        return self._laid.bindings

    def bindings_of(self, words: Line) -> Sequence[Binding]:
        """The bindings of one of its `lyrics:` lines: one for each voice that sings it."""
        return self._bindings_by_line.get(words, ())

    @cached_property
    def _bindings_by_line(self) -> dict[Line, list[Binding]]:
        by_line: dict[Line, list[Binding]] = {}
        for binding in self.bindings:
            for line in binding.lines:
                by_line.setdefault(line, []).append(binding)
        return by_line

    def miscounts(self) -> list[Miscount]:
        """The words that don't come out even in it, those of following voices too."""
        scope, source = self._scope(), self.source._laid if self.source else None
        laid = lay_section(self.written, source, scope, CostlySteps(), is_read_again=True)
        self._followed(scope, laid.parts, 1)
        return [
            Miscount(
                each.voice,
                self.language_of(each.voice),
                each.lines,
                each.notes,
                each.tune,
                suspects(each),
            )
            for each in scope.work.uneven_words
            if not each.is_excused
        ]

    def language_of(self, voice: str) -> str:
        """The language of a voice's words here. `voice` is a name_key."""
        own = next(each for each in self._song.score.voices if name_key(each.name) == voice)
        return str(value_of(self.settings, "language", own.language))

    @property
    def chords(self) -> Sequence[ChordChange]:
        return self._laid.chords

    @property
    def curves(self) -> Mapping[CurveKey, Sequence[Sequence[Point]]]:
        """The strokes that it writes or copies, in the order in which they lie over one another."""
        return self._laid.curves

    @property
    def dynamics(self) -> Mapping[str | None, Sequence[LaidMark]]:
        """The marks that it writes or copies: by voice, and under None the shared ones."""
        return self._laid.dynamics

    @property
    def chord_and_curve_lines(self) -> list[Line]:
        """Its lines of chords and curves, with those that it copies and does not replace.

        Those of a section from which it has only some bars are left out.
        """
        curves = [run.lines for runs in self._laid.curve_runs.values() for run in runs]
        return [line for run in (*self._laid.chord_runs, *curves) for line in run]

    def sung_parts(self, time: int) -> SungParts:
        """The voices' notes in one of its playings, counted from 1, but for `carried_notes`."""
        whole, bindings = self._followed_in(time)
        return SungParts({voice: with_extras_cut(each) for voice, each in whole.items()}, bindings)

    def _followed_in(self, time: int) -> FollowedParts:
        if time not in self._followed_already:
            scope = self._scope()
            notes = self._followed(scope, self.parts, time)
            self._followed_already[time] = FollowedParts(notes, scope.work.bindings)
        return self._followed_already[time]

    def following(self, voice: str, notes: list[LaidNote], time: int) -> NotesByVoice:
        """What its voices would sing in a playing, if one of them had other notes."""
        parts = {**self.parts, voice: self.parts[voice]._replace(notes=notes)}
        return self._followed(self._scope(), parts, time)

    def _followed(self, scope: Scope, parts: Mapping[str, Part], time: int) -> NotesByVoice:
        heard = ChordsHeard(self._song.score.chords, self._start_of(time), self.transposition)
        voices = {key: declared.voice for key, declared in self._song.outline.voices.items()}
        return with_followers(scope, parts, heard, voices)

    def _start_of(self, time: int) -> Fraction:
        return self.start + (time - 1) * self.bars.start(self.length)

    @staticmethod
    def carried_notes(sections: "Sequence[AnalysedSection]") -> "CarriedNotes":
        """For all the sections that are played: see `Analysis.carried_notes`."""
        turns = {
            (section, time): SectionPlaying(
                section._laid._replace(scope=section._scope()),
                section.playings[time - 1].first_bar if section.length else 0,
                section._start_of(time),
                section.transposition,
            )
            for section in sections
            for time in range(1, section._laid.times + 1)
        }
        song = sections[0]._song
        voices = {key: declared.voice for key, declared in song.outline.voices.items()}
        followed = [section._followed_in(time) for section, time in turns]
        carried = carried_notes(list(turns.values()), followed, song.score.chords, voices)
        return dict(zip(turns, carried, strict=True))

    def exceptions_by_turn(self) -> Iterator[tuple[int, str, list[Line]]]:
        """Each playing's number, from 1, with a voice and the `except` lines that hold for it."""
        return exceptions.exceptions_by_turn(self._laid)

    def effect_of(self, exception: Line, notes: Sequence[LaidNote]) -> ExceptionEffect | None:
        """What an `except` line does to a voice's whole notes. None if it can't be applied."""
        return exceptions.effect_of(self._scope(), exception, notes, self.length)

    def first_bar(self, line: Line) -> int:
        """The bar at which a line starts that opens a run."""
        return self._scope().first_bar(line)

    def timed(self, line: Line) -> TimedLine:
        """When the items of one of its own lines of notes sound."""
        return self._timer.timed(line)

    def timed_run(self, lines: Sequence[Line]) -> Iterator[TimedLine]:
        """When the items of a whole run of lines sound. They may be lines that it copies.

        Beats count from the first downbeat of the layer that has the lines: see `first_bar_in`.
        """
        scope, bars = self._scope(), self._laid.copied_bars
        while bars and lines[0].offset < bars.taken.span.start:
            from descant.language.unfold.ranges.copied_bars import reading_of_whole

            scope = Scope(
                scope.name, reading_of_whole(bars.whole, bars.taken, scope.reading), scope.work
            )
            bars = bars.whole.copied_bars
        return timed_run(scope, lines)

    def next_in_voice(self, line: Line) -> Line | None:
        """The same voice's next line of notes under this heading."""
        return self._timer.neighbour(line, 1)

    def before_in_voice(self, line: Line) -> Line | None:
        """The same voice's line of notes before one, under this heading."""
        return self._timer.neighbour(line, -1)

    @cached_property
    def _timer(self) -> LineTimer:
        # With a method here, the whole analysis would wait for the collector of cycles.
        bar_opened = partial(_bar_opened, self.playings, self._song.notes, self.bars)
        return LineTimer(self._scope(), self.written.lines_of(syntax.Notes), bar_opened)

    def _scope(self) -> Scope:
        """Make a scope whose diagnostics go nowhere, as the analysis has them already."""
        return Scope(self.written.name, self.reading, Work(self._song.phrases, Report()))

    @property
    def _laid(self) -> LaidSection:
        if self._laid_already is None:
            # A chain of copies can be longer than Python lets calls nest.
            waiting = [self]
            while (source := waiting[-1].source) and source._laid_already is None:
                waiting.append(source)
            for section in reversed(waiting):
                copied = section.source._laid if section.source else None
                section._laid_already = lay_section(
                    section.written, copied, section._scope(), CostlySteps(), is_read_again=True
                )
        assert self._laid_already
        return self._laid_already


def _comments_above(song: WholeSong, heading: Line | None) -> Sequence[Line]:
    if heading is None:
        return ()
    lines, gap = song.lines, len(song.newline)
    first = stop = index_among(lines, heading)
    while first and lines[first - 1].is_comment:
        if lines[first].offset - lines[first - 1].end > gap:
            break
        first -= 1
    # Those that open the file are about the song.
    return lines[first:stop] if lines[first].offset else ()


def sounded_lines(outline: Outline) -> dict[WrittenSection, list[Line]]:
    """Each section's notes, chords and exceptions, with the lines it copies and its phrases.

    A copy of some bars has all its source's lines, since a change to any may move notes into them.
    """
    # By voice, and under None the chords.
    parts: dict[WrittenSection, dict[str | None, list[Line]]] = {}
    sounded = {}
    for section in (outline.opening, *outline.headed):
        own = grouped(section.lines_of(syntax.Notes, syntax.Follow, syntax.Chords), voice_key)
        merged = parts[section] = dict(parts[section.source]) if section.source else {}
        for key, lines in own.items():
            merged[key] = [*kept_under(lines, merged.get(key, [])), *lines]
        tunes = [line for part in merged.values() for line in part]
        sounded[section] = _with_phrases(outline, [*tunes, *section.exceptions])
    return sounded


def _with_phrases(outline: Outline, lines: list[Line]) -> list[Line]:
    """Add to some lines those of the phrases that they use, through any phrases between."""
    seen = set(lines)
    for line in lines:
        for item in flattened(tune_of(line)) if "$" in line.plain.text else ():
            used = outline.phrase_for(line, item) if type(item) is syntax.PhraseUse else None
            if used and used not in seen:
                seen.add(used)
                lines.append(used)
    return lines


def _bar_opened(
    playings: Sequence[Section], notes: NoteIndex, bars: Bars, line: Line
) -> int | None:
    """The bar that a line opens, if the score shows it. That spares reading the lines above."""
    items = tune_of(line)
    if not playings or not items or not isinstance(items[0], syntax.NoteItem):
        return None
    playing, sung = playings[0], notes.matching("span", line.span(items[0]))
    note = next((note for voice, note in sung if name_key(voice.name) == voice_key(line)), None)
    # An exception may have moved the note from where its line has it.
    if note is None or note.replaces or not playing.start <= note.onset < playing.end:
        return None
    beat = note.onset - playing.start
    bar = bars.at(beat)
    return bar if bars.start(bar) == beat else None
