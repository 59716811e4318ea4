"""The notes that a plan leaves: altered, added, and trimmed where those land on them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from descant.ide.gestures.manner import Manner
from descant.ide.gestures.planning import Addition, Alteration, Plan
from descant.ide.gestures.soundings import Sounding, Soundings
from descant.ide.gestures.words import WordKeeper, holds, la_beside
from descant.language.parse.syntax import SyllableKind
from descant.notate.typed import TypedSyllable
from descant.pull.layout import SLUR, WorkingNote, WorkingNotes, by_onset, during
from descant.score.options import AT_THE_END, NO_OPTIONS, OF_THE_WORD
from descant.score.time import Fraction


@dataclass
class Outcome:
    """One voice's notes after a gesture, and what is worth telling of them."""

    notes: list[WorkingNote] = field(default_factory=list)
    # The numbers of the notes to select.
    selected: set[int] = field(default_factory=set)
    # For each second half of a split note, the number of the first.
    split_from: dict[int, int] = field(default_factory=dict)
    # Each note that joins others to itself, with each of those.
    joined: list[tuple[int, int]] = field(default_factory=list)
    # The neighbours that have given way.
    trimmed: list[WorkingNote] = field(default_factory=list)
    covered: list[WorkingNote] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def outcome_of(song: Soundings, plan: Plan, voice: str, manner: Manner, in_lines: bool) -> Outcome:
    """What a voice is to sing, or with `in_lines` what its lines are to write."""
    return _Reshaper(song, plan, voice, manner, in_lines).outcome()


class _Reshaper:
    def __init__(
        self, song: Soundings, plan: Plan, voice: str, manner: Manner, in_lines: bool
    ) -> None:
        self._manner = manner
        self._song, self._plan, self._voice, self._in_lines = song, plan, voice, in_lines
        self._old = (song.written if in_lines else song.sung)[voice]
        # A new note has the same number in the lines and as sung.
        self._first_new = len(song.written[voice]) + len(song.sung[voice])
        self._outcome = Outcome()

    def outcome(self) -> Outcome:
        outcome, plan, voice = self._outcome, self._plan, self._voice
        placed, others, reworded = [], [], set()
        for note in self._old:
            key = voice, note.number
            alteration = None if self._in_lines and key in plan.excepted else plan.altered.get(key)
            note = note._replace(follows=True) if self._follows(note, alteration) else note
            if alteration is None:
                others.append(note)
                continue
            new = self._altered(note, self._past_exceptions(note, alteration))
            placed += new
            if alteration.syllable:
                reworded.add(note.number)
            if key in plan.chosen:
                outcome.selected.update(each.number for each in new)
        numbers = count(2 * self._first_new)
        for addition in plan.added:
            if addition.voice == voice:
                placed.append(self._added(addition, next(numbers)))
                if addition is plan.added[0]:
                    outcome.selected.add(placed[-1].number)
        if not placed and len(others) == len(self._old):
            outcome.notes = others
            return outcome
        placed = _apart(by_onset(placed))
        kept = list(self._giving_way(others, placed))
        keeper = WordKeeper(
            self._old, by_onset([*self._with_ends_joined(placed), *kept]), self._manner
        )
        outcome.notes = keeper.mended(reworded)
        outcome.dropped, outcome.remarks = keeper.dropped, keeper.remarks
        return outcome

    def _follows(self, note: WorkingNote, alteration: Alteration | None) -> bool:
        """Whether a note's pitch is left to the rule of its voice."""
        sounding = Sounding(self._voice, note)
        written = self._song.as_written(sounding)
        if alteration and alteration.is_followed and sounding.key in self._plan.excepted:
            return bool(alteration.semitones)
        if written is None or not Sounding(self._voice, written).is_derived:
            return False
        is_asked = alteration and alteration.semitones and not alteration.is_followed
        return not is_asked and note.pitch == written.pitch

    def _past_exceptions(self, note: WorkingNote, alteration: Alteration) -> Alteration:
        """An alteration of the lines, less what an exception states for this sounding."""
        sounding = Sounding(self._voice, note)
        written = self._song.as_written(sounding)
        plan = self._plan
        if written is None or sounding.key in plan.chosen or sounding.key in plan.excepted:
            return alteration
        if note.pitch != written.pitch:
            alteration = alteration._replace(semitones=0)
        return alteration if note.sings == written.sings else alteration._replace(syllable=None)

    def _altered(self, note: WorkingNote, alteration: Alteration) -> list[WorkingNote]:
        onset, end = note.onset + alteration.onset_by, note.end + alteration.end_by
        if alteration.is_deleted or end <= onset:
            return []
        if alteration == Alteration():
            return [note]
        note = note._replace(
            onset=onset, end=end, pitch=note.pitch + alteration.semitones, changed=True
        )
        if new := alteration.syllable:
            is_slur = note.is_slur and holds(new.sings)
            place = note.syllable and note.syllable.place
            new = note.syllable if is_slur else new._replace(place=place)
            note = note._replace(syllable=new, slurred=is_slur)
        if alteration.cut_after is None or (cut := onset + alteration.cut_after) >= end:
            return [note]
        options = note.options.shared(is_first=False, is_last=True).without(OF_THE_WORD)
        second = note._replace(
            onset=cut,
            options=options,
            laid=None,
            is_added=True,
            number=self._first_new + note.number,
        )
        self._outcome.split_from[second.number] = note.number
        first = note._replace(end=cut, options=note.options.shared(is_first=True, is_last=False))
        if note.syllable is None:
            return [first, second]
        return [first, second._replace(syllable=self._hold_after(note), slurred=self._slurs(note))]

    def _slurs(self, note: WorkingNote) -> bool:
        """Whether a vowel is held after a note by a slur, which leaves all words as they are."""
        written = self._song.as_written(Sounding(self._voice, note))
        if written and self._song.is_sung_to_other_words(written):
            return True
        return self._manner.hold is None

    def _hold_after(self, note: WorkingNote) -> TypedSyllable:
        hold, is_kana = self._manner.hold, note.sings.kind is SyllableKind.MORA
        if hold is None or self._slurs(note) or (hold.text == "ー" and not is_kana):
            return SLUR
        return hold

    def _added(self, addition: Addition, number: int) -> WorkingNote:
        """A new note, in the manner of the nearest."""
        _, onset, end, pitch, syllable, follows = addition
        old, manner = self._old, self._manner.near(onset)
        new = WorkingNote(onset, end, pitch, NO_OPTIONS, syllable, onset, None, manner.kind)
        new = new._replace(number=number, is_added=True, changed=True, follows=follows)
        new = new._replace(attached=manner.is_attached, is_drawn=True)
        if syllable or manner.lyric_beside is None:
            return new
        place = bisect_left(old, onset, key=lambda note: note.onset)
        before = next((at for at in reversed(old[:place]) if not holds(at.sings)), None)
        after = next((at for at in old[place:] if at.end > end and not holds(at.sings)), None)
        if before and after and _goes_on(before, after):
            # In another verse it may need a syllable, which a slur does not take.
            is_slur = self._slurs(before) and not self._plan.elsewhere
            return new._replace(syllable=self._hold_after(before), slurred=is_slur)
        return new._replace(syllable=la_beside(manner.lyric_beside))

    def _giving_way(self, notes: WorkingNotes, placed: WorkingNotes) -> Iterator[WorkingNote]:
        """The notes, each less what the placed ones cover of it."""
        outcome = self._outcome
        touched = {note.number for each in placed for note in during(notes, each.onset, each.end)}
        for note in notes:
            onset, end, cover = note.onset, note.end, None
            for cover in during(placed, onset, end) if note.number in touched else ():
                if cover.onset > onset:
                    end = cover.onset
                    break
                onset = cover.end
            if cover is None:
                yield note
            elif onset < end:
                outcome.trimmed.append(note)
                yield note._replace(onset=onset, end=end, changed=True)
            elif self._plan.altered.get((self._voice, cover.number), Alteration()).joins:
                outcome.joined.append((cover.number, note.number))
            else:
                outcome.covered.append(note)

    def _with_ends_joined(self, placed: WorkingNotes) -> Iterator[WorkingNote]:
        """Give a note that joins others the ornaments that ended the last of them."""
        last = dict(self._outcome.joined)
        options = {note.number: note.options for note in self._old} if last else {}
        for note in placed:
            if note.number in last:
                ending = options[last[note.number]].only(AT_THE_END)
                yield note._replace(options=ending.over(note.options))
            else:
                yield note


def _goes_on(note: WorkingNote, after: WorkingNote) -> bool:
    is_next = after.sings.kind is SyllableKind.NEXT_SYLLABLE or after.sings.joins_previous
    return is_next or note.sings.joins_next


def _apart(notes: WorkingNotes) -> list[WorkingNote]:
    """End each note where the next starts, at the latest."""
    onsets: list[Fraction] = [note.onset for note in notes[1:]]
    ended = [note._replace(end=min(note.end, at)) for note, at in zip(notes, onsets, strict=False)]
    return [note for note in (*ended, *notes[-1:]) if note.onset < note.end]
