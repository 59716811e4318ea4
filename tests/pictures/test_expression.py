"""Performing a voice a run at a time must give what performing all of it does."""

import random

import pytest

from descant.language.analysis import analyse
from descant.pictures.expression import performer_for
from descant.pictures.signs import bent_parts
from descant.score.columns import columns_of
from descant.score.model import BREATH
from descant.score.performance import performed
from descant.score.sung_curves import bends_of, curve_between, sung_curves
from support.mixed_songs import MixedSong

TUNE = "lead: C4 D4 E4{breath} G4{slide} | F4 E4 D4 r | C4 E4{tension=.5} G4{accent} A4 | C5:4 |\n"
SONGS = [
    TUNE,
    TUNE + "lead.pitch: 0:4 | 0 0 50 0 | 0:4 | 0:3 -30 |\n",
    TUNE + "lead.pitch: 20:4 | 0:4 |\n",
    # The roll leaves delays out.
    *(MixedSong(random.Random(seed)).text.replace(" delay=15ms", "") for seed in range(30)),
]


def flat(*parts):
    return [float(each) for part in parts for point in part for each in point]


@pytest.mark.parametrize("text", SONGS, ids=range(len(SONGS)))
def test_runs_add_up_to_the_whole_performance(text):
    analysis = analyse(text)
    assert analysis.ok or not text.startswith(TUNE)
    score = analysis.score
    for voice, sung in zip(score.voices, performed(score).voices, strict=True):
        performer, curves = performer_for(tuple(score.tempos)), sung_curves(sung)
        bends, lanes = performer.expression(voice, columns_of(voice.notes))
        whole = bends_of(voice.notes, curves["pitch"], analysis.clock) if "pitch" in curves else ()
        for index, note in enumerate(voice.notes):
            is_bent = whole and note.lyric != BREATH
            parts = bent_parts(curve_between(whole, note.onset, note.end)) if is_bent else []
            assert flat(*bends.get(index, ())) == pytest.approx(flat(*parts), abs=1e-3)
        assert ("loudness" in lanes.curves) == ("loudness" in curves)
        for name, curve in lanes.curves.items():
            wanted = curve_between(curves[name], 0, score.end)
            assert flat(curve.between(0, float(score.end))) == pytest.approx(flat(wanted))
