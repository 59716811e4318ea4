"""Finds a song's form: where its sections start, what they are called, and which share a tune."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.notate.phrases import Phrasing
from descant.notate.repeats import repeats_in, tunes_of
from descant.notate.section_names import SongForm
from descant.notate.section_starts import FormFinder, marks_by_bar
from descant.notate.voice_names import is_the_tune
from descant.score.imported import ImportedMusic
from descant.score.time import Bars


class FoundSection(NamedTuple):
    # Its bars, from `first` up to `stop`.
    first: int
    stop: int
    name: str
    # The same for sections that have much the same tune. None if nobody sings.
    tune: object


def form_of(
    imported: ImportedMusic,
    phrasings: Sequence[Phrasing],
    bars: Bars,
    total: int,
    needed: Collection[int],
) -> list[FoundSection]:
    """The sections of a song of `total` bars. One starts at each of the `needed` bars."""
    foremost = sorted(
        phrasings, key=lambda each: (not is_the_tune(each.voice.name), -len(each.notes))
    )
    tunes = tunes_of(foremost, bars, total)
    repeats = repeats_in(tunes)
    marks = marks_by_bar(imported.sections, total)

    def read(starts: Sequence[int]) -> SongForm:
        sung = [any(each.within(*ends) for each in phrasings) for ends in pairwise(starts)]
        return SongForm(starts, sung, tunes, repeats, marks)

    found = FormFinder(foremost, tunes, repeats, bars).starts(imported)
    starts = sorted({*found, *(bar for bar in needed if bar < total)})
    form = read(starts)
    if needless := form.needless_starts().difference(needed, marks):
        starts = [bar for bar in starts if bar not in needless]
        form = read(starts)
    return [
        FoundSection(first, stop, form.names[first], form.tune_of(first))
        for first, stop in pairwise(starts)
    ]
