"""Gives a section other words, in whichever way its old ones are written."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from descant.edit.lines import insert_after, insert_at_top, remove, replace_statement
from descant.edit.word_marks import attached_with_marks
from descant.edit.word_pieces import as_a_line, as_lyrics, pieces_of_row
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import (
    counted_syllables,
    letters_end,
    nodes_of,
    syllables_of,
    voice_key,
)
from descant.language.parse.parser import terminal, with_terminals
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.language.word_marks import brackets_around
from descant.lyrics import japanese, syllables
from descant.score.model import HOLD_VOWEL, Voice, notes_of_section
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span, letters_key
from descant.source.wording import count, listed, quoted

_ADVICE = (
    "For more, split words (`riv-er`) or hold a vowel (`_`). For fewer, cut a note (`in &the`) or "
    "put two on one note: `ず~っ`, `de~el`"
)
_LABEL = r"(?i)^\s*(?:<NAME>\s+)?lyrics\s*[:：]"


def replace_lyrics(
    analysis: Analysis, section: AnalysedSection, text: str, voice: str | None
) -> list[Edit]:
    """Give a section, or one of its voices, the words of some text. Raises DescantError.

    They go where the old ones stand, or else on new `lyrics:` lines at the section's end.
    """
    keyword = with_terminals(_LABEL)
    rows = [row for line in text.splitlines() if (row := keyword.sub("", line).strip())]
    if not rows:
        raise DescantError("send the new words as `text`")
    slots = _slots(analysis, section, voice)
    if not slots:
        return _new_lines(analysis, section, rows, voice)
    lines = list(dict.fromkeys(line for line, _ in slots))
    if len(lines) == len(rows) and all(isinstance(line.statement, syntax.Lyrics) for line in lines):
        return [Edit(line.body_span, row) for line, row in zip(lines, rows, strict=True)]

    pieces = [piece for row in rows for piece in pieces_of_row(row)]
    words = [piece.word for piece in pieces]
    if len(words) != len(slots):
        shares = [str(len(list(share))) for _, share in groupby(slots, lambda slot: slot[0])]
        raise DescantError(
            f"the text has {count(len(words), 'syllable')} ({' '.join(words[:80])}), and the "
            f"section takes {len(slots)} ({' + '.join(shares[:40])} by line). {_ADVICE}"
        )
    edits = []
    is_attached = any(not isinstance(line.statement, syntax.Lyrics) for line in lines)
    if is_attached and any(_has_options_over_notes(as_lyrics(row)) for row in rows):
        raise DescantError(
            "the `{…}` of a word of several notes works on a `lyrics:` line, and these words are "
            "on their notes. Use `replace` to give the notes those options"
        )
    typed = iter(pieces)
    for line, found in groupby(zip(slots, words, strict=True), lambda pair: pair[0][0]):
        pairs = list(found)
        share = list(islice(typed, len(pairs)))
        if isinstance(line.statement, syntax.Lyrics):
            edits.append(Edit(line.body_span, as_a_line(share)))
        elif any(_has_extra(word) for _, word in pairs):
            raise DescantError("`&` works on a `lyrics:` line, and these words are on their notes")
        else:
            for (_, span), word in pairs:
                edits += attached_with_marks(line, span, as_lyrics(word))
    return edits


def _new_lines(
    analysis: Analysis, section: AnalysedSection, rows: list[str], voice: str | None
) -> list[Edit]:
    """Add `lyrics:` lines where none are sung, in place of any that have no notes."""
    if section not in analysis.played_sections and analysis.outline.headed:
        raise DescantError("send the `section` that the words are for")
    notes = [note for part in section.parts.values() for note in part.notes if note.pitch]
    in_phrases = [at.words and isinstance(at.words.statement, syntax.Phrase) for at in notes]
    if section.written.lines_of(syntax.Notes) and notes and all(in_phrases):
        raise DescantError("these notes have their words in a phrase. Use `replace` on that")
    label, key = (f"{voice} lyrics", name_key(voice)) if voice else ("lyrics", None)
    texts = [f"{label}: {row}" for row in rows]
    lines = [line for line in section.written.lines_of(syntax.Lyrics) if voice_key(line) == key]
    if unsung := [line for line in lines if not section.bindings_of(line)]:
        first, *others = unsung
        return [
            replace_statement(analysis, first, *texts),
            *(remove(analysis, at) for at in others),
        ]
    last = section.body[-1] if section.body else section.written.heading
    return [insert_after(analysis, last, *texts) if last else insert_at_top(analysis, *texts)]


def places_sung(analysis: Analysis, within: Span, words: str) -> dict[tuple[Span, ...], str]:
    """The syllables of each place where some words are sung, with the voice's language."""
    return {
        places: voice.language
        for voice in analysis.score.voices
        for places in _syllables_that_spell(analysis, voice, within, letters_key(words))
    }


def replace_sung(analysis: Analysis, within: Span, old: str, new: str) -> list[Edit]:
    """Replace words that hyphens or notes break up in the text. No edits if they are not sung."""
    found = places_sung(analysis, within, old)
    if not found:
        return []
    if len(found) > 1:
        raise DescantError(
            f"{quoted(old)} is sung in {len(found)} places. Send more words, or a `section`"
        )
    [(places, language)] = found.items()
    words = syllables_for(old, new, len(places), language)
    return respelled(analysis, places, words, keeps_phonemes=letters_key(old) == letters_key(new))


def syllables_for(old: str, new: str, notes: int, language: str) -> list[str]:
    """New words as so many notes sing them. Raises DescantError if they don't come out even."""
    words = _words_of(new)
    if len(words) < notes:
        whole = [word for word in words if len(words) == 1 or word.isalpha()]
        counts = (syllables.counts(word, language) for word in whole)
        longer = [at for at, own in zip(whole, counts, strict=True) if max(own, default=1) > 1]
        # With one word that can be split, there is one way to fill the notes.
        needed = notes - len(words) + 1
        if len(longer) == 1 and needed in syllables.counts(longer[0], language):
            parts = syllables.split(longer[0], language, needed) or longer
            place = words.index(longer[0])
            words[place : place + 1] = _words_of("-".join(parts))
    if len(words) != notes:
        raise DescantError(
            f"{quoted(old)} takes {count(notes, 'note')}, and the new {len(words)}. {_ADVICE}"
        )
    return words


def respelled(
    analysis: Analysis, places: Sequence[Span], words: Sequence[str], *, keeps_phonemes: bool
) -> list[Edit]:
    """Put a syllable in place of each of some written ones."""
    text, edits = analysis.index.text, []
    for span, word in zip(places, words, strict=True):
        # Syllables that touch in a `lyrics:` line need a space unless they are still one word.
        touches = text[span.end : span.end + 1].isalnum() and word[-1].isascii() and word[-1] != "-"
        edits.append(Edit(_with_its_particle(text, span), f"{word} " if touches else word))
        if not keeps_phonemes:
            edits += phonemes_removed(analysis, span)
    return edits


def phonemes_removed(analysis: Analysis, replaced: Span) -> Iterator[Edit]:
    """Remove the `[…]` of a word that is replaced, which would be sung for the new one."""
    line = analysis.line_at(replaced.end)
    for node in nodes_of(line) if line else ():
        if line and isinstance(node, syntax.Syllable) and node.marks and node.marks.phonemes:
            word = line.between(node.start, letters_end(node))
            brackets = brackets_around(line, node.marks.phonemes)
            if replaced.start <= word.start and word.end <= replaced.end <= brackets.start:
                yield Edit(brackets, "")


def _syllables_that_spell(
    analysis: Analysis, voice: Voice, within: Span, sought: str
) -> Iterator[tuple[Span, ...]]:
    """Each run of a voice's written syllables whose letters are the sought ones."""
    sung = dict.fromkeys(note.lyric_span for note in voice.notes if note.lyric != HOLD_VOWEL)
    spans = [span for span in sung if span and within.start <= span.start < within.end]
    parts = [letters_key(analysis.text_of(span)) for span in spans]
    for first, letters in enumerate(parts):
        stop = first + 1
        while letters and letters != sought and sought.startswith(letters) and stop < len(spans):
            letters += parts[stop]
            stop += 1
        if letters and letters == sought:
            yield tuple(spans[first:stop])


def _with_its_particle(text: str, sung: Span) -> Span:
    """A syllable's span, widened to all of `は(わ)`, whose particle would otherwise be sung too."""
    whole = Span(max(sung.start - 2, 0), sung.end + 1)
    forms = [f"{particle}({sound})" for particle, sound in japanese.PARTICLES.items()]
    return whole if text[whole.start : whole.end] in forms else sung


def _slots(
    analysis: Analysis, section: AnalysedSection, voice: str | None
) -> list[tuple[Line, Span]]:
    """Where the section writes each syllable of a voice, in the order in which they are sung."""
    start, end = section.extent
    found: dict[str, list[tuple[Line, Span]]] = {}
    for each in analysis.score.voices:
        spans = dict.fromkeys(note.lyric_span_in_tune for note in each.notes)
        own = [span for span in spans if span and start <= span.start < end]
        slots = []
        for line, share in groupby(own, lambda span: analysis.line_at(span.start)):
            assert line
            # A line with too many syllables has some that no note sings.
            is_lyrics = isinstance(line.statement, syntax.Lyrics)
            written = map(line.span, counted_syllables(line)) if is_lyrics else share
            slots += [(line, span) for span in written]
        found[name_key(each.name)] = list(dict.fromkeys(slots))
    names = listed([quoted(each.name) for each in analysis.score.voices] or ["none"], "or")
    if voice and name_key(voice) not in found:
        raise DescantError(f"there is no voice {quoted(voice)}. Send {names}")
    if voice:
        slots = found[name_key(voice)]
        writers = {voice_key(line) for line, _ in slots} - {None}
        others = {slot for key in found.keys() - {name_key(voice)} for slot in found[key]}
        if writers == {name_key(voice)} or others.isdisjoint(slots) or _leads(section, voice):
            return slots
        # Its words are another voice's too, so it gets lines of its own.
        return []
    fullest = max(found.values(), key=len, default=[])
    has_shared_line = any(voice_key(line) is None for line, _ in fullest)
    if any(not set(slots) <= set(fullest) for slots in found.values()) or (
        section.source and not has_shared_line and _sings_different_words(analysis, section)
    ):
        raise DescantError(f"the voices have different words here. Send `voice`: {names}")
    return fullest


def _sings_different_words(analysis: Analysis, section: AnalysedSection) -> bool:
    """Whether a voice has words here, copied ones too, that the one with the most has not."""
    sung = [
        {
            span: letters_key(analysis.text_of(span))
            for playing in section.playings[:1]
            for note in notes_of_section(voice.notes, playing)
            if (span := note.lyric_span_in_tune)
        }
        for voice in analysis.score.voices
    ]
    most = max(sung, key=len, default={})
    return any(
        words.keys() - most.keys() and "".join(words.values()) != "".join(most.values())
        for words in sung
    )


def _leads(section: AnalysedSection, voice: str) -> bool:
    """Whether no other voice has notes of its own here, so that any with its words follow it.

    A copy that writes no notes is led by the one voice on whose copied notes its words lie.
    """
    writers = set(map(voice_key, section.written.lines_of(syntax.Notes)))
    return (writers or {binding.voice for binding in section.bindings}) == {name_key(voice)}


def _words_of(row: str) -> list[str]:
    return [piece.word for piece in pieces_of_row(row)]


def _has_options_over_notes(words: Line) -> bool:
    """Whether a word that is written in several syllables, or is held, has options."""
    written = syllables_of(words)
    joins = [other.continues(one) or other.is_sign for one, other in pairwise(written)]
    return any(
        each.marks and each.marks.options and any(joins[max(at - 1, 0) : at + 1])
        for at, each in enumerate(written)
    )


def _has_extra(word: str) -> bool:
    return "&" in terminal("STRING").sub("", word)
