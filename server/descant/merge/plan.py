"""Decides, note by note, what one track should hold after a merge. Changes nothing."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.merge.fate import Fate
from descant.merge.fields import Judge
from descant.merge.layers import pair_under_layers
from descant.merge.outcome import Outcome
from descant.merge.state import NUDGE, State, Sung
from descant.merge.text_edits import TextEdits, in_passages
from descant.merge.timeline import Timeline
from descant.svp.blicks import BLICKS_A_BEAT
from descant.svp.document import field
from descant.svp.editor import Home, TrackEditor

# A note that was added in the project goes with a phrase of the text that is this near.
_BESIDE = BLICKS_A_BEAT


class Versions(NamedTuple):
    held: State
    base: State
    edits: TextEdits
    # Where the base's bars lie in the project, and where the project's are going.
    moved_there: Timeline
    bars: Timeline
    # The number of the track of each of the song's parts that is to have one.
    track_of: Mapping[int, int]


class TrackPlan:
    """`voices` are the numbers of the old parts that the track holds: none if the user added it.

    Make every track's plan, move each fate to the `fates` of the track that it goes to, and then
    `complete` each.
    """

    def __init__(
        self,
        number: int,
        track: TrackEditor,
        voices: Sequence[int],
        versions: Versions,
        outcome: Outcome,
    ) -> None:
        self.number, self.track, self.name = number, track, track.track.name
        self.id: str = field(field(track.track.data, "mainGroup", {}), "uuid", "")
        self.voices = voices
        self.parts = [part for part, at in versions.track_of.items() if at == number]
        self.judge = Judge(versions.base, outcome, self.name)
        self._versions, self._outcome = versions, outcome
        # Those of the notes that the track has now, in order, and those that it is to decide.
        held = versions.held.parts[number].notes if number < len(versions.held.parts) else []
        self.residents = [
            Fate(note, sung, number, goes_to=number)
            for note, sung in zip(track.heard(), held, strict=True)
        ]
        self._by_home: dict[Home, list[Fate]] = {}
        for fate in self.residents:
            assert fate.note
            self._by_home.setdefault(fate.note.home, []).append(fate)
        self._layers: set[Home] = set()
        self.fates = self._follow_base()
        self._place_extras()

    def residents_of(self, home: Home) -> Sequence[Fate]:
        return self._by_home.get(home, ())

    def _follow_base(self) -> list[Fate]:
        _, base, edits, moved_there, _, track_of = self._versions
        known = [
            (note, voice, index)
            for voice in self.voices
            for index, note in enumerate(base.parts[voice].anchored_notes())
        ]
        known.sort(key=lambda each: each[0].onset)
        found, self._layers = pair_under_layers(
            [note for note, _, _ in known],
            [fate.held for fate in self.residents if fate.held],
            [fate.note.home for fate in self.residents if fate.note],
            moved_there,
        )
        fates, anchors = [], []
        for number, (anchor, voice, index) in enumerate(known):
            fate = self.residents[found[number]] if number in found else Fate()
            step = edits.steps[voice][index]
            fate.was, fate.part = base.parts[voice].notes[index], edits.voices.get(voice)
            fate.shift, fate.semitones, fate.is_edited = step.shift, step.semitones, step.is_edited
            if step.to and step.to.part in track_of:
                fate.part, fate.index = step.to
                fate.written = self._outcome.song.parts[fate.part].notes[fate.index]
                if fate.shift is None:
                    fate.shift = fate.written.onset - fate.was.onset
            fate.goes_to = self.number if fate.part is None else track_of[fate.part]
            fates.append(fate)
            anchors.append(anchor)
        pairs = [(f, anchor) for f, anchor in zip(fates, anchors, strict=True) if f.held]
        if any(not anchor.is_like(fate.held) for fate, anchor in pairs if fate.held):
            self._settle_rival_moves(pairs)
            self._settle_rival_keys(pairs)
        for fate, anchor in zip(fates, anchors, strict=True):
            self.judge.decide(fate, anchor)
        return fates

    def _settle_rival_moves(self, pairs: Sequence[tuple[Fate, Sung]]) -> None:
        """Where both sides opened or closed the same gap, the two moves don't add up."""
        kept = [
            (fate, fate.held.onset - at.onset) for fate, at in pairs if fate.held and fate.written
        ]
        there = in_passages({i: round(moved / NUDGE / 2) for i, (_, moved) in enumerate(kept)})
        last_ours = last_theirs = excess = 0
        for number, (fate, moved) in enumerate(kept):
            shift = fate.shift or 0
            if number in there and not fate.is_edited:
                moved = moved if there[number] else 0
                ours, theirs = shift - last_ours, moved - last_theirs
                if ours and abs(theirs) >= 2 * NUDGE:
                    is_same = abs(ours - theirs) < 2 * NUDGE
                    is_ours = not is_same and self.judge.text_wins(fate, fate.held)
                    excess += theirs if is_ours else ours
                last_ours, last_theirs = shift, moved
            fate.shift = shift - excess

    def _settle_rival_keys(self, pairs: Sequence[tuple[Fate, Sung]]) -> None:
        """Nor do two transpositions of one passage."""
        for semitones, row in groupby(pairs, lambda pair: pair[0].semitones):
            passage = [(fate, fate.held, was) for fate, was in row if fate.held and fate.written]
            repitched = [fate for fate, held, was in passage if held.pitch != was.pitch]
            if not semitones or 2 * len(repitched) <= len(passage):
                continue
            gaps = [fate.written.pitch - held.pitch for fate, held, _ in passage if fate.written]
            gap = max(set(gaps), key=gaps.count)
            is_ours = not gap or self.judge.text_wins(repitched[0], repitched[0].held)
            for fate, _, _ in passage:
                fate.semitones = gap if is_ours else 0

    def _place_extras(self) -> None:
        """A note that only the project has moves with the phrase that it is in, or with its bar."""
        followed = [fate for fate in self.residents if fate.was]
        onsets = [fate.held.onset for fate in followed if fate.held]
        for fate in self.residents:
            if fate.was or not (fate.held and fate.note):
                continue
            fate.shift = self._versions.bars.shift_at(fate.held.onset + NUDGE // 2)
            after = bisect_left(onsets, fate.held.onset)
            around = [each for each in followed[max(after - 1, 0) : after + 1] if each.target]
            fate.part = self.parts[0] if self.parts else None
            if around:
                gaps = [fate.held.gap_to(each.held) for each in around if each.held]
                gap, near = min(gaps), around[gaps.index(min(gaps))]
                fate.semitones = near.semitones
                is_between = len(around) == 2 and len({(f.shift, f.goes_to) for f in around}) == 1
                if gap <= _BESIDE or is_between:
                    fate.goes_to, fate.part = near.goes_to, near.part
                    if is_between or (gap <= 0 and fate.shift is not None):
                        fate.shift = near.shift
            if fate.note.home in self._layers:
                fate.goes_to, fate.part = self.number, None
            self.fates.append(fate)
        if self._layers:
            self._outcome.layered_tracks.append(self.name)

    def complete(self) -> None:
        """Take in the text's new notes, and decide the project's that they don't explain."""
        extras = [fate for fate in self.fates if fate.held and not fate.was]
        # Each at the place where it lies, and at the one that it is going to.
        spare = sorted(
            (fate.held.onset + shift, number, fate.held.moved(shift))
            for number, fate in enumerate(extras)
            for shift in {0, fate.shift or 0}
            if fate.held
        )
        followed = {(fate.part, fate.index) for fate in self.fates}
        for part in self.parts:
            for index, written in enumerate(self._outcome.song.parts[part].notes):
                if (part, index) not in followed:
                    self._add(written, part, index, extras, spare)
        for fate in extras:
            if fate.index is None:
                self._keep_extra(fate)

    def _add(
        self,
        written: Sung,
        part: int,
        index: int,
        extras: Sequence[Fate],
        spare: Sequence[tuple[int, int, Sung]],
    ) -> None:
        first, last = (bisect_left(spare, (written.onset + d,)) for d in (-_BESIDE, _BESIDE))
        rivals = [
            (_unlikeness(there, written), number, there)
            for _, number, there in spare[first:last]
            if extras[number].index is None and _may_be(extras[number], there, written)
        ]
        if not rivals:
            fate = Fate(target=written, goes_to=self.number, is_edited=True)
            fate.written, fate.part, fate.index = written, part, index
            self.fates.append(fate)
            return
        _, number, there = min(rivals)
        fate = extras[number]
        assert fate.held
        fate.written, fate.part, fate.index = written, part, index
        fate.shift = there.onset - fate.held.onset
        if there.lyric == written.lyric and written.pitch - there.pitch in (0, fate.semitones):
            # Both added it. The project's timing is its tuning, as in a copy of a timed passage.
            fate.semitones = written.pitch - there.pitch
            fate.target = written._replace(onset=there.onset, end=there.end)
        else:
            self.judge.merge(fate, None, None)

    def _keep_extra(self, fate: Fate) -> None:
        is_linked = bool(self.voices)
        if is_linked and self._outcome.choices.overrules:
            self.judge.overrule(fate)
        elif fate.shift is None or (is_linked and not self.parts):
            self.judge.decide_without_text(fate)
        else:
            fate.keep_theirs()


def _may_be(extra: Fate, there: Sung, written: Sung) -> bool:
    """Whether a note of the project, standing `there`, may be one that the text added too."""
    assert extra.held
    is_same = (there.pitch, there.lyric) == (written.pitch, written.lyric)
    if extra.part is None or extra.shift != there.onset - extra.held.onset:
        return is_same and there.is_timed_like(written)
    is_near = abs(there.onset - written.onset) + abs(there.end - written.end) < 4 * NUDGE
    return there.is_timed_like(written) or (is_same and is_near and there.shares_time_with(written))


def _unlikeness(there: Sung, written: Sung) -> tuple[int, int]:
    unlike = (there.pitch != written.pitch) + (there.lyric != written.lyric)
    return unlike, abs(there.onset - written.onset)
