"""A file's words, read as simply as can be, for `word_check` to compare with what is sung.

Nothing here knows of notes, and no reader takes its lyrics from here: the check is worth only as
much as the two readings are apart.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from descant.lyrics.scripts import script_of
from descant.score.time import Fraction

_ONE_A_NOTE = "々〇ぁ-ゞァ-ヺ\u3400-\u9fff\uf900-\ufaff가-힣"
_PIECE = re.compile(rf"[{_ONE_A_NOTE}]|(?:(?![{_ONE_A_NOTE}ー])[^\W\d_]|['\u0300-\u0dff])+")
_PARTS_WORDS = re.compile(r"[\s\\/<>^%,.;:!?()\0–—]")
_HYPHENS = ("-", "=", "‐", "‑")
# Headers, chord symbols, tags, whatever is in square brackets, and a kanji before its reading.
_NO_WORDS = re.compile(
    r"^\s*(?:[@$]|%[-\s]*[A-G]).*|\{[@#][^}]*\}?|\[[ -Z^-~]*\]|\\[rnt](?![a-z])"
    r"|[々\u4e00-\u9fff]+(?=[(\[][ぁ-ヺ])",
    re.DOTALL,
)
_LONGEST_TEXT = 400


class Joint(Enum):
    """What the file says of a piece and the one before it."""

    PARTED = auto()
    JOINED = auto()
    UNSAID = auto()


class SourcePiece(NamedTuple):
    """A syllable, a word or one character of a script that has no spaces."""

    text: str
    joint: Joint
    # Its beat, or the name of its printed bar.
    place: Fraction | str
    # It is marked as no word's start, or as no word's end. Repeats join such pieces from afar.
    ends_another: bool = False
    goes_on: bool = False


def plain(text: str) -> str:
    text = re.sub("[’‘ʼ`´]", "'", text[:_LONGEST_TEXT])
    return unicodedata.normalize("NFKC", text.replace("゛", "\u3099").replace("゜", "\u309a"))


def letters_of(text: str) -> str:
    """Return what two spellings of one word have in common."""
    return "".join(char for char in text.casefold() if char.isalpha() and char != "ー")


def words_in(text: str) -> list[str]:
    return [word for word in _PIECE.findall(plain(text)) if letters_of(word)]


def pieces_in(text: str, joint: Joint, place: Fraction | str) -> list[SourcePiece]:
    """Cut one lyric into its pieces. `joint` is that of the first."""
    pieces: list[SourcePiece] = []
    text, end = plain(text), 0
    for found in _PIECE.finditer(text):
        if not letters_of(found[0]):
            continue
        if pieces:
            joint = Joint.PARTED if re.search(r"\s", text[end : found.start()]) else Joint.UNSAID
        if script_of(found[0]) != "latin":
            joint = Joint.PARTED
        pieces.append(SourcePiece(found[0], joint, place))
        end = found.end()
    return pieces


def note_words(lyrics: Iterable[tuple[Fraction, str]]) -> list[SourcePiece]:
    """Read the lyrics of an editor's notes, in which only a hyphen joins two."""
    pieces: list[SourcePiece] = []
    goes_on = False
    for beat, typed in lyrics:
        text = _NO_WORDS.sub("", plain(typed)).strip()
        joint = Joint.UNSAID if goes_on or text.startswith("-") else Joint.PARTED
        if own := pieces_in(text, joint, beat):
            pieces += own
            goes_on = text.endswith("-")
    return pieces


def running_words(events: Sequence[tuple[Fraction, str]]) -> list[SourcePiece]:
    """Read timed text that runs on from one event to the next, as karaoke shows it."""
    pieces: list[SourcePiece] = []
    between = ""
    for beat, typed in events:
        text = _NO_WORDS.sub(" ", plain(typed))
        found = [each for each in _PIECE.finditer(text) if letters_of(each[0])]
        if not found:
            between = (between + text)[:_LONGEST_TEXT]
            continue
        opening = text[: found[0].start()]
        has_hyphen = between.startswith(_HYPHENS) or opening.rstrip().endswith(_HYPHENS)
        is_parted = _PARTS_WORDS.search(between + opening) or _is_capitalised(found[0][0])
        pieces += pieces_in(
            text, Joint.PARTED if is_parted and not has_hyphen else Joint.UNSAID, beat
        )
        between = text[found[-1].end() :]
    return pieces


def _is_capitalised(text: str) -> bool:
    return text[0].isupper() and text[1:].islower()
