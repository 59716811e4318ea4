"""Moves languages and phonemes from a voice's notes to its words."""

from collections.abc import Iterator, Sequence

from descant.language.parse.parser import terminal
from descant.lyrics.phonemes import are_phonemes, divided
from descant.notate.voices import TextVoice
from descant.notate.words import TextSyllable, goes_on_with
from descant.score.options import NoteOptions


def with_word_marks(voice: TextVoice) -> TextVoice:
    """Give each word the language and phonemes of its notes, where its marks can say them."""
    if not voice.has_words or not any(
        n.options.language or n.options.phonemes for n in voice.notes
    ):
        return voice
    notes = list(voice.notes)
    for place in _words_among([note.word for note in notes]):
        word, options = (
            [note.word for note in notes[place]],
            [note.options for note in notes[place]],
        )
        if len({syllable.sung_in for syllable in word}) == 1 and not word[0].is_hold:
            _move_language(word, options)
            _move_phonemes(word, options)
            notes[place] = [
                note._replace(word=syllable, options=left, implied=note.sung_options)
                for note, syllable, left in zip(notes[place], word, options, strict=True)
            ]
    return voice._replace(notes=notes)


def _words_among(words: Sequence[TextSyllable]) -> Iterator[slice]:
    start = last = 0
    for index in range(1, len(words)):
        if not goes_on_with(words[last], words[index]):
            yield slice(start, index)
            start = index
        if not words[index].is_hold:
            last = index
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
    is_plain = all(word[index].kind != "other" for index in sung)
    # Several syllables on one note, or morae, are divided by other rules.
    if len(sung) > 1 and (word[0].sung_in == "japanese" or any("~" in each.text for each in word)):
        return
    is_writable = terminal("PHONEMES").fullmatch(f"[{whole}]")
    if is_plain and is_writable and divided(whole, word[0].sung_in, len(sung)) == shares:
        word[sung[-1]] = word[sung[-1]]._replace(phonemes=whole)
        for index in sung:
            options[index] = options[index].without(["phonemes"])
