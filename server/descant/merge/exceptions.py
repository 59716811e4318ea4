"""An `except` line names a place, so notes that are put in before it can bring another there."""

from collections.abc import Sequence

from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan
from descant.merge.state import State

_STRAYED = (
    "A note in {bars} has lost its exception, and another note has gained one. If you put in "
    "notes or bars, check the places in the `except` lines."
)


def tell_of_strayed_exceptions(plans: Sequence[TrackPlan], base: State, outcome: Outcome) -> None:
    for plan in plans:
        before = {onset for voice in plan.voices for onset in base.parts[voice].excepted}
        now = {onset for part in plan.parts for onset in outcome.song.parts[part].excepted}
        if not (before and now):
            continue
        notes = [
            (fate.written.onset, fate.was is not None and fate.was.onset in before)
            for fate in plan.fates
            if fate.written
        ]
        if any(onset in now and not had_one for onset, had_one in notes):
            for onset in (onset for onset, had_one in notes if had_one and onset not in now):
                outcome.say_at(_STRAYED, onset)
