"""Writes changed notes into a song: in place if all who share the text agree, or as exceptions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.pull.breaths import lost_breaths_of_words, with_breaths_as_marks
from descant.pull.delays import undelayed
from descant.pull.except_lines import exception_edits, sung_notes, unsound_lines
from descant.pull.goals import changes_to, goal_of, housed, reunited
from descant.pull.layout import NoteLayout, WorkingNote, WorkingNotes
from descant.pull.lyric_lines import lyric_edits
from descant.pull.marks import lacking_options, lost_with_its_word, with_marks_handed_on
from descant.pull.note_lines import (
    edits_in_place,
    is_better_restated,
    new_line_edits,
    restating_edits,
)
from descant.pull.note_text import flats_as_sharps
from descant.pull.part_diffs import PartDiff, diffs_of
from descant.pull.pronunciation import (
    lapsed_pronunciations,
    reworded_notes,
    with_pronunciation_of_lines,
)
from descant.pull.proof import prove
from descant.pull.revisions import (
    NoteWish,
    blameless,
    mishaps_in,
    revised,
    wishes_of,
    with_whole_words,
)
from descant.pull.shared_text import revisions_of
from descant.pull.voices_and_bars import (
    as_voices,
    count_in,
    lengthened,
    new_declarations,
    stretched,
    voices_restored,
)
from descant.pull.wanted import TOLERANCE, NewVoice, NoteChange, TargetNote, refusal, targets_of
from descant.score.breath_timing import without_breaths
from descant.score.model import Origin, Voice
from descant.score.options import NO_OPTIONS, OF_THE_WORD, NoteOptions
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.limits import LimitExceeded
from descant.source.text import Edit

# After so many, everything becomes an exception. This bounds the work on a long song.
_MOST_ATTEMPTS = 6
# Of editing, in one attempt.
_MOST_ROUNDS = 24


def rewritten(
    analysis: Analysis,
    changes: Mapping[str, Sequence[NoteChange]],
    new_voices: Sequence[NewVoice] = (),
    still_has: Mapping[tuple[str, int], Collection[str]] | None = None,
) -> str:
    """The text with these changes, by voice name. Raises DescantError if it can't say them.

    `analysis` has no errors. `still_has` names, by a voice's name and a note's index, which of
    the note's `phonemes` and `language` the project has too. Only those outlast the note's word.
    """
    score = analysis.score
    if unknown := changes.keys() - {voice.name for voice in score.voices}:
        raise KeyError(min(unknown))
    if not new_voices and not any(changes.values()):
        return analysis.index.text
    if not score.sections:
        raise refusal(score, None, ZERO, "it has no whole bar to add to")
    added = as_voices(score, new_voices)
    asked = dict(changes)
    for voice, new in zip(added, new_voices, strict=True):
        asked[voice.name] = [NoteChange(None, note) for note in new.notes]
    targets = {}
    for voice in (*score.voices, *added):
        wanted = targets_of(score, voice, undelayed(score, voice, asked.get(voice.name, ())))
        for at, target in enumerate(wanted):
            if still_has and target.number is not None:
                wanted[at] = target._replace(
                    still_has=still_has.get((voice.name, target.number), ())
                )
        targets[name_key(voice.name)] = with_marks_handed_on(wanted, voice.notes)
    try:
        has_breaths = any(
            at.origin is Origin.BREATH for voice in score.voices for at in voice.notes
        )
        if has_breaths or score.end_of_sound > score.end:
            with suppress(DescantError):
                return _Rewriter(analysis, added, targets, is_cautious=False).text()
        return _Rewriter(analysis, added, targets, is_cautious=True).text()
    except LimitExceeded as limit:
        end = max((wanted[-1].end for wanted in targets.values() if wanted), default=ZERO)
        raise refusal(score, None, end, str(limit)) from None


class _Rewriter:
    """One pull: its goals, and the attempts to write them."""

    def __init__(
        self,
        analysis: Analysis,
        added: Sequence[Voice],
        sounding: Mapping[str, Sequence[TargetNote]],
        is_cautious: bool,
    ) -> None:
        """With `is_cautious`, it takes more text to be sure of two things.

        A breath beside a change is written out, as its mark may not fit the snapped notes. And the
        song gets bars for a note that rings on past its end, which an exception would need.
        """
        self._analysis = analysis
        self._voices = [*analysis.score.voices, *added]
        self._sounding = sounding
        last = (each[-1] for each in sounding.values() if each)
        reach = max((note.end for note in last if note.changed or is_cautious), default=ZERO)
        end = max(analysis.score.end, analysis.bars.start(analysis.bars.needed(reach - TOLERANCE)))
        self._targets = targets = {
            key: with_breaths_as_marks(each, voice.notes, end, is_cautious)
            for voice, (key, each) in zip(self._voices, sounding.items(), strict=True)
        }

        layout = NoteLayout(analysis)
        written = {key: layout.notes.get(key, []) for key in targets}
        sung = defaultdict(list, sung_notes(layout))
        self._written = written
        self._reworded = {key: reworded_notes(sung[key], each) for key, each in targets.items()}
        self._left_unsound = unsound_lines(layout)
        goals = {}
        for voice, key in zip(self._voices, targets, strict=True):
            goal = goal_of(layout, key, sung[key], targets[key], voice.language)
            goals[key] = reunited(goal, written[key])

        last_notes = (goal[-1] for goal in goals.values() if goal)
        self._end = max(
            (note.end for note in last_notes if note.changed or is_cautious), default=ZERO
        )
        layout = layout.edited(new_declarations(analysis, added))
        self._layout = layout.edited(lengthened(layout, self._end))
        self._goals = {key: housed(goal, self._layout) for key, goal in goals.items()}
        self._wishes = {
            key: wishes_of(key, written[key], sung[key], goal) for key, goal in self._goals.items()
        }

    def text(self) -> str:
        if found := with_lines_revised(self._layout, self._wishes):
            # Exceptions can say more than the lines can, and if they can't it is refused below.
            with suppress(DescantError):
                return self._finished(*found)
        return self._finished(self._layout, revised(self._wishes, ()))

    def _finished(self, layout: NoteLayout, written: Mapping[str, WorkingNotes]) -> str:
        """Add the exceptions that turn the `written` notes into the goal, and prove the text."""
        layout = layout.edited(stretched(layout, self._end))
        layout = self._without_lost_marks(layout, written)
        goals = {
            key: with_pronunciation_of_lines(
                goal, self._lost_with_words(key), written[key], layout.notes.get(key, ())
            )
            for key, goal in self._goals.items()
        }
        result = self._with_exceptions(layout, written, goals)
        lacking = self._lacking(result)
        if any(options != NO_OPTIONS for each in lacking.values() for options in each):
            for key, each in lacking.items():
                pairs = zip(goals[key], each, strict=True)
                goals[key] = [
                    note._replace(options=more.over(note.options), restated=more.only(OF_THE_WORD))
                    for note, more in pairs
                ]
            result = self._with_exceptions(layout, written, goals)
            lacking = self._lacking(result)
        prove(self._analysis, result, self._voices, self._sounding, lacking)
        return result.index.text

    def _without_lost_marks(
        self, layout: NoteLayout, written: Mapping[str, WorkingNotes]
    ) -> NoteLayout:
        """Take out the pronunciations and the breaths that words have lost."""
        targets = {
            key: dict(zip((note.number for note in goal), self._targets[key], strict=True))
            for key, goal in self._goals.items()
        }
        lapsed = (
            edit
            for key, notes in written.items()
            for edit in lapsed_pronunciations(layout, key, self._written[key], notes, targets[key])
        )
        layout = layout.edited(once_each(lapsed))
        return layout.edited(lost_breaths_of_words(layout, written, targets))

    def _lost_with_words(self, key: str) -> list[Sequence[str]]:
        """For each of a voice's targets, the options that go with its old word."""
        reworded = self._reworded[key]
        return [
            lost_with_its_word(at) if at.number in reworded else () for at in self._targets[key]
        ]

    def _lacking(self, result: Analysis) -> dict[str, list[NoteOptions]]:
        """The options that each note of a text lacks, in each voice that has the right notes."""
        sung = {name_key(voice.name): without_breaths(voice.notes) for voice in result.score.voices}
        return {
            key: lacking_options(
                sung[key], targets, without_breaths(old.notes), self._reworded[key], old.language
            )
            for old, (key, targets) in zip(self._voices, self._targets.items(), strict=True)
            if key in sung and len(sung[key]) == len(targets)
        }

    def _with_exceptions(
        self,
        layout: NoteLayout,
        written: Mapping[str, WorkingNotes],
        goals: Mapping[str, WorkingNotes],
    ) -> Analysis:
        wanted = {key: changes_to(goal, written[key], layout, key) for key, goal in goals.items()}
        layout = layout.edited(exception_edits(layout, wanted, self._left_unsound))
        edits = voices_restored(layout.analysis, self._voices) + doubtful_flats_respelled(layout)
        return layout.edited(edits).analysis


def doubtful_flats_respelled(layout: NoteLayout) -> list[Edit]:
    """Respell the flat degrees that new letters have put in doubt."""
    found = layout.analysis.diagnostics
    return flats_as_sharps(
        layout, [each.primary.span for each in found if each.code == "flat-or-b"]
    )


def with_lines_revised(
    before: NoteLayout, wishes: Mapping[str, Sequence[NoteWish]]
) -> tuple[NoteLayout, dict[str, list[WorkingNote]]] | None:
    """Edit the lines as far as they can meet some wishes, and say which notes they then write."""
    revisions = revisions_of(before.analysis.bars, wishes)
    for _ in range(_MOST_ATTEMPTS):
        if not (revisions := with_whole_words(wishes, revisions)):
            break
        written = revised(wishes, revisions)
        layout, diffs = _mended(_with_count_in(before, written), written)
        mishaps = mishaps_in(diffs)
        if not mishaps and any("&" in line.plain.text for line in layout.analysis.lines):
            mishaps = mishaps_in(diffs_of(layout, written, layout, as_sung=True))
        if not mishaps:
            return layout, written
        revisions = blameless(before, revisions, mishaps)
    return None


def _with_count_in(layout: NoteLayout, written: Mapping[str, WorkingNotes]) -> NoteLayout:
    """The layout to edit, with a count-in if these notes no longer fill the pickup's bar."""
    first = min((notes[0].onset for notes in written.values() if notes), default=layout.start)
    if not layout.start or first < layout.analysis.bars.start(1):
        return layout
    return layout.edited(count_in(layout), start=ZERO)


def once_each(removals: Iterable[Edit]) -> list[Edit]:
    """Of removals from one place, as the voices that share it ask for them, the largest."""
    by_place = grouped(removals, lambda edit: edit.span)
    return [min(edits, key=lambda edit: len(edit.text)) for edits in by_place.values()]


def _mended(
    before: NoteLayout, goals: Mapping[str, WorkingNotes]
) -> tuple[NoteLayout, list[PartDiff]]:
    """Edit the lines until they write these notes, or no more can be done, as the diffs then show.

    Each round reads the text afresh. Notes come before words, and a source before its copies and
    followers, so that a change made alike in all is written once.
    """
    layout = before
    for _ in range(_MOST_ROUNDS):
        diffs = diffs_of(layout, goals, before)
        after = _after_one_round(layout, [diff for diff in diffs if diff.playing.time == 1], before)
        if after is layout:
            return layout, diffs
        layout = after
    return layout, diffs_of(layout, goals, before)


def _after_one_round(
    layout: NoteLayout, diffs: Sequence[PartDiff], before: NoteLayout
) -> NoteLayout:
    if layout is before and not any(diff.is_wrong for diff in diffs):
        return layout
    if (after := layout.edited(edits_in_place(diffs))) is not layout:
        return after
    restated = [
        diff for diff in diffs if not before.notes.get(diff.voice) and is_better_restated(diff)
    ]
    if edits := restating_edits(restated, diffs):
        return layout.edited(edits)
    waiting = set(map(id, restated))
    diffs = [diff for diff in diffs if id(diff) not in waiting]
    if any(diff.has_wrong_notes for diff in diffs):
        return layout.edited(new_line_edits(diffs, words=False))
    if (after := layout.edited(lyric_edits(layout, diffs, before))) is not layout:
        return after
    return layout.edited(new_line_edits(diffs, words=True))
