"""How a voice is written in the whole song, which an excerpt may be too short to show."""

from functools import cached_property

from descant.language.analysis import Analysis
from descant.language.parse.syntax import SyllableKind
from descant.notate.typed import TypedSyllable, sung_by
from descant.score.columns import words_and_options
from descant.score.model import HOLD_VOWEL, Voice


class Manner:
    """What one voice's new notes take after."""

    def __init__(self, analysis: Analysis, voice: Voice) -> None:
        self._analysis = analysis
        self._notes = voice.notes
        self.language = voice.language

    @cached_property
    def hold(self) -> TypedSyllable | None:
        """The sign with which it first holds a vowel. None for a slur, or if it never does."""
        lyrics, _ = words_and_options(self._notes)
        span = self._notes[lyrics.index(HOLD_VOWEL)].lyric_span if HOLD_VOWEL in lyrics else None
        sign = self._analysis.text_of(span)[:1] if span else ""
        sung = sung_by(sign) or []
        return next(
            (TypedSyllable(at, sign) for at in sung if at.kind is SyllableKind.VOWEL_ON), None
        )
