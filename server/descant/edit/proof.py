"""Analyses an edit's result, and refuses it unless it is what was promised."""

from collections import Counter
from collections.abc import Callable, Iterable

from descant.language.analysis import Analysis, analyse
from descant.language.formatter import without_places
from descant.score.model import Origin, Score
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits


def same_score(before: Score, after: Score) -> bool:
    """Whether two scores hold the same music, wherever and however it is written."""
    one, other = (
        without_places(score._replace(pickups=(), has_exceptions=False))
        for score in (before, after)
    )
    return bool(one == other)


def same_music(before: Score, after: Score) -> bool:
    """As `same_score`, whichever sections are copies and whichever notes are slurred or cut."""
    return same_score(_as_heard(before), _as_heard(after))


def _as_heard(score: Score) -> Score:
    voices = [
        voice._replace(notes=[note._replace(origin=Origin.WRITTEN) for note in voice.notes])
        for voice in score.voices
    ]
    sections = [section._replace(copy_of=None) for section in score.sections]
    return score._replace(voices=voices, sections=sections)


def proved(
    analysis: Analysis,
    edits: Iterable[Edit],
    otherwise: str,
    as_intended: Callable[[Score, Score], bool] = same_score,
) -> list[Edit]:
    """Return the edits in order, or raise DescantError if they bring an error or another score.

    `otherwise` says what would go wrong if the score is not as intended.
    """
    text = analysis.index.text
    changes = [edit for edit in edits if text[edit.span.start : edit.span.end] != edit.text]
    changes.sort(key=lambda edit: edit.span)
    result = analyse(apply_edits(text, changes), analysis.score.title)
    refuse_new_errors(analysis, result)
    if not as_intended(analysis.score, result.score):
        raise DescantError(f"{otherwise}, so the song is left as it is")
    return changes


def refuse_new_errors(before: Analysis, after: Analysis) -> None:
    allowed = Counter(found.code for found in before.diagnostics)
    known = {found.message for found in before.diagnostics}
    errors = after.errors
    surplus = Counter(found.code for found in errors) - allowed
    if fresh := [found for found in errors if found.code in surplus]:
        first = min(fresh, key=lambda found: found.message in known)
        raise DescantError(
            f"the song is left as it is, as this would bring an error: {first.message}"
        )


def keeps_comments(before: Analysis, after: Analysis) -> bool:
    return not _comments(before) - _comments(after)


def _comments(analysis: Analysis) -> Counter[str]:
    return Counter(line.parsed.comment.text for line in analysis.lines if line.parsed.comment)
