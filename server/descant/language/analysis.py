"""Analyses a text into its score, its diagnostics and its model. No text makes it raise."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING

from descant.language.notes import NoteIndex, VoiceNote
from descant.language.outline import Outline, WrittenSection
from descant.language.parse import syntax
from descant.language.parse.document import Document, read_document
from descant.language.parse.foreign_files import foreign_notice
from descant.language.parse.nodes import notes_of, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.costly_steps import CostlySteps
from descant.language.unfold.outlining import read_outline
from descant.language.unfold.phrases import Phrases
from descant.language.unfold.song import Unfolded, unfold
from descant.score.model import Note
from descant.score.time import Bars, Clock
from descant.source.diagnostics import DescantError, Diagnostic, Label, Report, has_errors, in_order
from descant.source.grouping import grouped
from descant.source.limits import LimitExceeded, refuse_if_too_long
from descant.source.text import LineIndex, Span

# A build asks nothing of the model, so it is imported only when a question is asked.
if TYPE_CHECKING:
    from descant.language.sections import AnalysedSection, CarriedNotes
    from descant.language.timing import TimedLine

_OFFSET = attrgetter("offset")
_OTHER_FILES = {
    "{\\rtf": "This is a rich-text (RTF) document. Save it as plain text.",
    '{"version"': "This is a Synthesizer V project, not a song in text.",
    "<?xml": "This is an XML document, not a song in text.",
}
# The diagnostics that `song_fixes` completes.
_NEED_THE_WHOLE_SONG = (
    "nothing-to-continue",
    "numbered-lyrics",
    "cut-tie",
    "bad-value",
    "key-and-transpose",
    "section-too-short",
    "sung-as-romaji",
    "idle-mark",
    "word-fragments",
    "whose-words",
    "which-section",
    "swing-in-threes",
    "no-words",
    "lyrics-count",
)
_EMPTY = Diagnostic(
    "empty-song",
    "There are no notes or chords to build.",
    Label(Span(0, 0)),
    help=("Start with a line such as `lead: C4 E4 G4 C5`.",),
)


class Analysis:
    """Answers every question about one text. Each table is made when it is first needed."""

    def __init__(
        self, index: LineIndex, document: Document, unfolded: Unfolded, well_formed: bool
    ) -> None:
        self._document = document
        self._unfolded = unfolded
        self.index = index
        # Every line that is not blank.
        self.lines: Sequence[Line] = document.lines
        # With errors, as much as could be made out: enough for an editor, and never to be built.
        self.score = unfolded.score
        self.diagnostics: Sequence[Diagnostic] = ()
        # Every line was read as it is written.
        self.well_formed = well_formed

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    @property
    def refusal(self) -> Diagnostic | None:
        """The error for which the text was refused whole, as past a limit or as no song."""
        codes = ("limit", "not-a-song", "wrong-encoding")
        return next((at for at in self.diagnostics if at.code in codes), None)

    def require_read(self) -> Analysis:
        """Raise DescantError if the text was refused whole."""
        if refusal := self.refusal:
            raise DescantError(refusal.message)
        return self

    def adding(self, more: Iterable[Diagnostic], ignore: Iterable[str] = ()) -> Analysis:
        """A copy with more diagnostics, less the warnings that are off or share an error's line."""
        every = [*self.diagnostics, *more]
        off = frozenset(ignore)
        faulty = {self._line_number(found) for found in every if found.severity == "error"}

        def wanted(found: Diagnostic) -> bool:
            return found.severity == "error" or not (
                found.code in off
                or self._line_number(found) in faulty
                or self.is_ignored(found.code, found.primary.span.start)
            )

        return self.with_diagnostics(in_order(filter(wanted, every)))

    def with_diagnostics(self, diagnostics: Sequence[Diagnostic]) -> Analysis:
        twin = copy(self)
        twin.diagnostics = diagnostics
        return twin

    def ignores(self, code: str, note: Note) -> bool:
        """Whether the section that sings a note, which may be a copy, turns a warning off."""
        playing = self.score.section_of(note)
        return playing is not None and self.is_ignored(code, playing.span.start)

    def is_ignored(self, code: str, offset: int) -> bool:
        """Whether the song, or the section that holds an offset, has a code under `ignore:`."""
        opening, headed = self.outline.opening, self.outline.headed
        place = bisect_right(headed, offset, key=attrgetter("span.start"))
        return code in opening.ignored or (place > 0 and code in headed[place - 1].ignored)

    def _line_number(self, diagnostic: Diagnostic) -> int:
        return self.index.locate(diagnostic.primary.span.start)[0]

    def text_of(self, span: Span) -> str:
        return self.index.text[span.start : span.end]

    def line_at(self, offset: int) -> Line | None:
        """The line that holds an offset. None on a blank line."""
        place = bisect_right(self.lines, offset, key=_OFFSET) - 1
        return self.lines[place] if place >= 0 and offset <= self.lines[place].end else None

    def lines_in(self, span: Span) -> Sequence[Line]:
        """The lines that a span touches."""
        first = bisect_left(self.lines, span.start, key=attrgetter("end"))
        return self.lines[first : bisect_right(self.lines, span.end, key=_OFFSET)]

    @cached_property
    def outline(self) -> Outline:
        return self._unfolded.outline or read_outline(self._document, Report())

    @cached_property
    def sections(self) -> Sequence[AnalysedSection]:
        """What stands before any heading, even if it holds no music, and then one a heading."""
        from descant.language.sections import AnalysedSection, WholeSong

        outline = self.outline
        phrases = Phrases(outline, Report())
        song = WholeSong(self.lines, self.index.newline, outline, phrases, self.score, self._notes)
        laid = {section.written: section for section in self._unfolded.laid}
        followed = grouped(self._unfolded.followed, itemgetter(0))
        next_headings = [*(section.heading for section in outline.headed), None]
        sections: dict[WrittenSection, AnalysedSection] = {}
        for written, following, frame in zip(
            (outline.opening, *outline.headed), next_headings, self._unfolded.frames, strict=True
        ):
            source = sections[written.source] if written.source else None
            parts = [each for _, each in followed.get(written, ())]
            sections[written] = AnalysedSection(
                song, written, following, frame, source, laid.get(written), parts
            )
        return list(sections.values())

    @property
    def played_sections(self) -> Sequence[AnalysedSection]:
        """`sections`, less an opening that holds only the song's settings."""
        return self.sections if self.outline.opens_with_music else self.sections[1:]

    @cached_property
    def carried_notes(self) -> CarriedNotes:
        """The notes that open a playing, on which a voice finishes a range of the one before."""
        if not any(type(at.statement) is syntax.Follow and at.statement.at for at in self.lines):
            return {}
        return self.sections[0].carried_notes(self.played_sections)

    def section_at(self, offset: int) -> AnalysedSection:
        """The section whose text holds an offset."""
        place = bisect_right(self.sections, offset, 1, key=_heading_offset)
        return self.sections[place - 1]

    def section_of(self, note: Note) -> AnalysedSection:
        """The section that sings a note, which for a copy is not the one that writes it."""
        playing = self.score.section_of(note)
        return self.section_at((playing or note).span.start)

    def with_copies(self, section: AnalysedSection) -> set[AnalysedSection]:
        """A section and those that copy it, through any copies between."""
        family = {section}
        for later in self.sections:
            if later.source in family:
                family.add(later)
        return family

    def sounded_in(self, section: AnalysedSection) -> Sequence[Line]:
        """A section's notes, chords and exceptions, with the lines it copies and its phrases."""
        return self._sounded[section.written]

    def sections_sounding(self, line: Line) -> Sequence[AnalysedSection]:
        """The sections that sound a line of notes or chords, or a phrase; the earliest first."""
        return self._sounders.get(line) or [self.section_at(line.offset)]

    @cached_property
    def _sounded(self) -> dict[WrittenSection, list[Line]]:
        from descant.language.sections import sounded_lines

        return sounded_lines(self.outline)

    @cached_property
    def _sounders(self) -> dict[Line, list[AnalysedSection]]:
        sounders: dict[Line, list[AnalysedSection]] = {}
        for section in self.sections:
            for line in self.sounded_in(section):
                sounders.setdefault(line, []).append(section)
        return sounders

    def timed(self, line: Line) -> TimedLine:
        """When each item of a voice's line sounds, in the section that writes it."""
        return self.section_at(line.offset).timed(line)

    def notes_written_at(self, span: Span) -> list[VoiceNote]:
        """Every time that a written note is sung, in copies and following voices too."""
        return self._writer_first(list(self._notes.matching("span", span)))

    def notes_singing(self, syllable: Span) -> list[VoiceNote]:
        """Every note that sings a written syllable."""
        return self._writer_first(list(self._notes.matching("lyric_span", syllable)))

    def _writer_first(self, found: list[VoiceNote]) -> list[VoiceNote]:
        """Sort notes by time, with the voice whose line has them before those that follow it."""
        line = self.line_at(found[0].note.span.start) if len(found) > 1 else None
        writer = line and voice_key(line)
        return sorted(found, key=lambda at: (name_key(at.voice.name) != writer, at.note.onset))

    @cached_property
    def _notes(self) -> NoteIndex:
        return NoteIndex(self.score.voices)

    @cached_property
    def written_notes(self) -> Mapping[int, tuple[Line, syntax.NoteItem]]:
        """Each note, rest and hold of the text, by the offset at which it starts."""
        return {line.span(at).start: (line, at) for line in self.lines for at in notes_of(line)}

    @cached_property
    def bars(self) -> Bars:
        return self.score.bars()

    @cached_property
    def clock(self) -> Clock:
        return self.score.clock()


def _heading_offset(section: AnalysedSection) -> int:
    assert section.written.heading
    return section.written.heading.offset


class AnalysisCache:
    """Keeps work from one analysis for the next. Use one for all versions of a document."""

    def __init__(self) -> None:
        from descant.language.reuse.reuser import Reuser

        self.reuser = Reuser()


def analyse(
    text: str, title: str = "untitled", *, hints: bool = False, cache: AnalysisCache | None = None
) -> Analysis:
    """Read and unfold a text.

    `title` serves if the song states none. `hints` asks the dictionaries for advice too.
    """
    index, writing = LineIndex(""), Report()
    try:
        refuse_if_too_long(text)
        index = LineIndex(text)
        for start, message in _OTHER_FILES.items():
            if text.startswith(start):
                writing.add("not-a-song", message, Span(0, len(start)))
                return _refused(index, title, writing)
        if notice := foreign_notice(text):
            return refusal("not-a-song", notice)
        if cache:
            document = cache.reuser.read(index, writing, _refuse_if_past_a_limit)
            unfolded = cache.reuser.unfold(document, title, hints)
        else:
            document = read_document(index, writing, check_opening=_refuse_if_past_a_limit)
            unfolded = unfold(document, title, hints, CostlySteps())
        if unfolded.with_sung_marks or _with_a_bracket_on_a_note(document.lines):
            document, unfolded = _with_brackets_sung(document, unfolded, title, hints)
    except LimitExceeded as limit:
        writing.add("limit", str(limit), limit.span)
        return _refused(index, title, writing)

    # A line that was guessed at has its error, and what follows from the guess is not reported.
    guessed = {index.locate(line.offset)[0] for line in document.lines if line.guessed}
    found = writing.diagnostics() + [
        diagnostic
        for diagnostic in unfolded.diagnostics
        if index.locate(diagnostic.primary.span.start)[0] not in guessed
    ]
    has_music = unfolded.score.sections or any(voice.notes for voice in unfolded.score.voices)
    if not has_music and not has_errors(found):
        found.append(_EMPTY)
    analysis = Analysis(index, document, unfolded, well_formed=not writing)
    if any(each.code in _NEED_THE_WHOLE_SONG for each in found):
        from descant.language.song_fixes import completed

        found = list(completed(analysis, found))
    return analysis.adding(found)


def _with_a_bracket_on_a_note(lines: Sequence[Line]) -> list[Line]:
    return [at for at in lines if "[" in at.plain.text and isinstance(at.statement, syntax.Tune)]


def _with_brackets_sung(
    document: Document, unfolded: Unfolded, title: str, hints: bool
) -> tuple[Document, Unfolded]:
    """Read as words the brackets that have notes to be sung on, and warn of them."""
    from descant.language import word_marks

    lines, report = list(document.lines), Report()
    for line in _with_a_bracket_on_a_note(lines):
        word_marks.warn_of_attached_symbols(line, report)
    if unfolded.with_sung_marks:
        for number in unfolded.with_sung_marks:
            word_marks.warn_of_sung_marks(lines[number], report)
            lines[number] = word_marks.with_marks_sung(lines[number])
        document = document._replace(lines=lines)
        unfolded = unfold(document, title, hints, CostlySteps())
    return document, unfolded._replace(diagnostics=[*unfolded.diagnostics, *report.diagnostics()])


def _refuse_if_past_a_limit(opening: str) -> None:
    """Unfold the first sections of a long text, so that the rest need not be read to refuse it."""
    unfold(read_document(LineIndex(opening), Report()), "", hints=False, steps=CostlySteps())


def refusal(code: str, message: str) -> Analysis:
    """An analysis that holds only one error, for a file whose text could not be had."""
    report = Report()
    report.add(code, message, Span(0, 0))
    return _refused(LineIndex(""), "untitled", report)


def _refused(index: LineIndex, title: str, report: Report) -> Analysis:
    nothing = Document([], {})
    unfolded = unfold(nothing, title, hints=False, steps=CostlySteps())
    unfolded = unfolded._replace(score=unfolded.score._replace(voices=()))
    return Analysis(index, nothing, unfolded, well_formed=False).adding(report.diagnostics())
