"""The language of plain lyrics, including those that their script does not give away."""

import re

from descant.lyrics import english
from descant.lyrics.languages import LANGUAGES, Language
from descant.lyrics.romaji import split_romaji
from descant.lyrics.scripts import language_of, script_of


def guess_language(text: str) -> str:
    language = language_of(map(script_of, set(text)))
    if language != "english":
        return language
    words = set(re.findall(r"[^\W\d_]+", text.lower().replace("-", "")))
    letters = set(text.lower())
    marks = {name: _marks_of(each, words, letters) for name, each in LANGUAGES.items()}
    english_marks = marks.pop("english")
    strangers = [word for word in words if not english.stress_patterns(word)]
    romaji = [word for word in words if split_romaji(word)]
    if not english_marks and len(romaji) >= 0.9 * len(words) and len(strangers) >= 2:
        # `la la da-ba-dee` is no language; real words are longer.
        return "japanese" if sum(len(word) > 3 for word in strangers) >= 2 else "english"
    likeliest = max(marks, key=marks.__getitem__)
    return likeliest if marks[likeliest] >= max(2, 2 * english_marks) and strangers else "english"


def _marks_of(language: Language, words: set[str], letters: set[str]) -> int:
    """How many of the language's common words and telltale letters are among these."""
    common = words.intersection(language.common_words.split())
    return len(common) + len(letters.intersection(language.telltale_letters))
