"""Says where something sounds, in the bars and beats of its section."""

from descant.ide.wording import (
    escaped,
)
from descant.language.analysis import Analysis
from descant.score.model import Section
from descant.score.swing import unswung
from descant.score.time import Fraction, number


def in_section(preposition: str, section: str) -> str:
    return f" {preposition} {escaped(f'[{section}]')}" if section else ""


def bar_and_beat(section: str, bar: int, into_bar: Fraction) -> str:
    """Say a place as a musician counts it, from 1: `beat 2.5`, or `beat 2 + 1/3`."""
    beat = number(into_bar + 1)
    if "/" in beat:
        beat = f"{int(into_bar) + 1} + {into_bar % 1}"
    if bar < 0:
        return f"Pickup{in_section('to', section)}, beat {beat}"
    return f"Bar {bar + 1}{in_section('of', section)}, beat {beat}"


def place_in_song(analysis: Analysis, beat: Fraction, playing: Section | None = None) -> str:
    """Say a beat of the song as its section counts it. A pickup's section must be given."""
    score = analysis.score
    playing = playing or score.sections[score.section_number_at(beat)]
    written = unswung(beat, playing.swing, analysis.bars)
    bar = analysis.bars.at(written)
    return bar_and_beat(playing.name, bar - playing.first_bar, written - analysis.bars.start(bar))


def within_a_sentence(place: str) -> str:
    return place[0].lower() + place[1:]
