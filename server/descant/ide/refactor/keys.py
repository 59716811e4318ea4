"""Offers to take the song or a section to each of the other keys."""

from collections.abc import Iterator
from functools import partial

from descant.edit.target_key import is_key_known, key_heard
from descant.ide.refactor.offer import Refactoring, Selection
from descant.ide.refactor.transpose import section_in_words, transpose_section, transpose_song
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.sections import AnalysedSection
from descant.source.wording import count

# The shorter way to each key, from the highest to the lowest.
_SEMITONES = (5, 4, 3, 2, 1, -1, -2, -3, -4, -5, -6)


def key_offers(selection: Selection, anywhere: bool = False) -> Iterator[Refactoring]:
    """For the song on its title or key, and for a section on its heading; or both `anywhere`."""
    analysis = selection.analysis
    if not analysis.score.sections or not (selection.lines or anywhere):
        return
    section = analysis.section_at(selection.span.start)
    if anywhere or selection.is_about_the_song:
        for way, semitones in _ways(analysis, analysis.sections[0]):
            edits = partial(transpose_song, analysis, semitones)
            yield Refactoring(f"Transpose the song {way}", edits)
    heading = section.written.heading
    is_on_heading = [type(line.statement) for line in selection.lines] == [syntax.Heading]
    if heading and section in analysis.played_sections and (anywhere or is_on_heading):
        for way, semitones in _ways(analysis, section):
            edits = partial(transpose_section, analysis, heading.offset, semitones)
            yield Refactoring(f"Transpose {section_in_words(analysis, section)} {way}", edits)


def _ways(analysis: Analysis, section: AnalysedSection) -> Iterator[tuple[str, int]]:
    """Each interval in words, with the key that it leads to if the present one is known."""
    key = key_heard(analysis, section)
    is_known = is_key_known(analysis, key)
    for semitones in _SEMITONES:
        way = f"{'up' if semitones > 0 else 'down'} {count(abs(semitones), 'semitone')}"
        if is_known:
            yield f"to {key.transposed(semitones)} ({way})", semitones
        elif abs(semitones) > 1:
            yield way, semitones
