"""Gathers what a text says besides its notes and words: slurs, ornaments, dynamics and swing."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from descant.notate.bars import write_span
from descant.notate.dynamics import DynamicsWriter
from descant.notate.note_marks import is_silent, is_too_slow, with_held_rests, with_ornaments
from descant.notate.rows import TextRow, music, setting
from descant.notate.slurs import with_slurs
from descant.notate.swing import straightened
from descant.notate.values import exact_number
from descant.notate.voices import TextVoice
from descant.notate.written_marks import Stretch, stretches_in, with_fermata_items
from descant.score.imported import DynamicMark, ImportedMusic
from descant.score.swing import STRAIGHT
from descant.score.time import ZERO, Bars, Fraction, Tempo, index_at
from descant.source.grouping import grouped
from descant.source.wording import bar_list

if TYPE_CHECKING:
    from descant.notate.copies import SectionMusic

# The kinds of mark, as a remark names them.
SLURS, ON_NOTES, ON_RESTS = "slurs", "signs on notes", "fermatas over rests"
DYNAMICS, SWING = "dynamics", "swing"


class SongMarks:
    """The voices with their marks, and the rows that each section needs for them, in order."""

    def __init__(
        self,
        imported: ImportedMusic,
        voices: Sequence[TextVoice],
        bars: Bars,
        tempos: Sequence[Tempo],
        *,
        finds_swing: bool,
        left_out: Collection[str],
    ) -> None:
        """`finds_swing` writes a swung tune straight. `left_out` are kinds of mark."""
        self.remarks: list[str] = []
        self._bars = bars
        # Each change with the number of its bar.
        self._swing = [(0, STRAIGHT)]
        if SWING not in left_out and imported.swing:
            self._swing = self._stated_swing(imported)
        elif SWING not in left_out and finds_swing and (found := straightened(voices, bars)):
            voices, share = found
            self._swing = [(0, share)]
            self.remarks.append(
                f"The tune is swung, and is written straight with `swing: {_percent(share)}`."
            )
        if ON_NOTES not in left_out:
            voices = [with_ornaments(voice, bars, tempos, self.remarks) for voice in voices]
        if SLURS not in left_out:
            voices = with_slurs(voices, bars, imported.sections)
        if ON_RESTS not in left_out and imported.rest_fermatas:
            rests = [rest for rest in imported.rest_fermatas if not is_too_slow(tempos, rest[0])]
            voices = list(with_held_rests(voices, rests))
        self.voices = voices
        self._rests_to_write = [] if ON_RESTS in left_out else sorted(imported.rest_fermatas)
        # Those that the text has.
        self.held_rests: list[Stretch] = []
        self._dynamics = None
        if DYNAMICS not in left_out and any(voice.part.dynamics for voice in voices):
            self._dynamics = DynamicsWriter(voices, bars, self.remarks)
        # None where it depends on how a copy comes to be written.
        self._swing_in_force: Fraction | None = STRAIGHT

    @property
    def swing_bars(self) -> list[int]:
        """The bars that must start a section, as the swing changes there."""
        return [bar for bar, _ in self._swing]

    @property
    def dynamics(self) -> Mapping[str, Sequence[DynamicMark]]:
        """What each voice is to sing, once every section has had its rows."""
        return self._dynamics.marks if self._dynamics else {}

    def swing_in(self, bar: int) -> Fraction:
        _, share = self._swing[index_at(self._swing, bar, lambda change: change[0])]
        return share

    def _stated_swing(self, imported: ImportedMusic) -> list[tuple[int, Fraction]]:
        """The file's swing, which a meter in threes has no use for."""
        bars = self._bars
        stated = {bars.at(max(beat, ZERO)): share for beat, share in imported.swing}
        changes: list[tuple[int, Fraction]] = []
        share = STRAIGHT
        for bar in sorted({0, *stated, *(bar for bar, _ in bars.changes)}):
            # A percentage has decimals, and no thirds.
            share = round(stated.get(bar, share), 3)
            wanted = STRAIGHT if bars.meter(bar).is_compound else share
            if not changes or changes[-1][1] != wanted:
                changes.append((bar, wanted))
        return changes

    def swing_rows(self, first: int, source: int | None = None) -> list[TextRow]:
        """Any `swing:` for the section at a bar, which may be a copy of the one at `source`."""
        share = self.swing_in(first)
        if share == (self._swing_in_force if source is None else self.swing_in(source)):
            return []
        self._swing_in_force = share if source is None else None
        return [setting("swing", _percent(share))]

    def rows(self, section: "SectionMusic", source: "SectionMusic | None" = None) -> list[TextRow]:
        """A section's swing and dynamics, and its held rests if nobody sings in it."""
        copied = source.first if source else None
        rows = self.swing_rows(section.first, copied)
        if self._dynamics:
            sung = {name: passage.sounding for name, passage in section.passages.items()}
            rows += self._dynamics.rows(section.first, section.stop, sung, copied)
        return rows + self._rest_rows(section)

    def _rest_rows(self, section: "SectionMusic") -> list[TextRow]:
        """Note which held rests a section's voices have, or give them to the first voice."""
        bars = self._bars
        rests = stretches_in(
            self._rests_to_write, bars.start(section.first), bars.start(section.stop)
        )
        if not rests:
            return []
        carried = {rest for passage in section.passages.values() for rest in passage.held_rests}
        rows = []
        if not section.passages and self.voices:
            voice = self.voices[0]
            carried = {rest for rest in rests if is_silent(voice, rest)}
            for bar, found in grouped(sorted(carried), lambda rest: bars.at(rest[0])).items():
                items = with_fermata_items([], found)
                text = write_span(
                    items, bars, bars.start(bar), bars.start(bar + 1), unit=section.unit
                )
                rows.append(music(f"{voice.name}@{bar - section.first + 1}", text))
        self.held_rests += sorted(carried)
        if lost := [bars.at(rest[0]) + 1 for rest in rests if rest not in carried]:
            self.remarks.append(f"In {bar_list(lost)}, a fermata over a rest is left out.")
        return rows


def _percent(share: Fraction) -> str:
    return f"{exact_number(share * 100)}%"
