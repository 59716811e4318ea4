"""Splits words into syllables, where there are notes for them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from descant.edit.proof import proved, same_score
from descant.ide.refactor.offer import Place, Refactoring
from descant.ide.refactor.own_words import bindings_under_notes, room_for_syllables
from descant.ide.refactor.syllable_text import end_with_punctuation
from descant.language.parse import syntax
from descant.language.parse.nodes import SUNG, notes_of, syllables_of
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.lyrics import syllables
from descant.lyrics.romanisation import ROMANISED_LANGUAGES
from descant.score.model import Note, Score
from descant.source.text import Edit, Span
from descant.source.wording import quoted

_SELECTED = "Split the selected words into syllables"


class _Word(NamedTuple):
    line: Line
    syllable: Syllable
    # The `+` signs that carry it on.
    signs: list[Syllable]

    @property
    def span(self) -> Span:
        return self.line.between(self.syllable.start, [self.syllable, *self.signs][-1].end)


class _Split(NamedTuple):
    word: _Word
    parts: list[str]


def offers(place: Place) -> Iterator[Refactoring]:
    if len(place.lines) > 1:
        if any(_selected(place)):
            yield Refactoring(_SELECTED, "rewrite", lambda: _edits(place, list(_selected(place))))
        return
    found = _splits(place, place.lines[0])
    chosen = [split for split in found if place.touches(split.word.span)]
    if len(chosen) == 1:
        title = f"Split into {quoted('-'.join(chosen[0].parts))}"
        yield Refactoring(title, "rewrite", partial(_edits, place, chosen))
    elif chosen:
        yield Refactoring(_SELECTED, "rewrite", partial(_edits, place, chosen))
    if len(found) > len(chosen):
        title = "Split the words of this line into syllables"
        yield Refactoring(title, "rewrite", partial(_edits, place, found))


def _selected(place: Place) -> Iterator[_Split]:
    for line in place.lines:
        yield from (split for split in _splits(place, line) if place.touches(split.word.span))


def _whole_words(line: Line) -> list[_Word]:
    if type(line.statement) is syntax.Lyrics:
        written = syllables_of(line)
    else:
        written = [at.syllable for at in notes_of(line, *SUNG) if type(at.syllable) is Syllable]
    # Each word with its parts, or with the signs after it.
    words: list[list[Syllable]] = []
    for each in written:
        if each.kind is SyllableKind.VOWEL_ON:
            continue
        goes_on = each.joins_previous or each.kind is SyllableKind.NEXT_SYLLABLE
        if words and (goes_on or words[-1][-1].joins_next):
            words[-1].append(each)
        else:
            words.append([each])
    return [
        _Word(line, first, rest)
        for first, *rest in words
        if first.kind is SyllableKind.WORD and " " not in first.text
        if not first.joins_previous and not any(each.joins_next for each in (first, *rest))
        if all(each.kind is SyllableKind.NEXT_SYLLABLE for each in rest)
    ]


def _splits(place: Place, line: Line) -> list[_Split]:
    missing = _shortage(place, line)
    if not missing and "+" not in line.plain.text:
        return []
    words = _whole_words(line)
    language = _language(place.analysis.score, line)
    wanted = _counts_to_fill(place, [word for word in words if not word.signs], missing, language)
    # In these languages `+` is not the same as a second part.
    if language not in ROMANISED_LANGUAGES:
        wanted += [
            (word, len(word.signs) + 1)
            for word in words
            if 0 < len(word.signs) < max(syllables.counts(word.syllable.text, language))
        ]
    splits = []
    for word, count in wanted:
        parts = syllables.split(word.syllable.text, language, count) or []
        if len(parts) == count and all(any(map(str.isalpha, part)) for part in parts):
            splits.append(_Split(word, parts))
    return splits


def _language(score: Score, line: Line) -> str:
    """The language of the voice that sings a line."""
    languages = [voice.language for voice in score.voices]
    start, end = line.whole_span
    for voice in score.voices if len(set(languages)) > 1 else ():
        if any(note.lyric_span and start <= note.lyric_span.start < end for note in voice.notes):
            return voice.language
    return languages[0]


def _shortage(place: Place, line: Line) -> int:
    """How many more syllables the line has notes for."""
    if type(line.statement) is not syntax.Lyrics or place.analysis.ok:
        return 0
    if bindings := bindings_under_notes(place.analysis, line):
        return min(room_for_syllables(place.analysis, binding, line) for binding in bindings)
    return sum(edit.text.count("-") for edit in _fitting_edits(place, line))


def _fitting_edits(place: Place, line: Line) -> list[Edit]:
    """The line's share of the splits that are known to make the count come out even."""
    body = line.body_span
    return [
        edit
        for found in place.analysis.diagnostics
        if found.code == "lyrics-count" and found.fixes and found.fixes[0].sure
        for edit in found.fixes[0].edits
        if body.start <= edit.span.start < body.end
    ]


def _counts_to_fill(
    place: Place, words: Sequence[_Word], missing: int, language: str
) -> list[tuple[_Word, int]]:
    if not missing or not words:
        return []
    fitting = {edit.span: edit.text.count("-") + 1 for edit in _fitting_edits(place, words[0].line)}
    counts = [
        (word, fitting.get(word.span) or syllables.counts(word.syllable.text, language)[0])
        for word in words
    ]
    counts = [(word, count) for word, count in counts if 1 < count <= missing + 1]
    # With more syllables to be had than notes, which word to split is the writer's choice.
    if sum(count - 1 for _, count in counts) > missing:
        counts = [(word, count) for word, count in counts if place.touches(word.span)]
    return counts if sum(count - 1 for _, count in counts) <= missing else []


def _edits(place: Place, splits: Sequence[_Split]) -> list[Edit]:
    edits = [edit for split in splits for edit in _rewritten(*split)]
    adds_syllables = not all(split.word.signs for split in splits)
    as_intended = _same_tune if adds_syllables else same_score
    return proved(place.analysis, edits, "the words would be sung in another way", as_intended)


def _rewritten(word: _Word, parts: Sequence[str]) -> Iterator[Edit]:
    line, first, signs = word
    if not signs:
        yield Edit(line.span(first), "-".join(parts))
        return
    # In `hello, +` the comma goes to the end of the word.
    end = end_with_punctuation(line, first)
    texts = [f"{part}-" for part in parts[:-1]] + [parts[-1] + line.typed_between(first.end, end)]
    yield Edit(line.between(first.start, end), texts[0])
    for sign, text in zip(signs, texts[1:], strict=True):
        start = sign.start if line.plain.text[end : sign.start].strip() else end
        yield Edit(line.between(start, sign.end), text)
        end = sign.end


def _same_tune(before: Score, after: Score) -> bool:
    """The words move on to their own notes, which is the point; the music may not change."""

    def tune(score: Score) -> Score:
        voices = [
            voice._replace(notes=[_unworded(note) for note in voice.notes])
            for voice in score.voices
        ]
        return score._replace(voices=voices)

    return same_score(tune(before), tune(after))


def _unworded(note: Note) -> Note:
    return note._replace(lyric="", options=note.options._replace(language=None), lyric_span=None)
