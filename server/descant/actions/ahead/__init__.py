"""What a project has that the text in an editor lacks.

`finding` compares the two by a merge in memory, `places` says where each difference stands in the
text, and `worker` does both in another process.
"""

from typing import NamedTuple

from descant.source.text import Span


class Difference(NamedTuple):
    span: Span
    message: str
    # For a conflict: the words by which it is settled.
    conflict: str | None = None
    can_be_pulled: bool = True

    @property
    def code(self) -> str:
        return "project-conflict" if self.conflict else "project-ahead"
