"""An analysed song, looked up by place. Each table is made when a request first needs it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from descant.band.styles import Catalogue
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.document import Document
from descant.language.parse.nodes import is_bar_line, is_pickup, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import READY_VOICES
from descant.language.unfold.laying import value_of
from descant.language.unfold.outlining import Outline, WrittenSection
from descant.language.unfold.scope import Reading
from descant.score.columns import LazyNotes, SpanField
from descant.score.model import ChordChange, Note, Section, Voice
from descant.score.time import Bars, Clock, Fraction
from descant.singers.catalogue import Singer
from descant.source.diagnostics import Report
from descant.source.text import Span

_OFFSET = attrgetter("offset")
_ONSET = attrgetter("onset")


class SectionView(NamedTuple):
    written: WrittenSection
    # What its text means, before any transposition.
    reading: Reading
    transposition: int
    # Empty for a section with nothing in it yet.
    playings: Sequence[Section]


class Sounding(NamedTuple):
    voice: Voice
    note: Note


class SongView:
    def __init__(
        self,
        analysis: Analysis,
        singers: Sequence[Singer] = (),
        styles: Callable[[], Catalogue] = Catalogue,
    ) -> None:
        self.styles = styles
        # One for each of the score's voices, if they have been cast.
        self.singers = singers
        self.analysis = analysis
        self.index = analysis.index
        self.lines = analysis.lines
        self.score = analysis.score
        self._sorted: dict[tuple[int, SpanField], list[Note]] = {}

    def line_at(self, offset: int) -> Line | None:
        """None on a blank line."""
        place = bisect_right(self.lines, offset, key=_OFFSET) - 1
        line = self.lines[place] if place >= 0 else None
        return line if line and offset <= line.end else None

    def lines_in(self, span: Span) -> Sequence[Line]:
        first = self.index.starts[self.index.locate(span.start)[0]]
        start = bisect_left(self.lines, first, key=_OFFSET)
        return self.lines[start : bisect_right(self.lines, span.end, key=_OFFSET)]

    def has_only_settings(self, span: Span) -> bool:
        statements = [line.statement for line in self.lines_in(span) if line.statement]
        return all(isinstance(statement, syntax.Setting) for statement in statements)

    def text_of(self, span: Span) -> str:
        return self.index.text[span.start : span.end]

    @cached_property
    def outline(self) -> Outline:
        ready = {name: name for name in READY_VOICES}
        return Outline(Document(list(self.lines), ready), Report())

    @cached_property
    def sections(self) -> list[SectionView]:
        """What stands before any heading, and then one for each heading."""
        playings: dict[Span, list[Section]] = {}
        for playing in self.score.sections:
            playings.setdefault(playing.span, []).append(playing)
        opening = self.outline.opening
        whole_song = value_of(opening.settings, "transpose", 0)
        in_force = Reading()
        views: dict[WrittenSection, SectionView] = {}
        for written in (opening, *self.outline.headed):
            source = views[written.source] if written.source else None
            shift = value_of(written.settings, "transpose") if written is not opening else 0
            copied_shift = source.transposition if source else whole_song
            played = playings.get(written.span, [])
            views[written] = SectionView(
                written,
                (source.reading if source else in_force).under(written.settings),
                copied_shift if shift is None else whole_song + shift,
                played,
            )
            in_force = in_force.under(written.settings)
            if played and (source is None or "meter" in written.settings):
                in_force = in_force.after(played[0].bars)
        return list(views.values())

    def section_at(self, offset: int) -> SectionView:
        """The section whose text holds an offset."""
        place = bisect_right(self.sections, offset, 1, key=lambda each: each.written.span.start)
        return self.sections[place - 1]

    def playing_of(self, note: Note) -> Section | None:
        """A pickup belongs to the section that it leads into."""
        playings = self.score.sections
        after = bisect_right(playings, note.onset, key=attrgetter("start"))
        place = after if self._is_pickup(note) else after - 1
        return playings[min(max(place, 0), len(playings) - 1)] if playings else None

    def _is_pickup(self, note: Note) -> bool:
        start = note.span_in_tune.start
        line = self.line_at(start)
        if line and isinstance(line.statement, syntax.Except):
            return line.statement.position.bar < 1
        items = tune_of(line) if line else ()
        if not (line and items and is_pickup(items[0])):
            return False
        bar_line = next(filter(is_bar_line, items), None)
        return bar_line is None or start < line.span(bar_line).start

    def chord_at(self, beat: Fraction) -> ChordChange | None:
        place = bisect_right(self.score.chords, beat, key=_ONSET) - 1
        change = self.score.chords[place] if place >= 0 else None
        return change if change and beat < change.onset + change.duration else None

    def notes_in(self, voice: Voice, playing: Section) -> Sequence[Note]:
        edges = []
        for beat in (playing.start, playing.end):
            place = bisect_left(voice.notes, beat, key=_ONSET)
            while place and self._leads_into(voice.notes[place - 1], beat):
                place -= 1
            edges.append(place)
        return voice.notes[edges[0] : edges[1]]

    def _leads_into(self, note: Note, downbeat: Fraction) -> bool:
        playing = self.playing_of(note)
        return playing is not None and playing.start >= downbeat

    def notes_written_at(self, span: Span) -> list[Sounding]:
        """Every time that a written note is sung, in copies and following voices too."""
        return self._in_order(self._matching("span", span), span)

    def notes_singing(self, syllable: Span) -> list[Sounding]:
        found = list(self._matching("lyric_span", syllable))
        return self._in_order(iter(found), found[0].note.span) if found else []

    def _in_order(self, found: Iterator[Sounding], span: Span) -> list[Sounding]:
        """The voice whose line the note is on goes before those that follow it."""
        line = self.line_at(span.start)
        named = getattr(line.statement, "voice", None) if line else None
        own = name_key(named.text) if named else ""
        follows = {voice.name: name_key(voice.name) != own for voice in self.score.voices}
        return sorted(found, key=lambda each: (follows[each.voice.name], each.note.onset))

    def _matching(self, place: SpanField, span: Span) -> Iterator[Sounding]:
        for number, voice in enumerate(self.score.voices):
            if isinstance(voice.notes, LazyNotes):
                found = voice.notes.written_at(place, span)
            else:
                key = attrgetter(place)
                if (number, place) not in self._sorted:
                    self._sorted[number, place] = sorted(filter(key, voice.notes), key=key)
                notes = self._sorted[number, place]
                found = notes[
                    bisect_left(notes, span, key=key) : bisect_right(notes, span, key=key)
                ]
            yield from (Sounding(voice, note) for note in found)

    @cached_property
    def bars(self) -> Bars:
        return self.score.bars()

    @cached_property
    def clock(self) -> Clock:
        return self.score.clock()
