"""Finds a section by its name, and replaces, inserts and removes whole sections."""

from collections.abc import Callable

from descant.edit.lines import with_own_line_ends
from descant.language.analysis import Analysis, analyse
from descant.language.outline import said_key
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key, plain
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span
from descant.source.wording import closest, count, did_you_mean, listed, quoted


class WhichSection(DescantError):
    """A name does not pick one section. It carries a name, and an occurrence, that would."""

    def __init__(self, message: str, name: str | None, occurrence: int | None = None) -> None:
        super().__init__(message)
        self.name, self.occurrence = name, occurrence


def sections_named(analysis: Analysis, name: str) -> list[AnalysedSection]:
    """Those under a heading of this name, which may be given with its brackets."""
    key = name_key(plain(name).text).strip("[]")
    return [section for section in analysis.sections[1:] if section.written.key == key]


def name_and_time(analysis: Analysis, name: str) -> tuple[str, int | None]:
    """Split `Chorus#2`, the second time that a chorus is played, unless a section is so named."""
    stem, _, time = (part.strip() for part in name.strip("[] ").rpartition("#"))
    if stem and time.isdecimal() and len(time) < 9 and not sections_named(analysis, name):
        return stem.strip("[] "), int(time)
    return name, None


def occurrence_of(analysis: Analysis, section: AnalysedSection) -> int | None:
    """Which of the sections of its name it is, from 1. None if it is the only one."""
    namesakes = [each for each in analysis.sections if each.written.key == section.written.key]
    return namesakes.index(section) + 1 if len(namesakes) > 1 else None


def find_section(
    analysis: Analysis, name: str | None, occurrence: int | None = None
) -> AnalysedSection:
    """The section of a name, or with no name the song's opening. Raises DescantError.

    `occurrence` counts from 1, and is needed where a name heads several.
    """
    if not name:
        return analysis.sections[0]
    named = sections_named(analysis, name)
    if not named:
        names = list(dict.fromkeys(section.name for section in analysis.outline.headed))
        known = f" The sections are {listed([quoted(n) for n in names[:40]])}." if names else ""
        meant = closest(name, names)
        raise WhichSection(
            f"no section is named {quoted(name)}.{did_you_mean(meant)}{known}",
            meant or next(iter(names), None),
        )
    if (occurrence is None and len(named) > 1) or not 1 <= (occurrence or 1) <= len(named):
        raise WhichSection(
            f"{quoted(name)} heads {count(len(named), 'section')}. Send `occurrence`, from 1 to "
            f"{len(named)}; the later ones copy the first. The section {quoted(f'{name}#1')} is "
            "its first playing alone",
            name,
            1,
        )
    return named[(occurrence or 1) - 1]


def _heading_of(section: AnalysedSection) -> Line:
    if section.written.heading is None:
        raise DescantError("send the `section`'s name")
    return section.written.heading


def is_headed(new: Analysis) -> bool:
    """Whether a text's first statement is a heading."""
    first = next((line.statement for line in new.lines if not line.is_comment), None)
    return isinstance(first, syntax.Heading)


def _declared_by(line: Line) -> tuple[str, str | None] | None:
    """The phrase, the voice or the said word that a line declares, which serves the whole song."""
    if isinstance(line.statement, syntax.Saying):
        return "say", said_key(line.statement.word.text)
    if isinstance(line.statement, syntax.Phrase):
        return "phrase", name_key(line.statement.name.text)
    is_voice = isinstance(line.statement, syntax.VoiceDeclaration)
    return ("voice", voice_key(line)) if is_voice else None


def _comment_of(line: Line) -> str:
    comment = line.parsed.comment
    return line.as_typed(comment.start, len(line.plain.text)) if comment else ""


def replace_section(
    analysis: Analysis, section: AnalysedSection, text: str, is_outdated: Callable[[str], object]
) -> list[Edit]:
    """Give a section other text. The heading stays unless the text brings its own.

    Its comments stay, each on a line of its own, but for those that the change outdates. So do its
    phrases, `say` lines and `voice` lines, unless the text declares them again.
    """
    heading, newline = _heading_of(section), analysis.index.newline
    new = analyse(text).require_read()
    headed, declared = is_headed(new), set(map(_declared_by, new.lines))
    comments, kept = set(map(_comment_of, new.lines)), []
    for line in [heading, *section.body] if headed else section.body:
        if _declared_by(line) not in {None, *declared}:
            kept.append(line.typed)
        elif (comment := _comment_of(line)) not in comments and not is_outdated(comment):
            kept.append(comment)
    body = newline.join(filter(None, [*kept, with_own_line_ends(analysis, text)]))
    replaced = Span(heading.offset if headed else heading.end, section.extent.end)
    return [Edit(replaced, body if headed or not body else newline + body)]


def insert_section(
    analysis: Analysis, text: str, beside: AnalysedSection | None, before: bool
) -> list[Edit]:
    """Put a new section before or after another, or with none at the end."""
    if not is_headed(analyse(text).require_read()):
        raise DescantError("a new section's text starts with its heading, such as `[Bridge]`")
    gap, body = analysis.index.newline * 2, with_own_line_ends(analysis, text)
    if beside and before:
        return [Edit.insert(beside.extent.start, body + gap)]
    end = (beside or analysis.sections[-1]).extent.end
    return [Edit.insert(end, gap + body if end else body + analysis.index.newline)]


def remove_section(analysis: Analysis, section: AnalysedSection) -> list[Edit]:
    """Take out a section. `written_copies` sees to any that copy it.

    The comments above it stay, as do its phrases, its `say` lines and the lines of voices that
    sing elsewhere.
    """
    sections, heading = analysis.sections, _heading_of(section)
    elsewhere = set(analysis.lines).difference(section.body)
    needed = {("voice", voice_key(line)) for line in elsewhere}
    needed |= {("phrase", key) for key in analysis.outline.phrases}
    needed |= {("say", key) for key in analysis.outline.sayings}
    kept = [line.typed for line in section.body if _declared_by(line) in needed]
    newline = analysis.index.newline
    if section is not sections[-1]:
        following = sections[sections.index(section) + 1]
        rows = "".join(row + newline for row in kept)
        return [Edit(Span(heading.offset, following.extent.start), rows)]
    before = len(analysis.index.text[: heading.offset].rstrip())
    return [Edit(Span(before, section.extent.end), "".join(newline + row for row in kept))]
