"""Gives the played-out music its marks: those of its notes, its dynamics, fermatas and swing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.dynamics import played_dynamics
from descant.formats.musicxml.fermatas import FermataPlan
from descant.formats.musicxml.printed import PrintedBar, PrintedPart
from descant.formats.musicxml.swing import IN_SIXTEENTHS, played_swing
from descant.formats.musicxml.timeline import BarTimes
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote
from descant.score.model import HOLD_VOWEL
from descant.score.options import AT_THE_START, NO_OPTIONS
from descant.source import limits
from descant.source.diagnostics import DescantError

if TYPE_CHECKING:
    from descant.formats.musicxml.underlay import SoundedNote


def with_marks(
    music: ImportedMusic,
    bars: Sequence[PrintedBar],
    parts: Sequence[PrintedPart],
    sung: Sequence[PrintedPart],
    timeline: BarTimes,
    report: ImportReport,
) -> ImportedMusic:
    """Mark music in which each note's `origin` lists the sounded notes that are tied into it."""
    tracks = [_marked_track(track, timeline) for track in music.parts]
    plan = FermataPlan(tracks, timeline, music.tempos, report)
    tracks, rest_fermatas = plan.settled(bars, parts, sung)
    for index, bar in enumerate(bars):
        if bar.swing == IN_SIXTEENTHS:
            report.in_bar(index, "Only eighths can swing, so swung sixteenths are kept straight")
    swing = played_swing(bars, timeline.order, timeline.starts)
    return music._replace(parts=tracks, swing=swing, rest_fermatas=rest_fermatas)


def _marked_track(track: ImportedTrack, timeline: BarTimes) -> ImportedTrack:
    staff = track.notes[0].origin[0].printed.dynamics if track.notes else None
    if staff and sum(len(staff.get(bar, ())) for bar in timeline.order) > limits.MAX_NOTES:
        raise DescantError(f"the score has more than {limits.MAX_NOTES:,} dynamic marks")
    dynamics = played_dynamics(staff, timeline.order, timeline.starts) if staff else ()
    return track._replace(notes=list(map(_marked_note, track.notes)), dynamics=dynamics)


def _marked_note(note: PlayedNote) -> PlayedNote:
    """Give a note the marks that start its first notehead and those that end its last."""
    tied: Sequence[SoundedNote] = note.origin
    first, last = tied[0].printed, tied[-1].printed
    # A slur over notes that have syllables of their own only shows the phrasing.
    if first.is_slurred and note.lyric == HOLD_VOWEL:
        note = note._replace(is_slurred=True)
    if all(each.printed.options is NO_OPTIONS for each in tied):
        return note
    options = first.options.only(AT_THE_START).over(last.options.only(("fall", "breath")))
    if held := next((each for each in tied if each.printed.options.fermata), None):
        beats = None if held is tied[0] else note.end - held.onset
        options = options._replace(fermata=True, fermata_beats=beats)
    return note._replace(options=options.over(note.options))
