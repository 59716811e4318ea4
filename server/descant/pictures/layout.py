"""Lays a score out as a piano roll, wrapped into rows."""

from collections.abc import Sequence
from operator import attrgetter

from descant.pictures import wrapping
from descant.pictures.lettering import drawable, shortened, text_width
from descant.pictures.notes import reach_of
from descant.pictures.palette import VOICE_INKS
from descant.pictures.passage import Passage
from descant.pictures.shapes import Box, CursorRow, Frame, Picture, Shape, Text
from descant.score.model import Score
from descant.score.spelling import key_at
from descant.score.time import Fraction, index_at
from descant.source.diagnostics import DescantError
from descant.source.wording import count, minutes

MAX_BARS = 1_000
MAX_NOTES = 20_000
WIDTH = 1280
ROW_GAP = 16

# Lanes above the notes, for bar numbers and lyrics, and below them.
_HEADROOM, _FOOTROOM = 4, 2
# Within this many semitones every row has the same pitches, so that their heights compare.
_SHARED_SPAN = 19
_PICKUP_NOTES = 3
_MOST_IN_LEGEND = 24
_NARROWEST_BEAT = 30


def lay_out(
    score: Score,
    start: Fraction,
    end: Fraction,
    width: int = WIDTH,
    max_height: int | None = None,
    text: str = "",
) -> Picture:
    """Lay out the notes from beat `start` to the bar line after beat `end`.

    Rows past `max_height` are left out. `text` is the song's, for its own spelling of lyrics and
    chords. Raises DescantError if there is too much to draw.
    """
    passage = passage_of(score, start, end, text, may_be_cut=bool(max_height))
    margin, left, room = wrapping.margins(width)
    frames = frames_of(passage, width)
    shown = range(frames[0][0].bars.start, frames[-1][0].bars.stop)
    voices = sorted({each.voice for each in passage.shown})
    shapes, y = _heading(score, shown, voices, left, room, margin)
    rows: list[CursorRow] = []
    drawn: set[int] = set()
    for frame, numbers in frames:
        row = passage.row(frame, numbers, y)
        _, bottom = row.lanes.draw(row.frame)
        if rows and max_height and bottom + margin > max_height:
            shown = range(shown.start, frame.bars.start)
            break
        drawn.update(numbers)
        _refuse_past(len(drawn), MAX_NOTES, "note")
        own, cursor_row = row.draw(numbers)
        shapes += own
        rows.append(cursor_row)
        y = bottom + ROW_GAP
    notes = [passage.note(number) for number in range(len(passage.shown))]
    title, height = drawable(score.title), round(y - ROW_GAP + margin)
    return Picture(title, width, height, shapes, rows, notes, shown, passage.language)


def passage_of(
    score: Score, start: Fraction, end: Fraction, text: str, *, may_be_cut: bool = False
) -> Passage:
    """The beats asked for, widened to whole bars but for a pickup. Raises DescantError."""
    bars = score.bars()
    shown = range(bars.at(start), bars.needed(end))
    if may_be_cut:
        shown = shown[:MAX_BARS]
    _refuse_past(len(shown), MAX_BARS, "bar")
    first_beat = start if len(shown) > 1 else bars.start(shown.start)
    passage = Passage(score, shown, float(first_beat), text)
    if not may_be_cut:
        _refuse_past(len(passage.shown), MAX_NOTES, "note")
    return passage


def frames_of(passage: Passage, width: int) -> list[tuple[Frame, list[int]]]:
    """Wrap a passage for reading. Each row's frame comes with the numbers of its notes."""
    _, left, room = wrapping.margins(width)
    # A pickup joins the first row, which is that much longer than the others.
    first = passage.bars[0]
    whole = passage.bars[1:] if passage.start > first.start else passage.bars
    usual = wrapping.usual_length(whole)
    fits = wrapping.bars_that_fit(usual, room, wrapping.beat_width(passage.shown, _NARROWEST_BEAT))
    # A short piece spreads out, but one bar does not fill a page.
    fits = min(fits, max(len(whole), 2))
    row_beats = max(fits * usual, *(bar.end - bar.start for bar in whole))
    beat_width = room / (row_beats + whole[0].start - passage.start)
    lines = wrapping.lines_of(whole, passage.named_bars, row_beats)
    lines[0] = lines[0].opened_by(first, passage.start)

    every = _pitches(reach_of(passage.shown))
    is_narrow = len(every) <= _SHARED_SPAN + _HEADROOM + _FOOTROOM + 1
    frames = []
    for line, numbers in zip(lines, passage.numbers_by_row(wrapping.edges(lines)), strict=True):
        is_shared = is_narrow and len(numbers) > _PICKUP_NOTES
        pitches = every if is_shared else _pitches(reach_of([passage.shown[n] for n in numbers]))
        frames.append((Frame(*line, beat_width, left, 0, pitches), numbers))
    return frames


def _refuse_past(amount: int, limit: int, noun: str) -> None:
    if amount > limit:
        raise DescantError(
            f"a picture holds {count(limit, noun)} at most, and this would have {amount:,}. "
            "Choose a section, or some bars"
        )


def _pitches(reach: range) -> range:
    """Give the lanes that some notes need, with room above and below."""
    return range(reach.start - _FOOTROOM, reach.stop + _HEADROOM) if reach else reach


def _heading(
    score: Score, shown: range, voices: Sequence[int], left: float, room: float, top: float
) -> tuple[list[Shape], float]:
    """Draw the title, the facts and the voices' colours, and give the y where the rows start."""
    title = shortened(score.title, room, 23, True)
    facts = shortened(_facts(score, shown), room, 12.5)
    y = top + 42
    shapes: list[Shape] = [Text(left, top + 20, title, 23, "text", True)]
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
    tempo = score.stated_tempos[index_at(score.stated_tempos, start, attrgetter("beat"))]
    is_whole = shown == range(max(bars.needed(score.end_of_sound), 1))
    extent = count(len(shown), "bar") if is_whole else f"bars {shown.start + 1}–{shown.stop}"
    length = minutes(clock.seconds(end) - clock.seconds(start))
    return " · ".join([*keys, f"{tempo.bpm:.4g} BPM", str(bars.meter(shown.start)), extent, length])
