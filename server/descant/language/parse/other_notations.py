"""Guesses what was meant by a note that is written as another notation would write it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from descant.language.parse.parser import with_terminals
from descant.score.pitch import pitch_name
from descant.score.time import Fraction, written_length


class NoteGuess(NamedTuple):
    """One thing that an unreadable item may have meant."""

    # The rule of this notation that the item breaks, as a sentence without its full stop.
    why: str
    # The item as it is written here.
    ours: str
    sure: bool = True


class GuessContext(NamedTuple):
    """What the rest of the song says about how to read an item."""

    uses_degrees: bool
    # With a `unit:`, even a length of one beat has to be written.
    sets_unit: bool


_VALUE = r"(?P<value>1|2|4|8|16|32|64)(?P<dots>\.{0,2})"
_LILYPOND = re.compile(
    rf"(?P<letter>[a-g])(?P<sign>isis|eses|is|es|(?<=[ae])s|#|b)?(?P<marks>'+|,+|)(?:{_VALUE})?"
)
_VALUE_LETTERS = {"w": "1", "h": "2", "q": "4", "e": "8", "s": "16"}
_SOLFA = {"do": "1", "re": "2", "mi": "3", "fa": "4", "so": "5", "sol": "5", "la": "6", "ti": "7"}
_SIGNS = {"is": "#", "isis": "##", "es": "b", "s": "b", "eses": "bb", "#": "#", "b": "b"}

# A pattern for `with_terminals`, what it becomes, and why.
_REWRITES = (
    (r"(=.+?)(:[0-9./]+)(\{.*\})?", r"\2\1\3", "The length comes before the syllable"),
    (r"(.+:[0-9]*),([0-9]+)", r"\1.\2", "A length takes a decimal point"),
    (r"(.+?)[,;]", r"\1", "Only spaces stand between notes"),
    (r"[,;]", "", "Only spaces stand between notes"),
    (r"(<LETTER>)([0-9])([#b])(.*)", r"\1\3\2\4", "The sharp or flat comes before the octave"),
    (r"(<LETTER>)♮(.*)", r"\1\2", "A letter alone is natural in every key"),
    (r"(.+)\*([0-9./]+)", r"\1:\2", "A length follows a colon"),
    (r"(.+)\(([0-9./]+)\)", r"\1:\2", "A length follows a colon"),
    (r"#([A-G])([0-9].*)", r"\1#\2", "The sharp comes after the letter"),
    (r"([A-G])s([0-9].*)", r"\1#\2", "A sharp is `#`"),
    (r"\]", "", "A song ends with no sign"),
    (r"(?i:rest|z)(:.*)?", r"r\1", "A rest is one letter"),
    (r"_(:.*)?", r"-\1", "A note goes on with `-`; `_` belongs in the lyrics"),
    (r"\.\.|\.{4,}", "...", "A pickup starts with three dots"),
)


def guesses(text: str, around: GuessContext) -> Iterator[NoteGuess]:
    """Yield what an unreadable item may have meant, likeliest first.

    A guess need not be valid notation: the caller checks each.
    """
    for pattern, ours, why in _REWRITES:
        if found := with_terminals(pattern).fullmatch(text):
            yield NoteGuess(why, found.expand(ours))

    head, mark, tail = re.split(r"([:={]|$)", text, maxsplit=1)
    tail = mark + tail
    if re.fullmatch("[0-9]{2,3}", head):
        degrees = re.fullmatch("[0-7]+", head) and not tail
        if degrees and around.uses_degrees:
            yield NoteGuess("Degrees have spaces between them", " ".join(head), sure=False)
        if 21 <= int(head) <= 108:
            yield NoteGuess("A pitch has a name, not a MIDI number", pitch_name(int(head)) + tail)
    if found := re.fullmatch(rf"(?P<note>.+)/{_VALUE}", head) or re.fullmatch(
        rf"(?P<note>r){_VALUE}", head
    ):
        why = "A length is a number of beats after a colon"
        yield NoteGuess(why, found["note"] + _length(found["value"], found["dots"], around) + tail)
    if found := re.fullmatch(r"([A-G][#b]?[0-9]|[rR](?=[:/]))[:/]?([whqes])(\.{0,2})", text):
        why = "A length is a number of beats after a colon"
        yield NoteGuess(why, found[1] + _length(_VALUE_LETTERS[found[2]], found[3], around))
    if (found := _LILYPOND.fullmatch(head)) and (found["marks"] or found["value"]):
        octave = 3 + found["marks"].count("'") - found["marks"].count(",")
        name = found["letter"].upper() + _SIGNS.get(found["sign"], "")
        why = "The octave is a number, and a length is in beats after a colon"
        yield NoteGuess(
            why, f"{name}{octave}{_length(found['value'], found['dots'], around)}{tail}"
        )
    if found := re.fullmatch(r"([^-ー—]*)([-ー—]+)", text):
        yield NoteGuess("Each `-` stands apart", (found[1] + " -" * len(found[2])).strip())
    if re.fullmatch(r"(?:[A-G][#b]?[0-9][,;-]?)+[A-G][#b]?[0-9][,;]?", text):
        yield NoteGuess(
            "Only spaces stand between notes", " ".join(re.findall("[A-G][#b]?.", text))
        )
    if with_terminals("<LETTER>[#b]?").fullmatch(head):
        why = "A pitch needs its octave (`C4` is middle C)"
        yield NoteGuess(why, f"{head[0].upper()}{head[1:]}4{tail}", sure=False)
    if degree := _SOLFA.get(head.lower()):
        yield NoteGuess(
            "A degree of the scale is a number, from `1` for do", degree + tail, sure=False
        )
    if found := re.fullmatch("[Hh]([0-9])", head):
        yield NoteGuess("The letters run from A to G", f"B{found[1]}{tail}", sure=False)


def _length(value: str | None, dots: str, around: GuessContext) -> str:
    """Write a note value, such as `8` with a dot, as a length in beats."""
    if not value:
        return ""
    length = Fraction(4, int(value)) * (2 - Fraction(1, 2 ** len(dots)))
    return "" if length == 1 and not around.sets_unit else f":{written_length(length)}"
