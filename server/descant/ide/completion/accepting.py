"""Makes a list safe to accept by reflex, since many editors take its first offer on Enter or Tab.

What is complete as typed comes first. An offer is preselected only for an unfinished word from a
closed set, since editors go on narrowing an old list while more is typed: the list for `F` holds
`F#4`, which a typed `F4` would match.
"""

from descant.ide.completion.cursor import Completion
from descant.language.analysis import Analysis
from descant.source.text import Span
from descant.source.wording import has_letters_of

_OPEN_ENDED = ("note", "chord")
# The errors that say a word can't be read, and not that its bar or its line is unfinished.
_UNREAD = ("bad-", "unknown-")


def safe_to_accept(analysis: Analysis, found: list[Completion]) -> list[Completion]:
    """The offers, led by the typed word if that is complete, or else with its ending chosen."""
    matching = [each for each in found if has_letters_of(each.label, analysis.text_of(each.span))]
    if not matching:
        return found
    span = matching[0].span
    typed = analysis.text_of(span)
    if not typed:
        return found
    if _is_complete(analysis, span):
        same = next((each for each in matching if each.label == typed), None)
        first = same or Completion(typed, matching[0].kind, span, "as typed")
        rest = [each for each in found if each is not same]
        return [first._replace(text=None, is_snippet=False), *rest]
    if not typed.lstrip("$")[:1].isalpha() or any(each.kind in _OPEN_ENDED for each in matching):
        return found
    ending = next((each for each in matching if each.label.startswith(typed)), None)
    return [each._replace(is_preselected=True) if each is ending else each for each in found]


def _is_complete(analysis: Analysis, word: Span) -> bool:
    faults = (each.primary.span for each in analysis.errors if each.code.startswith(_UNREAD))
    return not any(fault.start < word.end and word.start < fault.end for fault in faults)
