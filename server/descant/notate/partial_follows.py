"""Writes a voice that mostly doubles another, or runs parallel to it, as `follow` over ranges."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple

from descant.language.parse.bar_ranges import BarPlace, BarRange
from descant.language.parse.vocabulary import INTERVALS
from descant.notate.copies import SectionMusic, followed_pitch, interval_name
from descant.notate.differences import Patch, goes_on, notes_in, paired, starting_in
from descant.notate.line_breaks import spelled
from descant.notate.near_copies import with_their_words
from descant.notate.overlays import Overlay, comparable, is_nameable
from descant.notate.rows import TextRow, music
from descant.notate.voices import TextNote
from descant.score.pitch import Key
from descant.score.time import Bars, Fraction

_FEWEST_IN_A_LINE = 4
_FEWEST_FOLLOWED = 6
# A line needs so many notes for each of its exceptions.
_NOTES_FOR_AN_EXCEPTION = 7
# The share of a voice's notes that must follow.
_LEAST_FOLLOWED = 0.4
_MODELS_TRIED = 4


class _Window(NamedTuple):
    """Some beats in which a voice follows, from its first note's start to its last one's end."""

    model: str
    steps: int
    span: Patch
    notes: int
    exceptions: Sequence[TextRow]


def following_rows(
    section: SectionMusic,
    name: str,
    models: Sequence[str],
    bars: Bars,
    *,
    label: str,
    may_except: bool,
) -> list[TextRow] | None:
    """A voice's lines, each following a model or written out. None if too little follows.

    `label` is that of the words under the lines that are written out.
    """
    passage = section.passages[name]
    onsets = {note.onset for note in passage.own}
    shared = Counter(
        {
            model: sum(note.onset in onsets for note in section.passages[model].own)
            for model in models
            if _sings_alike(section, name, model)
        }
    )
    least = max(_LEAST_FOLLOWED * len(passage.own), _FEWEST_FOLLOWED)
    if sum(shared.values()) < least or passage.held_rests:
        return None
    tunes = {model: comparable(section, model) for model, _ in shared.most_common(_MODELS_TRIED)}
    overlay = Overlay(section, name, bars)
    pieces = list(_merged(_pieces(overlay, tunes, section.key, may_except=may_except), tunes))
    if sum(piece.notes for piece in pieces if isinstance(piece, _Window)) < least:
        return None
    return _rows(overlay, pieces, tunes, label)


def _sings_alike(section: SectionMusic, name: str, model: str) -> bool:
    ours, theirs = section.passages[name].voice, section.passages[model].voice
    alike = ours.language == theirs.language and ours.is_rap == theirs.is_rap
    return alike and ours.has_words == theirs.has_words and not section.passages[model].held_rests


def _pieces(
    overlay: Overlay, tunes: Mapping[str, Sequence[TextNote]], key: Key, *, may_except: bool
) -> Iterator[_Window | Patch]:
    """For each line of the lyric, the best window, or else a patch."""
    tied, before = overlay.passage.tied, None
    for line in overlay.lines:
        notes = overlay.notes[line.start + tied if line.start else 0 : line.stop + tied]
        found = (_window(overlay, notes, model, tune, key) for model, tune in tunes.items())
        windows = [window for window in found if window and (may_except or not window.exceptions)]

        def cost(window: _Window, before: _Window | None = before) -> tuple[int, bool]:
            return len(window.exceptions), before is None or window[:2] != before[:2]

        before = min(windows, key=cost, default=None)
        yield before or Patch(notes[0].onset, notes[-1].end)


def _window(
    overlay: Overlay, notes: Sequence[TextNote], model: str, tune: Sequence[TextNote], key: Key
) -> _Window | None:
    """Some notes as a window on a model, if few of them need exceptions."""
    start = notes[0].onset
    # No range starts inside a pickup, and one takes whole words.
    if start < overlay.downbeat:
        start = min(start, tune[0].onset)
    taken = starting_in(tune, Patch(start, notes[-1].end))
    stop = next((n for n in range(taken.stop, len(tune)) if not goes_on(tune[n])), len(tune))
    given = tune[taken.start : stop]
    intervals = Counter(
        spelled(new, key).step - spelled(old, key).step
        for old, new in paired(given, notes)
        if old and new and new.pitch
    )
    if len(notes) < _FEWEST_IN_A_LINE or not intervals or goes_on(given[0]):
        return None
    [(steps, times)] = intervals.most_common(1)
    if (
        abs(steps) >= len(INTERVALS)
        or 4 * times < 3 * len(notes)
        or not is_nameable(notes[0].onset)
    ):
        return None
    moved = [
        note._replace(pitch=note.pitch and followed_pitch(spelled(note, key), steps, key))
        for note in given
    ]
    exceptions = overlay.exceptions(moved, notes)
    if exceptions is None or len(exceptions) * _NOTES_FOR_AN_EXCEPTION > len(notes):
        return None
    return _Window(model, steps, Patch(start, notes[-1].end), len(notes), exceptions)


def _merged(
    pieces: Iterator[_Window | Patch], tunes: Mapping[str, Sequence[TextNote]]
) -> Iterator[_Window | Patch]:
    """Join neighbouring patches, and windows that have none of their model's notes between them."""
    for _, found in groupby(pieces, type):
        joined, *later = found
        for piece in later:
            if isinstance(joined, _Window) and isinstance(piece, _Window):
                between = notes_in(tunes[piece.model], Patch(joined.span.end, piece.span.start))
                if joined[:2] == piece[:2] and not between:
                    joined = piece._replace(
                        span=Patch(joined.span.start, piece.span.end),
                        notes=joined.notes + piece.notes,
                        exceptions=[*joined.exceptions, *piece.exceptions],
                    )
                    continue
            elif isinstance(joined, Patch) and isinstance(piece, Patch):
                joined = Patch(joined.start, piece.end)
                continue
            yield joined
            joined = piece
        yield joined


def _rows(
    overlay: Overlay,
    pieces: Sequence[_Window | Patch],
    tunes: Mapping[str, Sequence[TextNote]],
    label: str,
) -> list[TextRow] | None:
    spans = [piece.span if isinstance(piece, _Window) else piece for piece in pieces]
    rows: list[TextRow] = []
    exceptions: list[TextRow] = []
    free_from = min(overlay.downbeat, spans[0].start)
    for piece, following in zip(
        pieces, [*(span.start for span in spans[1:]), overlay.end], strict=True
    ):
        room = Patch(free_from, following)
        if isinstance(piece, Patch):
            patch = _in_whole_bars(overlay, piece, room)
            # A range that ends on a beat is easier to read than one that ends with its note.
            on_the_beat = overlay.downbeat + ceil(patch.end - overlay.downbeat)
            if overlay.own_bars.place(patch.end - overlay.downbeat) and on_the_beat <= following:
                patch = patch._replace(end=on_the_beat)
            if (lines := overlay.patch_lines(patch)) is None:
                return None
            rows += with_their_words(overlay, lines, label)
            free_from = patch.end
            continue
        stated, free_from = _range_of(overlay, piece.span, tunes[piece.model], room)
        rows.append(
            music(f"{overlay.name}{stated}", f"follow {piece.model} {interval_name(piece.steps)}")
        )
        exceptions += piece.exceptions
    return rows + exceptions


def _in_whole_bars(overlay: Overlay, span: Patch, room: Patch) -> Patch:
    """Some beats, widened to the bar lines on either side where there is room."""
    bars, downbeat = overlay.own_bars, overlay.downbeat
    start = downbeat + bars.start(bars.at(span.start - downbeat))
    end = downbeat + bars.start(bars.needed(span.end - downbeat))
    is_free = start >= max(room.start, downbeat)
    return Patch(
        start if is_free else span.start, end if end <= room.end else max(span.end, downbeat)
    )


def _range_of(
    overlay: Overlay, span: Patch, tune: Sequence[TextNote], room: Patch
) -> tuple[str, Fraction]:
    """The plainest range that takes just the model's words in some beats, and where it ends."""
    bars, downbeat = overlay.own_bars, overlay.downbeat
    taken = starting_in(tune, span)
    after = next((n for n in range(taken.stop, len(tune)) if not goes_on(tune[n])), len(tune))
    if not taken.start and after == len(tune) and room == (min(downbeat, span.start), overlay.end):
        return "", overlay.end
    earliest = max(room.start, tune[taken.start - 1].end) if taken.start else room.start
    latest = min(room.end, tune[after].onset) if after < len(tune) else room.end
    last_word = next(note.onset for note in reversed(notes_in(tune, span)) if not goes_on(note))
    start, end = _in_whole_bars(overlay, span, Patch(earliest, latest))
    first = BarPlace(1) if start < downbeat else overlay.place_of(start)
    if start == downbeat and taken.start:
        first = BarPlace(1, 1)
    if bars.place(end - downbeat):
        on_the_beat = downbeat + floor(min(span.end + Fraction(3, 4), latest) - downbeat)
        end = on_the_beat if on_the_beat > last_word else min(end, latest)
    return str(BarRange(first, BarPlace.until(end - downbeat, bars))), end
