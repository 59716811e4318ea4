"""Takes a harmony out of some passages, and leaves it everywhere else."""

import re
from collections.abc import Mapping
from functools import partial

from descant.edit.aimed.aim import Aim, Missed, Passage, passages_at
from descant.edit.aimed.expression import left_out_notice
from descant.edit.aimed.harmony import laid_in, onsets_in, rests_over, widened
from descant.edit.aimed.places import described, label_of
from descant.edit.aimed.repeats import playing_by_playing
from descant.edit.aimed.sung import Playing, SungSong
from descant.edit.harmony_voices import below_the_music, others_are_same
from descant.edit.lines import remove
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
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
        lines = {at.number: _lines_of(at, voice) for at in song.playings}
        before, name = result, song.name_of(voice)
        result = playing_by_playing(before, partial(_edits, name, kept, lines))
        is_right = all(onsets_in(at, voice) == kept[at.number] for at in result.playings)
        if not (is_right and others_are_same(name, before.analysis.score, result.analysis.score)):
            raise DescantError(f"{quoted(name)} can't be silenced there with no other change")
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


def _lines_of(playing: Playing, voice: str) -> list[str]:
    """The statements with which a voice follows in a playing, and those of its own words."""
    part = playing.section.parts.get(voice)
    lines: list[Line] = []
    for window in part.windows if part else ():
        lines += [window.line, *window.words]
    lines += part.own_words if part else ()
    return [at.typed_between(at.extent.start, at.extent.end) for at in dict.fromkeys(lines)]


def _edits(
    name: str,
    kept: Mapping[int, set[Fraction]],
    lines: Mapping[int, list[str]],
    song: SungSong,
    playing: Playing,
) -> list[Edit]:
    """Take out a voice's lines or lay rests over them, and give a copy those that it has lost."""
    analysis, section, voice = song.analysis, playing.section, name_key(name)
    wanted, sung = kept[playing.number], onsets_in(playing, voice)
    if wanted == sung:
        return []
    if wanted - sung:
        rows = [row.partition(":") for row in lines[playing.number]]
        return [below_the_music(analysis, section, *((at[0], at[2].strip()) for at in rows))]
    if wanted:
        rests = rests_over(name, laid_in(playing, voice), sung - wanted, section.bars)
        return [below_the_music(analysis, section, *rests)]
    kinds = syntax.Notes | syntax.Follow | syntax.Lyrics | syntax.Except | syntax.Curve
    own = [at for at in section.body if voice_key(at) == voice and isinstance(at.statement, kinds)]
    source = section.source
    is_copied = bool(source and source.sung_parts(1).notes.get(voice))
    rest = [below_the_music(analysis, section, (name, "r"))] if is_copied else []
    return [*rest, *(remove(analysis, line) for line in own)]
