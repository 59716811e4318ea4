"""What the live roll needs of whoever holds a song's text."""

from collections.abc import Sequence
from typing import Protocol

from descant.actions.check import Checked
from descant.language.analysis import Analysis
from descant.source.text import Edit, Span


class LiveSong(Protocol):
    """Its methods are called on the event loop's thread, and any may raise DescantError."""

    def now(self) -> Checked: ...

    def analyse(self, text: str) -> Analysis:
        """Analyse a text that the song may be about to have, so that the work is done only once."""

    async def apply(self, before: str, edits: Sequence[Edit], label: str) -> None:
        """Make edits as one undo step, if the text is still `before`."""

    async def undo(self, redo: bool) -> None: ...

    async def reveal(self, span: Span) -> dict[str, object] | None:
        """Show a place in the text, or else give its range, for the page's host to show."""

    def offset_of(self, position: object) -> int: ...
