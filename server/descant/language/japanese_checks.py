"""Checks Japanese lyrics: kanji without readings, particles, and English that reads as romaji."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby

from descant.language.parse.nodes import syllables_of
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line, Lyrics, Syllable, SyllableKind
from descant.lyrics import english, japanese
from descant.lyrics.romaji import split_romaji
from descant.lyrics.scripts import SIGNS, is_romanised, script_of
from descant.source.diagnostics import Fix, Report, rewrite
from descant.source.grouping import rows_while
from descant.source.text import Edit
from descant.source.wording import listed, quoted

_INSTALL = "With Descant's `japanese` extra installed, `descant check --fix` writes the readings."
# The dictionary has most single morae as names, so these are listed.
_SHORT_ENGLISH = "i a me we he she be to do go no so in on an can man men run sun fun ten when win"
_IN_ENGLISH = "{language=english}"
_ADVICE = f"Put `{_IN_ENGLISH}` after each English word, or `language: english` under the heading."
# How each is spelled and said in romaji, and the katakana that keeps it as spelled.
_PARTICLE_SOUNDS = {"は": ("ha", "wa", "ハ"), "へ": ("he", "e", "ヘ")}


def _is_kanji(syllable: Syllable) -> bool:
    return syllable.kind is not SyllableKind.QUOTED and any(
        script_of(char) == "han" for char in syllable.text
    )


def has_bare_kanji(lines: Iterable[Line]) -> bool:
    return any(_is_kanji(syllable) for line in lines for syllable in syllables_of(line))


def check_japanese(
    line: Line, syllables: Collection[Syllable], hints: bool, report: Report
) -> None:
    """Check those syllables of a line that are sung in Japanese. `hints` asks about particles."""
    if bare := [syllable for syllable in syllables if _is_kanji(syllable)]:
        _report_kanji(line, bare, report)
    elif hints and any(
        word.text in "はへ" and word.kind is SyllableKind.MORA for word in syllables
    ):
        _hint_at_particles(line, report)
    _warn_of_english(line, syllables, report)


def _report_kanji(line: Line, syllables: Sequence[Syllable], report: Report) -> None:
    """Report one error for each row of kanji among a line's syllables."""
    from descant.language.misplaced_readings import misplaced_reading

    text = line.plain.text
    columns = {
        column
        for syllable in syllables
        for column in range(syllable.start, syllable.end)
        if script_of(text[column]) == "han"
    }
    readings = _in_context(line, japanese.kanji_readings)
    for start in sorted(column for column in columns if column - 1 not in columns):
        end = start
        while end in columns:
            end += 1
        inside = [reading for reading in readings if start <= reading.start < end]
        fixes, example = [], "空(そら)"
        if text[start - 1].isdecimal():
            # The reading must cover the number, which the dictionary can't read.
            example = "1人(ひとり)"
        elif moved := misplaced_reading(line, start, readings):
            fixes = [moved]
        elif sum(reading.end - reading.start for reading in inside) == end - start:
            kana = "".join(reading.kana for reading in inside)
            fixes = _reading_fixes(line, japanese.KanaReading(start, end, kana))
        report.add(
            "kanji-reading",
            f"{quoted(text[start:end])} needs its reading in kana, as in `{example}`.",
            line.between(start, end),
            fixes=fixes,
            help=[] if japanese.has_dictionary() else _without_dictionary(),
        )


def _without_dictionary() -> list[str]:
    from descant.source import extras

    extras.report(extras.Missing("japanese"))
    return [_INSTALL]


def _reading_fixes(line: Line, likeliest: japanese.KanaReading) -> list[Fix]:
    """A fix for each likely reading of a row of kanji. No dictionary knows which is sung."""
    start, end, first = likeliest
    text, place = line.plain.text, line.between(start, end).end
    return [
        Fix(
            f"Read it as `{text[start:end]}({kana})`",
            (Edit.insert(place, f"({kana})"),),
            sure=False,
            is_guess=kana == first,
        )
        for kana in (first, *japanese.other_readings(text, likeliest))
    ]


def _hint_at_particles(line: Line, report: Report) -> None:
    from descant.lyrics.particles import plain_particles

    find = japanese.particles if japanese.has_dictionary() else plain_particles
    for start, end, sound in _in_context(line, find):
        if line.plain.text.startswith((f"({sound})", "[", "{phonemes="), end):
            continue
        span, particle = line.between(start, end), line.plain.text[start:end]
        spelled, said, katakana = _PARTICLE_SOUNDS[particle]
        message = f"The particle `{particle}` will be sung as `{spelled}`, not `{said}`."
        advice = f"Write `{particle}({sound})`. If it is no particle, write `{katakana}`."
        is_quoted = line.plain.text.count('"', 0, start) % 2
        fix = rewrite(span, sound if is_quoted else f"{particle}({sound})", sure=False)
        report.add("particle", message, span, fixes=[fix], help=[advice])


def _in_context(
    line: Line, find: Callable[[str], list[japanese.KanaReading]]
) -> list[japanese.KanaReading]:
    """Ask the dictionary about the line as a sentence, without its readings and signs."""
    text = line.plain.text
    readings = terminal("READING").finditer(text)
    skipped = {column for found in readings for column in range(*found.span())}
    columns = [
        column
        for column in range(*line.body)
        if column not in skipped
        and (not text[column].isascii() or (text[column] == " " and "=" not in text))
    ]
    sentence = "".join(text[column] for column in columns)
    return [
        japanese.KanaReading(columns[start], columns[start] + end - start, kana)
        for start, end, kana in find(sentence)
        if columns[end - 1] - columns[start] == end - 1 - start
    ]


def _warn_of_english(line: Line, syllables: Collection[Syllable], report: Report) -> None:
    """Warn of English words that happen to spell Japanese, and would be sung as that."""
    in_order = sorted(
        (s for s in syllables if s.kind is not SyllableKind.VOWEL_ON), key=lambda s: s.start
    )
    has_kana = any(syllable.kind is SyllableKind.MORA for syllable in in_order)
    for is_latin, found in groupby(in_order, lambda syllable: syllable.kind is SyllableKind.WORD):
        run = list(found)
        doubtful = doubtful_words(run) if is_latin else []
        if doubtful and not _seems_english(run, has_kana):
            doubtful = list(filter(_is_misspelt_romaji, doubtful))
        if doubtful:
            names = listed([quoted("-".join(part.text for part in word)) for word in doubtful[:8]])
            span = line.between(doubtful[0][0].start, doubtful[-1][-1].end)
            message = f"{names} will be sung as romaji, and not as English."
            fixes = [_in_english(line, doubtful)] if type(line.statement) is Lyrics else []
            report.add("sung-as-romaji", message, span, fixes=fixes, help=[_ADVICE])


def _in_english(line: Line, words: Sequence[Sequence[Syllable]]) -> Fix:
    edits = []
    for *_, last in words:
        if last.marks and last.marks.options:
            inside = line.span(last.marks.options).start + 1
            edits.append(Edit.insert(inside, f"{_IN_ENGLISH[1:-1]} "))
        else:
            edits.append(Edit.insert(line.span(last).end, _IN_ENGLISH))
    title = f"Write `{_IN_ENGLISH}` after {'each word' if len(words) > 1 else 'it'}"
    return Fix(title, tuple(edits), sure=False)


def doubtful_words(run: Sequence[Syllable]) -> list[list[Syllable]]:
    """Find the words that may be meant as English, in a row of syllables in Latin letters."""
    return [
        word
        for word in _words(run)
        if not any(map(says_how, word)) and _is_both(word)
        if _is_crowded(word) or _is_short_english(word) or _is_cut_as_english(word)
    ]


def says_how(syllable: Syllable) -> bool:
    """Whether a syllable's marks state its phonemes or its language."""
    if syllable.marks is None:
        return False
    options = syllable.marks.options.options if syllable.marks.options else ()
    names = {option.name.text.lower() for option in options}
    return bool(syllable.marks.phonemes or names & {"phonemes", "language"})


def _words(run: Sequence[Syllable]) -> list[list[Syllable]]:
    return rows_while(run, lambda word, syllable: word[-1].joins_next or syllable.joins_previous)


def _seems_english(run: Sequence[Syllable], has_kana: bool) -> bool:
    words = _words(run)
    plain = sum(not _is_romaji(word) for word in words)
    likely = plain + sum(_is_crowded(word) and _is_both(word) for word in words)
    # Among romaji, one English word says nothing of its neighbours.
    return likely > 0 if has_kana else plain > 0 and 3 * likely >= len(words)


def _is_romaji(word: Sequence[Syllable]) -> bool:
    return is_romanised(" ".join(part.text for part in word).split(), "japanese")


def _is_both(word: Sequence[Syllable]) -> bool:
    """Whether a word is both romaji and English."""
    whole = "".join(part.text for part in word)
    return _is_romaji(word) and word[0].text not in SIGNS and english.is_word(whole)


def _is_crowded(word: Sequence[Syllable]) -> bool:
    """Whether a note has several morae, as `Shine` has.

    Romaji takes a note for each mora, so such a word is most likely English.
    """
    return any(len(part.text) > 2 and len(split_romaji(part.text) or ()) > 1 for part in word)


def _is_misspelt_romaji(word: Sequence[Syllable]) -> bool:
    """Whether a word of several notes has a part that Hepburn never writes, as `fi-re` has."""
    parts = {part.text.lower() for part in word}
    return len(parts) > 1 and split_romaji("".join(part.text for part in word)) is None


def _is_cut_as_english(word: Sequence[Syllable]) -> bool:
    """Whether a word of several notes is no Hepburn, or has a silent vowel as `ho-me` has."""
    whole = "".join(part.text for part in word)
    return _is_misspelt_romaji(word) or len(word) > min(english.syllable_counts(whole))


def _is_short_english(word: Sequence[Syllable]) -> bool:
    return len(word) == 1 and word[0].text.lower() in _SHORT_ENGLISH.split()
