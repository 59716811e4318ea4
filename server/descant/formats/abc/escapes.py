"""The ways in which ABC's text writes what ASCII lacks."""

import html
import re
import unicodedata

_ACCENTS = dict(
    zip(
        "`'^~\"cuvH=.;",
        "\u0300\u0301\u0302\u0303\u0308\u0327\u0306\u030c\u030b\u0304\u0307\u0328",
        strict=True,
    )
) | {",": "\u0327"}
_LETTERS = {
    "ss": "ß",
    "AE": "Æ",
    "ae": "æ",
    "OE": "Œ",
    "oe": "œ",
    "AA": "Å",
    "aa": "å",
    "oA": "Å",
    "oa": "å",
    "/O": "Ø",
    "/o": "ø",
    "/L": "Ł",
    "/l": "ł",
    "DH": "Ð",
    "dh": "ð",
    "TH": "Þ",
    "th": "þ",
    "o": "ø",
    "O": "Ø",
    "\\": "\\",
    "%": "%",
    "&": "&",
    '"': '"',
}
_ESCAPE = re.compile(
    r"\\(?:u(?P<short>[0-9A-Fa-f]{4})|U(?P<long>[0-9A-Fa-f]{8})|(?P<octal>[23][0-7]{2})"
    rf"|(?P<accent>[{re.escape(''.join(_ACCENTS))}])\{{?\\?(?P<base>[A-Za-z])\}}?"
    rf"|(?P<letter>{'|'.join(map(re.escape, _LETTERS))}))"
    r"|(?P<entity>&#?\w{2,8};)|\$[0-4]"
)


def unescaped(text: str) -> str:
    """Read accents as in `\\'e`, `&eacute;` and `\\u00e9`, and drop changes of font."""
    return unicodedata.normalize("NFC", _ESCAPE.sub(_meaning, text))


def _meaning(found: re.Match[str]) -> str:
    if digits := found["short"] or found["long"]:
        code = int(digits, 16)
        is_character = code <= 0x10FFFF and chr(code).isprintable()
        return chr(code) if is_character else " "
    if found["octal"]:
        return chr(int(found["octal"], 8))
    if found["accent"]:
        return found["base"] + _ACCENTS[found["accent"]]
    return html.unescape(found["entity"]) if found["entity"] else _LETTERS.get(found["letter"], "")
