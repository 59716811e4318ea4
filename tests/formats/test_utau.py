import pytest

from descant.source.diagnostics import DescantError
from support.sequences import Result, ust, ustx


def read(*lyrics, **options):
    return Result(ust(*lyrics, **options), "song.ust")


def test_a_path_in_another_encoding_does_not_matter():
    assert read("あ", header=b"VoiceDir=" + "D:\\音源库\\镕".encode("gbk")).notes == "C4=あ"


@pytest.mark.parametrize("digits", [1, 4])
def test_one_entry_then_the_end_is_one_note(digits):
    assert read("あ", digits=digits).notes == "C4=あ"


@pytest.mark.parametrize("encoding", ["cp932", "gbk", "utf-8", "euc_jp"])
def test_kana_in_any_encoding(encoding):
    assert read(*"さくらのはな", encoding=encoding).lyrics == list("さくらのはな")


def test_the_charset_is_followed_unless_the_user_names_another():
    data = ust("偁", encoding="gbk", header=b"Charset=GBK")
    assert Result(data, "a.ust").lyrics == ["偁"]
    assert Result(data, "a.ust", encoding="cp932").lyrics == ["あ"]


def test_chinese_in_gbk():
    song = read(*"春天的风吹过山", encoding="gbk")
    assert (song.lyrics, song.language) == (list("春天的风吹过山"), "mandarin")


def test_chinese_words_are_not_breaths_or_rests():
    assert read(*"呼吸休息", encoding="utf-8").lyrics == list("呼吸休息")


def test_aliases_become_words_and_a_release_is_a_rest():
    song = read("- か", "a き_B3", "a R", "く")
    assert song.notes == "C4=か C4=き r C4=く"
    assert "release of a vowel: 1 note of `lead`, at bar 1 beat 3 (`a R`)" in song.remarks


@pytest.mark.parametrize(
    ("alias", "word"),
    [
        *[("* あ", "あ"), ("a か↑", "か"), ("き強C4", "き"), ("n きゃA#3", "きゃ"), ("あ2", "あ")],
        *[("ヴぁ", "ヴぁ"), ("ｶﾞ", "ガ"), ("_さ", "さ"), ("a ・あ", "あ"), ("あパワー", "あ")],
        *[("息1", "br"), ("br2", "br"), ("吸", "br"), ("+", "-"), ("ー", "-"), ("a n", "n")],
        *[("見て", "見て"), ("a ん", "ん")],
    ],
)
def test_an_alias(alias, word):
    assert read("ら", alias, "ら").lyrics == ["ら", word, "ら"]


def test_a_passage_into_a_consonant_belongs_to_its_vowel():
    song = read({"Lyric": "さ", "Length": 360}, {"Lyric": "a k", "Length": 120}, "く", "u n", "な")
    assert song.notes == "C4=さ C4:2=く C4=な"
    assert "being a consonant: 2 notes" in song.remarks


@pytest.mark.parametrize(
    ("aliases", "words", "language"),
    [
        ("- sa|a ku|u ra_G4|a R", ["sa", "ku", "ra"], "japanese"),
        ("- xiao|ao x|xing|ing zh|zhuang|ang R", ["xiao", "xing", "zhuang"], "mandarin"),
        ("- d'e|e n'|sh|toa|oa t|'i R", ["- d'e", "e n'", "sh", "toa", "oa t"], "english"),
        ("-fl|_la|a s|s1|1ng-", ["-fl", "_la", "a s", "s1", "1ng-"], "english"),
        ("a day|in|win-|ter", ["a day", "in", "winter", "+"], "english"),
    ],
)
def test_aliases_in_latin_letters_are_judged_together(aliases, words, language):
    song = read(*aliases.split("|"))
    assert (song.lyrics, song.language) == (words, language)


def test_the_first_note_mends_an_absurd_tempo():
    song = read(
        {"Lyric": "あ", "Tempo": 140}, {"Lyric": "い", "Tempo": "90,5"}, header=b"Tempo=50000"
    )
    assert song.tempos == [(0, 140), (1, 90.5)]


def test_with_no_usable_tempo_it_is_120():
    song = read("あ", header=b"Tempo=50000")
    assert song.tempos == [(0, 120)]
    assert "no usable tempo" in song.remarks


def test_version_two_places_notes_and_has_meters():
    entries = [{"Lyric": "あ", "Delta": delta, "Duration": 240} for delta in (480, 960)]
    song = read(*entries, header=b"Tempo=120\nTimeSignatures=(3/4/0),")
    assert (song.notes, song.meters) == ("r C4:.5=あ r:1.5 C4:.5=あ", [(0, "3/4")])


def test_a_drawn_rhythm_is_kept():
    entries = [{"Lyric": "あ", "Length": length} for length in (420, 60, 479, 481)]
    assert read(*entries).notes == "C4:.875=あ C4:.125=あ C4=あ C4=あ"


def test_an_entry_with_no_length_is_refused():
    with pytest.raises(DescantError, match="`Length` is missing"):
        read("あ", {"Lyric": "い", "Length": ""}, "う")


def test_a_file_that_is_cut_short_says_so():
    assert "may be cut short" in Result(ust("あ").removesuffix(b"[#TRACKEND]\r\n"), "a.ust").remarks


@pytest.mark.parametrize(
    ("typed", "sung"),
    [
        ("listen +~ +", "listen - +"),
        ("listen + + +*", "listen + - -"),
        ("no on null yes 1", "no on null yes 1"),
        ("あ + い", "あ - い"),
        ("hey, you! AP", "hey you br"),
    ],
)
def test_openutau_lyrics(typed, sung):
    assert Result(ustx(*typed.split()), "song.ustx").lyrics == sung.split()


def test_phoneme_hints_are_kept_where_they_can_be_sung():
    song = Result(ustx("read[r eh d]", "live[l I v]"), "song.ustx")
    notes = song.score.voices[0].notes
    assert [(n.lyric, n.options.phonemes) for n in notes] == [("read", "r eh d"), ("live", None)]
    assert "1 phoneme hint of `Track 1`, at bar 1 beat 2 (`live[l I v]`)" in song.remarks


_SECOND_TRACK = """\
- {track_no: 1, position: 1920, notes: [{position: 480, duration: 960, tone: 64, lyric: oh}]}
tracks: [{track_name: High}, {track_name: Low, mute: true, volume: -3, pan: -50}]
tempos: [{position: 0, bpm: 100}, {position: 1920, bpm: 80}]
time_signatures: [{bar_position: 0, beat_per_bar: 4}, {bar_position: 1, beat_per_bar: 3}]
wave_parts: [{relative_path: band.wav}]
"""


def test_parts_tracks_and_maps():
    song = Result(ustx("ah", more=_SECOND_TRACK), "song.ustx")
    assert song.voices == {"High": "C4=ah", "Low": "r:5 E4:2=oh"}
    assert (song.tempos, song.meters) == ([(0, 100), (4, 80)], [(0, "4/4"), (1, "3/4")])
    assert "{gain=-3 pan=-0.5 mute}" in song.text
    assert "`band.wav` is left out" in song.remarks
    assert not song.score.audio


def test_tracks_are_chosen_by_name_or_number():
    data = ustx("ah", more=_SECOND_TRACK)
    assert list(Result(data, "a.ustx", tracks=["low"]).voices) == ["Low"]
    assert list(Result(data, "a.ustx", tracks=["1"]).voices) == ["High"]
    with pytest.raises(DescantError, match="no track `3`; choose among 1 `High` and 2"):
        Result(data, "a.ustx", tracks=["3"])


@pytest.mark.parametrize(
    ("aliases", "sung"),
    [
        ("ﾄ ﾚ ﾐ ﾗ", "トレミラ"),
        ("ｻ ｸ ﾗ ｶﾞ ｻ ｸ", "サクラガサク"),
        ("あ囁 さ囁 の囁 ひ囁", "あさのひ"),
    ],
)
def test_kana_in_shift_jis_need_no_declaration(aliases, sung):
    song = read(*aliases.split())
    assert song.lyrics == list(sung)
    assert "read as Shift-JIS. That is a guess." in song.remarks


@pytest.mark.parametrize(
    ("text", "encoding"), [("春天的风", "gbk"), ("오늘아침", "cp949"), ("春天的風吹過山", "cp950")]
)
def test_bytes_that_could_be_half_width_kana_are_not_taken_for_them(text, encoding):
    assert read(*text, encoding=encoding).lyrics == list(text)


def test_a_character_that_is_cut_short_spoils_only_itself():
    text = "小河流过我的家春天的风吹过山月亮挂在树梢上"
    data = ust(*text, encoding="gbk").replace("河".encode("gbk"), "河".encode("gbk")[:1])
    song = Result(data, "a.ust")
    assert song.lyrics[2:] == list(text[2:])
    assert "Unreadable in this encoding: 1 lyric" in song.remarks


def test_a_byte_order_mark_outranks_a_named_encoding():
    data = b"\xef\xbb\xbf" + ust("さ", "く", encoding="utf-8")
    assert Result(data, "a.ust", encoding="cp932").lyrics == ["さ", "く"]


@pytest.mark.parametrize("alias", ["- R", "* R", "-R", "_R", "- R_C4", "aR", "a R2", "- pau"])
def test_a_rest_is_one_whatever_stands_around_it(alias):
    assert read("- か", alias, "- き").notes == "C4=か r C4=き"


@pytest.mark.parametrize(("alias", "sign"), [("a ー", "-"), ("ー_C4", "-"), ("* 息", "br")])
def test_so_are_a_hold_and_a_breath(alias, sign):
    assert read("- か", alias, "- き").lyrics == ["か", sign, "き"]


@pytest.mark.parametrize(
    ("typed", "language"),
    [
        ("chun feng chui guo zzhu lin biu fai xiang yuan", "mandarin"),
        ("we can sing a song to the moon at night", "english"),
    ],
)
def test_a_phonemizer_names_the_language_though_some_syllables_are_odd(typed, language):
    more = "tracks: [{phonemizer: OpenUtau.Plugin.Builtin.ChineseCVVCPhonemizer}]"
    assert Result(ustx(*typed.split(), more=more), "a.ustx").language == language


def test_an_odd_syllable_is_named_and_stays_in_its_language():
    more = "tracks: [{phonemizer: OpenUtau.Plugin.Builtin.ChineseCVVCPhonemizer}]"
    typed = "chun feng chui guo zzhu lin xiang yuan"
    remarks = Result(ustx(*typed.split(), more=more), "a.ustx").remarks
    assert "no standard syllable of mandarin: 1 lyric" in remarks
    assert "English" not in remarks
