"""Gives a song new words, step by step, and proves the result."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from descant.edit.rewording import pronunciation
from descant.edit.rewording.languages import WantedLanguages
from descant.edit.rewording.lyric_lines import edits_for_words
from descant.edit.rewording.places import NewWords, Places, WordPlace, places_of
from descant.edit.rewording.proof import prove, prove_music
from descant.edit.rewording.repeats import repeats_apart
from descant.edit.settings import state_settings
from descant.edit.word_pieces import WordPiece
from descant.language.analysis import Analysis, analyse
from descant.language.sections import AnalysedSection
from descant.score.editions import Edition
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.text import Edit, apply_edits

_SHIFTED = "lyrics-shifted"


class Reworded(NamedTuple):
    analysis: Analysis
    # On the new words that may not sound as they should.
    remarks: Sequence[str]


def reworded(
    analysis: Analysis,
    places: Places,
    new: NewWords,
    *,
    is_whole: bool,
    edition: Edition | None = None,
) -> Reworded:
    """The song with some places' new words. Raises DescantError if anything else would change.

    `is_whole` says that they are for the whole song, whose voices may then change their language.
    `edition` is the configuration's, which decides the symbols of phonemes.
    """
    new = _with_repeats_alike(places, new)
    before, old_places, old_new = analysis, places, new
    if edits := list(repeats_apart(analysis, _with_differing_repeats(places, new))):
        analysis = _edited(analysis, edits)
        places = places_of(analysis)
        by_onset = {(place.voice, place.onset): piece for place, piece in new.items()}
        every = (place for own in places.values() for place in own)
        new = {at: by_onset[at.voice, at.onset] for at in every if (at.voice, at.onset) in by_onset}
    languages = WantedLanguages(analysis, places, new, is_whole)
    analysis = _edited(analysis, edits_for_words(analysis, places, new))
    analysis = _edited(analysis, languages.for_voices(analysis))
    analysis = _edited(analysis, languages.for_sections(analysis))
    analysis = _edited(analysis, languages.for_words(analysis, places_of(analysis)))
    prove(before, old_places, old_new, analysis)

    def with_any(edits: Sequence[Edit]) -> Analysis:
        """The song with some edits that it could do without, unless they would change its music."""
        with suppress(DescantError):
            after = _edited(analysis, edits)
            if edits:
                prove_music(before, old_places, old_new, after)
            return after
        return analysis

    unrespelled, edits = analysis, pronunciation.respellings(before, analysis)
    analysis = with_any(edits)
    edits = [] if analysis is unrespelled else edits
    remarks = list(pronunciation.parted_without_phonemes(unrespelled, edits))
    analysis = with_any(pronunciation.phonemes_of_elisions(before, analysis, edition))
    analysis = with_any(list(_shifts_allowed(before, analysis)))
    return Reworded(analysis, [*remarks, *pronunciation.still_unsound(before, analysis)])


def _edited(analysis: Analysis, edits: Sequence[Edit]) -> Analysis:
    if not edits:
        return analysis
    return analyse(apply_edits(analysis.index.text, edits), analysis.score.title).require_read()


def _with_repeats_alike(places: Places, new: NewWords) -> NewWords:
    """Let a playing with the notes and the new words of its source sing them in the same way."""
    alike = dict(new)
    for own in places.values():
        for here in grouped((at for at in own if at.is_counted), lambda at: at.turn).values():
            sources = [at.source for at in here if at.source in alike and _is_as_source(at)]
            if len(sources) == len(here) and all(at in alike for at in here):
                pieces = [alike[source] for source in sources if source]
                if _letters(pieces) == _letters([alike[at] for at in here]):
                    alike |= zip(here, pieces, strict=True)
    return alike


def _is_as_source(place: WordPlace) -> bool:
    return place.source is not None and place.source.is_sung == place.is_sung


def _letters(pieces: Sequence[WordPiece]) -> str:
    return "".join(piece.letters for piece in pieces)


def _with_differing_repeats(places: Places, new: NewWords) -> Iterable[AnalysedSection]:
    """The sections whose playings are to have different words."""
    return dict.fromkeys(
        place.section
        for own in places.values()
        for place in own
        if place.turn[1] and place.source and new.get(place) != new.get(place.source)
    )


def _shifts_allowed(before: Analysis, after: Analysis) -> Iterator[Edit]:
    """Say that a copy's lines are meant to break elsewhere than its source's."""
    known = {each.message for each in before.diagnostics}
    found = [at for at in after.diagnostics if at.code == _SHIFTED and at.message not in known]
    for section in dict.fromkeys(after.section_at(each.primary.span.start) for each in found):
        codes = ", ".join([*sorted(section.written.ignored), _SHIFTED])
        yield from state_settings(after, section, {"ignore": codes})
