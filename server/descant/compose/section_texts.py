"""A song's text cut at its headings, so that editing a section costs only that section."""

from collections.abc import Iterable, Mapping
from itertools import pairwise

from descant.edit.settings import settings_of
from descant.language.analysis import Analysis, analyse
from descant.language.outline import Reading
from descant.language.parse import syntax
from descant.language.parse.vocabulary import READY_VOICES
from descant.language.sections import AnalysedSection
from descant.source.text import Edit, apply_edits


def lineage(section: AnalysedSection) -> list[AnalysedSection]:
    """What a section copies, what that one copies and so on, the oldest first, and then itself."""
    sections = [section]
    while source := sections[-1].source:
        sections.append(source)
    return sections[::-1]


class SectionTexts:
    """Takes the played sections of an analysis in order. `move_past` goes on to the next."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        text, sections = analysis.index.text, analysis.played_sections
        starts = [each.written.heading.offset if each.written.heading else 0 for each in sections]
        edges = [*starts, len(text)]
        self._top = text[: edges[0]]
        self._texts = {
            section: text[start:end]
            for section, (start, end) in zip(sections, pairwise(edges), strict=True)
        }
        self._in_force = analysis.sections[0].reading
        self._was_in_force: dict[AnalysedSection, Reading] = {}

    def text(self) -> str:
        return self._top + "".join(self._texts.values())

    def move_past(self, section: AnalysedSection, bars: int) -> None:
        """Go on, given how long the section has become."""
        self._was_in_force[section] = self._in_force
        self._in_force = self._in_force.past(section.written, bars)

    def excerpt(self, section: AnalysedSection, languages: Mapping[str, str]) -> Analysis:
        """A song of a section's lineage alone, which is read just as in the whole one.

        `languages` are those that voices will state, by their names.
        """
        song, sections = self._analysis, lineage(section)
        sung_in = {voice.name: voice.language for voice in song.score.voices} | {**languages}
        rows = [
            f"voice {declared.voice.name}: {sung_in[declared.voice.name]}"
            for key, declared in song.outline.voices.items()
            if declared.line or key in READY_VOICES
        ]
        sounded = {line for each in sections for line in song.sounded_in(each)}
        phrases = [line for line in sounded if isinstance(line.statement, syntax.Phrase)]
        rows += [line.typed for line in sorted(phrases, key=lambda line: line.offset)]
        if section.written.heading:
            reading = self._was_in_force.get(sections[0], self._in_force)
            changed = settings_of(reading).items() - settings_of(Reading()).items()
            rows += [f"{name}: {value}" for name, value in sorted(changed)]
        top = "".join(row + song.index.newline for row in ["", *rows])
        return analyse(top + "".join(map(self._texts.__getitem__, sections))).require_read()

    def edit(self, section: AnalysedSection, excerpt: Analysis, edits: Iterable[Edit]) -> None:
        """Make edits to the last section of an excerpt."""
        start = len(excerpt.index.text) - len(self._texts[section])
        self._texts[section] = apply_edits(excerpt.index.text, edits)[start:]
