"""Whether Latin letters spell Japanese, Chinese or Korean. Rules only: builds depend on these."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from descant.lyrics.languages import LANGUAGES

_RULES = {name: each.romanisation for name, each in LANGUAGES.items() if each.romanisation}
ROMANISED_LANGUAGES = frozenset(_RULES)
# Not words at all: Synthesizer V's breath, glottal stop and silences.
SIGNS = frozenset(("br", "cl", "sil", "pau"))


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


def language_of_latin(syllables: Sequence[str], voice_language: str) -> str:
    """The language of a word in Latin letters: its voice's, or English if it can't be that."""
    is_english = voice_language in _RULES and not is_romanised(syllables, voice_language)
    return "english" if is_english else voice_language
