import pytest

from descant.source.diagnostics import DescantError
from descant.source.encoding import decode

JAPANESE = "title: 朝の歌\nlead: C4 D4 E4 F4 G4 A4\nlyrics: あさのひかり\n"
CHINESE = "title: 小河\nlead: C4 D4 E4 F4 G4 A4 B4\nlyrics: 小河流过我的家\n"
KOREAN = "title: 아침 노래\nlyrics: 오늘 아침 창문 너머 햇살이 나를 불러 깨우네\n"
SPANISH = "title: Canción\nlyrics: ¿Dón-de es-tá la ni-ña?\n"


@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
)
def test_unicode_is_read_and_saved_back_alike(codec):
    decoded = decode(JAPANESE.encode(codec))
    assert decoded.text == JAPANESE
    assert decoded.encoding.name[:6] == codec.upper().removesuffix("-SIG")[:6]
    assert decoded.encode(JAPANESE) == JAPANESE.encode(codec)


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        (JAPANESE, "cp932", "Shift-JIS"),
        (JAPANESE, "euc_jp", "EUC-JP"),
        (CHINESE, "gbk", "GBK"),
        (KOREAN, "cp949", "EUC-KR"),
        (SPANISH, "cp1252", "Windows-1252"),
    ],
)
def test_an_older_encoding_is_read_and_named(text, codec, name):
    decoded = decode(text.encode(codec))
    assert (decoded.text, decoded.encoding.name) == (text, name)


@pytest.mark.parametrize(
    ("line", "codec"),
    [
        ("lyrics: あ さ の ひ か り が ま ど を た た い て", "cp932"),
        ("lyrics: あさのひかりが まどをたたいて", "euc_jp"),
        ("lyrics: 오 늘 아 침 창 문 너 머 햇 살 이 나 를 불 러 깨 우 네", "cp949"),
        ("title: 朝の光", "cp932"),
        ("# 春天的風吹過山", "cp950"),
        ("lyrics: I don’t know", "cp1252"),
        ("lyrics: “oh it’s so–far ‘cause love—me o’er “we’ll “I’m so–far you’re", "cp1252"),
        ("lyrics: " + "계길 맘머 침계 " * 4, "cp949"),
        ("lyrics: não sei vo-cê", "cp1252"),
    ],
)
def test_one_line_in_a_long_song_is_enough(line, codec):
    text = f"{line}\n" + "chords: G | D\nlead: G4 A4 B4 D5 | B4 A4 G4:2\n" * 30
    assert decode(text.encode(codec)).text == text


def test_too_little_text_to_tell_names_the_candidates():
    data = "lead: C4=사랑".encode("cp949")
    remark = decode(data).encoding.remark()
    assert "GBK" in remark
    assert "EUC-KR" in remark
    assert decode(data, "cp949").text == "lead: C4=사랑"


def test_text_that_reads_naturally_in_no_encoding_is_refused_with_a_guess():
    text = "lead: C4 D4 E4 F4\nlyrics: ветер поёт над рекой, и звёзды горят"
    with pytest.raises(DescantError, match=r"Windows-1251 \(--encoding cp1251"):
        decode(text.encode("cp1251"))
    assert decode(text.encode("cp1251"), "cp1251").text == text


def test_a_declaration_counts_only_where_the_bytes_bear_it_out():
    assert decode("偁".encode("gbk"), declared="GB2312").text == "偁"
    assert decode("あ".encode(), declared="Shift_JIS").text == "あ"
    assert decode("あ".encode("cp932"), declared="UTF-16").text == "あ"
    assert decode("あ".encode("cp932"), declared="nonsense").text == "あ"


def test_damaged_utf8_names_its_line():
    with pytest.raises(DescantError, match="line 4"):
        decode(JAPANESE.encode() + b"# \xe3\x81\n")


def test_text_that_the_old_encoding_lacks_is_saved_as_utf8():
    assert decode(JAPANESE.encode("cp932")).encode("사랑") == "사랑".encode()


def test_a_guess_with_rivals_is_saved_only_with_its_words_as_they_were():
    data = "lead: C4=사랑".encode("cp949")
    decoded = decode(data)
    assert decoded.encode(decoded.text.replace("C4", "D4")) == data.replace(b"C4", b"D4")
    # A word that is added, one that is cut, and one that only UTF-8 can hold.
    for text in (decoded.text + decoded.text[-1], decoded.text[:-1], decoded.text + "🎵"):
        with pytest.raises(DescantError, match=r"not saved.*That is a guess.*--encoding"):
            decoded.encode(text)
    assert decode(data, "cp949").encode("노래") == "노래".encode("cp949")


@pytest.mark.parametrize(
    ("text", "codec"),
    [(JAPANESE, "cp932"), (JAPANESE, "euc_jp"), (KOREAN, "cp949"), (CHINESE, "gbk")],
)
def test_a_guess_with_no_rival_takes_new_words(text, codec):
    changed = text + text[-2]
    assert decode(text.encode(codec)).encode(changed) == changed.encode(codec)
