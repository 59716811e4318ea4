"""The tool that changes a saved song."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from descant.actions.edit_song import Action, SongEdit, edit_song
from descant.mcp.edit_replies import change_reply
from descant.mcp.tool import (
    NUMBER,
    SONG,
    Arguments,
    Reply,
    Workspace,
    require_fields,
    tool,
)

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
    return change_reply(edit_song(path, edit, workspace.config))


TOOLS = (_edit,)
