"""Adds to a reply what `fix=true` changed, or would change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from descant.mcp.named_calls import call_of
from descant.mcp.sent_song import TextOrPath
from descant.mcp.song_replies import ReplyPart, diagnostics_part, for_a_tool
from descant.mcp.tool import PAGE_CHARACTERS, Reply, size_in_reply
from descant.source.diagnostics import tally
from descant.source.text import LineIndex
from descant.source.wording import count, listed

if TYPE_CHECKING:
    from descant.actions.mend import Mended
    from descant.edit.guesses.changes import Change

_LONGEST_SHOWN = 600
# The characters that the list of changes may always have.
_LEAST_ROOM = 3000
_MOST_LINES_NAMED = 8
_MEND_BY_HAND = "Mend the errors, then call compile_song with fix=true."


def offer(mended: Mended) -> str:
    """The next step for a song with errors that was sent without `fix`."""
    if mended.checked.analysis.ok:
        return f"compile_song with fix=true mends every error here, in {_tally(mended.changes)}."
    left = mended.errors_as_given().analysis
    lines = list(
        dict.fromkeys(left.index.locate(at.primary.span.start)[0] + 1 for at in left.errors)
    )
    if not mended.changes or len(lines) > _MOST_LINES_NAMED:
        return _MEND_BY_HAND
    named = f"{'lines' if lines[1:] else 'line'} {listed(list(map(str, lines)))}"
    return f"Mend {named}, then call compile_song with fix=true for the rest."


def with_changes(built: Reply, mended: Mended) -> Reply:
    """The reply to a build, with the changes that were saved."""
    heading, _, rest = built.text.partition("\n")
    lines, changes = _changes_part(mended, max(_room_beside(built), _LEAST_ROOM))
    if mended.changes:
        heading = f"{_guesses_first(mended)}{heading}"
        heading += f" The saved text has {_tally(mended.changes)}, and lines refer to it."
    step = ""
    if any(change.guess for change in mended.changes):
        step = (
            "Check the guesses. Change a wrong one with edit_song, and compile `path` without fix."
        )
    text = "\n".join([heading, *lines, rest])
    return built._replace(text=text, data={**built.data, **changes}, next_step=step)


def with_mended_text(checked: Reply, mended: Mended, given: TextOrPath) -> Reply:
    """The reply to a check of the mended text, with its changes, and that text if it fits."""
    song, left = mended.checked.analysis.index.text, mended.checked.analysis.diagnostics
    heading, _, rest = checked.text.partition("\n")
    if mended.changes:
        heading = (
            f"{_guesses_first(mended)}With {_tally(mended.changes)}, the song has {tally(left)}. "
            "Nothing was written, and lines refer to the mended text."
        )
    room = _room_beside(checked) - size_in_reply(song)
    if room >= min(_LEAST_ROOM, 400 * len(mended.changes)):
        ending, whole = f"The mended text:\n{song}", {"text": song}
    else:
        ending = f"The mended text has {len(song):,} characters, too many for a reply."
        room, whole = _room_beside(checked), {"text_left_out": ending}
    lines, changes = _changes_part(mended, room)
    step = f"{_mending_call(given)} saves the mended text and builds it."
    if not mended.checked.analysis.ok:
        step = _MEND_BY_HAND
    text = "\n".join(filter(None, [heading, *lines, rest, ending]))
    return Reply(text, {**checked.data, **changes, **whole}, next_step=step)


def not_mended(mended: Mended, given: TextOrPath) -> Reply:
    """The refusal of a song that keeps some errors. They are shown in the text that was given."""
    left = mended.errors_as_given()
    errors = left.analysis.diagnostics
    lines, found = diagnostics_part(left, errors)
    whose = f"{left.source.path} as it is" if given.path else "the text that you sent"
    why = "reached its limit of work, and left" if mended.is_cut_short else "has no clear fix for"
    heading = f"Nothing was written: fix=true {why} {tally(errors)}. Lines refer to {whose}."
    step = "Mend just these, and send the song again with fix=true."
    if given.path:
        step = f"Mend just these with edit_song's `replace`, then call {_mending_call(given)}."
    if mended.changes:
        step += f" It has {count(len(mended.changes), 'change')} ready for other slips."
    return Reply("\n".join([heading, *lines]), found, is_error=True, next_step=step)


def _mending_call(given: TextOrPath) -> str:
    if not given.path:
        return "compile_song with the same `text`, an `output` and fix=true"
    sent = given.model_dump(include={"path", "output"}, exclude_none=True)
    return call_of("compile_song", **sent, fix=True)


def _room_beside(reply: Reply) -> int:
    return PAGE_CHARACTERS - max(len(reply.text), size_in_reply(reply.data))


def _guesses_first(mended: Mended) -> str:
    """What opens a summary, so that `no problems` is not taken to vouch for a guess."""
    guesses = sum(change.guess for change in mended.changes)
    return f"Check {guesses:,} {'guess' if guesses == 1 else 'guesses'}. " if guesses else ""


def _tally(changes: Sequence[Change]) -> str:
    guesses = sum(change.guess for change in changes)
    return count(len(changes), "change") + (f" ({guesses:,} guessed)" if guesses else "")


def _changes_part(mended: Mended, room: int) -> ReplyPart:
    """As many changes as fit in so many characters. Guesses are the last to be left out."""
    index, doubts = mended.checked.analysis.index, _harmony_doubts(mended)
    backing = _backing_doubts(mended)
    room -= size_in_reply([*doubts, *backing])
    shown = []
    for change in sorted(mended.changes, key=lambda at: not at.guess or _is_routine(at.title)):
        data = _as_data(change, index)
        if (room := room - size_in_reply(data) - 40) < 0:
            break
        shown.append(data)
    shown.sort(key=lambda data: (_is_routine(data["title"]), data["line"]))
    lines = [_in_words(data) for data in shown if not _is_routine(data["title"])]
    if routine := shown[len(lines) :]:
        lines.append(
            "Guessed from the spelling [word-fragments]: phonemes for words that `~` joins"
        )
        lines += [f"  line {data['line']}: {data['after']}" for data in routine]
    if left_out := len(mended.changes) - len(shown):
        lines.append(f"That leaves out {count(left_out, 'more change')}.")
    told = {"changes": shown, "changes_left_out": left_out}
    remarks = {key: rows for key, rows in (("harmony", doubts), ("backing", backing)) if rows}
    return [*lines, *doubts, *backing], told | remarks


def _is_routine(title: str) -> bool:
    """Phonemes that follow from the spelling move no word, so they come after all else."""
    return title.startswith("Give the phonemes")


def _harmony_doubts(mended: Mended) -> list[str]:
    from descant.edit.guesses.harmony_faults import harmony_remarks

    analysis = mended.checked.analysis
    return for_a_tool(harmony_remarks(analysis)) if analysis.ok else []


def _backing_doubts(mended: Mended) -> list[str]:
    from descant.edit.guesses.repeated_backing import backing_remarks

    analysis = mended.checked.analysis
    return backing_remarks(analysis)[:_MOST_LINES_NAMED] if analysis.ok else []


def _as_data(change: Change, index: LineIndex) -> dict[str, Any]:
    return {
        "line": index.locate(change.offset)[0] + 1,
        "code": change.code,
        "title": change.title,
        "before": _short(change.before),
        "after": _short(change.after),
        "guess": change.guess,
        "others": list(change.others),
        **({"why": for_a_tool([change.why])[0]} if change.why else {}),
        **({"sung": list(change.sung)} if change.sung else {}),
    }


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"


def _in_words(change: dict[str, Any]) -> str:
    how = "guessed" if change["guess"] else "fixed"
    rows = [f"Line {change['line']}: {how} [{change['code']}]: {change['title']}"]
    rows += [f"  why: {change['why']}"] if "why" in change else []
    rows += [f"  - {row}" for row in change["before"].splitlines()]
    rows += [f"  + {row}" for row in change["after"].splitlines()]
    rows += [f"  {row}" for row in change.get("sung", ())]
    rows += [f"  or: {title}" for title in change["others"]]
    return "\n".join(rows)
