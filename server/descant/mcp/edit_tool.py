"""The tool that changes a saved song."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from descant.actions.edit_song import Action, SongEdit, edit_song
from descant.mcp.song_replies import (
    diagnostics_part,
    for_a_tool,
    shortened_diff,
)
from descant.mcp.tool import (
    NUMBER,
    SONG,
    Arguments,
    Reply,
    Workspace,
    require_fields,
    tool,
)
from descant.source.diagnostics import tally

_PLACE = ("section", "occurrence")
# What each action needs, and what else it takes.
_FIELDS: dict[Action, tuple[Sequence[str], Sequence[str]]] = {
    "replace_section": (("section", "text"), _PLACE),
    "insert_section": (("text",), ("before", "after", "occurrence")),
    "remove_section": (("section",), _PLACE),
    "set": (("setting", "value"), _PLACE),
    "lyrics": (("text",), (*_PLACE, "voice")),
    "transpose": (("semitones",), _PLACE),
    "replace": (("old", "text"), _PLACE),
    "fix": ((), ()),
}


class EditSong(Arguments):
    path: str
    action: Action
    section: str | None = None
    occurrence: Annotated[int, Field(ge=1), NUMBER] | None = None
    text: str | None = None
    before: str | None = None
    after: str | None = None
    setting: str | None = None
    value: str | None = None
    voice: str | None = None
    semitones: Annotated[int, Field(ge=-48, le=48), NUMBER] | None = None
    old: str | None = None

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        required, allowed = _FIELDS[self.action]
        require_fields(self, "action", required, ("path", *allowed))
        if self.before and self.after:
            raise ValueError("Send `before` or `after`, and not both")
        if self.occurrence not in (None, 1) and not (self.section or self.before or self.after):
            raise ValueError("Send the name of the section that `occurrence` counts")
        if "section" in required and not self.section:
            raise ValueError("Send the `section`'s name")
        return self


@tool(
    "edit_song",
    "changes",
    "Change a saved .song. replace_section(section, text); insert_section(text, before|after); "
    "remove_section(section); set(setting such as tempo or `voice lead`, value, section?); "
    "lyrics(section, text, voice?), which drafts a tune if there is none; transpose(semitones, "
    "section?); replace(old, text) for text or sung words, or to add a line; fix. "
    "occurrence picks among sections of one name.",
)
def _edit(workspace: Workspace, given: EditSong) -> Reply:
    path = workspace.roots.resolve(given.path, SONG)
    edit = SongEdit(**given.model_dump(exclude={"path"}, exclude_none=True))
    checked, diff, fresh, notices = edit_song(path, edit, workspace.config)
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


TOOLS = (_edit,)
