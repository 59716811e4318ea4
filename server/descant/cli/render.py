"""descant render"""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from descant.actions.build import WouldOverwrite
from descant.actions.preview.excerpt import Excerpt, Preview
from descant.actions.preview.save import SOUND_SUFFIXES, Destination
from descant.cli import output
from descant.cli.arguments import WrongCall
from descant.cli.pictures import make_page, make_picture
from descant.cli.previews import chosen, mix_of, sound_of
from descant.source.wording import listed, minutes

# Gives the bytes of a file with this suffix, and a few words on what it holds.
Maker = Callable[[Preview, Excerpt, str, Namespace], tuple[bytes, str]]


def _sound(
    preview: Preview, excerpt: Excerpt, suffix: str, options: Namespace
) -> tuple[bytes, str]:
    mix = mix_of(preview, excerpt, options)
    data = sound_of(mix, suffix)
    singers = f", sung with {listed(mix.sung_by)}" if mix.sung_by else ""
    return data, f"{minutes(mix.seconds)}{singers}"


_MAKERS: dict[str, Maker] = {
    **dict.fromkeys(SOUND_SUFFIXES, _sound),
    ".png": make_picture,
    ".svg": make_picture,
    ".html": make_page,
}


def run(options: Namespace) -> int:
    path: Path = options.output or options.song.parent / f"{options.song.stem}.preview.wav"
    suffix = path.suffix.lower()
    if suffix not in _MAKERS:
        raise WrongCall(f"-o takes a name that ends in {listed(list(_MAKERS), 'or')}")
    preview, excerpt = chosen(options)
    try:
        destination = Destination(preview, path, force=options.force)
    except WouldOverwrite as problem:
        output.complain(str(problem))
        output.remark("Render to another name with -o, or use --force, which keeps a backup.")
        return 1
    data, summary = _MAKERS[suffix](preview, excerpt, suffix, options)
    saved = destination.save(data)
    state = f"Wrote {path}" if saved.changed else f"{path} is up to date"
    kept = f" (the old file is in {saved.backup})" if saved.backup else ""
    output.say(f"{state}: {summary}{kept}")
    return 0
