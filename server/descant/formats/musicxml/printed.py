"""A score as it stands on the page, and how a note's `<lyric>` elements are read into it.

Times are beats from the start of their bar.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import text_of
from descant.score.chords import Chord
from descant.score.imported import DynamicMark
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import ZERO, Fraction, Meter

# The key of a line that every verse shares. Verses count from 1, and translations from -1 down.
CHORUS = 0
# In the number or the name of a `<lyric>`.
TRANSLATION = "translation"

_MOST_LINES = 200
_LONGEST_PUNCTUATION = 12
# Verse numbers such as `1.`, `1.-3.` and `2.4.`, or who sings, as in `(Girl) I've` and `He: Why`.
_LABEL = re.compile(
    r"[(\[]?(\d{1,2})(?:(?:\.?\s?[-–,+&/]|\.)\s?\d{1,2}){0,9}(?:[.):、]+(?!\d)|\s(?=\s*[^\W\d]))\s*"
    r"|\W\d\W$|\([A-Z][a-z]{1,11}\)\s+(?=\W?[A-Z])|(?:He|She|Both)[.:]\s+(?=\W?[A-Z])"
)
_CLAUSE_END = re.compile(r"[,.;:!?…—、。][\W_]*$")
_ELISION = re.compile(r"[\s‿⁀~_\u035c\u0361\ue550-\ue552]+|(?<=\w)[.,;!?](?=\w)")
_HYPHENS = "-‐‑\xad"
_DASHES = "–‒"
_HOLDS = frozenset("-‐‑–—―_ー〜~")
# Typed as lyrics only to stand under the staff.
_DIRECTIONS = frozenset(("pp", "mp", "mf", "ff", "sf", "sfz", "cresc.", "dim.", "rit.", "rall."))
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")


class PrintedLyric(NamedTuple):
    # Without punctuation. Spaces part the syllables of an elision, and "" holds a vowel.
    text: str
    joins_next: bool = False
    # An extender line follows it.
    extends: bool = False
    # It is marked as the middle or the end of a word, and that with a hyphen in its own text.
    continues: bool = False
    has_hyphen_before: bool = False
    # Punctuation follows it, and the file ends a line of the lyric with it.
    ends_clause: bool = False
    ends_line: bool = False
    # The verse number that is printed before it, or 0.
    label: int = 0

    def followed_by(self, other: "PrintedLyric") -> "PrintedLyric":
        """Both syllables on one note."""
        text = f"{self.text}{'' if self.joins_next else ' '}{other.text}".strip()
        return other._replace(
            text=text, continues=self.continues, has_hyphen_before=self.has_hyphen_before
        )


def syllables_of(note: Element) -> dict[int, PrintedLyric]:
    return {line: syllable for line, _, syllable in lyrics_under(note)}


def lyrics_under(note: Element) -> Iterator[tuple[int, Element, PrintedLyric]]:
    """Yield each of a note's lyrics: its line, its element and its syllable."""
    taken = set()
    for lyric in note.findall("lyric")[:_MOST_LINES]:
        if (syllable := _syllable(lyric)) is None:
            continue
        line = _line(lyric)
        # Some programs give every verse the same number.
        while line in taken:
            line += -1 if line < 0 else 1
        taken.add(line)
        yield line, lyric, syllable


def line_name(line: int) -> str:
    return "the chorus" if line == CHORUS else f"verse {line}"


def _line(lyric: Element) -> int:
    """Read a lyric's line from a number such as `2`, `part1verse2`, `2translation` or `chorus`."""
    number, name = lyric.get("number", "").lower(), lyric.get("name", "").lower()
    digits = re.findall("[0-9]{1,3}", number) or re.findall("[0-9]{1,3}", name)
    verse = max(int(digits[-1]), 1) if digits else 1
    if TRANSLATION in number + name:
        return -verse
    return CHORUS if verse == 1 and re.search("chorus|refrain", number + name) else verse


def _syllable(lyric: Element) -> PrintedLyric | None:
    typed = "".join(
        (child.text or "") if child.tag == "text" else " "
        for child in lyric
        if child.tag in ("text", "elision", "syllabic")
    )
    typed = unicodedata.normalize("NFKC", typed.translate(_APOSTROPHES)).strip()
    if lyric.find("humming") is not None:
        typed = typed or "mm"
    if label := _LABEL.match(typed):
        typed = typed[label.end() :]
    extend = lyric.find("extend")
    extends = extend is not None and extend.get("type") != "stop"
    if _HOLDS.issuperset(typed):
        return PrintedLyric("", extends=True) if typed or extend is not None else None
    text = " ".join(filter(None, map(_bare, _ELISION.split(typed))))
    if not text:
        return None
    kinds = [text_of(kind, ".") for kind in lyric.iterfind("syllabic")]
    if typed in _DIRECTIONS and kinds in ([], ["single"]):
        return None
    # A dash is mostly punctuation, but stands for a hyphen where the file marks no syllables.
    hyphens = _HYPHENS if kinds else _HYPHENS + _DASHES
    joins = typed[-1] in hyphens or kinds[-1:] in (["begin"], ["middle"])
    has_hyphen_before = typed[0] in _HYPHENS + _DASHES and text[0].islower()
    return PrintedLyric(
        text,
        joins and typed[-1] not in ".!?",
        extends or typed[-1] in "_ー",
        has_hyphen_before or kinds[:1] in (["middle"], ["end"]),
        has_hyphen_before,
        bool(_CLAUSE_END.search(typed[-_LONGEST_PUNCTUATION:])),
        lyric.find("end-line") is not None or lyric.find("end-paragraph") is not None,
        int(label[1] or 0) if label else 0,
    )


def _bare(word: str) -> str:
    if word == "+":
        return word
    letters = "".join(
        char
        for char in word.replace("&", "and")
        if char == "'" or unicodedata.category(char)[0] in "LMN"
    )
    # `あー` is one long vowel.
    letters = letters.rstrip("ー") or letters
    return letters if letters.strip("'") else ""


@dataclass(slots=True)
class PrintedNote:
    """A note or a chord."""

    bar: int
    onset: Fraction
    end: Fraction
    # As they sound, the highest first.
    pitches: list[Pitch]
    # By their line.
    syllables: dict[int, PrintedLyric]
    tie_starts: bool = False
    tie_stops: bool = False
    # A slur reaches it from the note before.
    is_slurred: bool = False
    is_spoken: bool = False
    # Where verses differ in rhythm: the only ones that sing it, and those that do not.
    only_in: frozenset[int] = frozenset()
    not_in: frozenset[int] = frozenset()
    # Its accent, breath mark, fermata and the like.
    options: NoteOptions = NO_OPTIONS
    # All those of its staff, by bar.
    dynamics: Mapping[int, Sequence[DynamicMark]] | None = None


class PrintedFermata(NamedTuple):
    bar: int
    onset: Fraction
    end: Fraction
    is_rest: bool


class PrintedVoice(NamedTuple):
    staff: str
    notes: list[PrintedNote]
    # What is left out or changed, such as grace notes: the bar, and what to say of it.
    omissions: list[tuple[int, str]]

    @property
    def has_words(self) -> bool:
        return any(note.syllables for note in self.notes)


class PrintedPart(NamedTuple):
    name: str
    is_vocal: bool
    voices: list[PrintedVoice]
    # How far each bar's notes and rests reach.
    lengths: list[Fraction]
    # The sharps and the mode of each key signature, as it sounds, by its bar.
    keys: dict[int, tuple[int, str]]
    # Its own time signatures, by their bars. They may differ from the other parts'.
    meters: dict[int, Meter]
    # Its name in full, with any second line.
    label: str
    fermatas: Sequence[PrintedFermata] = ()

    @property
    def has_words(self) -> bool:
        return any(voice.has_words for voice in self.voices)


@dataclass(slots=True)
class PrintedBar:
    """What a bar says for every part."""

    name: str
    meter: Meter | None = None
    # The length of a rest that is meant to fill the bar, which is often given wrongly.
    filler: Fraction = ZERO
    tempos: dict[Fraction, float] = field(default_factory=dict)
    chords: dict[Fraction, Chord | None] = field(default_factory=dict)
    has_unknown_chord: bool = False
    rehearsal: str = ""
    rehearsal_place: Fraction = ZERO
    follows_double_bar: bool = False
    # The share of a beat that its first half takes from here on, if the bar says.
    swing: Fraction | None = None
    # Its closing bar line has one.
    ends_with_fermata: bool = False
    repeat_starts: bool = False
    repeat_ends: bool = False
    # How often the repeat that ends here is played, if the score says.
    times: int | None = None
    # The passes of the ending that starts here, which may be none that can be read.
    ending: frozenset[int] | None = None
    ending_stops: bool = False
    # Each by its name in `<sound>`, such as `dalsegno`, with the label that pairs it with another.
    signs: dict[str, str] = field(default_factory=dict)
