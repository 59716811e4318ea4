"""Readings of kanji and particles. These need the `japanese` extra, and serve fixes only."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from descant.lyrics.scripts import script_of
from descant.source.text import encodable

_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
PARTICLES = {"は": "わ", "へ": "え"}
# The dictionary's first reading of these is a formal one that songs do not use.
_AS_SUNG = {("私", "わたくし"): "わたし", ("等", "とう"): "ら"}


class KanaReading(NamedTuple):
    """The kana that are sung for a stretch of a text."""

    start: int
    end: int
    kana: str


@cache
def _tagger() -> Any:
    try:
        import fugashi
        import unidic_lite
    except ImportError:
        return None
    folder = unidic_lite.DICDIR
    return fugashi.Tagger(f'-d "{folder}" -r "{folder}/mecabrc"')


def has_dictionary() -> bool:
    return _tagger() is not None


def _words(text: str) -> Iterator[tuple[int, Any]]:
    tagger = _tagger()
    position = 0
    for word in tagger(encodable(text)) if tagger else ():
        position = text.find(word.surface, position)
        if position < 0:
            return
        yield position, word
        position += len(word.surface)


def kanji_readings(text: str) -> list[KanaReading]:
    """A reading for each run of kanji within a word of the text, where the dictionary has one."""
    readings = []
    # The dictionary passes over spaces, and would read the next word as a suffix: 君 as くん.
    for start, word in _words(re.sub(r"\s(?=[\u3400-\u9fff])", "、", text)):
        kana = (word.feature.kana or "").translate(_TO_HIRAGANA)
        kana = _AS_SUNG.get((word.surface, kana), kana)
        if text[start : start + 2] in ("何を", "何が", "何も", "何か") and word.surface == "何":
            kana = "なに"
        shape = "".join("K" if script_of(char) == "han" else "." for char in word.surface)
        runs = [run.span() for run in re.finditer("K+", shape)]
        # The kana already written in the word anchor the rest: 駆け抜け is (.+)け(.+)け.
        written = word.surface.translate(_TO_HIRAGANA)
        between = [
            written[a:b]
            for (_, a), (b, _) in zip([(0, 0), *runs], [*runs, (len(shape), 0)], strict=True)
        ]
        if runs and (found := re.fullmatch("(.+)".join(map(re.escape, between)), kana)):
            for (first, last), part in zip(runs, found.groups(), strict=True):
                readings.append(KanaReading(start + first, start + last, part))
    return readings


def particles(text: str) -> list[KanaReading]:
    """The particles that are not sung as they are spelled."""
    if not any(particle in text for particle in PARTICLES):
        return []
    return [
        KanaReading(start, start + 1, PARTICLES[word.surface])
        for start, word in _words(text)
        if word.surface in PARTICLES and word.feature.pos1 == "助詞"
        # With no kanji to go by, the dictionary takes the start of `はしれ` for a particle.
        if start and (text[start - 1] != " " or text[start + 1 : start + 2] in " ")
    ]
