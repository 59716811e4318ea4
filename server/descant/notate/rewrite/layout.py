"""A text as the core unfolds it, keeping what a score forgets: which line gives which note."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.document import read_document
from descant.language.parse.syntax import Line
from descant.language.unfold.binding import Binder, open_to_words
from descant.language.unfold.draft import Draft
from descant.language.unfold.following import Backing, Follower
from descant.language.unfold.outline import Outline
from descant.language.unfold.scope import Scope, Work
from descant.language.unfold.sections import LaidSection, lay_sections, value_of
from descant.notate.rewrite.tones import Tone
from descant.notate.typed import typed_syllable
from descant.score.model import ChordChange
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import Report
from descant.source.text import LineIndex


class Playing(NamedTuple):
    section: LaidSection
    start: Fraction
    end: Fraction
    transposition: int

    def bar_line(self, bar: int) -> Fraction:
        return self.start + self.section.scope.bars.start(bar)


class Binding(NamedTuple):
    """`lyrics:` lines that count as one, and the notes of one voice that sing them."""

    scope: Scope
    voice: str
    notes: Sequence[Draft]
    lines: tuple[Line, ...]
    # The copied notes that `@bar` lines replace. The lines may have words for those too.
    replaced: Sequence[Draft] = ()


class _RecordingBinder(Binder):
    def __init__(self) -> None:
        super().__init__()
        self.bindings: list[Binding] = []

    def bind(self, scope: Scope, voice: str, notes: Sequence[Draft], lines: Sequence[Line]) -> None:
        self.bindings.append(Binding(scope, voice, notes, tuple(lines)))
        super().bind(scope, voice, notes, lines)

    def rebind(
        self,
        scope: Scope,
        voice: str,
        copied: Sequence[Draft],
        replaced: set[int],
        lines: Sequence[Line],
        patches: Sequence[Draft],
    ) -> None:
        sung = [note for note in copied if note.pitch and id(note) not in replaced]
        dropped = [note for note in open_to_words(copied, replaced, lines) if id(note) in replaced]
        self.bindings.append(Binding(scope, voice, sung, tuple(lines), dropped))
        super().rebind(scope, voice, copied, replaced, lines, patches)


class Layout:
    """The text may be half edited, so it is told where it starts and what its chords are."""

    def __init__(self, text: str, start: Fraction, chords: Sequence[ChordChange]) -> None:
        report, binder = Report(), _RecordingBinder()
        self.index = LineIndex(text)
        document = read_document(self.index, report)
        self.lines = document.lines
        self.outline = outline = Outline(document, report)
        self.bindings = binder.bindings
        self.playings: list[Playing] = []
        # By each voice's name_key.
        self.tones: dict[str, list[Tone]] = {key: [] for key in outline.voices}
        # Each `-` that has nothing to hold, and is warned of.
        self.lost_ties: dict[str, list[Tone]] = {key: [] for key in outline.voices}

        allowance = limits.Allowance(limits.MAX_ITEMS, limits.TOO_MANY_ITEMS)
        voices = {key: declared.voice for key, declared in outline.voices.items()}
        everywhere = value_of(outline.opening.settings, "transpose", 0)
        for section in lay_sections(outline, Work(report, outline.phrases, allowance), binder):
            shift = everywhere + value_of(section.settings, "transpose", 0)
            for _ in range(section.written.times if section.length else 1):
                end = start + section.scope.bars.start(section.length)
                playing = Playing(section, start, end, shift)
                backing = Backing(chords, start, shift)
                follower = Follower(section.scope, section.parts, backing, voices, binder)
                for key in section.parts:
                    _play(follower.notes(key), playing, self.tones[key], self.lost_ties[key])
                self.playings += [playing] * (end > start)
                start = end

    @cached_property
    def written_notes(self) -> dict[int, tuple[Line, syntax.Note]]:
        """By where a draft's span starts."""
        return {
            line.span(note).start: (line, note)
            for line in self.lines
            if isinstance(line.statement, syntax.Notes | syntax.Phrase)
            for note in _notes_in(line.statement.items)
        }

    @cached_property
    def bound(self) -> set[Draft]:
        """The notes that take their words from a `lyrics:` line."""
        return {note for binding in self.bindings for note in binding.notes}


def _play(drafts: Sequence[Draft], playing: Playing, tones: list[Tone], lost: list[Tone]) -> None:
    for draft in drafts:
        onset, end = playing.start + draft.onset, playing.start + draft.end
        if draft.pitch:
            word = draft.words and draft.syllable and typed_syllable(draft.words, draft.syllable)
            pitch = draft.pitch.midi + playing.transposition
            tones.append(Tone(onset, end, pitch, draft.options, word or None, playing.start, draft))
        elif tones and tones[-1].end == onset:
            tones[-1] = tones[-1]._replace(end=end)
        elif not draft.doubtful:
            lost.append(Tone(onset, end, 0, draft.options, None, playing.start, None, held=True))


def _notes_in(items: Sequence[syntax.Item]) -> Iterator[syntax.Note]:
    for item in items:
        if isinstance(item, syntax.Note):
            yield item
        elif isinstance(item, syntax.Group):
            yield from _notes_in(item.items)
