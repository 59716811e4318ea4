"""Parts a French name such as `Saint-Laurent`, whose own hyphen would be dropped."""

from collections.abc import Iterator
from itertools import pairwise

from descant.edit.fixes import ChosenFix
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import sung_syllables
from descant.language.parse.syntax import Line, Syllable
from descant.source.diagnostics import Diagnostic, Fix, Label
from descant.source.grouping import rows_while
from descant.source.text import Edit
from descant.source.wording import quoted

_CODE = "lost-hyphen"
# These are joined to a capital with no hyphen, as in `McGill`.
_PREFIXES = ("Mc", "Mac", "De", "Di", "Du", "La", "Le")


def names_parted(analysis: Analysis) -> Iterator[ChosenFix]:
    """For a word with a capital at its start, and at one later syllable."""
    if _CODE in analysis.outline.opening.ignored:
        return
    for line in analysis.lines:
        for word in rows_while(sung_syllables(line), lambda row, at: at.continues(row[-1])):
            cuts = [pair for pair in pairwise(word) if pair[1].text.istitle()]
            if len(cuts) == 1 and word[0].text.istitle() and _can_part(analysis, line, *cuts[0]):
                before, after = cuts[0]
                joined = "".join(at.text for at in word)
                apart = "".join(f" {at.text}" if at is after else at.text for at in word)
                hyphen = line.plain.text.rindex("-", 0, before.end)
                is_touched = type(line.statement) is syntax.Lyrics and before.end == after.start
                edit = Edit(line.between(hyphen, hyphen + 1), " " if is_touched else "")
                problem = f"The hyphen is dropped, so the word is {quoted(joined)}."
                fix = Fix(f"Write it as separate words, {quoted(apart)}", (edit,), sure=False)
                yield Diagnostic(_CODE, problem, Label(line.span(before))), fix


def _can_part(analysis: Analysis, line: Line, before: Syllable, after: Syllable) -> bool:
    if not before.joins_next or after.joins_previous or before.marks or before.text in _PREFIXES:
        return False
    sung = analysis.notes_singing(line.span(before))
    return bool(sung) and all(
        (note.options.language or voice.language) == "french" and not note.options.phonemes
        for voice, note in sung
    )
