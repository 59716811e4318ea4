"""A score as an OpenUtau project."""

from collections.abc import Iterator
from typing import Any

import yaml

from descant.formats.exported import TICKS_A_BEAT, Exported, in_ticks, not_carried, ticks
from descant.score.model import HOLD_VOWEL, Score, Voice
from descant.source.text import encodable
from descant.source.wording import count

# OpenUtau lengthens a shorter note, which would then overlap the next.
_SHORTEST_NOTE = 10
_VERSION = "0.6"
_PHONEMIZER = "OpenUtau.Core.DefaultPhonemizer"
_NO_VIBRATO = {"length": 0, "period": 175, "depth": 25, "in": 10, "out": 10, "shift": 0, "drift": 0}


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


class _QuotedText(str):
    """Text that is always quoted, since versions of YAML differ on what `no` and `1e3` are."""


_Dumper.add_representer(
    _QuotedText,
    lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), '"'),
)


def ustx_of(score: Score) -> Exported:
    meter = score.first_meter
    parts = [_part(number, voice) for number, voice in enumerate(score.voices)]
    project = {
        "name": _text(score.title),
        "comment": "",
        "output_dir": "Vocal",
        "cache_dir": "UCache",
        "ustx_version": _VERSION,
        "resolution": TICKS_A_BEAT,
        "bpm": score.tempos[0].bpm,
        "beat_per_bar": meter.numerator,
        "beat_unit": meter.denominator,
        "expressions": {},
        "time_signatures": [
            {"bar_position": bar, "beat_per_bar": numerator, "beat_unit": denominator}
            for bar, (numerator, denominator) in score.meters
        ],
        "tempos": [{"position": ticks(beat), "bpm": bpm} for beat, bpm in score.tempos],
        "tracks": [_track(voice) for voice in score.voices],
        "voice_parts": [part for part in parts if part["notes"]],
        "wave_parts": [],
    }
    text = yaml.dump(project, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1 << 20)
    remarks = not_carried(score, "The OpenUtau project", {"the mix"})
    moved = sum(
        (start, end) != (ticks(note.onset), ticks(note.end))
        for voice in score.voices
        for start, end, note in in_ticks(voice, _SHORTEST_NOTE)
    )
    if moved:
        remarks.append(
            f"OpenUtau's shortest note is 1/48 of a beat, which moves {count(moved, 'note')}."
        )
    return Exported(
        text.encode(), [*remarks, "Choose each track's singer and phonemizer in OpenUtau."]
    )


def _text(text: str) -> _QuotedText:
    return _QuotedText(encodable(text))


def _track(voice: Voice) -> dict[str, Any]:
    return {
        "phonemizer": _PHONEMIZER,
        "renderer_settings": {},
        "track_name": _text(voice.track),
        "mute": voice.mute,
        "solo": False,
        "volume": voice.gain,
        "pan": round(100 * voice.pan),
    }


def _part(number: int, voice: Voice) -> dict[str, Any]:
    return {
        "name": _text(voice.track),
        "comment": "",
        "track_no": number,
        "position": 0,
        "notes": list(_notes(voice)),
        "curves": [],
    }


def _notes(voice: Voice) -> Iterator[dict[str, Any]]:
    glide = [{"x": x, "y": 0, "shape": "io"} for x in (-40, 40)]
    for start, end, note in in_ticks(voice, _SHORTEST_NOTE):
        yield {
            "position": start,
            "duration": end - start,
            "tone": note.pitch,
            "lyric": _text("+~" if note.lyric == HOLD_VOWEL else note.lyric),
            "pitch": {"data": glide, "snap_first": True},
            "vibrato": _NO_VIBRATO,
            "phoneme_expressions": [],
            "phoneme_overrides": [],
        }
