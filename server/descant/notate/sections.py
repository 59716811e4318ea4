"""Writes the sections in order, keeping track of the settings in force."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from descant.language.parse.plain_text import name_key
from descant.notate.chart import chord_lines, transposed_chart
from descant.notate.copies import SectionCopy, SectionMusic, best_copy, interval_from
from descant.notate.keys import find_key, heard_in, share_outside, weights_of
from descant.notate.mark_rows import MarkWriter
from descant.notate.near_copies import NearCopy, best_near_copy, closing_rows, cost_of, worded_rows
from descant.notate.partial_follows import following_rows
from descant.notate.rows import BLANK, TextRow, music, rows_text, setting
from descant.notate.section_names import numbered_part, plain_name
from descant.notate.tempo_and_meter import tempo_text
from descant.notate.units import UnitCosts
from descant.notate.values import exact_number
from descant.notate.voice_names import is_the_tune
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
        mark_writer: MarkWriter,
        *,
        is_plain: Callable[[int], bool],
    ) -> None:
        """A section whose first bar `is_plain` has only exact copies and followers."""
        self._bars = bars
        self._mark_writer = mark_writer
        self._is_plain = is_plain
        # The first bars of the sections that have more than that.
        self.shortened: set[int] = set()
        # The first bar of each section that `write` has given a text.
        self.firsts: list[int] = []
        self._tempos = tempos
        self._home_unit = self._unit = unit
        self._marks = marks
        self._given_names = set(map(plain_name, marks.values()))
        self._home_key = self._key = key
        self._key_is_given = key_is_given
        self._meter = bars.meter(0)
        self._names: Counter[str] = Counter()
        self._by_outline: dict[object, list[SectionMusic]] = {}
        self._last_of_tune: dict[object, SectionMusic] = {}
        self._by_mark: dict[str, SectionMusic] = {}
        # The heading of each altered copy, which is all that a second one like it needs.
        self._variants: dict[object, str] = {}

    def write(self, sections: Sequence[SectionMusic]) -> list[str]:
        """The text of each section. One that is played again at once gets `x2` and so on."""
        if len(sections) == 1 and not plain_name(self._marks.get(sections[0].first)):
            sections[0].name = "Song"
        self._last_of_tune = {section.tune: section for section in sections}
        written = [self._section(each, each is sections[-1]) for each in sections]
        played: list[tuple[list[TextRow], int]] = []
        # What each bare heading stands for: the first section of its name, and no altered copy.
        firsts = {rows[0].label: rows for rows in reversed(written)}
        for section, rows in zip(sections, written, strict=True):
            label = rows[0].label
            last, times = played[-1] if played else ([], 0)
            if rows == [TextRow(label)] and last in (rows, firsts[label]):
                played[-1] = last, times + 1
            else:
                played.append((rows, 1))
                self.firsts.append(section.first)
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
        sources = [each for each in sources if self._mark_writer.may_copy(section, each)]
        end = None if is_last else self._bars.start(section.stop)
        tempo, changes = tempo_text(self._tempos, self._bars.start(section.first), end)
        if copy := self._best_copy(section, list({id(each): each for each in sources}.values())):
            inherited = copy.source.tempo
            restated = (changes or inherited is not None) and tempo != inherited
            rows = [setting("tempo", tempo)] if restated else []
            rows += self._copy(section, copy)
            settings = len(list(takewhile(lambda row: row.label and not row.is_music, rows)))
            rows[settings:settings] = self._mark_writer.rows(section, copy.source)
            variant = (copy.source.name, section.stop - section.first, plain_name(mark), *rows)
            if variant in self._variants:
                return [TextRow(self._variants[variant])]
            heading = self._heading_of_copy(
                section, copy.source, keeps_name=bool(rows or plain_name(mark))
            )
            if bars := _bars_copied(section, copy):
                name = self._unique(section.name) if not heading.body else heading.label[1:-1]
                heading = TextRow(f"[{name}]", f"like {copy.source.name}{bars}")
            # A copy of this one would not have its exceptions.
            if heading.body and not any(map(_is_exception, rows)):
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
        rows += self._mark_writer.rows(section)
        rows += [music("chords", line) for line in chord_lines(section.chart, section.key)]
        return rows + self._voices(section, list(section.passages))

    def _best_copy(
        self, section: SectionMusic, sources: Sequence[SectionMusic]
    ) -> SectionCopy | NearCopy | None:
        exact = best_copy(section, sources)
        if self._is_plain(section.first) or (exact and _is_whole(section, exact)):
            return exact
        near = best_near_copy(section, sources[-_SOURCES_TRIED:], self._bars)
        if near is None or (
            exact
            and len(near.kept) < len(exact.kept)
            and near.saving <= cost_of(section, exact.kept)
        ):
            return exact
        self.shortened.add(section.first)
        return near

    def _unique(self, stem: str) -> str:
        """A name from a stem, numbered if need be: a used one would make the section a copy."""
        name = stem if stem in self._given_names else numbered_part(stem, self._is_taken)
        # After `Chorus 2` comes `Chorus 3`.
        stem = re.sub(r" \d{1,3}$", "", stem)
        while self._is_taken(name):
            self._names[name_key(stem)] += 1
            name = f"{stem} {self._names[name_key(stem)]}"
        self._names[name_key(name)] += 1
        return name

    def _is_taken(self, name: str) -> bool:
        return self._names[name_key(name)] > 0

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

    def _copy(self, section: SectionMusic, copy: SectionCopy | NearCopy) -> list[TextRow]:
        """The rows in which a copy differs from its source."""
        source, length = copy.source, section.stop - section.first
        section.key, section.unit = source.key, source.unit
        settings = [setting("transpose", copy.semitones)] if copy.semitones else []
        settings += _language_rows(section, source)
        same_length = length == source.stop - source.first
        needs_bars = not same_length if source.states_bars else _falls_short(section)
        if needs_bars and not _bars_copied(section, copy):
            settings.append(setting("bars", length))
        settings += _changed_chords(section, copy)
        others = [name for name in section.passages if name not in copy.kept]
        if isinstance(copy, SectionCopy):
            return settings + self._exact_copy(section, copy, others)
        rows = worded_rows(copy)
        models = [name for name, changes in copy.changes.items() if not changes.exceptions]
        written = self._voices(section, others, source, models)
        rows += [BLANK, *written] if rows and section.lines else written
        return settings + rows + closing_rows(copy, section)

    def _exact_copy(
        self, section: SectionMusic, copy: SectionCopy, others: Sequence[str]
    ) -> list[TextRow]:
        """The rows of a copy's new words and pickups, and of the voices that it does not keep."""
        source = copy.source
        # New words come first: below other notes they would be taken for theirs.
        written = [name for name in copy.kept if name in source.lines]
        words = {name: lines for name in written if (lines := _new_words(section, copy, name))}
        is_shared = len(words) == len(section.passages) - len(source.followed.keys() & copy.kept)
        if is_shared and len({tuple(lines) for lines in words.values()}) == 1:
            rows = [music("lyrics", line) for line in words.popitem()[1] if line]
        else:
            rows = [music(f"{name} lyrics", line) for name in words for line in words[name] if line]
        anew = self._voices(section, others, source, written)
        rows += [BLANK, *anew] if words and section.lines else anew
        for name in reversed(copy.new_pickups):
            passage = section.passages[name]
            row = music(f"{name}@1", passage.pickup_items(section.key, section.unit))
            # Notes without words go last, as in any section.
            rows.insert(0 if passage.voice.has_words else len(rows), row)
        followers = (source.follows_in_part.get(name, ()) for name in copy.kept)
        return rows + [row for own in followers for row in own if _is_exception(row)]

    def _voices(
        self,
        section: SectionMusic,
        names: Sequence[str],
        source: SectionMusic | None = None,
        copied: Sequence[str] = (),
    ) -> list[TextRow]:
        """The rows of some voices and their words. In a copy they may follow `copied` ones."""
        passages = section.passages
        follows = []
        replaced = source.passages if source else {}
        for name in sorted(names, key=lambda name: not is_the_tune(name)):
            models = [*copied, *section.lines]
            for model in models:
                if interval := interval_from(passages[model], passages[name], section.key):
                    section.followed[name] = model
                    follows.append(music(name, f"follow {model} {interval}"))
                    break
            else:
                if (part := self._following(section, name, models, source)) is not None:
                    follows += part
                    continue
                others = section.lines.items() if passages[name].voice.has_words else ()
                alike = (passages[name].lines_like(passages[each], own) for each, own in others)
                like = next(filter(None, alike), [])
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

    def _following(
        self, section: SectionMusic, name: str, models: Sequence[str], source: SectionMusic | None
    ) -> list[TextRow] | None:
        """The rows of a voice that follows others in part. None if it is better written out."""
        if self._is_plain(section.first) or not models:
            return None
        # Notes without words would take those of a shared line.
        all_have_words = all(each.voice.has_words for each in section.passages.values())
        label = "lyrics" if all_have_words else f"{name} lyrics"
        # Each copy of the section would have to state its exceptions again.
        may_except = source is not None or self._last_of_tune.get(section.tune) is section
        rows = following_rows(section, name, models, self._bars, label=label, may_except=may_except)
        if rows and source and name in source.passages and "@" in rows[0].label:
            # Ranges would lie over the copied voice, so they serve only where they are its own.
            if _ranges(rows) != _ranges(source.follows_in_part.get(name, ())):
                return None
            rows = list(filter(_is_exception, rows))
        if rows is not None:
            section.follows_in_part[name] = rows
            self.shortened.add(section.first)
        return [BLANK, *rows] if rows and len(_ranges(rows)) > 2 else rows


def _is_exception(row: TextRow) -> bool:
    return row.label.startswith("except ")


def _ranges(rows: Sequence[TextRow]) -> list[TextRow]:
    return [row for row in rows if not _is_exception(row)]


def _is_whole(section: SectionMusic, copy: SectionCopy) -> bool:
    return len(copy.kept) == len(section.passages)


def _bars_copied(section: SectionMusic, copy: SectionCopy | NearCopy) -> str:
    """The range after a `like`, if the section stops before its source does."""
    length = section.stop - section.first
    is_part = isinstance(copy, NearCopy) and length < copy.source.stop - copy.source.first
    return f"@1-{length}" if is_part else ""


def _changed_chords(section: SectionMusic, copy: SectionCopy | NearCopy) -> list[TextRow]:
    """A copy's `chords:`, for just the bars that differ if those are few."""
    ours, theirs = transposed_chart(section.chart, -copy.semitones), copy.source.chart
    if _bars_copied(section, copy):
        theirs = theirs[: len(ours)]
    if ours == theirs:
        return []
    changed = [bar for bar, chords in enumerate(ours) if theirs[bar : bar + 1] != [chords]]
    if len(ours) >= len(theirs) and 2 * (changed[-1] + 1 - changed[0]) <= len(ours):
        first, *later = chord_lines(ours[changed[0] : changed[-1] + 1], section.key)
        return [
            music(f"chords@{changed[0] + 1}", first),
            *(music("chords", line) for line in later),
        ]
    return [music("chords", line) for line in chord_lines(ours, section.key)]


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
    return ours.verse([range(max(s.start - old, 0) + new, s.stop - old + new) for s in spans if s])


def _falls_short(section: SectionMusic) -> bool:
    """Whether a section needs `bars:`, as its notes and chords don't show its length."""
    filled = max((passage.bars_filled for passage in section.passages.values()), default=0)
    return not section.chart and filled < section.stop - section.first
