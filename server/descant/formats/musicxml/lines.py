"""Picks out the lines that are sung, and finds whose words are shared by those that lack any."""

import re
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.parts import FEW, VOICE_NAME
from descant.formats.musicxml.printed import PrintedNote, PrintedPart, PrintedVoice
from descant.formats.musicxml.staff_voices import absorb, absorb_verse, is_occasional
from descant.score.pitch import Pitch
from descant.source.grouping import grouped
from descant.source.wording import quoted

_LOW_VOICE_NAME = re.compile(r"(?i)t[eé]nor|bariton|bass")
_KEYBOARD_NAME = re.compile(r"(?i)piano|klavier|org[ae]|keyboard")
# No man's part lies mostly above G4.
_HIGHEST_MEDIAN = 67
_SHARED_RHYTHM = 0.75
# So many syllables in the same rhythm are no chance.
_FEWEST_SHARED = 8
_MOST_LENDERS = 8


class SingerLine(NamedTuple):
    """What one singer reads."""

    track: str
    # By bar.
    notes: dict[int, list[PrintedNote]]
    # The index of the line whose words it sings where it has none, which may be on its own staff.
    lender: int | None = None
    shares_staff: bool = False

    def every_note(self) -> Iterator[PrintedNote]:
        return (note for notes in self.notes.values() for note in notes)

    def syllable_count(self) -> int:
        return sum(bool(note.syllables) for note in self.every_note())


def lines_of(parts: Sequence[PrintedPart], report: ImportReport) -> list[SingerLine]:
    """Make a line for each singer. One with few words borrows from a line that moves with it."""
    by_part = [own for part in parts if (own := _lines_of_part(part, report))]
    lines = [line for own in by_part for line in own]
    counts = [line.syllable_count() for line in lines]
    most = max(counts, default=0)
    worded = [at for at, count in enumerate(counts) if count >= FEW * most > 0]
    # The fullest few are enough to choose from, and keep the cost of a large score down.
    worded = sorted(worded, key=lambda at: -counts[at])[:_MOST_LENDERS]
    first = 0
    for own in by_part:
        beside = [at for at in range(first + 1, first + len(own)) if counts[at]]
        lenders = [at for at in worded if at != first and counts[at] > counts[first]]
        lenders += [at for at in beside if not is_occasional(lines[at].notes, own[0].notes)]
        has_few = counts[first] < FEW * most
        lines[first] = own[0]._replace(lender=_best_lender(own[0], lines, lenders, has_few))
        for at in range(first + 1, first + len(own)):
            lines[at] = lines[at]._replace(lender=first)
        first += len(own)
    return lines


def _best_lender(
    line: SingerLine, lines: Sequence[SingerLine], lenders: Sequence[int], has_few: bool
) -> int | None:
    """Find the line that moves most like this one where this has no words.

    If it has many words elsewhere, the two must move together closely, or these are melismas.
    """
    bare = {bar: notes for bar, notes in line.notes.items() if not any(n.syllables for n in notes)}
    wordless = SingerLine("", bare)
    fits = {at: _fitting(lines[at], wordless) for at in lenders}
    best = max(fits, key=lambda at: sum(fits[at]), default=None)
    if best is None or not _shares_rhythm(lines[best], wordless):
        return None
    enough = max(_FEWEST_SHARED, sum(map(len, bare.values())) / 2)
    return best if has_few or sum(fits[best]) >= enough else None


def _lines_of_part(part: PrintedPart, report: ImportReport) -> list[SingerLine]:
    voices = [voice for voice in part.voices if voice.notes]
    if not voices:
        return []
    most = max(_line("", voice).syllable_count() for voice in voices)
    first = next(voice for voice in voices if 2 * _line("", voice).syllable_count() >= most)
    lines = [_line(part.name, first)]
    for voice in part.voices:
        line = _line(f"{part.name} {len(lines) + 1}", voice)
        if not (voice is first or voice.has_words or _sings_along(part, voice, first)):
            for bar in line.notes:
                report.in_bar(bar, "Notes with no words are left out as accompaniment", part.name)
            continue
        for bar, fact in voice.omissions:
            report.in_bar(bar, fact, part.name)
        if voice is not first and not absorb_verse(lines[0].notes, line.notes):
            if voice.staff == first.staff:
                for bar, fact in absorb(lines[0].notes, line.notes):
                    report.in_bar(bar, fact, part.name)
            if voice.staff == first.staff and is_occasional(line.notes, lines[0].notes):
                for note in filter(lambda note: note.syllables, line.every_note()):
                    fact = "A few words of a second voice on the staff get a track of their own"
                    report.in_bar(note.bar, fact, part.name)
            if line.notes:
                lines.append(line._replace(shares_staff=voice.staff == first.staff))
    _lower_if_read_an_octave_down(part, lines, report)
    return lines


def _line(track: str, voice: PrintedVoice) -> SingerLine:
    return SingerLine(track, grouped(voice.notes, lambda note: note.bar))


def _sings_along(part: PrintedPart, voice: PrintedVoice, first: PrintedVoice) -> bool:
    """Tell whether a voice with no words is sung.

    A hymn has its words once, between the staves of its four voices.
    """
    if not first.has_words:
        return part.is_vocal or bool(VOICE_NAME.fullmatch(part.name))
    is_keyboard = _KEYBOARD_NAME.search(part.name)
    if voice.staff == first.staff and not is_keyboard:
        return True
    is_thin = all(len(note.pitches) <= 2 for note in voice.notes)
    return is_thin and _shares_rhythm(_line("", first), _line("", voice))


def _fitting(lender: SingerLine, line: SingerLine) -> list[bool]:
    """For each of the lender's syllables in the line's bars, whether a note starts with it."""
    onsets = {(note.bar, note.onset) for note in line.every_note()}
    return [
        (note.bar, note.onset) in onsets
        for note in lender.every_note()
        if note.syllables and note.bar in line.notes
    ]


def _shares_rhythm(lender: SingerLine, line: SingerLine) -> bool:
    fits = _fitting(lender, line)
    return bool(fits) and sum(fits) >= _SHARED_RHYTHM * len(fits)


def _lower_if_read_an_octave_down(
    part: PrintedPart, lines: Sequence[SingerLine], report: ImportReport
) -> None:
    """Lower a man's part that is too high for him by an octave, and report any very high part.

    A tenor reads a plain treble clef an octave down, and the file may not say so.
    """
    notes = [note for line in lines for note in line.every_note()]
    is_low_voice = _LOW_VOICE_NAME.match(part.name)
    if is_low_voice and median(note.pitches[-1].midi for note in notes) > _HIGHEST_MEDIAN:
        for note in notes:
            note.pitches = [Pitch(step - 7, midi - 12) for step, midi in note.pitches]
        report.say(f"{quoted(part.name)} is too high for that voice, so it is an octave lower.")
    elif median(note.pitches[0].midi for note in notes) > _HIGHEST_MEDIAN + 12:
        report.say(f"{quoted(part.name)} is very high. `transpose: -12` lowers the song an octave.")
