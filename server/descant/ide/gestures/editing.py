"""Answers a gesture."""

from collections.abc import Callable

from descant.edit.differences import edits_between
from descant.ide.gestures import kinds
from descant.ide.gestures.ids import note_id
from descant.ide.gestures.kinds import Edited, Gesture, Question, Scope
from descant.language.analysis import Analysis, analyse
from descant.pull import NoteChange, WantedNote, rewritten
from descant.source.diagnostics import DescantError


def edit_for(
    analysis: Analysis,
    gesture: Gesture,
    scope: Scope | None,
    analyse: Callable[[str], Analysis] = analyse,
) -> Edited | Question:
    """The edits that make a gesture, or the question to answer first. Raises DescantError."""
    if not analysis.ok:
        raise DescantError(f"mend this first: {analysis.errors[0].message}")
    changes: dict[str, list[NoteChange]] = {}
    if isinstance(gesture, kinds.Add):
        end = gesture.onset + gesture.length
        new = WantedNote(gesture.onset, end, gesture.pitch, gesture.lyric or "la")
        changes[gesture.voice] = [NoteChange(None, new)]
    for voice in analysis.score.voices:
        for at, note in enumerate(voice.notes):
            if isinstance(gesture, kinds.Add) or note_id(voice, note) not in gesture.notes:
                continue
            if scope is None and len(analysis.notes_written_at(note.span)) > 1:
                return Question("This note is sung more than once.", "Only here", "Everywhere")
            old, own = WantedNote(note.onset, note.end, *note[2:4]), []
            match gesture:
                case kinds.Move(_, beats, semitones):
                    moved = old.onset + beats, old.end + beats, old.pitch + semitones
                    own = [NoteChange(at, WantedNote(*moved, old.lyric))]
                case kinds.Resize(_, "start", beats):
                    own = [NoteChange(at, old._replace(onset=old.onset + beats))]
                case kinds.Resize(_, _, beats):
                    own = [NoteChange(at, old._replace(end=old.end + beats))]
                case kinds.Delete():
                    own = [NoteChange(at, None)]
                case kinds.Split(_, cut):
                    cut = cut or (old.onset + old.end) / 2
                    second = old._replace(onset=cut, lyric="-")
                    own = [NoteChange(at, old._replace(end=cut)), NoteChange(None, second)]
                case kinds.Join() if at + 1 < len(voice.notes):
                    whole = old._replace(end=voice.notes[at + 1].end)
                    own = [NoteChange(at, whole), NoteChange(at + 1, None)]
                case kinds.Lyric(_, text):
                    own = [NoteChange(at, old._replace(lyric=text))]
            changes.setdefault(voice.name, []).extend(own)
    edits = edits_between(analysis.index, rewritten(analysis, changes))
    selected = [f"{new.onset} {name}" for name in changes for _, new in changes[name] if new]
    return Edited(edits, f"{type(gesture).__name__} notes", selected)
