"""Writes the pieces one after another, each as a copy wherever its text already stands above."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.edit.lines import aligned, free_name, indented_like
from descant.language.outline import Reading, Stated, WrittenSection, value_of
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.pull.form.bar_map import BarMap
from descant.pull.form.blocks import Row, blocks_of, comment_of, without_comment
from descant.pull.form.carried import Carried
from descant.pull.form.cutting import NotSimple, Texts, cut_chords_and_curves, cut_lines
from descant.pull.form.pieces import Cut, Piece
from descant.pull.form.standalone import SUNG_LINES, flattened, written_out
from descant.pull.layout import Layout


class _Written(NamedTuple):
    """A section of the new text, as its copies need to know it."""

    name: str
    reading: Reading
    bars: int | None


class _Body(NamedTuple):
    source: _Written | None
    stated: Mapping[str, Stated]
    lines: Sequence[Line]
    texts: Texts
    # Those of its voices, if they are stated afresh.
    written_out: Sequence[str] = ()


class Assembler:
    def __init__(
        self,
        layout: Layout,
        pieces: Sequence[Piece],
        to_write_out: Collection[int],
        tempos: Mapping[int, str],
    ) -> None:
        """By the pieces' numbers: those whose lines did not serve, and the tempos to state."""
        self._layout = layout
        self._pieces = pieces
        self._to_write_out = to_write_out
        self._tempos = tempos
        self._preamble, self._blocks = blocks_of(layout)
        self._carried = Carried(layout.outline.opening.settings)
        self._written: dict[tuple[WrittenSection, Cut | None], _Written] = {}
        self._first_named: dict[str, _Written | None] = {}
        self._names = {name_key(section.name) for section in layout.outline.headed}
        self._placed: set[WrittenSection] = set()
        self._had_bars = {playing.section.written for playing in layout.playings}
        starts = [playing.start for piece in pieces for playing in piece.playings]
        # A phrase must stay above its uses, and the voices in their order.
        self._hoists = any(later < earlier for earlier, later in pairwise(starts))

    def text(self) -> str:
        rows = [row.typed for row in self._preamble]
        if self._hoists:
            declarations = [
                row for block in self._blocks.values() for row in block if row.is_declaration
            ]
            rows = _with_added(rows, [row.typed for row in declarations])
        sections = [
            piece.playings[0].section.written if piece.playings else None for piece in self._pieces
        ]
        neighbours = set(pairwise(self._blocks))
        first, left_behind = next(iter(self._blocks)), self._left_behind()
        for number, (last, section) in enumerate(pairwise([None, *sections])):
            piece = self._pieces[number]
            if section is None:
                blocks = [self._gap(number, piece)]
            else:
                blocks = [
                    *map(self._remains, left_behind.pop(section, ())),
                    self._section(number, piece),
                ]
            for block in filter(None, blocks):
                # Sections that were neighbours keep their spacing.
                is_as_it_was = (last, section) in neighbours if number else section is first
                rows += block if is_as_it_was or not rows or not rows[-1].strip() else ["", *block]
        for block in filter(None, map(self._remains, left_behind.get(None, ()))):
            rows += block
        text = self._layout.analysis.index.text
        return self._layout.analysis.index.newline.join(rows).rstrip() + text[len(text.rstrip()) :]

    def _left_behind(self) -> dict[WrittenSection | None, list[WrittenSection]]:
        """The sections that no piece plays, by the next that one does."""
        played = {playing.section.written for piece in self._pieces for playing in piece.playings}
        found: dict[WrittenSection | None, list[WrittenSection]] = {}
        waiting: list[WrittenSection] = []
        for section in self._blocks:
            if section in played:
                found[section], waiting = waiting, []
            else:
                waiting.append(section)
        return found | {None: waiting}

    def _rows(self, section: WrittenSection) -> list[Row]:
        return [row for row in self._blocks[section] if not (self._hoists and row.is_declaration)]

    def _remains(self, section: WrittenSection) -> list[str]:
        """Of a section that was removed, its comments and declarations. One with no bars stays."""
        rows = self._rows(section)
        if section not in self._had_bars and not section.source:
            self._carried.pass_over(section.settings)
            self._first_named.setdefault(name_key(section.name), None)
            return [row.typed for row in rows]
        kept = (
            row.typed if row.is_declaration else comment_of(row.line).strip()
            for row in rows
            if row.line
        )
        return [*texts, ""] if (texts := list(filter(None, kept))) else []

    def _gap(self, number: int, piece: Piece) -> list[str]:
        """It has the meter of the bar before, or at the start that of the song's first bar."""
        meter = self._pieces[number - 1].meters()[-1] if number else self._layout.bars.meter(0)
        _, settings = self._carried.enter({}, None, None, [meter] * piece.length)
        if number in self._tempos:
            settings["tempo"] = self._tempos[number]
        opening = "Count-in" if "intro" in self._names else "Intro"
        name = self._free_name("Break" if number else opening)
        self._first_named[name_key(name)] = None
        settings["bars"] = str(piece.length)
        return [f"[{name}]", *(f"{name}: {text}" for name, text in settings.items()), ""]

    def _free_name(self, stem: str) -> str:
        name = free_name(stem, self._names, " ")
        self._names.add(name_key(name))
        return name

    def _section(self, number: int, piece: Piece) -> list[str]:
        laid = piece.playings[0].section
        section, body = laid.written, self._body(number, piece)
        source = body.source
        reading, settings = self._carried.enter(
            body.stated, source and source.reading, laid.reading, piece.meters()
        )
        if number in self._tempos:
            settings["tempo"] = self._tempos[number]
        bars = value_of(body.stated, "bars", source.bars if source else None)
        if bars not in (None, piece.length) or (bars is None and number in self._to_write_out):
            bars = piece.length
            settings["bars"] = str(bars)

        name = section.name
        is_nameless = not name and not number and len(piece.playings) == 1
        is_nameless = is_nameless and settings.keys() <= {"bars"}
        if not is_nameless and (not name or (not source and name_key(name) in self._first_named)):
            name = self._free_name(name or "Song")
        heading = [] if is_nameless else [self._heading(section, name, source, len(piece.playings))]
        if name and name_key(name) not in self._first_named:
            written = self._first_named[name_key(name)] = _Written(name, reading, bars)
            self._written.setdefault(_content(section, piece), written)
        rows = list(self._with_own_rows(section, heading, settings, body))
        if section in self._placed:
            rows.append("")
        self._placed.add(section)
        return rows

    def _body(self, number: int, piece: Piece) -> _Body:
        laid = piece.playings[0].section
        section, cut = _content(laid.written, piece)
        if number not in self._to_write_out:
            if source := self._written.get((section, cut)):
                return _Body(source, {}, (), {})
            source = self._written.get(_content(section.source, piece)) if section.source else None
            lines = section.lines if source else flattened(laid)
            stated = section.settings if source else laid.settings
            if piece.is_whole or piece.is_silent:
                return _Body(source, stated, lines, {})
            try:
                texts = cut_lines(self._layout, piece.playings[0], BarMap(piece), lines)
                return _Body(source, stated, lines, texts)
            except NotSimple:
                pass
        bar_map, every = BarMap(piece), flattened(laid)
        lines = [line for line in every if not isinstance(line.statement, SUNG_LINES)]
        texts = {} if piece.is_whole else cut_chords_and_curves(self._layout, bar_map, lines)
        rows = list(written_out(self._layout, piece, bar_map))
        return _Body(
            None,
            laid.settings,
            lines,
            texts,
            indented_like(every[0], aligned(rows, every[0])) if rows else (),
        )

    def _heading(
        self, section: WrittenSection, name: str, source: _Written | None, times: int
    ) -> str:
        is_implied = source is None or self._first_named.get(name_key(name)) is source
        like = None if source is None or is_implied else source.name
        if line := section.heading:
            assert isinstance(line.statement, syntax.Heading)
            typed_like = line.statement.like and name_key(line.statement.like.text)
            if (name, like and name_key(like), times) == (section.name, typed_like, section.times):
                return without_comment(line)
        words = (f"[{name}]", like and f"like {like}", f"x{times}" if times > 1 else None)
        return " ".join(filter(None, words))

    def _with_own_rows(
        self,
        section: WrittenSection,
        heading: Sequence[str],
        settings: Mapping[str, str],
        body: _Body,
    ) -> Iterator[str]:
        """The first time that a section is written, it has its comments, exceptions and spacing."""
        stated = {each.line: name for name, each in body.stated.items()}
        texts = body.texts | {
            line: [f"{name}: {settings[name]}"] for line, name in stated.items() if name in settings
        }
        top = [
            *heading,
            *(f"{name}: {text}" for name, text in settings.items() if name not in body.stated),
        ]
        lines = [*stated, *body.lines]
        rows = [] if section in self._placed else self._rows(section)
        own = {row.line for row in rows}
        # Lines from elsewhere have an order of their own, which this section's lines are part of.
        in_place = set(lines) if own.issuperset(lines) and not body.written_out else set()
        if not in_place:
            top += [text for line in lines for text in texts.get(line, [without_comment(line)])]
            top += body.written_out
        if not any(isinstance(row.statement, syntax.Heading) for row in rows):
            yield from top

        replaced = {*section.lines, *(each.line for each in section.settings.values())}
        for row in rows:
            line = row.line
            if line and isinstance(line.statement, syntax.Heading):
                yield from _with_comment(top, line)
            elif line and line in in_place:
                yield from _with_comment(texts[line], line) if line in texts else [row.typed]
            elif line and line in replaced:
                yield from _with_comment([], line)
            else:
                yield row.typed


def _content(section: WrittenSection, piece: Piece) -> tuple[WrittenSection, Cut | None]:
    """Equal for pieces that one text can serve. An empty section's length is only a setting."""
    while section.source and not section.lines and not section.settings:
        section = section.source
    return section, None if piece.is_whole or piece.is_silent else piece.cut


def _with_comment(texts: Sequence[str], line: Line) -> list[str]:
    comment = comment_of(line)
    if texts:
        return [texts[0] + comment, *texts[1:]]
    return [comment.strip()] if comment else []


def _with_added(rows: Sequence[str], more: Sequence[str]) -> list[str]:
    """Before the blank rows at the end."""
    end = len(rows)
    while end and not rows[end - 1].strip():
        end -= 1
    return [*rows[:end], *more, *rows[end:]]
