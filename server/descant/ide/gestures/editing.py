"""Answers a gesture."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from descant.edit.differences import edits_between
from descant.ide.gestures import kinds
from descant.ide.gestures.excerpts import Excerpt
from descant.ide.gestures.ids import note_id, notes_named, place_of, written_beats
from descant.ide.gestures.kinds import Edited, Gesture, Question, Scope
from descant.ide.gestures.lyrics_lines import with_plainer_words
from descant.ide.gestures.manner import Manner, has_words
from descant.ide.gestures.outcomes import Outcome, outcome_of
from descant.ide.gestures.planning import Plan, plan_for
from descant.ide.gestures.proof import Unwritable, intention_of, prove
from descant.ide.gestures.reaches import Reach, reaches_of, voice_named
from descant.ide.gestures.room import room_for
from descant.ide.gestures.soundings import Sounding, Soundings
from descant.ide.gestures.telling import label_of, notice_of, question_for
from descant.language.analysis import Analysis, analyse
from descant.language.parse.plain_text import name_key
from descant.pull.layout import NoteLayout
from descant.pull.redrawing import Redrawn, redrawn
from descant.pull.voices_and_bars import voices_restored
from descant.score.model import Origin, Voice
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits

Analyser = Callable[[str], Analysis]


def edit_for(
    analysis: Analysis, gesture: Gesture, scope: Scope | None, analyse: Analyser = analyse
) -> Edited | Question:
    """The edits that make a gesture, or the question to answer first. Raises DescantError."""
    if errors := [found for found in analysis.errors if found.code != "empty-song"]:
        line = analysis.index.locate(errors[0].primary.span.start)[0] + 1
        raise DescantError(f"mend line {line} first: {errors[0].message}")
    notes = [] if isinstance(gesture, kinds.Add) else notes_named(analysis, gesture.notes)
    reaches, destinations = reaches_of(analysis, gesture, notes)
    editor = _Editor(analysis, gesture, scope, analyse)
    editor.make_room(destinations)
    chosen = [(name_key(voice.name), written_beats(analysis, note)[0]) for voice, note in notes]
    for excerpt in editor.excerpts(reaches):
        with suppress(Unwritable):
            return editor.answer(chosen, excerpt)
    return editor.answer(chosen, None)


class _Editor:
    """One gesture in one song."""

    def __init__(
        self, analysis: Analysis, gesture: Gesture, scope: Scope | None, analyse: Analyser
    ) -> None:
        self._before = analysis
        # With any empty bars that the gesture needs.
        self._roomy = analysis
        self._gesture = gesture
        self._scope = scope
        self._analyse = analyse

    def make_room(self, places: Sequence[Reach]) -> None:
        """Give each voice bars for the last of the places that its notes go to."""
        last = {place.voice.name: place for place in sorted(places, key=lambda at: at.end)}
        for name, place in last.items():
            if edits := room_for(self._roomy, name, place.start, place.end):
                roomy = self._analyse(apply_edits(self._roomy.index.text, edits))
                self._roomy = roomy if roomy.ok else self._roomy
        if not self._roomy.score.sections:
            raise DescantError("the song has no bar to draw in. Write a first bar in the text")

    def excerpts(self, reaches: Sequence[Reach]) -> Iterator[Excerpt]:
        """The excerpts to try, the cheapest first."""
        voices = self._voices()
        reaches = [at._replace(voice=voices[name_key(at.voice.name)]) for at in reaches]
        excerpt = Excerpt(self._roomy, reaches, is_lean=self._scope != "here")
        yield excerpt
        if excerpt.left_to_follow:
            yield Excerpt(self._roomy, reaches, is_lean=False)

    def _voices(self) -> dict[str, Voice]:
        voices = {name_key(voice.name): voice for voice in self._roomy.score.voices}
        if isinstance(self._gesture, kinds.Add):
            voices[name_key(self._gesture.voice)] = voice_named(self._roomy, self._gesture.voice)
        return voices

    def answer(
        self, chosen: Sequence[tuple[str, Fraction]], excerpt: Excerpt | None
    ) -> Edited | Question:
        """Make the gesture in an excerpt, or else in the whole song. Raises Unwritable.

        `chosen` has each selected note's voice and written onset.
        """
        whole, gesture, voices = self._roomy, self._gesture, self._voices()
        left_to_follow = excerpt.left_to_follow if excerpt else set()
        layout = _read_apart(excerpt.text, whole.score.title) if excerpt else _layout_of(whole)
        song = Soundings(layout, list(voices))
        plan = plan_for(song, gesture, _soundings(song, chosen), self._scope == "everywhere")
        own = {voice for voice, _ in plan.chosen} | {each.voice for each in plan.added[:1]}
        if plan.elsewhere and self._scope is None:
            return question_for(whole, gesture, plan, own)

        manners = {key: Manner(whole, voice) for key, voice in voices.items()}
        sung = _outcomes(song, plan, manners, in_lines=False)
        has_exceptions = layout.analysis.outline.has_exceptions
        written = _outcomes(song, plan, manners, in_lines=True) if has_exceptions else sung
        intentions = {
            key: intention_of(song.sung[key], each, manners[key].is_verbatim)
            for key, each in sung.items()
        }
        if not any(each.gone or each.expected for each in intentions.values()):
            return Edited([], label_of(gesture), _selected(self._before, sung))
        intentions |= {key: intentions[key]._replace(follows_freely=True) for key in left_to_follow}
        refusal = Unwritable("the notation has no way to say this")
        for text, changes_exceptions in _results(song, written, sung):
            if left_to_follow and changes_exceptions:
                raise Unwritable("a voice that follows would not take an `except` line")
            edits = excerpt.edits_for(text) if excerpt else edits_between(whole.index, text)
            try:
                after = self._analysed(edits)
                prove(self._before, after, intentions)
            except Unwritable as failure:
                # The whole song may allow plainer lines than an excerpt's last resort.
                if excerpt:
                    raise
                refusal = failure
                continue
            selected = _selected(after, sung)
            after = with_plainer_words(self._before, after, gesture, selected, self._analyse)
            notice = notice_of(self._before, after, sung, own)
            edits = edits_between(self._before.index, after.index.text)
            return Edited(edits, label_of(gesture), selected, notice)
        raise refusal

    def _analysed(self, edits: Sequence[Edit] | None) -> Analysis:
        """The song with some edits, and with what they took from its voices stated again."""
        if edits is None:
            raise Unwritable("its lines can't be edited apart")
        after = self._analyse(apply_edits(self._roomy.index.text, edits))
        now = {voice.name: voice for voice in after.score.voices}
        old = {
            voice.name: voice
            if has_words(voice)
            else voice._replace(language=now[voice.name].language)
            for voice in self._before.score.voices
            if voice.notes and voice.name in now
        }
        order = (
            list(now) if [name for name in now if name in old] == list(old) else [*{**old, **now}]
        )
        if lost := voices_restored(after, [old.get(name) or now[name] for name in order]):
            return self._analyse(apply_edits(after.index.text, lost))
        return after


@lru_cache(maxsize=1)
def _read_apart(excerpt: str, title: str) -> NoteLayout:
    """An excerpt's notes. A gesture that asks a question needs them again for its answer."""
    return _layout_of(analyse(excerpt, title))


def _layout_of(analysis: Analysis) -> NoteLayout:
    if not analysis.ok or not analysis.score.sections:
        raise Unwritable("its lines can't be read apart")
    return NoteLayout(analysis)


def _soundings(song: Soundings, chosen: Sequence[tuple[str, Fraction]]) -> list[Sounding]:
    voices = {voice for voice, _ in chosen}
    notes = {(voice, note.onset): note for voice in voices for note in song.sung[voice]}
    if not notes.keys() >= set(chosen):
        raise Unwritable("this note can't be found in its lines")
    return [Sounding(voice, notes[voice, onset]) for voice, onset in chosen]


def _outcomes(
    song: Soundings, plan: Plan, manners: Mapping[str, Manner], in_lines: bool
) -> dict[str, Outcome]:
    return {key: outcome_of(song, plan, key, each, in_lines) for key, each in manners.items()}


def _results(
    song: Soundings, written: Mapping[str, Outcome], sung: Mapping[str, Outcome]
) -> Iterator[Redrawn]:
    lines, goals = ({key: at.notes for key, at in each.items()} for each in (written, sung))
    try:
        yield from redrawn(song.layout, lines, goals)
    except (DescantError, limits.LimitExceeded) as error:
        raise Unwritable(str(error)) from None


def _selected(analysis: Analysis, outcomes: Mapping[str, Outcome]) -> list[str]:
    """The ids that the notes to select have in a text."""
    ids = []
    for voice in analysis.score.voices:
        outcome = outcomes.get(name_key(voice.name), Outcome())
        for onset in (note.onset for note in outcome.notes if note.number in outcome.selected):
            near = voice.notes[place_of(voice, onset - 1) : place_of(voice, onset + 1)]
            ids += [
                note_id(voice, note)
                for note in near
                if note.origin is not Origin.BREATH and written_beats(analysis, note)[0] == onset
            ]
    return ids
