"""Lists, by the code of an error, the readings of what a writer put in words of their own."""

from collections.abc import Callable

from descant.edit.guesses import crowded_pickups, following_slips, item_slips, setting_slips
from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic, Fix

_READINGS: dict[str, tuple[Callable[[Analysis, Diagnostic], Fix | None], ...]] = {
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


def meant(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """The first reading of an error that has no sure fix."""
    if any(fix.is_automatic for fix in found.fixes):
        return None
    fixes = (read(analysis, found) for read in _READINGS.get(found.code, ()))
    return next(filter(None, fixes), None)
