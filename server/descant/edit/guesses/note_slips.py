"""Reads a syllable that stands where none can, and gives one to a note that lacks it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from descant.edit.fixes import ChosenFix
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    flattened,
    is_sung,
    notes_among,
    notes_of,
    sung_syllables,
    tune_of,
)
from descant.language.parse.syntax import Line, NoteItem, SoundKind, Syllable, SyllableKind
from descant.lyrics import syllables
from descant.lyrics.japanese import PARTICLES
from descant.lyrics.particles import follows_a_whole_word, may_open_a_word
from descant.source.diagnostics import Diagnostic, Fix, rewrite
from descant.source.text import Edit
from descant.source.wording import quoted


def misplaced_syllable(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `bad-lyric`: a `_` on a rest, a tie or a slur, or a syllable after a group."""
    span = found.primary.span
    line = analysis.line_at(span.start)
    for item in flattened(tune_of(line)) if line else ():
        assert line
        if type(item) is syntax.Group and line.between(item.end, item.end).start == span.start:
            return _over_a_group(line, item, found, analysis.text_of(span))
        if type(item) is not NoteItem or type(syllable := item.syllable) is not Syllable:
            continue
        attached = line.between(syllable.start - 1, syllable.end)
        if attached.end != span.end:
            continue
        if syllable.kind is SyllableKind.VOWEL_ON and (item.sound.is_slurred or not is_sung(item)):
            return rewrite(attached, "", sure=False)._replace(title="Take out the needless `_`")
        if item.sound.is_slurred:
            return next(iter(found.fixes), None)
    return None


def _over_a_group(line: Line, group: syntax.Group, found: Diagnostic, typed: str) -> Fix | None:
    notes = [note for note in notes_among(group.items) if is_sung(note)]
    if not (notes and re.fullmatch(r"=[^\W_][\w']*-?", typed)) or any(at.syllable for at in notes):
        return None
    if syllables.counts(typed.strip("=-"), "english")[0] > 1 or not typed.isascii():
        return None
    texts = [typed, *["=_"] * (len(notes) - 1)]
    edits = [_attached(line, note, text) for note, text in zip(notes, texts, strict=True)]
    title = f"Hold {quoted(typed[1:])} over the group"
    return Fix(title, (*edits, Edit(found.primary.span, "")), sure=False)


def _attached(line: Line, note: NoteItem, text: str) -> Edit:
    return Edit.insert(line.between(note.start, note.end).end, text)


def small_kana_joined(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `small-kana`: `C4=き D4=ょ` is one mora, held over two notes."""
    span = found.primary.span
    line = analysis.line_at(span.start)
    for before, note in pairwise(notes_of(line)) if line else ():
        assert line
        mora = before.syllable
        if note.syllable and line.span(note.syllable) == span and type(mora) is Syllable:
            joined = Edit.insert(line.span(mora).end, analysis.text_of(span))
            title = f"Sing {quoted(mora.text + joined.text)} over both notes"
            return Fix(title, (joined, Edit(span, "_")), sure=False)
    return None


def wordless_notes(analysis: Analysis) -> Iterator[ChosenFix]:
    """For `no-words`: among notes with syllables attached, one without goes on with the word."""
    for found in analysis.diagnostics:
        line = analysis.line_at(found.primary.span.start) if found.code == "no-words" else None
        if line and not found.fixes and (edits := list(_continuations(analysis, line))):
            title = "Go on with the word before, on each note that would sing `la`"
            yield found, Fix(title, tuple(edits), sure=False)


def _continuations(analysis: Analysis, line: Line) -> Iterator[Edit]:
    # The syllables that the last word still has to give. None after a rest, where `_` is silent.
    spare: int | None = None
    is_in_word = False
    for note in notes_of(line):
        if type(syllable := note.syllable) is Syllable:
            is_whole = syllable.kind is SyllableKind.WORD and not (
                is_in_word or syllable.joins_next
            )
            sung = analysis.notes_singing(line.span(syllable))
            language = sung[0].note.options.language or sung[0].voice.language if sung else ""
            is_split = is_whole and language == "english"
            spare = syllables.counts(syllable.text, language)[0] - 1 if is_split else 0
            is_in_word = syllable.joins_next or (is_in_word and syllable.is_sign)
        elif note.sound.kind is SoundKind.REST:
            spare = None
        elif is_sung(note) and not note.sound.is_slurred and spare is not None:
            sung = analysis.notes_written_at(line.span(note))
            if sung and sung[0].note.lyric_span is None:
                yield _attached(line, note, "=+" if spare else "=_")
                spare = max(spare - 1, 0)


def particle_said(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `particle`: keep `は` as it is written, and give it the reading `わ`."""
    span = found.primary.span
    line = analysis.line_at(span.start)
    written = analysis.text_of(span)
    sound = PARTICLES.get(written)
    own = (at for at in sung_syllables(line) if line.span(at).end == span.end) if line else ()
    syllable = next(iter(own), None)
    if (
        not (line and sound in ("わ", "え") and syllable)
        or syllable.text != written
        or syllable.marks
    ):
        return None
    if _may_open_a_word(line, syllable) or not _is_clearly_a_particle(line, syllable):
        return None
    title = f"Sing the particle {quoted(written)} as {quoted(PARTICLES[written])}"
    return Fix(title, (Edit(span, f"{written}({sound})"),), sure=False)


def _is_clearly_a_particle(line: Line, syllable: Syllable) -> bool:
    if isinstance(line.statement, syntax.Lyrics):
        before, after = line.plain.text[: syllable.start], line.plain.text[syllable.end :]
        ends_phrase = not after[:1].isalpha()
    else:
        notes = [at for at in notes_of(line) if at.sound.kind is not SoundKind.HOLD]
        place = next((at for at, note in enumerate(notes) if note.syllable is syllable), None)
        if place is None:
            return False
        before, after = (
            "".join(note.syllable.text for note in some if note.syllable).replace("_", "")
            for some in (notes[:place], notes[place + 1 :])
        )
        ends_phrase = not any(map(is_sung, notes[place + 1 : place + 2]))
    return ends_phrase or follows_a_whole_word(before, syllable.text, after)


def _may_open_a_word(line: Line, syllable: Syllable) -> bool:
    if type(line.statement) is syntax.Lyrics and line.plain.text.startswith(" ", syllable.end):
        return False
    onward = (at for at in sung_syllables(line) if at.start >= syllable.start and not at.is_sign)
    return may_open_a_word("".join(at.text for at in onward))
