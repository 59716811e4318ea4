"""Finds a section by its name, and replaces, inserts and removes whole sections."""

from collections.abc import Callable

from descant.edit.lines import with_own_line_ends
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key, plain
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span
from descant.source.wording import closest, count, did_you_mean, listed, quoted


def sections_named(analysis: Analysis, name: str) -> list[AnalysedSection]:
    """Those under a heading of this name, which may be given with its brackets."""
    key = name_key(plain(name).text).strip("[]")
    return [section for section in analysis.sections[1:] if section.written.key == key]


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
        meant = did_you_mean(closest(name, names))
        raise DescantError(f"no section is named {quoted(name)}.{meant}{known}")
    if (occurrence is None and len(named) > 1) or not 1 <= (occurrence or 1) <= len(named):
        raise DescantError(
            f"{quoted(name)} heads {count(len(named), 'section')}. Send `occurrence`, from 1 to "
            f"{len(named)}; the later ones copy the first"
        )
    return named[(occurrence or 1) - 1]


def _is_headed(text: str) -> bool:
    lines = (plain(line).text.strip() for line in text.splitlines())
    return next((line for line in lines if line and line[0] != "#"), "").startswith("[")


def replace_section(
    analysis: Analysis, section: AnalysedSection, text: str, is_outdated: Callable[[str], object]
) -> list[Edit]:
    """Give a section other text. The heading stays unless the text brings its own.

    Its comments stay, each on a line of its own, but for those that the change outdates.
    """
    heading, newline, headed = section.written.heading, analysis.index.newline, _is_headed(text)
    assert heading is not None
    comments = [
        line.as_typed(comment.start, len(line.plain.text))
        for line in ([heading, *section.body] if headed else section.body)
        if (comment := line.parsed.comment)
    ]
    kept = [comment for comment in comments if comment not in text and not is_outdated(comment)]
    body = newline.join(filter(None, [*kept, with_own_line_ends(analysis, text)]))
    replaced = Span(heading.offset if headed else heading.end, section.extent.end)
    return [Edit(replaced, body if headed or not body else newline + body)]


def insert_section(
    analysis: Analysis, text: str, beside: AnalysedSection | None, before: bool
) -> list[Edit]:
    """Put a new section before or after another, or with none at the end."""
    if not _is_headed(text):
        raise DescantError("a new section's text starts with its heading, such as `[Bridge]`")
    gap, body = analysis.index.newline * 2, with_own_line_ends(analysis, text)
    if beside and before:
        return [Edit.insert(beside.extent.start, body + gap)]
    end = (beside or analysis.sections[-1]).extent.end
    return [Edit.insert(end, gap + body if end else body + analysis.index.newline)]


def remove_section(analysis: Analysis, section: AnalysedSection) -> list[Edit]:
    """Take out a section, but not the comments above it. One that others copy is refused."""
    sections, heading = analysis.sections, section.written.heading
    if copies := [each.written.name for each in sections if each.source is section]:
        names = listed([quoted(name) for name in dict.fromkeys(copies[:10])])
        raise DescantError(f"later sections copy this one: {names}. Remove or replace them first")
    assert heading is not None
    if section is not sections[-1]:
        following = sections[sections.index(section) + 1]
        return [Edit(Span(heading.offset, following.extent.start), "")]
    before = len(analysis.index.text[: heading.offset].rstrip())
    return [Edit(Span(before, section.extent.end), "")]
