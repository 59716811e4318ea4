"""Japanese lyrics, in kana or romaji, as the katakana that an engine reads in one way only."""

import re

_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_AS_SAID = str.maketrans("ヲヂヅヰヱヵヶ", "オジズイエカケ")
# The morae of each consonant, before a, i, u, e and o.
_ROWS = {
    "": "ア イ ウ エ オ", "k": "カ キ ク ケ コ", "g": "ガ ギ グ ゲ ゴ", "s": "サ シ ス セ ソ",
    "z": "ザ ジ ズ ゼ ゾ", "t": "タ ティ トゥ テ ト", "d": "ダ ディ ドゥ デ ド",
    "n": "ナ ニ ヌ ネ ノ", "h": "ハ ヒ フ ヘ ホ", "b": "バ ビ ブ ベ ボ", "p": "パ ピ プ ペ ポ",
    "m": "マ ミ ム メ モ", "y": "ヤ イ ユ イェ ヨ", "r": "ラ リ ル レ ロ", "l": "ラ リ ル レ ロ",
    "w": "ワ ウィ ウ ウェ オ", "f": "ファ フィ フ フェ フォ", "v": "ヴァ ヴィ ヴ ヴェ ヴォ",
    "sh": "シャ シ シュ シェ ショ", "ch": "チャ チ チュ チェ チョ", "j": "ジャ ジ ジュ ジェ ジョ",
    "ts": "ツァ ツィ ツ ツェ ツォ",
}  # fmt: skip
_ROMAJI = re.compile(r"(sh|ch|ts|[kgsztdnhbpmyrlwfvj]|)(y?)([aiueo])|n|([kstp])(?=\4|ch)")
_MORA = re.compile("[ァ-ヴ][ァィゥェォャュョ]?")


def morae_of(text: str) -> list[str]:
    """A text's morae in katakana. Whatever is neither kana nor romaji is left out."""
    katakana = _ROMAJI.sub(_spelled, text).translate(_TO_KATAKANA).translate(_AS_SAID)
    return _MORA.findall(katakana)


def _spelled(romaji: re.Match[str]) -> str:
    consonant, glide, vowel, doubled = romaji.groups()
    if vowel is None:
        return "ッ" if doubled else "ン"
    row, column = _ROWS[consonant].split(), "aiueo".index(vowel)
    return row[1][0] + ("ャ", "", "ュ", "ェ", "ョ")[column] if glide else row[column]
