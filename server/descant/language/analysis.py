"""Text in; a score and its diagnostics out. Never raises on a user's text."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.document import Document, read_document
from descant.language.parse.foreign_files import foreign_notice
from descant.language.parse.syntax import Line
from descant.language.unfold.outlining import Outline
from descant.language.unfold.song import unfold
from descant.language.unfold.steps import Steps
from descant.score.model import Band, Note, Score
from descant.score.time import ZERO, Meter, Tempo
from descant.source.diagnostics import Diagnostic, Report, has_errors, in_order
from descant.source.limits import LimitExceeded, refuse_if_too_long
from descant.source.text import LineIndex, Span

_OTHER_FILES = {
    "{\\rtf": "This is a rich-text (RTF) document. Save it as plain text.",
    '{"version"': "This is a Synthesizer V project, not a song in text.",
    "<?xml": "This is an XML document, not a song in text.",
}


class Analysis(NamedTuple):
    index: LineIndex  # type: ignore[assignment]  # hides tuple.index
    lines: Sequence[Line]
    # With errors, as much as could be made out: enough for an editor, and never to be built.
    score: Score
    diagnostics: Sequence[Diagnostic]
    # Every line was read as it is written.
    well_formed: bool
    # Where each stretch of text starts, and the warnings turned off in it.
    ignored: Sequence[tuple[int, frozenset[str]]] = ((0, frozenset()),)

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    def adding(self, more: Iterable[Diagnostic], ignore: Iterable[str] = ()) -> "Analysis":
        """With more diagnostics, less the warnings that are turned off or share an error's line."""
        every = [*self.diagnostics, *more]
        off = frozenset(ignore)
        starts = [start for start, _ in self.ignored]
        faulty = {self._line_of(found) for found in every if found.severity == "error"}

        def wanted(found: Diagnostic) -> bool:
            here = self.ignored[bisect_right(starts, found.primary.span.start) - 1][1]
            silenced = found.code in off or found.code in here or self._line_of(found) in faulty
            return found.severity == "error" or not silenced

        return self._replace(diagnostics=in_order(filter(wanted, every)))

    def ignores(self, code: str, note: Note) -> bool:
        """Whether the section that sings a note turns a warning off. A copy's text is elsewhere."""
        playings = self.score.sections
        place = bisect_right(playings, note.onset, key=lambda playing: playing.start) - 1
        place += self._is_pickup(note)
        if not 0 <= place < len(playings):
            return False
        heading = playings[place].span.start
        written = bisect_right(self.ignored, heading, key=lambda stretch: stretch[0]) - 1
        return code in self.ignored[written][1]

    def _is_pickup(self, note: Note) -> bool:
        start = note.span_in_tune.start
        place = bisect_right(self.lines, start, key=lambda line: line.offset) - 1
        line = self.lines[place]
        marks = [
            item
            for item in getattr(line.statement, "items", ())
            if isinstance(item, syntax.Mark) and line.span(item).start < start
        ]
        return bool(marks) and marks[-1].text == "..."

    def _line_of(self, diagnostic: Diagnostic) -> int:
        return self.index.locate(diagnostic.primary.span.start)[0]


class Unfolded(NamedTuple):
    score: Score
    diagnostics: Sequence[Diagnostic]
    # The song's opening and each heading, with the warnings turned off under it.
    ignored: Sequence[tuple[Span, frozenset[str]]]

    @staticmethod
    def of(document: Document, title: str, hints: bool, steps: Steps) -> "Unfolded":
        report = Report()
        outline = Outline(document, report)
        score = unfold(outline, title, hints, report, steps)
        everywhere = frozenset(outline.opening.ignored)
        ignored = [
            (section.span, everywhere | section.ignored)
            for section in (outline.opening, *outline.headed)
        ]
        return Unfolded(score, report.diagnostics(), ignored)


class Unfolder:
    """Does all the work afresh. `reuse.reuser.Reuser` keeps some from one text to the next."""

    def read(self, index: LineIndex, report: Report) -> Document:
        return read_document(index, report)

    def unfold(self, document: Document, title: str, hints: bool) -> Unfolded:
        return Unfolded.of(document, title, hints, Steps())


def analyse(
    text: str, title: str = "untitled", *, hints: bool = False, reuser: Unfolder | None = None
) -> Analysis:
    """`title` serves if the song states none. `hints` asks the dictionaries for advice too."""
    index = LineIndex("")
    writing, unfolder = Report(), reuser or Unfolder()
    try:
        refuse_if_too_long(text)
        index = LineIndex(text)
        for start, message in _OTHER_FILES.items():
            if text.startswith(start):
                writing.add("not-a-song", message, Span(0, len(start)))
                return _refused(index, title, writing)
        if notice := foreign_notice(text):
            return refusal("not-a-song", notice)
        document = unfolder.read(index, writing)
        score, meaning, ignored = unfolder.unfold(document, title, hints)
    except LimitExceeded as limit:
        writing.add("limit", str(limit), limit.span)
        return _refused(index, title, writing)

    guessed = {index.locate(line.offset)[0] for line in document.lines if line.guessed}
    found = writing.diagnostics() + [
        diagnostic
        for diagnostic in meaning
        if index.locate(diagnostic.primary.span.start)[0] not in guessed
    ]
    if (
        not score.sections
        and not any(voice.notes for voice in score.voices)
        and not has_errors(found)
    ):
        empty = Report()
        empty.add(
            "empty-song",
            "There are no notes or chords to build.",
            Span(0, 0),
            help=["Start with a line such as `lead: C4 E4 G4 C5`."],
        )
        found += empty.diagnostics()

    stretches = [(heading.start, codes) for heading, codes in ignored]
    return Analysis(index, document.lines, score, [], not writing, stretches).adding(found)


def refusal(code: str, message: str) -> Analysis:
    """For a file whose text could not be had."""
    report = Report()
    report.add(code, message, Span(0, 0))
    return _refused(LineIndex(""), "untitled", report)


def _refused(index: LineIndex, title: str, report: Report) -> Analysis:
    nothing = Score(title, (), (), (), [Tempo(ZERO, 120.0)], [(0, Meter(4, 4))], Band(), ())
    return Analysis(index, (), nothing, report.diagnostics(), well_formed=False)
