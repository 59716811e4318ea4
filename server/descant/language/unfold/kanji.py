"""What Japanese lyrics need: readings for kanji, and particles spelled as they sound."""

from collections.abc import Callable, Collection, Iterable, Sequence

from descant.language.parse.nodes import syllables_of
from descant.language.parse.parser import terminal, with_terminals
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.lyrics import japanese
from descant.lyrics.scripts import script_of
from descant.source.diagnostics import Fix, Report, rewrite
from descant.source.text import Edit
from descant.source.wording import quoted

_READING_NEARBY = "(?P<kana>[ぁ-ゖ]*) ?[(《](?P<reading><KANA>+)[)》]"
_INSTALL = "With Descant's `japanese` extra installed, `descant check --fix` writes the readings."


def is_kanji(syllable: Syllable) -> bool:
    return syllable.kind is not SyllableKind.QUOTED and any(
        script_of(char) == "han" for char in syllable.text
    )


def has_bare_kanji(lines: Iterable[Line]) -> bool:
    return any(is_kanji(syllable) for line in lines for syllable in syllables_of(line))


def check_line(line: Line, syllables: Collection[Syllable], hints: bool, report: Report) -> None:
    """Report kanji that lack a reading, or else with `hints` any particles."""
    if bare := [syllable for syllable in syllables if is_kanji(syllable)]:
        report_kanji(line, bare, report)
    elif hints and any(
        word.text in "はへ" and word.kind is SyllableKind.MORA for word in syllables
    ):
        hint_at_particles(line, report)


def report_kanji(line: Line, syllables: Sequence[Syllable], report: Report) -> None:
    """Report one error for each row of kanji among a line's syllables."""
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
        elif moved := _misplaced_reading(line, start, end):
            fixes = [moved]
        elif sum(reading.end - reading.start for reading in inside) == end - start:
            reading = f"({''.join(reading.kana for reading in inside)})"
            edit = Edit.insert(line.between(start, end).end, reading)
            fixes = [Fix(f"Read it as `{text[start:end]}{reading}`", (edit,))]
        report.add(
            "kanji-reading",
            f"{quoted(text[start:end])} needs its reading in kana, as in `{example}`.",
            line.between(start, end),
            fixes=fixes,
            help=[] if japanese.has_dictionary() else [_INSTALL],
        )


def _misplaced_reading(line: Line, start: int, end: int) -> Fix | None:
    """The fix for a reading that is written in another way, if one follows these kanji.

    `好き(すき)`, `空 (そら)` and `空《そら》` have their readings, and must not get a second.
    """
    text = line.plain.text
    found = with_terminals(_READING_NEARBY).match(text, end)
    if found is None or not found["reading"].endswith(found["kana"]):
        return None
    reading = found["reading"].removesuffix(found["kana"])
    ours = f"({reading}){found['kana']}"
    edit = Edit(line.between(*found.span()), ours)
    return Fix(f"Write `{text[start:end]}{ours}`", (edit,)) if reading else None


def hint_at_particles(line: Line, report: Report) -> None:
    for start, end, sound in _in_context(line, japanese.particles):
        if line.plain.text.startswith(f"({sound})", end):
            continue
        span, particle = line.between(start, end), line.plain.text[start:end]
        message = f"The particle `{particle}` is sung as written, not as `{sound}`."
        is_quoted = line.plain.text.count('"', 0, start) % 2
        fix = rewrite(span, sound if is_quoted else f"{particle}({sound})", sure=False)
        report.add("particle", message, span, fixes=[fix])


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
