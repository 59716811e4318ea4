"""Sorts a document's lines into the song's settings, voices, phrases and sections."""

import re

from descant.language.outline import (
    LEADS,
    SONG_ONLY,
    DeclaredVoice,
    Outline,
    Stated,
    WrittenSection,
    undeclared,
)
from descant.language.parse import syntax
from descant.language.parse.document import Document
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.settings import read_setting
from descant.language.unfold.voices import declare
from descant.score.model import Audio
from descant.source import limits
from descant.source.diagnostics import Label, Report, rewrite
from descant.source.wording import closest, did_you_mean, quoted

_SHAPING_SETTINGS = frozenset(("key", "tempo", "meter", "unit", "transpose", "swing"))
_TIMES_INSIDE = re.compile(r"(.*\S)\s+\(?(?:[x×] ?([0-9]+)|([0-9]+)[x×])\)?\s*", re.IGNORECASE)
_LIKE_INSIDE = re.compile(r"(.*\S)\s+\(?like\s+([^()]+)\)?\s*", re.IGNORECASE)
_LONGEST_NAME = 200
_WORDS_OR_CHORDS = (syntax.Lyrics, syntax.Chords)
_OF_A_VOICE = (syntax.Notes, syntax.Follow, syntax.Curve, syntax.Except)


def read_outline(document: Document, report: Report) -> Outline:
    found = _Outliner(document, report)
    outline = Outline(found.opening, found.headed, found.voices, found.phrases, found.audio)
    if not outline.opens_with_music:
        message = "An exception goes under the heading of the section that it changes."
        for line in outline.opening.exceptions:
            report.add("misplaced", message, line.whole_span)
    return outline


class _Outliner:
    def __init__(self, document: Document, report: Report) -> None:
        self._names = document.voices
        self._report = report
        self._first_named: dict[str, WrittenSection] = {}
        self.opening = WrittenSection("", None)
        self.headed: list[WrittenSection] = []
        self.audio: list[Audio] = []
        self.voices: dict[str, DeclaredVoice] = {}
        self.phrases: dict[str, Line] = {}

        for line in document.lines:
            if isinstance(line.statement, syntax.VoiceDeclaration):
                self._declare(line, line.statement)
            elif isinstance(line.statement, syntax.Phrase):
                self._define(line, line.statement)
        for line in document.lines:
            self._place(line)
        for section in (self.opening, *self.headed):
            self._warn_of_late_settings(section)

    def _define(self, line: Line, phrase: syntax.Phrase) -> None:
        first = self.phrases.setdefault(name_key(phrase.name.text), line)
        if first is not line:
            message = f"The phrase {quoted(phrase.name.text)} is defined twice."
            related = [Label(first.whole_span, "defined here first")]
            self._report.add("duplicate", message, line.span(phrase.name), related=related)

    def _declare(self, line: Line, declaration: syntax.VoiceDeclaration) -> None:
        key = name_key(declaration.voice.text)
        declared = declare(line, declaration, self._report)
        if key in self.voices:
            first = Label(self.voices[key].voice.span, "declared here first")
            message = f"The voice {quoted(declaration.voice.text)} is declared twice."
            self._report.add("duplicate", message, declared.voice.span, related=[first])
        else:
            self.voices[key] = declared

    def _place(self, line: Line) -> None:
        statement = line.statement
        section = self.headed[-1] if self.headed else self.opening
        if isinstance(statement, _WORDS_OR_CHORDS):
            section.lines.append(line)
        elif isinstance(statement, syntax.Heading):
            self.headed.append(self._start_section(line, statement))
        elif isinstance(statement, syntax.Setting):
            self._set(
                section, statement.name.text.lower(), read_setting(line, statement, self._report)
            )
        elif isinstance(statement, _OF_A_VOICE):
            key = name_key(statement.voice.text)
            if key not in self.voices:
                new = {key: undeclared(self._names.get(key, key), line.span(statement.voice))}
                leads = key in LEADS and LEADS.isdisjoint(self.voices)
                self.voices = new | self.voices if leads else self.voices | new
            is_exception = isinstance(statement, syntax.Except)
            (section.exceptions if is_exception else section.lines).append(line)

    def _start_section(self, line: Line, heading: syntax.Heading) -> WrittenSection:
        section = WrittenSection(line.as_typed(heading.name.start, heading.name.end), line)
        key = name_key(heading.name.text)
        if not key:
            self._report.add("bad-heading", "A section needs a name.", section.span)
        if meant := self._misplaced_bracket(line, heading):
            key, section.source = meant
        elif heading.like:
            section.source = self._source(line, heading.like)
        else:
            section.source = self._first_named.get(key)
        section.source_lost = section.source is None and (line.guessed or heading.like is not None)
        self._first_named.setdefault(key, section)

        if heading.times:
            digits = heading.times.text[1:].strip().lstrip("0")
            if len(digits) > 9 or int(digits or 0) > limits.MAX_BARS:
                raise limits.LimitExceeded(limits.TOO_MANY_BARS, line.span(heading.times))
            if not digits:
                message = "A section is played at least once."
                self._report.add("bad-heading", message, line.span(heading.times))
            section.times = int(digits or 1)
        return section

    def _misplaced_bracket(
        self, line: Line, heading: syntax.Heading
    ) -> tuple[str, WrittenSection | None] | None:
        """Report `[Chorus x2]`, which would be played once, and give its name and its source."""
        name = heading.name
        if heading.like or heading.times or len(name.text) > _LONGEST_NAME:
            return None
        if found := _TIMES_INSIDE.fullmatch(name.text):
            after, copied = f"x{found[2] or found[3]}", found[1]
        elif (found := _LIKE_INSIDE.fullmatch(name.text)) and (
            name_key(found[2]) in self._first_named
        ):
            after, copied = f"like {found[2].strip()}", found[2]
        else:
            return None
        ours = f"[{line.as_typed(name.start, name.start + found.end(1))}] {after}"
        message = f"{quoted(after)} goes after the bracket: {quoted(ours)}."
        span = line.whole_span
        self._report.add("bad-heading", message, span, fixes=[rewrite(span, ours)])
        return name_key(found[1]), self._first_named.get(name_key(copied))

    def _source(self, line: Line, like: syntax.Word) -> WrittenSection | None:
        key = name_key(like.text)
        found = self._first_named.get(key) or self._first_named.get(key.strip('[]"').strip())
        if found:
            return found
        meant = self._closest_section(like.text)
        span = line.span(like)
        message = f"No section above is named {quoted(like.text)}.{did_you_mean(meant)}"
        # `Verse 3` is as near to `Verse 1` as to `Verse 2`.
        sure = meant is not None and self._closest_section(like.text, but=meant) is None
        fixes = [rewrite(span, meant, sure=sure)] if meant else []
        self._report.add("unknown-section", message, span, fixes=fixes)
        return self._first_named[name_key(meant)] if meant and sure else None

    def _closest_section(self, name: str, but: str = "") -> str | None:
        names = [section.name for section in list(self._first_named.values())[:200]]
        return closest(name, [other for other in names if other != but])

    def _set(self, section: WrittenSection, name: str, stated: Stated) -> None:
        span = stated.line.whole_span
        if name in SONG_ONLY and section is not self.opening:
            message = f"`{name}:` is the whole song's, so it goes before the first heading."
            self._report.add("misplaced", message, span)
        elif name == "audio":
            self.audio += [stated.value] if stated.value else []
        elif name == "ignore":
            section.ignored.update(stated.value or ())
        elif name not in section.settings:
            section.settings[name] = stated
        elif section.settings[name].value != stated.value:
            first = Label(section.settings[name].line.whole_span, "set here first")
            advice = "To change it part-way, start a new section."
            message = f"`{name}:` is set twice."
            self._report.add(
                "duplicate",
                message,
                span,
                related=[first],
                help=[advice] if name in _SHAPING_SETTINGS else [],
            )

    def _warn_of_late_settings(self, section: WrittenSection) -> None:
        shaping = _SHAPING_SETTINGS & section.settings.keys()
        if not shaping:
            return
        tunes = [line.offset for line in section.lines_of(syntax.Notes)]
        for name in shaping:
            line = section.settings[name].line
            if tunes and tunes[0] < line.offset < tunes[-1]:
                message = (
                    f"`{name}:` holds from the start of its section, for the notes above it too."
                )
                advice = "To change it here, start a new section. Otherwise move it to the top."
                self._report.add("late-setting", message, line.whole_span, help=[advice])
