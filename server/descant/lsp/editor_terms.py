"""Rewords what an action says of the command line, for someone who is in an editor."""

import re

from descant.actions.check import SongHasErrors
from descant.source.diagnostics import DescantError
from descant.source.wording import count, sentence

_REPLACE = "Replacing the project"
_AGAIN = "import the file again"
# Each pattern has enough of its sentence that no file's name is taken for it.
REWORDED = (
    (r"A build with --force replaces all of it", f"{_REPLACE} keeps none of it but a backup"),
    (
        r"A build with --force would make all its notes the text's",
        f"{_REPLACE} would give those places the text's version",
    ),
    (r"A build with --force(?= would keep all)", _REPLACE),
    (r"(?<=try again, or )build with --force", "take the text's"),
    (r"(?<=on purpose, )--force(?= takes)", _REPLACE.lower()),
    (r"--force(?= takes the text's| draws what is missing)", _REPLACE),
    (r"(?<=Move it away), or build with --no-band", ""),
    (r"`descant pull`(?= writes that into)", "A pull"),
    (
        r"""(?<=as it was before): descant restore (?:'.*?'|".*?"|\S+) \d+""",
        ", restore its newest backup.",
    ),
    (r"(?<=Build it )with --no-band, or without", "without"),
    (r"(?<=another name|another file) with -o\b", ""),
    (r"`descant render`(?= writes the sound)", "An export"),
    (r" `descant styles` says what each does\.", ""),
    (r"`descant check --fix`(?= writes the readings)", "a quick fix"),
    (r"For a clearer voice, run `descant render` once .*? Face\.", "A clearer voice can be added."),
    (r"For [\w -]+, install Descant with its `\w+` extra\.", "An extra adds a clearer voice."),
    # An import asks for these with a list.
    (r"Left out, unless --track names them:", "Left out:"),
    (r" `--track` picks parts\.", ""),
    (r" The first `--track` picks a tune, and any further ones its voices\.", ""),
    (r"`--track translation` sings it instead[^.]*", f"To sing it, {_AGAIN} and pick it"),
    (r"import with `--track [^`]*`", f"{_AGAIN} and pick them too"),
    (r"(?<=is left out) \(`--track \d+`\)", ""),
    (
        r"`--tempo [\d.]+` counts them in that, and keeps their times",
        f"To count them in that, {_AGAIN}",
    ),
    (r"--tempo(?= is for timed notes)", "Another tempo"),
    (r"--track and --encoding are for", "Tracks and encodings can be chosen only for"),
    (r"The encoding is left to LibreSVIP, so --encoding has no effect\.", ""),
    (r" \(--encoding [\w-]+\)(?=,| or |\.(?!\w))", ""),
    (r" If the words look wrong, name another with --encoding\.", ""),
    # No editor does these, so the flag needs its command.
    (r"`--tempo`(?= gives another)", "In a terminal, `descant import --tempo`"),
    (r"(?:(?<=it to )|(?<=them to ))`--lyrics`", "`descant import --lyrics` in a terminal"),
)
# The last choice passes over anything else in backticks, which is where a song's words stand.
_ANY = re.compile("|".join([*(f"({pattern})" for pattern, _ in REWORDED), r"`[^`\n]*`"]))


def in_editor_terms(message: str) -> str:
    return _ANY.sub(lambda at: REWORDED[at.lastindex - 1][1] if at.lastindex else at[0], message)


def explanation_of(problem: DescantError) -> str:
    """Why a command did nothing. For a song with errors, it names the first."""
    if not isinstance(problem, SongHasErrors):
        return sentence(in_editor_terms(str(problem)))
    song, analysis = problem.checked.source.path, problem.checked.analysis
    errors = analysis.errors
    line = analysis.index.locate(errors[0].primary.span.start)[0] + 1
    tally = f"{song.name} has {count(len(errors), 'error')}, so nothing was written."
    return f"{tally} Line {line}: {errors[0].message}"
