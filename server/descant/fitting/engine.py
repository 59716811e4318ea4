"""Fits syllables to a tune."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from descant.fitting.lattice import (
    OWN,
    RULED_OUT,
    SHARES,
    Chances,
    Floats,
    Lattice,
    best_path,
    chances_in,
)
from descant.fitting.phrases import PairedPhrase
from descant.fitting.scores import Scorer
from descant.fitting.syllables import FitSyllable, RowTime, Sharing, Sort, SyllablePlace
from descant.fitting.timing import TimeShift, with_times
from descant.fitting.tune import Slur, Tune
from descant.fitting.verdict import refuse_by_counts, refuse_by_result
from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap

# How much an underlay's own score counts beside the number of its syllables that are likely right.
_SCORE_SHARE = 0.2
# Real songs do these more freely than a fit should: a cut changes the tune, and a vowel that is
# held after a rest must be respelled to sound.
_CUT, _HELD_AFTER_A_REST = -2.0, -2.0
# A cut costs so much more for each halving of its note, from four times the usual length.
_CROWDED = -1.5
# It outweighs any trait, and nothing that is ruled out.
_OPENS_ITS_PHRASE = 100.0
# A long last note is the easiest to cut, but the rhyme then comes late.
_ENDS_ITS_PHRASE = 6.0
# A phrase with a note for each syllable is sung as it is written.
_COMES_OUT_EVEN = 10.0
# What a writer who miscounted would not do: put a stress on the later part of a weak syllable's
# note, above all of a pickup, join two Japanese words, or start on `ん` after a rest.
_STRESS_CUT_IN, _STRESS_IN_A_PICKUP, _WORDS_JOINED, _LEANS_ON_A_REST = -2.0, -6.0, -4.0, -6.0
# In seconds, the shortest piece of a note that is easily sung. A cut costs so much for each step
# below that, which soon outweighs a late rhyme.
_SHORTEST_PIECE, _STEP_BELOW, _HURRIED = 0.1, 0.01, -6.0
_NEVER_FIRST, _OPEN_VOWELS = frozenset("っッんンー"), frozenset("あおアオ")


class Fit(NamedTuple):
    # One for each syllable.
    placements: Sequence[SyllablePlace]
    # The notes that get no words.
    silences: Sequence[range]
    # How the rows' times were laid on the tune's. None if there were none, or they fit nowhere.
    shift: TimeShift | None


def fit(
    syllables: Sequence[FitSyllable],
    tune: Tune,
    times: Mapping[int, RowTime],
    *,
    may_skip: bool = False,
    phrases: Sequence[PairedPhrase] = (),
) -> Fit:
    """Lay every syllable, in order, so that every note is sung. Raises FarFromFitting.

    `times` are by row. With `may_skip`, phrases between the rows may go without words.
    Otherwise each of `phrases` starts on its own first note, wherever that can be written.
    """
    refuse_by_counts(syllables, tune, may_skip)
    scorer = Scorer(with_silences(syllables) if may_skip else syllables, tune)
    lattice = _sparing(scorer.lattice(scorer.stored_weights()), scorer)
    if phrases:
        lattice = _unhurried(_as_a_writer_would(lattice, scorer, phrases), scorer, phrases)
    for row, note, worth in _pins(syllables, tune, phrases):
        if 0 <= (column := note + 1 - lattice.first[row]) < lattice.own.shape[1]:
            lattice.own[row, column] += worth
    chances, shift = chances_in(lattice), None
    if times:
        lattice, chances, shift = with_times(lattice, chances, scorer, times)

    placements, silences = [], []
    on_note = chances.of_states[:, OWN] + chances.of_states[:, SHARES]
    ruled_out = RULED_OUT * len(lattice.first)
    path, score = best_path(_by_chances(lattice, chances, ruled_out))
    for row, (state, first, last) in enumerate(path):
        if scorer.is_sung[row]:
            chance = float(on_note[row, first - lattice.first[row]])
            placements.append(SyllablePlace(first - 1, last, state == SHARES, chance))
        elif state == OWN:
            silences.append(range(first - 1, last))
    refuse_by_result(syllables, tune, placements, silences, score > ruled_out / 2)
    return Fit(placements, silences, shift)


def _pins(
    syllables: Sequence[FitSyllable], tune: Tune, phrases: Sequence[PairedPhrase]
) -> Iterator[tuple[int, int, float]]:
    """Syllables with the notes that they should start on, and what that is worth."""
    for phrase in phrases:
        if phrase.syllables.start:
            yield phrase.syllables.start, phrase.notes.start, _OPENS_ITS_PHRASE
        free = [at for at in phrase.notes if tune.notes[at].slur is not Slur.WRITTEN]
        is_plain = not any(syllables[at].is_faint for at in phrase.syllables)
        unheld = [at for at in free if tune.notes[at].slur is Slur.NONE]
        taken = free if len(free) == len(phrase.syllables) else unheld
        if is_plain and len(taken) == len(phrase.syllables):
            for row, note in zip(phrase.syllables, taken, strict=True):
                yield row, note, _COMES_OUT_EVEN
        last = syllables[phrase.syllables[-1]]
        has_too_many = phrase.miscount and len(phrase.syllables) > len(phrase.notes)
        is_weak_ending = last.gap is Gap.NOTHING and last.stress is Stress.WEAK
        is_weak_ending |= last.sharing is not Sharing.CUT
        is_slurred = tune.notes[phrase.notes[-1]].slur is not Slur.NONE
        has_too_few = len(phrase.syllables) < len(unheld) and last.sort is not Sort.SIGN
        # In a phrase of several lines, the spare notes would be pushed into a line that is right.
        is_one_line = syllables[phrase.syllables.start].row == last.row
        is_pinned = has_too_many or (has_too_few and is_one_line and _ends_long(phrase, tune))
        if is_pinned and not (is_weak_ending or is_slurred):
            yield phrase.syllables[-1], phrase.notes[-1], _ENDS_ITS_PHRASE


def _ends_long(phrase: PairedPhrase, tune: Tune) -> bool:
    before, last = (tune.notes[at] for at in phrase.notes[-2:])
    return last.end - last.onset > before.end - before.onset


def _sparing(lattice: Lattice, scorer: Scorer) -> Lattice:
    trait = scorer.of_notes.of
    crowding = 2 - np.minimum(trait("long") + trait("very_long"), 2) + trait("short")
    # Morae share notes readily, and so do vowels that meet.
    reluctance = [
        (each.sharing is Sharing.CUT and not each.vowels_meet) / (1 + (each.sort is Sort.MORA))
        for each in scorer.syllables
    ]
    cuts = np.array(reluctance)[:, None] * scorer.by_note(_CUT + _CROWDED * crowding)
    after_rest = scorer.by_note(trait("after_rest")) * scorer.is_sung[:, None]
    return lattice._replace(
        share=lattice.share + cuts,
        first_hold=lattice.first_hold + _HELD_AFTER_A_REST * after_rest,
        further_hold=lattice.further_hold + _HELD_AFTER_A_REST * after_rest,
    )


def _as_a_writer_would(
    lattice: Lattice, scorer: Scorer, phrases: Sequence[PairedPhrase]
) -> Lattice:
    syllables, (notes, bars, *_) = scorer.syllables, scorer.tune
    is_pickup = np.zeros(len(notes), dtype=bool)
    for phrase in phrases:
        bar = bars.at(notes[phrase.notes.start].onset)
        if 2 * notes[phrase.notes.start].onset > bars.start(bar) + bars.start(bar + 1):
            is_pickup[phrase.notes] = [bars.at(notes[at].onset) == bar for at in phrase.notes]
    is_weak = np.array([each.stress is Stress.WEAK for each in syllables])
    is_cut = np.array([at.sort is Sort.STRESSED and at.sharing is Sharing.CUT for at in syllables])
    is_stress = np.array([each.stress > Stress.FREE for each in syllables])
    cut_in = is_cut & is_stress & np.roll(is_weak, 1)
    leans = np.array([each.text in _NEVER_FIRST for each in syllables])
    # Where no dictionary shows the words, an `あ` or `お` that lengthens no vowel likely opens one.
    is_open_vowel = np.array([each.text in _OPEN_VOWELS for each in syllables])
    opens_word = np.array([each.opens_word for each in syllables])
    opens_word |= is_open_vowel & (scorer.of_syllables.of("long_vowel") == 0)
    joins_words = opens_word & ~leans & [each.sharing is Sharing.JOINED for each in syllables]
    after_rest = scorer.by_note(scorer.of_notes.of("after_rest"))
    return lattice._replace(
        own=lattice.own + _LEANS_ON_A_REST * leans[:, None] * after_rest,
        share=lattice.share
        + (_STRESS_CUT_IN * cut_in + _WORDS_JOINED * joins_words)[:, None]
        + _STRESS_IN_A_PICKUP * (is_cut & is_stress)[:, None] * scorer.by_note(is_pickup),
    )


def _unhurried(lattice: Lattice, scorer: Scorer, phrases: Sequence[PairedPhrase]) -> Lattice:
    """Keep cuts from notes whose halves are too short to sing, where a longer note is at hand."""
    notes, clock = scorer.tune.notes, scorer.tune.clock
    halves = np.array([clock.seconds(at.end) - clock.seconds(at.onset) for at in notes]) / 2
    costs = _HURRIED * np.maximum(_SHORTEST_PIECE - halves, 0) / _STEP_BELOW
    is_cut = np.array([each.sharing is Sharing.CUT for each in scorer.syllables])
    # Heaping syllables on one note is no way out, so a second cut costs as the phrase's worst does.
    share_after = lattice.share_after.copy()
    for phrase in phrases:
        rows = [at for at in phrase.syllables[1:] if is_cut[at] and is_cut[at - 1]]
        share_after[rows, SHARES] += costs[phrase.notes].min()
    share = lattice.share + is_cut[:, None] * scorer.by_note(costs)
    return lattice._replace(share=share, share_after=share_after)


def with_silences(syllables: Sequence[FitSyllable]) -> list[FitSyllable]:
    """The syllables with a place for a silence before each row, and after the last."""
    spaced = []
    for each in syllables:
        if each.opens_row and each.sort is not Sort.SIGN:
            spaced.append(FitSyllable("", Sort.SILENCE, Sharing.ABSENT, each.gap, row=each.row))
        spaced.append(each)
    return [*spaced, spaced[0]._replace(sort=Sort.SILENCE, sharing=Sharing.ABSENT)]


def _by_chances(lattice: Lattice, chances: Chances, ruled_out: float) -> Lattice:
    """The lattice in which the best underlay has the most syllables on their likely notes.

    That is not the likeliest underlay: where holds could stand anywhere, it spreads them out.
    """
    on_note = chances.of_states[:, OWN] + chances.of_states[:, SHARES]

    def scaled(scores: Floats) -> Floats:
        return np.where(scores < RULED_OUT / 2, ruled_out, _SCORE_SHARE * scores)

    return lattice._replace(
        own=scaled(lattice.own) + on_note,
        share=scaled(lattice.share) + on_note,
        first_hold=scaled(lattice.first_hold),
        further_hold=scaled(lattice.further_hold),
        own_after_hold=scaled(lattice.own_after_hold),
        share_after=scaled(lattice.share_after),
        hold_after_share=scaled(lattice.hold_after_share),
    )
