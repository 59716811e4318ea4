"""Has a release store what its users would: songs, folders with records, and a configuration.

Each function works in the current directory.
"""

import gzip
import json
import os
import re
import shutil
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from released.plain_svp import music_of, note_of, opened
from support.commands import descant, write
from support.projects import BEAT
from support.soundfonts import soundfont

# The tests change the notes on `boats` and `sail` in every history, so no history may change those.
SONG = """\
title: Harbour
tempo: 100
voice lead: "Kasane Teto" english

[Verse]
lead:   C4 D4 E4 G4 | A4 G4 E4 r |
lyrics: Small boats drift out past the pier

[Chorus]
lead:   C5 A4 G4 E4 | C4:3 r |
lyrics: We sail back to home
"""
CURVE, OPTION = "lead.tension: 0:4 0.5\n", "{vibrato=1.5}"
_CODA = "\n[Coda]\nlead:   E4 D4 C4 r |\nlyrics: safe at last\n"

# A band's WAV is half a megabyte at the least, and a silent one packs into a kilobyte.
_SILENT_BAND = "tempo: 240\nstyle: pop\nchords: N.C. |\nlead: C4=wait r:3 |\n"

_TRADITIONAL = str.maketrans(
    "处风轻过墙门盏灯长开黄阵凉万梦还旧时声", "處風輕過牆門盞燈長開黃陣涼萬夢還舊時聲"
)
_BOM = "\ufeff"
# By example: the file's name, its codec, its start and its line end.
_ENCODINGS = {
    "yudachi": [
        ("utf-8-bom", "utf-8", _BOM, "\r\n"),
        ("utf-16-le-bom", "utf-16-le", _BOM, "\r\n"),
        ("utf-16-be", "utf-16-be", "", "\n"),
        ("shift-jis", "cp932", "", "\r\n"),
        ("euc-jp", "euc_jp", "", "\n"),
    ],
    "guihua": [
        ("utf-16-le", "utf-16-le", "", "\n"),
        ("utf-32-le-bom", "utf-32-le", _BOM, "\r\n"),
        ("utf-32-be", "utf-32-be", "", "\n"),
        ("gbk", "gbk", "", "\r\n"),
    ],
    "guihua-traditional": [("big5", "cp950", "", "\r\n")],
    "cheotnun": [
        ("utf-16-be-bom", "utf-16-be", _BOM, "\n"),
        ("utf-32-le", "utf-32-le", "", "\n"),
        ("utf-32-be-bom", "utf-32-be", _BOM, "\n"),
        ("euc-kr", "euc_kr", "", "\r\n"),
    ],
    "la-barca": [("windows-1252", "cp1252", "", "\r\n")],
}

_CONFIG = """\
ignore = ["out-of-range"]
soundfont = "sounds/band.sf2"

[singers]
japanese = "Kasane Teto"
English = "ASTERIAN"
"""
_STYLE = """\
format = 1
description = "A village dance."
tempo = 132
looseness = 0

[feels.oomPah]
description = "The bass on the beat and chords between."
swing  = 50
waltz  = [1, 2, 4]
kick   = "x . x ."
snare  = ".o .x .o .X"
bass   = "1. 5. 8- 3. | 1. 5. 6. 7>"
chords = ".x .u .m .1"
layer  = "o - - -"

[feels.oomPah.chorus]
tambourine = "xo xo xo xo"
snare = ""

[feels.limp]
description = "The same, swung."
swing  = 62
kick   = "x . x ."
bass   = "1 5 1 5"
chords = ".x .x .x .x"

[kits.village]
description = "Brushes, double bass and organ."
drums = "brushDrums"
bass = "uprightBass"
chords = "organ"
layer = "strings"
lead = "vibes"
"""
_CONFIGURED_SONGS = {
    "voices": "lead: C4=one C8=two r:2 |\nalto: A3=さ B3=く r:2 |\n",
    "dance": "tempo: 240\nstyle: village\nfills: off\n[Verse]\nchords: C\n[Chorus]\nchords: G\n",
}


def run(*arguments):
    """A command's output. It must succeed."""
    ran = descant(*arguments)
    assert ran.status == 0, ran.out + ran.err
    return ran.out


def edit(old, new):
    """Changes the one place in `a.song` where `old` stands."""
    text = Path("a.song").read_bytes().decode()
    assert text.count(old) == 1, text
    write("a.song", text.replace(old, new))


def music_of_song(song):
    """What a song compiles to where there is no project yet."""
    with TemporaryDirectory() as scratch:
        project = Path(scratch, "new.svp")
        run("build", song, "--no-band", "-o", project)
        return music_of(project)


def unpack(source):
    """Copies a stored folder here, as a user had it."""
    for path in source.rglob("*"):
        if path.is_file():
            name, data = path.relative_to(source), path.read_bytes()
            if name.suffix == ".gz":
                name, data = name.with_suffix(""), gzip.decompress(data)
            write(name, data)


def band_of(song):
    """The instruments of a song's band, and its drums' strokes as `TICK KEY`."""
    import mido

    with TemporaryDirectory() as scratch:
        run("build", song, "-o", Path(scratch, "band.mid"))
        file = mido.MidiFile(Path(scratch, "band.mid"))
    programs, strokes, tick = set(), [], 0
    for message in mido.merge_tracks(file.tracks):
        tick += message.time
        if message.type == "program_change":
            programs.add(message.program)
        elif message.type == "note_on" and message.velocity and message.channel == 9:
            strokes.append(f"{tick} {message.note}")
    return {"programs": sorted(programs), "strokes": strokes}


def store_songs(checkout):
    """The examples in each encoding, and the reference's songs. Returns the music of each."""
    texts = {
        path.stem: path.read_text("utf-8") for path in sorted(checkout.glob("examples/*.song"))
    }
    texts["guihua-traditional"] = texts["guihua"].translate(_TRADITIONAL)
    reference = (checkout / "docs" / "language.md").read_text("utf-8")
    for number, text in enumerate(re.findall(r"(?ms)^```song\n(.*?)^```", reference), 1):
        texts[f"reference-{number:02}"] = text
    found = {}
    for name, text in texts.items():
        files = [write(f"{name}.song", text)]
        for label, codec, start, line_end in _ENCODINGS.get(name, ()):
            data = (start + text.replace("\n", line_end)).encode(codec)
            files.append(write(f"{name}.{label}.song", data))
        music = music_of_song(files[0])
        assert all(music_of_song(file) == music for file in files[1:]), name
        found[name] = {"files": [file.name for file in files], "music": music}
    return found


def _build(old=None, new=None):
    if old:
        edit(old, new)
    run("build", "a.song")


def _start(text=SONG):
    write("a.song", text)
    _build()


def _tune(project):
    """Gives each note an attribute, and a point of the pitch curve, that say which it is."""
    track = project["tracks"][0]
    points = track["mainGroup"]["parameters"]["pitchDelta"]["points"]
    for number, note in enumerate(track["mainGroup"]["notes"], 1):
        note["attributes"]["dF0Left"] = number / 16
        points += [note["onset"] + BEAT // 4, float(number)]
    track["mixer"]["gainDecibel"] = -3.0
    project["memo"] = "a key that Descant does not know"


def _plain():
    """Built three times, and never opened."""
    _start()
    _build("pier", "quay")
    _build("tempo: 100", "tempo: 108")


def _tuned():
    """Tuned, with a pitch and a word of its own, and then built three times."""
    _start()
    with opened("a.svp") as project:
        _tune(project)
        note_of(project, "drift")["pitch"] += 1
        note_of(project, "back")["lyrics"] = "on"
        note_of(project, "pier")["duration"] += BEAT // 20
    _build("Small", "Old")
    _build("home\n", "home\n" + _CODA)
    _build("C5 A4", "B4 A4")


def _saved_since():
    """Saved with a pitch of its own after the last build, with options and curves in the text."""
    _start(SONG + CURVE + "alto: follow lead 3rd below\n")
    with opened("a.svp") as project:
        _tune(project)
    _build("C4:3", f"C4:3{OPTION}")
    with opened("a.svp") as project:
        note_of(project, "past")["pitch"] += 2


def _unbuilt_edit():
    """Tuned, and the text has an edit that is not built yet."""
    _start()
    with opened("a.svp") as project:
        _tune(project)
    edit("pier", "quay")


def _adopted():
    """Tuned while it had no record, and recorded by a build that changed nothing."""
    _start()
    shutil.rmtree(".descant")
    with opened("a.svp") as project:
        _tune(project)
    _build()


def _imported():
    """Sung off the grid, and imported as a text with a plain rhythm."""
    _start()
    with opened("a.svp") as project:
        for number, note in enumerate(project["tracks"][0]["mainGroup"]["notes"]):
            # A seventh is more than a nudge, so only the record can tell it from a changed note.
            late = BEAT // (30, 7, 20)[number % 3]
            note["onset"] += late
            note["duration"] -= late + BEAT // 30
        _tune(project)
    shutil.rmtree(".descant")
    Path("a.song").unlink()
    run("import", "a.svp")


def _pulled():
    """Changed in the project, and pulled."""
    _start()
    with opened("a.svp") as project:
        _tune(project)
        note_of(project, "drift")["pitch"] += 1
        note_of(project, "back")["lyrics"] = "on"
    run("pull", "a.song")


def _stale():
    """Tuned, open through two builds, and then saved over them with a pitch of its own."""
    _start()
    with opened("a.svp") as project:
        _tune(project)
    _build("Small", "Old")
    with opened("a.svp") as project:
        _build("pier", "quay")
        _build("C5 A4", "B4 A4")
        note_of(project, "drift")["pitch"] += 1


def _stale_plain():
    """Open through two plain builds, and then saved over them with its first tuning."""
    _start()
    with opened("a.svp") as project:
        _build("pier", "quay")
        _build("home\n", "home\n" + _CODA)
        _tune(project)


def _grouped():
    """Saved by Studio 2 with a group for each section and a pitch control, and built twice."""
    _start()
    with opened("a.svp") as project:
        _tune(project)
        project["version"] = 196
        track = project["tracks"][0]
        for start in (0, 8 * BEAT):
            group = _cut(track["mainGroup"], start, start + 8 * BEAT)
            project["library"].append(group)
            window = {"blickAbsoluteBegin": start, "blickAbsoluteEnd": start + 8 * BEAT}
            place = {"groupID": group["uuid"], "blickOffset": start, **window}
            track["groups"].append(track["mainRef"] | place)
        track["mainGroup"]["notes"] = []
        track["mainGroup"]["parameters"]["pitchDelta"]["points"] = []
        control = {"id": "1", "type": "point", "pos": 2 * BEAT, "pitch": 67.25}
        project["library"][1]["pitchControls"] = [control]
        note_of(project, "drift")["pitch"] += 1
    _build("Small", "Old")
    _build("C5 A4", "B4 A4")


def _cut(main, start, end):
    group = json.loads(json.dumps(main)) | {"name": "part", "uuid": f"part at {start // BEAT}"}
    notes, curve = group["notes"], group["parameters"]["pitchDelta"]
    group["notes"] = [n | {"onset": n["onset"] - start} for n in notes if start <= n["onset"] < end]
    pairs = zip(curve["points"][::2], curve["points"][1::2], strict=True)
    curve["points"] = [each for x, y in pairs if start <= x < end for each in (x - start, y)]
    return group


_HISTORIES = (
    _plain,
    _tuned,
    _saved_since,
    _unbuilt_edit,
    _adopted,
    _imported,
    _pulled,
    _stale,
    _stale_plain,
    _grouped,
)


@contextmanager
def inside(name):
    """Works in a new folder."""
    Path(name).mkdir()
    with chdir(name):
        yield


@contextmanager
def _in_a_copy():
    source = Path.cwd()
    with TemporaryDirectory() as scratch, chdir(scratch):
        unpack(source)
        yield


def store_histories():
    """A folder for each. Returns what the release's next build and next pull make of it."""
    found = {}
    for history in _HISTORIES:
        name = history.__name__.strip("_").replace("_", "-")
        with inside(name):
            history()
            with _in_a_copy():
                before = Path("a.svp").read_bytes()
                _build()
                is_current = Path("a.svp").read_bytes() == before
                built = music_of("a.svp")
            with _in_a_copy():
                run("pull", "a.song")
                pulled = music_of_song("a.song")
        found[name] = {
            "about": history.__doc__,
            "is_current": is_current,
            "project_after_build": built,
            "song_after_pull": pulled,
        }
    return found


def store_backups():
    """Two of a project and one of its song. Returns each one's file, number and path."""
    _start("lead: C4=one D4=two r:2 |\n")
    for old, new in (("one", "won"), ("two", "too")):
        with opened("a.svp") as project:
            project["tracks"][0]["mixer"]["gainDecibel"] -= 3
        _build(old, new)
    run("import", "a.svp", "--force")
    return [
        {"file": f"a{path.suffix}", "number": int(path.name.split(".")[1]), "path": path.as_posix()}
        for path in sorted(Path(".descant/backups").iterdir())
    ]


def store_outputs():
    """Exports, one of which is changed afterwards, and a band."""
    write("a.song", "title: Scale\nlead: C4=one D4=two r:2 |\n")
    own = [f"a.{kind}" for kind in ("mid", "musicxml", "ustx", "lrc", "srt")]
    for name in (*own, "changed.lrc"):
        run("build", "a.song", "-o", name)
    write("changed.lrc", Path("changed.lrc").read_bytes() + b"[00:09.00]my own line\n")
    run("build", write("band.song", _SILENT_BAND))
    sound = Path("band.band.wav")
    write(f"{sound}.gz", gzip.compress(sound.read_bytes(), mtime=0))
    sound.unlink()
    return own


def store_configuration():
    """With a style and a SoundFont, and songs that show their effect. Returns that effect."""
    config = write("config.toml", _CONFIG).absolute()
    write("styles/village.toml", _STYLE)
    write("sounds/band.sf2", soundfont())
    for name, text in _CONFIGURED_SONGS.items():
        write(f"{name}.song", text)
    assert "out-of-range" in run("check", "voices.song", "--json")
    with mock.patch.dict(os.environ, DESCANT_CONFIG=str(config)):
        [style] = json.loads(run("styles", "village", "--json"))["styles"]
        return {
            "voices": music_of_song("voices.song"),
            "style": style,
            "band": band_of("dance.song"),
        }


def store_all(checkout):
    """Returns what the tests expect of it all."""
    found = {}
    # Backups are named by the time, and making a release again should give the same files.
    with mock.patch("time.strftime", return_value="2025-01-01_12-00-00"):
        for name, store in {
            "songs": lambda: store_songs(checkout),
            "histories": store_histories,
            "backups": store_backups,
            "outputs": store_outputs,
            "configuration": store_configuration,
        }.items():
            with inside(name):
                found[name] = store()
    return found
