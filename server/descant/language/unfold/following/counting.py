"""Counts a section's notes for the limit, before those of its following voices are made."""

from collections.abc import Mapping

from descant.language.notes import Part, starting_in
from descant.language.parse.nodes import syllables_of
from descant.language.parse.plain_text import name_key
from descant.score.time import Fraction
from descant.source import limits


def count_notes(parts: Mapping[str, Part]) -> int:
    """Count the notes that the parts will have, without making those of following voices."""
    if not any(part.windows for part in parts.values()):
        return sum(len(_onsets(part)) for part in parts.values())
    onsets: dict[str, list[Fraction]] = {}
    total = 0
    for voice in parts:
        part = parts[voice]
        lines = {*part.own_words, *(line for window in part.windows for line in window.words)}
        own_words = (word for line in lines for word in syllables_of(line))
        total += len(_with_followed(voice, parts, onsets)) + sum(
            word.is_extra for word in own_words
        )
        if total > limits.MAX_NOTES:
            break
    return total


def _with_followed(
    voice: str, parts: Mapping[str, Part], known: dict[str, list[Fraction]]
) -> list[Fraction]:
    """A voice's onsets, with those that it takes from another. They are added to those `known`."""
    if voice not in known and voice in parts:
        found = known[voice] = _onsets(parts[voice])
        windows = parts[voice].windows
        is_mixed = bool(windows) and (bool(found) or len(windows) > 1)
        for window in windows:
            model = _with_followed(name_key(window.follow.model.text), parts, known)
            found += model[starting_in(model, window.start, window.end, lambda onset: onset)]
        if is_mixed:
            found.sort()
    return known.get(voice, [])


def _onsets(part: Part) -> list[Fraction]:
    """Where a part's own notes start, with a note's onset again for each extra syllable."""
    onsets = [note.onset for note in part.notes if note.pitch]
    if extra := [note.onset for note in part.notes if note.extras for _ in note.extras]:
        return sorted(onsets + extra)
    return onsets
