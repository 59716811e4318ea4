"""The right words on the right notes."""

import pytest

from descant.formats.reading import read_music
from support.musicxml import Imported, check_import, score


def test_a_word_then_a_slurred_note():
    check_import("C4=hel- D4(=lo E4) r", "C4=hello D4=+ E4=-")


def test_no_vowel_is_held_across_a_rest():
    remark = "Notes with no words sing `la`: bar 1 of the score, in `Voice`."
    check_import("C4~=ah C4 r D4", "C4:2=ah r D4", remark)


def test_a_word_goes_on_over_a_melisma():
    found = check_import("C4=Men- D4 E4=schen, r", "C4=Menschen D4=- E4=+")
    assert "Men- _ schen" in found.text


def test_a_word_is_parted_at_a_rest_so_that_all_of_it_sounds():
    remark = "In bar 1 of `Voice`, a `+` or `-` after a rest is given a lyric of its own."
    found = check_import("C4=win- D4 r E4=dow,", "C4=win D4=- r E4=dow", remark)
    assert [note.options.phonemes for note in found.score.voices[0].notes] == [
        "w ih n",
        None,
        "d ow",
    ]


def test_a_long_run_with_no_slur_is_reported():
    fact = "Notes with no word, slur or extender hold the vowel before"
    sung = "C4=oh D4=- E4=- F4=- G4:4=-"
    check_import("C4=oh D4 E4 F4 | G4:4", sung, f"{fact}: bars 1 and 2 of the score, in `Voice`.")
    check_import("C4=oh_ D4 E4 F4 | G4:4", sung)


@pytest.mark.parametrize(
    ("lyric", "sung"),
    [
        ("<text>mi</text><elision>‿</elision><text>al</text>", "mi al"),
        ("<text>mi‿al</text>", "mi al"),
        ("<text>na.è</text>", "na è"),
        ("<text>1.\u00a0Shine,</text>", "Shine"),
        ("<text>1.-3.Shine</text>", "Shine"),
        ("<text>99</text>", "99"),
        ("<text>“o’er!”</text>", "o'er"),
        ("<text>Ro\u0308s</text>", "Rös"),
        ("<text>свет</text>", "свет"),
        ("<text>ｶﾞ</text>", "ガ"),
        ("<humming/>", "mm"),
    ],
)
def test_what_a_lyric_sings(lyric, sung):
    data = score("C4:4=x").replace(b"<syllabic>single</syllabic><text>x</text>", lyric.encode())
    assert Imported(data).voices == {"Voice": f"C4:4={sung}"}


def test_kana_are_never_joined_and_set_the_language():
    found = check_import("C4=さ- D4=く- E4=ら F4=ー", "C4=さ D4=く E4=ら F4=-")
    assert found.score.voices[0].language == "japanese"


def test_pinyin_sets_the_language_as_in_other_formats():
    found = Imported(score("C4=xiao D4=he E4=liu F4=guo | G4=wo F4=de E4=jia D4=xiang"))
    assert found.score.voices[0].language == "mandarin"


def test_a_language_that_the_notation_lacks_is_reported_once():
    music = "C4=över D4=gröna E4=kullar F4=flyger | G4=fåglar F4=sent E4=och D4=hem"
    [remark] = [r for r in Imported(score(Soprano=music, Alto=music)).remarks if "lacks" in r]
    assert remark.startswith("The words of `Soprano` and `Alto` seem to be in a language")


def test_kanji_are_reported():
    remark = "Kanji are kept, and need their readings in kana: bar 1 of the score, in `Voice`."
    check_import("C4:2=空 D4:2=へ", "C4:2=空 D4:2=へ", remark)


def test_a_stray_hyphen_between_english_words_is_ignored():
    remark = (
        "A hyphen between two English words that make no known word is dropped: "
        "bar 1 of the score, in `Voice`."
    )
    check_import("C4=we D4=will- E4=ne- F4=ver", "C4=we D4=will E4=never F4=+", remark)


def test_a_word_with_a_suffix_stays_whole_though_the_dictionary_lacks_it():
    check_import("C4=plump- D4=ness E4=moon- F4=ward", "C4=plumpness D4=+ E4=moonward F4=+")


def test_a_grace_note_keeps_its_word():
    remark = (
        "Grace notes take their time from the note beside them: bar 1 of the score, in `Voice`."
    )
    check_import("gD4=sun C4:2 E4:2=set", "D4=sun C4=- E4:2=set", remark)


def test_a_tie_gives_way_to_a_verse_that_has_a_syllable_there():
    check_import("[: C4:2~=sun/star- C4:2=/light :]", "C4:4=sun C4:2=starlight C4:2=+")


def test_two_voices_on_a_staff_with_their_own_words():
    found = Imported(score("E4:4=high << C4:2=/down D4:2=/low"))
    assert found.voices == {"Voice": "E4:4=high", "Voice 2": "C4:2=down D4:2=low"}
    assert found.remarks == []


def test_a_second_voice_shares_the_words():
    found = Imported(score("E4:2=win- F4:2=ter << C4 B3 D4:2"))
    assert found.voices["Voice 2"] == "C4=winter B3=- D4:2=+"
    assert found.remarks == ["The words of `Voice` are shared: bar 1 of the score, in `Voice 2`."]


def test_a_tune_that_moves_to_another_voice_stays_one():
    check_import("E4:4=one | r:4 << C4:4=two", "E4:4=one C4:4=two")


def test_another_voice_may_hold_a_verse_s_own_rhythm():
    music = "[: C4:4=one/two | D4:4=day << D4:2=/long E4:2=/night :]"
    check_import(music, "C4:4=one D4:4=day C4:4=two D4:2=long E4:2=night")


def test_a_chord_s_lower_note_sings_the_whole_word():
    found = Imported(score("C4=the G4=morn- G4:2=ing +E4:2"))
    assert found.voices == {
        "Voice": "C4=the G4=morning G4:2=+",
        "Voice low": "r G4=morning E4:2=+",
    }


def test_a_choir_shares_the_top_line_s_words_and_the_piano_is_left_out():
    data = score(Soprano="E4:2=a- F4:2=men", Alto="C4:2 D4:2", Bass="C3:2 F3:2", Piano="C5:4")
    found = Imported(data)
    assert found.voices == {
        "Soprano": "E4:2=amen F4:2=+",
        "Alto": "C4:2=amen D4:2=+",
        "Bass": "C3:2=amen F3:2=+",
    }
    assert found.remarks[0] == "Left out as not sung: `Piano` (4). `--track` picks parts."
    assert list(Imported(data, ["4", "alto"]).voices) == ["Alto", "Piano"]


def test_a_bass_beside_one_singer_is_an_instrument():
    assert list(Imported(score(Vocals="E4:4=oh", Bass="C2:4")).voices) == ["Vocals"]


def test_a_melisma_goes_on_after_a_rest_on_its_own_vowel():
    remark = "In bar 1 of `Voice`, a `+` or `-` after a rest is given a lyric of its own."
    sung = "C4=Glo D4=- r E4=aw F4=- G4=ry C4:2=be"
    check_import("C4=Glo- D4 r E4 | F4 G4=ry C4:2=be", sung, remark)


def test_a_hyphen_before_a_syllable_joins_it():
    check_import("C4:2=for D4:2=-get", "C4:2=forget D4:2=+")


def test_punctuation_or_a_capital_outweighs_a_hyphen_on_one_side():
    check_import("C4=day,- D4=go E4=far- F4=Now", "C4=day D4=go E4=far F4=Now")


def test_a_dash_after_a_word_is_no_hyphen():
    check_import("C4:2=oh– D4:2=my", "C4:2=oh D4:2=my")


def test_a_compound_that_both_sides_mark_stays_whole():
    data = score("C4:2=grand- D4:2=tree").replace(b">single<", b">end<")
    assert Imported(data).voices == {"Voice": "C4:2=grandtree D4:2=+"}


@pytest.mark.parametrize(
    "typed", ["[1. Shine", "1.3.7.Shine", "2 Shine", "(Girl) Shine", "She. Shine"]
)
def test_a_label_before_a_word_is_not_sung(typed):
    data = score("C4:4=x").replace(b"<text>x", f"<text>{typed}".encode())
    assert Imported(data).voices == {"Voice": "C4:4=Shine"}


def test_a_line_starts_at_a_capital_after_punctuation_or_a_rest():
    music = "C4=Go, D4=I E4=say. F4=Then | C4=see, D4=and E4=Paul r | C4:4=Will"
    [part] = read_music(score(music), "song.xml").parts
    assert [note.lyric for note in part.notes if note.starts_line] == ["Then", "Will"]


def test_a_tie_does_not_reach_over_a_rest():
    assert Imported(score("C4~=oh r C4 D4=my")).voices == {"Voice": "C4=oh r C4 D4=my"}


def test_a_dynamic_typed_as_a_lyric_is_not_sung():
    found = Imported(score("C4:2=oh D4:2=mf"))
    assert found.voices == {"Voice": "C4:2=oh D4:2=-"}
    assert "`mf` in bar 1" in found.remarks[0]
