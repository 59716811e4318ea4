"""Guesses the language of lyrics, including those that their script does not give away."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from descant.lyrics import english
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.romaji import split_romaji
from descant.lyrics.scripts import ROMANISED_LANGUAGES, SIGNS, is_romanised, language_of, script_of
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE

_MOSTLY = 0.9
# Voicebanks have syllables that no standard spells, but English has far more.
_OVER_HALF = 0.6
_FEWEST_TO_JUDGE = 8
_UNKNOWN_SHARE = 0.3
_FEW_STRANGERS = 4
_MOST_WORDS = 400
_SOLFA = frozenset(("do", "re", "mi", "fa", "sol", "so", "la", "si", "ti"))
# What one word counts for a language. A common word counts 1, shared among those that have it.
_SPELLING, _IN_THE_DICTIONARY, _UNLIKELY, _FOREIGN_LETTER = 0.4, 0.35, -0.3, -1.0
# A language shows if it has so many points, and so many for each different word.
_FEWEST_POINTS, _LEAST_SHARE = 1.0, 0.07
_CLEAR_POINTS, _MANY_POINTS, _CLEAR_LEAD = 2.0, 6.0, 1.5
# A language in Latin letters that no table has, and one in another alphabet.
UNNAMED, OTHER_ALPHABET = "unnamed", "another alphabet"


class LanguageGuess(NamedTuple):
    # It may be one that the notation lacks. Empty if nothing shows.
    name: str
    # No other language comes near.
    is_clear: bool = False

    @property
    def is_lacking(self) -> bool:
        return bool(self.name) and self.name not in LANGUAGES


def guess_language(text: str) -> str:
    """The likeliest of the notation's languages. English if nothing shows, or another one does."""
    name = written_language(text).name
    return name if name in LANGUAGES else "english"


def written_language(text: str) -> LanguageGuess:
    """Tell a text's language by its script, or else by its words and their spelling."""
    language = language_of(map(script_of, set(text)))
    if language != "english":
        return LanguageGuess(language, True)
    plain = unicodedata.normalize("NFC", text).lower().replace("-", "")
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]+", plain)))[:_MOST_WORDS]
    in_latin = sum(unicodedata.name(word[0], "").startswith("LATIN") for word in words)
    if 2 * in_latin < len(words):
        return LanguageGuess(OTHER_ALPHABET, True)
    if _SOLFA.issuperset(words):
        return LanguageGuess("")
    strangers = {word for word in words if not english.stress_patterns(word)}
    points = _points(words, strangers)
    (name, most), (_, second) = _ranked(points)
    if _is_romaji(words, strangers) and most < max(_CLEAR_POINTS, 2 * _LEAST_SHARE * len(words)):
        return LanguageGuess("japanese", len(words) >= _FEWEST_TO_JUDGE)
    # The dictionary has abbreviations and names, so a short match proves nothing.
    long = [word for word in words if len(word) > 3]
    allowed = _UNKNOWN_SHARE * len(long) if len(long) >= _FEWEST_TO_JUDGE else _FEW_STRANGERS
    is_strange = len(strangers.intersection(long)) > allowed
    shows = most >= max(_FEWEST_POINTS, _LEAST_SHARE * len(words))
    if name != "english" and (most < _CLEAR_LEAD * points["english"] or not strangers):
        shows = shows and most >= max(_CLEAR_POINTS, 2 * points["english"])
    if shows:
        return LanguageGuess(name, most >= max(_CLEAR_POINTS, _CLEAR_LEAD * second))
    # Misprints outweigh the common words of a badly scanned text, which still show its language.
    (name, most), (_, second) = _ranked(_points(words, strangers, by_spelling=False))
    if most >= max(_MANY_POINTS, _CLEAR_LEAD * second):
        return LanguageGuess(name)
    return LanguageGuess(UNNAMED if is_strange else "")


def _ranked(points: Mapping[str, float]) -> list[tuple[str, float]]:
    """The two likeliest languages."""
    return sorted(points.items(), key=lambda each: -each[1])[:2]


def _is_romaji(words: Sequence[str], strangers: Collection[str]) -> bool:
    # `la la da-ba-dee` is no language; real words are longer.
    has_words = sum(len(word) > 3 for word in strangers) >= 2
    return has_words and sum(bool(split_romaji(word)) for word in words) >= _MOSTLY * len(words)


def _points(
    words: Sequence[str], strangers: Collection[str], *, by_spelling: bool = True
) -> dict[str, float]:
    """Weigh what these words, all different, say for and against each language."""
    from descant.lyrics.language_signs import SIGNS_OF, LanguageSigns

    signs = dict(SIGNS_OF)
    for name, record in LANGUAGES.items():
        if record.common_words:
            own = signs.get(name) or LanguageSigns(record.telltale_letters, "")
            signs[name] = own._replace(words=f"{own.words} {record.common_words}")
    common = {name: set(each.words.split()).intersection(words) for name, each in signs.items()}
    sharers = Counter(word for found in common.values() for word in found)
    points: dict[str, float] = {}
    for name, each in signs.items():
        others = [word for word in words if word not in common[name]]
        foreign = f"[^a-z{each.letters}]"
        points[name] = sum(sharers[word] ** -0.5 for word in common[name])
        for pattern, weight in (
            (each.spellings, _SPELLING),
            (each.unlikely, _UNLIKELY),
            (foreign, _FOREIGN_LETTER),
        ):
            if pattern and by_spelling:
                # A spelling says nothing for another language in a word that English has.
                judged = others if weight < 0 or name == "english" else strangers
                search = re.compile(pattern).search
                points[name] += weight * sum(bool(search(word)) for word in judged)
    known = [word for word in words if word not in strangers and word not in sharers]
    points["english"] += _IN_THE_DICTIONARY * sum(len(word) > 3 for word in known)
    points["english"] += _UNLIKELY * sum(len(word) > 3 for word in strangers)
    return points


def language_of_tag(tag: str) -> str:
    """The language of a BCP 47 tag such as `de-AT`, `UNNAMED` for one that the notation lacks."""
    parts = tag.strip().lower().replace("_", "-").split("-")
    if parts[0] in ("", "und", "zxx", "mul", "x"):
        return ""
    if "yue" in parts or parts[:2] == ["zh", "hk"]:
        return "cantonese"
    named = (name for name, each in LANGUAGES.items() if parts[0] in (each.tag, *each.other_names))
    return next(named, UNNAMED)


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
    if hint and (hint not in ROMANISED_LANGUAGES or are_romanised(syllables, hint, _OVER_HALF)):
        return hint
    distinct = set(map(str.lower, syllables))
    written = written_language(" ".join(latin).replace("- ", ""))
    guessed = written.name if written.name in LANGUAGES else "english"
    if len(distinct) < _FEWEST_TO_JUDGE:
        return guessed if written.is_clear else "english"
    # Hyphens make words, which tell more than the syllables that many languages share.
    if guessed not in ROMANISED_LANGUAGES and any(lyric.endswith("-") for lyric in latin):
        return guessed
    return next((name for name in LANGUAGES if are_romanised(distinct, name)), guessed)


def are_romanised(syllables: Collection[str], language: str, share: float = _MOSTLY) -> bool:
    """Tell whether such a share of these syllables spell a language that has another script."""
    fitting = sum(is_romanised([syllable], language) for syllable in syllables)
    return fitting >= share * len(syllables)


def is_unknown_language(lyrics: Sequence[str]) -> bool:
    """Tell whether whole words that are taken for English are in some other language."""
    return written_language(" ".join(lyrics)).name not in ("", "english")
