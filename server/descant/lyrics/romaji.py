"""Japanese in Latin letters."""

import re
from collections.abc import Sequence

_HEPBURN_MORA = (
    r"(?:[kgnbpmr]y[auo]|(?:sh|ch|j)[aiuo]|tsu|fu|[kgnbpmr][aiueo]|[sz][aueo]|[td][aeo]"
    r"|h[aieo]|hy[auo]|y[auo]|w[ao]|[aiueo])"
)
# A doubled consonant goes with the mora after it.
_HEPBURN = rf"(?:(?:k(?=k)|s(?=s)|t(?=[tc])|p(?=p))?{_HEPBURN_MORA}|n(?![aiueo])'?)"
_ANY_MORA = r"(?:[kgszjtdnhfbpmrlv]y?|sh|ch|ts|[kg]w|[wy])?[aiueo]n?"
# What one note can sing. Several morae must be strict Hepburn, or `time` and `live` would match.
SYLLABLE = rf"{_ANY_MORA}|{_HEPBURN}++"


def split_romaji(word: str) -> list[str] | None:
    """The word's morae, or None if it is not strict Hepburn."""
    morae = re.findall(_HEPBURN, word, re.IGNORECASE)
    return morae if "".join(morae) == word else None


def is_foreign(syllables: Sequence[str]) -> bool:
    """Whether a word is not Japanese though each part could be a mora, as with `la-dy`."""
    is_repeated = len(set(map(str.lower, syllables))) < 2
    word = "".join(syllables).lower()
    return not is_repeated and re.search("[lv]", word.replace("cl", "")) is not None
