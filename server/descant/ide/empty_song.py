"""What an editor says of a song that has no music yet. Only a build has cause to refuse one."""

from descant.language.analysis import Analysis
from descant.source.diagnostics import Diagnostic

INVITATION = "To start, type “song” and take the suggestion"


def editors_message(found: Diagnostic) -> str:
    """A diagnostic's message where nobody has asked for a build."""
    return "There is nothing to sing yet." if found.code == "empty-song" else found.message


def invitation_at(analysis: Analysis) -> int | None:
    """Where to invite: on the empty last line of a text that has at most comments."""
    index = analysis.index
    is_blank = not index.line(len(index) - 1).lstrip("\ufeff") and all(
        line.plain.text.lstrip()[:1] in ("", "#") for line in analysis.lines
    )
    return len(index.text) if is_blank else None
