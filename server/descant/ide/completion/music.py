"""Completes notes, lengths and chords, from the key and from what sounds at the cursor."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from descant.ide import glossary, theory
from descant.ide.completion.item import Completion
from descant.ide.cursor import Cursor
from descant.ide.markdown import code, facts
from descant.ide.moments import Moment, moment_after
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    flattened,
    full_span,
    is_bar_line,
    tune_of,
    voice_key,
)
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.score.chords import Chord
from descant.score.pitch import Key, Pitch
from descant.score.spelling import chord_in, chord_notes, root_in
from descant.score.time import Fraction, beats, number
from descant.source.text import Span

_LENGTHS = {
    "2": "a half note",
    ".5": "an eighth note",
    "1.5": "a dotted quarter note",
    "3": "a dotted half note",
    "4": "a whole note",
    "1": "a quarter note",
    ".75": "a dotted eighth note",
    ".25": "a sixteenth note",
    "1/3": "a triplet eighth note",
}
# How many lines up to look for the way this song writes its notes or chords.
_LOOK_BACK = 50


def notes(song: Analysis, cursor: Cursor) -> list[Completion]:
    word = cursor.word("(|")
    word = word if len(word) <= len(cursor.body) else cursor.body
    span = cursor.back(len(word))
    head, colon, length = word.rpartition(":")
    if word.startswith("$"):
        return _phrases(song, cursor, span)
    if "=" in word or "}" in word or (")" in word and not colon):
        return []

    line = song.line_at(cursor.offset)
    moment, after_bar_line = None, True
    # Inside a group, lengths are shares of it and not beats.
    in_group = cursor.body.count("(") > cursor.body.count(")")
    if line and isinstance(line.statement, syntax.Notes):
        passed = [item for item in line.statement.items if full_span(line, item).end <= span.start]
        if passed and isinstance(passed[-1], syntax.Group) and not passed[-1].closed:
            passed.pop()
        moment = moment_after(song, line, len(passed))
        after_bar_line = not passed or is_bar_line(passed[-1])
    if colon:
        return _lengths(cursor.back(len(length)), None if in_group else moment) if head else []

    section = song.section_at(cursor.offset)
    found = _pitches(song, section, span, _chord_at(song, section, moment))
    found.append(Completion("r", "note", span, "a rest"))
    if moment and not in_group and moment.into_bar:
        rest = (
            "r"
            if moment.left_in_bar == section.reading.unit
            else f"r:{_written(moment.left_in_bar)}"
        )
        found.append(
            Completion(f"{rest} |", "note", span, f"rest to the end of bar {moment.bar + 1}")
        )
    elif (
        moment and not in_group and not after_bar_line and not cursor.after.lstrip().startswith("|")
    ):
        found.insert(0, Completion("|", "keyword", span, f"bar {moment.bar} is full"))
    return found + _phrases(song, cursor, span)


def _written(length: Fraction) -> str:
    return number(length).removeprefix("0")


def _lengths(span: Span, moment: Moment | None) -> list[Completion]:
    offered = {}
    if moment:
        offered[_written(moment.left_in_bar)] = (
            f"fills bar {moment.bar + 1}: {beats(moment.left_in_bar)}"
        )
    offered |= {length: name for length, name in _LENGTHS.items() if length not in offered}
    return [Completion(length, "value", span, detail) for length, detail in offered.items()]


def _phrases(song: Analysis, cursor: Cursor, span: Span) -> list[Completion]:
    return [
        Completion(
            f"${line.statement.name.text}",
            "phrase",
            span,
            "a phrase",
            code(song.text_of(line.body_span)),
        )
        for line in song.lines
        if type(line.statement) is syntax.Phrase and line.offset < cursor.line_start
    ]


def _chord_at(song: Analysis, section: AnalysedSection, moment: Moment | None) -> Chord | None:
    """As written, before any transposition."""
    if moment is None or not section.playings:
        return None
    playing = section.playings[0]
    # A bar that is not written yet will have the chords come round again.
    change = song.score.chord_at(playing.start + moment.beat % (playing.end - playing.start))
    return change.chord.transposed(-section.transposition) if change and change.chord else None


def _lines_above(song: Analysis, offset: int) -> Iterator[Line]:
    """The cursor's line, and then those above it."""
    end = bisect_left(song.lines, offset + 1, key=lambda line: line.offset)
    return reversed(song.lines[max(end - _LOOK_BACK, 0) : end])


def _last_note(song: Analysis, offset: int) -> syntax.Sound | None:
    """In the same voice if it has sung, and otherwise in any."""
    lines = list(_lines_above(song, offset))
    own = [line for line in lines if voice_key(line) == voice_key(lines[0])]
    for line in own + lines:
        for item in reversed(list(flattened(tune_of(line)))):
            if not isinstance(item, syntax.NoteItem) or line.span(item).end > offset:
                continue
            if item.sound.kind in (SoundKind.PITCH, SoundKind.DEGREE):
                return item.sound
    return None


def _pitches(
    song: Analysis, section: AnalysedSection, span: Span, chord: Chord | None
) -> list[Completion]:
    key = section.reading.key
    sound = _last_note(song, span.start)
    last = (sound.pitch or key.degree(sound.steps, sound.alter)) if sound else key.tonic
    typed = song.text_of(span)[:1]
    in_degrees = typed.isdigit() or typed == "#"
    if sound and typed in ("", "b"):
        in_degrees = sound.kind is SoundKind.DEGREE

    near = {pitch.midi: pitch for pitch in map(key.at_step, range(last.step - 7, last.step + 8))}
    for tone in chord_notes(chord, root_in(key, chord)) if chord else ():
        for midi in range(last.midi - 12 + (tone.midi - last.midi) % 12, last.midi + 13, 12):
            near.setdefault(midi, tone.in_octave_of(midi))

    # A sharp or flat that was typed is wanted, in the key or not.
    if name := re.fullmatch("[A-G][#b]", song.text_of(span)[:2]):
        for octave in range(max(last.step // 7 - 1, 0), last.step // 7 + 2):
            pitch = Pitch.spelled(name.group(), octave)
            near[pitch.midi] = pitch

    def in_chord(pitch: Pitch) -> bool:
        return chord is not None and pitch.midi % 12 in chord.tones

    def offer(pitch: Pitch) -> Completion:
        other_name = str(pitch) if in_degrees else f"degree {theory.degree_name(pitch, key)}"
        fits = f"in {chord_in(key, chord)}" if chord and in_chord(pitch) else None
        label = theory.as_degree(pitch, key) if in_degrees else str(pitch)
        return Completion(label, "note", span, facts(other_name, fits))

    singable = [pitch for pitch in near.values() if 12 <= pitch.midi <= 127]
    singable.sort(key=lambda pitch: (abs(pitch.midi - last.midi), not in_chord(pitch), pitch.midi))
    return [offer(pitch) for pitch in singable]


def chords(song: Analysis, cursor: Cursor) -> list[Completion]:
    word = cursor.word("|")
    word = word if len(word) <= len(cursor.body) else cursor.body
    if ":" in word or "/" in word:
        return []
    span = cursor.back(len(word))
    key = song.section_at(cursor.offset).reading.key
    model = word or _last_chord(song, span.start)
    in_numerals = model.lstrip("b#")[:1] in tuple("IViv")

    found = []
    for chord, root in _usual_chords(key):
        name, numeral = root.name + chord.quality, theory.numeral(chord, root, key)
        label, other = (numeral, name) if in_numerals else (name, numeral)
        tones = " ".join(tone.name for tone in chord_notes(chord, root))
        detail = facts(other, theory.function(chord, root, key), tones)
        found.append(Completion(label, "chord", span, detail))
    signs = ("%", "N.C.") if cursor.body.removesuffix(word).rstrip().endswith("|") else ("N.C.",)
    return found + [Completion(sign, "keyword", span, glossary.SIGNS[sign]) for sign in signs]


def _usual_chords(key: Key) -> list[tuple[Chord, Pitch]]:
    triads, sevenths = (theory.chords_of(key, sevenths=each) for each in (False, True))
    if key.mode == "minor":
        # Minor songs mostly take their dominant from the major key.
        major = Key(key.tonic)
        triads.insert(4, theory.chords_of(major, sevenths=False)[4])
        sevenths.insert(4, theory.chords_of(major, sevenths=True)[4])
    return triads + sevenths


def _last_chord(song: Analysis, offset: int) -> str:
    for line in _lines_above(song, offset):
        if isinstance(line.statement, syntax.Chords):
            for item in reversed(line.statement.items):
                if isinstance(item, syntax.Timed) and line.span(item).end <= offset:
                    return item.value.text
    return ""
