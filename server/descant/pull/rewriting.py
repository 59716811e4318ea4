"""Writes changed notes into a song: in place if all who share the text agree, or as exceptions.

`sharing` proposes revisions of the written notes, and `rounds` makes them. Those that turn out to
change anything else are withdrawn. Whatever then still differs from the wanted notes is stated in
`except` lines.
"""

from collections.abc import Mapping, Sequence

from descant.language.analysis import Analysis
from descant.language.parse.plain_text import name_key
from descant.pull.blame import blameless, mishaps_in
from descant.pull.changes import NewVoice, NoteChange, refusal
from descant.pull.declaring import as_voices, new_declarations, voices_restored
from descant.pull.exception_lines import exception_edits, unsound_lines
from descant.pull.goals import changes_to, goal_of, housed, reunited
from descant.pull.layout import Layout
from descant.pull.notation import flats_as_sharps
from descant.pull.proof import prove
from descant.pull.revisions import Note, notes_of, revised, with_whole_words
from descant.pull.rounds import mended
from descant.pull.sharing import revisions_of
from descant.pull.structure import count_in, lengthened, stretched
from descant.pull.sung import sung_tones
from descant.pull.targets import Target, targets_of
from descant.pull.tones import Tone
from descant.score.model import Voice
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError
from descant.source.limits import LimitExceeded

# After so many, everything becomes an exception. This bounds the work on a long song.
_MOST_ATTEMPTS = 6


def rewritten(
    analysis: Analysis,
    changes: Mapping[str, Sequence[NoteChange]],
    new_voices: Sequence[NewVoice] = (),
) -> str:
    """The text with these changes, by voice name, or a DescantError. `analysis` has no errors."""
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
    targets = {
        name_key(voice.name): targets_of(score, voice, asked.get(voice.name, ()))
        for voice in (*score.voices, *added)
    }
    try:
        return _Rewriter(analysis, added, targets).text()
    except LimitExceeded as limit:
        end = max((wanted[-1].end for wanted in targets.values() if wanted), default=ZERO)
        raise refusal(score, None, end, str(limit)) from None


class _Rewriter:
    def __init__(
        self, analysis: Analysis, added: Sequence[Voice], targets: Mapping[str, Sequence[Target]]
    ) -> None:
        self._analysis = analysis
        self._score = score = analysis.score
        self._voices = [*score.voices, *added]
        self._targets = targets

        layout = Layout(analysis, score.sections[0].start)
        written = {key: layout.tones.get(key, []) for key in targets}
        sung: dict[str, list[Tone]] = {key: [] for key in targets} | sung_tones(layout)
        self._left_unsound = unsound_lines(layout)
        goals = {}
        for voice, key in zip(self._voices, targets, strict=True):
            goal = goal_of(layout, key, sung[key], targets[key], voice.language)
            goals[key] = reunited(goal, written[key])

        self._end = max((goal[-1].end for goal in goals.values() if goal), default=ZERO)
        layout = layout.edited(new_declarations(analysis, added))
        self._layout = layout.edited(lengthened(layout, score, self._end))
        self._goals = {key: housed(goal, self._layout) for key, goal in goals.items()}
        self._notes: dict[str, list[Note]] = {
            key: notes_of(key, written[key], sung[key], goal) for key, goal in self._goals.items()
        }

    def text(self) -> str:
        revisions = revisions_of(self._layout, self._notes)
        for _ in range(_MOST_ATTEMPTS):
            if not (revisions := with_whole_words(self._notes, revisions)):
                break
            written = revised(self._notes, revisions)
            layout, views = mended(self._with_count_in(written), written)
            if mishaps := mishaps_in(views):
                revisions = blameless(self._layout, revisions, mishaps)
                continue
            try:
                return self._finished(layout, written)
            except DescantError:
                # Exceptions can say more than the lines can, and if they can't it is refused below.
                break
        return self._finished(self._layout, revised(self._notes, ()))

    def _with_count_in(self, written: Mapping[str, Sequence[Tone]]) -> Layout:
        layout = self._layout
        first = min((tones[0].onset for tones in written.values() if tones), default=layout.start)
        if not layout.start or first < layout.bars.start(1):
            return layout
        return layout.edited(count_in(layout, self._score.sections[0].first_bar), start=ZERO)

    def _finished(self, layout: Layout, written: Mapping[str, Sequence[Tone]]) -> str:
        """`layout` writes these notes. What they lack of the goal becomes exceptions."""
        layout = layout.edited(stretched(layout, self._end))
        wanted = {
            key: changes_to(goal, written[key], layout, key) for key, goal in self._goals.items()
        }
        layout = layout.edited(exception_edits(layout, wanted, self._left_unsound))

        # New letters can put a flat degree in doubt.
        found = layout.analysis.diagnostics
        flats = [each.primary.span for each in found if each.code == "flat-or-b"]
        edits = voices_restored(layout.analysis, self._voices) + flats_as_sharps(layout, flats)
        result = layout.edited(edits).analysis
        prove(self._analysis, result, self._voices, self._targets)
        return result.index.text
