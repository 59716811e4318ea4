"""Who sings: voices on one staff, shared words, accompaniments and small staves."""

import random
import re

import pytest

from support.musicxml import Imported, check_import, measure_of, score

LONG = "C4:4=now | D4:4=light | E4:4=falls | F4:4=on"
SUNG = "C4:4=now D4:4=light E4:4=falls F4:4=on"


@pytest.mark.parametrize(
    ("tenor", "sung"),
    [
        ("C3:2 G3 E3", "C3:2=silver G3=water E3=+"),
        ("C3 D3 E3:2", "C3=silver D3=+ E3:2=water"),
        ("r D3 E3 F3", "r D3=silver E3=water F3=+"),
        ("C3~ C3 E3 F3", "C3:2=silver E3=water F3=+"),
    ],
)
def test_a_shared_word_stays_whole_where_a_syllable_has_no_note(tenor, sung):
    found = Imported(score(Soprano="G4=sil- F4=ver E4=wa- D4=ter", Tenor=tenor))
    assert found.voices["Tenor"] == sung
    assert any("sung with the rest of its word: bar 1 of" in each for each in found.remarks)


def test_a_shared_syllable_takes_a_note_that_comes_early():
    found = Imported(score(Soprano="G4=we F4=go E4=far D4=on", Alto="C4 D4 E4:.5 F4:1.5"))
    assert found.voices["Alto"] == "C4=we D4=go E4:.5=far F4:1.5=on"


def test_a_part_shares_the_words_of_the_one_that_it_moves_with():
    data = score(
        Soprano="G4:2=high A4=up B4=there", Tenor="C3=far D3=down E3:2=here", Bass="C2 D2 E2:2"
    )
    assert Imported(data).voices["Bass"] == "C2=far D2=down E2:2=here"


def test_a_second_voice_that_starts_inside_a_word_sings_all_of_it():
    found = Imported(score(f"{LONG} | G4:2=win- A4:2=ter << r:2 F4:2"))
    assert found.voices["Voice 2"].endswith("G4:2=winter F4:2=+")


def test_a_wordless_note_in_unison_is_the_rhythm_of_the_verse_that_it_fits():
    music = "[: C4:4=we/you | D4=lit-/break D4=tle E4:2=bay/day << D4:2 | C4:4=now/too :]"
    first = "C4:4=we D4=little D4=+ E4:2=bay C4:4=now"
    fact = "A second voice with no words is taken as the rhythm of some verses"
    remark = f"{fact}: bar 2 of the score, in `Voice`."
    check_import(music, f"{first} C4:4=you D4:2=break E4:2=day C4:4=too", remark)


def test_another_voice_may_divide_a_note_for_one_verse():
    music = "[: C4:4=we/you | D4:4=sun/star- << D4:2 D4:2=/light | C4:4=now/too :]"
    sung = "C4:4=we D4:4=sun C4:4=now C4:4=you D4:2=starlight D4:2=+ C4:4=too"
    assert Imported(score(music)).voices == {"Voice": sung}


def test_the_first_track_has_the_words_where_an_ossia_is_the_upper_voice():
    found = Imported(score(f"{LONG} | G5:2 A5:2 << E5:2=com- F5:2=ing | C5:4=home"))
    assert found.voices["Voice"] == f"{SUNG} E5:2=coming F5:2=+ C5:4=home"
    assert found.voices["Voice 2"].endswith("G5:2=coming A5:2=+")


def test_an_echo_under_a_held_note_is_a_second_singer():
    found = Imported(score(f"{LONG} | G4:4~=home | G4:4 << C4:2=go D4:2=home"))
    assert found.voices["Voice"] == f"{SUNG} G4:8=home"
    assert found.voices["Voice 2"].endswith("C4:2=go D4:2=home")
    assert "get a track of their own: bar 6 of the score" in found.remarks[0]


def test_voices_with_a_verse_number_each_are_one_singer():
    found = Imported(score("C4:4=1.day << C4:2=2.eve- D4:2=ning | E4:4=ends << E4:4=falls"))
    assert found.voices == {"Voice": "C4:4=day E4:4=ends C4:2=evening D4:2=+ E4:4=falls"}


def test_a_direction_typed_as_a_lyric_does_not_make_a_piano_sing():
    piano = "C3 E3 G3 E3 | C3=faster E3 G3 E3 | C3:4 | C3:4 | C3:4"
    found = Imported(score(Voice=f"{LONG} | G4:4=us", Piano=piano))
    assert list(found.voices) == ["Voice"]
    assert found.remarks == ["Left out as not sung: `Piano` (2). `--track` picks parts."]


def test_figured_bass_is_no_lyric():
    assert list(Imported(score(Voice="C4:4=oh", Cello="C3:2=6 D3:2=5")).voices) == ["Voice"]


def test_a_choir_part_may_be_named_with_the_instrument_that_doubles_it():
    parts = {"Soprano": "E4:4=oh", "Alto Oboe": "C4:4", "Tenor Viola": "G3:4", "Alto Sax": "C4:4"}
    assert list(Imported(score(**parts)).voices) == ["Soprano", "Alto Oboe", "Tenor Viola"]


def test_an_ossia_staff_is_left_out_until_it_is_asked_for():
    data = score(Ossia="r:4 | r:4 | r:4 | r:4 | C5:4=us", Voice=f"{LONG} | G4:4=us")
    found = Imported(data)
    assert list(found.voices) == ["Voice"]
    assert found.remarks == [
        "A small staff of alternative notes is left out (`--track 1`): bar 5 of the score."
    ]
    assert list(Imported(data, ["1", "2"]).voices) == ["Ossia", "Voice"]


def test_a_small_staff_for_one_verse_is_sung_in_that_verse():
    main = "[: C4:4=a/b | C4:4=c/d | C4:4=e/f | C4:4=g/h | D4:4=day :]"
    small = "r:4 | r:4 | r:4 | r:4 | E4:2=eve- F4:2=ning"
    [sung] = Imported(score(**{"Voice": main, "Verse 2": small})).voices.values()
    assert "C4:4=g D4:4=day C4:4=b" in sung
    assert sung.endswith("C4:4=h E4:2=evening F4:2=+")


def test_the_singer_keeps_their_meter_beside_an_accompaniment_in_another():
    rest = '{<note><rest measure="yes"/><duration>72</duration></note>}'
    data = score(opening="", Piano="12/8 C3:6 | C3:6", Voice=f"4/4 {rest} | C4:4=wake")
    found = Imported(data)
    assert found.voices == {"Voice": "r:4 C4:4=wake"}
    assert [str(meter) for _, meter in found.score.meters] == ["4/4"]
    assert any("check the singer's tempo: bars 1 and 2" in each for each in found.remarks)


def test_a_rest_too_many_in_one_part_does_not_lengthen_the_bar():
    data = score(Soprano="E4:4=we | F4:4=go", Alto="r:2 r:2 r:2 | C4:4=go")
    assert Imported(data).voices == {"Soprano": "E4:4=we F4:4=go", "Alto": "r:4 C4:4=go"}


def test_a_longer_alternative_to_a_note_is_no_second_singer():
    remark = "A longer alternative to a note is left out: bars 5 and 6 of the score, in `Voice`."
    check_import(f"{LONG} | G4=us r:3 << G4:4~ | r:4 << G4:4", f"{SUNG} G4=us", remark)


def tangled_bar(chance, words):
    notes = []
    for length in chance.choice([[4], [2, 2], [1, 1, 2], [3, 1], [1, 1, 1, 1]]):
        verses = [next(words) + chance.choice(["", "", "-"]) for _ in range(2)]
        lyric = "/".join(verse * (chance.random() < 0.6) for verse in verses)
        note = chance.choice(["C4", "C4", "E4", "r"]) + f":{length}"
        notes.append(note if note[0] == "r" else f"{note}{chance.choice(['', '', '~'])}={lyric}")
    return " ".join(notes)


@pytest.mark.parametrize("seed", range(20))
def test_no_syllable_of_tangled_voices_is_lost_without_a_remark(seed):
    chance = random.Random(seed)
    words = (f"{a}{b}{c}" for a in "bdgkz" for b in "aeiou" for c in "bdgkmnpstz")
    bars = [tangled_bar(chance, words) for _ in range(6)]
    bars = [
        f"{bar} << {tangled_bar(chance, words)}" if at % 3 else bar for at, bar in enumerate(bars)
    ]
    bars = [bar if chance.random() < 0.6 else bar.partition("<<")[0] for bar in bars]
    music = f"[: {' | '.join(bars)} :]"
    found = Imported(score(Soprano=music, Alto=" | ".join(["C4 C4:2 C4"] * 6)))
    heard = " ".join(note.lyric for voice in found.score.voices for note in voice.notes)
    lost = [each for each in re.findall("[=/]([a-z]{3})", music) if each not in heard]
    assert not lost or any("no pass" in each or "not sung" in each for each in found.remarks)


def test_a_note_that_one_verse_divides_stays_whole_in_another():
    bar = "D4:2=//oh D4:2=/fair/my << D4:4=day/so"
    [sung] = Imported(score(f"C4:4=a/b/c | {bar} | C4:4=d/e/f")).voices.values()
    assert sung.startswith("C4:4=a D4:4=day C4:4=d C4:4=b D4:2=so D4:2=fair C4:4=e")


def test_a_grace_note_is_left_out_with_the_cue_note_that_it_leads_to():
    cue = "{" + measure_of("C5:4").replace("<note>", "<note><cue/>").replace(">1</v", ">2</v") + "}"
    back = "{<backup><duration>48</duration></backup>}"
    found = Imported(
        score(f"C4:4=now | D4:4=light | E4:4=falls << E4:4 gC5 | F4:4=on {back} {cue}")
    )
    assert found.voices == {"Voice": SUNG}
    assert any("are left out: bar 4 of" in each for each in found.remarks)


def test_a_tie_that_gives_way_to_a_shared_syllable_is_reported():
    def remarks(alto):
        music = score(Soprano="G4=we G4:2=go D4=on", Alto=alto).decode()
        tied = '<duration>24</duration><tie type="stop"/>'
        return Imported(music.replace("<duration>24</duration>", tied).encode()).remarks

    again = "A tied note is sung again, to take a shared syllable: bar 1 of the score, in `Alto`."
    assert again in remarks("C4~ C4:2 B3")
    assert again not in remarks("C4 C4 D4 B3")
