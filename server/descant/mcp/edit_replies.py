"""What edit_song says of a change."""

from descant.actions.edit_song import SongChange
from descant.mcp.song_replies import diagnostics_part, for_a_tool, shortened_diff
from descant.mcp.tool import Reply
from descant.source.diagnostics import tally


def change_reply(change: SongChange) -> Reply:
    checked, diff, fresh, notices = change
    path = checked.source.path
    diff = shortened_diff(diff)
    problems, found = diagnostics_part(checked, fresh)
    every = checked.analysis.diagnostics
    state = f"{'Saved' if diff else 'Nothing changed in'} {path}. It has {tally(every)}."
    places = [
        f"{each.code} on line {checked.analysis.index.locate(each.primary.span.start)[0] + 1}"
        for each in every[:100]
        if each not in fresh
    ]
    lines = [state, *for_a_tool(notices), diff, *problems]
    if places:
        lines.append(f"From before this edit (check_song explains): {', '.join(places[:8])}.")
    if checked.analysis.ok:
        lines.append("Call compile_song with this path to build it.")
    text = "\n".join(filter(None, lines))
    data = {"path": str(path), "diff": diff, "problems": tally(every), **found}
    return Reply(text, data | ({"notices": for_a_tool(notices)} if notices else {}))
