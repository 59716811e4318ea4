"""Edits the lines of notes that a section has, and adds lines for the bars that have none."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from descant.edit.lines import aligned, insert_after, insert_before, last_statement
from descant.language.option_values import note_options
from descant.language.parse import syntax
from descant.language.parse.bar_ranges import bar_range
from descant.language.parse.nodes import (
    flattened,
    full_end,
    is_pickup,
    pitch_end,
    pitch_start,
    runs_of,
    stated_bar,
)
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line, SoundKind
from descant.language.timing import TimedItem
from descant.notate.typed import joined
from descant.pull.layout import WorkingNote, WorkingPlaying, during, struck
from descant.pull.note_text import BARS_TO_A_LINE, SilentMark, head_of, without_bar_lines
from descant.pull.part_diffs import PartDiff, rhythm
from descant.score.model import NO_WORDS
from descant.score.sums import plus
from descant.score.time import Fraction
from descant.source.diagnostics import Report
from descant.source.text import Edit

# Exceptions for so many notes say less than new lines do.
_FEW_NOTES = 3


class LineUse(NamedTuple):
    """A line as it is read at one place: a voice's own, or a phrase's at one of its uses."""

    line: Line
    voice_line: Line
    # From the one on the voice's line inwards.
    uses: tuple[syntax.PhraseUse, ...] = ()


class ItemSlot(NamedTuple):
    """One item of a line, and when it sounds in the project."""

    place: LineUse
    # A mark lasts no time. None is room for more notes, and takes no columns.
    item: syntax.NoteItem | syntax.Group | syntax.Mark | None
    columns: tuple[int, int]
    start: Fraction
    end: Fraction

    @property
    def is_mark(self) -> bool:
        return isinstance(self.item, syntax.Mark)


class OwnRun(NamedTuple):
    """Lines of one voice that run on from one another, with their phrases opened up."""

    slots: list[ItemSlot]
    # The section's bars that it covers, from 0.
    bars: range
    has_pickup: bool


def own_runs(diff: PartDiff) -> list[OwnRun]:
    lines = [line for line in diff.own_lines if isinstance(line.statement, syntax.Notes)]
    return [run_of(diff.playing, run) for run in runs_of(lines)]


def run_of(playing: WorkingPlaying, lines: Sequence[Line]) -> OwnRun:
    """Time some lines of one voice. A last bar that they leave short gets a slot for the rest."""
    slots = [
        slot
        for timed_line in playing.section.timed_run(lines)
        for slot in _slots(playing, LineUse(timed_line.line, timed_line.line), timed_line.items)
    ]
    first_bar = playing.section.first_bar(lines[0])
    has_pickup = any(is_pickup(slot.item) for slot in slots)
    position = slots[-1].end if slots else playing.bar_line(first_bar)
    stop = playing.bars.needed(position - playing.start)
    at = stated_bar(lines[0])
    if position < playing.bar_line(stop) and not (at and bar_range(at.text).last):
        column = lines[-1].extent.end
        place = LineUse(lines[-1], lines[-1])
        slots.append(ItemSlot(place, None, (column, column), position, playing.bar_line(stop)))
    return OwnRun(slots, range(first_bar, stop), has_pickup)


def _slots(
    playing: WorkingPlaying, place: LineUse, items: Sequence[TimedItem]
) -> Iterator[ItemSlot]:
    for timed in items:
        item = timed.item
        if isinstance(item, syntax.PhraseUse):
            if timed.inner:
                inside = LineUse(timed.inner[0].line, place.voice_line, (*place.uses, item))
                yield from _slots(playing, inside, timed.inner)
        elif not isinstance(item, syntax.Broken):
            start, end = plus(playing.start, timed.start), plus(playing.start, timed.end)
            yield ItemSlot(place, item, (item.start, full_end(item)), start, end)


def _silent_mark(slot: ItemSlot) -> SilentMark | None:
    item = slot.item
    if not isinstance(item, syntax.NoteItem) or item.sound.is_sung or not item.options:
        return None
    return SilentMark(slot.start, slot.end, note_options(slot.place.line, item.options, Report()))


def edits_in_place(diffs: Sequence[PartDiff]) -> list[Edit]:
    """Edit the notes that each section writes itself, and each phrase whose uses all agree."""
    edits: list[Edit] = []
    phrases: dict[Line, list[list[Edit]]] = {}
    for diff in diffs:
        # A part that is right still has its say on the phrases that it uses.
        if not diff.is_wrong and not any("$" in line.plain.text for line in diff.own_lines):
            continue
        for run in own_runs(diff):
            for place, wanted in _RunEditor(diff, run).edits().items():
                if place.uses:
                    phrases.setdefault(place.line, []).append(wanted)
                else:
                    edits += wanted
    for first, *others in phrases.values():
        if all(wanted == first for wanted in others):
            edits += first
    return list(dict.fromkeys(edits))


def _holds_a_phrase(slots: Sequence[ItemSlot]) -> bool:
    items = flattened(slot.item for slot in slots if slot.item)
    return any(isinstance(item, syntax.PhraseUse) for item in items)


class _RunEditor:
    """Edits one run of lines, keeping each item that needs at most a new pitch or syllable."""

    def __init__(self, diff: PartDiff, run: OwnRun) -> None:
        self._diff = diff
        self._slots = list(run.slots)
        self._has_pickup = run.has_pickup
        marks = list(filter(None, map(_silent_mark, run.slots)))
        self._writer = diff.writer._replace(silent_marks=marks)

    def edits(self) -> dict[LineUse, list[Edit]]:
        edits: dict[LineUse, list[Edit]] = {slot.place: [] for slot in self._slots}
        if not self._diff.is_wrong:
            return edits
        if self._has_pickup:
            self._fit_pickup(edits)
        if words := self._words_for_an_empty_line():
            edits[self._slots[-1].place].append(words)
        for (place, is_mark), found in groupby(self._slots, attrgetter("place", "is_mark")):
            if not is_mark:
                edits[place] += self._between_marks(list(found))
        return edits

    def _words_for_an_empty_line(self) -> Edit | None:
        """A `lyrics:` line for the first notes of a line of rests that ends its section."""
        diff, line = self._diff, self._slots[-1].place.voice_line if self._slots else None
        tune = diff.section.written.lines_of(syntax.Notes, syntax.Lyrics)
        if line is not tune[-1] or any(not (at.syllable or at.held_in) for at in diff.current):
            return None
        own = [slot for slot in self._slots if slot.place.voice_line is line]
        start, end = own[0].start, own[-1].end
        notes = [note for note in struck(diff.goal, start, end) if not note.is_slur]
        sung = [note.syllable for note in notes if note.syllable and not note.attached]
        if not sung or len(sung) < len(notes) or struck(diff.current, start, end):
            return None
        diff.unattached_lines.add(line)
        is_alone = len(diff.section.parts) == 1
        label = "lyrics" if is_alone else f"{diff.layout.name_of(diff.voice)} lyrics"
        return insert_after(diff.layout.analysis, line, *aligned([(label, joined(sung))], line))

    def _fit_pickup(self, edits: dict[LineUse, list[Edit]]) -> None:
        """Make room for a pickup that grows, or remove one that has no notes left."""
        diff, slots = self._diff, self._slots
        dots = slots[0]
        line, (dots_start, dots_end) = dots.place.line, dots.columns
        pickup = dots.start, diff.playing.start
        if diff.goal and diff.goal[0].onset < dots.start:
            start = diff.writer.pickup_start()
            slots.insert(1, ItemSlot(dots.place, None, (dots_end, dots_end), start, dots.start))
        elif struck(diff.current, *pickup) and not struck(diff.goal, *pickup):
            bar_line = next(at for at, slot in enumerate(slots) if at and slot.is_mark)
            ours = [slot for slot in slots[: bar_line + 2] if slot.place.line is line]
            # Under `@1`, a pickup of rests is what silences a copied one.
            if len(ours) == bar_line + 2 and not dots.place.uses and stated_bar(line) is None:
                downbeat_column, _ = ours[-1].columns
                edits[dots.place].append(Edit(line.between(dots_start, downbeat_column), ""))
                del slots[: bar_line + 1]

    def _between_marks(self, slots: Sequence[ItemSlot]) -> Iterator[Edit]:
        """Edit the items between two bar lines, and write afresh those whose rhythm changes."""
        kept = [self._item_edits(slot) for slot in slots]
        stale = [edits is None for edits in kept]
        for at in range(1, len(slots)):
            stale[at] = stale[at] or (stale[at - 1] and self._runs_across(slots[at]))
        for at in reversed(range(1, len(slots))):
            stale[at - 1] = stale[at - 1] or (stale[at] and self._runs_across(slots[at]))
        for is_stale, found in groupby(range(len(slots)), stale.__getitem__):
            numbers = list(found)
            if not is_stale:
                yield from (edit for number in numbers for edit in kept[number] or ())
            # To write out a group would cut it off from a phrase that it uses.
            elif not _holds_a_phrase([slots[number] for number in numbers]):
                yield self._rewritten(slots[numbers[0]], slots[numbers[-1]])

    def _runs_across(self, slot: ItemSlot) -> bool:
        """Whether a slot reads better written together with the one before."""
        bars, time = self._diff.playing.bars, slot.start
        local = time - self._diff.playing.start
        in_bar = local - bars.start(bars.at(local))
        near = during(self._diff.goal, time - 1, time + 1)
        is_an_edge = any(time in (note.onset, note.end) for note in near)
        return in_bar != 0 and (in_bar % self._diff.section.reading.unit != 0 or not is_an_edge)

    def _item_edits(self, slot: ItemSlot) -> list[Edit] | None:
        """Give one item its new pitches and syllables. None if those are not enough."""
        diff, span = self._diff, (slot.start, slot.end)
        if not diff.may_differ(*span):
            return []
        if rhythm(diff.current, *span) != rhythm(diff.goal, *span):
            return None
        if (mark := _silent_mark(slot)) and self._loses(mark):
            return None
        edits = []
        for now, goal in zip(struck(diff.current, *span), struck(diff.goal, *span), strict=True):
            if now.pitch == goal.pitch and now.sings == goal.sings:
                continue
            assert now.laid
            line, item = diff.layout.analysis.written_notes[now.laid.span.start]
            wanted = list(self._note_edits(line, item, now, goal))
            is_ours = line is slot.place.line and slot.item is not None
            stops_rapping = item.sound.kind is SoundKind.RAP and now.pitch != goal.pitch
            if wanted and (not is_ours or stops_rapping):
                return None
            edits += wanted
        return edits

    def _loses(self, tie: SilentMark) -> bool:
        """Whether a `-` has an ornament that its note is to lose."""
        held = during(self._diff.goal, tie.start, tie.end)
        names = tie.options.stated()
        return any(not note.held_in and note.options.only(names) != tie.options for note in held)

    def _note_edits(
        self, line: Line, item: syntax.NoteItem, now: WorkingNote, goal: WorkingNote
    ) -> Iterator[Edit]:
        if now.pitch != goal.pitch:
            head = head_of(goal._replace(kind=item.sound.kind), self._diff.playing)
            # In lower case, `b3` would be a degree.
            if line.plain.text[pitch_start(item)] in "acdefg" and head[0] != "B":
                head = head.lower()
            yield Edit(line.between(pitch_start(item), pitch_end(line, item)), head)
        if now.is_slur and not goal.is_slur:
            yield Edit(line.between(item.start, pitch_start(item)), "")
            if now.laid and now.laid.line in self._diff.unattached_lines:
                return
        if now.sings != goal.sings and now.laid not in self._diff.layout.bound:
            text = goal.syllable.on_a_note if goal.syllable else NO_WORDS
            if item.syllable:
                yield Edit(line.span(item.syllable), text)
            else:
                yield Edit.insert(line.span(item).end, f"={text}")

    def _rewritten(self, first: ItemSlot, last: ItemSlot) -> Edit:
        """Write the goal's notes in place of some items, set off from what stands beside them."""
        attach_all = first.place.voice_line not in self._diff.unattached_lines
        text = self._writer.items(first.start, last.end, attach_all).removesuffix(" |")
        if last.end <= self._diff.playing.start:
            text = without_bar_lines(text)
        line, (start, _), (_, end) = first.place.line, first.columns, last.columns
        if first.item is None or line.plain.text[start - 1 : start] == ")":
            text = f" {text}"
        if line.plain.text[end : end + 1] not in ("", " ", "|"):
            text = f"{text} "
        return Edit(line.between(start, end), text)


def new_line_edits(diffs: Sequence[PartDiff], words: bool) -> list[Edit]:
    """Add lines for the bars that have wrong notes, or with `words` wrong syllables too.

    A part waits for the lines of what it copies or follows, as those may be all it needs.
    """
    wrong = [diff for diff in diffs if (diff.is_wrong if words else diff.has_wrong_notes)]
    due = {(diff.section.written, diff.voice): _NewLines(diff, words).edits() for diff in wrong}
    edits = []
    for diff in wrong:
        written = diff.section.written
        windows = diff.part.windows if diff.part else ()
        upstream = [(layer, diff.voice) for layer in diff.section.layers if layer is not written]
        upstream += [(written, name_key(window.follow.model.text)) for window in windows]
        if not any(map(due.get, upstream)):
            edits += due[written, diff.voice]
    return edits


def is_better_restated(diff: PartDiff) -> bool:
    """Whether a copy should have all of a new voice's notes, and not just those that differ.

    It should if much differs, or if its words run past `@bar` lines that the voice has no share in.
    """
    if not (diff.part and diff.is_wrong) or diff.own_lines:
        return False
    section = diff.section
    differing = {note.music for note in diff.current} ^ {note.music for note in diff.goal}
    has_patches = any(map(stated_bar, section.written.lines_of(syntax.Notes)))
    differs_much = len(differing) > max(len(diff.goal) // 2, _FEW_NOTES)
    return has_patches or section.is_partial_copy or differs_much


def restating_edits(restated: Sequence[PartDiff], diffs: Sequence[PartDiff]) -> list[Edit]:
    """Write parts whole under their copies' headings. Each waits until what it copies is right."""
    wrong = {(diff.section.written, diff.voice) for diff in diffs if diff.is_wrong}
    return [
        _NewLines(diff, words=True).whole()
        for diff in restated
        if not any((layer, diff.voice) in wrong for layer in diff.section.layers[:-1])
    ]


class _NewLines:
    """The new lines of one voice in one section."""

    def __init__(self, diff: PartDiff, words: bool) -> None:
        self._diff = diff
        self._words = words
        self._name = diff.layout.name_of(diff.voice)

    def edits(self) -> list[Edit]:
        diff, runs = self._diff, own_runs(self._diff)
        bars = self._wrong_bars({bar for run in runs for bar in run.bars})
        (earliest, _), downbeat = diff.extent, diff.playing.start
        may_lack_pickup = earliest < downbeat and not any(run.has_pickup for run in runs)
        if not (may_lack_pickup and diff.differs(earliest, downbeat, self._words)):
            return self._new_lines(bars, pickup=False)
        # Only a voice's first line may have a pickup.
        first = diff.own_lines[0] if diff.own_lines else None
        is_new = self._is_new(earliest, downbeat)
        if first and isinstance(first.statement, syntax.Notes) and 0 in runs[0].bars:
            laid = (note.laid for note in diff.current)
            has_lyrics = any(each in diff.layout.bound and each.line is first for each in laid)
            edit = Edit.insert(first.body_span.start, f"{diff.writer.pickup(not has_lyrics)} ")
        elif first and is_new:
            edit = insert_before(diff.layout.analysis, first, *aligned([self._pickup_row()], first))
        else:
            return self._new_lines(bars, pickup=is_new)
        return [edit, *self._new_lines(bars, pickup=False)]

    def whole(self) -> Edit:
        """The lines that replace all that the section copies of the voice."""
        diff, last = self._diff, last_statement(self._diff.section)
        rows = [(self._name, "r")]
        if diff.goal:
            bars = range(max(diff.playing.bars.needed(diff.goal[-1].end - diff.playing.start), 1))
            has_words = any(note.syllable and not note.attached for note in diff.goal)
            has_pickup = diff.goal[0].onset < diff.playing.start
            rows = list(self._rows(self._name, bars, has_pickup, has_words))
        return insert_after(diff.layout.analysis, last, *aligned(rows, last))

    def _new_lines(self, bars: Sequence[int], pickup: bool) -> list[Edit]:
        diff = self._diff
        has_lyrics = diff.part is None and any(
            note.syllable and not note.attached for note in diff.goal
        )
        rows = [self._pickup_row()] if pickup and 0 not in bars else []
        # Bars in a row all lie equally far from their places in the list.
        for _, found in groupby(enumerate(bars), lambda pair: pair[1] - pair[0]):
            run = [bar for _, bar in found]
            label = f"{self._name}@{run[0] + 1}" if diff.part or run[0] else self._name
            rows += self._rows(label, run, pickup and not run[0], has_lyrics)
        last = last_statement(diff.section)
        return [insert_after(diff.layout.analysis, last, *aligned(rows, last))] if rows else []

    def _pickup_row(self) -> tuple[str, str]:
        return f"{self._name}@1", self._diff.writer.pickup(attach_all=True)

    def _is_new(self, start: Fraction, end: Fraction) -> bool:
        """Whether a line for this stretch is asked for, and would restate no note of the text."""
        goal = self._diff.goal
        is_asked_for = any(note.changed for note in during(goal, start, end))
        return is_asked_for and all(note.is_added for note in struck(goal, start, end))

    def _wrong_bars(self, own: set[int]) -> list[int]:
        """The bars that need a new line. `own` are those that the section's lines cover."""
        diff, bar_line = self._diff, self._diff.playing.bar_line
        bars: list[int] = []
        _, latest = diff.extent
        for bar in range(diff.playing.bars.needed(latest - diff.playing.start)):
            start, end = bar_line(bar), bar_line(bar + 1)
            if bar in own or not self._is_new(start, end):
                continue
            # A line under `@bar` drops the whole of a note that starts in it.
            is_held = any(note.onset < start for note in during(diff.goal, start, end))
            if (is_held and bars[-1:] == [bar - 1]) or diff.differs(start, end, self._words):
                bars.append(bar)
        return bars

    def _rows(
        self, label: str, bars: Sequence[int], pickup: bool, lyrics: bool
    ) -> Iterator[tuple[str, str]]:
        """The labels and bodies of the lines for some bars in a row, with any `lyrics:`."""
        diff, attach_all = self._diff, not lyrics
        for at in range(0, len(bars), BARS_TO_A_LINE):
            shown = bars[at : at + BARS_TO_A_LINE]
            start, end = diff.playing.bar_line(shown[0]), diff.playing.bar_line(shown[-1] + 1)
            text = diff.writer.items(start, end, attach_all)
            if pickup and not at:
                text = f"{diff.writer.pickup(attach_all)} {text}"
                start, _ = diff.extent
            yield self._name if at else label, text
            notes = struck(diff.goal, start, end)
            sung = [note.syllable for note in notes if not (note.attached or note.is_slur)]
            if lyrics and sung:
                yield f"{self._name} lyrics", joined(list(filter(None, sung)))
