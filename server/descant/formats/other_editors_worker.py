"""Run as a program: reads a file with LibreSVIP, and writes its notes and maps as JSON."""

import importlib
import json
import pkgutil
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

_MAX_MEMORY = 2 * 1024**3
# Recordings would be unpacked or opened, and the curves are not kept.
_SWITCHED_OFF = (
    *("import_instrumental_track", "extract_audio", "import_pitch", "import_volume"),
    *("import_breath", "import_gender", "import_strength"),
)


def _converter(plugin: str) -> Any:
    """Load one plug-in's converter, which takes a fraction of the time of loading them all."""
    package = importlib.import_module(f"libresvip.plugins.{plugin}")
    names = [each.name for each in pkgutil.iter_modules(package.__path__)]
    name = next(name for name in names if name.endswith("_converter"))
    module = importlib.import_module(f"{package.__name__}.{name}")
    own = (each for each in vars(module).values() if isinstance(each, type))
    return next(each for each in own if each.__module__ == module.__name__ and "load" in dir(each))


def _facts(project: Any) -> dict[str, Any]:
    return {
        "tempos": [(each.position, each.bpm) for each in project.song_tempo_list],
        "meters": [(m.bar_index, m.numerator, m.denominator) for m in project.time_signature_list],
        "tracks": [
            {
                "name": track.title,
                "mute": track.mute,
                "notes": [
                    (n.start_pos, n.length, n.key_number, n.lyric or n.pronunciation or "")
                    for n in track.note_list
                ],
            }
            for track in project.track_list
            if hasattr(track, "note_list")
        ],
    }


def main(plugin: str, path: str) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
    with redirect_stdout(sys.stderr):
        project = _converter(plugin).load(Path(path), dict.fromkeys(_SWITCHED_OFF, False))
    json.dump(_facts(project), sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
