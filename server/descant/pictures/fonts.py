"""Chooses, for each character, the first of the system's fonts that has it."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from PIL import ImageFont

from descant.host.fonts import open_font

Font = ImageFont.FreeTypeFont
# No font has this character, so it shows what a font draws for one that it lacks.
_NO_CHARACTER = "\U0010fffd"
_PROBE_SIZE = 24
# The order of the faces in Noto Sans CJK's collection.
_NOTO_FACES = {"japanese": 0, "korean": 1, "mandarin": 2, "cantonese": 3}


class Typeface:
    """The fonts of one weight. Pillow's own comes last, so there is always one to draw with."""

    def __init__(self, files: Sequence[Path], language: str) -> None:
        self.missing: dict[str, None] = {}
        self._files = files
        self._face = _NOTO_FACES.get(language, 0)
        self._fonts: dict[tuple[int, float], Font] = {}
        self._choices: dict[str, int] = {}

    def runs(self, text: str, size: float) -> list[tuple[str, Font]]:
        """Split a text into stretches that one font draws."""
        return [
            ("".join(chars), self._font(choice, size))
            for choice, chars in groupby(text, self._choice)
        ]

    def _choice(self, char: str) -> int:
        if char not in self._choices:
            found = next((n for n in range(len(self._files) + 1) if self._has(n, char)), None)
            if found is None:
                self.missing[char] = None
            self._choices[char] = found or 0
        return self._choices[char]

    def _has(self, choice: int, char: str) -> bool:
        font = self._font(choice, _PROBE_SIZE)
        return char.isspace() or bytes(font.getmask(char)) != bytes(font.getmask(_NO_CHARACTER))

    def _font(self, choice: int, size: float) -> Font:
        if (choice, size) not in self._fonts:
            self._fonts[choice, size] = self._load(choice, size)
        return self._fonts[choice, size]

    def _load(self, choice: int, size: float) -> Font:
        if choice < len(self._files):
            file = self._files[choice]
            face = self._face if file.name.lower().startswith("notosanscjk-") else 0
            if opened := open_font(file, size, face):
                return opened
        font = ImageFont.load_default(size)
        assert isinstance(font, Font)
        return font
