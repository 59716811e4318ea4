"""Makes a track's notes what its plan says."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from descant.merge.arrivals import Arrivals
from descant.merge.controls import stretch_of
from descant.merge.fate import Fate
from descant.merge.options import merge_options
from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan
from descant.merge.state import Sung
from descant.merge.words import Words
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted
from descant.svp import shapes
from descant.svp.blicks import BLICKS_A_BEAT
from descant.svp.document import objects
from descant.svp.editor import Home, TrackEditor


def remove_leavers(plan: TrackPlan, outcome: Outcome) -> None:
    attached = set(plan.track.homes)
    for fate in plan.residents:
        assert fate.note
        if not fate.stays:
            if fate.note.home in attached:
                plan.track.remove(fate.note)
            fate.note = None
            outcome.counts["removed"] += fate.target is None


def apply_plan(plan: TrackPlan, arrivals: Arrivals, words: Words, outcome: Outcome) -> None:
    """For a track whose leavers are gone."""
    track = plan.track
    if all(map(_is_left_alone, plan.fates)) and not any(home.is_touched for home in track.homes):
        return
    for fate in plan.fates:
        if fate.stays and fate.target and not _is_left_alone(fate):
            _move(track, fate, fate.target)
    arrivals.place()
    placed = [(fate.target, fate) for fate in plan.fates if fate.target and fate.note]
    placed.sort(key=lambda pair: pair[0].onset)
    for target, fate in placed:
        if not _is_left_alone(fate):
            _change(plan, fate, target, words, outcome)

    additions = [(fate.target, fate) for fate in plan.fates if fate.target and not fate.note]
    for target, fate in sorted(additions, key=lambda pair: pair[0].onset):
        onset, end, pitch, lyric, options = target
        home = _home_beside(track, target, fate, placed)
        fate.note = track.add(shapes.note(onset, end - onset, pitch, lyric, options), home)
        outcome.counts["added"] += 1
    if any(home.is_touched for home in track.homes):
        _remove_uncovered(plan, outcome)
        _check_heard(plan, outcome)


def _is_left_alone(fate: Fate) -> bool:
    held, target = fate.held, fate.target
    if not (held and target and fate.keeps_its_time and fate.was and fate.was == fate.written):
        return False
    return held.pitch == target.pitch and held.lyric == target.lyric


def _move(track: TrackEditor, fate: Fate, target: Sung) -> None:
    """An edge that was outside its group's window, and is not moving, stays outside."""
    assert fate.note
    now = fate.note.placed
    if now.onset != target.onset or now.end != target.end:
        onset = None if now.onset == target.onset else target.onset
        track.widen(fate.note.home, onset, None if now.end == target.end else target.end)
    elif now.pitch == target.pitch:
        return
    track.place(fate.note, target.onset, target.end, target.pitch)


def _remove_uncovered(plan: TrackPlan, outcome: Outcome) -> None:
    known = {fate.note for fate in plan.fates}
    for home in plan.track.homes:
        for note in [note for note in home.notes if note not in known and note.placed.is_heard]:
            plan.track.remove(note)
            remark = "Notes that were trimmed out of a group made way, in {bars}."
            outcome.say_at(remark, note.placed.onset, lost=True)


def _check_heard(plan: TrackPlan, outcome: Outcome) -> None:
    """A note that a group's window hid would be lost without a sign."""
    planned = [fate.target for fate in plan.fates if fate.target]
    heard = [placed for placed, _ in plan.track.in_order()]
    wanted, found = (
        sorted((note.onset, note.end, note.pitch, note.lyric) for note in notes)
        for notes in (planned, heard)
    )
    if wanted != found and not outcome.unsettled:
        raise DescantError(
            f"the edits can't be fitted into the groups of the track {quoted(plan.name)}, "
            "so nothing was written. Build to another name with -o"
        )


def _home_beside(
    track: TrackEditor, target: Sung, fate: Fate, placed: Sequence[tuple[Sung, Fate]]
) -> Home | None:
    """A new note joins the group of the phrase that it is in, as `+` and `-` need."""
    index = bisect_left(placed, target.onset, key=lambda pair: pair[0].onset)
    gaps = [
        (other.gap_to(target), place, beside.note.home)
        for place, (other, beside) in enumerate(placed[max(index - 4, 0) : index + 4])
        if beside.part == fate.part and beside.note
    ]
    if not gaps:
        return None
    gap, _, home = min(gaps)
    if gap <= BLICKS_A_BEAT:
        track.widen(home, target.onset, target.end)
    return home


def _change(plan: TrackPlan, fate: Fate, target: Sung, words: Words, outcome: Outcome) -> None:
    before = fate.held or (fate.donor.held if fate.donor else target)
    is_reworded = before.lyric != target.lyric and words.reword(plan.track, fate)
    is_retuned = merge_options(plan, fate, is_reworded, outcome)
    if not fate.held:
        outcome.counts["added"] += 1
    elif is_retuned or (fate.is_edited and _is_changed(fate.held, target)):
        outcome.counts["changed"] += 1
    elif not fate.stays or _is_changed(fate.held, target):
        outcome.counts["moved"] += 1


def _is_changed(held: Sung, target: Sung) -> bool:
    return held != target and held != target._replace(options=held.options)


def mind_controls(plan: TrackPlan, outcome: Outcome) -> None:
    """Name the notes that got a new pitch under a control, which stands at a pitch of its own."""
    repitched: dict[Home, list[Fate]] = {}
    for fate in plan.fates:
        before = fate.held or (fate.donor and fate.donor.held)
        if (
            before
            and fate.note
            and fate.target
            and fate.target.pitch != before.pitch + fate.semitones
        ):
            repitched.setdefault(fate.note.home, []).append(fate)
    remark = "A pitch control still draws the old pitch in {bars}. Move it in Synthesizer V."
    for home, fates in repitched.items():
        group, _, offset, *_ = home.placement
        stretches = sorted(map(stretch_of, objects(group, "pitchControls")))
        reaches = list(accumulate((end for _, end in stretches), max))
        for fate in fates:
            assert fate.target
            begun = bisect_left(stretches, (fate.target.end - offset,))
            if begun and reaches[begun - 1] >= fate.target.onset - offset:
                outcome.say_at(remark, fate.target.onset)
                outcome.changes_note(fate, ["pitch of controls"])
