"""Where a gesture takes notes from and puts them."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.ide.gestures import kinds
from descant.ide.gestures.ids import written_beats
from descant.ide.gestures.kinds import Gesture
from descant.ide.gestures.typed_lyrics import syllables_typed
from descant.language.analysis import Analysis
from descant.language.notes import VoiceNote
from descant.language.parse.plain_text import name_key
from descant.language.parse.vocabulary import READY_VOICES
from descant.score.model import Note, Voice
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import Span
from descant.source.wording import quoted

# In beats: a 256th note.
_SHORTEST = Fraction(1, 64)


class Reach(NamedTuple):
    """The beats of one voice that a gesture touches, and how many notes after those."""

    voice: Voice
    start: Fraction
    end: Fraction
    further: int = 0


def reaches_of(
    analysis: Analysis, gesture: Gesture, notes: Sequence[VoiceNote]
) -> tuple[list[Reach], list[Reach]]:
    """All that a gesture touches, and the places where it may need bars. Raises DescantError."""
    if isinstance(gesture, kinds.Add):
        place = _place_of_new_note(analysis, gesture)
        return [place], [place]
    further = _notes_beyond(gesture)
    origins = [Reach(voice, note.onset, note.end, further) for voice, note in notes]
    places = [_place_after(analysis, gesture, each) for each in notes]
    pairs = zip(notes, places, strict=True)
    return (
        _merged([*origins, *(place for place in places if place.start < place.end)]),
        [place for at, place in pairs if _needs_room(analysis, at.note, place)],
    )


def _place_of_new_note(analysis: Analysis, gesture: kinds.Add) -> Reach:
    end = gesture.onset + gesture.length
    _check(analysis, gesture.onset, end, gesture.pitch)
    if gesture.length < _SHORTEST:
        raise DescantError("that note is too short to write")
    return Reach(voice_named(analysis, gesture.voice), gesture.onset, end)


def _place_after(analysis: Analysis, gesture: Gesture, chosen: VoiceNote) -> Reach:
    """Where a note lies after a gesture. Raises DescantError if that is outside any song."""
    (onset, end), pitch = written_beats(analysis, chosen.note), chosen.note.pitch
    match gesture:
        case kinds.Move(_, beats, semitones):
            onset, end, pitch = onset + beats, end + beats, pitch + semitones
        case kinds.Resize(_, "start", beats):
            onset += beats
        case kinds.Resize(_, _, beats):
            end += beats
    _check(analysis, onset, end, pitch)
    return Reach(chosen.voice, onset, end)


def _notes_beyond(gesture: Gesture) -> int:
    """How many notes after a selected one a gesture may join or give words."""
    if isinstance(gesture, kinds.Lyric):
        return max(len(syllables_typed(gesture.text)) - 1, 0)
    return 1 if isinstance(gesture, kinds.Join) else 0


def _merged(reaches: Sequence[Reach]) -> list[Reach]:
    """One reach for each stretch of a voice, however many notes are selected in it."""
    merged: list[Reach] = []
    for reach in sorted(reaches, key=lambda each: (each.voice.name, each.start)):
        if merged and merged[-1].voice is reach.voice and reach.start <= merged[-1].end:
            end, further = max(merged[-1].end, reach.end), max(merged[-1].further, reach.further)
            merged[-1] = merged[-1]._replace(end=end, further=further)
        else:
            merged.append(reach)
    return merged


def _needs_room(analysis: Analysis, note: Note, place: Reach) -> bool:
    """Whether a note goes later, or so much earlier that it is no pickup of its own section."""
    section, bars = analysis.score.section_of(note), analysis.bars
    is_far = section is not None and bars.at(place.start) < section.first_bar - 1
    return is_far or place.end > written_beats(analysis, note)[1]


def _check(analysis: Analysis, onset: Fraction, end: Fraction, pitch: int) -> None:
    if onset < 0:
        raise DescantError("a note can't start before the song does")
    if end > analysis.bars.start(limits.MAX_BARS):
        raise DescantError(f"a song has at most {limits.MAX_BARS:,} bars")
    if not 0 <= pitch <= 127:
        raise DescantError("a note must lie between C-1 and G9")


def voice_named(analysis: Analysis, name: str) -> Voice:
    for voice in analysis.score.voices:
        if name_key(voice.name) == name_key(name):
            return voice
    if name_key(name) not in READY_VOICES:
        raise DescantError(f"the song has no voice {quoted(name)}. Add a `voice` line for it")
    return Voice(name_key(name), name, "english", (), {}, {}, Span(0, 0))
