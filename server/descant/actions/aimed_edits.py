"""Makes the edits that are aimed at a section, bars or words."""

from collections.abc import Mapping, Sequence

from descant.edit.aimed.aim import Aim, Missed
from descant.edit.aimed.expression import AimedMark, with_mark
from descant.edit.aimed.harmony import with_harmony
from descant.edit.aimed.no_harmony import is_a_removal, without_harmony
from descant.edit.aimed.sung import SungSong
from descant.edit.sections import sections_named
from descant.language.analysis import Analysis
from descant.source.diagnostics import DescantError
from descant.source.wording import count, sentence

_MOST_NOTICES = 24


class HasErrors(DescantError):
    """No note of a song with errors is sure enough to aim at."""


class NotWritten(DescantError):
    """A refusal, with any arguments that would work, and which of the marks they are for."""

    def __init__(self, message: str, problem: DescantError, mark: int | None = None) -> None:
        super().__init__(message)
        self.instead: Mapping[str, str | None] = (
            problem.instead if isinstance(problem, Missed) else {}
        )
        self.mark, self.problem = mark, problem


def counted_by(analysis: Analysis, marks: Sequence[AimedMark], occurrence: int) -> list[AimedMark]:
    """Give an occurrence to the marks whose section has namesakes, or with none of those to all."""
    repeated = [at for at in marks if len(sections_named(analysis, at.aim.section or "")) > 1]
    counted = repeated or [wish for wish in marks if wish.aim.section]
    return [
        at._replace(aim=at.aim._replace(occurrence=occurrence)) if at in counted else at
        for at in marks
    ]


def add_expression(analysis: Analysis, marks: Sequence[AimedMark]) -> tuple[str, list[str]]:
    """The text with all the marks, and notices of what they reach. Raises DescantError."""
    original = song = sung_song(analysis)
    notices = []
    for place, wish in enumerate(marks):
        try:
            song, said = with_mark(original, song, wish)
        except DescantError as problem:
            which = f"Mark {place + 1} of {len(marks)} fails, so none is made. " * (len(marks) > 1)
            raise NotWritten(which + sentence(str(problem)), problem, place) from None
        notices += said
    notices = list(dict.fromkeys(notices))
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES:] = ["The later marks are not listed. The diff has them."]
    return song.text, [*notices, *repeats_written_out(original, song)]


def add_harmony(analysis: Analysis, text: str, aim: Aim) -> tuple[str, list[str]]:
    """The text with a harmony, and notices of where it is sung. Raises DescantError."""
    original = sung_song(analysis)
    try:
        if is_a_removal(text):
            song, notices = without_harmony(original, aim)
        else:
            song, notices = with_harmony(original, text, aim)
    except DescantError as problem:
        raise NotWritten(str(problem), problem) from None
    return song.text, [*notices, *repeats_written_out(original, song)]


def sung_song(analysis: Analysis) -> SungSong:
    if errors := analysis.errors:
        raise HasErrors(
            f"the song has {count(len(errors), 'error')}, so its notes are in doubt. The first: "
            f"{errors[0].message}"
        )
    return SungSong(analysis)


def repeats_written_out(before: SungSong, after: SungSong) -> list[str]:
    names = dict.fromkeys(
        old.played.name
        for old, new in zip(before.playings, after.playings, strict=True)
        if old.time != new.time
    )
    return [f"The playings of [{name}] now differ, so each has its own heading." for name in names]
