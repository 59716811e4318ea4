"""Refuses a reworded song unless its notes are the same, and just the wanted words are new."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.edit.proof import keeps_comments, refuse_new_errors
from descant.edit.rewording.places import NewWords, Places, WordPlace, places_of
from descant.language.analysis import Analysis
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.score.model import BREATH, NO_WORDS, Note, Score, Voice, notes_of_section
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped


class VoiceTurn(NamedTuple):
    """A voice in one playing of a section."""

    voice: str
    # The playing's downbeat.
    start: Fraction


class Unproven(DescantError):
    """The song, as it is written, can't carry its new words in some places."""

    def __init__(self, what: str, analysis: Analysis, turns: Sequence[VoiceTurn]) -> None:
        beat = turns[0].start
        section = analysis.score.sections[analysis.score.section_number_at(beat)]
        where = f"[{section.name}]" if section.name else "the music before any heading"
        super().__init__(
            f"the song is left as it is, as in {where} {what}. Write that section's notes out, "
            "with no `like`, `follow` or `except`, or fit the other sections with --section"
        )
        self.turns = turns


def prove(before: Analysis, places: Places, new: NewWords, after: Analysis) -> None:
    """Raise DescantError for any difference that the new words do not ask for."""
    prove_music(before, places, new, after)
    found = places_of(after)
    for voice, own in places.items():
        wanted = _by_playing([at for at in own if at in new or not at.has_models_words])
        sung = _by_playing(found[voice])
        for start, here in wanted.items():
            onsets = {place.onset for place in here}
            letters = "".join(_letters(place, new) for place in here)
            if letters != "".join(_letters(at, {}) for at in sung[start] if at.onset in onsets):
                what = f"the words of {voice} would be wrong"
                raise Unproven(what, before, [VoiceTurn(voice, start)])


def prove_music(before: Analysis, places: Places, new: NewWords, after: Analysis) -> None:
    """As `prove`, but for the spelling of the new words."""
    _prove_no_errors(before, places, new, after)
    _prove_exceptions_hold(before, after)
    if not keeps_comments(before, after):
        raise DescantError("the song is left as it is, as a comment would be lost")
    found = places_of(after)
    for voice in {**places, **found}:
        was, now = (_by_playing(each.get(voice, ())) for each in (places, found))
        starts = [at for at in {**was, **now} if _tune(was.get(at, ())) != _tune(now.get(at, ()))]
        if starts:
            turns = [VoiceTurn(voice, start) for start in starts]
            raise Unproven(f"the notes of {voice} would change", before, turns)

    reworded = {_playing(place) for place in new}
    touched = {
        (place.voice, _playing(place))
        for own in (*places.values(), *found.values())
        for place in own
        if place in new or (place.has_models_words and _playing(place) in reworded)
    }
    if changed := list(turns_sung_otherwise(before.score, after.score, touched)):
        name = before.outline.voices[changed[0].voice].voice.name
        raise Unproven(f"what {name} sings would change too", before, changed)


def turns_sung_otherwise(
    before: Score, after: Score, passed_over: Container[tuple[str, Fraction]] = ()
) -> Iterator[VoiceTurn]:
    """Where two scores of one form differ in their notes, their words or their options."""
    voices = {name_key(voice.name): voice for voice in after.voices}
    for old in before.voices:
        key = name_key(old.name)
        for playing in before.sections:
            if (key, playing.start) in passed_over:
                continue
            was, now = (
                [_as_sung(voice, note) for note in notes_of_section(voice.notes, playing)]
                for voice in (old, voices.get(key, old._replace(notes=())))
            )
            if was != now:
                yield VoiceTurn(key, playing.start)


def prove_notes_stay(before: Analysis, after: Analysis) -> None:
    """Refuse to lose a note that the old words made with `&`."""
    starts = {(at.name, note.onset, note.pitch) for at in after.score.voices for note in at.notes}
    lost = [
        (name_key(voice.name), note)
        for voice in before.score.voices
        for note in voice.notes
        if (voice.name, note.onset, note.pitch) not in starts and note.lyric != BREATH
    ]
    # A voice that follows has its notes back once its model has.
    own = [(voice, note) for voice, note in lost if _writer_of(before, note) == voice]
    if lost:
        playings = ((voice, before.score.section_of(note)) for voice, note in own or lost)
        turns = [VoiceTurn(voice, playing.start) for voice, playing in playings if playing]
        raise Unproven("a note that the old words cut with `&` would be lost", before, turns)


def _writer_of(analysis: Analysis, note: Note) -> str | None:
    line, _ = analysis.written_notes.get(note.span.start, (None, None))
    return voice_key(line) if line else None


def refuse_parted_lines(analysis: Analysis, places: Places, new: NewWords) -> None:
    """Refuse a line of words that would run between a voice's own notes and those that it takes.

    Those have their words in different places, so the line would be out of order.
    """
    turns = [
        turn_of(place)
        for own in places.values()
        for before, place in pairwise(at for at in own if at.is_counted)
        if before.is_taken != place.is_taken and before.turn == place.turn
        if place in new and before in new and not new[place].opens_line
    ]
    if turns:
        raise Unproven("a line would run between written notes and a `follow`", analysis, turns)


def turn_of(place: WordPlace) -> VoiceTurn:
    return VoiceTurn(place.voice, _playing(place))


def _prove_no_errors(before: Analysis, places: Places, new: NewWords, after: Analysis) -> None:
    try:
        refuse_new_errors(before, after)
    except DescantError:
        known = {found.message for found in before.errors}
        errors = [found for found in after.errors if found.message not in known] or after.errors
        lines = filter(None, (after.line_at(found.primary.span.start) for found in errors))
        turns = []
        for line in lines:
            start = after.section_at(line.offset).start
            reworded = {place.voice for place in new if _playing(place) == start}
            voices = {voice_key(line)} & places.keys() or reworded or places.keys()
            turns += [VoiceTurn(voice, start) for voice in places if voice in voices]
        what = f"this would bring an error ({errors[0].message.rstrip('.')})"
        raise Unproven(what, before, turns or [turn_of(next(iter(new)))]) from None


def _prove_exceptions_hold(before: Analysis, after: Analysis) -> None:
    """An `except` line that named a piece of a cut note may now meet another note."""
    known = {found.message for found in before.diagnostics}
    stale = (at for at in after.diagnostics if at.code == "stale-exception")
    lines = (after.line_at(at.primary.span.start) for at in stale if at.message not in known)
    turns = [
        VoiceTurn(voice, after.section_at(line.offset).start)
        for line in filter(None, lines)
        if (voice := voice_key(line))
    ]
    if turns:
        raise Unproven("an `except` line would change another note", before, turns)


def _playing(place: WordPlace) -> Fraction:
    section, time = place.turn
    return section.playings[time].start


def _by_playing(places: Sequence[WordPlace]) -> dict[Fraction, list[WordPlace]]:
    return grouped(places, _playing)


def _letters(place: WordPlace, new: NewWords) -> str:
    if not place.is_sung:
        return ""
    if place in new:
        return new[place].letters
    return place.letters if place.piece or place.excepted else NO_WORDS


def _tune(places: Sequence[WordPlace]) -> list[tuple[Fraction, Fraction, int, bool]]:
    return [(at.onset, at.end, at.pitch, at.is_left_out) for at in places]


def _as_sung(voice: Voice, note: Note) -> tuple[object, ...]:
    # A held vowel and `la` are alike in any language.
    has_word = note.lyric_span is not None and note.lyric != NO_WORDS and note.lyric.isalnum()
    language = (note.options.language or voice.language) if has_word else None
    options = note.options._replace(language=language)
    return note.onset, note.duration, note.pitch, note.lyric, options
