"""A score's slurs, breath marks, fermatas, dynamics, grace notes and swing reach its text."""

import re
from fractions import Fraction

import numpy
import pytest

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.output_formats import format_for
from descant.language.analysis import analyse
from descant.score.mark_shapes import dynamic_steps
from support.musicxml import MARKED, measure_of, score, sound, words
from support.musicxml import Imported as AnyImport

BREATH = "<articulations><breath-mark/></articulations>"
FERMATA = "<fermata/>"
BAR_FERMATA = '{<barline location="right"><fermata/></barline>}'


class Imported(AnyImport):
    """An import that brings no warning, and has had to leave no kind of mark out."""

    def __init__(self, data):
        super().__init__(data)
        assert not analyse(self.text).diagnostics
        assert not [remark for remark in self.remarks if "text leaves out" in remark]

    def lines(self, label):
        return re.findall(rf"(?m)^{label}: +(.*)", self.text)

    def body(self, label="lead"):
        return " ".join(self.lines(label))

    def dynamics(self, voice=0):
        return " ".join(f"{mark}@{beat}" for beat, mark, _ in self.score.voices[voice].dynamics)

    def said(self, words):
        return any(words in remark for remark in self.remarks)


def signed(note, sign):
    return "{" + measure_of(note).replace("</type>", f"</type><notations>{sign}</notations>") + "}"


def grace(note, attributes="", kind="eighth"):
    text = measure_of(f"g{note}").replace("<grace/>", f"<grace {attributes}/>")
    return "{" + text.replace("quarter", kind) + "}"


def direction(inside):
    return f"{{<direction><direction-type>{inside}</direction-type></direction>}}"


def level(sign):
    return direction(f"<dynamics><{sign}/></dynamics>")


LOUDER, SOFTER, STOP = (
    direction(f'<wedge type="{kind}"/>') for kind in ("crescendo", "diminuendo", "stop")
)
SLASH = 'slash="yes"'
BAR = "C4=one D4=more E4=long F4=day"


def test_a_slurred_note_takes_no_place_among_the_words():
    found = Imported(score("C4(=home D4) E4(=we F4=go | G4:4)=now"))
    assert found.body() == "C4 ~D4 E4 F4 | G4:4 |"
    assert found.body("lyrics") == "home we go now"


def test_a_slur_that_all_verses_have_is_part_of_the_tune():
    found = Imported(score("C4(=home/back D4) E4=we/they F4=go/came | G4:4=now/then"))
    assert found.body() == "C4 ~D4 E4 F4 | G4:4 |"
    assert found.lines("lyrics") == ["home we go now", "back they came then"]


def test_verses_that_differ_at_a_slur_stay_copies():
    found = Imported(score("C4(=home/and D4)=/so E4=we/they F4=go/came | G4:4=now/then"))
    assert found.body() == "C4 D4 E4 F4 | G4:4 |"
    assert found.lines("lyrics") == ["home _ we go now", "and so they came then"]


def test_a_choir_shares_its_words_over_its_own_slurs():
    soprano, alto = (
        "E4=home G4(=we A4) G4=go | E4:4=now",
        "C4=home E4:2=we E4:.5=go D4:.5 | C4:4=now",
    )
    found = Imported(score(Soprano=soprano, Alto=alto))
    assert found.lines("lyrics") == ["home we go now"]
    assert found.text.count("~") == 2


@pytest.mark.parametrize("sign", [BREATH, "<articulations><caesura/></articulations>"])
def test_a_breath_mark_moves_no_word(sign):
    found = Imported(score(f"C4=そ {signed('D4=ら', sign)} E4=う F4=み"))
    assert found.body() == "C4 D4{breath} E4 F4 |"
    sung = [(note.onset, note.lyric) for note in found.score.voices[0].notes]
    assert sung == [(0, "そ"), (1, "ら"), (1.5, "br"), (2, "う"), (3, "み")]


def test_a_breath_mark_on_a_rest_is_taken_in_that_rest():
    rest = signed("r", BREATH)
    found = Imported(score(f"{rest} C4=そ {rest} E4=ら"))
    assert found.body() == "r C4{breath} r E4 |"
    assert found.said("A breath mark before the first note is left out: bar 1")


def test_a_breath_stands_at_the_end_of_a_tie():
    found = Imported(score(f"C4:4~=stay | {signed('C4:2', BREATH)} D4:2=here"))
    assert found.body() == "C4:4 | -:2{breath} D4:2 |"


def test_a_breath_inside_a_word_is_left_out_and_said():
    found = Imported(score(f"C4:4=oh | {signed('D4:2=win-', BREATH)} E4:2=dow"))
    assert "breath" not in found.text
    assert found.remarks == ["In bar 2 of `Voice`, a breath mark inside a word is left out."]


@pytest.mark.parametrize(
    ("music", "held"),
    [
        (f"C4:2=one {signed('D4:2=more', FERMATA)} | {BAR}", (2, 4)),
        (f"C4:4~=one | {signed('C4:2', FERMATA)} D4:2=more", (4, 6)),
        (f"C4:2=one {signed('r', FERMATA)} D4=more | {BAR}", (2, 3)),
        (f"{BAR} | r:4 | r:4 | {signed('r:4', FERMATA)} | {BAR}", (12, 16)),
        (f"r:4 | r:4 | r:4 | r:2 {signed('r:2', FERMATA)} | {BAR} | {BAR}", (14, 16)),
        (f"{signed('r:3', FERMATA)} G3=and | {BAR}", (0, 3)),
        (f"{BAR} {BAR_FERMATA} | {BAR}", (3, 4)),
        (f"C4:2=one r:2 {BAR_FERMATA} | {BAR}", (3, 4)),
    ],
)
def test_a_fermata_holds_its_own_beats(music, held):
    found = Imported(score(music))
    assert found.score.fermatas == [held]
    assert [tempo.bpm for tempo in found.score.stated_tempos] == [100]


def test_a_fermata_that_the_tempo_plays_is_not_held_twice():
    slow, on = sound('tempo="50"'), sound('tempo="100"')
    found = Imported(score(f"C4:2=one {slow} {signed('D4:2=more', FERMATA)} | {on} {BAR}"))
    assert [tuple(tempo) for tempo in found.score.tempos] == [(0, 100), (2, 50), (4, 100)]
    assert found.said("plays by a change of tempo is left to that: bar 1")


def test_a_hold_starts_when_the_last_voice_arrives():
    soprano = f"C5=one D5=more E5=long {signed('F5=day', FERMATA)}"
    found = Imported(score(Soprano=soprano, Alto=signed("A4:4=day", FERMATA)))
    assert found.score.fermatas == [(3, 4)]


def test_a_chorale_has_a_line_for_each_fermata_and_breath_enough():
    phrase = f"C4=ev- D4=ry E4=day F4=we | G4=sing F4=it {signed('D4:2=on', FERMATA)}"
    found = Imported(score(" | ".join([phrase] * 6)))
    assert set(found.lines("lyrics")) == {"ev-ry day we sing it on"}
    assert len(found.score.fermatas) == 6
    assert found.said("as in a chorale")
    assert [note.lyric for note in found.score.voices[0].notes].count("br") == 5
    assert "breath" not in Imported(score(" | ".join([phrase] * 3))).text


@pytest.mark.parametrize(
    ("music", "marks"),
    [
        (f"{level('p')} {BAR} | {LOUDER} {BAR} {STOP} | {level('f')} {BAR}", "p@0 <@4 f@8"),
        (f"{level('p')} {BAR} | {words('cresc.')} {BAR} | {level('f')} {BAR}", "p@0 <@4 f@8"),
        (f"{level('f')} {BAR} | {SOFTER} {BAR} {STOP} | {BAR}", "f@0 >@4 mf@8"),
        (f"{level('f')} {BAR} | {words('poco a poco dim.')} {BAR}", "f@0 >@4 mf@8"),
        (f"{level('p')} {LOUDER} {BAR} {STOP} | {level('pp')} {BAR}", "p@0 <@1 mp@3 pp@4"),
        (f"{level('p')} {BAR} | {LOUDER} {BAR} {STOP} | {SOFTER} {BAR} {STOP}", "p@0 <@4 >@8 p@12"),
        (f"{words('sempre p')} {BAR} | {words('p. 12')} {words('senza cresc.')} {BAR}", "p@0"),
        (f"{level('ppp')} {BAR} | {level('fff')} {BAR}", "pp@0 ff@4"),
    ],
)
def test_dynamics(music, marks):
    assert Imported(score(music)).dynamics() == marks


def test_hairpins_without_marks_do_not_drift():
    found = Imported(score(level("p") + " | ".join([f" {LOUDER} {BAR} {STOP}", BAR] * 3)))
    assert {mark for _, mark, _ in found.score.voices[0].dynamics} == {"p", "<", "mp"}


def test_signs_that_the_notation_lacks_go_to_the_nearest_and_are_said():
    accent = signed("E4=long", "<articulations><accent/></articulations>")
    found = Imported(score(f"{level('sfz')} C4=one D4=more {accent} {level('fp')} F4=day"))
    assert found.body() == "C4{accent} D4 E4{accent} F4{accent} |"
    assert found.dynamics() == "mf@0 p@3"
    assert found.said("`sfz` is written as `{accent}`: bar 1")
    assert found.said("`fp` is written as `{accent}` and `p`: bar 1")


def test_voices_that_agree_share_their_dynamics():
    soft, loud = f"{level('p')} {BAR}", f"{level('f')} {BAR}"
    found = Imported(score(Soprano=soft, Alto=soft, Tenor=loud, Bass=BAR))
    assert found.lines("dynamics") == ["p"]
    levels = [voice.dynamics[-1].mark for voice in found.score.voices]
    assert levels == ["p", "p", "f", "mf"]


def test_a_repeat_returns_to_the_level_on_the_page():
    found = Imported(score(f"{level('p')} {BAR} | [: {BAR} | {level('f')} {BAR} :] | {BAR}"))
    marks = found.score.voices[0].dynamics
    heard = [[mark for beat, mark, _ in marks if beat <= bar * 4][-1] for bar in range(6)]
    assert heard == ["p", "p", "f", "p", "f", "f"]


def test_the_accompaniment_gives_no_dynamics():
    assert Imported(score(Voice=BAR, Piano=f"{level('ff')} C3:4")).dynamics() == ""


@pytest.mark.parametrize(
    ("music", "sung"),
    [
        (f"{grace('D4', SLASH)} C4:2=sun E4:2=set", "D4:.25 ~C4:1.75 E4:2"),
        (f"{grace('D4')} C4:2=sun E4:2=set", "D4:.5 ~C4:1.5 E4:2"),
        (f"{grace('D4', kind='quarter')} C4:3=sun E4=set", "D4 ~C4:2 E4"),
        (f"{grace('D4', kind='half')} C4:2=sun E4:2=set", "D4 ~C4 E4:2"),
        (f"{grace('E4')} {grace('D4')} C4:2=sun E4:2=set", "(E4 ~D4):.5 ~C4:1.5 E4:2"),
        (f"C4:2=sun E4:2=set {grace('F4')}", "C4:2 E4:1.75 ~F4:.25"),
        (
            f"C4:2=sun {grace('G4')} {grace('F4')} E4:.25=set",
            "C4:1.5 ~G4:.25 ~F4:.25 E4:.25 r:1.75",
        ),
        (f"C4:2(=sun {grace('D4)')} E4:2=set", "C4:1.75 ~D4:.25 E4:2"),
    ],
)
def test_a_grace_note_takes_its_time_from_a_neighbour(music, sung):
    found = Imported(score(music))
    wanted = analyse(f"lead: {sung} |\nlyrics: sun set").score.voices[0].notes
    assert [note[:4] for note in found.score.voices[0].notes] == [note[:4] for note in wanted]
    assert found.body("lyrics") == "sun set"
    assert found.said("Grace notes take their time")


def test_a_crushed_note_from_below_in_a_lead_sheet_is_a_scoop():
    chord = "{<harmony><root><root-step>C</root-step></root><kind>major</kind></harmony>}"
    found = Imported(score(f"{chord} {grace('D#4', SLASH)} E4:2=sun C4:2=set"))
    assert [note.options.scoop for note in found.score.voices[0].notes] == [1, None]
    assert found.said("is written as `{scoop}`: bar 1")


def test_a_grace_note_with_no_room_hands_on_its_word():
    found = Imported(score(f"{grace('G4=sun', SLASH)} C4:1/12 E4:47/12=set"))
    assert [note.lyric for note in found.score.voices[0].notes] == ["sun", "set"]
    assert found.said("Grace notes with no time to take are left out: bar 1")


EIGHTHS = "C4:.5=one D4:.5=more E4:3=day"


def swing(inside):
    return f"{{<sound><swing>{inside}</swing></sound>}}"


@pytest.mark.parametrize(
    ("mark", "share"),
    [
        (words("Swing"), 66),
        (words("Medium shuffle feel"), 66),
        (swing("<first>3</first><second>2</second>"), 60),
        (words("Swing high, sweet bird"), 50),
        (words("No swing"), 50),
        (swing("<first>2</first><second>1</second><swing-type>16th</swing-type>"), 50),
    ],
)
def test_swing_keeps_the_notes_straight(mark, share):
    found = Imported(score(f"{mark} {EIGHTHS}"))
    assert found.lines("swing") == [f"{share}%"] * (share != 50)
    assert found.score.voices[0].notes[1].onset == Fraction(share, 100)
    assert found.said("sixteenths") == ("16th" in mark)


def test_swing_ends_where_the_score_says_and_where_it_counts_in_threes():
    music = f"{words('Swing')} {EIGHTHS} | 6/8 C4:.5=one D4:2.5=more | 4/4 {EIGHTHS} | "
    found = Imported(score(f"{music} {words('Straight')} {EIGHTHS}"))
    onsets = [note.onset for note in found.score.voices[0].notes if note.lyric == "more"]
    assert onsets == [Fraction(each) for each in ("0.66", "4.5", "7.66", "11.5")]


SWUNG = """
swing: 60%
[Verse]
dynamics: ... p | - | mf:2 >:2 | pp
lead:   ... (C4 D4) | (E4 ~F4) G4{accent} A4{breath} (G4 F4) | E4:2 r:2{fermata} |
lyrics: On the way we go to the sea
[Coda]
swing: 50%
dynamics: f | < > | f
lead:   (C4 D4) E4:3 | -:4{fermata} |
lyrics: And so home
"""


@pytest.mark.parametrize("song", [MARKED, SWUNG])
def test_a_lead_sheet_comes_back_with_its_marks(song):
    def marks(score):
        voices = {
            voice.track.lower(): [
                (*note[:4], note.options.only(["scoop", "fall", "slide", "accent", "breath"]))
                for note in voice.notes
            ]
            for voice in score.voices
        }
        levels = {voice.track.lower(): level_curve(voice, score) for voice in score.voices}
        return voices, levels, score.fermatas

    checked = check(Source.of_text(song), Config())
    found = Imported(format_for(".musicxml").translate(checked).data)
    assert marks(found.score) == marks(checked.analysis.score)
    assert "~" in found.text


def level_curve(voice, score):
    """The loudness, in steps, in the middle of each note."""
    points = dynamic_steps(voice.dynamics, score.clock())
    beats, steps = [float(at.beat) for at in points], [at.value for at in points]
    middles = [float(note.onset + note.duration / 2) for note in voice.notes]
    return numpy.interp(middles, beats or [0], steps or [0]).round(2).tolist()
