"""What `render` writes for .png, .svg and .html."""

from argparse import Namespace

from descant.actions.preview.excerpt import Excerpt, Preview
from descant.actions.preview.picture import draw_png, draw_svg, picture_of
from descant.cli import output
from descant.cli.previews import mix_of, sound_of
from descant.source.wording import count, minutes


def make_picture(
    preview: Preview, excerpt: Excerpt, suffix: str, _: Namespace
) -> tuple[bytes, str]:
    picture = picture_of(preview.score, excerpt, text=preview.text)
    drawn = draw_png(picture) if suffix == ".png" else draw_svg(picture)
    for warning in drawn.warnings:
        output.remark(warning)
    return drawn.data, f"{count(len(picture.bars), 'bar')}, {count(len(picture.notes), 'note')}"


def make_page(preview: Preview, excerpt: Excerpt, _: str, options: Namespace) -> tuple[bytes, str]:
    from descant.pictures.page import Recording, as_page

    picture = picture_of(preview.score, excerpt, text=preview.text)
    mix = mix_of(preview, excerpt, options)
    # MP3 is the one small format that every browser plays.
    sound = sound_of(mix, ".mp3")
    page = as_page(picture, Recording(sound, "audio/mpeg", mix.start_seconds)).encode()
    size = f"{len(page) / 1e6:.1f} MB"
    return page, f"{count(len(picture.bars), 'bar')}, {minutes(mix.seconds)}, {size}"
