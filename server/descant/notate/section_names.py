"""Names sections by what they do in the song, as far as their tunes and words show it."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby, pairwise
from statistics import fmean
from string import ascii_lowercase
from typing import NamedTuple

from descant.language.parse.plain_text import plain
from descant.notate.repeats import ALIKE, BarTune, TuneRepeat
from descant.score.imported import SectionMark
from descant.source.grouping import grouped

VERSE, PRE_CHORUS, CHORUS, BRIDGE = "Verse", "Pre-chorus", "Chorus", "Bridge"
INTRO, INTERLUDE, OUTRO = "Intro", "Interlude", "Outro"
# `[Part X2]` would read as a part that is played twice.
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWYZ"
# Shares of a section's bars, and of its words.
_SAME_TUNE = 0.5
_SAME_WORDS = 0.6
_SOME_WORDS = 0.2
_FEWEST_WORDS = 8
_TEXTS_COMPARED = 8
# For a bar of so many notes with no words.
_RUNNING_NOTES = 6
_ALIKE_IF_RUNNING = 0.7
# In semitones, by which a chorus lies above its verse.
_HIGHER = 1.5
# In bars.
_USUAL_SECTION = 8
# What a heading can't hold, or would take for `like` or `x2`.
_NOT_IN_A_NAME = re.compile(r'[\[\]#"]|(?<!\S)\(?(?:like(?!\S)|(?:[x×] ?\d*|\d+[x×])\)?$)', re.I)


class FoundSection(NamedTuple):
    # Its bars, from `first` up to `stop`.
    first: int
    stop: int
    name: str
    # The same for sections that have much the same tune. None if nobody sings.
    tune: object


@dataclass(eq=False)
class _Tune:
    """The sections that have one tune."""

    sections: list["_Sung"] = field(default_factory=list)
    # Each different set of words that it has, as pairs of neighbouring words.
    texts: list[frozenset[tuple[str, str]]] = field(default_factory=list)
    # How often it starts after something else.
    entries: int = 0
    # The greatest share of its words that it has brought back on such an entry.
    returned: float = 0.0

    @property
    def height(self) -> float:
        return self.sections[0].height

    @property
    def sameness(self) -> float:
        """How often each of its texts is sung."""
        return len(self.sections) / len(self.texts)


@dataclass(eq=False)
class _Sung:
    first: int
    stop: int
    tune: _Tune
    height: float
    # Which of its tune's texts it has.
    text: int = 0
    role: str = ""


class SongForm:
    """Which sections share a tune, and what each is called. They are known by their first bars."""

    def __init__(
        self,
        starts: Sequence[int],
        sung: Sequence[bool],
        tunes: Sequence[BarTune],
        repeats: Sequence[TuneRepeat],
        marks: Mapping[int, SectionMark],
    ) -> None:
        self._starts = starts
        self._opens_on_the_beat = bool(tunes[0].onsets & 1)
        self._has_words = len({word for tune in tunes for word in tune.words}) >= _FEWEST_WORDS
        self._sung: dict[int, _Sung] = {}
        shared = _bars_shared(starts, tunes, repeats)
        before = None
        for (first, stop), is_sung in zip(pairwise(starts), sung, strict=True):
            if is_sung:
                before = self._sung[first] = self._read(first, stop, tunes, shared, before)
        self.names = self._named(marks)

    def _read(
        self,
        first: int,
        stop: int,
        tunes: Sequence[BarTune],
        shared: Mapping[int, Counter[int]],
        before: _Sung | None,
    ) -> _Sung:
        """Find which tune a section has, and which of that tune's texts."""
        own = tunes[first:stop]
        least = _SAME_TUNE * sum(not tune.only_leads_on for tune in own)
        sources = (bar for bar, bars in shared[first].most_common(1) if bars > least)
        tune = next((self._sung[bar].tune for bar in sources if bar in self._sung), _Tune())
        pitches = [note.pitch for each in own for note in each.notes]
        section = _Sung(first, stop, tune, fmean(pitches or [0]))
        words = frozenset(pairwise(word for each in own for word in each.words))
        shares = [
            len(words & text) / (min(len(words), len(text)) or 1) if words or text else 1
            for text in tune.texts[:_TEXTS_COMPARED]
        ]
        best = max(shares, default=0)
        section.text = shares.index(best) if best >= _SAME_WORDS else len(tune.texts)
        if best < _SAME_WORDS:
            tune.texts.append(words)
        tune.entries += before is None or before.tune is not tune or before.stop < first
        if tune.entries > 1:
            tune.returned = max(tune.returned, best)
        tune.sections.append(section)
        return section

    def tune_of(self, first: int) -> object:
        """Something that is the same for sections with the same tune. None for a silent one."""
        return self._sung[first].tune if first in self._sung else None

    def needless_starts(self) -> set[int]:
        """The starts that only part a short piece of a verse or chorus from the piece beside it.

        Two tunes are joined only where they never come apart, so that their copies stay copies.
        """
        pairs = grouped(pairwise(self._sung.values()), lambda pair: (pair[0].tune, pair[1].tune))
        needless = {
            two.first for one, two in pairwise(self._sung.values()) if _are_halves(one, two)
        }
        joined: set[_Tune] = set()
        for (one, other), found in pairs.items():
            is_always = one is not other and len(found) == len(one.sections) == len(other.sections)
            if (
                is_always
                and joined.isdisjoint((one, other))
                and all(_are_one(*each) for each in found)
            ):
                needless.update(second.first for _, second in found)
                joined.update((one, other))
        return needless

    def _named(self, marks: Mapping[int, SectionMark]) -> dict[int, str]:
        """A name for each section. Beside names that the file gives, no role is guessed."""
        names = {first: INTERLUDE for first in self._starts[:-1] if first not in self._sung}
        for first, name in ((self._starts[-2], OUTRO), (0, INTRO)):
            if first in names:
                names[first] = name
        marked = dict(_marked_names(self._starts[:-1], marks))
        sections = [each for each in self._sung.values() if each.first not in marked]
        if sections and sections[0].stop == 1 < len(sections) and not self._opens_on_the_beat:
            names[sections.pop(0).first] = "Pickup"
        if sections and not marked:
            _give_roles(sections, has_words=self._has_words)
        return names | _numbered(sections) | marked


def plain_name(mark: SectionMark | None) -> str:
    """A marked section's name, without what a heading can't hold or would misread."""
    name = plain(plain(mark.name.replace('"', " ")).text.replace('"', " ")).text if mark else ""
    name = unicodedata.normalize("NFC", name)
    name = "".join(char for char in name if char.isprintable() and char != "\ufffd")[:80]
    while (plainer := " ".join(_NOT_IN_A_NAME.sub(" ", name).split())) != name:
        name = plainer
    return name


def _marked_names(
    starts: Sequence[int], marks: Mapping[int, SectionMark]
) -> Iterator[tuple[int, str]]:
    """The names of the sections that a mark names. Its later pieces get letters."""
    name, piece = "", 0
    for first in starts:
        name, piece = (plain_name(marks[first]), 0) if first in marks else (name, piece + 1)
        if name:
            yield first, piece_name(name, piece)


def piece_name(name: str, piece: int) -> str:
    """The name of a section's piece, from 0: `Verse 1`, `Verse 1b`; `Chorus`, `Chorus b`."""
    letter = ascii_lowercase[piece % len(ascii_lowercase)] if piece else ""
    return f"{name}{'' if name[-1].isdigit() else ' '}{letter}".strip()


def _are_halves(first: _Sung, second: _Sung) -> bool:
    """Whether two sections are one playing of a tune, which was heard whole before."""
    whole = first.tune.sections[0]
    length = whole.stop - whole.first
    is_parted = first.tune is second.tune and first.stop == second.first and first is not whole
    longer = max(first.stop - first.first, second.stop - second.first)
    return is_parted and longer < length - 1 and abs(second.stop - first.first - length) <= 1


def _are_one(first: _Sung, second: _Sung) -> bool:
    shorter = min(first.stop - first.first, second.stop - second.first)
    is_short = shorter < _USUAL_SECTION and second.stop - first.first <= 2 * _USUAL_SECTION
    return is_short and first.stop == second.first and first.role == second.role != ""


def _bars_shared(
    starts: Sequence[int], tunes: Sequence[BarTune], repeats: Sequence[TuneRepeat]
) -> dict[int, Counter[int]]:
    """For each section, how many of its bars repeat each earlier section."""
    pairs: set[tuple[int, int]] = set()
    for source, copy, length, semitones in repeats:
        pairs.update(
            (copy + offset, starts[bisect_right(starts, source + offset) - 1])
            for offset in range(length)
            if not tunes[copy + offset].only_leads_on
            and _are_alike(tunes[copy + offset], tunes[source + offset], semitones)
        )
    shared: dict[int, Counter[int]] = {first: Counter() for first in starts}
    for bar, source in sorted(pairs):
        if source != (first := starts[bisect_right(starts, bar) - 1]):
            shared[first][source] += 1
    return shared


def _are_alike(copy: BarTune, source: BarTune, semitones: int) -> bool:
    """Whether two bars have one tune. In a dance tune, their rhythm says little."""
    is_running = len(copy.notes) >= _RUNNING_NOTES and not (copy.words or source.words)
    return copy.likeness(source, semitones) > (_ALIKE_IF_RUNNING if is_running else ALIKE)


def _give_roles(sections: Sequence[_Sung], *, has_words: bool) -> None:
    tunes = list(dict.fromkeys(section.tune for section in sections))
    if chorus := _chorus(tunes, has_words=has_words):
        _roles_around(chorus, sections, tunes)
        return
    # Without a chorus, only new words to the song's first tune make verses.
    verse = next((tune for tune in tunes[:2] if len(tune.texts) > 1), None)
    if verse is None or not has_words:
        return
    # A song may open with its chorus, which would be the highest of several tunes.
    others = [tune.height for tune in tunes if tune is not verse]
    if len(others) > 1 and verse.height > max(others):
        return
    for section in verse.sections:
        section.role = VERSE
    for section in _refrains_to(verse, sections):
        section.role = CHORUS
    for one, two, middle, after in zip(*(sections[n:] for n in range(4)), strict=False):
        if one.tune is two.tune is after.tune is verse and middle.tune is not verse:
            middle.role = BRIDGE


def _refrains_to(verse: _Tune, sections: Sequence[_Sung]) -> list[_Sung]:
    """The sections with much the verse's tune that bring the same words after each new verse."""
    pairs = grouped(
        (pair for pair in pairwise(sections) if pair[1].tune is verse), lambda pair: pair[1].text
    )
    for text, found in pairs.items():
        after = {old.text for old, _ in found if old.tune is verse and old.text != text}
        if text and len(after) == len(found) > 1:
            return [new for _, new in found]
    return []


def _chorus(tunes: Sequence[_Tune], *, has_words: bool) -> _Tune | None:
    """The tune that is most like a chorus, if any is likely to be one."""
    returning = [tune for tune in tunes if tune.entries > 1]
    if not returning:
        return None
    opening = returning[0]
    least_same = min(tune.sameness for tune in tunes if tune.entries > 1 or len(returning) == 1)
    last = max(tune.sections[-1].first for tune in returning)

    def keeps_its_words(tune: _Tune) -> bool:
        if not has_words or tune.returned < _SAME_WORDS or tune.sameness <= least_same:
            return False
        # A first part that comes once more after a middle part is no chorus.
        return tune is not tunes[0] or (tune.sameness >= 2 and len(returning) + tune.entries > 3)

    def frames_the_song(tune: _Tune) -> bool:
        between = [other.height for other in tunes[1:]]
        is_high = len(between) > 1 and tune.height >= fmean(between) + _HIGHER
        return tune is tunes[0] and has_words and tune.returned >= _SAME_WORDS and is_high

    def crowns_the_verse(tune: _Tune) -> bool:
        is_sung_most = len(tune.sections) > len(opening.sections)
        closes = tune.sections[-1].first == last
        return (
            tune.height >= opening.height + (0 if is_sung_most and closes else _HIGHER)
            and tune.sections[-1].first > opening.sections[-1].first
            and (not has_words or tune.returned >= _SOME_WORDS)
        )

    def merit(tune: _Tune) -> float:
        closes = tune.sections[-1].first == last
        bars = sum(section.stop - section.first for section in tune.sections)
        return 0.5 * tune.height + tune.entries + bars / 16 + closes + 2 * keeps_its_words(tune)

    signs = (keeps_its_words, frames_the_song, crowns_the_verse)
    likely = [tune for tune in returning if any(sign(tune) for sign in signs)]
    return max(likely, key=merit, default=None)


def _roles_around(chorus: _Tune, sections: Sequence[_Sung], tunes: Sequence[_Tune]) -> None:
    """Give the roles of a song that has a chorus."""
    others = [tune for tune in tunes if tune is not chorus]
    verse = next((tune for tune in others if len(tune.sections) > 1), others[0])
    if verse.sameness >= chorus.sameness > 1 and verse.sections[0].first > sections[0].first:
        verse = next((tune for tune in others if len(tune.texts) > 1), others[0])
    roles = {chorus: CHORUS, verse: VERSE}
    neighbours = Counter((old.tune, new.tune) for old, new in pairwise(sections))
    adjoining = Counter((a.tune, b.tune) for a, b in pairwise(sections) if a.stop == b.first)
    returning = [tune for tune in others if tune is not verse and tune.entries > 1]
    opening = chorus
    for tune in returning:
        # The tune before a chorus is its first half if it is as high. Less will do where it has
        # a pre-chorus itself, and least if it keeps its words as well.
        least = chorus.height - 1
        if not neighbours[verse, tune]:
            keeps_words = tune.sameness >= chorus.sameness > 1
            least = min(
                least, chorus.height - (chorus.height - verse.height) / (2 if keeps_words else 3)
            )
        is_high = tune.height > max(least, verse.height + _HIGHER)
        if adjoining[tune, chorus] >= max(chorus.entries - 1, 2) and is_high:
            roles[tune], opening = CHORUS, tune
        elif adjoining[chorus, tune] == tune.entries and tune.returned >= _SOME_WORDS:
            roles[tune] = CHORUS
    for tune in (tune for tune in returning if tune not in roles):
        if neighbours[tune, opening] > max(neighbours[chorus, tune], 1):
            roles[tune] = PRE_CHORUS if tune.sections[0].first > verse.sections[0].first else ""
        elif neighbours[verse, tune] == tune.entries:
            roles[tune] = VERSE
    for section in sections:
        section.role = roles.get(section.tune, "")

    runs = [list(run) for _, run in groupby(sections, lambda section: section.role == CHORUS)]
    choruses = 0
    for run in runs:
        choruses += run[0].role == CHORUS
        _roles_of_the_rest(run, choruses, is_last=run is runs[-1])


def _roles_of_the_rest(run: Sequence[_Sung], choruses: int, *, is_last: bool) -> None:
    """Give roles, by their place, to the sections between two choruses whose tunes gave none."""
    found = [section.role for section in run]
    for index, section in enumerate(run):
        before, after = found[:index][-2:], found[index + 1 : index + 3]
        is_short = section.stop - section.first <= _USUAL_SECTION
        if section.role:
            continue
        if is_last:
            section.role = OUTRO if is_short and len(run) == 1 and section.tune.entries == 1 else ""
        elif VERSE in after:
            section.role = INTRO if is_short and not (choruses or index) else ""
        elif VERSE in before and PRE_CHORUS in after:
            section.role = VERSE
        elif before[-1:] == [VERSE] and section is run[-1] and is_short:
            section.role = PRE_CHORUS
        elif choruses > 1 and section.tune.entries == 1 and VERSE not in before:
            section.role = BRIDGE
        elif PRE_CHORUS in after:
            section.role = VERSE


def _numbered(sections: Sequence[_Sung]) -> dict[int, str]:
    """Names such as `Verse 2`, `Chorus`, `Chorus b` for what goes on with it, and `Part A2`."""
    names = {}
    times: Counter[str] = Counter()
    parts: dict[_Tune, str] = {}
    # The sections of the verse or the chorus that is under way.
    whole: list[_Sung] = []
    for section in sections:
        stem = section.role or parts.setdefault(section.tune, _part_name(len(parts)))
        if not _goes_on(whole, section):
            whole = []
            times[stem] += 1
        number = str(times[stem]) if times[stem] > 1 or stem == VERSE else ""
        letter = ascii_lowercase[len(whole)] if whole else ""
        joint = "" if not section.role and stem[-1].isalpha() else " "
        names[section.first] = f"{stem}{joint}{number}{letter}".strip()
        whole.append(section)
    return names


def _goes_on(whole: Sequence[_Sung], section: _Sung) -> bool:
    """Whether a section is a further piece of a verse or chorus, and not the next of them."""
    if not (whole and section.role) or len(whole) == len(ascii_lowercase):
        return False
    first, last = whole[0], whole[-1]
    starts_again = section.tune is first.tune and (
        section.role == VERSE or section.text == first.text or last.tune is not first.tune
    )
    return last.role == section.role and last.stop == section.first and not starts_again


def numbered_part(name: str, is_taken: Callable[[str], object]) -> str:
    """A part's name with the first free number, as its exact repeats are written without one."""
    if not (found := re.fullmatch(r"(Part [A-Z])\d+", name)):
        return name
    return next(each for number in count(2) if not is_taken(each := f"{found[1]}{number}"))


def _part_name(number: int) -> str:
    rounds, letter = divmod(number, len(_LETTERS))
    return f"Part {_LETTERS[letter]}{f'-{rounds + 1}' if rounds else ''}"
