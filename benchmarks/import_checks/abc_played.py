"""An ABC file's first tune with words, as the program abc2midi plays it.

abc2midi starts a pickup at time 0, and sings only as many verses as the tune has passes.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import mido

from import_checks.expected import ExpectedNote, ExpectedVoice, Reading

# What it would play as further notes, and the directions that would bend its rhythm.
_ORNAMENTS = re.compile(rb'"[^"]*"|\{[^}]*\}|!(?:trill|roll|turn)!|[~TMPR.](?=[\^_=]*[A-Ga-g])')
_FIELD = re.compile(rb"\s*(?:[A-Za-z+]:|%)")


def read(data: bytes) -> Reading | None:
    if not shutil.which("abc2midi"):
        raise SystemExit("ABC is read with abc2midi, which Debian's package abcmidi has")
    tunes = re.split(rb"(?m)^(?=X:)", data)
    tune = next((each for each in tunes[1:] if re.search(rb"(?m)^w:", each)), None)
    if tune is None:
        return None
    rows = [
        row if _FIELD.match(row) else _ORNAMENTS.sub(b"", row)
        for row in tune.splitlines()
        if not row.startswith((b"R:", b"%%MIDI"))
    ]
    midi, lead_in = _played(rows), _lead_in(rows)
    voices = [_notes(track, midi.ticks_per_beat, lead_in) for track in midi.tracks]
    # A track of words comes with a copy of its notes.
    sung = [notes for notes in voices if any(note.syllable for note in notes)]
    return Reading([ExpectedVoice(str(at), notes) for at, notes in enumerate(sung, 1)])


def _played(rows: list[bytes]) -> mido.MidiFile:
    with tempfile.TemporaryDirectory() as folder:
        source, played = Path(folder, "tune.abc"), Path(folder, "tune.mid")
        source.write_bytes(b"\n".join([b"%%MIDI ratio 3 1", *rows, b""]))
        command = ["abc2midi", source, "-o", played, "-NFER", "-NGUI", "-NCOM"]
        subprocess.run(command, capture_output=True, check=False, timeout=60)
        return mido.MidiFile(played)


def _lead_in(rows: list[bytes]) -> float:
    """Return the silence that fills a pickup's bar, by playing that bar and one more note."""
    first = next(at for at, row in enumerate(rows) if row.strip() and not _FIELD.match(row))
    opening = re.match(rb"[\s|:\[\]]*([^|]*)\|", re.sub(rb"\[V:[^\]]*\]", b"", rows[first]))
    if not opening:
        return 0
    midi = _played([*rows[:first], opening[1].rstrip(b":") + b"|C|"])
    notes = [note for track in midi.tracks for note in _notes(track, midi.ticks_per_beat, 0)]
    meter = next(each for each in midi.merged_track if each.type == "time_signature")
    return max(4 * meter.numerator / meter.denominator - round(notes[-1].onset * 12) / 12, 0)


def _notes(track: mido.MidiTrack, ticks: int, lead_in: float) -> list[ExpectedNote]:
    notes: list[ExpectedNote] = []
    texts: dict[int, str] = {}
    now = 0
    for event in track:
        now += event.time
        beat = lead_in + now / ticks
        if event.type in ("text", "lyrics") and not event.text.startswith("@"):
            texts[len(notes)] = _decoded(event.text)
        elif event.type == "note_on" and event.velocity:
            notes.append(ExpectedNote(beat, beat, event.note))
        elif event.type in ("note_on", "note_off") and notes:
            notes[-1] = notes[-1]._replace(end=beat)
    worded = [at for at in sorted(texts) if at < len(notes) and re.search(r"\w", texts[at])]
    for at, following in zip(worded, [*worded[1:], None], strict=False):
        joins = following is not None and texts[following][0] not in " /\\"
        syllable = " ".join(re.findall(r"(?:[^\W\d_]|')+", texts[at]))
        notes[at] = notes[at]._replace(syllable=syllable, joins_next=joins)
    return notes


def _decoded(text: str) -> str:
    try:
        return text.encode("latin-1").decode()
    except UnicodeDecodeError:
        return text
