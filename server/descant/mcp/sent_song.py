"""The arguments of a tool that takes a song either as text or as a saved file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import model_validator

from descant.actions.check import Source
from descant.actions.read import SongInput
from descant.mcp.sent_files import sent_file
from descant.mcp.tool import SONG, Arguments, Workspace


class TextOrPath(Arguments):
    text: str | None = None
    path: str | None = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if bool(self.text) == bool(self.path):
            raise ValueError("Send either `text` (a song) or `path` (a saved .song), and not both")
        return self

    def song(
        self, workspace: Workspace, home: Path | None = None, suffixes: Sequence[str] = SONG
    ) -> SongInput:
        """The song that was sent. `home` is where one that came as text would be saved."""
        if self.path:
            path, source = sent_file(workspace, self.path, suffixes), None
        else:
            path = home or workspace.roots.folders[0] / "untitled.song"
            source = Source.of_text((self.text or "").rstrip() + "\n", path)
        return SongInput(path, workspace.config, source, hints=True, must_be_readable=True)
