"""A command's arguments, checked, and the editor's texts of the files that they name."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from descant.edit.differences import edits_between
from descant.host import paths
from descant.lsp.buffer_edits import edit_buffer
from descant.lsp.server import SongDocument, SongServer, path_of
from descant.source.diagnostics import DescantError
from descant.source.text import LineIndex
from descant.source.wording import closest, did_you_mean, quoted

_MARK = "\ufeff"


class Kind(NamedTuple):
    """What an option takes."""

    name: str
    admits: Callable[[Any], bool]


FLAG = Kind("true or false", lambda value: type(value) is bool)
TEXT = Kind("a string", lambda value: type(value) is str)
WHOLE_NUMBER = Kind("a whole number", lambda value: type(value) is int and value >= 0)
_OF_EVERY_COMMAND = {"interactive": FLAG, "progress": TEXT}


def file_named(written: object) -> Path:
    """The file that a client names, by its URI or its full path."""
    if not isinstance(written, str):
        raise DescantError("this command takes the URI of a file as its first argument")
    if written.startswith("untitled:"):
        raise DescantError("save the song first, so that it has a name and a folder")
    path = path_of(written) or Path(written)
    if not (path.is_absolute() and path.name) or "\0" in written:
        raise DescantError(f"{quoted(written)} is no URI or full path of a file on this computer")
    return path


class Call:
    def __init__(
        self, ls: SongServer, file: object, options: object, known: Mapping[str, Kind]
    ) -> None:
        self.ls = ls
        self.path = file_named(file)
        self.options = _checked(options, {**known, **_OF_EVERY_COMMAND})
        # The editor shows the answer itself, and puts any question to the user.
        self.is_interactive: bool = self.options.get("interactive", False)

    def file(self, option: str) -> Path | None:
        return file_named(self.options[option]) if option in self.options else None

    def document(self, path: Path) -> SongDocument | None:
        """The editor's text of a file, however its URI is spelt."""
        opened = self.ls.documents.values()
        return next((at for at in opened if at.path and paths.are_one_file(at.path, path)), None)

    def shown(self, message: str) -> str:
        """A message with its files named from the folder of the one that the command is for."""
        inside = str(self.path.parent / "_")[:-1]
        return message.replace(inside, "") if self.path.parent.name else message

    async def replace_text(self, document: SongDocument, old: str, new: str, label: str) -> None:
        """Put another text in a buffer, as one undo step, with the buffer's own line ends."""
        lines = new.removeprefix(_MARK).replace("\r\n", "\n")
        new = _MARK * old.startswith(_MARK) + lines.replace("\n", "\r\n" if "\r\n" in old else "\n")
        if edits := edits_between(LineIndex(old), new):
            await edit_buffer(self.ls, document, old, edits, label)


def _checked(options: object, known: Mapping[str, Kind]) -> dict[str, Any]:
    # Lua can't tell an empty object from an empty list.
    if options is None or options == []:
        return {}
    if not isinstance(options, dict):
        raise DescantError("this command takes an object of options as its second argument")
    stated = {name: value for name, value in options.items() if value is not None}
    for name, value in stated.items():
        if name not in known:
            hint = did_you_mean(closest(name, known))
            raise DescantError(f"this command has no option {quoted(name)}.{hint}")
        if not known[name].admits(value):
            raise DescantError(f"the option {quoted(name)} takes {known[name].name}")
    return stated
