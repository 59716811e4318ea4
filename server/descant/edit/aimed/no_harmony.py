"""Takes a harmony out of some passages, and leaves it everywhere else."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from descant.edit.aimed.aim import Aim, Missed, Passage, passages_at
from descant.edit.aimed.expression import left_out_notice
from descant.edit.aimed.harmony import laid_in, onsets_in, ranges_over, rests_over, widened
from descant.edit.aimed.places import described, label_of
from descant.edit.aimed.repeats import playing_by_playing
from descant.edit.aimed.sung import Playing, SungSong
from descant.edit.harmony_voices import below_the_music, others_are_same
from descant.edit.lines import remove
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.reached_notes import notes_followed
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.text import Edit
from descant.source.wording import quoted

_REMOVAL = re.compile(
    r"(?i)\s*(none|off|no|remove|delete|clear|without|stop|silent)( the)?( harmon(y|ies))?\W*"
)


def is_a_removal(text: str) -> bool:
    return bool(_REMOVAL.fullmatch(text))


def without_harmony(song: SungSong, aim: Aim) -> tuple[SungSong, list[str]]:
    """Silence the aim's voice, or else every voice, where it follows. Raises DescantError."""
    aimed = passages_at(song, aim)
    following = ([note for note in passage.notes if note.model] for passage in aimed)
    passages = [widened(song, Passage(notes)) for notes in following if notes]
    if not passages:
        raise _none_there(song, aim)
    result = song
    for voice, own in grouped(passages, lambda passage: passage.voice).items():
        kept = {playing.number: onsets_in(playing, voice) for playing in song.playings}
        for note in (note for passage in own for note in passage.notes):
            kept[note.playing.number].discard((note.written or note.laid).onset)
        lines = {at.number: _followings(at, voice) for at in song.playings}
        before, name = result, song.name_of(voice)
        result = playing_by_playing(before, partial(_edits, name, kept, lines))
        is_right = all(onsets_in(at, voice) == kept[at.number] for at in result.playings)
        if not (is_right and others_are_same(name, before.analysis.score, result.analysis.score)):
            raise DescantError(f"{quoted(name)} can't be silenced there with no other change")
        result = _without_a_silent(result, voice)
    places = described(song, (passage.notes for passage in passages))
    return result, [f"The harmony is taken out: {places}.", *left_out_notice(song, aim, passages)]


def _none_there(song: SungSong, aim: Aim) -> DescantError:
    message = "no voice has a `harmonize` or `follow` line there"
    if first := next((note for note in song.every_note() if note.model), None):
        return Missed(
            f"{message}. The first is in {described(song, [[first]])}",
            section=label_of(song, first.playing) or None,
            occurrence=None,
            bars=None,
            words=None,
            voice=aim.voice and song.name_of(first.voice),
        )
    return DescantError(
        f"{message}. To take out a voice that has written notes, `replace` its lines with "
        'text="", or send the section without them to `replace_section`'
    )


class _Following(NamedTuple):
    """One `harmonize` or `follow` line in a playing."""

    line: Line
    model: str
    onsets: set[Fraction]
    # Its voice's `lyrics:` lines for it.
    words: Sequence[Line]


def _followings(playing: Playing, voice: str) -> list[_Following]:
    if not (part := playing.section.parts.get(voice)):
        return []
    return [
        _Following(
            window.line,
            name_key(window.follow.model.text),
            {note.onset for note in notes_followed(playing.section, window.line)},
            window.words or part.own_words,
        )
        for window in {each.line: each for each in part.windows}.values()
    ]


def _body(line: Line) -> str:
    return line.typed_between(line.body.start, line.body.end)


def _rows(
    name: str, playing: Playing, following: _Following, onsets: set[Fraction]
) -> list[tuple[str, str]]:
    """The labels and bodies of lines that follow in the same way, on just some notes."""
    tune = laid_in(playing, following.model)
    is_whole = onsets == {note.onset for note in tune}
    ranges = [""] if is_whole else map(str, ranges_over(tune, onsets, playing.section.bars))
    return [(name + each, _body(following.line)) for each in ranges]


def _edits(
    name: str,
    kept: Mapping[int, set[Fraction]],
    had: Mapping[int, list[_Following]],
    song: SungSong,
    playing: Playing,
) -> list[Edit]:
    """Shorten a voice's lines, rest where it copies them, and give a copy what it has lost."""
    analysis, section, voice = song.analysis, playing.section, name_key(name)
    wanted, sung = kept[playing.number], onsets_in(playing, voice)
    if wanted == sung:
        return []
    copied = (
        onsets_in(playing._replace(section=section.source, time=1), voice) if section.source else ()
    )
    if not wanted:
        rest = [below_the_music(analysis, section, (name, "r"))] if copied else []
        return [*rest, *(remove(analysis, line) for line in _lines_of(section.body, voice))]
    rows, outdated, unasked = [], [], sung - wanted
    for following in _followings(playing, voice):
        if following.line in section.body and following.onsets & unasked:
            rows += _rows(name, playing, following, following.onsets & wanted)
            outdated.append(following.line)
            unasked -= set() if copied else following.onsets
    for following in had[playing.number]:
        if lost := following.onsets & wanted - sung:
            rows += _rows(name, playing, following, lost)
            rows += [(f"{name} lyrics", _body(line)) for line in following.words]
    rows[:0] = rests_over(name, laid_in(playing, voice), unasked, section.bars)
    added = [below_the_music(analysis, section, *rows)] if rows else []
    return [*added, *(remove(analysis, line) for line in outdated)]


def _lines_of(lines: Sequence[Line], voice: str) -> list[Line]:
    """A voice's lines, but for its declaration."""
    own = (line for line in lines if voice_key(line) == voice)
    return [line for line in own if not isinstance(line.statement, syntax.VoiceDeclaration)]


def _without_a_silent(song: SungSong, voice: str) -> SungSong:
    """Take out all that is left of a voice with no notes, which would still be a track."""
    if song.notes.get(voice):
        return song
    left = [line for line in song.analysis.lines if voice_key(line) == voice]
    with suppress(DescantError):
        result = song.edited(remove(song.analysis, line) for line in left)
        if others_are_same(voice, song.analysis.score, result.analysis.score):
            return result
    return song
