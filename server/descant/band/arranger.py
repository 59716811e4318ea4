"""Arranges a score's chords and sections for the five players of a band."""

from typing import NamedTuple

from descant.band.bass import bass_notes
from descant.band.comping import chord_notes, tune_notes
from descant.band.drums import drum_notes
from descant.band.humanizing import humanized
from descant.band.plan import plan_bars
from descant.band.strokes import chord_spans
from descant.band.styles import Lineup
from descant.score.arrangement import BASSES, GUITARS, Arrangement, BandPart
from descant.score.model import Score
from descant.source.diagnostics import DescantError

MAX_MINUTES = 30
MAX_BEATS = 8_000
MAX_CHORDS = 8_000

# The last chord rings over the last bar line.
_LAST_RING_SECONDS = 1.7


class _Seat(NamedTuple):
    """A player's place in the mix."""

    level: float
    pan: float
    reverb: float
    voice_cut: float
    # A factor on the style's looseness.
    looseness: float


_SEATS = {
    "Drums": _Seat(0, 0, 0.14, 0, 0.7),
    "Bass": _Seat(0, 0, 0, 0, 0.8),
    "Chords": _Seat(0, -0.2, 0.22, 3, 1.2),
    "Layer": _Seat(-4.5, 0.3, 0.4, 4, 1.2),
    "Tune": _Seat(-2, 0.15, 0.4, 0, 1.2),
}


def arrange(score: Score, lineup: Lineup) -> Arrangement:
    """Write out every player's part, with its place in the mix.

    The result depends on which bars are sung, but not on their words or pitches, and never on
    chance. Raises DescantError for a song that is too long.
    """
    if not score.sections:
        return Arrangement((), score.tempos, 0)
    _refuse_if_too_long(score)
    style, kit, tuning, preset = lineup
    bars, chart = plan_bars(score, style), chord_spans(score.chords)
    end = bars[-1].end
    players = {
        "Drums": (kit.drums, drum_notes(bars, chart, kit.drums)),
        "Bass": (kit.bass, bass_notes(bars, chart, tuning.lowest_bass)),
        "Chords": (kit.chords, chord_notes(bars, chart, "chords", kit.chords, tuning)),
        "Layer": (kit.layer, chord_notes(bars, chart, "layer", kit.layer, tuning)),
        "Tune": (kit.lead, tune_notes(bars, chart, sum(map(ord, style.name)))),
    }
    parts = []
    for name, (instrument, notes) in players.items():
        seat = _SEATS[name]
        if bars[-1].is_ending and name != "Drums":
            ringing = end + _LAST_RING_SECONDS * score.tempos[-1].bpm / 60
            notes = [note._replace(end=ringing) if note.end > end - 0.1 else note for note in notes]
        looseness = style.looseness * seat.looseness
        events = humanized(notes, bars, score.tempos, looseness, f"{style.name} {name}")
        level = seat.level + {"Drums": preset.drums, "Bass": preset.bass}.get(name, 0)
        tone = preset.tone - (tuning.slack if instrument in BASSES | GUITARS else 0)
        reverb = min(seat.reverb * preset.reverb, 1)
        if events:
            parts.append(
                BandPart(name, instrument, events, level, seat.pan, reverb, tone, seat.voice_cut)
            )
    return Arrangement(parts, score.tempos, end, preset.room)


def _refuse_if_too_long(score: Score) -> None:
    end = score.sections[-1].end
    for amount, limit, unit in (
        (score.clock().seconds(end) / 60, MAX_MINUTES, "minutes"),
        (float(end), MAX_BEATS, "beats"),
        (len(score.chords), MAX_CHORDS, "chords"),
    ):
        if amount > limit:
            raise DescantError(
                f"the song has more than {limit:,} {unit}, the limit for a band."
                " Build it with --no-band, or without `style:`"
            )
