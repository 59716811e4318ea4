"""The syllables that give a voice's wanted lyrics. Words that did not change keep their own."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.language.parse.syntax import SyllableKind
from descant.notate.typed import Token, Typed, tokens_in
from descant.notate.values import in_quotes
from descant.notate.words import words_of
from descant.pull.targets import Target
from descant.pull.tones import Tone
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS


def syllables_for(
    targets: Sequence[Target], old: Sequence[Tone], language: str
) -> list[Typed | None]:
    heads = list(word_heads(old))
    members: dict[int, list[int]] = {}
    for number, tone in enumerate(old):
        if tone.token.kind is not SyllableKind.VOWEL_ON:
            members.setdefault(heads[number], []).append(number)
    has_words = any(tone.word for tone in old) or any(each.lyric != NO_WORDS for each in targets)

    words: list[Typed | None] = []
    for word in _words(targets, heads):
        sources = [None if each.number is None else old[each.number] for each in word]
        same = [each.old is not None and each.old.lyric == each.lyric for each in word]
        sung = [
            each.number if is_same else None
            for each, is_same, source in zip(word, same, sources, strict=True)
            if each.lyric != HOLD_VOWEL
            or (source and source.token.kind is not SyllableKind.VOWEL_ON)
        ]
        # A quoted `"-"` or `"+"` is a word of its own in the text, so there may be several.
        starts = dict.fromkeys(heads[number] for number in sung if number is not None)
        is_whole = sung == [number for start in starts for number in members.get(start, ())]
        fresh = [] if is_whole and all(same) else _spelled(word, sources, language)
        for place, source in enumerate(sources):
            if source and same[place] and (is_whole or not source.word):
                words.append(source.word)
            elif has_words:
                kept = source.word if source else None
                if kept is None or kept.token != fresh[place].token:
                    kept = fresh[place]._replace(place=kept and kept.place)
                words.append(kept)
            else:
                words.append(None)
    return words


def word_heads(tones: Sequence[Tone]) -> Iterator[int]:
    """For each note, the number of the note that starts its word."""
    head, is_open = 0, False
    for number, tone in enumerate(tones):
        token = tone.token
        if token.kind is SyllableKind.VOWEL_ON:
            is_open = is_open or token.joins_next
        else:
            goes_on = token.kind is SyllableKind.WORD and (is_open or token.joins_previous)
            if not goes_on and token.kind is not SyllableKind.NEXT_SYLLABLE:
                head = number
            is_open = token.kind is SyllableKind.WORD and token.joins_next
        yield head


def _words(targets: Sequence[Target], heads: Sequence[int]) -> Iterator[Sequence[Target]]:
    """Cut only where neither the old words nor the new ones run on."""
    last = {heads[each.number]: at for at, each in enumerate(targets) if each.number is not None}
    cuts, reach = [], -1
    for at, target in enumerate(targets):
        if not at or (at > reach and target.lyric not in (HOLD_VOWEL, NEXT_SYLLABLE)):
            cuts.append(at)
        if target.number is not None:
            reach = max(reach, last[heads[target.number]])
    return (targets[start:stop] for start, stop in pairwise([*cuts, len(targets)]))


def _spelled(word: Sequence[Target], sources: Sequence[Tone | None], language: str) -> list[Typed]:
    lyrics = [each.lyric for each in word]
    stated = [source.options.language if source else None for source in sources]
    # A `+` or `_` goes on in the language of the note before.
    for place in range(1, len(word)):
        if lyrics[place] in (HOLD_VOWEL, NEXT_SYLLABLE):
            stated[place] = stated[place] or stated[place - 1]
    gaps = [False] * len(word)
    texts = [each.text for each in words_of(lyrics, stated, gaps, language)]
    if any(source and source.token.kind is SyllableKind.NEXT_SYLLABLE for source in sources):
        # The song writes `river +` here, and not `riv-er`.
        for place, lyric in enumerate(lyrics):
            if lyric == NEXT_SYLLABLE:
                texts[place] = lyric
            elif lyric != HOLD_VOWEL:
                texts[place] = words_of([lyric], [stated[place]], [False], language)[0].text

    typed: list[Typed] = []
    for text, lyric in zip(texts, lyrics, strict=True):
        if (
            text == "_"
            and typed
            and (typed[-1].token.kind is SyllableKind.MORA or typed[-1].text == "ー")
        ):
            text = "ー"
        tokens = tokens_in(text) or []
        is_one = len(tokens) == 1
        typed.append(
            Typed(tokens[0], text)
            if is_one
            else Typed(Token(SyllableKind.QUOTED, lyric), in_quotes(lyric))
        )
    return typed
