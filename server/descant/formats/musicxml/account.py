"""Collects what an import guessed or left out, by the score's own bar numbers."""

from collections.abc import Iterable, Sequence

from descant.source.wording import bar_list, listed, quoted


class Account:
    def __init__(self, bar_names: Sequence[str]) -> None:
        self._bar_names = bar_names
        self._found: dict[str, tuple[set[int], dict[str, None]]] = {}

    def say(self, sentence: str) -> None:
        self._found.setdefault(sentence, (set(), {}))

    def at(self, bar: int, fact: str, track: str = "") -> None:
        """A fact is a sentence without its full stop. Its bars and tracks are added to it."""
        bars, tracks = self._found.setdefault(fact, (set(), {}))
        bars.add(bar)
        if track:
            tracks[track] = None

    def remarks(self) -> list[str]:
        remarks = []
        for fact, (bars, tracks) in self._found.items():
            whose = f", in {listed([quoted(track) for track in tracks])}" if tracks else ""
            remarks.append(f"{fact}: {self._named(bars)} of the score{whose}." if bars else fact)
        return remarks

    def _named(self, bars: Iterable[int]) -> str:
        return bar_list(bars, self._bar_names.__getitem__)
