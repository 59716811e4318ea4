"""Shapes a song's diagnostics for a model, which reads each one and acts through tools."""

import re
from collections.abc import Sequence

from descant.source.diagnostics import Diagnostic
from descant.source.grouping import grouped
from descant.source.text import LineIndex
from descant.source.wording import count, listed

_ANOTHER_SINGER = re.compile(r'Name .*, as in `voice (?P<voice>[^:]+): "(?P<singer>[^"]+)"')
# The voice, the side and the range of a warning, without its pitch.
_BEYOND_A_RANGE = re.compile(r"(.+) sings \S+, ((?:above|below) [^,]+\))")
_MOST_LINES_NAMED = 8


def with_its_call(found: Diagnostic) -> Diagnostic:
    """Add to the advice of another singer the call that names them."""
    advised = next(filter(None, map(_ANOTHER_SINGER.match, found.help)), None)
    if advised is None:
        return found
    call = (
        'In a saved song, call edit_song with action="set", setting="singer", '
        f'voice="{advised["voice"]}" and value="{advised["singer"]}".'
    )
    after = found.help.index(advised.string) + 1
    return found._replace(help=(*found.help[:after], call, *found.help[after:]))


def with_ranges_folded(diagnostics: Sequence[Diagnostic], index: LineIndex) -> list[Diagnostic]:
    """One range warning for each voice, side and cause, which names the lines of the others."""

    def kind(place: int) -> object:
        found = diagnostics[place]
        beyond = _BEYOND_A_RANGE.match(found.message) if found.code == "out-of-range" else None
        return (beyond.groups(), found.help) if beyond else place

    folded = []
    for places in grouped(range(len(diagnostics)), kind).values():
        first, *others = (diagnostics[place] for place in places)
        if others:
            numbers = sorted({index.locate(at.primary.span.start)[0] + 1 for at in others})
            lines = list(map(str, numbers[:_MOST_LINES_NAMED]))
            lines += ["later"] if numbers[_MOST_LINES_NAMED:] else []
            more = (
                f"This stands for {count(len(others), 'more warning')} like it, "
                f"on {'lines' if lines[1:] else 'line'} {listed(lines)}."
            )
            first = first._replace(help=(more, *first.help))
        folded.append(first)
    return folded
