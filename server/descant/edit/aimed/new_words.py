"""Replaces words where they are sung: in all the voices that sing them together, in copies too.

The words are changed where they are written, if only those who are meant sing that. Otherwise a
copy gets `lyrics:` lines of its own, and failing that the notes get `except` lines.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from descant.edit.aimed.aim import Aim, Missed, passages_at
from descant.edit.aimed.found_words import joined, words_of
from descant.edit.aimed.places import described
from descant.edit.aimed.repeats import written_out
from descant.edit.aimed.sung import NoteKey, SungNote, SungSong
from descant.edit.lines import insert_after, last_statement
from descant.edit.own_lyrics import with_own_lyrics
from descant.edit.replacing import places_written
from descant.edit.sections import occurrence_of
from descant.edit.word_pieces import attached_piece
from descant.edit.words import phonemes_removed, respelled, syllables_for
from descant.edit.written_copies import Rewritten
from descant.language.parse import syntax
from descant.language.parse.bar_ranges import BarPlace
from descant.language.parse.nodes import exception_of, position_text
from descant.score.model import HOLD_VOWEL
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.text import Edit, Span, letters_key
from descant.source.wording import quoted

_MOST_PLACES = 12

# The notes on which one voice sings the words once.
_Singing = Sequence[SungNote]


class SeveralPlaces(DescantError):
    """A refusal, with what is sung in each place and the aim that picks it."""

    def __init__(self, message: str, places: Sequence[tuple[str, Aim]]) -> None:
        super().__init__(message)
        self.places = places


def singings_at(song: SungSong, aim: Aim) -> list[_Singing]:
    """Each time that the aim's words are sung, also by those who follow its voice there."""
    found = [at.notes for at in passages_at(song, aim)]
    if not aim.voice:
        return found
    aimed = {(at[0].beat, at[0].note.lyric_span, at[0].voice) for at in found}
    every = (at.notes for at in passages_at(song, aim._replace(voice=None)))
    led = [at for at in every if (at[0].beat, at[0].note.lyric_span, at[0].model) in aimed]
    return [*found, *led]


def with_new_words(song: SungSong, aim: Aim, new: str, *, is_alone: bool) -> Rewritten:
    """Replace the aim's words, in its copies too unless it `is_alone`. Raises DescantError."""
    singings, old = singings_at(song, aim), aim.words or ""
    if len(places := places_among(singings)) > 1:
        listing = [(described(song, at), _aim_at(song, aim, at)) for at in places[:_MOST_PLACES]]
        first = f" These are the first {_MOST_PLACES}." if len(places) > _MOST_PLACES else ""
        raise SeveralPlaces(f"{quoted(old)} is sung in {len(places):,} places.{first}", listing)
    for singing in singings:
        sung = joined(words_of(singing))
        if letters_key(old) in letters_key(sung)[:-1] or letters_key(old) in letters_key(sung)[1:]:
            raise Missed(f"{quoted(old)} shares a note with more, so replace it all", words=sung)
        if not _with_a_reading(song, singing, old):
            _new_syllables(song, singing, old, new)

    meant = {note.key for singing in singings for note in singing}
    if not is_alone:
        meant |= _copied(song, singings)
    notices = [f"{quoted(new)} takes the place of {described(song, singings)}."]
    for separated in (_as_it_is, _with_own_lines, _with_exceptions):
        with suppress(DescantError):
            base = separated(song, singings)
            result = _where_written(base, _found_again(base, singings), old, new)
            if _others_are_same(song, result, meant) and _are_reached(result, singings, old, new):
                return Rewritten(result.text, notices, base.analysis)
    raise DescantError(
        f"{quoted(new)} can't be written for just {described(song, singings)}. The action `lyrics` "
        "gives a section, or one `voice` of it, all its words"
    )


def _worded(singing: _Singing) -> list[SungNote]:
    return [note for note in singing if note.note.lyric_span and note.note.lyric != HOLD_VOWEL]


def spans_of(singing: _Singing) -> list[Span]:
    return [span for note in _worded(singing) if (span := note.note.lyric_span)]


def places_among(singings: Sequence[_Singing]) -> list[list[_Singing]]:
    """Group those that are sung at the same time, or from the same text."""
    ordered = sorted(singings, key=lambda singing: singing[0].beat)
    leaders = list(range(len(ordered)))

    def leader(place: int) -> int:
        while leaders[place] != place:
            leaders[place] = place = leaders[leaders[place]]
        return place

    links = [
        pair
        for alike in grouped(range(len(ordered)), lambda at: tuple(spans_of(ordered[at]))).values()
        for pair in pairwise(alike)
    ]
    together: dict[str, int] = {}
    for place, singing in enumerate(ordered):
        voice, beat = singing[0].voice, singing[0].beat
        links += [(at, place) for at in together.values() if ordered[at][-1].end > beat]
        together[voice] = place
    for one, other in links:
        leaders[leader(other)] = leader(one)
    groups = grouped(range(len(ordered)), leader).values()
    return [[ordered[at] for at in group] for group in groups]


def _aim_at(song: SungSong, aim: Aim, place: Sequence[_Singing]) -> Aim:
    """The plainest aim that picks one place."""
    first = place[0][0]
    section = first.playing.section
    named = aim
    if not aim.section:
        occurrence = occurrence_of(song.analysis, section) or 1
        named = aim._replace(section=section.written.name or None, occurrence=occurrence, bars=None)
    bars = section.bars if named.section else song.analysis.bars
    onsets = [at.laid.onset if named.section else at.beat for at in place[0]]
    onsets = [onset for onset in onsets if onset >= 0]
    ranges = [str(BarPlace.at(onset, bars)) for onset in onsets]
    ranges = [*(str(bars.at(onset) + 1) for onset in onsets), *ranges]
    for stated in [named.bars, *(["1"] if first.laid.onset < 0 else []), *ranges]:
        with suppress(Missed):
            found = places_among(singings_at(song, named._replace(bars=stated)))
            if len(found) == 1 and any(first.key == at[0].key for at in found[0]):
                return named._replace(bars=stated)
    # A pickup has no beat of its section, so it is counted in the song.
    return aim._replace(
        section=None, occurrence=None, bars=str(BarPlace.at(first.beat, song.analysis.bars))
    )


def _copied(song: SungSong, singings: Sequence[_Singing]) -> set[NoteKey]:
    """The notes of copies that sing the same text, in the same voices or those that follow them."""
    sections = {singing[0].playing.section for singing in singings}
    copies = {copy for at in sections for copy in song.analysis.with_copies(at)} - sections
    sung = {(note.voice, note.note.lyric_span) for singing in singings for note in singing}
    return {
        note.key
        for note in song.every_note()
        if note.playing.section in copies
        and not sung.isdisjoint((voice, note.note.lyric_span) for voice in (note.voice, note.model))
    }


def _others_are_same(song: SungSong, result: SungSong, meant: set[NoteKey]) -> bool:
    has = {(note.voice, *note.note[:5]) for note in result.every_note()}
    return all((at.voice, *at.note[:5]) in has for at in song.every_note() if at.key not in meant)


def _are_reached(result: SungSong, singings: Sequence[_Singing], old: str, new: str) -> bool:
    """Whether each singing has other words now, unless only their spelling was to change."""
    if letters_key(old) == letters_key(new):
        return True
    lyrics = {(note.voice, note.beat): note.note.lyric for note in result.every_note()}
    return all(
        any(lyrics.get((note.voice, note.beat)) != note.note.lyric for note in singing)
        for singing in singings
    )


def _new_syllables(song: SungSong, singing: _Singing, old: str, new: str) -> list[str]:
    language = singing[0].playing.section.language_of(singing[0].voice)
    try:
        return syllables_for(old, new, len(_worded(singing)), language)
    except DescantError as problem:
        raise DescantError(f"in {quoted(song.name_of(singing[0].voice))}, {problem}") from None


def _with_a_reading(song: SungSong, singing: _Singing, old: str) -> Span | None:
    """Where the words stand whole on a `lyrics:` line, if that has a reading for their kanji."""
    line, spans = singing[0].laid.words, spans_of(singing)
    if not (
        line and spans and isinstance(line.statement, syntax.Lyrics) and "(" in line.plain.text
    ):
        return None
    for at in places_written(song.analysis, line.whole_span, old):
        covers = at.start <= spans[0].start and spans[-1].end <= at.end
        if covers and song.analysis.text_of(at).split() != old.split():
            return at
    return None


def _where_written(song: SungSong, singings: Sequence[_Singing], old: str, new: str) -> SungSong:
    edits: dict[Span, Edit] = {}
    for singing in singings:
        if whole := _with_a_reading(song, singing, old):
            found = [Edit(whole, new.strip()), *phonemes_removed(song.analysis, whole)]
        else:
            words = _new_syllables(song, singing, old, new)
            is_respelled = letters_key(old) == letters_key(new)
            found = respelled(song.analysis, spans_of(singing), words, keeps_phonemes=is_respelled)
        edits |= {edit.span: edit for edit in found}
    return song.edited(edits.values())


def _as_it_is(song: SungSong, _: Sequence[_Singing]) -> SungSong:
    return song


def _with_own_lines(song: SungSong, singings: Sequence[_Singing]) -> SungSong:
    """Have each copy state the words that it took over."""
    for number, own in grouped(singings, lambda singing: singing[0].playing.number).items():
        section = song.playings[number].section
        start, end = section.extent
        notes = (song.note_at(singing[0].key) for singing in own)
        copied = {at.voice for at in notes if not start <= (at.note.lyric_span or (0,))[0] < end}
        if copied:
            song = song.edited(with_own_lyrics(song.analysis, section, copied))
    return song


def _found_again(song: SungSong, singings: Sequence[_Singing]) -> list[_Singing]:
    return [[song.note_at(note.key) for note in singing] for singing in singings]


def _with_exceptions(song: SungSong, singings: Sequence[_Singing]) -> SungSong:
    """Have an `except` line state each syllable again, for its own note alone."""
    numbers = {singing[0].playing.number for singing in singings}
    for number in sorted(numbers):
        playing = song.playings[number]
        first = number - playing.time + 1
        if not numbers >= set(range(first, first + len(playing.section.playings))):
            song = written_out(song, playing.section)
    notes = (note for singing in _found_again(song, singings) for note in _worded(singing))
    return song.edited(dict.fromkeys(edit for note in notes for edit in _exception(song, note)))


def _exception(song: SungSong, note: SungNote) -> Iterator[Edit]:
    section, words, syllable = note.playing.section, note.laid.words, note.laid.syllable
    if not (words and syllable) or isinstance(words.statement, syntax.Except):
        return
    word = attached_piece(words, syllable).word
    if note.exception:
        line, place = note.exception
        for stated in exception_of(line).new[place : place + 1]:
            column = stated.options.start if stated.options else stated.end
            yield Edit(line.between(column, column), f"={word}")
        return
    # The first is a check, which warns when the section gets other words.
    position = position_text(note.laid.onset, section.bars)
    row = f"except {song.name_of(note.voice)}{position}: ={word} -> ={word}"
    yield insert_after(song.analysis, last_statement(section), row)
