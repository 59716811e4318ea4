"""What drafting needs to know of a song's text, sections with errors included."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import fmean

from descant.compose.idioms import family_of, role_of
from descant.language.analysis import Analysis
from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.document import Document
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.binding import Binder
from descant.language.unfold.laying import LaidSection, lay_sections, value_of
from descant.language.unfold.outlining import Outline, WrittenSection
from descant.language.unfold.scope import Work
from descant.language.unfold.voices import undeclared
from descant.lyrics.guessing import guess_language
from descant.score.model import PART_RANGES, Voice
from descant.singers.casting import cast
from descant.source import limits
from descant.source.diagnostics import Report
from descant.source.text import Span

_ANY_VOICE = (52, 84)


def lyric_lines(section: WrittenSection) -> list[Line]:
    return [
        line
        for line in section.lines
        if isinstance(line.statement, syntax.Lyrics) and not line.guessed and words_in(line)
    ]


def words_in(line: Line) -> str:
    return line.as_typed(*line.body)


def has_own_notes(section: WrittenSection) -> bool:
    return any(isinstance(line.statement, syntax.Notes) for line in section.lines)


def has_own_chords(section: WrittenSection) -> bool:
    return any(isinstance(line.statement, syntax.Chords) for line in section.lines)


def sung(section: LaidSection, voice: str) -> list[LaidNote]:
    part = section.parts.get(name_key(voice))
    return [note for note in part.notes if note.pitch] if part else []


class Survey:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        report, self.binder = Report(), Binder()
        self.outline = Outline(Document(list(analysis.lines), {}), report)
        items = limits.Allowance(limits.MAX_ITEMS, limits.TOO_MANY_ITEMS)
        work = Work(report, self.outline.phrases, items)
        self.sections = lay_sections(self.outline, work, self.binder)

    def index_of(self, written: WrittenSection | None) -> int | None:
        return next((at for at, each in enumerate(self.sections) if each.written is written), None)

    def voice(self, index: int) -> Voice:
        """The voice that the section's words name, or else the one with the song's tune."""
        voices = self.outline.voices
        lines = lyric_lines(self.sections[index].written)
        named = getattr(lines[0].statement, "voice", None) if lines else None
        singing = [key for each in self.sections for key in each.parts if sung(each, key)]
        name = (
            named.text if named else "lead" if "lead" in voices else [*singing, *voices, "lead"][0]
        )
        return voices.get(name_key(name), undeclared(name, Span(0, 0))).voice

    def language(self, voice: Voice) -> str:
        if voice.language:
            return voice.language
        lines = [line for each in self.sections for line in lyric_lines(each.written)]
        attached = re.findall(r"=([^\s(){}|]+)", self.analysis.index.text)
        return guess_language(" ".join([*map(words_in, lines), *attached]))

    def bpm(self, index: int) -> float:
        """The fastest that the section may go."""
        settings = [self.outline.opening.settings, *(each.settings for each in self.sections)]
        stated = [steps for each in settings[: index + 2] if (steps := value_of(each, "tempo"))]
        return max(max(step.bpm, step.ramp_to or 0) for step in stated[-1]) if stated else 120.0

    def compass(self, index: int, voice: Voice, singers: Mapping[str, str]) -> tuple[int, int]:
        """The notes that can be written, allowing for `transpose`."""
        singer = cast(voice._replace(language=self.language(voice)), singers)
        low, high = voice.range or PART_RANGES.get(voice.name.lower()) or singer.range or _ANY_VOICE
        shift: int = value_of(self.outline.opening.settings, "transpose", 0)
        if self.sections[index].written is not self.outline.opening:
            shift += value_of(self.sections[index].settings, "transpose", 0)
        return low - shift, max(high, low + 7) - shift

    def verse_height(self, voice: Voice, passed_over: Sequence[int]) -> int | None:
        """Where the verse would lie, going by the tunes that are written already."""
        heights = [
            note.pitch.midi - role_of(each.written.name).lift
            for at, each in enumerate(self.sections)
            if at not in passed_over and has_own_notes(each.written)
            for note in sung(each, voice.name)
            if note.pitch
        ]
        return round(fmean(heights)) if heights else None

    def room_before(self, index: int, voice: Voice) -> Fraction:
        """Beats of silence at the end of the section before."""
        if index == 0 or not (before := self.sections[index - 1]).length:
            return Fraction(0)
        notes = sung(before, voice.name)
        end = notes[-1].end if notes else 0
        return before.scope.bars.start(before.length) - end

    def model(self, index: int, voice: Voice) -> LaidSection | None:
        """The earlier section whose tune this one should have."""
        section = self.sections[index]
        source = self.index_of(section.written.source)
        family = family_of(section.written.name)
        kin = [each for each in self.sections[:index] if family_of(each.written.name) == family]
        reading = section.scope.reading
        for each in [self.sections[source]] if source is not None else kin:
            if each.scope.reading[:2] == reading[:2] and sung(each, voice.name):
                return each
        return None
