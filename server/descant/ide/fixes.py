"""Quick fixes, with those that need the whole song and so are not part of their diagnostic."""

from collections.abc import Sequence

from descant.edit.options import with_option
from descant.language.analysis import Analysis
from descant.language.japanese_checks import doubtful_words
from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, nodes_of
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit, Span


def fixes_of(analysis: Analysis, found: Diagnostic) -> Sequence[Fix]:
    if found.code == "sung-as-romaji" and (edits := _in_english(analysis, found.primary.span)):
        wider = (fix for fix in found.fixes if _reaches_past(fix, found.primary.span))
        return [Fix("Sing as English", edits, sure=False), *wider]
    if found.code == "particle":
        alike = [each.fixes[0] for each in analysis.diagnostics if each.code == found.code]
        return [*found.fixes, *_together(alike, "Give {} particles their sound")]
    if found.code == "kanji-reading":
        unread = (each for each in analysis.diagnostics if each.code == found.code)
        guesses = [fix for each in unread for fix in each.fixes[:1] if fix.is_guess]
        return [*found.fixes, *_together(guesses, "Guess {} readings in the song")]
    return found.fixes


def _together(fixes: Sequence[Fix], title: str) -> list[Fix]:
    """One fix that makes them all, if they are several. Their number goes into `title`."""
    if len(fixes) < 2:
        return []
    edits = tuple(edit for fix in fixes for edit in fix.edits)
    how_many = "both" if len(fixes) == 2 else f"all {len(fixes):,}"
    return [Fix(title.format(how_many), edits, sure=False)]


def _reaches_past(fix: Fix, words: Span) -> bool:
    """Whether a fix changes more than some words and the `{` after the last of them."""
    return any(not words.start <= edit.span.start <= words.end + 1 for edit in fix.edits)


def _in_english(analysis: Analysis, words: Span) -> tuple[Edit, ...]:
    """Give the notes of some words `language=english`.

    No edits if a word has no note, or if its note sings other words too, as in a second verse.
    """
    line = analysis.line_at(words.start)
    if line is None:
        return ()
    run = [
        node
        for node in nodes_of(line)
        if isinstance(node, syntax.Syllable)
        and node.kind is syntax.SyllableKind.WORD
        and words.start <= line.span(node).start < words.end
    ]
    syllables = {line.span(part) for word in doubtful_words(run) for part in word}
    sung = [analysis.notes_singing(syllable) for syllable in syllables]
    places = {note.span for each in sung for _, note in each if note.options.language != "english"}
    others = {note.lyric_span for place in places for _, note in analysis.notes_written_at(place)}
    if not all(sung) or others - syllables:
        return ()
    edits = []
    for place in sorted(places):
        tune, item = analysis.written_notes.get(place.start, (None, None))
        if tune is None or item is None or _states_language(item):
            return ()
        edits.append(with_option(tune, item.options, full_end(item), "language=english"))
    return tuple(edits)


def _states_language(note: syntax.NoteItem) -> bool:
    options = note.options.options if note.options else ()
    return any(option.name.text.lower() == "language" for option in options)
