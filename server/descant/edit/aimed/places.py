"""Says where some notes are, as their section counts and as the song does."""

from collections.abc import Iterable, Sequence

from descant.edit.aimed.found_words import joined, words_of
from descant.edit.aimed.sung import Playing, SungNote, SungSong
from descant.edit.changed_sections import labels_of
from descant.source.grouping import grouped
from descant.source.wording import count, listed

_MOST_PLACES = 6
# Of more words, so many at each end are shown.
_MOST_WORDS, _AT_EACH_END = 8, 3


def label_of(song: SungSong, playing: Playing) -> str:
    """The name that aims at one playing: `Chorus#2` if there are several of its name."""
    return labels_of(song.analysis.score)[playing.number]


def place_of(song: SungSong, notes: Sequence[SungNote]) -> str:
    """Such as `[Chorus#2] bars 1-4 (bars 21-24 of the song)`."""
    first, last = notes[0], notes[-1]
    bars = song.analysis.bars
    in_song = _bars(bars.at(first.beat) + 1, bars.needed(last.end))
    start = first.playing.section.bars.at(first.laid.onset) + 1
    end = last.playing.section.bars.needed(last.laid.end)
    opening, closing = (f"[{label_of(song, note.playing)}]" for note in (first, last))
    if not first.playing.section.written.name:
        return f"{in_song} of the song"
    if first.playing.number != last.playing.number:
        within = f"{opening} {_bars(start, start)} to {closing} {_bars(end, end)}"
    else:
        within = f"{opening} {_bars(start, end)}"
    return f"{within} ({in_song} of the song)"


def described(song: SungSong, passages: Iterable[Sequence[SungNote]]) -> str:
    """The words, the place and the voices of each passage, in the order of the song."""
    voices: dict[tuple[str, str], dict[str, None]] = {}
    for notes in sorted(passages, key=lambda notes: notes[0].beat):
        where = _words(notes), place_of(song, notes)
        voices.setdefault(where, {})[song.name_of(notes[0].voice)] = None
    shown = list(voices.items())[:_MOST_PLACES]
    alike = grouped(shown, lambda each: f"{each[0][0]} of {listed(list(each[1]))}")
    parts = [f"{sung} in {listed([at[0][1] for at in own])}" for sung, own in alike.items()]
    if len(voices) > _MOST_PLACES:
        parts.append(f"and {count(len(voices) - _MOST_PLACES, 'more place')}")
    return "; ".join(parts)


def _bars(first: int, last: int) -> str:
    if last < 1:
        return "pickup"
    bars = f"bar {last}" if max(first, 1) == last else f"bars {max(first, 1)}-{last}"
    return f"pickup and {bars}" if first < 1 else bars


def _words(notes: Sequence[SungNote]) -> str:
    words = words_of(notes)
    if len(words) > _MOST_WORDS:
        words[_AT_EACH_END:-_AT_EACH_END] = ["…"]
    return f"“{joined(words)}”" if words else count(len(notes), "note")
