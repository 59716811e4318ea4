"""Replaces text that a user quotes from memory."""

import re

from descant.edit.lines import with_own_line_ends
from descant.edit.words import phonemes_removed, places_sung, replace_sung
from descant.language.analysis import Analysis
from descant.language.parse.parser import with_terminals
from descant.lyrics.japanese import PARTICLES
from descant.lyrics.scripts import script_of
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span, letters_key
from descant.source.wording import listed, quoted

# A quotation with one of these is of the text, and not of what is sung.
_NOTATION = re.compile(r"[:：=\[\]{}|$@#\"]")


def replace_text(
    analysis: Analysis, within: Span, old: str, new: str, prefers_text: bool = False
) -> list[Edit]:
    """Replace what stands once in a stretch of the text, or else is sung once there.

    A run of spaces matches any other, since nobody remembers how a line was aligned. What stands
    in one place and is sung in another is refused, unless the caller `prefers_text`.
    """
    written = _with_readings(analysis.text_of(within), old)
    found = places_written(analysis, within, old)
    if not found:
        if edits := replace_sung(analysis, within, old, new):
            return edits
        raise DescantError(
            f"{quoted(written)} is not there. Read the song, and send its text exactly"
        )
    if len(found) > 1:
        lines = dict.fromkeys(str(analysis.index.locate(each.start)[0] + 1) for each in found)
        raise DescantError(
            f"{quoted(written)} stands {len(found)} times, on lines {listed(list(lines)[:10])}. "
            "Send more of the text around it, or narrow it with `section`, `voice` or `bars`"
        )
    [span] = found
    if not prefers_text:
        _refuse_if_sung_elsewhere(analysis, within, old, span)
    dropped = () if letters_key(old) == letters_key(new) else phonemes_removed(analysis, span)
    return [Edit(span, with_own_line_ends(analysis, new)), *dropped]


def places_written(analysis: Analysis, within: Span, old: str) -> list[Span]:
    """Where a quotation stands in a stretch of the text, with the readings of its kanji."""
    words = _with_readings(analysis.text_of(within), old).split()
    pattern = re.compile(r"\s+".join(map(re.escape, words)))
    found = pattern.finditer(analysis.index.text, *within) if words else ()
    return [Span(*each.span()) for each in found]


def is_notation(quotation: str) -> bool:
    return bool(_NOTATION.search(quotation))


def _refuse_if_sung_elsewhere(analysis: Analysis, within: Span, old: str, found: Span) -> None:
    if is_notation(old):
        return
    sung = [Span(at[0].start, at[-1].end) for at in places_sung(analysis, within, old)]
    others = [at for at in sung if at.end <= found.start or found.end <= at.start]
    if len(others) < len(sung):
        # Among sung words, the hyphens or the letter case of the quotation pick one.
        spelled = old.casefold().split()
        others = [at for at in others if analysis.text_of(at).casefold().split() != spelled]
        others = [] if "-" in old else others
    if not others:
        return
    number = analysis.index.locate(found.start)[0]
    line = analysis.line_at(found.start)
    places = [
        f"{quoted(analysis.text_of(at))} on line {analysis.index.locate(at.start)[0] + 1}"
        for at in sorted(others)[:10]
    ]
    raise DescantError(
        f"{quoted(old)} stands on line {number + 1} ({quoted(line.typed.strip() if line else old)})"
        f", and is also sung as {listed(places)}. Send one of them as it is written, with more of "
        "the text around it, or a `section`"
    )


def _may_have_a_reading(char: str) -> bool:
    return script_of(char) == "han" or char in PARTICLES


def _with_readings(text: str, old: str) -> str:
    """Words as the text has them, since a reading that stayed would be sung for the new word."""
    if not any(map(_may_have_a_reading, old)):
        return old
    its_reading = with_terminals("<READING>?").pattern
    words = [
        "".join(
            re.escape(char) + (its_reading if _may_have_a_reading(char) else "") for char in word
        )
        for word in old.split()
    ]
    found = list(re.finditer(r"\s+".join(words), text))
    for read in with_terminals("(<HAN>{2,16})<READING>").finditer(text):
        if any(read.start() < edge < read.end(1) for each in found for edge in each.span()):
            raise DescantError(f"{quoted(read[0])} has one reading. Replace the whole word")
    forms = list(dict.fromkeys(each[0] for each in found))
    if len(forms) > 1:
        shown = listed([quoted(form) for form in forms[:10]])
        raise DescantError(f"{quoted(old)} stands as {shown}. Send more of the text around it")
    return forms[0] if forms else old
