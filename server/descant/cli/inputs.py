"""The options that several commands share, as what the actions take."""

from argparse import Namespace

from descant.actions.config import Config, load_config
from descant.actions.read import SongInput
from descant.actions.requests import ExcerptOptions, MixOptions


def config_for(options: Namespace) -> Config:
    """The user's configuration, with `--ignore` and `--soundfont` for a command that has them."""
    config = load_config()
    return config._replace(
        ignore=config.ignore | set(getattr(options, "ignore", ())),
        soundfont=getattr(options, "soundfont", None) or config.soundfont,
    )


def previewed_song(options: Namespace) -> SongInput:
    return SongInput(options.song, config_for(options), encoding=options.encoding)


def excerpt_options(options: Namespace) -> ExcerptOptions:
    return ExcerptOptions(options.section, options.bars, options.voice, options.from_beat)


def mix_options(options: Namespace) -> MixOptions:
    band = not options.no_band
    return MixOptions(options.singer, band, options.click, options.piper_voice, options.download)
