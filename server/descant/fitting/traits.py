"""Describes notes and syllables by the traits that decide how well they suit each other.

Each trait has a name, by which `weights.toml` knows it, and a value for each note or syllable.
Most values are 0 or 1.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from descant.fitting.lattice import Floats
from descant.fitting.syllables import FitSyllable, Sharing, Sort
from descant.fitting.tune import Slur, Tune
from descant.lyrics.scripts import script_of
from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap
from descant.score.time import Fraction, Meter

# In beats. A shorter gap is only how a note was played.
_LEAST_REST = 0.2
_NEAR = 4
_AROUND = 12
# Morae as `_sound_of` gives them, from kana or romaji.
_DEVOICED = ("su", "si", "shi", "tu", "tsu", "ku", "hu", "fu", "zu", "pu")
_LOAN_ENDINGS = (*_DEVOICED, "to", "do", "ti", "chi", "gu")
_PARTICLES = frozenset("はわをがのにともでて")
_SPECIAL_MORAE = {"っ": "q", "ッ": "q", "ー": "-", "を": "o", "うぉ": "o"}
_GLIDES = {("o", "u"), ("e", "i")}


class Traits(NamedTuple):
    names: Sequence[str]
    # A row for each note or syllable, and a column for each name.
    values: Floats

    def of(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]


def _traits(columns: Mapping[str, Any]) -> Traits:
    return Traits(list(columns), np.array(list(columns.values()), dtype=float).T)


def _before(values: NDArray[Any], first: Any = 0) -> NDArray[Any]:
    return np.concatenate(([first], values[:-1])).astype(values.dtype)


def _after(values: NDArray[Any], last: Any = 0) -> NDArray[Any]:
    return np.concatenate((values[1:], [last])).astype(values.dtype)


def _windows(values: Floats, reach: int) -> Floats:
    return sliding_window_view(np.pad(values, reach, mode="symmetric"), 2 * reach + 1)


def _as_meant(place: Fraction) -> Fraction:
    """A place in a bar, where a note that is played or drawn by hand is only near its beat."""
    if place.denominator <= 8:
        return place
    eighth = Fraction(round(place * 2), 2)
    return eighth if abs(eighth - place) < 0.15 else Fraction(round(place * 4), 4)


def _accent(place: Fraction, meter: Meter) -> int:
    """4 on the downbeat, 3 on another strong beat, 2 on a beat, 1 on its division, and else 0."""
    if place % meter.pulse == 0:
        is_middle = 2 * place == meter.length and meter.length > 2 * meter.pulse
        return 4 if place == 0 else 3 if is_middle else 2
    return int(place % (meter.pulse / (3 if meter.is_compound else 2)) == 0)


def note_traits(tune: Tune) -> Traits:
    notes, bars, clock = tune.notes, tune.bars, tune.clock
    onset = np.array([float(note.onset) for note in notes])
    end = np.array([float(note.end) for note in notes])
    starts = np.array(clock.seconds_of_all(onset.tolist()))
    ends = np.array([clock.seconds(beat) for beat in end.tolist()])
    pitch = np.array([note.pitch for note in notes])

    rest = onset - _before(end, onset[0] - 8)
    pause = starts - _before(ends, starts[0] - 8)
    length = np.maximum(end - onset, 1e-3)
    # To the next onset, which unlike a length does not depend on how short a note is played.
    stride = np.maximum(_after(onset, end[-1] + 4) - onset, 1e-3)
    usual = np.median(_windows(stride, _AROUND), axis=1)
    # Where every note is played short, only a longer gap is a rest.
    after_rest = rest > np.maximum(_LEAST_REST, 1.5 * np.median(rest))
    breath = _before(np.array([note.breath for note in notes])) & ~after_rest
    opens = after_rest | breath
    length = np.where(_after(after_rest, True), length, stride)
    size = np.log2(length / usual)
    change = np.log2(length / _before(length, length[0])) * ~after_rest
    wait = np.log2(_before(stride, 16) / usual)
    seconds = (ends - starts) * length / np.maximum(end - onset, 1e-3)
    longest_near = _before(stride >= _windows(stride, _NEAR).max(axis=1), True) & (wait > 0.4)
    longest_around = _before(stride >= _windows(stride, _AROUND).max(axis=1), True) & (wait > 0.4)

    bar = np.array([bars.at(note.onset) for note in notes])
    meters = [bars.meter(number) for number in bar.tolist()]
    places = [
        _as_meant(note.onset - bars.start(number)) % meter.length
        for note, number, meter in zip(notes, bar.tolist(), meters, strict=True)
    ]
    accent = np.array([_accent(*each) for each in zip(places, meters, strict=True)])
    place = np.array([float(each) for each in places])
    pulse = np.array([float(meter.pulse) for meter in meters])
    whole_bar = np.array([float(meter.length) for meter in meters])
    to_next_beat = pulse - place % pulse
    syncopated = (accent < 2) & (length > to_next_beat + 0.05)
    over_bar_line = (accent < 4) & (length > whole_bar - place + 0.05) & (place > whole_bar / 2)
    felt = np.where(over_bar_line, 4, np.where(syncopated, accent + 1.5, accent))

    step = np.where(after_rest, 99, pitch - _before(pitch, pitch[0]))
    slurred = np.array([note.slur is not Slur.NONE for note in notes])
    breaks = opens | longest_around
    moves = (step != 0) & ~after_rest
    # Too short for a syllable beside its neighbour: a way into that note, or out of it.
    is_slight = (seconds < 0.2) & (size < -0.4)
    after_grace = _before(is_slight) & (change > 0.5) & moves
    is_tail = is_slight & (change < -0.9) & moves
    pair = np.log2((length + _before(length)) / usual)
    return _traits(
        {
            "any": np.ones(len(notes)),
            "after_rest": after_rest,
            "after_short_rest": after_rest & (pause < 0.3),
            "after_long_rest": after_rest & (pause > 0.7),
            "after_interlude": after_rest & (pause > 2),
            "after_breath": breath,
            "second_of_phrase": _before(opens) & ~opens,
            "ends_phrase": _after(opens, True),
            "before_long_rest": _after(after_rest & (pause > 0.7), True),
            "last_but_one": _after(_after(opens, True)) & ~_after(opens, True),
            "after_long_note": np.clip(wait, 0, 1),
            "after_very_long_note": np.clip(wait - 1, 0, 1.5),
            "after_short_note": np.clip(-wait, 0, 1.5),
            "after_longest_near": longest_near,
            "after_longest_around": longest_around,
            "longest_near": _after(longest_near, True),
            "long": np.clip(size, 0, 1),
            "very_long": np.clip(size - 1, 0, 1.5),
            "short": np.clip(-size, 0, 1.5),
            "quick": np.clip((0.25 - seconds) / 0.1, 0, 2),
            "after_quick": _before(np.clip((0.25 - seconds) / 0.1, 0, 2)) * ~after_rest,
            "longer_than_before": np.clip(change, 0, 1.5),
            "shorter_than_before": np.clip(-change, 0, 1.5),
            "as_long_as_before": (abs(change) < 0.1) & ~after_rest,
            "longer_than_next": np.clip(-_after(change), 0, 1.5),
            "shorter_than_next": np.clip(_after(change), 0, 1.5),
            "after_grace_note": after_grace,
            "up_from_grace_note": after_grace & (step > 0),
            "grace_note": _after(after_grace),
            "tail": is_tail,
            "tail_of_phrase": (change < -0.4) & moves & _after(opens, True),
            "completes_usual_note": (pair < 0.2) & moves,
            "very_quick": seconds < 0.11,
            "after_very_quick": _before(seconds < 0.11) & ~after_rest,
            "offbeat_of_pair": (abs(change) < 0.2) & (felt < _before(felt)) & moves,
            "resolves_down": (felt < _before(felt)) & (step < 0) & (step >= -2),
            "before_last_note": _after(_after(longest_near, True)) & moves,
            "downbeat": felt == 4,
            "strong_beat": felt >= 3,
            "on_beat": accent >= 2,
            "between_divisions": accent == 0,
            "syncopated": syncopated,
            "stronger_than_before": (felt > _before(felt)) & ~after_rest,
            "stronger_than_next": felt > _after(felt),
            "in_beat_before": (place % pulse > 0) & (_before(stride, 16) <= place % pulse + 0.01),
            "before_downbeat": _after(felt == 4),
            "same_pitch": step == 0,
            "step_down": (step < 0) & (step >= -2),
            "step_up": (step > 0) & (step <= 2),
            "third": (abs(step) > 2) & (abs(step) <= 4),
            "leap": (abs(step) > 4) & ~after_rest,
            "before_same_pitch": _after(step == 0),
            "before_step": _after((abs(step) <= 2) & (step != 0)),
            "turns_back": (step == -_after(step)) & (abs(step) <= 2) & (step != 0),
            "slurred": slurred,
            "unslurred_among_slurs": ~slurred & (slurred.mean() > 0.02),
            "where_phrases_start": _share_at_same_place(place, breaks),
            "bars_from_a_break": _in_step_with(onset, whole_bar, breaks),
            "opens_repeat": _opens_repeat(pitch, stride),
        }
    )


def _share_at_same_place(place: Floats, breaks: NDArray[np.bool_]) -> Floats:
    """For each note, the share of the tune's other phrases that start at its place in the bar."""
    _, kind = np.unique(place, return_inverse=True)
    others = np.bincount(kind, breaks)[kind] - breaks
    shares: Floats = others / max(int(breaks.sum()) - 1, 1)
    return shares


def _in_step_with(onset: Floats, bar: Floats, breaks: NDArray[np.bool_]) -> Floats:
    """For each note, how many phrases start two, four or eight bars before or after it, halved."""
    starts = np.round(onset[breaks] * 4)
    found = (np.isin(np.round((onset + by * bar) * 4), starts) for by in (-8, -4, -2, 2, 4, 8))
    counted: Floats = np.sum(list(found), axis=0) / 2
    return counted


def _opens_repeat(pitch: NDArray[Any], stride: Floats) -> list[bool]:
    """Whether each note opens a figure that comes elsewhere too, after something else."""
    notes = list(zip(pitch.tolist(), np.round(stride * 4).tolist(), strict=True))
    figures = [tuple(notes[at : at + 5]) for at in range(len(notes))]
    lead_ins: dict[tuple[Any, ...], set[Any]] = {}
    for before, figure in zip([None, *notes], figures, strict=False):
        lead_ins.setdefault(figure, set()).add(before)
    return [len(lead_ins[figure]) > 1 for figure in figures]


def _sound_of(mora: str) -> str:
    """A mora in Latin letters, roughly: enough to tell its vowel, and if it has a consonant."""
    if mora.isascii():
        return mora.lower().strip("'")
    names = [unicodedata.name(char, "").rpartition(" ")[2].lower() for char in mora]
    return _SPECIAL_MORAE.get(mora) or "".join(names)


def syllable_traits(syllables: Sequence[FitSyllable], notes: int) -> Traits:
    """The traits of syllables, none of which is a silence, for a tune of so many notes."""
    sort = np.array([each.sort for each in syllables])
    stressed, mora, character = (sort == at for at in (Sort.STRESSED, Sort.MORA, Sort.CHARACTER))
    sharing = np.array([each.sharing for each in syllables])
    stress = np.array([int(each.stress) for each in syllables])
    gap = np.array([int(each.gap) for each in syllables])
    opens = np.array([each.opens_row for each in syllables])
    ends = _after(opens, True)
    inside = gap == Gap.NOTHING
    # Among kana and characters, a space is where the writer would breathe.
    is_unspaced = np.array([script_of(each.text) in ("kana", "han") for each in syllables])
    pause = (
        gap >= np.where(is_unspaced & _before(is_unspaced), Gap.SPACE, Gap.PUNCTUATION)
    ) & ~opens
    weak = stress == Stress.WEAK
    texts = [each.text for each in syllables]
    sounds = [_sound_of(text) if is_mora else "" for text, is_mora in zip(texts, mora, strict=True)]
    sound = np.array(sounds)
    vowel_before = _before(np.array([each[-1:] for each in sounds]), "")
    pairs = zip(vowel_before.tolist(), sounds, strict=True)
    vowel = np.isin(sound, list("aiueo-")) & inside
    glides = np.array([pair in _GLIDES for pair in pairs])
    lengthens = vowel & ((sound == vowel_before) | (sound == "-") | glides)
    devoiced = np.isin(sound, _DEVOICED)
    stop, nasal = sound == "q", sound == "n"
    leans = stop | nasal | vowel
    opens_word = np.array([each.opens_word for each in syllables])
    # From 0 for a note a syllable to 1 for two, and below 0 where notes are too few.
    spare = float(np.clip(np.log2(notes / len(syllables)), -0.5, 1.5))
    return _traits(
        {
            "any": np.ones(len(syllables)),
            "spare_notes": np.full(len(syllables), spare),
            "opens_line": opens,
            "opens_stanza": [each.opens_stanza for each in syllables],
            "second_of_line": _before(opens) & ~opens,
            "last_but_one": _after(ends) & ~ends,
            "last_but_two": _after(_after(ends)) & ~_after(ends) & ~ends,
            "ends_line": ends,
            "after_punctuation": pause,
            "before_punctuation": _after(pause),
            "word": stressed,
            "word_opens_line": stressed & opens,
            "word_ends_line": stressed & ends,
            "inside_word": stressed & inside,
            "word_goes_on": stressed & _after(inside),
            "capital": stressed & ~opens & np.array([text[:1].isupper() for text in texts]),
            "strong": stressed & (stress == Stress.STRONG),
            "firm": stressed & (stress == Stress.FIRM),
            "weak": stressed & weak,
            "weak_word": stressed & weak & ~inside & ~_after(inside),
            "after_weak": stressed & _before(weak) & ~opens,
            "after_weak_word": stressed & _before(weak & ~inside) & ~inside & ~opens,
            "before_weak": stressed & _after(weak & ~opens),
            "after_stress": stressed & _before(stress > Stress.FREE) & ~opens,
            "before_stress": stressed & _after((stress > Stress.FREE) & ~opens),
            "cry": stressed & np.array([bool(re.fullmatch("[aouh]+", t, re.I)) for t in texts]),
            "optional": sharing == Sharing.SWALLOWED,
            "faint": [each.is_faint for each in syllables],
            "vowels_meet": [each.vowels_meet for each in syllables],
            "mora": mora,
            "mora_opens_line": mora & opens,
            "mora_ends_line": mora & ends,
            "mora_opens_word": mora & opens_word & ~opens,
            "mora_ends_word": mora & _after(opens_word) & ~ends,
            "leaning": leans & ~opens_word,
            "leaning_with_spare_notes": leans * spare,
            "glottal_stop": stop,
            "nasal": nasal,
            "vowel": vowel,
            "long_vowel": lengthens,
            "vowel_i": vowel & (sound == "i") & ~lengthens,
            "devoiced": devoiced,
            "after_devoiced": _before(devoiced) & inside,
            "closes_loanword": _before(stop | nasal) & np.isin(sound, _LOAN_ENDINGS),
            "particle": np.isin(texts, list(_PARTICLES)),
            "after_particle": _before(np.isin(texts, list(_PARTICLES))) & ~opens,
            "after_glottal_stop": _before(stop),
            "after_nasal": _before(nasal),
            "before_glottal_stop": _after(stop),
            "before_leaning_mora": _after(leans & ~stop),
            "character": character,
            "character_opens_line": character & opens,
            "character_near_end": character & (ends | _after(ends) | _after(_after(ends))),
            "light_character": character & weak,
        }
    )
