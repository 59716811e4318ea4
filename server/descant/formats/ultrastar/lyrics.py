"""Makes words of the pieces of text that UltraStar shows one after another."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.formats.importing.words import bare_lyric
from descant.formats.ultrastar.chart import ChartNote
from descant.lyrics import english, syllables
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import script_of
from descant.score.model import HOLD_VOWEL
from descant.source.grouping import rows_while

_CAPITAL = re.compile("[A-Z]")
_VOWEL = re.compile(r"(?i)[aeiouyà-æè-ïò-öø-ýœ]")


def language_stated(header: str) -> str:
    """Return the first language that `#LANGUAGE` names, or nothing if the notation lacks it."""
    first = re.split(r"[,/(&]", header)[0].strip().lower()
    return next((n for n, each in LANGUAGES.items() if first in (n, *each.other_names)), "")


def lyrics_of(notes: Sequence[ChartNote], language: str) -> list[str]:
    """Return each note's lyric: `win-` and `dow` for a word's syllables, and `-` for a held one."""
    lyrics: list[str] = []
    for word in _words(notes):
        pieces = _pieces([note.text for note in word], language)
        last = max((at for at, piece in enumerate(pieces) if piece), default=0)
        lyrics += [
            HOLD_VOWEL if not piece else f"{piece}-" if at < last else piece
            for at, piece in enumerate(pieces)
        ]
    return lyrics


def _letters(text: str) -> str:
    return " ".join(re.sub("[~-]", " ", bare_lyric(text.replace("~", " "))).split())


def _words(notes: Sequence[ChartNote]) -> Iterator[list[ChartNote]]:
    """Yield the notes of each word. A space on either side of a piece, or a new line, ends one."""
    word, is_over, last = [notes[0]], False, ""
    for before, note in pairwise(notes):
        last = _letters(before.text) or last
        is_cut = before.text.endswith("-") and _letters(before.text) != ""
        is_over |= before.text[-1:].isspace() or note.text[:1].isspace()
        is_over |= note.starts_line and not is_cut
        # Letters that are spelled out, as in `D`, `N`, `A`, are each a word.
        is_over |= bool(_CAPITAL.fullmatch(last) and _CAPITAL.fullmatch(_letters(note.text)))
        if is_over and _letters(note.text):
            yield word
            word, is_over = [], False
        word.append(note)
    yield word


def _pieces(texts: Sequence[str], language: str) -> list[str]:
    """Return a word's syllable for each of its notes, or nothing where the vowel goes on.

    The letters that close a held syllable are shown on its last note, as in `ho`, `~`, `~me`.
    """
    pieces = [_letters(text) for text in texts]
    if script_of("".join(pieces)) != "latin":
        return pieces
    if language == "english":
        pieces = _without_repeated_vowels(pieces)
    words = "".join(pieces).split()
    most = sum(max(syllables.counts(word, language)) for word in words)
    is_known = language == "english" and all(map(english.stress_patterns, words))
    started = [at for at, piece in enumerate(pieces) if piece]
    # Those with no vowel go first, then those marked as held, and then the last.
    order = sorted(
        started[1:], key=lambda at: (bool(_VOWEL.search(pieces[at])), "~" not in texts[at], -at)
    )
    held: set[int] = set()
    for at in order:
        is_spare = len(started) - len(held) > most and (is_known or "~" in texts[at])
        if is_spare or ("~" in texts[at] and not _VOWEL.search(pieces[at])):
            held.add(at)
    sung = [""] * len(pieces)
    for syllable in rows_while(started, lambda _, at: at in held):
        sung[syllable[0]] = "".join(pieces[at] for at in syllable)
    return sung


def _without_repeated_vowels(pieces: list[str]) -> list[str]:
    """Take out a vowel that is written again on each note, as in `lo`, `o`, `ove`."""
    kept, last = [], ""
    for piece in pieces:
        is_again = _VOWEL.fullmatch(last) and piece[:1].lower() == last.lower()
        kept.append(piece[1:] if is_again else piece)
        last = piece[-1:] or last
    is_better = english.stress_patterns("".join(kept)) and not english.stress_patterns(
        "".join(pieces)
    )
    return kept if is_better else pieces
