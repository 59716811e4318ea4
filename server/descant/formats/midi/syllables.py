"""Timed syllables from lyric and text events, in whichever convention marks their words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from descant.formats.importing.words import MARKS, bare_lyric, plain_text
from descant.formats.midi.events import MidiTrack, TimedBytes
from descant.lyrics import english
from descant.lyrics.scripts import script_of
from descant.score.time import Fraction

_FEWEST_TEXTS = 8
_LONGEST_SYLLABLE = 12
_LONGEST_EVENT = 400
_MOST_PIECES = 5
_ROOT = r"[A-G][#b]?"
_CHORD = rf"{_ROOT}(?:m|maj|min|dim|aug|sus|add|[\d+#b-])*(?:/{_ROOT})?"
# Headers, tags, chord symbols and directions such as `[Chorus]`.
_NOT_SUNG = re.compile(
    rf"^\s*(?:@.*|%[-\s]*{_CHORD}.*|\$Lyrc.*)|\{{[@#][^}}]*\}}?|\[[ -Z^-~]*\]", re.DOTALL
)
# Of a kanji and its reading, the reading is sung.
_KANJI_BEFORE_READING = re.compile(r"[々\u4e00-\u9fff]+[(\[](?=[ぁ-ヺ])")
_BREAK = re.compile(r"\\[rnt](?![a-z])|[\\/<>^%\r\n\t\0]")
_DIRECTION = re.compile(r"(?i)\(?(?:intro|verse|chorus|bridge|solo|instrumental)\s*\d*[):]")


class TimedSyllable(NamedTuple):
    beat: Fraction
    # It ends with `-` if its word goes on. It may be several words.
    text: str


def lyric_events(track: MidiTrack, is_karaoke: bool) -> list[TimedBytes]:
    """Return the events that hold a track's words.

    Text events count where they are timed like syllables, or the file is marked as karaoke.
    """
    texts = [(beat, text) for beat, text in track.texts if not text.startswith(b"@")]
    short = [beat for beat, text in texts if len(text) <= _LONGEST_SYLLABLE]
    chords = sum(bool(re.fullmatch(_CHORD.encode(), text.strip(b" %"))) for _, text in texts)
    are_timed = len(set(short)) >= _FEWEST_TEXTS and 2 * len(short) > len(texts)
    are_marked = is_karaoke and any(beat or text[:1] in b"\\/" for beat, text in texts)
    are_sung = (are_timed or are_marked) and 2 * chords < len(texts)
    if not are_sung or 2 * sum(bool(text.strip()) for _, text in track.lyrics) >= len(texts):
        return track.lyrics
    return [(beat, text) for beat, text in texts if beat or len(text) <= _LONGEST_SYLLABLE]


def is_karaoke(tracks: Sequence[MidiTrack]) -> bool:
    return any(text[:2] in (b"@K", b"@T", b"@L") for track in tracks for _, text in track.texts)


def karaoke_title(tracks: Sequence[MidiTrack]) -> bytes:
    titles = (text[2:] for track in tracks for _, text in track.texts if text.startswith(b"@T"))
    return next(titles, b"")


def syllables_of(events: Sequence[tuple[Fraction, str]]) -> list[TimedSyllable]:
    """Make syllables of decoded events, and mark with hyphens those that share a word."""
    found: list[TimedSyllable] = []
    # Before each syllable: whether a space or a new line parts it from the one before.
    spaced: list[bool] = []
    pending, spaces = True, 0
    for beat, typed in events:
        text = _KANJI_BEFORE_READING.sub("", plain_text(typed[:_LONGEST_EVENT]))
        text = _NOT_SUNG.sub(" ", text)
        if text.strip() and text.strip(" ^") != text:
            spaces += 1
        text = _BREAK.sub(" ", text)
        lyric = "" if _DIRECTION.fullmatch(text.strip()) else bare_lyric(text)
        if lyric == "-" and found and found[-1].beat == beat:
            found[-1] = TimedSyllable(beat, found[-1].text.rstrip("-") + "-")
        elif lyric:
            found.append(TimedSyllable(beat, lyric))
            spaced.append(pending or text[0] == " ")
            pending = False
        pending = pending or bool(re.search(r"[ ,.;:!?)\"]$", text))
    sung = sum(syllable.text not in MARKS for syllable in found)
    if 2 * sum(" " in syllable.text for syllable in found) > sung:
        return found
    if 5 * spaces > sung:
        return _joined_unless_spaced(found, spaced)
    if any(syllable.text[1:].endswith("-") or syllable.text == "+" for syllable in found):
        return found
    return _joined_by_dictionary(found, spaced)


def _joined_unless_spaced(
    syllables: Sequence[TimedSyllable], spaced: Sequence[bool]
) -> list[TimedSyllable]:
    """Join each syllable to the next, in a file that has spaces between its words."""
    joined: list[TimedSyllable] = []
    last, is_parted = -1, True
    for (beat, text), is_spaced in zip(syllables, spaced, strict=True):
        is_parted = is_parted or is_spaced
        if text in MARKS:
            joined.append(TimedSyllable(beat, text))
            continue
        if last >= 0:
            before = joined[last].text.rstrip("-")
            # A line's last word often has no space after it.
            is_new_line = text[0].isupper() and before[-1:].islower()
            if not is_parted and not is_new_line and script_of(before) == "latin":
                if joined[last].beat == beat and text.isascii():
                    joined[last] = TimedSyllable(beat, before + text)
                    continue
                joined[last] = joined[last]._replace(text=f"{before}-")
        joined.append(TimedSyllable(beat, text))
        last, is_parted = len(joined) - 1, False
    return joined


def _joined_by_dictionary(
    syllables: Sequence[TimedSyllable], spaced: Sequence[bool]
) -> list[TimedSyllable]:
    """Join pieces that make an English word and are not words, in a file that marks none."""
    joined = list(syllables)
    places = [at for at, each in enumerate(joined) if each.text not in MARKS]
    texts = [joined[at].text for at in places]
    if not any(text.lower() in ("the", "and", "of", "with", "what", "my") for text in texts):
        return joined
    first = 0
    while first < len(places):
        size = next((n for n in range(_MOST_PIECES, 1, -1) if _is_word(texts, first, n)), 1)
        if any(spaced[at] for at in places[first + 1 : first + size]):
            size = 1
        for at in places[first : first + size - 1]:
            joined[at] = joined[at]._replace(text=f"{joined[at].text}-")
        first += size
    return joined


def _is_word(texts: Sequence[str], first: int, size: int) -> bool:
    pieces = texts[first : first + size]
    patterns = english.stress_patterns("".join(pieces)) if len(pieces) == size else []
    return size in map(len, patterns) and not all(map(english.stress_patterns, pieces))
