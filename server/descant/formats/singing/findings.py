"""What an import guessed or left out, gathered into a sentence for each kind."""

from descant.score.time import Bars, Fraction, number
from descant.source.wording import bar_list, count, listed, quoted

_PLACES_NAMED = 4


class Findings:
    def __init__(self) -> None:
        self._general: list[str] = []
        self._placed: dict[tuple[str, str, str], list[tuple[Fraction, str]]] = {}

    def say(self, sentence: str) -> None:
        self._general.append(sentence)

    def add(
        self, what: str, track: str, beat: Fraction, word: str = "", noun: str = "note"
    ) -> None:
        """`what` heads a list of places, so it must suit one as well as many."""
        self._placed.setdefault((what, track, noun), []).append((beat, word))

    def remarks(self, bars: Bars) -> list[str]:
        remarks = list(dict.fromkeys(self._general))
        for (what, track, noun), found in self._placed.items():
            whose = f" of {quoted(track)}" if track else ""
            remarks.append(f"{what}: {count(len(found), noun)}{whose}, {_where(found, bars)}.")
        return remarks


def _where(found: list[tuple[Fraction, str]], bars: Bars) -> str:
    if len(found) <= _PLACES_NAMED:
        return "at " + listed([_place(beat, word, bars) for beat, word in sorted(found)])
    words = list(dict.fromkeys(quoted(word) for _, word in found if word))
    more = ", …" * (len(words) > _PLACES_NAMED)
    examples = f" ({', '.join(words[:_PLACES_NAMED])}{more})" if words else ""
    return f"in {bar_list(bars.at(_plain(beat)) + 1 for beat, _ in found)}{examples}"


def _plain(beat: Fraction) -> Fraction:
    """The sixteenth that a note is in, or that it comes just before."""
    return Fraction(max(int(beat * 4 + Fraction(1, 4)), 0), 4)


def _place(beat: Fraction, word: str, bars: Bars) -> str:
    plain = _plain(beat)
    bar = bars.at(plain)
    place = f"bar {bar + 1} beat {number(plain - bars.start(bar) + 1)}"
    return f"{place} ({quoted(word)})" if word else place
