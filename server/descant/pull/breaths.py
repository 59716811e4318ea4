"""Gives each `br` note that a `{breath}` would make back to its note. Any other is written out."""

from collections.abc import Iterator, Mapping, Sequence

from descant.edit.word_marks import marks_removed
from descant.language.sung_words import marks_of_words
from descant.pull.layout import NoteLayout, WorkingNotes
from descant.pull.wanted import TOLERANCE, TargetNote
from descant.score.breath_timing import breath_after, without_breaths
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note, Origin
from descant.score.time import Fraction
from descant.source.text import Edit


def with_breaths_as_marks(
    targets: Sequence[TargetNote], notes: Sequence[Note], song_end: Fraction, is_strict: bool
) -> list[TargetNote]:
    """The targets, numbered as `without_breaths` has the notes, and less the breaths of marks.

    With `is_strict`, a mark makes its breath only where no time or word beside it has changed.
    """
    if not any(note.options.breath for note in notes):
        return list(targets)
    whole = without_breaths(notes)
    sung = [at for at, note in enumerate(notes) if note.origin is not Origin.BREATH]
    numbers = {at: number for number, at in enumerate(sung)}
    options = [note.options for note in notes]
    breathing = {at - 1 for at, note in enumerate(notes) if note.origin is Origin.BREATH}
    found: list[TargetNote] = []
    is_taken = False
    for at, target in enumerate(targets):
        if is_taken:
            is_taken = False
            continue
        ahead = targets[at + 1 : at + 3]
        is_marked = bool(target.options_among(options).breath)
        number = None if target.number is None else numbers.get(target.number)
        old = None if number is None else whole[number]
        new = target._replace(old=old, number=number, heritage=target.heritage.among(numbers))
        if is_marked and not (is_strict and any(map(_is_disturbed, (target, *ahead)))):
            ends = _written_ends(new, ahead, song_end)
            if (end := next(ends, None)) is not None:
                new, is_taken = new._replace(end=end), True
        # A mark that the text had beside a written `br` was idle already, and is the user's.
        is_beside = BREATH in (target.lyric, *(each.lyric for each in ahead[:1]))
        was_idle = breathing.isdisjoint(target.heritage.ends)
        loses_breath = is_marked and not is_taken and not (is_beside and was_idle)
        changed = new.changed or loses_breath or not new.keeps_end
        found.append(new._replace(loses_breath=loses_breath, changed=changed))
    return found


def lost_breaths_of_words(
    layout: NoteLayout,
    written: Mapping[str, WorkingNotes],
    targets: Mapping[str, Mapping[int, TargetNote]],
) -> list[Edit]:
    """Remove a word's own `{breath}` if all who sing that word have lost the breath.

    `written` are the layout's notes under the numbers that `targets` are by. Both are by voice.
    """
    if not any(each.loses_breath for voice in targets.values() for each in voice.values()):
        return []
    lost: dict[Edit, None] = {}
    kept: set[Edit] = set()
    for voice, notes in written.items():
        laid = [note.laid for note in layout.notes.get(voice, ()) if note.laid]
        for word, line, marks in marks_of_words(laid):
            removals = marks_removed(line, marks, ["breath"])
            sung = [targets[voice].get(notes[at].number) for at in word]
            if any(target and target.loses_breath for target in sung):
                lost |= dict.fromkeys(removals)
            elif any(sung):
                kept.update(removals)
    return [edit for edit in lost if edit not in kept]


def _is_disturbed(target: TargetNote) -> bool:
    return target.is_retimed or target.is_reworded


def _written_ends(
    note: TargetNote, ahead: Sequence[TargetNote], song_end: Fraction
) -> Iterator[Fraction]:
    """The ends with which a note's `{breath}` gives both it and the `br` after it their times."""
    if not ahead or ahead[0].lyric != BREATH or note.lyric == BREATH:
        return
    breath, *after = ahead
    if not breath.changed and breath.old and breath.old.origin is not Origin.BREATH:
        return
    if after and after[0].lyric in (BREATH, HOLD_VOWEL, NEXT_SYLLABLE):
        return
    for end in (*([note.old.end] if note.old else ()), note.end, breath.end):
        until = after[0].onset if after else max(song_end, end)
        if note.onset < end <= until:
            start, stop = breath_after(note.onset, end, until)
            errors = (start - note.end, start - breath.onset, stop - breath.end)
            if max(map(abs, errors)) <= TOLERANCE:
                yield end
