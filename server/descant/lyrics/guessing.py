"""Guesses the language of lyrics, including those that their script does not give away."""

import re
from collections.abc import Collection, Sequence

from descant.lyrics import english
from descant.lyrics.languages import LANGUAGES, Language
from descant.lyrics.romaji import split_romaji
from descant.lyrics.scripts import ROMANISED_LANGUAGES, SIGNS, is_romanised, language_of, script_of
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE

_MOSTLY = 0.9
_FEWEST_TO_JUDGE = 8
_UNKNOWN_SHARE = 0.3


def guess_language(text: str) -> str:
    """The likeliest language, by script or else by common words. English if nothing shows."""
    language = language_of(map(script_of, set(text)))
    if language != "english":
        return language
    words = set(re.findall(r"[^\W\d_]+", text.lower().replace("-", "")))
    letters = set(text.lower())
    marks = {name: _marks_of(each, words, letters) for name, each in LANGUAGES.items()}
    english_marks = marks.pop("english")
    strangers = [word for word in words if not english.stress_patterns(word)]
    romaji = [word for word in words if split_romaji(word)]
    if not english_marks and len(romaji) >= _MOSTLY * len(words) and len(strangers) >= 2:
        # `la la da-ba-dee` is no language; real words are longer.
        return "japanese" if sum(len(word) > 3 for word in strangers) >= 2 else "english"
    likeliest = max(marks, key=marks.__getitem__)
    return likeliest if marks[likeliest] >= max(2, 2 * english_marks) and strangers else "english"


def guess_sung_language(lyrics: Sequence[str], hint: str = "") -> str:
    """Guess the language of a track from the lyric of each note, where `win-` goes on to `dow`.

    `hint` is the language of the file's own singer, which settles what Latin letters spell.
    """
    sung = [lyric for lyric in lyrics if lyric not in (HOLD_VOWEL, NEXT_SYLLABLE, *SIGNS, "")]
    scripts = [script for script in map(script_of, sung) if script != "latin"]
    # A stray default lyric such as あ does not make an English song Japanese.
    if 5 * len(scripts) > len(sung):
        return language_of(
            each for each in set(scripts) if 10 * scripts.count(each) >= len(scripts)
        )
    latin = [lyric for lyric in sung if script_of(lyric) == "latin"]
    syllables = [lyric.strip("-") for lyric in latin]
    if hint and (hint not in ROMANISED_LANGUAGES or are_romanised(syllables, hint)):
        return hint
    distinct = set(map(str.lower, syllables))
    if len(distinct) < _FEWEST_TO_JUDGE:
        return "english"
    guessed = guess_language(" ".join(latin).replace("- ", ""))
    # Hyphens make words, which tell more than the syllables that many languages share.
    if guessed not in ROMANISED_LANGUAGES and any(lyric.endswith("-") for lyric in latin):
        return guessed
    return next((name for name in LANGUAGES if are_romanised(distinct, name)), guessed)


def are_romanised(syllables: Collection[str], language: str) -> bool:
    """Tell whether nearly all of these syllables spell a language that has another script."""
    fitting = sum(is_romanised([syllable], language) for syllable in syllables)
    return fitting >= _MOSTLY * len(syllables)


def is_unknown_language(lyrics: Sequence[str]) -> bool:
    """Tell whether too many of the whole words that are taken for English are not English."""
    # The dictionary has abbreviations and names, so a short match proves nothing.
    words = {word.lower() for lyric in lyrics for word in lyric.split() if len(word) > 3}
    strangers = sum(not english.stress_patterns(word) for word in words)
    return len(words) >= _FEWEST_TO_JUDGE and strangers > _UNKNOWN_SHARE * len(words)


def _marks_of(language: Language, words: set[str], letters: set[str]) -> int:
    """How many of the language's common words and telltale letters are among these."""
    common = words.intersection(language.common_words.split())
    return len(common) + len(letters.intersection(language.telltale_letters))
