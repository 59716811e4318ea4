"""Reads the lines of LRC and SRT files, with their times."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.formats.lyric_files.credits import is_credit
from descant.lyrics.scripts import script_of
from descant.source.grouping import rows_while

_TIME = r"(\d{1,3}):(\d{1,2})(?:[.:](\d{1,3}))?"
_LINE_TAG = re.compile(rf"\[{_TIME}\]\s*")
_WORD_TAG = re.compile(rf"[<\[]{_TIME}[>\]]")
_ID_TAG = re.compile(r"\[([A-Za-z#]{1,10}):(.*)\]")
# Who sings a line of a duet.
_SINGER = re.compile(r"^(?:[MFD]|v\d|男|女|合)\s*[:：]\s*")
_CLOCK = r"(?:(\d{1,2}):)?(\d{1,2}):(\d\d)[,.](\d{1,3})"
_CUE = re.compile(rf"{_CLOCK}\s*-+>\s*{_CLOCK}.*")
_STYLE = re.compile(r"</?[A-Za-z][^<>]*>|\{\\[^{}]*\}")
_SOUND = re.compile(
    r"(?i)[^\w\[(（]*[\[(（][^\])）]*(?:music|applause|instrumental|laugh|音楽|音乐|間奏|间奏).*"
)


class LyricLine(NamedTuple):
    text: str
    # In seconds, if the file says.
    start: float | None = None
    end: float | None = None


class TimedLines(NamedTuple):
    lines: list[LyricLine]
    # What the file says that the song and its artist are called.
    names: list[str]
    # Lines that are no part of the song, and those that translate another.
    about: list[str]
    translations: list[str]


def is_lrc(rows: Sequence[str]) -> bool:
    return any(map(_LINE_TAG.match, rows))


def is_srt(rows: Sequence[str]) -> bool:
    return any(map(_CUE.fullmatch, rows))


def read_lrc(rows: Sequence[str]) -> TimedLines:
    """Put an LRC file's lines in the order of their times. One with several comes at each."""
    tags = {tag[1].lower(): tag[2].strip() for tag in map(_ID_TAG.fullmatch, rows) if tag}
    # A positive offset makes the words come sooner.
    offset = int(tags["offset"]) if re.fullmatch(r"[-+]?\d{1,8}", tags.get("offset", "")) else 0
    about: list[str] = []
    timed: list[tuple[float, float | None, str]] = []
    for row in rows:
        if found := list(_timed_in(row)):
            credit = found[0][2] if is_credit(found[0][2]) else ""
            about += [credit] if credit else []
            timed += [] if credit else found
        elif row and not _ID_TAG.fullmatch(row):
            about.append(row)
    timed.sort(key=lambda each: each[0])
    names = [tags.get("ti", ""), tags.get("ar", "")]
    worded = [(start, text) for start, _, text in timed if _has_words(text)]
    # Words that were never timed are saved with one time on every line.
    if len(worded) > 2 and worded[0][0] == worded[-1][0]:
        return TimedLines([LyricLine(text) for _, text in worded], names, about, [])

    kept, translations = [], []
    for _, together in groupby(timed, lambda each: each[0]):
        first, *others = sorted(together, key=lambda each: not _has_words(each[2]))
        kept.append(first)
        translations += [text for _, _, text in others if _has_words(text) and text != first[2]]
    lines = []
    for (start, end, text), following in zip(kept, [*kept[1:], None], strict=False):
        if end is None and following and not _has_words(following[2]):
            end = following[0]
        if _has_words(text):
            lines.append(LyricLine(text, start - offset / 1000, end and end - offset / 1000))
    return TimedLines(lines, names, about, translations)


def _timed_in(row: str) -> Iterator[tuple[float, float | None, str]]:
    """Each start that a row has, with its end if a last word tag gives one, and its words."""
    starts, at = [], 0
    while tag := _LINE_TAG.match(row, at):
        starts.append(_seconds(None, *tag.groups()))
        at = tag.end()
    body = _SINGER.sub("", row[at:])
    last = next((tag for tag in _WORD_TAG.finditer(body) if tag.end() == len(body)), None)
    end = _seconds(None, *last.groups()) if last and len(starts) == 1 else None
    text = " ".join(_WORD_TAG.sub("", body).split())
    return ((start, end if end and end > start else None, text) for start in starts)


def read_srt(rows: Sequence[str]) -> TimedLines:
    """Read an SRT file. Of a cue's lines, the first has its start and the last its end."""
    # A cue's number stands above its times.
    unnumbered = [
        row
        for row, below in pairwise([*rows, ""])
        if row and not (row.isdecimal() and _CUE.fullmatch(below))
    ]
    about: list[str] = []
    cues: list[tuple[float, float, list[str]]] = []
    for first, *others in rows_while(unnumbered, lambda _, row: not _CUE.fullmatch(row)):
        times = _CUE.fullmatch(first)
        if times is None:
            about += [first, *others]
            continue
        texts = [html.unescape(_STYLE.sub("", row)).strip() for row in others]
        texts = [part.strip("♪♫♬♩#- ") for text in texts for part in text.split("\\N")]
        about += [text for text in texts if _is_about(text)]
        if texts := [text for text in texts if _has_words(text) and not _is_about(text)]:
            cues.append((_seconds(*times.groups()[:4]), _seconds(*times.groups()[4:]), texts))
    cues.sort(key=lambda cue: cue[0])

    bilingual = sum(script_of(texts[0]) != script_of(texts[-1]) for _, _, texts in cues)
    is_translated = len(cues) > 1 and 3 * bilingual > 2 * len(cues)
    lines, translations = [], []
    for start, end, texts in cues:
        if is_translated:
            translations += texts[1:]
            del texts[1:]
        lines += [
            LyricLine(text, None if at else start, end if at == len(texts) - 1 else None)
            for at, text in enumerate(texts)
        ]
    return TimedLines(lines, [], about, translations)


def _is_about(text: str) -> bool:
    return is_credit(text) or bool(_SOUND.fullmatch(text))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")
