"""A syllable as it is written after a note's `=`, and as it is written in a `lyrics:` line."""

from descant.language.parse.parser import with_terminals
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.notate.typed import Token, Typed, tokens_in
from descant.notate.values import in_quotes


def end_with_punctuation(line: Line, syllable: Syllable) -> int:
    found = with_terminals("<STOP>*").match(line.plain.text, syllable.end)
    return found.end() if found else syllable.end


def from_lyrics(line: Line, syllable: Syllable) -> Typed:
    """With its punctuation, so that nothing is lost on the way back."""
    token = Token(*syllable[:4])
    if syllable.kind is SyllableKind.QUOTED:
        return Typed(token, line.typed_between(syllable.start, syllable.end))
    start = len(line.plain.text[: syllable.start].rstrip("¡¿"))
    text = line.typed_between(start, end_with_punctuation(line, syllable))
    if syllable.kind is SyllableKind.VOWEL_ON and not text.startswith(("_", "-", "ー")):
        text = "_"
    return Typed(token, "".join(text.split()))


def from_note(line: Line, syllable: Syllable) -> Typed:
    """All that follows `=` is one note's, but in a `lyrics:` line かっ would take two."""
    token = Token(*syllable[:4])
    for text in (line.typed_between(syllable.start, syllable.end), syllable.text.replace(" ", "~")):
        if tokens_in(text) == [token]:
            return Typed(token, text)
    return Typed(Token(SyllableKind.QUOTED, syllable.text), in_quotes(syllable.text))
