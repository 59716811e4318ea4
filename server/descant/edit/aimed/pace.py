"""Works out the `tempo:` line for a change of pace that is asked for as a mark."""

import re

from descant.edit.aimed.aim import Aim, passages_at
from descant.edit.aimed.sung import SungSong
from descant.edit.sections import occurrence_of
from descant.notate.values import exact_number, short_float
from descant.score.options import ON_A_NOTE
from descant.score.time import ZERO, index_at
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

_SLOWING = re.compile(r"(?i)\b(rit|ritard\w*|ritenuto|rall\w*|slow\w* +down|slowing|allargando)\b")
_QUICKENING = re.compile(r"(?i)\b(accel\w*|speed\w* +up|stringendo)\b")
_STEADY = re.compile(r"(?i)\btempo\b|bpm\b|\b(slow|slower|slowly|fast|faster|quicker)\b")
_NUMBER = re.compile(r"[0-9]{2,3}(?:\.[0-9]{1,2})?")
# The shares of the tempo by which it changes, over a passage or at once.
_RAMP, _STEP = 0.25, 0.1
_BARS_AT_THE_END = 2


class IsATempo(DescantError):
    """A refusal, with the place and the value of the `tempo:` line that does what was asked."""

    def __init__(self, message: str, place: Aim, value: str) -> None:
        super().__init__(message)
        self.place, self.value = place, value


def refuse_a_tempo(song: SungSong, mark: str, aim: Aim) -> None:
    """Raise IsATempo if a mark speaks of the tempo."""
    is_ramp = bool(_SLOWING.search(mark) or _QUICKENING.search(mark))
    # A `slow vibrato` is no tempo.
    is_of_an_option = not ON_A_NOTE.keys().isdisjoint(mark.lower().split())
    if not (is_ramp or (_STEADY.search(mark) and not is_of_an_option)):
        return
    notes = [note for passage in passages_at(song, aim) for note in passage.notes]
    is_narrowed = bool(aim.bars or aim.words)
    is_for_the_song = not (is_ramp or aim.section or is_narrowed)
    # Among several playings, a song slows down in the last.
    playing = (max if is_ramp else min)((note.playing for note in notes), key=lambda at: at.number)
    section, played = playing.section, playing.played
    start, length = ZERO, played.end - played.start
    stop = length
    if is_narrowed:
        own = [note.laid for note in notes if note.playing.number == playing.number]
        start = section.bars.start(max(section.bars.at(min(at.onset for at in own)), 0))
        last = max(section.bars.needed(max(at.end for at in own)), 1)
        stop = min(section.bars.start(last), length)
    elif is_ramp:
        start = section.bars.start(max(played.bars - _BARS_AT_THE_END, 0))

    tempos = song.analysis.score.stated_tempos
    beat = tempos[0].beat if is_for_the_song else played.start
    now = tempos[index_at(tempos, beat, lambda tempo: tempo.beat)].bpm
    way = -1 if _SLOWING.search(mark) or "slow" in mark.lower() else 1
    stated = _NUMBER.findall(mark)
    goal = stated[-1] if stated else str(round(now * (1 + way * (_RAMP if is_ramp else _STEP))))
    if not stated and not is_ramp and re.search(r"(?i)\ba tempo\b", mark):
        goal = short_float(tempos[0].bpm)
    steps = [f"{short_float(now)}:{exact_number(start)}"] if start else []
    step = f"{short_float(now)}>{goal}" if is_ramp else goal
    steps.append(f"{step}:{exact_number(stop - start)}" if is_ramp or stop < length else step)
    steps += [short_float(now)] if stop < length else []

    occurrence = occurrence_of(song.analysis, section)
    place = Aim() if is_for_the_song else Aim(section.written.name or None, occurrence)
    message = f"{quoted(mark)} is about the tempo, which is a setting and no mark"
    if place.section:
        message += ". A section's `tempo:` line replaces any that it has, and carries on after it"
    raise IsATempo(message, place, " ".join(steps))
