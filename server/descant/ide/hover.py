"""What is under the cursor, in Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.band.styles import Catalogue
from descant.ide import glossary, note_hover, theory
from descant.ide.band_choices import Styles, band_choices
from descant.ide.hidden_tokens import kanji_at, keywords_of
from descant.ide.markdown import code, escaped, facts, paragraphs
from descant.ide.names import Name, name_at
from descant.ide.summaries import compass, scale_of, section_length, singer_summary
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, node_at, nodes_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.chord_symbols import chord_of, split_root
from descant.score.model import notes_of_section
from descant.score.parameters import MODE_PREFIX, PARAMETERS, vocal_mode
from descant.score.pitch import Key, Pitch
from descant.score.spelling import chord_in, chord_notes, root_in, root_on_degree, tone_in
from descant.score.time import beats
from descant.singers.catalogue import Singer
from descant.source.text import Span
from descant.source.wording import count, minutes


class Hover(NamedTuple):
    span: Span
    markdown: str


class Catalogues(NamedTuple):
    """What hover knows beside the song."""

    # One for each of the score's voices, if they have been cast.
    singers: Sequence[Singer] = ()
    styles: Styles = Catalogue


_NO_CATALOGUES = Catalogues()


def hover(song: Analysis, offset: int, known: Catalogues = _NO_CATALOGUES) -> Hover | None:
    line = song.line_at(offset)
    if line is None:
        return None
    if name := name_at(song, offset):
        return _hover(name.span, _of_name(song, known, line, name))
    for word in keywords_of(line):
        span = line.span(word)
        if span.start <= offset <= span.end:
            return _hover(span, _defined(word.text.lower(), glossary.KEYWORDS[word.text.lower()]))
    if kanji := kanji_at(line, offset):
        return _hover(kanji[0], note_hover.of_kanji(song, line, *kanji))
    node = node_at(line, offset)
    return _hover(line.span(node), _of_node(song, known, line, node)) if node else None


def _hover(span: Span, markdown: str | None) -> Hover | None:
    return Hover(span, markdown) if markdown else None


def _defined(term: str, meaning: str) -> str:
    return paragraphs(f"**{escaped(term)}**", meaning)


def _of_node(song: Analysis, known: Catalogues, line: Line, node: syntax.Placed) -> str | None:
    statement = line.statement
    if isinstance(statement, syntax.Except) and (
        meaning := _of_exception(song, line, statement, node)
    ):
        return meaning
    if isinstance(node, syntax.NoteItem):
        return note_hover.of_note(song, line, node)
    if isinstance(node, syntax.Syllable):
        return note_hover.of_syllable(song, line, node)
    if isinstance(node, syntax.Group):
        return glossary.SIGNS["("]
    if isinstance(node, syntax.Mark):
        if isinstance(statement, syntax.Lyrics):
            return "Checks that the next syllable starts a bar."
        if is_bar_line(node):
            return note_hover.of_bar_line(song, line, node) or glossary.SIGNS["|"]
        return glossary.SIGNS.get(node.text)
    if meaning := _of_option(line, node):
        return meaning
    if isinstance(node, syntax.Word) and node is getattr(statement, "at", None):
        return f"The line starts at bar {int(node.text[1:])} of its section."
    match statement:
        case syntax.Setting():
            return _of_setting(song, known, line, statement, node)
        case syntax.Chords() if isinstance(node, syntax.Timed | syntax.Word):
            symbol = node.value.text if isinstance(node, syntax.Timed) else node.text
            return _of_chord(symbol, song.section_at(line.offset))
        case syntax.Curve(parameter=parameter) if not isinstance(node, syntax.Broken):
            name = vocal_mode(parameter.text[1:]) or parameter.text[1:].lower()
            is_known = name in PARAMETERS or name.startswith(MODE_PREFIX)
            return _defined(name, glossary.parameter_meaning(name)) if is_known else None
        case syntax.Follow(interval=interval):
            verb = "follow" if interval else "harmonize"
            return _defined(verb, glossary.KEYWORDS[verb])
        case syntax.VoiceDeclaration(voice=voice) if isinstance(node, syntax.Word):
            return _of_voice(song, known, name_key(voice.text))
        case syntax.Heading():
            return _of_section(song, song.section_at(line.whole_span.start))
    return None


def _of_exception(
    song: Analysis, line: Line, exception: syntax.Except, node: syntax.Placed
) -> str | None:
    """None for what means the same on a line of notes."""
    if isinstance(node, syntax.Position):
        section = song.section_at(line.offset).written.name
        place = note_hover.place(section, node.bar - 1, node.beat - 1 + node.past_beat)
        return place if node is exception.position else paragraphs(place, "The notes move here.")
    if node is exception.time:
        return "The exception holds for this playing of the section alone."
    if any(old.start <= node.start < old.end for old in exception.old):
        return "Checks that the note is still written so, before the exception changes it."
    for new in exception.new:
        if node is new.lone_length and new.length:
            return f"The note lasts {beats(new.length)} here."
        if node is new.note and node.sound.kind is syntax.SoundKind.REST:
            return "**Rest**: the note is left out here, with its syllable."
    return None


def _of_option(line: Line, node: syntax.Placed) -> str | None:
    blocks = [each for each in nodes_of(line) if isinstance(each, syntax.Options)]
    for written in (option for block in blocks for option in block.options):
        if node in written:
            name = MODE_PREFIX if vocal_mode(written.name.text) else written.name.text.lower()
            option = glossary.OPTIONS.get(name)
            return option and paragraphs(code(name + option.form), option.meaning)
    return None


def _of_setting(
    song: Analysis, known: Catalogues, line: Line, setting: syntax.Setting, node: syntax.Placed
) -> str:
    name = setting.name.text.lower()
    if name == "ignore" and isinstance(node, syntax.Word) and node.text in glossary.WARNINGS:
        return f"Turns off the warning that {glossary.WARNINGS[node.text]}."
    stated = song.section_at(line.offset).written.settings.get(name)
    value = stated.value if stated and stated.line is line else None
    values = glossary.SETTING_VALUES.get(name) or band_choices(song, name, known.styles)
    meanings = {name_key(each): meaning for each, meaning in values.items()}
    here = meanings.get(name_key(song.text_of(line.body_span)))
    if isinstance(value, Key):
        here = f"{scale_of(value)}, and `1` is {value.tonic}"
    shown = f"{value if isinstance(value, Key) else code(song.text_of(line.body_span))}: {here}"
    return paragraphs(_defined(name, glossary.SETTINGS.get(name, "")), here and shown)


def _of_chord(symbol: str, section: AnalysedSection) -> str | None:
    key = section.reading.key
    chord = chord_of(symbol, key)
    if chord is None:
        signs = {"NC": glossary.SIGNS["N.C."], "-": "The chord before goes on."}
        return signs.get(symbol.upper().replace(".", "").replace("/", "-"))
    letter = split_root(symbol)[0]
    is_letter = letter.lstrip("b#")[:1] not in tuple("IViv")
    root = Pitch.spelled(letter, 4) if is_letter else root_in(key, chord)
    degree = root if is_letter else root_on_degree(chord, key)
    name = symbol if is_letter else chord_in(key, chord)
    tones = " ".join(tone.name for tone in chord_notes(chord, root))
    if chord.bass != chord.root:
        tones += f" over {tone_in(key, chord, chord.bass, symbol).name}"
    numeral = escaped(theory.numeral(chord, degree, key))
    moved = chord.transposed(section.transposition)
    sounding = chord_in(key.transposed(section.transposition), moved)
    return paragraphs(
        facts(f"**{escaped(name)}**", tones),
        f"{numeral} in {key}: {theory.function(chord, degree, key)}",
        f"Sounds as **{escaped(sounding)}**" if moved != chord else None,
    )


def _of_name(song: Analysis, known: Catalogues, line: Line, name: Name) -> str | None:
    if name.kind == "voice":
        return _of_voice(song, known, name.key)
    if name.kind == "phrase":
        return _of_phrase(song, name.key)
    section = song.section_at(name.span.start)
    if name.declares:
        return _of_section(song, section)
    return _of_section(song, section.source) if section.source else None


def _of_section(song: Analysis, section: AnalysedSection) -> str:
    written = section.written
    title = facts(f"**\\[{escaped(written.name)}\\]**", section_length(song, section))
    if not section.playings:
        return title
    playing = section.playings[0]
    start = facts(
        f"Starts at {minutes(song.clock.seconds(playing.start))}, in bar {playing.first_bar + 1}",
        str(playing.key),
        str(section.reading.meter[0]),
        f"a copy of \\[{escaped(written.source.name)}\\]" if written.source else None,
    )
    ranges = [
        f"- {escaped(voice.name)}: {compass(notes, playing.key)}, {count(len(notes), 'note')}"
        for voice in song.score.voices
        if (notes := notes_of_section(voice.notes, playing))
    ]
    return paragraphs(title, start, "\n".join(ranges))


def _of_voice(song: Analysis, known: Catalogues, key: str) -> str | None:
    for place, voice in enumerate(song.score.voices):
        if name_key(voice.name) != key:
            continue
        singer = known.singers[place] if known.singers else None
        home = song.sections[0].reading.key
        return paragraphs(
            facts(
                f"**{escaped(voice.name)}**",
                voice.language.title(),
                count(len(voice.notes), "note"),
                compass(voice.notes, home) if voice.notes else None,
            ),
            singer and f"Sung by {escaped(singer.name)} ({singer_summary(singer)})",
        )
    return None


def _of_phrase(song: Analysis, key: str) -> str | None:
    line = song.outline.phrases.get(key)
    if line is None:
        return None
    assert isinstance(line.statement, syntax.Phrase)
    name = escaped(f"${line.statement.name.text}")
    return paragraphs(f"**{name}**", code(song.text_of(line.body_span)))
