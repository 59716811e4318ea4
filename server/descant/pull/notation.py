"""A stretch of the wanted notes as items of a line, in the manner of the song."""

from collections.abc import Collection

from descant.language.parse.parser import parse_line
from descant.language.parse.syntax import Mark, SoundKind
from descant.notate.bars import WrittenNote, write_span
from descant.pull.layout import Layout, Playing
from descant.pull.tones import Tone, during
from descant.pull.views import View
from descant.score.pitch import Key, Pitch, signs
from descant.score.spelling import on_fifths
from descant.score.time import Fraction
from descant.source.text import Edit, Span

BARS_TO_A_LINE = 4
_MOST_OCTAVE_MARKS = 6


class _Head(Pitch):
    """A pitch that is written as a degree or an `x`."""

    text: str

    def __str__(self) -> str:
        return self.text


def head_of(tone: Tone, playing: Playing) -> Pitch:
    key = playing.section.reading.key
    midi = tone.pitch - playing.section.transposition
    old = tone.laid and tone.laid.pitch
    pitch = on_fifths(midi, key)
    if old and (midi - old.midi) % 12 == 0 and len(old.name) <= 3:
        pitch = Pitch(old.step + 7 * (midi - old.midi) // 12, midi)
    head = _Head(*pitch)
    if tone.kind is SoundKind.RAP and midi == key.tonic.midi:
        head.text = "x"
    else:
        head.text = (tone.kind is SoundKind.DEGREE and _degree(pitch, key)) or str(pitch)
    return head


def _degree(pitch: Pitch, key: Key) -> str | None:
    octaves, steps = divmod(pitch.step - key.tonic.step, 7)
    alter = pitch.midi - key.at_step(pitch.step).midi
    if abs(alter) > 1 or abs(octaves) > _MOST_OCTAVE_MARKS:
        return None
    return signs(alter) + str(steps + 1) + "'" * octaves + "," * -octaves


def flats_as_sharps(layout: Layout, spans: Collection[Span]) -> list[Edit]:
    """On a line that has gained a letter pitch, `b3` is taken for a slip, and `#2` is not."""
    keys = {playing.start: playing.section.reading.key for playing in layout.playings}
    flats = {span.start: span for span in spans}
    edits = []
    for tone in (tone for tones in layout.tones.values() for tone in tones):
        if tone.laid and tone.laid.pitch and (span := flats.pop(tone.laid.span.start, None)):
            step, midi = tone.laid.pitch
            sharp = _degree(Pitch(step - 1, midi), keys[tone.home])
            edits.append(Edit(span, sharp or str(tone.laid.pitch)))
    return edits


def items_text(view: View, start: Fraction, end: Fraction, attach_all: bool) -> str:
    """With a `|` at each bar line, the last included."""
    playing, unit = view.playing, view.section.reading.unit
    notes = []
    for tone in during(view.goal, start, end):
        head, options = head_of(tone, playing), tone.options
        if str(head) == "x" and options.rap:
            options = options._replace(rap=None)
        syllable = tone.word.text if tone.word and (attach_all or tone.attached) else None
        onset = tone.onset - playing.start - tone.held
        notes.append(WrittenNote(onset, tone.end - playing.start, head, syllable, options))
    start, end = start - playing.start, end - playing.start
    return write_span(notes, playing.bars, start, end, unit=unit)


def pickup_start(view: View) -> Fraction:
    """The pulse on or before the first wanted note, and at the latest the one before bar 1."""
    playing, unit = view.playing, view.section.reading.unit
    first = view.goal[0].onset - playing.start if view.goal else 0
    onset = Fraction(first) if first < 0 else -unit
    return playing.start + onset - (onset - playing.bars.start(playing.bars.at(onset))) % unit


def pickup_text(view: View, attach_all: bool) -> str:
    items = items_text(view, pickup_start(view), view.playing.start, attach_all)
    return f"... {without_bar_lines(items)} |"


def without_bar_lines(items: str) -> str:
    """For items from `items_text` that lie in a pickup, where a `|` would end it."""
    line = parse_line(f"lead: {items}").statement
    marks = [item for item in getattr(line, "items", ()) if isinstance(item, Mark)]
    for mark in reversed(marks):
        column = mark.start - len("lead: ")
        items = items[: column - 1] + items[column + 1 :]
    return items
