"""The orders in which a sheet's stanzas may be sung, where it does not write out its repeats."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.compose.cover.rows import SheetStanza
from descant.lyrics.languages import section_pattern

_CHORUS = re.compile(f"(?i)(?<!pre-)(?<!pre )(?<!pre){section_pattern('chorus')}")
_MOST_TIMES_THROUGH = 4


class Arrangement(NamedTuple):
    stanzas: Sequence[SheetStanza]
    # What it adds to the sheet, as a sentence. Empty if it adds nothing.
    remark: str = ""

    @property
    def syllables(self) -> int:
        return sum(stanza.syllables for stanza in self.stanzas)


def is_chorus(stanza: SheetStanza) -> bool:
    return bool(_CHORUS.search(stanza.name))


def once_each(stanzas: Sequence[SheetStanza]) -> list[SheetStanza]:
    """Some stanzas without those that come again."""
    firsts: dict[str, SheetStanza] = {}
    for stanza in stanzas:
        firsts.setdefault(stanza.letters, stanza)
    return list(firsts.values())


def with_repeats(stanzas: Sequence[SheetStanza]) -> Iterator[Arrangement]:
    """The longer orders that a musician would read into a sheet."""
    if any(row.line.start is not None for stanza in stanzas for row in stanza.rows):
        return
    choruses = [at for at, stanza in enumerate(stanzas) if is_chorus(stanza)]
    if len(choruses) == 1:
        [at] = choruses
        chorus, later = stanzas[at], stanzas[at + 1 :]
        given = f"The lyrics give [{chorus.name}] once, and it is sung again"
        sung = [*stanzas[: at + 1], *(each for stanza in later for each in (stanza, chorus))]
        if later:
            yield Arrangement(sung, f"{given} after each later stanza.")
            yield Arrangement([*sung, chorus], f"{given} after each later stanza, and to end.")
        if len(later) != 1:
            yield Arrangement([*stanzas, chorus], f"{given} at the end.")
    for times in range(2, _MOST_TIMES_THROUGH + 1):
        yield Arrangement([*stanzas] * times, f"The lyrics are sung {times} times, as the tune is.")
