"""Puts notes that bring their tuning along into a track, and lays that tuning over them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from descant.merge import pitch_controls
from descant.merge.apply.curves import carries_text, curve_in, store_curve
from descant.merge.curve_segments import CurveSegment, are_alike, patched
from descant.merge.log import MergeLog
from descant.merge.plan.entry import PlanEntry, travel_between
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.records.cuts import GroupExcerpt
from descant.merge.state import NoteState, Points, points_of
from descant.merge.time_map import MovedStretch
from descant.merge.tuning.excerpts import SETTINGS, new_reaches, reaches_of, sings_alike
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE
from descant.svp import versions
from descant.svp.document import copied, objects
from descant.svp.editor import Home
from descant.svp.reader import curves_of
from descant.svp.shapes import Json

_GOES_ON = (HOLD_VOWEL, NEXT_SYLLABLE)


class _Passage(NamedTuple):
    """Notes that follow one another both in their excerpt and on the track."""

    entries: Sequence[PlanEntry]
    excerpt: GroupExcerpt
    # The part of the excerpt that is theirs, and how far it moves.
    stretch: MovedStretch
    home: Home


class TuningPaster:
    """`place` the notes first. `lay` their tuning once the text's curves are drawn."""

    def __init__(self, plan: TrackPlan, log: MergeLog) -> None:
        self._plan, self._track, self._log = plan, plan.track, log
        self._passages: list[_Passage] = []

    def place(self) -> None:
        entries = [entry for entry in self._plan.entries if entry.donor and entry.target]
        if not entries:
            return
        reaches = new_reaches(self._plan.entries)
        staying = sorted((e for e in self._plan.entries if e.stays), key=reaches.__getitem__)
        onsets = [entry.target.onset for entry in staying if entry.target]
        entries.sort(key=reaches.__getitem__)
        for _, found in groupby(sorted(entries, key=_excerpt_of), _excerpt_of):
            some = list(found)
            assert some[0].donor
            excerpt = some[0].donor.excerpt
            old = reaches_of(excerpt.notes())
            targets = [entry.target for entry in some if entry.target]
            after = bisect_left(onsets, targets[0].onset)
            later = bisect_left(onsets, targets[-1].onset)
            around = staying[max(after - 1, 0) : after] + staying[later : later + 1]
            home = self._home_for(some, targets, excerpt, around)
            for entry in some:
                self._put(entry, home)
            keys = {e: _passage_of(e, at, reaches[e][0]) for at, e in enumerate(some)}
            for (travel, _), each in groupby(some, keys.__getitem__):
                row = list(each)
                first, last = (entry.donor.number for entry in (row[0], row[-1]) if entry.donor)
                start = max(excerpt.start, old[first][0], reaches[row[0]][1] - travel)
                end = min(excerpt.end, old[last][1], reaches[row[-1]][2] - travel)
                self._passages.append(
                    _Passage(row, excerpt, MovedStretch(start, end, travel), home)
                )

    def _home_for(
        self,
        entries: Sequence[PlanEntry],
        notes: Sequence[NoteState],
        excerpt: GroupExcerpt,
        around: Sequence[PlanEntry],
    ) -> Home:
        """A group like the one that they left. A word that goes on across them needs its own."""
        track, main = self._track, self._track.homes[0]
        onset, end = notes[0].onset, max(note.end for note in notes)
        settings = excerpt.settings or {}
        for other in around:
            assert other.note
            assert other.target
            home, placement = other.note.home, other.note.home.placement
            is_alike = sings_alike(settings, {} if home is main else placement.reference)
            continues = (other.target.end == onset and notes[0].lyric in _GOES_ON) or (
                other.target.onset == end and other.target.lyric in _GOES_ON
            )
            is_inside = placement.begin <= onset and end <= (placement.end or end)
            is_same_kind = (home is main) == (excerpt.settings is None)
            if other.part != entries[0].part:
                continue
            if continues and not is_alike:
                self._tell_of_other_settings(entries)
            if continues or (is_inside and is_alike and is_same_kind):
                track.widen(home, onset, end)
                return home
        if excerpt.settings is None and (track.version < versions.STUDIO_2 or main.notes):
            return main
        name = self._plan.name if excerpt.settings is None else excerpt.group["name"]
        fitted = versions.moved_settings(settings, excerpt.version, track.version)
        return track.new_group(onset, end, name, fitted)

    def _tell_of_other_settings(self, entries: Sequence[PlanEntry]) -> None:
        remark = "Notes in {bars} share a word with another group, and took its voice settings."
        for entry in entries:
            assert entry.target
            self._log.say_at(remark, entry.target.onset, lost=bool(entry.held))
            self._log.changes_note(entry, SETTINGS)

    def _put(self, entry: PlanEntry, home: Home) -> None:
        assert entry.donor
        assert entry.target
        old_version, target = entry.donor.excerpt.version, entry.target
        data = versions.moved_note(copied(entry.donor.data), old_version, self._track.version)
        data |= {"onset": target.onset, "duration": target.length, "pitch": target.pitch}
        entry.note = self._track.put(data, home)

    def lay(self) -> None:
        main = self._track.homes[0]
        patches: dict[tuple[Home, str], list[CurveSegment]] = defaultdict(list)
        modes: dict[tuple[Home, str], str] = {}
        sources: dict[int, Points] = {}
        for passage in self._passages:
            excerpt, home = passage.excerpt, passage.home
            layers = {main: excerpt.inherited, home: excerpt.group}
            for there, layer in layers.items():
                drawn = curves_of(layer)
                for name in {**curves_of(there.placement.group), **drawn}:
                    if name in drawn:
                        if id(drawn[name]) not in sources:
                            sources[id(drawn[name])] = points_of(drawn[name], 0)
                        patch = CurveSegment(sources[id(drawn[name])], *passage.stretch)
                        modes[there, name] = drawn[name].get("mode", "cubic")
                        self._mind_text_curve(passage, name)
                    else:
                        patch = self._as_written(passage, there, name)
                    patches[there, name].append(patch)
                self._lay_controls(passage, there, layer)
        for (home, name), segments in patches.items():
            curve = curve_in(home, name)
            held = points_of(curve, home.placement.offset)
            if needed := [each for each in segments if not _is_there(name, held, each)]:
                mode = modes.get((home, name), "linear")
                mode = curve.get("mode", mode) if held else mode
                store_curve(self._track, home, name, patched(name, held, needed), mode)

    def _text_curve(self, passage: _Passage, name: str) -> CurveSegment:
        part, (start, end, travel) = passage.entries[0].part, passage.stretch
        points = [] if part is None else self._log.song.parts[part].curves.get(name, [])
        return CurveSegment(points, start + travel, end + travel)

    def _as_written(self, passage: _Passage, home: Home, name: str) -> CurveSegment:
        """Where nothing was drawn over the notes, they get the text's curve and no leftovers."""
        written = self._text_curve(passage, name)
        if not (written.points and carries_text(self._track, home, name)):
            return written._replace(points=[])
        for entry in passage.entries:
            self._log.changes_note(entry, [name])
        return written

    def _mind_text_curve(self, passage: _Passage, name: str) -> None:
        written = self._text_curve(passage, name)
        before = CurveSegment(passage.excerpt.text_curves.get(name, []), *passage.stretch)
        if written.points and not are_alike(name, before, written):
            remark = f"The {name} curve that was drawn for these notes stands over the text's"
            for entry in passage.entries:
                assert entry.target
                self._log.say_at(f"{remark}, in {{bars}}.", entry.target.onset)

    def _lay_controls(self, passage: _Passage, home: Home, layer: Json) -> None:
        placement, stretch = home.placement, passage.stretch
        semitones = passage.entries[0].semitones - placement.transposition
        laid = [
            pitch_controls.with_new_id(
                pitch_controls.moved(piece, stretch.shift - placement.offset, semitones)
            )
            for control in objects(layer, "pitchControls")
            for piece, _ in pitch_controls.pieces_in(control, [stretch])
        ]
        if laid:
            group = self._track.own(home).placement.group
            every = [*objects(group, "pitchControls"), *laid]
            group["pitchControls"] = sorted(every, key=lambda control: control["pos"])


def _excerpt_of(entry: PlanEntry) -> tuple[int, int, int]:
    """In an order that is the same in every run."""
    assert entry.donor
    return entry.donor.excerpt.start, entry.shift or 0, id(entry.donor.excerpt)


def _passage_of(entry: PlanEntry, count: int, rank: int) -> tuple[int, tuple[int, ...]]:
    """Its travel, and what is the same for notes that follow on both where they were and here."""
    assert entry.donor
    assert entry.target
    meant = entry.written.onset - entry.donor.written.onset if entry.written else entry.shift or 0
    travel = entry.travel if entry.held else travel_between(entry.donor.held, entry.target, meant)
    return travel, (rank - count, entry.donor.number - count, entry.semitones)


def _is_there(name: str, held: Points, patch: CurveSegment) -> bool:
    _, start, end, shift = patch
    if not (held or patch.points):
        return True
    return are_alike(name, CurveSegment(held, start + shift, end + shift), patch)
