"""An ABC file's first tune with words, as the program abc2midi plays it.

abc2midi starts a pickup at time 0, and does not sing further verses or grace notes as a singer
would, so tunes with those are passed over.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from pathlib import Path

import mido

from import_checks.expected import ExpectedNote, ExpectedVoice, Reading

# What it would play as further notes, and the directions that would bend its rhythm.
_ORNAMENTS = re.compile(rb'"[^"]*"|!(?:trill|roll|turn)!|[~TMPR.](?=[\^_=]*[A-Ga-g])')
_CUT_BY_A_LINE = re.compile(rb"(?m)^w:.*?([^\s:_*-]+)-[ _*-]*\r?$")
_FIELD = re.compile(rb"\s*(?:[A-Za-z+]:|%)")


def read(data: bytes) -> Reading | None:
    if not shutil.which("abc2midi"):
        raise SystemExit("ABC is read with abc2midi, which Debian's package abcmidi has")
    tunes = re.split(rb"(?m)^(?=X:)", data)
    tune = next((each for each in tunes[1:] if re.search(rb"(?m)^w:", each)), None)
    if tune is None or re.search(rb"(?m)^w:.*\nw:|\{[\^_=/A-Ga-g]", tune):
        return None
    rows = [
        row if _FIELD.match(row) else _ORNAMENTS.sub(b"", row)
        for row in tune.splitlines()
        if not row.startswith((b"R:", b"%%MIDI"))
    ]
    # It loses the space after a `_`, and with no bar lines it never lets an accidental go.
    rows = [row.replace(b"_", b" * ") if row.startswith(b"w:") else row for row in rows]
    music = [row for row in rows if row.strip() and not _FIELD.match(row)]
    if 2 * sum(b"|" in row for row in music) < len(music):
        rows.insert(1, b"%%propagate-accidentals not")
    cut = {_decoded(each.decode("latin-1")) for each in re.findall(_CUT_BY_A_LINE, tune)}
    midi, lead_in = _played(rows), _lead_in(rows)
    voices = [_notes(track, midi.ticks_per_beat, lead_in, cut) for track in midi.tracks]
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


def _notes(
    track: mido.MidiTrack, ticks: int, lead_in: float, cut: Collection[str] = ()
) -> list[ExpectedNote]:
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
        if following is not None and texts[following][0] in "/\\":
            joins = syllable in cut
        notes[at] = notes[at]._replace(syllable=syllable, joins_next=joins)
    return notes


def _decoded(text: str) -> str:
    try:
        return text.encode("latin-1").decode()
    except UnicodeDecodeError:
        return text
