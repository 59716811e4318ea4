"""Gives a line that has no words of its own those of the line that it moves with."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import PrintedLyric
from descant.formats.musicxml.underlay import SoundedNote
from descant.formats.musicxml.words import syllables_in, words_of
from descant.score.remarks import OnWords
from descant.source.wording import quoted

_onset = attrgetter("onset")


def share_words(
    lines: Sequence[SingerLine], sounded: Sequence[list[SoundedNote]], report: ImportReport
) -> None:
    """Fill in the sounded notes of each line that has a lender, a whole word at a time."""
    for line, notes in zip(lines, sounded, strict=True):
        if line.lender is not None:
            borrower = _Borrower(line, notes, lines[line.lender].track, report)
            for word in words_of(sounded[line.lender]):
                borrower.take(word)
            notes += borrower.unisons
            notes.sort(key=_onset)
            _report_new_words(notes, sounded[line.lender], line.track, report)


def _report_new_words(
    notes: Sequence[SoundedNote], lent: Sequence[SoundedNote], track: str, report: ImportReport
) -> None:
    """Report the words with a borrowed syllable that are none of the lender's."""
    known = {"".join(syllables_in(word)).lower() for word in words_of(lent)}
    for word in words_of(notes):
        if any(n.is_borrowed for n in word) and "".join(syllables_in(word)).lower() not in known:
            fact = OnWords("Shared syllables make a word that their own part lacks, so check it")
            report.in_bar(word[0].printed.bar, fact, track)


def _free_notes(notes: Sequence[SoundedNote]) -> Iterator[SoundedNote]:
    """Yield the notes in bars with no words, but for those that hold a syllable from before."""
    held: PrintedLyric | None = None
    before = None
    for _, found in groupby(notes, lambda note: note.onset - note.printed.onset):
        bar = list(found)
        own = [note for note in bar if note.syllable]
        # A voice that splits off starts on the word that it splits from.
        splits_off = before is None or before.printed.bar != bar[0].printed.bar - 1
        for note in bar:
            touches = before is not None and before.end >= note.onset
            if note.syllable:
                held = note.syllable
            elif not (held and (held.joins_next or (touches and (held.extends or note.is_held)))):
                held = None
                if not own or (splits_off and note.onset < own[0].onset):
                    yield note
            before = note


class _Borrower:
    def __init__(
        self, line: SingerLine, notes: Sequence[SoundedNote], lender: str, report: ImportReport
    ) -> None:
        # The lender's own notes, on which a second voice on its staff starts or ends a word.
        self.unisons: list[SoundedNote] = []
        self._line, self._notes, self._report = line, notes, report
        self._free = {id(note) for note in _free_notes(notes)}
        self._shared = f"The words of {quoted(lender)} are shared"

    def take(self, word: Sequence[SoundedNote]) -> None:
        starts = [index for index, note in enumerate(word) if note.text]
        spans = [word[a:b] for a, b in zip(starts, [*starts[1:], len(word)], strict=False)]
        takers = []
        for span in spans:
            takers.append(taker := self._taker(span))
            self._free.discard(id(taker))
        if not any(takers):
            if spans and any(map(self._may_borrow, self._sounding(spans[0]))):
                fact = "A shared word has no note and is left out"
                self._report.in_bar(word[0].printed.bar, fact, self._line.track)
            return
        # A syllable with no note goes with the one before it, or else the one after.
        waiting, last = "", None
        for span, taker in zip(spans, takers, strict=True):
            model, sounding = span[0].syllable, self._sounding(span)
            if model is None or any(self._has_own_word(note, span) for note in sounding):
                continue
            if taker is None and not sounding and self._line.shares_staff:
                self.unisons += [_in_unison(note) for note in span]
                taker = self.unisons[-len(span)]
            if taker:
                taker.syllable, taker.is_borrowed = model._replace(text=waiting + model.text), True
                waiting, last = "", taker
                self._report.in_bar(taker.printed.bar, self._shared, self._line.track)
                if taker.printed.tie_stops:
                    fact = OnWords("A tied note is sung again, to take a shared syllable")
                    self._report.in_bar(taker.printed.bar, fact, self._line.track)
                continue
            fact = "A shared syllable has no note, and is sung with the rest of its word"
            self._report.in_bar(span[0].printed.bar, fact, self._line.track)
            if last and last.syllable:
                last.syllable = last.syllable.followed_by(model._replace(continues=True))
            else:
                waiting += model.text

    def _may_borrow(self, note: SoundedNote) -> bool:
        return note.is_borrowed or id(note) in self._free

    @staticmethod
    def _has_own_word(note: SoundedNote, span: Sequence[SoundedNote]) -> bool:
        return bool(note.text) and not note.is_borrowed and note.onset >= span[0].onset

    def _sounding(self, span: Sequence[SoundedNote]) -> Sequence[SoundedNote]:
        onset, end = span[0].onset, span[-1].end
        first, stop = (bisect_left(self._notes, at, key=_onset) for at in (onset, end))
        return self._notes[first - (first > 0 and self._notes[first - 1].end > onset) : stop]

    def _taker(self, span: Sequence[SoundedNote]) -> SoundedNote | None:
        """The first note to start under a syllable, or else one that comes early.

        A tie is kept, unless the lender's own gives way there.
        """
        model = span[0]
        free = [
            note
            for note in self._sounding(span)
            if id(note) in self._free and (model.printed.tie_stops or not note.printed.tie_stops)
        ]
        return min(
            free, key=lambda note: (note.onset < model.onset, note.printed.tie_stops), default=None
        )


def _in_unison(note: SoundedNote) -> SoundedNote:
    return replace(note, printed=replace(note.printed, pitches=note.printed.pitches[-1:]))
