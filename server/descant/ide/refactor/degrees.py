"""Rewrites letter pitches as degrees of the key, and back."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from descant.edit.proof import proved
from descant.ide.refactor import spelling
from descant.ide.refactor.offer import Place, Refactoring
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_of, pitch_end, pitch_of, tune_of
from descant.language.parse.syntax import Line, SoundKind
from descant.score.pitch import Key
from descant.source.text import Edit


def offers(place: Place) -> Iterator[Refactoring]:
    whole_song = place.is_cursor and place.is_about_the_song and not tune_of(place.lines[0])
    what = "the song" if whole_song else "this line" if place.is_cursor else "the selection"
    for kind, name in ((SoundKind.PITCH, "degrees"), (SoundKind.DEGREE, "letters")):
        if any(_changes(place, kind, whole_song)):
            edits = partial(_edits, place, kind, whole_song)
            yield Refactoring(f"Write {what} in {name}", "rewrite", edits)


def _edits(place: Place, kind: SoundKind, whole_song: bool) -> list[Edit]:
    changes = _changes(place, kind, whole_song)
    return proved(place.analysis, changes, "some notes would change their pitch")


def _changes(place: Place, kind: SoundKind, whole_song: bool) -> Iterator[Edit]:
    for line in place.analysis.lines if whole_song else place.lines:
        notes = notes_of(line, kind) if place.is_cursor else place.notes(line, kind)
        first = next(notes, None)
        # In a line read in two keys, a degree is two pitches and a letter is two degrees.
        if (
            first
            and len(keys := _keys_of(place.analysis, line)) == 1
            and not _has_doubtful_b(place, line)
        ):
            rewrite = _to_degrees if kind is SoundKind.PITCH else _to_letters
            yield from rewrite(line, chain([first], notes), keys[0])


def _keys_of(song: Analysis, line: Line) -> list[Key]:
    """The keys that a line is read in. None is known if one of them can't be read."""
    readings = [section.reading for section in song.sections_sounding(line)]
    if any("key" in reading.unknown for reading in readings):
        return []
    return list(dict.fromkeys(reading.key for reading in readings))


def _to_degrees(line: Line, notes: Iterable[syntax.NoteItem], key: Key) -> Iterator[Edit]:
    flats = []
    plain = 0
    for note in notes:
        text = spelling.as_degree(pitch_of(note, key), key)
        if spelling.looks_like_b(text):
            flats.append(spelling.repitched(line, note, text))
        else:
            plain += 1
            yield spelling.repitched(line, note, text)
    # `b3` is taken for a slip for `B3` unless other degrees, and no letters, stand beside it.
    no_letters = plain + len(flats) == len(list(notes_of(line, SoundKind.PITCH)))
    if no_letters and (plain or any(notes_of(line, SoundKind.DEGREE))):
        yield from flats


def _to_letters(line: Line, notes: Iterable[syntax.NoteItem], key: Key) -> Iterator[Edit]:
    chosen = set(notes)
    for note in notes_of(line, SoundKind.DEGREE):
        # A `b3` can't stay behind among letters.
        written = line.plain.text[note.start : pitch_end(line, note)]
        pitch = pitch_of(note, key)
        if (note in chosen or spelling.looks_like_b(written)) and 0 <= pitch.midi <= 127:
            yield spelling.repitched(line, note, spelling.as_letter(pitch))


def _has_doubtful_b(place: Place, line: Line) -> bool:
    """Rewriting such a line would settle, unasked, whether `b3` meant `B3`."""
    start, end = line.whole_span
    return any(
        found.code == "flat-or-b" and start <= found.primary.span.start < end
        for found in place.analysis.diagnostics
    )
