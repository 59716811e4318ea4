"""Describes a note, a rest, a bar line or a syllable: what is sung there, and when."""

from collections.abc import Iterator

from descant.ide import theory
from descant.ide.hover.options import breath_in_words
from descant.ide.hover.phonemes import how_said
from descant.ide.hover.places import bar_and_beat, in_section, place_in_song
from descant.ide.note_neighbours import held_note, soundings_of
from descant.ide.timeline import moment_after
from descant.ide.wording import (
    code,
    escaped,
    facts,
    paragraphs,
    syllable_text,
)
from descant.language.analysis import Analysis
from descant.language.notes import VoiceNote
from descant.language.parse import syntax
from descant.language.parse.nodes import is_sung, node_at, pitch_of
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, Note, Origin, Section
from descant.score.pitch import Key, Pitch
from descant.score.spelling import (
    chord_in,
    on_fifths,
)
from descant.score.swing import STRAIGHT, unswung
from descant.score.time import Fraction, beats
from descant.source.text import Span
from descant.source.wording import listed, minutes

_MOST_OTHERS = 4


def of_note(analysis: Analysis, line: Line, item: syntax.NoteItem) -> str:
    if not is_sung(item):
        return _of_rest_or_hold(analysis, line, item)
    if soundings := soundings_of(analysis, line.span(item)):
        firsts = [VoiceNote(voice, pieces[0]) for voice, pieces, _ in soundings]
        return _of_sounding(analysis, firsts)
    key = analysis.section_at(line.offset).reading.key
    return _pitch_facts(pitch_of(item, key), key)


def of_syllable(analysis: Analysis, line: Line, item: syntax.Syllable) -> str:
    if sung := analysis.notes_singing(line.span(item)):
        return paragraphs(_of_sounding(analysis, sung), _on_slurs(sung) if item.is_extra else None)
    return f"{code(analysis.text_of(line.span(item)))} has no note."


def _on_slurs(sung: list[VoiceNote]) -> str | None:
    """Name the voices in which the syllable after a `&` takes a slurred note."""
    names = [escaped(voice.name) for voice, note in sung if note.origin is not Origin.CUT]
    return f"`&` takes the slurred note in {listed([*dict.fromkeys(names)])}" if names else None


def of_kanji(analysis: Analysis, line: Line, kanji: Span, reading: list[syntax.Syllable]) -> str:
    kana = listed([code(analysis.text_of(line.span(each))) for each in reading])
    read = f"**{escaped(analysis.text_of(kanji))}** is sung as {kana}"
    return paragraphs(read, of_syllable(analysis, line, reading[0]))


def _pitch_facts(pitch: Pitch, key: Key) -> str:
    degree = f"degree {key.degree_name(pitch)} of {key}"
    return facts(f"**{pitch}**", f"MIDI {pitch.midi}", degree)


def _pitch_of(analysis: Analysis, note: Note, section: AnalysedSection) -> Pitch:
    """A note's pitch before any transposition, spelled as in the text if it is written there."""
    key, midi = section.reading.key, note.pitch - section.transposition
    line = analysis.line_at(note.span.start)
    item = node_at(line, note.span.start) if line else None
    written = pitch_of(item, key) if isinstance(item, syntax.NoteItem) else None
    return written if written and written.midi == midi else on_fifths(midi, key)


def _of_sounding(analysis: Analysis, sung: list[VoiceNote]) -> str:
    """Describe the first time that a note is sung in full, and the other times in a line."""
    voice, note = sung[0]
    playing = analysis.score.section_of(note)
    section = analysis.section_of(note)
    what = _pitch_facts(_pitch_of(analysis, note, section), section.reading.key)
    if playing is None:
        return what
    if section.transposition:
        what += f", sounding as **{on_fifths(note.pitch, playing.key)}** (MIDI {note.pitch})"
    onset, end = (unswung(beat, playing.swing, analysis.bars) for beat in (note.onset, note.end))
    bar = analysis.bars.at(onset)
    when = facts(
        place_in_song(analysis, note.onset, playing),
        f"bar {bar + 1} of the song" if playing.first_bar else None,
        minutes(analysis.clock.seconds(note.onset), tenths=True),
    )
    over = _against_chord(analysis, note, playing)
    sings = f"{_words(analysis, sung[0])} for {_length(end - onset, note.duration)}{over}"

    together = [
        f"{escaped(other.name)} sings {on_fifths(also.pitch, playing.key)}"
        for other, also in sung
        if other is not voice and also.onset == note.onset
    ]
    playings = [analysis.score.section_of(also) for other, also in sung if other is voice]
    more = facts(*together[:_MOST_OTHERS], _repeats(playings) if len(playings) > 1 else None)
    how = facts(*_cut_and_breath(analysis, sung[0], playing), how_said(analysis, sung[0]))
    return paragraphs(what, when, sings, how, more)


def _length(written: Fraction, sounded: Fraction) -> str:
    """A length as it is written, and as it is built if swing changes it."""
    return beats(written) + (
        f" (swung to {round(float(sounded), 2):g})" if sounded != written else ""
    )


def _cut_and_breath(analysis: Analysis, sung: VoiceNote, playing: Section) -> Iterator[str]:
    """Say how a `&` cuts a note, and what breath follows it."""
    voice, note = sung
    soundings = soundings_of(analysis, note.span)
    _, pieces, breath = next(at for at in soundings if at.voice is voice and note in at.pieces)
    if len(pieces) > 1:
        words = [code(syllable_text(analysis, at.lyric_span)) for at in pieces if at.lyric_span]
        start, end = (
            unswung(at, playing.swing, analysis.bars) for at in (pieces[0].onset, pieces[-1].end)
        )
        taken = breath.taken if breath else 0
        whole = _length(end - start + taken, pieces[-1].end - pieces[0].onset + taken)
        yield f"`&` shares a note of {whole} among {listed(words)}"
    if breath and note == pieces[-1]:
        yield breath_in_words(breath)


def _words(analysis: Analysis, sung: VoiceNote) -> str:
    note = sung.note
    if note.origin is Origin.SLURRED and note.lyric == HOLD_VOWEL:
        held = held_note(sung)
        if held is None:
            return "A slur with no vowel to hold,"
        syllable = syllable_text(analysis, held.lyric_span) if held.lyric_span else held.lyric
        return f"A slur: holds the vowel of {code(syllable)}"
    if note.lyric_span is None:
        return f"Has no words, so {'raps' if note.options.rap else 'sings'} `la`"
    written = syllable_text(analysis, note.lyric_span)
    if note.lyric == HOLD_VOWEL:
        return "Holds the vowel"
    if written.startswith(NEXT_SYLLABLE):
        return "Sings the word's next syllable"
    return f"{'Raps' if note.options.rap else 'Sings'} {code(written)}"


def _repeats(playings: list[Section | None]) -> str:
    names = list(dict.fromkeys(each.name for each in playings if each and each.name))
    names = [escaped(f"[{name}]") for name in names]
    if len(names) > _MOST_OTHERS:
        names[_MOST_OTHERS:] = ["others"]
    return f"sung {len(playings)} times" + (f", in {listed(names)}" if names else "")


def _against_chord(analysis: Analysis, note: Note, playing: Section) -> str:
    change = analysis.score.chord_at(note.onset)
    if change is None or change.chord is None:
        return ""
    above = (note.pitch - change.chord.root) % 12
    role = "not a chord tone"
    for interval in change.chord.intervals:
        if interval % 12 == above:
            role = f"its {theory.interval_name(interval)}"
    name = chord_in(playing.key, change.chord, analysis.text_of(change.span))
    return f" over **{escaped(name)}** ({role})"


def _of_rest_or_hold(analysis: Analysis, line: Line, item: syntax.NoteItem) -> str:
    what = "**Rest**" if item.sound.kind is SoundKind.REST else "**Hold**: the note before goes on"
    if not isinstance(line.statement, syntax.Notes) or item not in line.statement.items:
        return what
    section, items = analysis.section_at(line.offset), line.statement.items
    moment = moment_after(analysis, line, items.index(item))
    written = item.sound.length or section.reading.unit
    length = beats(written)
    if section.reading.swing != STRAIGHT and written % 1:
        length += " before swing"
    where = moment and bar_and_beat(section.written.name, moment.bar, moment.into_bar)
    return paragraphs(facts(what, length), where)


def of_bar_line(analysis: Analysis, line: Line, mark: syntax.Mark) -> str | None:
    if not isinstance(line.statement, syntax.Notes) or mark not in line.statement.items:
        return None
    items = line.statement.items
    moment = moment_after(analysis, line, items.index(mark) + 1)
    if moment is None:
        return None
    name = analysis.section_at(line.offset).written.name
    if moment.bar == 0:
        return f"Ends the pickup{in_section('to', name)}."
    return f"Ends bar {moment.bar}{in_section('of', name)}."
