"""How a build is asked for, and what it proposes to save."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.project_file import Saving

if TYPE_CHECKING:
    from descant.merge.outcome import Side


class Manner(NamedTuple):
    # The text wins each conflict. If there is none, it wins wherever the project differs.
    force: bool = False
    dry_run: bool = False
    # Who wins the conflicts in some bars, and who wins the others.
    by_bar: Mapping[int, "Side"] = MappingProxyType({})
    elsewhere: "Side | None" = None
    # The text is an editor's, and may not be what the song's file holds.
    is_from_editor: bool = False


class Proposal(NamedTuple):
    saving: Saving
    # For a project that holds work of its own: what the text changes in it, and what the check
    # found of its tuning.
    merged: str = ""
    verdict: str = ""
    remarks: Sequence[str] = ()
