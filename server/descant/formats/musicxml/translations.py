"""Tells a translation from a verse, and finds the language that the file states for its words.

It renumbers the `<lyric>` elements, so that every later step sees the verses as 1, 2 and so on.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.importing.input_file import InputFile
from descant.formats.musicxml.document import PartElement
from descant.formats.musicxml.printed import TRANSLATION, PrintedLyric, lyrics_under
from descant.lyrics.guessing import (
    OTHER_ALPHABET,
    UNNAMED,
    LanguageGuess,
    language_of_tag,
    written_language,
)
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import script_of
from descant.source.diagnostics import DescantError
from descant.source.wording import listed

_XML_LANG = "xml:lang"
_CHOICE = re.compile(r"(?i)\s*translation(?: ?([1-9]))?\s*")
# Fewer notes than this say too little of their language.
_SHORTEST_PASSAGE = 24
_CHARACTERS = "characters"


class StatedLanguage(NamedTuple):
    name: str = ""
    # It is only the whole file's default, which programs write unasked.
    is_default: bool = False


class _Word(NamedTuple):
    line: int
    element: Element
    lyric: PrintedLyric


class _WordedBars(NamedTuple):
    """Bars of one part that have the same lines of words."""

    words: list[_Word]
    # Of each line. Empty where it is in doubt.
    languages: dict[int, str]


def settle_translations(
    root: Element, parts: Sequence[PartElement], file: InputFile
) -> tuple[InputFile, StatedLanguage]:
    """Mark the lines that are not to be sung, and take the choice of one off the user's tracks."""
    choices = [found for each in file.tracks if (found := _CHOICE.fullmatch(each))]
    file = file._replace(tracks=[each for each in file.tracks if not _CHOICE.fullmatch(each)])
    stacked = [part for part in parts if _has_several_lines(part)]
    by_part = sorted(map(_passages, stacked), key=lambda own: -sum(len(p.words) for p in own))
    original, others = _languages(by_part)
    number = int(choices[-1][1] or 1) if choices else 0
    if number > len(others):
        raise DescantError(f"the score has {'no such' if others else 'no'} translation")
    if others:
        wanted = [original, *others][number]
        left_out = {
            line
            for passages in by_part
            for passage in passages
            for line in _keep(passage, wanted, original, by_part[0])
        }
        _report(sorted(left_out), others, number, file)
    return file, _stated(root, parts)


def _has_several_lines(part: PartElement) -> bool:
    notes = (note for measure in part.measures for note in measure.iterfind("note[lyric]"))
    return any(len(note.findall("lyric")) > 1 for note in notes)


def _passages(part: PartElement) -> list[_WordedBars]:
    runs: list[list[_Word]] = [[]]
    lines: set[int] = set()
    notes = 0
    for measure in part.measures:
        stacks = [list(lyrics_under(note)) for note in measure.iterfind("note[lyric]")]
        words = [_Word(*each) for stack in stacks for each in stack]
        own = {word.line for word in words}
        if words and own != lines and notes >= _SHORTEST_PASSAGE:
            runs.append([])
            notes = 0
        runs[-1] += words
        lines, notes = own or lines, notes + len(stacks)
    whole = _by_line(word for run in runs for word in run)
    overall = {line: _language(words, line == min(whole, key=abs)) for line, words in whole.items()}
    if len(runs) == 1:
        return [_WordedBars(runs[0], overall)]
    passages = []
    for run in runs:
        languages = {}
        for line, words in _by_line(run).items():
            local = _language(words, False) if len(words) >= _SHORTEST_PASSAGE // 2 else ""
            languages[line] = local if local in LANGUAGES else overall[line]
        passages.append(_WordedBars(run, languages))
    return passages


def _by_line(words: Iterable[_Word]) -> dict[int, list[_Word]]:
    lines: dict[int, list[_Word]] = {}
    for word in sorted(words, key=lambda word: (word.line < 0, abs(word.line))):
        lines.setdefault(word.line, []).append(word)
    return lines


def _language(words: Sequence[_Word], is_first: bool) -> str:
    """A line's language. The top line's may be a mere guess, but a translation's must be clear."""
    if words[0].line < 0:
        return TRANSLATION
    text = "".join(word.lyric.text + " " * (not word.lyric.joins_next) for word in words)
    # Kanji over their reading, or verses with and without kana, are one language.
    if 2 * sum(script_of(word.lyric.text) in ("han", "kana") for word in words) > len(words):
        return _CHARACTERS
    tagged = _tagged(word.element for word in words)
    guess = LanguageGuess(tagged, True) if tagged not in ("", "english") else written_language(text)
    if guess.is_lacking and guess.name != OTHER_ALPHABET:
        return guess.name if guess.is_clear or is_first else UNNAMED
    return guess.name if guess.is_clear or is_first else tagged


def _differs(language: str, original: str) -> bool:
    if language == TRANSLATION or original == TRANSLATION:
        return language != original
    if original in (_CHARACTERS, OTHER_ALPHABET, "korean"):
        return bool(language) and language != original
    # A dialect may look like any of the languages that the notation lacks.
    is_known = language in LANGUAGES or language in (_CHARACTERS, OTHER_ALPHABET)
    is_other = is_known or (original in LANGUAGES and language not in ("", UNNAMED))
    return bool(original) and language != original and is_other


def _languages(by_part: Sequence[Sequence[_WordedBars]]) -> tuple[str, list[str]]:
    """The language of the top line of words, and those of the translations under it."""
    lead = by_part[0] if by_part else []
    tops: Counter[str] = Counter()
    for passage in lead:
        if passage.languages:
            tops[next(iter(passage.languages.values()))] += len(passage.words)
    original = max(tops, key=tops.__getitem__, default="")
    others = (
        language
        for passage in lead
        for language in passage.languages.values()
        if _differs(language, original) and len(set(passage.languages.values())) > 1
    )
    return original, list(dict.fromkeys(others))


def _keep(
    passage: _WordedBars, wanted: str, original: str, lead: Sequence[_WordedBars]
) -> Iterator[int]:
    """Renumber a passage's lines in the wanted language as verses, and yield the others."""
    usual = {line: name for each in reversed(lead) for line, name in each.languages.items()}
    languages = {line: name or usual.get(line, "") for line, name in passage.languages.items()}
    if wanted == original:
        unsung = [line for line, name in languages.items() if _differs(name, original)]
    else:
        unsung = [line for line, name in languages.items() if name != wanted]
    if len(unsung) == len(languages):
        return
    yield from unsung
    for line, element, _ in passage.words:
        if line in unsung:
            element.attrib = {"number": f"{abs(line)}{TRANSLATION}"}
        elif line:
            verse = line - sum(0 < other < line for other in unsung) if line > 0 else -line
            element.attrib = {**element.attrib, "number": str(verse), "name": ""}


def _report(lines: Sequence[int], others: Sequence[str], chosen: int, file: InputFile) -> None:
    offered = [name.title() if name in LANGUAGES else "" for name in others]
    file.report.alternatives = file.report.alternatives._replace(translations=offered)
    if chosen:
        file.report.say("The translation is sung, and the other lines of words are left out.")
        return
    names = [name.title() for name in others if name in LANGUAGES]
    into = f" into {listed(names)}" if len(names) == len(others) else ""
    numbers = [str(line) for line in lines if line > 0]
    where = f" (line{'s' * (len(numbers) > 1)} {listed(numbers)} of the words)" if numbers else ""
    more = ', and `--track "translation 2"` the next' if len(others) > 1 else ""
    file.report.say(
        f"A translation{into} is left out{where}. `--track translation` sings it instead{more}."
    )


def _tagged(lyrics: Iterable[Element]) -> str:
    tags = Counter(text.get(_XML_LANG, "") for lyric in lyrics for text in lyric.iterfind("text"))
    del tags[""]
    return language_of_tag(max(tags, key=tags.__getitem__, default=""))


def _stated(root: Element, parts: Sequence[PartElement]) -> StatedLanguage:
    every = (lyric for part in parts for bar in part.measures for lyric in bar.iter("lyric"))
    if tagged := _tagged(each for each in every if TRANSLATION not in each.get("number", "")):
        return StatedLanguage(tagged, is_default=tagged == "english")
    default = root.find("defaults/lyric-language")
    return StatedLanguage(
        "" if default is None else language_of_tag(default.get(_XML_LANG, "")), True
    )
