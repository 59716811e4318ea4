"""Rewords the actions' messages, which name the command line's ways out, for an editor."""

import re

from descant.source.wording import without_markup

_AGAIN = "import the file again"
_FOR_AN_EDITOR = {
    r"Left out, unless --track names them:": "Left out:",
    r" `--track` picks parts\.": "",
    r" The first `--track` picks a tune, and any further ones its voices\.": "",
    r"import with `--track [^`]*`": f"{_AGAIN} and pick them too",
    r" \(`--track \d+`\)": "",
    r" `--track translation` sings it instead[^.]*\.": f" To sing it, {_AGAIN} and pick it.",
    r"`--tempo [\d.]+` counts them in that, and keeps their times": (
        f"To count them in that, {_AGAIN} and pick it"
    ),
    r"`--tempo` gives another": "In a terminal, `descant import --tempo` gives another",
    r"(?:it|them) to `--lyrics`": "that to `descant import --lyrics` in a terminal",
    r"--tempo is for": "Another tempo is for",
    r"--track and --encoding are for": "Tracks and encodings can be chosen only for",
    r"The encoding is left to LibreSVIP, so --encoding has no effect\.": "",
    r" \(--encoding \S+\)": "",
    r" If the words look wrong, name another with --encoding\.": "",
    r"(another (?:name|file)) with -o\b": r"\1",
    r"(To get back the project as it was before): .*": r"\1, use Descant's Restore command.",
    r" -> ": " → ",
}


def in_editor_words(message: str) -> str:
    """Empty if the message says nothing in an editor."""
    for terminal, editor in _FOR_AN_EDITOR.items():
        message = re.sub(terminal, editor, message)
    return without_markup(message)
