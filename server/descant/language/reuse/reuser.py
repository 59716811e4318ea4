"""Analyses one text after another. Each result equals that of a fresh analysis."""

from functools import cache

from descant.language.parse.document import Document, Form, form_of, read_document
from descant.language.parse.syntax import Line
from descant.language.reuse.anchors import Places, anchored
from descant.language.reuse.memory import Memory
from descant.language.reuse.remembered_steps import RememberedSteps
from descant.language.unfold.song import SectionFrame, Unfolded, unfold
from descant.language.unfold.steps import Steps
from descant.score.model import ChordChange, Score
from descant.source.diagnostics import Report
from descant.source.limits import LimitExceeded
from descant.source.text import LineIndex


class Reuser:
    """Reads and unfolds each version of one document, with what it kept of the last."""

    def __init__(self) -> None:
        self._forms: dict[str, Form] = {}
        self._older_forms: dict[str, Form] = {}
        self._anchors: list[Line] = []
        self._memory = Memory()

    def read(self, index: LineIndex, report: Report) -> Document:
        self._older_forms, self._forms = self._forms, {}
        return read_document(index, report, self._form_of)

    def _form_of(self, typed: str) -> Form:
        form = self._forms[typed] = self._older_forms.get(typed) or form_of(typed)
        return form

    def unfold(self, document: Document, title: str, hints: bool) -> Unfolded:
        self._anchors = anchors = anchored(document.lines, self._anchors)
        self._memory.age()
        places = Places(document.lines, anchors)
        steps = RememberedSteps(anchors, self._memory, places)
        try:
            unfolded = unfold(document._replace(lines=anchors), title, hints, steps)
        except LimitExceeded:
            # Which limit is met first, and where, depends on the order of the work.
            return unfold(document, title, hints, Steps())
        return Unfolded(
            _placed(unfolded.score, places),
            [places.diagnostic(found) for found in unfolded.diagnostics],
            [(places.span(heading), codes) for heading, codes in unfolded.ignored],
            [_placed_frame(frame, places) for frame in unfolded.frames],
        )


def _placed_frame(frame: SectionFrame, places: Places) -> SectionFrame:
    if frame.reading.meter_span is None:
        return frame
    reading = frame.reading._replace(meter_span=places.span(frame.reading.meter_span))
    return frame._replace(reading=reading)


def _placed(score: Score, places: Places) -> Score:
    """The score with the text's own offsets. Notes get theirs only when they are asked for."""
    # Chords that repeat share their spans.
    placed = cache(places.span)
    voices = [
        voice._replace(
            span=placed(voice.span), singer_span=voice.singer_span and placed(voice.singer_span)
        )
        for voice in score.voices
    ]
    return score._replace(
        voices=voices,
        sections=[section._replace(span=placed(section.span)) for section in score.sections],
        chords=[
            ChordChange(onset, duration, chord, placed(span))
            for onset, duration, chord, span in score.chords
        ],
        audio=[audio._replace(span=placed(audio.span)) for audio in score.audio],
    )
