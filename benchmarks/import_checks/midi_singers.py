"""Reads the one singer of a MIDI or karaoke file with mido, by the plainest rules.

It takes the channel whose notes start with most syllables, and leaves open whatever those rules do
not settle. `conventions.py` has files whose every note is known.
"""

import io
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import mido

from import_checks.expected import ExpectedNote, ExpectedVoice, Reading
from import_checks.languages import language_of

# In beats.
_NEAR = 0.13
_TOLERANCE = 0.26
_FEWEST_SYLLABLES = 8


class _Syllable(NamedTuple):
    beat: float
    text: str
    joins_next: bool


def read(data: bytes) -> Reading | None:
    try:
        file = mido.MidiFile(file=io.BytesIO(data[max(data.find(b"MThd"), 0) :]), clip=True)
    except (OSError, EOFError, ValueError, mido.KeySignatureError):
        return None
    tracks = [list(_timed(track, file.ticks_per_beat)) for track in file.tracks]
    streams = [
        list(_syllables([(beat, each.text) for beat, each in track if each.type == kind]))
        for kind in ("lyrics", "text")
        for track in tracks
    ]
    syllables = max(streams, key=len, default=[])
    lanes = [notes for track in tracks for notes in _lanes(track)]
    # VOCALOID keeps its settings in text events.
    if len(syllables) < _FEWEST_SYLLABLES or not lanes or syllables[0].text.startswith("DM"):
        return None
    tune = max(lanes, key=lambda notes: _fit(notes, syllables))
    voice = ExpectedVoice("tune", list(_worded(_top(tune), syllables)))
    # Any other note may be sung, to any word of the file.
    spare = [note for notes in lanes for note in notes]
    spare += [ExpectedNote(beat, beat, -1, text, joins) for beat, text, joins in syllables]
    spelled = "".join(each.text + ("" if each.joins_next else " ") for each in syllables)
    return Reading([voice], language_of(spelled.split()), spare, _TOLERANCE, 2 * _TOLERANCE)


def _timed(track: mido.MidiTrack, ticks: int) -> Iterator[tuple[float, mido.Message]]:
    now = 0
    for message in track:
        now += message.time
        yield now / ticks, message


def _lanes(track: Sequence[tuple[float, mido.Message]]) -> list[list[ExpectedNote]]:
    lanes: dict[int, list[ExpectedNote]] = {}
    pressed: dict[tuple[int, int], list[float]] = {}
    for beat, message in track:
        if message.type in ("note_on", "note_off") and message.channel != 9:
            waiting = pressed.setdefault((message.channel, message.note), [])
            if message.type == "note_on" and message.velocity:
                waiting.append(beat)
            elif waiting:
                note = ExpectedNote(waiting.pop(0), beat, message.note)
                lanes.setdefault(message.channel, []).append(note)
    return [sorted(notes) for notes in lanes.values()]


def _decoded(texts: Sequence[str]) -> list[str]:
    for codec in ("utf-8", "gbk" if all(len(text) == 2 for text in texts[:4]) else "cp1252"):
        try:
            return [text.encode("latin-1").decode(codec) for text in texts]
        except UnicodeError:
            continue
    return list(texts)


def _syllables(events: Sequence[tuple[float, str]]) -> Iterator[_Syllable]:
    """Yield the pieces of the text that a karaoke screen would show."""
    events = [(beat, text) for beat, text in events if not text.startswith("@")]
    texts = [re.sub(r"\{\w+\}", "", text) for text in _decoded([text for _, text in events])]
    has_spaces = any(" " in text for text in texts)
    for at, ((beat, _), text) in enumerate(zip(events, texts, strict=True)):
        if found := re.search(r"[^\W\d_](?:.*[^\W\d_])?", text):
            between = re.match(r"[\W\d]*", text[found.end() :] + "".join(texts[at + 1 : at + 4]))[0]
            joins = not re.search(r"[\s/\\]", between) and (has_spaces or "-" in between)
            yield _Syllable(beat, found[0], joins)


def _near(beats: Sequence[float], beat: float) -> range:
    return range(bisect_left(beats, beat - _NEAR), bisect_left(beats, beat + _NEAR))


def _fit(notes: Sequence[ExpectedNote], syllables: Sequence[_Syllable]) -> float:
    onsets = [note.onset for note in notes]
    met = sum(bool(_near(onsets, each.beat)) for each in syllables)
    # The notes on a track of words may be mere clicks.
    held = sum(note.end - note.onset > _NEAR for note in notes) / len(notes)
    return met / len(syllables) + met / max(len(notes), len(syllables)) / 4 + held


def _top(notes: Sequence[ExpectedNote]) -> list[ExpectedNote]:
    """Keep the notes that are the highest when they start. Each may last until the next."""
    top = [
        note
        for at, note in enumerate(notes)
        if not any(
            other.pitch > note.pitch and other.onset - _NEAR < note.onset < other.end - _TOLERANCE
            for other in notes[max(at - 4, 0) : at + 5]
        )
    ]
    ends = [*(note.onset for note in top[1:]), top[-1].end]
    return [note._replace(other_ends=[end]) for note, end in zip(top, ends, strict=True)]


def _worded(
    notes: Sequence[ExpectedNote], syllables: Sequence[_Syllable]
) -> Iterator[ExpectedNote]:
    """Put each word on its notes, if each piece has a vowel and a note to itself."""
    onsets, beats = [note.onset for note in notes], [each.beat for each in syllables]
    sure: dict[int, _Syllable] = {}
    word: list[_Syllable] = []
    for syllable in syllables:
        word.append(syllable)
        if not syllable.joins_next:
            places = [_near(onsets, each.beat) for each in word]
            vowels = re.findall(r"(?i)[aeiouy]+|[^\0-\x7f]", "".join(each.text for each in word))
            if len(word) <= len(vowels) and all(
                len(place) == len(_near(beats, each.beat)) == 1
                and re.search(r"(?i)[aeiouy]|[^\0-\x7f]", each.text)
                and " " not in each.text
                for place, each in zip(places, word, strict=True)
            ):
                sure.update({place[0]: each for place, each in zip(places, word, strict=True)})
            word = []
    for at, note in enumerate(notes):
        if at in sure:
            yield note._replace(syllable=sure[at].text, joins_next=sure[at].joins_next)
        else:
            yield note._replace(is_optional=True)
