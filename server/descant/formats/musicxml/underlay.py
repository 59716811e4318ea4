"""Plays out a line, and puts each pass's syllables on its notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import CHORUS, PrintedLyric, PrintedNote, line_name
from descant.formats.musicxml.route import VersePlan, Verses
from descant.formats.musicxml.timeline import BarTimes
from descant.score.remarks import OnWords
from descant.score.time import Fraction

# So many syllables that only another verse has are a refrain, and no difference of rhythm.
_REFRAIN = 3
_REFRAIN_AFTER_AN_EXTENDER = 6
_LONGEST_MELISMA = 64


@dataclass(slots=True)
class SoundedNote:
    """A printed note on one of its passes, with that verse's syllable."""

    printed: PrintedNote
    onset: Fraction
    end: Fraction
    verse: int
    syllable: PrintedLyric | None
    # No other pass could sing the words that are written here.
    is_only_chance: bool
    # The route goes back after its bar.
    ends_pass: bool
    # Its verse has only a few words here, as changes to another's.
    is_sparse: bool
    # It repeats the word of the note that it is tied to, after a line break.
    is_reminder: bool = False
    # Its syllable is another line's.
    is_borrowed: bool = False

    @property
    def is_held(self) -> bool:
        return self.printed.is_slurred or self.printed.tie_stops

    @property
    def text(self) -> str:
        return self.syllable.text if self.syllable else ""


def underlay(
    line: SingerLine, plan: VersePlan, timeline: BarTimes, report: ImportReport
) -> list[SoundedNote]:
    """Play out a line. A verse that lacks words borrows another's, holds a vowel or rests."""
    notes = _sounded(line, plan, timeline)
    for earlier, note in pairwise(notes):
        # After a line break, a tied note may be reminded of its word.
        word = earlier.syllable
        if word and word.extends and word.text == note.text and note.printed.tie_stops:
            note.is_reminder = True
            fact = "A word that is printed again under a tied note is sung once"
            report.in_bar(note.printed.bar, OnWords(fact), line.track)
    worded = [index for index, note in enumerate(notes) if _other_lines(note) or note.syllable]
    unsung: set[int] = set()
    before: PrintedLyric | None = None
    for (has_own, _), found in groupby(worded, lambda n: (bool(notes[n].syllable), notes[n].verse)):
        run = list(found)
        if has_own or _is_shared(run, notes, before):
            _borrow([notes[index] for index in run], line.track, report)
            before = notes[run[-1]].syllable
            continue
        for index in run:
            if index - 1 in unsung or not _touches(notes, index) or _starts_verse(notes, index):
                unsung.add(index)
                fact = "Notes that only other verses have words for are rests in this one"
                report.in_bar(notes[index].printed.bar, fact, line.track)
            elif not notes[index].is_held and not _goes_on(before):
                fact = "Notes that only other verses have words for hold the vowel in this one"
                report.in_bar(notes[index].printed.bar, fact, line.track)
    for index, note in enumerate(notes):
        # A melisma goes with its syllable, and a translation's own pickup with the translation.
        if not (note.syllable or _other_lines(note)):
            follows_on = _touches(notes, index)
            if index - 1 in unsung if follows_on else note.printed.syllables:
                unsung.add(index)
    kept = [note for index, note in enumerate(notes) if index not in unsung]
    _report_unsung_words(line, kept, report)
    for note in kept:
        note.syllable = None if note.is_reminder else note.syllable
    return kept


def _sounded(line: SingerLine, plan: VersePlan, timeline: BarTimes) -> list[SoundedNote]:
    verses = Verses(line, plan)
    steps = plan.every_step()
    notes = []
    for index, (round_number, step) in enumerate(steps):
        start, length = timeline.starts[index], timeline.lengths[index]
        verse = verses.at(round_number, step)
        is_only_chance = plan.visits[step.bar] * plan.rounds == 1 or verses.count(step.bar) < 2
        ends_pass = any(after.bar <= step.bar for _, after in steps[index + 1 : index + 2])
        circumstances = is_only_chance, ends_pass, verses.is_sparse(step.bar, verse)
        for note in line.notes.get(step.bar, ()):
            if verse not in note.not_in and (not note.only_in or verse in note.only_in):
                onset, end = start + note.onset, start + min(note.end, length)
                syllable = note.syllables.get(verse) or note.syllables.get(CHORUS)
                notes.append(SoundedNote(note, onset, end, verse, syllable, *circumstances))
    return notes


def _other_lines(note: SoundedNote) -> list[int]:
    return [line for line, syllable in note.printed.syllables.items() if line > 0 and syllable.text]


def _touches(notes: Sequence[SoundedNote], index: int) -> bool:
    return index > 0 and notes[index - 1].end >= notes[index].onset


def _starts_verse(notes: Sequence[SoundedNote], index: int) -> bool:
    return notes[index - 1].verse != notes[index].verse and not notes[index].printed.tie_stops


def _goes_on(syllable: PrintedLyric | None) -> bool:
    return syllable is not None and (syllable.joins_next or syllable.extends)


def _is_shared(
    run: Sequence[int], notes: Sequence[SoundedNote], before: PrintedLyric | None
) -> bool:
    """Tell whether notes with no words in their verse sing those of another.

    If not, their verse has fewer syllables here.
    """
    first, last = notes[run[0]], notes[run[-1]]
    is_held, goes_on = all(notes[index].is_held for index in run), _goes_on(before)
    if first.is_sparse or _completes_a_word(run, notes, before):
        return True
    if len(run) >= (_REFRAIN_AFTER_AN_EXTENDER if goes_on or is_held else _REFRAIN):
        return True
    if is_held or (goes_on and _touches(notes, run[0])):
        return False
    if first.is_only_chance:
        return True
    # The next verse's pickup, before the repeat sign.
    if last.ends_pass and min(_other_lines(last)) > last.verse:
        return True
    # A short refrain, such as an Amen, has its bars to itself and leads to nothing.
    following = run[-1] + 1
    starts_bar = run[0] == 0 or notes[run[0] - 1].printed.bar != first.printed.bar
    leads_on = following < len(notes) and notes[following].verse == last.verse
    return starts_bar and not (
        leads_on and notes[following].syllable and _touches(notes, following)
    )


def _completes_a_word(
    run: Sequence[int], notes: Sequence[SoundedNote], before: PrintedLyric | None
) -> bool:
    """Tell whether a word's end is printed only once, as in an ending, and not in this verse."""
    if before is None or not before.joins_next:
        return False
    ahead = notes[run[-1] + 1 : run[-1] + 1 + _LONGEST_MELISMA]
    following = next((note.syllable for note in ahead if note.syllable), None)
    others = notes[run[0]].printed.syllables
    ends_it = len(run) == 1 and all(others[line].continues for line in _other_lines(notes[run[0]]))
    is_over = following.text[:1].isupper() if following else len(ahead) < _LONGEST_MELISMA
    return ends_it and is_over


def _borrow(run: Sequence[SoundedNote], track: str, report: ImportReport) -> None:
    """Give wordless notes the words of the verse that has most of them, and then of the next."""
    waiting = [note for note in run if note.syllable is None]
    lines = [line for note in waiting for line in _other_lines(note)]
    ranked = sorted(set(lines), key=lambda line: (-lines.count(line), line))
    for line in ranked:
        bars = {note.printed.bar for note in waiting if line in _other_lines(note)}
        for note in waiting:
            if note.printed.bar in bars:
                note.syllable = note.printed.syllables.get(line)
                if not note.is_only_chance:
                    fact = f"Verses with no words of their own sing those of {line_name(line)}"
                    report.in_bar(note.printed.bar, fact, track)
        waiting = [note for note in waiting if note.printed.bar not in bars]


def _report_unsung_words(
    line: SingerLine, notes: Sequence[SoundedNote], report: ImportReport
) -> None:
    sung = {(id(note.printed), note.syllable) for note in notes}
    for note in line.every_note():
        for number, syllable in note.syllables.items():
            if number >= 0 and syllable.text and (id(note), syllable) not in sung:
                fact = f"Some of {line_name(number)} has no pass to be sung on and is left out"
                report.in_bar(note.bar, fact, line.track)
