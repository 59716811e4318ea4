"""Writes the sections in order, keeping track of the settings in force."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping, Sequence

from descant.language.parse.plain_text import name_key, plain
from descant.notate.chart import chord_lines
from descant.notate.conductor import tempo_text
from descant.notate.copies import Block, Copy, best_copy, interval_from
from descant.notate.keys import find_key, share_outside, weights_of
from descant.notate.rows import BLANK, Row, music, rows_text, setting
from descant.notate.values import as_float
from descant.score.imported import SectionMark
from descant.score.model import BREATH
from descant.score.pitch import Key
from descant.score.time import Bars, Fraction, Tempo

_SOURCES_TRIED = 8
# `[Part X2]` would read as a part that is played twice.
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWYZ"
_FEWEST_NOTES_FOR_A_KEY = 16
# What a heading can't hold, or would take for `like` or `x2`.
_NOT_IN_A_NAME = re.compile(r'[\[\]#"]|(?<!\S)\(?(?:like(?!\S)|(?:[x×] ?\d*|\d+[x×])\)?$)', re.I)


def heard_in(blocks: Sequence[Block]) -> list[tuple[int, float]]:
    """The pitches that tell of a key, with their lengths."""
    heard = [
        (note.pitch, as_float(note.end) - as_float(note.onset))
        for block in blocks
        for passage in block.passages.values()
        for note in passage.own
        if not note.played.options.rap and note.played.lyric != BREATH
    ]
    chords = [each for block in blocks for bar in block.chart for each in bar]
    return heard + [(tone, float(n) / 2) for chord, n in chords if chord for tone in chord.tones]


class SectionWriter:
    def __init__(
        self,
        bars: Bars,
        tempos: Sequence[Tempo],
        key: Key,
        unit: Fraction,
        marks: Mapping[int, SectionMark],
        key_is_given: bool,
    ) -> None:
        self._bars = bars
        self._tempos = tempos
        self._unit = unit
        self._marks = marks
        self._home_key = self._key = key
        self._key_is_given = key_is_given
        self._meter = bars.meter(0)
        self._names: Counter[str] = Counter()
        self._parts = 0
        self._by_outline: dict[object, list[Block]] = {}
        self._by_mark: dict[str, Block] = {}
        # The heading of each altered copy, which is all that a second one like it needs.
        self._variants: dict[object, str] = {}

    def write(self, blocks: Sequence[Block]) -> list[str]:
        written = [self._section(block, block is blocks[-1], len(blocks) == 1) for block in blocks]
        played: list[tuple[list[Row], int]] = []
        # What each bare heading stands for: the first section of its name, and no altered copy.
        firsts = {rows[0].label: rows for rows in reversed(written)}
        for rows in written:
            label = rows[0].label
            if played and rows == [Row(label)] and played[-1][0] in (rows, firsts[label]):
                played[-1] = played[-1][0], played[-1][1] + 1
            else:
                played.append((rows, 1))
        return [
            rows_text(
                [Row(heading.label, f"{heading.body}{f' x{times}' * (times > 1)}".strip()), *rows]
            )
            for (heading, *rows), times in played
        ]

    def _section(self, block: Block, is_last: bool, is_alone: bool) -> list[Row]:
        mark = self._marks.get(block.first)
        outlines = block.outlines()
        sources = [each for outline in outlines for each in self._by_outline.get(outline, ())]
        if mark and (named := self._by_mark.get(mark.repeats or mark.name)):
            sources.insert(0, named)
        end = None if is_last else self._bars.start(block.stop)
        tempo, changes = tempo_text(self._tempos, self._bars.start(block.first), end)
        if copy := best_copy(block, {id(each): each for each in sources}.values()):
            inherited = copy.source.tempo
            restated = (changes or inherited is not None) and tempo != inherited
            rows = [setting("tempo", tempo)] * restated + self._copy(block, copy)
            variant = (copy.source.name, _plain_name(mark), *rows)
            if variant in self._variants:
                return [Row(self._variants[variant])]
            heading = self._heading_of_copy(copy.source, mark, bool(rows))
            if heading.body:
                self._variants[variant] = heading.label
            return [heading, *rows]

        block.tempo = tempo if changes else None
        block.name = self._unique(_plain_name(mark) or self._usual_name(block, is_last, is_alone))
        for outline in outlines:
            alike = self._by_outline.setdefault(outline, [])
            alike += [block] * (len(alike) < _SOURCES_TRIED)
        if mark:
            self._by_mark.setdefault(mark.name, block)
        rows = [Row(f"[{block.name}]"), *self._key_rows(block), *self._meter_rows(block)]
        rows += [setting("tempo", tempo)] * changes
        block.states_bars = _falls_short(block)
        rows += [setting("bars", block.stop - block.first)] * block.states_bars
        rows += [music("chords", line) for line in chord_lines(block.chart, block.key)]
        return rows + self._voices(block, list(block.passages), replaced=())

    def _usual_name(self, block: Block, is_last: bool, is_alone: bool) -> str:
        if is_alone:
            return "Song"
        if not any(passage.own for passage in block.passages.values()):
            return "Intro" if block.first == 0 else "Outro" if is_last else "Interlude"
        if block.stop == 1 and all(each.own[0].onset for each in block.passages.values()):
            return "Pickup"
        rounds, letter = divmod(self._parts, len(_LETTERS))
        self._parts += 1
        return f"Part {_LETTERS[letter]}{f'-{rounds + 1}' if rounds else ''}"

    def _unique(self, stem: str) -> str:
        """A name that has been used would make the section a copy."""
        name = stem
        while self._names[name_key(name)]:
            self._names[name_key(stem)] += 1
            name = f"{stem} {self._names[name_key(stem)]}"
        self._names[name_key(name)] += 1
        return name

    def _heading_of_copy(self, source: Block, mark: SectionMark | None, differs: bool) -> Row:
        name = _plain_name(mark)
        if name_key(name) == name_key(source.name) or not (name or differs):
            return Row(f"[{source.name}]")
        source.copies += 1
        joint = "" if re.fullmatch("Part [A-Z]", source.name) else " "
        name = self._unique(name or f"{source.name}{joint}{source.copies + 1}")
        return Row(f"[{name}]", f"like {source.name}")

    def _key_rows(self, block: Block) -> list[Row]:
        before = self._key
        heard = [] if self._key_is_given else heard_in([block])
        if len(heard) >= _FEWEST_NOTES_FOR_A_KEY:
            weights = weights_of(heard)
            misfit = share_outside(weights, before)
            if before != self._home_key and share_outside(weights, self._home_key) <= misfit:
                self._key = self._home_key
            elif misfit > 0.18 and share_outside(weights, own := find_key(weights)) < misfit / 4:
                self._key = own
        if (mark := self._marks.get(block.first)) and mark.key:
            self._key = mark.key
        block.key = self._key
        return [setting("key", self._key.symbol)] * (self._key != before)

    def _meter_rows(self, block: Block) -> list[Row]:
        changes = block.meters != (self._meter,)
        self._meter = block.meters[-1]
        return [setting("meter", " | ".join(map(str, block.meters)))] * changes

    def _copy(self, block: Block, copy: Copy) -> list[Row]:
        source, length = copy.source, block.stop - block.first
        block.key = source.key
        settings = [setting("transpose", copy.semitones)] * bool(copy.semitones)
        same_length = length == source.stop - source.first
        if not same_length if source.states_bars else _falls_short(block):
            settings.append(setting("bars", length))
        if not copy.semitones and block.chart != source.chart:
            settings += [music("chords", line) for line in chord_lines(block.chart, block.key)]

        # New words come first: below other notes they would be taken for theirs.
        written = [name for name in copy.kept if name in source.lines]
        words = {name: lines for name in written if (lines := _new_words(block, copy, name))}
        is_shared = len(words) == len(block.passages) - len(source.models.keys() & copy.kept)
        if is_shared and len({tuple(lines) for lines in words.values()}) == 1:
            rows = [music("lyrics", line) for line in words.popitem()[1] if line]
        else:
            rows = [music(f"{name} lyrics", line) for name in words for line in words[name] if line]
        others = [name for name in block.passages if name not in copy.kept]
        rows += [BLANK] * bool(words and others) + self._voices(block, others, source.passages)
        for name in reversed(copy.new_pickups):
            passage = block.passages[name]
            row = music(f"{name}@1", passage.pickup_items(block.key, self._unit))
            # Notes without words go last, as in any section.
            rows.insert(0 if passage.voice.has_words else len(rows), row)
        return settings + rows

    def _voices(self, block: Block, names: Sequence[str], replaced: Container[str]) -> list[Row]:
        passages = block.passages
        follows = []
        for name in names:
            for model in block.lines:
                if interval := interval_from(passages[model], passages[name], block.key):
                    block.models[name] = model
                    follows.append(music(name, f"follow {model} {interval}"))
                    break
            else:
                alike = [
                    each for each in block.lines if passages[each].words == passages[name].words
                ]
                like = block.lines[alike[0]] if alike and passages[name].voice.has_words else ()
                lines = passages[name].lines(
                    block.key, self._unit, like=like, from_the_top=name in replaced
                )
                block.lines[name] = list(lines)

        # Voices with the same words, line for line, share their `lyrics:` as a choir does.
        choirs: dict[tuple[str, ...], list[str]] = {}
        wordless = []
        for name, own in block.lines.items():
            if passages[name].voice.has_words:
                words = tuple(passages[name].lyrics(line.syllables) for line in own)
                choirs.setdefault(words, []).append(name)
            else:
                wordless.append(((("",) * len(own)), [name]))
        rows: list[Row] = []
        is_long = any(len(own) > 1 for own in block.lines.values())
        # Notes without words go last, or they would take the words of the next line.
        for words, choir in (*choirs.items(), *wordless):
            rows += [BLANK] * (is_long and bool(rows))
            for number, lyrics in enumerate(words):
                for name in choir:
                    at, items, _ = block.lines[name][number]
                    rows.append(music(f"{name}@{at}" if at else name, items))
                rows += [music("lyrics", lyrics)] * bool(lyrics)
        return rows + follows


def _new_words(block: Block, copy: Copy, name: str) -> list[str]:
    """For a voice's copied notes, in its source's lines. Empty if its words are the source's."""
    ours, theirs = block.passages[name], copy.source.passages[name]
    new, old = (ours.body.first, theirs.body.first) if name in copy.new_pickups else (0, 0)
    if ours.words[new:] == theirs.words[old:]:
        return []
    spans = (line.syllables for line in copy.source.lines[name])
    return [ours.lyrics(range(max(s.start - old, 0) + new, s.stop - old + new)) for s in spans]


def _falls_short(block: Block) -> bool:
    filled = max((passage.bars_filled for passage in block.passages.values()), default=0)
    return not block.chart and filled < block.stop - block.first


def _plain_name(mark: SectionMark | None) -> str:
    name = plain(plain(mark.name.replace('"', " ")).text.replace('"', " ")).text if mark else ""
    name = unicodedata.normalize("NFC", name)
    name = "".join(char for char in name if char.isprintable() and char != "\ufffd")[:80]
    while (plainer := " ".join(_NOT_IN_A_NAME.sub(" ", name).split())) != name:
        name = plainer
    return name
