"""Lists, by the code of a fault, the ways to read what a writer meant."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from descant.edit.fixes import ChosenFix
from descant.edit.guesses import (
    broken_words,
    crowded_pickups,
    following_slips,
    item_slips,
    note_slips,
    option_slips,
    setting_slips,
    whole_lines,
)
from descant.edit.guesses.pickups import PickupFixes
from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic, Fix

_LINE_FAULTS = ("bad-line", "bad-heading", "bad-value", "bad-follow", "unknown-name", "misplaced")
_READINGS: dict[str, Callable[[Analysis, Diagnostic], Fix | None]] = {
    **dict.fromkeys(_LINE_FAULTS, whole_lines.line_meant),
    "empty-section": setting_slips.part_of_a_section,
    "duplicate": whole_lines.said_twice,
    "lyrics-without-notes": whole_lines.words_placed,
    "bad-option": option_slips.option_meant,
    "bad-lyric": note_slips.misplaced_syllable,
    "small-kana": note_slips.small_kana_joined,
    "particle": note_slips.particle_said,
    **dict.fromkeys(("word-fragments", "lost-hyphen"), broken_words.first_offered),
    "nothing-to-continue": broken_words.held_through_a_rest,
}
# For what is put in a writer's own words, and is read only after the sure fixes are made.
_REWORDINGS: dict[str, tuple[Callable[[Analysis, Diagnostic], Fix | None], ...]] = {
    **dict.fromkeys(item_slips.RESPELLED_CODES, (item_slips.respelled,)),
    "bad-note": (following_slips.reworded, item_slips.respelled),
    "bad-follow": (
        following_slips.followed_twice,
        following_slips.range_moved,
        following_slips.reworded,
        following_slips.model_meant,
    ),
    "bad-chord": (item_slips.chords_meant, item_slips.respelled),
    "other-notation": (item_slips.chords_meant,),
    "overlap": (following_slips.without_the_pickup, crowded_pickups.quickened_before),
    "bad-pickup": (crowded_pickups.as_an_entry,),
    "misplaced": (setting_slips.style_of_a_section,),
    "unknown-name": (setting_slips.language_meant, setting_slips.like_below_its_heading),
    "bad-value": (setting_slips.language_meant, setting_slips.value_meant),
    "unknown-section": (setting_slips.after_like,),
    "bad-heading": (setting_slips.part_of_a_section,),
    "bad-range": (setting_slips.range_meant,),
    "section-too-short": (setting_slips.bars_meant,),
}


def of_slips(analysis: Analysis, faults: Iterable[Diagnostic], most: int) -> list[ChosenFix]:
    """A reading for each fault that has one, among the first `most` of a known kind."""
    pickups = PickupFixes(analysis)
    readings: dict[str, Callable[[Diagnostic], Fix | None]] = {
        **{code: partial(read, analysis) for code, read in _READINGS.items()},
        "bad-pickup": pickups.inside_a_section,
        "overlap": pickups.before_a_section,
    }
    known = islice((found for found in faults if found.code in readings), most)
    read = ((found, readings[found.code](found)) for found in known)
    return [(found, fix) for found, fix in read if fix]


def reworded(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """The first reading of an error that has no sure fix."""
    if any(fix.is_automatic for fix in found.fixes):
        return None
    fixes = (read(analysis, found) for read in _REWORDINGS.get(found.code, ()))
    return next(filter(None, fixes), None)
