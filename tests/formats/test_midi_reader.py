import random

import pytest

from descant.source.diagnostics import DescantError
from support.sequences import Result, meta, midi, named, note, tune, words

SCALE = (60, 62, 64, 65, 67, 69, 71, 72)
LINE = ("Un", "der ", "the ", "o", "pen ", "sky ", "we ", "go ")
SUNG = ["Under", "+", "the", "open", "+", "sky", "we", "go"]


def read(*tracks, **options):
    return Result(midi(*tracks), "song.mid", **options)


def sing(*texts, **options):
    return read(words(*texts, **options) + tune(*[60] * len(texts)))


def test_one_kana_is_shift_jis_unless_told_otherwise():
    data = words("あ", encoding="cp932") + tune(60)
    assert read(data).notes == "C4=あ"
    assert "read as Shift-JIS" in read(data).remarks
    assert read(data, encoding="gbk").notes == "C4=偁"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("春 天 的 风 吹 过 我 的 家", "gbk"),
        ("春 天 的 風 吹 過 我 的 家", "cp950"),
        ("바 람 이 불 어 오 는 곳", "cp949"),
        ("は る の か ぜ", "euc_jp"),
        ("schön grün Straße für", "cp1252"),
        ("på sjø blå øy", "cp1252"),
        ("mañana él cantó aquí", "cp1252"),
        ("ве тер по ёт над ре кой", "cp1251"),
        ("żółta łąka śpiewa pieśń", "cp1250"),
    ],
)
def test_the_encoding_is_found_from_all_the_lyrics(text, encoding):
    assert sing(*text.split(), encoding=encoding).lyrics == text.split()


def test_half_width_kana():
    assert sing("ｻ", "ｸ", "ﾗ", encoding="cp932").lyrics == ["サ", "ク", "ラ"]


def test_a_broken_character_spoils_only_itself():
    kana = "あいうえおかきくけこさしすせそ"
    broken = meta("lyrics", 480 * len(kana), text="\x82")
    song = read(words(*kana, encoding="cp932") + broken + tune(*[60] * 16))
    assert song.lyrics[:15] == list(kana)
    assert "Unreadable in this encoding: 1 lyric of `Track 1`, at bar 4 beat 4" in song.remarks


@pytest.mark.parametrize(
    "texts",
    [
        LINE,
        ("\\Un", "der", " the", " o", "pen", "/sky", " we", " go!"),
        ("Un-", "der", "the", "o-", "pen", "sky,", "we", "go"),
        ("Un", "-der", "the", "o", "-pen", "sky", "we", "go"),
        ("Un- ", "der ", "the ", "o- ", "pen\r", "sky ", "we ", "go\r\n"),
        ("<Un", "der^", "the^", "o", "pen/", "sky^", "we^", "go"),
        ("Under", None, "the", "open", None, "sky", "we", "go"),
        ("[Verse] Under the open sky", None, None, None, None, None, "we go", None),
    ],
)
def test_syllables_are_joined_into_words(texts):
    assert sing(*texts).lyrics == SUNG


def test_unmarked_syllables_are_joined_by_the_dictionary():
    assert sing("the", "gen", "tle", "sea").lyrics == ["the", "gentle", "+", "sea"]


def test_a_word_with_an_elision_is_sung_a_syllable_at_a_time_as_in_the_notation():
    assert sing("can", "ta", "re a", "mor ", "de ").lyrics == ["can", "ta", "re a", "mor", "de"]


def test_syllables_are_joined_in_any_alphabet():
    assert sing("ве-", "тер", encoding="utf-8").lyrics == ["ветер", "+"]


def test_two_words_on_a_note_leave_the_others_in_place():
    song = sing("o", "ver and o", "ver ", "a", "gain ")
    assert song.lyrics == ["o", "ver and o", "ver", "again", "+"]
    assert "Several words on one note: 1 lyric of `Track 1`, at bar 1 beat 2" in song.remarks


@pytest.mark.parametrize(
    ("texts", "sung"),
    [
        (("ぜったい", None, None), "ぜっ た い"),
        (("ぜったい", None, None, None), "ぜ っ た い"),
        (("ぜっ", "た", "い"), "ぜっ た い"),
        (("くわ", None, "きゃ"), "く わ きゃ"),
        (("りゃん", "せ"), "りゃん せ"),
        (("海[う", "み]", "空(そら)", None), "う み そ ら"),
        (("ギター", None, None), "ギ タ -"),
    ],
)
def test_kana_groups(texts, sung):
    assert sing(*texts).lyrics == sung.split()


def test_a_small_overlap_is_trimmed_and_placed():
    song = read(note(0, 481) + note(480, 960, 62) + words("one", "two"))
    assert song.notes == "C4=one D4=two"
    assert "next note starts: 1 note of `Track 1`, at bar 1 beat 1 (`one`)" in song.remarks


def test_one_pitch_may_overlap_itself():
    song = read(tune(60, 60, 60, length=490))
    assert song.notes == "C4 C4 C4"
    assert "next note starts: 2 notes" in song.remarks


def test_a_missing_release_spoils_no_other_note():
    stuck = note(0, 0, 72)[:1]
    assert read(stuck + tune(60, 72, 62, 72, 64, start=480)).notes == "C5 C4 C5 D4 C5 E4"


def test_a_chord_gives_its_highest_note():
    song = read(note(0, 960, 60) + note(10, 960, 67) + note(480, 960, 64) + words("ah"))
    assert song.notes == "G4:2=ah"
    assert "under a higher note: 2 notes" in song.remarks


def test_of_two_lyrics_at_one_tick_the_first_is_sung():
    song = read(words("day") + words("night") + tune(60, 62))
    assert song.notes == "C4=day D4=-"
    assert (
        "first lyric at one moment is sung: 1 lyric of `Track 1`, at bar 1 beat 1" in song.remarks
    )


@pytest.mark.parametrize("mora", ["きゃ", "キャ", "ファ", "パン", "カッ"])
def test_kana_that_lean_on_another_join_it_at_one_tick(mora):
    assert read(words(*mora, step=0) + tune(60)).lyrics == [mora]


def test_a_vowel_is_not_held_across_a_rest():
    song = read(words("ah") + tune(60, 62) + note(1440, 1920, 64))
    assert song.notes == "C4=ah D4=- r E4"
    assert "having no words: 1 note of `Track 1`, at bar 1 beat 4" in song.remarks


def test_a_syllable_with_no_note_moves_no_other():
    notes = note(0, 960, 60) + note(1440, 1920, 62) + tune(64, 65, 67, 69, start=1920)
    song = read(words(*["one", "two", "three", "four", "five", "six", "sev", "eight"]) + notes)
    assert song.notes == "C4=one C4=two r D4=four E4=five F4=six G4=sev A4=eight"
    assert "having no note: 1 syllable of `Track 1`, at bar 1 beat 3 (`three`)" in song.remarks


def test_a_grace_note_starts_the_syllable():
    song = read(note(420, 480, 62) + note(480, 960, 60) + words(None, "come"))
    assert song.lyrics == ["come", "-"]


@pytest.mark.parametrize("seed", range(5))
def test_played_timing_is_quantised(seed):
    off = random.Random(seed).randint
    events = []
    for at, (pitch, text) in enumerate(zip(SCALE, LINE, strict=True), 4):
        events += note(240 * at + off(-25, 25), 240 * at + off(190, 260), pitch)
        events += words(text, start=240 * at + off(-40, 40))
    assert "(C4 D4) (E4 F4) | (G4 A4) (B4 C5)" in read(events).text
    assert read(events).lyrics == SUNG


def test_words_that_are_shown_early_are_moved_onto_their_notes():
    song = read(words(*LINE, start=300, step=240), tune(*SCALE, start=480, step=240))
    assert song.lyrics == SUNG
    assert "0.38 beats before" in song.remarks


BAND = (
    words("@KMIDI KARAOKE FILE", "@TOpen Sky", step=0, kind="text")
    + words(*LINE, start=1920, kind="text"),
    named("Kit") + tune(*[60] * 12, channel=9),
    named("Bass") + tune(*[36, 43] * 6, channel=1),
    named("Piano") + tune(*[60] * 12, channel=2) + tune(*[67] * 12, channel=2),
    named("Flute") + tune(*SCALE, start=1920, channel=3),
    named("Harp") + tune(*SCALE * 3, step=240, channel=4),
)


def test_the_tune_is_picked_out_of_an_arrangement():
    song = read(*BAND)
    assert (list(song.voices), song.lyrics, song.score.title) == (["Flute"], SUNG, "Open Sky")
    assert "unless --track names them: 1 `Kit`, 2 `Bass`, 3 `Piano` and 5 `Harp`" in song.remarks


def test_the_choice_of_track_can_be_overridden():
    song = read(*BAND, tracks=["piano", "4"])
    assert list(song.voices) == ["Piano", "Flute"]
    assert song.lyrics == ["la"] * 4 + SUNG


def test_one_track_is_parted_by_channel():
    events = words(*LINE) + tune(*[40] * 8) + tune(*SCALE, channel=3)
    assert list(read(events).voices) == ["Channel 4"]


def test_each_singer_of_a_choir_keeps_their_own_words():
    song = read(named("Alto") + words("ah") + tune(60), named("Tenor") + words("oh") + tune(55))
    assert song.voices == {"Alto": "C4=ah", "Tenor": "G3=oh"}


def test_a_harmony_in_a_band_is_pointed_out():
    tracks = (*BAND[:5], named("Horn") + tune(*[57] * 8, start=1920, channel=5))
    assert "\n5 `Horn` may be sung too" in read(*tracks).remarks
    assert "import with `--track 4 --track 5`." in read(*tracks).remarks
    taken = read(*tracks, tracks=["4", "5"])
    assert taken.voices["Horn"].startswith("r:4 A3=Under")
    assert "may be sung too" not in taken.remarks


def test_a_duet_shares_one_track_of_words():
    song = read(words(*LINE * 3), tune(*SCALE * 2), tune(*SCALE, start=16 * 480, channel=1))
    assert [[n.lyric for n in voice.notes] for voice in song.score.voices] == [SUNG * 2, SUNG]


def test_the_same_words_twice_are_sung_once():
    song = read(words(*LINE, kind="text"), words(*LINE) + tune(*SCALE))
    assert song.lyrics == SUNG
    assert "left out" not in song.remarks.lower()


def test_with_no_lyrics_the_tune_is_a_stated_guess():
    song = read(*BAND[1:5])
    assert list(song.voices) == ["Flute"]
    assert "as a guess" in song.remarks


def test_a_meter_that_comes_early_cuts_a_bar_short():
    conductor = meta("time_signature") + meta("time_signature", 2400, numerator=3)
    song = read(conductor + meta("set_tempo", 960, tempo=666_667), tune(*SCALE))
    assert song.meters == [(0, "4/4"), (1, "1/4"), (2, "3/4")]
    assert song.tempos == [(0, 120), (2, 90)]


def test_markers_name_the_sections():
    song = read(words("Verse", "Chorus", step=1920, kind="marker"), tune(*SCALE))
    assert [section.name for section in song.score.sections] == ["Verse", "Chorus"]


@pytest.mark.parametrize("event", [b"\xff\x59\x02\x40\xff", b"\xff\x4b\x02ab"])
def test_an_invalid_or_unknown_event_keeps_its_time(event):
    data = midi(meta("key_signature", 480, key="C") + note(960, 1440))
    assert Result(data.replace(b"\xff\x59\x02\0\0", event), "a.mid").notes == "r:2 C4"


def test_wrappers_and_foreign_chunks_are_passed_over():
    data = midi(tune(60))
    wrapped = b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + data[:14] + b"XFIH\0\0\0\1x" + data[14:] + b"\0\0"
    assert Result(wrapped, "song.rmi").notes == "C4"


def test_a_file_that_is_cut_short_is_refused():
    with pytest.raises(DescantError, match="cut short in track 1"):
        Result(midi(tune(*SCALE))[:-9], "song.mid")


def test_the_track_that_has_the_words_is_not_said_to_lack_them():
    timing = named("Lyrics") + words(*LINE) + tune(*[48] * 8, channel=2)
    song = read(timing, named("Melody") + tune(*SCALE))
    assert list(song.voices) == ["Melody"]
    assert "no lyrics in the file" not in song.remarks
