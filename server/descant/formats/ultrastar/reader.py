"""Reads an UltraStar song, in time with its recording."""

import re
from collections.abc import Sequence
from statistics import median

from descant.formats.importing import pulse
from descant.formats.importing.assembly import (
    HIGHEST_MIDDLE,
    LOWEST_MIDDLE,
    SequencedTrack,
    StatedTiming,
    assemble,
)
from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.importing.regrid import BeatGrid, grid_of, guessed_grid
from descant.formats.importing.source_words import running_words
from descant.formats.ultrastar.chart import ChartNote, UltraStarChart, read_chart
from descant.formats.ultrastar.lyrics import language_stated, lyrics_of
from descant.lyrics.guessing import guess_language
from descant.score.imported import AudioTrack, ImportedMusic, PlayedNote
from descant.score.model import HOLD_VOWEL
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.time import COMMON_TIME, Clock, Fraction, Tempo
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

_MIDDLE_C = 60
_USUAL_MIDDLE = 62
_RAP = NoteOptions(rap=True)
_RAP_KINDS, _SUNG_KINDS = "RG", ":*"
# In seconds. The file's own steps are about 0.05, and its notes are timed by ear.
_MOST_SHIFT = 0.07
_LONGEST_SECONDS = 10 * 3600
# In seconds. Notes are cut short so that they show apart, and so that consonants are not scored.
_GAP_BETWEEN_WORDS, _GAP_IN_A_WORD = 0.2, 0.45


class _Times:
    """Turns the file's steps into beats, by way of seconds."""

    def __init__(self, chart: UltraStarChart, bpm: float | None, report: ImportReport) -> None:
        notes = [note for own in chart.singers.values() for note in own]
        paces = [Tempo(Fraction(step), pace) for step, pace in chart.paces]
        self.clock = Clock(paces)
        # Where the file changes its pace the tempo follows, so the beat is looked for as though
        # it never did. A tempo that the user gives holds throughout.
        self._steady = self.clock if bpm else Clock(paces[:1])
        first = min(note.start for note in notes)
        self.delay = max(-chart.gap - self.clock.seconds(first), 0)
        self._gap = chart.gap + self.delay
        if self._gap + self.clock.seconds(max(note.end for note in notes)) > _LONGEST_SECONDS:
            raise DescantError("an UltraStar song may last up to 10 hours")
        if self.delay:
            report.say(f"Notes start before the recording, so all are {self.delay:.2f} s later.")
        onsets = sorted({self._seconds(note.start) for note in notes})
        self.grid = self._grid(onsets, bpm, paces[0].bpm / 4, report)
        self.tempos: list[tuple[Fraction, float | None]] = list(self.grid.tempos)
        for step, pace in () if bpm else chart.paces[1:]:
            self.tempos.append((self.beat(step), self.grid.bpm * pace / paces[0].bpm))

    def _seconds(self, step: int) -> float:
        return self._gap + self._steady.seconds(step)

    def beat(self, step: int) -> Fraction:
        return self.grid.beat_at(self._seconds(step))

    def _grid(
        self, onsets: Sequence[float], given: float | None, stated: float, report: ImportReport
    ) -> BeatGrid:
        usual = round(pulse.usual_tempo(stated), 3)
        bpm = given or pulse.likeliest_tempo(onsets, [usual, pulse.usual_tempo(stated / 3)])
        if bpm and pulse.is_convincing(pulse.fit(pulse.beats_at(onsets, bpm)), len(onsets)):
            grid = guessed_grid(onsets, bpm)
            _, meter = grid.meters[-1]
            guessed = "The" if given else f"The tempo of {bpm:g}, the"
            report.say(f"{guessed} meter of {meter} and the bar lines are guessed from the notes.")
        else:
            grid = grid_of(onsets, bpm or usual, COMMON_TIME, self._gap)
            report.say(
                f"The notes show no steady beat, so they are counted in 4/4 at {grid.bpm:g} from "
                "the file's `#GAP`, which may not be the song's bars. `--tempo` gives another."
            )
        report.say(
            " ".join(["The song stays in time with its recording.", *grid.lead_in_remarks()])
        )
        return grid


def read(file: InputFile) -> ImportedMusic:
    chart, report = read_chart(file), file.report
    times = _Times(chart, file.tempo, report)
    stated = chart.headers.get("LANGUAGE", "")
    language = language_stated(stated)
    tracks = []
    for number, notes in chart.singers.items():
        name = chart.headers.get(f"P{number}") or chart.headers.get(f"DUETSINGERP{number}")
        name = name or (f"P{number}" if len(chart.singers) > 1 else "lead")
        played = _played(notes, name, language, times, report)
        source = running_words([(times.beat(note.start), _as_shown(note)) for note in notes])
        tracks.append(SequencedTrack(name, played, language, is_played=True, source=source))
    meters = [(bar, *meter) for bar, meter in times.grid.meters]
    timing = StatedTiming(times.tempos, meters, is_counted=True)
    music = assemble(file, tracks, timing, chart.headers.get("TITLE", ""))
    most_shift = _MOST_SHIFT * times.grid.bpm / 60
    music = music._replace(parts=[part._replace(most_shift=most_shift) for part in music.parts])
    recording = chart.headers.get("AUDIO") or chart.headers.get("MP3")
    # A path inside a file is never followed, so only a neighbour counts.
    if recording and not re.search(r"[/\\:\0]|^~", recording):
        start = Fraction(round(Clock(music.tempos).beat_at(times.delay), 3)).limit_denominator()
        return music._replace(audio=[AudioTrack(recording, start)])
    return music


def _as_shown(note: ChartNote) -> str:
    return " " * note.starts_line + note.text.replace("~", "")


def _played(
    notes: Sequence[ChartNote], track: str, language: str, times: _Times, report: ImportReport
) -> list[PlayedNote]:
    lyrics = lyrics_of(notes, language or guess_language("".join(note.text for note in notes)))
    pitches = _pitches(notes, track, times, report)
    played = []
    for at, note in enumerate(notes):
        end = note.end
        if at + 1 < len(notes) and (following := notes[at + 1]).start > note.start:
            in_word = lyrics[at + 1] == HOLD_VOWEL or re.search(".-$", lyrics[at])
            gap = times.clock.seconds(following.start) - times.clock.seconds(end)
            if gap <= (_GAP_IN_A_WORD if in_word else _GAP_BETWEEN_WORDS):
                end = following.start
        onset = times.beat(note.start)
        if note.kind not in _SUNG_KINDS + _RAP_KINDS:
            what = "Freestyle, so the pitch may mean nothing"
            report.at_beat(what, track, onset, lyrics[at].strip("-"))
        played.append(
            PlayedNote(
                onset,
                max(times.beat(end), onset + Fraction(1, 96)),
                pitches[at],
                lyrics[at],
                _RAP if note.kind in _RAP_KINDS else NO_OPTIONS,
                starts_line=note.starts_line,
            )
        )
    return played


def _pitches(
    notes: Sequence[ChartNote], track: str, times: _Times, report: ImportReport
) -> list[int]:
    """Return the MIDI numbers. The game ignores octaves, so a file may be in any."""
    sung = [note.pitch for note in notes if note.kind in _SUNG_KINDS]
    middle = _MIDDLE_C + round(median(sung or [note.pitch for note in notes]))
    octaves = 0
    if not LOWEST_MIDDLE <= middle <= HIGHEST_MIDDLE:
        octaves = round((_USUAL_MIDDLE - middle) / 12)
        how = f"{abs(12 * octaves)} semitones {'higher' if octaves > 0 else 'lower'}"
        report.say(f"{quoted(track)} is outside any voice's range, so it is sung {how}.")
    middle += 12 * octaves
    pitches = []
    for note in notes:
        pitch = _MIDDLE_C + note.pitch + 12 * octaves
        if abs(pitch - middle) > (30 if note.kind in _SUNG_KINDS else 12):
            pitch += 12 * round((middle - pitch) / 12)
            if note.kind in _SUNG_KINDS:
                report.at_beat("Moved by octaves into the tune", track, times.beat(note.start))
        pitches.append(pitch)
    return pitches
