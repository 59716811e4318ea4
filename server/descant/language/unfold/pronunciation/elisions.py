"""Rewrites words that a `~` leaves in pieces, so that each reaches Synthesizer V whole."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.parser import with_terminals
from descant.language.unfold.pronunciation.said_words import SpelledWord
from descant.language.unfold.words.extra_syllables import gap_between, phrase_openers
from descant.lyrics import french
from descant.lyrics.syllables import Gap
from descant.source.diagnostics import Fix
from descant.source.text import Edit


def whole_word_fixes(
    notes: Sequence[LaidNote], words: Sequence[SpelledWord], language: str
) -> Iterator[Fix]:
    """The fix that parts words which share notes, where they stand on a `lyrics:` line."""
    edits, is_cut = [], False
    for number, (word, following) in enumerate(pairwise(words)):
        index = following.notes[0]
        syllable, line = notes[index].syllable, notes[index].words
        if not (syllable and line) or type(line.statement) is not syntax.Lyrics:
            return
        ties = list(
            with_terminals(" ?<TIE> ?").finditer(line.plain.text, syllable.start, syllable.end)
        )
        tie = ties[sum(each.notes[0] == index for each in words[1 : number + 1])]
        hyphen = syllable.start - 1
        is_mute = language == "french" and french.has_mute_ending(word.pieces)
        if is_mute and line.plain.text[hyphen] == "-" and not syllable.is_extra:
            # `chan-te~et` is `chante et`: the word is sung on one note fewer.
            edits += [
                Edit(line.between(hyphen, hyphen + 1), ""),
                Edit(line.between(*tie.span()), " "),
            ]
        elif len(following.pieces) == 1 and _ends_a_phrase(notes, index):
            # A word after `&` would open the next phrase.
            return
        else:
            edits.append(Edit(line.between(*tie.span()), " &"))
            is_cut = True
    title = (
        "Give each word its share of the note, with `&`" if is_cut else "Leave the mute e unsung"
    )
    yield Fix(title, tuple(edits), sure=False)


def _ends_a_phrase(notes: Sequence[LaidNote], index: int) -> bool:
    """Whether a rest or a breath follows a note, and no punctuation or new line marks that."""
    note, after = notes[index], notes[index + 1 : index + 2]
    if not (after and note.words and note.syllable and after[0].words and after[0].syllable):
        return False
    gap = gap_between((note.words, note.syllable), (after[0].words, after[0].syllable))
    return gap <= Gap.SPACE and bool(phrase_openers([note, *after]))
