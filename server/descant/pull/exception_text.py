"""The `except` lines that state one voice's changes in one section, and no more than those."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.language.parse.syntax import SoundKind
from descant.language.positions import position_text
from descant.notate.values import exact_number, options_text
from descant.pull.layout import Playing
from descant.pull.notation import BARS_TO_A_LINE, head_of, items_text
from descant.pull.sung import Change
from descant.pull.tones import Tone
from descant.pull.views import View
from descant.score.model import NO_WORDS
from descant.score.options import NoteOptions
from descant.score.pitch import LETTERS
from descant.score.time import ZERO, Fraction
from descant.source.wording import ordinal

_MOST_REMOVED = 16


class Statement(NamedTuple):
    # From the section's downbeat.
    start: Fraction
    text: str


class _Sides(NamedTuple):
    """What stands before and after the `->` for one note."""

    old: str
    new: str
    shift: Fraction


def statements(name: str, playings: Sequence[tuple[Playing, Sequence[Change]]]) -> list[Statement]:
    """For each playing of a section, its changes in order. One made in all is stated once."""
    summaries = [[_summary(change, playing) for change in changes] for playing, changes in playings]
    always = set(summaries[0]).intersection(*summaries[1:])
    found: list[Statement] = []
    for (playing, changes), summed_up in zip(playings, summaries, strict=True):
        pairs = list(zip(changes, summed_up, strict=True))
        if playing.time == 1:
            shared = [change for change, summary in pairs if summary in always]
            found += _statements(name, playing, shared, "")
        own = [change for change, summary in pairs if summary not in always]
        found += _statements(name, playing, own, f" {ordinal(playing.time)} time")
    return sorted(found, key=lambda statement: statement.start)


def _summary(change: Change, playing: Playing) -> object:
    """Equal for changes that one line can state for several playings."""
    tone = change.tone
    onset = tone.onset - playing.start
    if change.written:
        return onset, _sides(change, playing, in_letters=True)
    return onset, tone.end - playing.start, tone.pitch, tone.options, tone.token


def _statements(
    name: str, playing: Playing, changes: Sequence[Change], time: str
) -> Iterator[Statement]:
    additions = [change for change in changes if not change.written]
    others = [change for change in changes if change.written]
    for run in (*_runs(additions, playing), *_runs(others, playing)):
        start = run[0].tone.onset - playing.start
        # Among letters, a degree such as `b3` would be taken for a slip.
        in_letters = any(_takes_a_letter(change, playing) for change in run)
        write = _changes_text if run[0].written else _additions_text
        position = position_text(start, playing.bars)
        yield Statement(start, f"except {name}{position}{time}: {write(run, playing, in_letters)}")


def _takes_a_letter(change: Change, playing: Playing) -> bool:
    tones = [change.tone, _repitched(change.tone, change.sung)] if change.sung else [change.tone]
    return any(str(head_of(tone, playing))[0] in LETTERS for tone in tones)


def _repitched(written: Tone, sung: Tone) -> Tone:
    """An `x` has no other pitch, so a letter stands for one."""
    is_letter = written.kind is SoundKind.RAP and sung.pitch != written.pitch
    return written._replace(pitch=sung.pitch, kind=SoundKind.PITCH if is_letter else written.kind)


def _runs(changes: Sequence[Change], playing: Playing) -> list[list[Change]]:
    runs: list[list[Change]] = []
    for change in changes:
        if runs and _goes_on(runs[-1], change, playing):
            runs[-1].append(change)
        else:
            runs.append([change])
    return runs


def _goes_on(run: Sequence[Change], change: Change, playing: Playing) -> bool:
    """Whether a change reads well on the line of those before it."""
    first, last, tone = run[0].tone, run[-1].tone, change.tone
    bars = playing.bars
    bars_on = bars.at(tone.onset - playing.start) - bars.at(first.onset - playing.start)
    if change.written is None:
        return bars_on < BARS_TO_A_LINE and tone.onset - last.end < bars.length(0)
    if tone.number != last.number + 1:
        return False
    if change.sung is None and all(each.sung is None for each in run):
        return len(run) < _MOST_REMOVED
    before, sides = (_sides(each, playing, in_letters=True) for each in (run[-1], change))
    moves_alike = before.shift == sides.shift and bool(before.new) == bool(sides.new)
    is_in_word = last.token.joins_next or tone.token.joins_previous
    return moves_alike and (not bars_on or (bars_on == 1 and is_in_word))


def _additions_text(run: Sequence[Change], playing: Playing, in_letters: bool) -> str:
    tones = [_spelled(change.tone, in_letters) for change in run]
    view = View(playing, "", (), tones)
    items = items_text(view, tones[0].onset, tones[-1].end, attach_all=True)
    return f"r -> {items.removesuffix(' |')}"


def _changes_text(run: Sequence[Change], playing: Playing, in_letters: bool) -> str:
    sides = [_sides(change, playing, in_letters) for change in run]
    new = [each.new for each in sides if each.new]
    if all(change.sung is None for change in run):
        new = ["r"]
    if sides[0].shift:
        start = run[0].tone.onset + sides[0].shift - playing.start
        new.append(position_text(start, playing.bars))
    return " ".join([*(each.old for each in sides), "->", *new])


def _spelled(tone: Tone, in_letters: bool) -> Tone:
    return (
        tone._replace(kind=SoundKind.PITCH)
        if in_letters and tone.kind is SoundKind.DEGREE
        else tone
    )


def _sides(change: Change, playing: Playing, in_letters: bool) -> _Sides:
    written, sung = _spelled(change.tone, in_letters), change.sung
    head = str(head_of(written, playing))
    if sung is None:
        return _Sides(head, "r", ZERO)
    old, new = head, ""
    if sung.pitch != written.pitch:
        new = str(head_of(_repitched(written, sung), playing))
    if sung.end - sung.onset != written.end - written.onset:
        old += f":{exact_number(written.end - written.onset)}"
        new += f":{exact_number(sung.end - sung.onset)}"
    if sung.token != written.token:
        if written.word:
            # A word tells its note well enough, and leaves the pitch free to change unremarked.
            old = ("" if sung.music == written.music else old) + f"={written.word.text}"
        new += f"={sung.word.text if sung.word else NO_WORDS}"
    pairs = zip(sung.options, written.options, strict=True)
    new += options_text(NoteOptions._make(None if own == base else own for own, base in pairs))
    return _Sides(old, new, sung.onset - written.onset)
