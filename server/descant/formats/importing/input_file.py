"""What every reader is given: a file, the user's choices, and a report for its guesses."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from descant.formats.importing.source_words import SourcePiece
from descant.score.alternatives import Alternative, Alternatives, Guess
from descant.score.remarks import OnWords
from descant.score.time import Bars, Fraction, number
from descant.source.diagnostics import DescantError
from descant.source.encoding import Encoding, decode
from descant.source.grouping import grouped
from descant.source.wording import bar_list, count, listed, quoted

_PLACES_NAMED = 4
_NOUNS_OF_WORDS = ("lyric", "word", "label")


@dataclass
class _PrintedPlaces:
    bars: set[int] = field(default_factory=set)
    tracks: list[str] = field(default_factory=list)
    # For a fact that follows its tracks' names, the plural.
    of_several: str = ""


class ImportReport:
    """A fact is about the whole file, about a beat, or about a bar of a printed score.

    Repeats play a printed bar several times, so such facts go by the numbers on the page, which
    are `bar_names`. A fact that other words would outdate is given as `OnWords`.
    """

    def __init__(self) -> None:
        self.bar_names: Sequence[str] = ()
        # The file's lines of words, which `word_check` compares with those that are sung.
        self.source: list[Sequence[SourcePiece]] = []
        self.rewritten_beats: set[Fraction] = set()
        self.alternatives = Alternatives()
        self._facts: dict[str, _PrintedPlaces] = {}
        self._timed: dict[tuple[str, str, str], list[tuple[Fraction, str]]] = {}

    def say(self, sentence: str) -> None:
        """Note a fact about the whole file. It is said once, however often it is noted."""
        self._facts.setdefault(sentence, _PrintedPlaces())

    def offer_tracks(
        self, names: Sequence[str], notes: Sequence[int], taken: Container[int]
    ) -> None:
        """Note the tracks that the user can choose among, unless a reader has done so already."""
        tracks = self.alternatives.tracks or [
            Alternative(str(at + 1), name, at in taken, notes[at])
            for at, name in enumerate(names)
            if notes[at]
        ]
        self.alternatives = self.alternatives._replace(tracks=tracks)

    def offer_encodings(self, encoding: Encoding, data: bytes) -> None:
        """Note that some text could be in another encoding, if this one is a guess."""
        if encoding.is_doubtful:
            self.alternatives = self.alternatives._replace(guess=Guess(encoding, data))

    def of_track(self, track: str, of_one: str, of_several: str) -> None:
        """Note a fact about a track, as the rest of a sentence that all such tracks share."""
        places = self._facts.setdefault(of_one, _PrintedPlaces(of_several=of_several))
        if track not in places.tracks:
            places.tracks.append(track)

    def at_beat(
        self, what: str, track: str, beat: Fraction, word: str = "", noun: str = "note"
    ) -> None:
        """Note a fact about one `noun`. `what` heads a list, so it must suit one place or many."""
        self._timed.setdefault((what, track, noun), []).append((beat, word))

    def rewritten(
        self, what: str, track: str, beat: Fraction, word: str = "", noun: str = "note"
    ) -> None:
        """Note, as `at_beat` does, why the words at a beat are not sung as the file has them."""
        self.at_beat(OnWords(what), track, beat, word, noun)
        self.rewritten_beats.add(beat)

    def in_bar(self, bar: int, fact: str, track: str = "") -> None:
        """Note a fact, as a sentence without its full stop, about the printed bar of this index."""
        places = self._facts.setdefault(fact, _PrintedPlaces())
        places.bars.add(bar)
        if track and track not in places.tracks:
            places.tracks.append(track)

    def move_beats(self, moved: Callable[[Fraction], Fraction]) -> None:
        """Move the facts so far along with the music, when its beats are counted afresh."""
        self.rewritten_beats = set(map(moved, self.rewritten_beats))
        for places in self._timed.values():
            places[:] = [(moved(beat), word) for beat, word in places]

    def remarks(self, bars: Bars) -> list[str]:
        """Return the report's sentences. `bars` turns beats into bar numbers."""
        remarks = []
        for fact, places in self._facts.items():
            if places.of_several:
                said = places.of_several if len(places.tracks) > 1 else fact
                sentence = f"{listed(list(map(quoted, places.tracks)))} {said}"
                remarks.append(
                    OnWords(sentence, places.tracks[0]) if isinstance(fact, OnWords) else sentence
                )
                continue
            if not places.bars:
                remarks.append(fact)
                continue
            named = bar_list(places.bars, self.bar_names.__getitem__)
            whose = f", in {listed(list(map(quoted, places.tracks)))}" if places.tracks else ""
            sentence = f"{fact}: {named} of the score{whose}."
            remarks.append(
                OnWords(sentence, *places.tracks[:1]) if isinstance(fact, OnWords) else sentence
            )
        for (what, noun), keys in grouped(self._timed, lambda key: (key[0], key[2])).items():
            by_track = {track: self._timed[what, track, noun] for _, track, _ in keys}
            for tracks in _said_together(by_track, bars):
                found = [place for track in tracks for place in by_track[track]]
                whose = f" of {listed(list(map(quoted, tracks)))}" if all(tracks) else ""
                sentence = f"{what}: {count(len(found), noun)}{whose}, {_where(found, bars)}."
                is_on_words = isinstance(what, OnWords) or noun in _NOUNS_OF_WORDS
                remarks.append(OnWords(sentence, tracks[0]) if is_on_words else sentence)
        return remarks


def _said_together(
    by_track: Mapping[str, list[tuple[Fraction, str]]], bars: Bars
) -> Iterable[list[str]]:
    """Group the tracks that one sentence serves: those of a choir, or two with the same bars."""
    if len(by_track) > 2:
        return [list(by_track)]
    return grouped(by_track, lambda track: _bars_of(by_track[track], bars)).values()


def _bars_of(found: list[tuple[Fraction, str]], bars: Bars) -> frozenset[int]:
    return frozenset(bars.at(_sixteenth(beat)) + 1 for beat, _ in found)


def _where(found: list[tuple[Fraction, str]], bars: Bars) -> str:
    """Name a few places by their beats, or many by their bars and some of their words."""
    if len(found) <= _PLACES_NAMED:
        places = (_place(beat, word, bars) for beat, word in sorted(found))
        return "at " + listed(list(dict.fromkeys(places)))
    words = list(dict.fromkeys(quoted(word) for _, word in found if word))
    if len(words) > _PLACES_NAMED:
        words[_PLACES_NAMED:] = ["…"]
    examples = f" ({', '.join(words)})" if words else ""
    return f"in {bar_list(_bars_of(found, bars))}{examples}"


def _sixteenth(beat: Fraction) -> Fraction:
    """Return the start of the sixteenth that a beat is in, or that it comes just before."""
    return Fraction(max(int(beat * 4 + Fraction(1, 4)), 0), 4)


def _place(beat: Fraction, word: str, bars: Bars) -> str:
    start = _sixteenth(beat)
    bar = bars.at(start)
    place = f"bar {bar + 1} beat {number(start - bars.start(bar) + 1)}"
    return f"{place} ({quoted(word)})" if word else place


class InputFile(NamedTuple):
    data: bytes
    # The file's name without its suffix. It is the title, unless the file holds one.
    stem: str
    suffix: str
    # The user's choices. Tracks are names, or numbers from 1.
    encoding: str | None
    tracks: Sequence[str]
    report: ImportReport
    # The tempo in which the user wants the beats counted.
    tempo: float | None = None

    def text(self, data: bytes, declared: str | None = None) -> str:
        """Decode the file or a member of it, and report the encoding."""
        text, encoding = decode(data, self.encoding, declared)
        self.report.say(encoding.remark())
        self.report.offer_encodings(encoding, data)
        return text

    def chosen_tracks(self, names: Sequence[str]) -> list[int]:
        """Return the indexes of the tracks that the user asked for."""
        return tracks_named(self.tracks, names)


def tracks_named(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    """Return the indexes of some tracks, each given by its name or its number from 1."""
    found: set[int] = set()
    for each in wanted:
        key = each.strip().casefold()
        matches = [at for at in range(len(names)) if key == str(at + 1)]
        matches = matches or [at for at, name in enumerate(names) if name.casefold() == key]
        if not matches:
            known = numbered(names, range(len(names)))
            raise DescantError(f"there is no track {quoted(each)}; choose among {known}")
        found.update(matches)
    return sorted(found)


def numbered(names: Sequence[str], indexes: Iterable[int]) -> str:
    """List tracks for a message, each with its number and name."""
    return listed([f"{at + 1} {quoted(names[at])}" for at in indexes])
