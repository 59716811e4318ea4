"""Compares a rearranged text with the old one, piece by piece, and carries the exceptions over."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.pull.form.bar_map import BarMap, chart_in
from descant.pull.form.pieces import Piece
from descant.pull.layout import Layout, Playing
from descant.pull.sung import Change, sound_alike, sung_tones
from descant.pull.tones import Tone, grouped_by_home
from descant.score.time import Fraction


class Move(NamedTuple):
    """One playing of the new text, and where it comes from."""

    # Its number among the pieces.
    piece: int
    new: Playing
    # Both None for new, empty bars.
    old: Playing | None
    bar_map: BarMap | None


def moves_of(pieces: Sequence[Piece], layout: Layout) -> list[Move] | None:
    """None if the text does not even play as many sections as it should."""
    origins: list[tuple[int, Playing | None, BarMap | None]] = []
    for number, piece in enumerate(pieces):
        bar_map = BarMap(piece) if piece.playings else None
        origins += [(number, old, bar_map) for old in piece.playings or (None,)]
    if len(origins) != len(layout.playings):
        return None
    pairs = zip(origins, layout.playings, strict=True)
    return [Move(number, new, old, bar_map) for (number, old, bar_map), new in pairs]


def is_faithful(move: Move, before: Layout, after: Layout) -> bool:
    """Whether it has the notes, words and chords that it had.

    A harmony may choose other pitches in its new place, and a tie may no longer reach a note.
    """
    _, new, old, bar_map = move
    if old is None or bar_map is None:
        return True
    if (
        chart_in(new.section) != bar_map.chart()
        or new.section.transposition != old.section.transposition
    ):
        return False
    for voice in {*old.section.parts, *new.section.parts}:
        expected = bar_map.tones(before.by_home.get((voice, old.start), ()), old, new.start)
        found = after.by_home.get((voice, new.start), ())
        is_chosen = voice in new.section.parts and bool(new.section.parts[voice].windows)
        if list(_essence(expected, is_chosen)) != list(_essence(found, is_chosen)):
            return False
    return True


def _essence(tones: Sequence[Tone], without_pitch: bool) -> Iterator[object]:
    for tone in tones:
        pitch = None if without_pitch else tone.pitch
        yield tone.onset, pitch, tone.options, tone.token, tone.is_miscounted


def changes_carried_over(
    moves: Sequence[Move], before: Layout, after: Layout
) -> dict[str, list[Change]]:
    """Each written note of a faithful text with what is to be sung for it, by voice."""
    sung = grouped_by_home(sung_tones(before))
    changes: dict[str, list[Change]] = {voice: [] for voice in before.tones}
    for move in moves:
        for voice, found in changes.items():
            if move.old:
                found += _carried_over(
                    move, voice, before, after, sung.get((voice, move.old.start), ())
                )
    end = after.playings[-1].end
    return {voice: _without_overlaps(found, end) for voice, found in changes.items()}


def _carried_over(
    move: Move, voice: str, before: Layout, after: Layout, sung: Sequence[Tone]
) -> list[Change]:
    _, new, old, bar_map = move
    assert old
    assert bar_map
    written = before.by_home.get((voice, old.start), ())
    left = [tone for tone in written if bar_map.is_kept(tone.onset - old.start)]
    as_sung = {tone.number: tone for tone in sung}
    moved = {tone.number: tone for tone in bar_map.tones(sung, old, new.start)}
    changes = []
    for was, now in zip(left, after.by_home.get((voice, new.start), ()), strict=True):
        tone = moved.pop(was.number, None)
        if sound_alike(was, as_sung.get(was.number)):
            tone = now
        elif tone and tone.pitch == was.pitch:
            tone = tone._replace(pitch=now.pitch)
        changes.append(Change(now, tone))
    changes += [Change(None, tone) for tone in moved.values()]
    return sorted(changes, key=lambda change: change.tone.onset)


def _without_overlaps(changes: Sequence[Change], song_end: Fraction) -> list[Change]:
    """A pickup gives way to the section that now comes before it, and a held note to the next."""
    found = list(changes)
    sung = [(at, change.sung) for at, change in enumerate(changes) if change.sung]
    last: tuple[int, Tone] | None = None
    for at, tone in sorted(sung, key=lambda pair: (pair[1].home, pair[1].onset)):
        overlaps = last is not None and tone.onset < last[1].end
        if tone.onset < 0 or (overlaps and tone.onset < tone.home):
            found[at] = found[at]._replace(sung=None)
            continue
        if last and overlaps:
            found[last[0]] = found[last[0]]._replace(sung=last[1]._replace(end=tone.onset))
        tone = tone._replace(end=min(tone.end, song_end))
        found[at], last = found[at]._replace(sung=tone), (at, tone)
    return [change for change in found if change.written or change.sung]
