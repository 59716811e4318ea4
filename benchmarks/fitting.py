"""Strips real songs to a MIDI tune and a lyric file, and counts the syllables that come back.

    python benchmarks/fitting.py FOLDER... [--most 60] [--folds 3]

The weights that Descant ships were fitted to the public corpora, so on those they flatter. With
`--folds`, each song is imported under weights that were fitted to the other parts alone.
"""

import argparse
import random
import re
import sys
import tempfile
import tomllib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from difflib import SequenceMatcher
from fractions import Fraction
from functools import partial
from pathlib import Path
from unittest.mock import patch

import mido
from fitting_weights import as_toml, fitted_weights
from measure import DESCANT, compile_bytecode, medians, meets, process_cost, show_costs
from stripped_songs import MORA, StrippedSong, lines_of, songs_in, text_of

from descant.actions.config import Config
from descant.actions.lyric_input import LyricInput
from descant.actions.read import SongInput, read_cover
from descant.lyrics.scripts import script_of
from descant.score.model import Note, Origin
from descant.source.diagnostics import DescantError
from descant.source.text import letters_key

_TICKS = 960
_GOALS = {".txt": 85, ".lrc": 95}
_LANGUAGES = {"mandarin": "Chinese", "cantonese": "Chinese"}
_WITH_GOALS = ("English", "Japanese", "Chinese")
# A timed lyric is for a recording with a longer intro, and its times were tapped in.
_INTRO, _EARLIEST, _LATEST = 7.3, -0.3, 0.1


def write_tune(song: StrippedSong, path: Path) -> None:
    """Write the notes, meters and first tempo, with no words, slurs or breaths."""
    notes, bars, clock, _ = song.tune
    tempo = mido.MetaMessage("set_tempo", tempo=round(clock.seconds(1) * 1e6))
    events = [(Fraction(0), tempo)]
    for bar, (numerator, denominator) in bars.changes:
        if 0 < numerator < 256 and (not bar or bars.meter(bar - 1) != bars.meter(bar)):
            meter = mido.MetaMessage("time_signature", numerator=numerator, denominator=denominator)
            events.append((bars.start(bar), meter))
    for note in notes:
        events.append((note.onset, mido.Message("note_on", note=note.pitch)))
        events.append((note.end, mido.Message("note_off", note=note.pitch)))
    track, now = mido.MidiTrack(), 0
    for beat, message in sorted(events, key=lambda event: event[0]):
        track.append(message.copy(time=round(beat * _TICKS) - now))
        now = round(beat * _TICKS)
    mido.MidiFile(ticks_per_beat=_TICKS, tracks=[track]).save(path)


def write_lyrics(song: StrippedSong, path: Path) -> None:
    chance, pace, rows = random.Random(0), song.tune.clock.seconds(1), []
    for line in lines_of(song):
        start = float(song.tune.notes[line[0].notes[0]].onset) * pace
        minutes, seconds = divmod(_INTRO + start + chance.uniform(_EARLIEST, _LATEST), 60)
        rows.append(f"[{minutes:02.0f}:{seconds:05.2f}]" * (path.suffix == ".lrc") + text_of(line))
    path.write_text("\n".join(rows) + "\n", encoding="utf-8")


def _pieces(song: StrippedSong, built: Sequence[Note]) -> Iterator[tuple[str, int]]:
    """Each syllable that is sung, with the index of the song's note that it is on."""
    notes = song.tune.notes
    onsets, index = [note.onset for note in notes], 0
    sung = [note for note in built if note.origin not in (Origin.CUT, Origin.BREATH)]
    in_order = iter(range(len(notes))) if len(sung) == len(notes) else None
    for note in built:
        if note.origin not in (Origin.CUT, Origin.BREATH):
            index = next(in_order) if in_order else bisect_right(onsets, note.onset + 0.06) - 1
        is_latin = script_of(note.lyric) == "latin"
        if note.lyric not in ("-", "br"):
            texts = note.lyric.split() if is_latin else MORA.findall(note.lyric)
            yield from ((letters_key(text), index) for text in texts)


def returned(song: StrippedSong, built: Sequence[Note]) -> int:
    """Count the syllables that are on their own notes. Words are matched by their letters."""
    keys = [letters_key(word.text) for word in song.words]
    word_at = [number for number, key in enumerate(keys) for _ in key]
    pieces = list(_pieces(song, built))
    matcher = SequenceMatcher(None, "".join(keys), "".join(t for t, _ in pieces), autojunk=False)
    source_of = {
        theirs + at: ours + at
        for _, ours, stop, theirs, end in matcher.get_opcodes()
        if stop - ours == end - theirs
        for at in range(stop - ours)
    }
    found: dict[int | None, list[int]] = defaultdict(list)
    word, letter = None, 0
    for text, note in pieces:
        if text:
            word = word_at[source_of[letter]] if letter in source_of else None
        found[word].append(note)
        letter += len(text)
    return sum(
        true == note
        for number, each in enumerate(song.words)
        for true, note in zip(each.notes, found[number], strict=False)
    )


def measured(song: StrippedSong, suffix: str, folder: Path) -> Counter[str]:
    tune, lyrics = folder / "tune.mid", folder / f"words{suffix}"
    write_tune(song, tune)
    write_lyrics(song, lyrics)
    counts = Counter(songs=1, syllables=sum(len(word.notes) for word in song.words))
    try:
        checked = read_cover(SongInput(tune, Config(), lyrics=LyricInput(lyrics)))
    except DescantError:
        return counts + Counter(refused=1)
    return counts + Counter(right=returned(song, checked.analysis.score.voices[0].notes))


def group_of(song: StrippedSong) -> tuple[str, str]:
    """Its language, and the kind of its file."""
    kinds = {r"\.svp ": "projects", r"\.(txt|kar) ": "karaoke", r"/lc\d+\.mxl ": "art songs"}
    kind = next((name for shape, name in kinds.items() if re.search(shape, song.name)), "scores")
    return _LANGUAGES.get(song.language, song.language.title()), kind


def _sample(songs: Sequence[StrippedSong], most: int) -> list[StrippedSong]:
    groups = defaultdict(list)
    for song in songs:
        groups[group_of(song)].append(song)
    chance = random.Random(0)
    return [song for each in groups.values() for song in chance.sample(each, min(len(each), most))]


def _share(counts: Counter[str]) -> float:
    return 100 * counts["right"] / counts["syllables"]


def _report(results: dict[tuple[str, str, str], Counter[str]]) -> bool:
    languages: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (language, kind, suffix), counts in sorted(results.items()):
        languages[language, suffix] += counts
        size = f"{counts['songs']:4} songs {counts['syllables']:6} syllables"
        print(f"{language:11}{kind:10}{suffix} {size} {_share(counts):5.1f}% right", end="")
        print(f", {counts['refused']} refused" if counts["refused"] else "")
    print()
    verdicts = [
        meets(f"{language}, {suffix}, % astray", 100 - _share(counts), 100 - _GOALS[suffix])
        for (language, suffix), counts in languages.items()
        if language in _WITH_GOALS
    ]
    return all(verdicts)


def _is_quick(songs: Sequence[StrippedSong], folder: Path) -> bool:
    """Time the whole command on the longest song of each language that has a goal."""
    compile_bytecode()
    jobs = {"import lark": partial(process_cost, [sys.executable, "-c", "import lark"], folder)}
    for language in _WITH_GOALS:
        own = [song for song in songs if group_of(song)[0] == language]
        if song := max(own, key=lambda each: len(each.tune.notes), default=None):
            write_tune(song, folder / f"{language}.mid")
            for suffix in _GOALS:
                write_lyrics(song, folder / f"{language}{suffix}")
                command = [DESCANT, "import", f"{language}.mid", "--lyrics", language + suffix]
                name = f"{language}, {suffix}, {len(song.tune.notes)} notes"
                jobs[name] = partial(process_cost, [*command, "--force"], folder)
    costs = medians(jobs, rounds=3)
    show_costs(costs)
    lark, *fits = (cost.seconds for cost in costs.values())
    return meets("The slowest / import lark", max(fits) / lark, 25)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--most", type=int, default=60, help="songs of one language and kind")
    parser.add_argument("--folds", type=int, default=1, help="parts to hold out in turn")
    options = parser.parse_args()
    songs = list(songs_in(options.folders))
    chosen, folds = _sample(songs, options.most), options.folds
    results: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as name:
        for fold in range(folds):
            others = [song for song in songs if song.fold(folds) != fold]
            weights = tomllib.loads(as_toml(*fitted_weights(others))) if others else None
            held_out = patch("descant.fitting.scores.named_weights", return_value=weights)
            with held_out if weights else nullcontext():
                for song in (each for each in chosen if each.fold(folds) == fold):
                    for suffix in _GOALS:
                        results[*group_of(song), suffix] += measured(song, suffix, Path(name))
        verdicts = [_report(results), _is_quick(chosen, Path(name))]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
