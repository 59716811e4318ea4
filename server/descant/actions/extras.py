"""The command that adds an extra to the Descant that is running."""

import re
import sys
from importlib.metadata import requires

from descant.host.installed import installer
from descant.source.display import command_line
from descant.source.extras import Missing


def install_command(extra: str) -> str:
    """It names the libraries and this Python, so it needs no clone and keeps the other extras."""
    marked = [line.partition(";") for line in requires("descant") or ()]
    wanted = [name.strip() for name, _, marker in marked if re.search(f"['\"]{extra}['\"]", marker)]
    # An environment that uv made has no pip.
    if installer() == "uv":
        start = command_line("uv", "pip", "install", "--python", sys.executable)
    else:
        start = command_line(sys.executable, "-m", "pip", "install")
    # Every shell needs quotes around a `>`, and takes double ones.
    return " ".join([start, *(f'"{name}"' for name in wanted)])


def command_for(missing: Missing) -> str:
    if missing.is_only_voice:
        return command_line(sys.executable, "-m", "descant.host.piper_voice")
    return install_command(missing.extra)
