"""descant play"""

from argparse import Namespace

from descant.audio.signals import RATE
from descant.audio.wav import pcm_of
from descant.cli import output
from descant.cli.previews import StatusLine, chosen, mix_of
from descant.host.loudspeaker import Loudspeaker
from descant.source.wording import minutes


def run(options: Namespace) -> int:
    preview, excerpt = chosen(options)
    with Loudspeaker(RATE) as loudspeaker, StatusLine() as status:
        mix = mix_of(preview, excerpt, options)
        told: set[str] = set()

        def show(seconds: float) -> None:
            for notice in mix.notices:
                if notice not in told:
                    told.add(notice)
                    status.wipe()
                    output.remark(notice)
            status.show(f"{minutes(seconds)} of {minutes(mix.seconds)}")

        output.say(f"Playing {options.song}: {minutes(mix.seconds)}. Press Ctrl+C to stop.")
        loudspeaker.play(map(pcm_of, mix.blocks()), show)
    return 0
