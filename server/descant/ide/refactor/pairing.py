"""Which notes each `lyrics:` line serves, as the text has it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

from descant.ide.refactor.sheet import Sheet
from descant.language.parse import syntax
from descant.language.parse.nodes import SUNG, flattened, syllables_of, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.outlining import WrittenSection


class Slot(NamedTuple):
    """A note that waits for a syllable."""

    line: Line
    # What is written on that line: a phrase stands once for each of its notes.
    item: syntax.NoteItem | syntax.PhraseUse | syntax.Broken


class Block:
    """`lyrics:` lines that run on, and the notes that take them."""

    def __init__(self, sheet: Sheet, words: list[Line], tunes: dict[str, list[Line]]) -> None:
        self._sheet = sheet
        # Empty for notes that never get words.
        self.words = words
        # By voice. Empty for a copy's new words.
        self.tunes = tunes

    @cached_property
    def slots(self) -> dict[str, list[list[Slot]]]:
        """By voice, a list for each of its lines."""
        return {
            voice: [list(_slots(self._sheet, line)) for line in tune]
            for voice, tune in self.tunes.items()
        }

    @cached_property
    def shares(self) -> dict[Line, range]:
        """Which of the block's syllables each line holds."""
        ends = list(accumulate((len(syllables_of(line)) for line in self.words), initial=0))
        return dict(zip(self.words, starmap(range, pairwise(ends)), strict=True))

    @property
    def syllables(self) -> int:
        return self.shares[self.words[-1]].stop if self.words else 0

    @cached_property
    def fitted(self) -> dict[str, list[Slot]] | None:
        """One slot a syllable, if they come out even with what can't be read, or without it."""
        fitted = {}
        for voice, lines in self.slots.items():
            slots = [slot for line in lines for slot in line]
            if len(slots) != self.syllables:
                slots = [slot for slot in slots if type(slot.item) is not syntax.Broken]
            if len(slots) != self.syllables:
                return None
            fitted[voice] = slots
        return fitted

    @cached_property
    def room(self) -> dict[Line, int]:
        """How many more syllables each line has notes for, in every voice."""
        room: dict[Line, list[int]] = {line: [] for line in self.words}
        for lines in self.slots.values():
            notes = [sum(type(slot.item) is not syntax.Broken for slot in line) for line in lines]
            in_all = sum(notes) - self.syllables
            for index, (line, share) in enumerate(self.shares.items()):
                paired = len(notes) == len(self.words)
                room[line].append(min(in_all, notes[index] - len(share)) if paired else in_all)
        return {line: max(min(each, default=0), 0) for line, each in room.items()}


def _slots(sheet: Sheet, line: Line) -> Iterator[Slot]:
    for item in flattened(tune_of(line)):
        if type(item) is syntax.NoteItem:
            if item.sound.kind in SUNG and type(item.syllable) is not syntax.Syllable:
                yield Slot(line, item)
        elif type(item) is syntax.PhraseUse:
            phrase = sheet.phrase(line, item)
            yield from (Slot(line, item) for _ in (_slots(sheet, phrase) if phrase else [None]))
        elif type(item) is syntax.Broken and item.text != ")":
            yield Slot(line, item)


def _blocks(sheet: Sheet, section: WrittenSection) -> Iterator[Block]:
    waiting: dict[str, list[Line]] = {}
    words: dict[str | None, list[Line]] = {}

    def given_out() -> Iterator[Block]:
        # A voice's own lines go first, and the shared ones to the voices left.
        for named in sorted(words, key=lambda named: named is None):
            takers = [voice for voice in waiting if named in (None, voice)]
            yield Block(sheet, words.pop(named), {voice: waiting.pop(voice) for voice in takers})

    for line in section.lines:
        statement = line.statement
        if type(statement) is syntax.Lyrics:
            words.setdefault(statement.voice and name_key(statement.voice.text), []).append(line)
        elif isinstance(statement, syntax.Notes | syntax.Follow):
            yield from given_out()
            if any(_slots(sheet, line)):
                waiting.setdefault(name_key(statement.voice.text), []).append(line)
    yield from given_out()
    yield Block(sheet, [], waiting)


class Pairing:
    """The blocks of a song, worked out a section at a time as they are asked for."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._blocks: dict[WrittenSection, list[Block]] = {}
        self._of_words: dict[Line, Block] = {}

    def _around(self, line: Line) -> list[Block]:
        section = self._sheet.section_of(line)
        if section not in self._blocks:
            blocks = list(_blocks(self._sheet, section))
            self._of_words |= {words: block for block in blocks for words in block.words}
            self._blocks[section] = blocks
        return self._blocks[section]

    def of_words(self, line: Line) -> Block:
        self._around(line)
        return self._of_words[line]

    def open_at(self, line: Line) -> list[tuple[str, Block]]:
        """The voices with notes still waiting at the end of a line, and the words they will get."""
        return [
            (voice, block)
            for block in self._around(line)
            if not block.words or line.offset < block.words[0].offset
            for voice, tune in block.tunes.items()
            if tune[0].offset <= line.offset
        ]
