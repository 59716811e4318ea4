"""Changes a parameter over whole bars, in lines such as `lead.tension@5-8: .3`.

A change by some amount is written as `lead.tension+@5-8: .3`, which adds to a project's drawing.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from descant.edit.aimed.aim import Passage
from descant.edit.aimed.asked import Change
from descant.edit.aimed.repeats import playing_by_playing
from descant.edit.aimed.sung import Playing, SungNote, SungSong
from descant.edit.lines import rewritten_lines
from descant.language.parse import syntax
from descant.language.parse.bar_ranges import bar_range
from descant.language.parse.nodes import stated_bar, voice_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.notate.values import exact_number, short_float
from descant.score.model import Point
from descant.score.parameters import ADDED, parameter_of
from descant.score.sung_curves import curve_between
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError
from descant.source.grouping import rows_while
from descant.source.text import Edit

_DECIMALS = 3
_CLOSE = 0.004
# A section's curve, as the points of each bar from its start to its end.
_ByBar = list[list[Point]]


def with_curves(song: SungSong, passages: Sequence[Passage], change: Change) -> SungSong:
    """Change a curve in some passages of whole bars. Raises DescantError if other notes change."""
    added = change.name + ADDED
    if change.kind == "add":
        return _with_curve(song, passages, change._replace(name=added))
    return _with_curve(_with_curve(song, passages, change), passages, Change(added, "remove"))


def _with_curve(song: SungSong, passages: Sequence[Passage], change: Change) -> SungSong:
    name = change.name
    aimed = {
        (at.voice, number): bars for at in passages for number, bars in (at.bars or {}).items()
    }
    wanted: dict[tuple[str, int], _ByBar] = {}
    for voice in dict.fromkeys(passage.voice for passage in passages):
        for playing in song.playings:
            notes = song.notes_in(playing.number).get(voice, ())
            is_drawn = (voice, name) in playing.section.curves
            if not notes or (
                not is_drawn and all(note.takes_expression_of(aimed) for note in notes)
            ):
                continue
            curve = wanted[voice, playing.number] = _by_bar(playing.section, voice, name)
            for bar in aimed.get((voice, playing.number), ()):
                curve[bar] = [Point(beat, _changed(value, change)) for beat, value in curve[bar]]
    result = playing_by_playing(song, partial(_edits, name, wanted))

    meant = {note.key for passage in passages for note in passage.notes}
    for note in song.every_note():
        old, new = (curve_at(each, note, name) for each in (song, result))
        goal = _changed(old, change) if note.key in meant else old
        # A slope whose end is held within the parameter's range moves less along its way.
        low, high = sorted((old, goal)) if _meets_a_limit(note, name, wanted) else (goal, goal)
        may_follow = note.key not in meant and note.takes_expression_of(aimed)
        if not (low - _CLOSE <= new <= high + _CLOSE or may_follow):
            raise DescantError("the curve would not fall on just those notes")
    return result


def curve_at(song: SungSong, note: SungNote, name: str) -> float:
    """A written curve's value as a note starts."""
    curve, beat = song.voices[note.voice].curves.get(name), note.note.onset
    return curve_between(curve, beat, beat)[0].value if curve else parameter_of(name).default


def _meets_a_limit(note: SungNote, name: str, wanted: dict[tuple[str, int], _ByBar]) -> bool:
    limits = parameter_of(name).low, parameter_of(name).high
    curve = wanted.get((note.voice, note.playing.number), ())
    return any(point.value in limits for bar in curve for point in bar)


def _changed(value: float, change: Change) -> float:
    parameter = parameter_of(change.name)
    if change.kind == "add":
        return min(max(value + change.value, parameter.low), parameter.high)
    return float(change.value if change.kind == "set" else parameter.default)


def _by_bar(section: AnalysedSection, voice: str, name: str) -> _ByBar:
    strokes, found = section.curves.get((voice, name), ()), []
    for bar in range(section.length):
        start, end = section.bars.start(bar), section.bars.start(bar + 1)
        over = (at for at in reversed(strokes) if at[0].beat < end and start < at[-1].beat)
        stroke = next(over, [Point(start, parameter_of(name).default)])
        found.append(curve_between(stroke, start if bar else min(stroke[0].beat, ZERO), end))
    return found


def _edits(
    name: str, wanted: dict[tuple[str, int], _ByBar], song: SungSong, playing: Playing
) -> list[Edit]:
    return [
        edit
        for voice in song.voices
        if (curve := wanted.get((voice, playing.number)))
        for edit in _redrawn(song, playing.section, voice, name, curve)
    ]


def _redrawn(
    song: SungSong, section: AnalysedSection, voice: str, name: str, curve: _ByBar
) -> list[Edit]:
    """Lay lines over the bars that differ, or else write the section's whole curve anew."""
    now = _by_bar(section, voice, name)
    bars = [bar for bar, points in enumerate(curve) if not _is_same(points, now[bar])]
    if not bars:
        return []
    own = [line for line in section.written.lines_of(syntax.Curve) if _draws(line, voice, name)]
    is_copied = section.source is not None and (voice, name) in section.source.curves
    outdated: list[Line] = []
    if len(bars) == len(curve) or any(_has_a_range_in(line, bars) for line in own):
        default = [Point(ZERO, parameter_of(name).default)]
        outdated = own
        bars = [at for at, points in enumerate(curve) if is_copied or not _is_same(points, default)]
    rows = []
    for row in rows_while(bars, lambda row, bar: _runs_on(curve, row[-1], bar)):
        at = "" if len(row) == len(curve) else f"@{row[0] + 1}-{row[-1] + 1}"
        points = [curve[row[0]][0], *(point for bar in row for point in curve[bar][1:])]
        rows.append(f"{song.name_of(voice)}.{name}{at}: {' '.join(_items(points))}")
    return rewritten_lines(song.analysis, section, outdated, rows)


def _draws(line: Line, voice: str, name: str) -> bool:
    assert isinstance(line.statement, syntax.Curve)
    return voice_key(line) == voice and line.statement.parameter.text[1:].lower() == name.lower()


def _has_a_range_in(line: Line, bars: Sequence[int]) -> bool:
    if (at := stated_bar(line)) is None:
        return False
    first, last = bar_range(at.text)
    return any(first.bar <= bar + 1 and (not last or bar < last.bar) for bar in bars)


def _runs_on(curve: _ByBar, before: int, bar: int) -> bool:
    return bar == before + 1 and abs(curve[before][-1].value - curve[bar][0].value) < _CLOSE


def _is_same(one: Sequence[Point], other: Sequence[Point]) -> bool:
    return all(
        abs(curve_between(second, beat, beat)[0].value - value) < _CLOSE
        for first, second in ((one, other), (other, one))
        for beat, value in first
    )


def _items(points: Sequence[Point]) -> Iterator[str]:
    """Write points, less those that lie on a straight line, or that only hold the last value."""
    corners = [points[0]]
    for point, following in pairwise(points[1:]):
        on_the_line = curve_between([corners[-1], following], point.beat, point.beat)[0]
        has_pickup = point.beat == 0 and points[0].beat < 0
        if has_pickup or abs(on_the_line.value - point.value) > 1e-9:
            corners.append(point)
    if abs(points[-1].value - corners[-1].value) > 1e-9:
        corners.append(points[-1])
    if corners[0].beat < 0:
        early = [point for point in corners if point.beat < 0]
        downbeat = curve_between(corners, ZERO, ZERO)[0]
        corners = [downbeat, *(point for point in corners if point.beat > 0)]
        yield from ["...", *map(_item, early, [*(at.beat for at in early[1:]), ZERO]), "|"]
    yield from map(_item, corners, [*(point.beat for point in corners[1:]), None])


def _item(point: Point, until: Fraction | None) -> str:
    value = short_float(round(point.value, _DECIMALS))
    return value if until is None else f"{value}:{exact_number(until - point.beat)}"
