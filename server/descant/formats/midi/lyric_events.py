"""Finds the events that hold a file's words, and takes out those among them that are not sung."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.words import has_vowel
from descant.formats.midi.events import MidiTrack, TimedBytes
from descant.lyrics import english
from descant.lyrics.languages import section_pattern
from descant.lyrics.scripts import SMALL_KANA
from descant.score.time import Fraction

TimedText = tuple[Fraction, str]

_ROOT = r"[A-G][#b]?"
CHORD = rf"{_ROOT}(?:m|maj|min|dim|aug|sus|add|[\d+#b-])*(?:/{_ROOT})?"
_FEWEST_TEXTS = 8
_LONGEST_SYLLABLE = 12
_FEWEST_STACKS = 4
_MOST_PIECES = 8
_REHEARSAL_MARK = re.compile(r"[A-Z]\d?'?")
_SECTION = re.compile(rf"(?i)(?:{section_pattern()})\s*\d*")
_PART = r"intro|verse|chorus|refrain|bridge|solo|instrumental|interlude|outro|repeat"
_SINGER = r"male|female|both|duet|m|f"
# A direction, or the name of who sings, which may open an event that has a syllable too.
_DIRECTION = re.compile(
    rf"(?i)^([\s\\/<]*)(\(?(?:{_PART}|{_SINGER})\s*\d*\s*[):]|(?:boy|girl|man|woman|all):"
    r"|\{[^@#{}]{1,12}\})"
)


def lyric_events(track: MidiTrack, is_karaoke: bool) -> list[TimedBytes]:
    """Return the events that hold a track's words.

    Text events count where they are timed like syllables, or have a karaoke file's marks.
    """
    texts = [(beat, text) for beat, text in track.texts if not text.startswith(b"@")]
    short = [beat for beat, text in texts if len(text) <= _LONGEST_SYLLABLE]
    chords = sum(bool(re.fullmatch(CHORD.encode(), text.strip(b" %"))) for _, text in texts)
    are_timed = len(set(short)) >= _FEWEST_TEXTS and 2 * len(short) > len(texts)
    has_lines = any(text.startswith((b"\\", b"/")) for _, text in texts)
    is_headed = len(texts) < len(track.texts) or not track.notes
    are_marked = is_karaoke and (has_lines or (is_headed and any(beat for beat, _ in texts)))
    are_sung = (are_timed or are_marked) and 2 * chords < len(texts)
    lyrics = [text.strip(b" %") for _, text in track.lyrics if text.strip()]
    if not are_sung or 2 * len(lyrics) >= len(texts):
        symbols = sum(bool(re.fullmatch(CHORD.encode(), text)) for text in lyrics)
        # A tune may be sung to the names of its notes, but no such name is `Am` or `G7`.
        has_chords = any(re.fullmatch(rb"[A-G][#b]?(?:m\d?|7)", text) for text in lyrics)
        return [] if has_chords and symbols > max(0.8 * len(lyrics), 3) else track.lyrics
    return [(beat, text) for beat, text in texts if beat or len(text) <= _LONGEST_SYLLABLE]


def is_karaoke(tracks: Sequence[MidiTrack]) -> bool:
    return any(text[:2] in (b"@K", b"@T", b"@L") for track in tracks for _, text in track.texts)


def karaoke_title(tracks: Sequence[MidiTrack]) -> bytes:
    titles = (text[2:] for track in tracks for _, text in track.texts if text.startswith(b"@T"))
    return next(titles, b"")


def without_labels(events: Sequence[TimedText], report: ImportReport) -> list[TimedText]:
    """Take out directions, singers' names and rehearsal marks."""
    marks = _rehearsal_marks(events)
    kept = []
    for at, (beat, text) in enumerate(events):
        if at in marks:
            report.at_beat("Left out, being no words", "", beat, text, "label")
            continue
        if found := _DIRECTION.match(text):
            report.at_beat("Left out, being no words", "", beat, found[2], "label")
            rest = text[found.end() :]
            text = f"{found[1]} {rest if rest.strip('- ') else ''}"
        kept.append((beat, text))
    return kept


def _rehearsal_marks(events: Sequence[TimedText]) -> set[int]:
    """Find the letters and sections' names that share their moment with a word's start."""
    marks = set()
    letters = {at: text for at, (_, text) in enumerate(events) if _REHEARSAL_MARK.fullmatch(text)}
    order = "".join(text[0] for text in letters.values())
    is_alphabet = len(order) > 1 and "ABCDEFGHIJKLMNOPQRSTUVWXYZ".startswith(order)
    for at, (beat, text) in enumerate(events):
        is_name = len(text) > 2 and text[0].isupper() and _SECTION.fullmatch(text)
        if at not in letters and not is_name:
            continue
        before, after = events[max(at - 1, 0) : at], events[at + 1 : at + _MOST_PIECES]
        word = re.match(r"[\w']*", "".join(each for _, each in after))
        rest = word[0] if word else ""
        if rest.islower() and english.is_word(text + rest):
            continue
        is_shared = any(time == beat and each.strip() for time, each in [*before, *after[:1]])
        is_apart = is_name or rest.istitle() or (len(rest) > 2 and english.is_word(rest))
        if (is_alphabet and at in letters) or (is_shared and is_apart and text != "I"):
            marks.add(at)
    return marks


def one_verse(events: Sequence[TimedText], report: ImportReport) -> list[TimedText]:
    """Keep one verse at each moment, where a score's verses are all written at once.

    Each time that the passage comes again, it takes its next verse.
    """
    moments = [
        (beat, [text for _, text in found]) for beat, found in groupby(events, itemgetter(0))
    ]
    worded = [[text for text in texts if any(map(str.isalpha, text))] for _, texts in moments]
    stacked = [at for at, texts in enumerate(worded) if len(set(texts)) > 1]
    verses = [at for at in stacked if all(map(_is_a_syllable, worded[at]))]
    close = sum(later - earlier == 1 for earlier, later in pairwise(verses))
    has_verses = close + 1 >= _FEWEST_STACKS and 10 * len(verses) >= 8 * len(stacked)
    if not has_verses:
        # Some programs write each syllable once for every note of a chord.
        return [
            (beat, text)
            for (beat, texts), own in zip(moments, worded, strict=True)
            for text in (dict.fromkeys(texts) if own and has_vowel(own[0]) else texts)
        ]
    passes = _passes([tuple(worded[at]) for at in stacked])
    chosen = {at: each % len(worded[at]) for at, each in zip(stacked, passes, strict=True)}
    sung = {(tuple(worded[at]), verse) for at, verse in chosen.items()}
    kept = []
    for at, (beat, texts) in enumerate(moments):
        own = worded[at]
        kept += [(beat, text) for text in texts if text not in own]
        if own:
            kept.append((beat, own[chosen.get(at, 0)]))
        if at in chosen and (lost := [v for v in range(len(own)) if (tuple(own), v) not in sung]):
            what = "Left out, being of further verses with no repeat to be sung on"
            report.at_beat(what, "", beat, own[lost[0]].strip(), "syllable")
        elif len(own) == 1 and (at - 1 in chosen or at + 1 in chosen):
            what = "Sung, though the file does not say of which verse"
            report.at_beat(what, "", beat, own[0].strip(), "syllable")
    return kept


def _is_a_syllable(text: str) -> bool:
    is_leaning = text.strip()[0] in f"{SMALL_KANA}っッんン"
    return has_vowel(text) and not is_leaning and not re.search(r"[(\[][ぁ-ヺ]|[ぁ-ヺ][)\]]", text)


def _passes(stacks: Sequence[tuple[str, ...]]) -> list[int]:
    """Count, for each moment, how often its passage has been sung before."""
    seen: dict[tuple[tuple[str, ...], ...], int] = {}
    passes = [0] * len(stacks)
    at = 0
    while at < len(stacks):
        key = tuple(stacks[at : at + _FEWEST_STACKS])
        earlier = seen.get(key)
        seen[key] = at
        length = 0 if earlier is None else at - earlier
        # All that has been sung since must come again, but for its ending, or it is only a line
        # that both verses repeat.
        same = 0
        while same < length and stacks[at + same : at + same + 1] == [stacks[at - length + same]]:
            same += 1
        if length >= _FEWEST_STACKS and 4 * same >= 3 * length:
            for step in range(same):
                passes[at + step] = passes[at - length + step] + 1
                seen[tuple(stacks[at + step : at + step + _FEWEST_STACKS])] = at + step
        at += max(same, 1)
    return passes
