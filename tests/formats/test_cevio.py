import pytest

from descant.formats.reading import read_music
from descant.source.diagnostics import DescantError
from support.sequences import Result


def ccs(*notes, tempos="", meters="", language="Japanese"):
    """Each note is a bar of D4, as its attributes."""
    score = "".join(
        f'<Note Clock="{3840 * at}" PitchStep="2" PitchOctave="4" Duration="3840" {each}/>'
        for at, each in enumerate(notes, 1)
    )
    song = (
        f'<Song><Tempo><Sound Clock="0" Tempo="100"/>{tempos}</Tempo><Beat>'
        f'<Time Clock="0" Beats="4" BeatType="4"/>{meters}</Beat><Score>{score}</Score></Song>'
    )
    return (
        f'<Scenario><Sequence><Scene><Units><Unit Group="g" Language="{language}">{song}</Unit>'
        '<Unit Category="TextVocal"/></Units><Groups><Group Id="g" Name="High"/></Groups></Scene>'
        "</Sequence></Scenario>"
    ).encode()


def lyrics(*texts):
    return [f'Lyric="{text}"' for text in texts]


def test_marks_are_left_out_and_reported():
    song = Result(ccs(*lyrics("う※", "ー※", "み＾", "で＠％", "す’")), "a.ccs")
    assert song.voices == {"High": "r:4 D4:4=う D4:4=- D4:4=み D4:4=で D4:4=す"}
    assert "marks, which are left out: 5 lyrics of `High`, in bars 2-6" in song.remarks


def test_tempos_and_meters_change_at_their_notes():
    tempo, meter = '<Sound Clock="7680" Tempo="70"/>', '<Time Clock="7680" Beats="2" BeatType="4"/>'
    song = Result(ccs(*lyrics("う", "み"), tempos=tempo, meters=meter), "a.ccs")
    assert song.score.voices[0].notes[1].onset == 8
    assert (song.tempos, song.meters) == ([(0, 100), (8, 70)], [(0, "4/4"), (2, "2/4")])


def test_english_words_and_breaths():
    notes = ('Lyric="I\'m" Breath="true"', 'Lyric="sail" Syllabic="1"', 'Lyric="ing" Syllabic="3"')
    song = Result(ccs(*notes, language="English"), "a.ccs")
    assert [lyric for lyric in song.lyrics if lyric != "br"] == ["I'm", "sailing", "+"]
    assert read_music(ccs(*notes), "a.ccs").parts[0].notes[0].options.breath


@pytest.mark.parametrize(
    ("data", "why"),
    [(b"<a/>", "not a CeVIO project"), (ccs(), "no notes"), (ccs("").replace(b"Dur", b"X"), "Dur")],
)
def test_a_damaged_project_is_refused(data, why):
    with pytest.raises(DescantError, match=why):
        Result(data, "a.ccs")
