"""Lays a score out as a piano roll, wrapped into rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from descant.pictures.backdrop import CHORD_HEIGHT, SECTION_HEIGHT, Backdrop
from descant.pictures.lettering import drawable, shortened, text_width
from descant.pictures.notes import ShownNote, draw_notes, notes_between
from descant.pictures.palette import VOICE_INKS
from descant.pictures.rows import Frame, beats_in_a_row, rows_of
from descant.pictures.shapes import Box, CursorRow, Picture, Shape, Text
from descant.score.model import Score
from descant.score.spelling import key_at
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError
from descant.source.wording import count, minutes

MAX_BARS = 1_000
MAX_NOTES = 20_000
WIDTH = 1280

_GUTTER = 32
_ROW_GAP = 16
# Lanes above the notes, for bar numbers and lyrics, and below them.
_HEADROOM, _FOOTROOM = 4, 2
# Within this many semitones every row has the same pitches, so that their heights compare.
_SHARED_SPAN = 19
_PICKUP_NOTES = 3
_MOST_IN_LEGEND = 24


def _all_bars(score: Score) -> range:
    ends = [voice.notes[-1].end for voice in score.voices if voice.notes]
    end = max([ZERO, *ends, *(section.end for section in score.sections[-1:])])
    return range(max(score.bars().needed(end), 1))


def lay_out(
    score: Score,
    first: Fraction,
    last: Fraction,
    width: int = WIDTH,
    max_height: int | None = None,
    text: str = "",
) -> Picture:
    """Lay out the notes from beat `first` to the bar line after beat `last`.

    Rows past `max_height` are left out. `text` is the song's, for its own spelling of lyrics and
    chords. Raises DescantError if there is too much to draw.
    """
    bars, clock = score.bars(), score.clock()
    shown = range(bars.at(first), bars.needed(last))
    if max_height:
        shown = shown[:MAX_BARS]
    _refuse_past(len(shown), MAX_BARS, "bar")
    # A pickup joins the first row, which is that much longer than the others.
    has_pickup = first > bars.start(shown.start) and len(shown) > 1
    whole = shown[1:] if has_pickup else shown
    start = float(first if has_pickup else bars.start(shown.start))
    end = float(bars.start(shown.stop))
    sung = [
        each
        for number, voice in enumerate(score.voices)
        for each in notes_between(voice, number, start, end, text)
    ]
    if not max_height:
        _refuse_past(len(sung), MAX_NOTES, "note")

    margin = 28 if width >= 900 else 10
    left, room = margin + _GUTTER, width - 2 * margin - _GUTTER
    needs = [each.beat_width_needed for each in sung if each.label]
    row_beats = beats_in_a_row(bars, whole, room, needs)
    beat_width = room / (row_beats + float(bars.start(whole.start)) - start)
    named = [section.first_bar for section in score.sections if section.name]
    wrapped = rows_of(bars, whole, named, row_beats)
    wrapped[0] = range(shown.start, wrapped[0].stop)
    edges = [start, *(float(bars.start(row.stop)) for row in wrapped)]

    shapes, y = _heading(score, shown, sorted({each.voice for each in sung}), left, room, margin)
    backdrop, every_pitch = Backdrop(score, text), _pitches(sung)
    is_narrow = len(every_pitch) <= _SHARED_SPAN + _HEADROOM + _FOOTROOM + 1
    tempo_beats = [float(tempo.beat) for tempo in score.tempos]
    rows: list[CursorRow] = []
    drawn: set[int] = set()
    for index, notes in enumerate(_by_row(sung, edges)):
        top = y + (SECTION_HEIGHT if named else 0) + (CHORD_HEIGHT if score.chords else 0)
        is_shared = is_narrow and len(notes) > _PICKUP_NOTES
        pitches = every_pitch if is_shared else _pitches([each for _, each in notes])
        frame = Frame(
            wrapped[index], edges[index], edges[index + 1], beat_width, left, top, pitches
        )
        if rows and max_height and frame.bottom + margin > max_height:
            break
        drawn.update(number for number, _ in notes)
        _refuse_past(len(drawn), MAX_NOTES, "note")
        shapes += (*backdrop.sections(frame, y), *backdrop.chords(frame), *backdrop.grid(frame))
        marks = list(backdrop.marks(frame))
        shapes += (*marks, *draw_notes(frame, notes, marks))
        changes = slice(bisect_right(tempo_beats, frame.start), bisect_left(tempo_beats, frame.end))
        beats = (frame.start, *tempo_beats[changes], frame.end)
        stops = [(round(clock.seconds(beat), 3), round(frame.x(beat), 1)) for beat in beats]
        rows.append(CursorRow(top, frame.bottom, stops))
        y = frame.bottom + _ROW_GAP
    return Picture(
        drawable(score.title),
        width,
        round(y - _ROW_GAP + margin),
        shapes,
        rows,
        [each.note for each in sung],
        range(shown.start, wrapped[len(rows) - 1].stop),
        score.voices[0].language if score.voices else "english",
    )


def _refuse_past(amount: int, limit: int, noun: str) -> None:
    if amount > limit:
        raise DescantError(
            f"a picture holds {count(limit, noun)} at most, and this would have {amount:,}. "
            "Choose a section, or some bars"
        )


def _pitches(sung: Sequence[ShownNote]) -> range:
    """Give the lanes that some notes need, with room above and below."""
    pitches = [each.note.pitch for each in sung]
    return range(min(pitches) - _FOOTROOM, max(pitches) + _HEADROOM + 1) if pitches else range(0)


def _by_row(sung: Sequence[ShownNote], edges: Sequence[float]) -> list[list[tuple[int, ShownNote]]]:
    """List each row's notes, with their numbers. One that crosses a row's end is in both."""
    rows: list[list[tuple[int, ShownNote]]] = [[] for _ in edges[1:]]
    for number, each in enumerate(sung):
        first = max(bisect_right(edges, each.start) - 1, 0)
        for row in rows[first : max(bisect_left(edges, each.end - 1e-9), first + 1)]:
            row.append((number, each))
    return rows


def _heading(
    score: Score, shown: range, voices: Sequence[int], left: float, room: float, top: float
) -> tuple[list[Shape], float]:
    """Draw the title, the facts and the voices' colours, and give the y where the rows start."""
    shapes: list[Shape] = [
        Text(left, top + 20, shortened(score.title, room, 23, True), 23, "text", True)
    ]
    facts = shortened(_facts(score, shown), room, 12.5)
    y = top + 42
    shapes.append(Text(left, y, facts, 12.5, "quiet"))
    x = left + text_width(facts, 12.5) + 32
    for number in voices[:_MOST_IN_LEGEND]:
        name = shortened(score.voices[number].name, 180, 12.5)
        width = 22 + text_width(name, 12.5)
        if x + width > left + room:
            x, y = left, y + 20
        shapes.append(Box(x, y - 9.5, 17, 10, f"voice{number % VOICE_INKS}", 3))
        shapes.append(Text(x + 22, y, name, 12.5, "text"))
        x += width + 18
    return shapes, y + 18


def _facts(score: Score, shown: range) -> str:
    bars, clock = score.bars(), score.clock()
    start, end = bars.start(shown.start), bars.start(shown.stop)
    keys = [str(key)] if (key := key_at(score, start)) else []
    tempo = next((each for each in reversed(score.tempos) if each.beat <= start), score.tempos[0])
    is_whole = shown == _all_bars(score)
    extent = count(len(shown), "bar") if is_whole else f"bars {shown.start + 1}–{shown.stop}"
    length = minutes(clock.seconds(end) - clock.seconds(start))
    return " · ".join([*keys, f"{tempo.bpm:.4g} BPM", str(bars.meter(shown.start)), extent, length])
