"""What the commands that take songs have in common."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from descant.actions.check import Checked, check_file
from descant.cli import output
from descant.cli.arguments import WrongCall
from descant.host.config import Config, load_config
from descant.host.paths import is_folder, songs_under
from descant.language.analysis import Unfolder
from descant.source.diagnostics import DescantError


def songs_in(paths: Sequence[Path]) -> list[Path]:
    songs = []
    for path in paths:
        found = songs_under(path) if is_folder(path) else [path]
        if not found:
            raise DescantError(f"there is no .song file in the folder {path}")
        songs += found
    return list(dict.fromkeys(songs))


def song_or_cover(
    path: Path,
    config: Config,
    options: Namespace,
    *,
    band: bool = True,
    reuser: Unfolder | None = None,
) -> tuple[Checked, Sequence[str]] | None:
    """With what an import guessed and left out. None once a refusal has been shown."""
    if path.suffix.lower() != ".song":
        from descant.actions.read import is_foreign, read_cover

        try:
            if is_foreign(path):
                return read_cover(path, config, encoding=options.encoding, tracks=options.track)
        except DescantError as problem:
            output.complain(str(problem), path)
            return None
    if options.track:
        raise WrongCall("--track is for other programs' files, such as MIDI")
    return check_file(path, config, encoding=options.encoding, band=band, reuser=reuser), ()


def config_for(options: Namespace) -> Config:
    config = load_config()
    return config._replace(ignore=config.ignore | set(options.ignore))
