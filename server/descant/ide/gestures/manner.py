"""How a voice is written in the whole song, which an excerpt may be too short to show."""

from functools import cached_property
from typing import NamedTuple

from descant.ide.gestures.ids import place_of
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import SoundKind, SyllableKind
from descant.notate.typed import TypedSyllable, sung_by
from descant.score.columns import words_and_options
from descant.score.model import BREATH, HOLD_VOWEL, NO_WORDS, Note, Voice
from descant.score.time import Fraction

# So many notes on either side of a new one are looked at, to find a syllable.
_NEAR = 8


class NoteManner(NamedTuple):
    """How a new note is written."""

    kind: SoundKind = SoundKind.PITCH
    # Its syllable stands after a `=`, and not on a `lyrics:` line.
    is_attached: bool = False
    # The lyric of the nearest note that has one. None in a voice with no words.
    lyric_beside: str | None = None


class Manner:
    """What one voice's new notes take after."""

    def __init__(self, analysis: Analysis, voice: Voice) -> None:
        self._analysis = analysis
        self._voice = voice
        self.language = voice.language
        self.is_verbatim = is_verbatim(analysis, voice.name)

    @cached_property
    def hold(self) -> TypedSyllable | None:
        """The sign with which it first holds a vowel. None for a slur, or if it never does."""
        notes = self._voice.notes
        lyrics, _ = words_and_options(notes)
        span = notes[lyrics.index(HOLD_VOWEL)].lyric_span if HOLD_VOWEL in lyrics else None
        sign = self._analysis.text_of(span)[:1] if span else ""
        held = (each for each in sung_by(sign) or () if each.kind is SyllableKind.VOWEL_ON)
        return next((TypedSyllable(each, sign) for each in held), None)

    def near(self, beat: Fraction) -> NoteManner:
        """The manner of its notes nearest to a beat. If it has none, another voice's pitches."""
        voices = (self._voice, *self._analysis.score.voices)
        if (voice := next((each for each in voices if each.notes), None)) is None:
            return NoteManner()
        place = place_of(voice, beat)
        notes = voice.notes[max(place - _NEAR, 0) : place + _NEAR]
        notes = sorted(notes, key=lambda note: max(note.onset - beat, beat - note.end))
        manner = NoteManner(self._kind_of(notes[0]))
        for note in notes if voice is self._voice else ():
            span = note.lyric_span_in_tune
            if span and note.lyric not in (BREATH, HOLD_VOWEL):
                line = self._analysis.line_at(span.start)
                is_attached = line is not None and type(line.statement) is not syntax.Lyrics
                return manner._replace(is_attached=is_attached, lyric_beside=note.lyric)
        return manner

    def _kind_of(self, note: Note) -> SoundKind:
        line = self._analysis.line_at(note.span.start)
        degrees = notes_of(line, SoundKind.DEGREE) if line else ()
        is_degree = line and any(line.span(item).start == note.span.start for item in degrees)
        return SoundKind.DEGREE if is_degree else SoundKind.PITCH


def is_verbatim(analysis: Analysis, voice: str) -> bool:
    declared = analysis.outline.voices.get(name_key(voice))
    return declared is not None and declared.rules.is_verbatim


def has_words(voice: Voice) -> bool:
    lyrics, _ = words_and_options(voice.notes)
    return not set(lyrics) <= {NO_WORDS, HOLD_VOWEL, BREATH}


def rest_sign(analysis: Analysis) -> str:
    """How a song writes its first rest: as `r` or `0`."""
    rests = ((line, rest) for line in analysis.lines for rest in notes_of(line, SoundKind.REST))
    return next((line.plain.text[rest.start] for line, rest in rests), "r")
