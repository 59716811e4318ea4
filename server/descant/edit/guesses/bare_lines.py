"""Labels a line of notes, chords or words that goes on from a labelled one above."""

import re
from collections.abc import Sequence
from itertools import takewhile

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import index_among
from descant.language.parse.parser import parse_line
from descant.language.parse.syntax import Line
from descant.source.diagnostics import Fix
from descant.source.text import Edit

_NOTE_AS_LABEL = re.compile(r"(?:[A-G]b?[0-9]|r):[0-9.]|(?:[A-G]b?[0-9]|x|x:[0-9./]+)=")
_CHORD_AS_LABEL = re.compile(r"[A-G]\w*:[0-9.]")
_OPENS_WITH_A_NOTE = re.compile(
    r"[(| ]*(?:[A-G][#b]?[1-6](?:[:=]|.*=)|[r-]:[0-9.]|r .*=|x(?::[0-9./]+)?=)"
)
# No chord has these numbers, and `C5 | G6` may be either.
_ONLY_A_PITCH = re.compile(r"(?<![\w/])[A-G][#b]?[134]\b")
_PITCH_OR_DEGREE = re.compile(r"\b(?:[A-G][#b]?[1-6]|[1-7])\b")
_ONLY_A_CHORD = re.compile(r"(?:^|[ |])(?![A-G][#b]?[1-6]\b)(?:[A-G]|N\.C|b?[IViv]+\b)")
# Round brackets hold a reading, or else a remark.
_PLAIN_WORDS = re.compile(r"(?:[^:=()\[\]]|(?<=\S)\([ぁ-ー]+\))+")
_NAME_OF_A_SECTION = re.compile(
    r"\W*(?:(?:final|last|pre|post)[- ]?)?"
    r"(?:verse|chorus|bridge|intro|outro|refrain|hook|coda|tag|interlude|instrumental|solo|repeat"
    r"|end|fine|\w{0,3}(?:メロ|サビ)|イントロ|アウトロ|[間前後间]奏|[主副]歌|후렴|간주|\d[番절])[\W\dx]*",
    re.IGNORECASE,
)


def is_misread(line: Line) -> bool:
    """Whether a line's notes pass for a voice or words, or its chords for notes or words."""
    typed = line.typed.strip()
    if (line.guessed or _CHORD_AS_LABEL.match(typed)) and _is_chords(typed):
        return True
    is_unlabelled = line.guessed or isinstance(line.statement, syntax.Notes)
    return is_unlabelled and bool(_NOTE_AS_LABEL.match(typed))


def continued(analysis: Analysis, line: Line) -> Fix | None:
    """Notes go on with the last voice, chords with the chords, and words with those right above."""
    typed, body = line.typed.strip(), analysis.section_at(line.offset).body
    place = index_among(body, line)
    label = _label_for(typed, [at for at in body[:place] if at.statement])
    if label is None or not _reads_as(label, typed):
        return None
    # A name that is taken for a voice is reported only once.
    below = takewhile(lambda at: _NOTE_AS_LABEL.match(at.typed.strip()), body[place + 1 :])
    lines = [line, *below] if _is_notes(typed) else [line]
    edits = (Edit.insert(at.offset + len(at.indentation), f"{label}: ") for at in lines)
    return Fix(f"Go on with `{label}:`", tuple(edits), sure=False)


def _label_for(typed: str, above: Sequence[Line]) -> str | None:
    labelled = [at.statement for at in reversed(above) if not (at.guessed or is_misread(at))]
    is_under_chords = bool(labelled) and isinstance(labelled[0], syntax.Chords)
    if _is_chords(typed):
        return "chords" if any(isinstance(at, syntax.Chords) for at in labelled) else None
    if _is_notes(typed):
        is_clear = _OPENS_WITH_A_NOTE.match(typed) or _ONLY_A_PITCH.search(typed)
        if is_under_chords and not is_clear:
            return None
        return next((at.voice.text for at in labelled if isinstance(at, syntax.Notes)), "lead")
    bare = takewhile(lambda at: at.guessed, reversed(above))
    if not all(map(_is_words, [typed, *(at.typed.strip() for at in bare)])):
        return None
    if labelled and isinstance(words := labelled[0], syntax.Lyrics):
        return f"{words.voice.text} lyrics" if words.voice else "lyrics"
    return None


def _reads_as(label: str, typed: str) -> bool:
    return not parse_line(f"{label}: {typed}").broken


def _is_chords(typed: str) -> bool:
    """A lone `A` or `I` is a word."""
    is_several = " " in typed or "|" in typed
    is_tune = _OPENS_WITH_A_NOTE.match(typed) or _ONLY_A_PITCH.search(typed)
    return bool(is_several and not is_tune and _ONLY_A_CHORD.search(typed)) and _reads_as(
        "chords", typed
    )


def _is_notes(typed: str) -> bool:
    if _OPENS_WITH_A_NOTE.match(typed):
        return True
    is_several = " " in typed or "|" in typed
    return bool(is_several and _PITCH_OR_DEGREE.search(typed)) and _reads_as("lead", typed)


def _is_words(typed: str) -> bool:
    if _NAME_OF_A_SECTION.fullmatch(typed) or _is_notes(typed) or _is_chords(typed):
        return False
    return bool(_PLAIN_WORDS.fullmatch(typed)) and any(map(str.isalpha, typed))
