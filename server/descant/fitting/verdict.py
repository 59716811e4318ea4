"""Refuses words that are far from fitting their tune, and says why."""

from collections.abc import Sequence

from descant.fitting.syllables import FitSyllable, Sharing, Sort, SyllablePlace
from descant.fitting.tune import Slur, Tune
from descant.source.diagnostics import DescantError
from descant.source.wording import count

# Each limit is a share of the syllables, and so many more, which a single line may need.
_MOST_CUT, _FEW_CUTS = 0.15, 4
_MOST_HELD, _FEW_HOLDS = 1.0, 8
# Of the notes.
_MOST_SILENT = 0.5
# In beats: a shorter rest is no end of a phrase.
_REST = 1
_MOST_PHRASES_HELD, _FEW_PHRASES = 0.2, 2


class FarFromFitting(DescantError):
    """The words can't be for this tune, or not for all of it."""


def _refusal(syllables: Sequence[FitSyllable], tune: Tune, why: str) -> FarFromFitting:
    sung = count(sum(each.sort is not Sort.SIGN for each in syllables), "syllable")
    notes = count(sum(note.slur is not Slur.WRITTEN for note in tune.notes), "note")
    return FarFromFitting(f"{sung} are far from fitting {notes}: {why}")


def refuse_by_counts(syllables: Sequence[FitSyllable], tune: Tune, may_skip: bool) -> None:
    """Refuse, before any search, what no underlay could make good."""
    if all(each.sort is Sort.SIGN for each in syllables) or not tune.notes:
        raise FarFromFitting("there are no words to fit" if tune.notes else "there are no notes")
    needed = sum(each.sharing in (Sharing.CUT, Sharing.NEVER) for each in syllables)
    if needed - len(tune.notes) > _MOST_CUT * len(syllables) + _FEW_CUTS:
        why = f"at least {needed - len(tune.notes):,} would have no note of their own"
        raise _refusal(syllables, tune, why)
    free = sum(note.slur is Slur.NONE for note in tune.notes)
    to_sing = free * (1 - _MOST_SILENT) if may_skip else free
    if to_sing - len(syllables) > _MOST_HELD * len(syllables) + _FEW_HOLDS:
        raise _refusal(syllables, tune, "most notes would have no syllable of their own")


def refuse_by_result(
    syllables: Sequence[FitSyllable],
    tune: Tune,
    placements: Sequence[SyllablePlace],
    silences: Sequence[range],
    is_writable: bool,
) -> None:
    """Refuse an underlay that is the best there is, and still no way to sing."""
    notes = tune.notes
    pairs = zip(syllables, placements, strict=True)
    cut = sum(placed.shares and each.sharing is Sharing.CUT for each, placed in pairs)
    held = [at for placed in placements for at in range(placed.note + 1, placed.stop)]
    unslurred = sum(notes[at].slur is Slur.NONE for at in held)
    phrases = {at for at in range(1, len(notes)) if notes[at].onset - notes[at - 1].end >= _REST}
    opened_by_holds = len(phrases.intersection(held))
    silent = sum(map(len, silences))
    if not is_writable:
        why = "there are more lines than the notes have room for"
    elif cut > _MOST_CUT * len(syllables) + _FEW_CUTS:
        why = f"{count(cut, 'note')} would have to be cut"
    elif silent > _MOST_SILENT * len(notes):
        why = f"{count(silent, 'note')} would have no words"
    elif unslurred > _MOST_HELD * len(syllables) + _FEW_HOLDS:
        why = f"{count(unslurred, 'note')} would only hold a vowel"
    elif opened_by_holds > _MOST_PHRASES_HELD * len(phrases) + _FEW_PHRASES:
        why = f"{count(opened_by_holds, 'phrase')} would start on a held vowel"
    else:
        return
    raise _refusal(syllables, tune, why)
