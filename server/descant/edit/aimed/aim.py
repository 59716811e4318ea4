"""Picks the notes that a section's name, some bars, some words and a voice point at."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from descant.edit.aimed.found_words import is_spelled_as, nearest_words, places_of, words_of
from descant.edit.aimed.places import label_of, place_of
from descant.edit.aimed.sung import Playing, SungNote, SungSong
from descant.edit.sections import name_and_time, sections_named
from descant.language.parse.bar_ranges import BarPlace, BarRange, bar_range
from descant.language.parse.parser import terminal
from descant.language.parse.plain_text import name_key, plain
from descant.language.sections import AnalysedSection
from descant.score.time import ZERO, Bars
from descant.source.diagnostics import DescantError
from descant.source.text import letters_key
from descant.source.wording import closest, count, listed, quoted

_MOST_NAMES = 20


class Aim(NamedTuple):
    """Where an edit is to go. What is left out narrows nothing."""

    # A name, or `Chorus#2` for the second time that it is played.
    section: str | None = None
    # Among the headings of that name, from 1.
    occurrence: int | None = None
    # As after an `@`. They count within the section if there is one, and else in the song.
    bars: str | None = None
    words: str | None = None
    voice: str | None = None


class Missed(DescantError):
    """A refusal, with the arguments to send instead. None leaves one out."""

    def __init__(self, message: str, **instead: str | None) -> None:
        super().__init__(message)
        self.instead = instead


class Passage(NamedTuple):
    """Notes of one voice that follow one another."""

    notes: Sequence[SungNote]
    # If it is whole bars: by the number of each playing, its bars there, from 0.
    bars: Mapping[int, range] | None = None

    @property
    def voice(self) -> str:
        return self.notes[0].voice


def passages_at(song: SungSong, aim: Aim) -> list[Passage]:
    """Each passage that is aimed at, of which there is at least one. Raises Missed."""
    voices = _voices(song, aim.voice)
    passages = [each for voice in voices for each in _stretches(song, aim, voice) if each.notes]
    passages = passages or [each for voice in voices for each in _held_into(song, aim, voice)]
    if not passages:
        raise _silence(song, aim)
    return _with_words(song, aim, passages) if aim.words else passages


def copies_left_out(song: SungSong, aim: Aim, passages: Sequence[Passage]) -> list[str]:
    """The other names under which a named section is copied, and which are not aimed at."""
    if not aim.section or aim.words:
        return []
    aimed = {note.playing.section for passage in passages for note in passage.notes}
    names = {section.written.key for section in aimed}
    copies = {copy for section in aimed for copy in song.analysis.with_copies(section)}
    left = (at.written for at in song.analysis.sections if at in copies)
    return list(dict.fromkeys(at.name for at in left if at.key not in names))


def _voices(song: SungSong, name: str | None) -> list[str]:
    singing = [voice for voice, notes in song.notes.items() if notes]
    if not singing:
        raise DescantError(
            'the song has no notes yet. edit_song(action="lyrics", section, text) drafts a tune'
        )
    if not name:
        return singing
    if name_key(name) in singing:
        return [name_key(name)]
    names = [song.name_of(voice) for voice in singing]
    known = listed([quoted(each) for each in names[:_MOST_NAMES]])
    message = f"no voice {quoted(name)} sings in this song, which has {known}"
    raise Missed(message, voice=closest(name, names) or names[0])


def _silence(song: SungSong, aim: Aim) -> Missed:
    [voice, *_] = _voices(song, aim.voice)
    who = f"no note of {quoted(aim.voice)}" if aim.voice else "no note"
    first = song.notes[voice][0]
    return Missed(
        f"{who} starts there. The first is in {place_of(song, [first])}",
        section=label_of(song, first.playing) or None,
        occurrence=None,
        bars=None,
    )


def _stretches(song: SungSong, aim: Aim, voice: str) -> Iterator[Passage]:
    """What a voice sings in the section and the bars, whatever the words."""
    stated = _stated_bars(aim.bars)
    if not aim.section:
        yield _in_the_song(song, voice, stated, is_for_words=bool(aim.words))
        return
    playings = _playings_named(song, aim.section, aim.occurrence)
    longest = max(playings, key=lambda playing: playing.played.bars)
    if stated and (fault := _fault_in(stated, longest.section.bars, longest.played.bars)):
        raise _wrong_bars(stated, fault, longest)
    for playing in playings:
        notes, length = song.notes_in(playing.number).get(voice, []), playing.played.bars
        first, last = stated or BarRange(BarPlace(1), BarPlace(length))
        assert last
        start, end = first.start(playing.section.bars), last.end(playing.section.bars)
        inside = [
            note
            for note in notes
            if note.laid.onset < end and (first == BarPlace(1) or start <= note.laid.onset)
        ]
        is_whole = first.beat is None and last.beat is None
        bars = range(first.bar - 1, min(last.bar, length))
        yield Passage(inside, {playing.number: bars} if is_whole else None)


def _held_into(song: SungSong, aim: Aim, voice: str) -> Iterator[Passage]:
    """The notes that still sound as the bars start, such as the last of a song."""
    if not (stated := _stated_bars(aim.bars)):
        return
    starts = [stated.first.start(song.analysis.bars)]
    if aim.section:
        playings = _playings_named(song, aim.section, aim.occurrence)
        starts = [at.played.start + stated.first.start(at.section.bars) for at in playings]
    for note in song.notes[voice]:
        if any(note.beat < start < note.note.end for start in starts):
            yield Passage([note])


def _in_the_song(
    song: SungSong, voice: str, stated: BarRange | None, is_for_words: bool
) -> Passage:
    """Bars that count from the song's start. Among whole ones, a pickup goes with its section."""
    bars, length = song.analysis.bars, song.analysis.score.bar_count()
    if stated and (fault := _fault_in(stated, bars, length)):
        raise Missed(f"{fault} in the song", bars=f"{min(stated.first.bar or 1, length)}-{length}")
    first, last = stated or BarRange(BarPlace(1), BarPlace(length))
    assert last
    start, end, notes = first.start(bars), last.end(bars), song.notes[voice]
    heard = [note for note in notes if start <= note.beat < end]
    owned = [at for at in notes if start <= at.beat - min(at.laid.onset, ZERO) < end]
    if first.beat or last.beat or not owned:
        return Passage(heard)
    if is_for_words:
        return Passage([*heard, *owned])
    shares = {}
    for playing in dict.fromkeys(note.playing for note in owned):
        before, own = playing.played.first_bar, playing.played.bars
        shares[playing.number] = range(max(first.bar - 1 - before, 0), min(last.bar - before, own))
    return Passage(owned, shares)


def _stated_bars(text: str | None) -> BarRange | None:
    if not text:
        return None
    bare = re.sub(r"(?i)^\s*(@|bars?)\s*", "", plain(text).text).strip()
    written = "@" + re.sub(r"\s*(–|—|\.\.|to)\s*", "-", bare)
    if len(written) > 40 or not terminal("AT").fullmatch(written):
        raise Missed(
            f"{quoted(text)} is not one bar or one range, such as `3`, `5-8` or `2.4-6`",
            bars="-".join(re.findall(r"[0-9]{1,4}", text)[:2]) or "1-4",
        )
    first, last = bar_range(written)
    return BarRange(first, last or first)


def _fault_in(stated: BarRange, bars: Bars, length: int) -> str | None:
    first, last = stated
    assert last
    for place in (first, last):
        if not 1 <= place.bar <= length:
            return f"there is no bar {place.bar:,} among the {length:,}"
        if bars.at(place.start(bars)) != place.bar - 1:
            return f"there is no {place.in_words}"
    return "those bars end before they start" if last.end(bars) <= first.start(bars) else None


def _wrong_bars(stated: BarRange, fault: str, playing: Playing) -> Missed:
    before, length = playing.played.first_bar, playing.played.bars
    ends = sorted(place.bar for place in stated if place)
    # Bars that lie in the section as the song counts them were probably counted so.
    shift = before if before < ends[0] and length < ends[-1] <= before + length else 0
    first, last = (min(max(bar - shift, 1), length) for bar in ends)
    return Missed(
        f"{fault} in [{playing.played.name}]. With a `section`, bars count from its start",
        bars=f"{first}-{last}",
    )


def _playings_named(song: SungSong, name: str, occurrence: int | None) -> list[Playing]:
    analysis = song.analysis
    stem, time = name_and_time(analysis, name)
    if time is not None:
        named = sections_named(analysis, stem) or _called(song, stem)
        playings = [playing for playing in song.playings if playing.section in named]
        if not 1 <= time <= len(playings):
            message = f"{quoted(stem)} is played {count(len(playings), 'time')}"
            raise Missed(message, section=f"{stem}#{max(len(playings), 1)}")
        return [playings[time - 1]]
    named = sections_named(analysis, name)
    if occurrence is None:
        chosen = [*named, *_sung_again(song, name, named)] if named else _called(song, name)
    else:
        named = named or _called(song, name)
        chosen = named[occurrence - 1 : occurrence]
    playings = [playing for playing in song.playings if playing.section in chosen]
    if not chosen:
        times = sum(len(section.playings) for section in named)
        raise Missed(
            f"{quoted(name)} heads {count(len(named), 'section')}, which `occurrence` counts, and "
            f"is played {count(times, 'time')}",
            section=f"{name}#{min(occurrence or 1, times)}",
            occurrence=None,
        )
    if not playings:
        raise Missed(f"{quoted(name)} has no bars", section=None, occurrence=None)
    return playings


def _has_in_its_name(section: AnalysedSection, name: str) -> bool:
    word = re.escape(name_key(plain(name).text).strip("[]"))
    # `Pre-chorus` and `Post chorus` are no choruses.
    pattern = rf"(?<![a-z-])(?<!pre )(?<!post ){word}(?![a-z])(?<![0-9](?=[0-9]))"
    return bool(word and re.search(pattern, section.written.key))


def _called(song: SungSong, name: str) -> list[AnalysedSection]:
    """The sections that a name stands for if it heads none, as `Verse` does for `Verse 2`."""
    headed = song.analysis.sections[1:]
    if found := [section for section in headed if _has_in_its_name(section, name)]:
        return found
    names = list(dict.fromkeys(section.written.name for section in headed))
    known = f". The sections are {listed(list(map(quoted, names[:_MOST_NAMES])))}" if names else ""
    meant = closest(name, names) or next(iter(names), None)
    raise Missed(f"no section is named {quoted(name)}{known}", section=meant)


def _sung_again(
    song: SungSong, name: str, named: Sequence[AnalysedSection]
) -> list[AnalysedSection]:
    """The copies that have a section's name in theirs, and its words, such as `Last chorus`."""
    words = {
        playing.section: max(
            (letters_key("".join(words_of(at))) for at in song.notes_in(playing.number).values()),
            key=len,
            default="",
        )
        for playing in song.playings
    }
    return [
        copy
        for copy in song.analysis.with_copies(named[0])
        if _has_in_its_name(copy, name) and words.get(copy) == words.get(named[0])
    ]


def _with_words(song: SungSong, aim: Aim, stretches: Sequence[Passage]) -> list[Passage]:
    """The places where the words are sung, at least in part, within some stretches."""
    words = aim.words or ""
    if not letters_key(words):
        raise Missed(f"{quoted(words)} has no letters to look for", words=None)
    inside = {note.key for stretch in stretches for note in stretch.notes}
    anywhere = [place for notes in song.notes.values() for place in places_of(words, notes)]
    found = [place for place in anywhere if any(note.key in inside for note in place)]
    if found:
        return list(map(Passage, [at for at in found if is_spelled_as(words, at)] or found))
    if anywhere:
        first = anywhere[0]
        raise Missed(
            f"{quoted(words)} is not sung there. {quoted(song.name_of(first[0].voice))} sings it "
            f"in {place_of(song, first)}",
            section=label_of(song, first[0].playing) or None,
            occurrence=None,
            bars=None,
            voice=aim.voice and song.name_of(first[0].voice),
        )
    nearest = nearest_words(words, [stretch.notes for stretch in stretches])
    advice = f"The nearest is {quoted(nearest)}" if nearest else "Aim at its `bars`"
    raise Missed(f"{quoted(words)} is not sung in this song. {advice}", words=nearest)
