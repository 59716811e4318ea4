"""Adds music to a section: a tune for lyrics that have no notes, or a voice in harmony."""

from collections.abc import Iterator
from functools import partial

from descant.edit.harmony_voices import (
    Harmony,
    below_the_music,
    declaration,
    new_voice_name,
    others_are_same,
    voices_singing,
)
from descant.edit.proof import proved
from descant.ide.names import follows_among
from descant.ide.refactor.offer import Refactoring, Selection, diagnostics_in
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import PITCHED, notes_of, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.sections import AnalysedSection
from descant.score.model import Score
from descant.source.text import Edit, Span


def melody_offers(selection: Selection) -> Iterator[Refactoring]:
    analysis = selection.analysis
    words = [line for line in selection.lines if isinstance(line.statement, syntax.Lyrics)]
    if not words:
        return
    section = analysis.section_at(words[0].offset)
    problems = diagnostics_in(analysis, Span(section.written.span.start, words[-1].end))
    is_bare = any(found.code == "lyrics-without-notes" for found in problems)
    has_notes = any(type(line.statement) is syntax.Notes for line in analysis.sounded_in(section))
    if is_bare and not has_notes:
        yield Refactoring("Draft a melody", partial(_melody, analysis, section))


def draft_within(analysis: Analysis, span: Span) -> list[Edit]:
    """Draft a tune for the words in a span. No edits, unless they have no notes at all."""
    return [edit for offer in melody_offers(Selection(analysis, span)) for edit in offer.edits()]


def _singing_voices(analysis: Analysis, section: AnalysedSection) -> set[str | None]:
    lines, sung = analysis.sounded_in(section), syntax.Notes | syntax.Follow
    return {voice_key(line) for line in lines if isinstance(line.statement, sung)}


def _melody(analysis: Analysis, section: AnalysedSection) -> list[Edit]:
    from descant.compose.drafting import melody_edits, seed_of
    from descant.compose.idioms import idiom_of
    from descant.compose.sections import Taste

    # The text is the seed, so any change to the song brings another tune.
    taste = Taste(idiom_of(analysis.score.band.style), seed_of(analysis.index.text), {})
    edits = melody_edits(analysis, section, taste)
    return proved(analysis, edits, "", lambda _before, _after: True)


def harmony_offers(selection: Selection) -> Iterator[Refactoring]:
    analysis, line = selection.analysis, selection.lines[0]
    statement = line.statement
    if len(selection.lines) > 1 or type(statement) is not syntax.Notes:
        return
    if not any(notes_of(line, *PITCHED)) and "$" not in line.plain.text:
        return
    lead = statement.voice.text
    follows = follows_among(analysis.sounded_in(analysis.section_at(line.offset)))
    for side in ("below", "above"):
        harmony = Harmony(lead, side)
        if not any(map(harmony.is_stated_by, follows)):
            edits = partial(_harmony, analysis, analysis.section_at(line.offset), harmony)
            yield Refactoring(f"Add a harmony {side} {lead}", edits)


def _harmony(analysis: Analysis, section: AnalysedSection, harmony: Harmony) -> list[Edit]:
    resting = _resting_harmony(analysis, section, harmony)
    name = resting or new_voice_name(analysis)
    edits = [below_the_music(analysis, section, (name, str(harmony)))]
    if not resting:
        edits[:0] = declaration(analysis, harmony.model, name)
    otherwise = "the other voices would change with it"
    return proved(analysis, edits, otherwise, partial(_only_gains, name))


def _resting_harmony(analysis: Analysis, section: AnalysedSection, harmony: Harmony) -> str | None:
    """A voice that sings this harmony elsewhere, and nothing here or in the copies."""
    family = analysis.with_copies(section)
    busy = {voice for each in family for voice in _singing_voices(analysis, each)}
    return next((at for at in voices_singing(analysis, harmony) if name_key(at) not in busy), None)


def _only_gains(name: str, before: Score, after: Score) -> bool:
    """Whether a voice has gained notes, and nothing else has changed."""

    def notes(score: Score) -> int:
        return sum(len(voice.notes) for voice in score.voices)

    return notes(after) > notes(before) and others_are_same(name, before, after)
