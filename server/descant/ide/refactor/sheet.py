"""Which section each line is written in, and which sections sing it."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.document import Document
from descant.language.parse.nodes import flattened, stated_bar, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.outlining import Outline, WrittenSection
from descant.language.unfold.scope import Reading
from descant.score.model import Section
from descant.score.pitch import Key
from descant.score.time import Bars
from descant.source.diagnostics import Report
from descant.source.text import Span


class Sheet:
    """Everything is worked out on first use, as most places need little of it."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis

    @cached_property
    def outline(self) -> Outline:
        return Outline(Document(list(self.analysis.lines), {}), Report())

    @cached_property
    def sections(self) -> list[WrittenSection]:
        """In order, from what stands before the first heading, even if that holds no music."""
        return [self.outline.opening, *self.outline.headed]

    @cached_property
    def readings(self) -> dict[WrittenSection, Reading]:
        """Good for the key and the unit. The meter moves on with the bars: ask `bars`."""
        readings: dict[WrittenSection, Reading] = {}
        in_force = Reading()
        for section in self.sections:
            inherited = readings[section.source] if section.source else in_force
            readings[section] = inherited.under(section.settings)
            in_force = in_force.under(section.settings)
        return readings

    @cached_property
    def phrases(self) -> dict[str, Line]:
        return {
            name_key(line.statement.name.text): line
            for line in reversed(self.analysis.lines)
            if type(line.statement) is syntax.Phrase
        }

    def phrase(self, line: Line, use: syntax.PhraseUse) -> Line | None:
        found = self.phrases.get(name_key(use.name))
        return found if found and found.offset < line.offset else None

    def line_at(self, offset: int) -> Line:
        lines = self.analysis.lines
        return lines[max(bisect_right(lines, offset, key=lambda line: line.offset) - 1, 0)]

    def section_of(self, line: Line) -> WrittenSection:
        end = line.end
        return self.sections[bisect_right(self.sections, end, key=lambda at: at.span.start) - 1]

    def bars(self, section: WrittenSection) -> Bars | None:
        """Counted from the section's first downbeat. None if they can't be known."""
        played = self._played.get(section.span)
        if played is None or self.readings[section].unknown & {"meter", "unit"}:
            return None
        first, score = played.first_bar, self.analysis.score
        later = [(bar - first, at) for bar, at in score.meters if 0 < bar - first < played.bars]
        return Bars([(0, score.bars().meter(first)), *later])

    @cached_property
    def _played(self) -> dict[Span, Section]:
        return {section.span: section for section in self.analysis.score.sections}

    def with_copies(self, section: WrittenSection) -> set[WrittenSection]:
        family = {section}
        for later in self.sections:
            if later.source in family:
                family.add(later)
        return family

    def readers(self, line: Line) -> Sequence[WrittenSection]:
        """The sections that sound a line of notes or chords, or a phrase; the earliest first."""
        return self._readers.get(line) or [self.section_of(line)]

    def keys(self, line: Line) -> list[Key]:
        """The keys that a line is read in. None is known if one of them can't be read."""
        readings = [self.readings[section] for section in self.readers(line)]
        if any("key" in reading.unknown for reading in readings):
            return []
        return list(dict.fromkeys(reading.key for reading in readings))

    @cached_property
    def sounded(self) -> dict[WrittenSection, list[Line]]:
        """Each section's notes, chords and exceptions, with the lines it copies and its phrases."""
        parts: dict[WrittenSection, dict[str, list[Line]]] = {}
        sounded = {}
        for section in self.sections:
            own: dict[str, list[Line]] = {}
            for line in section.lines:
                if isinstance(line.statement, syntax.Notes | syntax.Follow):
                    own.setdefault(name_key(line.statement.voice.text), []).append(line)
                elif isinstance(line.statement, syntax.Chords):
                    own.setdefault("", []).append(line)
            merged = parts[section] = dict(parts[section.source]) if section.source else {}
            for name, lines in own.items():
                merged[name] = [*merged.get(name, []), *lines] if stated_bar(lines[0]) else lines
            tunes = [line for part in merged.values() for line in part]
            sounded[section] = self._with_phrases([*tunes, *section.exceptions])
        return sounded

    def _with_phrases(self, lines: list[Line]) -> list[Line]:
        seen = set(lines)
        for line in lines:
            for item in flattened(tune_of(line)) if "$" in line.plain.text else ():
                used = self.phrase(line, item) if type(item) is syntax.PhraseUse else None
                if used and used not in seen:
                    seen.add(used)
                    lines.append(used)
        return lines

    @cached_property
    def _readers(self) -> dict[Line, list[WrittenSection]]:
        readers: dict[Line, list[WrittenSection]] = {}
        for section, lines in self.sounded.items():
            for line in lines:
                readers.setdefault(line, []).append(section)
        return readers
