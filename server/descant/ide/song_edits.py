"""Changes to a song by the names of its sections and settings, which leave the rest as typed."""

import re
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.parser import with_terminals
from descant.language.parse.plain_text import name_key, plain
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import OTHER_NAMES, SETTINGS
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span
from descant.source.wording import closest, count, did_you_mean, listed, quoted


class NotThere(DescantError):
    """The text to replace is not in the song."""


class Block(NamedTuple):
    """A section as written, or with no heading all that stands before the first."""

    heading: Line | None
    # Without the comments right above the next heading, which are that one's.
    lines: list[Line]
    # Where its own such comments start.
    start: int

    @property
    def name(self) -> str:
        statement = self.heading and self.heading.statement
        return statement.name.text.strip() if isinstance(statement, syntax.Heading) else ""

    @property
    def copies(self) -> str:
        """The key of the name that it would copy."""
        like = getattr(self.heading and self.heading.statement, "like", None)
        return name_key(like.text if like else self.name).strip('[]"')

    @property
    def end(self) -> int:
        last = self.lines[-1] if self.lines else self.heading
        return end_of(last) if last else 0


def end_of(line: Line) -> int:
    return line.offset + len(line.typed)


def blocks_of(analysis: Analysis) -> list[Block]:
    blocks = [Block(None, [], 0)]
    for line in analysis.lines:
        if not isinstance(line.statement, syntax.Heading):
            blocks[-1].lines.append(line)
            continue
        above, start = blocks[-1].lines, line.offset
        while (
            above
            and above[-1].statement is None
            and start - end_of(above[-1]) <= len(analysis.index.newline)
        ):
            start = above.pop().offset
        blocks.append(Block(line, [], start))
    return blocks


def find_section(analysis: Analysis, name: str | None, occurrence: int | None = None) -> Block:
    """With no name, what stands before the first heading."""
    opening, *sections = blocks_of(analysis)
    if not name:
        return opening
    named = [block for block in sections if name_key(block.name) == name_key(name).strip("[]")]
    if not named:
        names = list(dict.fromkeys(block.name for block in sections))
        known = f" The sections are {listed([quoted(n) for n in names[:40]])}." if names else ""
        meant = did_you_mean(closest(name, names))
        raise DescantError(f"no section is named {quoted(name)}.{meant}{known}")
    if (occurrence is None and named[1:]) or not 1 <= (occurrence or 1) <= len(named):
        raise DescantError(
            f"{quoted(name)} heads {count(len(named), 'section')}. Send `occurrence`, from 1 to "
            f"{len(named)}; the later ones copy the first"
        )
    return named[(occurrence or 1) - 1]


def typed_lines(analysis: Analysis, text: str) -> str:
    """New text with the song's own line ends."""
    return analysis.index.newline.join(re.split(r"\r\n?|\n", text.strip()))


def _is_headed(text: str) -> bool:
    lines = (plain(line).text.strip() for line in text.splitlines())
    return next((line for line in lines if line and line[0] != "#"), "").startswith("[")


def replace_section(analysis: Analysis, block: Block, text: str) -> list[Edit]:
    """The heading stays unless the text brings its own. Comments stay, each on its own line."""
    assert block.heading is not None
    newline, headed = analysis.index.newline, _is_headed(text)
    replaced = [block.heading] * headed + block.lines
    comments = [
        line.as_typed(comment.start, len(line.plain.text))
        for line in replaced
        if (comment := line.parsed.comment)
    ]
    kept = [comment for comment in comments if comment not in text]
    start = block.heading.offset if headed else end_of(block.heading)
    body = newline.join(filter(None, [*kept, typed_lines(analysis, text)]))
    return [Edit(Span(start, block.end), body if headed or not body else newline + body)]


def insert_section(analysis: Analysis, text: str, block: Block | None, before: bool) -> list[Edit]:
    """Beside a section, or with none at the end."""
    if not _is_headed(text):
        raise DescantError("a new section's text starts with its heading, such as `[Bridge]`")
    gap, body = analysis.index.newline * 2, typed_lines(analysis, text)
    if block and before:
        return [Edit.insert(block.start, body + gap)]
    end = (block or blocks_of(analysis)[-1]).end
    return [Edit.insert(end, gap + body if end else body + analysis.index.newline)]


def remove_section(analysis: Analysis, block: Block) -> list[Edit]:
    blocks = blocks_of(analysis)
    place = [each.heading for each in blocks].index(block.heading)
    key = name_key(block.name)
    is_first = all(name_key(each.name) != key for each in blocks[:place])
    if is_first and (copies := [each for each in blocks[place + 1 :] if each.copies == key]):
        names = listed([quoted(name) for name in dict.fromkeys(c.name for c in copies[:10])])
        raise DescantError(f"later sections copy this one: {names}. Remove or replace them first")
    assert block.heading is not None
    if place + 1 < len(blocks):
        return [Edit(Span(block.heading.offset, blocks[place + 1].start), "")]
    before = len(analysis.index.text[: block.heading.offset].rstrip())
    return [Edit(Span(before, block.end), "")]


def change_setting(analysis: Analysis, block: Block, name: str, value: str) -> list[Edit]:
    """An empty value removes the setting."""
    name, value = name.strip(" :").lower(), value.strip()
    if len(value.splitlines()) > 1:
        raise DescantError("a value is one line")
    if with_terminals("voice <NAME>").fullmatch(name):
        return _declare(analysis, name.removeprefix("voice "), value)
    if name not in SETTINGS:
        meant = OTHER_NAMES.get(name) or closest(name, SETTINGS)
        raise DescantError(
            f"{quoted(name)} is not a setting.{did_you_mean(meant)} "
            f"The settings are {listed([*SETTINGS, 'voice NAME'])}"
        )
    settings = [line for line in block.lines if isinstance(line.statement, syntax.Setting)]
    stated = [line for line in settings if line.plain.text.lstrip().lower().startswith(name)]
    if stated[1:]:
        raise DescantError(f"there are {len(stated)} `{name}:` lines. Replace the text of one")
    newline = analysis.index.newline
    if stated and value:
        return [Edit(stated[0].whole_span, f"{name}: {value}")]
    if stated:
        line = stated[0]
        whole = Span(line.offset, min(end_of(line) + len(newline), len(analysis.index.text)))
        return [Edit(line.whole_span if line.parsed.comment else whole, "")]
    if not value:
        raise DescantError(f"there is no `{name}:` line here to remove. Send a `value` to add one")
    anchor = settings[-1] if settings else block.heading
    if anchor is None:
        return [Edit.insert(0, f"{name}: {value}{newline}")]
    return [Edit.insert(end_of(anchor), f"{newline}{name}: {value}")]


def _declare(analysis: Analysis, voice: str, value: str) -> list[Edit]:
    last = None
    for line in analysis.lines:
        if isinstance(line.statement, syntax.VoiceDeclaration):
            if name_key(line.statement.voice.text) == name_key(voice):
                return [
                    Edit(line.whole_span, f"voice {line.statement.voice.text}: {value}".strip())
                ]
            last = line
    settings = [
        line for line in blocks_of(analysis)[0].lines if isinstance(line.statement, syntax.Setting)
    ]
    anchor, newline = last or (settings[-1] if settings else None), analysis.index.newline
    declaration = f"voice {voice}: {value}".strip()
    if anchor is None:
        return [Edit.insert(0, declaration + newline)]
    return [Edit.insert(end_of(anchor), newline + declaration)]


def replace_text(analysis: Analysis, within: Block | None, old: str, new: str) -> list[Edit]:
    """A run of spaces matches any other, since nobody remembers how a line was aligned."""
    text = analysis.index.text
    pattern = re.compile(r"\s+".join(map(re.escape, old.split())))
    start, end = (within.start, within.end) if within else (0, len(text))
    found = list(pattern.finditer(text, start, end)) if old.strip() else []
    if not found:
        raise NotThere(f"{quoted(old)} is not there. Read the song, and send its text exactly")
    if found[1:]:
        lines = dict.fromkeys(str(analysis.index.locate(each.start())[0] + 1) for each in found)
        raise DescantError(
            f"{quoted(old)} stands {len(found)} times, on lines {listed(list(lines)[:10])}. "
            "Send more of the text around it, or a `section`"
        )
    return [Edit(Span(*found[0].span()), typed_lines(analysis, new))]
