"""Writes a score's singers as MIDI files, in the ways of the programs that make such files."""

import io
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import mido

from import_checks.expected import ExpectedNote, ExpectedVoice

_TICKS = 480
_PARTS = ("Soprano", "Alto", "Tenor", "Bass")

Event = tuple[float, mido.Message | mido.MetaMessage]
Track = list[Event]
Voices = Sequence[ExpectedVoice]


def midi_file(tracks: Sequence[Track]) -> bytes:
    file = mido.MidiFile(ticks_per_beat=_TICKS)
    for events in tracks:
        track, now = file.add_track(), 0
        for beat, message in sorted(
            events, key=lambda e: (round(e[0], 4), e[1].type != "note_off")
        ):
            track.append(message.copy(time=(tick := max(round(beat * _TICKS), 0)) - now))
            now = tick
    saved = io.BytesIO()
    file.save(file=saved)
    return saved.getvalue()


def _text(beat: float, text: str, kind: str = "lyrics") -> Event:
    return beat, mido.MetaMessage(kind, text=text.encode().decode("latin-1"))


def _played(name: str, notes: Sequence[ExpectedNote], channel: int, program: int = 0) -> Track:
    track: Track = [
        (0, mido.MetaMessage("track_name", name=name)),
        (0, mido.Message("program_change", channel=channel, program=program)),
    ]
    for note in notes:
        track.append((note.onset, mido.Message("note_on", channel=channel, note=note.pitch)))
        track.append((note.end, mido.Message("note_off", channel=channel, note=note.pitch)))
    return track


def _syllables(voice: ExpectedVoice) -> Iterator[tuple[ExpectedNote, bool, bool]]:
    """Yield each note with words, whether it starts a word, and whether a line."""
    before = None
    for note in voice.notes:
        if note.syllable:
            opens = before is None or not before.joins_next
            yield note, opens, opens and (before is None or note.onset - before.end >= 1)
            before = note


def _spaced(voice: ExpectedVoice, joint: str = "", end: str = " ") -> Track:
    return [
        _text(note.onset, note.syllable + (joint if note.joins_next else end))
        for note, *_ in _syllables(voice)
    ]


def _released(voice: ExpectedVoice, share: float) -> list[ExpectedNote]:
    """Let each note go early, as notation programs play it."""
    return [n._replace(end=n.end - min((n.end - n.onset) * (1 - share), 0.15)) for n in voice.notes]


def _piano(voices: Voices) -> list[Track]:
    """A right hand that doubles the tune over two more notes, and a left hand with a bass."""
    tune = voices[0].notes
    right = [
        note._replace(pitch=note.pitch - by)
        for note in tune
        for by in (0, 4, 7)[: 2 + note.pitch % 2]
    ]
    left = [note._replace(pitch=43 + note.pitch % 12) for note in tune]
    return [_played("Piano", right, 14), _played("", left, 14)]


def _band(voices: Voices) -> list[Track]:
    tune = voices[0].notes
    eighths = [ExpectedNote(at / 2, at / 2 + 0.4, 42) for at in range(2 * int(tune[-1].end))]
    arpeggio = [each._replace(pitch=60 + at % 3 * 4) for at, each in enumerate(eighths)]
    return [
        _played("", eighths, 9),
        _played("", eighths[::2], 12, 33),
        _played("", arpeggio, 13, 25),
        *_piano(voices),
    ]


def _notation(voices: Voices) -> list[Track]:
    """A space ends each word, as the MIDI Association recommends, beside a piano."""
    tracks = [
        _played("Voice", _released(v, 0.95), at, 52) + _spaced(v) for at, v in enumerate(voices)
    ]
    return tracks + _piano(voices)


def _hyphens(voices: Voices) -> list[Track]:
    return [_played("", _released(v, 0.9), at) + _spaced(v, "-", "") for at, v in enumerate(voices)]


def _words_apart(voices: Voices) -> list[Track]:
    return [t for at, v in enumerate(voices) for t in (_played("", v.notes, at), _spaced(v, "- "))]


def _karaoke(voices: Voices, lead: float = 0.0, tapped: float = 0.0) -> list[Track]:
    """Soft Karaoke's text events over a band, shown early or tapped in by hand."""
    off = random.Random(0).uniform
    words = [_text(0, "@KMIDI KARAOKE FILE", "text")]
    for note, opens, opens_line in _syllables(voices[0]):
        text = ("/" if opens_line else " " if opens else "") + note.syllable
        beat = max(note.onset - lead + off(-tapped, tapped), words[-1][0] + 1 / _TICKS)
        words.append(_text(beat, text, "text"))
    return [words, *_band(voices), _played("", _released(voices[0], 0.85), 3, 73)]


def _yamaha(voices: Voices) -> list[Track]:
    words = [_text(0, "$Lyrc:1:240:L1", "cue_marker"), _text(0, "<")]
    for (note, *_), (_, _, new_line) in pairwise([*_syllables(voices[0]), (None, True, True)]):
        end = "/" if new_line else "" if note.joins_next else "^"
        words.append(_text(note.onset, note.syllable + end))
    every = [_played("", voices[0].notes, 0, 65), *_band(voices)]
    return [words + [event for track in every for event in track]]


def _dashes(voices: Voices) -> list[Track]:
    return [_played("Melody", voices[0].notes, 3) + _spaced(voices[0], "-", " -"), *_band(voices)]


def _game(voices: Voices) -> list[Track]:
    notes = voices[0].notes
    starts = [note.onset for note, _, opens_line in _syllables(voices[0]) if opens_line]
    phrases = [ExpectedNote(a, b - 0.1, 105) for a, b in pairwise([*starts, notes[-1].end + 1])]
    slides = [
        _text(b.onset, "+") for a, b in pairwise(notes) if not b.syllable and a.end == b.onset
    ]
    words = _spaced(voices[0], "-", "") + slides
    return [_played("PART VOCALS", [*_released(voices[0], 0.85), *phrases], 0) + words]


def _choir(voices: Voices, names: Sequence[str] = _PARTS) -> list[Track]:
    """Only the first part has words."""
    tracks = [_played(names[at], voice.notes, at) for at, voice in enumerate(voices)]
    return [tracks[0] + _spaced(voices[0]), *tracks[1:]]


def _short_score(voices: Voices) -> list[Track]:
    upper, lower = (
        list({note[:3]: note for voice in pair for note in voice.notes}.values())
        for pair in (voices[:2], voices[2:])
    )
    return [_played("", upper, 0) + _spaced(voices[0]), _played("", lower, 1)]


# Each with how many voices it writes, if not all.
CONVENTIONS: dict[str, tuple[Callable[[Voices], list[Track]], int | None]] = {
    "notation": (_notation, None),
    "hyphens": (_hyphens, None),
    "words apart": (_words_apart, None),
    "karaoke": (_karaoke, 1),
    "karaoke, early": (lambda voices: _karaoke(voices, lead=0.25), 1),
    "karaoke, tapped": (lambda voices: _karaoke(voices, tapped=0.08), 1),
    "Yamaha XF": (_yamaha, 1),
    "dashes": (_dashes, 1),
    "Rock Band": (_game, 1),
    "choir": (_choir, 4),
    "unnamed choir": (lambda voices: _choir(voices, [""] * 4), 4),
    "short score": (_short_score, 4),
}
