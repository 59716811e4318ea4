"""Answers a gesture."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from descant.edit.differences import edits_between
from descant.ide.gestures import kinds
from descant.ide.gestures.excerpts import Excerpt, Reach
from descant.ide.gestures.ids import note_id, notes_named, place_of, written_beats
from descant.ide.gestures.kinds import Edited, Gesture, Question, Scope
from descant.ide.gestures.manner import Manner, has_words
from descant.ide.gestures.outcomes import Outcome, outcome_of
from descant.ide.gestures.planning import Plan, plan_for
from descant.ide.gestures.proof import Unwritable, intention_of, prove
from descant.ide.gestures.room import room_for
from descant.ide.gestures.soundings import Sounding, Soundings
from descant.ide.gestures.telling import label_of, notice_of, question_for
from descant.ide.gestures.typed_lyrics import syllables_typed
from descant.language.analysis import Analysis, analyse
from descant.language.notes import VoiceNote
from descant.language.parse.plain_text import name_key
from descant.language.parse.vocabulary import READY_VOICES
from descant.pull.layout import NoteLayout
from descant.pull.redrawing import Redrawn, redrawn
from descant.pull.voices_and_bars import voices_restored
from descant.score.model import Note, Origin, Voice
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span, apply_edits
from descant.source.wording import quoted

Analyser = Callable[[str], Analysis]
# In beats: a 256th note.
_SHORTEST = Fraction(1, 64)


def edit_for(
    analysis: Analysis, gesture: Gesture, scope: Scope | None, analyse: Analyser = analyse
) -> Edited | Question:
    """The edits that make a gesture, or the question to answer first. Raises DescantError."""
    if errors := [found for found in analysis.errors if found.code != "empty-song"]:
        line = analysis.index.locate(errors[0].primary.span.start)[0] + 1
        raise DescantError(f"mend line {line} first: {errors[0].message}")
    notes = [] if isinstance(gesture, kinds.Add) else notes_named(analysis, gesture.notes)
    editor = _Editor(analysis, gesture, scope, analyse)
    if isinstance(gesture, kinds.Add):
        reaches = [_place_of_new_note(analysis, gesture)]
        editor.make_room(reaches)
    else:
        places = [_place_after(analysis, gesture, each) for each in notes]
        pairs = zip(notes, places, strict=True)
        further = _notes_beyond(gesture)
        origins = [Reach(voice, note.onset, note.end, further) for voice, note in notes]
        reaches = _merged([*origins, *(place for place in places if place.start < place.end)])
        editor.make_room([place for at, place in pairs if _needs_room(analysis, at.note, place)])
    chosen = [(name_key(voice.name), written_beats(analysis, note)[0]) for voice, note in notes]
    for excerpt in editor.excerpts(reaches):
        with suppress(Unwritable):
            return editor.answer(chosen, excerpt)
    return editor.answer(chosen, None)


def _place_of_new_note(analysis: Analysis, gesture: kinds.Add) -> Reach:
    end = gesture.onset + gesture.length
    _check(analysis, gesture.onset, end, gesture.pitch)
    if gesture.length < _SHORTEST:
        raise DescantError("that note is too short to write")
    return Reach(_voice_named(analysis, gesture.voice), gesture.onset, end)


def _place_after(analysis: Analysis, gesture: Gesture, chosen: VoiceNote) -> Reach:
    """Where a note lies after a gesture. Raises DescantError if that is outside any song."""
    (onset, end), pitch = written_beats(analysis, chosen.note), chosen.note.pitch
    match gesture:
        case kinds.Move(_, beats, semitones):
            onset, end, pitch = onset + beats, end + beats, pitch + semitones
        case kinds.Resize(_, "start", beats):
            onset += beats
        case kinds.Resize(_, _, beats):
            end += beats
    _check(analysis, onset, end, pitch)
    return Reach(chosen.voice, onset, end)


def _notes_beyond(gesture: Gesture) -> int:
    """How many notes after a selected one a gesture may join or give words."""
    if isinstance(gesture, kinds.Lyric):
        return max(len(syllables_typed(gesture.text)) - 1, 0)
    return 1 if isinstance(gesture, kinds.Join) else 0


def _merged(reaches: Sequence[Reach]) -> list[Reach]:
    """One reach for each stretch of a voice, however many notes are selected in it."""
    merged: list[Reach] = []
    for reach in sorted(reaches, key=lambda each: (each.voice.name, each.start)):
        if merged and merged[-1].voice is reach.voice and reach.start <= merged[-1].end:
            end, further = max(merged[-1].end, reach.end), max(merged[-1].further, reach.further)
            merged[-1] = merged[-1]._replace(end=end, further=further)
        else:
            merged.append(reach)
    return merged


def _needs_room(analysis: Analysis, note: Note, place: Reach) -> bool:
    """Whether a note goes later, or so much earlier that it is no pickup of its own section."""
    section, bars = analysis.score.section_of(note), analysis.bars
    is_far = section is not None and bars.at(place.start) < section.first_bar - 1
    return is_far or place.end > written_beats(analysis, note)[1]


def _check(analysis: Analysis, onset: Fraction, end: Fraction, pitch: int) -> None:
    if onset < 0:
        raise DescantError("a note can't start before the song does")
    if end > analysis.bars.start(limits.MAX_BARS):
        raise DescantError(f"a song has at most {limits.MAX_BARS:,} bars")
    if not 0 <= pitch <= 127:
        raise DescantError("a note must lie between C-1 and G9")


def _voice_named(analysis: Analysis, name: str) -> Voice:
    for voice in analysis.score.voices:
        if name_key(voice.name) == name_key(name):
            return voice
    if name_key(name) not in READY_VOICES:
        raise DescantError(f"the song has no voice {quoted(name)}. Add a `voice` line for it")
    return Voice(name_key(name), name, "english", (), {}, {}, Span(0, 0))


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
            voices[name_key(self._gesture.voice)] = _voice_named(self._roomy, self._gesture.voice)
        return voices

    def answer(
        self, chosen: Sequence[tuple[str, Fraction]], excerpt: Excerpt | None
    ) -> Edited | Question:
        """Make the gesture in an excerpt, or else in the whole song. Raises Unwritable.

        `chosen` has each selected note's voice and written onset.
        """
        whole, gesture, voices = self._roomy, self._gesture, self._voices()
        left_to_follow = excerpt.left_to_follow if excerpt else set()
        part = analyse(excerpt.text, whole.score.title) if excerpt else whole
        if not part.ok or not part.score.sections:
            raise Unwritable("its lines can't be read apart")
        song = Soundings(NoteLayout(part), list(voices))
        plan = plan_for(song, gesture, _soundings(song, chosen), self._scope == "everywhere")
        own = {voice for voice, _ in plan.chosen} | {each.voice for each in plan.added[:1]}
        if plan.elsewhere and self._scope is None:
            return question_for(whole, gesture, plan, own)

        manners = {key: Manner(whole, voice) for key, voice in voices.items()}
        sung = _outcomes(song, plan, manners, in_lines=False)
        written = _outcomes(song, plan, manners, True) if part.outline.has_exceptions else sung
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
            notice = notice_of(self._before, after, [sung[voice] for voice in own])
            edits = edits_between(self._before.index, after.index.text)
            return Edited(edits, label_of(gesture), _selected(after, sung), notice)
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
