"""What a text declares: its sections as written, its settings, its voices and its phrases."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from descant.language.parse import syntax
from descant.language.parse.bar_ranges import BarRange
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.score.model import Audio, Voice
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.pitch import Key
from descant.score.swing import STRAIGHT
from descant.score.time import COMMON_TIME, ONE, Fraction, Meter
from descant.source.text import Span

SONG_ONLY = frozenset(("title", "style", "kit", "tuning", "preset", "audio", "studio", "format"))
# Such a voice is the first track even if it is not declared, unless the other name is.
LEADS = frozenset(("lead", "melody"))


class Stated(NamedTuple):
    """A setting's value, and the line that states it."""

    # None if it could not be read, which has been reported.
    value: Any
    line: Line


def value_of(settings: Mapping[str, Stated], name: str, default: Any = None) -> Any:
    """The value of a setting, or the default if it is not stated or can't be read."""
    stated = settings.get(name)
    return default if stated is None or stated.value is None else stated.value


class Reading(NamedTuple):
    """The settings that decide what a section's text means."""

    key: Key = Key.of("C")
    # One a bar, and the last stays.
    meter: tuple[Meter, ...] = (COMMON_TIME,)
    unit: Fraction = ONE
    swing: Fraction = STRAIGHT
    states_swing: bool = False
    meter_span: Span | None = None
    # Settings that could not be read. Nothing that depends on them is checked.
    unknown: frozenset[str] = frozenset()

    @property
    def timing_known(self) -> bool:
        return not self.unknown & {"meter", "unit"}

    def under(self, settings: Mapping[str, Stated]) -> "Reading":
        """This reading, with what some settings change of it."""
        reading = self
        for name in ("key", "meter", "unit", "swing"):
            if name not in settings:
                continue
            value, line = settings[name]
            if value is None:
                reading = reading._replace(unknown=reading.unknown | {name})
                continue
            reading = reading._replace(**{name: value}, unknown=reading.unknown - {name})
            if name == "meter":
                reading = reading._replace(meter_span=line.body_span)
            elif name == "swing":
                reading = reading._replace(states_swing=True)
        return reading

    def after(self, bars: int) -> "Reading":
        """This reading, with its list of meters moved on by some bars."""
        return self._replace(meter=self.meter[bars:] or self.meter[-1:])

    def past(self, section: "WrittenSection", bars: int) -> "Reading":
        """What is in force after a section of some bars, if this was before it."""
        reading = self.under(section.settings)
        has_its_sources_meters = section.source and "meter" not in section.settings
        return reading if has_its_sources_meters else reading.after(bars)


class CopiedRange(NamedTuple):
    """The `@5-8` of `like Chorus@5-8`."""

    bars: BarRange
    span: Span

    @property
    def first_bar(self) -> int:
        """The source's bar, from 0, that is the copy's first. Beats before it are a pickup."""
        bar, beat, past_beat = self.bars.first
        return bar - (beat in (None, 1) and not past_beat)


class WrittenSection:
    """A heading and the lines under it, or what stands before the first heading."""

    def __init__(self, name: str, heading: Line | None) -> None:
        self.name = name
        self.heading = heading
        self.span = heading.whole_span if heading else Span(0, 0)
        self.times = 1
        # The section that it copies.
        self.source: WrittenSection | None = None
        # The latest section of the name after its `like`, if that is more than a plain repeat.
        self.namesake: WrittenSection | None = None
        # Which of its source's bars it copies, if not all.
        self.copied_range: CopiedRange | None = None
        # Perhaps a copy, but of what is not known; that has been reported.
        self.source_lost = False
        self.settings: dict[str, Stated] = {}
        # Its notes, words, chords and curves.
        self.lines: list[Line] = []
        # Its `except` lines, which no copy takes over.
        self.exceptions: list[Line] = []
        self.ignored: set[str] = set()

    @property
    def key(self) -> str:
        """The name_key of its name, which every spelling shares."""
        statement = self.heading and self.heading.statement
        return name_key(statement.name.text) if isinstance(statement, syntax.Heading) else ""

    def lines_of(self, *kinds: type) -> list[Line]:
        """Those of its `lines` that hold these kinds of statement."""
        return [line for line in self.lines if type(line.statement) in kinds]


class LyricRules(NamedTuple):
    """How a voice's `latin` and `verbatim` options have its lyrics read."""

    latin: str | None = None
    is_verbatim: bool = False


USUAL_RULES = LyricRules()


class DeclaredVoice(NamedTuple):
    """A voice as its `voice` line gives it, with the options that its notes start from."""

    # Still without notes or curves, and with "" for a language that is not stated.
    voice: Voice
    defaults: NoteOptions = NO_OPTIONS
    # None for a voice that sings without a `voice` line.
    line: Line | None = None
    rules: LyricRules = USUAL_RULES


def said_key(word: str) -> str:
    """The form in which a `say` line's word is found: without case, hyphens or held vowels."""
    return word.casefold().replace("-", "").replace("ー", "")


def said_phonemes(line: Line) -> syntax.Word:
    """The phonemes of a `say` line, without any quotes or brackets around them."""
    assert isinstance(line.statement, syntax.Saying)
    text, start, end = written = line.statement.phonemes
    is_enclosed = len(text) > 2 and text[0] + text[-1] in ('""', "[]")
    return syntax.Word(text[1:-1], start + 1, end - 1) if is_enclosed else written


def undeclared(name: str, span: Span) -> DeclaredVoice:
    return DeclaredVoice(Voice(name, name, "", (), {}, {}, span))


class Outline(NamedTuple):
    """All that a text declares, before any of it is unfolded."""

    # What stands before any heading: the song's settings, and perhaps a section with no name.
    opening: WrittenSection
    headed: Sequence[WrittenSection]
    # By name_key, in the order of their tracks: an undeclared lead, those declared, and then the
    # others as they first sing.
    voices: Mapping[str, DeclaredVoice]
    # Each phrase's line, by name_key.
    phrases: Mapping[str, Line]
    audio: Sequence[Audio]
    # Each `say` line, by the said_key of its word.
    sayings: Mapping[str, Line]

    @property
    def opens_with_music(self) -> bool:
        """Whether what stands before any heading is a section too."""
        return bool(self.opening.lines) or (not self.headed and "bars" in self.opening.settings)

    @property
    def sections(self) -> Sequence[WrittenSection]:
        """The sections that are played, in order."""
        return [self.opening, *self.headed] if self.opens_with_music else self.headed

    @property
    def has_exceptions(self) -> bool:
        return any(section.exceptions for section in self.sections)

    def phrase_for(self, line: Line, use: syntax.PhraseUse) -> Line | None:
        """The line that defines a `$name`, which must stand above the line that uses it."""
        found = self.phrases.get(name_key(use.name))
        return found if found and found.offset < line.offset else None
