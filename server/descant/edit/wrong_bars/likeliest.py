"""Says which mending of a bar may be applied unasked, as a guess."""

from collections.abc import Sequence

from descant.edit.wrong_bars.written import Mending, WrittenBar
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_among
from descant.language.parse.syntax import SoundKind
from descant.source.diagnostics import Fix
from descant.source.wording import quoted

# A mending that costs less explains the bar, and does not just make it come out even.
EXPLAINS = -3.0
# Mendings whose costs differ by less are as likely as each other.
_AS_LIKELY = 0.75
# A bar that is out by a larger share of its length was not just miscounted.
_MOST_MISCOUNTED = 0.4


def likeliest_mending(
    bar: WrittenBar, following: WrittenBar | None, ranked: Sequence[Mending], lacks_a_bar: bool
) -> Fix | None:
    """Of the likely ones, that which leaves most notes on the beats where they are written.

    A bar is added only where the chords have one for it: `lacks_a_bar`.
    """
    longer = [each.fix for each in ranked if each.moves is None]
    if longer and lacks_a_bar and bar.excess > _MOST_MISCOUNTED * bar.room:
        return longer[0]
    if ranked and ranked[0].cost < EXPLAINS:
        return ranked[0].fix
    if bar.excess < 0 and following and _runs_on(bar, following):
        last = bar.slots[-1]
        length = last.length - bar.excess
        title = f"Lengthen {quoted(last.text)} to {quoted(last.text_lasting(length, bar.unit))}"
        return Fix(title, (last.lasting(length, bar.unit),), sure=False)
    is_near = abs(bar.excess) <= _MOST_MISCOUNTED * bar.room
    fitting = [at for at in ranked if at.moves == 0 or (at.moves is not None and is_near)]
    likely = [each for each in fitting if each.cost < fitting[0].cost + _AS_LIKELY]
    if bar.excess < 0:
        likely = [each for each in fitting if not each.moves] or likely
    return min(likely, key=lambda each: each.moves or 0).fix if likely else None


def _runs_on(bar: WrittenBar, following: WrittenBar) -> bool:
    """Whether a bar's last note or word goes on in the next, so that no rest may come between."""
    last, first = bar.slots[-1], following.slots[0]
    if not last.is_own or last.is_a(SoundKind.REST):
        return False
    before = list(notes_among([last.item]))[-1].syllable
    note = next(notes_among([first.item]))
    after = note.syllable if isinstance(note.syllable, syntax.Syllable) else None
    is_one_word = isinstance(before, syntax.Syllable) and before.joins_next
    goes_on = after is not None and (after.is_sign or after.joins_previous)
    return is_one_word or goes_on or note.sound.is_slurred or first.is_a(SoundKind.HOLD)
