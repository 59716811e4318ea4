"""Picks out the lines that are sung, and gives words to those that share another's."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.musicxml.printed import PrintedNote, PrintedPart, PrintedVoice
from descant.score.pitch import Pitch
from descant.source.grouping import grouped
from descant.source.wording import listed, quoted

_VOICE_NAME = re.compile(
    r"(?i)(?:sopran[oi]?|mezzo(?:.soprano)?|(?:contr)?alt[oi]?|t[eé]nor[ei]?|bariton[eo]?|cantus"
    r"|voices?|vocals?|voix|voce|canto|singstimme|choir|chorus|[SAT]\.?)s?(?: [\dIV]+)?"
)
# A singer only beside other singers.
_BASS_NAME = re.compile(r"(?i)(?:bass(?:e|o|i|us|es)?|B\.?)(?: [\dIV]+)?")
_LOW_VOICE_NAME = re.compile(r"(?i)t[eé]nor|bariton|bass")
_KEYBOARD_NAME = re.compile(r"(?i)piano|klavier|org[ae]|keyboard")
# No man's part lies mostly above G4.
_HIGHEST_MEDIAN = 67
_SHARED_RHYTHM = 0.75
_onset = attrgetter("onset")


class SingerLine(NamedTuple):
    """What one singer reads."""

    track: str
    # By bar.
    notes: dict[int, list[PrintedNote]]

    def every_note(self) -> Iterator[PrintedNote]:
        return (note for notes in self.notes.values() for note in notes)

    def syllable_count(self) -> int:
        return sum(bool(note.syllables) for note in self.every_note())


def sung_parts(parts: Sequence[PrintedPart], file: InputFile) -> list[PrintedPart]:
    """Choose the parts that the user asked for, or else those that are sung."""
    names = [
        part.name or ("lead" if len(parts) == 1 else f"Part {number}")
        for number, part in enumerate(parts, 1)
    ]
    playing = [at for at, part in enumerate(parts) if any(voice.notes for voice in part.voices)]
    is_choir = sum(bool(_VOICE_NAME.fullmatch(names[at])) for at in playing) > 1
    chosen = file.chosen_tracks(names) or [
        at
        for at in playing
        if parts[at].has_words
        or parts[at].is_vocal
        or _VOICE_NAME.fullmatch(names[at])
        or (is_choir and _BASS_NAME.fullmatch(names[at]))
    ]
    if playing and not chosen:
        chosen = playing[:1]
        file.report.say(f"No part has words, so the tune is taken from {quoted(names[chosen[0]])}.")
    if others := [f"{quoted(names[at])} ({at + 1})" for at in playing if at not in chosen]:
        why = "not asked for" if file.tracks else "not sung"
        file.report.say(f"Left out as {why}: {listed(others)}. `--track` picks parts.")
    return [parts[at]._replace(name=names[at]) for at in chosen]


def lines_of(parts: Sequence[PrintedPart], report: ImportReport) -> list[SingerLine]:
    """Make a line for each singer. One with few words borrows from a line that moves with it."""
    by_part = [_lines_of_part(part, report) for part in parts]
    lines = [line for own in by_part for line in own]
    lead = max(lines, key=SingerLine.syllable_count, default=None)
    for own in by_part:
        has_few = own and lead and 4 * own[0].syllable_count() < lead.syllable_count()
        if lead and has_few and _shares_rhythm(lead, own[0]):
            _lend_words(lead, own[0], report)
        for line in own[1:]:
            _lend_words(own[0], line, report)
    return lines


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
        if voice is not first:
            if voice.staff == first.staff:
                _absorb(lines[0], line)
            if line.notes:
                lines.append(line)
    _lower_if_read_an_octave_down(part, lines, report)
    return lines


def _line(track: str, voice: PrintedVoice) -> SingerLine:
    return SingerLine(track, grouped(voice.notes, lambda note: note.bar))


def _sings_along(part: PrintedPart, voice: PrintedVoice, first: PrintedVoice) -> bool:
    """Tell whether a voice with no words is sung.

    A hymn has its words once, between the staves of its four voices.
    """
    if not first.has_words:
        return part.is_vocal or bool(_VOICE_NAME.fullmatch(part.name))
    is_keyboard = _KEYBOARD_NAME.search(part.name)
    if voice.staff == first.staff and not is_keyboard:
        return True
    is_thin = all(len(note.pitches) <= 2 for note in voice.notes)
    return is_thin and _shares_rhythm(_line("", first), _line("", voice))


def _shares_rhythm(lender: SingerLine, line: SingerLine) -> bool:
    """Tell whether most of the lender's syllables start with one of the line's notes."""
    onsets = {(note.bar, note.onset) for note in line.every_note()}
    fits = [
        (note.bar, note.onset) in onsets
        for note in lender.every_note()
        if note.syllables and note.bar in line.notes
    ]
    return bool(fits) and sum(fits) >= _SHARED_RHYTHM * len(fits)


def _absorb(main: SingerLine, other: SingerLine) -> None:
    """Move to the main line what is its own, though it is written in another voice.

    That is a rhythm for some verses only, or the tune itself where the main voice is silent.
    """
    verses = {verse for note in main.every_note() for verse in note.syllables}
    clashes = {
        bar: [ours for ours in main.notes.get(bar, ()) if _sounds_with(ours, notes)]
        for bar, notes in other.notes.items()
    }
    is_minor = 2 * len(other.notes) <= len(main.notes)
    is_second_singer = any(clashes.values())
    for bar, under in clashes.items():
        theirs = frozenset(verse for note in other.notes[bar] for verse in note.syllables)
        ours = {verse for note in under for verse in note.syllables}
        if under and theirs and ours and theirs <= verses - ours:
            for note in under:
                note.not_in |= theirs
            for note in other.notes[bar]:
                note.only_in = theirs
        elif under or (is_second_singer and not (is_minor and theirs)):
            continue
        both = main.notes.get(bar, []) + other.notes.pop(bar)
        main.notes[bar] = sorted(both, key=_onset)


def _sounds_with(note: PrintedNote, others: Sequence[PrintedNote]) -> bool:
    before_its_end = bisect_left(others, note.end, key=_onset)
    return before_its_end > 0 and others[before_its_end - 1].end > note.onset


def _lend_words(lender: SingerLine, line: SingerLine, report: ImportReport) -> None:
    """Give a line the lender's words, in the bars where it has none of its own."""
    is_open = False
    for bar in sorted(line.notes):
        notes = line.notes[bar]
        worded = [note for note in lender.notes.get(bar, ()) if note.syllables and not is_open]
        if own := [note for note in notes if note.syllables]:
            is_open = any(each.joins_next or each.extends for each in own[-1].syllables.values())
            # A voice that splits off starts on the word that it splits from.
            splits_off = bar - 1 not in line.notes
            notes = [note for note in notes if splits_off and note.end <= own[0].onset]
        for model in worded:
            first, stop = (bisect_left(notes, at, key=_onset) for at in (model.onset, model.end))
            under = [note for note in notes[first:stop] if not note.syllables]
            if under:
                under[0].syllables = model.syllables
                report.in_bar(bar, f"The words of {quoted(lender.track)} are shared", line.track)
            elif _sounds_with(model, notes):
                report.in_bar(bar, "A shared syllable has no note and is left out", line.track)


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
