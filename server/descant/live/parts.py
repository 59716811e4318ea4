"""Chooses the part of a song that a request asks to hear."""

from typing import NamedTuple

from descant.actions.preview.excerpt import Excerpt, Preview, excerpt_of, preview_of, select
from descant.actions.requests import MixOptions
from descant.ide.timeline import beat_at
from descant.live.params import Params, beat_in, texts_in
from descant.live.song import LiveSong
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError


class Part(NamedTuple):
    preview: Preview
    excerpt: Excerpt
    options: MixOptions
    is_looped: bool


def part_of(song: LiveSong, wanted: Params) -> Part:
    """The whole song, unless something narrows it. Raises DescantError.

    `position` is from a place in the text, `section` the section that holds a place, and `beat`
    from a beat. `until` is the beat at which a loop ends. `solo` names voices to hear alone.
    """
    checked = song.now()
    preview, analysis = preview_of(checked), checked.analysis
    until, solo = beat_in(wanted, "until"), texts_in(wanted, "solo")
    _, end, voices = select(preview.score, voices=solo)
    if (place := wanted.get("section")) is not None:
        playings = analysis.section_at(song.offset_of(place)).playings
        if not playings:
            raise DescantError("there is nothing to play in this section")
        start, end, _ = excerpt_of(preview.score, playings[0])
    elif (place := wanted.get("position")) is not None:
        start = beat_at(analysis, song.offset_of(place))
    else:
        start = beat_in(wanted, "beat") or ZERO
    if start >= preview.score.end_of_sound:
        raise DescantError("that is past the end of the song, so there is nothing to play")
    if until is not None and until <= start:
        raise DescantError("a loop must end after it starts")
    excerpt = Excerpt(start, until or end, voices)
    return Part(preview, excerpt, MixOptions(band=not solo), is_looped=until is not None)
