"""Gives notes their new words. An old word's phoneme settings are kept for when it comes back."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from descant.merge.fate import Fate
from descant.merge.history import Word
from descant.merge.outcome import Outcome
from descant.merge.state import Places
from descant.svp.editor import PER_PHONEME, TrackEditor, is_same_word

MOST_WORDS = 500


class Words:
    def __init__(self, aside: Sequence[Word], voices: Mapping[int, str], outcome: Outcome) -> None:
        """`voices` has the name that each track's voice had at the last build."""
        self._voices = voices
        self._aside = {(word.voice, word.place, word.lyric): word for word in aside}
        self._outcome = outcome

    @property
    def aside(self) -> list[Word]:
        """The oldest first."""
        return list(self._aside.values())[-MOST_WORDS:]

    @cached_property
    def _places(self) -> Places:
        return Places(self._outcome.song)

    def reword(self, track: TrackEditor, fate: Fate) -> bool:
        """Returns whether the note now has another word, and not just another spelling."""
        assert fate.note
        assert fate.target
        old, new, outcome = fate.note.placed.lyric, fate.target.lyric, self._outcome
        gone = track.reword(fate.note, new)
        outcome.changes_note(fate, ["lyrics"])
        if is_same_word(old, new) or not fate.written or fate.part is None:
            return not is_same_word(old, new)
        voice, place = outcome.song.parts[fate.part].key, self._places.of(fate.written.onset)
        # A copy with new words has lost nothing.
        if gone and (fate.held or fate.is_returning):
            self._aside[voice, place, old] = Word(voice, place, old, gone)
            remark = "Phoneme settings went with the old word in {bars}, and return if it does."
            outcome.say_at(remark, fate.target.onset, lost=bool(fate.held))
        former = voice if fate.track is None else self._voices.get(fate.track, voice)
        owner = voice if fate.stays and (voice, place, new) in self._aside else former
        if back := self._aside.pop((owner, place, new), None):
            track.set_phonemes(fate.note, back.settings)
            outcome.say_at(
                "Phoneme settings are back with their word, in {bars}.", fate.target.onset
            )
        if gone or back:
            outcome.changes_note(fate, PER_PHONEME)
        return True
