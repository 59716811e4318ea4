"""Warns of a copy's `key:` that was meant to move its music, which only `transpose:` does."""

from typing import TYPE_CHECKING

from descant.language.outline import value_of
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_of
from descant.score.pitch import Key
from descant.source.diagnostics import Fix, Label, likely, line_removal, rewrite
from descant.source.text import Edit, Span
from descant.source.wording import listed

if TYPE_CHECKING:
    from descant.language.unfold.laying import LaidSection

# Where a note or a chord is written, and its pitch classes.
_Sounds = set[tuple[Span, frozenset[int]]]


def warn_of_unmoved_letters(copy: "LaidSection", source: "LaidSection") -> None:
    """Warn of a copy in another key, whose notes or chords stay in the old one."""
    key, line = copy.written.settings["key"]
    before = source.scope.reading
    if key is None or "key" in before.unknown:
        return
    step = (key.tonic.midi - before.key.tonic.midi) % 12
    shift = value_of(copy.settings, "transpose", 0)
    is_moved_twice = step == shift % 12
    # A new mode, as in the relative minor, is a new reading of the same notes.
    if not step or (key.mode != before.key.mode and not is_moved_twice):
        return
    # Degrees and numerals move with the key, so that they are still in it.
    stay = {"notes": _notes(copy) & _notes(source), "chords": _chords(copy) & _chords(source)}
    sounds = stay["notes"] | stay["chords"]
    if not sounds or _outside(sounds, key) < _outside(sounds, before.key):
        return
    transposing = copy.settings.get("transpose")
    related = [Label(transposing.line.whole_span, "it is transposed here")] if transposing else []
    if is_moved_twice:
        message = (
            f"`transpose: {shift}` moves the key too, so with this line the section is in "
            f"{key.transposed(shift)}, not {key}."
        )
        wanted, fix = shift, likely(line_removal(line.whole_span))
    else:
        what = listed([name for name, found in stay.items() if found])
        message = (
            f"`key:` moves no letter names, so the copied {what} stay where they are while the "
            f"key becomes {key.transposed(shift)}."
        )
        # The nearer way round, and upwards for a tritone.
        wanted = shift + (step - shift + 5) % 12 - 5
        fix = likely(_transposing(copy, wanted), not _has_own_letters(copy))
    advice = [f"`transpose: {wanted}` alone takes the notes, the chords and the key there."]
    if _has_own_letters(copy):
        advice.append(f"It moves this section's own lines too, so write those in {before.key}.")
    copy.scope.report.add(
        "key-and-transpose", message, line.whole_span, related=related, fixes=[fix], help=advice
    )


def _notes(section: "LaidSection") -> _Sounds:
    notes = (note for part in section.parts.values() for note in part.notes)
    return {(note.span, frozenset([note.pitch.midi % 12])) for note in notes if note.pitch}


def _chords(section: "LaidSection") -> _Sounds:
    return {(each.span, each.chord.tones) for each in section.chords if each.chord}


def _outside(sounds: _Sounds, key: Key) -> int:
    scale = key.tones
    return sum(not tones <= scale for _, tones in sounds)


def _has_own_letters(copy: "LaidSection") -> bool:
    written = copy.written
    tunes = written.lines_of(syntax.Notes)
    return bool(written.lines_of(syntax.Chords)) or any(
        any(notes_of(line, syntax.SoundKind.PITCH)) for line in tunes
    )


def _transposing(copy: "LaidSection", semitones: int) -> Fix:
    """Make the fix that puts a `transpose:` in place of a copy's key, and of any that it states."""
    own = copy.written.settings
    fix = rewrite(own["key"].line.whole_span, f"transpose: {semitones}", sure=False)
    others = [Edit(own["transpose"].line.whole_span, "")] if "transpose" in own else []
    return fix._replace(edits=(*fix.edits, *others))
