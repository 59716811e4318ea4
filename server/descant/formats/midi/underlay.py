"""Puts syllables on notes by their times, so that a mismatch never moves the words after it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import MARKS
from descant.formats.midi.syllables import TimedSyllable
from descant.lyrics import english, syllables
from descant.lyrics.guessing import guess_sung_language
from descant.lyrics.languages import language_named
from descant.lyrics.scripts import (
    COMMON_HAN_AND_HANGUL,
    KANA,
    ROMANISED_LANGUAGES,
    SMALL_KANA,
    script_of,
)
from descant.score.imported import PlayedNote
from descant.score.model import HOLD_VOWEL
from descant.score.time import Fraction

_UNIT = re.compile(
    rf"[ぁ-ヺ][{SMALL_KANA}]?|[ー々{COMMON_HAN_AND_HANGUL}]|[^\s{KANA}{COMMON_HAN_AND_HANGUL}-]+-?"
)
# The morae that most readily share the note before them, in that order.
_LEANING = ("っッ", "ー", "んン", "いうイウ")
# In beats.
_SHORTEST_PIECE = Fraction(1, 5)
_QUICK = Fraction(1, 4)
_LONGEST_ORNAMENT = Fraction(1, 2)
_LONGEST_GAP_HELD = Fraction(9, 20)
# In notes.
_LONGEST_MELISMA = 48
# In beats: so near, a syllable is on its note; and it is never paired with one out of reach.
NEAR = 0.13
_REACH = 0.55
_MOST_CANDIDATES = 8
_LAG_STEP = 1 / 48


def underlay(
    line: Sequence[PlayedNote],
    timed: Sequence[TimedSyllable],
    track: str,
    report: ImportReport,
    *,
    are_borrowed: bool = False,
) -> list[PlayedNote]:
    """Give the notes their lyrics. Borrowed words go only on notes that start with them."""
    timed = _one_at_a_time(timed, track, report)
    times, onsets = [float(each.beat) for each in timed], [float(note.onset) for note in line]
    found = _pairs(times, onsets, NEAR) if are_borrowed else _pairs(times, onsets)
    notes = list(line)
    for index, at in found.items():
        notes[at] = notes[at]._replace(lyric=timed[index].text)
        if abs(times[index] - onsets[at]) > 2 * NEAR:
            what = "Put on the nearest free note"
            report.at_beat(what, track, line[at].onset, timed[index].text, "syllable")
    # Where the note of the next paired syllable starts, which a spare one must come before.
    paired = list(found)
    for index, (beat, text) in enumerate(timed):
        if index in found or text in MARKS:
            continue
        after = bisect_right(paired, index)
        floor = line[found[paired[after - 1]]].onset if after else beat
        ceiling = line[found[paired[after]]].onset if after < len(paired) else beat + 1
        if are_borrowed or not floor <= beat < ceiling or not _cut_note_for(notes, beat, text):
            report.rewritten("Left out, having no note", track, beat, text, "syllable")
        else:
            report.at_beat("Given part of a longer note", track, beat, text, "syllable")
    _start_on_grace_notes(notes, track, report)
    return _spread(notes, guess_sung_language([each.text for each in timed]), track, report)


def _one_at_a_time(
    timed: Sequence[TimedSyllable], track: str, report: ImportReport
) -> list[TimedSyllable]:
    """Leave one syllable at each moment, joining small kana to the one before."""
    kept: list[TimedSyllable] = []
    for each in timed:
        if not kept or kept[-1].beat != each.beat:
            kept.append(each)
        elif kept[-1].text in MARKS:
            kept[-1] = each
        elif each.text[0] in f"{SMALL_KANA}っッんン":
            kept[-1] = TimedSyllable(each.beat, kept[-1].text.rstrip("-") + each.text)
        elif each.text not in (*MARKS, kept[-1].text):
            what = "Left out, as only the first lyric at one moment is sung"
            report.rewritten(what, track, each.beat, each.text, "lyric")
    return kept


def _cut_note_for(notes: list[PlayedNote], beat: Fraction, text: str) -> bool:
    """Cut the note that sounds at a spare syllable in two, and tell whether that could be done.

    A guide melody often ties what the singer repeats.
    """
    at = bisect_right(notes, beat, key=lambda note: note.onset) - 1
    if at < 0:
        return False
    note = notes[at]
    end = min(note.end, notes[at + 1].onset) if at + 1 < len(notes) else note.end
    if not note.onset + _SHORTEST_PIECE <= beat <= end - _SHORTEST_PIECE:
        return False
    notes[at : at + 1] = [note._replace(end=beat), note._replace(onset=beat, lyric=text)]
    return True


def _start_on_grace_notes(notes: list[PlayedNote], track: str, report: ImportReport) -> None:
    """Move a lyric back to the ornament that opens its phrase.

    A lyric is timed to its main note, though an ornament after a rest already sings it.
    """
    for main, note in enumerate(notes):
        first = main
        while note.lyric and first and not notes[first - 1].lyric:
            if note.onset - notes[first - 1].onset > _LONGEST_ORNAMENT:
                break
            first -= 1
        is_quick = all(
            new.onset - old.onset < _QUICK for old, new in pairwise(notes[first : main + 1])
        )
        if first < main and is_quick and (not first or _gap(notes, first) > _LONGEST_GAP_HELD):
            notes[first], notes[main] = (
                notes[first]._replace(lyric=note.lyric),
                note._replace(lyric=""),
            )
            report.at_beat("Started on a grace note", track, note.onset, note.lyric, "syllable")


def _spread(
    notes: list[PlayedNote], language: str, track: str, report: ImportReport
) -> list[PlayedNote]:
    """Give the notes after each lyric its further syllables, and then its held vowel."""
    starts = [at for at, note in enumerate(notes) if note.lyric]
    goes_on = False
    for first, stop in pairwise([*starts, len(notes)]):
        text = notes[first].lyric
        is_latin = script_of(text) == "latin"
        is_inside_a_word = is_latin and " " not in text and (goes_on or text.endswith("-"))
        room = first + 1
        while room < stop and (" " in text or _gap(notes, room) <= _LONGEST_GAP_HELD):
            room += 1
        pieces = [text] if is_inside_a_word else _pieces(text, room - first, language)
        if len(pieces) > 1:
            report.at_beat("Spread over the notes after", track, notes[first].onset, text, "lyric")
        if " " in pieces[-1]:
            what = "Several words on one note"
            report.at_beat(what, track, notes[first + len(pieces) - 1].onset, pieces[-1], "lyric")
        for at, piece in enumerate(pieces, first):
            notes[at] = notes[at]._replace(lyric=piece)
        goes_on = goes_on if text in MARKS else is_latin and text.endswith("-")
        for at in range(first + len(pieces), stop):
            is_far = _gap(notes, at) > _LONGEST_GAP_HELD
            if is_far and not (goes_on and stop - first <= _LONGEST_MELISMA):
                break
            notes[at] = notes[at]._replace(lyric=HOLD_VOWEL)
            report.at_beat("Holding the vowel before, having no lyric", track, notes[at].onset)
    return notes


def _gap(notes: Sequence[PlayedNote], at: int) -> Fraction:
    return notes[at].onset - notes[at - 1].end


def _pieces(text: str, room: int, language: str) -> list[str]:
    """Cut a lyric into at most `room` pieces, one for each note."""
    if room == 1 or text in MARKS:
        return [text]
    units = [each.replace("ー", HOLD_VOWEL) for each in _UNIT.findall(text)] or [text]
    for leaning in _LEANING:
        for at in range(len(units) - 1, 0, -1):
            if len(units) > room and units[at].replace(HOLD_VOWEL, "ー") in leaning:
                units[at - 1 : at + 1] = [units[at - 1] + units[at].strip(HOLD_VOWEL)]
    pieces: list[str] = []
    spare = room - len(units)
    for unit in units:
        parts = _syllables(unit, spare + 1, language)
        spare -= len(parts) - 1
        pieces += parts
    joint = " " if script_of(text) == "latin" else ""
    last = joint.join(pieces[room - 1 :]).replace("- ", "")
    return pieces if len(pieces) <= room else [*pieces[: room - 1], last]


def _syllables(word: str, most: int, language: str) -> list[str]:
    """Cut a word into at most so many syllables, if they are known."""
    is_known = language_named(language).spelling or english.stress_patterns(word)
    if most < 2 or language in ROMANISED_LANGUAGES or not word.isalpha() or not is_known:
        return [word]
    count = min(syllables.counts(word, language)[0], most)
    parts = syllables.split(word, language, count) or [word]
    return syllables.with_hyphens(parts) if len(parts) <= most else [word]


class _Pairing(NamedTuple):
    """A syllable on a note, linked to the pairs before it, with the gain of them all."""

    gain: float
    syllable: int
    note: int
    before: "_Pairing | None"


def share_near(times: Sequence[float], others: Sequence[float], lag: float = 0.0) -> float:
    """Return the share of the times that, once delayed by `lag`, have one of the others near."""
    near = (
        bisect_left(others, time + lag - NEAR) < bisect_right(others, time + lag + NEAR)
        for time in times
    )
    return sum(near) / len(times) if times else 0.0


def lag_of(syllables: Sequence[float], onsets: Sequence[float]) -> float:
    """Return how long the notes come after the syllables, or 0 if they do not.

    Karaoke words are often shown a fixed time before they are sung.
    """
    plain = share_near(syllables, onsets)
    if plain > 0.95 or len(syllables) < 8:
        return 0.0
    steps: Counter[int] = Counter()
    for time in syllables:
        around = onsets[bisect_left(onsets, time - 0.5) : bisect_right(onsets, time + 1.05)]
        steps.update({round((onset - time) / _LAG_STEP) for onset in around})
    lags = [step * _LAG_STEP for step, _ in steps.most_common(6)]
    best = max(
        lags, key=lambda lag: share_near(syllables, onsets, lag) - abs(lag) / 50, default=0.0
    )
    # In an even rhythm most early words still meet a note, but then not quite all of them.
    enough = max(min(plain + 0.15, 0.985), 0.7)
    return best if share_near(syllables, onsets, best) > enough else 0.0


def _pairs(
    syllables: Sequence[float], onsets: Sequence[float], reach: float = _REACH
) -> dict[int, int]:
    """Map each syllable that can have a note to that note, in order and as near as can be."""
    # The best path that ends on each note, each better than those that end before it.
    paths = [_Pairing(0.0, -1, -1, None)]
    for index, time in enumerate(syllables):
        first, stop = bisect_left(onsets, time - reach), bisect_right(onsets, time + reach)
        while len(paths) > 1 and paths[1].note < first:
            del paths[0]
        longer = []
        nearest = sorted(range(first, stop), key=lambda at: abs(onsets[at] - time))
        for note in nearest[:_MOST_CANDIDATES]:
            if earlier := [path for path in paths if path.note < note]:
                distance = abs(onsets[note] - time)
                # One syllable squarely on its note outweighs two that are pushed along.
                gain = 1 - distance if distance <= NEAR else 0.45 - distance / 2
                longer.append(_Pairing(earlier[-1].gain + gain, index, note, earlier[-1]))
        ranked = sorted(paths + longer, key=lambda path: (path.note, -path.gain))
        paths = ranked[:1]
        for path in ranked[1:]:
            if path.gain > paths[-1].gain:
                paths.append(path)
    found = {}
    last = paths[-1]
    while last.before:
        found[last.syllable] = last.note
        last = last.before
    return dict(sorted(found.items()))
