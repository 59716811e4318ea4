"""Writes one self-contained page: the roll, its audio, and a cursor that follows the audio."""

import base64
import hashlib
import json
from html import escape
from typing import NamedTuple

from descant.host.installed import data_text
from descant.pictures.palette import DARK, LIGHT, Palette
from descant.pictures.shapes import Picture
from descant.pictures.svg import as_svg


class Recording(NamedTuple):
    data: bytes
    media_type: str
    # The second of the song at which it starts.
    start: float = 0.0


def as_page(picture: Picture, recording: Recording) -> str:
    style = data_text("pictures/page.css") + _colours(LIGHT)
    style += f"@media screen and (prefers-color-scheme: dark) {{\n{_colours(DARK)}}}\n"
    script = data_text("pictures/page.js")
    policy = (
        f"default-src 'none'; media-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'"
    )
    rows = escape(json.dumps([row._asdict() for row in picture.rows], separators=(",", ":")))
    sound = f"data:{recording.media_type};base64,{base64.b64encode(recording.data).decode()}"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(picture.title)}</title>
<style>{style}</style>
</head>
<body>
<main data-rows="{rows}" data-start="{recording.start:.3f}">
{as_svg(picture, paper=False)}</main>
<footer>
<audio controls src="{sound}"></audio>
<p>A guide vocal from Descant. Click the roll to play from there.</p>
</footer>
<script>{script}</script>
</body>
</html>
"""


def _colours(palette: Palette) -> str:
    page = f":root {{ --paper: {palette['paper']}; --text: {palette['text']}; }}\n"
    return page + "".join(f".{ink} {{ fill: {colour}; }}\n" for ink, colour in palette.items())


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
