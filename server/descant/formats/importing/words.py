"""Lyrics as other editors hold them, as Synthesizer V wants them.

Coming in, `win-` goes on into the next syllable and an empty lyric is a note with no words.
"""

import re
import unicodedata
from collections.abc import Sequence

from descant.formats.importing.report import ImportReport
from descant.lyrics import english, syllables
from descant.lyrics.guessing import guess_language
from descant.lyrics.romanisation import ROMANISED_LANGUAGES, SIGNS, is_romanised
from descant.lyrics.scripts import language_of, script_of
from descant.score.imported import PlayedNote
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS

MARKS = (HOLD_VOWEL, NEXT_SYLLABLE)
_HOLD = re.compile(r"[-_ー―—–−‐~〜]+")
_PUNCTUATION = re.compile(r"""[,.;:!?¡¿"“”„«»()\[\]{}<>*/\\…、。「」『』《》【】・♪♫]""")
# Two words on one note join no others, or each `+` after them would come a syllable late.
_PIECE_OF_A_WORD = re.compile(r"[0-9A-Za-zÀ-ɏ']+")
_MOSTLY = 0.9
_FEWEST_WORDS_TO_JUDGE = 8


def plain_text(text: str) -> str:
    """Half-width kana, full-width letters and curly apostrophes in their plain forms."""
    text = re.sub("[’‘`´]", "'", text).replace("゛", "\u3099").replace("゜", "\u309a")
    return unicodedata.normalize("NFKC", text)


def bare_lyric(text: str) -> str:
    """Without what is not sung."""
    text = plain_text(text).strip()
    if _HOLD.fullmatch(text):
        return HOLD_VOWEL
    kept = "".join(char for char in _PUNCTUATION.sub(" ", text) if char.isprintable())
    kept = re.sub(r"\s*-[\s-]*", "-", " ".join(kept.split()).strip("_ "))
    return kept if kept in MARKS or re.search(r"[\w\ufffd]", kept) else ""


def language_from(lyrics: Sequence[str], hint: str = "") -> str:
    """`hint` is the language of the file's own singer, which settles what Latin letters spell."""
    sung = [lyric for lyric in lyrics if lyric not in (*MARKS, *SIGNS, "")]
    native = [lyric for lyric in sung if script_of(lyric) != "latin"]
    # A stray default lyric such as あ does not make an English song Japanese.
    if 5 * len(native) > len(sung):
        scripts = [script_of(lyric) for lyric in native]
        common = [each for each in set(scripts) if 10 * scripts.count(each) >= len(scripts)]
        return language_of(common)
    latin = [lyric for lyric in sung if script_of(lyric) == "latin"]
    pieces = [lyric.strip("-") for lyric in latin]
    if hint in ("spanish", "english") or (hint in ROMANISED_LANGUAGES and _spell(pieces, hint)):
        return hint
    distinct = set(map(str.lower, pieces))
    if len(distinct) >= _FEWEST_WORDS_TO_JUDGE:
        guessed = guess_language(" ".join(latin).replace("- ", ""))
        is_hyphenated = any(lyric.endswith("-") for lyric in latin)
        if guessed == "spanish" and is_hyphenated:
            return guessed
        for language in ("japanese", "mandarin", "cantonese", "korean"):
            if _spell(list(distinct), language) and not (is_hyphenated and guessed == "english"):
                return language
        return guessed
    return "english"


def _spell(pieces: Sequence[str], language: str) -> bool:
    return sum(is_romanised([piece], language) for piece in pieces) >= _MOSTLY * len(pieces)


def is_other_language(lyrics: Sequence[str]) -> bool:
    """Whether lyrics that are taken for English are mostly not English words."""
    words = {word.lower() for lyric in lyrics for word in lyric.split() if len(word) > 3}
    strangers = sum(not english.stress_patterns(word) for word in words)
    return len(words) >= _FEWEST_WORDS_TO_JUDGE and 5 * strangers > 2 * len(words)


def most_syllables(lyric: str, language: str) -> int:
    if script_of(lyric) != "latin" or (
        language in ROMANISED_LANGUAGES and is_romanised([lyric], language)
    ):
        return 1
    return sum(max(syllables.counts(word, language)) for word in lyric.split())


def sung_words(
    notes: Sequence[PlayedNote], language: str, track: str, report: ImportReport
) -> list[PlayedNote]:
    sung = _joined(_spare_syllables_held(notes, language), language)
    has_words = any(note.lyric for note in sung)
    for index, note in enumerate(sung):
        onset, lyric = note.onset, note.lyric
        if lyric in MARKS and (not index or sung[index - 1].lyric == ""):
            sung[index] = note._replace(lyric="")
            lyric = ""
        if not lyric and has_words:
            report.at_beat(f"Sung on `{NO_WORDS}`, having no words", track, onset)
        elif "\ufffd" in lyric:
            report.at_beat("Unreadable in this encoding", track, onset, lyric, "lyric")
        elif language == "japanese" and any(script_of(char) == "han" for char in lyric):
            report.at_beat("Kanji that need a reading in kana", track, onset, lyric, "lyric")
    if sung and not has_words:
        report.say(f"`{track}` has no lyrics, so it sings `{NO_WORDS}`.")
    return [note if note.lyric else note._replace(lyric=NO_WORDS) for note in sung]


def _spare_syllables_held(notes: Sequence[PlayedNote], language: str) -> list[PlayedNote]:
    """Other editors' `+` holds the vowel once the word has no syllable left."""
    held = list(notes)
    word, used = "", 1
    for index, note in enumerate(notes):
        if note.lyric == NEXT_SYLLABLE:
            used += 1
            if used > most_syllables(word, language):
                held[index] = note._replace(lyric=HOLD_VOWEL)
        elif note.lyric != HOLD_VOWEL:
            word, used = note.lyric, 1
    return held


def _joined(notes: Sequence[PlayedNote], language: str) -> list[PlayedNote]:
    """`win-`, `dow` as `window`, `+`."""
    words: list[list[int]] = []
    goes_on = False
    for index, note in enumerate(notes):
        if note.lyric == HOLD_VOWEL:
            continue
        is_piece = bool(_PIECE_OF_A_WORD.fullmatch(note.lyric.strip("-")))
        joins = goes_on or note.lyric.startswith("-")
        if is_piece and joins and words and words[-1]:
            words[-1].append(index)
        else:
            words.append([index] * is_piece)
        goes_on = note.lyric.endswith("-")
    sung = [n if n.lyric in MARKS else n._replace(lyric=n.lyric.strip("-")) for n in notes]
    for word in words:
        pieces = [sung[index].lyric for index in word]
        is_spelled_out = language in ROMANISED_LANGUAGES and is_romanised(pieces, language)
        if len(word) > 1 and not is_spelled_out:
            for index, piece in zip(word, pieces, strict=True):
                lyric = "".join(pieces) if index == word[0] else NEXT_SYLLABLE
                sung[index] = sung[index]._replace(lyric=lyric, syllable=piece)
    return sung
