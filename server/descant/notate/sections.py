"""Writes the sections in order, keeping track of the settings in force."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from descant.language.parse.plain_text import name_key
from descant.notate.chart import chord_lines
from descant.notate.copies import SectionCopy, SectionMusic, best_copy, interval_from
from descant.notate.keys import find_key, heard_in, share_outside, weights_of
from descant.notate.rows import BLANK, TextRow, music, rows_text, setting
from descant.notate.section_names import plain_name
from descant.notate.tempo_and_meter import tempo_text
from descant.notate.units import UnitCosts
from descant.notate.values import exact_number
from descant.score.imported import SectionMark
from descant.score.pitch import Key
from descant.score.time import Bars, Fraction, Tempo

_SOURCES_TRIED = 8
_FEWEST_NOTES_FOR_A_KEY = 16


class SectionWriter:
    """Writes a song's sections, each as a copy of an earlier one where it can be."""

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
        self._home_unit = self._unit = unit
        self._marks = marks
        self._home_key = self._key = key
        self._key_is_given = key_is_given
        self._meter = bars.meter(0)
        self._names: Counter[str] = Counter()
        self._by_outline: dict[object, list[SectionMusic]] = {}
        self._by_mark: dict[str, SectionMusic] = {}
        # The heading of each altered copy, which is all that a second one like it needs.
        self._variants: dict[object, str] = {}

    def write(self, sections: Sequence[SectionMusic]) -> list[str]:
        """The text of each section. One that is played again at once gets `x2` and so on."""
        if len(sections) == 1 and not plain_name(self._marks.get(sections[0].first)):
            sections[0].name = "Song"
        written = [self._section(each, each is sections[-1]) for each in sections]
        played: list[tuple[list[TextRow], int]] = []
        # What each bare heading stands for: the first section of its name, and no altered copy.
        firsts = {rows[0].label: rows for rows in reversed(written)}
        for rows in written:
            label = rows[0].label
            last, times = played[-1] if played else ([], 0)
            if rows == [TextRow(label)] and last in (rows, firsts[label]):
                played[-1] = last, times + 1
            else:
                played.append((rows, 1))
        texts = []
        for (heading, *rows), times in played:
            body = f"{heading.body} x{times}" if times > 1 else heading.body
            texts.append(rows_text([TextRow(heading.label, body.strip()), *rows]))
        return texts

    def _section(self, section: SectionMusic, is_last: bool) -> list[TextRow]:
        """A section's heading and rows, as a copy or in full."""
        mark = self._marks.get(section.first)
        outlines = section.outlines()
        sources = [each for outline in outlines for each in self._by_outline.get(outline, ())]
        if mark and (named := self._by_mark.get(mark.repeats or mark.name)):
            sources.insert(0, named)
        end = None if is_last else self._bars.start(section.stop)
        tempo, changes = tempo_text(self._tempos, self._bars.start(section.first), end)
        if copy := best_copy(section, {id(each): each for each in sources}.values()):
            inherited = copy.source.tempo
            restated = (changes or inherited is not None) and tempo != inherited
            rows = [setting("tempo", tempo)] if restated else []
            rows += self._copy(section, copy)
            variant = (copy.source.name, plain_name(mark), *rows)
            if variant in self._variants:
                return [TextRow(self._variants[variant])]
            heading = self._heading_of_copy(
                section, copy.source, keeps_name=bool(rows or plain_name(mark))
            )
            if heading.body:
                self._variants[variant] = heading.label
            return [heading, *rows]

        section.tempo = tempo if changes else None
        section.name = self._unique(section.name)
        for outline in outlines:
            alike = self._by_outline.setdefault(outline, [])
            if len(alike) < _SOURCES_TRIED:
                alike.append(section)
        if mark:
            self._by_mark.setdefault(mark.name, section)
        rows = [TextRow(f"[{section.name}]"), *self._key_rows(section), *self._meter_rows(section)]
        rows += self._unit_rows(section)
        rows += _language_rows(section)
        if changes:
            rows.append(setting("tempo", tempo))
        section.states_bars = _falls_short(section)
        if section.states_bars:
            rows.append(setting("bars", section.stop - section.first))
        rows += [music("chords", line) for line in chord_lines(section.chart, section.key)]
        return rows + self._voices(section, list(section.passages), replaced=())

    def _unique(self, stem: str) -> str:
        """A name from a stem, numbered if need be: a used one would make the section a copy."""
        name = stem
        while self._names[name_key(name)]:
            self._names[name_key(stem)] += 1
            name = f"{stem} {self._names[name_key(stem)]}"
        self._names[name_key(name)] += 1
        return name

    def _heading_of_copy(
        self, section: SectionMusic, source: SectionMusic, *, keeps_name: bool
    ) -> TextRow:
        if name_key(section.name) == name_key(source.name) or not keeps_name:
            return TextRow(f"[{source.name}]")
        return TextRow(f"[{self._unique(section.name)}]", f"like {source.name}")

    def _key_rows(self, section: SectionMusic) -> list[TextRow]:
        """Choose a section's key, and give a `key:` row if it is not the one in force."""
        before = self._key
        heard = [] if self._key_is_given else heard_in([section])
        if len(heard) >= _FEWEST_NOTES_FOR_A_KEY:
            weights = weights_of(heard)
            misfit = share_outside(weights, before)
            if before != self._home_key and share_outside(weights, self._home_key) <= misfit:
                self._key = self._home_key
            elif misfit > 0.18 and share_outside(weights, own := find_key(weights)) < misfit / 4:
                self._key = own
        if (mark := self._marks.get(section.first)) and mark.key:
            self._key = mark.key
        section.key = self._key
        return [] if self._key == before else [setting("key", self._key.symbol)]

    def _meter_rows(self, section: SectionMusic) -> list[TextRow]:
        changes = section.meters != (self._meter,)
        self._meter = section.meters[-1]
        return [setting("meter", " | ".join(map(str, section.meters)))] if changes else []

    def _unit_rows(self, section: SectionMusic) -> list[TextRow]:
        """Choose a section's unit, and give a `unit:` row if it is not the one in force."""
        before = self._unit
        costs = UnitCosts((passage.own for passage in section.passages.values()), self._bars)
        section.unit = self._unit = costs.after(before, self._home_unit)
        return [] if self._unit == before else [setting("unit", exact_number(self._unit))]

    def _copy(self, section: SectionMusic, copy: SectionCopy) -> list[TextRow]:
        """The rows in which a copy differs from its source."""
        source, length = copy.source, section.stop - section.first
        section.key, section.unit = source.key, source.unit
        settings = [setting("transpose", copy.semitones)] if copy.semitones else []
        settings += _language_rows(section, source)
        same_length = length == source.stop - source.first
        needs_bars = not same_length if source.states_bars else _falls_short(section)
        if needs_bars:
            settings.append(setting("bars", length))
        if not copy.semitones and section.chart != source.chart:
            settings += [music("chords", line) for line in chord_lines(section.chart, section.key)]

        # New words come first: below other notes they would be taken for theirs.
        written = [name for name in copy.kept if name in source.lines]
        words = {name: lines for name in written if (lines := _new_words(section, copy, name))}
        is_shared = len(words) == len(section.passages) - len(source.followed.keys() & copy.kept)
        if is_shared and len({tuple(lines) for lines in words.values()}) == 1:
            rows = [music("lyrics", line) for line in words.popitem()[1] if line]
        else:
            rows = [music(f"{name} lyrics", line) for name in words for line in words[name] if line]
        others = [name for name in section.passages if name not in copy.kept]
        if words and others:
            rows.append(BLANK)
        rows += self._voices(section, others, source.passages)
        for name in reversed(copy.new_pickups):
            passage = section.passages[name]
            row = music(f"{name}@1", passage.pickup_items(section.key, section.unit))
            # Notes without words go last, as in any section.
            rows.insert(0 if passage.voice.has_words else len(rows), row)
        return settings + rows

    def _voices(
        self, section: SectionMusic, names: Sequence[str], replaced: Container[str]
    ) -> list[TextRow]:
        """The rows of some voices and their words. `replaced` are those that a copy would have."""
        passages = section.passages
        follows = []
        for name in names:
            for model in section.lines:
                if interval := interval_from(passages[model], passages[name], section.key):
                    section.followed[name] = model
                    follows.append(music(name, f"follow {model} {interval}"))
                    break
            else:
                alike = [
                    each for each in section.lines if passages[each].words == passages[name].words
                ]
                like = section.lines[alike[0]] if alike and passages[name].voice.has_words else ()
                lines = passages[name].lines(
                    section.key, section.unit, like=like, from_the_top=name in replaced
                )
                section.lines[name] = list(lines)

        # Voices with the same words, line for line, share their `lyrics:` as a choir does.
        choirs: dict[tuple[str, ...], list[str]] = {}
        wordless = []
        for name, own in section.lines.items():
            if passages[name].voice.has_words:
                words = tuple(passages[name].lyrics(line.syllables) for line in own)
                choirs.setdefault(words, []).append(name)
            else:
                wordless.append(((("",) * len(own)), [name]))
        rows: list[TextRow] = []
        is_long = any(len(own) > 1 for own in section.lines.values())
        # Notes without words go last, or they would take the words of the next line.
        for words, choir in (*choirs.items(), *wordless):
            if is_long and rows:
                rows.append(BLANK)
            for number, lyrics in enumerate(words):
                for name in choir:
                    line = section.lines[name][number]
                    rows.append(music(f"{name}@{line.at}" if line.at else name, line.items))
                if lyrics:
                    rows.append(music("lyrics", lyrics))
        return rows + follows


def _language_rows(section: SectionMusic, source: SectionMusic | None = None) -> list[TextRow]:
    """A `language:` row, unless the section has its language from its source or its voices."""
    if source and _language_rows(source):
        is_needed = section.language != source.language
    else:
        voices = [passage.voice for passage in section.passages.values()]
        is_needed = any(each.language != section.language or each.rules.latin for each in voices)
    return [setting("language", section.language)] if is_needed and section.language else []


def _new_words(section: SectionMusic, copy: SectionCopy, name: str) -> list[str]:
    """The `lyrics:` of a copied voice, in its source's lines. Empty if they are the source's."""
    ours, theirs = section.passages[name], copy.source.passages[name]
    new, old = (ours.body.first, theirs.body.first) if name in copy.new_pickups else (0, 0)
    if ours.words[new:] == theirs.words[old:]:
        return []
    spans = (line.syllables for line in copy.source.lines[name])
    return [ours.lyrics(range(max(s.start - old, 0) + new, s.stop - old + new)) for s in spans]


def _falls_short(section: SectionMusic) -> bool:
    """Whether a section needs `bars:`, as its notes and chords don't show its length."""
    filled = max((passage.bars_filled for passage in section.passages.values()), default=0)
    return not section.chart and filled < section.stop - section.first
