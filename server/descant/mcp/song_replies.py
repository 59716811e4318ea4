"""A song's diagnostics and facts, sized for a reply."""

import re
from collections.abc import Sequence
from typing import Any

from descant.actions.check import Checked, SongHasErrors
from descant.actions.inspect import overview, range_in_words
from descant.actions.project.project_file import InConflict, WouldOverwrite
from descant.actions.project.way_back import WayBack
from descant.mcp.named_calls import call_of
from descant.mcp.told_diagnostics import with_its_call, with_ranges_folded
from descant.mcp.tool import Reply, size_in_reply
from descant.source.diagnostics import Diagnostic
from descant.source.render import as_data, as_text
from descant.source.text import Span
from descant.source.wording import count, listed, minutes

_DIAGNOSTIC_CHARACTERS = 11_000
_DIFF_CHARACTERS = 6_000
_LONGEST_QUOTATION = 120
_MOST_SECTIONS = 40
_MOST_REMARKS = 30
_MOST_METERS = 12
_MOST_MARKS = 20
# The core's messages name the command line's ways out.
_FOR_A_TOOL = {
    "`descant pull`": "import_song",
    "`descant check --fix`": "edit_song's `fix`",
    " `descant styles` says what each does.": "",
    "--track and --encoding are for files": "`track` and `encoding` are for files",
    "--track": "import_song's track",
    "`--tempo`": "import_song's `tempo`",
    "--tempo": "import_song's tempo",
    "`--lyrics`": "import_song's `lyrics`",
    "--lyrics": "import_song's `lyrics`",
    "--into": "import_song's `into`",
    "`descant fit --voice`": "edit_song's `lyrics`",
    "`descant fit`": "edit_song's `lyrics`",
    ", or fit the other sections with --section": "",
    "another name with -o": "another name with `output`",
    "another file with -o": "another file with `output`",
    "-o makes a new one": "`output` makes a new one",
    "use --language": "state it on the `voice` line",
    "with --force": "with force=true",
    "--force takes": "force=true takes",
    "--force draws": "force=true draws",
    "with --no-band, or without": "without",
    "with --no-band": "without `style:`",
    # Only another program's file can be given an encoding, and `import_tools` says that.
    "name another with --encoding": "the user can save it as UTF-8",
    "run `descant render` once": "the user can run `descant render` once",
}
_ENCODING_FLAG = re.compile(r" \(--encoding \S+\)|use --encoding \S+, or ")

# Lines of a reply's text, and the same facts as data.
ReplyPart = tuple[list[str], dict[str, Any]]


def in_tool_words(message: str) -> str:
    for command, tool in _FOR_A_TOOL.items():
        message = message.replace(command, tool)
    return _ENCODING_FLAG.sub("", message)


def for_a_tool(remarks: Sequence[str]) -> list[str]:
    others = [remark for remark in remarks if not isinstance(remark, WayBack)]
    shown = [in_tool_words(remark) for remark in others[:_MOST_REMARKS]]
    if left_out := len(others) - len(shown):
        shown.append(f"That leaves out {count(left_out, 'more remark')}.")
    for project in (remark.project for remark in remarks if isinstance(remark, WayBack)):
        shown.append(WayBack.by(call_of("edit_song", path=project, action="undo"), project))
    return shown


def diagnostics_part(checked: Checked, diagnostics: Sequence[Diagnostic]) -> ReplyPart:
    """As many diagnostics as fit in a reply.

    Errors come first, so they are the last to be left out.
    """
    index, name = checked.analysis.index, checked.source.path.name
    texts: list[str] = []
    found = []
    room = _DIAGNOSTIC_CHARACTERS
    diagnostics = with_ranges_folded(diagnostics, index)
    for each in sorted(map(with_its_call, diagnostics), key=lambda each: each.severity != "error"):
        worded = each._replace(help=tuple(map(in_tool_words, each.help)))
        text = as_text(worded, index, name)
        # A model can't count columns, so the data quotes the place as the text does.
        data = as_data(worded, index) | {"at": _quotation(index.text, each.primary.span)}
        room -= max(len(text), size_in_reply(data))
        if texts and room < 0:
            break
        texts.append(text)
        found.append(data)
    left_out = len(diagnostics) - len(found)
    told = {"ok": checked.analysis.ok, "diagnostics": found, "left_out": left_out}
    if left_out:
        more = f"{left_out:,} more are left out. Mend these, then call check_song again."
        return [*texts, more], told | {"more": more}
    return texts, told


def _quotation(text: str, span: Span) -> str:
    start, end = span
    return text[start : min(end, start + _LONGEST_QUOTATION)]


def refusal_of_song(problem: SongHasErrors, heading: str) -> Reply:
    lines, found = diagnostics_part(problem.checked, problem.checked.analysis.diagnostics)
    return Reply("\n".join([heading, *lines]), found, is_error=True)


def way_to_add(problem: WouldOverwrite, song: str | None) -> list[str]:
    """The calls that add to a drawing, if a saved song's curves were refused for replacing it."""
    curves = problem.curves if isinstance(problem, InConflict) and song else ()
    marks = [
        {"mark": f"{name}{rise:+g}", "voice": voice, "bars": f"{bars[0]}-{bars[-1]}"}
        for voice, name, bars, rise in dict.fromkeys(curves)
        if rise
    ]
    if not 0 < len(marks) <= _MOST_MARKS:
        return []
    undo = call_of("edit_song", path=song, action="undo")
    adding = call_of("edit_song", path=song, action="expression", marks=marks)
    return [
        f"To do that, take the curve out, with {undo} if it was the last edit, and call {adding}."
    ]


def shortened_diff(diff: str) -> str:
    more = "\n… Call read_file for the rest." if len(diff) > _DIFF_CHARACTERS else ""
    return diff[:_DIFF_CHARACTERS] + more


def facts_part(checked: Checked, *, sections: bool) -> ReplyPart:
    facts = overview(checked)
    every = facts.pop("sections")
    if not every:
        return [], {}
    facts["voices"] = facts["voices"][:_MOST_SECTIONS]
    size = f"{count(facts['bars'], 'bar')}, {minutes(facts['seconds'])}"
    lines = [f"{facts['title'][:200]}: {size}, {_tempo_and_meter(checked)}."]
    for voice in facts["voices"]:
        about = [count(voice["note_count"], "note"), range_in_words(voice)]
        who = f"{voice['name']} ({voice['singer']}, {voice['language']})"
        lines.append(f"{who}: {', '.join(filter(None, about))}")
    if requirement := checked.requirement():
        lines.append(requirement.sentence)
        facts["requirement"] = requirement.sentence
    if sections:
        facts["sections"] = every[:_MOST_SECTIONS]
        lines += map(_section_in_words, facts["sections"])
        if more := every[_MOST_SECTIONS:]:
            facts["more_sections"] = (
                f"{count(len(more), 'more section')}: read_file shows them all."
            )
            lines.append(facts["more_sections"])
    return lines, facts


def _tempo_and_meter(checked: Checked) -> str:
    """Those that open the song, and any others that it has."""
    score = checked.analysis.score
    bpms = [tempo.bpm for tempo in score.stated_tempos]
    tempo = f"{bpms[0]:g} BPM"
    if min(bpms) < max(bpms):
        tempo += f" at first ({min(bpms):g} to {max(bpms):g} in all)"
    first, *others = dict.fromkeys(str(meter) for _, meter in score.meters)
    return f"{tempo}, {first}" + (f" (also {listed(others[:_MOST_METERS])})" if others else "")


def _section_in_words(section: dict[str, Any]) -> str:
    first, last = section["bar"], section["bar"] + section["bars"] - 1
    heading = f"[{section['name']}] bars" if section["name"] else "Bars"
    parts = [f"{heading} {first}-{last}, {section['key']}"]
    for voice, sung in section["sung"].items():
        counts = sung["notes_by_line"]
        by_line = f" ({'+'.join(map(str, counts))})" if len(counts) > 1 else ""
        words = count(sung["with_syllables"], "syllable")
        parts.append(f"{voice} {count(sung['notes'], 'note')}{by_line}, {words}")
    return "; ".join(parts)
