"""Fills in what a song's text leaves out: chords for every section, and a tune for bare words."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple
from zlib import crc32

from descant.compose.sections import SectionDrafter, SungLine, Taste, TooFewBars
from descant.compose.survey import (
    Survey,
    has_own_chords,
    has_own_notes,
    lyric_lines,
    sung,
    words_in,
)
from descant.compose.words import Syllable, as_notation, read_line
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.lyrics.scripts import language_of, script_of
from descant.lyrics.stress import Stress
from descant.score.model import NO_WORDS
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span, apply_edits
from descant.source.wording import count

DRAFTED = "# drafted"
# What a pickup can do to the section before any playing of its own.
_PICKUP_TROUBLE = ("overlap", "bad-pickup", "long-pickup", "no-breath")


class Part(NamedTuple):
    """Something that was drafted."""

    # Counted among the written sections, from 0.
    number: int
    section: str
    what: Literal["chords", "melody"]


class Failure(NamedTuple):
    number: int
    section: str
    field: Literal["bars", "lyrics"]
    reason: str
    # What was done in spite of it, if anything.
    instead: str = ""


class Drafted(NamedTuple):
    text: str
    parts: Sequence[Part]
    failures: Sequence[Failure]


def seed_of(text: str) -> int:
    """For a song that was given no seed: its own, and the same every time."""
    return crc32(text.encode(errors="replace")) % 100_000


def draft_song(text: str, taste: Taste, *, adapt: bool = False) -> Drafted:
    """With `adapt`, words that miss their notes are padded or cut, and in a copy they get a tune
    like the copied one."""
    drafted = _Song(text, taste, adapt).drafted()
    if _troubled(analyse(text), drafted.text):
        return _Song(text, taste._replace(pickups=False), adapt).drafted()
    return drafted


def melody_edits(survey: Survey, index: int, taste: Taste) -> list[Edit]:
    """A tune for one section's words, and chords if it has none."""
    text = survey.analysis.index.text
    keeps_chords = bool(survey.sections[index].chords)
    for pickups in (True, False):
        drafter = SectionDrafter(survey, index, taste._replace(pickups=pickups), keeps_chords)
        edits = _melody_edits(survey, index, drafter, *drafter.melody(()))
        if not _troubled(survey.analysis, apply_edits(text, edits)):
            break
    return edits


def _troubled(before: Analysis, after: str) -> bool:
    old = Counter(found.code for found in before.diagnostics)
    new = Counter(found.code for found in analyse(after).diagnostics) - old
    return any(code in new for code in _PICKUP_TROUBLE)


class _Song:
    def __init__(self, text: str, taste: Taste, adapt: bool) -> None:
        self._taste, self._adapt = taste, adapt
        self._survey = Survey(analyse(text))
        self._parts: list[Part] = []
        self._failures: list[Failure] = []

    def drafted(self) -> Drafted:
        for index in range(len(self._survey.sections)):
            name = self._survey.sections[index].written.name
            try:
                self._draft(index, name)
            except TooFewBars as problem:
                self._failures.append(Failure(index, name, "bars", str(problem)))
            except DescantError as problem:
                has_words = lyric_lines(self._survey.sections[index].written)
                field: Literal["bars", "lyrics"] = "lyrics" if has_words else "bars"
                self._failures.append(Failure(index, name, field, str(problem)))
        return Drafted(self._survey.analysis.index.text, self._parts, self._failures)

    def _apply(self, edits: Sequence[Edit]) -> None:
        if edits:
            self._survey = Survey(analyse(apply_edits(self._survey.analysis.index.text, edits)))

    def _is_ours(self, index: int, what: str) -> bool:
        """Whether what the section has by copying was drafted just now."""
        survey = self._survey
        has_own = has_own_chords if what == "chords" else has_own_notes
        owners = [layer for layer in survey.sections[index].layers if has_own(layer)]
        number = survey.index_of(owners[-1]) if owners else None
        return any(part.number == number and part.what == what for part in self._parts)

    def _draft(self, index: int, name: str) -> None:
        section = self._survey.sections[index]
        written = section.written
        if written.source_lost or section.scope.reading.unknown:
            return
        has_words = bool(lyric_lines(written))
        is_changed = has_words or has_own_notes(written) or "bars" in written.settings
        has_chart = any(map(has_own_chords, section.layers))
        keeps_chords = has_chart and not (is_changed and self._is_ours(index, "chords"))
        if keeps_chords and not section.length:
            return
        drafter = SectionDrafter(self._survey, index, self._taste, keeps_chords)
        needs_tune = has_words and not has_own_notes(written)
        if has_words and sung(section, drafter.voice.name) and not self._is_ours(index, "melody"):
            self._apply(_language_edits(self._survey, drafter))
            fits = self._fit_words(index, drafter.language)
            if self._adapt and not fits and not needs_tune:
                self._force_words(index, name, drafter.language)
            needs_tune = needs_tune and not fits and self._adapt
            drafter = SectionDrafter(self._survey, index, self._taste, keeps_chords)

        chords: list[str] = []
        if needs_tune:
            done = [part.number for part in self._parts if part.what == "melody"]
            chords, lines = drafter.melody(done)
            self._apply(_melody_edits(self._survey, index, drafter, chords, lines))
        elif not keeps_chords:
            chords = drafter.chords()
            self._apply([_chords_edit(self._survey, index, chords)])
        self._parts += [Part(index, name, "chords")] * bool(chords)
        self._parts += [Part(index, name, "melody")] * needs_tune

    def _misses(self, index: int) -> dict[tuple[Line, ...], int]:
        """The section's runs of words that miss their notes, and how many notes each has."""
        own = lyric_lines(self._survey.sections[index].written)
        found = self._survey.binder.miscounts
        return {tuple(m.lines): len(m.notes) for m in found if m.lines and m.lines[0] in own}

    def _fit_words(self, index: int, language: str) -> bool:
        """Splits plain words for notes that are there, if that makes them come out even."""
        edits: list[Edit] = []
        for lines, notes in self._misses(index).items():
            for elide in (True, False):
                read = [read_line(words_in(line), language, elide=elide) for line in lines]
                if sum(map(len, read)) == notes:
                    edits += map(_rewritten, lines, read)
                    break
        self._apply(edits)
        # The checker knows the words that can be sung with more syllables than usual.
        spans = [line.body_span for lines in self._misses(index) for line in lines]
        found = [d for d in self._survey.analysis.diagnostics if d.primary.span in spans]
        fixes = [fix for d in found if d.code == "lyrics-count" for fix in d.fixes if fix.sure]
        self._apply(list({edit for fix in fixes for edit in fix.edits}))
        return not self._misses(index)

    def _force_words(self, index: int, name: str, language: str) -> None:
        edits: list[Edit] = []
        for lines, notes in self._misses(index).items():
            read = [read_line(words_in(line), language) for line in lines]
            syllables = sum(map(len, read))
            left = notes
            for words in read:
                del words[left:]
                left -= len(words)
            read[-1] += [Syllable(f" {NO_WORDS}", Stress.FREE)] * left
            edits += map(_rewritten, lines, read)
            reason = f"there are {count(syllables, 'syllable')} for {count(notes, 'note')}"
            instead = f"`{NO_WORDS}` for the last {left}" if left else f"the first {notes}"
            self._failures.append(Failure(index, name, "lyrics", reason, instead))
        self._apply(edits)


def _rewritten(line: Line, words: Sequence[Syllable]) -> Edit:
    if not words:
        return Edit(line.whole_span, "")
    text = as_notation(words).rstrip("-")
    # The line may have been cut inside a kanji's reading.
    return Edit(line.body_span, text + ")" * (text.count("(") > text.count(")")))


def _melody_edits(
    survey: Survey,
    index: int,
    drafter: SectionDrafter,
    chords: Sequence[str],
    lines: Sequence[SungLine],
) -> list[Edit]:
    typed = lyric_lines(survey.sections[index].written)
    newline = survey.analysis.index.newline
    voice = drafter.voice.name
    width = max(len(voice) + 1, len("lyrics:"))
    edits = _language_edits(survey, drafter)
    for number, line in enumerate(typed):
        rows = []
        if number == 0:
            rows.append(f"{DRAFTED} {'chords and ' * bool(chords)}melody")
            rows += [f"{'chords:':{width}} {bars}" for bars in chords]
        for each in lines:
            if each.origin == number:
                rows.append(f"{voice + ':':{width}} {each.notes}")
                rows.append(f"{'lyrics:':{width}} {each.words}")
        edits.append(Edit(line.whole_span, (newline + _indentation(line)).join(rows)))
    return edits


def _chords_edit(survey: Survey, index: int, chords: Sequence[str]) -> Edit:
    written = survey.sections[index].written
    newline = survey.analysis.index.newline
    rows = [f"{DRAFTED} chords", *(f"chords: {bars}" for bars in chords)]
    if written.lines:
        first = written.lines[0]
        between = newline + _indentation(first)
        return Edit.insert(first.whole_span.start, between.join([*rows, ""]))
    last = max([written.span.end, *(each.line.offset for each in written.settings.values())])
    number = survey.analysis.index.locate(last)[0]
    return Edit.insert(survey.analysis.index.ends[number], newline.join(["", *rows]))


def _language_edits(survey: Survey, drafter: SectionDrafter) -> list[Edit]:
    """Spanish and romaji are sung as English unless the voice says otherwise."""
    voice, text = drafter.voice, survey.analysis.index
    words = "".join(
        words_in(line) for each in survey.sections for line in lyric_lines(each.written)
    )
    by_script = language_of(map(script_of, set(words)))
    if voice.language or drafter.language == by_script or by_script != "english":
        return []
    for line in survey.analysis.lines:
        declared = line.statement
        if isinstance(declared, syntax.VoiceDeclaration) and (
            name_key(declared.voice.text) == name_key(voice.name)
        ):
            colon = "" if ":" in line.plain.text[slice(*line.extent)] else ":"
            return [Edit.insert(line.whole_span.end, f"{colon} {drafter.language}")]
    declaration = f"voice {voice.name}: {drafter.language}"
    if settings := survey.outline.opening.settings:
        last = max(each.line.offset for each in settings.values())
        return [Edit.insert(text.ends[text.locate(last)[0]], text.newline + declaration)]
    return [Edit(Span(0, 0), declaration + text.newline)]


def _indentation(line: Line) -> str:
    return line.typed[: len(line.typed) - len(line.typed.lstrip())]
