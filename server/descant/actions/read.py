"""Another program's file, or plain lyrics, as a song's text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check
from descant.formats import reading
from descant.host import files
from descant.host.config import Config
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

LYRICS = ".txt"
SUFFIXES = (*reading.SUFFIXES, LYRICS)
_MAX_BYTES = 200 * 1024 * 1024


class Cover(NamedTuple):
    checked: Checked
    # What was guessed, and what was left out.
    remarks: Sequence[str]


def is_foreign(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_cover(
    path: Path,
    config: Config,
    *,
    encoding: str | None = None,
    tracks: Sequence[str] = (),
    exact: bool = False,
    song: Path | None = None,
) -> Cover:
    """Nothing is written. `song` is where the text would live."""
    _check_encoding(encoding)
    data = files.read(path, _MAX_BYTES)
    song = song or path.with_suffix(".song")
    if path.suffix.lower() == LYRICS and not reading.format_of(data):
        from descant.actions.new_song.from_lyrics import song_of_lyrics

        if tracks:
            raise DescantError("plain lyrics have no tracks to choose from")
        text, remarks = song_of_lyrics(data, song, config, encoding)
    else:
        from descant.notate.song import notate

        performance = reading.read_music(data, path.name, encoding=encoding, tracks=tracks)
        text, _, remarks, _ = notate(performance, exact=exact)
    return Cover(check(Source.of_text(text, song), config), remarks)


def _check_encoding(name: str | None) -> None:
    try:
        b"\xff".decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise DescantError(f"{quoted(name or '')} is not a text encoding") from None
