"""--lyrics and --language, which several commands take."""

from argparse import Namespace

from descant.actions.lyric_input import LyricInput
from descant.actions.requests import WrongCall


def lyrics_of(options: Namespace) -> LyricInput | None:
    if options.lyrics:
        return LyricInput(options.lyrics, options.encoding, options.language or "")
    if options.language:
        raise WrongCall("--language is for the words of --lyrics")
    return None
