"""Says how two versions of a song or a project differ, in a musician's words."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from descant.merge.align.text_edits import NoteStep, TextEdits, edits_between
from descant.merge.curve_segments import differences, value_at
from descant.merge.shares.arithmetic import whole_curves
from descant.merge.shares.dips import dipped
from descant.merge.shares.model import NO_SHARE, NoteShare
from descant.merge.state import NoteState, PartState, State, distinct_tempos, with_constants
from descant.merge.time_map import TimeMap
from descant.merge.wording import meters_in_words, note_in_bar, tempos_in_words
from descant.score.mark_shapes import DYNAMIC_STEP
from descant.score.options import NO_OPTIONS, STORED_OPTIONS
from descant.source.grouping import rows_by, rows_outside
from descant.source.wording import bar_list, count, listed, quoted
from descant.svp.blicks import to_beats

_DELAY = "delay"
_UNHEARD = 0.01


def compare(old: State, new: State) -> list[str]:
    """A line for each difference. Empty if they hold the same music."""
    edits = edits_between(old, new)
    lines = []
    # Only two songs can be compared by their marks. A project has just what those come to.
    if not (old.sections and new.sections):
        old, new = _as_held(old), _as_held(new)
    tempos = [dipped(state.tempos, state.dips, -1) for state in (old, new)]
    if distinct_tempos(tempos[0]) != distinct_tempos(tempos[1]):
        before, after = map(tempos_in_words, tempos)
        lines.append(
            f"Tempo: {before} -> {after if after != before else 'changing at other places'}"
        )
    if meters_in_words(old) != meters_in_words(new):
        lines.append(f"Meter: {meters_in_words(old)} -> {meters_in_words(new)}")
    lines += _describe_moved_bars(old, new, edits.bars)
    for index, part in enumerate(old.parts):
        given = list(_describe_handovers(edits.steps[index], edits.voices.get(index), new))
        if index not in edits.voices:
            lines.append(f"Track {_summary(part)} removed")
            lines += [f"{part.name}: {line}" for line in given]
            continue
        other = new.parts[edits.voices[index]]
        found = [*_describe_facts(part, other), *given, *_describe_notes(index, edits, old, new)]
        found += _describe_marks(index, edits, old, new)
        found += _describe_curves(part, other, edits.bars, new)
        lines += [f"{other.name}: {line}" for line in found]
    added = [part for index, part in enumerate(new.parts) if index not in edits.voices.values()]
    return lines + [f"Track {_summary(part)} added" for part in added]


def _as_held(state: State) -> State:
    """A state as a project holds it, with its marks in its curves and its tempos."""
    parts = [
        p._replace(curves=whole_curves(p), note_shares={}, curve_shares={}) for p in state.parts
    ]
    return state._replace(parts=parts, dips=())


def _summary(part: PartState) -> str:
    holds = part.facts["recording"] if part.is_audio else count(len(part.notes), "note")
    return f"{quoted(part.name)} ({holds})"


def _bar_range(state: State, start: int, end: int) -> str:
    first, last = (state.bars().at(to_beats(edge)) + 1 for edge in (start, end - 1))
    return f"bar {first}" if first == last else f"bars {first}-{last}"


def _describe_moved_bars(old: State, new: State, bars: TimeMap) -> Iterator[str]:
    last = max((part.notes[-1].end for part in old.parts if part.notes), default=0)
    for start, reach, shift in bars.stretches:
        if shift and start < (end := min(reach, last)):
            landing = _bar_range(new, start + shift, end + shift)
            yield f"{_bar_range(old, start, end).capitalize()} moved to {landing}"


def _describe_facts(old: PartState, new: PartState) -> Iterator[str]:
    now = with_constants(new.facts)
    for name, value in with_constants(old.facts).items():
        if now[name] != value:
            yield f"{name} {quoted(str(value))} -> {quoted(str(now[name]))}"


def _describe_handovers(steps: Sequence[NoteStep], own: int | None, after: State) -> Iterator[str]:
    for part, row in rows_by((step.to for step in steps if step.to), lambda at: at.part):
        if part != own:
            where = _bar_range(after, after.note(row[0]).onset, after.note(row[-1]).onset + 1)
            yield f"{where}: {count(len(row), 'note')} given to {after.parts[part].name}"


def _describe_notes(index: int, edits: TextEdits, before: State, after: State) -> list[str]:
    """The edits of one old part's notes: single ones in order of time, then small ones counted."""
    own, steps = edits.voices[index], edits.steps[index]
    old, new = before.parts[index], after.parts[own]
    found: list[tuple[int, str]] = []
    steps_of = zip(old.notes, steps, strict=True)
    pairs = [(was, step, after.note(step.to)) for was, step in steps_of if step.to]
    nudged, slipped, reset = [], [], []
    shares = (
        (old.note_shares.get(at), after.parts[step.to.part].note_shares.get(step.to.number))
        for at, step in enumerate(steps)
        if step.to
    )
    for (was, step, now), (one, other) in zip(pairs, shares, strict=True):
        if was.options != now.options:
            reset.append(now)
        if _marks_in(one).get(_DELAY) != _marks_in(other).get(_DELAY) and was.is_like(now):
            continue
        if not step.is_edited:
            if before.beat_of(was.onset) != after.beat_of(now.onset):
                slipped.append(now)
        elif was.moved(step.shift or 0, step.semitones).is_like(now):
            nudged.append(now)
        else:
            line = f"{note_in_bar(was, before)} -> {note_in_bar(now, after)}"
            found.append((now.onset, f"bar {after.bar_of(now.onset)}: {line}"))
    for semitones, row in groupby(pairs, lambda pair: pair[1].semitones):
        notes = [now for _, _, now in row]
        if semitones:
            where = _bar_range(after, notes[0].onset, notes[-1].end)
            way = "up" if semitones > 0 else "down"
            found.append((notes[0].onset, f"{where}: {way} {count(abs(semitones), 'semitone')}"))
    followed = {number for number, step in enumerate(steps) if step.to}
    kept = {s.to.number for some in edits.steps for s in some if s.to and s.to.part == own}
    found += _describe_rows(old.notes, followed, before, "removed")
    found += _describe_rows(new.notes, kept, after, "added")

    lines = [line for _, line in sorted(found)]
    tuned = {
        "timing nudged": nudged,
        "moved against the bar lines": slipped,
        f"{listed(list(STORED_OPTIONS), 'or')} changed": reset,
    }
    for what, notes in tuned.items():
        if notes:
            where = bar_list(after.bar_of(note.onset) for note in notes)
            lines.append(f"{where}: {what} ({count(len(notes), 'note')})")
    return lines


def _marks_in(share: NoteShare | None) -> dict[str, str]:
    """A note's marks by name, each as a text writes it."""
    marks = share.marks.without(STORED_OPTIONS) if share else NO_OPTIONS
    written = {
        name: name if value is True else f"{name}={value:g}"
        for name, value in marks.stated().items()
    }
    return written | ({_DELAY: f"{_DELAY}={marks.delay * 1000:g}ms"} if marks.delay else {})


def _describe_marks(index: int, edits: TextEdits, before: State, after: State) -> Iterator[str]:
    """The marks that were added, changed or removed on the notes that an old part still has."""
    old, new = before.parts[index], after.parts[edits.voices[index]]
    bars: dict[str, list[int]] = {}
    for number, step in enumerate(edits.steps[index]):
        if step.to and (old.note_shares or after.parts[step.to.part].note_shares):
            was = _marks_in(old.note_shares.get(number))
            now = _marks_in(after.parts[step.to.part].note_shares.get(step.to.number))
            for name in (name for name in {**was, **now} if was.get(name) != now.get(name)):
                change = f"{was[name]} removed" if name in was else f"{now[name]} added"
                change = f"{was[name]} -> {now[name]}" if name in was and name in now else change
                bars.setdefault(change, []).append(after.bar_of(after.note(step.to).onset))
    for change, where in bars.items():
        yield f"{bar_list(where)}: {change}" + (f" ({len(where)} notes)" if where[1:] else "")
    yield from _describe_levels(old, new, edits.bars, after)


def _describe_levels(old: PartState, new: PartState, bars: TimeMap, state: State) -> Iterator[str]:
    """Where dynamics, and curves such as `lead.tension+:`, add more or less than they did."""
    middles = [(note.onset + note.end) // 2 for note in new.notes]
    rises = {}
    for name in {**old.curve_shares, **new.curve_shares}:
        was, now = (part.curve_shares.get(name, NO_SHARE).dynamics for part in (old, new))
        if was or now:
            carried = bars.carry_curve(name, was)
            rises[name] = [value_at(now, at) - value_at(carried, at) for at in middles]
    if "tension" in rises and "loudness" in rises:
        # The tension that comes with dynamics is no change of its own.
        share = DYNAMIC_STEP["tension"] / DYNAMIC_STEP["loudness"]
        pairs = zip(rises["tension"], rises["loudness"], strict=True)
        rises["tension"] = [own * (abs(own - share * loud) > _UNHEARD) for own, loud in pairs]
    for name, rise in rises.items():
        ways = f"{name} higher", f"{name} lower"
        if name == "loudness":
            ways = "dynamics louder", "dynamics softer"
        for way, sign in zip(ways, (1, -1), strict=True):
            notes = (note for note, by in zip(new.notes, rise, strict=True) if sign * by > _UNHEARD)
            if where := [state.bar_of(note.onset) for note in notes]:
                yield f"{bar_list(where)}: {way}"


def _describe_rows(
    notes: Sequence[NoteState], paired: Collection[int], state: State, what: str
) -> Iterator[tuple[int, str]]:
    """The onset of each row of notes that are not paired, and a line on `what` became of it."""
    for row in rows_outside(range(len(notes)), paired):
        first, last = notes[row[0]], notes[row[-1]]
        words = quoted(" ".join(notes[number].lyric for number in row[:21]))
        shown = f"{len(row):,} notes, {words}" if len(row) > 1 else note_in_bar(first, state)
        yield first.onset, f"{_bar_range(state, first.onset, last.onset + 1)}: {what} {shown}"


def _describe_curves(old: PartState, new: PartState, bars: TimeMap, state: State) -> Iterator[str]:
    for name in {**old.curves, **new.curves}:
        was, now = old.curves.get(name, []), new.curves.get(name, [])
        carried = bars.carry_curve(name, was)
        if was != now and (places := differences(name, carried, now)):
            where = bar_list(map(state.bar_finder(), (max(place, 0) for place in places)))
            yield f"{where}: {name} curve changed"
