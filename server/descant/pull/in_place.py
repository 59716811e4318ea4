"""Edits to the notes that a section writes itself, and to the phrases that it uses."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from descant.language.parse import syntax
from descant.language.parse.nodes import stated_bar
from descant.language.parse.syntax import Line, SoundKind
from descant.pull.layout import Layout
from descant.pull.notation import (
    head_of,
    items_text,
    pickup_start,
    without_bar_lines,
)
from descant.pull.slots import OwnRun, Place, Slot, own_runs
from descant.pull.tones import Tone, during, rhythm, struck
from descant.pull.views import View
from descant.score.model import NO_WORDS
from descant.score.time import Fraction
from descant.source.text import Edit


def edits_in_place(layout: Layout, views: Sequence[View]) -> list[Edit]:
    """A phrase is edited if all its uses agree. Otherwise it is left, and so are they."""
    edits: list[Edit] = []
    phrases: dict[Line, list[list[Edit]]] = {}
    for view in views:
        if not view.is_wrong and not any(map(_may_use_phrases, view.own_lines)):
            continue
        # Lines whose notes take words from elsewhere, so that new ones should too.
        unattached = {
            tone.laid.line
            for tone in view.current
            if tone.laid and (tone.laid in layout.bound or not tone.word)
        }
        for run in own_runs(view):
            for place, wanted in _Editor(layout, view, run, unattached).edits().items():
                if place.uses:
                    phrases.setdefault(place.line, []).append(wanted)
                else:
                    edits += wanted
    for first, *others in phrases.values():
        if all(wanted == first for wanted in others):
            edits += first
    return list(dict.fromkeys(edits))


def _may_use_phrases(line: Line) -> bool:
    return "$" in line.plain.text


def _holds_a_phrase(item: syntax.Item | None) -> bool:
    return isinstance(item, syntax.Group) and any(
        isinstance(inner, syntax.PhraseUse) or _holds_a_phrase(inner) for inner in item.items
    )


class _Editor:
    """For one run of lines."""

    def __init__(self, layout: Layout, view: View, run: OwnRun, unattached: set[Line]) -> None:
        self._layout = layout
        self._view = view
        self._run = run
        self._slots = list(run.slots)
        self._unattached = unattached

    def edits(self) -> dict[Place, list[Edit]]:
        edits: dict[Place, list[Edit]] = {slot.place: [] for slot in self._slots}
        if not self._view.is_wrong:
            return edits
        if self._run.has_pickup:
            self._fit_pickup(edits)
        for (place, is_mark), found in groupby(
            self._slots, lambda slot: (slot.place, slot.is_mark)
        ):
            if not is_mark:
                edits[place] += self._between_marks(list(found))
        return edits

    def _fit_pickup(self, edits: dict[Place, list[Edit]]) -> None:
        view, slots = self._view, self._slots
        dots = slots[0]
        line, column = dots.place.line, dots.columns[1]
        downbeat = view.playing.start
        if view.goal and view.goal[0].onset < dots.start:
            slots.insert(
                1, Slot(dots.place, None, (column, column), pickup_start(view), dots.start)
            )
        elif struck(view.current, dots.start, downbeat) and not struck(
            view.goal, dots.start, downbeat
        ):
            # Under `@1`, a pickup of rests is what silences a copied one.
            bar_line = next(at for at, slot in enumerate(slots) if at and slot.is_mark)
            ours = [slot for slot in slots[: bar_line + 2] if slot.place.line is line]
            if len(ours) == bar_line + 2 and not dots.place.uses and stated_bar(line) is None:
                edits[dots.place].append(
                    Edit(line.between(dots.columns[0], ours[-1].columns[0]), "")
                )
                del slots[: bar_line + 1]

    def _between_marks(self, slots: Sequence[Slot]) -> Iterator[Edit]:
        tokens = [self._token_edits(slot) for slot in slots]
        stale = [edits is None for edits in tokens]
        for at in range(1, len(slots)):
            stale[at] = stale[at] or (stale[at - 1] and self._runs_across(slots[at]))
        for at in reversed(range(1, len(slots))):
            stale[at - 1] = stale[at - 1] or (stale[at] and self._runs_across(slots[at]))
        for is_stale, found in groupby(range(len(slots)), stale.__getitem__):
            numbers = list(found)
            if not is_stale:
                yield from (edit for number in numbers for edit in tokens[number] or ())
            # To write out a group would cut it off from a phrase that it uses.
            elif not any(_holds_a_phrase(slots[number].item) for number in numbers):
                yield self._rewritten(slots[numbers[0]], slots[numbers[-1]])

    def _runs_across(self, slot: Slot) -> bool:
        """Whether it reads better written together with the slot before."""
        bars, time = self._view.playing.bars, slot.start
        local = time - self._view.playing.start
        in_bar = local - bars.start(bars.at(local))
        if not in_bar:
            return False
        near = during(self._view.goal, time - 1, time + 1)
        return bool(in_bar % self._view.section.reading.unit) or not any(
            time in tone[:2] for tone in near
        )

    def _token_edits(self, slot: Slot) -> list[Edit] | None:
        """None if new pitches and syllables are not enough."""
        view, span = self._view, (slot.start, slot.end)
        if not view.may_differ(*span):
            return []
        if rhythm(view.current, *span) != rhythm(view.goal, *span):
            return None
        edits = []
        for now, goal in zip(struck(view.current, *span), struck(view.goal, *span), strict=True):
            if now.pitch == goal.pitch and now.token == goal.token:
                continue
            assert now.laid
            line, note = self._layout.analysis.written_notes[now.laid.span.start]
            wanted = list(self._note_edits(line, note, now, goal))
            is_ours = line is slot.place.line and slot.item is not None
            if wanted and (
                not is_ours or (note.sound.kind is SoundKind.RAP and now.pitch != goal.pitch)
            ):
                return None
            edits += wanted
        return edits

    def _note_edits(
        self, line: Line, note: syntax.NoteItem, now: Tone, goal: Tone
    ) -> Iterator[Edit]:
        if now.pitch != goal.pitch:
            old = line.plain.text[note.start : note.end].partition(":")[0]
            head = str(head_of(goal._replace(kind=note.sound.kind), self._view.playing))
            # In lower case, `b3` would be a degree.
            head = head.lower() if old[0] in "acdefg" and head[0] != "B" else head
            yield Edit(line.between(note.start, note.start + len(old)), head)
        if now.token != goal.token and now.laid not in self._layout.bound:
            text = goal.word.text if goal.word else NO_WORDS
            if note.syllable:
                yield Edit(line.span(note.syllable), text)
            else:
                yield Edit.insert(line.span(note).end, f"={text}")

    def _items(self, place: Place, start: Fraction, end: Fraction) -> str:
        attach_all = place.voice_line not in self._unattached
        text = items_text(self._view, start, end, attach_all).removesuffix(" |")
        return without_bar_lines(text) if end <= self._view.playing.start else text

    def _rewritten(self, first: Slot, last: Slot) -> Edit:
        line, start, end = first.place.line, first.columns[0], last.columns[1]
        text = self._items(first.place, first.start, last.end)
        before, after = line.plain.text[start - 1 : start], line.plain.text[end : end + 1]
        text = " " * (first.item is None or before == ")") + text + " " * (after not in " |")
        return Edit(line.between(start, end), text)
