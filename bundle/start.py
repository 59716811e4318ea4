"""The bundle's entry point: serves MCP for the songs folder that is its argument.

In the bundle this file lies beside the `descant` package, which Python therefore finds.
"""

import os
import sys
from pathlib import Path

from platformdirs import user_music_path

from descant.cli.main import main

# A client passes the placeholder itself for a setting that was left empty.
_UNSET = ("", "${user_config.songs_folder}")
_ADVICE = "Choose another songs folder in Descant's settings."


def songs_folder(setting: str) -> Path:
    """The folder that the setting means, made if it is new."""
    is_chosen = setting.strip() not in _UNSET
    folder = Path(os.path.expanduser(setting)) if is_chosen else user_music_path() / "Descant"
    # A relative path would lie in the bundle's own folder, which an update replaces.
    if not folder.is_absolute():
        raise SystemExit(f"The songs folder {setting} is not a full path. {_ADVICE}")
    try:
        # A missing parent may be an unplugged drive, for which no folder should stand in.
        folder.mkdir(parents=not is_chosen, exist_ok=True)
    except OSError as error:
        why = f"The songs folder {folder} can't be made: {error.strerror}."
        raise SystemExit(f"{why} {_ADVICE}") from None
    return folder


if __name__ == "__main__":
    # The guide vocal's workers are Python processes of their own, and import Descant too.
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)
    sys.argv[1:] = ["mcp", "--root", str(songs_folder(sys.argv[1] if sys.argv[1:] else ""))]
    raise SystemExit(main())
