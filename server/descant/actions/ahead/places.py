"""Finds the place in a text for what a merge says of a note, a bar or a setting."""

from bisect import bisect_right
from collections.abc import Sequence

from descant.language.analysis import Analysis
from descant.merge.log import ChangeNotInText, Conflict
from descant.merge.state import State
from descant.merge.wording import note_in_bar
from descant.score.model import Note
from descant.source.text import Span
from descant.source.wording import quoted


class Places:
    """Where a text has a note, a bar or a setting, or else the line that is nearest to that."""

    def __init__(self, analysis: Analysis, song: State) -> None:
        self.analysis, self.song = analysis, song
        self._voices = analysis.score.voices

    @property
    def top(self) -> Span:
        lines = (line for line in self.analysis.lines if line.statement)
        return next((line.whole_span for line in lines), Span(0, 0))

    def setting(self, name: str) -> Span:
        sections = (self.analysis.outline.opening, *self.analysis.outline.headed)
        stated = (each.settings[name] for each in sections if name in each.settings)
        return next((each.line.whole_span for each in stated), self.top)

    def change(self, change: ChangeNotInText) -> Span:
        """The changed note, or for a new one the note that it follows or else leads to."""
        voice, notes = self._voices[change.part], self.song.parts[change.part].notes
        if change.note is not None:
            written, wanted = notes[change.note], change.wanted
            is_a_word = wanted and (wanted.pitch, wanted.edges) == (written.pitch, written.edges)
            return self._note(voice.notes[change.note], is_for_its_word=bool(is_a_word))
        assert change.wanted
        after = bisect_right(notes, change.wanted.onset, key=lambda note: note.onset)
        around = (at for at in (after - 1, after) if 0 <= at < len(notes))
        in_its_bar = [at for at in around if self.song.bar_of(notes[at].onset) == change.bar]
        return (
            voice.notes[in_its_bar[0]].span if in_its_bar else self.bar(change.bar, [change.part])
        )

    def conflict(self, conflict: Conflict) -> Span:
        tracks = enumerate(self.song.parts[: len(self._voices)])
        parts = [at for at, part in tracks if conflict.where.endswith(f", {part.name}")]
        if conflict.bar is None:
            return self.setting(conflict.where.removeprefix("The "))
        for part, index in self._notes_in(conflict.bar, parts):
            written = self.song.parts[part].notes[index]
            if note_in_bar(written, self.song) == conflict.in_text:
                pitch, _, timing = conflict.in_text.partition(quoted(written.lyric))
                theirs = conflict.in_project
                is_a_word = theirs.startswith(pitch) and theirs.endswith(timing)
                return self._note(self._voices[part].notes[index], is_for_its_word=is_a_word)
        return self.bar(conflict.bar, parts)

    def _note(self, note: Note, *, is_for_its_word: bool) -> Span:
        """A note's place. A later verse's word is marked itself, as its note shows another."""
        if not (is_for_its_word and note.lyric_span):
            return note.span
        of_note, of_word = (
            self.analysis.section_at(at.start) for at in (note.span, note.lyric_span)
        )
        return note.span if of_note is of_word else note.lyric_span

    def bar(self, bar: int, parts: Sequence[int] = ()) -> Span:
        """A bar's notes in some voices or else in any, or the heading of the bar's section."""
        found = self._notes_in(bar, parts) or self._notes_in(bar, range(len(self._voices)))
        if spans := [self._voices[part].notes[index].span for part, index in found]:
            index = self.analysis.index
            line_end = index.ends[index.locate(spans[0].start)[0]]
            return Span(spans[0].start, max(at.end for at in spans if at.start <= line_end))
        begun = [each for each in self.analysis.score.sections if each.first_bar < bar]
        if begun and begun[-1].name:
            return begun[-1].span
        earlier = (self._notes_in(at, range(len(self._voices))) for at in range(bar - 1, 0, -1))
        last = next((notes[-1] for notes in earlier if notes), None)
        return self._voices[last[0]].notes[last[1]].span if last else self.top

    def _notes_in(self, bar: int, parts: Sequence[int]) -> list[tuple[int, int]]:
        found = []
        for part in parts:
            notes = self.song.parts[part].notes
            first, last = (
                bisect_right(notes, at, key=lambda note: self.song.bar_of(note.onset))
                for at in (bar - 1, bar)
            )
            found += [(part, index) for index in range(first, last)]
        return found
