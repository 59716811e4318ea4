"""The notes of the model.

`LaidNote`s make up a voice's `Part` of one section, before that takes its place in the song.
`NoteIndex` finds the score's finished notes by where they, or their syllables, are written.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.score.columns import LazyNotes, SpanField
from descant.score.model import ChordChange, Note, Origin, Replaced, Voice
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import Fraction
from descant.source.grouping import grouped
from descant.source.text import Span

if TYPE_CHECKING:
    from descant.score.harmony import TuneNote

# Looking a member up in its enum is slow, and every note starts with this one.
_WRITTEN = Origin.WRITTEN
_SLURRED = Origin.SLURRED


class ExtraSyllable(NamedTuple):
    """A syllable after a `&`, which shares a note of the tune with that note's own."""

    syllable: syntax.Syllable
    words: Line
    # It opens a phrase, and so is sung before the note's own syllable.
    leads: bool


class SungSyllable(NamedTuple):
    """What a note sings of a word."""

    # The word's said_key, and which of its syllables this is.
    word: str
    number: int
    is_held: bool


class OptionSources(NamedTuple):
    """Where a note's options come from, which decides whether they last under other words."""

    # What it sang when it was given `phonemes` or a `language`.
    written_for: frozenset[SungSyllable] = frozenset()
    # Those that an exception states, which outrank all others.
    excepted: NoteOptions = NO_OPTIONS
    # That exception's line, and its `{…}` for this note.
    exception: tuple[Line, syntax.Options] | None = None
    # Its `language` was that of a word that it sings no more.
    lost_language: bool = False


class LaidNote:
    """A note as written: not yet transposed or swung. Copies share these, so clone to change."""

    __slots__ = (
        "cut_from",
        "doubtful",
        "end",
        "extras",
        "is_kept_hold",
        "is_lacked_pickup",
        "line",
        "onset",
        "options",
        "origin",
        "pitch",
        "replaces",
        "sources",
        "span",
        "syllable",
        "words",
    )

    def __init__(
        self,
        onset: Fraction,
        end: Fraction,
        pitch: Pitch | None,
        options: NoteOptions,
        span: Span,
        line: Line,
    ) -> None:
        self.onset = onset
        self.end = end
        # None for a `-` that holds on a note from before its run.
        self.pitch = pitch
        self.options = options
        self.span = span
        # The voice's line, even for a note that came from a phrase.
        self.line = line
        self.syllable: syntax.Syllable | None = None
        # The line on which the syllable is written.
        self.words: Line | None = None
        # Which of its facts an error nearby has put in doubt.
        self.doubtful = 0
        self.replaces: Replaced | None = None
        self.origin = _WRITTEN
        # In the order of the text. `cutting` gives each a note, whose `cut_from` is this one.
        self.extras: tuple[ExtraSyllable, ...] = ()
        self.cut_from: LaidNote | None = None
        # Its `_` is the source's, which a copy's new words pass over as they would a slur.
        self.is_kept_hold = False
        # It opens a copy whose new words have a `_` for it, where the source has a syllable.
        self.is_lacked_pickup = False
        self.sources: OptionSources | None = None

    def clone(self) -> "LaidNote":
        twin = LaidNote(self.onset, self.end, self.pitch, self.options, self.span, self.line)
        twin.syllable, twin.words, twin.doubtful = self.syllable, self.words, self.doubtful
        twin.replaces, twin.origin = self.replaces, self.origin
        twin.extras, twin.cut_from = self.extras, self.cut_from
        twin.is_kept_hold, twin.sources = self.is_kept_hold, self.sources
        twin.is_lacked_pickup = self.is_lacked_pickup
        return twin

    def ending_at(self, end: Fraction) -> "LaidNote":
        twin = self.clone()
        twin.end = end
        return twin

    def cut_short(self, end: Fraction) -> "LaidNote":
        """This note, if it ends by a beat, or else as much of it as comes before."""
        if self.end <= end:
            return self
        twin = self.ending_at(end)
        twin.options = self.options.cut_short(self.end - end)
        return twin

    def tied_to(self, tie: "LaidNote", end: Fraction) -> "LaidNote":
        """This note as a `-` holds it on to a beat, with the ornaments that end the `-`."""
        twin = self.ending_at(end)
        twin.options = self.options.held_on(tie.options, tie.end - tie.onset)
        return twin

    @property
    def takes_syllable(self) -> bool:
        """Whether words count it as a note. They count no tie and no slur."""
        return self.pitch is not None and self.origin is not _SLURRED

    @property
    def waits_for_words(self) -> bool:
        return self.syllable is None and self.takes_syllable

    @property
    def is_slur(self) -> bool:
        """Whether the words pass over it, unless a `&` takes it."""
        return self.origin is _SLURRED or self.is_kept_hold

    @property
    def is_later_piece(self) -> bool:
        """Whether `&` has cut it from a note that starts before it."""
        return self.cut_from is not None and self.onset != self.cut_from.onset

    @property
    def holds_vowel(self) -> bool:
        """Whether it goes on with the vowel before it, by a slur or a `_`."""
        if self.syllable is None:
            return self.origin is _SLURRED
        return self.syllable.kind is syntax.SyllableKind.VOWEL_ON

    @property
    def syllables(self) -> list[syntax.Syllable]:
        """Its own syllable and its extra ones, as they are sung."""
        before = [extra.syllable for extra in self.extras if extra.leads]
        after = [extra.syllable for extra in self.extras if not extra.leads]
        return [*before, *filter(None, [self.syllable]), *after]

    @property
    def syllable_span(self) -> Span | None:
        return self.words.span(self.syllable) if self.words and self.syllable else None


# Flags of LaidNote.doubtful: when it sounds, whether it is one note at all, and what it sings.
TIMING = 1
EXISTENCE = 2
WORDS = 4


# Each voice's notes in one playing.
NotesByVoice = Mapping[str, Sequence[LaidNote]]


class Miscount(NamedTuple):
    """Words with too many or too few syllables for one voice's notes."""

    voice: str
    language: str
    lines: Sequence[Line]
    notes: Sequence[LaidNote]
    # The notes among which those lie, with the slurs and ties.
    tune: Sequence[LaidNote]
    # The lines that are reported together, each with the notes that they were probably meant for.
    suspects: Sequence[tuple[Sequence[Line], Sequence[LaidNote]]]


def extent_of(notes: Sequence[LaidNote]) -> Span:
    """Where some notes of one line are written: all its body, if a phrase has the first or last."""
    span, body = notes[0].span.through(notes[-1].span), notes[0].line.body_span
    return span if body.start <= span.start and span.end <= body.end else body


def with_ties_joined(notes: Sequence[LaidNote]) -> list[LaidNote]:
    """Join each `-` that opens a `@bar` line to the note of another line that it lengthens."""
    joined: list[LaidNote] = []
    for note in notes:
        if note.pitch is None and joined and joined[-1].end == note.onset:
            joined[-1] = joined[-1].tied_to(note, note.end)
        else:
            joined.append(note)
    return joined


def starting_in(
    notes: Sequence[Any],
    start: Fraction | None,
    end: Fraction | None,
    onset: Callable[[Any], Fraction] = attrgetter("onset"),
) -> slice:
    """Find which of some ordered notes start between two beats. None leaves that side open."""
    first = 0 if start is None else bisect_left(notes, start, key=onset)
    return slice(first, len(notes) if end is None else bisect_left(notes, end, first, key=onset))


class Stretch(NamedTuple):
    """Some beats of a section. None is its start, before any pickup, or its end."""

    start: Fraction | None
    end: Fraction | None
    # At such an edge, a word belongs whole to the side on which it starts.
    starts_by_word: bool = False
    ends_by_word: bool = False


class Surroundings(NamedTuple):
    """The tune on either side of some copied bars, which shaped the harmony in them."""

    before: "tuple[TuneNote, ...]"
    # No rest comes between `before` and the first copied note.
    runs_in: bool
    after: "tuple[TuneNote, ...]"
    # The chords under the copy's pickup in its source, in the copy's beats.
    under_pickup: tuple[ChordChange, ...] = ()


class Window(NamedTuple):
    """The beats in which a voice follows another."""

    line: Line
    follow: syntax.Follow
    stretch: Stretch
    # The `lyrics:` lines that serve it, in place of its part's `own_words`, and the lines of
    # written notes that they serve too.
    words: tuple[Line, ...] = ()
    sharing_words: frozenset[Line] = frozenset()
    surroundings: Surroundings | None = None

    @property
    def start(self) -> Fraction | None:
        return self.stretch.start

    @property
    def end(self) -> Fraction | None:
        return self.stretch.end


class Pause(NamedTuple):
    """The beats under a fermata, and the note or rest that has it."""

    start: Fraction
    end: Fraction
    span: Span

    def moved(self, by: Fraction) -> "Pause":
        return Pause(self.start + by, self.end + by, self.span)

    def starts_in(self, start: Fraction | None, end: Fraction | None) -> bool:
        """Whether it starts between two beats. None leaves that side open."""
        return (start is None or start <= self.start) and (end is None or self.start < end)


class NextSound(NamedTuple):
    """What a voice sings after some notes. With no lyric, it is the end of the song."""

    onset: Fraction
    lyric: str | None = None

    @staticmethod
    def of(note: Note) -> "NextSound":
        return NextSound(note.onset, note.lyric)


class Part(NamedTuple):
    """What one voice has in one section: its notes, and the windows in which it follows."""

    notes: list[LaidNote]
    windows: tuple[Window, ...]
    # Where its last note or rest ends.
    end: Fraction
    end_known: bool
    last_line: Line
    # Words for the notes that it takes from another voice, in place of that voice's.
    own_words: tuple[Line, ...] = ()
    # Its rests that have a fermata.
    pauses: tuple[Pause, ...] = ()
    # The `own_words` that it had in the sections that this one copies, the latest first.
    earlier_words: tuple[tuple[Line, ...], ...] = ()


class LaidMark(NamedTuple):
    """A mark of dynamics, and the beat at which its own share of the line ends."""

    beat: Fraction
    mark: str
    span: Span
    end: Fraction


class Binding(NamedTuple):
    """`lyrics:` lines that count as one, and the notes of one voice that they are for."""

    voice: str
    # One for each of `counted_syllables`, if they fit.
    notes: Sequence[LaidNote]
    lines: tuple[Line, ...]
    # The syllables came out even with the notes.
    fits: bool
    # The notes are written above the lines, and neither copied nor taken from another voice.
    is_under_its_notes: bool
    # The copied notes that `@bar` lines replace. The lines may have words for those too.
    replaced: Sequence[LaidNote] = ()


class ExceptionEffect(NamedTuple):
    """What one `except` line does."""

    # Each note that it names and what becomes of it. None is a note that is added, or removed.
    changes: Sequence[tuple[LaidNote | None, LaidNote | None]]
    # The notes are no longer what the line says they are.
    is_stale: bool = False
    # The rests with a fermata among the notes that it adds.
    pauses: Sequence[Pause] = ()


class VoiceNote(NamedTuple):
    """A note of the score, and the voice that sings it."""

    voice: Voice
    note: Note


class NoteIndex:
    """The notes of some voices, by span. Each table is made when it is first needed."""

    def __init__(self, voices: Sequence[Voice]) -> None:
        self._voices = voices
        self._tables: dict[tuple[int, SpanField], dict[Span, list[Note]]] = {}

    def matching(self, field: SpanField, span: Span) -> Iterator[VoiceNote]:
        """The notes that have a span in one of their fields, voice by voice and in order."""
        for number, voice in enumerate(self._voices):
            if isinstance(voice.notes, LazyNotes):
                found = voice.notes.written_at(field, span)
            else:
                if (number, field) not in self._tables:
                    self._tables[number, field] = grouped(voice.notes, attrgetter(field))
                found = self._tables[number, field].get(span, [])
            yield from (VoiceNote(voice, note) for note in found)
