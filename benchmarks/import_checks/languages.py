"""Tells the language of words, by their script or else by py3langid's statistical model."""

import re
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

# The model takes old spellings for dialects and neighbours, so it chooses among these.
_CANDIDATES = "en de fr it es pt la nl sv da no fi cs pl hu ro cy ga tr id ru uk el"
_FEWEST_WORDS = 8


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_CANDIDATES.split())
    return identifier


def language_of(words: Sequence[str]) -> str:
    """The ISO 639 code of the words' language, or an empty one if they are too few to tell."""
    text = "".join(words)
    for code, letters, share in (("ja", "[ぁ-ヺ]", 10), ("ko", "[가-힣]", 3), ("zh", "[一-鿿]", 3)):
        if share * len(re.findall(letters, text)) > len(text):
            return code
    distinct = list(dict.fromkeys(word.lower() for word in words))
    if len(distinct) < _FEWEST_WORDS:
        return ""
    (code, likeliest), (_, second), *_ = _identifier().rank(" ".join(distinct))
    return code if likeliest > 3 * second else ""
