"""Rewords what a build or a pull says of the command line, for someone who is in an editor."""

import re

_REPLACE = "Replacing the project"
_REWORDED = (
    (r"A build with --force replaces all of it", f"{_REPLACE} keeps none of it but a backup"),
    (r"A build with --force", _REPLACE),
    (r"build with --force", "take the text's"),
    (r", --force takes", f", {_REPLACE.lower()} takes"),
    (r"--force", _REPLACE),
    (r", or build with --no-band", ""),
    (r"`descant pull`", "A pull"),
    (r"(?<=as it was before): descant restore .*", ", restore its newest backup."),
)


def in_editor_terms(message: str) -> str:
    for pattern, words in _REWORDED:
        message = re.sub(pattern, words, message)
    return message
