"""Gathers what a text says besides its notes and words: slurs, ornaments, dynamics and swing."""

from collections.abc import Collection, Sequence

from descant.notate.note_marks import (
    ORNAMENTS,
    is_too_slow,
    with_held_rests,
    with_ornaments,
    with_room_to_breathe,
)
from descant.notate.rows import TextRow, setting
from descant.notate.slurs import with_slurs
from descant.notate.swing import straightened
from descant.notate.values import exact_number
from descant.notate.voices import TextVoice
from descant.notate.written_marks import stretches_in
from descant.score.imported import ImportedMusic
from descant.score.swing import STRAIGHT
from descant.score.time import ZERO, Bars, Fraction, Tempo, index_at

# The kinds of mark, as a remark names them.
SLURS, ON_NOTES, ON_RESTS = "slurs", "signs on notes", "fermatas over rests"
DYNAMICS, SWING = "dynamics", "swing"


class SongMarks:
    """The voices with their marks, and the song's swing and held rests."""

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
        self.bars = bars
        # Each change with the number of its bar.
        self._swing = [(0, STRAIGHT)]
        if SWING not in left_out and imported.swing:
            self._swing = self._stated_swing(imported)
        elif SWING not in left_out and finds_swing and (found := straightened(voices, bars)):
            voices, share = found
            self._swing = [(0, share)]
            self.remarks.append(
                f"The tune is swung, and is written straight with `swing: {percentage(share)}`."
            )
        if ON_NOTES not in left_out:
            voices = [with_ornaments(voice, bars, tempos, self.remarks) for voice in voices]
            voices = with_room_to_breathe(voices, bars, tempos, self.remarks)
        if SLURS not in left_out:
            voices = with_slurs(voices, bars, imported.sections)
        if ON_RESTS not in left_out and imported.rest_fermatas:
            rests = [
                rest for rest in sorted(imported.rest_fermatas) if not is_too_slow(tempos, rest[0])
            ]
            voices = list(with_held_rests(voices, rests))
        self.voices = voices
        self.held_rests = [] if ON_RESTS in left_out else sorted(imported.rest_fermatas)
        self.has_dynamics = DYNAMICS not in left_out and any(v.part.dynamics for v in voices)

    @property
    def swing_bars(self) -> list[int]:
        """The bars that must start a section, as the swing changes there."""
        return [bar for bar, _ in self._swing]

    @property
    def holds_first_bar(self) -> bool:
        """Whether a rest in the song's first bar has a fermata."""
        return bool(stretches_in(self.held_rests, ZERO, self.bars.start(1)))

    def kind_to_blame(self, suspected: str | None) -> str | None:
        """The kind of mark to do without, when the text fails its proof. None if it has none."""
        notes = [note for voice in self.voices for note in voice.notes]
        in_use = {
            SWING: any(share != STRAIGHT for _, share in self._swing),
            ON_RESTS: self.held_rests,
            SLURS: any(note.is_slur for note in notes),
            ON_NOTES: any(note.options.without(ORNAMENTS) is not note.options for note in notes),
            DYNAMICS: self.has_dynamics,
        }
        kinds = [kind for kind, is_used in in_use.items() if is_used]
        return suspected if suspected in kinds else next(iter(kinds), None)

    def swing_in(self, bar: int) -> Fraction:
        _, share = self._swing[index_at(self._swing, bar, lambda change: change[0])]
        return share

    def _stated_swing(self, imported: ImportedMusic) -> list[tuple[int, Fraction]]:
        """The file's swing, which a meter in threes has no use for."""
        bars = self.bars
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

    def opening_rows(self, first_bar: int) -> list[TextRow]:
        """The song's own `swing:`, if it starts with one."""
        share = self.swing_in(first_bar)
        return [] if share == STRAIGHT else [setting("swing", percentage(share))]


def percentage(share: Fraction) -> str:
    return f"{exact_number(share * 100)}%"
