"""Reads a part's dynamics, from signs, wedges and words, and lays them over the bars as played."""

import re
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from descant.score.imported import HAIRPIN_END, DynamicMark
from descant.score.model import DYNAMIC_MARKS, HAIRPINS, UNMARKED
from descant.score.time import ZERO, Fraction

# A staff's marks by their bar, each with its beat in that bar.
StaffDynamics = Mapping[int, Sequence[DynamicMark]]

ACCENT = "accent"
WEDGES = {"crescendo": "<", "diminuendo": ">", "stop": HAIRPIN_END}
# Signs that the notation lacks, and what stands for them.
_NEAREST = (
    (re.compile("ppp+"), ("pp",)),
    (re.compile("fff+"), ("ff",)),
    (re.compile("pf"), ("mf",)),
    (re.compile("[sr]f+z?|f+z"), (ACCENT,)),
    (re.compile("s?f+z?pp+"), (ACCENT, "pp")),
    (re.compile("s?f+z?p"), (ACCENT, "p")),
)
_LOUDER = re.compile(r"(?<!senza )(?<!non )\b(?:cresc?|crescendo|cresc[.\w]do)\b")
_SOFTER = re.compile(
    r"(?<!senza )(?<!non )\b(?:dim|dimin|diminuendo|decr|decresc?|decrescendo|morendo"
    r"|smorz|smorzando|calando|perdendosi)\b"
)
# Words that stand beside a level, as in `sempre p`. Among any others, `p` is just a letter.
_BESIDE_A_LEVEL = re.compile(
    r"sempre|subito|sub|pi[uù]|meno|poco|molto|un|ma|e|dolc\w*|espr\w*|legg\w*|legato|marc\w*"
)


def signs_in(parent: Element) -> list[str]:
    """The names of the signs in the `<dynamics>` under an element, such as `p` or `sfz`."""
    return [
        name
        for sign in parent.iterfind("*/dynamics/*")
        for name in ((sign.text or "").split()[:8] if sign.tag == "other-dynamics" else [sign.tag])
    ]


def signs_among(words: str) -> list[str]:
    """The signs in a direction that is typed as plain words."""
    names = [name for name in re.findall(r"\w+", words) if not _BESIDE_A_LEVEL.fullmatch(name)]
    names = [name for name in names if not hairpin_in(name)]
    return names if len(names) == 1 else []


def meaning_of(sign: str) -> tuple[str, ...]:
    """The level that a sign is written as, or ACCENT, or both. Empty if it is no such sign."""
    if sign in DYNAMIC_MARKS:
        return (sign,)
    return next((marks for pattern, marks in _NEAREST if pattern.fullmatch(sign)), ())


def hairpin_in(words: str) -> str | None:
    """The hairpin that words such as `poco a poco cresc.` ask for."""
    words = words.lower()
    return "<" if _LOUDER.search(words) else ">" if _SOFTER.search(words) else None


def in_order(marks: Sequence[DynamicMark]) -> list[DynamicMark]:
    """Sort marks. On one beat a hairpin ends, then comes a level, and then a hairpin starts."""
    return sorted(marks, key=lambda at: (at.beat, at.mark != HAIRPIN_END, at.mark in HAIRPINS))


def played_dynamics(
    staff: StaffDynamics, order: Sequence[int], starts: Sequence[Fraction]
) -> list[DynamicMark]:
    """A staff's marks as they are played, where the bars of `order` begin at `starts`.

    A jump back returns to the level that is in force there on the page, unless the bar before the
    jump gives its own, as it does for the next verse's pickup.
    """
    on_the_page = list(_levels_at_bar_lines(staff, max(order, default=0)))
    marks: list[DynamicMark] = []
    for before, bar, start in zip([-1, *order], order, starts, strict=False):
        if bar <= before and marks:
            marks.append(DynamicMark(start, HAIRPIN_END))
            if not _leads_back(staff.get(before, ())):
                marks.append(DynamicMark(start, on_the_page[bar]))
        marks += [DynamicMark(start + place, mark) for place, mark in staff.get(bar, ())]
    return in_order(marks)


def _leads_back(marks: Sequence[DynamicMark]) -> bool:
    """Whether a bar's only mark is a level part-way through it."""
    return len(marks) == 1 and marks[0].mark in DYNAMIC_MARKS and marks[0].beat > ZERO


def _levels_at_bar_lines(staff: StaffDynamics, last_bar: int) -> Iterator[str]:
    level = UNMARKED
    for bar in range(last_bar + 1):
        yield level
        levels = [mark for _, mark in staff.get(bar, ()) if mark in DYNAMIC_MARKS]
        level = levels[-1] if levels else level
