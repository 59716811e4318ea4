"""Draws a song, or a part of it."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.actions.preview.excerpt import Excerpt, Preview, select
from descant.host.fonts import font_files
from descant.lyrics.scripts import script_of
from descant.pictures.layout import WIDTH, lay_out
from descant.pictures.palette import DARK, LIGHT
from descant.pictures.shapes import Picture
from descant.pictures.svg import as_svg
from descant.score.model import Score
from descant.score.time import Fraction
from descant.source.wording import quoted

_MISSING_SHOWN = 8
# For a phone or a side bar, and for a tablet or a chat's usual column.
_NARROWER_WIDTHS = (340, 720)


class Drawn(NamedTuple):
    data: bytes
    # Sentences for the user.
    warnings: Sequence[str] = ()


def picture_of(
    score: Score,
    excerpt: Excerpt,
    width: int = WIDTH,
    max_height: int | None = None,
    *,
    text: str = "",
) -> Picture:
    """Lay out an excerpt as a piano roll. With the song's `text`, words are cut at its hyphens."""
    score, start = _drawn_part(score, excerpt)
    return lay_out(score, start, excerpt.end, width, max_height, text)


def _drawn_part(score: Score, excerpt: Excerpt) -> tuple[Score, Fraction]:
    """The score with only an excerpt's voices, and the beat from which it is drawn."""
    start = excerpt.start
    if not start and score.sections and 0 < score.sections[0].start < excerpt.end:
        # Of the bar that is added for an opening pickup, only the pickup is drawn.
        onsets = [voice.notes[0].onset for voice in excerpt.voices if voice.notes]
        start = min([score.sections[0].start, *onsets])
    # A voice that is left out keeps its place, so that the others keep their colours.
    chosen = {(voice.name, id(voice.notes)) for voice in excerpt.voices}
    voices = [
        each
        if (each.name, id(each.notes)) in chosen
        else each._replace(notes=(), curves={}, dynamics=())
        for each in score.voices
    ]
    return score._replace(voices=voices), start


def draw_for_panel(score: Score, text: str, width: int, *, dark: bool) -> tuple[Picture, str]:
    """A whole song's picture, and its SVG with no paper behind it, for an editor to show."""
    picture = picture_of(score, select(score), width, text=text)
    return picture, as_svg(picture, DARK if dark else LIGHT, paper=False)


def narrower_pictures(preview: Preview, excerpt: Excerpt) -> list[Picture]:
    """An excerpt laid out for each smaller kind of screen, for a page to choose among."""
    return [
        picture_of(preview.score, excerpt, width, text=preview.text) for width in _NARROWER_WIDTHS
    ]


def draw_png(picture: Picture, scale: int | None = None) -> Drawn:
    from descant.pictures.png import as_png

    fonts = font_files(picture.language), font_files(picture.language, bold=True)
    png = as_png(picture, *fonts, scale=scale)
    return Drawn(png.data, [_no_font(png.missing)] if png.missing else [])


def _no_font(missing: str) -> str:
    shown = quoted(f"{missing[:_MISSING_SHOWN]}…" if len(missing) > _MISSING_SHOWN else missing)
    install = "Install Noto Sans CJK (on Debian and Ubuntu, `apt install fonts-noto-cjk`)"
    font = "Write" if script_of(missing) == "latin" else f"{install}, or write"
    return (
        f"No font that Descant looks for here has {shown}, so the PNG has gaps or boxes. "
        f"{font} an .svg, which uses its viewer's fonts."
    )
