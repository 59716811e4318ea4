"""Writes a picture as SVG."""

from html import escape

from descant.lyrics.languages import language_named
from descant.pictures.lettering import text_width
from descant.pictures.palette import LIGHT, Palette
from descant.pictures.shapes import Box, Line, Picture, Text

_FONTS = "Helvetica, Arial, 'Liberation Sans', 'Nimbus Sans', sans-serif"


def as_svg(picture: Picture, palette: Palette = LIGHT, *, paper: bool = True) -> str:
    """Write the SVG, with no style sheet or script, so that it passes any content policy.

    Each shape has its ink as its class, so that a page can recolour it.
    """
    width, height = picture.width, picture.height
    paints = {ink: f'class="{ink}" {_paint("fill", colour)}' for ink, colour in palette.items()}
    shapes = [Box(0, 0, width, height, "paper"), *picture.shapes] if paper else picture.shapes
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" '
        f'xml:lang="{language_named(picture.language).tag}">',
    ]
    if picture.title:
        lines.append(f"<title>{escape(picture.title)}</title>")
    for shape in shapes:
        if isinstance(shape, Line):
            lines.append(_polyline(shape, palette[shape.ink]))
        else:
            paint = paints[shape.ink]
            lines.append(_rect(shape, paint) if isinstance(shape, Box) else _text(shape, paint))
    return "\n".join([*lines, "</svg>\n"])


def _paint(part: str, colour: str) -> str:
    """Write a colour with its opacity apart, as drawing programs often can't read eight digits."""
    opacity = f' {part}-opacity="{int(colour[7:], 16) / 255:.3f}"' if colour[7:] else ""
    return f'{part}="{colour[:7]}"{opacity}'


def _polyline(line: Line, colour: str) -> str:
    points = " ".join(f"{_short(x)},{_short(y)}" for x, y in line.points)
    pen = f'stroke-width="{line.width:g}" stroke-linejoin="round" stroke-linecap="round"'
    paint = f'class="{line.ink}" fill="none" {_paint("stroke", colour)}'
    # A click goes through it to the note.
    return f'<polyline points="{points}" {pen} {paint} pointer-events="none"/>'


def _rect(box: Box, paint: str) -> str:
    corners = f' rx="{box.radius:.2g}"' if box.radius else ""
    note = "" if box.note is None else f' data-note="{box.note}"'
    size = f'width="{_short(box.width)}" height="{_short(box.height)}"'
    return f'<rect x="{_short(box.x)}" y="{_short(box.y)}" {size}{corners} {paint}{note}/>'


def _text(text: Text, paint: str) -> str:
    style = ' font-weight="bold"' if text.bold else ""
    if text.anchor == "end":
        style += ' text-anchor="end"'
    # The viewer's font may be wider. Only Latin letters are measured well enough to insist.
    if text.tight and text.text.isascii():
        width = _short(text_width(text.text, text.size, text.bold))
        style += f' textLength="{width}" lengthAdjust="spacingAndGlyphs"'
    note = "" if text.note is None else f' data-lyric="{text.note}"'
    place = f'x="{_short(text.x)}" y="{_short(text.y)}" font-size="{text.size:g}"'
    return f"<text {place}{style}{note} {paint}>{escape(text.text)}</text>"


def _short(pixels: float) -> str:
    return f"{pixels:.1f}".removesuffix(".0")
