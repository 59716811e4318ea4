"""Reads a tune's lines in order: its header, and then each voice's music, words and fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from descant.formats.abc import fields
from descant.formats.abc.escapes import unescaped
from descant.formats.abc.music import SYMBOLS, TOKEN, VoiceReader, VoiceSettings
from descant.formats.abc.tunebook import MUSIC, AbcLine
from descant.formats.abc.underlay import LineStart, lay_words
from descant.formats.abc.written import WrittenVoice, check_bars
from descant.formats.importing.input_file import ImportReport
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

_LONGEST_FIELD = 500
_LEFT_OUT = {
    "s": "The chords and decorations of `s:` lines are left out.",
    "m": "Macros (`m:`) are not expanded.",
}
# Letters that stand for no note, and that no tune has so many of.
_PROSE = re.compile(r"[h-tw]")


class TuneReader:
    def __init__(self, report: ImportReport) -> None:
        self._report = report
        # The header's `P:` field.
        self.order = ""
        self._header = VoiceSettings()
        self._has_unit = self._has_key = False
        self._tempo = ""
        self._symbols = dict(SYMBOLS)
        # By their ids: what `V:` fields have said of voices that have yet to start.
        self._declared: dict[str, str] = {}
        self._readers: dict[str, VoiceReader] = {}
        self._current: str | None = None
        # By voice: the lines of music that have had no words yet.
        self._wordless: dict[VoiceReader, list[LineStart]] = {}
        # A part that starts with the next note, whichever voice has it.
        self._part = ""

    def read(self, lines: Sequence[AbcLine]) -> list[WrittenVoice]:
        for are_words, run in groupby(_joined(lines), lambda line: line.kind == "w"):
            if are_words:
                self._words(_verses([line.text for line in run]))
                continue
            for line in run:
                if line.kind == MUSIC:
                    self._music(line)
                else:
                    self._field(line)
        readers = (self._readers[name] for name in self._declared if name in self._readers)
        return [reader.finished() for reader in readers if reader.voice.notes]

    def _voice(self) -> VoiceReader:
        """Return the reader of the voice that is being written, which may start here."""
        if self._current is None:
            self._current = next(iter(self._declared), "1")
        if (name := self._current) not in self._readers:
            stated = self._declared.setdefault(name, "")
            shift = fields.transposition_in(stated, self._header.transposition)
            reader = VoiceReader("", replace(self._header, transposition=shift), self._symbols)
            self._name(reader, name, stated)
            self._readers[name] = reader
            self._mark_key(reader)
            if self._header.meter:
                reader.mark("meter", self._header.meter)
            if self._tempo:
                self._mark_tempo(reader, self._tempo)
        return self._readers[name]

    def _name(self, reader: VoiceReader, name: str, stated: str) -> None:
        properties = fields.properties_in(stated)
        full = unescaped((properties.get("name") or properties.get("nm", "")).replace("\\n", " "))
        reader.voice.name = full.strip() or reader.voice.name or ("" if name.isdigit() else name)

    def _mark_key(self, reader: VoiceReader) -> None:
        reader.mark("transpose", reader.settings.transposition.semitones)
        reader.mark("key", reader.settings.signature)

    def _mark_tempo(self, reader: VoiceReader, text: str) -> None:
        bpm, doubt = fields.tempo_in(text, reader.settings.unit, reader.settings.meter)
        if bpm:
            reader.mark("tempo", bpm)
        if doubt:
            self._report.say(f"The tempo {quoted(f'Q:{text}')} {doubt}.")
        for words in re.findall('"([^"]*)"', text):
            reader.mark("words", words)

    def _music(self, line: AbcLine) -> None:
        tokens = [(found.lastgroup or "", found[0]) for found in TOKEN.finditer(line.text)]
        strange = sum(kind == "symbol" and bool(_PROSE.match(text)) for kind, text in tokens)
        notes = sum(kind == "note" for kind, _ in tokens)
        if "|" not in line.text and strange > 1 and 2 * strange >= notes:
            self._report.say(f"Line {line.number} of the file is not music, and is left out.")
            return
        started = set()
        for kind, text in tokens:
            if kind == "field":
                self._field(AbcLine(line.number, text[1], text[3:-1].strip()))
            elif kind != "layout":
                if not self._has_key:
                    raise DescantError(
                        f"this ABC tune has no `K:` line before its notes, in line {line.number}"
                    )
                reader = self._voice()
                if reader not in started:
                    started.add(reader)
                    # A bar line that is written again here may be written in the words too.
                    is_again = kind == "bar_line" and reader.is_at_bar_line
                    start = LineStart(len(reader.voice.notes), reader.bar_lines - is_again)
                    self._wordless.setdefault(reader, []).append(start)
                if self._part and kind in ("note", "chord", "rest", "bars_rest"):
                    reader.mark("part", self._part)
                    self._part = ""
                reader.read(kind, text)
                if kind == "bars_rest":
                    check_bars(0, sum(len(each.voice.bar_lines) for each in self._readers.values()))

    def _words(self, verses: Sequence[str]) -> None:
        reader = self._voice()
        starts = self._wordless.pop(reader, [LineStart(len(reader.voice.notes), 0)])
        lay_words(reader.voice, starts, verses)

    def _field(self, line: AbcLine) -> None:
        text = line.text[:_LONGEST_FIELD]
        # Until a voice has started, a field holds for them all.
        reader = self._voice() if self._current is not None and line.kind in "KMLQI" else None
        settings = reader.settings if reader else self._header
        match line.kind:
            case "K":
                self._key(line, settings)
                if reader:
                    self._mark_key(reader)
            case "M":
                settings.meter = fields.meter_in(text)
                if reader and settings.meter:
                    reader.mark("meter", settings.meter)
                if not (self._has_unit or self._readers):
                    settings.unit = fields.default_unit(settings.meter)
            case "L":
                if (unit := fields.unit_in(text)) is None:
                    raise _unreadable(line, "a note length, such as `L:1/8`")
                settings.unit, self._has_unit = unit, True
            case "Q" if reader:
                self._mark_tempo(reader, text)
            case "Q":
                self._tempo = text
            case "V" if text:
                self._switch_voice(text)
            case "P" if self._has_key:
                self._part = unescaped(text)
            case "P":
                self.order = text
            case "U" if found := re.fullmatch(r"(\S)\s*=\s*[!+]?([^!+]*)[!+]?", text):
                self._symbols[found[1]] = found[2]
            case "I":
                self._instruction(text, settings, reader)
            case kind if kind in _LEFT_OUT:
                self._report.say(_LEFT_OUT[kind])

    def _key(self, line: AbcLine, settings: VoiceSettings) -> None:
        text = line.text[:_LONGEST_FIELD]
        if (signature := fields.signature_in(text, settings.signature)) is None:
            raise _unreadable(line, "a key, such as `K:G`, `K:F#m` or `K:D dorian`")
        settings.signature, self._has_key = signature, True
        settings.transposition = fields.transposition_in(text, settings.transposition)

    def _switch_voice(self, text: str) -> None:
        name, stated = [*text.split(maxsplit=1), ""][:2]
        if reader := self._readers.get(name):
            self._name(reader, name, stated)
            before = reader.settings.transposition
            reader.settings.transposition = fields.transposition_in(stated, before)
            if reader.settings.transposition != before:
                self._mark_key(reader)
        else:
            self._declared[name] = f"{self._declared.get(name, '')} {stated}"[-_LONGEST_FIELD:]
        if len(self._declared) > limits.MAX_VOICES:
            raise DescantError(f"the tune has more than {limits.MAX_VOICES} voices, the limit")
        if self._has_key:
            self._current = name

    def _instruction(self, text: str, settings: VoiceSettings, reader: VoiceReader | None) -> None:
        if found := re.match(r"propagate-accidentals\s+(not|octave|pitch)", text):
            settings.reach = found[1]
        elif found := re.match(r"MIDI[\s=]+transpose\s+([+-]?\d\d?)\b", text):
            settings.transposition = settings.transposition._replace(semitones=int(found[1]))
            if reader:
                self._mark_key(reader)
        elif text.startswith("abc-include"):
            self._report.say("The file that `abc-include` names is not read.")


def _unreadable(line: AbcLine, wanted: str) -> DescantError:
    field = quoted(f"{line.kind}:{line.text}")
    return DescantError(f"{field} in line {line.number} of this ABC file is not {wanted}")


def _joined(lines: Sequence[AbcLine]) -> Iterator[AbcLine]:
    """Yield the lines, each with the `+:` lines that continue it. Directives part no verses."""
    held: list[AbcLine] = []
    for line in (*lines, AbcLine(0, "", "")):
        if line.kind == "+" and held and held[0].kind != MUSIC:
            held.append(line)
        elif line.kind in "Ir" and line.kind and held and held[0].kind == "w":
            yield line
        else:
            if held:
                text = " ".join(
                    [each.text.removesuffix("\\") for each in held[:-1]] + [held[-1].text]
                )
                yield held[0]._replace(text=text)
            held = [line]


def _verses(rows: Sequence[str]) -> list[str]:
    """Join the `w:` lines that a backslash continues, unless they go on after more music."""
    if rows[-1].endswith("\\"):
        return [row.removesuffix("\\") for row in rows]
    return "\n".join(rows).replace("\\\n", " ").split("\n")
