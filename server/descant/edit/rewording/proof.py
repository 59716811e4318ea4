"""Refuses a reworded song unless its notes are the same, and just the wanted words are new."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from descant.edit.proof import keeps_comments, refuse_new_errors
from descant.edit.rewording.places import NewWords, Places, WordPlace, places_of
from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.score.model import NO_WORDS, Note, Voice, notes_of_section
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped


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
                raise _refusal(f"the words of {voice} would be wrong", after, start)


def prove_music(before: Analysis, places: Places, new: NewWords, after: Analysis) -> None:
    """As `prove`, but for the spelling of the new words."""
    refuse_new_errors(before, after)
    if not keeps_comments(before, after):
        raise DescantError("the song is left as it is, as a comment would be lost")
    found = places_of(after)
    for voice in {**places, **found}:
        tunes = (_tune(each.get(voice, ())) for each in (places, found))
        for one, other in zip_longest(*tunes):
            if one != other:
                raise _refusal(f"the notes of {voice} would change", after, (one or other)[0])

    reworded = {_playing(place) for place in new}
    touched = {
        (place.voice, _playing(place))
        for own in (*places.values(), *found.values())
        for place in own
        if place in new or (place.has_models_words and _playing(place) in reworded)
    }
    voices = {name_key(voice.name): voice for voice in after.score.voices}
    for old in before.score.voices:
        key = name_key(old.name)
        for playing in before.score.sections:
            if (key, playing.start) in touched:
                continue
            was, now = (
                [_as_sung(voice, note) for note in notes_of_section(voice.notes, playing)]
                for voice in (old, voices[key])
            )
            if was != now:
                raise _refusal(f"what {old.name} sings would change too", after, playing.start)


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


def _tune(places: Sequence[WordPlace]) -> Iterator[tuple[Fraction, Fraction, int, bool]]:
    """A voice's own notes. Those that it takes from another follow that voice's words."""
    return ((at.onset, at.end, at.pitch, at.is_left_out) for at in places if not at.is_taken)


def _as_sung(voice: Voice, note: Note) -> tuple[object, ...]:
    # A held vowel and `la` are alike in any language.
    has_word = note.lyric_span is not None and note.lyric != NO_WORDS and note.lyric.isalnum()
    language = (note.options.language or voice.language) if has_word else None
    options = note.options._replace(language=language)
    return note.onset, note.duration, note.pitch, note.lyric, options


def _refusal(what: str, analysis: Analysis, beat: Fraction) -> DescantError:
    section = analysis.score.sections[analysis.score.section_number_at(beat)]
    where = f"[{section.name}]" if section.name else f"bar {analysis.bars.at(beat) + 1}"
    return DescantError(f"the song is left as it is, as {what} in {where}")
