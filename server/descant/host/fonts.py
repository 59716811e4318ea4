"""Finds the system's sans-serif fonts: for Latin letters first, and then for CJK."""

import os
import unicodedata
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

# File names without their suffixes, each with that of its bold.
_LATIN = (
    ("arial", "arialbd"),
    ("arial", "arial bold"),
    ("liberationsans-regular", "liberationsans-bold"),
    ("nimbussans-regular", "nimbussans-bold"),
    ("notosans-regular", "notosans-bold"),
    ("dejavusans", "dejavusans-bold"),
)
# A language in Latin letters needs no row.
_BY_LANGUAGE = {
    "japanese": (
        ("notosanscjkjp-regular", "notosanscjkjp-bold"),
        ("ヒラギノ角ゴシック w4", "ヒラギノ角ゴシック w6"),
        ("yugothm", "yugothb"),
        ("meiryo", "meiryob"),
        ("msgothic", ""),
        ("ipagp", ""),
        ("ipaexg", ""),
    ),
    "mandarin": (("notosanscjksc-regular", ""), ("hiragino sans gb", ""), ("msyh", "msyhbd")),
    "cantonese": (("notosanscjktc-regular", ""), ("stheiti medium", ""), ("msjh", "msjhbd")),
    "korean": (
        ("notosanscjkkr-regular", ""),
        ("applesdgothicneo", ""),
        ("malgun", "malgunbd"),
        ("nanumgothic", "nanumgothicbold"),
    ),
}
_PAN_CJK = (("notosanscjk-regular", "notosanscjk-bold"), ("notosanscjk-vf", ""))
# The order of the faces in Noto Sans CJK's collection.
_NOTO_FACES = {"japanese": 0, "korean": 1, "mandarin": 2, "cantonese": 3}
_LAST_RESORTS = ("wqy-microhei", "wqy-zenhei", "droidsansfallbackfull", "arial unicode", "seguisym")


def font_files(language: str, *, bold: bool = False) -> list[Path]:
    """The installed fonts to draw a language's text with, the best first."""
    others = [pair for pairs in _BY_LANGUAGE.values() for pair in pairs]
    pairs = (*_LATIN, *_PAN_CJK, *_BY_LANGUAGE.get(language, ()), *others)
    regular_names, bold_names = zip(*pairs, strict=True)
    names = bold_names if bold else (*regular_names, *_LAST_RESORTS)
    installed = _installed()
    return [installed[name] for name in dict.fromkeys(names) if name in installed]


def open_font(file: Path, size: float, language: str) -> "FreeTypeFont | None":
    """A font's face for a language, or None if the file is damaged."""
    from PIL.ImageFont import FreeTypeFont

    face = _NOTO_FACES.get(language, 0) if file.name.lower().startswith("notosanscjk-") else 0
    try:
        return FreeTypeFont(str(file), size, face)
    except OSError:
        return None


def _folders() -> list[str]:
    if os.name == "nt":
        windows = (r"%WINDIR%\Fonts", r"%LOCALAPPDATA%\Microsoft\Windows\Fonts")
        return list(map(os.path.expandvars, windows))
    own = map(os.path.expanduser, ("~/.local/share/fonts", "~/.fonts", "~/Library/Fonts"))
    linux = ("/usr/share/fonts", "/usr/local/share/fonts")
    return [*own, *linux, "/Library/Fonts", "/System/Library/Fonts"]


@cache
def _installed() -> dict[str, Path]:
    found: dict[str, Path] = {}
    for folder in _folders():
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in sorted(names)):
                if path.suffix.lower() in (".ttf", ".otf", ".ttc"):
                    found.setdefault(unicodedata.normalize("NFC", path.stem.lower()), path)
    return found
