"""Offers to fit words to their notes, where they have too many or too few syllables."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from descant.edit.fixes import ChosenFix
from descant.edit.lines import aligned, insert_after
from descant.fitting.phrases import PairedPhrase
from descant.fitting.scores import TooMuchToFit
from descant.fitting.tune import FitNote, Slur, Tune
from descant.fitting.verdict import FarFromFitting
from descant.language.analysis import Analysis
from descant.language.notes import Binding, LaidNote, Miscount
from descant.language.parse.nodes import counted_syllables, syllables_of, voice_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.language.underlay import FitChoice, LyricRow, Underlay, fit_lines, phrases_of
from descant.score.time import ZERO, Clock, Tempo, index_at
from descant.source.diagnostics import Diagnostic, Fix, Label, likely
from descant.source.grouping import grouped
from descant.source.wording import count, listed, quoted

_SHIFTED = "lyrics-shifted"
_MOST_NAMED = 4
_MOST_SHOWN = 8
# By how many syllables a phrase may miss its notes, if it is to be fitted unasked.
_ANY_PHRASE_MAY_MISS, _SHARE_MISSED, _MOST_MISSED = 4, 0.45, 6
# The notes that even one syllable may be held over.
_A_SHORT_RUN = 3
# In beats.
_BETWEEN_PHRASES = 1
_DOINGS = {
    FitChoice.HELD: "hold {} with `_`",
    FitChoice.JOINED: "sing {} on the note before, with `~`",
    FitChoice.CUT: "cut a note for {} with `&`",
    FitChoice.SWALLOWED: "sing {} with a syllable fewer",
    FitChoice.STRETCHED: "sing {} with a syllable more",
    FitChoice.UNMARKED: "take out {}",
}


class _Fitted(NamedTuple):
    underlay: Underlay
    # It is surely the words that are wrong, and by little.
    is_clear: bool


class WordFixes:
    """For one text. The fit is never sure, since it may be the notes that are wrong."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._by_line = cache(_miscounts_by_line)

    def added_to(self, found: Diagnostic) -> Diagnostic:
        line = self._analysis.line_at(found.primary.span.start)
        if line is None or any(fix.sure for fix in found.fixes):
            return found
        section = self._analysis.section_at(line.offset)
        if not (miscounts := self._by_line(section).get(line)):
            return found
        try:
            fix, shown = self._fitted(section, line, miscounts)
        except TooMuchToFit:
            return found
        except FarFromFitting as problem:
            advice = f"Once split, {problem}. Is a line of words or notes missing?"
            return found._replace(help=(*found.help, advice))
        if not fix.edits:
            return found
        if any(alike := [set(fix.edits) == set(each.edits) for each in found.fixes]):
            is_likely = [fix.is_likely and each for each in alike]
            return found._replace(fixes=tuple(map(likely, found.fixes, is_likely)))
        rows = [f"Fitted, the words are: {row}" for row in shown[:1]]
        rows += [f"and then: {row}" for row in shown[1:_MOST_SHOWN]]
        # Splitting only some words is cruder than a fit, while the other fixes name a cause.
        splits = [each for each in found.fixes if each.title.startswith("Split")]
        fixes = [*(each for each in found.fixes if each not in splits), fix, *splits]
        return found._replace(fixes=tuple(fixes), help=(*found.help, *rows))

    def for_shifted_phrases(self) -> Iterator[ChosenFix]:
        """Fit the words that come out even only because one phrase makes up for another."""
        for section in self._analysis.sections:
            if _SHIFTED in (*self._analysis.outline.opening.ignored, *section.written.ignored):
                continue
            for lines, bindings in grouped(section.bindings, attrgetter("lines")).items():
                if all(each.fits and not each.replaced for each in bindings):
                    with suppress(FarFromFitting, TooMuchToFit):
                        yield from self._unshifted(section, lines, bindings)

    def _unshifted(
        self, section: AnalysedSection, lines: Sequence[Line], bindings: Sequence[Binding]
    ) -> Iterator[ChosenFix]:
        voice, notes = bindings[0].voice, bindings[0].notes
        # A `&` shows that the words were placed with care, or have been fitted already.
        is_placed = any(each.is_extra for line in lines for each in syllables_of(line))
        if is_placed or any(len(each.notes) != len(notes) for each in bindings):
            return
        around = section.parts[voice].notes if voice in section.parts else notes
        even = Miscount(voice, section.language_of(voice), lines, notes, around, ())
        rows, tune = self._rows(section, even, lines), self._tune(section, even, notes)
        phrases = phrases_of(rows, tune)
        sung_on = {note.syllable_span: note.onset for note in notes}
        if all(
            sung_on.get(span) == tune.notes[each.notes.start].onset for span, each in phrases[1:]
        ):
            return
        underlay, is_clear = self._underlay(section, even, lines, notes)
        if is_clear and underlay.edits:
            message = "The syllables add up, but a phrase starts early or late."
            title = f"Start each phrase on its own first note: {_doings(underlay)}"
            found = Diagnostic(_SHIFTED, message, Label(lines[0].body_span))
            yield found, Fix(title, tuple(underlay.edits), sure=False)

    def _fitted(
        self, section: AnalysedSection, line: Line, miscounts: Sequence[Miscount]
    ) -> tuple[Fix, list[str]]:
        """The fix, and the lines of words that it gives."""
        first = miscounts[0]
        singers = {binding.voice for binding in section.bindings_of(line)}
        is_alike = all(len(each.notes) == len(first.notes) for each in miscounts)
        if voice_key(line) or (is_alike and singers <= {each.voice for each in miscounts}):
            underlay, is_clear = self._in_place(section, line, first)
            changed = [row.text for row in underlay.rows if row.edits]
            fix = Fix(f"Fit the words: {_doings(underlay)}", tuple(underlay.edits), sure=False)
            return likely(fix, is_clear), changed
        # Other voices need the line as it is, so these get lines of their own.
        rows, doings, are_clear = [], [], True
        for each in miscounts:
            underlay, is_clear = self._underlay(section, each, each.lines, each.notes)
            are_clear &= is_clear
            name = self._analysis.outline.voices[each.voice].voice.name
            rows += [(f"{name} lyrics", row.text) for row in underlay.rows]
            doings.append(f"{name} its own words: {_doings(underlay)}")
        last = max((each.lines[-1] for each in miscounts), key=lambda each: each.offset)
        edit = insert_after(self._analysis, last, *aligned(rows, last))
        fix = Fix(f"Give {'; and '.join(doings)}", (edit,), sure=False)
        return likely(fix, are_clear), [text for _, text in rows]

    def _in_place(self, section: AnalysedSection, line: Line, miscount: Miscount) -> _Fitted:
        """Fit a line to its own notes if that leaves the others right, and else all the lines."""
        lines, notes = next(each for each in miscount.suspects if each[0][0] is line)
        if len(lines) < len(miscount.lines):
            errors = [len(counted_syllables(*words)) - len(to) for words, to in miscount.suspects]
            # Where one line has too many and another too few, they may just break elsewhere.
            if min(errors) > 0 or max(errors) < 0:
                try:
                    return self._underlay(section, miscount, lines, notes)
                except FarFromFitting:
                    pass
        return self._underlay(section, miscount, miscount.lines, miscount.notes)

    def _underlay(
        self,
        section: AnalysedSection,
        miscount: Miscount,
        lines: Sequence[Line],
        notes: Sequence[LaidNote],
    ) -> _Fitted:
        rows, tune = self._rows(section, miscount, lines), self._tune(section, miscount, notes)
        phrases = [phrase for _, phrase in phrases_of(rows, tune)]
        underlay = fit_lines(rows, tune, phrases=phrases)
        return _Fitted(underlay, _is_clear(underlay, phrases, tune))

    def _rows(
        self, section: AnalysedSection, miscount: Miscount, lines: Sequence[Line]
    ) -> list[LyricRow]:
        latin = self._analysis.outline.voices[miscount.voice].rules.latin
        language = latin if latin and "language" not in section.settings else miscount.language
        return [LyricRow(line, language) for line in lines]

    def _tune(
        self, section: AnalysedSection, miscount: Miscount, notes: Sequence[LaidNote]
    ) -> Tune:
        tempos = self._analysis.score.stated_tempos
        bpm = tempos[index_at(tempos, section.start, lambda tempo: tempo.beat)].bpm
        return Tune(_tune_notes(section, miscount, notes), section.bars, Clock([Tempo(ZERO, bpm)]))


def _is_clear(underlay: Underlay, phrases: Sequence[PairedPhrase], tune: Tune) -> bool:
    """Whether the words were just miscounted. Otherwise a line of them may be missing or extra."""
    notes = tune.notes
    held = (at for row in underlay.rows for each in row.syllables for at in each.notes[1:])
    if any(notes[at].onset - notes[at - 1].end >= _BETWEEN_PHRASES for at in held):
        return False
    if any(each.miscount > max(len(each.syllables), _A_SHORT_RUN) for each in phrases):
        return False
    return all(
        each.miscount
        <= min(max(_ANY_PHRASE_MAY_MISS, _SHARE_MISSED * len(each.notes)), _MOST_MISSED)
        for each in phrases
    )


def _miscounts_by_line(section: AnalysedSection) -> dict[Line, list[Miscount]]:
    """By each line that a diagnostic may point at, with one miscount for each voice."""
    found: dict[Line, dict[str, Miscount]] = {}
    for miscount in section.miscounts():
        for lines, _ in miscount.suspects:
            found.setdefault(lines[0], {}).setdefault(miscount.voice, miscount)
    return {line: list(by_voice.values()) for line, by_voice in found.items()}


def _tune_notes(
    section: AnalysedSection, miscount: Miscount, notes: Sequence[LaidNote]
) -> list[FitNote]:
    """The notes that wait for words, with their slurs. A copy may well hold what it copies."""
    copied = section.source.parts.get(miscount.voice) if section.source else None
    held = {note.span for note in copied.notes if note.holds_vowel} if copied else set()
    waiting = set(notes)
    tune: list[FitNote] = []
    before = None
    for note in sorted({*miscount.tune, *notes}, key=lambda note: note.onset):
        is_slur = note.is_slur and before is not None and note not in waiting
        if note.pitch is None or not (note in waiting or is_slur):
            before = None
            continue
        slur = Slur.WRITTEN if is_slur else Slur.LIKELY if note.span in held else Slur.NONE
        opens_line = before is None or before.line is not note.line
        breath = bool(note.options.breath)
        tune.append(FitNote(note.onset, note.end, note.pitch.midi, slur, breath, opens_line))
        before = note
    return tune


def _doings(underlay: Underlay) -> str:
    """What a fit does to the words, as clauses."""
    doings = []
    for choice, doing in _DOINGS.items():
        texts = [each.text for each in underlay.guesses if each.choice is choice]
        names = list(map(quoted, dict.fromkeys(texts)))
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [count(len(names) - _MOST_NAMED + 1, "other")]
        if names:
            doings.append(doing.format(listed(names)))
    is_split = any("-" in text.replace("_-", "") or "+" in text for _, text in underlay.edits)
    doings = ["split them into syllables", *doings] if is_split or not doings else doings
    return "; ".join(doings)
