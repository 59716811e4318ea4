"""Fits the weights of the underlay's traits to real songs, and rewrites `fitting/weights.toml`.

    python benchmarks/fitting_weights.py FOLDER...

The model is a conditional random field, and the weights are those under which the songs' own
underlays are likeliest. A penalty on each weight leaves most at zero.
`fitting.py --folds` measures weights on songs that they were not fitted to.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from stripped_songs import SheetWord, StrippedSong, bare, lines_of, songs_in, text_of

from descant import fitting
from descant.compose.words import as_notation, read_line
from descant.edit.word_pieces import as_lyrics
from descant.fitting.engine import with_silences
from descant.fitting.lattice import HELD, OWN, SHARES, Chances, Floats, chances_in
from descant.fitting.scores import MOVES, Scorer
from descant.fitting.syllables import FitSyllable, Sharing, Sort
from descant.fitting.tune import FitNote
from descant.language.underlay_words import WordToFit, words_to_fit
from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap
from descant.source.diagnostics import DescantError
from descant.source.text import letters_key

_ROUNDS, _RATE = 700, 0.35
# On the size of each weight, and on its square.
_PENALTY, _SHRINKING = 0.25, 0.08
_SMALLEST = 0.08
# The share of even pairs of notes that are made one, to show where a note is best cut.
_MERGED = 0.04
# The share of songs that are given an intro, a solo or an ending with no words.
_SOLOS = 0.3
_FOR_THE_RIGHT_NOTE = 25.0
# In place of a note's index.
_UNKNOWN, _SWALLOWED = -1, -2
# Each round takes one song of each of these kinds.
_KINDS = (
    *("english", "english", "popular", "other", "other", "eliding"),
    *("japanese", "japanese", "project", "characters", "old characters"),
)
_HEAD = """\
# What a pair of traits adds to the score of a move: `syllable's trait = { note's trait = weight }`.
# `traits.py` defines the names. Written by benchmarks/fitting_weights.py.
"""

# A song's traits, and how often each pair of them is met in its own underlay.
Example = tuple[Scorer, Floats]


def _typed_words(song: StrippedSong, lines: Sequence[Sequence[SheetWord]]) -> Iterator[WordToFit]:
    for row, words in enumerate(lines):
        line = as_lyrics(as_notation(read_line(text_of(words), song.language, elide=False)))
        yield from words_to_fit(line, song.language, row, False, {})


def _with_true_notes(
    song: StrippedSong, typed: Sequence[WordToFit]
) -> list[tuple[FitSyllable, int]]:
    """Each syllable with its note in the song, where that is known."""
    keys = [letters_key(word.text) for word in song.words], [letters_key(w.text) for w in typed]
    blocks = SequenceMatcher(None, *keys, autojunk=False).get_matching_blocks()
    true = {b + at: song.words[a + at].notes for a, b, size in blocks for at in range(size)}
    found = []
    for index, word in enumerate(typed):
        notes, parts = list(true.get(index, ())), word.syllables
        optional = [at for at, each in enumerate(parts) if each.sharing is Sharing.SWALLOWED]
        if optional and len(notes) == len(parts) - 1:
            notes.insert(optional[0], _SWALLOWED)
        elif len(notes) != len(parts):
            notes = [*notes[:1], *[_UNKNOWN] * len(parts)]
        found += zip(parts, notes, strict=False)
    return found


def _as_characters(known: Sequence[tuple[FitSyllable, int]]) -> list[tuple[FitSyllable, int]]:
    """The same underlay in syllables that tell nothing, as few Chinese songs are to be had."""
    plain_ones = []
    for (each, note), (_, before) in zip(known, [(None, _UNKNOWN), *known], strict=False):
        is_cut = each.sharing is Sharing.CUT and each.sort is Sort.STRESSED and note != _SWALLOWED
        if note not in (before, _SWALLOWED) or note == _UNKNOWN or each.opens_row or is_cut:
            gap = each.gap if each.gap > Gap.SPACE else Gap.NOTHING
            sharing = Sharing.NEVER if each.opens_row else Sharing.CUT
            character = FitSyllable("一", Sort.CHARACTER, sharing, gap, Stress.FREE, each.row)
            plain_ones.append((character._replace(opens_row=each.opens_row), note))
    return plain_ones


def _with_fewer_notes(song: StrippedSong, chance: random.Random) -> StrippedSong:
    """The song with a few pairs of notes made one, as another verse might have them."""
    notes, bars = song.tune.notes, song.tune.bars
    sung = {at for word in song.words for at in word.notes}
    merged, places = [notes[0]], [0]
    for at, note in enumerate(notes[1:], 1):
        last = merged[-1]
        length = note.end - note.onset
        is_pair = (
            last.end == note.onset and last.end - last.onset == length and {at - 1, at} <= sung
        )
        is_whole = is_pair and bars.place(last.onset) % (2 * length) == 0
        if is_whole and chance.random() < _MERGED * (3 if last.pitch == note.pitch else 1):
            merged[-1] = last._replace(end=note.end)
        else:
            merged.append(note)
        places.append(len(merged) - 1)
    words = [word._replace(notes=[places[at] for at in word.notes]) for word in song.words]
    return song._replace(tune=song.tune._replace(notes=merged), words=words)


def _with_a_solo(song: StrippedSong, chance: random.Random) -> tuple[StrippedSong, range]:
    """The song with some of its bars played once more with no words, and those notes."""
    notes, bars = song.tune.notes, song.tune.bars
    bar = bars.length(0)
    if any(meter.length != bar for _, meter in bars.changes):
        return song, range(0)
    starts = [line[0].notes[0] for line in lines_of(song)]
    rests = [at for at in starts[1:] if notes[at].onset - notes[at - 1].end >= 1]
    at = chance.choice([0, len(notes), chance.choice(rests or [0]), 0])
    first = chance.randrange(len(starts))
    stop = [*starts, len(notes)][min(first + chance.choice((1, 2, 4)), len(starts))]

    def after(moved: Sequence[FitNote], before: Sequence[FitNote]) -> list[FitNote]:
        by = ((before[-1].end - moved[0].onset + 1) // bar + 1) * bar if before and moved else 0
        return [*before, *(n._replace(onset=n.onset + by, end=n.end + by) for n in moved)]

    # At another pitch, since a real solo is no copy of what is sung.
    solo = [note._replace(pitch=note.pitch + 13) for note in notes[starts[first] : stop]]
    longer = after(notes[at:], after(solo, notes[:at]))
    words = [w._replace(notes=[n + len(solo) * (n >= at) for n in w.notes]) for w in song.words]
    tune = song.tune._replace(notes=longer)
    return song._replace(tune=tune, words=words), range(at, at + len(solo))


def example_of(song: StrippedSong, chance: random.Random, as_characters: bool) -> Example:
    if song.language != "japanese" and chance.random() < 0.5:
        song = _with_fewer_notes(song, chance)
    typed = list(_typed_words(song, lines_of(song, chance)))
    song, solo = _with_a_solo(song, chance) if chance.random() < _SOLOS else (song, range(0))
    known = _with_true_notes(song, typed)
    known = _as_characters(known) if as_characters else known
    tune = song.tune if chance.random() < 0.25 else bare(song.tune)
    scorer = Scorer(with_silences([each for each, _ in known]), tune)
    true = np.full((len(scorer.syllables), 1), _UNKNOWN)
    true[scorer.is_sung, 0] = [note for _, note in known]
    on_its_note = _FOR_THE_RIGHT_NOTE * (scorer.note_at == true) * (true >= 0)
    in_solo = (scorer.note_at >= solo.start) & (scorer.note_at < solo.stop)
    silent = _FOR_THE_RIGHT_NOTE * np.where(in_solo, 1, -1) * ~scorer.is_sung[:, None]
    # The weights of today settle the few syllables whose notes are not known.
    free = scorer.lattice(scorer.stored_weights())
    led = free._replace(
        own=free.own + on_its_note + silent,
        share=free.share + on_its_note + _FOR_THE_RIGHT_NOTE * (true == _SWALLOWED),
        first_hold=free.first_hold + silent,
        further_hold=free.further_hold + silent,
    )
    return scorer, _counts(scorer, chances_in(led))


def _counts(scorer: Scorer, chances: Chances) -> Floats:
    """How often each pair of traits is expected in each move."""
    states = chances.of_states
    moves = (states[:, OWN], states[:, SHARES], states[:, HELD], chances.of_further_holds)
    rows = np.arange(len(states))[:, None]
    counts = []
    for move in moves:
        by_note = np.zeros((len(states), len(scorer.tune.notes) + 1))
        by_note[rows, scorer.note_at + 1] = move
        counts.append(scorer.of_syllables.values.T @ by_note[:, 1:] @ scorer.of_notes.values)
    # A silence that is absent always scores nothing.
    counts[MOVES.index("share")][-1] = 0
    return np.array(counts)


def _gradient(example: Example, weights: Floats) -> Floats:
    scorer, true = example
    lattice = scorer.lattice(dict(zip(MOVES, weights, strict=True)))
    return true - _counts(scorer, chances_in(lattice))


def _kinds_of(song: StrippedSong) -> list[str]:
    is_popular = song.name.endswith((".txt 1", ".kar 1"))
    if ".svp" in song.name:
        return ["project", "characters"]
    if song.language == "japanese":
        return ["japanese", "characters"]
    if song.language == "english":
        return ["popular", "characters"] if is_popular else ["english", "old characters"]
    return ["eliding" if song.language in ("italian", "portuguese", "spanish") else "other"]


def fitted_weights(songs: Sequence[StrippedSong]) -> tuple[Floats, Scorer]:
    """Descend by AdaGrad on the sum of all gradients so far, whose penalty gives exact zeros."""
    chance = random.Random(0)
    pools = {kind: [song for song in songs if kind in _kinds_of(song)] for kind in _KINDS}
    print(Counter(kind for song in songs for kind in _kinds_of(song)))
    pools = {kind: pool or list(songs) for kind, pool in pools.items()}
    made: dict[tuple[str, str, int], Example] = {}
    scorer, _ = example_of(songs[0], chance, False)
    shape = (len(MOVES), len(scorer.of_syllables.names), len(scorer.of_notes.names))
    weights, sums, squares = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    for done in range(1, _ROUNDS + 1):
        gradient = np.zeros(shape)
        for kind in _KINDS:
            song = chance.choice(pools[kind])
            key = (song.name, kind, chance.randrange(max(100 // len(pools[kind]), 1)))
            try:
                if key not in made:
                    made[key] = example_of(song, chance, kind.endswith("characters"))
            except DescantError:
                continue
            gradient += _gradient(made[key], weights)
        sizes = np.sqrt(squares)
        squares += gradient**2
        sums += gradient + (np.sqrt(squares) - sizes) * weights / _RATE
        left = np.sign(sums) * np.maximum(abs(sums) - _PENALTY * done, 0)
        weights = _RATE * left / (np.sqrt(squares) + 10 + _SHRINKING * done)
    return weights, scorer


def as_toml(weights: Floats, scorer: Scorer) -> str:
    rows = [_HEAD]
    for move, matrix in zip(MOVES, weights, strict=True):
        rows.append(f"[{move}]")
        for name, row in zip(scorer.of_syllables.names, matrix, strict=True):
            pairs = sorted(zip(scorer.of_notes.names, row, strict=True), key=lambda at: -abs(at[1]))
            kept = [f"{other} = {weight:.2f}" for other, weight in pairs if abs(weight) > _SMALLEST]
            rows += [f"{name} = {{ {', '.join(kept)} }}"] * bool(kept)
        rows.append("")
    return "\n".join(rows)


def main() -> None:
    songs = list(songs_in(list(map(Path, sys.argv[1:]))))
    Path(fitting.__file__).with_name("weights.toml").write_text(as_toml(*fitted_weights(songs)))


if __name__ == "__main__":
    main()
