"""Kinds of file, damaged ones, and other people's."""

import io
import random
import re
import zipfile

import pytest

from descant.formats.reading import read_music
from descant.source.diagnostics import DescantError
from support.files import shared
from support.musicxml import Imported, measure_of, score, words

SONG = score("C4:2=Grü- D4:2=ße")
SUNG = {"Voice": "C4:2=Grüße D4:2=+"}


def packed(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_an_archive_names_its_score():
    listing = '<container><rootfiles><rootfile full-path="b/song.xml"/></rootfiles></container>'
    members = {"a.xml": "<other/>", "META-INF/container.xml": listing, "b/song.xml": SONG}
    assert Imported(packed(**members)).voices == SUNG
    assert Imported(packed(**{"song.musicxml": SONG})).voices == SUNG


def test_an_archive_whose_list_an_apostrophe_breaks():
    listing = "<container><rootfiles><rootfile full-path='I'm here.xml'/></rootfiles></container>"
    members = {"META-INF/container.xml": listing, "I'm here.xml": SONG}
    assert Imported(packed(**members)).voices == SUNG


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_other_encodings(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>{SONG.decode()}'
    assert Imported(text.encode(encoding)).voices == SUNG


def test_a_timewise_score():
    bars = ["{<attributes><divisions>12</divisions></attributes>} C4:4=one", "D4:4=two"]
    body = "".join(f'<measure><part id="P">{measure_of(bar)}</part></measure>' for bar in bars)
    data = f"<score-timewise><movement-title>Two</movement-title>{body}</score-timewise>"
    found = Imported(data.encode())
    assert (found.score.title, found.voices) == ("Two", {"lead": "C4:4=one D4:4=two"})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html/>", "not a MusicXML score"),
        (SONG[:-30], "the XML is damaged"),
        (packed(notes="words"), "holds no MusicXML score"),
        (b"<score-partwise/>", "no notes to sing"),
        (score("r:4"), "no notes to sing"),
        (score("C4:99999999=a"), "longer than any song's bar"),
        (
            score('C4:4=a {<barline><repeat direction="backward" times="99999"/></barline>}'),
            "20,000",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(DescantError, match=message):
        read_music(data, "song.xml")


def test_an_unknown_track_lists_the_parts():
    with pytest.raises(DescantError, match="choose among 1 `Voice`"):
        read_music(SONG, "song.xml", tracks=["Oboe"])


def test_damaged_values_are_read_or_refused():
    music = "G4=a | [: C4~=b-/c C4( gD4 E4)=d +G4 r << C4:4=e | [1 3/4 D4:3=f .] :] | [2 E4:2 .]"
    pieces = re.split(r'(?<=[>"])([^<>"=]+)(?=[<"])', score(f"{music} {words('D.C.')}").decode())
    values = [
        "",
        "0",
        "-1",
        "1",
        "2",
        "7",
        "0.3",
        "1e9",
        "999",
        "nan",
        "x",
        "²",
        "stop",
        "backward",
    ]
    chance = random.Random(1)
    for _ in range(80):
        changed = list(pieces)
        for index in chance.sample(range(1, len(pieces), 2), 5):
            changed[index] = chance.choice(values)
        data = "".join(changed).encode()
        try:
            read_music(data, "song.xml")
        except DescantError:
            continue
        Imported(data)


# The first voice's notes and syllables, and the sections that are copies.
REAL = {
    "choral-with-wisdom-satb.mxl": (284, 242, 0),
    "dorico-lyric-number-strings.musicxml": (16, 16, 1),
    "foster-jeanie-leadsheet.mxl": (180, 172, 1),
    "land-der-berge-3verses.musicxml": (201, 160, 2),
    "schubert-ave-maria.mxl": (303, 219, 2),
    "schubert-heidenroeslein.mxl": (180, 138, 2),
    "suite-42a-two-voices.xml": (6, 6, 0),
    "suite-61b-verses.xml": (24, 18, 2),
    "suite-61d-melisma.xml": (7, 3, 0),
    "suite-61f-grace.xml": (13, 6, 0),
    "suite-61j-elisions.xml": (4, 4, 0),
}


@pytest.mark.parametrize("path", shared("imports/*.*xml") + shared("imports/*.mxl"))
def test_real_files(path):
    if path.name == "suite-45d-nested-endings.xml":
        with pytest.raises(DescantError, match="no notes to sing"):
            read_music(path.read_bytes(), path.name)
        return
    found = Imported(path.read_bytes())
    notes = found.score.voices[0].notes
    counts = len(notes), sum(note.lyric != "-" for note in notes), found.text.count("] like ")
    assert counts == REAL.get(path.name, counts)
    assert not any(re.search(r"^\d|[.,;:!?]", note.lyric) for note in notes)
