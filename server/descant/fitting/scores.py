"""Scores each way to lay each syllable on each note.

A score is the sum of the weights of the pairs of traits that the syllable and the note have.
What the notation can't write is ruled out, and what the user wrote counts for more than any trait.
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from descant.fitting.lattice import HELD, RULED_OUT, SHARES, Floats, Lattice
from descant.fitting.syllables import FitSyllable, Sharing, Sort
from descant.fitting.traits import Traits, note_traits, syllable_traits
from descant.fitting.tune import Slur, Tune
from descant.host.installed import data_text
from descant.lyrics.syllables import Gap
from descant.source.diagnostics import DescantError

# A further hold has the weights of a hold too.
MOVES = ("own", "share", "hold", "further_hold")
# By move, a matrix with a row for each trait of a syllable and a column for each of a note.
Weights = Mapping[str, Floats]

_MOST_CELLS = 3_000_000
# How many notes a syllable may lie outside of where the counts alone would allow.
_LEAST_SLACK, _MOST_SLACK = 16, 90
_SECOND_CUT = -3.0
_OFF_THE_BAR_LINE = -8.0
_SIGN_KEPT = 4.0
_ONTO_A_WRITTEN_SLUR = -5.0
_LINE_ON_A_LINE, _STANZA_ON_A_SECTION = 3.0, 3.0
# For each end of a passage without words that is not at a rest.
_SILENCE_IN_A_PHRASE = -9.0
# A pickup may start so many beats before its section, or its first note lie so many after.
_BEFORE_SECTION, _INTO_SECTION = 3, 4


class TooMuchToFit(DescantError):
    """There are more syllables and notes than can be searched at once."""


@cache
def named_weights() -> dict[str, dict[str, dict[str, float]]]:
    return tomllib.loads(data_text("fitting/weights.toml"))


class Scorer:
    """The traits of one tune and its syllables, and the lattice that weights make of them."""

    def __init__(self, syllables: Sequence[FitSyllable], tune: Tune) -> None:
        self.syllables, self.tune = syllables, tune
        self.is_sung = np.array([each.sort is not Sort.SILENCE for each in syllables])
        sung = [each for each in syllables if each.sort is not Sort.SILENCE]
        self.of_notes = note_traits(tune)
        names, values = syllable_traits(sung, len(tune.notes))
        # A silence has one trait, which no syllable has.
        by_row = np.zeros((len(syllables), len(names) + 1))
        by_row[self.is_sung, :-1], by_row[:, -1] = values, ~self.is_sung
        self.of_syllables = Traits([*names, "silence"], by_row)
        self.first, width = self._band(sung)
        # By row and column, the index of the note. Column 0 of the first rows is before the tune.
        self.note_at = self.first[:, None] + np.arange(width) - 1

    def _band(self, sung: Sequence[FitSyllable]) -> tuple[NDArray[np.intp], int]:
        """The first note that each row can reach, and how many it can."""
        notes = len(self.tune.notes)
        loose = sum(each.sharing not in (Sharing.CUT, Sharing.NEVER) for each in sung)
        slack = min(_LEAST_SLACK + len(sung) // 30 + loose // 3, _MOST_SLACK)
        width = min(abs(notes - len(sung)) + 2 * slack, notes + 1)
        if width * len(self.syllables) > _MOST_CELLS:
            raise TooMuchToFit(
                f"{len(sung):,} syllables and {notes:,} notes are more than can be fitted at once. "
                "Fit a section at a time"
            )
        first = np.cumsum(self.is_sung) + min(notes - len(sung), 0) - slack
        return np.clip(first, 0, notes + 1 - width), width

    def stored_weights(self) -> Weights:
        weights = {}
        of_syllables, of_notes = self.of_syllables.names, self.of_notes.names
        for move in MOVES:
            weights[move] = matrix = np.zeros((len(of_syllables), len(of_notes)))
            for name, pairs in named_weights()[move].items():
                matrix[of_syllables.index(name), list(map(of_notes.index, pairs))] = [
                    *pairs.values()
                ]
        return weights

    def by_note(self, values: Floats | NDArray[np.bool_]) -> Floats:
        """Spread a value for each note over the lattice's rows and columns."""
        return np.asarray(values, dtype=float)[self.note_at]

    def _by_row(self, values: Sequence[bool]) -> NDArray[np.bool_]:
        return np.array(values)[:, None]

    def lattice(self, weights: Weights) -> Lattice:
        kinds, kind = np.unique(self.of_syllables.values, axis=0, return_inverse=True)
        own, share, hold, further = (
            (kinds @ weights[move] @ self.of_notes.values.T)[kind.reshape(-1, 1), self.note_at]
            for move in MOVES
        )
        count = len(self.syllables)
        lattice = Lattice(
            len(self.tune.notes),
            self.first,
            own,
            share,
            hold,
            hold + further,
            np.zeros_like(own),
            np.zeros((count, 3)),
            np.zeros(count),
        )
        self._follow_the_text(lattice)
        self._allow_silences(lattice)
        self._rule_out_the_unwritable(lattice)
        return lattice

    def _follow_the_text(self, lattice: Lattice) -> None:
        """Score the signs, bar lines, lines and sections that are written already."""
        syllables, (notes, bars, _, sections) = self.syllables, self.tune
        signs = self._by_row([each.sort is Sort.SIGN for each in syllables])[:, 0]
        lattice.own[signs] = lattice.first_hold[signs] + _SIGN_KEPT
        lattice.share[signs] = 0.0

        if any(each.starts_bar for each in syllables):
            bar = np.array([bars.at(note.onset) for note in notes])
            inside_bar = self.by_note(np.diff(bar, prepend=bar[0] - 1) == 0)
            checked = self._by_row([each.starts_bar for each in syllables])
            lattice.own[:] += _OFF_THE_BAR_LINE * checked * inside_bar
            lattice.share[:] += _OFF_THE_BAR_LINE * checked

        opens_line = self.by_note(np.array([note.opens_line for note in notes]))
        lattice.own[:] += (
            _LINE_ON_A_LINE * opens_line * self._by_row([each.opens_row for each in syllables])
        )
        onsets = np.array([float(note.onset) for note in notes])
        opens_section = np.zeros(len(notes), dtype=bool)
        for start in map(float, sections):
            near = np.searchsorted(onsets, (start - _BEFORE_SECTION, start + _INTO_SECTION))
            opens_section[slice(*near)] = True
        stanzas = self._by_row([each.opens_stanza for each in syllables])
        lattice.own[:] += _STANZA_ON_A_SECTION * stanzas * self.by_note(opens_section)

    def _allow_silences(self, lattice: Lattice) -> None:
        silent = ~self.is_sung
        in_a_phrase = self.by_note(1 - self.of_notes.of("after_rest"))
        lattice.own[silent] += _SILENCE_IN_A_PHRASE * in_a_phrase[silent]
        lattice.share[silent] = 0.0
        lattice.hold_after_share[silent] = RULED_OUT
        follows = np.roll(silent, 1) & self.is_sung
        lattice.own_after_hold[follows] = _SILENCE_IN_A_PHRASE * in_a_phrase[follows]

    def _rule_out_the_unwritable(self, lattice: Lattice) -> None:
        syllables, notes = self.syllables, self.tune.notes
        sharing = np.array([each.sharing for each in syllables])
        is_cut = sharing == Sharing.CUT
        lattice.share[sharing == Sharing.NEVER] = RULED_OUT
        lattice.share_after[sharing != Sharing.ABSENT, HELD] = RULED_OUT
        lattice.share_after[1:, SHARES] += _SECOND_CUT * (is_cut[1:] & is_cut[:-1])

        is_slur = np.array([note.slur is Slur.WRITTEN for note in notes])
        on_slur = self.by_note(is_slur)
        before_slur = self.by_note(np.append(is_slur[1:], False))
        leads = self._would_lead(is_slur)
        lattice.share[is_cut] += RULED_OUT * np.maximum(leads, before_slur)[is_cut]
        # Only `&` puts a syllable on a slurred note, and only on the first that is free.
        is_sign = np.array([each.sort is Sort.SIGN or each.text == "ー" for each in syllables])
        is_fixed = (sharing == Sharing.NEVER) | (sharing == Sharing.ABSENT)
        can_take = ~(is_fixed | is_sign | np.roll(is_sign, 1))[:, None]
        lattice.own[:] += on_slur * np.where(
            can_take & (leads == 0), _ONTO_A_WRITTEN_SLUR, RULED_OUT
        )
        lattice.own_after_hold[:] += RULED_OUT * on_slur

        before_the_tune = self.note_at < 0
        lattice.own[before_the_tune] = RULED_OUT
        lattice.share[before_the_tune & (sharing != Sharing.ABSENT)[:, None]] = RULED_OUT
        # A sign that is taken out before the first word leaves nothing to hold.
        lattice.first_hold[self.note_at <= 0] = RULED_OUT

    def _would_lead(self, is_slur: NDArray[np.bool_]) -> Floats:
        """Where a `&` would not cut this note, but open the phrase after it."""
        notes = self.tune.notes
        before_break = np.zeros(len(notes), dtype=bool)
        for at in reversed(range(len(notes) - 1)):
            has_break = notes[at].breath or notes[at].end != notes[at + 1].onset
            before_break[at] = before_break[at + 1] if is_slur[at + 1] else has_break
        gaps = np.array([int(each.gap) for each in self.syllables])
        is_widest = (gaps > Gap.NOTHING) & (gaps >= np.append(gaps[1:], Gap.BAR_OR_LINE))
        return self.by_note(before_break) * is_widest[:, None]
