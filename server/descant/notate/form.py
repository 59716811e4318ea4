"""Finds a song's form: where its sections start, what they are called, and which share a tune."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from descant.notate.phrases import Phrasing
from descant.notate.refrains import with_refrains
from descant.notate.repeats import repeats_in, tunes_of
from descant.notate.section_names import FoundSection, SongForm
from descant.notate.section_starts import FormFinder, marks_by_bar
from descant.notate.voice_names import is_the_tune
from descant.score.imported import ImportedMusic
from descant.score.time import Bars


def foremost_first(phrasings: Sequence[Phrasing]) -> list[Phrasing]:
    """The voices, starting with the one that has the tune."""
    return sorted(phrasings, key=lambda each: (not is_the_tune(each.voice.name), -len(each.notes)))


def form_of(
    imported: ImportedMusic,
    phrasings: Sequence[Phrasing],
    bars: Bars,
    total: int,
    needed: Collection[int],
) -> list[FoundSection]:
    """The sections of a song of `total` bars. One starts at each of the `needed` bars."""
    foremost = foremost_first(phrasings)
    tunes = tunes_of(foremost, bars, total)
    repeats = repeats_in(tunes)
    marks = marks_by_bar(imported.sections, total)

    def read(starts: Sequence[int]) -> SongForm:
        sung = [any(each.within(*ends) for each in phrasings) for ends in pairwise(starts)]
        return SongForm(starts, sung, tunes, repeats, marks)

    finder = FormFinder(foremost, tunes, repeats, bars)
    found = finder.starts(imported)
    starts = sorted({*found, *(bar for bar in needed if bar < total)})
    form = read(starts)
    if needless := form.needless_starts().difference(needed, marks):
        starts = [bar for bar in starts if bar not in needless]
        form = read(starts)
    sections = [
        FoundSection(first, stop, form.names[first], form.tune_of(first))
        for first, stop in pairwise(starts)
    ]
    if not foremost:
        return sections
    named = [bar for bar, mark in marks.items() if mark.name]
    return with_refrains(sections, foremost[0], finder.openings, named, {*needed, *marks})
