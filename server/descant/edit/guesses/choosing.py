"""Takes for each fault the reading that is clearly the likeliest, if one is."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from descant.edit.costly_fixes import COSTLY_CODES, WRONG_BARS
from descant.edit.fitted_words import WordFixes
from descant.edit.fixes import ChosenFix
from descant.edit.guesses import broken_words, note_slips, readings
from descant.edit.guesses.item_slips import speech_unquoted
from descant.edit.guesses.joined_names import names_parted
from descant.edit.guesses.latin_words import english_among_other_scripts
from descant.edit.guesses.made_voices import MadeVoices
from descant.edit.guesses.repeated_backing import backing_repeated
from descant.edit.guesses.word_totals import far_miscounts
from descant.edit.wrong_bars.bar_fixes import BarFixes
from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic

# Of the faults that take work to read. The rest wait for a later round.
_MOST_AT_ONCE = 100


def rounds_of_fixes(
    analysis: Analysis,
    harmless: Callable[[Iterable[Diagnostic]], list[ChosenFix]],
    *,
    only_errors: bool,
) -> Iterator[list[ChosenFix]]:
    """The fixes to try, a round at a time. `harmless` gives the sure fixes of some diagnostics.

    The faults of a round can cause those of later ones: a line that can't be read spoils its bars,
    and a wrong bar the words. With `only_errors`, nothing is guessed that would build as it is.
    """
    slips = [found for found in analysis.errors if found.code not in COSTLY_CODES]
    doubts = [found for found in analysis.diagnostics if found.severity != "error"]
    if not only_errors:
        yield list(english_among_other_scripts(analysis))
    yield list(speech_unquoted(analysis))
    yield readings.of_slips(analysis, slips, _MOST_AT_ONCE)
    yield harmless(slips)
    reworded = ((found, readings.reworded(analysis, found)) for found in slips[:_MOST_AT_ONCE])
    yield [(found, fix) for found, fix in reworded if fix]
    yield _likely(slips)
    bars = BarFixes(analysis)
    wrong_bars = (found for found in analysis.errors if found.code in WRONG_BARS)
    yield _likely(map(bars.with_the_likeliest, islice(wrong_bars, _MOST_AT_ONCE)))
    if not only_errors:
        yield list(note_slips.wordless_notes(analysis))
    yield list(far_miscounts(analysis))
    words = WordFixes(analysis)
    miscounts = (found for found in analysis.errors if found.code == "lyrics-count")
    yield _likely(map(words.added_to, islice(miscounts, _MOST_AT_ONCE)))
    if analysis.ok and not only_errors:
        yield list(words.for_shifted_phrases())
        yield harmless(doubts)
        read = readings.of_slips(analysis, doubts, _MOST_AT_ONCE)
        yield read + _likely(found for found in doubts if all(found is not at for at, _ in read))
        yield list(broken_words.attached_elisions(analysis))
        yield list(names_parted(analysis))
        yield from ([chosen] for chosen in backing_repeated(analysis))
        yield from ([chosen] for chosen in MadeVoices(analysis).fixes())


def _likely(faults: Iterable[Diagnostic]) -> list[ChosenFix]:
    """An error's sure fix is among them, as it may only have brought the next error to light."""
    chosen = []
    for found in faults:
        is_error = found.severity == "error"
        fixes = (fix for fix in found.fixes if fix.is_likely or (fix.is_automatic and is_error))
        chosen += [(found, fix) for fix in fixes][:1]
    return chosen
