"""Folds a track's sung grace notes back into their notes, whose written rhythm is then compared."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from import_checks.expected import ExpectedNote
from import_checks.sung import SungNote, SungTrack

_onset = attrgetter("onset")


def without_graces(track: SungTrack, every: Sequence[ExpectedNote], tolerance: float) -> SungTrack:
    """A note's grace notes may start on its beat, end the note before it, or do some of each."""
    notes = list(track.notes)
    written = {(round(note.onset, 2), note.pitch) for note in every}
    for note in (each for each in every if each.graces):
        graces = list(note.graces)
        first = bisect_left(notes, note.onset - tolerance, key=_onset)
        cuts = (
            cut for cut in range(len(graces)) if _fold_leading(notes, first, graces[cut:], note)
        )
        trailing = graces[: next(cuts, len(graces))]
        run = notes[max(first - len(trailing), 0) : first]
        is_extra = all(
            each.lyric == "-" and (round(each.onset, 2), each.pitch) not in written for each in run
        )
        if first > len(run) > 0 and is_extra and [each.pitch for each in run] == trailing:
            longer = notes[first - len(run) - 1]._replace(end=run[-1].end, breath=run[-1].breath)
            notes[first - len(run) - 1 : first] = [longer]
    return track._replace(notes=notes)


def _fold_leading(
    notes: list[SungNote], first: int, graces: Sequence[int], note: ExpectedNote
) -> bool:
    run = notes[first : first + len(graces) + 1]
    if [each.pitch for each in run] != [*graces, note.pitch] or run[-1].onset >= note.end:
        return False
    lyrics = [each.lyric for each in run if each.lyric != "-"] or ["-"]
    lyric = " ".join(lyric for lyric in lyrics if lyric != "+") or "+"
    notes[first : first + len(run)] = [run[-1]._replace(onset=run[0].onset, lyric=lyric)]
    return True
