"""A whole performance as a song's text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from descant.notate import header
from descant.notate.chart import chart_of, tidy_chords
from descant.notate.conductor import meters_in, writable_meters, writable_tempos
from descant.notate.copies import Block
from descant.notate.form import section_starts
from descant.notate.keys import find_key, weights_of
from descant.notate.lines import Passage
from descant.notate.phrases import Phrasing
from descant.notate.proof import Unwritable, proven
from descant.notate.rows import rows_text, setting
from descant.notate.sections import SectionWriter, heard_in
from descant.notate.values import exact_number, short_float
from descant.notate.voices import TextVoice, voices_of
from descant.score.imported import ImportedMusic, ImportedTrack
from descant.score.pitch import Key
from descant.score.time import ONE, Bars, Clock, Fraction, Meter, Tempo
from descant.source import limits


class NotatedVoice(NamedTuple):
    # Several voices have one part where its notes overlap.
    part: ImportedTrack
    # The origin of each of the voice's compiled notes, in order.
    origins: Sequence[Any]


class Notated(NamedTuple):
    text: str
    # By name, in the order of the `voice` lines.
    voices: Mapping[str, NotatedVoice]
    # The performance's own, and then what the text could not hold.
    remarks: Sequence[str]
    # The origin of each `audio:` line, in order.
    audio: Sequence[Any] = ()


def notate(performance: ImportedMusic, *, exact: bool = False) -> Notated:
    """The text is read back before it is returned, and any difference raises DescantError.

    `exact` keeps each note's blicks and tuning. Otherwise the rhythm is the readable one.
    """
    remarks = list(performance.remarks)
    bars = writable_meters(performance.meters, remarks)
    tempos = writable_tempos(performance.tempos, remarks)
    voices = voices_of(performance.parts, bars, exact, remarks)
    blocks = _blocks(performance, voices, bars)
    key = performance.key or _key(blocks, voices)
    unit = _unit(bars, blocks[-1].stop)
    if _is_lead_in(blocks, tempos, bars) and all(mark.bar for mark in performance.sections):
        del blocks[0]

    rows = header.title_rows(performance.title)
    rows += [setting("key", key.symbol), setting("tempo", short_float(tempos[0].bpm))]
    rows += [setting("meter", bars.meter(0))] * (bars.meter(0) != Meter(4, 4))
    rows += [setting("unit", exact_number(unit))] * (unit != ONE)
    rows += [header.voice_row(voice, remarks) for voice in voices]
    audio = [(row, each) for each in performance.audio if (row := header.audio_row(each, remarks))]
    rows += [row for row, _ in audio]
    rows += header.ignore_rows(voices, len(audio), Clock(tempos), remarks)

    marks = {max(mark.bar, 0): mark for mark in performance.sections}
    writer = SectionWriter(bars, tempos, key, unit, marks, performance.key is not None)
    text = "\n".join([rows_text(rows), *writer.write(blocks)])
    return Notated(
        proven(text, voices, tempos, bars, exact),
        {v.name: NotatedVoice(v.part, [note.played.origin for note in v.notes]) for v in voices},
        list(dict.fromkeys(remarks)),
        [each.origin for _, each in audio],
    )


def _blocks(performance: ImportedMusic, voices: Sequence[TextVoice], bars: Bars) -> list[Block]:
    chords = tidy_chords(performance.chords)
    last_beat, last_chord = chords[-1]
    total = max(
        bars.changes[-1][0] + 1,
        bars.at(last_beat) + 1 if last_chord else bars.needed(last_beat),
        *(bars.needed(voice.notes[-1].end) for voice in voices if voice.notes),
        *(mark.bar + 1 for mark in performance.sections),
    )
    if total > limits.MAX_BARS:
        raise Unwritable(f"it lasts more than {limits.MAX_BARS:,} bars, the limit")
    if len(voices) > limits.MAX_VOICES:
        raise Unwritable(f"it needs more than {limits.MAX_VOICES} voices, the limit")
    phrasings = [Phrasing(voice, bars) for voice in voices if voice.notes]
    blocks = []
    for first, stop in pairwise(section_starts(performance, phrasings, bars, total)):
        passages = [Passage(phrasing, bars, first, stop) for phrasing in phrasings]
        singing = {passage.voice.name: passage for passage in passages if passage}
        chart = chart_of(chords, bars, first, stop)
        blocks.append(Block(first, stop, singing, meters_in(bars, first, stop), chart))
    return blocks


def _key(blocks: Sequence[Block], voices: Sequence[TextVoice]) -> Key:
    tune = max((voice.notes for voice in voices), key=len, default=())
    return find_key(weights_of(heard_in(blocks)), tune[-1].pitch if tune else None)


def _unit(bars: Bars, total: int) -> Fraction:
    """An eighth note, in a song that is mostly counted in them."""
    meter, _ = Counter(bars.meter(bar) for bar in range(total)).most_common(1)[0]
    return Fraction(1, 2) if meter.denominator >= 8 else ONE


def _is_lead_in(blocks: Sequence[Block], tempos: Sequence[Tempo], bars: Bars) -> bool:
    """Whether the first section is just the bar that the next one's pickup adds by itself."""
    first = blocks[0]
    if len(blocks) == 1 or first.stop != 1 or first.passages or first.chart:
        return False
    downbeat = bars.start(1)
    picks_up = any(passage.own[0].onset < downbeat for passage in blocks[1].passages.values())
    is_steady = len(tempos) == 1 or tempos[1].beat > downbeat
    return picks_up and is_steady and bars.meter(0) == bars.meter(1)
