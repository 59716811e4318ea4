"""The orders in which a sheet's stanzas may be sung, where it does not write out its repeats."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.compose.cover.rows import SheetStanza
from descant.lyrics.languages import section_pattern
from descant.source.wording import listed

_CHORUS = re.compile(f"(?i)(?<!pre-)(?<!pre )(?<!pre){section_pattern('chorus')}")
_PRE_CHORUS = re.compile("(?i)pre[- ]?|Bメロ")
_MOST_TIMES_THROUGH = 4


class StanzaOrder(NamedTuple):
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


def with_repeats(stanzas: Sequence[SheetStanza]) -> Iterator[StanzaOrder]:
    """The longer orders that a musician would read into a sheet."""
    if any(row.line.start is not None for stanza in stanzas for row in stanza.rows):
        return
    choruses = [at for at, stanza in enumerate(stanzas) if is_chorus(stanza)]
    if choruses:
        yield from _with_choruses_restored(stanzas, choruses[0])
    if len(choruses) == 1:
        yield from _with_a_refrain(stanzas, choruses[0])
    elif choruses:
        chorus = stanzas[choruses[-1]]
        yield StanzaOrder([*stanzas, chorus], f"[{chorus.name}] is sung once more, at the end.")
    for times in range(2, _MOST_TIMES_THROUGH + 1):
        yield StanzaOrder([*stanzas] * times, f"The lyrics are sung {times} times, as the tune is.")


def _with_a_refrain(stanzas: Sequence[SheetStanza], at: int) -> Iterator[StanzaOrder]:
    chorus, later = stanzas[at], stanzas[at + 1 :]
    given = f"The lyrics give [{chorus.name}] once, and it is sung again"
    sung = [*stanzas[: at + 1], *(each for stanza in later for each in (stanza, chorus))]
    if later:
        yield StanzaOrder(sung, f"{given} after each later stanza.")
        yield StanzaOrder([*sung, chorus], f"{given} after each later stanza, and to end.")
    if len(later) != 1:
        yield StanzaOrder([*stanzas, chorus], f"{given} at the end.")


def _with_choruses_restored(stanzas: Sequence[SheetStanza], first: int) -> Iterator[StanzaOrder]:
    """The chorus after each stanza of the kind that first leads to it, where the sheet lacks it.

    A pre-chorus that is given once comes again with it. `first` is the index of the first chorus.
    """
    if not first:
        return
    chorus, lead_in = stanzas[first], stanzas[first - 1]
    leads = {_kind(lead_in): [chorus]}
    if first > 1 and _PRE_CHORUS.match(lead_in.name):
        leads[_kind(stanzas[first - 2])] = [lead_in, chorus]
    sung, after = list(stanzas[: first + 1]), []
    for at in range(first + 1, len(stanzas)):
        stanza, following = stanzas[at], stanzas[at + 1 : at + 2]
        sung.append(stanza)
        missing = leads.get(_kind(stanza), [])
        if missing and not any(
            is_chorus(each) or _kind(each) == _kind(missing[0]) for each in following
        ):
            sung += missing
            after.append(f"[{stanza.name}]")
    # With none between its stanzas, a sheet has a plain refrain.
    is_refrain = len(after) == len(stanzas) - first - 1 and len(leads) == 1
    if after and not is_refrain:
        added = f"[{chorus.name}] is sung again after {listed(list(dict.fromkeys(after)))}"
        yield StanzaOrder(sung, f"{added}, where the lyrics lack it.")
        for times in (1, 2):
            yield StanzaOrder([*sung, *[chorus] * times], f"{added}, and at the end.")


def _kind(stanza: SheetStanza) -> str:
    return stanza.name.casefold().rstrip("0123456789 ")
