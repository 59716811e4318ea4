"""AnchorMap in a section, such as `@2.3+.5`, as beats from its first downbeat and back."""

from descant.language.parse import syntax
from descant.score.time import Bars, Fraction, written_length


def beat_of(position: syntax.Position, bars: Bars) -> Fraction:
    return bars.start(position.bar - 1) + position.beat - 1 + position.past_beat


def position_text(beat: Fraction, bars: Bars) -> str:
    bar = bars.at(beat)
    whole, past_beat = divmod(beat - bars.start(bar), 1)
    text = f"@{bar + 1}.{whole + 1}"
    return f"{text}+{written_length(past_beat)}" if past_beat else text
