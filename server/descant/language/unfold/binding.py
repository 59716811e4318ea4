"""Gives each note its syllable."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.language.notes import EXISTENCE, TIMING, WORDS, Binding, LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import syllables_of
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.unfold.alignment import as_written, bar_by_bar
from descant.language.unfold.scope import Scope
from descant.source.diagnostics import Label
from descant.source.wording import count, quoted


class Miscount(NamedTuple):
    """Kept until the voice's language is known, which decides what to say."""

    scope: Scope
    voice: str
    notes: Sequence[LaidNote]
    lines: Sequence[Line]
    # The notes that each line was probably meant for, where that can be told.
    shares: Sequence[Sequence[LaidNote]] | None
    # An error elsewhere may be the whole cause.
    excused: bool
    # How many more copied notes there are, which `@bar` lines replace.
    replaced: int


def _open_to_words(
    copied: list[LaidNote], replaced: set[int], lines: Sequence[Line]
) -> list[LaidNote]:
    """The copied notes that the lines may have words for, replaced ones included."""
    if len(copied) == _count_syllables(lines):
        return copied
    # A pickup of another length has its own words, whatever is done about later bars.
    return [note for note in copied if note.onset >= 0 or id(note) not in replaced]


def _count_syllables(lines: Sequence[Line]) -> int:
    return sum(len(syllables_of(line)) for line in lines)


class Binder:
    def __init__(self) -> None:
        self.bindings: list[Binding] = []
        self.miscounts: list[Miscount] = []

    def bind(
        self,
        scope: Scope,
        voice: str,
        notes: Sequence[LaidNote],
        lines: Sequence[Line],
        *,
        is_under_its_notes: bool,
    ) -> None:
        """Give the lines' syllables to notes that have none, or that follow another voice."""
        fits = self._give(scope, notes, lines)
        self.bindings.append(Binding(voice, notes, tuple(lines), fits, is_under_its_notes))
        if not fits:
            shares = [list(share) for _, share in groupby(notes, lambda note: note.line)]
            self._miscounted(scope, voice, notes, lines, shares)

    def rebind(
        self,
        scope: Scope,
        voice: str,
        copied: Sequence[LaidNote],
        replaced: set[int],
        lines: Sequence[Line],
        patches: Sequence[LaidNote],
    ) -> None:
        """New words for copied notes.

        `replaced` holds the ids of those that `@bar` lines drop, and `patches` what they write.
        """
        every = [note for note in copied if note.pitch]
        kept = [note for note in every if id(note) not in replaced]
        notes = _open_to_words(every, replaced, lines)
        lost = [note for note in notes if id(note) in replaced]
        if len(notes) != _count_syllables(lines):
            notes = kept
        worded = set(map(id, notes))
        for note in every:
            note.syllable = note.syllable if id(note) in worded else None
        had_lines = all(
            note.words and isinstance(note.words.statement, syntax.Lyrics) for note in notes
        )
        shares = [list(share) for _, share in groupby(notes, lambda note: note.words or note.line)]
        for note in notes:
            note.doubtful &= ~WORDS

        fits = self._give(scope, notes, lines)
        self.bindings.append(
            Binding(voice, kept, tuple(lines), fits, is_under_its_notes=False, replaced=lost)
        )
        if not fits:
            self._miscounted(scope, voice, notes, lines, shares, len(every) - len(notes))
            return
        if had_lines and len(shares) == len(lines):
            self._warn_if_shifted(scope, lines, shares)
        dropped = [note for note in notes if id(note) in replaced and note.syllable_span]
        if unsung := _not_sung_again(dropped, patches):
            message = f"These words fall on notes that a `@bar` line replaces: {_words(unsung)}."
            advice = (
                "They are not sung. Give them to that line's notes too, "
                "or leave out all the words of the replaced notes."
            )
            assert unsung[0].syllable_span
            scope.report.add("unsung-words", message, unsung[0].syllable_span, help=[advice])

    def report_no_notes(self, scope: Scope, lines: Sequence[Line], after_notes: bool) -> None:
        written = [line for line in lines if not line.guessed and syllables_of(line)]
        # An unreadable line among them may have been meant as their notes, or as a `like`.
        if written and not any(line.guessed for line in lines):
            message = "These words have no notes above them."
            if after_notes:
                message = "These words have no notes: none above them is waiting for words."
            advice = "`lyrics:` goes under its notes, or under a heading that copies a section."
            scope.report.add("lyrics-without-notes", message, written[0].body_span, help=[advice])

    def report_cut_words(
        self, scope: Scope, before: Sequence[LaidNote], after: Sequence[LaidNote]
    ) -> None:
        """Warn where a `@bar` line took one part of a word and left the other."""
        intact = set(_joints(after))
        left = {note.span for note in after}
        for joint, pair in _joints(before).items():
            kept = [note for note in pair if note.span in left]
            if joint not in intact and len(kept) == 1 and kept[0].syllable_span:
                where = scope.bar_name(scope.bars.at(pair[1].onset))
                message = f"A `@bar` line cuts a word in two in {where}: {_words(pair)}."
                advice = "Write the same syllable in the new bar, or replace the whole word."
                scope.report.add("broken-word", message, kept[0].syllable_span, help=[advice])

    def _give(self, scope: Scope, notes: Sequence[LaidNote], lines: Sequence[Line]) -> bool:
        """Hand out the syllables in order, and say whether they came out even."""
        given = 0
        bar_checks: list[tuple[int, Line, syntax.Mark]] = []
        for line in lines:
            assert isinstance(line.statement, syntax.Lyrics)
            scope.work.items.spend(len(line.statement.items) // 4, line.whole_span)
            for item in line.statement.items:
                if type(item) is Syllable:
                    if given < len(notes):
                        note = notes[given]
                        note.syllable, note.words = item, line
                    given += 1
                elif type(item) is syntax.Mark:
                    bar_checks.append((given, line, item))
                elif len(item.text) > 1 and item.text[0] == '"':
                    message = "A backslash between quotes is written `\\\\`."
                    scope.report.add("bad-lyric", message, line.span(item))
        if given != len(notes):
            for note in notes:
                note.doubtful |= WORDS
            return False
        if bar_checks and not any(note.doubtful for note in notes):
            self._check_bars(scope, notes, bar_checks)
        return True

    def _check_bars(
        self,
        scope: Scope,
        notes: Sequence[LaidNote],
        checks: Sequence[tuple[int, Line, syntax.Mark]],
    ) -> None:
        for index, line, mark in checks:
            if not 0 < index < len(notes):
                continue
            bar = scope.bars.at(notes[index].onset)
            if scope.bars.at(notes[index - 1].onset) == bar:
                sung = [note for note in notes if note.words is line]
                scope.report.add(
                    "lyrics-bar",
                    f"{_words([notes[index]])} should start a bar, "
                    f"but falls inside {scope.bar_name(bar)}.",
                    line.span(mark),
                    related=[Label(notes[index].span, "it falls on this note")],
                    help=bar_by_bar(scope, sung, [note.syllable for note in sung if note.syllable]),
                )
                # Every later check would fail for the same reason.
                return

    def _miscounted(
        self,
        scope: Scope,
        voice: str,
        notes: Sequence[LaidNote],
        lines: Sequence[Line],
        shares: Sequence[Sequence[LaidNote]],
        replaced: int = 0,
    ) -> None:
        sure = [line for line in lines if not line.guessed]
        unreadable = any(
            isinstance(item, syntax.Broken)
            for line in sure
            for item in getattr(line.statement, "items", ())
        )
        excused = (
            unreadable
            or not sure
            or sum(len(syllables_of(line)) for line in sure) == len(notes)
            or any(note.doubtful & EXISTENCE for note in notes)
        )
        paired = shares if len(shares) == len(sure) else None
        self.miscounts.append(Miscount(scope, voice, notes, sure, paired, excused, replaced))

    def _warn_if_shifted(
        self, scope: Scope, lines: Sequence[Line], shares: Sequence[Sequence[LaidNote]]
    ) -> None:
        for line, share in zip(lines, shares, strict=True):
            written = len(syllables_of(line))
            if written != len(share) and not any(note.doubtful & TIMING for note in share):
                late = "late" if written > len(share) else "early"
                message = (
                    f"This line has {count(written, 'syllable')} where the copied one had "
                    f"{len(share)}, so the next line starts "
                    f"{count(abs(written - len(share)), 'note')} {late}."
                )
                scope.report.add("lyrics-shifted", message, line.body_span)
                return


def _not_sung_again(dropped: Sequence[LaidNote], patches: Sequence[LaidNote]) -> list[LaidNote]:
    """Those whose syllables the new notes don't sing, in the same order."""
    sung = [note.syllable[:4] for note in patches if note.syllable]
    unsung, at = [], 0
    for note in dropped:
        assert note.syllable
        try:
            at = sung.index(note.syllable[:4], at) + 1
        except ValueError:
            unsung.append(note)
    return unsung


def _words(notes: Sequence[LaidNote]) -> str:
    return quoted(" ".join(as_written(note.syllable) for note in notes if note.syllable))


def _joints(notes: Sequence[LaidNote]) -> dict[tuple[object, ...], tuple[LaidNote, LaidNote]]:
    """Neighbouring syllables of one word, by where they meet and what they are."""
    sung = [
        note for note in notes if note.syllable and note.syllable.kind is not SyllableKind.VOWEL_ON
    ]
    return {
        (second.onset, first.syllable.text, second.syllable.text): (first, second)
        for first, second in pairwise(sung)
        if first.syllable and second.syllable
        if (first.syllable.kind is SyllableKind.WORD and first.syllable.joins_next)
        or second.syllable.joins_previous
        or second.syllable.kind is SyllableKind.NEXT_SYLLABLE
    }
