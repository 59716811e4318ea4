"""The lines that an excerpt sings, within a preview's limits. It needs no NumPy to find them."""

from descant.actions.previewing import Excerpt
from descant.guide.lines import Line, lines_of
from descant.score.model import Score, Voice
from descant.source.diagnostics import DescantError

MAX_MINUTES = 30
# All the voices together.
MAX_SUNG_MINUTES = 120
MAX_NOTES = 50_000
MAX_BARS = 20_000
# An engine speaks about a hundred a second, and a line that comes again only once.
MAX_LETTERS = 10_000


def sung_lines(score: Score, excerpt: Excerpt) -> list[tuple[Line, Voice]]:
    """In order of their start."""
    start, end, voices = excerpt
    clock, bars = score.clock(), score.bars()
    seconds = clock.seconds
    _refuse_past(MAX_MINUTES, (seconds(end) - seconds(start)) / 60, "minutes")
    _refuse_past(MAX_BARS, bars.at(end) - bars.at(start), "bars")
    voices = [voice for voice in voices if not voice.mute]
    heard = [n for voice in voices for n in voice.notes if n.onset < end and n.end > start]
    _refuse_past(MAX_NOTES, len(heard), "notes")
    sung = sum(seconds(note.end) - seconds(note.onset) for note in heard)
    _refuse_past(MAX_SUNG_MINUTES, sung / 60, "minutes of singing in all its voices")
    lines = [
        (line, voice)
        for voice in voices
        for line in lines_of(voice, clock, seconds(start), seconds(end))
    ]
    texts = {tuple(word.text for word in line.words) for line, _ in lines}
    letters = sum(len(word) for text in texts for word in text)
    _refuse_past(MAX_LETTERS, letters, "letters of lyrics, not counting repeated lines")
    return sorted(lines, key=lambda each: each[0].start)


def _refuse_past(limit: int, amount: float, unit: str) -> None:
    if amount > limit:
        raise DescantError(
            f"this is more than {limit:,} {unit}, the limit for a preview."
            " Choose a section or some bars"
        )
