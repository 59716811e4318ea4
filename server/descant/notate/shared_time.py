"""Lays one file's music over other music, whose tempos and bars it then shares."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.time import ZERO, Bars, Clock, Fraction, Meter, Tempo, index_at
from descant.source.wording import count, quoted

_NO_WORD = (BREATH, HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS)
# In beats. Notes that start so near one another start together.
_TOGETHER = 0.07
# In beats. Tempos are rounded, so a time that is taken through two of them is a little off.
_ROUNDING = 0.03
_STEPS_A_BEAT = (4, 3, 8, 6)
_NEARLY_ALL = 0.9
_A_PHRASE = 4
_MOST_PLACES_OF_A_PHRASE = 16


class Ground(NamedTuple):
    """The music that is there first."""

    # How a remark speaks of it.
    name: str
    tracks: Sequence[ImportedTrack]
    tempos: Sequence[Tempo]
    meters: Sequence[tuple[int, Meter]]
    # With the dips of its fermatas, which a file that was made from it has as tempos.
    played_tempos: Sequence[Tempo] = ()
    # Its first bar is there only for a pickup, and another file may well lack it.
    adds_a_bar: bool = False


class LaidMusic(NamedTuple):
    """Music on the beats of its ground, and the remarks on how it got there."""

    # Its notes start before beat 0 if it has a pickup that the ground has no bar for.
    parts: Sequence[ImportedTrack]
    # The beats by which it is later than in its file. None if it is laid by time.
    shift: Fraction | None
    remarks: Sequence[str]


def laid_over(music: ImportedMusic, ground: Ground) -> LaidMusic:
    """Keep the notes' beats, or else their times if the tempos differ and that fits better."""
    if not notes_of(music.parts):
        return LaidMusic(music.parts, ZERO, [])
    landmarks, bars = _Landmarks(ground.tracks), Bars(ground.meters)
    shift = _pickup_shift(music, ground, landmarks)
    remarks = [_on_pickup(shift, ground)] if shift else []
    parts = [moved(part, lambda beat: beat + shift) for part in music.parts]
    drifts = [_first_drift(music, each, shift) for each in (ground.tempos, ground.played_tempos)]
    if drifts[0] is not None and (drifts[1] is not None or not ground.played_tempos):
        tempos = _on_tempos(music, ground, drifts[0], shift)
        timed = _by_time(music, ground, max(shift, ZERO))
        if _keeps_its_times(notes_of(parts), notes_of(timed), landmarks):
            remark = f"{tempos} Its notes keep their times, and so stand on other beats."
            return LaidMusic(timed, None, [*(remarks if shift > 0 else ()), remark])
        remarks.append(f"{tempos} Its notes keep their beats, and so are sung at other times.")
    remarks += _on_meters(music, ground, shift)
    for part in parts:
        if bars_late := landmarks.bars_late(part, bars):
            how = f"{count(abs(bars_late), 'bar')} {'later' if bars_late > 0 else 'earlier'}"
            remarks.append(
                f"{quoted(part.track)} sings the words of {ground.name} {how}, and is left so."
            )
    return LaidMusic(parts, shift, remarks)


def notes_of(parts: Iterable[ImportedTrack]) -> list[PlayedNote]:
    return [note for part in parts for note in part.notes]


def moved(part: ImportedTrack, to: Callable[[Fraction], Fraction]) -> ImportedTrack:
    """A track with each of its beats changed."""
    return part._replace(
        notes=[note._replace(onset=to(note.onset), end=to(note.end)) for note in part.notes],
        dynamics=[mark._replace(beat=to(mark.beat)) for mark in part.dynamics],
    )


class _Landmarks:
    """Where the ground's notes and words start."""

    def __init__(self, tracks: Sequence[ImportedTrack]) -> None:
        notes = notes_of(tracks)
        self.first = min((note.onset for note in notes), default=ZERO)
        self._onsets = sorted(float(note.onset) for note in notes)
        self._spans = {_span(note) for note in notes}
        self._words = {(_step(note.onset), note.lyric) for note in notes}
        self._phrases: dict[tuple[str, ...], list[Fraction]] = {}
        for words, onset in (each for track in tracks for each in _phrases(track)):
            self._phrases.setdefault(words, []).append(onset)

    def words_shared(self, notes: Sequence[PlayedNote], shift: Fraction = ZERO) -> int:
        worded = (note for note in notes if note.lyric not in _NO_WORD)
        return sum((_step(note.onset + shift), note.lyric) in self._words for note in worded)

    def spans_shared(self, notes: Sequence[PlayedNote], shift: Fraction) -> int:
        return sum(_span(note, shift) in self._spans for note in notes)

    def onsets_shared(self, notes: Sequence[PlayedNote]) -> int:
        onsets = (float(note.onset) for note in notes)
        return sum(
            bisect_left(self._onsets, at - _TOGETHER) < bisect_left(self._onsets, at + _TOGETHER)
            for at in onsets
        )

    def bars_late(self, part: ImportedTrack, bars: Bars) -> int:
        """By how many bars most of a track's words follow the same words here, if they do."""
        phrases = list(_phrases(part))
        votes: Counter[int] = Counter()
        for words, onset in phrases:
            places = self._phrases.get(words, [])
            if len(places) <= _MOST_PLACES_OF_A_PHRASE:
                alike = (at for at in places if _step(bars.place(at)) == _step(bars.place(onset)))
                votes.update({bars.at(onset) - bars.at(at) for at in alike})
        late = max(votes, key=lambda each: (votes[each], -abs(each)), default=0)
        return late if 2 * votes[late] > len(phrases) and 4 * votes[0] < votes[late] else 0


def _step(beat: Fraction) -> int:
    """The nearest sixteenth."""
    return round(beat * 4)


def _span(note: PlayedNote, shift: Fraction = ZERO) -> tuple[int, int]:
    return _step(note.onset + shift), _step(note.end + shift)


def _phrases(track: ImportedTrack) -> Iterator[tuple[tuple[str, ...], Fraction]]:
    """Each few words that follow one another, and where they start."""
    worded = sorted((note.onset, note.lyric) for note in track.notes if note.lyric not in _NO_WORD)
    for first in range(len(worded) - _A_PHRASE + 1):
        yield tuple(lyric for _, lyric in worded[first : first + _A_PHRASE]), worded[first][0]


def _pickup_shift(music: ImportedMusic, ground: Ground, landmarks: _Landmarks) -> Fraction:
    """A bar either way if only one of the two opens with a bar for a pickup, and else nothing."""
    notes = notes_of(music.parts)
    first = min(note.onset for note in notes)
    own_bar, grounds_bar = Bars(music.meters).length(0), Bars(ground.meters).length(0)
    shifts = [ZERO]
    if ground.adds_a_bar or 0 < landmarks.first < grounds_bar:
        shifts.append(grounds_bar)
    if 0 < first < own_bar and not ground.adds_a_bar:
        shifts.append(-own_bar)
    words = {shift: landmarks.words_shared(notes, shift) for shift in shifts}
    best = max(shifts, key=words.__getitem__)
    worded = sum(note.lyric not in _NO_WORD for note in notes)
    if 3 * words[best] > worded:
        return best if words[best] > 2 * words[ZERO] else ZERO
    if not ground.adds_a_bar:
        return ZERO
    # With no words to go by, the rhythm decides, and then whether it sings ahead of the pickup.
    here, later = (landmarks.spans_shared(notes, shift) for shift in (ZERO, grounds_bar))
    if abs(later - here) > max(here, later) / 4:
        return grounds_bar if later > here else ZERO
    return grounds_bar if first < min(landmarks.first, grounds_bar / 2) else ZERO


def _on_pickup(shift: Fraction, ground: Ground) -> str:
    if shift > 0:
        return f"It starts a bar later than in the file, as {ground.name} has a bar for its pickup."
    return f"Its first bar is a pickup, and leads into the first bar of {ground.name}."


def _first_drift(music: ImportedMusic, tempos: Sequence[Tempo], shift: Fraction) -> Fraction | None:
    """The file's first beat with another tempo than these, if that ever parts their notes."""
    if not tempos:
        return None
    own, other = Clock(music.tempos), Clock(tempos)
    end = max(note.end for note in notes_of(music.parts))
    changes = {*(each.beat for each in music.tempos), *(each.beat - shift for each in tempos)}
    beats = sorted({ZERO, end, *(beat for beat in changes if 0 < beat < end)})
    start = other.seconds(shift)
    errors = [abs(other.beat_at(start + own.seconds(at)) - float(at + shift)) for at in beats]
    if max(errors) <= _ROUNDING:
        return None
    gaps = [abs(_bpm_at(music.tempos, at) - _bpm_at(tempos, at + shift)) for at in beats]
    return next(beat for beat, gap in zip(beats, gaps, strict=True) if gap >= min(max(gaps), 0.5))


def _bpm_at(tempos: Sequence[Tempo], beat: Fraction) -> float:
    return tempos[index_at(tempos, beat, lambda tempo: tempo.beat)].bpm


def _on_tempos(music: ImportedMusic, ground: Ground, beat: Fraction, shift: Fraction) -> str:
    own, other = _bpm_at(music.tempos, beat), _bpm_at(ground.tempos, beat + shift)
    bar = Bars(music.meters).at(beat) + 1
    return f"In its bar {bar} the tempo is {own:g}, where {ground.name} has {other:g}."


def _by_time(music: ImportedMusic, ground: Ground, start: Fraction) -> list[ImportedTrack]:
    own, other = Clock(music.tempos), Clock(ground.played_tempos or ground.tempos)
    lead = other.seconds(start)

    def beat_of(beat: Fraction) -> Fraction:
        exact = other.beat_at(lead + own.seconds(beat))
        on_grid = _on_grid(exact)
        return Fraction(round(exact * 960), 960) if on_grid is None else on_grid

    parts = [moved(part, beat_of) for part in music.parts]
    return [part._replace(is_notated=False) for part in parts]


def _on_grid(beat: float) -> Fraction | None:
    near = (Fraction(round(beat * steps), steps) for steps in _STEPS_A_BEAT)
    return next((each for each in near if abs(each - beat) <= _ROUNDING / 2), None)


def _is_plain(notes: Sequence[PlayedNote]) -> bool:
    plain = sum(_on_grid(float(note.onset)) is not None for note in notes)
    return plain >= _NEARLY_ALL * len(notes)


def _keeps_its_times(
    by_beat: Sequence[PlayedNote], by_time: Sequence[PlayedNote], landmarks: _Landmarks
) -> bool:
    """Whether notes are better laid by time: they meet the ground's, or have no beats to lose."""
    on_beats, on_times = (landmarks.words_shared(notes) for notes in (by_beat, by_time))
    if max(on_beats, on_times) > len(by_beat) / 4 and on_beats != on_times:
        return on_times > on_beats
    if _is_plain(by_beat) != _is_plain(by_time):
        return _is_plain(by_time)
    return landmarks.onsets_shared(by_time) >= landmarks.onsets_shared(by_beat)


def _on_meters(music: ImportedMusic, ground: Ground, shift: Fraction) -> list[str]:
    """A remark on the first bar whose meter is not the ground's, if there is one."""
    own, other = Bars(music.meters), Bars(ground.meters)
    for bar in range(own.needed(max(note.end for note in notes_of(music.parts)))):
        there = other.meter(other.at(own.start(bar) + shift))
        if own.meter(bar) != there:
            return [
                f"Its bar {bar + 1} is in {own.meter(bar)}, where {ground.name} has {there}. "
                "Its notes are barred as that is."
            ]
    return []
