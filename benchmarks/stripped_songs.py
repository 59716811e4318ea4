"""Strips real songs to a bare tune and a plain sheet, and remembers which note sang what."""

import io
import random
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from descant.fitting.tune import FitNote, Slur, Tune
from descant.formats.reading import format_of, read_music
from descant.lyrics.guessing import (
    are_romanised,
    guess_language,
    guess_sung_language,
    is_unknown_language,
)
from descant.lyrics.scripts import script_of
from descant.score.imported import ImportedMusic, without_overlaps
from descant.score.time import Bars, Clock, Meter, Tempo
from descant.source.diagnostics import DescantError
from descant.svp import document
from descant.svp.importing import music_in

_STEPS = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
MORA = re.compile("[ぁ-ゖァ-ヺー][ぁぃぅぇぉゃゅょァィゥェォャュョ]?|[\u3400-\u9fff]")
_FEWEST_SYLLABLES = 30
_SHORTEST_LINE, _LONGEST_LINE = 4, 20


class SourceNote(NamedTuple):
    note: FitNote
    # Empty where the vowel is held. A hyphen ends a syllable whose word goes on.
    text: str
    starts_line: bool = False


class SheetWord(NamedTuple):
    """A word with its punctuation, or one mora or character."""

    text: str
    # The note of each syllable.
    notes: Sequence[int]
    starts_line: bool = False


class StrippedSong(NamedTuple):
    name: str
    language: str
    # With its slurs and breath marks, which `bare` takes off.
    tune: Tune
    words: Sequence[SheetWord]

    def fold(self, folds: int) -> int:
        """Which of so many parts of a corpus it is in. A file's tracks stay together."""
        return zlib.crc32(self.name.rpartition(" ")[0].encode()) % folds


def bare(tune: Tune) -> Tune:
    return tune._replace(notes=[FitNote(*note[:3]) for note in tune.notes])


def songs_in(folders: Sequence[Path]) -> Iterator[StrippedSong]:
    """The first sung part of each score, and each sung track of the other files."""
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        name = "/".join(path.parts[-3:])
        try:
            if path.suffix in (".mxl", ".xml", ".musicxml"):
                parts = [_first_sung_part(path.read_bytes())]
            elif path.suffix == ".svp":
                parts = list(_tracks(music_in(document.load(path.read_bytes()), "")))
            elif path.suffix in (".txt", ".kar") and format_of(path.read_bytes()):
                parts = list(_tracks(read_music(path.read_bytes(), path.name)))[:1]
            else:
                continue
        except (DescantError, ElementTree.ParseError, ValueError):
            continue
        for number, (notes, bars, clock) in enumerate(parts, 1):
            if song := _stripped(f"{name} {number}", notes, bars, clock):
                yield song


def _first_sung_part(data: bytes) -> tuple[list[SourceNote], Bars, Clock]:
    """The top line of the first part that has words, as printed, with its first verse."""
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [name for name in archive.namelist() if not name.startswith("META-INF")]
        data = archive.read(next(name for name in names if name.endswith("xml")))
    root = ElementTree.fromstring(data)
    lyrics = (part for part in root.iter("part") if len(part.findall(".//lyric")) > 20)
    part = next(lyrics, ElementTree.Element("part"))
    first = part.find(".//note[lyric]")
    voice = first.findtext("voice") if first is not None else None
    verse = min((each.get("number", "1") for each in part.iter("lyric")), default="1")
    notes: list[SourceNote] = []
    meters, meter, start, divisions, open_slurs = [], Meter(4, 4), Fraction(0), 1, 0
    for number, measure in enumerate(part.iter("measure")):
        divisions = int(measure.findtext(".//divisions") or divisions)
        if beats := measure.findtext(".//time/beats"):
            meter = Meter(int(beats), int(measure.findtext(".//time/beat-type") or 4))
        found, now, length = [], Fraction(0), Fraction(0)
        for item in measure:
            step = Fraction(item.findtext("duration") or 0) / divisions
            if item.find("chord") is not None or not step:
                continue
            if item.find("pitch") is not None and item.findtext("voice") == voice:
                found.append((now, step, item))
            now += -step if item.tag == "backup" else step
            length = max(length, now)
        if not number and length < meter.length:
            start, length = meter.length - length, length
            meters.append((0, meter))
        else:
            length = length or meter.length
            odd = Meter(int(length * 8), 32)
            meters.append((number, meter if length == meter.length else odd))
        for now, step, item in found:
            text = _lyric(item, verse)
            letter, octave = item.findtext("pitch/step") or "C", item.findtext("pitch/octave")
            alter = round(float(item.findtext("pitch/alter") or 0))
            pitch = _STEPS[letter] + alter + 12 * int(octave or 4) + 12
            slur = Slur.LIKELY if open_slurs > 0 else Slur.NONE
            breath = item.find(".//breath-mark") is not None
            note = FitNote(start + now, start + now + step, pitch, slur, breath)
            for each in item.iter("slur"):
                open_slurs = max(
                    open_slurs + {"start": 1, "stop": -1}.get(each.get("type", ""), 0), 0
                )
            if (
                notes
                and item.find("tie[@type='stop']") is not None
                and text in ("", notes[-1].text)
            ):
                longer = notes[-1].note._replace(end=note.end, breath=breath)
                notes[-1] = notes[-1]._replace(note=longer)
            elif not notes or notes[-1].note.end <= note.onset:
                notes.append(SourceNote(note, text))
        start += length
    sound = root.find(".//sound[@tempo]")
    bpm = float(sound.get("tempo", 0)) if sound is not None else 0
    return notes, Bars(meters or [(0, meter)]), Clock([Tempo(Fraction(0), bpm or 100)])


def _lyric(note: ElementTree.Element, verse: str) -> str:
    lyric = next((each for each in note.iter("lyric") if each.get("number", "1") == verse), None)
    if lyric is None:
        return ""
    text = " ".join(" ".join(each.text or "" for each in lyric.iter("text")).split())
    text = re.sub(r"^\d+\.\s*|_", "", text.replace("‿", " "))
    kinds = [each.text for each in lyric.iter("syllabic")] or [""]
    if text in ("ー", "-") or not re.search(r"\w", text):
        return ""
    return text.strip("-") + "-" * (kinds[-1] in ("begin", "middle") or text.endswith("-"))


def _tracks(music: ImportedMusic) -> Iterator[tuple[list[SourceNote], Bars, Clock]]:
    for part in music.parts:
        notes: list[SourceNote] = []
        has_kana = any(script_of(played.lyric) == "kana" for played in part.notes)
        last = -1
        for played in without_overlaps(part.notes)[0]:
            text = played.lyric.strip("'")
            if text in ("br", "cl", "sil"):
                notes[-1:] = [at._replace(note=at.note._replace(breath=True)) for at in notes[-1:]]
                continue
            # A kanji on a note stands for one mora, which a sheet would not show.
            if has_kana and (
                script_of(text[:1]) == "han" or (text == "+" and notes[last].text == "ら")
            ):
                text = "ら"
            if text[:1] in ("+", "-") and text != "-" and last >= 0:
                notes[last] = notes[last]._replace(text=notes[last].text + "-")
                text = text.lstrip("-")
            if text in ("-", "ー", "+") and (text != "+" or last < 0):
                text = ""
            last = len(notes) if text else last
            note = FitNote(played.onset, played.end, played.pitch)
            notes.append(SourceNote(note, text, played.starts_line))
        yield notes, Bars(music.meters), Clock(music.tempos)


def _stripped(name: str, notes: list[SourceNote], bars: Bars, clock: Clock) -> StrippedSong | None:
    # Notes after a rest that have no words are an instrument's, or another verse's.
    sung: list[SourceNote] = []
    for each in notes:
        if each.text or (sung and each.note.onset - sung[-1].note.end < Fraction(1, 2)):
            sung.append(each)
    words: list[SheetWord] = []
    goes_on = False
    for index, (_, text, starts_line) in enumerate(sung):
        pieces = MORA.findall(text) if script_of(text) != "latin" else text.split()
        for piece in pieces:
            letters = piece.rstrip("-").strip("+")
            if goes_on and script_of(words[-1].text + piece) == "latin":
                word = words.pop()
                words.append(word._replace(text=word.text + letters, notes=[*word.notes, index]))
            elif re.search(r"\w", letters):
                words.append(SheetWord(letters, [index], starts_line))
            goes_on, starts_line = bool(words) and piece.endswith("-"), False
    texts = [word.text for word in words]
    if len(set(texts)) < _FEWEST_SYLLABLES:
        return None
    language = guess_sung_language([re.sub(r"[^\w']", "", text) for text in texts])
    if language == "english":
        language = guess_language(" ".join(texts))
    if language == "english" and are_romanised(texts, "cantonese"):
        language = "cantonese"
    if language == "english" and is_unknown_language([re.sub(r"[^\w']", "", t) for t in texts]):
        return None
    return StrippedSong(name, language, Tune([each.note for each in sung], bars, clock), words)


def lines_of(song: StrippedSong, chance: random.Random | None = None) -> list[Sequence[SheetWord]]:
    """The words in lines, as a sheet would have them.

    Lines are the file's own, or else follow its capitals and punctuation. Without those, they end
    at breath marks and at rests of a beat. With a `chance` they vary, as sheets do.
    """
    words, notes = song.words, song.tune.notes

    def rest_before(word: SheetWord) -> Fraction:
        before = notes[word.notes[0] - 1]
        return max(notes[word.notes[0]].onset - before.end, Fraction(before.breath))

    shortest = chance.choice((2, 4, 4, 7, 12)) if chance else _SHORTEST_LINE
    rest = chance.choice((0.25, 0.5, 1, 1, 2)) if chance else 1
    has_lines = any(word.starts_line for word in words[1:])
    is_punctuated = sum(word.text[-1] in ",.;:!?" for word in words) > len(words) / 25
    by_rests = not (has_lines or is_punctuated) or bool(chance and chance.random() < 0.15)
    lines: list[list[SheetWord]] = [[words[0]]]
    for word in words[1:]:
        before = lines[-1][-1]
        is_capital = word.text[0].isupper() and not re.match(r"I\b", word.text)
        after_stop = before.text[-1] in ".;:!?" or (before.text[-1] == "," and word.text[0] == "I")
        if by_rests:
            breaks = rest_before(word) >= rest or bool(chance and chance.random() < 0.004)
        elif has_lines:
            breaks = word.starts_line
        else:
            breaks = after_stop or (
                is_capital and (song.language != "german" or before.text[-1] == ",")
            )
        is_long = sum(len(each.notes) for each in lines[-1]) >= shortest or has_lines
        if breaks and is_long and word.notes[0] != before.notes[-1]:
            lines.append([])
        lines[-1].append(word)

    def cut(line: Sequence[SheetWord]) -> list[Sequence[SheetWord]]:
        """Cut a long line at a comma, or else where the singer waits longest."""
        if (
            sum(len(word.notes) for word in line) <= max(_LONGEST_LINE, 3 * shortest)
            or len(line) < 8
        ):
            return [line]

        def pause(at: int) -> tuple[bool, Fraction, int]:
            wait = notes[line[at].notes[0]].onset - notes[line[at - 1].notes[-1]].onset
            return (
                line[at - 1].text[-1] == ",",
                wait + rest_before(line[at]),
                -abs(2 * at - len(line)),
            )

        at = max(range(3, len(line) - 2), key=pause)
        return [*cut(line[:at]), *cut(line[at:])]

    return [piece for line in lines for piece in cut(line)]


def text_of(line: Sequence[SheetWord]) -> str:
    spaced = (f" {word.text} " if script_of(word.text) == "latin" else word.text for word in line)
    return " ".join("".join(spaced).split())
