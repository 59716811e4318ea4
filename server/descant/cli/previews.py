"""descant render and descant play"""

from argparse import Namespace
from pathlib import Path

from descant.actions.check import SongHasErrors
from descant.actions.config import load_config
from descant.actions.export import render
from descant.actions.preview.excerpt import load_excerpt
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.read import SongInput
from descant.actions.requests import ExcerptOptions, Manner, MixOptions
from descant.cli import output
from descant.source.wording import minutes


class _RenderingLine(output.StatusLine):
    def progress(self, done: float) -> None:
        self.show(f"Rendering: {done:.0%}")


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


def run_render(options: Namespace) -> int:
    song, wanted, mix = _asked_for(options)
    try:
        with _RenderingLine() as status:
            report = render(song, options.output, Manner(options.force), status, wanted, mix)
    except SongHasErrors as problem:
        output.show_all(problem.checked, options.song)
        raise
    except WouldOverwrite as problem:
        output.complain(str(problem))
        output.remark("Render to another name with -o, or use --force, which keeps a backup.")
        return 1
    output.say(report.summary)
    return 0


def run_play(options: Namespace) -> int:
    # This loads NumPy, which `render` puts off until an engine has been started.
    from descant.actions.preview.play import play

    song, wanted, mix = _asked_for(options)
    try:
        with _PlayingLine(options.song) as status:
            play(*load_excerpt(song, wanted, status), mix, status)
    except SongHasErrors as problem:
        output.show_all(problem.checked, options.song)
        raise
    return 0


def _asked_for(options: Namespace) -> tuple[SongInput, ExcerptOptions, MixOptions]:
    config, band = load_config(soundfont=options.soundfont), not options.no_band
    return (
        SongInput(options.song, config, encoding=options.encoding),
        ExcerptOptions(options.section, options.bars, options.voice, options.from_beat),
        MixOptions(options.singer, band, options.click, options.piper_voice, options.download),
    )
