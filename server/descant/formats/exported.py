"""What the writers share: their result, times in ticks, and the account of what is left out."""

from collections.abc import Collection, Container, Iterator, Sequence
from typing import NamedTuple

from descant.score.model import Note, Score, Voice
from descant.score.options import NOTE_OPTIONS, NoteOptions
from descant.score.parameters import PARAMETERS
from descant.score.time import Fraction
from descant.source.wording import listed

TICKS_A_BEAT = 480


class Exported(NamedTuple):
    data: bytes
    # Sentences on what the song holds and the file does not.
    remarks: list[str]


def ticks(beat: Fraction | float) -> int:
    return round(beat * TICKS_A_BEAT)


def in_ticks(voice: Voice, shortest: int) -> Iterator[tuple[int, int, Note]]:
    """Yield each note after its start and end. One that is too short pushes the next along."""
    end = 0
    for note in voice.notes:
        start = max(ticks(note.onset), end)
        end = max(ticks(note.end), start + shortest)
        yield start, end, note


def curve_of(parameter: str) -> str:
    return f"the {parameter} curve"


def not_carried(score: Score, holder: str, carried: Container[str] = ()) -> list[str]:
    """Say which of the song's features a format leaves out, given those that it carries.

    A format that has a parameter's curve names it in `carried` as `curve_of` does.
    """
    voices = score.voices
    options = {note.options for voice in voices for note in voice.notes}
    used = {
        "chords": any(change.chord for change in score.chords),
        "the band": score.band.style is not None,
        "recordings": bool(score.audio),
        "singers": any(voice.singer for voice in voices),
        "vocal modes": any(voice.modes for voice in voices),
        "the mix": any(voice.gain or voice.pan or voice.mute for voice in voices),
        **dict.fromkeys(_lost_parameters(voices, options, carried), True),
        "dynamics": any(voice.dynamics for voice in voices),
        "delays": any(each.delay for each in options),
    }
    for name, rule in NOTE_OPTIONS.items():
        if any(rule.has_effect(getattr(each, name)) for each in options):
            used[rule.feature or name] = True
    lost = [name for name, is_used in used.items() if is_used and name not in carried]
    return [f"{holder} leaves out {listed(lost)}."] if lost else []


def _lost_parameters(
    voices: Sequence[Voice], options: Collection[NoteOptions], carried: Container[str]
) -> Iterator[str]:
    """Name the written curves, and the notes' and voices' levels, that a format lacks."""
    curves = {name for voice in voices for name in voice.drawn_parameters}
    levels = {name for each in options for name, _ in each.levels or ()}
    levels.update(name for voice in voices for name in voice.levels)
    lacking = [name for name in PARAMETERS if curve_of(name) not in carried]
    if lacking == list(PARAMETERS) and curves:
        yield "curves"
        curves = set()
    yield from (curve_of(name) for name in lacking if name in curves)
    yield from (f"{name} levels" for name in lacking if name in levels)
    if (curves | levels).difference(PARAMETERS):
        yield "vocal modes"


# What a format carries with `performed`, if it has tempos and curves of pitch and loudness.
PERFORMED = frozenset(
    {curve_of("pitch"), curve_of("loudness"), "dynamics", "delays"}
    | {NOTE_OPTIONS[name].feature for name in ("scoop", "slide", "accent", "breath", "fermata")}
)
