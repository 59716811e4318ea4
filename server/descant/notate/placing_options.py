"""Moves options off the notes: to the voice if all its notes share them, or else to their words."""

from collections.abc import Iterator, Sequence

from descant.language.parse.parser import terminal
from descant.lyrics.phonemes import are_phonemes, divided
from descant.notate.values import TUNING_OPTIONS
from descant.notate.words import TextSyllable, goes_on_with
from descant.score.options import NO_OPTIONS, NoteOptions

_FEWEST_SHARING = 4


def shared_options(options: Sequence[NoteOptions]) -> NoteOptions:
    """The tuning that every one of a voice's notes has."""
    if len(options) < _FEWEST_SHARING:
        return NO_OPTIONS
    shared = {
        name: value
        for name, value in options[0].stated().items()
        if name in TUNING_OPTIONS and name != "phonemes"
        if all(getattr(each, name) == value for each in options)
    }
    return NoteOptions(**shared) if shared else NO_OPTIONS


def with_word_marks(
    words: Sequence[TextSyllable], options: Sequence[NoteOptions]
) -> Iterator[tuple[TextSyllable, NoteOptions]]:
    """Give each word the language and phonemes of its notes, where a word's marks can say them.

    Gives each syllable, and its note's options.
    """
    for word in _words_among(words):
        own, left = list(words[word]), list(options[word])
        is_marked = any(each.language or each.phonemes for each in left)
        if is_marked and len({syllable.sung_in for syllable in own}) == 1:
            _move_language(own, left)
            _move_phonemes(own, left)
        yield from zip(own, left, strict=True)


def _words_among(words: Sequence[TextSyllable]) -> Iterator[slice]:
    start = last = 0
    for index in range(1, len(words)):
        if not goes_on_with(words[last], words[index]):
            yield slice(start, index)
            start = index
        if not words[index].is_hold:
            last = index
    if words:
        yield slice(start, len(words))


def _move_language(word: list[TextSyllable], options: list[NoteOptions]) -> None:
    if any(each.language for each in options):
        for index, syllable in enumerate(word):
            options[index] = options[index].without(["language"])
            if not syllable.is_hold:
                word[index] = syllable._replace(marked_language=word[0].sung_in)


def _move_phonemes(word: list[TextSyllable], options: list[NoteOptions]) -> None:
    """Put a word's phonemes after its last syllable, if they divide back to its notes' own."""
    sung = [index for index, syllable in enumerate(word) if not syllable.is_hold]
    shares = [options[index].phonemes or "" for index in sung]
    whole = " ".join(shares)
    if not (all(shares) and are_phonemes(whole, word[0].sung_in)):
        return
    is_plain = bool(sung) and all(word[index].kind != "other" for index in sung)
    # Several syllables on one note, or morae, are divided by other rules.
    if len(sung) > 1 and (word[0].sung_in == "japanese" or any("~" in each.text for each in word)):
        return
    is_writable = terminal("PHONEMES").fullmatch(f"[{whole}]")
    if is_plain and is_writable and divided(whole, word[0].sung_in, len(sung)) == shares:
        word[sung[-1]] = word[sung[-1]]._replace(phonemes=whole)
        for index in sung:
            options[index] = options[index].without(["phonemes"])
