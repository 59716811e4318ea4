"""Reports too many or too few syllables, and offers to split words where that makes them fit."""

from collections.abc import Container, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from descant.language.japanese_checks import doubtful_words, has_bare_kanji, says_how
from descant.language.notes import LaidNote, extent_of
from descant.language.option_values import note_options
from descant.language.parse.nodes import counted_syllables, syllables_of
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.unfold.scope import Scope, UnevenWords
from descant.language.unfold.words.binding import bar_by_bar
from descant.lyrics import english, syllables
from descant.lyrics.phonemes import are_phonemes
from descant.lyrics.scripts import ROMANISED_LANGUAGES, is_romanised
from descant.score.model import Voice
from descant.source.diagnostics import Fix, Label, Report
from descant.source.grouping import grouped, rows_while
from descant.source.text import Edit
from descant.source.wording import count, listed, quoted

_MOST_TRIES = 2000
_MOST_HELD = 4


class _UnsplitWord(NamedTuple):
    line: Line
    word: Syllable
    counts: tuple[int, ...]
    language: str


def report_uneven_words(
    every: Sequence[UnevenWords],
    voices: Mapping[str, Voice],
    of_sections: Mapping[Scope, str | None],
    verbatim: Container[str],
) -> None:
    """Report each miscount.

    `of_sections` has the language that each section states, and `verbatim` the voices whose kanji
    need no readings.
    """

    def language_of(uneven: UnevenWords) -> str:
        return of_sections.get(uneven.scope) or voices[uneven.voice].language

    # One `lyrics:` line under a choir is one mistake, with every voice named.
    alike: dict[tuple[int, int], list[UnevenWords]] = {}
    for uneven in every:
        needs_readings = language_of(uneven) == "japanese" and uneven.voice not in verbatim
        if not uneven.is_excused and not (needs_readings and has_bare_kanji(uneven.lines)):
            alike.setdefault((uneven.lines[0].offset, len(uneven.notes)), []).append(uneven)
    for first, *others in alike.values():
        names = list(dict.fromkeys(voices[each.voice].name for each in (first, *others)))
        whose = f" in {listed(names)}" if len(voices) > 1 else ""
        for lines, notes in suspects(first):
            _report(first, lines, notes, whose, language_of(first))


def suspects(uneven: UnevenWords) -> list[tuple[Sequence[Line], Sequence[LaidNote]]]:
    """Pick the words to blame, with their notes: single lines, unless those break elsewhere."""
    whole = [(uneven.lines, uneven.notes)]
    if uneven.shares is None:
        return whole
    pairs = list(zip(uneven.lines, uneven.shares, strict=True))
    errors = [len(counted_syllables(line)) - len(share) for line, share in pairs]
    if min(errors) < -2 and max(errors) > 2:
        return whole
    return [([line], share) for (line, share), error in zip(pairs, errors, strict=True) if error]


def _report(
    uneven: UnevenWords, lines: Sequence[Line], notes: Sequence[LaidNote], whose: str, language: str
) -> None:
    """Report lines with too many or too few syllables, with advice and any fixes."""
    sung = counted_syllables(*lines)
    missing = len(notes) - len(sung)
    message = (
        f"{count(len(sung), 'syllable')} for {count(len(notes), 'note')}{whose}: "
        f"{abs(missing):,} too {'few' if missing > 0 else 'many'}."
    )
    by_line = grouped(notes, lambda note: note.line)
    related = [Label(extent_of(share), count(len(share), "note")) for share in by_line.values()]
    related += [
        Label(line.body_span, count(len(counted_syllables(line)), "syllable")) for line in lines[1:]
    ]

    fixes = _splits(lines, missing, language) if missing > 0 else []
    advice = bar_by_bar(uneven.scope, notes, sung)
    if missing > 0 and not fixes:
        advice.append("Each note takes one syllable; `_` carries a vowel on over the next note.")
    if missing < 0 and not uneven.is_under_its_notes:
        advice.append("`&` gives a syllable a note of its own, as in `in &the` or `May-&be`.")
    if missing > 0 and any(word.kind is SyllableKind.QUOTED and " " in word.text for word in sung):
        advice.append("What stands between quotes is sung on one note.")
    if missing < 0 and any("[" in line.plain.text or "{" in line.plain.text for line in lines):
        from descant.language.word_marks import miscount_by_brackets

        closings, forms = miscount_by_brackets(lines, -missing)
        fixes, advice = [*closings, *fixes], [*advice, *forms]
    if missing < 0 and any(word.kind is SyllableKind.MORA for word in sung):
        advice.append("`~` puts two morae on one note, as in `な~い` or `きっ~と`.")
    if any(syllable.is_extra for line in lines for syllable in syllables_of(line)):
        advice.append("A syllable after `&` brings its own note, so neither is counted.")
    if uneven.held:
        advice.append(
            f"The count leaves out {count(uneven.held, 'note')} on which the source holds a vowel."
        )
    if uneven.replaced:
        advice.append(
            f"The count leaves out {count(uneven.replaced, 'note')} that a `@bar` line replaces. "
            "Write words for all of those, or for none."
        )
    uneven.scope.report.add(
        "lyrics-count",
        message,
        lines[0].body_span,
        count(len(counted_syllables(lines[0])), "syllable"),
        related=related[:8],
        fixes=fixes,
        help=advice,
    )


def _unsplit_words(lines: Sequence[Line], language: str) -> list[_UnsplitWord]:
    """Find the words that are written whole, and could have several syllables."""
    placed = [
        (line, word)
        for line in lines
        for word in syllables_of(line)
        if word.kind is not SyllableKind.VOWEL_ON
    ]
    found = []
    for index, (line, word) in enumerate(placed):
        before = placed[index - 1][1] if index else None
        after = placed[index + 1][1] if index + 1 < len(placed) else None
        is_part = word.continues(before) or word.joins_next or (after and after.continues())
        if word.kind is SyllableKind.WORD and not is_part:
            own = language_of_word(line, word, language)
            counts = syllables.counts(word.text, own)
            if max(counts) > 1:
                found.append(_UnsplitWord(line, word, counts, own))
    return found


def language_of_word(line: Line, word: Syllable, language: str) -> str:
    """The language that a word's marks give it, or else that of its line."""
    marks = word.marks
    if marks and marks.options and (stated := note_options(line, marks.options, Report()).language):
        return stated
    said = marks.phonemes.text if marks and marks.phonemes else ""
    is_foreign = language in ROMANISED_LANGUAGES and not are_phonemes(said, language)
    return "english" if is_foreign and are_phonemes(said, "english") else language


def _splits(lines: Sequence[Line], missing: int, language: str) -> list[Fix]:
    """Make fixes that split words so as to gain the missing syllables."""
    words = _unsplit_words(lines, language)

    def fitting(choices: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        tries = islice(product(*choices), _MOST_TRIES)
        return [choice for choice in tries if sum(choice) - len(choice) == missing]

    # Every word in full is the one right answer. Leaving some whole is only a possibility.
    in_full = fitting([word.counts for word in words])
    usual = tuple(word.counts[0] for word in words)
    choices = in_full or fitting([tuple(dict.fromkeys((*word.counts, 1))) for word in words])
    sure = len(in_full) == 1 or usual in in_full
    doubtful = [word for word in words if _may_be_english(word)]
    splits = (_split(words, each, sure and not doubtful) for each in choices[: 1 if sure else 3])
    fixes = [fix for fix in splits if fix]
    return [*_as_english(words, doubtful, missing), *fixes] if doubtful else fixes


def _may_be_english(unsplit: _UnsplitWord) -> bool:
    """Whether a word that would be cut as romaji is English too, and stands where English might."""
    line, word, counts, language = unsplit
    if language != "japanese" or says_how(word) or not is_romanised([word.text], language):
        return False
    if not english.is_word(word.text):
        return False
    others = [each for each in syllables_of(line) if not each.is_sign]
    if any(each.kind is SyllableKind.MORA for each in others):
        return True
    words = rows_while(others, lambda row, each: each.continues(row[-1]))
    is_all_english = all(english.is_word("".join(at.text for at in each)) for each in words)
    return is_all_english and counts[0] not in english.syllable_counts(word.text)


def _as_english(
    words: Sequence[_UnsplitWord], doubtful: Sequence[_UnsplitWord], missing: int
) -> list[Fix]:
    """Make the fix that sings some words as English, and holds the last over any notes left."""
    marked = {(each.line, each.word) for each in doubtful}
    words = [
        each._replace(counts=english.syllable_counts(each.word.text), language="english")
        if (each.line, each.word) in marked
        else each
        for each in words
    ]
    left = missing - sum(each.counts[0] - 1 for each in words)
    if not 0 <= left <= _MOST_HELD or any(each.word.marks for each in doubtful):
        return []
    edits = []
    for each in words:
        text = _cut(each, each.counts[0])
        if (each.line, each.word) in marked:
            first, plus, rest = text.partition(" +")
            text = f"{first}{{language=english}}{plus}{rest}"
        if (each.line, each.word) == doubtful[-1][:2]:
            text += " _" * left
        edits.append(Edit(each.line.span(each.word), text))
    rewritten = {edit.span for edit in edits}
    for line in dict.fromkeys(each.line for each in doubtful):
        latin = [each for each in syllables_of(line) if each.kind is SyllableKind.WORD]
        for *parts, last in doubtful_words(latin):
            if not parts and not last.marks and line.span(last) not in rewritten:
                edits.append(Edit(line.span(last), f"{last.text}{{language=english}}"))
    edits.sort()
    named = listed([quoted(edit.text) for edit in edits[:12]])
    return [Fix(f"Sing English: {named}", tuple(edits), sure=False)]


def _cut(unsplit: _UnsplitWord, wanted: int) -> str:
    """A word's text for so many notes."""
    parts = syllables.parts_or_signs(unsplit.word.text, unsplit.language, wanted)
    return (" " if "+" in parts else "-").join(parts)


def _split(words: list[_UnsplitWord], counts: tuple[int, ...], sure: bool) -> Fix | None:
    edits = [
        Edit(each.line.span(each.word), _cut(each, wanted))
        for each, wanted in zip(words, counts, strict=True)
        if wanted > 1
    ]
    if not edits:
        return None
    split = listed([quoted(edit.text) for edit in edits[:12]])
    return Fix(f"Split {'them' if len(edits) > 1 else 'it'} as {split}", tuple(edits), sure)
