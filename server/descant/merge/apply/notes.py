"""Makes a track's notes what its plan says: their times, pitches and words."""

from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from descant.merge.apply.options import merge_options
from descant.merge.apply.pasted_tuning import TuningPaster
from descant.merge.pitch_controls import stretch_of
from descant.merge.plan.context import MergeContext
from descant.merge.plan.entry import ByTarget, PlanEntry, by_target
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.records.builds import ReplacedWord
from descant.merge.state import NoteState, SectionPlaces
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted
from descant.svp import shapes
from descant.svp.blicks import BLICKS_A_BEAT
from descant.svp.document import objects
from descant.svp.editor import PER_PHONEME, Home, TrackEditor, is_same_word

_MOST_WORDS = 500
_SUNG = attrgetter("onset", "end", "pitch", "lyric")


class Reworder:
    """Gives notes their new words, and keeps an old word's phoneme settings for its return."""

    def __init__(self, context: MergeContext) -> None:
        self._log = context.log
        self._aside = {(word.voice, word.place, word.lyric): word for word in context.aside.words}
        # The name that each track's voice had at the last build.
        self._voices = {at: context.base.parts[old].key for old, at in context.links.items()}

    @property
    def aside(self) -> list[ReplacedWord]:
        """The replaced words that the next record is to keep, the oldest first."""
        return list(self._aside.values())[-_MOST_WORDS:]

    @cached_property
    def _places(self) -> SectionPlaces:
        return SectionPlaces(self._log.song)

    def reword(self, track: TrackEditor, entry: PlanEntry, target: NoteState) -> bool:
        """Set a note's new word. Returns whether it is another word, and not only respelled."""
        assert entry.note
        old, new, log = entry.note.placed.lyric, target.lyric, self._log
        gone = track.reword(entry.note, new)
        entry.changes(["lyrics"])
        if is_same_word(old, new) or not entry.written or entry.part is None:
            return not is_same_word(old, new)
        voice, place = log.song.parts[entry.part].key, self._places.of(entry.written.onset)
        # A copy with new words has lost nothing.
        if gone and (entry.held or entry.is_returning):
            self._aside[voice, place, old] = ReplacedWord(voice, place, old, gone)
            remark = "Phoneme settings went with the old word in {bars}, and return if it does."
            log.say_at(remark, target.onset, lost=bool(entry.held))
        former = voice if entry.track is None else self._voices.get(entry.track, voice)
        owner = voice if entry.stays and (voice, place, new) in self._aside else former
        if back := self._aside.pop((owner, place, new), None):
            track.set_phonemes(entry.note, back.settings)
            log.say_at("Phoneme settings are back with their word, in {bars}.", target.onset)
        if gone or back:
            entry.changes(PER_PHONEME)
        return True


def remove_leavers(plan: TrackPlan) -> None:
    """Take out of a track the notes that are removed or go to another track."""
    attached = set(plan.track.homes)
    for entry in plan.existing:
        assert entry.note
        if not entry.stays:
            if entry.home in attached:
                plan.track.remove(entry.note)
            entry.note = None
            if entry.target is None:
                plan.log.counts["removed"] += 1


def apply_plan(plan: TrackPlan, paster: TuningPaster, words: Reworder) -> None:
    """Move, change and add a track's notes. Call `remove_leavers` first."""
    track = plan.track
    if all(map(_is_left_alone, plan.entries)) and not any(home.is_touched for home in track.homes):
        return
    for entry in plan.entries:
        if entry.stays and entry.target and not _is_left_alone(entry):
            _move(track, entry, entry.target)
    paster.place()
    placed = by_target(entry for entry in plan.entries if entry.note)
    for target, entry in placed:
        if not _is_left_alone(entry):
            _set_word_and_options(plan, entry, target, words)

    for target, entry in by_target(entry for entry in plan.entries if not entry.note):
        onset, end, pitch, lyric, options = target
        home = _home_beside(track, target, entry.part, placed)
        entry.note = track.add(shapes.note(onset, end - onset, pitch, lyric, options), home)
        plan.log.counts["added"] += 1
    if any(home.is_touched for home in track.homes):
        _remove_uncovered(plan)
        _check_heard(plan)


def _is_left_alone(entry: PlanEntry) -> bool:
    held, target = entry.held, entry.target
    if not (held and target and entry.keeps_its_time and entry.was and entry.was == entry.written):
        return False
    return held.sounds_like(target)


def _move(track: TrackEditor, entry: PlanEntry, target: NoteState) -> None:
    """Set a note's time and pitch. Its group's window is widened only for an edge that moves."""
    assert entry.note
    now = entry.note.placed
    if now.onset != target.onset or now.end != target.end:
        onset = None if now.onset == target.onset else target.onset
        track.widen(entry.note.home, onset, None if now.end == target.end else target.end)
    elif now.pitch == target.pitch:
        return
    track.place(entry.note, target.onset, target.end, target.pitch)


def _remove_uncovered(plan: TrackPlan) -> None:
    """Remove the hidden notes that a wider window would now let be heard."""
    known = {entry.note for entry in plan.entries}
    for home in plan.track.homes:
        for note in [note for note in home.notes if note not in known and note.placed.is_heard]:
            plan.track.remove(note)
            remark = "Notes that were trimmed out of a group made way, in {bars}."
            plan.log.say_at(remark, note.placed.onset, lost=True)


def _check_heard(plan: TrackPlan) -> None:
    """Refuse the merge unless just the planned notes are heard. A window could hide one."""
    planned = [entry.target for entry in plan.entries if entry.target]
    heard = [placed for placed, _ in plan.track.in_order()]
    wanted, found = (sorted(map(_SUNG, notes)) for notes in (planned, heard))
    if wanted != found and not plan.log.unsettled:
        raise DescantError(
            f"the edits can't be fitted into the groups of the track {quoted(plan.name)}, "
            "so nothing was written. Build to another name with -o"
        )


def _home_beside(
    track: TrackEditor, target: NoteState, part: int | None, placed: ByTarget
) -> Home | None:
    """The group of the nearest note, for a new one to join: `+` and `-` need their word's."""
    index = bisect_left(placed, target.onset, key=lambda pair: pair[0].onset)
    gaps = [
        (other.gap_to(target), place, beside.home)
        for place, (other, beside) in enumerate(placed[max(index - 4, 0) : index + 4])
        if beside.part == part
    ]
    if not gaps:
        return None
    gap, _, home = min(gaps)
    if gap <= BLICKS_A_BEAT:
        track.widen(home, target.onset, target.end)
    return home


def _set_word_and_options(
    plan: TrackPlan, entry: PlanEntry, target: NoteState, words: Reworder
) -> None:
    """Give a placed note its word and its options, and count it as added, changed or moved."""
    before = entry.held or (entry.donor.held if entry.donor else target)
    is_reworded = before.lyric != target.lyric and words.reword(plan.track, entry, target)
    is_retuned = merge_options(plan, entry, is_reworded)
    if not entry.held:
        plan.log.counts["added"] += 1
    elif is_retuned or (entry.is_edited and _is_changed(entry.held, target)):
        plan.log.counts["changed"] += 1
    elif not entry.stays or _is_changed(entry.held, target):
        plan.log.counts["moved"] += 1


def _is_changed(held: NoteState, target: NoteState) -> bool:
    return held != target and held != target._replace(options=held.options)


def tell_of_stale_controls(plan: TrackPlan) -> None:
    """Name the notes that got a new pitch under a control, which stands at a pitch of its own."""
    repitched: dict[Home, list[PlanEntry]] = {}
    for entry in plan.entries:
        before = entry.held or (entry.donor and entry.donor.held)
        if not (before and entry.note and entry.target):
            continue
        if entry.target.pitch != before.pitch + entry.semitones:
            repitched.setdefault(entry.home, []).append(entry)
    remark = "A pitch control still draws the old pitch in {bars}. Move it in Synthesizer V."
    for home, entries in repitched.items():
        group, offset = home.placement.group, home.placement.offset
        stretches = sorted(map(stretch_of, objects(group, "pitchControls")))
        reaches = list(accumulate((end for _, end in stretches), max))
        for target, entry in by_target(entries):
            begun = bisect_left(stretches, (target.end - offset,))
            if begun and reaches[begun - 1] >= target.onset - offset:
                plan.log.say_at(remark, target.onset)
                entry.changes(["pitch of controls"])
