"""New lines of notes, for bars in which none of a section's written notes is left."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from descant.edit.lines import aligned, insert_after, insert_before, last_statement
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.notate.typed import joined
from descant.pull.layout import Layout
from descant.pull.notation import BARS_TO_A_LINE, items_text, pickup_text
from descant.pull.slots import own_runs
from descant.pull.tones import during, struck
from descant.pull.views import View
from descant.score.time import Fraction
from descant.source.text import Edit

Row = tuple[str, str]


def patch_edits(layout: Layout, views: Sequence[View], words: bool) -> list[Edit]:
    """A part waits for the lines of what it copies or follows, as those may be all it needs."""
    wrong = [view for view in views if (view.is_wrong if words else view.has_wrong_notes)]
    due = {
        (view.section.written, view.voice): _Patch(layout, view, words).edits() for view in wrong
    }
    edits = []
    for view in wrong:
        written = view.section.written
        windows = view.part.windows if view.part else ()
        upstream = [(layer, view.voice) for layer in view.section.layers if layer is not written]
        upstream += [(written, name_key(window.follow.model.text)) for window in windows]
        if not any(map(due.get, upstream)):
            edits += due[written, view.voice]
    return edits


class _Patch:
    def __init__(self, layout: Layout, view: View, words: bool) -> None:
        self._layout = layout
        self._view = view
        self._words = words
        declared = layout.outline.voices.get(view.voice)
        self._name = declared.voice.name if declared else view.voice

    def edits(self) -> list[Edit]:
        view, runs = self._view, own_runs(self._view)
        bars = self._wrong_bars({bar for run in runs for bar in run.bars})
        earliest, downbeat = view.extent[0], view.playing.start
        may_lack_pickup = earliest < downbeat and not any(run.has_pickup for run in runs)
        if not (may_lack_pickup and view.differs(earliest, downbeat, self._words)):
            return self._new_lines(bars, pickup=False)
        # Only a voice's first line may have a pickup.
        first = view.own_lines[0] if view.own_lines else None
        if first and isinstance(first.statement, syntax.Notes) and 0 in runs[0].bars:
            return [self._pickup_on(first), *self._new_lines(bars, pickup=False)]
        is_new = self._is_new(earliest, downbeat)
        if first and is_new:
            line = insert_before(
                self._layout.analysis, first, *aligned([self._pickup_row()], first)
            )
            return [line, *self._new_lines(bars, pickup=False)]
        return self._new_lines(bars, pickup=is_new)

    def _new_lines(self, bars: Sequence[int], pickup: bool) -> list[Edit]:
        view = self._view
        has_lyrics = view.part is None and any(
            tone.word and not tone.attached for tone in view.goal
        )
        rows = [self._pickup_row()] if pickup and 0 not in bars else []
        for _, found in groupby(enumerate(bars), lambda pair: pair[1] - pair[0]):
            run = [bar for _, bar in found]
            label = f"{self._name}@{run[0] + 1}" if view.part or run[0] else self._name
            rows += self._rows(label, run, pickup and not run[0], has_lyrics)
        last = last_statement(view.section)
        return [insert_after(self._layout.analysis, last, *aligned(rows, last))] if rows else []

    def _pickup_row(self) -> Row:
        return f"{self._name}@1", pickup_text(self._view, attach_all=True)

    def _is_new(self, start: Fraction, end: Fraction) -> bool:
        """Whether a line for this stretch is asked for, and would restate no note of the text."""
        goal = self._view.goal
        is_asked_for = any(tone.changed for tone in during(goal, start, end))
        return is_asked_for and all(tone.is_added for tone in struck(goal, start, end))

    def _wrong_bars(self, own: set[int]) -> list[int]:
        view, bar_line = self._view, self._view.playing.bar_line
        bars: list[int] = []
        for bar in range(view.playing.bars.needed(view.extent[1] - view.playing.start)):
            start, end = bar_line(bar), bar_line(bar + 1)
            if bar in own or not self._is_new(start, end):
                continue
            # A patch drops the whole of a note that starts in it.
            is_held = any(tone.onset < start for tone in during(view.goal, start, end))
            if (is_held and bars[-1:] == [bar - 1]) or view.differs(start, end, self._words):
                bars.append(bar)
        return bars

    def _rows(self, label: str, bars: Sequence[int], pickup: bool, lyrics: bool) -> Iterator[Row]:
        view, attach_all = self._view, not lyrics
        for at in range(0, len(bars), BARS_TO_A_LINE):
            shown = bars[at : at + BARS_TO_A_LINE]
            start, end = view.playing.bar_line(shown[0]), view.playing.bar_line(shown[-1] + 1)
            text = items_text(view, start, end, attach_all)
            if pickup and not at:
                text, start = f"{pickup_text(view, attach_all)} {text}", view.extent[0]
            yield self._name if at else label, text
            sung = [tone for tone in struck(view.goal, start, end) if not tone.attached]
            if lyrics and sung:
                yield f"{self._name} lyrics", joined([tone.word for tone in sung if tone.word])

    def _pickup_on(self, first: Line) -> Edit:
        view, bound = self._view, self._layout.bound
        has_lyrics = any(tone.laid in bound and tone.laid.line is first for tone in view.current)
        return Edit.insert(first.body_span.start, f"{pickup_text(view, not has_lyrics)} ")
