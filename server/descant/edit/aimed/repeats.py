"""Changes a song a playing at a time, and writes out an `x2` whose playings are to differ."""

from collections.abc import Callable, Iterator

from descant.edit.aimed.sung import Playing, SungSong
from descant.edit.lines import insert_after, last_statement, remove
from descant.edit.proof import same_music
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span, apply_edits

_DECLARATIONS = syntax.Phrase | syntax.VoiceDeclaration | syntax.Saying


def playing_by_playing(
    song: SungSong, edits_for: Callable[[SungSong, Playing], list[Edit]]
) -> SungSong:
    """Make the edits that each playing needs, once those before it have theirs."""

    def needs_edits(song: SungSong, number: int) -> bool:
        edits = edits_for(song, song.playings[number])
        return bool(edits) and apply_edits(song.text, edits) != song.text

    for number in range(len(song.playings)):
        playing = song.playings[number]
        changed = song.edited(edits_for(song, playing))
        later = range(number + 1, number + len(playing.section.playings))
        if changed is not song and (
            playing.time > 1 or any(needs_edits(changed, each) for each in later)
        ):
            song = written_out(song, playing.section)
            changed = song.edited(edits_for(song, song.playings[number]))
        song = changed
    return song


def written_out(song: SungSong, section: AnalysedSection) -> SungSong:
    """The same music, with a heading for each playing of a repeated section."""
    analysis, heading = song.analysis, section.written.heading
    assert heading
    assert isinstance(heading.statement, syntax.Heading)
    times = heading.statement.times
    assert times
    kept = heading.plain.text[: times.start].rstrip()
    edits = [Edit(heading.between(len(kept), times.end), "")]
    title = heading.typed_between(heading.extent.start, len(kept))
    title += heading.typed_between(times.end, heading.extent.end)

    # A repeated name copies the first section that has it, so only that one needs no lines.
    first = next(at for at in analysis.sections[1:] if at.written.key == section.written.key)
    shared = [line for line in section.body if _is_repeated(line, is_copied=first is section)]
    if first is section:
        title = f"[{section.written.name}]"
    holds: dict[int, list[Line]] = {}
    for time, _, lines in section.exceptions_by_turn():
        holds.setdefault(time, []).extend(lines)
    rows = []
    for time in range(2, len(section.playings) + 1):
        rows += ["", title, *(line.typed for line in shared)]
        rows += [_for_every_time(line) for line in holds.get(time, ())]
    last = last_statement(section)
    edits += _first_time_alone(song, section, holds.get(1, []))
    edits.append(insert_after(analysis, last, *rows, indented=False))

    result = song.edited(edits)
    if not same_music(analysis.score, result.analysis.score):
        raise DescantError(f"the playings of [{section.written.name}] can't be written apart")
    return result


def _is_repeated(line: Line, is_copied: bool) -> bool:
    statement = line.statement
    if isinstance(statement, syntax.Setting) and statement.name.text.lower() == "ignore":
        return True
    return not (is_copied or isinstance(statement, _DECLARATIONS | syntax.Except | None))


def _first_time_alone(song: SungSong, section: AnalysedSection, own: list[Line]) -> Iterator[Edit]:
    for line in section.written.exceptions:
        if line not in own:
            yield remove(song.analysis, line)
        elif exception_of(line).time:
            yield Edit(_time_in(line), "")


def _time_in(line: Line) -> Span:
    """Where an exception says `2nd time`, with the space before. Empty if it does not."""
    statement = exception_of(line)
    return line.between(statement.position.end, (statement.time or statement.position).end)


def _for_every_time(line: Line) -> str:
    start, end = _time_in(line)
    return line.typed[: start - line.offset] + line.typed[end - line.offset :]
