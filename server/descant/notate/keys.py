"""Finds a tune's key."""

from collections.abc import Iterable, Sequence

from descant.notate.copies import SectionMusic
from descant.notate.values import as_float
from descant.notate.voice_names import is_the_tune
from descant.notate.voices import TextVoice
from descant.score.model import BREATH
from descant.score.pitch import Key

# How well each semitone above the tonic fits a key, as Krumhansl and Kessler measured it.
_PROFILES = {
    "major": (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88),
    "minor": (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17),
}
_ENDING_BONUS = 0.2
_SCALE_WEIGHT = 3
_FEWEST_CLOSES = 2
_MOST_OUTSIDE = 0.1


def key_of(sections: Sequence[SectionMusic], voices: Sequence[TextVoice]) -> Key:
    tune = max((voice.notes for voice in voices), key=len, default=())
    key = find_key(weights_of(heard_in(sections)), tune[-1].pitch if tune else None)
    if not tune:
        return key
    # A major key and its relative minor share their notes. Where sections close tells them apart.
    mode, semitones = ("major", 3) if key.mode == "minor" else ("minor", -3)
    relative = Key.of("C", mode).transposed((key.tonic.midi + semitones) % 12)
    leading = max(voices, key=lambda each: (is_the_tune(each.name), len(each.notes)))
    passages = (section.passages.get(leading.name) for section in sections)
    closes = [each.own[-1].pitch % 12 for each in passages if each and each.own]
    last = next(section for section in reversed(sections) if section.passages)
    has_modulated = share_outside(weights_of(heard_in([last])), key) > _MOST_OUTSIDE
    if key.tonic.midi % 12 in (tune[-1].pitch % 12, *closes[-1:]) and not has_modulated:
        return key
    ours, theirs = (closes.count(each.tonic.midi % 12) for each in (key, relative))
    return relative if theirs >= max(_FEWEST_CLOSES, 2 * ours + 1) else key


def heard_in(sections: Sequence[SectionMusic]) -> list[tuple[int, float]]:
    """The pitches that tell of a key, with their lengths."""
    heard = [
        (note.pitch, as_float(note.end) - as_float(note.onset))
        for section in sections
        for passage in section.passages.values()
        for note in passage.own
        if not note.played.options.rap and note.played.lyric != BREATH
    ]
    chords = [each for section in sections for bar in section.chart for each in bar]
    return heard + [(tone, float(n) / 2) for chord, n in chords if chord for tone in chord.tones]


def weights_of(notes: Iterable[tuple[int, float]]) -> list[float]:
    """How much each pitch class is heard, from pitches and their lengths in beats."""
    weights = [0.0] * 12
    for pitch, length in notes:
        weights[pitch % 12] += min(length, 2) + 0.25
    return weights


def share_outside(weights: Sequence[float], key: Key) -> float:
    """How much of what is heard lies outside a key's scale, from 0 to 1."""
    inside = sum(weights[(key.tonic.midi + step) % 12] for step in key.scale)
    if key.mode == "minor":
        # Its leading note is nearly at home in it.
        inside += 0.6 * weights[(key.tonic.midi - 1) % 12]
    return 1 - inside / sum(weights) if any(weights) else 0.0


def find_key(weights: Sequence[float], last_pitch: int | None = None) -> Key:
    """The major or minor key that fits best. A tune tends to end on its tonic."""

    def fit(key: Key) -> float:
        tonic = key.tonic.midi
        heard = _centred([weights[(tonic + step) % 12] for step in range(12)])
        likeness = sum(map(float.__mul__, heard, _centred(_PROFILES[key.mode])))
        ends_home = last_pitch is not None and (last_pitch - tonic) % 12 == 0
        bonus = _ENDING_BONUS if ends_home else 0
        return likeness - _SCALE_WEIGHT * share_outside(weights, key) + bonus

    keys = [Key.of("C", mode).transposed(tonic) for mode in _PROFILES for tonic in range(12)]
    return max(keys, key=fit)


def _centred(values: Sequence[float]) -> list[float]:
    """Scale values to a mean of 0 and a length of 1, so that a dot product is a correlation."""
    mean = sum(values) / len(values)
    size = sum((value - mean) ** 2 for value in values) ** 0.5 or 1.0
    return [(value - mean) / size for value in values]
