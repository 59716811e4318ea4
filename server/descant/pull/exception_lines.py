"""Keeps, rewrites, removes and adds `except` lines, so that the wanted notes are sung."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from descant.edit.lines import insert_after, last_statement, remove
from descant.language.parse.nodes import exception_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.positions import beat_of
from descant.pull.exception_text import Statement, statements
from descant.pull.layout import Layout, Playing
from descant.pull.sung import Application, Change, applications, sound_alike
from descant.score.time import Fraction
from descant.source.text import Edit

# A voice, the downbeat of the playing, the note's onset, and whether the note is written.
_Key = tuple[str, Fraction, Fraction, bool]


def exception_edits(
    layout: Layout, wanted: Mapping[str, Sequence[Change]], left_unsound: Collection[str]
) -> list[Edit]:
    """`wanted` has each written note and each added one, by voice.

    `left_unsound` are the lines, as typed, that the user had left idle or warned of. They are not
    mended for that alone.
    """
    changes = {_key(voice, change): change for voice in wanted for change in wanted[voice]}
    by_line: dict[Line, list[Application]] = {}
    for application in applications(layout):
        by_line.setdefault(application.line, []).append(application)

    kept: set[Line] = set()
    stated: set[_Key] = set()
    for line, found in by_line.items():
        is_sound = line.typed in left_unsound or all(each.is_sound for each in found)
        if is_sound and all(_is_wanted(each, changes) for each in found):
            kept.add(line)
            stated |= {_key(each.voice, change) for each in found for change in each.changes or ()}

    unstated: dict[tuple[str, Fraction], list[Change]] = {}
    for key, change in changes.items():
        if key not in stated and not sound_alike(*change):
            unstated.setdefault((key[0], change.tone.home), []).append(change)
    return [
        edit
        for _, playings in groupby(layout.playings, lambda playing: playing.section.written)
        for edit in _section_edits(layout, list(playings), unstated, kept)
    ]


def _key(voice: str, change: Change) -> _Key:
    tone = change.tone
    return voice, tone.home, tone.onset, change.written is not None


def _is_wanted(application: Application, changes: Mapping[_Key, Change]) -> bool:
    return application.changes is not None and all(
        (wanted := changes.get(_key(application.voice, change))) is not None
        and sound_alike(change.sung, wanted.sung)
        for change in application.changes
    )


def _section_edits(
    layout: Layout,
    playings: Sequence[Playing],
    unstated: Mapping[tuple[str, Fraction], Sequence[Change]],
    kept: Collection[Line],
) -> Iterator[Edit]:
    section = playings[0].section
    # A line that is written again keeps its place, and its comment.
    outdated: dict[tuple[str, Fraction], list[Line]] = {}
    for line in section.written.exceptions:
        if line not in kept:
            exception = exception_of(line)
            start = beat_of(exception.position, section.bars)
            outdated.setdefault((name_key(exception.voice.text), start), []).append(line)

    new: list[Statement] = []
    for voice, declared in layout.outline.voices.items():
        changes = [(each, unstated.get((voice, each.start), ())) for each in playings]
        for statement in statements(declared.voice.name, changes):
            if lines := outdated.get((voice, statement.start)):
                yield Edit(lines.pop(0).whole_span, statement.text)
            else:
                new.append(statement)
    yield from (remove(layout.analysis, line) for lines in outdated.values() for line in lines)
    if new:
        yield insert_after(layout.analysis, last_statement(section), *(each.text for each in new))


def unsound_lines(layout: Layout) -> set[str]:
    return {each.line.typed for each in applications(layout) if not each.is_sound}
