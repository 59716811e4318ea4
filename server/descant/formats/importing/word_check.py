"""An import's check of itself: every sung word is a word of the file, and every such word is sung.

A reader leaves the file's words in `ImportReport.source`, and `read_music` checks its result.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.source_words import Joint, SourcePiece, letters_of, words_in
from descant.lyrics import english
from descant.lyrics.scripts import ROMANISED_LANGUAGES, SIGNS
from descant.score.imported import ImportedMusic, ImportedTrack
from descant.score.model import NO_WORDS
from descant.score.time import Bars, Fraction
from descant.source.wording import bar_list, count, listed, quoted

# In beats: karaoke shows a word up to this far from its note.
_REACH = 1.75
_LONGEST_WORD = 48
_MOST_PIECES = 16
_MOST_NAMED = 8


class _HeardWord(NamedTuple):
    text: str
    beat: Fraction
    # Its word may be sung a syllable at a time, as romaji is, and one with an elision.
    may_be_a_piece: bool


def word_faults(music: ImportedMusic, report: ImportReport, *, is_whole: bool = True) -> list[str]:
    """Return a sentence for each way in which the sung words are not the file's.

    Unless the import `is_whole`, words that are not sung may be those of a track that is left out.
    """
    if not report.source:
        return []
    bars = Bars(music.meters)
    heard = [(part.track, list(_heard(part))) for part in music.parts]
    times: dict[str, list[float]] = {}
    for _, words in heard:
        for word in words:
            times.setdefault(letters_of(word.text), []).append(float(word.beat))
    for beats in times.values():
        beats.sort()
    vocabulary = _Vocabulary(report.source, times)
    faults = []
    for track, words in heard:
        strangers = [
            (word.text, word.beat)
            for word in words
            if not vocabulary.has(word) and word.beat not in report.rewritten_beats
        ]
        if strangers:
            faults.append(
                f"Check {count(len(strangers), 'word')} that {quoted(track)} sings and the file "
                f"does not spell so: {_named(strangers, bars)}."
            )
    if not is_whole:
        return faults
    breaths = {note.onset for part in music.parts for note in part.notes if note.lyric in SIGNS}
    excused = report.rewritten_beats | breaths
    lost: list[tuple[str, Fraction | str]] = []
    for line, sung in zip(report.source, vocabulary.sung_pieces(), strict=True):
        unsung = _unsung(line, sung, excused)
        if len(unsung) > _MOST_NAMED and 3 * len(sung) < len(line):
            opening = quoted(" ".join(text for text, _ in unsung[:_MOST_NAMED]))
            where = _bar_name(unsung[0][1], bars)
            faults.append(f"The words that start with {opening} in {where} are not sung.")
        else:
            lost += unsung
    if lost := list(dict.fromkeys(lost)):
        faults.append(f"In the file, but not sung: {_named(lost, bars)}.")
    return faults


def _heard(part: ImportedTrack) -> Iterator[_HeardWord]:
    notes = [(note, words_in(note.lyric)) for note in sorted(part.notes, key=lambda n: n.onset)]
    worded = [(note, words) for note, words in notes if words]
    for at, (note, words) in enumerate(worded):
        near = worded[max(at - 4, 0) : at + 5]
        is_romanised = (note.options.language or part.language) in ROMANISED_LANGUAGES
        may_be_a_piece = is_romanised or any(len(others) > 1 for _, others in near)
        for word in words:
            yield _HeardWord(word, note.onset, may_be_a_piece)


class _Vocabulary:
    """Finds the sung words among runs of the file's pieces."""

    def __init__(
        self, lines: Sequence[Sequence[SourcePiece]], times: dict[str, list[float]]
    ) -> None:
        """Take the file's lines, and each sung word's letters with its beats in order."""
        self._times = times
        self._beginnings = {
            word[:size] for word in times for size in range(1, min(len(word), _LONGEST_WORD) + 1)
        }
        self._whole: set[str] = set()
        self._partial: set[str] = set()
        # The starts and ends of words, by their letters: which pieces, and whether they lack the
        # rest of their word where they stand.
        self._heads: dict[str, list[tuple[int, range]]] = {}
        self._tails: dict[str, list[tuple[int, range]]] = {}
        self._loose: set[tuple[str, str]] = set()
        self._sung: list[set[int]] = [set() for _ in lines]
        for number, line in enumerate(lines):
            self._find_runs(number, line)
            self._find_ends(number, line)
        for word in times.keys() - self._whole:
            self._join_from_afar(word)

    def has(self, word: _HeardWord) -> bool:
        letters = letters_of(word.text)
        if letters in self._whole or word.text in SIGNS or word.text == NO_WORDS:
            return True
        return word.may_be_a_piece and letters in self._partial

    def sung_pieces(self) -> list[set[int]]:
        """Return the indexes of the pieces that are sung, for each line."""
        return self._sung

    def _find_runs(self, number: int, line: Sequence[SourcePiece]) -> None:
        letters = [letters_of(piece.text) for piece in line]
        joints = [*(piece.joint for piece in line), Joint.PARTED]
        latest = _latest_beats(line)
        for first, piece in enumerate(line):
            spelled, is_parted, is_hyphenated = "", False, True
            for stop in range(first + 1, min(first + _MOST_PIECES, len(line)) + 1):
                spelled += letters[stop - 1]
                if spelled not in self._beginnings:
                    break
                # A mark that is missing from a file does not make its word a wrong one.
                if spelled in self._times and (not is_parted or english.is_word(spelled)):
                    is_cut = Joint.JOINED in (joints[first], joints[stop])
                    (self._partial if is_cut else self._whole).add(spelled)
                    if _is_near(self._times[spelled], piece.place, latest[first]):
                        self._sung[number].update(range(first, stop))
                elif spelled in self._times and is_hyphenated:
                    # A word's start is marked twice. That may glue two words, but loses neither.
                    self._sung[number].update(range(first, stop))
                is_parted = is_parted or joints[stop] is Joint.PARTED
                is_hyphenated = is_hyphenated and line[stop - 1].goes_on

    def _find_ends(self, number: int, line: Sequence[SourcePiece]) -> None:
        starts = [at for at, piece in enumerate(line) if not at or piece.joint is Joint.PARTED]
        for first, stop in pairwise([*starts, len(line)]):
            for cut in range(first, min(stop, first + _MOST_PIECES) + 1):
                if cut > first and line[cut - 1].goes_on:
                    head = letters_of("".join(piece.text for piece in line[first:cut]))
                    self._heads.setdefault(head, []).append((number, range(first, cut)))
                    if cut == stop:
                        self._loose.add(("head", head))
                if cut < stop <= first + _MOST_PIECES and line[cut].ends_another:
                    tail = letters_of("".join(piece.text for piece in line[cut:stop]))
                    self._tails.setdefault(tail, []).append((number, range(cut, stop)))
                    if cut == first:
                        self._loose.add(("tail", tail))

    def _join_from_afar(self, word: str) -> None:
        """Accept a word that starts before a repeat sign or an ending, and ends after it."""
        for cut in range(1, min(len(word), _LONGEST_WORD)):
            head, tail = word[:cut], word[cut:]
            is_loose = ("head", head) in self._loose or ("tail", tail) in self._loose
            if is_loose and head in self._heads and tail in self._tails:
                self._whole.add(word)
                for number, pieces in self._heads[head] + self._tails[tail]:
                    self._sung[number].update(pieces)


def _latest_beats(line: Sequence[SourcePiece]) -> list[float]:
    """Return how late each piece may be sung: several at one time spread up to the next."""
    beats = [0.0 if isinstance(piece.place, str) else float(piece.place) for piece in line]
    later = dict(pairwise([*sorted(set(beats)), float("inf")]))
    return [later[beat] if beat == before else beat for before, beat in pairwise([-1.0, *beats])]


def _is_near(sung: Sequence[float], place: Fraction | str, latest: float) -> bool:
    if isinstance(place, str):
        return True
    at = bisect_left(sung, float(place) - _REACH)
    return at < len(sung) and sung[at] <= latest + _REACH


def _unsung(
    line: Sequence[SourcePiece], sung: set[int], excused: set[Fraction]
) -> list[tuple[str, Fraction | str]]:
    """Return the words, or what there is of them, that no note sings."""
    found: list[tuple[str, Fraction | str]] = []
    last = None
    is_spaced = 3 * sum(piece.joint is Joint.PARTED for piece in line) > len(line)
    for at, piece in enumerate(line):
        if at in sung or piece.place in excused:
            continue
        # Where the file does not say, a long run of pieces is no one word.
        is_joined = piece.joint is Joint.JOINED or (piece.joint is Joint.UNSAID and is_spaced)
        if last == at - 1 and is_joined:
            found[-1] = (found[-1][0] + piece.text, found[-1][1])
        else:
            found.append((piece.text, piece.place))
        last = at
    return found


def _bar_name(place: Fraction | str, bars: Bars) -> str:
    if isinstance(place, str):
        return f"bar {place} of the score"
    return f"bar {_bar_number(place, bars)}"


def _bar_number(beat: Fraction, bars: Bars) -> int:
    # A played note may come just before its bar line.
    return bars.at(max(beat, Fraction(0)) + Fraction(1, 16)) + 1


def _named(words: Sequence[tuple[str, Fraction | str]], bars: Bars) -> str:
    """Name the first few words with their bars, and the bars of the others."""
    names = [f"{quoted(text)} in {_bar_name(place, bars)}" for text, place in words[:_MOST_NAMED]]
    if others := [place for _, place in words[_MOST_NAMED:]]:
        printed = list(dict.fromkeys(place for place in others if isinstance(place, str)))
        played = [_bar_number(place, bars) for place in others if not isinstance(place, str)]
        where = (
            f"{bar_list(range(0, 2 * len(printed), 2), lambda at: printed[at // 2])} of the score"
            if printed
            else bar_list(played)
        )
        names.append(f"{len(others):,} more in {where}")
    return listed(names)
