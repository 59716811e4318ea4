"""descant preview"""

import asyncio
from argparse import Namespace
from contextlib import suppress

from descant.actions.config import load_config
from descant.actions.export import open_page
from descant.actions.followed_song import FollowedSong
from descant.cli import output
from descant.live.web.song_file import serve_file
from descant.source.diagnostics import DescantError


def run_preview(options: Namespace) -> int:
    song = FollowedSong(options.song, load_config(), options.encoding)
    for notice in song.now().source.notices():
        output.remark(notice)

    def show(url: str) -> None:
        output.say(url)
        output.remark(f"Changes in the page are saved to {options.song}. Press Ctrl+C to stop.")
        try:
            if not options.no_open:
                open_page(url)
        except DescantError:
            output.remark("No browser could be started. Open the address above in one.")

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_file(song, options.song.name, options.port or 0, show))
    return 0
