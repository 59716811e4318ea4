"""Replaces what a user quotes, which may be the song's text or words that it sings."""

from collections.abc import Sequence
from contextlib import suppress

from descant.actions.aimed_edits import NotWritten, repeats_written_out, sung_song
from descant.edit.aimed.aim import Aim, Missed, passages_at
from descant.edit.aimed.new_words import places_among, singings_at, spans_of, with_new_words
from descant.edit.aimed.sung import SungNote, SungSong
from descant.edit.replacing import is_notation, places_written, replace_text
from descant.edit.words import places_sung
from descant.edit.written_copies import Rewritten, copies_of, with_copies_written
from descant.language.analysis import Analysis
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.text import Span, apply_edits
from descant.source.wording import quoted


def replace_quoted(
    analysis: Analysis,
    section: AnalysedSection | None,
    aim: Aim,
    new: str,
    *,
    is_alone: bool,
    prefers_text: bool,
) -> Rewritten:
    """The text with the aim's `words` replaced, and notices. Raises DescantError.

    What `is_alone` leaves the section's copies as they are.
    """
    old, is_narrowed = aim.words or "", bool(aim.voice or aim.bars)
    is_alone = is_alone or bool(aim.bars and not section)
    text = analysis.index.text
    within = section.extent if section else Span(0, len(text))
    written = places_written(analysis, within, old)
    singings, missed = [], None
    is_words = bool(old) and not is_notation(old)
    is_aimed = is_narrowed or (is_words and _is_copied_word(analysis, section, old))
    if is_aimed or (is_words and analysis.ok):
        song = sung_song(analysis)
        try:
            singings = singings_at(song, aim) if is_words else []
        except DescantError as problem:
            missed = problem

    def as_text() -> Rewritten:
        return _as_text(analysis, section, aim, new, is_alone, prefers_text)

    def as_sung() -> Rewritten:
        try:
            result = with_new_words(song, aim, new, is_alone=is_alone)
        except DescantError as problem:
            raise NotWritten(str(problem), problem) from None
        repeats = repeats_written_out(song, SungSong(result.base))
        return result._replace(notices=[*result.notices, *repeats])

    if not singings:
        try:
            return as_text()
        except DescantError:
            is_sung_elsewhere = isinstance(missed, Missed) and "words" not in missed.instead
            if missed and is_sung_elsewhere and (is_narrowed or not written):
                raise NotWritten(str(missed), missed) from None
            raise
    whole = [span for span in written if not _is_in_a_word(analysis, span)]
    if is_narrowed or is_alone or (written and not whole):
        return as_sung()
    if not _are_sung(whole, singings):
        return as_text()
    # As text, the words can also become more or fewer, which the next edit then gives notes.
    is_shared = len({tuple(spans_of(at)) for at in singings}) > len(places_among(singings))
    if whole and not is_shared:
        with suppress(DescantError):
            return as_text()
    try:
        return as_sung()
    except NotWritten:
        with suppress(DescantError):
            edits = replace_text(analysis, within, old, new, prefers_text)
            return Rewritten(apply_edits(text, edits), [], analysis)
        raise


def _is_copied_word(analysis: Analysis, section: AnalysedSection | None, old: str) -> bool:
    """Whether only the notes that a copy takes over can have some words."""
    if not (section and section.source):
        return False
    within = section.extent
    return not (places_written(analysis, within, old) or places_sung(analysis, within, old))


def _is_in_a_word(analysis: Analysis, span: Span) -> bool:
    """Whether it is like the `me` of `meter`."""
    text = analysis.index.text
    edges = (text[max(edge - 1, 0) : edge + 1] for edge in span)
    return any(len(pair) == 2 and pair.isascii() and pair.isalpha() for pair in edges)


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _are_sung(spans: Sequence[Span], singings: Sequence[Sequence[SungNote]]) -> bool:
    sung = {span for singing in singings for span in spans_of(singing)}
    return all(any(_overlap(span, other) for other in sung) for span in spans)


def _as_text(
    analysis: Analysis,
    section: AnalysedSection | None,
    aim: Aim,
    new: str,
    is_alone: bool,
    prefers_text: bool,
) -> Rewritten:
    old, within = aim.words or "", Span(0, len(analysis.index.text))
    notices = []
    if section:
        place, name = analysis.sections.index(section), section.written.name
        freed = copies_of(analysis, section) if is_alone else []
        if freed:
            notices.append(f"The copies of [{name}] are now written out, so that they stay.")
        if _is_only_copied(analysis, section, old):
            freed = [place, *freed]
            notices.append(f"[{name}] was a copy, and is now written out.")
        analysis = with_copies_written(analysis, freed)
        within = analysis.sections[place].extent
    if aim.voice or aim.bars:
        within, prefers_text = _aimed_at(analysis, within, aim), True
    edits = replace_text(analysis, within, old, new, prefers_text)
    return Rewritten(apply_edits(analysis.index.text, edits), notices, analysis)


def _is_only_copied(analysis: Analysis, section: AnalysedSection, old: str) -> bool:
    """Whether some text is not under a copy's heading, but on a line that it takes over."""
    if not section.source or places_written(analysis, section.extent, old):
        return False
    lines = [line for layer in section.layers for line in layer.lines]
    return bool(lines and places_written(analysis, Span(lines[0].offset, lines[-1].end), old))


def _aimed_at(analysis: Analysis, within: Span, aim: Aim) -> Span:
    """The one place of some text that has a note of the aim's voice and bars."""
    old = aim.words or ""
    try:
        passages = passages_at(SungSong(analysis), aim._replace(words=None))
    except Missed as problem:
        raise NotWritten(str(problem), problem) from None
    notes = [note.note for passage in passages for note in passage.notes]
    aimed = {span for note in notes for span in (note.span, note.lyric_span) if span}
    lines = {analysis.line_at(span.start) for span in aimed}
    written = places_written(analysis, within, old)
    found = [at for at in written if analysis.line_at(at.start) in lines]
    if aim.bars:
        found = [at for at in found if any(_overlap(at, span) for span in aimed)]
    if len(found) != 1:
        raise DescantError(
            f"{quoted(old)} stands {len(found)} times among the notes that `voice` and `bars` "
            "pick. Send text that stands there once"
        )
    return found[0]
