"""descant fit"""

from argparse import Namespace

from descant.actions.check import SongHasErrors
from descant.actions.config import load_config
from descant.actions.fit_song import fit_song
from descant.cli import output
from descant.cli.lyric_options import lyrics_of


def run_fit(options: Namespace) -> int:
    song, lyrics = options.song, lyrics_of(options)
    assert lyrics
    try:
        fitted = fit_song(
            song,
            lyrics,
            load_config(),
            section=options.section,
            voice=options.voice,
            encoding=options.encoding,
            dry_run=options.dry_run,
        )
    except SongHasErrors as problem:
        output.show_refusal(problem.checked, song)
        return 1
    if not fitted.diff:
        summary = f"{song} has these words already"
    elif options.dry_run:
        summary = f"Would put the words of {options.lyrics} on {song}"
    else:
        summary = (
            f"Put the words of {options.lyrics} on {song} (the old text is in {fitted.backup})"
        )
    if not options.dry_run:
        output.show_all(fitted.checked, song)
    output.say(summary, fitted.remarks)
    for line in fitted.diff.splitlines() if options.dry_run else ():
        output.say(line)
    return 0
