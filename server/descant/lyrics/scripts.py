"""Which writing system a syllable is in, and which language that suggests.

Latin letters may spell Japanese, Chinese or Korean. Only rules say so, as builds depend on it.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from descant.lyrics.languages import LANGUAGES, Script

# What stands between the brackets of a pattern. A test holds these to the grammar, a layer above.
KANA = "ぁ-ー"
SMALL_KANA = "ぁぃぅぇぉゃゅょゎァィゥェォャュョヮ"
COMMON_HAN_AND_HANGUL = "\u3400-\u9fff가-힣"

_SCRIPTS: tuple[tuple[Script, tuple[tuple[str, str], ...]], ...] = (
    ("kana", (("ぁ", "ゞ"), ("ァ", "ヺ"), ("ㇰ", "ㇿ"))),
    ("hangul", (("가", "힣"), ("ㄱ", "ㆎ"), ("\u1100", "\u11ff"))),
    ("han", (("々", "〇"), ("\u3400", "\u9fff"), ("\uf900", "\ufaff"), ("𠀀", "\U0003ffff"))),
)
# Each script suggests the first language that has it as its main one.
_SUGGESTED = {each.scripts[0]: name for name, each in reversed(LANGUAGES.items()) if each.scripts}
_RULES = {name: each.romanisation for name, each in LANGUAGES.items() if each.romanisation}
ROMANISED_LANGUAGES = frozenset(_RULES)
# Not words at all: Synthesizer V's breath, glottal stop and silences.
SIGNS = frozenset(("br", "cl", "sil", "pau"))


@lru_cache(maxsize=16384)
def script_of(text: str) -> Script:
    """The script of a text.

    It is kana if there is any, else Hangul, else Chinese characters; all else counts as Latin.
    """
    if not text.isascii():
        for script, ranges in _SCRIPTS:
            if any(low <= char <= high for char in text for low, high in ranges):
                return script
    return "latin"


def language_of(scripts: Iterable[Script]) -> str:
    """The language that lyrics in these scripts are taken to be in."""
    found = set(scripts)
    return next((_SUGGESTED[script] for script, _ in _SCRIPTS if script in found), "english")


def language_in_voice(script: Script, voice_language: str) -> str:
    """The language of a syllable in this script: its voice's, unless that is never so written."""
    if script == "latin" or script in LANGUAGES[voice_language].scripts:
        return voice_language
    return _SUGGESTED[script]


@lru_cache(maxsize=16384)
def _is_syllable(text: str, language: str) -> bool:
    letters = unicodedata.normalize("NFD", text.lower().strip("'"))
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    return bare in SIGNS or re.fullmatch(_RULES[language].syllable, bare) is not None


def is_romanised(syllables: Sequence[str], language: str) -> bool:
    """Whether the parts of one word spell that language. Never so for one in Latin letters."""
    rules = _RULES.get(language)
    if rules is None or (rules.is_foreign and rules.is_foreign(syllables)):
        return False
    return all(_is_syllable(syllable, language) for syllable in syllables)


def language_of_latin(
    syllables: Sequence[str], voice_language: str, stated: str | None = None
) -> str:
    """The language of a word in Latin letters: its voice's, or English if it can't be that.

    `stated` is the one that its voice gives such words, which a breath or a stop is not.
    """
    if stated:
        return voice_language if SIGNS.issuperset(syllables) else stated
    is_english = voice_language in _RULES and not is_romanised(syllables, voice_language)
    return "english" if is_english else voice_language
