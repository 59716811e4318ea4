"""A MIDI file's notes, texts and conductor's marks, in beats. Texts stay bytes."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import mido

from descant.formats.importing.assembly import StatedTiming, check_size
from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.meter_changes import meters_by_bar, on_a_sixteenth
from descant.score.imported import PlayedNote
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError

TimedBytes = tuple[Fraction, bytes]

_MAX_BYTES = 4 * 1024 * 1024
_OVERLAP = Fraction(1, 4)
_END_OF_TRACK = b"\xff\x2f\x00"
# Yamaha's XF files keep their karaoke words in a chunk of their own.
_TRACK_CHUNKS = (b"MTrk", b"XFKM")
# Key signatures and SMPTE offsets, which are often invalid and which nothing here needs.
_UNNEEDED = re.compile(rb"\xff(?:\x59(?=\x02)|\x54(?=\x05))")
_KNOWN_TO_MIDO = (*range(8), 0x09, 0x20, 0x21, 0x2F, 0x51, 0x54, 0x58, 0x59, 0x7F)
_MIDO_FAULTS = (OSError, EOFError, ValueError, LookupError, TypeError, mido.KeySignatureError)


class MidiTrack(NamedTuple):
    name: bytes
    # By channel, from 0.
    notes: dict[int, list[PlayedNote]]
    lyrics: list[TimedBytes]
    texts: list[TimedBytes]
    # The first instrument that is chosen for each channel, as General MIDI's number from 0.
    programs: dict[int, int]


class MidiEvents(NamedTuple):
    tracks: Sequence[MidiTrack]
    timing: StatedTiming
    markers: Sequence[TimedBytes]


def read_events(data: bytes, report: ImportReport) -> MidiEvents:
    if len(data) > _MAX_BYTES:
        raise DescantError("the file is larger than 4 MB, the limit for MIDI")
    # A RIFF or MacBinary wrapper comes before the header.
    start = data.find(b"MThd", 0, 1024)
    if start < 0 or len(data) < start + 14:
        raise DescantError("this is not a MIDI file")
    data = data[start:]
    division = int.from_bytes(data[12:14])
    is_timecode = division >= 0x8000
    # Two beats a second make timecode's frames a tempo of 120.
    beat = _frame_rate(256 - data[12]) * data[13] / 2 if is_timecode else Fraction(division)
    if not beat:
        raise DescantError("the file is damaged: its beat has no length")
    timed, notes = [], 0
    for messages in map(_messages, _chunks(data)):
        check_size(notes := notes + sum(map(_is_press, messages)))
        timed.append(list(_timed(messages, beat)))
    marks = [(at, message) for track in timed for at, message in track if message.is_meta]
    marks.sort(key=itemgetter(0))
    tempos = [
        (on_a_sixteenth(at), round(60e6 / mark.tempo, 2) if mark.tempo else None)
        for at, mark in marks
        if mark.type == "set_tempo" and not is_timecode
    ]
    meters = [(at, m.numerator, m.denominator) for at, m in marks if m.type == "time_signature"]
    return MidiEvents(
        [_track(track) for track in timed],
        StatedTiming(tempos, meters_by_bar(meters, report)),
        [(at, mark.text.encode("latin-1")) for at, mark in marks if mark.type == "marker"],
    )


def _frame_rate(stated: int) -> Fraction:
    """Return the frames a second of a timecode, in which 29 stands for drop-frame's 29.97."""
    return Fraction(30_000, 1001) if stated == 29 else Fraction(stated)


def _chunks(data: bytes) -> list[bytes]:
    """Cut a file into the bytes of its tracks."""
    chunks: list[bytes] = []
    position = 8 + int.from_bytes(data[4:8])
    while found := re.compile(b"|".join(_TRACK_CHUNKS)).search(data, position):
        start = found.end() + 4
        position = start + int.from_bytes(data[found.end() : start])
        chunk = data[start:position]
        if position > len(data) and not chunk.endswith(_END_OF_TRACK):
            raise DescantError(f"the file is cut short in track {len(chunks) + 1}")
        chunks.append(chunk)
    if len(chunks) < (stated := int.from_bytes(data[10:12])):
        raise DescantError(f"the file is damaged: it has {len(chunks)} of its {stated} tracks")
    return chunks


@cache
def _know_every_meta_event() -> None:
    """Teach mido the kinds of meta event that it lacks.

    It drops the time before one that it does not know, so all after it would come early.
    """
    from mido.midifiles import meta

    for kind in set(range(256)) - set(_KNOWN_TO_MIDO):
        members = {"type_byte": kind, "attributes": [], "defaults": [], "decode": _ignore}
        meta.add_meta_spec(type(f"MetaSpec_other_{kind}", (meta.MetaSpec,), members))


def _ignore(*_: object) -> None:
    return None


def _messages(chunk: bytes) -> Sequence[Any]:
    """Parse one track. If that fails, harmless flaws are mended for a second try."""
    _know_every_meta_event()
    end = chunk.rfind(_END_OF_TRACK)
    mended = _UNNEEDED.sub(b"\xff\x7f", chunk if end < 0 else chunk[: end + len(_END_OF_TRACK)])
    for each in (chunk, mended):
        single = b"MThd\0\0\0\6\0\0\0\1\0\x60MTrk" + len(each).to_bytes(4) + each
        try:
            return list(mido.MidiFile(file=io.BytesIO(single), clip=True).tracks[0])
        except _MIDO_FAULTS:
            continue
    raise DescantError("the file is damaged: one of its tracks can't be read")


def _is_press(message: Any) -> bool:
    return bool(message.type == "note_on" and message.velocity)


def _timed(messages: Sequence[Any], beat: Fraction) -> Iterator[tuple[Fraction, Any]]:
    tick = 0
    for message in messages:
        tick += message.time
        if tick >> 40:
            raise DescantError("the file is damaged: a track goes on for years")
        if message.is_meta or message.type in ("note_on", "note_off", "program_change"):
            yield Fraction(tick * beat.denominator, beat.numerator), message


def _track(events: Sequence[tuple[Fraction, Any]]) -> MidiTrack:
    def texts(kind: str) -> list[TimedBytes]:
        return [(beat, each.text.encode("latin-1")) for beat, each in events if each.type == kind]

    keys: dict[tuple[int, int], list[tuple[Fraction, bool]]] = {}
    programs: dict[int, int] = {}
    for beat, message in events:
        if message.type == "program_change":
            programs.setdefault(message.channel, message.program)
        elif not message.is_meta:
            keys.setdefault((message.channel, message.note), []).append((beat, _is_press(message)))
    notes: dict[int, list[PlayedNote]] = {}
    for (channel, pitch), strokes in keys.items():
        for onset, end in _held(strokes):
            notes.setdefault(channel, []).append(PlayedNote(onset, end, pitch, ""))
    for played in notes.values():
        played.sort(key=lambda note: note.onset)
    names = [
        each.name.encode("latin-1")
        for kind in ("track_name", "instrument_name")
        for _, each in events
        if each.type == kind
    ]
    # Old sequencers name a track with its only text.
    remarks = texts("text")
    names += [text for beat, text in remarks if len(remarks) == 1 and not beat and text[:1] != b"@"]
    name = next(filter(bytes.strip, names), b"")
    return MidiTrack(name, notes, texts("lyrics"), remarks, programs)


def _held(strokes: Sequence[tuple[Fraction, bool]]) -> Iterator[tuple[Fraction, Fraction]]:
    """Pair one key's presses and releases into the start and end of each note.

    A press with no release lasts a beat, and must not take the next one's release.
    """
    waiting: list[Fraction] = []
    # Runs of presses and of releases, in turn.
    runs = [[beat for beat, _ in run] for _, run in groupby(strokes, itemgetter(1))]
    _, starts_with_a_press = strokes[0]
    if not starts_with_a_press:
        del runs[0]
    for index in range(0, len(runs), 2):
        presses, releases = runs[index], runs[index + 1] if index + 1 < len(runs) else []
        waiting += presses
        # In a legato run of one pitch, each release comes just after the next press.
        spare = len(waiting) - len(releases)
        is_legato = releases and spare == 1 and index + 2 < len(runs)
        lost = 0 if is_legato and releases[-1] - waiting[-1] <= _OVERLAP else max(spare, 0)
        for at, onset in enumerate(waiting[:lost]):
            yield onset, min([onset + 1, *waiting[at + 1 : at + 2]])
        yield from zip(waiting[lost:], releases, strict=False)
        waiting = waiting[lost + len(releases) :]
