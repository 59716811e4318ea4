"""Rewords what an action says of the command line, for someone who is in an editor."""

import re

from descant.actions.check import SongHasErrors
from descant.source.diagnostics import DescantError
from descant.source.wording import count, sentence

_REPLACE = "Replacing the project"
_AGAIN = "import the file again"
_REWORDED = (
    (r"A build with --force replaces all of it", f"{_REPLACE} keeps none of it but a backup"),
    (r"would make all its notes the text's", "would give those places the text's version"),
    (r"A build with --force", _REPLACE),
    (r"build with --force", "take the text's"),
    (r", --force takes", f", {_REPLACE.lower()} takes"),
    (r"--force", _REPLACE),
    (r", or build with --no-band", ""),
    (r"`descant pull`", "A pull"),
    (r"(?<=as it was before): descant restore .*", ", restore its newest backup."),
    (r"with --no-band, or without", "without"),
    (r"(another (?:name|file)) with -o\b", r"\1"),
    (r"`descant render` writes the sound", "An export writes the sound"),
    (r" `descant doctor` says how to install it\.?", ""),
    # An import asks for these with a list.
    (r"Left out, unless --track names them:", "Left out:"),
    (r" `--track` picks parts\.", ""),
    (r" The first `--track` picks a tune, and any further ones its voices\.", ""),
    (r"`--track translation` sings it instead[^.]*", f"To sing it, {_AGAIN} and pick it"),
    (r"import with `--track [^`]*`", f"{_AGAIN} and pick them too"),
    (r" \(`--track \d+`\)", ""),
    (r"`--tempo [\d.]+` counts them in that, and .*", f"To count them in that, {_AGAIN}."),
    (r"--tempo is for", "Another tempo is for"),
    (r"--track and --encoding are for", "Tracks and encodings can be chosen only for"),
    (r"The encoding is left to LibreSVIP, so --encoding has no effect\.", ""),
    (r" \(--encoding \S+\)", ""),
    (r" If the words look wrong, name another with --encoding\.", ""),
    # No editor does these, so the flag needs its command.
    (r"`--tempo` gives another", "In a terminal, `descant import --tempo` gives another"),
    (r"(it|them) to `--lyrics`", r"\1 to `descant import --lyrics` in a terminal"),
)


def in_editor_terms(message: str) -> str:
    for pattern, words in _REWORDED:
        message = re.sub(pattern, words, message)
    return message


def explanation_of(problem: DescantError) -> str:
    """Why a command did nothing. For a song with errors, it names the first."""
    if not isinstance(problem, SongHasErrors):
        return sentence(in_editor_terms(str(problem)))
    song, analysis = problem.checked.source.path, problem.checked.analysis
    errors = analysis.errors
    line = analysis.index.locate(errors[0].primary.span.start)[0] + 1
    tally = f"{song.name} has {count(len(errors), 'error')}, so nothing was written."
    return f"{tally} Line {line}: {errors[0].message}"
