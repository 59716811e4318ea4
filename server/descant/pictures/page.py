"""A page that plays a roll, and the parts of it that other pages share."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from descant.host.installed import data_text
from descant.pictures.palette import DARK, LIGHT, Palette
from descant.pictures.scripts import plain_script
from descant.pictures.shapes import Picture
from descant.pictures.svg import as_svg

_MOUNT_THE_SAVED_ROLLS = """
const holder = document.querySelector("main");
const rolls = [...document.querySelectorAll("template"), holder].map(({ innerHTML, dataset }) => ({
  svg: innerHTML,
  rows: JSON.parse(dataset.rows),
  width: Number(dataset.width),
}));
const sound = { audio: document.querySelector("audio"), start: Number(holder.dataset.start) };
mountRoll({ holder, rolls, scroller: document.scrollingElement, sound });
"""


class Recording(NamedTuple):
    data: bytes
    media_type: str
    # The second of the song at which it starts.
    start: float = 0.0


def page_script() -> str:
    """The script that defines `mountRoll`, and does nothing until that is called."""
    return plain_script("recorded.js", "mountRoll")


def live_script() -> str:
    """The script that defines `mountLive`, and does nothing until that is called."""
    return plain_script("live/mount.js", "mountLive")


def page_style() -> str:
    """The style sheet of a page with `mountLive`."""
    return _style("live/theme.css", "live/controls.css", "live/frame.css", "live/notes.css")


def recorded_style() -> str:
    """The style sheet of a page with `mountRoll`."""
    return _style("recorded.css")


def _style(*sheets: str) -> str:
    """It follows the system's theme, unless the root has a `data-theme`."""
    rules = "".join(data_text(f"pictures/web/{sheet}") for sheet in ("roll.css", *sheets))
    inks = "".join(
        f".{ink} {{ fill: var(--{ink}); }} polyline.{ink} {{ fill: none; stroke: var(--{ink}); }}\n"
        for ink in LIGHT
    )
    light, dark = _colours("light", LIGHT), _colours("dark", DARK)
    return (
        f"{inks}:root {light}\n"
        f"@media screen and (prefers-color-scheme: dark) {{ :root:not([data-theme]) {dark} }}\n"
        f':root[data-theme="dark"] {dark}\n{rules}'
    )


def _colours(scheme: str, palette: Palette) -> str:
    colours = " ".join(f"--{ink}: {colour};" for ink, colour in palette.items())
    return f"{{ color-scheme: {scheme}; {colours} }}"


def roll_for_a_page(picture: Picture) -> dict[str, Any]:
    """A picture's SVG, its width and its cursor's rows, as JSON data."""
    rows = [row._asdict() for row in picture.rows]
    return {"svg": as_svg(picture, paper=False), "width": picture.width, "rows": rows}


def as_page(pictures: Sequence[Picture], recording: Recording) -> str:
    """Write one self-contained page: the roll, its audio, and a cursor that follows the audio.

    `pictures` are the roll at rising widths. The page shows the one that suits the screen.
    """
    style, script = recorded_style(), page_script() + _MOUNT_THE_SAVED_ROLLS
    policy = (
        f"default-src 'none'; media-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'"
    )
    *narrower, widest = pictures
    sound = f"data:{recording.media_type};base64,{base64.b64encode(recording.data).decode()}"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(widest.title)}</title>
<style>{style}</style>
</head>
<body>
{_holding(widest, "main", f' data-start="{recording.start:.3f}"')}
{"".join(_holding(each, "template") for each in narrower)}
<footer>
<audio controls src="{sound}"></audio>
<p id="credit">A guide vocal from Descant. Click the roll to play from there.</p>
</footer>
<script>{script}</script>
</body>
</html>
"""


def _holding(picture: Picture, tag: str, more: str = "") -> str:
    roll = roll_for_a_page(picture)
    rows = escape(json.dumps(roll["rows"], separators=(",", ":")))
    return f'<{tag} data-rows="{rows}"{more} data-width="{picture.width}">\n{roll["svg"]}</{tag}>'


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
