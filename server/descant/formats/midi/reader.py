"""Reads a MIDI or karaoke file: which lanes are sung, and to which words."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from descant.formats.importing.assembly import SequencedTrack, assemble, check_size
from descant.formats.importing.input_file import ImportReport, InputFile, numbered
from descant.formats.importing.source_words import running_words
from descant.formats.importing.text_pieces import decoded, lyric_codec, name_text
from descant.formats.midi.events import MidiEvents, read_events
from descant.formats.midi.lanes import (
    Lane,
    fit,
    lanes_of,
    legato,
    likely_voices,
    moves_with,
    named_voices,
    top_line,
)
from descant.formats.midi.syllables import (
    TimedSyllable,
    is_karaoke,
    karaoke_title,
    lyric_events,
    syllables_of,
)
from descant.formats.midi.underlay import NEAR, share_near, underlay
from descant.formats.vocaloid import is_vsq, read_vsq
from descant.score.imported import ImportedMusic
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import count, quoted

# Shares of the syllables that fall on a lane's notes.
_ITS_OWN = 0.5
_CONVINCING = 0.75
_FEWEST_FOR_A_SECOND_SINGER = 8


class _LaneWords(NamedTuple):
    syllables: list[TimedSyllable]
    are_borrowed: bool = False


def read(file: InputFile) -> ImportedMusic:
    """Read a MIDI or karaoke file, or hand a VOCALOID 1 or 2 sequence on to its own reader."""
    report = file.report
    midi = read_events(file.data)
    if is_vsq(midi):
        return read_vsq(midi, file)
    for beat in midi.short_bars:
        report.at_beat("Cut short by a change of meter", "", beat, noun="bar")
    codec, sources = _sources(midi, file)
    lanes = lanes_of(midi.tracks, codec)
    if not lanes:
        raise DescantError("the file has no notes to sing")
    if max(len(lanes), len(sources)) > limits.MAX_VOICES:
        raise DescantError(f"the file has more than {limits.MAX_VOICES} tracks, the limit")
    check_size(sum(len(lane.notes) for lane in lanes) + sum(map(len, sources.values())))

    names = [lane.name for lane in lanes]
    words = _singers(lanes, sources, report, file.chosen_tracks(names))
    if others := [at for at in range(len(lanes)) if at not in words]:
        why = ""
        if not file.tracks:
            why = ", which the lyrics fit" if sources else ", as a guess"
        report.say(
            f"Taken as sung: {numbered(names, sorted(words))}{why}. "
            f"Left out, unless --track names them: {numbered(names, others)}."
        )
        if sources and not file.tracks:
            _point_out_other_voices(lanes, sorted(words), others, report)
    sung = [_sung(lanes[at], words[at], report) for at in sorted(words)]
    markers = [(beat, name_text(text, codec)) for beat, text in midi.markers]
    title = name_text(karaoke_title(midi.tracks), codec)
    return assemble(file._replace(tracks=()), sung, midi.timing._replace(markers=markers), title)


def _point_out_other_voices(
    lanes: Sequence[Lane], sung: list[int], others: list[int], report: ImportReport
) -> None:
    """Report the lanes that may be sung too.

    They are not taken unasked: borrowed words are wrong wherever parts answer each other.
    """
    voices = [at for at in named_voices(lanes) if at in others] or [
        at for at in others if moves_with(lanes[at], lanes[sung[0]])
    ]
    if voices:
        names = numbered([lane.name for lane in lanes], voices)
        options = " ".join(f"--track {at + 1}" for at in sorted(sung + voices))
        report.say(
            f"{names} may be sung too, with no lyrics in the file. To borrow the words wherever "
            f"notes start together, import with `{options}`."
        )


def _sources(midi: MidiEvents, file: InputFile) -> tuple[str, dict[int, list[TimedSyllable]]]:
    """Return the lyrics' codec, and the syllables of each track that has some."""
    karaoke = is_karaoke(midi.tracks)
    events = [lyric_events(track, karaoke) for track in midi.tracks]
    pieces = [text for own in events for _, text in own]
    is_tagged = any(text.upper().startswith(b"{@JP}") or b":JP" in text for text in pieces)
    codec = lyric_codec(file, pieces, "cp932" if is_tagged else None)
    sources = {}
    for index, own in enumerate(events):
        texts = decoded([text for _, text in own], codec)
        timed = [(beat, text) for (beat, _), text in zip(own, texts, strict=True)]
        if syllables := syllables_of(timed):
            sources[index] = syllables
            file.report.source.append(running_words(timed))
    return codec, sources


def _times(syllables: Sequence[TimedSyllable]) -> list[float]:
    return [float(each.beat) for each in syllables]


def _singers(
    lanes: Sequence[Lane],
    sources: dict[int, list[TimedSyllable]],
    report: ImportReport,
    asked: list[int],
) -> dict[int, _LaneWords]:
    """Decide which lanes are sung, and return the words of each."""
    words: dict[int, _LaneWords] = {}
    with_notes = {lane.track for lane in lanes}
    # A track's own words come before those of a track that has only words.
    for track in sorted(sources, key=lambda at: (at not in with_notes, -len(sources[at]))):
        syllables = sources[track]
        at = _best_lane(lanes, syllables, track, asked)
        if at in words:
            words[at] = _merged(words[at].syllables, syllables, report)
            continue
        if not asked:
            syllables = _share_out(lanes, at, syllables, words)
        words[at] = _LaneWords(syllables)
    if not asked:
        return words or {at: _LaneWords([]) for at in likely_voices(lanes)}
    for at in asked:
        if at not in words:
            lent = [each.syllables for each in words.values() if not each.are_borrowed]
            nearest = max(lent, key=lambda each: fit(lanes[at], _times(each)).merit, default=[])
            words[at] = _LaneWords(nearest, are_borrowed=True)
    return {at: words[at] for at in asked}


def _best_lane(
    lanes: Sequence[Lane], syllables: Sequence[TimedSyllable], track: int, asked: Sequence[int]
) -> int:
    """Return the lane that sings a track's words: its own if that fits, or else the best."""
    times = _times(syllables)
    own = [at for at, lane in enumerate(lanes) if lane.track == track]
    if len(own) == 1 and not lanes[own[0]].is_drums and fit(lanes[own[0]], times).share >= _ITS_OWN:
        return own[0]
    return max(asked or range(len(lanes)), key=lambda at: fit(lanes[at], times).merit)


def _merged(
    first: list[TimedSyllable], second: list[TimedSyllable], report: ImportReport
) -> _LaneWords:
    """Combine two tracks of words for one lane, which repeat each other or take turns."""
    times = _times(first)
    if share_near(_times(second), times) < 1 - _CONVINCING:
        return _LaneWords(sorted(first + second, key=lambda each: each.beat))
    if _letters(first) != _letters(second):
        opening = quoted(" ".join(each.text for each in second[:12]).replace("- ", ""))
        size = count(len(second), "syllable")
        report.say(f"A second set of lyrics for the same notes is left out: {size}, {opening}.")
    return _LaneWords(first)


def _letters(syllables: Sequence[TimedSyllable]) -> str:
    return "".join(char for each in syllables for char in each.text.lower() if char.isalnum())


def _share_out(
    lanes: Sequence[Lane], main: int, syllables: list[TimedSyllable], words: dict[int, _LaneWords]
) -> list[TimedSyllable]:
    """Hand other lanes the syllables that fall in the main one's rests, and return the others.

    That happens in a duet, or a tune that changes instrument. `words` gains those lanes.
    """
    lane = lanes[main]
    lag = fit(lane, _times(syllables)).lag
    onsets = [float(note.onset) for note in lane.notes]
    silent_from = [0.0, *accumulate((float(note.end) for note in lane.notes), max)]

    def is_in_a_rest(syllable: TimedSyllable) -> bool:
        time = float(syllable.beat) + lag + NEAR
        return silent_from[bisect_right(onsets, time)] < time

    while True:
        spare = list(filter(is_in_a_rest, syllables))
        free = [at for at in range(len(lanes)) if at != main and at not in words]
        if len(spare) < _FEWEST_FOR_A_SECOND_SINGER or not free:
            return syllables
        fits = {at: fit(lanes[at], _times(spare)) for at in free}
        best = max(fits, key=lambda at: fits[at].merit)
        if fits[best].merit < _CONVINCING + 0.15:
            return syllables
        theirs, delay = lanes[best].onsets, fits[best].lag
        # Its phrases may start or end while the main lane still sounds.
        taken = {
            each
            for each in syllables
            if share_near([float(each.beat)], theirs, delay)
            and not share_near([float(each.beat)], lane.onsets, lag)
        }
        if not taken:
            return syllables
        words[best] = _LaneWords([each for each in syllables if each in taken])
        syllables = [each for each in syllables if each not in taken]


def _sung(lane: Lane, words: _LaneWords, report: ImportReport) -> SequencedTrack:
    """Make one line of a lane's notes, with its words on them."""
    syllables, name = words.syllables, quoted(lane.name)
    if syllables:
        _, share, lag = fit(lane, _times(syllables))
        if words.are_borrowed:
            report.say(f"{name} takes another track's words, where their notes start together.")
        elif share < _CONVINCING:
            report.say(
                f"Only {share:.0%} of the syllables fall on a note of {name}, so check the words. "
                "The file may have no track with the tune."
            )
        if lag and not words.are_borrowed:
            how = f"{abs(lag):.2f} beats {'before' if lag > 0 else 'after'}"
            report.say(f"The lyrics come {how} the notes of {name}, and are moved onto them.")
            shift = Fraction(round(lag * 48), 48)
            syllables = [each._replace(beat=each.beat + shift) for each in syllables]
    line = top_line(lane.notes, _times(syllables), lane.name, report)
    line = underlay(line, syllables, lane.name, report, are_borrowed=words.are_borrowed)
    return SequencedTrack(lane.name, legato(line, lane.name, report), is_played=True, source=())
