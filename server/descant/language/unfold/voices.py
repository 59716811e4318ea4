"""Makes each voice of the score from the playings: its notes, language, singer and curves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from descant.language.notes import Binding, NextSound, NotesByVoice, Pause
from descant.language.outline import (
    USUAL_RULES,
    DeclaredVoice,
    LyricRules,
    Outline,
    undeclared,
    value_of,
)
from descant.language.parse.nodes import syllables_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.language.unfold.costly_steps import CostlySteps, JoinedVoice
from descant.language.unfold.expression.ornaments import warn_of_first_slide
from descant.language.unfold.joining import PlayedPart, Voicing
from descant.language.unfold.laying import SectionPlaying
from descant.language.unfold.scope import Work
from descant.language.unfold.words.spelling import warn_of_wordless_notes
from descant.lyrics.scripts import language_of, script_of
from descant.score.model import ChordChange, Voice
from descant.score.sums import minus
from descant.score.swing import swung
from descant.score.time import ZERO, Fraction
from descant.source.text import Span

if TYPE_CHECKING:
    from descant.language.unfold.following.pitches import ChordsHeard


class FollowedParts(NamedTuple):
    """One playing of a section, once its voices have taken their notes from one another."""

    notes: NotesByVoice
    # Of the words that following voices have of their own.
    bindings: Sequence[Binding]


def followed_parts(
    outline: Outline,
    playings: Sequence[SectionPlaying],
    chords: Sequence[ChordChange],
    steps: CostlySteps,
) -> Iterator[FollowedParts]:
    """Yield the parts of each playing."""
    voices = {key: each.voice for key, each in outline.voices.items()}
    for place, section in enumerate(playing.section for playing in playings):
        scope, parts = section.scope, section.parts
        bound_before = len(scope.work.bindings)
        notes = (
            steps.with_followers(scope, parts, _heard(chords, playings, place), voices)
            if any(part.windows for part in parts.values())
            else {voice: part.notes for voice, part in parts.items()}
        )
        yield FollowedParts(notes, scope.work.bindings[bound_before:])


def sung_voices(
    outline: Outline,
    playings: Sequence[SectionPlaying],
    followed: Sequence[FollowedParts],
    chords: Sequence[ChordChange],
    song_end: Fraction,
    work: Work,
    steps: CostlySteps,
    hints: bool,
) -> tuple[list[Voice], list[Pause]]:
    """Make the score's voices, in the order of their tracks, and list their fermatas."""
    declared = outline.voices or {"lead": undeclared("lead", Span(0, 0))}
    stated = {key: each.voice for key, each in declared.items()}
    sung = _with_ranges_finished(playings, _giving_way(playings, followed), chords, stated)
    added_rests: Mapping[int, Sequence[Pause]] = {}
    if outline.has_exceptions:
        from descant.language.unfold.exceptions import with_exceptions

        sung, added_rests = with_exceptions(playings, sung, steps)
    played = _played_parts(playings, sung, stated)
    pauses = list(_held_rests(playings, added_rests, work))
    language_models = _models(playings, with_own_words=False)
    singer_models = _models(playings, with_own_words=True)
    of_sections = {
        playing.section.scope: value_of(playing.section.settings, "language")
        for playing in playings
    }
    sayings = tuple(outline.sayings.items())
    voices, report = {}, work.report
    joined_voices = {key: steps.joined(played[key], report) for key in stated}
    rules = {key: _rules(_lineage(key, stated, language_models), declared) for key in stated}
    for key, joined in joined_voices.items():
        # The last syllables of these lines may have reached no note.
        uneven = {
            line: of_sections.get(each.scope)
            for each in work.uneven_words
            if each.voice == key
            for line in each.lines
        }
        languages = (each.language for each in _lineage(key, stated, language_models))
        language = (
            next(filter(None, languages), None)
            or value_of(outline.opening.settings, "language")
            or _language_by_script(joined, uneven, played[key])
        )
        japanese = joined.japanese_words(language)
        if japanese and sayings:
            from descant.language.unfold.pronunciation.said_words import without_said

            japanese = without_said(japanese, joined.laid_notes, outline.sayings)
        for line, of_section in uneven.items():
            if (of_section or language) == "japanese":
                japanese[line] = frozenset(syllables_of(line))
        for line, syllables in japanese.items():
            if rules[key] != USUAL_RULES:
                syllables = frozenset(at for at in syllables if not _is_settled(at, rules[key]))
            steps.check_japanese(line, syllables, hints, report)
        warn_of_wordless_notes(joined.laid_notes, stated[key].name, report)
        # A voice that names no singer takes its model's, which the user surely owns.
        lineage = _lineage(key, stated, singer_models)
        cast = next((each for each in lineage if each.singer), stated[key])
        notes = joined.notes(Voicing(language, declared[key].defaults, sayings, rules[key]), report)
        pauses += joined.pauses(notes)
        warn_of_first_slide(joined.laid_notes, key, report)
        voices[key] = stated[key]._replace(
            language=language,
            notes=joined.with_breaths(notes, NextSound(song_end), report),
            singer=cast.singer,
            singer_span=cast.singer_span,
        )
    if uneven_words := work.take_uneven_words():
        from descant.language.unfold.words.lyrics_count import report_uneven_words

        verbatim = [key for key in rules if rules[key].is_verbatim]
        report_uneven_words(uneven_words, voices, of_sections, verbatim)
    if sayings:
        from descant.language.unfold.pronunciation.said_words import warn_of_unused

        warn_of_unused(outline.sayings, (at.laid_notes for at in joined_voices.values()), report)
    if any(playing.section.curves or playing.section.dynamics for playing in playings):
        from descant.language.unfold.expression.whole_song import with_expression

        voices = with_expression(voices, playings, played, work)
    return list(voices.values()), pauses


def _rules(lineage: Iterable[Voice], declared: Mapping[str, DeclaredVoice]) -> LyricRules:
    """A voice's own rules for its lyrics, or else those that come with its model's language."""
    for voice in lineage:
        rules = declared[name_key(voice.name)].rules
        if voice.language or rules != USUAL_RULES:
            return rules
    return USUAL_RULES


def _is_settled(syllable: Syllable, rules: LyricRules) -> bool:
    """Whether a voice's rules say how a syllable is read, so that no check of Japanese applies."""
    if syllable.kind is SyllableKind.WORD:
        return rules.latin is not None
    return rules.is_verbatim and syllable.kind is SyllableKind.CHARACTER


def _giving_way(
    playings: Sequence[SectionPlaying], followed: Sequence[FollowedParts]
) -> Sequence[NotesByVoice]:
    """The voices' notes in each playing, with none ringing on into its voice's next."""
    sung = [each.notes for each in followed]
    if any(playing.section.copied_bars for playing in playings):
        from descant.language.unfold.ranges.held_over import with_held_notes_giving_way

        sung = with_held_notes_giving_way(playings, sung)
    return sung


def _with_ranges_finished(
    playings: Sequence[SectionPlaying],
    sung: Sequence[NotesByVoice],
    chords: Sequence[ChordChange],
    voices: Mapping[str, Voice],
) -> Sequence[NotesByVoice]:
    if any(
        _has_range_to_its_end(playing, notes)
        for playing, notes in zip(playings[:-1], sung, strict=False)
    ):
        from descant.language.unfold.ranges.carried_words import with_last_words_finished

        sung = with_last_words_finished(playings, sung, partial(_heard, chords, playings), voices)
    return sung


def carried_notes(
    playings: Sequence[SectionPlaying],
    followed: Sequence[FollowedParts],
    chords: Sequence[ChordChange],
    voices: Mapping[str, Voice],
) -> list[NotesByVoice]:
    """The notes that open each playing, on which voices finish a range of the one before."""
    sung = _giving_way(playings, followed)
    return [
        {
            voice: notes[:added]
            for voice, notes in finished.items()
            if (added := len(notes) - len(own.get(voice, ())))
        }
        for own, finished in zip(
            sung, _with_ranges_finished(playings, sung, chords, voices), strict=True
        )
    ]


def _has_range_to_its_end(playing: SectionPlaying, sung: NotesByVoice) -> bool:
    """Whether a voice that follows by the word is still singing when a playing ends."""
    return any(
        sung[voice] and playing.start + sung[voice][-1].end >= playing.end
        for voice, part in playing.section.parts.items()
        for window in part.windows
        if window.stretch.starts_by_word or window.stretch.ends_by_word
    )


def _played_parts(
    playings: Sequence[SectionPlaying], sung: Sequence[NotesByVoice], voices: Mapping[str, Voice]
) -> dict[str, list[PlayedPart]]:
    """List, for each voice, what it sings in each playing."""
    played: dict[str, list[PlayedPart]] = {key: [] for key in voices}
    for (section, _, start, transposition), parts in zip(playings, sung, strict=True):
        language = value_of(section.settings, "language")
        for key, notes in parts.items():
            played[key].append(PlayedPart(section.scope, notes, start, transposition, language))
    return played


def _heard(
    chords: Sequence[ChordChange], playings: Sequence[SectionPlaying], place: int
) -> "ChordsHeard":
    from descant.language.unfold.following.pitches import ChordsHeard

    section, _, start, transposition = playings[place]
    first = place
    onsets = [part.notes[0].onset for part in section.parts.values() if part.notes]
    while first and playings[first].start > start + min(onsets, default=ZERO):
        first -= 1
    charts = [
        (each.section.chords, minus(each.start, start), each.transposition)
        for each in playings[first : place + 1]
    ]
    return ChordsHeard(chords, start, transposition, charts)


def _held_rests(
    playings: Sequence[SectionPlaying], added: Mapping[int, Sequence[Pause]], work: Work
) -> Iterator[Pause]:
    """The rests that have a fermata, in the song's beats. Exceptions have `added` some."""
    for place, (section, _, start, _) in enumerate(playings):
        written = [pause for part in section.parts.values() for pause in part.pauses]
        for pause in (*written, *added.get(place, ())):
            work.items.spend(1, pause.span)
            edges = swung(pause[:2], section.scope.reading.swing, section.scope.bars)
            first, last = (max(start + edge, ZERO) for edge in edges)
            if first < last:
                yield Pause(first, last, pause.span)


def _language_by_script(
    joined: JoinedVoice, uneven: Mapping[Line, str | None], played: Sequence[PlayedPart]
) -> str:
    """The language of a voice's words. If its sections state that of them all, the first one's."""
    unstated = (line for line, of_section in uneven.items() if not of_section)
    scripts = joined.scripts() | {
        script_of(at.text) for line in unstated for at in syllables_of(line)
    }
    stated = (part.language for part in played if part.language and part.laid_notes)
    return language_of(scripts) if scripts else next(stated, language_of(scripts))


def _models(playings: Sequence[SectionPlaying], with_own_words: bool) -> dict[str, str]:
    """The voice that each following voice follows first."""
    return {
        voice: name_key(window.follow.model.text)
        for playing in reversed(playings)
        for voice, part in playing.section.parts.items()
        for window in part.windows
        if with_own_words or not (part.own_words or window.words)
    }


def _lineage(key: str, voices: Mapping[str, Voice], models: Mapping[str, str]) -> Iterator[Voice]:
    """The voice, the one that it follows, and so on."""
    seen = set()
    while key in voices and key not in seen:
        seen.add(key)
        yield voices[key]
        key = models.get(key, key)
