"""The last steps of reading sequenced notes: the choice of tracks, their words, and the report."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport, InputFile, numbered
from descant.formats.importing.regrid import Regrid, better_tempo, tempo_suggestion
from descant.formats.importing.source_words import SourcePiece, note_words
from descant.formats.importing.words import bare_lyric, report_unknown_language, with_lyrics
from descant.lyrics.guessing import guess_sung_language, is_unknown_language
from descant.lyrics.languages import section_pattern
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote, SectionMark
from descant.score.model import NO_WORDS
from descant.score.remarks import OnWords
from descant.score.time import (
    COMMON_TIME,
    DEFAULT_BPM,
    FASTEST_BPM,
    SLOWEST_BPM,
    ZERO,
    Bars,
    Fraction,
    Meter,
    Tempo,
)
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

SHORTENED = "Shortened to end where the next note starts"
_DENOMINATORS = (1, 2, 4, 8, 16, 32, 64)
# The divisions of a beat that notes are drawn on.
_DRAWN = (1, 2, 3, 4, 6, 8)
_TICK_NOISE = Fraction(1, 240)
LOWEST_MIDDLE, HIGHEST_MIDDLE = 43, 79
_NO_TITLE = re.compile(
    r"(?i)|untitled\s*\d*|new project|none|input|新規プロジェクト|無題|.*\.\w{3,4}"
)
_SECTION = re.compile(rf"(?i)(?:{section_pattern()}|pre-?\s?chorus|Dメロ).{{0,12}}")


class SequencedTrack(NamedTuple):
    """A track as a singing editor or a MIDI file holds it."""

    name: str
    notes: Sequence[PlayedNote]
    # The language of its singer, if the file says.
    language: str = ""
    gain: float = 0.0
    pan: float = 0.0
    mute: bool = False
    # Its lyrics name a voicebank's sounds, in which every sign counts.
    is_phonetic: bool = False
    # On a keyboard, so that a fine rhythm in it may be chance.
    is_played: bool = False
    # Its words as the file has them, where the reader has already changed its notes' lyrics.
    source: Sequence[SourcePiece] | None = None


class StatedTiming(NamedTuple):
    """A file's tempos, meters and markers, which may be missing or impossible."""

    # Each a beat and its beats a minute.
    tempos: Sequence[tuple[Fraction, float | None]]
    # Each a bar's number from 0, a numerator and a denominator.
    meters: Sequence[tuple[int, int, int]]
    markers: Sequence[tuple[Fraction, str]] = ()
    # The reader found it in the notes, and has followed the user's tempo itself.
    is_counted: bool = False


def check_size(notes: int) -> None:
    if notes > limits.MAX_NOTES:
        raise DescantError(f"the file has more than {limits.MAX_NOTES:,} notes, the limit")


def _on_grid(beat: Fraction) -> Fraction:
    """Move a beat onto the grid if it is only a tick or two away.

    Programs round their ticks, and leave one between notes. That is no rhythm to report.
    """
    if beat.denominator in _DRAWN:
        return beat
    nearest = Fraction(round(beat * 24), 24)
    return nearest if nearest.denominator in _DRAWN and abs(nearest - beat) <= _TICK_NOISE else beat


def _wanted(tracks: Sequence[SequencedTrack], file: InputFile) -> list[SequencedTrack]:
    """Keep the tracks that have notes and are wanted, and report the others."""
    sung = [track for track in tracks if track.notes]
    names = [track.name for track in sung]
    kept = file.chosen_tracks(names) if sung and file.tracks else range(len(sung))
    file.report.offer_tracks(names, [len(track.notes) for track in sung], kept)
    if others := [at for at in range(len(sung)) if at not in kept]:
        file.report.say(f"Tracks left out: {numbered(names, others)}.")
    return [sung[at] for at in kept]


def assemble(
    file: InputFile, tracks: Sequence[SequencedTrack], timing: StatedTiming, title: str = ""
) -> ImportedMusic:
    """Check a file's size and timing, give its tracks their lyrics, and finish the report."""
    report, tracks = file.report, _wanted(tracks, file)
    if not tracks:
        raise DescantError("the file has no notes to sing")
    check_size(sum(len(track.notes) for track in tracks))
    end = max(note.end for track in tracks for note in track.notes)
    bars = bars_of(timing.meters)
    if bars.at(end) > limits.MAX_BARS:
        raise DescantError(f"the file lasts more than {limits.MAX_BARS:,} bars, the limit")
    tempos = _tempos(timing.tempos, end, report)
    if not timing.is_counted:
        notes = [note for track in tracks for note in track.notes]
        if file.tempo:
            regrid = Regrid(notes, tempos, bars, file.tempo)
            return _assemble_regridded(file, tracks, timing, title, regrid)
        if better := better_tempo(notes, tempos):
            report.say(tempo_suggestion(better))
            report.alternatives = report.alternatives._replace(tempo=better)
    if not any(bar <= 0 and is_meter(*meter) for bar, *meter in timing.meters):
        report.say("The file gives no meter at its start, so it is 4/4.")
    for bar, *meter in timing.meters:
        if not is_meter(*meter):
            report.at_beat("Left out, being impossible", "", bars.start(bar), noun="meter")
    for track in tracks:
        lyrics = sorted((note.onset, note.lyric) for note in track.notes)
        report.source.append(note_words(lyrics) if track.source is None else track.source)
    parts = [_finished(track, report) for track in tracks]
    return ImportedMusic(
        file.stem if _NO_TITLE.fullmatch(title) else " ".join(title.split()),
        parts,
        tempos,
        [(bar, meter) for bar, meter in bars.changes if not bar or bars.start(bar) < end],
        sections=_sections(timing.markers, bars, end),
        remarks=report.remarks(bars),
    )


def _assemble_regridded(
    file: InputFile,
    tracks: Sequence[SequencedTrack],
    timing: StatedTiming,
    title: str,
    regrid: Regrid,
) -> ImportedMusic:
    def moved(piece: SourcePiece) -> SourcePiece:
        place = piece.place
        return piece if isinstance(place, str) else piece._replace(place=regrid.beat(place))

    file.report.move_beats(regrid.beat)
    file.report.source[:] = [list(map(moved, line)) for line in file.report.source]
    for remark in regrid.remarks:
        file.report.say(remark)
    tracks = [
        track._replace(
            notes=regrid.notes(track.notes), source=track.source and list(map(moved, track.source))
        )
        for track in tracks
    ]
    timing = timing._replace(
        tempos=regrid.grid.tempos,
        meters=[(bar, *meter) for bar, meter in regrid.grid.meters],
        markers=[(regrid.beat(beat), name) for beat, name in timing.markers],
        is_counted=True,
    )
    return assemble(file._replace(tracks=()), tracks, timing, title)


def is_meter(numerator: int, denominator: int) -> bool:
    return 0 < numerator <= 255 and denominator in _DENOMINATORS


def bars_of(meters: Sequence[tuple[int, int, int]]) -> Bars:
    """Lay out bars from the usable meters, starting in 4/4 if none is at the start."""
    by_bar = {0: COMMON_TIME}
    for bar, numerator, denominator in sorted(meters, key=lambda each: each[0]):
        if is_meter(numerator, denominator):
            by_bar[max(bar, 0)] = Meter(numerator, denominator)
    return Bars(list(by_bar.items()))


def is_tempo(bpm: float | None) -> bool:
    return bpm is not None and SLOWEST_BPM <= bpm <= FASTEST_BPM


def _tempos(
    stated: Sequence[tuple[Fraction, float | None]], end: Fraction, report: ImportReport
) -> list[Tempo]:
    by_beat: dict[Fraction, float] = {}
    for beat, bpm in sorted(stated, key=lambda each: each[0]):
        if bpm is None or not is_tempo(bpm):
            report.at_beat(
                "Left out, being impossible", "", beat, f"{bpm:g}" if bpm else "", "tempo"
            )
        elif beat < end:
            by_beat[max(beat, ZERO)] = round(bpm, 3)
    if ZERO not in by_beat:
        report.say(f"The file gives no usable tempo at its start, so it is {DEFAULT_BPM:g}.")
    return [Tempo(*each) for each in ({ZERO: DEFAULT_BPM} | by_beat).items()]


def _sections(
    markers: Sequence[tuple[Fraction, str]], bars: Bars, end: Fraction
) -> list[SectionMark]:
    """Make sections of the markers.

    Markers are used for anything, so they count only where most of them name sections.
    """
    named = {bars.at(beat + Fraction(1, 2)): name for beat, name in markers if name and beat < end}
    known = sum(bool(_SECTION.fullmatch(name)) for name in named.values())
    if known < 2 or 2 * known < len(named):
        return []
    return [SectionMark(name, bar) for bar, name in sorted(named.items())]


def _finished(track: SequencedTrack, report: ImportReport) -> ImportedTrack:
    """Tidy a track's notes, and give it its language and lyrics."""
    notes = [
        note._replace(onset=_on_grid(note.onset), end=_on_grid(note.end))
        for note in _trimmed(track, report)
    ]
    if track.is_phonetic:
        language = "english"
        notes = [note._replace(lyric=note.lyric or NO_WORDS) for note in notes]
        sentence = (
            f"The lyrics of {quoted(track.name)} are a voicebank's own sounds and are kept as they "
            "are. Replace them with words, which Synthesizer V can sing."
        )
        report.say(OnWords(sentence, track.name))
    else:
        notes = [note._replace(lyric=bare_lyric(note.lyric)) for note in notes]
        language = guess_sung_language([note.lyric for note in notes], track.language)
        notes = with_lyrics(notes, language, track.name, report)
        if language == "english" and is_unknown_language([note.lyric for note in notes]):
            report_unknown_language([track.name], " ".join(note.lyric for note in notes), report)
        elif any(note.lyric != NO_WORDS for note in notes):
            report.say(OnWords(f"The language is set to {language}, from the lyrics."))
    middle = median(note.pitch for note in notes)
    if not LOWEST_MIDDLE <= middle <= HIGHEST_MIDDLE:
        how, octave = ("low", 12) if middle < LOWEST_MIDDLE else ("high", -12)
        advice = f"{how} for a voice. Try `transpose: {octave}`."
        report.of_track(track.name, f"is {advice}", f"are {advice}")
    drawn = sum(
        note.onset.denominator in _DRAWN and note.end.denominator in _DRAWN for note in notes
    )
    return ImportedTrack(
        track.name,
        notes,
        language=language,
        gain=track.gain,
        pan=track.pan,
        mute=track.mute,
        shows_tuning=True,
        is_notated=not track.is_played and 20 * drawn >= 19 * len(notes),
    )


def _trimmed(track: SequencedTrack, report: ImportReport) -> list[PlayedNote]:
    """Shorten each note that overlaps the next by a little.

    Notes that mostly sound together stay as they are, and become a further voice.
    """
    notes = sorted(track.notes, key=lambda note: (note.onset, -note.pitch))
    for index, (note, following) in enumerate(pairwise(notes)):
        overlap = note.end - following.onset
        if 0 < 2 * overlap <= note.end - note.onset and following.end > note.end:
            notes[index] = note._replace(end=following.onset)
            report.at_beat(SHORTENED, track.name, note.onset, note.lyric)
    return notes
