import pytest

from descant.language.analysis import analyse
from descant.score.model import Band
from descant.score.options import NoteOptions
from descant.score.time import Fraction
from support.songs import check_mended, check_notes, check_problem, codes, score_of, voice_of


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("", "untitled"),
        ("title: Song #1: Rain # draft", "Song #1: Rain"),
        ('title: "Rain"', "Rain"),
        ("title： 雨、そして…", "雨、そして…"),
        ('title: "Take # 2" # the slow one', "Take # 2"),
    ],
)
def test_title(line, title):
    assert score_of(f"{line}\nlead: C4").title == title


def test_the_band_and_recordings():
    score = score_of(
        "format: 1\nstyle: pop\nkit: Big Room\ntuning: dropD\npreset: STOCK\n"
        'audio: "backing.wav" {start=-2.5 gain=-3}\naudio: "takes\\new.wav"\nlead: C4'
    )
    assert score.band == Band("pop", "Big Room", "dropD", "STOCK")
    assert [audio[:3] for audio in score.audio] == [
        ("backing.wav", Fraction(-5, 2), -3),
        ("takes/new.wav", 0, 0),
    ]


def test_a_voice_line_says_everything_about_its_track():
    voice = voice_of(
        'voice Teto: "Kasane Teto" Spanish {gain=-6 pan=0.3 mute range=A3-E5 track="Low one"'
        " mode.Soft=80 vibrato=0}\nteto: C4 D4{vibrato=2}"
    )
    assert (voice.singer, voice.language, voice.track) == ("Kasane Teto", "spanish", "Low one")
    assert (voice.gain, voice.pan, voice.mute, voice.range) == (-6, 0.3, True, (57, 76))
    assert voice.modes == {"Soft": 80}
    assert [note.options for note in voice.notes] == [NoteOptions(0), NoteOptions(2)]


@pytest.mark.parametrize(
    "song",
    [
        "voice choir\nchoir: C4",
        "choir: C4\nvoice choir:",
        'voice choir: {pan=1} english "Teto"\nchoir: C4',
        "voice tempo:\ntempo: C4",
        "voice 主旋律:\n主旋律: C4",
        "voice leader:\nleader: C4",
        "voice lyricist:\nlyricist: C4",
        "voice key-2:\nkey-2: C4",
    ],
)
def test_declared_voices(song):
    check_notes(song, "C4")


def test_the_ready_voices_need_no_declaration():
    names = ["lead", "melody", "harmony", "backing", "soprano", "alto", "tenor", "bass"]
    score = score_of("".join(f"{name}: C4\n" for name in names))
    assert [voice.name for voice in score.voices] == names


@pytest.mark.parametrize(
    ("marked", "code", "says"),
    [
        ("tempo: «fast»", "bad-value", "beats a minute"),
        ("tempo: «5»", "bad-value", "10 to 1000"),
        ("tempo: «120» 60", "bad-value", "each step"),
        ("tempo: «120>60»", "bad-value", "each step"),
        ("meter: «3»", "bad-value", "such as `3/4`"),
        ("meter: «3/5»", "bad-value", "1, 2, 4, 8"),
        ("key: «H»", "bad-value", "a key such as"),
        ("unit: «0»", "bad-value", "more than zero"),
        ("swing: «100%»", "bad-value", "10% to 90%"),
        ("transpose: «1.5»", "bad-value", "whole number"),
        ("format: «2»", "newer-format", "Update Descant."),
        ("key: «AM»", "ambiguous-key", "read as A minor"),
        ("key: C\n«key: D»", "duplicate", "set twice"),
        ("voice lead:\nvoice «Lead»:", "duplicate", "declared twice"),
        ("voice lead: english «spanish»", "duplicate", "a language already"),
        ("voice lead: «Kasane Teto» english", "bad-value", "in quotes"),
        ("voice lead: {range=«E5-A3»}", "bad-option", "lowest and highest"),
        ("voice «chords»:", "bad-line", "can't name a voice"),
        ("«capo»: 2", "unknown-name", "not a setting or a voice"),
        ('«singer»: "Teto"', "other-notation", "`voice lead`"),
        ("Lead «Vocal: C4»", "bad-line", "one word"),
    ],
)
def test_problems(marked, code, says):
    check_problem(f"{marked}\nalto: C4:4 |", code, says)


@pytest.mark.parametrize(
    ("marked", "code", "instead"),
    [
        ("«temp»: 90", "unknown-name", "tempo"),
        ("«tempo = 90»", "bad-line", "tempo: 90"),
        ("tempo: «90 BPM»", "bad-value", "90"),
        ("tempo: «♩=90»", "bad-value", "90"),
        ("swing: «66»", "bad-value", "66%"),
        ("meter: «C»", "bad-value", "4/4"),
        ("key: «F sharp minor»", "bad-value", "F# minor"),
        ("key: «D dorain»", "bad-value", "D dorian"),
        ("key: «1=bE»", "bad-value", "1=Eb"),
        ('key: «"G"»', "bad-value", "G"),
        ("fills: «on»", "bad-value", "auto"),
        ("audio: «my take.wav»", "bad-value", '"my take.wav"'),
        ("ignore: «no-breth»", "unknown-name", "no-breath"),
        ("voice lead: «englsh»", "unknown-name", "english"),
        ("voice lead: «'Teto'»", "bad-line", '"Teto"'),
        ('«voice lead "Teto"»', "bad-line", 'voice lead: "Teto"'),
        ("«laed»: C4", "unknown-name", "lead"),
    ],
)
def test_fixes(marked, code, instead):
    check_mended(f"{marked}\nalto: C4:4 |", code, instead)


def test_an_undeclared_voice_is_reported_once():
    fixed = "voice lead2:\nlead2: C4\nlead2: D4"
    check_problem("«lead2»: C4\nlead2: D4", "unknown-name", fixed=fixed)


def test_ignore_holds_for_its_section_or_the_song():
    song = "[A]\nlead: C4=a\n[B]\n{}lead: D4\n[C]\nlead: E4"
    assert codes(song.format("")) == ["no-words", "no-words"]
    assert codes(song.format("ignore: no-words\n")) == ["no-words"]
    assert codes("ignore: lost-tie, no-words\n" + song.format("")) == []


def test_the_title_defaults_to_the_files_name():
    assert analyse("lead: C4", "rain").score.title == "rain"


@pytest.mark.parametrize(
    ("declared", "order"),
    [("alto", "lead alto bass"), ("alto lead", "alto lead bass"), ("", "lead bass alto")],
)
def test_the_order_of_voices(declared, order):
    lines = "".join(f"voice {name}: english\n" for name in declared.split())
    score = score_of(f"{lines}bass: C3\nlead: C4\nalto: A3")
    assert [voice.name for voice in score.voices] == order.split()
