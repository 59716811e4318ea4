"""Small files of other singing programs, and what Descant makes of them."""

import io
import json
import zipfile

import mido

from descant.formats.reading import read_music
from descant.language.analysis import analyse
from descant.notate.song import notate
from support.songs import written


class Result:
    def __init__(self, data, name, **options):
        notated = notate(read_music(data, name, **options))
        analysis = analyse(notated.text)
        assert analysis.ok, analysis.diagnostics
        self.text, self.score = notated.text, analysis.score
        self.remarks = "\n".join(notated.remarks)
        self.voices = {voice.track: written(voice.notes) for voice in self.score.voices}
        first = self.score.voices[0]
        self.notes, self.language = written(first.notes), first.language
        self.lyrics = [note.lyric for note in first.notes]
        self.tempos = [tuple(tempo) for tempo in self.score.tempos]
        self.meters = [(bar, str(meter)) for bar, meter in self.score.meters]


def ust(*lyrics, encoding="cp932", header=b"Tempo=120", digits=4):
    """Each lyric is a beat of C4, or is a dictionary of an entry's values."""
    lines = [b"[#VERSION]", b"UST Version1.2", b"[#SETTING]", header]
    for number, each in enumerate(lyrics):
        entry = {"Length": 480, "NoteNum": 60} | (
            {"Lyric": each} if isinstance(each, str) else each
        )
        lines.append(f"[#{number:0{digits}}]".encode())
        lines += [f"{key}={value}".encode(encoding) for key, value in entry.items()]
    return b"\r\n".join([*lines, b"[#TRACKEND]", b""])


def ustx(*lyrics, more=""):
    notes = "".join(
        f"  - position: {480 * at}\n    duration: 480\n    tone: 60\n    lyric: {lyric}\n"
        for at, lyric in enumerate(lyrics)
    )
    part = f"voice_parts:\n- track_no: 0\n  position: 0\n  notes:\n{notes}"
    return f'ustx_version: "0.6"\nbpm: 120\n{part}{more}'.encode()


def note(start, end, pitch=60, channel=0):
    return [
        (start, mido.Message("note_on", note=pitch, channel=channel)),
        (end, mido.Message("note_off", note=pitch, channel=channel)),
    ]


def tune(*pitches, start=0, step=480, length=None, channel=0):
    return [
        event
        for at, pitch in enumerate(pitches)
        for event in note(start + at * step, start + at * step + (length or step), pitch, channel)
    ]


def words(*texts, start=0, step=480, kind="lyrics", encoding="utf-8"):
    """None skips a step."""
    return [
        (start + at * step, mido.MetaMessage(kind, text=text.encode(encoding).decode("latin-1")))
        for at, text in enumerate(texts)
        if text is not None
    ]


def meta(kind, tick=0, **values):
    return [(tick, mido.MetaMessage(kind, **values))]


def named(name):
    return meta("track_name", name=name)


def midi(*tracks, ticks=480):
    """Each track is a list of messages with their ticks."""
    file = mido.MidiFile(ticks_per_beat=ticks)
    for events in tracks:
        track, now = file.add_track(), 0
        for tick, message in sorted(events, key=lambda event: event[0]):
            track.append(message.copy(time=tick - now))
            now = tick
    saved = io.BytesIO()
    file.save(file=saved)
    return saved.getvalue()


def vsq3(notes, *, meters=((0, 4, 4),), tempos=((0, 120),), start=7680):
    """Each note is a tick, a lyric and its phonemes."""
    master = "".join(
        f"<timeSig><posMes>{bar}</posMes><nume>{top}</nume><denomi>{low}</denomi></timeSig>"
        for bar, top, low in meters
    ) + "".join(f"<tempo><posTick>{t}</posTick><bpm>{bpm * 100}</bpm></tempo>" for t, bpm in tempos)
    body = "".join(
        f"<note><posTick>{tick}</posTick><durTick>480</durTick><noteNum>60</noteNum>"
        f"<lyric><![CDATA[{lyric}]]></lyric><phnms>{phonemes}</phnms></note>"
        for tick, lyric, phonemes in notes
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><vsq3 xmlns="urn:vsq3">'
        f"<masterTrack><preMeasure>4</preMeasure>{master}</masterTrack><vsTrack>"
        f"<trackName>Lead</trackName><musicalPart><posTick>{start}</posTick>{body}</musicalPart>"
        "</vsTrack></vsq3>"
    ).encode()


def archive(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def vpr(*lyrics, tempo=None, language=1):
    notes = [
        {"pos": 480 * at, "duration": 480, "number": 60, "lyric": lyric}
        for at, lyric in enumerate(lyrics)
    ]
    part = {"pos": 1920, "voice": {"langID": language}, "notes": notes}
    master = {"tempo": tempo or {"events": [{"pos": 0, "value": 9000}]}}
    project = {"masterTrack": master, "tracks": [{"name": "Empty"}, {"parts": [part]}]}
    return archive({"Project\\sequence.json": json.dumps(project)})
