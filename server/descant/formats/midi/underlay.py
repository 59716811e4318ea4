"""Puts syllables on notes by their times, so that a mismatch never moves the words after it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import MARKS, has_vowel
from descant.formats.midi.borrowing import borrow
from descant.formats.midi.pairing import NEAR, is_sounding, pairs
from descant.formats.midi.syllables import TimedSyllable, times_of, words_of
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
from descant.score.remarks import OnWords
from descant.score.time import Fraction

_UNIT = re.compile(
    rf"[ぁ-ヺ][{SMALL_KANA}]?|[ー々{COMMON_HAN_AND_HANGUL}]|[^\s{KANA}{COMMON_HAN_AND_HANGUL}-]+-?"
)
_ELISION = re.compile(r"(?i)\S*[aeiouàèéìòù]'? h?[aeiouàáèéìíòóùú]\S*")
# The morae that most readily share the note before them, in that order.
_LEANING = ("っッ", "ー", "んン", "いうイウ")
# In beats.
_SHORTEST_PIECE = Fraction(1, 5)
_QUICK = Fraction(1, 4)
_LONGEST_ORNAMENT = Fraction(1, 2)
_LONGEST_GAP_HELD = Fraction(9, 20)
_FEWEST_CUTS = 4
# In notes.
_LONGEST_MELISMA = 48


def underlay(
    line: Sequence[PlayedNote],
    timed: Sequence[TimedSyllable],
    track: str,
    report: ImportReport,
    *,
    are_borrowed: bool = False,
    lender: Sequence[PlayedNote] = (),
) -> list[PlayedNote]:
    """Give the notes their lyrics. Of borrowed words, those in the line's rests are not its own."""
    timed = _one_at_a_time(timed, track, report)
    onsets = [float(note.onset) for note in line]
    if are_borrowed and timed:
        timed, found = borrow(timed, line, lender, track, report)
    else:
        found = pairs(times_of(timed), onsets)
    times = times_of(timed)
    notes = list(line)
    # Where the note of each syllable that has one starts.
    starts = {index: line[at].onset for index, at in found.items()}
    for index, at in found.items():
        if abs(times[index] - onsets[at]) > 2 * NEAR:
            what: str = OnWords("Put on the nearest free note")
            report.at_beat(what, track, line[at].onset, timed[index].text, "syllable")
    paired = list(found)
    for index, (beat, text, _) in enumerate(timed):
        if are_borrowed or index in found or text in MARKS or not has_vowel(text):
            continue
        # A spare syllable must come between the notes of its neighbours.
        after = bisect_right(paired, index)
        floor = line[found[paired[after - 1]]].onset if after else beat
        ceiling = line[found[paired[after]]].onset if after < len(paired) else beat + 1
        if floor <= beat < ceiling and _cut_note_at(notes, beat):
            starts[index] = beat
            report.at_beat("Given part of a longer note", track, beat, text, "syllable")
    at_onset = {note.onset: at for at, note in enumerate(notes)}
    for word in words_of(timed):
        sung = [index for index in word if index in starts]
        whole = "".join(timed[index].text.strip("-") for index in word)
        if not sung and whole and whole not in MARKS:
            for beat, text, _ in (timed[index] for index in word):
                if not are_borrowed:
                    report.rewritten("Left out, having no note", track, beat, text, "syllable")
                elif is_sounding(line, float(beat)):
                    report.at_beat(
                        OnWords("Passed over, under a long note"), track, beat, text, "syllable"
                    )
        elif sung and len(sung) < sum(has_vowel(timed[index].text) for index in word):
            what = "Sung on fewer notes than the file gives it syllables"
            report.at_beat(what, track, starts[sung[0]], whole, "word")
        for index, text in _gathered(timed, word, sung):
            at = at_onset[starts[index]]
            opens = index == sung[0] and timed[word[0]].starts_line
            notes[at] = notes[at]._replace(lyric=text, starts_line=opens)
    _start_on_grace_notes(notes, track, report)
    return _spread(notes, guess_sung_language([each.text for each in timed]), track, report)


def _gathered(
    timed: Sequence[TimedSyllable], word: Sequence[int], sung: Sequence[int]
) -> Iterator[tuple[int, str]]:
    """Yield the text of each piece of a word that has a note, with the letters of those with none.

    So a word keeps its spelling, and never runs into the next.
    """
    if len(sung) == len(word):
        yield from ((index, timed[index].text) for index in word)
        return
    cuts = [0, *(bisect_left(word, index) for index in sung[1:]), len(word)]
    for index, (first, stop) in zip(sung, pairwise(cuts), strict=False):
        letters = "".join(timed[each].text.strip("-") for each in word[first:stop])
        yield index, f"{letters}-" if stop < len(word) else letters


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
            kept[-1] = kept[-1]._replace(text=kept[-1].text.rstrip("-") + each.text)
        elif each.text[1:].endswith("-") and each.text != kept[-1].text:
            kept.append(each)
        elif each.text not in (*MARKS, kept[-1].text):
            what = "Left out, as only the first lyric at one moment is sung"
            report.rewritten(what, track, each.beat, each.text, "lyric")
    return kept


def _cut_note_at(notes: list[PlayedNote], beat: Fraction) -> bool:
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
    notes[at : at + 1] = [note._replace(end=beat), note._replace(onset=beat)]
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
                notes[first]._replace(lyric=note.lyric, starts_line=note.starts_line),
                note._replace(lyric="", starts_line=False),
            )
            report.at_beat("Started on a grace note", track, note.onset, note.lyric, "syllable")


def _spread(
    notes: list[PlayedNote], language: str, track: str, report: ImportReport
) -> list[PlayedNote]:
    """Give the notes after each lyric its further syllables, and then its held vowel."""
    starts = [at for at, note in enumerate(notes) if note.lyric]
    goes_on = False
    cuts_words = sum(notes[at].lyric[1:].endswith("-") for at in starts) >= _FEWEST_CUTS
    for first, stop in pairwise([*starts, len(notes)]):
        text = notes[first].lyric
        is_latin = script_of(text) == "latin"
        is_inside_a_word = goes_on or text.endswith("-")
        if " " in text:
            is_one_syllable = is_inside_a_word and bool(_ELISION.fullmatch(text))
        else:
            # A file that cuts its words would have cut `fire`, if that were sung as two.
            is_one_syllable = is_inside_a_word or (
                cuts_words and 1 in syllables.counts(text, language)
            )
        room = first + 1
        while room < stop and (" " in text or _gap(notes, room) <= _LONGEST_GAP_HELD):
            room += 1
        pieces = [text] if is_latin and is_one_syllable else _pieces(text, room - first, language)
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
