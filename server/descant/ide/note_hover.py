"""What hover says of a note, a rest or a syllable."""

from descant.ide import theory
from descant.ide.markdown import code, escaped, facts, paragraphs
from descant.ide.moments import moment_after
from descant.language.analysis import Analysis
from descant.language.note_index import VoiceNote
from descant.language.parse import syntax
from descant.language.parse.nodes import is_sung, node_at, pitch_of
from descant.language.parse.syntax import Line, SoundKind
from descant.language.sections import AnalysedSection
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, Note, Section
from descant.score.pitch import Key, Pitch
from descant.score.spelling import chord_in, on_fifths
from descant.score.swing import STRAIGHT
from descant.score.time import Fraction, beats, number
from descant.source.text import Span
from descant.source.wording import listed, minutes

_MOST_OTHERS = 4


def of_note(song: Analysis, line: Line, item: syntax.NoteItem) -> str:
    if not is_sung(item):
        return _of_rest_or_hold(song, line, item)
    if sung := song.notes_written_at(line.span(item)):
        return _of_sounding(song, sung)
    key = song.section_at(line.offset).reading.key
    return _pitch_facts(pitch_of(item, key), key)


def of_syllable(song: Analysis, line: Line, item: syntax.Syllable) -> str:
    if sung := song.notes_singing(line.span(item)):
        return _of_sounding(song, sung)
    return f"{code(song.text_of(line.span(item)))} has no note."


def of_kanji(song: Analysis, line: Line, kanji: Span, reading: list[syntax.Syllable]) -> str:
    kana = listed([code(song.text_of(line.span(each))) for each in reading])
    read = f"**{escaped(song.text_of(kanji))}** is sung as {kana}"
    return paragraphs(read, of_syllable(song, line, reading[0]))


def _pitch_facts(pitch: Pitch, key: Key) -> str:
    degree = f"degree {theory.degree_name(pitch, key)} of {key}"
    return facts(f"**{pitch}**", f"MIDI {pitch.midi}", degree)


def _pitch_of(song: Analysis, note: Note, section: AnalysedSection) -> Pitch:
    """Before any transposition, and spelled as in the text if it is written there."""
    key, midi = section.reading.key, note.pitch - section.transposition
    line = song.line_at(note.span.start)
    item = node_at(line, note.span.start) if line else None
    written = pitch_of(item, key) if isinstance(item, syntax.NoteItem) else None
    return written if written and written.midi == midi else on_fifths(midi, key)


def _of_sounding(song: Analysis, sung: list[VoiceNote]) -> str:
    """The first time that it is sung in full, and the rest in a line."""
    voice, note = sung[0]
    playing = song.score.section_of(note)
    section = song.section_of(note)
    what = _pitch_facts(_pitch_of(song, note, section), section.reading.key)
    if playing is None:
        return what
    if section.transposition:
        what += f", sounding as **{on_fifths(note.pitch, playing.key)}** (MIDI {note.pitch})"
    onset, end = (_unswung(song, beat, playing) for beat in (note.onset, note.end))
    bar = song.bars.at(onset)
    when = facts(
        place(playing.name, bar - playing.first_bar, onset - song.bars.start(bar)),
        f"bar {bar + 1} of the song" if playing.first_bar else None,
        minutes(song.clock.seconds(note.onset), tenths=True),
    )
    sings = f"{_words(song, note)} for {beats(end - onset)}{_against_chord(song, note, playing)}"

    together = [
        f"{escaped(other.name)} sings {on_fifths(also.pitch, playing.key)}"
        for other, also in sung
        if other is not voice and also.onset == note.onset
    ]
    playings = [song.score.section_of(also) for other, also in sung if other is voice]
    more = facts(*together[:_MOST_OTHERS], _repeats(playings) if len(playings) > 1 else None)
    return paragraphs(what, when, sings, more)


def _words(song: Analysis, note: Note) -> str:
    if note.lyric_span is None:
        return f"Has no words, so {'raps' if note.options.rap else 'sings'} `la`"
    written = song.text_of(note.lyric_span)
    if note.lyric == HOLD_VOWEL:
        return "Holds the vowel"
    if written.startswith(NEXT_SYLLABLE):
        return "Sings the word's next syllable"
    return f"{'Raps' if note.options.rap else 'Sings'} {code(written)}"


def _repeats(playings: list[Section | None]) -> str:
    names = list(dict.fromkeys(_bracketed(each.name) for each in playings if each and each.name))
    names[_MOST_OTHERS:] = ["others"] * (len(names) > _MOST_OTHERS)
    return f"sung {len(playings)} times" + (f", in {listed(names)}" if names else "")


def _bracketed(section: str) -> str:
    return section and escaped(f"[{section}]")


def place(section: str, bar: int, into_bar: Fraction) -> str:
    name = _bracketed(section)
    if bar < 0:
        return f"Pickup{name and ' to '}{name}, beat {_beat(into_bar)}"
    return f"Bar {bar + 1}{name and ' of '}{name}, beat {_beat(into_bar)}"


def _beat(into_bar: Fraction) -> str:
    """From 1, as a musician counts: `2.5`, or `2 + 1/3`."""
    written = number(into_bar + 1)
    return f"{int(into_bar) + 1} + {into_bar % 1}" if "/" in written else written


def _unswung(song: Analysis, beat: Fraction, playing: Section) -> Fraction:
    """Where a swung note's edge is written. Only those on the sixteenth grid are ever moved."""
    share = playing.swing
    if share == STRAIGHT:
        return beat
    part = (beat - song.bars.start(song.bars.at(beat))) % 1
    moved = {share / 2: Fraction(1, 4), share: Fraction(1, 2), (1 + share) / 2: Fraction(3, 4)}
    return beat - part + moved.get(part, part)


def _against_chord(song: Analysis, note: Note, playing: Section) -> str:
    change = song.score.chord_at(note.onset)
    if change is None or change.chord is None:
        return ""
    above = (note.pitch - change.chord.root) % 12
    role = "not a chord tone"
    for interval in change.chord.intervals:
        if interval % 12 == above:
            role = f"its {theory.interval_name(interval)}"
    name = chord_in(playing.key, change.chord, song.text_of(change.span))
    return f" over **{escaped(name)}** ({role})"


def _of_rest_or_hold(song: Analysis, line: Line, item: syntax.NoteItem) -> str:
    what = "**Rest**" if item.sound.kind is SoundKind.REST else "**Hold**: the note before goes on"
    if not isinstance(line.statement, syntax.Notes) or item not in line.statement.items:
        return what
    section, items = song.section_at(line.offset), line.statement.items
    moment = moment_after(song, line, items.index(item))
    length = beats(item.sound.length or section.reading.unit)
    where = moment and place(section.written.name, moment.bar, moment.into_bar)
    return paragraphs(facts(what, length), where)


def of_bar_line(song: Analysis, line: Line, mark: syntax.Mark) -> str | None:
    if not isinstance(line.statement, syntax.Notes) or mark not in line.statement.items:
        return None
    items = line.statement.items
    moment = moment_after(song, line, items.index(mark) + 1)
    if moment is None:
        return None
    name = _bracketed(song.section_at(line.offset).written.name)
    if moment.bar == 0:
        return f"Ends the pickup{name and ' to '}{name}."
    return f"Ends bar {moment.bar}{name and ' of '}{name}."
