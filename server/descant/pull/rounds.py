"""Edits the lines that write the notes, in rounds, until they give the notes asked for.

Each round reads the text afresh and mends what is still wrong. Notes come before words, and a
source before its copies and followers, so that a change made alike in all is written once.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from descant.pull.in_place import edits_in_place
from descant.pull.layout import Layout
from descant.pull.lyric_lines import lyric_edits
from descant.pull.patches import patch_edits
from descant.pull.tones import Tone
from descant.pull.views import View, views_of

_MOST_ROUNDS = 24


class Mended(NamedTuple):
    layout: Layout
    # They show what is still wrong.
    views: Sequence[View]


def mended(before: Layout, goals: Mapping[str, Sequence[Tone]]) -> Mended:
    """Stops when there is nothing more that it can do."""
    layout = before
    for _ in range(_MOST_ROUNDS):
        views = views_of(layout, goals, before)
        after = _after_one_round(layout, [view for view in views if view.playing.time == 1], before)
        if after is layout:
            return Mended(layout, views)
        layout = after
    return Mended(layout, views_of(layout, goals, before))


def _after_one_round(layout: Layout, views: Sequence[View], before: Layout) -> Layout:
    if layout is before and not any(view.is_wrong for view in views):
        return layout
    if (after := layout.edited(edits_in_place(layout, views))) is not layout:
        return after
    if any(view.has_wrong_notes for view in views):
        return layout.edited(patch_edits(layout, views, words=False))
    if (after := layout.edited(lyric_edits(layout, views, before))) is not layout:
        return after
    return layout.edited(patch_edits(layout, views, words=True))
