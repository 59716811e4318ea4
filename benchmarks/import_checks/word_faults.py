"""Lists how a track's words differ from those of an independent reading."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from import_checks.expected import ExpectedNote, Fault, Reading
from import_checks.sung import SungNote, SungTrack

Pair = tuple[ExpectedNote, SungNote | None]

# What a note sings when it takes up a vowel again after a rest.
_VOWEL = re.compile(r"[aeiouy]{1,3}[hwr]?|[あいうえおん]")
# Each note keeps its own syllable of a word in these.
_UNJOINED = ("ja", "zh", "ko")
_MOST_SYLLABLES = 20
_onset = attrgetter("onset")


def letters(text: str) -> str:
    """Text without its case and punctuation. A long-vowel mark is no letter."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("&", "and")
    return "".join(char for char in folded if char.isalnum() and char not in "ーʼ")


def word_faults(pairs: Sequence[Pair], track: SungTrack, reading: Reading) -> Iterator[Fault]:
    """Check that each syllable is on its note, in its word, and that no other note has one."""
    if not any(note.syllable for note, _ in pairs):
        return
    words = _words(pairs)
    for before, word in zip([[], *words], words, strict=False):
        # A borrowed syllable may start the word.
        is_led_into = before and before[-1][0].may_borrow and word[0][1] and word[0][1].lyric == "+"
        if not is_led_into and not any(note.is_optional and note.syllable for note, _ in word):
            yield from _spelling_faults(word, track, reading)
        yield from _held_faults(word, track)


def _words(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Each word's notes, with the wordless ones that follow it."""
    words: list[list[Pair]] = [[]]
    goes_on = False
    for note, sung in pairs:
        if note.syllable:
            if not goes_on:
                words.append([])
            goes_on = note.joins_next
        words[-1].append((note, sung))
    return [word for word in words if word]


def _follows_rest(sung: SungNote, track: SungTrack) -> bool:
    index = bisect_left(track.notes, sung.onset, key=_onset)
    return not index or track.notes[index - 1].end < sung.onset - 1e-6


def _spelling_faults(word: Sequence[Pair], track: SungTrack, reading: Reading) -> Iterator[Fault]:
    spoken = [(note, sung) for note, sung in word if note.syllable]
    if not spoken or any(sung is None for _, sung in spoken):
        return
    pieces = [letters(note.syllable) for note, _ in spoken]
    lyrics = [sung.lyric for _, sung in spoken]
    first, first_sung = spoken[0]
    bar = first.bar or str(first_sung.bar)
    detail = f"{track.name} at {first.onset:g}: {' '.join(lyrics)} for {'-'.join(pieces)}"
    starts = [index for index, lyric in enumerate(lyrics) if lyric != "+" or not index]
    for start, stop in zip(starts, [*starts[1:], len(pieces)], strict=True):
        wanted, found = "".join(pieces[start:stop]), letters(lyrics[start])
        if found != wanted:
            is_glued = wanted in found or lyrics[start] == "+"
            yield Fault("a glued word" if is_glued else "a wrong word", bar, detail)
            return
    inside = [sung for note, sung in word[1:] if sung and note.onset <= spoken[-1][0].onset]
    may_part = (
        reading.language in _UNJOINED
        or any(" " in note.syllable for note, _ in spoken)
        or any(_follows_rest(sung, track) for sung in inside)
        or any(char > "\u2e7f" for char in "".join(pieces))
    )
    if len(starts) > 1 and not may_part:
        yield Fault("a cut word", bar, detail)


def _held_faults(word: Sequence[Pair], track: SungTrack) -> Iterator[Fault]:
    """A note with no syllable holds the vowel. Once a rest has ended its word, it may sing `la`."""
    last = max((index for index, (note, _) in enumerate(word) if note.syllable), default=-1)
    for index, (note, sung) in enumerate(word):
        if (
            note.syllable
            or note.is_optional
            or note.may_borrow
            or sung is None
            or sung.lyric == "-"
        ):
            continue
        detail = f"{track.name} at {note.onset:g}: {sung.lyric}"
        bar = note.bar or str(sung.bar)
        if sung.lyric == "la" and index < last:
            yield Fault("a `la` inside a word", bar, detail)
        elif sung.lyric == "la":
            if last >= 0 and not any(s and _follows_rest(s, track) for _, s in word[last + 1 :]):
                yield Fault("a `la` in a melisma", bar, detail)
        elif not (_VOWEL.fullmatch(sung.lyric) and _follows_rest(sung, track)):
            yield Fault("a word on a note that has none", bar, detail)


def borrowed_word_faults(
    track: SungTrack, every: Sequence[ExpectedNote], reading: Reading
) -> Iterator[Fault]:
    """Check that each word of any track is one that the file has at that time."""
    spellings = _spellings(reading)
    for sung in track.notes:
        text = letters(sung.lyric)
        if not text or text == "la" or (_VOWEL.fullmatch(text) and _follows_rest(sung, track)):
            continue
        spans, slack = spellings.get(text, ()), reading.tolerance
        if not any(onset - slack < sung.end and sung.onset < end + slack for onset, end in spans):
            before = every[max(bisect_right(every, sung.onset + 0.01, key=_onset) - 1, 0)]
            detail = f"{track.name} at {sung.onset:g}: {sung.lyric}"
            yield Fault("a word that the file lacks", before.bar or str(sung.bar), detail)


def _spellings(reading: Reading) -> dict[str, list[tuple[float, float]]]:
    """Each word, and each run of syllables within one, with the times that it starts and ends."""
    spellings: dict[str, list[tuple[float, float]]] = {}
    for notes in (*(voice.notes for voice in reading.voices), reading.spare_notes):
        for word in _words([(note, None) for note in notes]):
            spoken = [note for note, _ in word if note.syllable][:_MOST_SYLLABLES]
            ends = [*(note.onset for note in spoken[1:]), word[-1][0].end]
            for start, first in enumerate(spoken):
                for stop in range(start + 1, len(spoken) + 1):
                    text = letters("".join(note.syllable for note in spoken[start:stop]))
                    spellings.setdefault(text, []).append((first.onset, ends[stop - 1]))
    return spellings
