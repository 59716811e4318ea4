"""UltraStar songs: their words, and their times against the recording."""

import random
import wave
from pathlib import Path

import pytest

from descant.formats.reading import read_music
from descant.score.time import Bars, Clock
from descant.source.diagnostics import DescantError
from support.commands import descant, write
from support.sequences import Result


def chart(body, header="#BPM:240\n#GAP:0"):
    return f"#TITLE:Quay\n#ARTIST:Nobody\n{header}\n{body}\nE\n".encode()


def song(body, *header, **options):
    return Result(chart(body, *header), "song.txt", **options)


def pieces(*texts):
    return "\n".join(f": {4 * at} 3 0 {text}" for at, text in enumerate(texts))


def seconds(read):
    clock = Clock(read.score.tempos)
    return [clock.seconds(note.onset) for note in read.score.voices[0].notes]


def test_notes_and_words():
    read = song(": 0 4 0 Lamps\n: 4 4 2  a\n: 8 4 4 long\n* 12 4 5 ~\n- 18\n: 24 8 7 home")
    assert read.notes == "C4:.5=Lamps D4:.5=along E4:.5=+ F4:.5=- r G4=home"
    assert read.text.startswith("title: Quay\n")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("win", "dow ", "light"), "window + light"),
        (("win", "dow", " light"), "window + light"),
        (("win ", "dow ", " light "), "window + light"),
        (("win", "~", "dow,", " ~", " light"), "window - + - light"),
        (("ho", "~", "~me.", " now"), "home - - now"),
        (("li", "ght"), "light -"),
        (("lo", "o", "ove"), "love - -"),
        (("hap", "~py"), "happy +"),
        (("half-", "way"), "halfway +"),
        (("O", "K", " go on"), "O K go on"),
    ],
)
def test_words(texts, expected):
    read = song(pieces(*texts))
    assert " ".join(read.lyrics) == expected


def test_a_line_break_ends_a_word_and_starts_a_line():
    [part] = read_music(chart(": 0 4 0 red\n: 4 4 0  sky\n- 8\n: 8 4 0 blue"), "a.txt").parts
    assert [(n.lyric, n.starts_line) for n in part.notes] == [
        ("red", True),
        ("sky", False),
        ("blue", True),
    ]


def test_notes_that_are_cut_short_reach_the_next_but_rests_stay():
    assert song(": 0 6 0 red\n: 8 8 0  sky\n: 24 8 0  now").notes == "C4=red C4=sky r C4=now"


@pytest.mark.parametrize("gap", [0, 35, 140, 700, 1250, 9333])
def test_notes_keep_their_seconds(gap):
    read = song(pieces("red", " sky", " now"), f"#BPM:266,6\n#GAP:{gap},5")
    expected = [(gap + 0.5) / 1000 + step * 15 / 266.6 for step in (0, 4, 8)]
    assert seconds(read) == pytest.approx(expected, abs=0.04 if gap < 60 else 0.021)


def test_relative_lines_and_changes_of_pace():
    body = ": 0 8 0 red\n- 10 16\n: 0 8 0 sky\nB 8 120\n- 8\n: 0 4 0 at\n: 4 4 0  night"
    read = song(body, "#BPM:240\n#RELATIVE:YES")
    assert seconds(read) == pytest.approx([0, 1, 1.5, 2])
    assert read.tempos == [(0, 120), (3, 60)]


def played_along(bpm, start, bar=(0, 1.5, 2, 2.5, 3, 3.5), length=4):
    """Forty bars, timed by ear on a grid that has nothing to do with their tempo."""
    chance = random.Random(1)
    beats = [length * number + beat for number in range(40) for beat in bar if number % 4 < 3]
    steps = [round((start + beat * 60 / bpm + chance.gauss(0, 0.01)) * 20) for beat in beats]
    return "\n".join(f": {step} 3 0  la" for step in steps), [step / 20 for step in steps]


@pytest.mark.parametrize("start", [0, 0.1, 0.9, 7.77])
def test_the_tempo_and_the_bars_are_found(start):
    body, times = played_along(104, start)
    read = song(body, "#BPM:300")
    assert (read.tempos[-1][1], read.meters[-1][1]) == (104, "4/4")
    places = {Bars(read.score.meters).place(note.onset) for note in read.score.voices[0].notes}
    assert places == {0, 1.5, 2, 2.5, 3, 3.5}
    assert seconds(read) == pytest.approx(times, abs=0.07)
    assert "The tempo of 104, the meter of 4/4 and the bar lines are guessed" in read.remarks


def test_a_waltz_and_a_tempo_that_is_given():
    body, times = played_along(132, 3, (0, 2, 2.5), 3)
    assert song(body, "#BPM:300").meters == [(0, "3/4")]
    halved = song(body, "#BPM:300", tempo=66)
    assert halved.tempos[-1][1] == 66
    assert seconds(halved) == pytest.approx(times, abs=0.07)


def test_a_duet():
    body = "P1\n: 0 8 0 red\nP 2\n: 8 8 4 sky\nP3\n: 16 8 7 now"
    read = song(body, "#BPM:240\n#P1:Ann\n#DUETSINGERP2:Bo")
    assert read.voices == {"Ann": "C4=red r G4=now", "Bo": "r E4=sky G4=now"}
    assert list(song(body, tracks=["P2"]).voices) == ["P2"]


def test_rap_freestyle_and_whole_octaves():
    read = song(": 0 8 60 red\n: 8 8 62  sky\nR 16 8 0  at\nF 24 8 64  night")
    notes = read.score.voices[0].notes
    assert [(n.pitch, bool(n.options.rap)) for n in notes] == [
        *[(60, False), (62, False), (60, True), (64, False)]
    ]
    assert "60 semitones lower" in read.remarks
    assert (
        "Freestyle, so the pitch may mean nothing: 1 note of `lead`, at bar 1 beat 4"
        in read.remarks
    )


def test_the_encoding_and_the_language():
    text = chart(pieces("łza"), "#BPM:240\n#ENCODING:CP1250").decode()
    assert Result(text.encode("cp1250"), "a.txt").lyrics == ["łza"]
    assert song(pieces("sol", " mar"), "#BPM:240\n#LANGUAGE:Spanish, English").language == "spanish"


@pytest.mark.usefixtures("folder")
def test_the_recording_is_named_only_if_it_is_beside_the_file():
    Path("in").mkdir()
    write("in/a.txt", chart(pieces("red"), "#BPM:240\n#MP3:a.wav"))
    write("in/b.txt", chart(pieces("red"), "#BPM:240\n#MP3:../in/a.wav"))
    assert descant("import", "in/a.txt", "-o", "without.song").status == 0
    with wave.open("in/a.wav", "wb") as recording:
        recording.setparams((1, 2, 8000, 0, "NONE", ""))
        recording.writeframes(bytes(16000))
    assert descant("import", "in/a.txt", "-o", "with.song").status == 0
    assert descant("import", "in/b.txt", "-o", "path.song").status == 0
    assert 'audio: "in/a.wav"' in Path("with.song").read_text()
    assert "audio:" not in Path("without.song").read_text() + Path("path.song").read_text()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (chart(pieces("red"), "#GAP:0"), "no `#BPM` line"),
        (chart(pieces("red"), "#BPM:fast"), "#BPM of this UltraStar file is no number"),
        (chart(pieces("red"), "#BPM:0"), "no usable tempo"),
        (chart(pieces("red"), "#BPM:240\n#GAP:nan"), "no number"),
        (chart(""), "no notes that can be read"),
        (chart(": 0 4 0 red\n: 4 4"), "line 6 of this UltraStar file is no note"),
        (chart(": 999999999 4 0 red"), "10 hours"),
        (chart(pieces("red") + " " * 2**22), "4 MB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(DescantError, match=message):
        read_music(data, "song.txt")
