"""Offers to fit words to their notes, where they have too many or too few syllables."""

from collections.abc import Sequence
from functools import cache

from descant.edit.lines import aligned, insert_after
from descant.fitting.scores import TooMuchToFit
from descant.fitting.tune import FitNote, Slur, Tune
from descant.fitting.verdict import FarFromFitting
from descant.language.analysis import Analysis
from descant.language.notes import LaidNote, Miscount
from descant.language.parse.nodes import counted_syllables, voice_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.language.underlay import FitChoice, LyricRow, Underlay, fit_lines
from descant.score.time import ZERO, Clock, Tempo, index_at
from descant.source.diagnostics import Diagnostic, Fix, likely
from descant.source.wording import count, listed, quoted

_MOST_NAMED = 4
_MOST_SHOWN = 8
_DOINGS = {
    FitChoice.HELD: "hold {} with `_`",
    FitChoice.JOINED: "sing {} on the note before, with `~`",
    FitChoice.CUT: "cut a note for {} with `&`",
    FitChoice.SWALLOWED: "sing {} with a syllable fewer",
    FitChoice.STRETCHED: "sing {} with a syllable more",
    FitChoice.UNMARKED: "take out {}",
}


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
            return found._replace(fixes=tuple(map(likely, found.fixes, alike)))
        rows = [f"Fitted, the words are: {row}" for row in shown[:1]]
        rows += [f"and then: {row}" for row in shown[1:_MOST_SHOWN]]
        # Splitting only some words is cruder than a fit, while the other fixes name a cause.
        splits = [each for each in found.fixes if each.title.startswith("Split")]
        fixes = [*(each for each in found.fixes if each not in splits), likely(fix), *splits]
        return found._replace(fixes=tuple(fixes), help=(*found.help, *rows))

    def _fitted(
        self, section: AnalysedSection, line: Line, miscounts: Sequence[Miscount]
    ) -> tuple[Fix, list[str]]:
        """The fix, and the lines of words that it gives."""
        first = miscounts[0]
        singers = {binding.voice for binding in section.bindings_of(line)}
        is_alike = all(len(each.notes) == len(first.notes) for each in miscounts)
        if voice_key(line) or (is_alike and singers <= {each.voice for each in miscounts}):
            underlay = self._in_place(section, line, first)
            changed = [row.text for row in underlay.rows if row.edits]
            return Fix(f"Fit the words: {_doings(underlay)}", tuple(underlay.edits), False), changed
        # Other voices need the line as it is, so these get lines of their own.
        rows, doings = [], []
        for each in miscounts:
            underlay = self._underlay(section, each, each.lines, each.notes)
            name = self._analysis.outline.voices[each.voice].voice.name
            rows += [(f"{name} lyrics", row.text) for row in underlay.rows]
            doings.append(f"{name} its own words: {_doings(underlay)}")
        last = max((each.lines[-1] for each in miscounts), key=lambda each: each.offset)
        edit = insert_after(self._analysis, last, *aligned(rows, last))
        return Fix(f"Give {'; and '.join(doings)}", (edit,), False), [text for _, text in rows]

    def _in_place(self, section: AnalysedSection, line: Line, miscount: Miscount) -> Underlay:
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
    ) -> Underlay:
        tempos = self._analysis.score.stated_tempos
        bpm = tempos[index_at(tempos, section.start, lambda tempo: tempo.beat)].bpm
        clock = Clock([Tempo(ZERO, bpm)])
        tune = Tune(_tune_notes(section, miscount, notes), section.bars, clock)
        latin = self._analysis.outline.voices[miscount.voice].rules.latin
        language = latin if latin and "language" not in section.settings else miscount.language
        return fit_lines([LyricRow(line, language) for line in lines], tune)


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
