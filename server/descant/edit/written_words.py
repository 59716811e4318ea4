"""Tells the syllables that an edit brought from those that it kept, and guesses their language."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import nodes_of
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.lyrics import english
from descant.lyrics.guessing import written_language
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.romaji import split_romaji
from descant.lyrics.scripts import (
    ROMANISED_LANGUAGES,
    SIGNS,
    is_romanised,
    language_in_voice,
    language_of_latin,
    script_of,
)
from descant.score.model import NO_WORDS
from descant.source.grouping import grouped, rows_while

# So many Chinese characters with no kana among them are not Japanese.
_FEWEST_FOR_CHINESE = 8
_MOSTLY = 0.7
_FEWEST_FOR_A_SENTENCE = 3
_ENGLISH_MORAE = {
    "a",
    "be",
    "do",
    "go",
    "ha",
    "he",
    "hi",
    "i",
    "me",
    "no",
    "she",
    "so",
    "to",
    "we",
    "ya",
}


class WrittenSyllable(NamedTuple):
    """A syllable on a `lyrics:` line or on a note, whether or not it is sung."""

    line: Line
    node: Syllable

    @property
    def offset(self) -> int:
        return self.line.span(self.node).start


def written_syllables(analysis: Analysis) -> list[WrittenSyllable]:
    """All of a text's syllables in order, without `_` and `+`."""
    return [
        WrittenSyllable(line, node)
        for line in analysis.lines
        if isinstance(line.statement, syntax.Lyrics) or "=" in line.plain.text
        for node in nodes_of(line)
        if isinstance(node, Syllable) and not node.is_sign
    ]


def kept_syllables(
    old: Sequence[WrittenSyllable], new: Sequence[WrittenSyllable], *, within_lines: bool
) -> dict[int, int]:
    """For the index of each syllable that an edit kept, the index that it had.

    Unless the edit was `within_lines`, a line is kept whole or not at all: two lines in different
    languages may well start with the same letters.
    """
    old_rows, new_rows = _rows(old), _rows(new)
    blocks = matching_blocks(
        [tuple(old[at].node.text for at in row) for row in old_rows],
        [tuple(new[at].node.text for at in row) for row in new_rows],
    )

    def is_same(pair: tuple[int, int]) -> bool:
        return new[pair[0]].node.text == old[pair[1]].node.text

    kept: dict[int, int] = {}
    for first, stop, new_first, new_stop in blocks:
        had = [at for row in old_rows[first:stop] for at in row]
        has = [at for row in new_rows[new_first:new_stop] for at in row]
        head = list(takewhile(is_same, zip(has, had, strict=False)))
        if within_lines or len(head) == len(had) == len(has):
            rest = zip(has[len(head) :][::-1], had[len(head) :][::-1], strict=False)
            kept.update([*head, *takewhile(is_same, rest)])
    return kept


def matching_blocks(
    old: Sequence[object], new: Sequence[object]
) -> Iterator[tuple[int, int, int, int]]:
    """The ranges of two lists that stand for each other, alike or changed."""

    def shared(one: Sequence[object], other: Sequence[object]) -> int:
        return len(list(takewhile(bool, map(eq, one, other))))

    # An edit is in one place. Among lines that repeat, the matcher alone would look elsewhere.
    head = shared(old, new)
    tail = shared(old[head:][::-1], new[head:][::-1])
    old_stop, new_stop = len(old) - tail, len(new) - tail
    yield 0, head, 0, head
    for _, a, b, c, d in SequenceMatcher(
        None, old[head:old_stop], new[head:new_stop]
    ).get_opcodes():
        yield head + a, head + b, head + c, head + d
    yield old_stop, len(old), new_stop, len(new)


def _rows(syllables: Sequence[WrittenSyllable]) -> list[list[int]]:
    return list(grouped(range(len(syllables)), lambda at: syllables[at].line).values())


def languages_of_new(syllables: Mapping[int, WrittenSyllable], usual: str) -> dict[int, str]:
    """The language of each new syllable of one section, in which `usual` has been sung.

    Quoted text, breaths and `la` have none. Where the words don't clearly tell, `usual` stays.
    """
    worded = {
        at: each.node
        for at, each in syllables.items()
        if each.node.kind is not SyllableKind.QUOTED and each.node.text not in SIGNS
    }
    scripts = {at: script_of(node.text) for at, node in worded.items()}
    found = list(scripts.values())
    of_characters = "japanese" if "kana" in found else usual
    if usual == "japanese" and "kana" not in found and found.count("han") >= _FEWEST_FOR_CHINESE:
        of_characters = "mandarin"
    languages = {
        at: language_in_voice(script, of_characters)
        for at, script in scripts.items()
        if script != "latin"
    }
    latin = [at for at in worded if at not in languages]
    words = list(rows_while(latin, lambda word, at: worded[at].continues(worded[word[-1]])))
    lines = grouped(words, lambda word: syllables[word[0]].line).values()
    spelled = [[[worded[at].text for at in word] for word in line] for line in lines]
    for line, texts, language in zip(lines, spelled, _of_latin_lines(spelled, usual), strict=True):
        for word, parts in zip(line, texts, strict=True):
            languages |= dict.fromkeys(word, language_of_latin(" ".join(parts).split(), language))
    return languages


def _of_latin_lines(lines: Sequence[Sequence[Sequence[str]]], usual: str) -> Iterator[str]:
    """The language of each line, which is words in syllables. A short one goes with the others."""
    texts = [" ".join(map("".join, line)) for line in lines]
    of_all = written_language(" ".join(texts)) if texts else None
    for line, text in zip(lines, texts, strict=True):
        own = written_language(text)
        clear = next((guess.name for guess in (own, of_all) if guess and guess.is_clear), "")
        if usual in ROMANISED_LANGUAGES and _is_sung_as_romanised(line, usual, own.name):
            yield usual
        elif own.name != usual and clear in LANGUAGES:
            yield clear
        elif usual in ROMANISED_LANGUAGES or own.name == "english":
            yield "english" if _share_in_english(text) >= _MOSTLY else usual
        else:
            yield usual


def _share_in_english(text: str) -> float:
    words = text.split()
    return sum(map(english.is_word, words)) / len(words)


def _is_sung_as_romanised(words: Sequence[Sequence[str]], language: str, guessed: str) -> bool:
    """Whether the notes have one syllable of a language each. `take me home` has more morae."""

    def is_one_syllable(part: str) -> bool:
        if language == "japanese":
            return len(split_romaji(part) or ()) == 1
        return is_romanised([part], language)

    spelled = ["".join(word).lower() for word in words]
    if language == "japanese":
        # The dictionary has most morae, as names.
        morae = set(filter(is_one_syllable, spelled)) - _ENGLISH_MORAE
        if len(morae) > 1:
            return True
    is_sentence = len(words) >= _FEWEST_FOR_A_SENTENCE and guessed == "english"
    if is_sentence and all(map(english.is_word, spelled)):
        return False
    parts = [part for word in words for part in word if part.lower() != NO_WORDS]
    return sum(map(is_one_syllable, parts)) >= _MOSTLY * len(parts)
