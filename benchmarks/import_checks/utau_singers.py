"""Reads UTAU's and OpenUtau's projects, by the plainest rules."""

import re
from collections.abc import Sequence

import yaml

from import_checks.expected import ExpectedNote, ExpectedVoice, Reading
from import_checks.languages import language_of

_TICKS = 480
_REST = re.compile(r"(?:\S+ )?[Rr](?:[_\d].*)?|\S+ -|")
_BREATH = re.compile(r".*[息吸吐].*|br\d*|AP|SP")


def read_ust(data: bytes) -> Reading | None:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeError:
        text = data.decode("cp932", "replace")
    notes, tick = [], 0
    for entry in re.split(r"(?m)^\[#\d+\]", text)[1:]:
        values = dict(re.findall(r"(?m)^(\w+)=(.*?)\r?$", entry))
        end = tick + int(values["Length"])
        notes.append((tick, end, int(values["NoteNum"]), values["Lyric"].strip()))
        tick = end
    return _reading([notes])


def read_ustx(data: bytes) -> Reading | None:
    tracks: dict[str, list[tuple[int, int, int, str]]] = {}
    for part in yaml.load(data, yaml.BaseLoader).get("voice_parts") or []:
        for note in part["notes"]:
            start = int(part["position"]) + int(note["position"])
            entry = start, start + int(note["duration"]), int(note["tone"]), note["lyric"]
            tracks.setdefault(part["track_no"], []).append(entry)
    return _reading(list(map(sorted, tracks.values())))


def _reading(tracks: Sequence[Sequence[tuple[int, int, int, str]]]) -> Reading | None:
    """Return None where the lyrics are a voicebank's own sounds, which have no right reading."""
    voices = []
    for number, entries in enumerate(tracks, 1):
        notes = []
        for start, end, pitch, lyric in entries:
            if not _REST.fullmatch(lyric):
                word = _word(lyric)
                note = ExpectedNote(start / _TICKS, end / _TICKS, pitch, word or "")
                notes.append(note._replace(is_optional=word is None))
        if notes:
            voices.append(ExpectedVoice(f"track {number}", notes))
    every = [note for voice in voices for note in voice.notes]
    if (
        2 * sum(" " in entry[3] and entry[3].isascii() for each in tracks for entry in each)
        > len(every) / 2
    ):
        return None
    return Reading(voices, language_of([note.syllable for note in every if note.syllable]))


def _word(lyric: str) -> str | None:
    """Return an alias's word, nothing for a held vowel, and None if it is left open."""
    if lyric in ("-", "ー", "+~", "+*"):
        return ""
    if lyric == "+" or _BREATH.fullmatch(lyric):
        return None
    kana = re.findall("[ぁ-ヺ]+", lyric)
    return kana[-1] if kana else None if " " in lyric else lyric.partition("[")[0]
