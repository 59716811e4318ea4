"""Weighs the signs that a line of the lyric starts on each of a voice's notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf, log2

from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import script_of
from descant.notate.pauses import NO_PAUSE, SLIGHT_PAUSE, goes_on
from descant.notate.values import as_float
from descant.notate.voices import TextNote, TextVoice
from descant.score.model import BREATH
from descant.score.time import Bars

# Each sign is weighed as a pause is. No line starts inside a word.
IN_A_WORD = -inf
_MARKED = 9.0
# A start that is surely one, and so shows what the voice's other starts are like.
_EVIDENT = 3.0
# Where only a pause parts the words, any other place may be inside one.
_NO_REAL_PAUSE = -6.0
_LONG_MORA = 1.5
# In beats. A shorter one may be only a clipped note.
_SHORTEST_REST = 0.4
# Phrases are parallel if they open with so many notes, or syllables, alike.
_OPENING = 4
_STOPS = tuple(",.;:!?、。，！？")
# Morae that start no word, and particles that seldom do.
_NEVER_FIRST = frozenset("っッんンをーぁぃぅぇぉゃゅょ")
_SELDOM_FIRST = frozenset("のがにるてねれ的了着吗呢吧们")
_OFTEN_LAST = frozenset("わはがをにてでたもよねるのらば")


def line_start_signs(voice: TextVoice, pauses: Sequence[float], bars: Bars) -> list[float]:
    """For each note, how likely it is that a line starts there. From about 2, one well may."""
    notes = voice.notes
    in_word = [False, *(goes_on(old, new) for old, new in pairwise(notes))]
    signs = [
        IN_A_WORD if inside else pause + _for_silence(_rest_before(notes, index))
        for index, (pause, inside) in enumerate(zip(pauses, in_word, strict=True))
    ]
    evident = [index for index, sign in enumerate(signs) if sign >= _EVIDENT]
    is_marked = sum(note.played.starts_line for note in notes) > 1
    parallels = _for_parallels(notes, bars, evident)
    spelling = _for_spelling(voice, pauses, in_word, evident)
    signs = [sum(each) - is_marked for each in zip(signs, parallels, spelling, strict=True)]
    for index, note in enumerate(notes):
        if note.played.starts_line and not in_word[index]:
            # The breath that leads into a line belongs to it.
            first = index - 1 if index and pauses[index] == NO_PAUSE else index
            signs[first] = max(signs[first], _MARKED)
    return signs


def _rest_before(notes: Sequence[TextNote], index: int) -> float:
    return as_float(notes[index].onset) - as_float(notes[index - 1].end) if index else 0


def _for_silence(rest: float) -> float:
    """More for a rest of about a bar, which parts even the shortest lines."""
    return min(3 * log2(rest / 2), 5) if rest > 2 else 0


def _for_parallels(
    notes: Sequence[TextNote], bars: Bars, evident: Sequence[int]
) -> Iterator[float]:
    """More for a note that opens the tune or the words of another line, or is at its place."""
    onsets = [as_float(note.onset) for note in notes]
    places = [as_float(bars.place(note.onset)) for note in notes]
    strides = [round(new - old, 2) for old, new in pairwise(onsets)]
    steps = [new.pitch - old.pitch for old, new in pairwise(notes)]
    lyrics = [note.played.lyric for note in notes]

    def openings(at: int) -> tuple[object, object, object]:
        stop = at + _OPENING
        rhythm = (places[at], *strides[at:stop])
        return rhythm, (rhythm, *steps[at:stop]), tuple(lyrics[at:stop])

    known = {opening for index in evident for opening in openings(index)}
    usual = Counter(places[index] for index in evident)
    for index, place in enumerate(places):
        rhythm, tune, words = (opening in known for opening in openings(index))
        words = words and len(set(lyrics[index : index + _OPENING])) > 2
        yield 0.4 * rhythm + 0.7 * tune + 1.2 * words + usual[place] / max(len(evident), 1)


def _for_spelling(
    voice: TextVoice, pauses: Sequence[float], in_word: Sequence[bool], evident: Sequence[int]
) -> Iterator[float]:
    """What a note's lyric, and the word before it, say for a new line or against one."""
    notes, language = voice.notes, LANGUAGES[voice.language]
    articles = language.articles.split()
    lyrics = [note.played.lyric.lstrip("'\"‘“¿¡") for note in notes]
    capitals = [_has_capital(lyric) for lyric in lyrics]
    words = sum(not inside for inside in in_word)
    # Capitals say less where nouns have them too, and nothing where every word has.
    capital = 2.0 * max(1 - 2 * sum(capitals) / words, 0)
    opens_with_capitals = 3 * sum(capitals[index] for index in evident) > 2 * len(evident)
    before = ""
    for index, lyric in enumerate(lyrics):
        if lyric == BREATH or in_word[index]:
            yield 0
            continue
        sign = 2.0 * before.endswith(_STOPS) - 2.5 * (before.lower() in articles)
        if script_of(lyric) == "latin" and script_of(before) == "latin":
            sign += capital if capitals[index] else -0.8 * (opens_with_capitals and lyric.islower())
        elif "latin" in (script_of(lyric), script_of(before)):
            sign += 0.5
        elif language.is_unspaced:
            sign += _for_unspaced(before, lyric, pauses[index], _rest_before(notes, index))
        yield sign
        before = lyric


def _has_capital(lyric: str) -> bool:
    return lyric[:1].isupper() and lyric.partition("'")[0] != "I"


def _for_unspaced(before: str, lyric: str, pause: float, rest: float) -> float:
    """The signs among kana and characters, where nothing shows the ends of words."""
    is_kana = "kana" in (script_of(lyric), script_of(before))
    # Japanese often holds a mora inside a word, or clips it.
    least = _LONG_MORA if is_kana and rest < _SHORTEST_REST else SLIGHT_PAUSE
    sign = _NO_REAL_PAUSE if pause < least else 0.0
    sign -= is_kana and 0 < rest < _SHORTEST_REST
    if lyric[:1] in _NEVER_FIRST or before.endswith(("っ", "ッ")):
        return sign + _NO_REAL_PAUSE
    is_ending = script_of(before) == "han" and script_of(lyric) == "kana"
    sign -= 1.5 * is_ending + 1.0 * (lyric in _SELDOM_FIRST)
    return sign + 0.6 * (before[-1:] in _OFTEN_LAST)
