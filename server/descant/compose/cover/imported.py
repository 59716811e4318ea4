"""Writes imported music as a song with the words of a lyric file, in their lines and stanzas."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from descant.compose.cover.melody import TuneHints, has_words, lead_of
from descant.compose.cover.placing import PlacedWords, Target, TuneTooShort, place_words
from descant.compose.cover.repeated_tune import played_again
from descant.compose.cover.rows import stanzas_of
from descant.edit.rewording.places import NewWords, Places, WordPlace, places_of
from descant.edit.rewording.song import reworded
from descant.edit.word_pieces import words_of_pieces
from descant.formats.lyric_files.reader import LyricFile
from descant.language.analysis import Analysis, analyse
from descant.language.formatter import formatted
from descant.language.parse.plain_text import name_key
from descant.lyrics.scripts import script_of
from descant.notate.song import notate
from descant.notate.voices import wanted_language
from descant.score.editions import Edition
from descant.score.imported import ImportedMusic, ImportedTrack, PlayedNote, SectionMark
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.options import OF_THE_WORD
from descant.score.remarks import still_true
from descant.score.time import Bars
from descant.source.diagnostics import DescantError

# So many bars between two stanzas are a section of their own.
_SHORTEST_INTERLUDE = 4

# The numbers of a note's track, and of the note in that.
_NoteNumber = tuple[int, int]


class Covered(NamedTuple):
    text: str
    remarks: Sequence[str]


class _Written(NamedTuple):
    """Music as a song, with the way back from each place to its note."""

    music: ImportedMusic
    analysis: Analysis
    places: Places
    numbers: Mapping[WordPlace, _NoteNumber]
    remarks: Sequence[str]

    def note_of(self, place: WordPlace) -> PlayedNote:
        track, note = self.numbers[place]
        return self.music.parts[track].notes[note]


def with_lyrics(
    music: ImportedMusic,
    file: LyricFile,
    *,
    track: int | None = None,
    language: str = "",
    exact: bool = False,
    edition: Edition | None = None,
) -> Covered:
    """Put a lyric on some music, in place of any words that it has. Raises DescantError.

    `track` is the index of the part that has the words, if that is not to be guessed.
    """
    tune, remarks = _written(music, exact), list(file.remarks)
    try:
        placed = _placed(tune, file, track, language)
    except TuneTooShort as short:
        tune = _written(played_again(music, tune.analysis.bars, short.times), exact)
        placed = _placed(tune, file, track, language)
        remarks.append(f"The tune is played {short.times} times, to have room for all the words.")

    if has_words(list(placed.new)):
        remarks.append("The words that the tune had are replaced.")

    cover = _written(_with_words(tune, placed), exact)
    by_number = {tune.numbers[place]: piece for place, piece in placed.new.items()}
    new = {at: by_number[number] for at, number in cover.numbers.items() if number in by_number}
    song, said = reworded(cover.analysis, cover.places, new, is_whole=True, edition=edition)
    changed = {track for track, _ in by_number}
    keeping = {part.track for at, part in enumerate(music.parts) if at not in changed}
    on_the_tune = still_true(cover.remarks, keeping - {""})
    return Covered(formatted(song), [*on_the_tune, *remarks, *placed.remarks, *said])


def _written(music: ImportedMusic, exact: bool) -> _Written:
    parts = [
        part._replace(notes=[at._replace(origin=(track, n)) for n, at in enumerate(part.notes)])
        for track, part in enumerate(music.parts)
    ]
    notated = notate(music._replace(parts=parts), exact=exact, plain=True)
    analysis = analyse(notated.text)
    places = places_of(analysis)
    numbers: dict[WordPlace, _NoteNumber] = {}
    for name, voice in notated.voices.items():
        sung = (place for place in places.get(name_key(name), ()) if not place.is_left_out)
        numbers |= zip(sung, filter(None, voice.origins), strict=True)
    return _Written(music, analysis, places, numbers, notated.remarks)


def _placed(tune: _Written, file: LyricFile, track: int | None, language: str) -> PlacedWords:
    if not tune.places:
        raise DescantError("the file has no notes to put words on")
    voice = next((at.voice for at, number in tune.numbers.items() if number[0] == track), None)
    hints = TuneHints(
        {place for place in tune.numbers if tune.note_of(place).is_slurred},
        {place for place in tune.numbers if tune.note_of(place).starts_line},
        [tune.analysis.bars.start(mark.bar) for mark in tune.music.sections],
    )
    languages = {name_key(each.name): each.language for each in tune.analysis.score.voices}
    stanzas = stanzas_of(file, languages[voice or lead_of(tune.places)], language)
    return place_words(tune.analysis, tune.places, stanzas, Target(voice, hints=hints))


def _with_words(tune: _Written, placed: PlacedWords) -> ImportedMusic:
    """The music with the new words' lines and sections, and with near enough the words themselves.

    They are written exactly afterwards. Here they show `notate` what is sung again.
    """
    changed: dict[_NoteNumber, PlayedNote] = {}
    for own in tune.places.values():
        for place, lyric in _lyrics(own, placed.new):
            opens = placed.new[place].opens_line
            changed[tune.numbers[place]] = _sung_on(tune.note_of(place), lyric, opens)
    for place in placed.passed_over:
        changed[tune.numbers[place]] = _sung_on(tune.note_of(place), NO_WORDS, False)
    reworded_tracks = {track for track, _ in changed}

    def worded(track: int, part: ImportedTrack) -> ImportedTrack:
        if track not in reworded_tracks:
            return part
        notes = [
            changed.get((track, at)) or _in_its_language(note, part)
            for at, note in enumerate(part.notes)
        ]
        return part._replace(notes=notes, language="")

    parts = [worded(track, part) for track, part in enumerate(tune.music.parts)]
    marks = _section_marks(placed, tune.music.sections, tune.analysis.bars)
    return tune.music._replace(parts=parts, sections=marks)


def _lyrics(places: Sequence[WordPlace], new: NewWords) -> Iterator[tuple[WordPlace, str]]:
    """What a project would hold for each new piece, less any syllable that shares its note."""
    sung = [place for place in places if place in new and not place.is_left_out]
    for word in words_of_pieces([new[place] for place in sung]):
        first, *others = sung[word.start : word.stop]
        is_latin = script_of(new[first].letters) == "latin"
        whole = "".join(new[at].letters for at in (first, *others * is_latin))
        yield first, whole or HOLD_VOWEL
        for place in others:
            letters = new[place].letters
            yield place, HOLD_VOWEL if not letters else NEXT_SYLLABLE if is_latin else letters


def _sung_on(note: PlayedNote, lyric: str, starts_line: bool) -> PlayedNote:
    return note._replace(
        lyric=lyric,
        options=note.options.without(OF_THE_WORD),
        syllable="",
        starts_line=starts_line,
        is_slurred=False,
    )


def _in_its_language(note: PlayedNote, part: ImportedTrack) -> PlayedNote:
    """A note that keeps its word, whatever language its track comes to have."""
    if note.lyric in (NO_WORDS, BREATH):
        return note
    return note._replace(options=note.options._replace(language=wanted_language(note, part)))


def _section_marks(
    placed: PlacedWords, old: Sequence[SectionMark], bars: Bars
) -> Sequence[SectionMark]:
    """A section for each stanza. A lyric that shows no form leaves the music its own."""
    if len(placed.stanzas) == 1 and not placed.stanzas[0][0].has_heading:
        return old
    marks = {mark.bar: SectionMark("", mark.bar, key=mark.key) for mark in old if mark.key}
    free_from = 0
    for stanza, first, last in placed.stanzas:
        bar = bars.at(first.onset)
        # Notes in the second half of a bar, or after the last words, lead into the next.
        is_late = 2 * bars.place(first.onset) >= bars.length(bar)
        bar += (is_late or bar < free_from) and bars.at(last.onset) > bar
        if free_from and bar - free_from >= _SHORTEST_INTERLUDE:
            marks.setdefault(free_from, SectionMark("", free_from))
        marks[bar] = SectionMark(stanza.name, bar, key=marks[bar].key if bar in marks else None)
        free_from = bars.at(last.onset) + 1
    return [marks[bar] for bar in sorted(marks)]
