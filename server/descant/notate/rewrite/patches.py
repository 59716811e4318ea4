"""New `voice@bar:` lines, for bars that a section copies, derives or leaves silent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from descant.language.parse import syntax
from descant.language.parse.plain import name_key
from descant.language.unfold.scope import start_of
from descant.notate.rewrite.layout import Layout
from descant.notate.rewrite.lines import above, aligned, below, last_line, removed
from descant.notate.rewrite.notation import items_text, pickup_text
from descant.notate.rewrite.slots import OwnRun, own_runs
from descant.notate.rewrite.tones import during, struck
from descant.notate.rewrite.views import View
from descant.notate.typed import joined
from descant.score.time import Fraction
from descant.source.text import Edit

_BARS_TO_A_LINE = 4
# A patch makes `harmonize` choose afresh around it. After so many, the voice is written out.
_MOST_ATTEMPTS = 4

Row = tuple[str, str]


class Patcher:
    def __init__(self, before: Layout) -> None:
        self._users_lines = {line.typed for line in before.lines}
        self._attempts: Counter[tuple[str, Fraction]] = Counter()

    def edits(self, layout: Layout, views: Sequence[View], words: bool) -> list[Edit]:
        """A part waits until what it copies or follows is right, as that may be all it needs."""
        wrong = {
            (view.section.written, view.voice): view
            for view in views
            if (view.is_wrong if words else view.has_wrong_notes)
        }
        edits = []
        for (written, voice), view in wrong.items():
            windows = view.part.windows if view.part else ()
            upstream = [(layer, voice) for layer in view.section.layers if layer is not written]
            upstream += [(written, name_key(window.follow.model.text)) for window in windows]
            if not any(part in wrong for part in upstream):
                attempt = voice, view.playing.start
                patch = _Patch(layout, view, words, self._users_lines)
                found = patch.edits(every_bar=self._attempts[attempt] >= _MOST_ATTEMPTS)
                self._attempts[attempt] += bool(found)
                edits += found
        return edits


class _Patch:
    def __init__(self, layout: Layout, view: View, words: bool, users_lines: set[str]) -> None:
        self._users_lines = users_lines
        self._layout = layout
        self._view = view
        self._words = words
        declared = layout.outline.voices.get(view.voice)
        self._name = declared.voice.name if declared else view.voice
        self._length = view.section.scope.bars.needed(view.extent[1] - view.playing.start)
        self._last_line = last_line(layout, view.section.written)

    def edits(self, every_bar: bool) -> list[Edit]:
        view, runs = self._view, own_runs(self._view)
        bars = self._wrong_bars({bar for run in runs for bar in run.bars}, every_bar)
        earliest, downbeat = view.extent[0], view.playing.start
        pickup = not any(run.has_pickup for run in runs) and earliest < downbeat
        pickup = pickup and view.differs(earliest, downbeat, self._words)
        if not bars and not pickup:
            return []
        if view.part and not runs and (view.part.own_words or not (view.goal or view.own_lines)):
            return self._whole_part()

        edits = []
        if pickup and view.own_lines:
            edits.append(self._pickup_before_own_lines(0 in runs[0].bars if runs else False))
            pickup = False
        is_new = view.part is None and any(tone.word and not tone.attached for tone in view.goal)
        # Patches from earlier rounds are written again, so that all are joined and in order.
        for earlier in filter(self._is_ours, runs if bars and not edits else ()):
            lines = {slot.place.voice_line for slot in earlier.slots}
            edits += [removed(self._layout, line) for line in lines]
            bars = sorted({*bars, *earlier.bars})
        rows: list[Row] = []
        if pickup and 0 not in bars:
            rows.append((f"{self._name}@1", pickup_text(view, attach_all=True)))
        for _, found in groupby(enumerate(bars), lambda pair: pair[1] - pair[0]):
            run = [bar for _, bar in found]
            label = f"{self._name}@{run[0] + 1}" if view.part or run[0] else self._name
            rows += self._rows(label, run, pickup and not run[0], not is_new, is_new)
        return edits + ([self._at_the_end(rows)] if rows else [])

    def _is_ours(self, run: OwnRun) -> bool:
        lines = {slot.place.voice_line for slot in run.slots}
        tones = [tone for tone in self._view.current if tone.draft and tone.draft.line in lines]
        return (
            not run.has_pickup
            and any(map(start_of, lines))
            and not any(tone.draft in self._layout.bound for tone in tones)
            and not any(line.typed in self._users_lines or line.parsed.comment for line in lines)
        )

    def _wrong_bars(self, own: set[int], every_bar: bool) -> list[int]:
        view, bar_line = self._view, self._view.playing.bar_line
        bars: list[int] = []
        for bar in range(self._length):
            start, end = bar_line(bar), bar_line(bar + 1)
            # A patch drops the whole of a note that starts in it.
            is_held = any(tone.onset < start for tone in during(view.goal, start, end))
            goes_on = is_held and bars[-1:] == [bar - 1]
            if bar not in own and (every_bar or goes_on or view.differs(start, end, self._words)):
                bars.append(bar)
        return bars

    def _rows(
        self, label: str, bars: Sequence[int], pickup: bool, attach_all: bool, lyrics: bool
    ) -> Iterator[Row]:
        view = self._view
        for at in range(0, len(bars), _BARS_TO_A_LINE):
            shown = bars[at : at + _BARS_TO_A_LINE]
            start, end = view.playing.bar_line(shown[0]), view.playing.bar_line(shown[-1] + 1)
            text = items_text(view, start, end, attach_all)
            if pickup and not at:
                text, start = f"{pickup_text(view, attach_all)} {text}", view.extent[0]
            yield self._name if at else label, text
            sung = [tone for tone in struck(view.goal, start, end) if not tone.attached]
            if lyrics and sung:
                yield f"{self._name} lyrics", joined([tone.word for tone in sung if tone.word])

    def _at_the_end(self, rows: Sequence[Row]) -> Edit:
        return below(self._layout, self._last_line, aligned(rows, self._last_line))

    def _pickup_before_own_lines(self, run_from_bar_one: bool) -> Edit:
        """Only a voice's first line may have one."""
        view, first = self._view, self._view.own_lines[0]
        if isinstance(first.statement, syntax.Notes) and run_from_bar_one:
            bound = self._layout.bound
            has_lyrics = any(t.draft in bound and t.draft.line is first for t in view.current)
            return Edit.insert(first.body_span.start, f"{pickup_text(view, not has_lyrics)} ")
        row = f"{self._name}@1", pickup_text(view, attach_all=True)
        return above(self._layout, first, aligned([row], first))

    def _whole_part(self) -> list[Edit]:
        """For silence, and for a follower with its own words, which can't be patched."""
        view, layout = self._view, self._layout
        assert view.part
        lyrics = [line for line in view.part.own_words if line in view.section.written.lines]
        pickup = bool(view.goal) and view.goal[0].onset < view.playing.start
        rows = list(self._rows(self._name, range(self._length), pickup, not lyrics, False))
        follows = [line for line in view.own_lines if start_of(line) is None][:1]
        if follows and all(follows[0].offset < line.offset for line in lyrics):
            text = layout.index.newline.join(aligned(rows, follows[0])).lstrip()
            others = [removed(layout, line) for line in view.own_lines if line is not follows[0]]
            return [Edit(follows[0].whole_span, text), *others]
        edits = [removed(layout, line) for line in view.own_lines]
        if lyrics:
            return [*edits, above(layout, lyrics[0], aligned(rows, lyrics[0]))]
        return [*edits, self._at_the_end(rows)]
