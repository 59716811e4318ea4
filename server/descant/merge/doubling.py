"""Gives a new harmony or double the exact timing of the voice that it sings with."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from descant.merge.fate import Fate


class Models:
    """The text's notes by their written times."""

    def __init__(self, fates: Sequence[Fate]) -> None:
        self._by_time: dict[tuple[int, int], list[Fate]] = defaultdict(list)
        for fate in fates:
            if fate.written and fate.target:
                self._by_time[fate.written.onset, fate.written.end].append(fate)

    def _partners(self, fate: Fate) -> list[Fate]:
        assert fate.written
        found = self._by_time.get((fate.written.onset, fate.written.end), ())
        return [other for other in found if other.part != fate.part]

    def has_partner(self, fate: Fate) -> bool:
        """Whether another voice has a note at just its time."""
        return bool(self._partners(fate))

    def are_followed(self, fates: Sequence[Fate]) -> bool:
        """Whether most of some new notes sing with notes that the project has already."""
        followed = sum(any(other.held for other in self._partners(fate)) for fate in fates)
        return 2 * followed > len(fates)

    def lend_timing(self, fresh: Sequence[Fate]) -> None:
        """To those new notes, in their voices' order, that have no tuning from elsewhere."""
        numbered = enumerate(fate for fate in fresh if not fate.donor)
        for _, found in groupby(numbered, lambda at: (at[1].part, (at[1].index or 0) - at[0])):
            row = [(fate, self._model_of(fate)) for _, fate in found]
            is_harmony = 2 * sum(model is not None for _, model in row) > len(row)
            for fate, model in row:
                timed, note = model and model.target, fate.target
                if timed and note and (is_harmony or timed.lyric == note.lyric):
                    fate.target = note._replace(onset=timed.onset, end=timed.end)

    def _model_of(self, fate: Fate) -> Fate | None:
        """One with the same word, if there is a choice. A new rhythm there is not mere timing."""
        models = [
            other
            for other in self._partners(fate)
            if other.held or other.donor
            if other.target and other.written
            if not other.is_theirs or other.target.is_timed_like(other.anchor or other.written)
        ]
        word = fate.written.lyric if fate.written else None
        return min(
            models,
            key=lambda other: (other.written and other.written.lyric != word, other.part),
            default=None,
        )
