"""Makes each voice's part from a section's own lines, laid over the parts that it copies."""

from collections.abc import Mapping, Sequence

from descant.language.notes import TIMING, LaidNote, Part, Stretch, Window, starting_in
from descant.language.parse import syntax
from descant.language.parse.bar_ranges import BarPlace
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.following.windows import laid_over_each_other, outside, ready_for
from descant.language.unfold.lost_ties import warn_of_cut_ties, warn_of_rest_held
from descant.language.unfold.ranges import stated_ranges
from descant.language.unfold.runs import Run
from descant.language.unfold.scope import Scope
from descant.language.unfold.words import binding
from descant.language.unfold.words.binding import PatchWords
from descant.language.unfold.words.whole_words import beats_taken
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import Label, Report, rewrite
from descant.source.grouping import grouped
from descant.source.text import Span

_TUNES = (syntax.Notes, syntax.Follow)
# How far back along a chain of copies a following voice's held vowels are looked for.
_MOST_EARLIER = 32


class _OwnLines:
    """What one section writes for one voice."""

    def __init__(self, line: Line, replaces_all: bool) -> None:
        self.last_line = line
        self.replaces_all = replaces_all
        self.runs: list[Run] = []
        self.windows: list[Window] = []
        # Its notes since it last had words, and the first of them that waits for some.
        self.unbound: list[LaidNote] = []
        self.first_wordless: LaidNote | None = None
        # The words under its `@bar` lines in a copy, which may yet run on past them.
        self.patch_words: list[PatchWords] = []
        self.following = False
        # How many of its windows have had words of their own.
        self.worded_windows = 0
        # The runs that have not yet ended a line where their range ends, with their first lines.
        self.unended: dict[Run, Line] = {}


class PartsBuilder:
    """Reads lines of notes, words and `follow`, and gives out the words as it goes."""

    def __init__(
        self,
        scope: Scope,
        copied: Mapping[str, Part],
        source_lost: bool,
        begun: Mapping[str, int] | None = None,
    ) -> None:
        """Start from the parts that the section copies.

        `begun` is for lines from the middle of a section: the bar that each voice is at.
        """
        self._begun = begun or {}
        self._scope = scope
        self._copied = copied
        self._source_lost = source_lost
        self._own: dict[str, _OwnLines] = {}
        # The `lyrics:` lines since the last line of notes.
        self._block: list[Line] = []
        # Words with no notes above them, by voice; None is every voice.
        self._new_words: dict[str | None, list[Line]] = {}
        # In a copy, the shared words of each voice whose notes are all new.
        self._under_new_notes: dict[str, list[Line]] = {}
        # The voices with a line that states a range.
        self._ranged: set[str | None] = set()

    def build(self, lines: Sequence[Line]) -> dict[str, Part]:
        tunes = [line for line in lines if isinstance(line.statement, _TUNES)]
        self._ranged = {
            voice_key(line) for line in tunes if stated_ranges.range_of(self._scope, line)
        }
        for line in lines:
            if isinstance(line.statement, syntax.Lyrics):
                self._block.append(line)
            elif isinstance(line.statement, _TUNES):
                self._give_out_words()
                self._read(line, line.statement)
        self._give_out_words()
        reworded, runs_on = self._reworded()
        for own in self._own.values():
            for run in own.runs:
                run.report_wrong_bars()
        if self._ranged:
            self._check_ranges(tunes)

        parts, with_own_words = {}, {}
        for voice in {**self._copied, **self._own}:
            part = self._merged(voice, reworded.get(voice))
            if part.windows and voice in self._new_words and not part.notes:
                part = self._with_own_words(voice, part, self._new_words[voice])
            elif part.windows and (None in self._new_words or runs_on):
                if self._kept(voice) and (part.own_words or any(at.words for at in part.windows)):
                    with_own_words[voice] = part
                part = self._with_own_words(voice, part, ())
            has_new_words = voice in self._own or voice in reworded
            if has_new_words and any(
                at.options.phonemes or at.options.language for at in part.notes
            ):
                from descant.language.unfold.pronunciation.own_words import tie_to_words

                tie_to_words(part.notes)
            parts[voice] = part
        if self._copied and self._own and (self._new_words or self._under_new_notes):
            from descant.language.unfold.words.whose_words import warn_of_voices_left_out

            under = self._under_new_notes
            warn_of_voices_left_out(self._scope, tunes, self._copied, parts, under, self._new_words)
        if with_own_words:
            from descant.language.unfold.words.followers_words import warn_of_replaced_own_words

            warn_of_replaced_own_words(self._scope, lines, self._copied, parts, with_own_words)
        return self._with_words_kept(parts) if self._copied else parts

    def _check_ranges(self, tunes: Sequence[Line]) -> None:
        for lines in grouped(tunes, lambda line: (voice_key(line), type(line.statement))).values():
            stated_ranges.report_overlaps(self._scope, lines)
        for own in self._own.values():
            for run, line in own.unended.items():
                is_doubtful = run.lost or any(note.doubtful & TIMING for note in run.notes)
                if self._scope.timing_known and not is_doubtful:
                    stated_ranges.report_wrong_end(self._scope, line, run.line, run.position)

    def _with_own_words(self, voice: str, part: Part, lines: Sequence[Line]) -> Part:
        """Give a following voice other words, or its model's, but for this section's ranges."""
        own = {window.line for window in self._own[voice].windows} if voice in self._own else ()
        windows = [each if each.line in own else each._replace(words=()) for each in part.windows]
        source = self._copied.get(voice)
        earlier = (source.own_words, *source.earlier_words[:_MOST_EARLIER]) if source else ()
        return part._replace(windows=tuple(windows), own_words=tuple(lines), earlier_words=earlier)

    def _with_words_kept(self, parts: dict[str, Part]) -> dict[str, Part]:
        """Shorten the words of copied ranges that this section's lines take some notes from."""
        cut = [
            voice
            for voice in self._own
            if (kept := self._kept(voice)) and any(window.words for window in kept.windows)
        ]
        if not cut:
            return parts
        from descant.language.unfold.ranges.copied_windows import with_words_kept

        return with_words_kept(self._scope, self._scope, self._copied, parts, cut)

    @property
    def waits_for_words(self) -> bool:
        return any(own.first_wordless for own in self._own.values())

    @property
    def has_stray_words(self) -> bool:
        return bool(self._new_words)

    def _read(self, line: Line, statement: syntax.Notes | syntax.Follow) -> None:
        """Add a line of notes, or a `follow`, to its voice's part."""
        voice = name_key(statement.voice.text)
        is_first = voice not in self._own and voice not in self._begun
        own = self._own.setdefault(voice, _OwnLines(line, replaces_all=statement.at is None))
        before, own.last_line = own.last_line, line
        bar = self._scope.first_bar(line) or self._begun.get(voice, 0)
        if own.following and statement.at is None:
            self._report_missing_bar(line, before, own.windows[-1].end)

        if isinstance(statement, syntax.Follow):
            stretch = Stretch(self._scope.bars.start(bar) if bar else None, None)
            if stated := stated_ranges.range_of(self._scope, line):
                stretch = stated_ranges.stretch_of(stated, self._scope.bars)
            elif own.runs and statement.at is None:
                stretch = Stretch(own.runs[-1].position, None)
            own.windows.append(Window(line, statement, stretch))
            own.following = True
            return
        if not own.runs or statement.at:
            own.runs.append(Run(self._scope, line, bar, may_pick_up=is_first and bar == 0))
        own.following = False
        run = own.runs[-1]
        notes = run.read(line, statement.items)
        if is_first and run.has_pickup:
            warn_of_rest_held(self._scope, line)
        if run.range and run.range.last:
            if statement.at:
                own.unended[run] = line
            if run.position == run.range.last.end(self._scope.bars):
                own.unended.pop(run, None)
        own.unbound += notes
        if own.first_wordless is None:
            own.first_wordless = next((note for note in notes if note.waits_for_words), None)

    def _report_missing_bar(self, line: Line, follow: Line, until: Fraction | None) -> None:
        """Report a line with no `@` after a `follow`, which lasts until a beat or to the end."""
        message, fixes = "This voice follows another to the end of the section.", []
        if until is not None:
            message = "A line does not go on from a range that follows another voice."
            assert isinstance(line.statement, _TUNES)
            end = line.span(line.statement.voice).end
            after = f"@{BarPlace.starting(until, self._scope.bars)}"
            fixes = [rewrite(Span(end, end), after, sure=False)]
        message += " Give this line a `@bar`."
        related = [Label(follow.body_span, "it follows from here")]
        self._scope.report.add("bad-follow", message, line.whole_span, related=related, fixes=fixes)

    def _give_out_words(self) -> None:
        """Bind the last `lyrics:` lines: a voice's own first, then shared ones to the rest."""
        by_voice = grouped(self._block, voice_key)
        self._block = []
        for voice in sorted(by_voice, key=lambda voice: voice is None):
            lines = by_voice[voice]
            if voice in self._ranged and voice in self._own and self._serve_ranges(voice, lines):
                continue
            waiting = [
                (own.first_wordless.line.offset, name, own)
                for name, own in self._own.items()
                if own.first_wordless and voice in (None, name)
            ]
            for _, name, own in sorted(waiting):
                if self._copied and not own.replaces_all:
                    own.patch_words.append(PatchWords(own.unbound, lines))
                else:
                    binding.bind(self._scope, name, own.unbound, lines, is_under_its_notes=True)
                    if self._copied and voice is None:
                        self._under_new_notes.setdefault(name, []).extend(lines)
                own.unbound, own.first_wordless = [], None
            if not waiting:
                self._new_words.setdefault(voice, []).extend(lines)

    def _serve_ranges(self, voice: str, lines: Sequence[Line]) -> bool:
        """Give a voice's words to its windows that have none yet, and say whether any took them.

        They serve its waiting notes too, and those alone if they are just enough for them.
        """
        own = self._own[voice]
        first, own.worded_windows = own.worded_windows, len(own.windows)
        if first == len(own.windows):
            return False
        if own.first_wordless and not PatchWords(own.unbound, lines).misfit:
            return False
        sharing = frozenset(note.line for note in own.unbound if own.first_wordless)
        own.windows[first:] = [
            window._replace(words=tuple(lines), sharing_words=sharing)
            for window in own.windows[first:]
        ]
        own.unbound, own.first_wordless = [], None
        return True

    def _kept(self, voice: str) -> Part | None:
        """The part that a voice copies, unless its own lines replace all of it."""
        own = self._own.get(voice)
        return None if own and own.replaces_all else self._copied.get(voice)

    def _new_words_by_voice(self) -> dict[str, list[Line]]:
        """Decide which copied parts take the words that have no notes above them."""
        kept = {voice: part for voice in self._copied if (part := self._kept(voice)) and part.notes}
        worded = [
            voice for voice, part in kept.items() if any(note.syllable for note in part.notes)
        ]
        found: dict[str, list[Line]] = {}
        for voice, lines in self._new_words.items():
            if voice is None:
                takers = [name for name in worded or kept if name not in self._new_words]
            elif voice not in kept and self._only_follows(voice):
                continue
            else:
                takers = [voice] if voice in kept else []
            found |= dict.fromkeys(takers, lines)
            if not takers and not self._source_lost:
                binding.report_no_notes(self._scope, lines, after_notes=bool(self._own))
        return found

    def _only_follows(self, voice: str) -> bool:
        if own := self._own.get(voice):
            kept = self._kept(voice)
            is_wordless = any(not window.words for window in own.windows)
            return bool(is_wordless or (kept and kept.windows)) and not own.runs
        return voice in self._copied and bool(self._copied[voice].windows)

    def _reworded(self) -> tuple[dict[str, list[LaidNote]], bool]:
        """Give out a copy's new words, and those under its `@bar` lines, as `reword` does."""
        new_words = self._new_words_by_voice() if self._new_words else {}
        if not new_words and not any(own.patch_words for own in self._own.values()):
            return {}, False
        from descant.language.unfold.words.new_words import CopiedVoice, reword

        voices = {}
        for voice in {**self._copied, **self._own}:
            kept, own = self._kept(voice), self._own.get(voice)
            notes = kept.notes if kept else []
            covered = self._replaced_beats(own, notes) if own and notes else []
            patches = [note for run in own.runs for note in run.notes] if own else []
            voices[voice] = CopiedVoice(
                notes,
                frozenset(note for ends in covered for note in notes[starting_in(notes, *ends)]),
                sorted(patches, key=lambda note: note.onset),
                own.patch_words if own else (),
                new_words.get(voice, ()),
            )
        return reword(self._scope, voices)

    def _replaced_beats(
        self, own: _OwnLines, copied: Sequence[LaidNote]
    ) -> list[tuple[Fraction | None, Fraction | None]]:
        """The beats in which a voice's own lines replace the notes that it copies.

        Written notes replace just their own beats, as they may take up a word where they cut it.
        """
        written = [(start, end) for start, end, _, _ in map(self._covered, own.runs)]
        return [*written, *(beats_taken(copied, each.stretch) for each in self._own_windows(own))]

    def _merged(self, voice: str, reworded: list[LaidNote] | None) -> Part:
        """Put a voice's own lines over what it copies, which may have new words."""
        kept, own = self._kept(voice), self._own.get(voice)
        notes = reworded or (kept.notes if kept else [])
        own_windows = self._own_windows(own) if own else []
        if own is None:
            assert kept is not None
            return kept._replace(notes=notes)

        followed = [window.stretch for window in own_windows]
        covered = [*map(self._covered, own.runs), *followed] if kept else []
        windows = list(kept.windows) if kept else []
        to_cut = len(windows) + len(kept.pauses if kept else ())
        self._scope.work.items.spend(to_cut * len(covered) // 16, own.last_line.whole_span)
        for stretch in covered:
            windows = outside(windows, stretch)
        written = self._in_order(own.runs)
        if notes:
            self._scope.work.items.spend(len(notes) * len(covered) // 16, own.last_line.whole_span)
            for window in own_windows:
                notes = list(ready_for(self._scope, window, notes))
            before = notes
            replaced = self._replaced_beats(own, before)
            for start, end in replaced:
                notes = _without(notes, start, end)
            warn_of_cut_ties(self._scope, before, written, replaced)
            notes = sorted(notes + written, key=lambda note: note.onset)
            binding.report_cut_words(self._scope, before, notes)
        pauses = [
            pause
            for pause in (kept.pauses if kept else ())
            if not any(pause.starts_in(stretch.start, stretch.end) for stretch in covered)
        ]
        return Part(
            notes or written,
            (*windows, *own_windows),
            end=max([kept.end if kept else ZERO, *(run.position for run in own.runs)]),
            end_known=not any(run.lost for run in own.runs) and (not kept or kept.end_known),
            last_line=own.last_line,
            own_words=kept.own_words if kept else (),
            earlier_words=kept.earlier_words if kept else (),
            pauses=(*pauses, *(pause for run in own.runs for pause in run.pauses)),
        )

    def _covered(self, run: Run) -> Stretch:
        """A run's range, or else the whole bars that it touches. Either has its pickup."""
        bars = self._scope.bars
        start = None if run.has_pickup else run.start
        if run.range is None:
            return Stretch(start, bars.start(bars.needed(run.position)))
        return Stretch(start, run.position, starts_by_word=True, ends_by_word=True)

    def _own_windows(self, own: _OwnLines) -> list[Window]:
        """Find where a voice follows: as its lines say, but for where it has lines of notes."""
        if not own.windows:
            return []
        self._scope.work.items.spend(
            len(own.runs) * len(own.windows) // 16, own.last_line.whole_span
        )
        windows = laid_over_each_other(own.windows)
        for run in own.runs:
            covered = self._covered(run)
            runs_on = any(window.start == run.position for window in own.windows)
            windows = outside(windows, covered._replace(end=run.position) if runs_on else covered)
        return windows

    def _in_order(self, runs: list[Run]) -> list[LaidNote]:
        """Sort the runs' notes by time, and report and drop any that overlaps another."""
        if len(runs) == 1:
            return runs[0].notes
        notes: list[LaidNote] = []
        for note in sorted((note for run in runs for note in run.notes), key=lambda n: n.onset):
            if notes and note.onset < notes[-1].end:
                report_overlap(self._scope, notes[-1], note, self._scope.report)
            else:
                notes.append(note)
        return notes


def report_overlap(scope: Scope, first: LaidNote, second: LaidNote, report: Report) -> None:
    if (first.doubtful | second.doubtful) & TIMING:
        return
    if second.onset < 0:
        into = f" into [{scope.name}]" if scope.name else ""
        message = f"The pickup{into} runs into a note of the section before."
        advice = ["A pickup sounds over the rests that end the section before. Shorten that note."]
        held, leading = (at.line.statement for at in (first, second))
        if isinstance(held, syntax.Notes) and isinstance(leading, syntax.Notes):
            own, model = held.voice.text, leading.voice.text
            if name_key(own) != name_key(model):
                advice.append(
                    f"The note is written for {own} and the pickup for {model}. A voice that "
                    "follows another takes its pickup too, unless its line says `@1.1`."
                )
    else:
        message = f"Two notes of one voice overlap in {scope.bar_name_at(second.onset)}."
        advice = ["A voice sings one note at a time. Put the other in a second voice."]
    related = [Label(first.span, "while this note still sounds")]
    report.add("overlap", message, second.span, "this note starts", related=related, help=advice)


def _without(notes: list[LaidNote], start: Fraction | None, end: Fraction | None) -> list[LaidNote]:
    """Drop the notes that start between two beats, and cut short one that is held into them."""
    dropped = starting_in(notes, start, end)
    before = notes[: dropped.start]
    if before and start is not None and start != end:
        before[-1] = before[-1].cut_short(start)
    return before + notes[dropped.stop :]
