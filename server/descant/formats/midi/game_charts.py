"""Reads the vocal tracks of Rock Band and its kin, which are full of the game's marks."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from descant.formats.importing.input_file import ImportReport
from descant.formats.midi.events import MidiTrack
from descant.formats.midi.lyric_events import TimedText

_VOCALS = re.compile(rb"PART VOCALS|(?:PART )?HARM[123]")
# Other notes mark phrases, percussion and the display's range.
_SUNG = range(36, 85)
_PHRASES = (105, 106)


def is_chart(track: MidiTrack) -> bool:
    return bool(_VOCALS.fullmatch(track.name.strip()))


def is_second_lead(track: MidiTrack, tracks: Sequence[MidiTrack]) -> bool:
    """Tell whether a chart is the first of the harmonies, which is the solo part over again."""
    has_solo = any(each.name.strip() == b"PART VOCALS" and each.notes for each in tracks)
    return has_solo and track.name.strip().endswith(b"HARM1")


def without_markers(track: MidiTrack) -> MidiTrack:
    """Leave a chart only its sung notes."""
    if not is_chart(track):
        return track
    sung = {at: [n for n in notes if n.pitch in _SUNG] for at, notes in track.notes.items()}
    return track._replace(notes={channel: notes for channel, notes in sung.items() if notes})


def as_karaoke(
    track: MidiTrack, events: Sequence[TimedText], report: ImportReport
) -> list[TimedText]:
    """Rewrite a chart's lyrics with spaces after words, and a `/` where a phrase starts."""
    notes = (note for own in track.notes.values() for note in own)
    phrases = sorted(note.onset for note in notes if note.pitch in _PHRASES)
    rewritten, phrase = [], 0
    for beat, typed in events:
        text = re.sub(r"[#^*%$/]|<[^<>]*>|\[[^\[\]]*\]", "", typed).strip()
        text = re.sub("[§_]", " ", text).replace("=", "-")
        if text.startswith("+"):
            rewritten.append((beat, "-"))
        elif text:
            if re.search("[#^*]", typed):
                what = "Sung on the written pitch, though marked as spoken"
                report.at_beat(what, "", beat, text, "syllable")
            before, phrase = phrase, bisect_right(phrases, beat)
            line = "/" if phrase > before else ""
            rewritten.append((beat, f"{line}{text}{'' if text.endswith('-') else ' '}"))
    return rewritten
