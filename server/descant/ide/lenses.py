"""What stands above the song and above each heading."""

from typing import Literal, NamedTuple

from descant.ide.markdown import facts
from descant.ide.summaries import section_length, song_length
from descant.language.analysis import Analysis
from descant.language.sections import AnalysedSection
from descant.source.text import Span
from descant.source.wording import minutes


class Lens(NamedTuple):
    span: Span
    title: str
    # None for one that only informs.
    action: Literal["build", "open", "play", "play section", "stop"] | None = None


def lenses(song: Analysis) -> list[Lens]:
    if not song.lines:
        return []
    top = Span(0, 0)
    found = [Lens(top, "Build", "build"), Lens(top, "Open in Synthesizer V", "open")]
    if song.score.sections:
        found += (Lens(top, "Play song", "play"), Lens(top, "Stop", "stop"))
        found.append(Lens(top, f"Song: {song_length(song)}"))
    for section in song.sections[1:]:
        if section.playings:
            heading = section.written.span
            found += (Lens(heading, "Play", "play section"), Lens(heading, _summary(song, section)))
    return found


def _summary(song: Analysis, section: AnalysedSection) -> str:
    first = section.playings[0]
    start = f"starts at {minutes(song.clock.seconds(first.start))}, in bar {first.first_bar + 1}"
    return facts(section_length(song, section), start)
