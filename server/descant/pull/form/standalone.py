"""The lines that a copy needs once its source is gone, comes later, or is cut in another way."""

from collections.abc import Iterator, Sequence

from descant.language.parse import syntax
from descant.language.parse.nodes import stated_bar
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.pull.form.bar_map import BarMap
from descant.pull.form.pieces import Piece
from descant.pull.layout import Layout
from descant.pull.notation import BARS_TO_A_LINE, items_text, pickup_text
from descant.pull.views import View
from descant.score.time import ZERO

SUNG_LINES = (syntax.Notes, syntax.Follow, syntax.Lyrics)


def flattened(section: AnalysedSection) -> list[Line]:
    """Its own lines and those that it copies, as far as one can simply replace another."""
    if len(section.layers) == 1:
        return section.layers[0].lines
    sung: list[Line] = []
    for layer in section.layers:
        sung = _laid_over(
            sung, [line for line in layer.lines if isinstance(line.statement, SUNG_LINES)]
        )
    others = section.chord_and_curve_lines
    chords = [line for line in others if isinstance(line.statement, syntax.Chords)]
    return [*chords, *sung, *others[len(chords) :]]


def _voice_of(line: Line) -> str | None:
    """None for words."""
    return (
        name_key(line.statement.voice.text)
        if isinstance(line.statement, syntax.Notes | syntax.Follow)
        else None
    )


def _laid_over(copied: Sequence[Line], own: Sequence[Line]) -> list[Line]:
    replaced = {_voice_of(line) for line in own if stated_bar(line) is None} - {None}
    tunes = [line for line in copied if _voice_of(line) and _voice_of(line) not in replaced]
    old_words = [line for line in copied if not _voice_of(line)]
    first_tune = next((at for at, line in enumerate(own) if _voice_of(line)), len(own))
    new_words, rest = own[:first_tune], own[first_tune:]
    if not any(isinstance(line.statement, syntax.Notes) for line in tunes):
        return [*tunes, *own]
    if new_words and len(new_words) != len(old_words):
        return [*tunes, *own]
    instead = dict(zip(old_words, new_words, strict=False))
    return [*(instead.get(line, line) for line in copied if _voice_of(line) not in replaced), *rest]


def written_out(layout: Layout, piece: Piece, bar_map: BarMap) -> Iterator[tuple[str, str]]:
    """Labels and bodies that state each voice's notes afresh, with their syllables attached."""
    playing, bars = piece.playings[0], bar_map.new_bars
    as_cut = playing._replace(start=ZERO, end=bars.start(piece.length), bars=bars)
    for voice, part in playing.section.parts.items():
        name = layout.outline.voices[voice].voice.name
        window = part.windows[0] if len(part.windows) == 1 else None
        if window and not (part.notes or part.own_words or window.start or window.end):
            yield name, window.line.typed_between(*window.line.body)
            continue
        tones = bar_map.tones(layout.by_home.get((voice, playing.start), ()), playing, ZERO)
        view = View(as_cut, voice, (), tones)
        for first in range(0, piece.length, BARS_TO_A_LINE):
            start, end = bars.start(first), bars.start(min(first + BARS_TO_A_LINE, piece.length))
            body = items_text(view, start, end, attach_all=True)
            if not first and tones and tones[0].onset < 0:
                body = f"{pickup_text(view, attach_all=True)} {body}"
            yield name, body
