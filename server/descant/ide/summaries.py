"""A few plain words on a key, a singer or a section, shared by several features."""

from collections.abc import Sequence
from operator import attrgetter

from descant.ide.markdown import facts
from descant.language.analysis import Analysis
from descant.language.sections import AnalysedSection
from descant.score.model import Note
from descant.score.pitch import Key, pitch_name
from descant.score.spelling import on_fifths
from descant.singers.catalogue import Singer
from descant.source.wording import count, minutes


def scale_of(key: Key) -> str:
    return " ".join(key.degree(step).name for step in range(7))


def singer_summary(singer: Singer) -> str:
    if singer.range is None:
        return "not in the catalogue"
    only = "" if singer.sings("") else " only"
    return facts(singer.language.title() + only, "–".join(map(pitch_name, singer.range)))


def compass(notes: Sequence[Note], key: Key) -> str:
    pitches = set(map(attrgetter("pitch"), notes))
    ends = dict.fromkeys((min(pitches), max(pitches)))
    return "–".join(str(on_fifths(midi, key)) for midi in ends)


def section_length(song: Analysis, section: AnalysedSection) -> str:
    """Such as `8 bars ×2 · 40 s`."""
    if not section.playings:
        return "empty"
    first, last = section.playings[0], section.playings[-1]
    times = f" ×{len(section.playings)}" if len(section.playings) > 1 else ""
    seconds = song.clock.seconds(last.end) - song.clock.seconds(first.start)
    return facts(
        count(first.bars, "bar") + times,
        f"{round(seconds)} s" if seconds < 59.5 else minutes(seconds),
    )


def song_length(song: Analysis) -> str:
    if not song.score.sections:
        return "empty"
    last = song.score.sections[-1]
    return facts(count(last.first_bar + last.bars, "bar"), minutes(song.clock.seconds(last.end)))
