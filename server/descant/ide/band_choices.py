"""What the backing band's settings may be, from its catalogue."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from descant.band.choices import PRESETS, TUNINGS, BandChoice
from descant.band.styles import Catalogue
from descant.language.analysis import Analysis
from descant.source.diagnostics import DescantError

# Loads the styles, which is slow enough to wait until one is asked for.
Styles = Callable[[], Catalogue]


def band_choices(song: Analysis, setting: str, styles: Styles) -> dict[str, str]:
    """Each name with what it does. Kits and feels are those of the song's style."""
    choices: Sequence[BandChoice] = ()
    named = song.score.band.style or ""
    # A style that can't be read has a diagnostic of its own.
    with suppress(DescantError):
        if setting == "style":
            choices = styles().styles()
        elif setting in ("tuning", "preset"):
            choices = TUNINGS if setting == "tuning" else PRESETS
        elif setting in ("kit", "feel") and (style := styles().style(named)):
            choices = style.kits if setting == "kit" else style.feels
    return {each.name: each.description for each in choices}
