"""What `render` and `play` have in common: the excerpt, the mix, and a line of progress."""

import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

from descant.actions.preview.excerpt import Excerpt, Preview, SongHasErrors, load_preview, select
from descant.cli import output
from descant.host.config import load_config
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

if TYPE_CHECKING:
    from descant.actions.preview.sound import Mix

# Quick work shows nothing, and a log gets a line now and then.
_TERMINAL_SECONDS, _LOG_SECONDS = 0.25, 5.0


def chosen(options: Namespace) -> tuple[Preview, Excerpt]:
    config = load_config()
    config = config._replace(soundfont=options.soundfont or config.soundfont)
    try:
        preview = load_preview(options.song, config, encoding=options.encoding)
    except SongHasErrors as problem:
        analysis = problem.checked.analysis
        output.show(analysis.diagnostics, analysis.index, options.song)
        raise
    excerpt = select(
        preview.score,
        section=options.section,
        bars=options.bars,
        voices=options.voice,
        from_beat=options.from_beat,
    )
    return preview, excerpt


def mix_of(preview: Preview, excerpt: Excerpt, options: Namespace) -> "Mix":
    from descant.actions.preview.speech import Speaker, sung_lines

    lines = [line for line, _ in sung_lines(preview.score, excerpt) if line.has_words]
    has_english = any(line.language == "english" for line in lines)
    if options.download or (has_english and options.singer in ("auto", "piper")):
        _offer_voice(options)
    # An engine loads while this process imports NumPy and starts on the band.
    Speaker(options.singer, options.piper_voice).warm_up(lines)
    from descant.actions.preview.sound import Mix, MixOptions

    wanted = MixOptions(options.singer, not options.no_band, options.click, options.piper_voice)
    return Mix(preview, excerpt, wanted)


def sound_of(mix: "Mix", suffix: str) -> bytes:
    from descant.audio.file_formats import encoded

    with StatusLine() as status:
        data = encoded(mix.blocks(lambda done: status.show(f"Rendering: {done:.0%}")), suffix)
    for notice in mix.notices:
        output.remark(notice)
    return data


def _offer_voice(options: Namespace) -> None:
    from descant.actions.preview.speech import is_installed
    from descant.host import piper_voice

    if not is_installed("piper") or piper_voice.find(options.piper_voice):
        return
    what = (
        f"{piper_voice.NAME} ({piper_voice.MEGABYTES} MB) from {piper_voice.REPOSITORY} "
        f"on Hugging Face to {piper_voice.voices_folder()}"
    )
    can_ask = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
    if options.download:
        output.remark(f"Downloading {what}.")
    elif not can_ask or (piper_voice.was_declined() and options.singer != "piper"):
        return
    else:
        output.remark(f"English is clearer with a Piper voice. Download {what}? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            piper_voice.decline()
            return
    try:
        piper_voice.download()
    except DescantError as problem:
        output.remark(sentence(str(problem)))


class StatusLine:
    """One line on standard error that is written over, and wiped at the end."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._shown_at = time.monotonic()
        self._width = 0

    def __enter__(self) -> "StatusLine":
        return self

    def __exit__(self, *_: object) -> None:
        self.wipe()

    def show(self, text: str) -> None:
        now = time.monotonic()
        if now - self._shown_at < (_TERMINAL_SECONDS if self._is_terminal else _LOG_SECONDS):
            return
        self._shown_at = now
        if self._is_terminal:
            self._width = max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
        else:
            output.remark(text)

    def wipe(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = 0
