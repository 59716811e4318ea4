"""`fix=true` on songs that would build, but to something else than their writer meant."""

from pathlib import Path

import pytest

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.mend import mend
from descant.language.analysis import analyse
from support.assistant import use

pytestmark = pytest.mark.usefixtures("folder")
INTRO = "[Intro]\nchords: C | G |\nlow: C4:4=dm | G4:2=ba r:2 |\n"
SOLO = "solo: E4:4=One | D4:4=two | E4:4=three | D4:4=four |\n"
LOW = "C3=Down D3=we E3=go r |\n"


def mended(text):
    data = use("check_song", text=text, fix=True)[1]
    assert data["ok"]
    return data


def sung(data, name):
    voice = next(at for at in analyse(data["text"]).score.voices if at.name == name)
    return [(note.onset, note.lyric) for note in voice.notes]


def singers_of(text, config=None):
    config = config or Config()
    result = mend(check(Source.of_text(text, Path("a.song")), config), config, None)
    assert result.checked.analysis.ok
    return [singer.name for singer in result.checked.singers]


@pytest.mark.parametrize(
    "intro",
    [
        INTRO,
        "[Intro]\nchords: C |\nchords: G |\nlow: C4:4 |\nlyrics: dm\nlow: G4:2 r:2 |\nlyrics: ba\n",
        INTRO.replace("\n", "\r\n"),
    ],
)
def test_a_short_backing_goes_twice_under_one_verse(intro):
    data = mended(f"voice solo\nvoice low\n{intro}[Verse] like Intro x2\n{SOLO}")
    assert sung(data, "solo") == [(8, "One"), (12, "two"), (16, "three"), (20, "four")]
    assert sung(data, "low") == list(zip(range(0, 24, 4), ["dm", "ba"] * 3, strict=True))
    assert [at.onset for at in analyse(data["text"]).score.chords] == list(range(0, 24, 4))
    assert [(at["code"], at["guess"]) for at in data["changes"]] == [("short-backing", True)]
    assert "backing" not in data


def test_a_copy_as_long_as_its_source_is_sung_twice():
    text = f"voice solo\nvoice low\n{INTRO}[Verse] like Intro x2\nsolo: E4:4=One | D4:4=two |\n"
    assert mended(text)["text"] == text


def test_a_backing_that_stops_halfway_is_told():
    text = f"voice solo\nvoice low\n{INTRO}[Verse] like Intro\n{SOLO}"
    data = mended(text)
    assert data["text"] == text
    assert "[Verse] has 4 bars, but what it copies of [Intro] has 2" in data["backing"][0]


@pytest.mark.parametrize(
    ("line", "notes", "singer"),
    [
        ("lead: male english", LOW, "ASTERIAN (Lite)"),
        ('lead: "male voice"', LOW, "ASTERIAN (Lite)"),
        ("lead: english female", "C5=Up r:3 |\n", "SOLARIA (Lite)"),
        ("lead: male japanese", "C3=あ r:3 |\n", "GENBU (Lite)"),
        ("lead: english", "E2=Down r:3 |\n", "ASTERIAN (Lite)"),
        ('lead: "SOLARIA"', "E2=Down r:3 |\n", "SOLARIA"),
        ('lead: "Kasane Teto" korean', "C4=봄 r:3 |\n", "Kasane Teto AI 2"),
        ('lead: "Kasane Teto" japanese', "C4=あ r:3 |\n", "Kasane Teto"),
        ('lead: "Mo Chen" korean', "C4=봄 r:3 |\n", "Mo Chen"),
    ],
)
def test_the_singer_that_is_meant(line, notes, singer):
    assert singers_of(f"voice {line}\nlead: {notes}") == [singer]


def test_a_low_part_gets_a_low_singer_unless_the_configuration_names_one():
    text = "voice bass: english\nbass: E2=Down r:3 |\n"
    assert singers_of(text.replace("E2", "G3")) == ["ASTERIAN (Lite)"]
    assert singers_of(text, Config({"english": "Natalie"})) == ["Natalie"]


def test_a_high_follower_of_a_bass_keeps_its_singer():
    text = "voice bass\nvoice top\nbass: E2=Down E4=up r:2 |\ntop: follow bass octave above\n"
    assert singers_of(text) == ["ASTERIAN (Lite)", "SOLARIA (Lite)"]


def test_harmonies_in_octaves_are_parted():
    data = mended(
        "key: C\nchords: C | C |\nlead: E4=a E4=b G4=c E4=d | G4=e E4=f E4:2=g |\n"
        "soprano: harmonize lead above\nalto: harmonize lead below\n"
    )
    assert "in octaves" in data["changes"][0]["title"]
    assert "harmony" not in data


def test_harmonies_in_octaves_that_cannot_be_parted_are_told():
    text = (Path(__file__).parent / "barbershop.song").read_text(encoding="utf-8")
    assert "baritone is in octaves with tenor on 28 of 29 notes" in mended(text)["harmony"][0]


def test_a_range_that_is_not_kept_is_not_said_to_be():
    data = mended(
        'key: E\nvoice lead: "Kevin"\nchords: A | E |\n'
        "lead: A4:1.5=I'm A4:1.5=done B4:.5=with A4:.5=the | B4=wait- G#4:2=ing r |\n"
        "harmony: harmonize lead above\n"
    )
    assert [at["code"] for at in data["diagnostics"]] == ["out-of-range"]
    assert "that are out of range stay so" in data["changes"][0]["title"]


@pytest.mark.parametrize(
    "lines",
    [
        "lead: x=は x=る x=に x=は | x=か x=え x=る x=と |\n",
        "lead: C4 C4 C4 C4 | C4 C4 C4 C4 |\nlyrics: はるにはかえると\n",
    ],
)
def test_a_particle_after_another_gets_its_reading(lines):
    data = mended(f"voice lead: japanese\n{lines}")
    assert data["text"].count("は(わ)") == 1
    assert "".join(lyric for _, lyric in sung(data, "lead")) == "はるにわかえると"


@pytest.mark.parametrize(
    "lines",
    ["lead: C4=Saint- D4=Lau- E4=rent r |\n", "lead: C4 D4 E4 r |\nlyrics: Saint-Lau-rent\n"],
)
def test_a_french_name_keeps_its_two_words(lines):
    data = mended(f"voice lead: french\n{lines}")
    assert [lyric for _, lyric in sung(data, "lead")] == ["Saint", "Laurent", "+"]


@pytest.mark.parametrize(("style", "meant"), [("jazz ballad", "jazz"), ("rock ballad", "ballad")])
def test_a_replaced_style_says_why_and_lists_the_others(style, meant):
    data = mended(f"style: {style}\nchords: C |\nlead: C4:4=Oh |\n")
    change = data["changes"][0]
    assert (change["after"], change["why"]) == (meant, f"`{style}` is not a style.")
    assert "blues" in change["others"][0]
    assert data["summary"].startswith("Check ")


def test_a_change_of_several_lines_shows_them_whole():
    data = mended(
        "voice lead: japanese\nvoice double: japanese {pan=-.5}\n"
        "lead: C4=あ D4=go r:2 |\ndouble: follow lead unison\n"
    )
    (change,) = data["changes"]
    assert change["before"] == "voice lead: japanese\nvoice double: japanese {pan=-.5}"
    assert change["after"].splitlines()[1] == "voice double: japanese {pan=-.5 latin=english}"


def test_too_many_tracks_offers_only_the_studio_that_sings_the_song():
    text = "".join(
        f"voice {name}: korean\n{name}: C4:4=봄 |\n" for name in ("s1", "s2", "s3", "s4")
    )
    reply = use("check_song", text=text)[0]
    assert "too-many-tracks" in reply
    assert "studio: 1" not in reply


def languages(data):
    [voice] = analyse(data["text"]).score.voices
    return [note.options.language or voice.language for note in voice.notes]


@pytest.mark.parametrize(
    ("language", "words", "heard"),
    [
        ("korean", "바다 let it", ["korean", "korean", "english", "english"]),
        ("mandarin", "再见 Thank you", ["mandarin", "mandarin", "english", "english"]),
        ("mandarin", "天 chang 地久", ["mandarin"] * 4),
        ("korean", "ba da so ri", ["korean"] * 4),
    ],
)
def test_english_among_hangul_or_characters_is_sung_as_english(language, words, heard):
    data = mended(f"voice lead: {language}\nlead: C4 D4 E4 F4 |\nlyrics: {words}\n")
    assert languages(data) == heard


def test_bars_before_a_stated_swing_stay_straight():
    song = "style: jazz\n[Intro]\nlead: (C4=Oh D4=my) r:3 |\n[A]\nswing: 64%\nlead: C4=dear r:3 |\n"
    data = mended(song)
    assert sung(data, "lead")[1] == (0.5, "my")
    assert [each["code"] for each in data["diagnostics"]] == ["straight-voice"]
