"""Checks on a song's text. `«»` marks the text that a diagnostic points at."""

import re
from itertools import pairwise

from descant.edit.costly_fixes import CostlyFixes
from descant.language.analysis import analyse
from descant.score.pitch import pitch_name
from descant.score.time import number
from descant.source.text import apply_edits


def codes(text):
    return [found.code for found in analyse(text).diagnostics]


def score_of(text, warnings=()):
    """The score of a song that has just these warnings."""
    analysis = analyse(text)
    assert [found.code for found in analysis.diagnostics] == list(warnings), analysis.diagnostics
    return analysis.score


def voice_of(text, voice=None, warnings=()):
    voices = score_of(text, warnings).voices
    return next(each for each in voices if voice in (None, each.name))


def music(score):
    """All that is sung, without its places in the text."""
    return {voice.name.lower(): [note[:5] for note in voice.notes] for voice in score.voices}


def written(notes):
    """Notes as `C4:2=love`, with a rest for each gap, no `:1` and no `=la`."""
    items, position = [], 0
    for note in notes:
        if note.onset != position:
            items.append("r" + _length(note.onset - position))
        lyric = "" if note.lyric == "la" else f"={note.lyric}"
        items.append(pitch_name(note.pitch) + _length(note.duration) + lyric)
        position = note.end
    return " ".join(items)


def _length(beats):
    return "" if beats == 1 else f":{number(beats).removeprefix('0')}"


def check_notes(text, expected, voice=None, warnings=()):
    found = written(voice_of(text, voice, warnings).notes)
    assert found == expected, f"{found!r} is not {expected!r}"


def with_fitted_words(analysis):
    """The diagnostics, with the fixes for miscounts that are made only on request."""
    completed = CostlyFixes(analysis).added_to(analysis.diagnostics)
    return [
        found._replace(fixes=more.fixes) if found.code == "lyrics-count" else found
        for found, more in zip(analysis.diagnostics, completed, strict=True)
    ]


def check_problem(marked, code, says="", *, fixed=None, offered=None):
    """The song has this one problem. `fixed` is the text after its sure fix, and `offered` the
    text after a fix that is only offered. With neither, it has no sure fix."""
    text = re.sub("[«»]", "", marked)
    diagnostics = with_fitted_words(analyse(text, hints=True))
    assert [found.code for found in diagnostics] == [code], diagnostics
    found = diagnostics[0]
    start, end = found.primary.span
    shown = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert shown == marked, shown
    assert says in found.message, found.message
    sure = [apply_edits(text, fix.edits) for fix in found.fixes if fix.sure]
    assert sure == ([] if fixed is None else [fixed]), sure
    if offered is not None:
        others = [apply_edits(text, fix.edits) for fix in found.fixes if not fix.sure]
        assert offered in others, others
    for mended in (fixed, offered):
        assert mended is None or codes(mended) == [], analyse(mended).diagnostics
    return found


def check_mended(marked, code, instead, says=""):
    """The one problem's sure fix puts `instead` in place of the marked text."""
    return check_problem(marked, code, says, fixed=re.sub("«.*»", lambda _: instead, marked))


def with_sure_fixes(text):
    """The text after every sure fix of one run."""
    fixes = [
        next((fix.edits for fix in found.fixes if fix.sure), ())
        for found in analyse(text).diagnostics
    ]
    return apply_edits(text, {edit for edits in fixes for edit in edits})


def check_in_order(score):
    for voice in score.voices:
        assert all(note.onset >= 0 and note.duration > 0 for note in voice.notes)
        assert all(first.end <= second.onset for first, second in pairwise(voice.notes))
