"""Timed syllables from lyric and text events, in whichever convention marks their words."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import MARKS, bare_lyric, plain_text
from descant.formats.midi.lyric_events import CHORD, TimedText
from descant.formats.midi.pairing import NEAR
from descant.formats.midi.unmarked_words import is_english, word_sizes
from descant.lyrics.guessing import are_romanised
from descant.lyrics.scripts import ROMANISED_LANGUAGES, script_of
from descant.score.time import Fraction

_LONGEST_EVENT = 400
_FEWEST_TO_JUDGE = 8
_NEARLY_ALL = 0.9
# Headers, tags, chord symbols, verse numbers and directions such as `[Chorus]`.
_NOT_SUNG = re.compile(
    rf"^\s*(?:@.*|%[-\s]*{CHORD}.*|\$Lyrc.*|\d\.(?!\d))|\{{[@#][^}}]*\}}?|\[[ -Z^-~]*\]", re.DOTALL
)
# Of a kanji and its reading, the reading is sung.
_KANJI_BEFORE_READING = re.compile(r"[々\u4e00-\u9fff]+[(\[](?=[ぁ-ヺ])")
_NEW_LINE = re.compile(r"\\[rn](?![a-z])|[\\/<\r\n]")
_SPACE = re.compile(r"\\t(?![a-z])|[>^%\t\0]|(?<=[^\W_])[_~‿](?=[^\W_])")


class TimedSyllable(NamedTuple):
    beat: Fraction
    # It ends with `-` if its word goes on. It may be several words.
    text: str
    starts_line: bool = False


def times_of(syllables: Sequence[TimedSyllable]) -> list[float]:
    return [float(each.beat) for each in syllables]


def words_of(syllables: Sequence[TimedSyllable]) -> list[list[int]]:
    """Return the indexes of each word's pieces. A held vowel is a word of its own."""
    words: list[list[int]] = []
    word: list[int] = []
    for at, each in enumerate(syllables):
        if each.text in MARKS:
            words.append([at])
            continue
        goes_on = word and (syllables[word[-1]].text.endswith("-") or each.text.startswith("-"))
        if not goes_on or script_of(each.text) != "latin":
            words.append(word := [])
        word.append(at)
    return words


def syllables_of(events: Sequence[TimedText], report: ImportReport) -> list[TimedSyllable]:
    """Make syllables of decoded events, and mark with hyphens those that share a word."""
    found, spaced, spaces = _read(_without_idle_dashes(_with_line_ends_last(events)))
    sung = [syllable.text for syllable in found if syllable.text not in MARKS]
    has_hyphens = any(
        each.text == "+" or (each.text != "-" and "-" in (each.text[0], each.text[-1]))
        for each in found
    )
    hyphens = sum(text.endswith("-") for text in sung)
    # A space may be an event of its own, but a few such only stand on notes with no syllable.
    blanks = sum(text == " " for _, text in events)
    spaces += blanks if 2 * blanks > len(sung) else 0
    # Where hyphens join the words, spaces may come only after punctuation.
    has_few_spaces = (
        12 * hyphens > len(sung) > _FEWEST_TO_JUDGE and 2 * spaces < len(sung) - hyphens
    )
    if 2 * sum(" " in text for text in sung) > len(sung) or has_few_spaces:
        joined = found
    elif 5 * spaces > len(sung):
        joined = _joined_unless_spaced(found, spaced)
        if not any(each.text[1:].endswith("-") for each in joined) and not has_hyphens:
            joined = _joined_by_dictionary(found, [False] * len(found), report, is_wary=True)
    else:
        joined = found if has_hyphens else _joined_by_dictionary(found, spaced, report)
    return _with_lines_on_words(_without_wipes(joined))


def _without_idle_dashes(events: Sequence[TimedText]) -> Sequence[TimedText]:
    """Take off the dash that some editors put after every syllable, where it joins nothing."""
    worded = [text.rstrip() for _, text in events if any(map(str.isalpha, text))]
    dashed = [text for text in worded if text.endswith("-")]
    has_word_ends = any(text.endswith(" -") for text in dashed)
    is_clear = has_word_ends or len(dashed) > 2 * _FEWEST_TO_JUDGE
    if not is_clear or len(dashed) < _NEARLY_ALL * (len(worded) - 1):
        return events
    return [(beat, re.sub(r"(?<=.)-(\s*)$", r"\1", text, count=1)) for beat, text in events]


def _with_line_ends_last(events: Sequence[TimedText]) -> Sequence[TimedText]:
    """Put line ends after the syllable of their moment, in a file that writes them before it.

    It shows in the pauses, which are longer between lines than before a line's last syllable.
    """
    early = [
        at
        for at in range(1, len(events) - 1)
        if _NEW_LINE.fullmatch(events[at][1]) and events[at][0] == events[at + 1][0]
    ]
    late = sum(
        events[at + 2][0] - events[at][0] > events[at][0] - events[at - 1][0] > 0
        for at in early
        if at + 2 < len(events)
    )
    if len(early) < _FEWEST_TO_JUDGE // 2 or 3 * late < 2 * len(early):
        return events
    ordered = list(events)
    for at in early:
        ordered[at], ordered[at + 1] = ordered[at + 1], ordered[at]
    return ordered


def _read(events: Sequence[TimedText]) -> tuple[list[TimedSyllable], list[bool], int]:
    """Return the syllables, which of them surely start a word, and how many have spaces."""
    found: list[TimedSyllable] = []
    spaced: list[bool] = []
    is_parted, is_new_line, spaces = True, False, 0
    for beat, typed in events:
        text = _KANJI_BEFORE_READING.sub("", plain_text(typed[:_LONGEST_EVENT]))
        text = _NOT_SUNG.sub(" ", text)
        if text.strip() and text.strip(" ^") != text:
            spaces += 1
        lines = _NEW_LINE.split(_SPACE.sub(" ", text))
        text = " ".join(lines)
        lyric = bare_lyric(text)
        is_new_line = is_new_line or (len(lines) > 1 and not bare_lyric(lines[0]))
        if lyric == "-" and found and found[-1].beat == beat:
            if "-" in text:
                found[-1] = found[-1]._replace(text=found[-1].text.rstrip("-") + "-")
        elif lyric in MARKS:
            found.append(TimedSyllable(beat, lyric))
            spaced.append(False)
        elif lyric:
            found.append(TimedSyllable(beat, lyric, is_new_line))
            spaced.append(is_parted or text[0] in ' ("')
            is_parted = is_new_line = False
        is_parted = is_parted or bool(re.search(r"[ ,.;:!?)\"]_*$", text))
        is_new_line = is_new_line or (len(lines) > 1 and not bare_lyric(lines[-1]))
    return found, spaced, spaces


def _joined_unless_spaced(
    syllables: Sequence[TimedSyllable], spaced: Sequence[bool]
) -> list[TimedSyllable]:
    """Join each syllable to the next, in a file that has spaces between its words."""
    joined = list(syllables)
    places = [at for at, each in enumerate(joined) if each.text not in MARKS]
    for last, at in pairwise(places):
        before, text = joined[last].text.rstrip("-"), joined[at].text
        # A line's last word often has no space after it.
        is_new_line = text[0].isupper() and (before[-1:].islower() or text[1:2].islower())
        are_letters = script_of(before) == script_of(text) == "latin"
        if not spaced[at] and not is_new_line and are_letters:
            joined[last] = joined[last]._replace(text=f"{before}-")
    return joined


def _joined_by_dictionary(
    syllables: Sequence[TimedSyllable],
    spaced: Sequence[bool],
    report: ImportReport,
    *,
    is_wary: bool = False,
) -> list[TimedSyllable]:
    """Join the pieces that make an English word, in a file that does not mark its words."""
    joined = list(syllables)
    places = [at for at, each in enumerate(joined) if each.text not in MARKS]
    texts = [joined[at].text for at in places]
    latin = [text for text in texts if script_of(text) == "latin"]
    if 2 * len(latin) <= len(texts) or any(are_romanised(latin, n) for n in ROMANISED_LANGUAGES):
        return joined
    sizes = word_sizes(texts, [spaced[at] for at in places], is_wary=is_wary)
    if not is_english(texts, sizes):
        if len(set(texts)) >= _FEWEST_TO_JUDGE and not is_wary:
            for at in places:
                what = "Sung as words, since the file does not mark which belong together"
                report.at_beat(what, "", joined[at].beat, joined[at].text, "syllable")
        return joined
    first = 0
    for size in sizes:
        if size > 1:
            what = "Joined by the dictionary, since the file does not mark its words"
            word = "-".join(texts[first : first + size])
            report.at_beat(what, "", joined[places[first]].beat, word, "word")
        for at in places[first : first + size - 1]:
            joined[at] = joined[at]._replace(text=f"{joined[at].text}-")
        first += size
    return joined


def _without_wipes(syllables: Sequence[TimedSyllable]) -> list[TimedSyllable]:
    """Make one syllable of the pieces of a word that come too fast to be sung apart.

    Karaoke colours a word letter by letter. Its last letters also give way to the next word.
    """
    kept: list[TimedSyllable | None] = list(syllables)
    for word in words_of(syllables):
        opener, whole = word[0], syllables[word[0]]
        for before, at in pairwise(word):
            piece = syllables[at]
            following = syllables[at + 1 : at + 2] if at == word[-1] else []
            is_crowded = any(
                each.beat - piece.beat < NEAR / 2 and each.text not in MARKS for each in following
            )
            if piece.beat - syllables[before].beat < NEAR / 2 or is_crowded:
                whole = whole._replace(text=whole.text.rstrip("-") + piece.text.lstrip("-"))
                kept[opener], kept[at] = whole, None
            else:
                opener, whole = at, piece
    return [each for each in kept if each]


def _with_lines_on_words(syllables: Sequence[TimedSyllable]) -> list[TimedSyllable]:
    """Start lines only with words, and not at all where nearly every word has a line mark."""
    openers = [word[0] for word in words_of(syllables) if syllables[word[0]].text not in MARKS]
    starts = {at for at in openers if syllables[at].starts_line}
    if len(starts) > max(_FEWEST_TO_JUDGE, _NEARLY_ALL * len(openers)) and not any(
        " " in each.text for each in syllables
    ):
        starts = set()
    starts.update(openers[:1] if starts else ())
    return [each._replace(starts_line=at in starts) for at, each in enumerate(syllables)]
