"""Turns Synthesizer V's lyrics into the syllables of a `lyrics:` line that builds to them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from descant.language.outline import USUAL_RULES, LyricRules
from descant.language.parse.parser import terminal, with_terminals
from descant.lyrics import english, syllables
from descant.lyrics.scripts import (
    ROMANISED_LANGUAGES,
    language_in_voice,
    language_of_latin,
    script_of,
)
from descant.notate.values import in_quotes, reads_as_typed
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE

Kind = Literal["latin", "kana", "han", "hangul", "other"]

_LONGEST_WORD = 40
# An option on the voice is worth having if it spares so many quotes or marks.
_FEWEST_SPARED = 2


class TextSyllable(NamedTuple):
    """One note's syllable."""

    text: str
    kind: Kind = "other"
    # To be stated on the note, where the syllable alone would be sung in another.
    language: str | None = None
    sung_in: str = ""
    # What is stated after its word instead, as `{language=…}` and `[…]`.
    marked_language: str | None = None
    phonemes: str = ""

    @property
    def is_hold(self) -> bool:
        return self.text == "_"


def rules_for(
    lyrics: Sequence[str], languages: Sequence[str | None], voice_language: str
) -> LyricRules:
    """The options that let a voice's lyrics be written with the fewest quotes and marks."""
    sung = Counter(zip(lyrics, languages, strict=True))
    spared = sum(
        times
        for (lyric, wanted), times in sung.items()
        if _is_an_ending(lyric) or (_kanji(lyric) and (wanted or voice_language) == "japanese")
    )
    in_latin = {
        (lyric, wanted or language_of_latin(lyric.split(), voice_language)): times
        for (lyric, wanted), times in sung.items()
        if _kind(lyric) == "latin"
    }

    def marks(latin: str | None) -> int:
        return _FEWEST_SPARED * bool(latin) + sum(
            times
            for (lyric, wanted), times in in_latin.items()
            if wanted != language_of_latin(lyric.split(), voice_language, latin)
        )

    choices = sorted({wanted for _, wanted in in_latin})
    return LyricRules(min([None, *choices], key=marks), spared >= _FEWEST_SPARED)


def words_of(
    lyrics: Sequence[str],
    languages: Sequence[str | None],
    after_gap: Sequence[bool],
    voice_language: str,
    cuts: Sequence[str] = (),
    rules: LyricRules | None = None,
) -> list[TextSyllable]:
    """The syllable to write for each note's lyric.

    A note whose language is None is sung in whichever its syllable suggests. `cuts` has each note's
    share of its word, where that is known. With the voice's `rules`, any language can be stated;
    without, quotes keep a syllable in its voice's.
    """
    words: list[TextSyllable] = []
    sung_in = voice_language
    for index, (lyric, wanted) in enumerate(zip(lyrics, languages, strict=True)):
        if index < len(words):
            continue
        # Bare, these go on from the note before, and in its language.
        goes_on = lyric in (HOLD_VOWEL, NEXT_SYLLABLE) and index and not after_gap[index]
        if goes_on and wanted in (None, sung_in):
            words.append(TextSyllable("_" if lyric == HOLD_VOWEL else lyric, sung_in=sung_in))
            continue
        stop = _end_of_word(index, lyrics, languages, after_gap)
        joined = None
        if stop > index + 1:
            joined = _joined(lyrics[index:stop], cuts[index:stop], wanted, voice_language, rules)
        words += joined or [_alone(lyric, wanted, voice_language, rules)]
        sung_in = words[-1].sung_in
    return words


def _end_of_word(
    first: int, lyrics: Sequence[str], languages: Sequence[str | None], after_gap: Sequence[bool]
) -> int:
    """The number of the note after the last `+` that goes on with a word."""
    stop = first + 1
    if _kind(lyrics[first]) != "latin":
        return stop
    for index in range(first + 1, len(lyrics)):
        goes_on = lyrics[index] == HOLD_VOWEL and not after_gap[index]
        if lyrics[index] == NEXT_SYLLABLE and languages[index] == languages[first]:
            stop = index + 1
        elif not goes_on or languages[index] != languages[first]:
            break
    return stop


def _joined(
    lyrics: Sequence[str],
    cuts: Sequence[str],
    wanted: str | None,
    voice_language: str,
    rules: LyricRules | None,
) -> list[TextSyllable] | None:
    """Split a word over its notes, as `river`, `+` becomes `riv-`, `er`.

    None if the syllables would not read back as the word.
    """
    word, count = lyrics[0], lyrics.count(NEXT_SYLLABLE) + 1
    if " " in word or len(word) > _LONGEST_WORD:
        return None
    parts = [cut for cut in cuts if cut] or syllables.split(word, wanted or voice_language, count)
    if not parts or len(parts) != count:
        parts = english.split(word, count)
    if not parts or "".join(parts) != word or any(_kind(part) != "latin" for part in parts):
        return None
    suggested = language_of_latin(parts, voice_language, (rules or USUAL_RULES).latin)
    language = wanted or suggested
    if language in ROMANISED_LANGUAGES:
        return None
    texts = iter(syllables.with_hyphens(parts))
    words = [
        TextSyllable("_", sung_in=language)
        if lyric == HOLD_VOWEL
        else TextSyllable(next(texts), "latin", sung_in=language)
        for lyric in lyrics
    ]
    words[0] = words[0]._replace(language=None if language == suggested else language)
    return words


@lru_cache(maxsize=16384)
def _alone(
    lyric: str, wanted: str | None, voice_language: str, rules: LyricRules | None
) -> TextSyllable:
    """The syllable for a lyric that has one note."""
    latin, is_verbatim = rules or USUAL_RULES
    text, kind = lyric.replace(" ", "~"), _kind(lyric)
    if tied := tied_morae(lyric) or (is_verbatim and len(lyric) > 1 and _kanji(lyric)):
        text, kind = tied, "kana"
    elif is_verbatim and _is_an_ending(lyric):
        kind = "latin"
    if kind == "latin":
        suggested = language_of_latin(lyric.split(), voice_language, latin)
    elif kind == "other":
        suggested = voice_language
    else:
        suggested = language_in_voice(kind, voice_language)
    language = wanted or suggested
    needs_reading = kind == "han" and language == "japanese" and not is_verbatim
    # Between quotes a syllable suggests no language.
    if kind == "other" or needs_reading or (not rules and language == voice_language != suggested):
        text, kind, suggested = in_quotes(lyric), "other", voice_language
    return TextSyllable(text, kind, None if language == suggested else language, language)


def _is_an_ending(lyric: str) -> bool:
    """Whether a lyric is a syllable with a hyphen before it, as `-ing` is."""
    return lyric.startswith("-") and " " not in lyric and _kind(lyric[1:]) == "latin"


def _kanji(lyric: str) -> str | None:
    """A character and any kana after it, as they are written for one note: `舞~い`."""
    if _kind(lyric[:1]) != "han" or not reads_as_typed(lyric):
        return None
    parts = [lyric[0], *terminal("BARE_MORA").findall(lyric)]
    return "~".join(parts) if "".join(parts) == lyric else None


def tied_morae(lyric: str) -> str | None:
    """Several morae as they are written for one note, as `か~っ` is. None for any other lyric."""
    morae = with_terminals("'?<BARE_MORA>|ー").findall(lyric)
    text = "~".join(morae)
    if len(morae) < 2 or "".join(morae) != lyric or _kind(morae[0]) != "kana":
        return None
    return text if reads_as_typed(text) and terminal("MORA").fullmatch(text) else None


@lru_cache(maxsize=16384)
def _kind(lyric: str) -> Kind:
    """A lyric's script. It is "other" if the lyric would not read back as itself on one note."""
    if not lyric or lyric.endswith("-") or not reads_as_typed(lyric):
        return "other"
    has_joints = "-" in lyric or terminal("TIE").search(lyric)
    if not has_joints and all(map(terminal("WORD").fullmatch, lyric.split(" "))):
        return "latin"
    if terminal("MORA").fullmatch(lyric) and not has_joints:
        return "other" if terminal("SMALL_KANA").match(lyric.lstrip("'")) else "kana"
    script = script_of(lyric)
    is_one = len(lyric) == 1 and script != "latin" and terminal("CHARACTER").fullmatch(lyric)
    return script if is_one else "other"


def goes_on_with(last: TextSyllable, syllable: TextSyllable) -> bool:
    """Whether the text has a syllable as part of the word of the last one that is no hold."""
    return syllable.text.startswith(("_", "+", "-")) or last.text.endswith("-")


def lyrics_text(words: Sequence[TextSyllable], apart: Sequence[bool]) -> str:
    """Join syllables into a line. Kana and characters run together, unless marked as `apart`."""
    pieces: list[str] = []
    # The last syllable that is no hold, and its place among the pieces.
    last, place = TextSyllable(""), -1
    # Nothing but `ー` has come since.
    touches = False
    for word, is_apart in zip(words, apart, strict=True):
        if word.is_hold:
            touches = touches and last.sung_in == "japanese" and last.kind in ("kana", "han")
            pieces.append("ー" if touches else " _")
            continue
        runs_on = touches and _runs_on(last, word, is_apart)
        if place >= 0 and not (runs_on or goes_on_with(last, word)):
            pieces[place] += _marks(last)
        elif last.marked_language and not word.marked_language:
            word = word._replace(marked_language=last.marked_language)
        if word.text != NEXT_SYLLABLE:
            last, place = word, len(pieces)
        touches = word.text != NEXT_SYLLABLE
        pieces.append(word.text if runs_on else f" {word.text}")
    if place >= 0:
        pieces[place] += _marks(last)
    return "".join(pieces).lstrip(" ")


def _runs_on(last: TextSyllable, word: TextSyllable, is_apart: bool) -> bool:
    """Whether a syllable is written right against the last. Then one mark serves them both."""
    if "latin" in (last.kind, word.kind):
        return last.kind == word.kind and last.text.endswith("-")
    is_alike = last.kind == word.kind or last.sung_in == word.sung_in == "japanese"
    same_marks = last.marked_language == word.marked_language and not (
        last.phonemes or word.phonemes
    )
    return "other" not in (last.kind, word.kind) and is_alike and same_marks and not is_apart


def _marks(word: TextSyllable) -> str:
    phonemes = f"[{word.phonemes}]" if word.phonemes else ""
    return phonemes + (f"{{language={word.marked_language}}}" if word.marked_language else "")
