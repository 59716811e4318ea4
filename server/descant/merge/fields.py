"""Merges one note field by field: its timing, its pitch and its word."""

from descant.merge.fate import Fate, with_tuned_edges
from descant.merge.outcome import Outcome, note_in_bar
from descant.merge.state import State, Sung
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted


class Judge:
    """Decides the notes of one track, and puts to the user what both sides changed."""

    def __init__(self, base: State, outcome: Outcome, track_name: str) -> None:
        self._base, self._outcome, self._name = base, outcome, track_name

    def text_wins(self, fate: Fate, theirs: Sung | None) -> bool:
        """Each version is named by its own bar lines."""
        song, base, ours = self._outcome.song, self._base, fate.written
        anywhere = ours or theirs or fate.was
        assert anywhere
        bar = (song if ours else base).bar_of(anywhere.onset)
        versions = note_in_bar(ours, song), note_in_bar(theirs, base, bar)
        return self._outcome.text_wins(f"Bar {bar}, {self._name}", *versions, bar)

    def overrule(self, fate: Fate) -> None:
        self.tell_of_loss(fate)
        fate.take_text()

    def tell_of_loss(self, fate: Fate) -> None:
        note = fate.written or fate.held or fate.was
        assert note
        remark = "The text's notes replaced those changed in the project, in {bars}."
        self._outcome.say_at(remark, note.onset, lost=True)

    def tell_of_new_edge(self, fate: Fate) -> None:
        held, target = fate.held, fate.target
        if held and target and held.length != target.length and not fate.is_edited:
            remark = "Hand-timed edges moved to meet their new neighbours, in {bars}."
            self._outcome.say_at(remark, target.onset)

    def decide(self, fate: Fate, anchor: Sung) -> None:
        """For a note of the base. `anchor` is that note with its timing in the project."""
        held, was, written = fate.held, fate.was, fate.written
        assert was
        if held and written:
            self.merge(fate, was, anchor)
        elif held:
            if not (held.is_like(anchor) or held.is_like(was)):
                self.decide_without_text(fate)
        elif written:
            overrules = self._outcome.choices.overrules
            if overrules or (fate.is_edited and self.text_wins(fate, None)):
                self.overrule(fate)
            else:
                fate.keep_theirs()

    def decide_without_text(self, fate: Fate) -> None:
        """For a note that was changed or added in the project, where the text took its place."""
        assert fate.held
        if self.text_wins(fate, fate.held):
            if fate.was is None and fate.shift is None:
                self._outcome.say(
                    "Notes of your own are set aside with the bars that they were in."
                )
                fate.take_text()
            else:
                self.overrule(fate)
            return
        if fate.shift is None and self._outcome.conflicts[-1].winner:
            # Left where it is, the note would stand among those of another bar.
            raise DescantError(
                f"bar {self._base.bar_of(fate.held.onset)} of {quoted(self._name)} has notes from "
                "the project, but the text no longer has that bar. Put it back and try again, or "
                "build with --force to let them go"
            )
        if fate.shift is not None:
            fate.keep_theirs()

    def merge(self, fate: Fate, was: Sung | None, anchor: Sung | None) -> None:
        """For a note that both sides have. With no `was`, each added it."""
        held, written = fate.held, fate.written
        assert held
        assert written
        if was and anchor and (held.is_like(anchor) or held.is_like(was)):
            self._take_timing(fate, was, anchor)
            return
        theirs = held.moved(fate.shift or 0, fate.semitones)
        if held.pitch == written.pitch:
            theirs, fate.semitones = theirs._replace(pitch=held.pitch), 0
        if held.is_timed_like(written) and not theirs.is_timed_like(written):
            theirs, fate.shift = theirs._replace(onset=held.onset, end=held.end), 0
        differing = _differing(theirs, written)
        changed_there, edited = differing, differing
        if was and anchor:
            changed_there = _differing(held, was) & _differing(held, anchor)
            expected = was.moved(fate.shift or 0, fate.semitones)
            edited = _differing(expected, written) if fate.is_edited else set()
        standing = differing & changed_there
        if self._outcome.choices.overrules:
            lost = standing
        else:
            lost = standing & edited
            lost = lost if lost and self.text_wins(fate, held) else set()
        if lost:
            self.tell_of_loss(fate)
        standing -= lost

        if was and anchor and "timing" not in changed_there:
            self._take_timing(fate, was, anchor)
        elif "timing" in lost:
            fate.target = written
        else:
            fate.target = written._replace(onset=theirs.onset, end=theirs.end)
        assert fate.target
        if "pitch" in standing:
            fate.target = fate.target._replace(pitch=theirs.pitch)
        if "word" in standing:
            fate.target = fate.target._replace(lyric=theirs.lyric)
        fate.is_theirs, fate.is_edited = bool(standing), bool(differing - standing)

    def _take_timing(self, fate: Fate, was: Sung, anchor: Sung) -> None:
        held, written = fate.held, fate.written
        assert held
        assert written
        if fate.is_edited and (shift := fate.shift):
            held, was, anchor = held.moved(shift), was.moved(shift), anchor.moved(shift)
        fate.target = with_tuned_edges(held, was, written)
        if anchor != was:
            fate.anchor = with_tuned_edges(anchor, was, written)
        if fate.is_edited and _loses_a_nudge(held, was, written, fate.target):
            remark = "The text's new rhythm replaced edges that were timed by hand, in {bars}."
            self._outcome.say_at(remark, written.onset)


def _loses_a_nudge(held: Sung, was: Sung, written: Sung, target: Sung) -> bool:
    edges = zip(held[:2], was[:2], written[:2], target[:2], strict=True)
    return any(old != tuned != new == now for tuned, old, new, now in edges)


def _differing(one: Sung, other: Sung) -> set[str]:
    fields = {
        "timing": not one.is_timed_like(other),
        "pitch": one.pitch != other.pitch,
        "word": one.lyric != other.lyric,
    }
    return {name for name, differs in fields.items() if differs}
