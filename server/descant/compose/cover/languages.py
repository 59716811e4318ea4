"""Finds the language of each line of a lyric file."""

import re
from collections.abc import Sequence

from descant.lyrics import english
from descant.lyrics.guessing import are_romanised, guess_language
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import ROMANISED_LANGUAGES, language_in_voice, script_of

_LATIN_WORD = re.compile(r"[A-Za-zÀ-ɏ]+(?:['’][A-Za-z]+)?")
_FEWEST_FOR_A_LINE = 3
_FEWEST_FOR_A_STANZA = 8
# The share of a text's words that English lacks, beyond which it is hardly English.
_MOST_STRANGERS = 0.25


def languages_of(stanzas: Sequence[Sequence[str]], usual: str, stated: str = "") -> list[list[str]]:
    """The language of each line. `usual` is that of the tune, which settles what the words don't.

    A language that is `stated` holds for every line that can be in it.
    """
    lines = [line for stanza in stanzas for line in stanza]
    scripts = [script_of(line) for line in lines]
    han = language_in_voice("han", stated or usual)
    if not stated:
        # A sheet in Japanese has kana on most lines, and one in Chinese at most on a few.
        is_japanese = 4 * scripts.count("kana") > scripts.count("han")
        han = "japanese" if is_japanese else "mandarin" if han == "japanese" else han
    latin = [line for line in lines if script_of(line) == "latin"]
    of_sheet = stated or _latin_language(latin, usual)
    found = []
    for stanza in stanzas:
        own = [line for line in stanza if script_of(line) == "latin"]
        language = of_sheet
        if not stated and of_sheet == "english" and len(_words(own)) >= _FEWEST_FOR_A_STANZA:
            language = guess_language("\n".join(own)) if _seems_foreign(own) else language
        elif not stated and len(own) > 1 and _is_english(" ".join(own), language):
            language = "english"
        found.append([_of_line(line, language, han) for line in stanza])
    return found


def _seems_foreign(lines: Sequence[str]) -> bool:
    """Tell whether too many of the words of some lines are not English."""
    words = _words(lines)
    return sum(not english.is_word(word) for word in words) > _MOST_STRANGERS * len(words)


def _words(lines: Sequence[str]) -> set[str]:
    return {word.lower().replace("’", "'") for line in lines for word in _LATIN_WORD.findall(line)}


def _latin_language(lines: Sequence[str], usual: str) -> str:
    guessed, words = guess_language("\n".join(lines)), _words(lines)
    if guessed != "english" or not _seems_foreign(lines):
        return guessed
    is_telling = usual == "english" and len(words) >= _FEWEST_FOR_A_STANZA
    if usual not in ROMANISED_LANGUAGES and not is_telling:
        return usual
    spelled = (name for name in (usual, *LANGUAGES) if are_romanised(words, name))
    return next(spelled, guessed)


def _of_line(line: str, latin: str, han: str) -> str:
    script = script_of(line)
    if script == "latin":
        return "english" if _is_english(line, latin) else latin
    return han if script == "han" else language_in_voice(script, "english")


def _is_english(text: str, other: str) -> bool:
    """Whether some words are all English, with a common one and none of the other language's."""
    words = _words([text])
    ours, theirs = (set(LANGUAGES[name].common_words.split()) for name in ("english", other))
    is_plain = len(words) >= _FEWEST_FOR_A_LINE and all(map(english.is_word, words))
    return is_plain and not words.isdisjoint(ours - theirs) and words.isdisjoint(theirs - ours)
