"""descant play"""

from argparse import Namespace
from pathlib import Path

from descant.actions.check import SongHasErrors
from descant.actions.preview.excerpt import load_excerpt
from descant.actions.preview.play import play
from descant.cli import output
from descant.cli.inputs import excerpt_options, mix_options, previewed_song
from descant.source.wording import minutes


class _PlayingLine(output.StatusLine):
    def __init__(self, song: Path) -> None:
        super().__init__()
        self._song, self._has_begun = song, False

    def playing(self, seconds: float, total: float) -> None:
        if self._has_begun:
            self.show(f"{minutes(seconds)} of {minutes(total)}")
        else:
            output.say(f"Playing {self._song}: {minutes(total)}. Press Ctrl+C to stop.")
            self._has_begun = True


def run(options: Namespace) -> int:
    try:
        preview, excerpt = load_excerpt(
            previewed_song(options), excerpt_options(options), output.StatusLine()
        )
    except SongHasErrors as problem:
        output.show_all(problem.checked, options.song)
        raise
    with _PlayingLine(options.song) as status:
        play(preview, excerpt, mix_options(options), status)
    return 0
