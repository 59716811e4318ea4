"""What holds for every format: real files, damaged ones, and those that LibreSVIP reads."""

import json
import random
from contextlib import suppress

import pytest

from descant.formats import other_editors
from descant.formats.importing import containers
from descant.formats.importing.containers import parse_xml
from descant.formats.reading import read_music
from descant.language.analysis import analyse
from descant.notate.song import notate
from descant.source.diagnostics import DescantError
from support.files import shared
from support.sequences import Result, archive, midi, tune, ust, ustx, vpr, vsq3, words

SAMPLES = {
    "a.ust": ust("- か", "a き_B3", "a R"),
    "a.ustx": ustx("listen", "+~", "+"),
    "a.mid": midi(words("Un", "der ", "it "), tune(60, 62, 64)),
    "a.vsqx": vsq3([(0, "あ", "a"), (480, "い", "i")]),
    "a.vpr": vpr("sun-", "light"),
}
# The notes that each file sings, counted from its events.
REAL_NOTES = {
    "hallelujah-11-tracks.mid": 311,
    "standchen-72-tempos.mid": 196,
    "twinkle-mma.kar": 84,
    "v5-en-anthem.vpr": 108,
    "zh-gbk.mid": 34,
    "ja-vocaloid1-sjis.mid": 8,
    "vcv-end-breath.ust": 3,
}
REAL = [
    each
    for suffix in ("ust", "ustx", "mid", "kar", "vsqx", "vpr")
    for each in shared(f"imports/*.{suffix}")
]


@pytest.mark.parametrize("path", REAL)
def test_a_real_file_keeps_its_notes_and_words(path):
    song = Result(path.read_bytes(), path.name)
    assert len(song.lyrics) == REAL_NOTES.get(path.name, len(song.lyrics))
    assert song.lyrics.count("la") <= len(song.lyrics) // 50
    assert "having no note" not in song.remarks
    assert "\ufffd" not in song.text


@pytest.mark.parametrize("path", shared("imports/zh-gbk.mid"))
def test_two_encodings_of_one_song_agree(path):
    other = path.with_name("zh-utf8.mid")
    assert Result(path.read_bytes(), "a.mid").text == Result(other.read_bytes(), "a.mid").text


@pytest.mark.parametrize("name", SAMPLES)
def test_the_content_outweighs_the_name(name):
    song = Result(SAMPLES[name], "a.xml")
    assert song.text == Result(SAMPLES[name], name).text
    assert "despite its name" in song.remarks


@pytest.mark.parametrize("name", SAMPLES)
def test_the_encoding_is_always_reported(name):
    encoding = "Shift-JIS" if name == "a.ust" else "UTF-8"
    assert f" read as {encoding}." in read_music(SAMPLES[name], name).remarks[0]


def test_the_user_s_encoding_outweighs_xml_s_declaration():
    data = vsq3([(0, "あ", "a")]).replace("あ".encode(), "あ".encode("cp932"))
    song = Result(data, "a.vsqx", encoding="gbk")
    assert song.lyrics == ["偁"]
    assert "read as GBK." in song.remarks


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("data", [b"", b"hello", b"\x89PNG\r\n\x1a\n\0\0", archive({"a": "b"})])
def test_a_foreign_file_is_refused(name, data):
    with pytest.raises(DescantError):
        read_music(data, name)


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_song_or_a_refusal(name):
    chance = random.Random(name)
    read = []
    for _ in range(80):
        data = bytearray(SAMPLES[name])
        if chance.random() < 0.3:
            del data[chance.randrange(len(data)) :]
        else:
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(DescantError):
            read.append(notate(read_music(bytes(data), name)).text)
    assert all(analyse(text).ok for text in read)
    assert len(read) < 80 or len(set(read)) > 1


def test_an_archive_may_not_unpack_past_the_limit():
    data = archive({"Project/sequence.json": b" " * (100 * 1024 * 1024 + 1)})
    with pytest.raises(DescantError, match="more than 100 MB"):
        read_music(data, "a.vpr")


@pytest.mark.parametrize("entity", ['"aaaa"', 'SYSTEM "words.txt"'])
def test_xml_may_define_no_entity(entity):
    with pytest.raises(DescantError, match="defines entities"):
        read_music(f"<!DOCTYPE vsq3 [<!ENTITY a {entity}>]><vsq3>&a;</vsq3>".encode(), "a.vsqx")


def test_a_doctype_is_not_followed(folder):
    (folder / "a.dtd").write_text('<!ENTITY word "secret">')
    assert parse_xml(b'<!DOCTYPE a SYSTEM "a.dtd"><a>&word;</a>').text is None


@pytest.mark.parametrize("encoding", ["Shift_JIS", "UTF-16", "UTF-8"])
def test_xml_in_its_stated_encoding(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><a>あ</a>'
    assert parse_xml(text.encode(encoding)).text == "あ"


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.vsqx", b"<vsq3>" * 9999), ("a.ustx", b"voice_parts: " + b"[" * 100 + b"]" * 100)],
)
def test_endless_nesting_is_refused(name, data):
    with pytest.raises(DescantError, match="more than 100 levels deep, the limit"):
        read_music(data, name)


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.ust", ust(*"あ" * 9)), ("a.ustx", ustx(*"a" * 9)), ("a.vpr", vpr(*"a" * 9))],
)
def test_too_many_values_are_refused(name, data, monkeypatch):
    monkeypatch.setattr(containers, "_MAX_VALUES", 30)
    with pytest.raises(DescantError, match="more than 30 values, the limit"):
        read_music(data, name)


def test_too_many_elements_are_refused(monkeypatch):
    monkeypatch.setattr(containers, "_MAX_ELEMENTS", 3)
    assert len(parse_xml(b"<a><b/><b/></a>")) == 2
    with pytest.raises(DescantError, match="more than 3 elements, the limit"):
        parse_xml(b"<a><b/><b/><b/></a>")


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(other_editors, "find_spec", lambda _: None)
    with pytest.raises(DescantError, match="need the `formats` extra"):
        read_music(b"{}", "a.s5p")


def test_another_format_through_libresvip():
    pytest.importorskip("libresvip")
    notes = [
        {"key": 60 + at, "tickOn": 1920 * at, "tickOff": 1920 * at + 480, "lyric": lyric}
        for at, lyric in enumerate("あい")
    ]
    project = {
        "name": "a",
        "tracks": [{"name": "Lead", "notes": notes}],
        "timeSignatures": [
            {"measurePosition": bar, "numerator": 4 - bar, "denominator": 4} for bar in (0, 1)
        ],
        "tempos": [{"tickPosition": 0, "bpm": 100}, {"tickPosition": 1920, "bpm": 80}],
        "measurePrefix": 0,
    }
    song = Result(json.dumps({"formatVersion": 1, "project": project}).encode(), "a.ufdata")
    assert song.voices == {"Lead": "C4=あ r:3 C#4=い"}
    assert (song.tempos, song.meters) == ([(0, 100), (4, 80)], [(0, "4/4"), (1, "3/4")])
    with pytest.raises(DescantError, match="LibreSVIP can't read the file"):
        read_music(b"{", "a.ufdata")
