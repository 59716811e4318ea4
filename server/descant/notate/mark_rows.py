"""Writes the rows that a section needs for its swing, its dynamics and its held rests."""

from collections.abc import Mapping, Sequence

from descant.notate.bars import write_span
from descant.notate.copies import SectionMusic
from descant.notate.dynamics import DynamicsWriter
from descant.notate.marks import SongMarks, percentage
from descant.notate.rows import TextRow, music, setting
from descant.notate.written_marks import Stretch, stretches_in, with_marked_tails
from descant.score.imported import DynamicMark
from descant.score.time import Fraction
from descant.source.grouping import grouped
from descant.source.wording import bar_list


class MarkWriter:
    """Is given the sections of one text in order, and keeps what it has written for the proof."""

    def __init__(self, marks: SongMarks, first_bar: int) -> None:
        self.marks = marks
        self.remarks = list(marks.remarks)
        self.held_rests: list[Stretch] = []
        self._dynamics = None
        if marks.has_dynamics:
            self._dynamics = DynamicsWriter(marks.voices, marks.bars, self.remarks)
        # None where it depends on how a copy comes to be written.
        self._swing_in_force: Fraction | None = marks.swing_in(first_bar)

    @property
    def dynamics(self) -> Mapping[str, Sequence[DynamicMark]]:
        """What each voice is to sing."""
        return self._dynamics.marks if self._dynamics else {}

    def may_copy(self, section: SectionMusic, source: SectionMusic) -> bool:
        """Whether two sections hold the same rests, as a copy has those of its source."""
        shift = self.marks.bars.start(section.first) - self.marks.bars.start(source.first)
        theirs = [(start + shift, end + shift) for start, end in self._rests_in(source)]
        return theirs == list(self._rests_in(section))

    def rows(self, section: SectionMusic, source: SectionMusic | None = None) -> list[TextRow]:
        """The rows for a section, which may be written as a copy of a source."""
        copied = source.first if source else None
        rows = self._swing_rows(section.first, copied)
        if self._dynamics:
            sung = {name: passage.sounding for name, passage in section.passages.items()}
            rows += self._dynamics.rows(section.first, section.stop, sung, copied)
        return rows + self._rest_rows(section)

    def _swing_rows(self, first: int, source: int | None) -> list[TextRow]:
        share = self.marks.swing_in(first)
        if share == (self._swing_in_force if source is None else self.marks.swing_in(source)):
            return []
        self._swing_in_force = share if source is None else None
        return [setting("swing", percentage(share))]

    def _rests_in(self, section: SectionMusic) -> Sequence[Stretch]:
        bars = self.marks.bars
        return stretches_in(
            self.marks.held_rests, bars.start(section.first), bars.start(section.stop)
        )

    def _rest_rows(self, section: SectionMusic) -> list[TextRow]:
        """Note which held rests a section's voices have. If nobody sings, the first voice rests."""
        bars, rests = self.marks.bars, self._rests_in(section)
        carried = {rest for passage in section.passages.values() for rest in passage.held_rests}
        rows = []
        if rests and self.marks.voices and not section.passages:
            voice = self.marks.voices[0]
            carried = set(stretches_in(voice.held_rests, rests[0][0], rests[-1][1]))
            for bar, found in grouped(sorted(carried), lambda rest: bars.at(rest[0])).items():
                items = with_marked_tails([], bars, found)
                text = write_span(
                    items, bars, bars.start(bar), bars.start(bar + 1), unit=section.unit
                )
                rows.append(music(f"{voice.name}@{bar - section.first + 1}", text))
        self.held_rests += sorted(carried)
        if lost := [bars.at(rest[0]) + 1 for rest in rests if rest not in carried]:
            self.remarks.append(f"In {bar_list(lost)}, a fermata over a rest is left out.")
        return rows
