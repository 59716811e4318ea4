"""Writes out the calls that replies and refusals name."""

import json
from pathlib import Path
from typing import Any

from descant.mcp.tool import Workspace


def call_of(tool: str, /, **arguments: Any) -> str:
    """A call as a model would write it."""
    written = (
        f"{name}={json.dumps(value, ensure_ascii=False, default=str)}"
        for name, value in arguments.items()
    )
    return f"{tool}({', '.join(written)})"


def as_sent(workspace: Workspace, path: Path) -> str:
    """The shortest way to send a path: from the first root, if it is under that."""
    first = workspace.roots.folders[0]
    short = path.relative_to(first).as_posix() if path.is_relative_to(first) else "~"
    return str(path) if short.startswith("~") else short
