"""Cuts a line of words into what each note sings, and joins such pieces into lines again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, syllables_of
from descant.language.parse.parser import parse_line, with_terminals
from descant.language.parse.plain_text import plain
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.notate.typed import typed_syllable
from descant.source.diagnostics import DescantError
from descant.source.grouping import rows_while
from descant.source.text import letters_key
from descant.source.wording import quoted

_STOPS = ",.;:!?…、。，！？"
_LONGEST_READING = 8
# Lyrics that are no words, as Synthesizer V and other editors spell a breath or a silence.
_BREATH = re.compile(r"br\d?|sil|pau|AP|SP")


class WordPiece(NamedTuple):
    """What a line of words has for one note of the tune, with any syllables after a `&`."""

    # As it can stand alone, or after a note's `=` if it has no `&`.
    word: str
    # As it is typed, with all that stands before the next.
    typed: str
    syllables: Sequence[Syllable]
    opens_line: bool = False
    # Of new words, the language of their line.
    language: str = ""

    @property
    def letters(self) -> str:
        return letters_of(self.syllables)

    @property
    def holds_vowel(self) -> bool:
        return all(each.kind is SyllableKind.VOWEL_ON for each in self.syllables)

    @property
    def is_breath(self) -> bool:
        first, *others = self.syllables
        is_whole = not (others or first.joins_next or first.joins_previous)
        return is_whole and bool(_BREATH.fullmatch(first.text))


def letters_of(syllables: Sequence[Syllable]) -> str:
    """The letters that some syllables sing, which no cut, tie or held vowel changes."""
    spelled = "".join(each.text for each in syllables if not each.is_sign)
    return letters_key(spelled).replace("ー", "")


def words_of_pieces(pieces: Sequence[WordPiece | None]) -> list[range]:
    """The indexes of each word's pieces, with its held vowels. None is a slur."""
    starts, before = [], None
    for at, piece in enumerate(pieces):
        is_sung = piece is not None and not piece.holds_vowel
        goes_on = not piece or not is_sung or piece.syllables[0].continues(before)
        if not at or not (goes_on or _is_in_a_reading(pieces[max(at - _LONGEST_READING, 0) : at])):
            starts.append(at)
        before = piece.syllables[-1] if piece and is_sung else before
    return [range(*ends) for ends in pairwise([*starts, len(pieces)])]


def _is_in_a_reading(before: Sequence[WordPiece | None]) -> bool:
    typed = "".join(piece.typed for piece in before if piece)
    return bool(with_terminals(r"<HAN>\((?:<KANA>|[~&_ ])+$").search(typed))


def as_lyrics(row: str) -> Line:
    """Parse some words as a `lyrics:` line."""
    typed = f"lyrics: {row}"
    form = plain(typed)
    return Line(0, typed, form, parse_line(form.text))


def pieces_of_row(row: str) -> list[WordPiece]:
    """The pieces of some words in notation. Raises DescantError if they can't be read."""
    line = as_lyrics(row)
    if line.parsed.broken or not isinstance(line.statement, syntax.Lyrics):
        wrong = line.parsed.broken[0].text if line.parsed.broken else row
        raise DescantError(f"{quoted(wrong)} can't be read as lyrics. Write them as `riv-er _`")
    return pieces_of(line)


def pieces_of(line: Line) -> list[WordPiece]:
    """The pieces of a `lyrics:` line."""
    shares = rows_while(syllables_of(line), shares_a_note)
    cuts, text = [line.body.start], line.plain.text
    for before, after in pairwise(shares):
        end = full_end(before[-1])
        gap = text[end : after[0].start]
        # What follows the last space, such as a `¿` or a kanji, opens the next word.
        closing = gap.rfind(" ") + 1 or len(gap) - len(gap.lstrip(f"{_STOPS})」』"))
        cuts.append(end + closing)
    typed = [line.typed_between(*cut) for cut in pairwise([*cuts, line.body.end])]
    typed[-1] = _spaced(typed[-1])
    words = (" ".join(_signed(line, at) for at in share).replace("- &", "-&") for share in shares)
    return [
        WordPiece(*parts, opens_line=not at)
        for at, parts in enumerate(zip(words, typed, shares, strict=False))
    ]


def attached_piece(line: Line, syllable: Syllable) -> WordPiece:
    """The piece for a syllable that stands on its note."""
    word = line.plain.text[syllable.start : syllable.end]
    if syllable.kind in (SyllableKind.MORA, SyllableKind.VOWEL_ON) and not syllable.marks:
        word = _attached(line, syllable)
    return WordPiece(word, _spaced(word), [syllable])


def on_one_note(pieces: Sequence[WordPiece]) -> WordPiece:
    """Some pieces of a line as one, with a `&` before each later one that holds no vowel."""
    whole, *others = pieces
    for piece in others:
        if piece.holds_vowel:
            # What follows a `_` is kept, as it may end the word's reading or its sentence.
            after = piece.typed.lstrip("_ー")
            is_parted = whole.typed.endswith((" ", "-"))
            whole = whole._replace(typed=whole.typed + (after.lstrip(" -") if is_parted else after))
            continue
        sign = piece.typed.find("(") + 1 if piece.typed.find(piece.word[0]) > 0 else 0
        whole = whole._replace(
            word=f"{whole.word} &{piece.word}".replace("- &", "-&"),
            typed=f"{whole.typed}{piece.typed[:sign]}&{piece.typed[sign:]}",
            syllables=[*whole.syllables, *piece.syllables],
        )
    return whole


def as_a_line(pieces: Sequence[WordPiece]) -> str:
    """Some pieces as they were typed, unless that reads otherwise, as half a reading does."""
    typed = ""
    for piece in pieces:
        typed = f"{typed.rstrip()} {piece.word} " if piece.is_breath else typed + piece.typed
    typed = typed.strip()
    with suppress(DescantError):
        is_same = [at.word for at in pieces_of_row(typed)] == [at.word for at in pieces]
        if is_same and typed.count("(") == typed.count(")"):
            return typed
    ends = (piece.typed.strip() for piece in pieces)
    stops = [end[len(end.rstrip(_STOPS)) :] for end in ends]
    words = (piece.word + stop for piece, stop in zip(pieces, stops, strict=True))
    return re.sub(r"(?<=\w-) (?=\w)", "", " ".join(words))


def shares_a_note(before: list[Syllable], syllable: Syllable) -> bool:
    """Whether a `&` joins a syllable to some before it. One that opens a line joins the next."""
    return syllable.is_extra or all(each.is_extra for each in before)


def _spaced(text: str) -> str:
    """A last piece with what parts it from any next one: nothing, if its word goes on."""
    return text if re.search(r"\w-$", text) else f"{text} "


def _signed(line: Line, syllable: Syllable) -> str:
    marks = line.plain.text[syllable.marks.start : syllable.marks.end] if syllable.marks else ""
    return ("&" if syllable.is_extra else "") + _attached(line, syllable) + marks


def _attached(line: Line, syllable: Syllable) -> str:
    if syllable.kind is SyllableKind.VOWEL_ON:
        return "_"
    written = line.plain.text[syllable.start : syllable.end]
    if syllable.kind is SyllableKind.MORA:
        return typed_syllable(line, syllable).text
    return written if syllable.kind is SyllableKind.QUOTED else written.replace(" ", "")
