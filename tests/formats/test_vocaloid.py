import re

from support.sequences import Result, meta, midi, vpr, vsq3


def test_the_bars_before_the_song_come_from_the_meter_map():
    data = vsq3(
        [(0, "あ", "a"), (1440, "い", "i")],
        meters=[(0, 3, 4), (5, 2, 4)],
        tempos=[(0, 120), (5760, 90), (7200, 100)],
        start=5760,
    )
    song = Result(data, "song.vsqx")
    assert song.notes == "C4=あ r:2 C4=い"
    assert (song.tempos, song.meters) == ([(0, 90), (3, 100)], [(0, "3/4"), (1, "2/4")])


def test_a_note_before_bar_one_is_kept():
    assert Result(vsq3([(0, "あ", "a")], start=7200), "song.vsqx").notes == "r:3 C4=あ"


def test_version_four_has_other_tags():
    short = {"vsq3": "vsq4", "posTick": "t", "durTick": "dur", "noteNum": "n", "lyric": "y"}
    short |= {"phnms": "p", "posMes": "m", "nume": "nu", "denomi": "de", "bpm": "v"}
    short |= {"trackName": "name", "musicalPart": "vsPart"}
    text = vsq3([(480, "あ", "a")], tempos=[(0, 77)]).decode()
    song = Result(re.sub(r"\w+", lambda tag: short.get(tag[0], tag[0]), text).encode(), "a.vsqx")
    assert (song.voices, song.tempos) == ({"Lead": "r C4=あ"}, [(0, 77)])


def test_phonemes_tell_particles_and_breaths():
    notes = [(0, "は", "h a"), (480, "は", "w a"), (960, "ー", "-"), (1440, "あ", "br1")]
    assert Result(vsq3(notes), "song.vsqx").lyrics == ["は", "わ", "-", "br"]


def test_a_word_goes_on_after_a_melisma():
    song = Result(vpr("sun-", "-", "light", "falls"), "song.vpr")
    assert song.notes == "r:4 C4=sunlight C4=- C4=+ C4=falls"
    assert "sun- _ light falls" in song.text


def test_a_fixed_tempo_overrides_the_map():
    tempo = {"global": {"isEnabled": True, "value": 13350}, "events": [{"pos": 0, "value": 9000}]}
    assert Result(vpr("ah", tempo=tempo), "song.vpr").tempos == [(0, 133.5)]


def test_the_singer_settles_what_latin_letters_spell():
    assert Result(vpr("ni", "hao", language=4), "song.vpr").language == "mandarin"
    assert Result(vpr("strange", "night", language=0), "song.vpr").language == "english"


def test_vocaloid_midi_is_joined_before_it_is_decoded():
    text = (
        "[Common]\nName=Lead\n[Master]\nPreMeasure=1\n[EventList]\n2400=ID#0001\n2880=EOS\n"
        "[ID#0001]\nType=Anote\nLength=480\nNote#=62\nLyricHandle=h#0001\n"
        '[h#0001]\nL0="そ","s o",0,0'
    ).encode("cp932")
    cut = text.index("そ".encode("cp932")) + 1
    pieces = (b"DM:0000:" + text[:cut], b"DM:0001:" + text[cut:])
    events = [event for piece in pieces for event in meta("text", text=piece.decode("latin-1"))]
    assert Result(midi([], events), "song.vsq").voices == {"Lead": "r D4=そ"}


def test_vocaloid_midi_in_half_width_kana():
    text = "[EventList]\n0=ID#0\n480=ID#1\n" + "".join(
        f'[ID#{at}]\nType=Anote\nLength=480\nNote#=60\nLyricHandle=h#{at}\n[h#{at}]\nL0="{kana}"\n'
        for at, kana in enumerate("ﾚﾐ")
    )
    events = meta("text", text="DM:0000:" + text.encode("cp932").decode("latin-1"))
    assert Result(midi([], events), "song.vsq").lyrics == ["レ", "ミ"]
